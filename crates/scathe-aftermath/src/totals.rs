//! Counts of what has happened.

use serde::{Deserialize, Serialize};

use crate::{EventKind, Evidence, Harm, HazardKind, Intent, Via};

macro_rules! totals {
    ($($name:literal: $pattern:pat $(if $guard:expr)?,)*) => {
        const NAMES: &[&str] = &[$($name),*];

        impl Totals {
            pub(crate) fn count(&mut self, event: &EventKind) {
                use EventKind::*;
                let counts = [$(matches!(event, $pattern $(if $guard)?)),*];
                for (total, counts) in self.0.iter_mut().zip(counts) {
                    *total = total.saturating_add(counts.into());
                }
            }
        }
    };
}

totals! {
    "harms": Harmed(_),
    "meant_harms": Harmed(Harm { intent: Intent::Meant, .. }),
    "incidents": Harmed(harm) if harm.id == harm.incident,
    "downs": WentDown { .. },
    "deaths": Died { .. },
    "tendings": Tended { .. },
    "quarrels": Quarrelled { .. },
    "fights": FightBegan { .. },
    "traps_set": Laid { kind: HazardKind::Trap(_), .. },
    "traps_sprung": Harmed(Harm { via: Via::Trap, .. }),
    "traps_disarmed": Disarmed { .. },
    "poisonings": Laid { kind: HazardKind::Poison { .. }, .. },
    "doses": Harmed(Harm { via: Via::Dose, .. }),
    "grudges": Resented { .. },
    "feuds": FeudBegan { .. },
    "suspicions": Believed { evidence, .. } if is_a_guess(evidence),
    "wrong_suspicions": Believed { evidence, is_right: false, .. } if is_a_guess(evidence),
    "rumours": Believed { evidence, .. } if is_a_rumour(evidence),
    "wrong_rumours": Believed { evidence, is_right: false, .. } if is_a_rumour(evidence),
    "crimes": Crime { was: None, .. },
    "reports": Reported { .. },
}

fn is_a_rumour(evidence: &[Evidence]) -> bool {
    matches!(evidence, [Evidence::Told(_)])
}

fn is_a_guess(evidence: &[Evidence]) -> bool {
    !is_a_rumour(evidence) && !evidence.iter().any(|piece| piece.is_first_hand())
}

/// How often each of some things has happened since the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals([u64; NAMES.len()]);

impl Totals {
    /// What is counted, such as `harms`, `deaths` and `grudges`. More may be added.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().copied()
    }

    /// Each name with its count, in the order of [`Totals::names`].
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        Self::names().zip(self.0)
    }

    /// The count called `name`.
    pub fn get(&self, name: &str) -> Option<u64> {
        self.iter().find(|&(own, _)| own == name).map(|(_, count)| count)
    }
}
