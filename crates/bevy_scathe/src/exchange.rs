//! The exchange, in which the rules and the entities each learn what the other has done.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use scathe::{ActorId, Event, Pose, Request, RequestKind};

use crate::combat::Fight;
use crate::{ActorMap, actors, events};

/// Observers may answer events with commands, whose events they hear in the next round. What is
/// left after this many rounds waits for the next exchange, so that no loop of theirs stops a frame.
const ROUNDS: usize = 8;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Exchange;

/// The parts of one round, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    /// Entities that came or went do so in the rules.
    Admit,
    /// The host catches up, and the rules' requests are taken.
    Serve,
    /// The rules' events are taken, and what they spawned gets an entity.
    Adopt,
    /// Transforms and mirrors are written.
    Show,
    /// Events go out, and the entities of actors that are gone are despawned.
    Announce,
}

/// What the rules have to say in the round under way.
#[derive(Resource, Default)]
pub(crate) struct News {
    pub events: Vec<Event>,
    pub requests: Vec<Request>,
    /// Actors that came, and that went, with no event to say so.
    pub found: Vec<ActorId>,
    pub lost: Vec<ActorId>,
    /// Whether anything went out, which observers may have answered.
    pub was_told: bool,
}

impl News {
    /// Where the rules have just asked for an actor's body to be put.
    pub(crate) fn place_of(&self, body: ActorId) -> Option<Pose> {
        self.requests.iter().rev().find_map(|request| match request.kind {
            RequestKind::Place { actor, pose, .. } if actor == body => Some(pose),
            _ => None,
        })
    }
}

pub(crate) fn plugin(app: &mut App) {
    use Stage::*;

    let mut schedule = Schedule::new(Exchange);
    // Its systems are small and nearly all in a row.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.configure_sets((Admit, Serve, Adopt, Show, Announce).chain());
    schedule.add_systems((actors::adopt.in_set(Adopt), events::announce.in_set(Announce)));
    app.add_schedule(schedule).init_resource::<News>();
}

pub(crate) fn run(world: &mut World) {
    for _ in 0..ROUNDS {
        world.run_schedule(Exchange);
        if !world.resource::<News>().was_told && !world.resource::<ActorMap>().has_business() {
            return;
        }
    }
}

/// For a host of the game's own, which serves every request itself.
pub(crate) fn take_requests(mut fight: ResMut<Fight>, mut news: ResMut<News>) {
    fight.bypass_change_detection().world.take_requests(&mut news.requests);
}
