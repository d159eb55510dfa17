//! Which entity is which actor.

use std::collections::BTreeMap;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use scathe::ActorId;

use crate::Actor;

/// Which entity is which actor, for a game's own [`Host`](scathe::Host) and for raw events.
#[derive(Resource, Debug, Default)]
pub struct ActorMap {
    actors: EntityHashMap<ActorId>,
    /// It keeps an actor until its last events have gone out, so they can name its entity.
    entities: BTreeMap<ActorId, Entity>,
    /// The entities that have an [`Actor`] and no actor, and their turns to be spawned.
    waiting: EntityHashMap<Waiting>,
    queue: Vec<(u64, Entity)>,
    turns: u64,
    /// The actors whose entities have gone.
    departed: Vec<ActorId>,
}

#[derive(Debug)]
struct Waiting {
    actor: Actor,
    turn: u64,
    is_refused: bool,
}

impl ActorMap {
    /// The actor that an entity is.
    pub fn actor(&self, entity: Entity) -> Option<ActorId> {
        self.actors.get(&entity).copied()
    }

    /// The entity that an actor is.
    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.entities.get(&actor).copied()
    }

    /// Every actor with its entity, in an order that is the same in every run.
    pub fn iter(&self) -> impl Iterator<Item = (ActorId, Entity)> {
        let pairs = self.entities.iter().map(|(&actor, &entity)| (actor, entity));
        pairs.filter(|&(actor, entity)| self.actor(entity) == Some(actor))
    }

    /// Every actor that it holds, even if its entity has gone.
    pub(super) fn known(&self) -> impl Iterator<Item = ActorId> {
        self.entities.keys().copied()
    }

    pub(crate) fn link(&mut self, entity: Entity, actor: ActorId) {
        self.waiting.remove(&entity);
        self.actors.insert(entity, actor);
        self.entities.insert(actor, entity);
    }

    /// Forgets an actor that is gone, and gives its entity if that still stands for it.
    pub(crate) fn unlink(&mut self, actor: ActorId) -> Option<Entity> {
        let entity = self.entities.remove(&actor).filter(|&it| self.actor(it) == Some(actor))?;
        self.actors.remove(&entity);
        Some(entity)
    }

    pub(super) fn arrive(&mut self, entity: Entity, actor: Actor) {
        if !self.actors.contains_key(&entity) {
            self.turns += 1;
            self.waiting.insert(entity, Waiting { actor, turn: self.turns, is_refused: false });
            self.queue.push((self.turns, entity));
        }
    }

    pub(super) fn depart(&mut self, entity: Entity) {
        self.waiting.remove(&entity);
        self.departed.extend(self.actors.remove(&entity));
    }

    pub(crate) fn has_business(&self) -> bool {
        !(self.queue.is_empty() && self.departed.is_empty())
    }

    pub(super) fn take_departed(&mut self) -> Vec<ActorId> {
        std::mem::take(&mut self.departed)
    }

    /// The entities to spawn actors for, in the order that they came.
    pub(super) fn take_arrived(&mut self) -> Vec<Entity> {
        let is_current = |(turn, entity): &(u64, Entity)| {
            self.waiting.get(entity).is_some_and(|waiting| waiting.turn == *turn)
        };
        self.queue.drain(..).filter(is_current).map(|(_, entity)| entity).collect()
    }

    /// What an entity asks to be, unless that has been answered.
    pub(super) fn wish(&self, entity: Entity) -> Option<&Actor> {
        self.waiting.get(&entity).filter(|it| !it.is_refused).map(|it| &it.actor)
    }

    pub(super) fn refuse(&mut self, entity: Entity) {
        self.waiting.entry(entity).and_modify(|waiting| waiting.is_refused = true);
    }

    /// Gives those that were refused another try, as new rules may have what they lacked.
    pub(crate) fn retry_refused(&mut self) {
        self.waiting.values_mut().for_each(|waiting| waiting.is_refused = false);
        self.queue = self.waiting.iter().map(|(&entity, it)| (it.turn, entity)).collect();
        self.queue.sort_unstable();
    }
}
