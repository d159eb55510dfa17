//! Resources: how they move, follow their maxima, and drift by themselves.

use scathe_expr::math;
use serde::{Deserialize, Serialize};

use super::def::{Level, Maximum, OnMaxChange, ResourceDef};
use super::{Setback, StatId, refold_dependants};
use crate::actions::{Intent, Signal, SignalKind, Topic};
use crate::formulas::{Cast, Frame, Moment};
use crate::world::{Sim, View};
use crate::{ActorId, Application, Command, Credit, EventKind, Tick};

/// A resource that is on its way to the end that it drifts to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Drifting {
    pub stat: StatId,
    /// The next tick on which it moves.
    pub moves: Tick,
    /// Its value before rounding, so that small steps add up in a big pool.
    exact: f64,
}

/// A resource whose maximum has moved in the change that is under way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resized {
    actor: ActorId,
    stat: StatId,
    old_max: f32,
}

/// Why a resource moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shift {
    pub by: Option<ActorId>,
    /// Who answers for it, where that must outlast `by`.
    pub credit: Option<Credit>,
    pub setback: Option<Setback>,
}

impl Shift {
    #[inline]
    pub(crate) fn by(by: Option<ActorId>, setback: Option<Setback>) -> Self {
        Self { by, credit: None, setback }
    }

    /// By the source of a hit or a heal.
    #[inline]
    pub(crate) fn of(cast: &Cast, setback: Option<Setback>) -> Self {
        Self { by: cast.source, credit: cast.credit, setback }
    }
}

impl View<'_> {
    /// The most that a resource can hold.
    #[inline]
    pub(crate) fn maximum(&self, actor: ActorId, stat: StatId) -> f32 {
        let def = &self.rules[stat];
        let max = match def.resource.as_ref().map(|resource| resource.max) {
            Some(Maximum::Stat(max)) => self.stat(actor, max),
            Some(Maximum::Fixed(max)) => max,
            None => def.max.unwrap_or(f32::MAX),
        };
        math::max(max, def.floor())
    }

    pub(crate) fn fraction(&self, actor: ActorId, stat: StatId) -> f32 {
        math::finite(self.stat(actor, stat) / self.maximum(actor, stat))
    }

    fn at(&self, actor: ActorId, stat: StatId, level: Level) -> f32 {
        match level {
            Level::Full => self.maximum(actor, stat),
            Level::Empty => self.rules[stat].floor(),
        }
    }

    /// What a resource would hold if it were set to `value`.
    #[inline]
    pub(crate) fn would_hold(&self, actor: ActorId, stat: StatId, value: f32) -> f32 {
        self.rules[stat].held_under(self.maximum(actor, stat), value)
    }
}

/// Moves a resource as near to `value` as its range allows, and gives the change.
///
/// If that empties the actor's health, its death is asked for ahead of everything else.
#[inline]
pub(crate) fn set_resource(
    sim: &mut Sim<'_>,
    actor: ActorId,
    stat: StatId,
    value: f32,
    why: Shift,
) -> f32 {
    move_within(sim, actor, stat, value, why, None)
}

/// The same for a resource whose maximum was `old_max` until now.
#[inline]
fn move_within(
    sim: &mut Sim<'_>,
    actor: ActorId,
    stat: StatId,
    value: f32,
    why: Shift,
    old_max: Option<f32>,
) -> f32 {
    let (view, def) = (sim.view(), &sim.rules[stat]);
    let Some(resource) = &def.resource else { return 0.0 };
    let max = view.maximum(actor, stat);
    let (before, after, old_max) =
        (view.stat(actor, stat), def.held_under(max, value), old_max.unwrap_or(max));
    // A meter never rests full, even if it is its maximum that has moved.
    let is_meter = resource.meter.is_some() && max > def.floor();
    let has_filled = after == max && (is_meter || (before < old_max && after > before));
    sim.state.sheet.set(actor, stat, after);
    if resource.drift().is_some() {
        start_drift(sim, actor, stat, why.setback.map(|setback| (setback, value - before)));
    }
    if after == before && !has_filled {
        return 0.0;
    }
    refold_dependants(sim, actor, stat);
    sim.touch(actor);
    let amount = (after - before).abs();
    let cast = || Cast { amount, credit: why.credit, ..Cast::done_to(actor, why.by) };
    let signal = |kind| {
        Signal::new(kind, actor, cast()).about(Topic::Resource { stat, before, after, old_max })
    };
    if after < before && why.setback == Some(Setback::Spending) {
        sim.raise(actor, SignalKind::ResourceSpent, signal);
    }
    sim.raise(actor, SignalKind::ResourceMoved, signal);
    if after == def.floor() {
        ran_out(sim, stat, resource, cast());
    } else if has_filled {
        filled(sim, stat, resource, cast());
    }
    after - before
}

/// The same for a change that no hit or heal reports, and so has an event of its own.
pub(crate) fn move_openly(sim: &mut Sim<'_>, actor: ActorId, stat: StatId, value: f32, why: Shift) {
    let change = set_resource(sim, actor, stat, value, why);
    if change != 0.0 {
        sim.emit(EventKind::ResourceChanged {
            actor,
            stat,
            change,
            value: sim.view().stat(actor, stat),
        });
    }
}

#[cold]
fn ran_out(sim: &mut Sim<'_>, stat: StatId, resource: &ResourceDef, cast: Cast) {
    let Some(actor) = cast.this else { return };
    if sim.view().is_alive(actor) && sim.view().health_of(actor) == Some(stat) {
        sim.work.first(Intent::Do(Command::Kill { actor, by: cast.source }));
    }
    if let Some(actions) = resource.on_empty {
        sim.work.act(actions, Moment::of(cast));
    }
}

