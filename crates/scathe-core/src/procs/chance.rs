//! The three kinds of chance that a proc can have.

use scathe_data::{Decoder, Node, Schema, Shape};
use serde::{Deserialize, Serialize};

use super::ProcId;
use crate::formulas::{Number, Scope};
use crate::world::Sim;
use crate::{ActorId, Tick};

/// A per-minute rate counts at most this many seconds since the last attempt.
const LONGEST_GAP: f32 = 10.0;

#[derive(Debug)]
pub(super) enum Chance {
    Flat(Number),
    PerMinute(Number),
    /// What each miss adds to the next attempt's chance.
    Pseudo(f64),
}

/// A chance that depends on the attempts before.
#[derive(Schema)]
#[schema(name = "ProcChance")]
enum Remembering {
    /// It fires this many times a minute on average, however often it is tried.
    PerMinute(#[schema(min = 0)] Number),
    /// Each miss raises the next attempt's chance, so that in the long run it is this, with fewer streaks.
    Pseudo(#[schema(min = 0.001, max = 1)] f64),
}

impl Schema for Chance {
    fn shape() -> Shape {
        Shape::Either(&[Number::shape, Remembering::shape])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        *cx.shared() = InChance(true);
        let chance = Self::read(node, cx);
        *cx.shared() = InChance(false);
        chance
    }
}

#[derive(Default)]
struct InChance(bool);

pub(crate) fn is_in_chance(cx: &mut Decoder<'_>) -> bool {
    cx.shared::<InChance>().0
}

impl Chance {
    fn read(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        if node.is_named("PerMinute") || node.is_named("Pseudo") {
            return Remembering::decode(node, cx).map(|chance| match chance {
                Remembering::PerMinute(rate) => Self::PerMinute(rate),
                Remembering::Pseudo(nominal) => Self::Pseudo(pseudo_step(nominal)),
            });
        }
        let chance = Number::decode(node, cx)?;
        if chance.as_constant().is_some_and(|chance| !(0.0..=1.0).contains(&chance)) {
            cx.invalid(node, "a chance is from 0 to 1", "write 25% as 0.25");
        }
        Some(Self::Flat(chance))
    }
}

/// The step C for which attempt N succeeding with chance C × N has the long-run rate `nominal`.
fn pseudo_step(nominal: f64) -> f64 {
    let mean_attempts = |step: f64| {
        let (mut mean, mut unlucky, mut attempt) = (0.0, 1.0, 1.0);
        while unlucky > 1e-18 {
            mean += unlucky;
            unlucky *= 1.0 - step * attempt;
            attempt += 1.0;
        }
        mean
    };
    let (mut low, mut high) = (nominal * nominal / 2.0, nominal);
    for _ in 0..60 {
        let middle = (low + high) / 2.0;
        *if mean_attempts(middle) * nominal > 1.0 { &mut low } else { &mut high } = middle;
    }
    high
}

/// How one holder's rolls for one proc have gone.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Luck {
    proc: ProcId,
    misses: u32,
    tried: Tick,
}

impl Chance {
    /// The chance of the next attempt.
    pub(super) fn now(&self, scope: &Scope<'_>, holder: ActorId, proc: ProcId) -> f32 {
        let (state, tick_rate) = (scope.view.state, f32::from(scope.view.rules.tick_rate()));
        let luck = || state.luck.find(holder, |luck| luck.proc == proc);
        match self {
            Self::Flat(chance) => chance.value(scope),
            Self::PerMinute(rate) => {
                let gap = luck()
                    .map_or(LONGEST_GAP, |luck| state.tick.since(luck.tried) as f32 / tick_rate);
                rate.value(scope) * scathe_expr::math::min(gap, LONGEST_GAP) / 60.0
            }
            Self::Pseudo(step) => {
                (step * (1.0 + f64::from(luck().map_or(0, |luck| luck.misses)))) as f32
            }
        }
    }
}

pub(super) fn note_roll(sim: &mut Sim<'_>, holder: ActorId, proc: ProcId, won: bool) {
    if !matches!(sim.rules[proc].chance, Chance::Flat(_)) {
        let tried = sim.state.tick;
        let luck = sim.state.luck.find_or_push(
            holder,
            |luck| luck.proc == proc,
            Luck { proc, misses: 0, tried },
        );
        (luck.misses, luck.tried) = (if won { 0 } else { luck.misses.saturating_add(1) }, tried);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn pseudo_random_steps_are_those_of_dota() {
        let table = [
            (0.05, 0.003_801_658_304),
            (0.10, 0.014_745_844_781),
            (0.15, 0.032_220_914_373),
            (0.20, 0.055_704_042_950),
            (0.25, 0.084_744_091_852),
            (0.30, 0.118_949_192_725),
            (0.35, 0.157_983_098_126),
            (0.40, 0.201_547_413_608),
            (0.50, 0.302_103_025_349),
            (0.75, 0.666_666_666_667),
            (1.00, 1.0),
        ];
        for (nominal, step) in table {
            assert!((super::pseudo_step(nominal) - step).abs() < 1e-11, "{nominal}");
        }
    }
}
