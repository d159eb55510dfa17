//! Reading the fight.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use scathe::data::Record;
use scathe::{ActorRef, Id, Rules};

use super::Fight;
use crate::{ActorMap, CombatError};

/// Reads the fight, beside any other system that only reads it. Its methods are [`CombatReads`].
///
/// A system that takes it is skipped until the rules have loaded.
#[derive(SystemParam)]
pub struct CombatView<'w> {
    fight: If<Res<'w, Fight>>,
    map: Res<'w, ActorMap>,
}

/// What both [`CombatView`] and [`Combat`](crate::Combat) can read.
pub trait CombatReads {
    /// The world of the rules, for every question that has no method here.
    fn world(&self) -> &scathe::World;

    /// Which entity is which of that world's actors.
    fn map(&self) -> &ActorMap;

    /// The rules.
    fn rules(&self) -> &Rules {
        self.world().rules()
    }

    /// The id of a record. It is good until the next [`RulesLoaded`](crate::events::RulesLoaded).
    ///
    /// # Errors
    /// If the key is unknown.
    fn id<T: Record>(&self, key: &str) -> Result<Id<T>, CombatError> {
        Ok(self.rules().id(key)?)
    }

    /// All that is known of an entity's actor.
    ///
    /// # Errors
    /// If the entity is no actor.
    fn actor(&self, entity: Entity) -> Result<ActorRef<'_>, CombatError> {
        let actor = self.map().actor(entity).and_then(|actor| self.world().actor(actor).ok());
        actor.ok_or(CombatError::NotAnActor(entity))
    }

    /// Whether an entity is an actor that is alive.
    fn is_alive(&self, entity: Entity) -> bool {
        self.actor(entity).is_ok_and(|actor| actor.is_alive())
    }

    /// A stat's value, or what a resource holds.
    ///
    /// # Errors
    /// If the entity is no actor, or the key is unknown.
    fn stat(&self, entity: Entity, stat: &str) -> Result<f32, CombatError> {
        Ok(self.actor(entity)?.stat(self.id(stat)?)?)
    }

    /// Whether an actor has a tag, or one below it.
    ///
    /// # Errors
    /// If the entity is no actor, or the key is unknown.
    fn has_tag(&self, entity: Entity, tag: &str) -> Result<bool, CombatError> {
        Ok(self.actor(entity)?.has_tag(self.id(tag)?)?)
    }

    /// How many stacks of an effect an actor has.
    ///
    /// # Errors
    /// If the entity is no actor, or the key is unknown.
    fn stacks(&self, entity: Entity, effect: &str) -> Result<u32, CombatError> {
        Ok(self.actor(entity)?.stacks(self.id(effect)?)?)
    }
}

impl CombatReads for CombatView<'_> {
    fn world(&self) -> &scathe::World {
        &self.fight.world
    }

    fn map(&self) -> &ActorMap {
        &self.map
    }
}
