//! The door for healing, which mirrors the one for damage.

use scathe_data::Schema;
use scathe_expr::math;
use serde::{Deserialize, Serialize};

use super::hooks::HookStage;
use super::strike::{Change, Portion, Strike};
use super::{Verdict, death, ledger};
use crate::actions::{SignalKind, Work};
use crate::formulas::{Cast, Number, Scope};
use crate::stats::{self, Resource, Shift};
use crate::tags::TagSet;
use crate::world::{Sim, View};
use crate::{ActorId, Credit, EventKind, Refusal, StatId, TagId, Values};

/// Healing to give.
#[derive(Debug, Schema)]
#[schema(name = "Heal")]
pub(crate) struct HealSpec {
    /// How much, before `core:outgoing_healing`, `core:incoming_healing` and hooks.
    pub amount: Number,
    /// What it restores. Left out, health.
    pub resource: Option<Resource>,
    /// Tags that it has.
    context_tags: Vec<TagId>,
}

impl HealSpec {
    /// Whether it is no more than an amount of health, which can be added to others.
    pub(crate) fn is_plain(&self) -> bool {
        self.resource.is_none() && self.context_tags.is_empty()
    }

    pub(crate) fn heal(&self, target: ActorId, scope: &Scope<'_>) -> Heal {
        self.sized(target, scope, self.amount.value(scope))
    }

    pub(crate) fn sized(&self, target: ActorId, scope: &Scope<'_>, amount: f32) -> Heal {
        let (resource, tags) = (self.resource.map(|it| it.0), self.context_tags[..].into());
        Heal {
            resource,
            tags,
            credit: scope.credit(),
            ..Heal::new(target, math::finite(amount)).by(scope.agent())
        }
    }
}

/// Healing on its way to an actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heal {
    pub(crate) target: ActorId,
    pub(crate) amount: f32,
    pub(crate) by: Option<ActorId>,
    pub(crate) credit: Option<Credit>,
    pub(crate) resource: Option<StatId>,
    pub(crate) tags: TagSet,
    pub(crate) raises_dead: bool,
}

impl Heal {
    /// Health from nobody. An amount below 0 counts as 0.
    pub fn new(target: ActorId, amount: f32) -> Self {
        Self {
            target,
            amount,
            by: None,
            credit: None,
            resource: None,
            tags: TagSet::new(),
            raises_dead: false,
        }
    }

    /// Says who heals.
    #[must_use]
    pub fn by(self, healer: impl Into<Option<ActorId>>) -> Self {
        Self { by: healer.into(), ..self }
    }

    /// Restores this resource, in place of health.
    #[must_use]
    pub fn restoring(self, resource: StatId) -> Self {
        Self { resource: Some(resource), ..self }
    }

    /// Adds a tag.
    #[must_use]
    pub fn tagged(mut self, tag: TagId) -> Self {
        self.tags.push(tag);
        self
    }
}

/// What a heal did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Healed {
    /// Who was healed.
    pub target: ActorId,
    /// The healer.
    pub by: Option<ActorId>,
    /// The resource.
    pub resource: StatId,
    /// What it gained.
    pub amount: f32,
    /// What did not fit.
    pub overheal: f32,
    /// What it holds now.
    pub after: f32,
    /// Whether a hook cancelled it.
    pub cancelled: bool,
}

pub(crate) fn heal(sim: &mut Sim<'_>, heal: &Heal) -> Result<Healed, Refusal> {
    let (target, by) = (heal.target, heal.by);
    let (resource, values) = (heal.admit(sim.view())?, Values::new());
    let (view, work) = sim.split();
    let mut strike = heal.strike(view, &values);
    strike.hooks(view, HookStage::PreHeal, work);
    let (before, offered) = (view.stat(target, resource), strike.total());
    let after = view.would_hold(target, resource, before + offered);
    let (amount, cancelled) =
        (math::min(after - before, offered), strike.end == Some(Verdict::Cancelled));
    let healed =
        Healed { target, by, resource, amount, overheal: offered - amount, after, cancelled };

    sim.emit(EventKind::Healed(healed));
    strike.commit_changes(sim);
    if cancelled {
        return Ok(healed);
    }
    stats::set_resource(sim, target, resource, after, Shift::of(&strike.cast, None));
    if !sim.view().is_alive(target)
        && amount > 0.0
        && sim.view().health_of(target) == Some(resource)
    {
        death::rise(sim, target, None);
    }
    answer(sim, &mut strike, amount);
    Ok(healed)
}