#[cold]
fn filled(sim: &mut Sim<'_>, stat: StatId, resource: &ResourceDef, cast: Cast) {
    let Some(actor) = cast.this else { return };
    if let Some(effect) = resource.meter {
        set_resource(sim, actor, stat, f32::MIN, Shift::default());
        sim.work.react(Application::set_off(actor, effect, &cast).into());
    }
    if let Some(actions) = resource.on_full {
        sim.work.act(actions, Moment::of(cast));
    }
}

/// Keeps a row for a resource exactly while it is away from the end that it drifts to.
fn start_drift(sim: &mut Sim<'_>, actor: ActorId, stat: StatId, pushed: Option<(Setback, f32)>) {
    let (view, resource) = (sim.view(), sim.rules[stat].resource.as_ref());
    let Some((drift, rest)) = resource.and_then(|resource| resource.drift()) else { return };
    if view.stat(actor, stat) == view.at(actor, stat, rest) || !view.is_alive(actor) {
        sim.state.drifting.take(actor, |row| row.stat == stat);
        return;
    }
    let is_delayed = pushed.is_some_and(|(setback, change)| {
        // A hit on an empty shield still holds it down.
        let is_against = if rest == Level::Full { change <= 0.0 } else { change >= 0.0 };
        is_against && drift.delay_after.contains(&setback)
    });
    let frame = Frame::of(Cast::alone(actor));
    let delay = if is_delayed { drift.delay.ticks(&view.scope(&frame)) } else { 0 };
    let moves = sim.state.tick.after(delay).after(1);
    let row = sim.state.drifting.find_or_push(
        actor,
        |row| row.stat == stat,
        Drifting { stat, moves, exact: 0.0 },
    );
    if is_delayed {
        row.moves = moves;
    }
    sim.wake(actor, moves);
}

/// Lets the resources of an actor that has come back to life drift again.
pub(crate) fn resume_drift(sim: &mut Sim<'_>, actor: ActorId) {
    sim.rules.stat_order().iter().for_each(|&stat| start_drift(sim, actor, stat, None));
}

/// Moves each resource of `actor` that drifts on this tick.
pub(crate) fn drift(sim: &mut Sim<'_>, actor: ActorId) {
    let now = sim.state.tick;
    while let Some(row) = sim.state.drifting.find_mut(actor, |row| row.moves <= now) {
        row.moves = now.after(1);
        let (Drifting { stat, exact, .. }, view) = (*row, sim.view());
        let Some((drift, rest)) = sim.rules[stat].resource.as_ref().and_then(|def| def.drift())
        else {
            sim.state.drifting.take(actor, |row| row.stat == stat);
            continue;
        };
        let rate = drift.per_second.value(&view.scope(&Frame::of(Cast::alone(actor))));
        let step = f64::from(math::max(rate, 0.0)) / f64::from(sim.rules.tick_rate());
        let has = view.stat(actor, stat);
        let exact = if exact as f32 == has { exact } else { has.into() };
        let exact = if rest == Level::Full { exact + step } else { exact - step };
        let value = exact as f32;
        sim.state
            .drifting
            .find_mut(actor, |row| row.stat == stat)
            .into_iter()
            .for_each(|row| row.exact = exact);
        set_resource(sim, actor, stat, value, Shift::default());
    }
}

/// Call it before the maximum of `stat` moves.
pub(super) fn note_resized(sim: &mut Sim<'_>, actor: ActorId, stat: StatId) {
    if !sim.work.resized.iter().any(|known| (known.actor, known.stat) == (actor, stat)) {
        let old_max = sim.view().maximum(actor, stat);
        sim.work.resized.push(Resized { actor, stat, old_max });
    }
}

/// Fits a resource to its maximum, once the change that moved that is complete.
pub(crate) fn settle_resized(sim: &mut Sim<'_>, Resized { actor, stat, old_max }: Resized) {
    let view = sim.view();
    let Some(resource) = sim.rules[stat].resource.as_ref().filter(|_| view.exists(actor)) else {
        return;
    };
    let (value, max) = (view.stat(actor, stat), view.maximum(actor, stat));
    let value = match resource.on_max_change {
        OnMaxChange::KeepFraction if old_max > 0.0 => {
            (f64::from(value) * f64::from(max) / f64::from(old_max)) as f32
        }
        // No share of nothing can be known, so it starts afresh.
        OnMaxChange::KeepFraction if view.is_alive(actor) => {
            view.at(actor, stat, resource.starts())
        }
        _ => value,
    };
    move_within(sim, actor, stat, value, Shift::default(), Some(old_max));
}

/// Gives each resource of a new actor its first value: `given`, its archetype's, or the usual.
pub(crate) fn fill(sim: &mut Sim<'_>, actor: ActorId, given: &[(StatId, f32)]) {
    for &stat in sim.rules.stat_order() {
        let view = sim.view();
        let Some(resource) = &sim.rules[stat].resource else { continue };
        let own = given.iter().find(|(own, _)| *own == stat).map(|(_, value)| value);
        let own = own.or_else(|| view.archetype(actor)?.stats.get(&stat)).copied();
        let value =
            view.would_hold(actor, stat, own.unwrap_or(view.at(actor, stat, resource.starts())));
        sim.state.sheet.set(actor, stat, value);
        refold_dependants(sim, actor, stat);
        start_drift(sim, actor, stat, None);
    }
    sim.work.resized.retain(|resized| resized.actor != actor);
    sim.touch(actor);
}
