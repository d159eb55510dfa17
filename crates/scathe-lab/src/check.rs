//! Checking packs and their scenarios together.

use scathe_core::{Extensions, Pack};
use scathe_data::{Diagnostics, Source};

use crate::Scenario;
use crate::village::VillageScenario;

/// Every fault and warning in some packs and in scenarios for them, of fights or of villages.
///
/// A scenario is checked even if the packs do not load.
pub fn check<'a>(
    packs: &[Pack],
    extensions: &Extensions,
    scenarios: impl IntoIterator<Item = &'a Source>,
) -> Diagnostics {
    let (villages, fights): (Vec<_>, Vec<_>) =
        scenarios.into_iter().partition(|source| VillageScenario::is_in(source));
    // Each kind loads the packs, and `Diagnostics` drops the repeats.
    let of_villages = (!villages.is_empty())
        .then(|| VillageScenario::faults(packs.to_vec(), extensions, villages));
    let of_fights = Scenario::faults(packs.to_vec(), extensions, fights);
    of_fights.into_iter().chain(of_villages.into_iter().flatten()).collect()
}
