//! Abilities as content writes them.

use scathe_data::{Decoder, Id, Map, Node, Part, Record, Schema};

use super::InputId;
use super::input::InputCommand;
use super::node::Step;
use super::tactics::Choice;
use crate::actions::Actions;
use crate::effects::{Cooldown, Cost, Decode};
use crate::factions::Relations;
use crate::formulas::{Condition, Declarations, Number, ReadsHeld, declaring};
use crate::stats::ModifierDef;
use crate::{Duration, ItemResourceId, MeansDef, MeansId, TagId, TagQuery, Ui};

/// Something that an actor does, such as a swing, a shot or a charge.
#[derive(Debug, Schema)]
#[schema(context = "ability", around = Self::around, check = super::check::ability)]
pub struct AbilityDef {
    /// Tags that describe it, which cancels, triggers and ability modifiers test.
    pub(crate) tags: Vec<TagId>,
    /// It starts only if its caster's tags match.
    pub(super) required: Option<TagQuery>,
    /// It does not start while its caster's tags match.
    pub(super) blocked: Option<TagQuery>,
    /// It starts only if this holds, with what it is aimed at as `target`.
    pub(super) when: Option<Condition>,
    /// Starting it cancels the caster's running abilities whose tags match.
    pub(super) cancels: Option<TagQuery>,
    /// While it runs, its caster cannot start abilities whose tags match.
    pub(super) blocks_while_active: Option<TagQuery>,
    /// Tags that its caster has while it runs.
    pub(super) owned_tags: Vec<TagId>,
    /// What each `Commit` pays, or with none its start: effects' keys, or `(stat: .., amount: ..)`.
    pub(super) costs: Vec<Cost>,
    /// What it takes, whenever it pays its costs, from the resources of the item that grants it, or else of any.
    pub(super) item_costs: Map<ItemResourceId, Number>,
    /// What it starts as it first pays: an effect, or a length of time that `core:cooldown_rate` hurries.
    pub(crate) cooldown: Option<Cooldown>,
    /// How many uses its cooldown allows before it blocks.
    #[schema(min = 1)]
    pub(super) charges: Option<u16>,
    /// The keys of cooldowns that it shares with others. Each blocks it, and it starts each.
    pub(super) shared_cooldowns: Vec<Cooldown>,
    /// Whether it shares the global cooldown, if the settings have one.
    #[schema(default = "true")]
    pub(super) global_cooldown: bool,
    /// A press that comes at most this long too early waits. Left out, as in the settings.
    #[schema(context = "constant")]
    pub(super) buffer: Option<Duration>,
    /// What it aims at.
    #[schema(default = "None")]
    pub(super) targeting: Targeting,
    /// What interrupts it.
    #[schema(default)]
    pub(super) interrupt: Interrupt,
    /// What its owner's client predicts.
    pub(super) predict: Option<Predict>,
    /// The input whose press starts it.
    pub(super) input: Option<InputId>,
    /// Whether it stays on once its nodes have succeeded, until it is pressed again.
    pub(super) toggle: bool,
    /// Makes it start by itself whenever it can, on the ticks when its caster thinks.
    pub(crate) auto: Option<Choice>,
    /// Modifiers that an actor has while anything grants it this.
    pub(crate) passive: Vec<Part<ModifierDef>>,
    /// The values that whoever starts it may set, each with its default.
    pub(crate) values: Declarations,
    /// What it does harm with. Left out, the item that grants it.
    pub(super) means: Option<Part<MeansDef>>,
    /// What it runs.
    pub(super) root: Step,
    /// What happens when it ends in any way, its caster's death aside.
    pub(super) on_end: Option<Actions>,
    /// What players are shown of it.
    ui: Option<AbilityUi>,
    #[schema(skip)]
    pub(super) own_id: Option<AbilityId>,
    #[schema(skip)]
    pub(super) has_commit: bool,
    /// Whether any of it runs until its input is released.
    #[schema(skip)]
    pub(super) is_channel: bool,
    #[schema(skip)]
    pub(super) reads_held: bool,
}

