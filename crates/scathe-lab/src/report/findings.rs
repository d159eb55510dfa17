//! From tallies to the numbers that every form of report shows.

use std::collections::{BTreeMap, BTreeSet};

use crate::Tallies;
use crate::batch::{Estimate, Extreme, Measure, Plan, Tally, Verdict};

/// One variant's measures.
pub(super) type Findings = BTreeMap<Measure, Summary>;

#[derive(Debug)]
pub(super) struct Summary {
    /// How many runs it counts.
    pub runs: u64,
    pub estimate: Estimate,
    pub deviation: Option<f64>,
    /// The values that 5%, 50% and 95% of the runs do not exceed, if the distribution was kept.
    pub quantiles: [Option<f64>; 3],
    /// Each with the first seed that gives it.
    pub least: (f32, Option<u64>),
    pub most: (f32, Option<u64>),
    /// From the first variant, on the same seeds.
    pub change: Option<(Estimate, Verdict)>,
}

pub(super) fn find(plan: &Plan, tallies: &Tallies) -> Vec<Findings> {
    let measures: BTreeSet<_> = tallies.measures().collect();
    let variants = 0..plan.variants.len();
    let differs = |variant, measure: &Measure| {
        tallies.changes(variant, measure).is_some_and(|changes| !changes.is_all_zero())
    };
    let looks = |measure: &Measure| variants.clone().filter(|&at| differs(at, measure)).count();
    // The measures in focus were chosen beforehand, so the many others do not count against them.
    let in_focus = plan.focus.iter().map(looks).sum();
    let focus: BTreeSet<_> = plan.focus.iter().collect();
    let in_all = measures.iter().map(|measure| looks(measure)).sum();

    let summarise = |variant, measure: &Measure| {
        let (values, unit) = (tallies.values(variant, measure)?, plan.unit(measure));
        let looks = if focus.contains(measure) { in_focus } else { in_all };
        let judge = |it: Tally| (Estimate::of_change(&it, unit), Verdict::of(&it, unit, looks));
        let seeded = |Extreme { value, run }| (value, run.map(|run| plan.seed(run)));
        let summary = Summary {
            runs: values.count(),
            estimate: Estimate::of(&values, unit),
            deviation: values.deviation(),
            quantiles: [0.05, 0.5, 0.95].map(|share| values.quantile(share)),
            least: seeded(values.least),
            most: seeded(values.most),
            change: tallies.changes(variant, measure).map(judge),
        };
        Some((measure.clone(), summary))
    };
    let of_variant = |at| measures.iter().filter_map(|measure| summarise(at, measure)).collect();
    variants.clone().map(of_variant).collect()
}

impl Summary {
    /// Its change for each point of a stat that was raised by `step`.
    pub(super) fn per_point(&self, step: f32) -> Option<Estimate> {
        self.change.map(|(change, _)| change.scaled(1.0 / f64::from(step)))
    }
}
