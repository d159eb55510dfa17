//! Whether an ability may start.

use super::def::Targeting;
use super::modifiers::Aspect;
use super::{AbilityDef, Activation, Run, Wielding};
use crate::effects::{Bill, Cooldown, Stacking};
use crate::formulas::{Cast, Frame, Number, Scope};
use crate::stats::Fold;
use crate::time::Fine;
use crate::world::{Denial, View};
use crate::{AbilityId, ActorId, EffectId, ItemResourceId, Refusal, SlotId, Timer};
use smallvec::SmallVec;

/// Where an ability's cooldowns stand, as a hotbar shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Readiness {
    /// How many uses its own cooldown allows now.
    pub charges: u32,
    /// How many it allows when it has run out.
    pub max_charges: u32,
    /// The wait for its next charge.
    pub recharge: Option<Timer>,
    /// The longest wait that keeps it from starting, on its own cooldown or a shared one.
    pub blocked: Option<Timer>,
}

/// Where an ability stands in a chain of `Next`s.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    First,
    /// The global cooldown is the first one's to wait for and to start.
    Later,
}

/// How much of which resource a use takes from the item in each slot.
type ItemCosts = SmallVec<[(SlotId, ItemResourceId, f32); 2]>;

/// What one use takes, once it is known that the caster has it.
pub(super) struct Price {
    pub bill: Bill,
    pub wear: ItemCosts,
    /// The slot whose stack it takes one from.
    pub thrown: Option<SlotId>,
    /// The modifiers to the length of its own cooldown.
    pub cooldown: Fold,
}

/// A request that may start.
pub(super) struct Admission {
    pub level: f32,
    pub price: Price,
}

impl Link {
    pub(super) fn after(hops: u8) -> Self {
        if hops == 0 { Self::First } else { Self::Later }
    }
}

impl<'a> View<'a> {
    /// Decides whether `request` may start. Changes nothing.
    ///
    /// The order is part of the contract: a player is told the first reason that applies.
    pub(super) fn admit(&self, request: &Activation) -> Result<Admission, Denial> {
        let Activation { actor, ability, .. } = *request;
        request.check(*self)?;
        let def = &self.rules[ability];
        let level = self.ability_level(actor, request.granted_as()).ok_or(Refusal::NotGranted)?;
        let level = self.adjusted(actor, ability, Aspect::Level, level);
        Refusal::Dead.unless(self.is_alive(actor))?;
        self.check_tags(actor, def)?;
        self.check_hands(request, def)?;
        let link = Link::after(request.follows.map_or(0, |chain| chain.hops));
        self.check_cooldowns(actor, ability, link, request.late)?;
        let wielding = self.wielding(actor, ability, request.granted_as());
        let cast =
            Cast { level, target: request.target, slot: wielding.slot, ..Cast::alone(actor) };
        // What is rolled here is forgotten, so that starting rolls the same.
        let values = View { draws: None, ..*self }.ability_values(ability, cast, &request.values);
        let frame = Frame::of(cast).with(&values);
        let scope = self.scope(&frame);
        let price = self.price(actor, ability, wielding, &scope)?;
        self.check_target(request, def, &scope)?;
        Refusal::Condition.unless(scope.allows(&def.when))?;
        self.check_rate(request)?;
        Ok(Admission { level, price })
    }

    fn check_tags(&self, actor: ActorId, def: &AbilityDef) -> Result<(), Refusal> {
        Refusal::MissingTags
            .unless(def.required.as_ref().is_none_or(|tags| self.matches(actor, tags)))?;
        let bars = |run: &Run| {
            self.rules[run.ability]
                .blocks_while_active
                .as_ref()
                .is_some_and(|it| it.accepts(&def.tags))
        };
        let is_barred = self.state.runs.rows(actor).iter().any(bars);
        let mut forbidden = def.blocked.iter().chain(&def.interrupt.on_tags);
        Refusal::Blocked.unless(!is_barred && !forbidden.any(|tags| self.matches(actor, tags)))
    }

    fn check_hands(&self, request: &Activation, def: &AbilityDef) -> Result<(), Denial> {
        let stays = |run: &&Run| {
            !def.cancels.as_ref().is_some_and(|it| it.accepts(&self.rules[run.ability].tags))
        };
        let mut others = self.state.runs.rows(request.actor).iter().filter(stays);
        Refusal::Busy.unless(others.all(|run| {
            run.ability != request.ability
                && (run.granted_as != request.ability || request.follows.is_some())
        }))?;
        let (running, most) = (
            self.foreground(request.actor).filter(stays).count(),
            usize::from(self.rules.settings().active_abilities),
        );
        if request.key.is_some() && !def.is_background() && running >= most {
            return Err(Refusal::Busy.with(running as f32, most as f32));
        }
        Ok(())
    }

