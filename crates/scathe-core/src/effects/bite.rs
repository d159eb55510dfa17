//! What an effect does over time: its bites, its spreading and its expiry.

use scathe_expr::math;

use super::def::{PeriodDef, SpreadOn};
use super::{EffectDef, EffectEnd, Instance, end, status};
use crate::actions::Work;
use crate::damage::{self, DamageSpec};
use crate::formulas::Scope;
use crate::grants::GrantId;
use crate::space::{Found, extent};
use crate::time::Fine;
use crate::world::Sim;
use crate::{ActorId, Application, Area, Cause, Command, Delivery, Figure, Hit, Sink};

impl PeriodDef {
    #[inline]
    fn fixed(&self) -> Option<Fine> {
        self.every.fixed().filter(|_| self.haste.is_none()).map(|it| it.max(Fine::SHORTEST))
    }
}

/// The length of the period that starts now.
#[inline]
pub(super) fn period(def: &PeriodDef, scope: &Scope<'_>) -> Fine {
    let mut length = def.every.length(scope);
    if let Some(haste) = &def.haste {
        let per_millisecond = f64::from(scope.view.rules.tick_rate()) / 1000.0;
        let ticks = length.as_ticks() / f64::from(math::max(1.0 + haste.value(scope), 0.01));
        length = Fine::of_ticks((ticks / per_millisecond).round() * per_millisecond);
    }
    length.max(Fine::SHORTEST)
}

#[inline(always)]
fn hit(holder: ActorId, def: &EffectDef, spec: &DamageSpec, scope: &Scope<'_>, share: f32) -> Hit {
    let mut hit = spec.sized(holder, scope, |amount| amount.for_all_stacks(scope) * share);
    if def.period.is_some() {
        hit.delivery = spec.delivery.unwrap_or(Delivery::Periodic);
    }
    hit
}

/// Asks for one bite, or for a share of one.
#[inline]
pub(super) fn ask(
    holder: ActorId,
    def: &EffectDef,
    scope: &Scope<'_>,
    share: f32,
    work: &mut Work,
) {
    if let Some(spec) = &def.damage {
        work.react(hit(holder, def, spec, scope, share).into());
    }
    if let Some(spec) = &def.heal {
        let mut heal = spec.sized(holder, scope, spec.amount.for_all_stacks(scope) * share);
        heal.raises_dead = def.applies_to_dead;
        work.react(heal.into());
    }
    for resource in &def.resources {
        let change = resource.change.for_all_stacks(scope) * share;
        work.react(Command::ChangeResource {
            actor: holder,
            stat: resource.stat.0,
            change,
            by: scope.agent().or_else(|| scope.view.credited(scope.credit()?)),
        });
    }
    if def.period.is_some() {
        def.on_period.inspect(|&actions| work.act(actions, scope.moment()));
        def.parts.iter().for_each(|part| part.on_period(scope, &mut Sink::new(scope, work)));
    }
}

#[inline]
pub(super) fn on_apply(def: &EffectDef, scope: &Scope<'_>, work: &mut Work) {
    def.on_apply.inspect(|&actions| work.act(actions, scope.moment()));
    def.parts.iter().for_each(|part| part.on_apply(scope, &mut Sink::new(scope, work)));
}

fn bite(sim: &mut Sim<'_>, holder: ActorId, instance: &Instance, share: f32) {
    (sim.work.lineage.cause, sim.work.lineage.procs) =
        (Cause::Effect(instance.effect), instance.procs);
    status::remember_source(sim, holder, instance);
    let (def, frame) = (&sim.rules[instance.effect], instance.frame(holder));
    match &def.damage {
        // With nothing ahead of it and nothing behind, it need not go through the queue.
        Some(spec) if def.only_damages && sim.work.is_done() => {
            let hit = hit(holder, def, spec, &sim.view().scope(&frame), share);
            sim.at_once(|sim| damage::deal(sim, &hit));
        }
        _ => {
            let (view, work) = sim.split();
            ask(holder, def, &view.scope(&frame), share, work);
            spread(sim, holder, instance, SpreadOn::Period);
        }
    }
}

/// Asks for the first bite on `holder` that is due, and says whether there was one.
#[inline]
pub(crate) fn bite_next(sim: &mut Sim<'_>, holder: ActorId) -> bool {
    let (view, today) = (sim.view(), Fine::from(sim.state.tick));
    let is_whole = |it: &Instance| {
        it.bites <= it.ends || (it.stacks > 1 && view.rules[it.effect].stacking.sheds_one_by_one())
    };
    let is_due = |it: &Instance| {
        it.may_be_due(today) && it.period != Fine::NEVER && it.is_active() && {
            let now = Fine::from(view.now_on(holder, it.clock));
            if is_whole(it) {
                it.bites <= now
            } else {
                it.ends <= now && it.partial_share(&view.rules[it.effect]) > 0.0
            }
        }
    };
    let Some(at) = view.state.effects.rows(holder).iter().position(is_due) else { return false };
    let mut instance = view.state.effects.rows(holder)[at];
    let def = &sim.rules[instance.effect];
    let share = match &def.period {
        Some(rule) if is_whole(&instance) => {
            instance.period =
                rule.fixed().unwrap_or_else(|| period(rule, &view.scope(&instance.frame(holder))));
            instance.bites = instance.bites.plus(instance.period);
            1.0
        }
        _ => {
            let share = instance.partial_share(def);
            instance.bites = instance.ends.plus(instance.period);
            share
        }
    };
    // Whoever calls this sets the alarm afterwards, or it is on a clock.
    sim.state.effects.rows_mut(holder)[at] = instance;
    bite(sim, holder, &instance, share);
    true
}

