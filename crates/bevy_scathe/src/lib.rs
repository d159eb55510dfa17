//! Scathe's combat rules as a Bevy plugin.
//!
//! Add [`ScathePlugin`] with a pack, and give entities an [`Actor`]. Systems then act through
//! [`Combat`], hear of what happens as [`events`], and read [`mirrors`] such as `Health`.
//!
//! ```no_run
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_transform::prelude::*};
//! use bevy_scathe::prelude::*;
//!
//! #[derive(Component)]
//! struct Burning;
//!
//! fn spawn(mut commands: Commands) {
//!     commands
//!         .spawn((Actor::new("hunt:boar"), Transform::default(), Health::default(), Burning))
//!         .observe(|died: On<ActorDied>| println!("{} is dead", died.entity));
//! }
//!
//! fn scorch(mut combat: Combat, burning: Query<Entity, With<Burning>>) -> Result {
//!     for entity in &burning {
//!         combat.hit(None, entity, "hunt:fire", 1.0)?;
//!     }
//!     Ok(())
//! }
//!
//! App::new()
//!     // Bevy's `DefaultPlugins` go here.
//!     .add_plugins(ScathePlugin::new().with_folder("hunt"))
//!     .add_systems(Startup, spawn)
//!     .add_systems(FixedUpdate, scorch.in_set(ScatheSystems::Act))
//!     .run();
//! ```

mod actors;
mod assets;
mod bodies;
mod clock;
mod combat;
pub mod events;
mod exchange;
mod glide;
pub mod mirrors;
mod plugin;
mod space;

/// The rules library, for what [`Combat::run`] and a game's own [`scathe::Host`] need.
pub use scathe;

pub use actors::{Actor, ActorMap};
pub use assets::rules_loaded;
pub use bodies::{ArenaHost, Bodies, Steering, Wall};
pub use clock::{CombatClock, Countdown};
pub use combat::{Aim, Combat, CombatError, CombatReads, CombatView, Controls, HostParam};
pub use plugin::{ScathePlugin, ScatheSystems};
pub use space::{CombatSpace, Footprint};

/// What most games use. None of these names is in Bevy's prelude.
pub mod prelude {
    pub use scathe::PlayerId;

    pub use crate::events::{
        AbilityEnded, AbilityStarted, ActorDespawned, ActorDied, ActorRevived, ActorSpawned,
        BodyAction, BodyRequest, CuePlayed, EffectApplied, EffectEnded, GameRequest, HealLanded,
        HitLanded, LineTraced, PayloadRequest, PressRefused, RawEvent, RulesLoaded, RulesRejected,
        SpawnRefused,
    };
    pub use crate::mirrors::{
        Cooldowns, Effects, Health, Loot, Projectile, Stats, Tags, Telegraphs, Zone,
    };
    pub use crate::{
        Actor, ActorMap, Aim, Combat, CombatClock, CombatError, CombatReads, CombatSpace,
        CombatView, Controls, ScathePlugin, ScatheSystems, Steering, Wall, rules_loaded,
    };
}
