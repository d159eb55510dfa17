//! Ticks, durations, the clocks that a game advances itself, and the wheel that wakes actors.

mod duration;
mod wheel;

use std::fmt;

use scathe_data::{Id, Record, Schema};
use serde::{Deserialize, Serialize};

pub use duration::Duration;
pub(crate) use duration::Period;
pub(crate) use wheel::Wheel;

use crate::ActorId;
use crate::world::{Sim, State, View};

/// A moment, counted in steps of the world or of one actor's clock.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Tick(pub u64);

impl Tick {
    pub(crate) const NEVER: Self = Self(u64::MAX);

    /// The moment `ticks` later.
    #[must_use]
    #[inline]
    pub fn after(self, ticks: u32) -> Self {
        Self(self.0.saturating_add(u64::from(ticks)))
    }

    /// The moment `ticks` earlier, or the first.
    #[must_use]
    #[inline]
    pub fn before(self, ticks: u32) -> Self {
        Self(self.0.saturating_sub(u64::from(ticks)))
    }

    /// How many ticks have passed since `earlier`, or 0 if it is not earlier.
    #[inline]
    pub fn since(self, earlier: Self) -> u32 {
        u32::try_from(self.0.saturating_sub(earlier.0)).unwrap_or(u32::MAX)
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Something that is under way, as a game draws it. Both numbers are ticks, or steps of a clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Timer {
    /// How long it has left.
    pub left: u32,
    /// How long it takes in all.
    pub length: u32,
}

impl Timer {
    /// How far along it is, from 0 to 1.
    pub fn progress(self) -> f32 {
        1.0 - self.left as f32 / self.length.max(self.left).max(1) as f32
    }
}

/// A moment or a length in fixed point, so that periods of a fraction of a tick do not drift.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Fine(u64);

impl Fine {
    /// Parts in a tick. It makes a millisecond exact at any tick rate, and so are halves to tenths.
    const PARTS: u64 = 63_000;
    pub(crate) const NEVER: Self = Self(u64::MAX);
    pub(crate) const ZERO: Self = Self(0);
    /// No period is shorter, so nothing recurs more than about 64 times in a tick.
    pub(crate) const SHORTEST: Self = Self(Self::PARTS / 64);

    pub(crate) fn of_ticks(ticks: f64) -> Self {
        Self((ticks.clamp(0.0, f64::from(u32::MAX)) * Self::PARTS as f64).round() as u64)
    }

    #[inline]
    pub(crate) fn whole(ticks: u32) -> Self {
        Self(u64::from(ticks) * Self::PARTS)
    }

    pub(crate) fn as_ticks(self) -> f64 {
        self.0 as f64 / Self::PARTS as f64
    }

    /// The nearest whole number of ticks, and at least one when above zero.
    #[inline]
    pub(crate) fn rounded(self) -> u32 {
        let nearest = self.0.saturating_add(Self::PARTS / 2) / Self::PARTS;
        u32::try_from(nearest.max(u64::from(self.0 > 0))).unwrap_or(u32::MAX)
    }

    /// The first tick at or after it.
    #[inline]
    pub(crate) fn due(self) -> Tick {
        if self == Self::NEVER { Tick::NEVER } else { Tick(self.0.div_ceil(Self::PARTS)) }
    }

    #[inline]
    pub(crate) fn plus(self, length: Self) -> Self {
        Self(self.0.saturating_add(length.0))
    }

    #[inline]
    pub(crate) fn minus(self, length: Self) -> Self {
        if self == Self::NEVER { self } else { Self(self.0.saturating_sub(length.0)) }
    }

    /// This length at `rate` times the speed. However fast that is, some time is left.
    pub(crate) fn hurried(self, rate: f64) -> Self {
        self.times(1.0 / rate).max(self.min(Self(1)))
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        if self == Self::NEVER { self } else { Self((self.0 as f64 * factor).round() as u64) }
    }
}

impl From<Tick> for Fine {
    #[inline]
    fn from(tick: Tick) -> Self {
        Self(tick.0.saturating_mul(Self::PARTS))
    }
}

/// A count that the game advances for each actor, such as its turns.
#[derive(Debug, Schema)]
pub struct ClockDef {}

/// A clock's id.
pub type ClockId = Id<ClockDef>;

impl Record for ClockDef {
    const REGISTRY: &'static str = "clocks";
    const NOUN: &'static str = "clock";
}

/// Where one of an actor's clocks stands.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ClockReading {
    clock: ClockId,
    now: Tick,
}

impl State {
    /// The time on one of `actor`'s clocks, or else the world's.
    #[inline]
    pub(crate) fn now_on(&self, actor: ActorId, clock: Option<ClockId>) -> Tick {
        let Some(clock) = clock else { return self.tick };
        self.clocks.find(actor, |row| row.clock == clock).map_or(Tick(0), |row| row.now)
    }
}

impl View<'_> {
    #[inline]
    pub(crate) fn now_on(&self, actor: ActorId, clock: Option<ClockId>) -> Tick {
        self.state.now_on(actor, clock)
    }
}

pub(crate) fn advance(sim: &mut Sim<'_>, actor: ActorId, clock: ClockId) {
    let unread = ClockReading { clock, now: Tick(0) };
    let reading = sim.state.clocks.find_or_push(actor, |row| row.clock == clock, unread);
    reading.now = reading.now.after(1);
    let now = reading.now;
    sim.emit(crate::EventKind::ClockAdvanced { actor, clock, now });
}
