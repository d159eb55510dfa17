//! Whether each instance works: ongoing conditions, groups, and what else is kept up to date.

use scathe_expr::math;

use super::{EffectDef, EffectEnd, EffectStatus, Instance, end};
use crate::formulas::Scope;
use crate::grants::{self, GrantId};
use crate::time::Fine;
use crate::world::{Sim, View};
use crate::{ActorId, EventKind};

/// A rate of 0 would lose the time that is left, so this is the slowest.
const SLOWEST: f32 = 1.0 / 1024.0;

#[inline]
pub(super) fn rate(def: &EffectDef, scope: &Scope<'_>) -> f32 {
    def.rate.as_ref().map_or(1.0, |rate| math::max(rate.value(scope), SLOWEST))
}

impl View<'_> {
    fn is_paused(&self, holder: ActorId, instance: &Instance) -> bool {
        !self.scope(&instance.frame(holder)).allows(&self.rules[instance.effect].ongoing)
    }

    fn are_rivals(&self, a: &Instance, b: &Instance) -> bool {
        let (group, is_sole) =
            (self.rules[a.effect].group, |it: &Instance| it.claim.is_some_and(|c| !c.stacks));
        (group.is_some() && group == self.rules[b.effect].group)
            || (a.effect == b.effect && is_sole(a) && is_sole(b))
    }

    #[inline]
    fn has_rivals(&self, instance: &Instance) -> bool {
        self.rules[instance.effect].group.is_some() || instance.claim.is_some()
    }

    #[inline]
    fn rightful_status(&self, holder: ActorId, instance: &Instance) -> EffectStatus {
        if self.is_paused(holder, instance) {
            return EffectStatus::Paused;
        }
        let rows = if self.has_rivals(instance) { self.state.effects.rows(holder) } else { &[] };
        let mut is_older = true;
        for rival in rows {
            is_older &= rival.grant != instance.grant;
            let outranks =
                rival.potency > instance.potency || (is_older && rival.potency == instance.potency);
            if outranks && self.are_rivals(instance, rival) && !self.is_paused(holder, rival) {
                return EffectStatus::Dormant;
            }
        }
        EffectStatus::Active
    }
}

/// Takes back what an instance gives and stops its period, and gives it as it then is.
#[inline]
pub(super) fn stand_down(sim: &mut Sim<'_>, holder: ActorId, grant: GrantId) -> Option<Instance> {
    let mut instance = *sim.view().instance(holder, grant)?;
    if instance.is_active() {
        let now = sim.view().now_on(holder, sim.rules[instance.effect].clock);
        instance.bites = instance.bites.minus(now.into());
        instance.status = EffectStatus::Dormant;
        store(sim, holder, instance);
        grants::revoke_effect(sim, holder, grant, instance.effect);
    }
    Some(instance)
}

/// Stores an instance that is not active, and gives it and its rivals the status they should have.
#[inline]
pub(super) fn take_place(sim: &mut Sim<'_>, holder: ActorId, instance: Instance) -> EffectStatus {
    store(sim, holder, instance);
    let status = sim.view().rightful_status(holder, &instance);
    set_status(sim, holder, instance, status);
    rank_rivals(sim, holder, &instance);
    status
}

#[inline]
fn set_status(sim: &mut Sim<'_>, holder: ActorId, mut instance: Instance, status: EffectStatus) {
    let def = &sim.rules[instance.effect];
    instance.status = status;
    if instance.is_active() {
        instance.bites = instance.bites.plus(sim.view().now_on(holder, def.clock).into());
    }
    store(sim, holder, instance);
    if instance.is_active() && def.gives {
        grants::give(sim, holder, instance.held());
    }
    sim.touch(holder);
}

/// Writes an instance back, and sees that its holder wakes for it.
#[inline]
pub(super) fn store(sim: &mut Sim<'_>, holder: ActorId, instance: Instance) {
    if let Some(row) = sim.state.effects.find_mut(holder, |row| row.grant == instance.grant) {
        *row = instance;
    }
    if instance.clock.is_none() {
        sim.wake(holder, instance.due().due());
    }
}

/// Call it when `changed` has come, gone or changed its potency.
#[inline]
pub(super) fn rank_rivals(sim: &mut Sim<'_>, holder: ActorId, changed: &Instance) {
    if sim.view().has_rivals(changed) {
        correct_statuses(sim, holder);
    }
}

