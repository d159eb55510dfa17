//! What damage is: its types, its elements and the formulas that types share.

use scathe_data::{Code, Decoder, Id, Node, Record, Schema};

use crate::TagId;
use crate::effects::Decode;
use crate::formulas::{Defaults, Number, declaring};
use crate::stats::PlainStat;

/// A way of being hurt, such as a rifle's bullet or lava.
#[derive(Debug, Schema)]
pub struct DamageTypeDef {
    /// Tags that each of its hits has: its kinds, such as `core:damage.fire`, and what it bypasses.
    pub(crate) tags: Vec<TagId>,
    /// Its element, unless a hit names another.
    #[schema(default = r#""core:physical""#)]
    pub(crate) element: ElementId,
    /// The formula that the stages `Gather` and `Mitigate` follow.
    #[schema(default = r#""core:basic""#)]
    pub(crate) formula: Id<DamageFormulaDef>,
    /// The speed in m/s at which it knocks back a body of weight 1, unless a hit says otherwise.
    #[schema(default = "0")]
    pub(crate) knockback: f32,
    /// Conversions of its own, which come before the attacker's.
    pub(crate) conversions: Vec<super::Conversion>,
}

/// A damage type's id.
pub type DamageTypeId = Id<DamageTypeDef>;

impl Record for DamageTypeDef {
    const REGISTRY: &'static str = "damage_types";
    const NOUN: &'static str = "damage type";
    const EXTENDS: bool = true;
}

impl DamageTypeDef {
    /// The tags that each of its hits has.
    pub fn tags(&self) -> &[TagId] {
        &self.tags
    }
}

/// One of the parts that a hit's amount is counted in. There can be 64.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub struct ElementDef {
    /// Its place among the elements. Damage converts only to a later one.
    #[schema(default = "0")]
    pub(crate) order: i32,
    /// Tags that damage has while it is of this element.
    pub(crate) tags: Vec<TagId>,
    /// The victim's stat that holds the share of it that a `Basic` formula takes away.
    pub(crate) resist_stat: Option<PlainStat>,
}

/// An element's id.
pub type ElementId = Id<ElementDef>;

impl Record for ElementDef {
    const REGISTRY: &'static str = "elements";
    const NOUN: &'static str = "element";
}

impl ElementDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        let id: Option<ElementId> = cx.catalog().keys().id(cx.record_key());
        if id.is_some_and(|id| id.index() == u64::BITS as usize) {
            cx.fail::<()>(
                Code::Limit,
                node,
                "there are more than 64 elements",
                "use tags for kinds of damage",
            );
        }
    }
}

/// How an amount is built up from the attacker, and cut down by the victim.
#[derive(Debug, Schema)]
#[schema(context = "damage", around = Self::around)]
pub(crate) struct DamageFormulaDef {
    /// The values that it reads from hits, each with its default.
    #[schema(name = "values")]
    _values: Defaults,
    /// The formula.
    pub kind: FormulaKind,
}

impl Record for DamageFormulaDef {
    const REGISTRY: &'static str = "damage_formulas";
    const NOUN: &'static str = "damage formula";
}

impl DamageFormulaDef {
    fn around(node: &Node, cx: &mut Decoder<'_>, decode: Decode<Self>) -> Option<Self> {
        declaring(node, cx, decode)
    }
}

/// A damage formula.
#[derive(Debug, Schema)]
pub(crate) enum FormulaKind {
    /// Armour scales every element, and each element's resistance its own.
    Basic(Armour),
    /// Two formulas over `v.damage_amount`. They read `v.critical` and apply a crit themselves.
    Expression {
        /// Runs once on the total, which is then shared among the elements as before.
        gather: Option<Number>,
        /// Runs for each element.
        mitigate: Option<Number>,
    },
}

/// Armour that lets k / (k + armour) of a hit through, unless that has `core:damage.bypass_armour`.
#[derive(Debug, Schema)]
pub(crate) struct Armour {
    /// The victim's stat. The armour of the region that is hit is added to it.
    #[schema(default = r#""core:armour""#)]
    pub stat: PlainStat,
    /// The armour that halves a hit.
    #[schema(default = "100", above = 0)]
    pub k: Number,
}
