//! What a study needs of a kind of scenario.

use std::fmt::Debug;

use scathe_core::Rules;
use scathe_data::Span;
use serde::{Deserialize, Serialize};

use super::{Family, Measure, Sample};
use crate::scenario::BalanceDef;
use crate::watch::Timeline;

/// A scenario of any kind, to be played on many seeds. Make one with `From`.
#[derive(Debug)]
pub struct Trial(pub(super) Box<dyn Kind>);

impl Trial {
    pub(crate) fn new(kind: impl Kind + 'static) -> Self {
        Self(Box::new(kind))
    }
}

/// A kind of scenario. Tallies, shards and reports know it only by the measures that it names.
pub(crate) trait Kind: Debug + Send + Sync {
    fn about(&self) -> About;

    /// Plays it once.
    fn sample(&self, seed: u64) -> Sample;

    /// How one run went, if this kind has anything to draw.
    fn timeline(&self, seed: u64) -> Option<Timeline>;
}

/// All that is known of a scenario before it is played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct About {
    pub file: String,
    /// Of its rules and its text.
    pub hash: u64,
    /// The seed that it asks for.
    pub seed: u64,
    /// Its actors' names, in the order in which reports list them.
    pub cast: Vec<String>,
    pub families: Vec<Family>,
    /// The measures to look at if nobody asks for others.
    pub focus: Vec<Measure>,
    pub thresholds: Vec<Threshold>,
    /// How many runs the thresholds are to be judged on, if there are any.
    pub runs: Option<u64>,
}

impl About {
    /// Of the scenario that is written at `span`, with no thresholds or focus yet.
    pub(crate) fn new(
        rules: &Rules,
        span: &Span,
        seed: u64,
        cast: Vec<String>,
        families: Vec<Family>,
    ) -> Self {
        let (file, text) = (span.source().name().to_owned(), span.source().text());
        let hash = xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), rules.hash());
        Self { file, hash, seed, cast, families, focus: vec![], thresholds: vec![], runs: None }
    }

    /// With a scenario's thresholds, whose measures then take the place of the `usual` focus.
    pub(crate) fn judged_by(self, balance: Option<&BalanceDef>, usual: Vec<Measure>) -> Self {
        let Some(BalanceDef { runs, thresholds, .. }) = balance else {
            return Self { focus: usual, ..self };
        };
        let focus = thresholds.iter().map(|threshold| threshold.measure.clone()).collect();
        Self { focus, thresholds: thresholds.clone(), runs: Some(*runs), ..self }
    }
}

/// Where a measure's mean must lie.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Threshold {
    pub measure: Measure,
    pub min: Option<f32>,
    pub max: Option<f32>,
    /// Where it is written, which a shard does not carry.
    #[serde(skip)]
    pub span: Option<Span>,
}

impl Threshold {
    /// Whether any number from `low` to `high` would do.
    pub(crate) fn meets(&self, low: f64, high: f64) -> bool {
        self.min.is_none_or(|min| high as f32 >= min)
            && self.max.is_none_or(|max| low as f32 <= max)
    }
}
