//! What a caller may change about a run.

use scathe_core::Tick;

use super::keeping::Keeping;

/// How to play a scenario.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub(crate) seed: Option<u64>,
    pub(super) until: Option<Tick>,
    pub(super) hashes: bool,
    pub(super) keeping: Keeping,
}

impl Options {
    /// To its end, with its own seed.
    pub fn new() -> Self {
        Self::default()
    }

    /// With this seed in place of the scenario's.
    #[must_use]
    pub fn seed(self, seed: impl Into<Option<u64>>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Only until time would pass this tick. The steps of the tick itself are run.
    #[must_use]
    pub fn until(self, tick: impl Into<Option<Tick>>) -> Self {
        Self { until: tick.into(), ..self }
    }

    /// Whether to keep [`Run::tick_hashes`](crate::Run::tick_hashes).
    #[must_use]
    pub fn hashes(self, hashes: bool) -> Self {
        Self { hashes, ..self }
    }

    /// Recording it for [`Run::take_replay`](crate::Run::take_replay), in place of checking sync.
    #[must_use]
    pub fn record(self) -> Self {
        Self { keeping: Keeping::Replay, ..self }
    }

    /// Failing unless every tick comes out the same after a rewind and after a save, in place of recording it.
    #[must_use]
    pub fn sync(self) -> Self {
        Self { keeping: Keeping::Sync, ..self }
    }
}
