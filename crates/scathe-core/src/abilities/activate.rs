//! Starting an ability, and paying for it.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::admit::{Admission, Link, Price};
use super::def::Targeting;
use super::node::NodeKind;
use super::run::{self, AbilityEnd, Run};
use super::{Wielding, buffer, flow, waits};
use crate::actions::{Signal, SignalKind, Topic};
use crate::actors::Interest;
use crate::formulas::{Cast, Frame};
use crate::grants::{self, GrantId, Held, Origin};
use crate::stats::Fold;
use crate::world::{Attempt, Denial, Sim, View};
use crate::{
    AbilityId, ActorId, Cause, EffectFilter, EventKind, InputId, ItemResourceId, MeansUse, Refusal,
    SlotId, Tick, Values, Vec3, effects, items, tags,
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
    #[serde(skip)]
    pub(super) input: Option<InputId>,
    /// How many ticks ago it was pressed.
    #[serde(skip)]
    pub(super) late: u32,
    #[serde(skip)]
    pub(super) follows: Option<Chain>,
}

/// How `Next` led to an ability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Chain {
    /// The ability that it began with.
    pub granted_as: AbilityId,
    /// How many hops it has taken in this tick, and in all.
    pub hops: u8,
    pub link: u16,
}

/// What a client and a server both call one press.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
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
            input: None,
            late: 0,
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
        self.follows.map_or(self.ability, |chain| chain.granted_as)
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
    /// A running ability was waiting for it, and goes on.
    Continued,
    /// It was a toggle that was on, and is now off.
    Stopped,
    /// It came a little early and waits, in place of any other that was waiting.
    Buffered,
}

/// What a request does to an ability that is running, in place of starting one.
#[derive(Clone, Copy)]
pub(super) enum Joining {
    Stops(GrantId),
    Continues(GrantId, u16),
    Holds(GrantId),
}

impl View<'_> {
    pub(super) fn joining(&self, request: &Activation) -> Option<Joining> {
        let (actor, ability, def) = (request.actor, request.ability, &self.rules[request.ability]);
        let (own, is_press) =
            (self.state.runs.find(actor, |run| run.ability == ability), request.follows.is_none());
        let is_channel = |run: &Run| {
            (run.ability == ability || (is_press && run.granted_as == ability))
                && self.rules[run.ability].is_channel
                && self.lies_ahead(actor, run, &NodeKind::is_channel)
        };
        match (own, self.awaiting_press(actor, ability).filter(|_| is_press)) {
            (Some(run), _) if def.toggle && is_press => Some(Joining::Stops(run.grant)),
            (_, Some((grant, node))) => Some(Joining::Continues(grant, node)),
            _ => self.state.runs.find(actor, is_channel).map(|run| Joining::Holds(run.grant)),
        }
    }

    /// Whether `request` would be taken now. Changes nothing.
    pub(crate) fn would_activate(&self, request: &Activation) -> Result<(), Denial> {
        request.check(*self)?;
        match self.joining(request) {
            Some(joining) => self.check_joining(request, joining),
            None => self.admit(request).map(drop),
        }
    }

    /// A press that aims a running ability anew must do so as that one's `targeting` allows.
    fn check_joining(&self, request: &Activation, joining: Joining) -> Result<(), Denial> {
        let Joining::Continues(grant, _) = joining else { return Ok(()) };
        let is_aimed = request.target.is_some() || request.point.is_some();
        let run = self.state.runs.find(request.actor, |run| run.grant == grant);
        let Some(run) = run.filter(|_| is_aimed) else { return Ok(()) };
        let (target, point) = self.aim(request, run.ability);
        let (target, point) = (target.or(run.target), point.or(run.point));
        let aimed = Activation { target, point, ..Activation::new(request.actor, run.ability) };
        let frame = run.frame(request.actor).aimed_at(target);
        self.check_target(&aimed, &self.rules[run.ability], &self.scope(&frame))
    }

    /// The target and the point that `ability` takes from `request`.
    fn aim(&self, request: &Activation, ability: AbilityId) -> (Option<ActorId>, Option<Vec3>) {
        match self.rules[ability].targeting {
            Targeting::Aim => (None, None),
            Targeting::Point { .. } => {
                (request.target, request.point.or_else(|| self.position(request.target)))
            }
            _ => (request.target, request.point),
        }
    }
}

