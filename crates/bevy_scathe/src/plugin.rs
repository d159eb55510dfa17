//! The plugin, and the order of its systems.

use std::any::TypeId;

use bevy_app::prelude::*;
use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;
use scathe::{Extensions, Pack};

use crate::exchange::{self, Exchange, Stage};
use crate::{
    ArenaHost, Combat, CombatSpace, HostParam, actors, assets, bodies, clock, combat, events,
    glide, mirrors, rules_loaded,
};

/// Runs a fight. Add it after Bevy's `AssetPlugin` and `TimePlugin`, which `DefaultPlugins` has.
pub struct ScathePlugin {
    sources: assets::Sources,
    space: CombatSpace,
    add_host: fn(&mut App),
}

/// The parts of a tick, in order. They are in `FixedUpdate`, and run only when a tick is due.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScatheSystems {
    /// The rules learn which entities came, went and moved.
    Prepare,
    /// The game's own systems: its commands, its steering and its physics.
    Act,
    /// The rules take each player's [`Controls`](crate::Controls), and go on by a tick.
    Step,
    /// Entities, transforms and mirrors follow the rules, and then events go out.
    Publish,
}

impl ScathePlugin {
    /// A plugin with only the built-in pack, a seed of 0, three dimensions and the default host.
    pub fn new() -> Self {
        let add_host = add_host::<ArenaHost>;
        Self { sources: assets::Sources::default(), space: CombatSpace::default(), add_host }
    }

    /// Adds the pack in a folder of the game's assets, and any that it depends on from beside it.
    #[must_use]
    pub fn with_folder(mut self, folder: impl Into<AssetPath<'static>>) -> Self {
        self.sources.folders.push(folder.into());
        self
    }

    /// Adds a pack that is in memory.
    #[must_use]
    pub fn with_pack(mut self, pack: Pack) -> Self {
        self.sources.packs.push(pack);
        self
    }

    /// Sets the number that all chance derives from.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.sources.seed = seed;
        self
    }

    /// Adds to what packs can use. The arena's rigs are there already.
    #[must_use]
    pub fn with_extensions(mut self, extend: impl FnOnce(Extensions) -> Extensions) -> Self {
        self.sources.extensions = extend(self.sources.extensions);
        self
    }

    /// Says how the game's coordinates stand to those of the rules.
    #[must_use]
    pub fn with_space(self, space: CombatSpace) -> Self {
        Self { space, ..self }
    }

    /// Answers the rules' questions about space from the game's own physics, or with `()` not at all.
    ///
    /// Systems then take a `Combat<H>`, and the game carries out each
    /// [`BodyRequest`](crate::events::BodyRequest).
    #[must_use]
    pub fn with_host<H: HostParam>(self) -> Self {
        Self { add_host: add_host::<H>, ..self }
    }
}

impl Default for ScathePlugin {
    fn default() -> Self {
        Self::new()
    }
}

impl Plugin for ScathePlugin {
    fn build(&self, app: &mut App) {
        use ScatheSystems::*;
        use StepPart::*;

        app.insert_resource(self.space).add_plugins(actors::plugin);
        app.add_plugins((clock::plugin, exchange::plugin, glide::plugin));
        app.add_plugins((events::plugin, mirrors::plugin));
        assets::add(app, self.sources.clone());

        app.configure_sets(
            FixedUpdate,
            (
                (Prepare, Act, Step, Publish).chain().run_if(clock::tick_is_due),
                (Gather, Steer, Press, Advance).chain().in_set(Step),
            ),
        );
        app.add_systems(
            FixedUpdate,
            (
                exchange::run.in_set(Prepare),
                exchange::run.in_set(Gather),
                clock::note_tick.in_set(Step).after(Advance),
                exchange::run.in_set(Publish),
            ),
        );
        // What `Update` did shows in the same frame, and also while time is paused.
        app.add_systems(
            PostUpdate,
            exchange::run.run_if(rules_loaded).before(TransformSystems::Propagate),
        );
        (self.add_host)(app);
    }
}

/// The parts of [`ScatheSystems::Step`], in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StepPart {
    /// The rules catch up with what `Act` did.
    Gather,
    /// Bodies turn before they fire.
    Steer,
    Press,
    Advance,
}

/// Adds the systems that need a host.
fn add_host<H: HostParam>(app: &mut App) {
    app.add_systems(FixedUpdate, combat::send_controls::<H>.in_set(StepPart::Press))
        .add_systems(Exchange, actors::admit::<H>.in_set(Stage::Admit))
        .add_systems(PreUpdate, assets::install::<H>.after(assets::Reading));
    if TypeId::of::<H>() == TypeId::of::<ArenaHost>() {
        app.add_plugins(bodies::plugin);
    } else {
        app.add_systems(FixedUpdate, step::<H>.in_set(StepPart::Advance))
            .add_systems(Exchange, exchange::take_requests.in_set(Stage::Serve));
    }
}

fn step<H: HostParam>(mut combat: Combat<H>) {
    combat.with_host(|world, host| world.step(host));
}