impl Heal {
    /// Whether it is health for one who is dead, and can bring them back.
    pub(crate) fn may_raise(&self, view: View<'_>) -> bool {
        self.raises_dead
            && !view.is_alive(self.target)
            && self.resource.is_none_or(|it| view.health_of(self.target) == Some(it))
    }

    /// The resource that it restores, if it may.
    fn admit(&self, view: View<'_>) -> Result<StatId, Refusal> {
        view.require(self.target)?;
        view.require_any(self.by)?;
        view.rules.check_all(self.tags.iter().copied())?;
        Refusal::unless_finite(self.amount)?;
        let resource = self.resource.or(view.health_of(self.target)).ok_or(Refusal::NoHealth)?;
        view.rules.check_resource(resource)?;
        Refusal::Dead.unless(view.is_alive(self.target) || self.raises_dead)?;
        Ok(resource)
    }

    fn strike<'v>(&self, view: View<'_>, values: &'v Values) -> Strike<'v> {
        let (core, cast) = (
            view.rules.core(),
            Cast { credit: self.credit, ..Cast::done_to(self.target, self.by) },
        );
        let mut strike = Strike::new(self.target, cast, None, values);
        strike.portions.push(Portion::new(core.physical, self.amount));
        strike.tags.extend_from_slice(&self.tags);
        strike.base = strike.total();
        strike.gather_interest(view);
        self.by.inspect(|&healer| {
            strike.scale(strike.stat(view, healer, core.outgoing_healing, 0..1))
        });
        strike.scale(strike.stat(view, self.target, core.incoming_healing, 0..1));
        strike
    }
}

/// Tells all who are concerned of a heal that has landed.
fn answer(sim: &mut Sim<'_>, strike: &mut Strike<'_>, amount: f32) {
    let (rules, target, by) = (sim.rules, strike.victim, strike.cast.source);
    ledger::note_healing(sim, strike, amount);
    by.inspect(|&healer| {
        sim.raise(healer, SignalKind::HealGiven, |kind| strike.signal(rules, kind, healer, amount))
    });
    sim.raise(target, SignalKind::Healed, |kind| strike.signal(rules, kind, target, amount));
    strike.set_total(amount);
    let (view, work) = sim.split();
    strike.hooks(view, HookStage::PostHeal, work);
    strike.commit_changes(sim);
}

impl Strike<'_> {
    /// What a heal that the victim gives itself inside this hit comes to, by its stats and hooks.
    pub(super) fn heal_in_time(&mut self, view: View<'_>, amount: f32, work: &mut Work) -> f32 {
        let values = Values::new();
        let mut heal = Heal::new(self.victim, amount).by(self.victim).strike(view, &values);
        heal.hooks(view, HookStage::PreHeal, work);
        self.changes.extend(
            heal.changes.iter().filter(|it| matches!(it, Change::SpendCharge { .. })).copied(),
        );
        heal.total()
    }
}

/// Reports such a heal, of which there was room for `room`.
pub(super) fn announce_in_time(
    sim: &mut Sim<'_>,
    target: ActorId,
    resource: StatId,
    offered: f32,
    room: f32,
) {
    let (amount, after, values) =
        (math::clamp(room, 0.0, offered), sim.view().stat(target, resource), Values::new());
    sim.emit(EventKind::Healed(Healed {
        target,
        by: Some(target),
        resource,
        amount,
        overheal: offered - amount,
        after,
        cancelled: false,
    }));
    let mut strike = Heal::new(target, offered).by(target).strike(sim.view(), &values);
    answer(sim, &mut strike, amount);
}
