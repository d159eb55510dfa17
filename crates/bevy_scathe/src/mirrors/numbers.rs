//! Mirrors of stats.

use std::borrow::Cow;

use bevy_ecs::prelude::*;
use scathe::StatId;

use super::{Mirror, Source, update};

/// The resource that an actor dies without. While it is no actor, all is zero and it is not alive.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Health {
    current: f32,
    maximum: f32,
    is_alive: bool,
}

impl Health {
    /// What it holds.
    pub fn current(&self) -> f32 {
        self.current
    }

    /// The most that it can hold.
    pub fn maximum(&self) -> f32 {
        self.maximum
    }

    /// How full it is, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        share(self.current, self.maximum)
    }

    /// Whether the actor is alive.
    pub fn is_alive(&self) -> bool {
        self.is_alive
    }
}

impl Mirror for Health {
    fn refresh(&mut self, Source { actor, .. }: Source<'_>) -> bool {
        let read = |stat| Some((actor.stat(stat).ok()?, actor.maximum(stat).ok()?));
        let (current, maximum) = actor.health_stat().and_then(read).unwrap_or_default();
        update(self, Self { current, maximum, is_alive: actor.is_alive() })
    }

    fn empty(&mut self) -> bool {
        update(self, Self::default())
    }
}

/// Some of an actor's stats and resources.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Stats(Vec<Watched>);

#[derive(Clone, Debug, PartialEq)]
struct Watched {
    key: Cow<'static, str>,
    /// The hash of the rules that the key was last looked up in, and what they said.
    id: Option<(u64, Option<StatId>)>,
    value: Option<f32>,
    maximum: Option<f32>,
}

impl Stats {
    /// Mirrors the stats with these keys.
    pub fn of(keys: impl IntoIterator<Item: Into<Cow<'static, str>>>) -> Self {
        let watch = |key| Watched { key, id: None, value: None, maximum: None };
        Self(keys.into_iter().map(Into::into).map(watch).collect())
    }

    /// A stat's value, or what a resource holds. There is none unless the stat is mirrored and exists.
    pub fn get(&self, key: &str) -> Option<f32> {
        self.watched(key)?.value
    }

    /// The most that a resource can hold.
    pub fn maximum(&self, key: &str) -> Option<f32> {
        self.watched(key)?.maximum
    }

    /// How full a resource is, from 0 to 1.
    pub fn fraction(&self, key: &str) -> Option<f32> {
        Some(share(self.get(key)?, self.maximum(key)?))
    }

    fn watched(&self, key: &str) -> Option<&Watched> {
        self.0.iter().find(|watched| watched.key == key)
    }
}

impl Mirror for Stats {
    fn refresh(&mut self, Source { actor, rules, .. }: Source<'_>) -> bool {
        let mut differs = false;
        for Watched { key, id, value, maximum } in &mut self.0 {
            id.take_if(|(hash, _)| *hash != rules.hash());
            let (_, stat) = *id.get_or_insert_with(|| {
                let found = rules.id(key).inspect_err(|it| log::error!("cannot mirror: {it}"));
                (rules.hash(), found.ok())
            });
            differs |= update(value, stat.and_then(|stat| actor.stat(stat).ok()));
            differs |= update(maximum, stat.and_then(|stat| actor.maximum(stat).ok()));
        }
        differs
    }

    fn empty(&mut self) -> bool {
        let empty = |it: &mut Watched| update(&mut it.value, None) | update(&mut it.maximum, None);
        self.0.iter_mut().fold(false, |differs, watched| differs | empty(watched))
    }
}

fn share(value: f32, maximum: f32) -> f32 {
    if maximum > 0.0 { (value / maximum).clamp(0.0, 1.0) } else { 0.0 }
}