impl Instance {
    /// The part of a period that will have passed when it ends, if it bites for that.
    fn partial_share(&self, def: &EffectDef) -> f32 {
        if !def.period.as_ref().is_some_and(|period| period.partial) {
            return 0.0;
        }
        (self.period.minus(self.bites.minus(self.ends)).as_ticks() / self.period.as_ticks()) as f32
    }
}

/// Ends the first instance on `holder` whose time is up, or sheds a stack, and says whether there was one.
#[inline]
pub(crate) fn expire_next(sim: &mut Sim<'_>, holder: ActorId) -> bool {
    let view = sim.view();
    let is_over = |it: &Instance| it.ends <= view.now_on(holder, it.clock).into();
    let Some(&instance) = view.state.effects.find(holder, is_over) else { return false };
    sim.work.lineage.cause = Cause::Effect(instance.effect);
    expire(sim, holder, instance, instance.ends);
    true
}

/// The time of one stack has run out at `moment`.
#[inline]
fn expire(sim: &mut Sim<'_>, holder: ActorId, instance: Instance, moment: Fine) {
    if let Some(recovery) =
        sim.state.recoveries.find_mut(holder, |it| it.cooldown == instance.effect)
    {
        recovery.at = moment.due();
    }
    if instance.stacks <= 1 || !sim.rules[instance.effect].stacking.sheds_one_by_one() {
        return end(sim, holder, instance.grant, EffectEnd::Expired);
    }
    let next = instance.hurried(instance.length()).max(Fine::SHORTEST);
    status::store(sim, holder, Instance { ends: moment.plus(next), ..instance });
    super::removal::shed(sim, holder, instance.grant, 1);
}

/// Brings an instance's end nearer by `ticks` of its own time, and carries what is left to its next stack.
pub(crate) fn shorten(sim: &mut Sim<'_>, holder: ActorId, grant: GrantId, ticks: u32) {
    let Some(first) = sim.view().instance(holder, grant).filter(|it| it.ends != Fine::NEVER) else {
        return;
    };
    let now = Fine::from(sim.view().now_on(holder, sim.rules[first.effect].clock));
    let mut surplus = first.hurried(Fine::whole(ticks));
    while let Some(&instance) = sim.view().instance(holder, grant) {
        let left = instance.ends.minus(now);
        if surplus < left {
            return status::store(
                sim,
                holder,
                Instance { ends: instance.ends.minus(surplus), ..instance },
            );
        }
        surplus = surplus.minus(left);
        expire(sim, holder, instance, now);
    }
}

/// Has an instance end as if it had been applied `ticks` ago.
pub(super) fn backdate(sim: &mut Sim<'_>, holder: ActorId, grant: GrantId, ticks: u32) {
    let Some(&instance) = sim.view().instance(holder, grant) else { return };
    let instance = Instance { ends: instance.ends.minus(Fine::whole(ticks)), ..instance };
    status::store(sim, holder, instance);
    if instance.ends <= sim.state.tick.into() {
        expire(sim, holder, instance, instance.ends);
    }
}

pub(crate) fn lengthen(sim: &mut Sim<'_>, holder: ActorId, grant: GrantId, ticks: u32) {
    if let Some(&instance) = sim.view().instance(holder, grant) {
        let ends = instance.ends.plus(instance.hurried(Fine::whole(ticks)));
        status::store(sim, holder, Instance { ends, ..instance });
    }
}

/// Passes an instance on to those nearby, if it spreads on this occasion.
#[inline]
pub(super) fn spread(sim: &mut Sim<'_>, holder: ActorId, instance: &Instance, occasion: SpreadOn) {
    let (view, work) = sim.split();
    let def = &view.rules[instance.effect];
    let Some(spread) = def.spread.as_ref().filter(|spread| spread.on.contains(&occasion)) else {
        return;
    };
    let (Some(pose), frame) = (view.pose(holder), instance.frame(holder)) else { return };
    let (scope, mut found) = (view.scope(&frame), Found::new());
    let figure = Figure::Sphere { radius: extent(spread.radius.value(&scope)) };
    view.overlap(&Area::new(figure, pose.position, pose.aim), 0, &mut found);
    let catches = |&other: &ActorId| {
        view.is_alive(other)
            && ![Some(holder), instance.source].contains(&Some(other))
            && view.stacks(other, instance.effect) == 0
            && view.passes_for(scope.agent(), instance.credit, other, spread.filter)
    };
    let most = spread.max_targets.as_ref().map_or(usize::MAX, |most| most.value(&scope) as usize);
    let inherited = scope.moment().values;
    let values = def.values.complete(&inherited, &scope);
    for other in found.iter().map(|contact| contact.actor).filter(catches).take(most) {
        let application = Application::from_scope(other, instance.effect, &scope);
        let application =
            Application { inherited: inherited.clone(), ..application.with_values(values.clone()) };
        work.descended(instance.lineage(work.lineage), |work| work.react(application.into()));
    }
}
