//! What the rules spawned gets an entity.

use bevy_ecs::prelude::*;
use scathe::{ActorId, ArchetypeId, EventKind};

use crate::combat::Fight;
use crate::exchange::News;
use crate::glide::Glide;
use crate::{Actor, ActorMap, Bodies, CombatSpace, Steering, mirrors};

pub(crate) fn adopt(
    mut fight: ResMut<Fight>,
    mut news: ResMut<News>,
    mut map: ResMut<ActorMap>,
    space: Res<CombatSpace>,
    bodies: Option<Res<Bodies>>,
    mut commands: Commands,
) {
    let Fight { world, needs_audit } = fight.bypass_change_detection();
    world.take_events(&mut news.events);
    let mut newcomers: Vec<(ActorId, ArchetypeId)> = (news.events.iter())
        .filter_map(|event| match event.kind {
            EventKind::Spawned { actor, archetype, .. } => Some((actor, archetype)),
            _ => None,
        })
        .collect();
    if std::mem::take(needs_audit) {
        let unheard = world.actors().map(|it| (it.id(), it.archetype()));
        let unheard: Vec<_> =
            unheard.filter(|it| map.entity(it.0).is_none() && !newcomers.contains(it)).collect();
        news.found.extend(unheard.iter().map(|&(actor, _)| actor));
        news.lost.extend(map.known().filter(|&it| world.actor(it).is_err()));
        newcomers.extend(unheard);
    }

    for (id, archetype) in newcomers {
        if map.entity(id).is_some() {
            continue;
        }
        let key = world.rules().key(archetype).unwrap_or_default();
        let mut entity = commands.spawn(Name::new(key.to_owned()));
        map.link(entity.id(), id);

        // It may be gone already, and has an entity only so that its events can name one.
        let actor = world.actor(id).ok();
        if let Some((actor, pose)) = actor.and_then(|it| Some((it, it.pose()?))) {
            let transform = mirrors::placed_transform(actor, pose, *space);
            entity.insert(transform);
            // What is none of those kinds is a payload, which is the game's to move.
            if mirrors::add_kind(&mut entity, actor, world, *space) {
                entity.insert(Glide::new(transform, transform, world.tick()));
            }
        } else if let Some(pose) = bodies.as_ref().and_then(|it| it.pose(id)) {
            entity.insert((space.upright(pose), Steering::default()));
        } else if let Some(pose) = news.place_of(id) {
            entity.insert(space.upright(pose));
        }
        // Last, so that an observer of its `Add` sees all the rest.
        entity.insert(Actor::new(key.to_owned()));
    }
}