pub(crate) fn activate(sim: &mut Sim<'_>, request: &Activation) -> Result<Activated, Denial> {
    activate_now(sim, request).or_else(|denial| buffer::keep(sim, request, denial))
}

pub(super) fn activate_now(sim: &mut Sim<'_>, request: &Activation) -> Result<Activated, Denial> {
    request.check(sim.view())?;
    if let Some(joining) = sim.view().joining(request) {
        sim.view().check_joining(request, joining)?;
        return Ok(join(sim, request, joining));
    }
    let admission = sim.view().admit(request)?;
    Refusal::NotPredicted.unless(sim.view().runs_nodes_of(request.ability))?;
    start(sim, request, admission);
    Ok(Activated::Started)
}

fn join(sim: &mut Sim<'_>, request: &Activation, joining: Joining) -> Activated {
    let (actor, now) = (request.actor, sim.state.tick);
    let releases = release_tick(now, request.hold);
    match joining {
        Joining::Stops(grant) => {
            run::end(sim, actor, grant, AbilityEnd::Completed);
            Activated::Stopped
        }
        Joining::Holds(grant) => {
            if let Some(run) = sim.state.runs.find_mut(actor, |run| run.grant == grant) {
                (run.releases, run.held) = (run.releases.max(releases), None);
                run.input = request.input.or(run.input);
            }
            Activated::Folded
        }
        Joining::Continues(grant, node) => {
            let waiting = sim.state.runs.find(actor, |run| run.grant == grant);
            let (target, point) =
                sim.view().aim(request, waiting.map_or(request.ability, |it| it.ability));
            if let Some(run) = sim.state.runs.find_mut(actor, |run| run.grant == grant) {
                (run.target, run.point) = (target.or(run.target), point.or(run.point));
                // A press of another ability does not take the place of an input that is still held.
                if run.is_of(request.ability) || run.releases <= now {
                    (run.input, run.pressed) = (request.input, now.before(run.late));
                    (run.releases, run.held) = (releases, None);
                }
            }
            buffer::forget(sim, actor);
            waits::satisfy(sim, actor, (grant, node));
            Activated::Continued
        }
    }
}

fn release_tick(now: Tick, hold: u32) -> Tick {
    if hold == u32::MAX { Tick::NEVER } else { now.after(hold) }
}

fn start(sim: &mut Sim<'_>, request: &Activation, Admission { level, price }: Admission) {
    let Activation { actor, ability, key, .. } = *request;
    let (rules, def, now) = (sim.rules, &sim.rules[ability], sim.state.tick);
    sim.work.lineage.cause = Cause::Ability(ability);
    let is_cancelled =
        |run: &Run| def.cancels.as_ref().is_some_and(|it| it.accepts(&rules[run.ability].tags));
    run::end_all(sim, actor, is_cancelled, AbilityEnd::Cancelled);
    if request.follows.is_none() && def.auto.is_none() {
        buffer::forget(sim, actor);
        if key.is_some() {
            sim.state.presses.retain(actor, |&tick| {
                now.before(rules.settings().max_rewind()).since(tick) < rules.tick_rate().into()
            });
            sim.state.presses.push(actor, now.before(request.late));
        }
    }

    let view = sim.view();
    let (target, point) = view.aim(request, ability);
    let wielding = view.wielding(actor, ability, request.granted_as());
    let cast = Cast { level, target, point, slot: wielding.slot, ..Cast::alone(actor) };
    let values = view.ability_values(ability, cast, &request.values);
    let mut run = Run::new(ability, grants::issue(sim, actor), now, wielding);
    (run.target, run.point, run.level, run.key) = (target, point, level, key);
    if let Some(Chain { granted_as, hops, link }) = request.follows {
        (run.granted_as, run.hops, run.link) = (granted_as, hops, link);
    }
    (run.input, run.late, run.pressed, run.outline) =
        (request.input, request.late, now.before(request.late), def.outline());
    (run.releases, run.rewind) =
        (release_tick(now, request.hold), request.rewind.min(rules.settings().max_rewind()));

    run.procs = sim.work.lineage.procs;
    sim.state.hold_values(actor, run.grant, &values);
    sim.emit(EventKind::AbilityStarted { actor, ability, target, key });
    sim.note(actor, Attempt::Ability(ability), None);
    if sim.view().acts_on(ability) {
        def.owned_tags.iter().for_each(|&tag| tags::grant(sim, actor, tag, run.grant));
    }
    if !def.has_commit && sim.view().acts_on(ability) {
        // As it was admitted, whatever has ended since with what it cancelled.
        pay(sim, actor, &mut run, price);
    }
    sim.state.runs.push(actor, run);
    // Not before it has a row, since paying can have the actor's interest counted afresh.
    sim.take_interest(actor, Interest::WATCHES);
    sim.touch(actor);
    sim.raise(actor, SignalKind::AbilityUsed, |kind| {
        Signal::new(kind, actor, cast).about(Topic::Ability(ability)).tagged(&def.tags)
    });
    flow::resume(sim, actor, run.grant);
}

