//! An actor as plain data.

use std::collections::{BTreeMap, BTreeSet};

use scathe_arena::Arena;
use scathe_core::*;
use serde::Serialize;

/// All that there is to draw of an actor. Projectiles, zones and drops are actors too.
#[derive(Serialize)]
pub(crate) struct Actor<'a> {
    id: ActorId,
    archetype: ArchetypeId,
    /// The model that its archetype names.
    model: Option<&'a str>,
    is_alive: bool,
    owner: Option<ActorId>,
    /// The player whose own actor it is.
    player: Option<PlayerId>,
    faction: Option<FactionId>,
    /// Where it is, if it has a body or the world moves it.
    pub pose: Option<Pose>,
    /// The radius of its body.
    radius: Option<f32>,
    /// The velocity of its body, or its own as a projectile.
    velocity: Option<Vec3>,
    /// The resource that it dies without.
    health: Option<Stat>,
    /// Each as often as it is granted.
    tags: Vec<TagId>,
    /// Oldest first, cooldowns included.
    effects: Vec<EffectInstance>,
    abilities: Vec<HeldAbility>,
    running: Vec<RunningAbility>,
    telegraphs: Vec<Telegraph>,
    /// The item in each slot that has one.
    equipment: BTreeMap<SlotId, ItemId>,
    /// The presentation fields that are not 0.
    fields: BTreeMap<FieldId, f32>,
    is_projectile: bool,
    zone: Option<ZoneInstance>,
    drop: Option<ItemDrop<'a>>,
}

/// A stat's value, or what a resource holds.
#[derive(Serialize)]
pub(crate) struct Stat {
    value: f32,
    /// The most that it can hold, if it is a resource.
    max: Option<f32>,
}

/// An ability that an actor has.
#[derive(Serialize)]
struct HeldAbility {
    ability: AbilityId,
    /// The input that it declares.
    input: Option<InputId>,
    #[serde(flatten)]
    readiness: Readiness,
}

impl<'a> Actor<'a> {
    pub(crate) fn of(actor: ActorRef<'a>, rules: &'a Rules, arena: &Arena) -> Self {
        let (id, abilities) = (actor.id(), actor.abilities().collect::<BTreeSet<_>>());
        let held = |ability: AbilityId| {
            let (input, readiness) = (rules[ability].input(), actor.readiness(ability).ok()?);
            Some(HeldAbility { ability, input, readiness })
        };
        let field = |(field, _)| Some((field, actor.field(field).ok().filter(|&it| it != 0.0)?));
        Self {
            id,
            archetype: actor.archetype(),
            model: rules[actor.archetype()].model(),
            is_alive: actor.is_alive(),
            owner: actor.owner(),
            player: actor.player(),
            faction: actor.faction(),
            pose: actor.pose().or_else(|| arena.pose(id, 0)),
            radius: arena.radius(id),
            velocity: actor.projectile_velocity().or_else(|| arena.velocity(id)),
            health: actor.health_stat().and_then(|health| Stat::of(actor, health)),
            tags: actor.tags().collect(),
            effects: actor.effects().collect(),
            abilities: abilities.into_iter().filter_map(held).collect(),
            running: actor.running().collect(),
            telegraphs: actor.telegraphs().collect(),
            equipment: actor.equipment().collect(),
            fields: rules.declared::<FieldDef>().filter_map(field).collect(),
            is_projectile: actor.projectile_velocity().is_some(),
            zone: actor.as_zone(),
            drop: actor.as_drop(),
        }
    }
}

impl Stat {
    pub(crate) fn of(actor: ActorRef<'_>, stat: StatId) -> Option<Self> {
        Some(Self { value: actor.stat(stat).ok()?, max: actor.maximum(stat).ok() })
    }
}
