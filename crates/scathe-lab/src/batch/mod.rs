//! Many runs of one scenario, or of several variants of it on the same seeds.
//!
//! A [`Study`] says what to play. Any thread or machine plays some of its runs into [`Tallies`],
//! whose sums are exact, so the [`Report`](crate::Report) does not depend on who played what.

mod edit;
mod interval;
mod measure;
mod shard;
mod study;
mod tallies;
mod tally;
mod trial;
mod weights;

pub use edit::Draft;
pub(crate) use interval::{Estimate, Verdict};
pub(crate) use measure::{Family, Glossary, Measure, Sample, Scope, Unit};
pub use shard::{Shard, Slice};
pub(crate) use study::{Design, Plan, Variant};
pub use study::{MAX_RUNS, MAX_VARIANTS, Study};
pub use tallies::Tallies;
pub(crate) use tally::{Extreme, Tally};
pub use trial::Trial;
pub(crate) use trial::{About, Kind, Threshold};

/// Why a study cannot be set up or put together, in words for whoever asked for it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct StudyError(String);

impl StudyError {
    fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}
