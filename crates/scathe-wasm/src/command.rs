//! Commands as JavaScript writes them.
//!
//! Most are the core's own. Those that Rust puts together with a builder have a record here, in
//! which all that the builder need not be told may be left out.

use std::collections::BTreeMap;

use scathe_core::*;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::json::{self, Result};
use crate::ts;

/// A change to a world.
#[derive(Deserialize)]
enum Command {
    /// Spawns an actor with no body. `World.spawn` gives it one too.
    Spawn(SpawnCommand),
    /// Applies an effect.
    Apply(ApplyCommand),
    /// Lands a hit.
    Hit(HitCommand),
    /// Heals.
    Heal(HealCommand),
    /// Reports an impact.
    Impact {
        actor: ActorId,
        kind: ImpactKind,
        speed: f32,
        energy: Option<f32>,
        by: Option<ActorId>,
    },
    /// Sets off an explosion.
    Explode(ExplodeCommand),
    /// Puts a stack in a slot.
    Equip { actor: ActorId, slot: SlotId, stack: Stack },
    /// Starts an ability.
    Activate(ActivateCommand),
    /// Takes a player's input for one of their ticks.
    Input(InputCommand),
    /// Places a zone.
    PlaceZone(PlaceZoneCommand),
    /// Tells an actor's procs of one of the game's own events.
    Raise { actor: ActorId, event: GameEventId, by: Option<ActorId>, values: Option<Numbers> },
    /// Plays a cue.
    Cue(CueCommand),
    /// Drops a stack for anybody, for some ticks or for good.
    DropStack { stack: Stack, at: Vec3, ticks: Option<u32> },
}

const OWN: [&str; 13] = [
    "Spawn",
    "Apply",
    "Hit",
    "Heal",
    "Impact",
    "Explode",
    "Equip",
    "Activate",
    "Input",
    "PlaceZone",
    "Raise",
    "Cue",
    "DropStack",
];

/// Reads `{type: "Kill", actor}`, inside [`Rules::by_name`].
pub(crate) fn read(command: &ts::Command) -> Result<scathe_core::Command> {
    let mut fields: Map<String, Value> = json::read(command)?;
    let Some(Value::String(name)) = fields.remove("type") else {
        return Err(json::misuse("a command needs a `type`, such as \"Hit\""));
    };
    let is_own = OWN.contains(&name.as_str());
    let variant = Value::Object(Map::from_iter([(name, fields.into())]));
    if is_own { json::decode::<Command>(&variant)?.build() } else { json::decode(&variant) }
}

impl Command {
    fn build(self) -> Result<scathe_core::Command> {
        use scathe_core::Command as Core;
        Ok(match self {
            Self::Spawn(it) => it.build().into(),
            Self::Apply(it) => it.build().into(),
            Self::Hit(it) => it.build().into(),
            Self::Heal(it) => it.build().into(),
            Self::Impact { actor, kind, speed, energy, by } => {
                Impact::new(actor, kind, speed).by(by).each(energy, Impact::with_energy).into()
            }
            Self::Explode(it) => it.build().into(),
            Self::Equip { actor, slot, stack } => {
                Core::Equip { actor, slot, stack: stack.build()? }
            }
            Self::Activate(it) => it.build().into(),
            Self::Input(it) => it.build().into(),
            Self::PlaceZone(it) => it.build().into(),
            Self::Raise { actor, event, by, values } => Core::Raise {
                actor,
                event,
                by,
                values: Values::new().numbers(values, Values::with),
            },
            Self::Cue(it) => it.build().into(),
            Self::DropStack { stack, at, ticks } => {
                Core::DropStack { stack: stack.build()?, at, ticks }
            }
        })
    }
}

/// Numbers by name.
type Numbers = BTreeMap<String, f32>;

/// Tells a builder only what was given.
trait Building: Sized {
    fn each<T>(self, given: impl IntoIterator<Item = T>, tell: fn(Self, T) -> Self) -> Self {
        given.into_iter().fold(self, tell)
    }

    fn when(self, is_given: bool, tell: fn(Self) -> Self) -> Self {
        if is_given { tell(self) } else { self }
    }

    fn numbers(self, given: Option<Numbers>, tell: fn(Self, &str, f32) -> Self) -> Self {
        given.iter().flatten().fold(self, |it, (name, &value)| tell(it, name, value))
    }
}

impl<T> Building for T {}

