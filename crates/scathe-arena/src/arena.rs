//! The arena, and what a game does to it directly.

use std::sync::Arc;

use scathe_core::{ActorId, Request, Rules, StatId, Vec3, World};
use serde::{Deserialize, Serialize};

use crate::answers::Answers;
use crate::bodies::{Bodies, Body, Stance};
use crate::geometry::{Axis, Block};
use crate::motion::{self, Scratch};
use crate::rigs::{RigDef, Rigs};
use crate::snapshot::clone_in_place;
use crate::walls::{Wall, Walls};
use crate::{ArenaError, WallId};

/// How far the arena reaches from its origin along each axis, in metres.
///
/// Out to here, an `f32` still tells one millimetre from the next.
pub const EXTENT: f32 = 8000.0;

/// The fastest that anything walks, dashes, falls or is pushed, in m/s.
pub const TOP_SPEED: f32 = 1000.0;

/// A little under a centimetre, so that rounding does not refuse a wall of exactly that.
const THINNEST_WALL: f32 = 0.009;

/// Bodies and walls on flat ground, for one [`World`].
///
/// Pass it to the world's commands as their host, call [`Arena::serve`] after them, and call
/// [`Arena::step`] in place of [`World::step`].
#[derive(Clone, Debug)]
pub struct Arena {
    pub(crate) rules: Rules,
    pub(crate) rigs: Arc<Rigs>,
    /// `core:knockback_resistance`.
    pub(crate) resistance: Option<StatId>,
    pub(crate) state: State,
    pub(crate) scratch: Scratch,
    /// The requests that are being served.
    pub(crate) inbox: Vec<Request>,
    /// Those that have been, if the game wants them.
    pub(crate) kept: Option<Vec<Request>>,
}

/// All that is hashed and saved.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub bodies: Bodies,
    pub walls: Walls,
    pub answers: Answers,
}

clone_in_place!(State { bodies, walls, answers });

