//! How bodies and walls move through a tick, and what they hit on the way.

mod shove;
mod stride;

use scathe_core::{ActorId, ImpactKind, Vec3, math};
use serde::{Deserialize, Serialize};

use crate::arena::State;
use crate::rigs::Rigs;
use crate::{EXTENT, TOP_SPEED, WallId};

/// Meeting something at less than this, in m/s, is a touch and not an impact.
const LEAST_IMPACT: f32 = 0.1;

/// All that moves a body.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Motion {
    /// Whether the game moves it, so that nothing here does.
    pub is_carried: bool,
    /// The level velocity that it means to have.
    pub walk: Vec3,
    /// What takes the place of that for a while.
    pub dash: Option<Dash>,
    /// The velocity that pushes, leaps and gravity have given it.
    pub momentum: Vec3,
    /// Who answers for that, until it comes to rest.
    pub pusher: Option<ActorId>,
    pub turn: Option<Turn>,
    /// The ticks of hit-stop that are left.
    pub held: u32,
    /// Its velocity as the last tick ended.
    pub velocity: Vec3,
    /// How far it went by itself in the last tick.
    pub travel: Vec3,
    /// The wall that shoved it in the last tick, which does not strike it again.
    shoved_by: Option<WallId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Dash {
    pub velocity: Vec3,
    pub ticks: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Turn {
    /// Level, and of length one.
    pub to: Vec3,
    pub degrees_a_second: f32,
}

/// Something that the world is to be told.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Report {
    DashStopped(ActorId),
    Impact { actor: ActorId, kind: ImpactKind, speed: f32, by: Option<ActorId> },
}

/// The lists that a tick fills, which are kept so that it allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    pub reports: Vec<Report>,
    nearby: Vec<usize>,
    /// Each body that a wall has shoved in this tick, with that wall.
    shoved: Vec<(usize, WallId)>,
}

impl Motion {
    /// At rest, but for any hit-stop.
    pub(crate) fn carried(self, is_carried: bool) -> Self {
        Self { is_carried, held: self.held, ..Self::default() }
    }

    /// Adds to its momentum.
    pub(crate) fn push(&mut self, velocity: Vec3) {
        self.momentum = capped(self.momentum + velocity);
    }

    fn impact(&self, actor: ActorId, kind: ImpactKind, speed: f32) -> Option<Report> {
        (speed >= LEAST_IMPACT).then_some(Report::Impact { actor, kind, speed, by: self.pusher })
    }
}

/// `velocity`, slowed to the arena's top speed if it is over it.
pub(crate) fn capped(velocity: Vec3) -> Vec3 {
    let speed = velocity.length();
    match speed <= TOP_SPEED {
        true => velocity,
        false => velocity.normalized().map_or(Vec3::ZERO, |direction| direction * TOP_SPEED),
    }
}

/// Moves the walls and then the bodies through `seconds`. Only the living walk.
pub(crate) fn advance(
    state: &mut State,
    rigs: &Rigs,
    seconds: f32,
    is_alive: impl Fn(ActorId) -> bool,
    scratch: &mut Scratch,
) {
    shove::move_walls(state, rigs, seconds, scratch);
    for slot in state.bodies.slots() {
        let Some(body) = state.bodies.at_mut(slot) else { continue };
        body.motion.shoved_by = None;
        let (rig, walls, reports) = (rigs.of(body.archetype), &state.walls, &mut scratch.reports);
        let is_alive = is_alive(body.actor);
        stride::Stride { body, rig, walls, seconds, reports }.take(is_alive);
        state.bodies.settle(slot, rigs);
    }
    for (slot, wall) in scratch.shoved.drain(..) {
        if let Some(body) = state.bodies.at_mut(slot) {
            body.motion.shoved_by = Some(wall);
        }
    }
}

/// `feet`, brought back within the arena. Its edge stops a body, and hurts none.
pub(crate) fn confined(feet: Vec3) -> Vec3 {
    let within = |at: f32, least: f32| math::clamp(at, least, EXTENT);
    Vec3::new(within(feet.x, -EXTENT), within(feet.y, 0.0), within(feet.z, -EXTENT))
}
