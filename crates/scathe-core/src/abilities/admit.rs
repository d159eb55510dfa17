//! Whether an ability may start.

use super::def::Targeting;
use super::modifiers::Aspect;
use super::{AbilityDef, Activation, Run};
use crate::effects::{Bill, Cooldown, Stacking};
use crate::formulas::{Cast, Frame, Number};
use crate::world::{Denial, View};
use crate::{AbilityId, ActorId, EffectId, Refusal};

/// Where an ability stands in a chain of `Next`s.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    First,
    /// The global cooldown is the first one's to wait for and to start.
    Later,
}

impl Link {
    pub(super) fn after(hops: u8) -> Self {
        if hops == 0 { Self::First } else { Self::Later }
    }
}

impl<'a> View<'a> {
    /// Decides whether `request` may start, and gives its level. Changes nothing.
    ///
    /// The order is part of the contract: a player is told the first reason that applies.
    pub(crate) fn admit(&self, request: &Activation) -> Result<f32, Denial> {
        let Activation { actor, ability, .. } = *request;
        request.check(*self)?;
        let def = &self.rules[ability];
        let level = self.ability_level(actor, request.granted_as()).ok_or(Refusal::NotGranted)?;
        let level = self.adjusted(actor, ability, Aspect::Level, level);
        Refusal::Dead.unless(self.is_alive(actor))?;
        self.check_tags(actor, def)?;
        self.check_hands(request, def)?;
        let link = Link::after(request.follows.map_or(0, |(_, hops)| hops));
        self.check_cooldowns(actor, ability, link)?;
        self.costs(actor, ability, level)?;
        self.slot_thrown_from(actor, self.wielding(actor, ability, request.granted_as()))?;
        self.check_target(request, def, level)?;
        self.check_rate(request)?;
        Ok(level)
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
        Refusal::Blocked.unless(
            !is_barred && def.blocked.as_ref().is_none_or(|tags| !self.matches(actor, tags)),
        )
    }

    fn check_hands(&self, request: &Activation, def: &AbilityDef) -> Result<(), Denial> {
        let stays = |run: &&Run| {
            !def.cancels.as_ref().is_some_and(|it| it.accepts(&self.rules[run.ability].tags))
        };
        let others = self.state.runs.rows(request.actor).iter().filter(stays);
        Refusal::Busy.unless(others.clone().all(|run| run.ability != request.ability))?;
        let (running, most) = (others.count(), usize::from(self.rules.settings().active_abilities));
        if request.key.is_some() && running >= most {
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
        let def = &self.rules[ability];
        let most =
            self.adjusted(actor, ability, Aspect::Charges, def.charges.unwrap_or(1).into()) as u32;
        def.cooldown.map_or(most, |Cooldown(effect)| {
            most.min(self.countable(actor, effect)).saturating_sub(self.stacks(actor, effect))
        })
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
        self.wait_left(actor, ability, Link::First)
    }

    fn wait_left(&self, actor: ActorId, ability: AbilityId, link: Link) -> Option<u32> {
        let own = self.rules[ability].cooldown.filter(|_| self.charges(actor, ability) == 0);
        let own = own.map(|own| self.ticks_left(actor, own.0).unwrap_or(u32::MAX));
        self.shared_cooldowns(ability, link)
            .filter_map(|shared| self.ticks_left(actor, shared.0))
            .chain(own)
            .max()
    }

    pub(super) fn check_cooldowns(
        &self,
        actor: ActorId,
        ability: AbilityId,
        link: Link,
    ) -> Result<(), Denial> {
        self.wait_left(actor, ability, link)
            .map_or(Ok(()), |left| Err(Refusal::OnCooldown.with(left as f32, 0.0)))
    }

    pub(super) fn costs(
        &self,
        actor: ActorId,
        ability: AbilityId,
        level: f32,
    ) -> Result<Bill, Denial> {
        self.bill(actor, &self.rules[ability].costs, level, |cost| {
            self.adjusted(actor, ability, Aspect::Cost, cost)
        })
    }

    fn check_target(
        &self,
        request: &Activation,
        def: &AbilityDef,
        level: f32,
    ) -> Result<(), Denial> {
        let actor = request.actor;
        let within = |range: &Number, place| {
            let frame = Frame::of(Cast { level, target: request.target, ..Cast::alone(actor) })
                .with(&request.values);
            let range = self.adjusted(
                actor,
                request.ability,
                Aspect::Range,
                range.value(&self.scope(&frame)),
            );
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
            Targeting::Target { range, relation, requires_sight } => {
                let target = request.target.ok_or(Refusal::NoTarget)?;
                within(range, self.position(Some(target)))?;
                Refusal::WrongRelation.unless(self.regards(actor, target, *relation))?;
                Ok(Refusal::NoSight.unless(!requires_sight || self.sees(actor, target))?)
            }
        }
    }

    fn check_rate(&self, request: &Activation) -> Result<(), Denial> {
        let (now, second) = (self.state.tick, u32::from(self.rules.tick_rate()));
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
