//! The measures of a village, for a [`Study`](crate::Study).

use std::collections::BTreeSet;

use scathe_aftermath::{EventKind, Totals};

use super::{VillageOptions, VillageRun, VillageScenario};
use crate::Trial;
use crate::batch::{About, Family, Kind, Measure, Sample, Scope, Unit};
use crate::watch::Timeline;

/// The totals that a report leads with, unless the scenario has thresholds.
const LEADING: [&str; 3] = ["harms", "deaths", "grudges"];

/// Those that every village has, and then a scenario's `own`.
pub(super) fn families<'a>(own: impl IntoIterator<Item = &'a str>) -> Vec<Family> {
    let number = |name: &str| Family::new(name, &name.replace('_', " "), Unit::Number, Scope::Run);
    let person = |name, label, unit| Family::new(name, label, unit, Scope::Actor);
    let others = [
        Family::new("failed", "an expectation fails", Unit::Rate, Scope::Run),
        person("death", "dies", Unit::Rate),
        person("harms_done", "harms done", Unit::Number),
        person("harms_taken", "harms taken", Unit::Number),
        person("blamed", "rightly blamed", Unit::Rate),
        person("wronged", "wrongly blamed", Unit::Rate),
    ];
    let totals = Totals::names().map(|name| number(name).charted());
    totals.chain(others).chain(own.into_iter().map(|name| number(name).charted())).collect()
}

impl From<VillageScenario> for Trial {
    fn from(scenario: VillageScenario) -> Self {
        Self::new(scenario)
    }
}

impl Kind for VillageScenario {
    fn about(&self) -> About {
        let Self { rules, def, span } = self;
        let families = families(def.measures.iter().map(|(name, _)| name.as_str()));
        let focus = LEADING.map(|name| Measure::new("", name, "")).into();
        let about = About::new(rules, span, def.seed, def.people.clone(), families);
        about.judged_by(def.balance.as_ref(), focus)
    }

    fn sample(&self, seed: u64) -> Sample {
        self.measure(&self.run_with(VillageOptions::new().seed(seed)))
    }

    fn timeline(&self, _: u64) -> Option<Timeline> {
        None
    }
}

impl VillageScenario {
    /// What a finished run of it gives.
    pub(crate) fn measure(&self, run: &VillageRun) -> Sample {
        let (aftermath, mut sample) = (run.aftermath(), Sample::default());
        sample.add("", "failed", "", !run.passed());
        for (name, count) in run.totals().iter() {
            sample.add("", name, "", count as f64);
        }
        for (name, own) in self.def.measures.iter() {
            sample.add(
                "",
                name,
                "",
                aftermath.evaluate(&own.formula, None, None).unwrap_or_default(),
            );
        }

        let beliefs = aftermath.people().flat_map(|person| person.beliefs());
        let blamed: BTreeSet<_> = beliefs.map(|belief| (belief.suspect, belief.is_right)).collect();
        for person in aftermath.people() {
            let own = [
                ("death", !person.is_alive()),
                ("blamed", blamed.contains(&(person.id(), true))),
                ("wronged", blamed.contains(&(person.id(), false))),
                ("harms_done", false),
                ("harms_taken", false),
            ];
            own.into_iter().for_each(|(what, value)| sample.add(person.name(), what, "", value));
        }
        for event in run.events() {
            let EventKind::Harmed(harm) = &event.kind else { continue };
            for (what, who) in [("harms_done", harm.by), ("harms_taken", Some(harm.victim))] {
                if let Some(person) = who.and_then(|who| aftermath.person(who).ok()) {
                    sample.add(person.name(), what, "", 1);
                }
            }
        }
        sample
    }
}
