//! The default host: Scathe's arena, kept in step with entities' transforms.

mod host;
mod steering;
mod sync;
mod walls;

pub use host::ArenaHost;
pub use steering::Steering;
pub use walls::Wall;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use scathe::arena::Arena;
use scathe::{ActorId, Host, Pose};

use self::walls::Built;
use crate::assets::RulesChanged;
use crate::combat::Fight;
use crate::exchange::{Exchange, News, Stage};
use crate::plugin::StepPart;

/// The arena behind the default host. It is there from when the rules have first loaded.
#[derive(Resource, Debug)]
pub struct Bodies {
    arena: Arena,
    walls: Built,
}

impl Bodies {
    /// The arena, for a body's velocity or radius.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// The arena, to set facts, parties and permits or to start a play. The plugin steps it.
    pub fn arena_mut(&mut self) -> &mut Arena {
        &mut self.arena
    }

    pub(crate) fn pose(&self, actor: ActorId) -> Option<Pose> {
        self.arena.pose(actor, 0)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(follow_rules);
    app.add_systems(
        Exchange,
        (
            (walls::sync, sync::read_transforms, serve).chain().in_set(Stage::Serve),
            sync::write_transforms.in_set(Stage::Show),
        ),
    );
    app.add_systems(
        FixedUpdate,
        (steering::steer.in_set(StepPart::Steer), step.in_set(StepPart::Advance)),
    );
}

fn follow_rules(changed: On<RulesChanged>, bodies: Option<ResMut<Bodies>>, mut commands: Commands) {
    let rules = &changed.0;
    match bodies {
        Some(mut bodies) => bodies.arena.reload(rules).iter().for_each(|it| log::warn!("{it}")),
        None => commands.insert_resource(Bodies { arena: Arena::new(rules), walls: Built::new() }),
    }
}

fn serve(mut fight: ResMut<Fight>, mut bodies: ResMut<Bodies>, mut news: ResMut<News>) {
    // Said each time, since an arena that was loaded has forgotten it.
    bodies.arena.keep_requests();
    bodies.arena.serve(&mut fight.bypass_change_detection().world);
    bodies.arena.take_requests(&mut news.requests);
}

fn step(mut fight: ResMut<Fight>, mut bodies: ResMut<Bodies>) {
    bodies.arena.step(&mut fight.world);
}
