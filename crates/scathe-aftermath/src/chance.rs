//! Random draws, derived from who draws, for what and when.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Minute;

/// What dice are thrown for. Each has its own, so that more of one does not move another.
#[derive(Clone, Copy)]
pub(crate) enum Site {
    Phase = 1,
    Death,
    Down,
    Notice,
    Suspicion,
    Report,
    Quarrel,
    Turn,
    Answer,
    Trap,
    Serving,
    Choice,
    Formula,
    Flight,
}

/// The draws of one occasion.
#[derive(Clone, Copy)]
pub(crate) struct Dice(u64);

impl Dice {
    /// `ordinal` tells apart one drawer's occasions in a minute.
    pub(crate) fn new(seed: u64, drawer: u64, site: Site, at: Minute, ordinal: u32) -> Self {
        let occasion = u64::from(at.0) << 32 | u64::from(ordinal);
        Self(seed).with(drawer).with(site as u64).with(occasion)
    }

    /// Other dice, which depend on these and on `salt`.
    #[inline]
    pub(crate) fn with(self, salt: u64) -> Self {
        Self(xxh3_64_with_seed(&salt.to_le_bytes(), self.0))
    }

    /// From 0 up to but not including 1.
    #[inline]
    pub(crate) fn unit(&mut self) -> f32 {
        *self = self.with(0);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    pub(crate) fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// From 0 up to but not including `count`.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        *self = self.with(0);
        (((self.0 >> 32) * count as u64) >> 32) as usize
    }

    /// One of `options`, each as likely as its weight. Those of no weight are never picked.
    pub(crate) fn pick<'a, T>(&mut self, options: &'a [(T, f32)]) -> Option<&'a T> {
        let likely = || options.iter().filter(|(_, weight)| *weight > 0.0);
        let mut left = self.unit() * likely().map(|(_, weight)| weight).sum::<f32>();
        let drawn = likely().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        drawn.or_else(|| likely().next_back()).map(|(option, _)| option)
    }
}
