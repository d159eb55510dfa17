//! A count of the server's ticks that runs smoothly on the client's own time.

use std::collections::VecDeque;

/// How many of the latest samples it goes by.
const WINDOW: usize = 40;

/// It runs at most this much fast or slow to make up a small error.
const SLEW: f64 = 0.1;

/// Past an error of this many ticks, it jumps ahead or waits.
const JUMP: f64 = 3.0;

#[derive(Debug)]
pub(super) struct Clock {
    /// Each is the server's tick less the client's own time, in ticks.
    samples: VecDeque<f64>,
    /// Which of the samples it follows, from the least at 0 to the greatest at 1.
    quantile: f64,
    margin: f64,
    offset: f64,
    now: Option<f64>,
}

impl Clock {
    /// The tick that input is for: nine frames in ten arrive a tick or more before theirs.
    pub(super) fn of_input() -> Self {
        Self::new(0.9, 1.0)
    }

    /// The tick that others are shown at: nine updates in ten arrive two ticks or more before theirs.
    pub(super) fn of_view() -> Self {
        Self::new(0.1, -2.0)
    }

    fn new(quantile: f64, margin: f64) -> Self {
        Self { samples: VecDeque::new(), quantile, margin, offset: 0.0, now: None }
    }

    pub(super) fn now(&self) -> Option<f64> {
        self.now
    }

    /// Hears that the server's `tick` went with the client's time `local`.
    pub(super) fn sample(&mut self, tick: f64, local: f64) {
        self.samples.truncate(WINDOW - 1);
        self.samples.push_front(tick - local);
        let mut sorted: Vec<_> = self.samples.iter().copied().collect();
        sorted.sort_by(f64::total_cmp);
        let at = ((sorted.len() - 1) as f64 * self.quantile).round() as usize;
        self.offset = sorted[at] + self.margin;
    }

    /// Goes on by `elapsed` ticks, to the client's time `local`. It never goes back.
    pub(super) fn advance(&mut self, local: f64, elapsed: f64) {
        let target = local + self.offset;
        self.now = match self.now.map(|now| (now, target - now - elapsed)) {
            _ if self.samples.is_empty() => None,
            Some((now, error)) if error < -JUMP => Some(now),
            Some((now, error)) if error <= JUMP => {
                Some(now + elapsed + error.clamp(-SLEW * elapsed, SLEW * elapsed))
            }
            _ => Some(target),
        };
    }
}
