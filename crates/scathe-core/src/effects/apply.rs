//! Applying an effect: first everything that can refuse it, then the changes.

use scathe_expr::math;

use super::def::{Lifetime, SpreadOn};
use super::stacking::{self, Phase, Stacks, Weaker};
use super::{
    Application, Applied, AppliedAs, Claim, EffectDef, EffectEnd, EffectStatus, Instance, Stacking,
    bite, end, status,
};
use crate::actions::{Signal, SignalKind, Topic};
use crate::actors::Interest;
use crate::formulas::{Cast, Frame, Scope};
use crate::grants::{self, GrantId, Immunity, Origin};
use crate::stats::Fold;
use crate::time::Fine;
use crate::world::{Sim, View};
use crate::{ActorId, Cause, Cue, CuePhase, EventKind, Refusal, Values, cues};

/// On whose behalf an effect is applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Manner {
    Plain,
    /// As a cooldown, with these modifiers to its length. Nothing refuses it.
    Cooldown(Fold),
    /// By a zone, for as long as it holds its claim.
    Claimed(Claim),
}

/// An application that nothing has refused, with its numbers worked out.
struct Admitted {
    cast: Cast,
    values: Values,
    length: Fine,
    potency: f32,
}

pub(crate) fn apply(
    sim: &mut Sim<'_>,
    application: &Application,
    manner: Manner,
) -> Result<Applied, Refusal> {
    let Application { target, effect, .. } = *application;
    let def = sim.rules.check(effect)?;
    let known = sim.view().stacks_onto(application, def, manner);
    let admitted = sim.view().admit_effect(application, def, manner, known)?;
    if let Some(tags) = &def.cleanse {
        let is_other = |grant: &GrantId| known.is_none_or(|known| known.grant != *grant);
        while let Some(grant) = { sim.view().cleansed(target, tags).find(is_other) } {
            end(sim, target, grant, EffectEnd::Removed);
        }
    }
    let cast = admitted.cast;
    let applied = match (known, def.stacking.stacks()) {
        _ if def.is_instant() => instant(sim, application, &admitted),
        (Some(known), Some(stacks)) => reapply(sim, application, known, stacks, admitted),
        _ => start(sim, application, manner, admitted),
    };
    sim.emit(EventKind::EffectApplied { actor: target, by: cast.source, effect, applied });
    if applied.how == AppliedAs::Kept {
        return Ok(applied);
    }
    def.diminishing
        .filter(|_| manner == Manner::Plain)
        .inspect(|&category| stacking::diminish(sim, target, category));
    if !matches!(manner, Manner::Cooldown(_)) || !def.asset_tags.is_empty() {
        sim.raise(target, SignalKind::EffectApplied, |kind| {
            Signal::new(kind, target, cast).about(Topic::Effect(effect)).tagged(&def.asset_tags)
        });
    }
    if let Some(grant) = applied.instance {
        answer(sim, target, grant, known.map_or(0, |known| known.stacks));
    }
    Ok(applied)
}

