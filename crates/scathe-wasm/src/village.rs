//! Playing a village scenario.

use scathe_aftermath::{Minute, PersonRef};
use scathe_core::Rules;
use scathe_core::data::Source;
use scathe_lab::village::{Detail, Passage, Reasons, VillageOptions, VillageRun, VillageScenario};
use serde::Serialize;

use crate::faults::{self, Diagnostic};
use crate::json::{self, Result};
use crate::rules::hex;
use crate::scenario::ScenarioOptions;
use crate::ts;

/// How a village scenario went, and how things stand at its end.
#[derive(Serialize)]
struct VillageReport<'a> {
    /// Whether every expectation held.
    passed: bool,
    diagnostics: Vec<Diagnostic>,
    seed: u64,
    /// The minute at which it ended, counted from the first midnight.
    minutes: Minute,
    /// The hash of the state at the end, which is the one that `scathe run` prints.
    hash: String,
    /// The hash of the state at each hour and at the end, if the options ask for them.
    hashes: Vec<String>,
    chronicle: Vec<Passage>,
    /// For each harm that nobody saw: who did it, and who is thought to have.
    verdicts: Vec<String>,
    people: Vec<Villager<'a>>,
}

/// One person of a village.
#[derive(Serialize)]
struct Villager<'a> {
    name: &'a str,
    is_alive: bool,
    place: Option<&'a str>,
    /// From 0 to 1.
    hurt: f32,
    /// The phase of each wound or illness that shows.
    afflictions: Vec<&'a str>,
    /// Towards each whom they blame, fear or bear a grudge.
    reasons: Vec<Reasons>,
}

pub(crate) fn play(
    rules: &Rules,
    source: &Source,
    &ScenarioOptions { seed, until, hashes }: &ScenarioOptions,
) -> Result<ts::VillageReport> {
    let scenario = VillageScenario::read(rules, source).map_err(faults::at_fault)?;
    let until = until.map(|it| Minute(it.try_into().unwrap_or(u32::MAX)));
    let run = scenario.run_with(VillageOptions::new().seed(seed).until(until).hashes(hashes));
    json::write(&VillageReport {
        passed: run.passed(),
        diagnostics: faults::diagnostics(&run.diagnostics()),
        seed: seed.unwrap_or(scenario.seed()),
        minutes: run.aftermath().now(),
        hash: hex(run.hash()),
        hashes: run.hourly_hashes().map(hex).collect(),
        chronicle: run.chronicle(Detail::Story),
        verdicts: run.verdicts(),
        people: run.aftermath().people().map(|person| villager(person, &run)).collect(),
    })
}

fn villager<'a>(person: PersonRef<'a>, run: &'a VillageRun) -> Villager<'a> {
    let resented = person.regards().filter(|it| it.grudge + it.fear > 0.0).map(|it| it.other);
    let mut others: Vec<_> = person.beliefs().map(|it| it.suspect).chain(resented).collect();
    let mut met = std::collections::BTreeSet::new();
    others.retain(|&other| met.insert(other));
    Villager {
        name: person.name(),
        is_alive: person.is_alive(),
        place: person.place().and_then(|it| run.aftermath().place(it).ok()).map(|it| it.name()),
        hurt: person.hurt(),
        afflictions: person.afflictions().filter(|it| !it.is_quiet).map(|it| it.phase).collect(),
        reasons: others.into_iter().filter_map(|other| run.why(person.id(), other)).collect(),
    }
}