impl Arena {
    /// Bare ground.
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            rigs: Arc::new(Rigs::new(rules)),
            resistance: rules.id("core:knockback_resistance").ok(),
            state: State::default(),
            scratch: Scratch::default(),
            inbox: Vec::new(),
            kept: None,
        }
    }

    /// Gives an actor the body of its archetype's rig. If `facing` has no direction, it faces +z.
    ///
    /// # Errors
    /// If the actor is gone, has a body or is moved by the world, or `at` is outside the arena.
    pub fn add_body(
        &mut self,
        world: &World,
        actor: ActorId,
        at: Vec3,
        facing: Vec3,
    ) -> Result<(), ArenaError> {
        let found = world.actor(actor).map_err(|_| ArenaError::UnknownActor)?;
        require(self.rules.get(found.archetype()).is_some(), ArenaError::OtherRules)?;
        require(!found.is_placed(), ArenaError::Placed)?;
        require(self.body(actor).is_none(), ArenaError::HasBody)?;
        require(inside(at), ArenaError::OutOfBounds)?;
        let stance = Stance { feet: at, aim: facing.normalized().unwrap_or(Vec3::FORWARD) };
        let (body, memory) = (Body::new(actor, found.archetype(), stance), self.memory());
        self.state.bodies.insert(body, &self.rigs, memory);
        Ok(())
    }

    /// Adds a solid box between two corners. It may reach below the ground.
    ///
    /// # Errors
    /// If a corner is outside the arena, or the box is under a centimetre thick.
    pub fn add_wall(&mut self, min: Vec3, max: Vec3) -> Result<WallId, ArenaError> {
        require(within_extent(min) && within_extent(max), ArenaError::OutOfBounds)?;
        let is_thick = Axis::ALL.iter().all(|axis| axis.of(max - min) >= THINNEST_WALL);
        require(is_thick, ArenaError::ThinWall)?;
        Ok(self.state.walls.add(Block { min, max }))
    }

    /// Every wall, with its least corner and its greatest.
    pub fn walls(&self) -> impl Iterator<Item = (WallId, Vec3, Vec3)> {
        let walls = self.state.walls.slots().filter_map(|slot| self.state.walls.at(slot));
        walls.map(|wall| (wall.id, wall.block.min, wall.block.max))
    }

    /// Takes a wall away, if it is still there.
    pub fn remove_wall(&mut self, wall: WallId) {
        self.state.walls.remove(wall);
    }

    /// Sets a wall moving, at no more than [`TOP_SPEED`], until this is changed.
    ///
    /// It carries, strikes and crushes bodies, and only the arena's edge stops it. A velocity that
    /// is not a number is none.
    pub fn move_wall(&mut self, wall: WallId, velocity: Vec3) {
        let walls = &mut self.state.walls;
        if let Some((slot, wall)) = walls.slot_of(wall).and_then(|it| Some((it, walls.at(it)?))) {
            walls.put(slot, Wall { velocity: motion::capped(velocity), ..wall });
        }
    }

    /// Has a body walk at the level part of `velocity`, in m/s, until this is changed.
    ///
    /// # Errors
    /// If the actor has no body, or the velocity is over [`TOP_SPEED`].
    pub fn walk(&mut self, actor: ActorId, velocity: Vec3) -> Result<(), ArenaError> {
        require(velocity.length() <= TOP_SPEED, ArenaError::TooFast)?;
        self.body_mut(actor)?.motion.walk = velocity.flat();
        Ok(())
    }

    /// Has a body look in `direction` at once, and give up any turn that it was making.
    ///
    /// # Errors
    /// If the actor has no body, or `direction` is not one.
    pub fn aim(&mut self, actor: ActorId, direction: Vec3) -> Result<(), ArenaError> {
        let aim = direction.normalized().ok_or(ArenaError::NoDirection)?;
        let body = self.body_mut(actor)?;
        (body.stance.aim, body.motion.turn) = (aim, None);
        Ok(())
    }

    /// Puts a body at `at`, with no momentum. It goes on with its walk or its dash from there.
    ///
    /// # Errors
    /// If the actor has no body, or `at` is outside the arena.
    pub fn teleport(&mut self, actor: ActorId, at: Vec3) -> Result<(), ArenaError> {
        require(inside(at), ArenaError::OutOfBounds)?;
        let Body { stance, motion, .. } = self.body_mut(actor)?;
        (stance.feet, motion.pusher) = (at, None);
        [motion.momentum, motion.velocity, motion.travel] = [Vec3::ZERO; 3];
        self.state.bodies.settle(actor.index(), &self.rigs);
        Ok(())
    }

    /// Says whether the game moves a body itself, with [`Arena::teleport`] and [`Arena::aim`].
    ///
    /// The arena does not walk, turn, push or drop such a body, and reports no impacts for it. Its
    /// plays still run. A change either way leaves it at rest.
    ///
    /// # Errors
    /// If the actor has no body.
    pub fn set_carried(&mut self, actor: ActorId, is_carried: bool) -> Result<(), ArenaError> {
        let motion = &mut self.body_mut(actor)?.motion;
        if motion.is_carried != is_carried {
            *motion = motion.carried(is_carried);
        }
        Ok(())
    }

    /// Starts one of a body's plays from its beginning, at a rate of 1.
    ///
    /// # Errors
    /// If the actor has no body, or its rig has no such play.
    pub fn play(&mut self, actor: ActorId, name: &str) -> Result<(), ArenaError> {
        let body = self.state.bodies.get_mut(actor).ok_or(ArenaError::NoBody)?;
        let rig = self.rigs.of(body.archetype);
        body.animation.start(rig, name, None, 1.0).ok_or_else(|| {
            let help = match rig.plays.is_empty() {
                true => "give it one in `data/rigs/`".to_owned(),
                false => scathe_data::hint(name, rig.plays.iter().map(|(name, _)| name.as_str())),
            };
            ArenaError::UnknownPlay { name: name.to_owned(), help }
        })
    }

    /// A body's velocity as the last tick ended, in m/s, leaving out that of a wall which moves it.
    pub fn velocity(&self, actor: ActorId) -> Option<Vec3> {
        self.body(actor).map(|(body, _)| body.motion.velocity)
    }

    /// The radius of a body.
    pub fn radius(&self, actor: ActorId) -> Option<f32> {
        self.body(actor).map(|(_, rig)| rig.radius)
    }

    pub(crate) fn body(&self, actor: ActorId) -> Option<(&Body, &RigDef)> {
        self.state.bodies.get(actor).map(|body| (body, self.rigs.of(body.archetype)))
    }

    fn body_mut(&mut self, actor: ActorId) -> Result<&mut Body, ArenaError> {
        self.state.bodies.get_mut(actor).ok_or(ArenaError::NoBody)
    }

    /// How many ticks of the past it keeps.
    pub(crate) fn memory(&self) -> usize {
        (self.rules.longest_rewind() as usize).max(1)
    }
}

/// Whether a body can be at `feet`.
fn inside(feet: Vec3) -> bool {
    within_extent(feet) && feet.y >= 0.0
}

pub(crate) fn within_extent(point: Vec3) -> bool {
    Axis::ALL.iter().all(|axis| axis.of(point).abs() <= EXTENT)
}

fn require(holds: bool, otherwise: ArenaError) -> Result<(), ArenaError> {
    if holds { Ok(()) } else { Err(otherwise) }
}