impl View<'_> {
    /// The instance that an application would join.
    #[inline]
    fn stacks_onto(
        &self,
        application: &Application,
        def: &EffectDef,
        manner: Manner,
    ) -> Option<Instance> {
        let mut instances =
            self.instances(application.target, application.effect).filter(|it| it.claim.is_none());
        match def.stacking {
            _ if matches!(manner, Manner::Claimed(_)) => None,
            Stacking::Independent { .. } => None,
            Stacking::PerSource(_) => {
                instances.find(|known| known.source == application.by).copied()
            }
            Stacking::Aggregate(_) => instances.next().copied(),
        }
    }

    /// Decides whether an effect may be applied. Changes nothing.
    fn admit_effect(
        &self,
        application: &Application,
        def: &EffectDef,
        manner: Manner,
        known: Option<Instance>,
    ) -> Result<Admitted, Refusal> {
        let Application { target, by, level, .. } = *application;
        self.require(target)?;
        self.require_any(by)?;
        Refusal::unless_finite(level)?;
        def.values.admit(&application.values)?;
        let credit = application.credit.or(by.map(|by| self.credit(by)));
        let stacks = f32::from(application.stacks.max(1));
        let cast = Cast { level, stacks, credit, ..Cast::done_to(target, by) };
        let mut values = application.values.clone();
        values.set_all(&application.inherited);
        let declared = def.values.complete(&values, &self.scope(&Frame::of(cast).with(&values)));
        values.set_all(&declared);
        let frame = Frame::of(cast).with(&values);
        let scope = self.scope(&frame);

        let potency = def.potency.as_ref().map_or(level, |potency| potency.value(&scope));
        let mut length = match (application.ticks, &def.duration) {
            _ if matches!(manner, Manner::Claimed(_)) => Fine::NEVER,
            (Some(ticks), _) => Fine::whole(ticks),
            (None, Lifetime::For(duration)) => Fine::whole(duration.ticks(&scope)),
            (None, _) => Fine::NEVER,
        };
        if !matches!(manner, Manner::Cooldown(_)) {
            self.check_welcome(target, def, &scope)?;
            self.check_room(application, def, potency, known)?;
        }
        length = match (manner, def.diminishing) {
            _ if length == Fine::NEVER => length,
            (Manner::Cooldown(modifiers), _) => Fine::whole(modifiers.over_ticks(length.rounded())),
            (_, Some(category)) => {
                Fine::whole(length.times(self.diminished(target, category)?).rounded())
            }
            _ => length,
        };
        Refusal::NoTime.unless(length != Fine::ZERO || def.is_instant())?;
        Ok(Admitted { cast, values, length, potency })
    }

    #[inline]
    fn check_welcome(
        &self,
        target: ActorId,
        def: &EffectDef,
        scope: &Scope<'_>,
    ) -> Result<(), Refusal> {
        Refusal::Dead.unless(self.is_alive(target) || def.applies_to_dead)?;
        let mut immunities =
            self.passives(target, Interest::IMMUNITIES).flat_map(|(_, it)| &it.immunities);
        let refuses = |immunity: &Immunity| match immunity {
            Immunity::Effects(tags) => !def.asset_tags.is_empty() && tags.accepts(&def.asset_tags),
            Immunity::Damage(_) => false,
        };
        Refusal::Immune.unless(!immunities.any(refuses))?;
        Refusal::Condition.unless(def.conditions.iter().all(|condition| condition.holds(scope)))
    }

    #[inline]
    fn check_room(
        &self,
        application: &Application,
        def: &EffectDef,
        potency: f32,
        known: Option<Instance>,
    ) -> Result<(), Refusal> {
        let Application { target, effect, by, .. } = *application;
        let rows = self.state.effects.rows(target);
        if def.group.is_some_and(|group| self.rules[group].weaker == Weaker::Refused) {
            let mut rivals =
                rows.iter().filter(|rival| self.rules[rival.effect].group == def.group);
            Refusal::Outranked.unless(rivals.all(|rival| rival.potency <= potency))?;
        }
        let settings = self.rules.settings();
        if known.is_none() && !def.is_instant() && rows.len() >= settings.fewest_effects() {
            let hidden = rows.iter().filter(|instance| self.rules[instance.effect].ui.is_none());
            let fits = def.ui.is_some() || hidden.count() < usize::from(settings.hidden_effects);
            Refusal::TooMany
                .unless(fits && rows.len() < usize::from(settings.effects_per_actor))?;
        }
        let source = by.filter(|_| {
            def.captures.any_live() || def.modifiers.iter().any(|m| self.rules[m.0].watch().source)
        });
        Refusal::Loop
            .unless(source.is_none_or(|by| !self.would_loop(target, Origin::Effect(effect), by)))
    }
}

fn instant(sim: &mut Sim<'_>, application: &Application, admitted: &Admitted) -> Applied {
    let Application { target, effect, stacks, .. } = *application;
    let (frame, def) = (Frame::of(admitted.cast).with(&admitted.values), &sim.rules[effect]);
    let (view, work) = sim.split();
    work.because(Cause::Effect(effect), |work| {
        bite::ask(target, def, &view.scope(&frame), 1.0, work);
        bite::on_apply(def, &view.scope(&frame), work);
        def.cue.inspect(|&cue| work.react(Cue::new(cue).by(application.by).on(target).into()));
    });
    Applied { how: AppliedAs::Instant, instance: None, stacks: stacks.max(1), left: None }
}