/// A new actor.
#[derive(Deserialize)]
pub(crate) struct SpawnCommand {
    archetype: ArchetypeId,
    owner: Option<ActorId>,
    /// The player whose own actor it is.
    player: Option<PlayerId>,
    /// In place of its archetype's.
    faction: Option<FactionId>,
    /// The game's lasting number for it, from which its chance derives.
    durable_id: Option<u64>,
    /// The ticks after which it is despawned.
    lasts: Option<u32>,
    /// Its `core:level`.
    level: Option<f32>,
    /// The bases of stats, or where resources start.
    #[serde(default)]
    stats: BTreeMap<StatId, f32>,
    /// Tags for its archetype's variants to read.
    #[serde(default)]
    context_tags: Vec<TagId>,
}

impl SpawnCommand {
    pub(crate) fn build(self) -> Spawn {
        (Spawn::new(self.archetype).owned_by(self.owner))
            .each(self.player, Spawn::played_by)
            .each(self.faction, Spawn::in_faction)
            .each(self.durable_id, Spawn::with_durable_id)
            .each(self.lasts, Spawn::lasting)
            .each(self.level, Spawn::at_level)
            .each(self.stats, |spawn, (stat, value)| spawn.with_stat(stat, value))
            .each(self.context_tags, Spawn::tagged)
    }
}

/// An effect for an actor.
#[derive(Deserialize)]
struct ApplyCommand {
    target: ActorId,
    effect: EffectId,
    by: Option<ActorId>,
    level: Option<f32>,
    stacks: Option<u16>,
    /// In place of the effect's own duration.
    ticks: Option<u32>,
    values: Option<Numbers>,
}

impl ApplyCommand {
    fn build(self) -> Application {
        (Application::new(self.target, self.effect).by(self.by))
            .each(self.level, Application::at_level)
            .each(self.stacks, Application::stacks)
            .each(self.ticks, Application::lasting)
            .numbers(self.values, Application::with)
    }
}

/// A hit that is still to land.
#[derive(Deserialize)]
pub(crate) struct HitCommand {
    target: ActorId,
    damage_type: DamageTypeId,
    amount: f32,
    by: Option<ActorId>,
    /// An actor that carries it, such as a projectile.
    through: Option<ActorId>,
    level: Option<f32>,
    delivery: Option<Delivery>,
    /// In place of its damage type's.
    element: Option<ElementId>,
    /// Further amounts, by element.
    #[serde(default)]
    elements: BTreeMap<ElementId, f32>,
    #[serde(default)]
    context_tags: Vec<TagId>,
    point: Option<Vec3>,
    region: Option<TagId>,
    /// Whether it is critical. Left out, that is rolled.
    critical: Option<bool>,
    weak_spot_bonus: Option<f32>,
    /// In m/s.
    knockback: Option<f32>,
    /// What it adds to each of the victim's meters.
    #[serde(default)]
    meters: BTreeMap<StatId, f32>,
    pipeline: Option<PipelineId>,
    values: Option<Numbers>,
}

impl HitCommand {
    pub(crate) fn build(self) -> Hit {
        (Hit::new(self.target, self.damage_type, self.amount).by(self.by))
            .each(self.through, Hit::through)
            .each(self.level, Hit::at_level)
            .each(self.delivery, Hit::delivered)
            .each(self.element, Hit::of_element)
            .each(self.elements, |hit, (element, amount)| hit.plus(element, amount))
            .each(self.context_tags, Hit::tagged)
            .each(self.point, Hit::at)
            .each(self.region, Hit::on)
            .when(self.critical == Some(true), Hit::critical)
            .when(self.critical == Some(false), Hit::never_critical)
            .each(self.weak_spot_bonus, Hit::with_weak_spot_bonus)
            .each(self.knockback, Hit::with_knockback)
            .each(self.meters, |hit, (meter, charge)| hit.charging(meter, charge))
            .each(self.pipeline, Hit::through_pipeline)
            .numbers(self.values, Hit::with)
    }
}

/// A heal that is still to land.
#[derive(Deserialize)]
struct HealCommand {
    target: ActorId,
    amount: f32,
    by: Option<ActorId>,
    /// What it restores, in place of health.
    resource: Option<StatId>,
    #[serde(default)]
    tags: Vec<TagId>,
}

impl HealCommand {
    fn build(self) -> Heal {
        (Heal::new(self.target, self.amount).by(self.by))
            .each(self.resource, Heal::restoring)
            .each(self.tags, Heal::tagged)
    }
}

