//! When a tick is due, and how far a frame is into one.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use scathe::Tick;

use crate::combat::Fight;

/// The fight's time, for drawing timers smoothly between ticks.
#[derive(Resource, Debug, Default)]
pub struct CombatClock {
    tick: Tick,
    /// How long a tick lasts. It is zero until there are rules.
    length: Duration,
    /// The fixed time that has passed since the last tick.
    owed: Duration,
    is_due: bool,
    overstep: f32,
}

/// A stretch of the fight's time. It stays the same as time passes, and [`CombatClock`] reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Countdown {
    /// When it began.
    pub starts: Tick,
    /// When it is over.
    pub ends: Tick,
}

impl Countdown {
    /// One of `length` ticks that has `left` to go.
    pub(crate) fn running(now: Tick, left: u32, length: u32) -> Self {
        let ends = now.after(left);
        Self { starts: Tick(ends.0.saturating_sub(length.max(left).into())), ends }
    }
}

impl CombatClock {
    /// How many ticks have run.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// How far this frame is on the way to the next tick, from 0 to 1.
    pub fn overstep(&self) -> f32 {
        self.overstep
    }

    /// How much of a countdown has passed, from 0 to 1.
    pub fn fraction(&self, countdown: Countdown) -> f32 {
        let length = countdown.ends.since(countdown.starts).max(1) as f32;
        (1.0 - self.ticks_left(countdown) / length).max(0.0)
    }

    /// The seconds until a countdown is over.
    pub fn seconds_left(&self, countdown: Countdown) -> f32 {
        self.ticks_left(countdown) * self.length.as_secs_f32()
    }

    fn ticks_left(&self, countdown: Countdown) -> f32 {
        (countdown.ends.since(self.tick) as f32 - self.overstep).max(0.0)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<CombatClock>().add_systems(FixedFirst, wind).add_systems(
        RunFixedMainLoop,
        (
            follow_rate.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
            note_frame.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        ),
    );
}

pub(crate) fn tick_is_due(clock: Res<CombatClock>) -> bool {
    clock.is_due
}

/// A fixed step runs one tick at most, so it may be shorter than a tick but not longer.
fn follow_rate(
    fight: If<Res<Fight>>,
    mut clock: ResMut<CombatClock>,
    mut time: ResMut<Time<Fixed>>,
) {
    clock.length = Duration::from_secs_f64(1.0 / f64::from(fight.world.rules().tick_rate()));
    if time.timestep() > clock.length {
        time.set_timestep(clock.length);
    }
}

fn wind(mut clock: ResMut<CombatClock>, time: Res<Time<Fixed>>) {
    if !clock.length.is_zero() {
        let owed = clock.owed + time.delta();
        let beyond = owed.checked_sub(clock.length);
        (clock.owed, clock.is_due) = (beyond.unwrap_or(owed), beyond.is_some());
    }
}

pub(crate) fn note_tick(fight: Res<Fight>, mut clock: ResMut<CombatClock>) {
    (clock.tick, clock.overstep) = (fight.world.tick(), 0.0);
}

pub(crate) fn note_frame(mut clock: ResMut<CombatClock>, time: Res<Time<Fixed>>) {
    if !clock.length.is_zero() {
        clock.overstep = (clock.owed + time.overstep()).div_duration_f32(clock.length).min(1.0);
    }
}
