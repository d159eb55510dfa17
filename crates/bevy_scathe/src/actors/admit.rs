//! Entities that came or went do so in the rules.

use bevy_ecs::prelude::*;
use scathe::{ActorId, Refusal, Spawn};

use crate::events::{SpawnRefused, telling};
use crate::{Actor, ActorMap, Combat, CombatError, CombatReads, HostParam};

/// The map and the fight are borrowed in turn, since a host may read the map.
type Turns<'w, 's, H> = ParamSet<'w, 's, (ResMut<'static, ActorMap>, Combat<'static, 'static, H>)>;

pub(crate) fn admit<H: HostParam>(mut turns: Turns<H>, mut commands: Commands) {
    if !turns.p0().has_business() {
        return;
    }
    for actor in turns.p0().take_departed() {
        // A refusal means that the rules were first to despawn it.
        let _ = turns.p1().with_host(|world, host| world.despawn(actor, host));
    }
    // Ids that a restore has voided are given out again, so their old entities go a round earlier.
    if turns.p1().needs_audit() {
        return;
    }
    for entity in turns.p0().take_arrived() {
        for entity in with_owners(&turns.p0(), entity).into_iter().rev() {
            let Some(wish) = turns.p0().wish(entity).cloned() else { continue };
            let spawned = spawn(&mut turns.p1(), &wish);
            match spawned {
                Ok(actor) => turns.p0().link(entity, actor),
                Err(error) => {
                    log::error!("{entity} cannot be a `{}`: {error}", wish.archetype);
                    turns.p0().refuse(entity);
                    commands.queue(telling(SpawnRefused { entity, error }));
                }
            }
        }
    }
}

/// An entity, and then those of its owners that are waiting too.
fn with_owners(map: &ActorMap, entity: Entity) -> Vec<Entity> {
    let mut chain = vec![entity];
    while let Some(owner) = chain.last().and_then(|&last| map.wish(last)?.owner)
        && !chain.contains(&owner)
    {
        chain.push(owner);
    }
    chain
}

fn spawn<H: HostParam>(combat: &mut Combat<H>, wish: &Actor) -> Result<ActorId, CombatError> {
    let archetype = combat.id(&wish.archetype)?;
    let mut spawn = match wish.record.as_deref() {
        None => Spawn::new(archetype),
        Some(record) if record.archetype() == archetype => Spawn::from_record(record.clone()),
        Some(record) if combat.rules().get(record.archetype()).is_none() => {
            return Err(Refusal::ForeignId.into());
        }
        Some(_) => return Err(Refusal::WrongKind.into()),
    };
    spawn = spawn.owned_by(combat.optional_actor(wish.owner)?);
    if let Some(player) = wish.player {
        spawn = spawn.played_by(player);
    }
    if let Some(faction) = &wish.faction {
        spawn = spawn.in_faction(combat.id(faction)?);
    }
    if let Some(id) = wish.durable_id {
        spawn = spawn.with_durable_id(id);
    }
    Ok(combat.with_host(|world, host| world.spawn_with(spawn, host))?)
}