/// An ability's id.
pub type AbilityId = Id<AbilityDef>;

impl Record for AbilityDef {
    const REGISTRY: &'static str = "abilities";
    const NOUN: &'static str = "ability";
    const EXTENDS: bool = true;
}

/// What players are shown of an ability.
#[derive(Debug, Schema)]
struct AbilityUi {
    #[schema(flatten)]
    text: Ui,
}

/// What an ability aims at.
#[derive(Debug, Schema)]
pub(super) enum Targeting {
    /// Nothing in particular.
    None,
    /// Where its caster looks, whatever target or point it is given.
    Aim,
    /// An actor.
    Target {
        /// How far away, in metres. A player gets a little more, for lag.
        #[schema(min = 0)]
        range: Number,
        /// How its caster must regard it.
        #[schema(default = "Any")]
        relation: Relations,
        /// Whether no wall may hide it.
        requires_sight: bool,
        /// Whether it may be a corpse.
        includes_dead: bool,
    },
    /// A point.
    Point {
        /// How far away. Left out, anywhere.
        #[schema(min = 0)]
        range: Option<Number>,
    },
}

/// What interrupts a running ability.
#[derive(Debug, Default, Schema)]
pub(super) struct Interrupt {
    /// Its caster's tags match.
    pub on_tags: Option<TagQuery>,
    /// Its caster has lost this share of its maximum health to hits since it started.
    #[schema(min = 0)]
    pub on_damage_fraction: Option<Number>,
    /// Whether these stop applying once it has paid.
    pub before_commit_only: bool,
}

/// What a client predicts of its own player's ability.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
#[schema(name = "PredictPolicy")]
#[non_exhaustive]
pub enum Predict {
    /// Its animations and counters.
    Presentation,
    /// Its tags, cooldown, costs and dashes too.
    Local,
}

impl AbilityDef {
    fn around(node: &Node, cx: &mut Decoder<'_>, decode: Decode<Self>) -> Option<Self> {
        *cx.shared() = ReadsHeld(false);
        let def = declaring(node, cx, decode)?;
        Some(Self { reads_held: cx.shared::<ReadsHeld>().0, ..def })
    }

    /// Whether it runs without keeping its caster busy, as a toggle and an automatic ability do.
    pub fn is_background(&self) -> bool {
        self.toggle || self.auto.is_some()
    }

    /// What the input that starts it must be able to say.
    pub(super) fn aims_at(&self) -> Option<InputCommand> {
        match self.targeting {
            Targeting::Target { .. } => Some(InputCommand::Target),
            Targeting::Point { .. } => Some(InputCommand::Point),
            Targeting::None | Targeting::Aim => None,
        }
    }

    pub(crate) fn outline(&self) -> u64 {
        self.root.outline
    }

    /// A list of its own id, for a grant of nothing else.
    pub(crate) fn itself(&self) -> &[AbilityId] {
        self.own_id.as_slice()
    }

    /// The tags that describe it.
    pub fn tags(&self) -> &[TagId] {
        &self.tags
    }

    /// The effects that are its costs and its cooldowns.
    pub fn payments(&self) -> impl Iterator<Item = crate::EffectId> {
        let cooldowns = self.cooldown.iter().chain(&self.shared_cooldowns);
        self.costs.iter().map(|cost| cost.0).chain(cooldowns.map(|cooldown| cooldown.0))
    }

    /// The input whose press starts it.
    pub fn input(&self) -> Option<InputId> {
        self.input
    }

    /// What a client predicts of it, if anything.
    pub fn predict(&self) -> Option<Predict> {
        self.predict
    }

    /// What it does harm with, unless that is left to the item that grants it.
    pub fn means(&self) -> Option<MeansId> {
        self.means.map(|means| means.0)
    }

    /// What players are shown of it.
    pub fn ui(&self) -> Option<&Ui> {
        self.ui.as_ref().map(|ui| &ui.text)
    }
}
