//! The system parameters through which a game acts on the fight and reads it.

mod commands;
mod controls;
mod reads;

pub use commands::Combat;
pub use controls::Controls;
pub(crate) use controls::send_controls;
pub use reads::{CombatReads, CombatView};

use bevy_ecs::prelude::*;
use bevy_ecs::system::{ReadOnlySystemParam, SystemParamItem};
use bevy_math::Vec3;
use scathe::{Host, Refusal, UnknownKey};

/// The world of the rules. It is there from when they have first loaded.
#[derive(Resource)]
pub struct Fight {
    pub(crate) world: scathe::World,
    /// Whether actors may have come or gone with no event.
    pub(crate) needs_audit: bool,
}

/// A read-only system parameter that is a [`Host`]. Every such parameter has this trait already.
pub trait HostParam: ReadOnlySystemParam + 'static {
    /// The parameter as a host.
    fn as_host<'a>(item: &'a SystemParamItem<'_, '_, Self>) -> &'a dyn Host;
}

impl<T> HostParam for T
where
    T: ReadOnlySystemParam + 'static,
    for<'w, 's> T::Item<'w, 's>: Host,
{
    fn as_host<'a>(item: &'a SystemParamItem<'_, '_, Self>) -> &'a dyn Host {
        item
    }
}

/// What an ability, a press or a gaze is aimed at. An `Entity` or a `Vec3` converts to one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Aim {
    /// Nothing but what lies ahead.
    #[default]
    Ahead,
    /// An actor.
    Entity(Entity),
    /// A point.
    Point(Vec3),
}

impl From<Entity> for Aim {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

impl From<Option<Entity>> for Aim {
    fn from(entity: Option<Entity>) -> Self {
        entity.map_or(Self::Ahead, Self::Entity)
    }
}

impl From<Vec3> for Aim {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

/// Why a command or a read did not go through. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CombatError {
    /// The entity has no actor.
    #[error(
        "{0} is not an actor; an entity is one from the first tick or end of a frame after it \
         gets an `Actor`, until either is despawned"
    )]
    NotAnActor(Entity),
    /// The rules have no record with a key.
    #[error(transparent)]
    UnknownKey(#[from] UnknownKey),
    /// The rules refused.
    #[error(transparent)]
    Refused(#[from] Refusal),
}
