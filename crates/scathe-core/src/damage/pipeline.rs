//! Pipelines as content writes them.

use scathe_data::{Decoder, Id, Node, Record, Schema};

use super::hooks::HookStage;
use super::kinds::Armour;
use crate::actions::Actions;
use crate::actors::Interest;
use crate::chance::Site;
use crate::effects::Decode;
use crate::extensions::Native;
use crate::formulas::{Condition, Defaults, Number, declaring};
use crate::stats::{Resource, Rounding};
use crate::{Duration, EffectId, NativeStage, TagId, TagQuery};

/// The stages that a hit goes through, in order.
#[derive(Debug, Schema)]
#[schema(context = "damage", around = Self::around, check = Self::check)]
pub struct PipelineDef {
    /// The values that it reads from hits, each with its default.
    #[schema(name = "values")]
    _values: Defaults,
    /// The stages.
    #[schema(required)]
    pub(super) stages: Vec<Stage>,
}

/// A pipeline's id.
pub type PipelineId = Id<PipelineDef>;

impl Record for PipelineDef {
    const REGISTRY: &'static str = "pipelines";
    const NOUN: &'static str = "pipeline";
    const EXTENDS: bool = true;
}

impl PipelineDef {
    pub(crate) fn has_gate(&self) -> bool {
        self.stages.iter().any(|stage| matches!(stage.kind, StageKind::Gate))
    }

    fn around(node: &Node, cx: &mut Decoder<'_>, decode: Decode<Self>) -> Option<Self> {
        declaring(node, cx, decode)
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        let applies = self.stages.iter().position(|stage| matches!(stage.kind, StageKind::Apply));
        for (at, stage) in self.stages.iter().enumerate().skip(applies.unwrap_or(usize::MAX)) {
            if stage.has_bounds() || !(Some(at) == applies || stage.kind.can_follow_apply()) {
                let message = format!("`{}` comes too late to change the hit", stage.name);
                cx.invalid(
                    node.at("stages").item(at),
                    message,
                    "make the change in a stage before `Apply`",
                );
            }
        }
        let acts = |stage: &Stage| {
            use StageKind::*;
            matches!(
                stage.kind,
                Pool { .. }
                    | Meters
                    | Knockback { .. }
                    | Do { .. }
                    | Stop
                    | Cancel
                    | Refuse
                    | Native(_)
            )
        };
        if applies.is_none() && !self.stages.iter().any(acts) {
            cx.invalid(
                node.at("stages"),
                "a hit would come through this and do nothing",
                "add `Apply`",
            );
        }
    }
}

/// One step of a pipeline. `v.damage_amount` is the amount as it stands.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub(super) struct Stage {
    /// What a trace calls it. Left out, its kind.
    #[schema(name = "name", default)]
    pub name: String,
    /// Each element of a hit whose tags match goes round it.
    pub unless: Option<TagQuery>,
    /// It runs only if this holds.
    pub when: Option<Condition>,
    /// Tags that a hit gets once it has been through.
    pub marks: Vec<TagId>,
    /// How the amount of each element is rounded afterwards.
    pub round: Option<Rounding>,
    /// The least that the amount is afterwards.
    pub at_least: Option<Number>,
    /// The most that it is.
    pub at_most: Option<Number>,
    #[schema(flatten)]
    pub kind: StageKind,
    #[schema(skip)]
    pub site: Site,
    /// Whether it has nothing but its kind.
    #[schema(skip)]
    pub is_bare: bool,
    /// It does nothing to a hit that has none of this.
    #[schema(skip)]
    pub concerns: Interest,
}

impl Stage {
    fn has_bounds(&self) -> bool {
        self.round.is_some() || self.at_least.is_some() || self.at_most.is_some()
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        self.site = Site::here(cx);
        if self.name.is_empty() {
            self.name = node.name().map(|name| name.text.to_string()).unwrap_or_default();
        }
        let has_gates = self.unless.is_some() || self.when.is_some();
        self.is_bare = !has_gates && !self.has_bounds() && self.marks.is_empty();
        self.concerns = if self.is_bare { self.kind.concerns() } else { Interest::ANY_HIT };
        if let StageKind::Hooks(stage) = self.kind
            && ![HookStage::Gather, HookStage::Mitigate, HookStage::PreApply].contains(&stage)
        {
            cx.invalid(
                node,
                "these hooks run by themselves",
                "name `Gather`, `Mitigate` or `PreApply`",
            );
        }
    }
}

