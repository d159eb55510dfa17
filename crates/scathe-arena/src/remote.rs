//! What crosses a network: one body, and the walls.

use scathe_core::{ActorId, LoadError, Vec3, World};

use crate::animation::Animation;
use crate::bodies::{Body, Stance};
use crate::motion::Motion;
use crate::soundness::require;
use crate::walls::Walls;
use crate::{Arena, ArenaError};

impl Arena {
    /// Appends all that another arena needs to move a body as this one will, if the actor has one.
    #[doc(hidden)]
    pub fn export_body(&self, actor: ActorId, bytes: &mut Vec<u8>) {
        if let Some((body, _)) = self.body(actor) {
            // Who pushed it matters only to whoever deals damage, and may be a secret.
            let mut motion = body.motion;
            motion.pusher = None;
            append(&(body.stance, motion, &body.animation), bytes);
        }
    }

    /// Gives an actor the body that [`Arena::export_body`] wrote, in place of any that it has.
    ///
    /// # Errors
    /// If the bytes are not a body that [`Arena::add_body`] would give this actor.
    #[doc(hidden)]
    pub fn import_body(
        &mut self,
        world: &World,
        actor: ActorId,
        bytes: &[u8],
    ) -> Result<(), LoadError> {
        let (stance, motion, animation): (Stance, Motion, Animation) =
            postcard::from_bytes(bytes).map_err(|_| LoadError::Damaged)?;
        require(stance.is_sound() && motion.is_sound())?;
        let body =
            self.put_body(world, actor, stance.feet, stance.aim).map_err(|_| LoadError::Damaged)?;
        (body.stance, body.motion, body.animation) = (stance, motion, animation);
        Ok(())
    }

    /// Stands a body still at a place, and adds it first if the actor has none.
    ///
    /// # Errors
    /// As [`Arena::add_body`].
    #[doc(hidden)]
    pub fn show_body(
        &mut self,
        world: &World,
        actor: ActorId,
        at: Vec3,
        aim: Vec3,
    ) -> Result<(), ArenaError> {
        self.put_body(world, actor, at, aim).map(|body| body.motion = Motion::default())
    }

    /// Appends all the walls.
    #[doc(hidden)]
    pub fn export_walls(&self, bytes: &mut Vec<u8>) {
        append(&self.state.walls, bytes);
    }

    /// Takes the walls that [`Arena::export_walls`] wrote, in place of its own.
    ///
    /// # Errors
    /// If the bytes are not walls.
    #[doc(hidden)]
    pub fn import_walls(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        let mut walls: Walls = postcard::from_bytes(bytes).map_err(|_| LoadError::Damaged)?;
        require(walls.is_sound())?;
        walls.reindex();
        self.state.walls = walls;
        Ok(())
    }

    fn put_body(
        &mut self,
        world: &World,
        actor: ActorId,
        at: Vec3,
        aim: Vec3,
    ) -> Result<&mut Body, ArenaError> {
        if self.body(actor).is_some() {
            self.teleport(actor, at)?;
            self.aim(actor, aim.normalized().unwrap_or(Vec3::FORWARD))?;
        } else {
            self.add_body(world, actor, at, aim)?;
        }
        self.state.bodies.get_mut(actor).ok_or(ArenaError::NoBody)
    }
}

fn append(value: &impl serde::Serialize, bytes: &mut Vec<u8>) {
    postcard::to_io(value, bytes).expect("bodies and walls are plain numbers");
}
