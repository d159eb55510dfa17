//! The plugin as a game uses it, with no window.

// The manual and the windowed hunt name Bevy as any game does, and are built here without it.
extern crate self as bevy;

use bevy_ecs as ecs;

mod actors;
mod assets;
mod bodies;
mod controls;
mod events;
mod game;
mod guide;
mod hosts;
mod hunt;
mod mirrors;
mod names;
mod ticks;

/// As much of Bevy's prelude as has no window in it.
mod prelude {
    pub(crate) use bevy_app::NoopPluginGroup as DefaultPlugins;
    pub(crate) use bevy_app::prelude::*;
    pub(crate) use bevy_ecs::prelude::*;
    pub(crate) use bevy_math::prelude::*;
    pub(crate) use bevy_transform::prelude::*;
}
