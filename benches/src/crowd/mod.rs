//! Actors under timed effects: the scene of the tick workloads and of `snapshot`.
//!
//! A contender takes part in all of them by implementing [`Simulation`].

mod floor;
mod ours;
mod peer;

use std::ops::RangeInclusive;

use fastrand::Rng;
use harness::{Contender, Contest};

pub(crate) use floor::Floor;
pub(crate) use ours::Ours;
pub(crate) use peer::Peer;

/// The ticks in a second.
pub(crate) const SECOND: u32 = 60;
pub(crate) const AN_HOUR: RangeInclusive<u32> = 3600..=3600;
const TICKS_IN_A_ROUND: usize = 300;
/// Effects start over this many ticks at most, so that their phases are staggered.
const LEAD_IN: u32 = 15 * SECOND;

/// The stats besides health. An actor has one effect for each.
const STATS: [&str; 5] = ["strength", "agility", "intellect", "spirit", "luck"];
const BASE: f32 = 10.0;
/// What a buff adds to its stat.
const BONUS: f32 = 5.0;
/// Enough that nobody dies.
const HEALTH: f32 = 100_000.0;
/// What a damage effect takes from health in each period.
const DOSE: f32 = 2.0;

pub(crate) struct Crowd {
    actors: usize,
    /// The ticks between doses, if there are damage effects.
    period: Option<u32>,
    /// Each effect with the tick on which it is first applied, earliest first.
    script: Vec<(u32, Effect)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Effect {
    actor: usize,
    kind: Kind,
    /// In ticks. It is a whole number of seconds, and so of periods.
    lasts: u32,
}

#[derive(Clone, Copy)]
enum Kind {
    /// Adds [`BONUS`] to one of [`STATS`].
    Buff { stat: usize },
    /// Deals [`DOSE`] at the end of each period, the last time on the tick that it expires.
    Damage { period: u32 },
}

/// An actor's six stats.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sheet {
    health: f32,
    stats: [f32; STATS.len()],
}

/// What the game has noticed while it ticked.
#[derive(Default)]
pub(crate) struct Noticed {
    expiries: u32,
    sum_of_stats_read: f64,
}

/// One contender's world. Every number in it is whole, so all must agree exactly.
pub(crate) trait Simulation {
    /// Spawns the crowd's actors with [`HEALTH`], every other stat at [`BASE`], and no effects.
    fn new(crowd: &Crowd) -> Self;

    fn apply(&mut self, effect: Effect);

    /// Steps once, then counts and reapplies each effect that expired. A buff's stat changes twice
    /// that way, and is read both times.
    fn tick(&mut self, noticed: &mut Noticed);

    /// Every actor's stats, in the order of spawning.
    fn sheets(&mut self) -> Vec<Sheet>;
}

impl Crowd {
    /// Gives each actor five buffs that last some number of `seconds`. With a `period`, the fifth
    /// is a damage effect instead.
    pub(crate) fn new(actors: usize, seconds: RangeInclusive<u32>, period: Option<u32>) -> Self {
        let mut rng = Rng::with_seed(5);
        let mut script = Vec::new();
        for actor in 0..actors {
            for stat in 0..STATS.len() {
                let kind = match period {
                    Some(period) if stat == STATS.len() - 1 => Kind::Damage { period },
                    _ => Kind::Buff { stat },
                };
                let lasts = rng.u32(seconds.clone()) * SECOND;
                script.push((rng.u32(..lasts.min(LEAD_IN)), Effect { actor, kind, lasts }));
            }
        }
        script.sort_by_key(|&(start, _)| start);
        Self { actors, period, script }
    }

    /// A simulation that has run until every effect is applied.
    pub(crate) fn start<S: Simulation>(&self) -> S {
        let mut simulation = S::new(self);
        let mut script = self.script.iter().peekable();
        for now in 0..LEAD_IN {
            while let Some(&(_, effect)) = script.next_if(|&&(start, _)| start == now) {
                simulation.apply(effect);
            }
            simulation.tick(&mut Noticed::default());
        }
        simulation
    }

    /// A contest of ticking this crowd.
    pub(crate) fn contest(&self) -> Contest<'static> {
        self.contest_with_floor().peer(self.ticking::<Peer>())
    }

    /// The same without the peer.
    pub(crate) fn contest_with_floor(&self) -> Contest<'static> {
        Contest::new(TICKS_IN_A_ROUND, self.ticking::<Floor>()).ours(self.ticking::<Ours>())
    }

    fn ticking<S: Simulation + 'static>(&self) -> Contender<'static> {
        Contender::new(
            (self.start::<S>(), Noticed::default()),
            |(simulation, noticed)| (0..TICKS_IN_A_ROUND).for_each(|_| simulation.tick(noticed)),
            |(simulation, noticed)| {
                let mut results = flatten(simulation.sheets());
                results.extend([noticed.expiries.into(), noticed.sum_of_stats_read]);
                results
            },
        )
    }
}

impl Noticed {
    fn read(&mut self, stat: f32) {
        self.sum_of_stats_read += f64::from(stat);
    }
}

/// Sheets as a contender's results.
pub(crate) fn flatten(sheets: Vec<Sheet>) -> Vec<f64> {
    let values = |sheet: Sheet| [sheet.health].into_iter().chain(sheet.stats);
    sheets.into_iter().flat_map(values).map(f64::from).collect()
}
