//! What the rules ask the game to do.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use scathe::Values;

/// Something to do with an actor's body.
///
/// The default host has done it already for an entity with [`Steering`](crate::Steering). Any other
/// is the game's to move, and every animation is the game's to show.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct BodyRequest {
    /// The actor.
    pub entity: Entity,
    /// What to do.
    pub action: BodyAction,
}

/// What a [`BodyRequest`] asks for. Velocities are in the game's units a second.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum BodyAction {
    /// Put a body here. One that content has just spawned has this transform already.
    #[non_exhaustive]
    Place { transform: Transform },
    /// Play an animation, or one section of it, once.
    #[non_exhaustive]
    Play { name: String, section: Option<String>, rate: f32 },
    /// Stop that animation.
    #[non_exhaustive]
    StopPlay { name: String },
    /// Turn to this direction, no faster than the rate in radians a second if there is one.
    #[non_exhaustive]
    Face { direction: Vec3, rate: Option<f32> },
    /// Move at this level velocity for some ticks, in place of walking, with one upward push.
    ///
    /// If a wall stops it, run [`ReportWall`](scathe::Command::ReportWall).
    #[non_exhaustive]
    Dash { velocity: Vec3, lift: f32, ticks: u32 },
    /// End that dash now.
    StopDash,
    /// Add this velocity. The actor's weight and resistance are counted in.
    #[non_exhaustive]
    Knockback { velocity: Vec3, by: Option<Entity>, is_blast: bool },
    /// Hold still for some ticks as a hit lands.
    #[non_exhaustive]
    HitStop { ticks: u32 },
    /// The body was hit while it stood in a liquid, which may answer.
    #[non_exhaustive]
    OfferToLiquid { by: Option<Entity>, damage_type: String, amount: f32 },
}

/// Something that the game declared in `data/requests/`, and that content now asks for.
#[derive(Event, Message, Clone, Debug)]
#[non_exhaustive]
pub struct GameRequest {
    /// Its key.
    pub request: String,
    /// Who asks.
    pub by: Option<Entity>,
    /// Whom it is for.
    pub to: Option<Entity>,
    /// Where.
    pub point: Option<Vec3>,
    /// Its values.
    pub values: Values,
}

/// An ability has left a payload to the game's physics. Give it a hitbox until it is despawned, and
/// call [`Combat::deliver`](crate::Combat::deliver) for each touch. Its `Transform` is the game's.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct PayloadRequest {
    /// The payload.
    pub entity: Entity,
    /// Its archetype's key.
    pub archetype: String,
    /// Its caster.
    pub by: Option<Entity>,
    /// The actor that its ability was aimed at.
    pub target: Option<Entity>,
    /// The point that its ability was aimed at.
    pub point: Option<Vec3>,
}
