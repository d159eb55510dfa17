//! Scores: fading numbers that one actor keeps of each other, such as threat.

use scathe_data::{Id, Record, Schema};
use scathe_expr::math;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::formulas::{Cast, Frame, Number};
use crate::world::{Sim, View};
use crate::{ActorId, Duration, Refusal, Tick};

/// A number that an actor keeps of each other actor. It is never below 0, and is lost when either dies.
///
/// Its formulas are worked out at each change, with its keeper as `target` and the other as `source`.
#[derive(Debug, Schema)]
#[schema(context = "watched")]
pub struct ScoreDef {
    /// How much it falls in a second.
    #[schema(default = "0", min = 0)]
    decay: Number,
    /// How long it takes to halve. Left out, it does not.
    half_life: Option<Duration>,
    /// The most that it can be.
    #[schema(min = 0)]
    max: Option<Number>,
}

/// A score's id.
pub type ScoreId = Id<ScoreDef>;

impl Record for ScoreDef {
    const REGISTRY: &'static str = "scores";
    const NOUN: &'static str = "score";
}

/// One score of one other actor. It fades by arithmetic, so time costs nothing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Score {
    score: ScoreId,
    pub of: ActorId,
    /// How often the other had died when it was set. A later death voids it, with no search.
    deaths: u32,
    value: f32,
    since: Tick,
    decay_per_tick: f32,
    half_life: Option<u32>,
}

impl Score {
    fn at(&self, now: Tick) -> f32 {
        let ticks = now.since(self.since) as f32;
        let kept = self.half_life.map_or(1.0, |it| math::pow(0.5, ticks / it.max(1) as f32));
        math::max(math::finite(self.value * kept - self.decay_per_tick * ticks), 0.0)
    }
}

impl View<'_> {
    /// What a score is now: nothing, if the other has since died or gone.
    pub(crate) fn worth(&self, row: &Score) -> f32 {
        let stands = self.exists(row.of) && self.deaths(row.of) == row.deaths;
        if stands { row.at(self.state.tick) } else { 0.0 }
    }

    fn deaths(&self, actor: ActorId) -> u32 {
        self.state.deaths.get(actor).unwrap_or(0)
    }

    pub(crate) fn score(&self, keeper: ActorId, score: ScoreId, of: ActorId) -> f32 {
        let row = self.state.scores.find(keeper, |it| (it.score, it.of) == (score, of));
        row.map_or(0.0, |row| self.worth(row))
    }

    /// Those of whom `keeper` has any of a score, highest first, and of equals the earliest.
    pub(crate) fn ranking(&self, keeper: ActorId, score: ScoreId) -> SmallVec<[(ActorId, f32); 8]> {
        let rows = self.state.scores.rows(keeper).iter().filter(|row| row.score == score);
        let mut ranking: SmallVec<[_; 8]> =
            rows.map(|row| (row.of, self.worth(row))).filter(|it| it.1 > 0.0).collect();
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranking
    }
}

/// Sets a score to what `value` makes of it.
pub(crate) fn set(
    sim: &mut Sim<'_>,
    keeper: ActorId,
    score: ScoreId,
    of: ActorId,
    value: impl FnOnce(f32) -> f32,
) -> Result<(), Refusal> {
    let (view, def, since) = (sim.view(), sim.rules.check(score)?, sim.state.tick);
    view.require(of)?;
    Refusal::WrongKind.unless(!view.is_placed(of))?;
    Refusal::Dead.unless(view.is_alive(keeper) && view.is_alive(of))?;
    let (value, frame) =
        (value(view.score(keeper, score, of)), Frame::of(Cast::done_to(keeper, Some(of))));
    Refusal::unless_finite(value)?;
    let scope = view.scope(&frame);
    let row = Score {
        score,
        of,
        deaths: view.deaths(of),
        value: math::max(
            math::min(value, def.max.as_ref().map_or(value, |it| it.value(&scope))),
            0.0,
        ),
        since,
        decay_per_tick: math::max(def.decay.value(&scope), 0.0) / f32::from(view.rules.tick_rate()),
        half_life: def.half_life.as_ref().map(|it| it.ticks(&scope)),
    };
    // The table is taken out, since what a row is worth depends on the rest of the state.
    let mut scores = std::mem::take(&mut sim.state.scores);
    scores.retain(keeper, |row| sim.view().worth(row) > 0.0);
    *scores.find_or_push(keeper, |it| (it.score, it.of) == (score, of), row) = row;
    sim.state.scores = scores;
    Ok(())
}

/// Wipes what `actor` keeps, and what others keep of it.
pub(crate) fn wipe(sim: &mut Sim<'_>, actor: ActorId) {
    sim.state.scores.clear(actor);
    if !sim.rules.all::<ScoreDef>().is_empty() {
        sim.state.deaths.set(actor, sim.view().deaths(actor).wrapping_add(1));
    }
}
