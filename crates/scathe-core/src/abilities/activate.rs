//! Starting an ability, and paying for it.

use serde::{Deserialize, Serialize};

use super::admit::Link;
use super::def::Targeting;
use super::modifiers::Aspect;
use super::run::{self, AbilityEnd, Run};
use super::{Wielding, flow};
use crate::actions::{Signal, SignalKind, Topic};
use crate::actors::Interest;
use crate::formulas::{Cast, Frame};
use crate::grants::{self, GrantId, Origin};
use crate::world::{Attempt, Denial, Sim, View};
use crate::{
    AbilityId, ActorId, Cause, EffectFilter, EventKind, MeansUse, Refusal, SlotId, Tick, Values,
    Vec3, effects, items, tags,
};

/// A request to start an ability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Activation {
    pub(crate) actor: ActorId,
    pub(crate) ability: AbilityId,
    pub(crate) target: Option<ActorId>,
    pub(super) point: Option<Vec3>,
    /// For how many ticks its input is held.
    pub(super) hold: u32,
    pub(super) rewind: u32,
    /// A player's press has one.
    pub(super) key: Option<ActivationKey>,
    pub(super) values: Values,
    /// The granted ability that `Next` led here from, and how many hops that took in this tick.
    #[serde(skip)]
    pub(super) follows: Option<(AbilityId, u8)>,
}

/// What a client and a server both call one press.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActivationKey {
    /// The tick of the input frame, by the player's own count.
    pub input_tick: Tick,
    /// Which of that frame's presses it is.
    pub ordinal: u16,
}

impl Activation {
    /// A tap, with no target.
    pub fn new(actor: ActorId, ability: AbilityId) -> Self {
        let values = Values::new();
        Self {
            actor,
            ability,
            target: None,
            point: None,
            hold: 0,
            rewind: 0,
            key: None,
            values,
            follows: None,
        }
    }

    /// Aims it at an actor.
    #[must_use]
    pub fn at(self, target: impl Into<Option<ActorId>>) -> Self {
        Self { target: target.into(), ..self }
    }

    /// Aims it at a point.
    #[must_use]
    pub fn at_point(self, point: impl Into<Vec3>) -> Self {
        Self { point: Some(point.into()), ..self }
    }

    /// Holds its input until [`Command::Release`](crate::Command::Release).
    #[must_use]
    pub fn held(self) -> Self {
        self.held_for(u32::MAX)
    }

    /// Holds its input for some ticks.
    #[must_use]
    pub fn held_for(self, ticks: u32) -> Self {
        Self { hold: ticks, ..self }
    }

    /// Has its traces and sweeps meet bodies as they stood this many ticks ago.
    #[must_use]
    pub fn rewound(self, ticks: u32) -> Self {
        Self { rewind: ticks, ..self }
    }

    /// Sets one of the values that the ability declares.
    #[must_use]
    pub fn with(self, name: &str, value: f32) -> Self {
        Self { values: self.values.with(name, value), ..self }
    }

    pub(super) fn granted_as(&self) -> AbilityId {
        self.follows.map_or(self.ability, |(first, _)| first)
    }

    pub(super) fn check(&self, view: View<'_>) -> Result<(), Refusal> {
        view.require(self.actor)?;
        view.require_any(self.target)?;
        view.rules.check(self.ability)?.values.admit(&self.values)?;
        Refusal::BadNumber.unless(self.point.is_none_or(Vec3::is_sane))
    }
}

/// What became of a request that was not refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Activated {
    /// The ability started, and may have finished too.
    Started,
    /// It was a held channel that was running already, and is held again.
    Folded,
    /// It came a little early and waits, in place of any other that was waiting.
    Buffered,
}

/// A press that waits to be tried again.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Buffered {
    pub(super) ability: AbilityId,
    target: Option<ActorId>,
    point: Option<Vec3>,
    pub(super) hold: u32,
    rewind: u32,
    key: Option<ActivationKey>,
    expires: Tick,
}

