//! Amounts that wear off.

use scathe_expr::math;
use serde::{Deserialize, Serialize};

use super::{Minute, Minutes};

/// An amount from 0 to 1 that falls in a straight line to nothing.
///
/// It is worked out when it is read, so fading costs nothing, and it does reach 0, so it can be
/// forgotten.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fading {
    peak: f32,
    since: Minute,
    until: Minute,
}

impl Fading {
    /// `level` from `now`, falling at the pace at which 1 is gone after `span`.
    pub(crate) fn new(level: f32, span: Minutes, now: Minute) -> Self {
        let peak = math::clamp(level, 0.0, 1.0);
        Self { peak, since: now, until: now.after((peak * span.0 as f32) as u32) }
    }

    #[inline]
    pub(crate) fn at(self, now: Minute) -> f32 {
        if self.is_over(now) {
            return 0.0;
        }
        self.peak * (self.until.since(now) as f32 / self.until.since(self.since).max(1) as f32)
    }

    #[inline]
    pub(crate) fn is_over(self, now: Minute) -> bool {
        self.until <= now
    }

    pub(crate) fn until(self) -> Minute {
        self.until
    }

    /// Adds `amount`, which may be below 0.
    pub(crate) fn add(&mut self, amount: f32, span: Minutes, now: Minute) {
        if amount != 0.0 {
            *self = Self::new(self.at(now) + amount, span, now);
        }
    }
}
