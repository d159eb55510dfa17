//! What some of a study's runs have given.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::tally::Grain;
use super::{Measure, Sample, Tally};

/// The sums over some runs of one [`Study`](super::Study). Their size does not grow with the runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tallies(pub(super) Sums);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sums {
    runs: u64,
    /// For each variant, its values and how they differ from the first variant's.
    variants: Vec<[Column; 2]>,
}

/// A tally for each measure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(Measure, Tally)>", into = "Vec<(Measure, Tally)>")]
struct Column(BTreeMap<Measure, Tally>);

impl From<Vec<(Measure, Tally)>> for Column {
    fn from(pairs: Vec<(Measure, Tally)>) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl From<Column> for Vec<(Measure, Tally)> {
    fn from(column: Column) -> Self {
        column.0.into_iter().collect()
    }
}

impl Column {
    fn add(&mut self, measure: &Measure, value: f32, run: u64, grain: impl FnOnce() -> Grain) {
        match self.0.get_mut(measure) {
            Some(tally) => tally.add(value, run),
            None => self.0.entry(measure.clone()).or_insert(Tally::new(grain())).add(value, run),
        }
    }

    fn absorb(&mut self, other: Self) {
        for (measure, tally) in other.0 {
            self.0.entry(measure).and_modify(|own| own.absorb(&tally)).or_insert(tally);
        }
    }

    /// A measure's tally over all `runs`, with the zeros that they left unsaid.
    fn over(&self, runs: u64, measure: &Measure) -> Option<Tally> {
        let mut tally = self.0.get(measure).cloned().unwrap_or(Tally::new(Grain::Coarse));
        if measure.is_zero_unless_given() {
            tally.pad_to(runs);
        }
        (tally.count() > 0).then_some(tally)
    }
}

impl Tallies {
    /// Of no runs.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn of_one(sample: Sample) -> Self {
        let mut tallies = Self::new();
        tallies.add(0, &[sample], |_| Grain::Coarse);
        tallies
    }

    /// How many runs they hold.
    pub fn runs(&self) -> u64 {
        self.0.runs
    }

    /// Adds other runs of the same study. The order makes no difference.
    pub fn absorb(&mut self, Self(other): Self) {
        self.0.runs = self.0.runs.saturating_add(other.runs);
        for (own, other) in self.columns(other.variants.len()).zip(other.variants) {
            own.iter_mut().zip(other).for_each(|(own, other)| own.absorb(other));
        }
    }

    /// Adds one run, which has a sample for each variant.
    pub(super) fn add(&mut self, run: u64, samples: &[Sample], grain: impl Fn(&Measure) -> Grain) {
        self.0.runs += 1;
        for (at, [values, changes]) in self.columns(samples.len()).enumerate() {
            for (measure, value) in samples[at].iter() {
                values.add(measure, value, run, || grain(measure));
            }
            if at > 0 {
                for (measure, change) in samples[at].changes_from(&samples[0]) {
                    changes.add(measure, change, run, || Grain::Coarse);
                }
            }
        }
    }

    fn columns(&mut self, variants: usize) -> impl Iterator<Item = &mut [Column; 2]> {
        self.0.variants.resize_with(self.0.variants.len().max(variants), Default::default);
        self.0.variants.iter_mut().take(variants)
    }

    /// The measures that some run of each variant gave, so with repeats.
    pub(crate) fn measures(&self) -> impl Iterator<Item = &Measure> {
        self.0.variants.iter().flat_map(|[values, _]| values.0.keys())
    }

    /// Whether some run of a variant gave a measure, if only as 0.
    pub(crate) fn has(&self, variant: usize, measure: &Measure) -> bool {
        self.0.variants.get(variant).is_some_and(|[values, _]| values.0.contains_key(measure))
    }

    pub(crate) fn values(&self, variant: usize, measure: &Measure) -> Option<Tally> {
        self.0.variants.get(variant)?[0].over(self.0.runs, measure)
    }

    /// How a variant's values differ from the first variant's, run by run.
    pub(crate) fn changes(&self, variant: usize, measure: &Measure) -> Option<Tally> {
        self.0.variants.get(variant).filter(|_| variant > 0)?[1].over(self.0.runs, measure)
    }
}
