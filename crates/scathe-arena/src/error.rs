//! Why the arena refused something.

use crate::{EXTENT, TOP_SPEED};

/// Why a call to an [`Arena`](crate::Arena) was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ArenaError {
    /// The world has no such actor.
    #[error("the world has no such actor")]
    UnknownActor,
    /// The world runs other rules than the arena was made with.
    #[error("the world runs other rules than the arena; make both from the same rules")]
    OtherRules,
    /// The actor has no body.
    #[error("this actor has no body in the arena; add one first")]
    NoBody,
    /// The actor has a body already.
    #[error("this actor has a body already; teleport it instead")]
    HasBody,
    /// The actor is a projectile, a zone or a drop.
    #[error("the world moves a projectile, a zone or a drop itself, so it takes no body")]
    Placed,
    /// A position is under the ground, too far out, or not a number.
    #[error("this place is outside the arena; keep it above the ground and within {EXTENT} m")]
    OutOfBounds,
    /// A velocity is too great, or not a number.
    #[error("this is not a velocity of at most {TOP_SPEED} m/s")]
    TooFast,
    /// A direction has no length, or is not a number.
    #[error("this is not a direction; give it a length above zero")]
    NoDirection,
    /// A wall's corners are in the wrong order, or too close.
    #[error("this wall has no thickness; put `max` at least 0.01 m past `min` on every axis")]
    ThinWall,
    /// The body's rig has no play of this name.
    #[error("this body's rig has no play called `{name}`; {help}")]
    #[non_exhaustive]
    UnknownPlay {
        /// The name that was given.
        name: String,
        /// What it may have meant.
        help: String,
    },
}
