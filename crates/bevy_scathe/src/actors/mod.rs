//! Entities as actors: each has at most one, and neither outlives the other unnoticed.

mod admit;
mod adopt;
mod map;

pub(crate) use admit::admit;
pub(crate) use adopt::adopt;
pub use map::ActorMap;

use std::borrow::Cow;

use bevy_app::App;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use scathe::{ActorRecord, PlayerId};

use crate::glide::Glide;

/// Makes an entity an actor of an archetype. It may be added before the rules have loaded.
///
/// Removing it, replacing it or despawning the entity takes the actor out of the fight, with no
/// death. What the rules spawn themselves, such as a projectile, gets an entity with one of these.
#[derive(Component, Clone, Debug)]
#[component(immutable, on_insert = arrive, on_discard = depart)]
pub struct Actor {
    archetype: Cow<'static, str>,
    player: Option<PlayerId>,
    #[entities]
    owner: Option<Entity>,
    faction: Option<Cow<'static, str>>,
    durable_id: Option<u64>,
    record: Option<Box<ActorRecord>>,
}

impl Actor {
    /// An actor that is only what the archetype with this key says.
    pub fn new(archetype: impl Into<Cow<'static, str>>) -> Self {
        let (player, owner, faction, durable_id, record) = Default::default();
        Self { archetype: archetype.into(), player, owner, faction, durable_id, record }
    }

    /// Makes it a player's own.
    #[must_use]
    pub fn played_by(self, player: PlayerId) -> Self {
        Self { player: Some(player), ..self }
    }

    /// Says who owns it, and so answers for what it does.
    #[must_use]
    pub fn owned_by(self, owner: Entity) -> Self {
        Self { owner: Some(owner), ..self }
    }

    /// Puts it in this faction, in place of its archetype's.
    #[must_use]
    pub fn in_faction(self, faction: impl Into<Cow<'static, str>>) -> Self {
        Self { faction: Some(faction.into()), ..self }
    }

    /// Gives it the number that its chance derives from, so that the order of spawning does not matter.
    #[must_use]
    pub fn with_durable_id(self, id: u64) -> Self {
        Self { durable_id: Some(id), ..self }
    }

    /// Has it go on from a record of its archetype, in place of that archetype's loadout.
    #[must_use]
    pub fn with_record(self, record: ActorRecord) -> Self {
        Self { record: Some(Box::new(record)), ..self }
    }

    /// The key of the archetype that was asked for. [`ActorSpawned`](crate::events::ActorSpawned)
    /// names the variant that was chosen.
    pub fn archetype(&self) -> &str {
        &self.archetype
    }
}

pub(crate) fn plugin(app: &mut App) {
    let (world, mut map) = (app.world_mut(), ActorMap::default());
    for (entity, actor) in world.query::<(Entity, &Actor)>().iter(world) {
        map.arrive(entity, actor.clone());
    }
    world.insert_resource(map);
}

// Hooks hear of every change, where a system that reads `RemovedComponents` misses those of the
// frames in which it does not run.
fn arrive(mut world: DeferredWorld, context: HookContext) {
    let actor = world.get::<Actor>(context.entity).cloned();
    if let Some((mut map, actor)) = world.get_resource_mut::<ActorMap>().zip(actor) {
        map.arrive(context.entity, actor);
    }
}

fn depart(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut map) = world.get_resource_mut::<ActorMap>() {
        map.depart(context.entity);
    }
    world.commands().entity(context.entity).try_remove::<Glide>();
}