/// What a stage does.
#[derive(Debug, Schema)]
#[schema(name = "Stage")]
// A tag of its own is read at once, where one packed into a field must be worked out.
#[repr(u8)]
pub(super) enum StageKind {
    /// Refuses a hit on a body that is invulnerable, or that has `core:state.invulnerable`.
    Gate,
    /// Refuses what the victim or its corpse is immune to, or resists in full.
    Immunity,
    /// Converts between elements, and adds what is gained as extra.
    Convert,
    /// Rolls for a critical hit.
    Crit {
        /// The chance, from 0 to 1.
        #[schema(default = r#""q.stat('source', 'core:crit_chance')""#)]
        chance: Number,
        /// What a critical hit is multiplied by, unless its type's formula is an `Expression`.
        #[schema(default = r#""q.stat('source', 'core:crit_multiplier') ?? 2""#)]
        multiplier: Number,
    },
    /// Runs the first half of the damage type's formula.
    Gather,
    /// Runs the second half of it.
    Mitigate,
    /// Runs the hooks of one stage.
    Hooks(HookStage),
    /// Multiplies by the bonuses that apply: a weak spot, an ambush and any others.
    Bonuses {
        /// How they combine.
        #[schema(default = "Multiply")]
        fold: BonusFold,
        /// The multiplier if the hit has `core:hit.ambush` or its victim `core:state.unaware`.
        ambush: Option<Number>,
        /// More of them.
        others: Vec<Bonus>,
    },
    /// Multiplies each element by a number.
    Scale {
        /// The number.
        by: Number,
    },
    /// Makes the amount what a formula gives.
    Formula {
        /// The formula.
        amount: Number,
        /// Whether it runs for each element, in place of once on the total.
        per_element: bool,
    },
    /// Lets less through for the victim's armour.
    Armour(Armour),
    /// Applies the victim's vulnerabilities, and then its resistances.
    Resist {
        /// How several of a kind combine.
        #[schema(default = "Strongest")]
        fold: ResistFold,
    },
    /// Takes a share from one of the victim's resources, while that lasts.
    Pool {
        /// The resource.
        resource: Resource,
        /// The share, if no class applies. Left out, all of it, or with classes none.
        #[schema(min = 0, max = 1)]
        share: Option<Number>,
        /// The first of these that applies gives the share.
        classes: Vec<PoolClass>,
        /// How what it takes is rounded.
        round_taken: Option<Rounding>,
    },
    /// Lets the victim's wards soak what they can.
    Wards,
    /// For a while after a hit, lets through only what a bigger one has in excess of it.
    HurtWindow {
        /// How long.
        lasts: Duration,
    },
    /// Sets off the first reaction between the hit and an effect on the victim.
    React {
        /// The reactions.
        #[schema(required)]
        reactions: Vec<Reaction>,
    },
    /// Runs the procs that change a hit. Left out, `Apply` runs them, as it does those that only heal in time.
    Procs,
    /// Takes what is left from health, and decides on death.
    Apply,
    /// Puts the hit's charge on the victim's meters.
    Meters,
    /// Asks the host to push the victim away, more slowly the greater its `core:weight`.
    Knockback {
        /// The level speed in m/s. Left out, the hit's own. A hit whose own is set to 0 never pushes.
        speed: Option<Number>,
        /// The upward speed, as a share of that.
        #[schema(default = "0")]
        lift: Number,
    },
    /// Breaks off a wind-up, and staggers, unless the victim has `core:state.steady`.
    Stagger {
        /// When a hit breaks off a wind-up.
        #[schema(
            default = r#"All(["v.damage_amount > 0", ContextTags((none: ["core:delivery.periodic"]))])"#
        )]
        solid: Condition,
        /// A hit whose tags match staggers too.
        #[schema(default = r#""core:hit.heavy""#)]
        heavy: TagQuery,
        /// The effect that staggers.
        #[schema(default = r#""core:staggered""#)]
        effect: EffectId,
    },
    /// Asks the host to hold both sides still for a moment.
    HitStop {
        /// For how long the victim.
        victim: Duration,
        /// For how long the attacker.
        #[schema(default = "0")]
        attacker: Duration,
    },
    /// Offers the hit to the liquid, if the victim has `core:state.in_liquid`.
    Liquid,
    /// Runs actions on the attacker's behalf, such as sending a hit on.
    Do {
        /// The actions.
        #[schema(context = "reaction")]
        actions: Actions,
    },
    /// Does nothing but what any stage can: mark, round and bound.
    Pass,
    /// Ends the pipeline. What it has done stands.
    Stop,
    /// Cancels the hit, which is still shown.
    Cancel,
    /// Refuses the hit, as if it had not happened.
    Refuse,
    /// A stage that another crate adds.
    Native(Native<dyn NativeStage>),
}

