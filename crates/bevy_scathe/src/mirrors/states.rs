//! Mirrors of what an actor has for a while: tags, effects, cooldowns and telegraphs.

use bevy_ecs::prelude::*;
use scathe::{EffectStatus, Readiness};

use super::{Mirror, Rows, Source, update};
use crate::{Countdown, Footprint};

/// An actor's tags.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Tags(Rows<()>);

impl Tags {
    /// Whether it has a tag, or one below it.
    pub fn has(&self, tag: &str) -> bool {
        let is_under = |rest: &str| rest.is_empty() || rest.starts_with('.');
        self.iter().any(|own| own.strip_prefix(tag).is_some_and(is_under))
    }

    /// The key of each.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, ())| key)
    }
}

impl Mirror for Tags {
    fn refresh(&mut self, source: Source<'_>) -> bool {
        self.0.update(once_each(|| source.actor.tags()).map(|tag| (source.key(tag), ())))
    }

    fn empty(&mut self) -> bool {
        update(self, Self::default())
    }
}

/// An actor's effects that have a `ui`, which leaves out its costs and cooldowns.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Effects(Rows<Effect>);

/// One of an actor's [`Effects`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Effect {
    /// Its stacks.
    pub stacks: u16,
    /// Whether it is working.
    pub status: EffectStatus,
    /// Until it ends or sheds a stack, if it counts ticks.
    pub countdown: Option<Countdown>,
    /// The steps until then, if it counts on a clock such as turns.
    pub steps_left: Option<u32>,
}

impl Effects {
    /// The oldest instance of an effect.
    pub fn get(&self, effect: &str) -> Option<&Effect> {
        self.0.get(effect)
    }

    /// Each instance with its effect's key, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Effect)> {
        self.0.iter()
    }
}

impl Mirror for Effects {
    fn refresh(&mut self, source: Source<'_>) -> bool {
        let shown = source.actor.effects().filter(|it| source.rules[it.effect].ui().is_some());
        self.0.update(shown.map(|it| {
            let steps_left = it.left.filter(|_| source.rules[it.effect].clock().is_some());
            let countdown = (it.left.filter(|_| steps_left.is_none()))
                .map(|left| Countdown::running(source.now, left, it.length.unwrap_or(left)));
            let effect = Effect { stacks: it.stacks, status: it.status, countdown, steps_left };
            (source.key(it.effect), effect)
        }))
    }

    fn empty(&mut self) -> bool {
        update(self, Self::default())
    }
}

/// An actor's abilities, each with its charges and its cooldown.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Cooldowns(Rows<Cooldown>);

/// One of an actor's [`Cooldowns`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cooldown {
    /// How many uses its own cooldown allows now.
    pub charges: u32,
    /// How many it allows when that has run out.
    pub max_charges: u32,
    /// Until its next charge, if one is on its way.
    pub recharge: Option<Countdown>,
    /// Until no cooldown blocks it, if one does.
    pub blocked: Option<Countdown>,
    /// The steps until then, in place of those two, if it counts on a clock such as turns.
    pub steps_left: Option<u32>,
}

impl Cooldowns {
    /// That of an ability which the actor has.
    pub fn get(&self, ability: &str) -> Option<&Cooldown> {
        self.0.get(ability)
    }

    /// Each with its ability's key.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Cooldown)> {
        self.0.iter()
    }
}

impl Mirror for Cooldowns {
    fn refresh(&mut self, source: Source<'_>) -> bool {
        self.0.update(once_each(|| source.actor.abilities()).filter_map(|ability| {
            let Readiness { charges, max_charges, recharge, blocked, .. } =
                source.actor.readiness(ability).ok()?;
            let counts_ticks =
                source.rules[ability].payments().all(|it| source.rules[it].clock().is_none());
            let steps_left = blocked.filter(|_| !counts_ticks).map(|timer| timer.left);
            let [recharge, blocked] = [recharge, blocked].map(|timer| {
                let timer = timer.filter(|_| counts_ticks)?;
                Some(Countdown::running(source.now, timer.left, timer.length))
            });
            let cooldown = Cooldown { charges, max_charges, recharge, blocked, steps_left };
            Some((source.key(ability), cooldown))
        }))
    }

    fn empty(&mut self) -> bool {
        update(self, Self::default())
    }
}

/// The warnings that an actor's abilities show on the ground.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Telegraphs(Rows<Telegraph>);

/// One of an actor's [`Telegraphs`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Telegraph {
    /// What it covers.
    pub footprint: Footprint,
    /// Until it resolves.
    pub countdown: Countdown,
}

impl Telegraphs {
    /// Each with its ability's key.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Telegraph)> {
        self.0.iter()
    }
}

impl Mirror for Telegraphs {
    fn refresh(&mut self, source: Source<'_>) -> bool {
        self.0.update(source.actor.telegraphs().map(|it| {
            let countdown = Countdown { starts: it.starts, ends: it.resolves };
            let footprint = source.space.footprint(it.area);
            (source.key(it.ability), Telegraph { footprint, countdown })
        }))
    }

    fn empty(&mut self) -> bool {
        update(self, Self::default())
    }
}

/// The items of a short list, without repeats.
fn once_each<I: Iterator<Item: PartialEq>>(list: impl Fn() -> I) -> impl Iterator<Item = I::Item> {
    let firsts =
        list().enumerate().filter(move |(at, item)| list().take(*at).all(|it| it != *item));
    firsts.map(|(_, item)| item)
}