pub(crate) fn activate(sim: &mut Sim<'_>, request: &Activation) -> Result<Activated, Denial> {
    let Activation { actor, ability, .. } = *request;
    request.check(sim.view())?;
    let (now, is_channel) = (sim.state.tick, sim.rules[ability].is_channel);
    if let Some(run) = sim.state.runs.find_mut(actor, |run| is_channel && run.ability == ability) {
        run.releases = run.releases.max(release_tick(now, request.hold));
        return Ok(Activated::Folded);
    }
    match sim.view().admit(request) {
        Ok(level) => {
            start(sim, request, level);
            Ok(Activated::Started)
        }
        Err(denial) => buffer(sim, request, denial),
    }
}

fn release_tick(now: Tick, hold: u32) -> Tick {
    if hold == u32::MAX { Tick::NEVER } else { now.after(hold) }
}

fn buffer(sim: &mut Sim<'_>, request: &Activation, denial: Denial) -> Result<Activated, Denial> {
    let Activation { actor, ability, target, point, hold, rewind, key, .. } = *request;
    let window = sim.rules[ability].buffer.as_ref().unwrap_or(&sim.rules.settings().input_buffer);
    let window = window.fixed().unwrap_or(0);
    let is_early = matches!(denial.refusal, Refusal::OnCooldown | Refusal::Busy);
    let left = is_early.then(|| sim.view().cooldown_left(actor, ability).unwrap_or(1));
    if left.is_none_or(|left| left > window) || request.follows.is_some() {
        return Err(denial);
    }
    let expires = sim.state.tick.after(window);
    sim.state.buffered.set(actor, Buffered { ability, target, point, hold, rewind, key, expires });
    sim.state.drop_values(actor, GrantId::GAME);
    sim.state.hold_values(actor, GrantId::GAME, &request.values);
    sim.wake(actor, sim.state.tick.after(1));
    Ok(Activated::Buffered)
}

/// Starts the press that waits, if it now can, and drops it if it never will.
pub(crate) fn retry_buffered(sim: &mut Sim<'_>, actor: ActorId) {
    let view = sim.view();
    let Some(Buffered { ability, target, point, hold, rewind, key, expires }) =
        view.state.buffered.get(actor)
    else {
        return;
    };
    let values = view.held_values(actor, GrantId::GAME).collect();
    let request =
        Activation { actor, ability, target, point, hold, rewind, key, values, follows: None };
    match view.admit(&request) {
        Ok(level) => start(sim, &request, level),
        Err(Denial { refusal: Refusal::OnCooldown | Refusal::Busy, .. })
            if view.state.tick < expires => {}
        Err(denial) => {
            drop_buffered(sim, actor);
            sim.note(actor, Attempt::Ability(ability), Some(denial));
        }
    }
}

fn drop_buffered(sim: &mut Sim<'_>, actor: ActorId) {
    if sim.state.buffered.take(actor, |_| true).is_some() {
        sim.state.drop_values(actor, GrantId::GAME);
    }
}

pub(super) fn start(sim: &mut Sim<'_>, request: &Activation, level: f32) {
    let Activation { actor, ability, key, .. } = *request;
    let (rules, def, now) = (sim.rules, &sim.rules[ability], sim.state.tick);
    sim.work.lineage.cause = Cause::Ability(ability);
    let is_cancelled =
        |run: &Run| def.cancels.as_ref().is_some_and(|it| it.accepts(&rules[run.ability].tags));
    run::end_all(sim, actor, is_cancelled, AbilityEnd::Cancelled);
    if request.follows.is_none() {
        drop_buffered(sim, actor);
        if key.is_some() {
            sim.state.presses.retain(actor, |&tick| now.since(tick) < rules.tick_rate().into());
            sim.state.presses.push(actor, now);
        }
    }

    let view = sim.view();
    let follows_view = matches!(def.targeting, Targeting::Aim);
    let target = request.target.filter(|_| !follows_view);
    let point = request.point.filter(|_| !follows_view).or_else(|| {
        view.position(target).filter(|_| matches!(def.targeting, Targeting::Point { .. }))
    });
    let wielding = view.wielding(actor, ability, request.granted_as());
    let cast = Cast { level, target, point, ..Cast::alone(actor) };
    let values =
        def.values.complete(&request.values, &view.scope(&Frame::of(cast).with(&request.values)));
    let mut run = Run::new(ability, grants::issue(sim, actor), now, wielding);
    (run.target, run.point, run.level, run.key) = (target, point, level, key);
    (run.granted_as, run.hops) = request.follows.unwrap_or((ability, 0));
    (run.releases, run.rewind) =
        (release_tick(now, request.hold), request.rewind.min(rules.settings().max_rewind()));

    sim.state.hold_values(actor, run.grant, &values);
    sim.take_interest(actor, Interest::WATCHES);
    sim.emit(EventKind::AbilityStarted { actor, ability, target, key });
    sim.note(actor, Attempt::Ability(ability), None);
    def.owned_tags.iter().for_each(|&tag| tags::grant(sim, actor, tag, run.grant));
    if !def.has_commit {
        // It was admitted a moment ago, and what it cancelled took nothing from it that cannot be owed.
        let _ = commit(sim, actor, &mut run);
    }
    sim.state.runs.push(actor, run);
    sim.touch(actor);
    sim.raise(actor, SignalKind::AbilityUsed, |kind| {
        Signal::new(kind, actor, cast).about(Topic::Ability(ability)).tagged(&def.tags)
    });
    flow::resume(sim, actor, run.grant);
}