impl StageKind {
    fn concerns(&self) -> Interest {
        match self {
            Self::Immunity => Interest::IMMUNITIES | Interest::RESISTANCES,
            Self::Convert => Interest::CONVERSIONS,
            Self::Hooks(stage) => Interest::hooks(*stage),
            Self::Bonuses { ambush: None, others, .. } if others.is_empty() => Interest::REGION,
            Self::Resist { .. } => Interest::RESISTANCES,
            Self::Wards => Interest::WARDS,
            Self::Procs => Interest::INLINE_PROCS,
            Self::Meters => Interest::METERS,
            Self::Knockback { speed: None, .. } => Interest::KNOCKBACK,
            Self::Gate | Self::Liquid => Interest::VICTIM_TAGS,
            _ => Interest::ANY_HIT,
        }
    }

    fn can_follow_apply(&self) -> bool {
        if let Self::React { reactions } = self {
            return reactions.iter().all(|reaction| reaction.multiplier.as_constant() == Some(1.0));
        }
        matches!(
            self,
            Self::Meters
                | Self::Knockback { .. }
                | Self::Stagger { .. }
                | Self::HitStop { .. }
                | Self::Liquid
                | Self::Do { .. }
                | Self::Pass
                | Self::Stop
                | Self::Native(_)
        )
    }
}

/// How bonuses combine.
#[derive(Clone, Copy, Debug, Schema)]
pub(super) enum BonusFold {
    /// ×3 and ×2 give ×6.
    Multiply,
    /// ×3 and ×2 give ×5.
    AddMultipliers,
    /// ×3 and ×2 give ×4.
    AddBonuses,
}

impl BonusFold {
    pub(super) fn combine(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Multiply => a * b,
            Self::AddMultipliers => a + b,
            Self::AddBonuses => a + b - 1.0,
        }
    }
}

/// A multiplier for some hits.
#[derive(Debug, Schema)]
pub(super) struct Bonus {
    /// For which.
    pub when: Condition,
    /// The multiplier.
    pub multiplier: Number,
}

/// How resistances combine, and vulnerabilities.
#[derive(Clone, Copy, Debug, Schema)]
pub(super) enum ResistFold {
    /// The one that changes the hit most is the only one.
    Strongest,
    /// Their percentages multiply, and then their flat amounts add.
    Multiply,
}

/// A class of armour, or of any other pool.
#[derive(Debug, Schema)]
pub(super) struct PoolClass {
    /// When it applies.
    pub when: Condition,
    /// The share of a hit that it takes.
    #[schema(min = 0, max = 1)]
    pub share: Number,
}

/// What happens when a kind of hit meets an effect.
#[derive(Debug, Schema)]
pub(super) struct Reaction {
    /// The hit's tags must match.
    pub hit: TagQuery,
    /// So must the asset tags of an effect on the victim.
    pub effect: TagQuery,
    /// Whether that effect ends.
    #[schema(default = "true")]
    pub consumes: bool,
    /// What the hit is multiplied by. `v.stacks` are the effect's.
    #[schema(default = "1")]
    pub multiplier: Number,
    /// Tags that the hit gets.
    pub marks: Vec<TagId>,
    /// What else happens, on the attacker's behalf.
    #[schema(context = "reaction")]
    pub actions: Option<Actions>,
}
