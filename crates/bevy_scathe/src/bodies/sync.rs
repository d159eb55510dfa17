//! Transforms and bodies. For each entity, one follows the other.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use scathe::arena::{Arena, ArenaError};
use scathe::{ActorId, Pose, Vec3};

use super::{Bodies, Steering};
use crate::ActorMap;
use crate::combat::Fight;
use crate::exchange::News;
use crate::glide::Glide;
use crate::space::Placement;

/// Gives new actors their bodies, and puts each body where the game has put its entity.
pub(super) fn read_transforms(
    fight: Res<Fight>,
    map: Res<ActorMap>,
    mut bodies: ResMut<Bodies>,
    placement: Placement,
    entities: Query<(Has<Steering>, Option<&Glide>)>,
    mut astray: Local<EntityHashSet>,
    mut commands: Commands,
) {
    let (world, arena, space) = (&fight.world, &mut bodies.arena, *placement.space);
    astray.retain(|&entity| map.actor(entity).is_some());
    for (actor, entity) in map.iter() {
        let takes_body = world.actor(actor).is_ok_and(|it| !it.is_placed());
        let Ok((is_steered, glide)) = entities.get(entity) else { continue };
        let has_body = arena.radius(actor).is_some();
        let glide = glide.filter(|_| has_body);
        let (is_moved, is_turned) = match glide.filter(|_| is_steered) {
            Some(glide) => glide.overwritten(entity, &placement),
            None => (true, true),
        };
        if !takes_body || !(is_moved || is_turned) {
            continue;
        }
        let Some((local, global)) = placement.local(entity).zip(placement.global(entity)) else {
            continue;
        };

        let Pose { position, aim, .. } = space.pose(&global);
        // An animation or a slope may put feet a little under the arena's flat ground.
        let feet = Vec3 { y: position.y.max(0.0), ..position };
        let put = match has_body {
            true => put(arena, actor, is_moved.then_some(feet), is_turned.then_some(aim)),
            false => arena.add_body(world, actor, feet, aim),
        };
        match put.and_then(|()| arena.set_carried(actor, !is_steered)) {
            Err(error) if astray.insert(entity) => log::error!("{entity} is not followed: {error}"),
            Err(_) => {}
            Ok(()) => drop(astray.remove(&entity)),
        }

        if is_steered && let Some(pose) = scathe::Host::pose(arena, actor, 0) {
            commands.entity(entity).insert(Glide::new(space.upright(pose), local, world.tick()));
        } else if glide.is_some() {
            commands.entity(entity).remove::<Glide>();
        }
    }
}

fn put(
    arena: &mut Arena,
    actor: ActorId,
    feet: Option<Vec3>,
    aim: Option<Vec3>,
) -> Result<(), ArenaError> {
    feet.map_or(Ok(()), |feet| arena.teleport(actor, feet))?;
    aim.map_or(Ok(()), |aim| arena.aim(actor, aim))
}

pub(super) fn write_transforms(
    fight: Res<Fight>,
    map: Res<ActorMap>,
    bodies: Res<Bodies>,
    news: Res<News>,
    mut placement: Placement,
    mut steered: Query<(Entity, &mut Glide), With<Steering>>,
) {
    for (entity, mut glide) in &mut steered {
        if let Some((actor, pose)) = map.actor(entity).and_then(|it| Some((it, bodies.pose(it)?))) {
            let transform = placement.space.upright(pose);
            if news.place_of(actor).is_some() {
                *glide = Glide::new(transform, transform, fight.world.tick());
            }
            glide.reach(transform, fight.world.tick(), entity, &mut placement);
        }
    }
}
