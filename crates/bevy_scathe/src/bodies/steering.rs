//! Bodies that the plugin moves.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use scathe::ActorId;

use super::Bodies;
use crate::combat::Fight;
use crate::{ActorMap, Aim, CombatSpace};

/// Hands an actor's `Transform` to the default host, which walks, dashes, pushes and drops it.
///
/// Writing the transform then teleports it. Without this component the transform is the game's, and
/// the plugin never writes it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Steering {
    /// How it walks, in the game's units a second. Only the level part counts.
    pub velocity: Vec3,
    /// What it turns to in each tick. With [`Aim::Ahead`], only its abilities turn it.
    pub look_at: Aim,
}

impl Steering {
    /// Has it walk at this velocity.
    #[must_use]
    pub fn walking(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Has it look at an actor or a point.
    #[must_use]
    pub fn looking_at(self, aim: impl Into<Aim>) -> Self {
        Self { look_at: aim.into(), ..self }
    }
}

pub(super) fn steer(
    steered: Query<(Entity, &Steering)>,
    fight: Res<Fight>,
    map: Res<ActorMap>,
    space: Res<CombatSpace>,
    mut bodies: ResMut<Bodies>,
) {
    for (entity, steering) in &steered {
        let Some(actor) = map.actor(entity) else { continue };
        let velocity = space.to_rules(steering.velocity);
        if bodies.arena.walk(actor, velocity).is_err() {
            // So a direction of no length, which Bevy normalises to NaN, is standing still.
            let _ = bodies.arena.walk(actor, scathe::Vec3::ZERO);
        }
        let is_alive = fight.world.actor(actor).is_ok_and(|it| it.is_alive());
        let gaze = gaze(actor, steering.look_at, &fight, &map, *space, &bodies);
        if let Some(direction) = gaze.filter(|_| is_alive) {
            // One that looks at its own eye stays as it is.
            let _ = bodies.arena.aim(actor, direction);
        }
    }
}

fn gaze(
    actor: ActorId,
    aim: Aim,
    fight: &Fight,
    map: &ActorMap,
    space: CombatSpace,
    bodies: &Bodies,
) -> Option<scathe::Vec3> {
    let eye = bodies.pose(actor)?.eye;
    match aim {
        Aim::Ahead => None,
        Aim::Entity(other) => {
            let other = map.actor(other).filter(|&other| other != actor)?;
            let pose = bodies.pose(other).or_else(|| fight.world.actor(other).ok()?.pose())?;
            Some(pose.centre() - eye)
        }
        // Seen from above a point has no height, and nobody means to shoot at the floor.
        Aim::Point(point) if space.is_flat() => Some((space.to_rules(point) - eye).flat()),
        Aim::Point(point) => Some(space.to_rules(point) - eye),
    }
}