fn start(
    sim: &mut Sim<'_>,
    application: &Application,
    manner: Manner,
    admitted: Admitted,
) -> Applied {
    let Application { target, effect, by, level, .. } = *application;
    let Admitted { cast, mut values, length, potency } = admitted;
    let def = &sim.rules[effect];
    // A zone would only put back what another had replaced, so its instances wait their turn.
    if !matches!(manner, Manner::Claimed(_)) {
        make_room(sim, application, def, &Frame::of(cast).with(&values));
    }

    let view = sim.view();
    let given = values.clone();
    let frame = Frame::of(cast).with(&given);
    def.captures.take(&view.scope(&frame), &mut values);
    values.set_all(&application.inherited);
    let stacks = def.stacking.stacks().map_or(u16::MAX, |stacks| stacks.limit(&view.scope(&frame)));
    let (since, now) = (view.stamp(), Fine::from(view.now_on(target, def.clock)));
    let mut instance = Instance {
        effect,
        grant: grants::issue(sim, target),
        status: EffectStatus::Dormant,
        stacks: application.stacks.clamp(1, stacks),
        spent: 0,
        level,
        potency,
        ward: 0.0,
        rate: 1.0,
        source: by,
        credit: cast.credit,
        claim: if let Manner::Claimed(claim) = manner { Some(claim) } else { None },
        since,
        is_renewed: false,
        is_cooldown: matches!(manner, Manner::Cooldown(_)),
        procs: sim.work.lineage.procs,
        clock: def.clock,
        ends: Fine::NEVER,
        ticks: length.rounded(),
        bites: Fine::NEVER,
        period: Fine::NEVER,
    };
    sim.state.hold_values(target, instance.grant, &values);
    wind(sim.view(), target, &mut instance, true);
    instance.ends = now.plus(instance.hurried(length));
    let status = install(sim, target, instance);
    let how = if status == EffectStatus::Active { AppliedAs::New } else { AppliedAs::Waiting };
    report(sim.view(), target, &instance, how)
}

/// Puts a new instance, whose `bites` is the time until its first, on an actor.
pub(crate) fn install(sim: &mut Sim<'_>, actor: ActorId, instance: Instance) -> EffectStatus {
    let def = &sim.rules[instance.effect];
    sim.state.effects.push(actor, instance);
    sim.take_interest(actor, def.interest);
    grants::follow(sim, actor, instance.grant, instance.source, def.watch);
    if let Some(cue) = def.cue {
        cues::play(sim, Cue::new(cue).by(instance.source).on(actor), CuePhase::Start);
    }
    status::take_place(sim, actor, instance)
}

/// Ends the instances that a new one replaces.
#[inline]
fn make_room(sim: &mut Sim<'_>, application: &Application, def: &EffectDef, frame: &Frame<'_>) {
    let (Application { target, effect, .. }, rules) = (application, sim.rules);
    if def.group.is_some_and(|group| rules[group].weaker == Weaker::Refused) {
        while let Some(rival) = sim
            .state
            .effects
            .find(*target, |it| rules[it.effect].group == def.group && it.claim.is_none())
        {
            end(sim, *target, rival.grant, EffectEnd::Replaced);
        }
    }
    if let Stacking::Independent { limit: Some(limit) } = &def.stacking {
        let limit = (limit.value(&sim.view().scope(frame)) as usize).max(1);
        while sim.view().instances(*target, *effect).count() >= limit {
            let Some(oldest) = sim.view().instances(*target, *effect).next().map(|it| it.grant)
            else {
                break;
            };
            end(sim, *target, oldest, EffectEnd::Replaced);
        }
    }
}

/// Works out an instance's rate and ward, and if asked the time until its next bite.
#[inline]
fn wind(view: View<'_>, holder: ActorId, instance: &mut Instance, restarts_period: bool) {
    let (def, frame) = (&view.rules[instance.effect], instance.frame(holder));
    let scope = view.scope(&frame);
    instance.rate = status::rate(def, &scope);
    instance.ward = view.full_ward(holder, instance);
    if let Some(period) = def.period.as_ref().filter(|_| restarts_period) {
        instance.period = bite::period(period, &scope);
        instance.bites = instance.period;
    }
}

