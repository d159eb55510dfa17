//! Mirrors of what the rules move themselves: projectiles, zones and drops.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use scathe::{ActorRef, PlayerId, Pose, ZonePhase};

use super::{Mirror, Source, update};
use crate::combat::Fight;
use crate::glide::Glide;
use crate::space::Placement;
use crate::{ActorMap, CombatSpace, Countdown, Footprint};

/// What an actor is as a projectile. Its `Transform` points the way that it flies.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Projectile {
    velocity: Vec3,
}

impl Projectile {
    /// Its velocity, in the game's units a second.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    fn of(source: Source<'_>) -> Option<Self> {
        Some(Self { velocity: source.space.to_game(source.actor.projectile_velocity()?) })
    }
}

impl Mirror for Projectile {
    fn refresh(&mut self, source: Source<'_>) -> bool {
        Self::of(source).is_some_and(|now| update(self, now))
    }
}

/// What an actor is as a zone, such as a trap or an aura.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Zone {
    key: String,
    state: ZoneState,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct ZoneState {
    footprint: Footprint,
    phase: ZonePhase,
    countdown: Option<Countdown>,
    is_hidden: bool,
}

impl Zone {
    /// The zone's key.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// What it covers.
    pub fn footprint(&self) -> Footprint {
        self.state.footprint
    }

    /// Where it stands in its round.
    pub fn phase(&self) -> ZonePhase {
        self.state.phase
    }

    /// Until that phase ends or it next bites, if that is known.
    pub fn countdown(&self) -> Option<Countdown> {
        self.state.countdown
    }

    /// Whether only its owner's friends should see it.
    pub fn is_hidden(&self) -> bool {
        self.state.is_hidden
    }

    /// The rules say only when a phase ends, so it starts when that end is first seen.
    fn read<'a>(source: Source<'a>, before: Option<Countdown>) -> Option<(&'a str, ZoneState)> {
        let zone = source.actor.as_zone()?;
        let countdown = zone.turns.map(|ends| {
            before.filter(|it| it.ends == ends).unwrap_or(Countdown { starts: source.now, ends })
        });
        let footprint = source.space.footprint(zone.area);
        let state = ZoneState { footprint, phase: zone.phase, countdown, is_hidden: zone.hidden };
        Some((source.key(zone.zone), state))
    }
}

impl Mirror for Zone {
    fn refresh(&mut self, source: Source<'_>) -> bool {
        Self::read(source, self.state.countdown)
            .is_some_and(|(key, state)| rename(&mut self.key, key) | update(&mut self.state, state))
    }
}

/// What an actor is as a drop: a stack that lies on the ground.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Loot {
    item: String,
    count: u32,
    reserved_for: Option<PlayerId>,
    visible_to: Option<PlayerId>,
}

impl Loot {
    /// The key of its kind of item.
    pub fn item(&self) -> &str {
        &self.item
    }

    /// How many there are.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The only player who may take it now.
    pub fn reserved_for(&self) -> Option<PlayerId> {
        self.reserved_for
    }

    /// The only player who should see it.
    pub fn visible_to(&self) -> Option<PlayerId> {
        self.visible_to
    }
}

impl Mirror for Loot {
    fn refresh(&mut self, source: Source<'_>) -> bool {
        source.actor.as_drop().is_some_and(|drop| {
            rename(&mut self.item, source.key(drop.stack.item()))
                | update(&mut self.count, drop.stack.count())
                | update(&mut self.reserved_for, drop.reserved_for)
                | update(&mut self.visible_to, drop.visible_to)
        })
    }
}

/// A reload may redirect a key.
fn rename(field: &mut String, key: &str) -> bool {
    field != key && update(field, key.to_owned())
}

/// Gives a new entity the mirror of what its actor is, filled in so that an observer of `Add` can read it.
///
/// Says whether there is one.
pub(crate) fn add_kind(
    entity: &mut EntityCommands,
    actor: ActorRef<'_>,
    world: &scathe::World,
    space: CombatSpace,
) -> bool {
    let source = Source { actor, rules: world.rules(), now: world.tick(), space };
    let mut loot = Loot { item: String::new(), count: 0, reserved_for: None, visible_to: None };
    if let Some(projectile) = Projectile::of(source) {
        entity.insert(projectile);
    } else if let Some((key, state)) = Zone::read(source, None) {
        entity.insert(Zone { key: key.to_owned(), state });
    } else if loot.refresh(source) {
        entity.insert(loot);
    } else {
        return false;
    }
    true
}

pub(crate) fn placed_transform(actor: ActorRef<'_>, pose: Pose, space: CombatSpace) -> Transform {
    let flight = actor.projectile_velocity().and_then(scathe::Vec3::normalized);
    space.transform(pose.position, flight.unwrap_or(pose.facing()))
}

pub(super) fn write_transforms(
    fight: Res<Fight>,
    map: Res<ActorMap>,
    mut placement: Placement,
    mut placed: Query<(Entity, &mut Glide)>,
) {
    for (entity, mut glide) in &mut placed {
        let actor = map.actor(entity).and_then(|actor| fight.world.actor(actor).ok());
        if let Some((actor, pose)) = actor.and_then(|it| Some((it, it.pose()?))) {
            let transform = placed_transform(actor, pose, *placement.space);
            glide.reach(transform, fight.world.tick(), entity, &mut placement);
        }
    }
}
