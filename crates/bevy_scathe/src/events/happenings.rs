//! The events. They name content by key, which a reload does not change.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use scathe::{
    AbilityEnd, Applied, CuePhase, Diagnostics, EffectEnd, Healed, HitReport, Missing, Values,
};

use crate::CombatError;

/// The rules have loaded, and the entities that waited for them are actors. Look ids up again.
#[derive(Event, Message, Clone, Debug)]
#[non_exhaustive]
pub struct RulesLoaded {
    /// Whether a fight was running, which now goes on under these.
    pub is_reload: bool,
    /// What loaded but looks like a mistake.
    pub warnings: Diagnostics,
    /// What the fight held that these rules no longer have.
    pub missing: Vec<Missing>,
}

/// The packs have faults. A fight that is running goes on under the rules that it has.
#[derive(Event, Message, Clone, Debug)]
#[non_exhaustive]
pub struct RulesRejected {
    /// Every fault. `Display` shows each with its source line.
    pub diagnostics: Diagnostics,
}

/// An entity's [`Actor`](crate::Actor) could not be spawned. It is tried again after each reload.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct SpawnRefused {
    /// The entity.
    pub entity: Entity,
    /// Why.
    pub error: CombatError,
}

/// A press in an entity's [`Controls`](crate::Controls) did not start an ability that is bound to it.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct PressRefused {
    /// The entity.
    pub entity: Entity,
    /// The input's key.
    pub input: String,
    /// The ability's key, unless the press itself was at fault.
    pub ability: Option<String>,
    /// Why.
    pub error: CombatError,
}

/// An actor came into the fight. Projectiles, zones and drops are actors too.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct ActorSpawned {
    /// Its entity.
    pub entity: Entity,
    /// Its archetype's key.
    pub archetype: String,
    /// Its owner.
    pub owner: Option<Entity>,
}

/// An actor left the fight, whichever side despawned it.
///
/// If the rules did, its entity is despawned next, unless an observer removes its `Actor`.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct ActorDespawned {
    /// Its entity.
    pub entity: Entity,
}

/// An actor died. Its entity stays for as long as its corpse does.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct ActorDied {
    /// Its entity.
    pub entity: Entity,
    /// Its killer.
    pub by: Option<Entity>,
}

/// A dead actor came back.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct ActorRevived {
    /// Its entity.
    pub entity: Entity,
}

/// A hit landed, or was cancelled and is to be shown all the same.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct HitLanded {
    /// The victim.
    pub entity: Entity,
    /// The attacker.
    pub by: Option<Entity>,
    /// Its type's key.
    pub damage_type: String,
    /// Where it landed, or else where the victim stood.
    pub point: Option<Vec3>,
    /// What it did.
    pub report: HitReport,
}

/// A heal landed or was cancelled.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct HealLanded {
    /// Who was healed.
    pub entity: Entity,
    /// The healer.
    pub by: Option<Entity>,
    /// What it did.
    pub report: Healed,
}

/// An effect was applied.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct EffectApplied {
    /// Its holder.
    pub entity: Entity,
    /// Who applied it.
    pub by: Option<Entity>,
    /// Its key.
    pub effect: String,
    /// What that did.
    pub report: Applied,
}

/// An effect ended.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct EffectEnded {
    /// Its holder.
    pub entity: Entity,
    /// Its key.
    pub effect: String,
    /// How.
    pub why: EffectEnd,
}

/// An ability started.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct AbilityStarted {
    /// Its caster.
    pub entity: Entity,
    /// Its key.
    pub ability: String,
    /// Its target.
    pub target: Option<Entity>,
}

/// An ability ended.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct AbilityEnded {
    /// Its caster.
    pub entity: Entity,
    /// Its key.
    pub ability: String,
    /// How.
    pub why: AbilityEnd,
}

/// An ability traced a line, which is where a tracer goes.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct LineTraced {
    /// Its caster.
    pub entity: Entity,
    /// Where the line starts.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
}

/// A cue is to be played, such as a sound or a burst of sparks.
#[derive(Event, Message, Clone, Debug)]
#[non_exhaustive]
pub struct CuePlayed {
    /// Its key.
    pub cue: String,
    /// Whether it plays once, starts or stops.
    pub phase: CuePhase,
    /// Who caused it.
    pub by: Option<Entity>,
    /// Whom it plays on.
    pub on: Option<Entity>,
    /// Where it plays, or else where that one stood.
    pub point: Option<Vec3>,
    /// Its values.
    pub values: Values,
}

/// Every event of the rules as they give it, including the kinds that have no type here.
///
/// An observer can turn each of its actors into an entity with [`ActorMap`](crate::ActorMap).
#[derive(Event, Message, Clone, Debug)]
#[non_exhaustive]
pub struct RawEvent {
    /// The event.
    pub event: scathe::Event,
}
