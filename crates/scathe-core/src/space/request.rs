//! What the world asks the game to do with bodies and animation.

use scathe_data::{Id, Record, Schema};
use serde::{Deserialize, Serialize};

use super::{Pose, Vec3};
use crate::formulas::Declarations;
use crate::{ActorId, ArchetypeId, Beat, Cause, DamageTypeId, PlayId, Values};

/// Something for the host to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Request {
    /// What led to it.
    pub cause: Cause,
    /// How much of the game's world it touches. Requests arrive in batches of one affinity.
    pub affinity: Affinity,
    /// What to do.
    pub kind: RequestKind,
}

/// How much of the game's world an action touches, from least to most.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Schema, Serialize, Deserialize,
)]
#[non_exhaustive]
pub enum Affinity {
    /// Only the event that is under way.
    #[default]
    Inline,
    /// One actor or one place.
    Local,
    /// Anything.
    Global,
}

/// What a [`Request`] asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum RequestKind {
    /// Give an actor a body at this pose, or if it has one, move that there.
    #[non_exhaustive]
    Place { actor: ActorId, pose: Pose },
    /// Play an animation once. [`Rules::play`](crate::Rules::play) gives its name and section.
    #[non_exhaustive]
    Play { actor: ActorId, play: PlayId, rate: f32, beat: Option<Beat> },
    /// Stop that animation.
    #[non_exhaustive]
    StopPlay { actor: ActorId, play: PlayId },
    /// Turn to this direction, no faster than the rate in degrees a second unless that is 0.
    #[non_exhaustive]
    Face { actor: ActorId, direction: Vec3, turn_rate: f32 },
    /// Move at this level velocity for some ticks, in place of walking, with one upward push in m/s.
    ///
    /// If a wall stops it, send [`Command::ReportWall`](crate::Command::ReportWall).
    #[non_exhaustive]
    Dash { actor: ActorId, velocity: Vec3, lift: f32, ticks: u32, beat: Option<Beat> },
    /// End that dash now.
    #[non_exhaustive]
    StopDash { actor: ActorId },
    /// Add this velocity, less the actor's `core:knockback_resistance`. Its weight is counted in.
    #[non_exhaustive]
    Knockback { actor: ActorId, velocity: Vec3, by: Option<ActorId>, blast: bool },
    /// Hold the actor still for some ticks as a hit lands.
    #[non_exhaustive]
    HitStop { actor: ActorId, ticks: u32 },
    /// A body that stands in a liquid was hit. The liquid may answer.
    #[non_exhaustive]
    OfferToLiquid { actor: ActorId, by: Option<ActorId>, damage_type: DamageTypeId, amount: f32 },
    /// Give a payload a hitbox until it is despawned, and send [`Command::Deliver`](crate::Command::Deliver) for each touch.
    ///
    /// `target` and `point` are what its ability was aimed at.
    #[non_exhaustive]
    Payload {
        payload: ActorId,
        archetype: ArchetypeId,
        by: ActorId,
        target: Option<ActorId>,
        point: Option<Vec3>,
    },
    /// Something that the game declared in `data/requests/`.
    #[non_exhaustive]
    Custom {
        request: RequestId,
        by: Option<ActorId>,
        to: Option<ActorId>,
        at: Option<Vec3>,
        values: Values,
    },
}

/// Something that the game can do and content may ask for, such as a teleport.
#[derive(Debug, Schema)]
pub struct RequestDef {
    /// How much of the game's world it touches.
    #[schema(default = "Local")]
    pub(crate) affinity: Affinity,
    /// The numbers that go with it, each with its default.
    #[schema(context = "constant")]
    pub(crate) values: Declarations,
}

/// The id of a request that the game declared.
pub type RequestId = Id<RequestDef>;

impl Record for RequestDef {
    const REGISTRY: &'static str = "requests";
    const NOUN: &'static str = "request";
}
