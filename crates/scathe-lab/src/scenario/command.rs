//! Steps that are commands to the world.

use scathe_core::*;
use scathe_data::{Decoder, Map, Node, Shape, Value};

use super::{Actor, ActorDef, Label, Place, Ticks};

/// A command, with actors by name.
#[derive(Debug, Schema)]
pub(crate) enum CommandDef {
    /// Spawns an actor and gives it a body.
    Spawn(ActorDef),
    /// Takes an actor out of the world, with no death.
    Despawn { actor: Actor },
    /// Takes an actor's record, despawns it and spawns it from the record.
    Respawn { actor: Actor },
    /// Gives an actor an owner, or none.
    SetOwner { actor: Actor, owner: Option<Actor> },
    /// Makes an actor a player's own, or nobody's.
    SetPlayer { actor: Actor, player: Option<u64> },
    /// Puts an actor in a faction, or in none.
    SetFaction { actor: Actor, faction: Option<FactionId> },
    /// Sets how an actor regards another, for a time or for good.
    SetRelation { actor: Actor, towards: Actor, relation: Option<Relation>, ticks: Option<Ticks> },
    /// Gives an actor one more count of a tag.
    GrantTag { actor: Actor, tag: TagId },
    /// Takes back one count.
    RevokeTag { actor: Actor, tag: TagId },
    /// Sets a stat's base, or goes back to the usual one.
    SetBase { actor: Actor, stat: StatId, value: Option<f32> },
    /// Adds to a stat's base.
    ChangeBase { actor: Actor, stat: StatId, change: f32 },
    /// Adds a modifier.
    AddModifier { actor: Actor, stat: StatId, op: ModOp, value: f32, label: Option<Label> },
    /// Gives an actor an ability.
    GrantAbility {
        actor: Actor,
        ability: AbilityId,
        #[schema(default = "1")]
        level: f32,
        label: Option<Label>,
    },
    /// Takes back the modifier or ability that was last given this label.
    Revoke { label: Label },
    /// Sets a resource.
    SetResource { actor: Actor, stat: StatId, value: f32, by: Option<Actor> },
    /// Adds to a resource or spends from it.
    ChangeResource { actor: Actor, stat: StatId, change: f32, by: Option<Actor> },
    /// Applies an effect.
    ApplyEffect {
        to: Actor,
        effect: EffectId,
        by: Option<Actor>,
        #[schema(default = "1")]
        level: f32,
        #[schema(default = "1")]
        stacks: u16,
        ticks: Option<Ticks>,
        values: ValuesDef,
    },
    /// Removes some stacks of effects, or all. Write `effect` or `tag`.
    #[schema(check = Self::check_effects)]
    RemoveEffect {
        from: Actor,
        effect: Option<EffectId>,
        stacks: Option<u16>,
        by: Option<Actor>,
        tag: Option<TagId>,
    },
    /// Brings the end of effects nearer. Write `effect` or `tag`.
    #[schema(check = Self::check_effects)]
    Shorten {
        actor: Actor,
        ticks: Ticks,
        effect: Option<EffectId>,
        by: Option<Actor>,
        tag: Option<TagId>,
    },
    /// Puts off the end of effects. Write `effect` or `tag`.
    #[schema(check = Self::check_effects)]
    Lengthen {
        actor: Actor,
        ticks: Ticks,
        effect: Option<EffectId>,
        by: Option<Actor>,
        tag: Option<TagId>,
    },
    /// Moves one of an actor's clocks on by a step.
    AdvanceClock { actor: Actor, clock: ClockId },
    /// Lands a hit.
    Hit(HitDef),
    /// Works out what a hit would do, and changes nothing.
    Preview(HitDef),
    /// Heals.
    Heal { to: Actor, amount: f32, by: Option<Actor>, resource: Option<StatId>, tags: Vec<TagId> },
    /// Kills, whatever protects the victim.
    Kill { actor: Actor, by: Option<Actor> },
    /// Brings the dead back with a share of their health.
    Revive {
        actor: Actor,
        #[schema(default = "1")]
        fraction: f32,
    },
    /// Reports an impact.
    Impact {
        actor: Actor,
        kind: ImpactKind,
        speed: f32,
        energy: Option<f32>,
        by: Option<Actor>,
        from_blast: bool,
    },
    /// Sets off an explosion.
    Explode {
        explosion: ExplosionId,
        at: Place,
        by: Option<Actor>,
        credit: Option<u64>,
        spares: Option<Actor>,
        #[schema(default = "1")]
        level: f32,
    },
    /// Puts a stack in a slot.
    Equip { actor: Actor, slot: SlotId, item: ItemStack },
    /// Empties a slot.
    Unequip { actor: Actor, slot: SlotId },
    /// Uses an item as a coat, a dose or a trap.
    UseItem { actor: Actor, item: ItemId, on: ItemUseDef },
    /// Starts an ability.
    #[schema(check = Self::check_hold)]
    Activate {
        by: Actor,
        ability: AbilityId,
        target: Option<Actor>,
        point: Option<Place>,
        held: bool,
        hold: Option<Ticks>,
        rewind: Option<Ticks>,
        values: ValuesDef,
    },
    /// Sends an input frame, and holds its inputs until `Lift`.
    Press(PressDef),
    /// Sends an input frame without these inputs.
    Lift { actor: Actor, input: Inputs },
    /// Presses, and lifts at once.
    Tap(PressDef),
    /// Lets go of an ability that was started held.
    Release { actor: Actor, ability: AbilityId },
    /// Cancels a running ability.
    Cancel { actor: Actor, ability: AbilityId },
    /// Interrupts a running ability.
    Interrupt { actor: Actor, ability: AbilityId },
    /// Takes time off an ability's cooldown.
    RefundCooldown { actor: Actor, ability: AbilityId, ticks: Ticks },
    /// Gives back every charge of an ability.
    ResetCooldown { actor: Actor, ability: AbilityId },
    /// Says that a wall has stopped an actor's dash.
    ReportWall { actor: Actor },
    /// Places a zone.
    PlaceZone {
        zone: ZoneId,
        at: Place,
        by: Option<Actor>,
        facing: Option<Vec3>,
        #[schema(default = "1")]
        level: f32,
        values: ValuesDef,
    },
    /// Tells an actor's procs of one of the game's own events.
    Raise { actor: Actor, event: GameEventId, by: Option<Actor>, values: ValuesDef },
    /// Plays a cue.
    Cue {
        cue: CueId,
        by: Option<Actor>,
        on: Option<Actor>,
        at: Option<Place>,
        range: Option<f32>,
        values: ValuesDef,
    },
    /// Makes a noise.
    Noise { loudness: f32, by: Option<Actor>, at: Option<Place> },
    /// Sets a presentation field, or resets it.
    SetField { actor: Actor, field: FieldId, value: Option<f32> },
    /// Adds one to a presentation counter.
    BumpCounter { actor: Actor, field: FieldId },
    /// Rolls a loot table and drops what it gives.
    DropLoot { table: LootTableId, from: Actor, by: Option<Actor> },
    /// Drops a stack for anybody.
    DropStack { item: ItemStack, at: Place, ticks: Option<Ticks> },
    /// Makes a drop one player's alone, or anybody's.
    SetVisibleTo { drop: Actor, player: Option<u64> },
    /// Takes a drop.
    PickUp { actor: Actor, drop: Actor },
    /// Opens a container.
    Open { actor: Actor, container: Actor },
}