    /// The cooldowns that `ability` shares with others.
    pub(super) fn shared_cooldowns(
        &self,
        ability: AbilityId,
        link: Link,
    ) -> impl Iterator<Item = Cooldown> + use<'a> {
        let def = &self.rules[ability];
        let is_global = def.global_cooldown && link == Link::First;
        let global = self.rules.settings().global_cooldown.filter(|_| is_global);
        def.shared_cooldowns.iter().copied().chain(global)
    }

    /// How many uses its own cooldown allows now.
    pub(crate) fn charges(&self, actor: ActorId, ability: AbilityId) -> u32 {
        let spent = self.rules[ability].cooldown.map_or(0, |own| self.stacks(actor, own.0));
        self.most_charges(actor, ability).saturating_sub(spent)
    }

    fn most_charges(&self, actor: ActorId, ability: AbilityId) -> u32 {
        let def = &self.rules[ability];
        let most =
            self.adjusted(actor, ability, Aspect::Charges, def.charges.unwrap_or(1).into()) as u32;
        def.cooldown.map_or(most, |Cooldown(effect)| most.min(self.countable(actor, effect)))
    }

    /// The level at which `actor` would use `ability`, if anything grants it.
    pub(crate) fn level_of(&self, actor: ActorId, ability: AbilityId) -> Option<f32> {
        Some(self.adjusted(actor, ability, Aspect::Level, self.ability_level(actor, ability)?))
    }

    pub(crate) fn readiness(&self, actor: ActorId, ability: AbilityId) -> Readiness {
        let (charges, recharge) = (self.charges(actor, ability), self.recharge(actor, ability));
        let blocking = self
            .shared_cooldowns(ability, Link::First)
            .filter_map(|shared| self.wait_until_at_most(0, actor, shared))
            .chain(recharge.filter(|_| charges == 0));
        Readiness {
            charges,
            max_charges: self.most_charges(actor, ability),
            recharge,
            blocked: blocking.max_by_key(|timer| timer.left),
        }
    }

    /// The wait for its next charge, which is more than one cooldown if it has lost charges that it had spent.
    fn recharge(&self, actor: ActorId, ability: AbilityId) -> Option<Timer> {
        let own = self.rules[ability].cooldown?;
        let counted = self.stacks(actor, own.0).min(self.most_charges(actor, ability));
        self.wait_until_at_most(counted.saturating_sub(1), actor, own)
    }

    /// The wait until a cooldown has no more than `kept` stacks, if it has more and they run out.
    fn wait_until_at_most(
        &self,
        kept: u32,
        actor: ActorId,
        Cooldown(effect): Cooldown,
    ) -> Option<Timer> {
        let instances = || self.instances(actor, effect);
        let outlasting = |ends| instances().filter(move |it| it.ends > ends).map(|it| it.stacks);
        let last = instances()
            .filter(|it| outlasting(it.ends).map(u32::from).sum::<u32>() <= kept)
            .min_by_key(|it| it.ends)
            .filter(|it| it.ends != Fine::NEVER)?;
        let shown = self.describe(actor, last);
        let sheds = self.rules[effect].stacking.sheds_one_by_one();
        let behind = if sheds { u32::from(last.stacks).saturating_sub(kept + 1) } else { 0 };
        let more = shown.length?.saturating_mul(behind);
        let with_more = |ticks: u32| ticks.saturating_add(more);
        Some(Timer { left: with_more(shown.left?), length: with_more(shown.length?) })
    }

    /// The most uses that a cooldown can count. A charge past that would never be spent.
    fn countable(&self, actor: ActorId, cooldown: EffectId) -> u32 {
        let limit = match &self.rules[cooldown].stacking {
            Stacking::Independent { limit } => limit.as_ref(),
            Stacking::PerSource(stacks) | Stacking::Aggregate(stacks) => Some(&stacks.limit),
        };
        let frame = Frame::of(Cast::alone(actor));
        limit.map_or(u32::MAX, |limit| (limit.value(&self.scope(&frame)) as u32).max(1))
    }

    /// The ticks until no cooldown blocks `ability`, or `None` if none does.
    pub(crate) fn cooldown_left(&self, actor: ActorId, ability: AbilityId) -> Option<u32> {
        self.wait_left(actor, ability, Link::First, 0)
    }

    /// The same as it stood `late` ticks ago.
    pub(super) fn wait_left(
        &self,
        actor: ActorId,
        ability: AbilityId,
        link: Link,
        late: u32,
    ) -> Option<u32> {
        let then = self.state.tick.before(late);
        let left = |Cooldown(effect), timer: Option<Timer>| {
            let late = if self.rules[effect].clock.is_none() { late } else { 0 };
            timer.map_or(u32::MAX, |timer| timer.left.saturating_add(late))
        };
        let recovered_since = |Cooldown(effect)| {
            let recovery =
                self.state.recoveries.find(actor, |it| it.cooldown == effect && it.at > then)?;
            Some(recovery.at.since(then))
        };
        let own = self.rules[ability].cooldown.and_then(|own| match self.charges(actor, ability) {
            0 => Some(left(own, self.recharge(actor, ability))),
            1 => recovered_since(own),
            _ => None,
        });
        let shared = |shared: Cooldown| match self.stacks(actor, shared.0) {
            0 => recovered_since(shared),
            _ => Some(left(shared, self.wait_until_at_most(0, actor, shared))),
        };
        self.shared_cooldowns(ability, link).filter_map(shared).chain(own).max()
    }

    /// Whether a cooldown that blocks `ability` is on a clock, which no number of ticks will move.
    pub(super) fn waits_for_a_clock(&self, actor: ActorId, ability: AbilityId) -> bool {
        let own = self.rules[ability].cooldown.filter(|_| self.charges(actor, ability) == 0);
        let mut all = self.shared_cooldowns(ability, Link::First).chain(own);
        all.any(|it| self.rules[it.0].clock.is_some() && self.stacks(actor, it.0) > 0)
    }

    pub(super) fn check_cooldowns(
        &self,
        actor: ActorId,
        ability: AbilityId,
        link: Link,
        late: u32,
    ) -> Result<(), Denial> {
        self.wait_left(actor, ability, link, late)
            .map_or(Ok(()), |left| Err(Refusal::OnCooldown.with(left as f32, 0.0)))
    }

    pub(super) fn price(
        &self,
        actor: ActorId,
        ability: AbilityId,
        wielding: Wielding,
        scope: &Scope<'_>,
    ) -> Result<Price, Denial> {
        let adjust = |cost| self.adjusted(actor, ability, Aspect::Cost, cost);
        Ok(Price {
            bill: self.bill(actor, &self.rules[ability].costs, scope, adjust)?,
            wear: self.item_costs(actor, ability, scope)?,
            thrown: self.slot_thrown_from(actor, wielding)?,
            cooldown: self.adjustment(actor, ability, Aspect::Cooldown),
        })
    }

    /// What a use takes from which items, if they have it.
    fn item_costs(
        &self,
        actor: ActorId,
        ability: AbilityId,
        scope: &Scope<'_>,
    ) -> Result<ItemCosts, Denial> {
        let cost = |(resource, cost): &(ItemResourceId, Number)| {
            let (cost, slot) = (
                scathe_expr::math::max(cost.value(scope), 0.0),
                scope.slot_with(actor, *resource, None),
            );
            let has = slot
                .and_then(|slot| self.item_resource(actor, slot, *resource))
                .map_or(0.0, |(has, _)| has);
            slot.filter(|_| has >= cost)
                .map(|slot| (slot, *resource, cost))
                .ok_or(Refusal::CannotAfford.with(has, cost))
        };
        self.rules[ability].item_costs.iter().map(cost).collect()
    }

    pub(super) fn check_target(
        &self,
        request: &Activation,
        def: &AbilityDef,
        scope: &Scope<'_>,
    ) -> Result<(), Denial> {
        let actor = request.actor;
        let within = |range: &Number, place| {
            let range = self.adjusted(actor, request.ability, Aspect::Range, range.value(scope));
            let slack = if self.is_player(actor) { self.rules.settings().range_slack } else { 0.0 };
            match self.position(Some(actor)).zip(place).map(|(from, to)| from.distance(to)) {
                Some(distance) if distance > range + slack => {
                    Err(Refusal::OutOfRange.with(distance, range + slack))
                }
                _ => Ok(()),
            }
        };
        match &def.targeting {
            Targeting::None | Targeting::Aim => Ok(()),
            Targeting::Point { range } => {
                let point = request
                    .point
                    .or_else(|| self.position(request.target))
                    .ok_or(Refusal::NoPoint)?;
                range.as_ref().map_or(Ok(()), |range| within(range, Some(point)))
            }
            Targeting::Target { range, relation, requires_sight, includes_dead } => {
                let target = request
                    .target
                    .filter(|&it| *includes_dead || self.is_alive(it))
                    .ok_or(Refusal::NoTarget)?;
                within(range, self.position(Some(target)))?;
                Refusal::WrongRelation.unless(self.regards(actor, target, *relation))?;
                Refusal::Untargetable.unless(self.can_target(Some(actor), target))?;
                Ok(Refusal::NoSight.unless(!requires_sight || self.sees(actor, target))?)
            }
        }
    }

    fn check_rate(&self, request: &Activation) -> Result<(), Denial> {
        let (now, second) =
            (self.state.tick.before(request.late), u32::from(self.rules.tick_rate()));
        let recent = self
            .state
            .presses
            .rows(request.actor)
            .iter()
            .filter(|&&tick| now.since(tick) < second)
            .count();
        let most = usize::from(self.rules.settings().activations_per_second);
        if request.key.is_some() && request.follows.is_none() && recent >= most {
            return Err(Refusal::TooFast.with(recent as f32, most as f32));
        }
        Ok(())
    }
}