fn correct_statuses(sim: &mut Sim<'_>, holder: ActorId) {
    for at in 0..sim.state.effects.rows(holder).len() {
        let instance = sim.state.effects.rows(holder)[at];
        let status = sim.view().rightful_status(holder, &instance);
        if status != instance.status
            && let Some(instance) = stand_down(sim, holder, instance.grant)
        {
            set_status(sim, holder, instance, status);
            sim.emit(EventKind::EffectChanged { actor: holder, effect: instance.effect, status });
        }
    }
}

/// Brings the effects of `holder` up to date after a change to it or to one that it follows.
pub(crate) fn review(sim: &mut Sim<'_>, holder: ActorId) {
    let rules = sim.rules;
    loop {
        let view = sim.view();
        let is_over = |it: &Instance| {
            rules[it.effect].removal.iter().any(|removal| removal.is_met(view, holder, it))
        };
        let Some(over) = view.state.effects.find(holder, is_over) else { break };
        end(sim, holder, over.grant, EffectEnd::Triggered);
    }
    for at in 0..sim.state.effects.rows(holder).len() {
        let (view, mut instance) = (sim.view(), sim.state.effects.rows(holder)[at]);
        let (def, frame) = (&rules[instance.effect], instance.frame(holder));
        let (rate, now) =
            (rate(def, &view.scope(&frame)), Fine::from(view.now_on(holder, def.clock)));
        remember_source(sim, holder, &instance);
        if rate != instance.rate {
            instance.ends = now
                .plus(instance.ends.minus(now).hurried(f64::from(rate) / f64::from(instance.rate)));
            store(sim, holder, Instance { rate, ..instance });
        }
    }
    correct_statuses(sim, holder);
}

/// Notes what an instance reads live of its source, which stands once the source is gone.
#[inline]
pub(super) fn remember_source(sim: &mut Sim<'_>, holder: ActorId, instance: &Instance) {
    let captures = &sim.rules[instance.effect].captures;
    if captures.any_live() {
        let seen = captures.last_seen(&sim.view().scope(&instance.frame(holder)));
        sim.state.hold_values(holder, instance.grant, &seen);
    }
}

/// Fits the instances on `holder`, which give nothing for now, to what their effects have become.
pub(crate) fn refit(sim: &mut Sim<'_>, holder: ActorId) {
    let rules = sim.rules;
    while let Some(gone) = sim.state.effects.take(holder, |it| rules[it.effect].is_instant()) {
        let (effect, why) = (gone.effect, EffectEnd::Removed);
        sim.emit(EventKind::EffectEnded { actor: holder, effect, why });
    }
    for at in 0..sim.state.effects.rows(holder).len() {
        let (view, mut instance) = (sim.view(), sim.state.effects.rows(holder)[at]);
        let def = &rules[instance.effect];
        let (then, now) = (
            Fine::from(view.now_on(holder, instance.clock)),
            Fine::from(view.now_on(holder, def.clock)),
        );
        let (from, to) = if instance.is_active() { (then, now) } else { (Fine::ZERO, Fine::ZERO) };
        instance =
            with_period(view, holder, Instance { bites: instance.bites.minus(from), ..instance });
        instance.bites = to.plus(instance.bites);
        (instance.ends, instance.clock) = (now.plus(instance.ends.minus(then)), def.clock);
        // An aura that is gone can no longer let go of it.
        if instance.ends == Fine::NEVER
            && instance.claim.is_some_and(|claim| !view.exists(claim.zone))
        {
            instance.ends = now;
        }
        store(sim, holder, instance);
        grants::follow(sim, holder, instance.grant, instance.source, def.watch);
        if instance.is_active() && def.gives {
            grants::give(sim, holder, instance.held());
        }
    }
    super::stacking::refit(sim, holder);
}

/// An instance whose `bites` is the time until its next, with a period exactly if its effect now has one.
pub(crate) fn with_period(view: View<'_>, holder: ActorId, instance: Instance) -> Instance {
    let period = match &view.rules[instance.effect].period {
        Some(_) if instance.period != Fine::NEVER => return instance,
        Some(def) => super::bite::period(def, &view.scope(&instance.frame(holder))),
        None => Fine::NEVER,
    };
    Instance { period, bites: period, ..instance }
}