impl CommandDef {
    fn check_effects(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if let Self::RemoveEffect { effect, by, tag, .. }
        | Self::Shorten { effect, by, tag, .. }
        | Self::Lengthen { effect, by, tag, .. } = self
            && !matches!((effect, by, tag), (Some(_), _, None) | (None, None, Some(_)))
        {
            let help = "write `effect`, with `by` if you like, or else `tag`";
            cx.invalid(node, "it is unclear which effects are meant", help);
        }
    }

    fn check_hold(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if let Self::Activate { held: true, hold: Some(_), .. } = self {
            let help = "write `held` to hold it until `Release`, or `hold` for a time";
            cx.invalid(node.at("hold"), "this is held in two ways", help);
        }
    }
}

/// Damage on its way to a victim.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub(crate) struct HitDef {
    /// The victim.
    pub to: Actor,
    /// The damage.
    pub damage: DamageDef,
    /// The attacker.
    pub by: Option<Actor>,
    /// What carries it, such as a projectile.
    pub through: Option<Actor>,
    /// The player who answers for it.
    pub credit: Option<u64>,
    /// What its pipeline reads as `v.level`.
    #[schema(default = "1")]
    pub level: f32,
    /// Where it lands, or where a blast comes from.
    pub at: Option<Place>,
    /// The part of the body that it touches.
    pub region: Option<TagId>,
    /// Whether it is critical with no roll.
    pub critical: bool,
    /// Whether it is shown even if it is a steady hazard's.
    pub always_announced: bool,
    /// What it is done with.
    pub means: Option<MeansId>,
}