impl View<'_> {
    /// Every value that `ability` declares: as `given`, or else worked out.
    pub(crate) fn ability_values(&self, ability: AbilityId, cast: Cast, given: &Values) -> Values {
        self.rules[ability].values.complete(given, &self.scope(&Frame::of(cast).with(given)))
    }

    /// What `actor` does `ability` with: of what it wears, whatever grants that at the highest level.
    pub(crate) fn wielding(
        &self,
        actor: ActorId,
        ability: AbilityId,
        granted_as: AbilityId,
    ) -> Wielding {
        let gives = |held: &&Held| held.origin.grants(self.rules).abilities.contains(&granted_as);
        let worn = self.state.held.rows(actor).iter().filter(|it| it.origin.slot().is_some());
        let best =
            worn.filter(gives).reduce(|best, it| if it.level > best.level { it } else { best });
        let of_item = best.and_then(|held| match held.origin {
            Origin::Item(item, _) => self.rules[item].means(),
            _ => None,
        });
        let means = self.rules[ability].means().or(of_item);
        Wielding { means, slot: best.and_then(|held| held.origin.slot()) }
    }

    /// Whether a running ability has paid with this resource of the item in `slot`.
    pub(crate) fn is_drawing_on(
        &self,
        actor: ActorId,
        slot: SlotId,
        resource: ItemResourceId,
    ) -> bool {
        self.state.runs.rows(actor).iter().any(|run| {
            run.is_committed
                && self.rules[run.ability].item_costs.get(&resource).is_some()
                && self.scope(&run.frame(actor)).slot_with(actor, resource, None) == Some(slot)
        })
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

/// Pays for a run at a `Commit`, if it still can.
pub(super) fn commit(sim: &mut Sim<'_>, actor: ActorId, run: &mut Run) -> Result<(), Denial> {
    let (view, ability, frame) = (sim.view(), run.ability, run.frame(actor));
    if !view.acts_on(ability) {
        return Ok(());
    }
    if !run.is_committed {
        view.check_cooldowns(actor, ability, Link::after(run.hops), run.late)?;
    }
    let price = view.price(actor, ability, run.wielding, &view.scope(&frame))?;
    pay(sim, actor, run, price);
    Ok(())
}

/// Takes a price, and the first time starts the run's cooldowns.
fn pay(sim: &mut Sim<'_>, actor: ActorId, run: &mut Run, price: Price) {
    let (view, ability, frame) = (sim.view(), run.ability, run.frame(actor));
    let mut cooldowns = SmallVec::<[_; 2]>::new();
    if !run.is_committed {
        let own = view.rules[ability].cooldown.map(|own| (own, price.cooldown));
        let shared = view.shared_cooldowns(ability, Link::after(run.hops));
        let all = own.into_iter().chain(shared.map(|shared| (shared, Fold::EMPTY)));
        cooldowns.extend(all.map(|(it, fold)| (it.on(actor, &view.scope(&frame)), fold)));
    }

    effects::pay(sim, actor, &price.bill);
    price.wear.into_iter().for_each(|(slot, resource, cost)| {
        items::shift_resource(sim, actor, slot, resource, -cost)
    });
    cooldowns
        .iter()
        .for_each(|(application, fold)| effects::arm(sim, application, *fold, run.late));
    price.thrown.inspect(|&slot| items::throw(sim, actor, slot));
    (run.is_committed, run.throws) = (true, price.thrown.is_some());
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
