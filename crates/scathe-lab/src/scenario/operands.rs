//! What commands take, beside names and numbers: hits, stacks, presses and values.

use scathe_core::*;
use scathe_data::{Decoder, Map, Node, Shape, Value};

use super::{Actor, Place, Ticks};

/// A stack that is written out, or one that an actor has come by.
#[derive(Debug)]
pub(crate) enum StackDef {
    Written(ItemStack),
    /// The latest that a command gave it.
    Received,
    Worn(SlotId),
}

impl Schema for StackDef {
    fn shape() -> Shape {
        const OWN: Shape =
            Shape::Form { name: "an actor's stack", written: "`Received` or `Worn(\"slot\")`" };
        Shape::Either(&[ItemStack::shape, || OWN])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match node.unwrap_named("Worn") {
            Some(slot) => SlotId::decode(slot, cx).map(Self::Worn),
            None if node.is_bare("Received") => Some(Self::Received),
            None => ItemStack::decode(node, cx).map(Self::Written),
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