impl View<'_> {
    /// What `actor` does `ability` with.
    pub(super) fn wielding(
        &self,
        actor: ActorId,
        ability: AbilityId,
        granted_as: AbilityId,
    ) -> Wielding {
        let item = self.state.held.rows(actor).iter().find_map(|held| match held.origin {
            Origin::Item(item, slot) if self.rules[item].grants.abilities.contains(&granted_as) => {
                Some((item, slot))
            }
            _ => None,
        });
        let means =
            self.rules[ability].means().or(item.and_then(|(item, _)| self.rules[item].means()));
        Wielding { means, slot: item.map(|(_, slot)| slot) }
    }

    /// The slot whose stack a use takes one from, if it is a throw and one is left.
    pub(super) fn slot_thrown_from(
        &self,
        actor: ActorId,
        wielding: Wielding,
    ) -> Result<Option<SlotId>, Denial> {
        let is_throw = wielding.means.is_some_and(|it| self.rules[it].usage() == MeansUse::Throw);
        let slot = wielding.slot.filter(|_| is_throw);
        let has_one = |slot| self.worn(actor, slot).is_some_and(|worn| worn.left() > 0);
        if slot.is_none_or(has_one) { Ok(slot) } else { Err(Refusal::CannotAfford.with(0.0, 1.0)) }
    }
}

/// Pays for a run, and the first time starts its cooldowns.
pub(super) fn commit(sim: &mut Sim<'_>, actor: ActorId, run: &mut Run) -> Result<(), Denial> {
    let (view, ability, rules) = (sim.view(), run.ability, sim.rules);
    let link = Link::after(run.hops);
    if !run.is_committed {
        view.check_cooldowns(actor, ability, link)?;
    }
    let bill = view.costs(actor, ability, run.level)?;
    let thrown = view.slot_thrown_from(actor, run.wielding)?;
    let shared: smallvec::SmallVec<[_; 4]> = view.shared_cooldowns(ability, link).collect();
    let adjustment = view.adjustment(actor, ability, Aspect::Cooldown);
    effects::pay(sim, actor, &bill);
    if !std::mem::replace(&mut run.is_committed, true) {
        rules[ability]
            .cooldown
            .inspect(|&own| effects::arm(sim, actor, own, run.level, adjustment));
        shared
            .into_iter()
            .for_each(|it| effects::arm(sim, actor, it, run.level, crate::stats::Fold::EMPTY));
    }
    thrown.inspect(|&slot| items::throw(sim, actor, slot));
    run.throws = thrown.is_some();
    Ok(())
}

/// Takes time off an ability's own cooldown, or with `None` all of it.
pub(crate) fn refund(
    sim: &mut Sim<'_>,
    actor: ActorId,
    ability: AbilityId,
    ticks: Option<u32>,
) -> Result<(), Refusal> {
    let Some(cooldown) = sim.rules.check(ability)?.cooldown else { return Ok(()) };
    let which = EffectFilter::Effect(cooldown.0);
    match ticks {
        Some(ticks) => effects::chosen(sim.view(), actor, which)
            .into_iter()
            .for_each(|it| effects::shorten(sim, actor, it, ticks)),
        None => drop(effects::remove(sim, actor, which, None)),
    }
    Ok(())
}