fn reapply(
    sim: &mut Sim<'_>,
    application: &Application,
    known: Instance,
    rule: &Stacks,
    admitted: Admitted,
) -> Applied {
    let holder = application.target;
    let Admitted { cast, mut values, length, potency } = admitted;
    let (view, def) = (sim.view(), &sim.rules[known.effect]);
    let given = values.clone();
    let frame = Frame::of(cast).with(&given);
    let limit = rule.limit(&view.scope(&frame));
    let stacks = known.stacks.saturating_add(cast.stacks as u16).min(limit).max(known.stacks);
    let now = Fine::from(view.now_on(holder, def.clock));
    let left = rule.renewed(known.ends.minus(now), known.hurried(length), potency >= known.potency);
    bite::spread(sim, holder, &known, SpreadOn::Reapply);
    if known.stacks >= limit {
        bite::spread(sim, holder, &known, SpreadOn::Full);
    }
    if left.is_none() && stacks == known.stacks {
        return report(sim.view(), holder, &known, AppliedAs::Kept);
    }

    // It stands down first, so that what it reads afresh is without its own modifiers.
    let Some(mut instance) = status::stand_down(sim, holder, known.grant) else {
        return report(sim.view(), holder, &known, AppliedAs::Kept);
    };
    instance.stacks = stacks;
    if instance.is_cooldown {
        // Or a length that a modifier gave would last for as long as any charge was out.
        instance.ticks = length.rounded();
    }
    if let Some(left) = left {
        def.values.refresh(&application.values, &sim.view().scope(&frame), &mut values);
        def.captures.take(&sim.view().scope(&frame), &mut values);
        sim.state.drop_values(holder, known.grant);
        sim.state.hold_values(holder, known.grant, &values);
        grants::unfollow(sim, holder, known.grant, known.source, def.watch);
        grants::follow(sim, holder, known.grant, cast.source, def.watch);
        let (source, credit, level, since) =
            (cast.source, cast.credit, cast.level, sim.view().stamp());
        let ends = now.plus(left);
        if def.interest.has(Interest::SIGNALS) {
            sim.work.renewed.push((holder, known.grant));
        }
        let (is_renewed, procs) =
            (known.is_renewed || known.since != since, sim.work.lineage.procs);
        instance = Instance {
            source,
            credit,
            level,
            since,
            is_renewed,
            procs,
            potency,
            ticks: length.rounded(),
            ends,
            spent: 0,
            ..instance
        };
    }
    wind(sim.view(), holder, &mut instance, rule.phase == Phase::Reset);
    instance.rate = known.rate;
    if left.is_none() {
        // What the ward has soaked stays soaked.
        let soaked = sim.view().full_ward(holder, &known) - known.ward;
        instance.ward = math::max(instance.ward - soaked, 0.0);
    }
    status::take_place(sim, holder, instance);
    let how = if stacks > known.stacks { AppliedAs::Stacked } else { AppliedAs::Renewed };
    report(sim.view(), holder, &instance, how)
}

#[inline]
fn report(view: View<'_>, holder: ActorId, instance: &Instance, how: AppliedAs) -> Applied {
    let now = view.now_on(holder, view.rules[instance.effect].clock);
    let left = (instance.ends != Fine::NEVER).then(|| instance.ends.due().since(now));
    Applied { how, instance: Some(instance.grant), stacks: instance.stacks, left }
}

/// Asks for what an application of a lasting effect brings.
#[inline]
fn answer(sim: &mut Sim<'_>, holder: ActorId, grant: GrantId, stacks_before: u16) {
    let (view, work) = sim.split();
    let Some(instance) = view.instance(holder, grant) else { return };
    let (def, frame) = (&view.rules[instance.effect], instance.frame(holder));
    let scope = view.scope(&frame);
    let is_passed = |at: u16| (stacks_before + 1..=instance.stacks).contains(&at);
    let reached = || {
        def.on_stacks.iter().filter(|threshold| stacks_before < u16::MAX && is_passed(threshold.at))
    };
    work.because(Cause::Effect(instance.effect), |work| {
        if instance.is_active() && def.period.as_ref().is_none_or(|period| period.on_apply) {
            bite::ask(holder, def, &scope, 1.0, work);
        }
        bite::on_apply(def, &scope, work);
        reached().for_each(|threshold| work.act(threshold.actions, scope.moment()));
    });
    if reached().any(|threshold| threshold.consumes) {
        end(sim, holder, grant, EffectEnd::Spent);
    }
}