impl HitDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if self.critical && !self.damage.can_crit {
            let help = "remove `critical` or `can_crit`";
            cx.invalid(node.at("critical"), "this damage cannot be critical", help);
        }
    }
}

/// Damage as content writes it, with plain numbers.
#[derive(Debug, Schema)]
pub(crate) struct DamageDef {
    /// Its type.
    pub damage_type: DamageTypeId,
    /// How much, before the victim's pipeline.
    pub base: f32,
    /// The element of `base`. Left out, its type's.
    pub element: Option<ElementId>,
    /// Amounts of other elements.
    pub elements: Map<ElementId, f32>,
    /// Tags that it has beside its type's.
    pub context_tags: Vec<TagId>,
    /// Whether it can be critical.
    #[schema(default = "true")]
    pub can_crit: bool,
    /// How it arrives.
    #[schema(default)]
    pub delivery: Delivery,
    /// What it adds to the multiplier of a weak spot that it finds.
    #[schema(default)]
    pub weak_spot_bonus: f32,
    /// Its knockback speed, in place of its type's.
    pub knockback: Option<f32>,
    /// The charge that it puts on the victim's meters.
    pub meters: Map<StatId, f32>,
    /// The pipeline that it goes through, in place of the victim's.
    pub pipeline: Option<PipelineId>,
    /// Values that a pipeline, a damage formula, a set of hooks or a proc declares.
    pub values: Map<String, f32>,
}

/// What an item is used on.
#[derive(Clone, Copy, Debug, Schema)]
pub(crate) enum ItemUseDef {
    /// It coats what its user has in this slot.
    Coat(SlotId),
    /// This actor takes it.
    Dose(Actor),
    /// It is set here.
    Set(Place),
}

/// Inputs to press.
#[derive(Debug, Schema)]
pub(crate) struct PressDef {
    /// Who presses.
    pub actor: Actor,
    /// One input, or a list.
    pub input: Inputs,
    /// The actor that they are aimed at.
    pub target: Option<Actor>,
    /// The point that they are aimed at.
    pub point: Option<Place>,
    /// How far behind the player sees the world.
    pub rewind: Option<Ticks>,
}

/// One input, or a list.
#[derive(Debug)]
pub(crate) struct Inputs(pub Vec<InputId>);

impl Schema for Inputs {
    fn shape() -> Shape {
        Shape::Either(&[InputId::shape, Vec::<InputId>::shape])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match node.value {
            Value::List(_) => Vec::decode(node, cx).map(Self),
            _ => InputId::decode(node, cx).map(|input| Self(vec![input])),
        }
    }
}

/// Numbers by name.
#[derive(Debug, Default)]
pub(crate) struct ValuesDef(Map<String, f32>);

impl ValuesDef {
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, f32)> {
        self.0.iter().map(|(name, value)| (name.as_str(), *value))
    }

    pub(crate) fn values(&self) -> Values {
        self.entries().fold(Values::new(), |values, (name, value)| values.with(name, value))
    }
}

impl Schema for ValuesDef {
    const OPTIONAL: bool = true;

    fn shape() -> Shape {
        Map::<String, f32>::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        Map::decode(node, cx).map(Self)
    }

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}