/// An explosion at a point.
#[derive(Deserialize)]
struct ExplodeCommand {
    explosion: ExplosionId,
    point: Vec3,
    by: Option<ActorId>,
    level: Option<f32>,
    spares: Option<ActorId>,
}

impl ExplodeCommand {
    fn build(self) -> Explosion {
        (Explosion::new(self.explosion, self.point).by(self.by).sparing(self.spares))
            .each(self.level, Explosion::at_level)
    }
}

/// Some of one kind of item: a new stack, or one as the world gave it.
#[derive(Deserialize)]
struct Stack {
    item: ItemId,
    /// 1 if left out.
    count: Option<u32>,
    level: Option<f32>,
    values: Option<Numbers>,
    /// The level of each.
    #[serde(default)]
    enchantments: BTreeMap<EnchantmentId, u16>,
    /// What a stack that came from the world carries.
    #[serde(default)]
    data: Vec<Value>,
}

impl Stack {
    fn build(self) -> Result<ItemStack> {
        let count = self.count.unwrap_or(1);
        let given = serde_json::json!({ "item": self.item, "count": count, "data": self.data });
        Ok((json::decode::<ItemStack>(&given)?)
            .each(self.level, ItemStack::at_level)
            .each(self.enchantments, |stack, (it, level)| stack.enchanted(it, level))
            .numbers(self.values, ItemStack::with))
    }
}

/// A request for an ability.
#[derive(Deserialize)]
struct ActivateCommand {
    actor: ActorId,
    ability: AbilityId,
    target: Option<ActorId>,
    point: Option<Vec3>,
    /// Whether it is held until `Release`.
    #[serde(default)]
    held: bool,
    /// The ticks for which it is held.
    hold: Option<u32>,
    /// How many ticks behind the world its player sees others.
    rewind: Option<u32>,
    values: Option<Numbers>,
}

impl ActivateCommand {
    fn build(self) -> Activation {
        (Activation::new(self.actor, self.ability).at(self.target))
            .each(self.point, Activation::at_point)
            .when(self.held, Activation::held)
            .each(self.hold, Activation::held_for)
            .each(self.rewind, Activation::rewound)
            .numbers(self.values, Activation::with)
    }
}

/// What a player holds. What they did not hold in their last frame is pressed.
#[derive(Deserialize)]
struct InputCommand {
    actor: ActorId,
    /// Later than that of their last frame.
    tick: Tick,
    held: Vec<HeldInput>,
    /// How many ticks behind the world they see others.
    rewind: Option<u32>,
}

/// An input that is held, and what a press of it aims at.
#[derive(Deserialize)]
pub(crate) struct HeldInput {
    pub input: InputId,
    pub target: Option<ActorId>,
    pub point: Option<Vec3>,
}

impl InputCommand {
    fn build(self) -> InputFrame {
        let hold = |frame: InputFrame, HeldInput { input, target, point }| match (target, point) {
            (None, None) => frame.holding(input),
            _ => frame.aiming(input, target, point),
        };
        (InputFrame::new(self.actor, self.tick))
            .each(self.held, hold)
            .each(self.rewind, InputFrame::rewound)
    }
}

/// A zone at a point.
#[derive(Deserialize)]
struct PlaceZoneCommand {
    zone: ZoneId,
    point: Vec3,
    facing: Option<Vec3>,
    by: Option<ActorId>,
    level: Option<f32>,
    values: Option<Numbers>,
}

impl PlaceZoneCommand {
    fn build(self) -> Placing {
        let values = Values::new().numbers(self.values, Values::with);
        (Placing::new(self.zone, self.point).by(self.by).with_values(values))
            .each(self.facing, Placing::facing)
            .each(self.level, Placing::at_level)
    }
}

/// A cue to play.
#[derive(Deserialize)]
struct CueCommand {
    cue: CueId,
    by: Option<ActorId>,
    on: Option<ActorId>,
    point: Option<Vec3>,
    /// How far it carries, in metres.
    range: Option<f32>,
    values: Option<Numbers>,
}

impl CueCommand {
    fn build(self) -> Cue {
        let values = Values::new().numbers(self.values, Values::with);
        (Cue::new(self.cue).by(self.by).on(self.on).with_values(values))
            .each(self.point, Cue::at)
            .each(self.range, Cue::within)
    }
}
