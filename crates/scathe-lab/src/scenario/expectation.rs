//! Steps that say what must be so.

use scathe_core::{AbilityId, EffectId, EnchantmentId, Formula, InputId, ProcId, Refusal};
use scathe_data::{Code, Decoder, Node, Schema, Shape, hint};

use super::{Actor, Amount, CommandDef, Pattern, Place, StackDef};
use crate::journal::{self, Kind};

/// Something that must be so.
#[derive(Debug, Schema)]
pub(crate) enum Expectation {
    /// The formula is not 0.
    Expect { formula: Claim },
    /// The formula is near the value.
    ExpectNear {
        formula: Claim,
        value: f32,
        #[schema(min = 0)]
        within: Option<f32>,
    },
    /// The command is refused.
    ExpectRefused { command: CommandDef, reason: Option<Refusal> },
    /// The latest hit that `to`, `by` and `damage_type` select has the other fields.
    #[schema(around = Self::hit)]
    ExpectHit(Pattern),
    /// The latest application that `actor`, `by` and `effect` select has the other fields.
    #[schema(around = Self::applied)]
    ExpectApplied(Pattern),
    /// That many happenings fit the pattern.
    ExpectCount { of: Pattern, count: Amount },
    /// A field of the happenings that fit the pattern adds up to the total.
    #[schema(check = Self::check_total)]
    ExpectTotal { of: Pattern, field: String, total: Amount },
    /// The actor's latest attempt was stopped for the reason, or with none, passed.
    #[schema(check = Self::check_attempt)]
    ExpectWhy {
        actor: Actor,
        ability: Option<AbilityId>,
        proc: Option<ProcId>,
        reason: Option<Refusal>,
        found: Option<Amount>,
        limit: Option<Amount>,
    },
    /// The actor's feet are near the place.
    ExpectAt {
        actor: Actor,
        at: Place,
        #[schema(default = "0.05", min = 0)]
        within: f32,
    },
    /// The actor has an instance of the effect that fits the other fields.
    ExpectEffect {
        actor: Actor,
        effect: EffectId,
        #[schema(flatten)]
        instance: InstancePattern,
    },
    /// The actor's ledger has a row that fits the other fields.
    ExpectLedger {
        actor: Actor,
        #[schema(flatten)]
        row: RowPattern,
    },
    /// What a hotbar would show of the actor's ability fits the other fields.
    ExpectAbility {
        actor: Actor,
        ability: AbilityId,
        target: Option<Actor>,
        point: Option<Place>,
        #[schema(flatten)]
        state: AbilityPattern,
    },
    /// A press of the input starts the ability, or with none, nothing.
    ExpectBound { actor: Actor, input: InputId, ability: Option<AbilityId> },
    /// The actor's tooltip of something fits the other fields.
    ExpectTooltip {
        actor: Actor,
        of: DescribedDef,
        #[schema(default = r#""en""#)]
        language: String,
        #[schema(flatten)]
        tooltip: TooltipPattern,
    },
}

/// What a tooltip is for.
#[derive(Debug, Schema)]
pub(crate) enum DescribedDef {
    /// An ability, as the actor would use it.
    Ability { ability: AbilityId },
    /// An effect, as the actor would apply it to themselves.
    Effect { effect: EffectId },
    /// The actor's oldest instance of an effect.
    Instance { effect: EffectId },
    /// A stack.
    Item { stack: StackDef },
    /// One enchantment of a stack.
    Enchantment { stack: StackDef, enchantment: EnchantmentId },
}

impl Expectation {
    fn hit(
        node: &Node,
        cx: &mut Decoder<'_>,
        _: impl Fn(&Node, &mut Decoder<'_>) -> Option<Self>,
    ) -> Option<Self> {
        Pattern::of_kind(&journal::HIT, node, cx).map(Self::ExpectHit)
    }

    fn applied(
        node: &Node,
        cx: &mut Decoder<'_>,
        _: impl Fn(&Node, &mut Decoder<'_>) -> Option<Self>,
    ) -> Option<Self> {
        Pattern::of_kind(&journal::EFFECT_APPLIED, node, cx).map(Self::ExpectApplied)
    }

    fn check_total(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        let Self::ExpectTotal { of, field, .. } = self else { return };
        if !of.kind.numbers().any(|name| name == field) {
            let message = format!("`{}` has no number called `{field}`", of.kind.name);
            let at = node.field("field").unwrap_or(node.item(1));
            cx.fail::<()>(Code::UnknownField, at, message, hint(field, of.kind.numbers()));
        }
    }

    fn check_attempt(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if matches!(self, Self::ExpectWhy { ability, proc, .. } if ability.is_some() == proc.is_some())
        {
            cx.invalid(node, "it is unclear which attempt is meant", "write `ability` or `proc`");
        }
    }
}

macro_rules! patterns {
    ($($(#[$doc:meta])* $type:ident: $kind:expr, $name:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub(crate) struct $type(pub Pattern);

        impl Schema for $type {
            fn shape() -> Shape {
                Shape::Form { name: $name, written: "fields by name" }
            }

            fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
                let kind: &'static Kind = &$kind;
                Pattern::of_kind(kind, node, cx).map(Self)
            }
        }
    )*};
}

patterns! {
    /// What is asked of an effect's instance.
    InstancePattern: journal::INSTANCE, "an effect's instance";
    /// What is asked of a row of a ledger.
    RowPattern: journal::LEDGER_ROW, "a row of a ledger";
    /// What is asked of an actor's ability.
    AbilityPattern: journal::ABILITY_STATE, "an ability's state";
    /// What is asked of a tooltip.
    TooltipPattern: journal::TOOLTIP, "a tooltip";
}

/// A formula, with its shorthand so that a failure can show what it compared.
#[derive(Debug)]
pub(crate) struct Claim {
    pub formula: Formula,
    pub shorthand: Option<String>,
}

impl Schema for Claim {
    fn shape() -> Shape {
        Formula::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let shorthand = node.as_str().map(str::to_owned);
        Some(Self { formula: Formula::decode(node, cx)?, shorthand })
    }
}
