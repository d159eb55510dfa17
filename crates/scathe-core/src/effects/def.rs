//! Effects as content writes them.

use scathe_data::{Decoder, Id, Node, Part, Record, Schema, Value};

use super::stacking::Phase;
use super::{DiminishingId, EffectGroupId, Removal, Stacking};
use crate::actions::{Actions, ResourceChange};
use crate::actors::Interest;
use crate::damage::{DamageSpec, HealSpec};
use crate::extensions::Native;
use crate::factions::Relations;
use crate::formulas::{Borrowed, Captures, Condition, Declarations, Number, declaring};
use crate::grants::{Grants, Passives, Watch};
use crate::stats::ModifierDef;
use crate::time::Period;
use crate::{AbilityId, ClockId, CueId, Duration, NativePart, TagId, TagQuery, Ui};

/// Something that is done to an actor, at once or for a while. Write only the parts that it has.
#[derive(Debug, Schema)]
#[schema(around = Self::around, check = Self::check)]
pub struct EffectDef {
    /// Tags that describe the effect itself, which cleansing and immunity test.
    pub(crate) asset_tags: Vec<TagId>,
    /// How long it lasts.
    #[schema(default = "Instant", context = "effect_apply")]
    pub(crate) duration: Lifetime,
    /// The holder's clock that its duration and period count on, in place of ticks.
    pub(crate) clock: Option<ClockId>,
    /// How fast its duration runs out, kept up to date: at 2 it lasts half as long.
    #[schema(context = "watched", above = 0)]
    pub(crate) rate: Option<Number>,
    /// The values that whoever applies it may set, each with its default.
    #[schema(context = "effect_apply")]
    pub(crate) values: Declarations,
    /// It is refused unless all of these hold.
    #[schema(context = "effect_apply")]
    pub(crate) conditions: Vec<Condition>,
    /// It is paused while this does not hold. Pausing stops its period, not its duration.
    #[schema(context = "watched")]
    pub(crate) ongoing: Option<Condition>,
    /// Whether it can be applied to the dead, and heal them.
    pub(crate) applies_to_dead: bool,
    /// Whether it stays when its holder dies.
    pub(crate) survives_death: bool,
    /// What happens when it is applied again.
    #[schema(default = "Independent", context = "effect_apply")]
    pub(crate) stacking: Stacking,
    /// A group of effects of which only the strongest works.
    pub(crate) group: Option<EffectGroupId>,
    /// How strong it is against another of its group, or of itself. Left out, its level.
    #[schema(context = "effect_apply")]
    pub(crate) potency: Option<Number>,
    /// A category in which each application lasts less than the one before.
    pub(crate) diminishing: Option<DiminishingId>,
    /// On application, it removes the effects whose asset tags match.
    pub(crate) cleanse: Option<TagQuery>,
    /// What ends it early.
    pub(crate) removal: Vec<Removal>,
    /// How often it bites. Without one, it bites once, on application.
    pub(crate) period: Option<Box<PeriodDef>>,
    /// The damage of a bite, for each stack.
    pub(crate) damage: Option<Box<DamageSpec>>,
    /// The healing of a bite, for each stack.
    pub(crate) heal: Option<Box<HealSpec>>,
    /// The changes of a bite, for each stack.
    pub(crate) resources: Vec<ResourceChange>,
    /// Modifiers that its holder has.
    pub(crate) modifiers: Vec<Part<ModifierDef>>,
    /// Tags that its holder has.
    pub(crate) granted_tags: Vec<TagId>,
    /// Abilities that its holder has.
    pub(crate) granted_abilities: Vec<AbilityId>,
    /// Points that soak damage. It ends when they are gone.
    pub(crate) ward: Option<Box<WardDef>>,
    /// How it passes to others.
    pub(crate) spread: Option<Box<SpreadDef>>,
    /// What happens on each application.
    pub(crate) on_apply: Option<Actions>,
    /// What happens on each bite of its period.
    pub(crate) on_period: Option<Actions>,
    /// What happens as its stacks build.
    pub(crate) on_stacks: Vec<StackThreshold>,
    /// What happens when its time runs out.
    pub(crate) on_expire: Option<Actions>,
    /// What happens when it ends in any way.
    pub(crate) on_remove: Option<Actions>,
    /// Parts that other crates add. They run after those above, in order.
    pub(crate) parts: Vec<Native<dyn NativePart>>,
    /// A cue that plays while it lasts.
    pub(crate) cue: Option<CueId>,
    /// Whether an actor's record keeps it, as that does every cooldown.
    pub(crate) persist: bool,
    /// How players see it. Without this it is hidden, and counts against the cap on hidden effects.
    pub(crate) ui: Option<Box<EffectUi>>,
    #[schema(flatten)]
    pub(crate) passives: Passives,
    #[schema(skip)]
    pub(crate) captures: Captures,
    #[schema(skip)]
    pub(crate) borrowed: Borrowed,
    /// What an instance watches, even while it is paused.
    #[schema(skip)]
    pub(crate) watch: Watch,
    #[schema(skip)]
    pub(crate) interest: Interest,
    /// Whether an active instance gives its holder anything.
    #[schema(skip)]
    pub(crate) gives: bool,
    /// Whether a bite is its damage and nothing else.
    #[schema(skip)]
    pub(super) only_damages: bool,
}

/// An effect's id.
pub type EffectId = Id<EffectDef>;

impl Record for EffectDef {
    const REGISTRY: &'static str = "effects";
    const NOUN: &'static str = "effect";
    const EXTENDS: bool = true;
}

/// How long an effect lasts.
#[derive(Debug, Schema)]
#[schema(name = "Duration", around = Self::around)]
pub(crate) enum Lifetime {
    /// It bites once and is gone.
    Instant,
    /// Until something removes it.
    Infinite,
    /// This long.
    For(Duration),
}

impl Lifetime {
    fn around(node: &Node, cx: &mut Decoder<'_>, decode: Decode<Self>) -> Option<Self> {
        match &node.value {
            Value::Record(Some(_), _) if node.is_named("For") => {
                Duration::decode(&node.unnamed(), cx).map(Self::For)
            }
            _ if Duration::is_literal(node) => Duration::decode(node, cx).map(Self::For),
            _ => decode(node, cx),
        }
    }
}

/// A type's derived decoder, as its `around` is given it.
pub(crate) type Decode<T> = fn(&Node, &mut Decoder<'_>) -> Option<T>;

/// How often an effect bites, counted from its application.
#[derive(Debug, Schema)]
pub(crate) struct PeriodDef {
    /// The time between bites, worked out afresh for each. It may hold a fraction of a tick.
    pub every: Period,
    /// Whether it also bites on application.
    pub on_apply: bool,
    /// The period is divided by one more than this, and rounded to a millisecond.
    pub haste: Option<Number>,
    /// Whether expiry brings a last bite, scaled by the part of a period that has passed.
    pub partial: bool,
}

/// Points that soak damage before health does.
#[derive(Debug, Schema)]
pub(crate) struct WardDef {
    /// How many, for each stack.
    #[schema(min = 0)]
    pub amount: Number,
    /// It soaks only the damage for which this holds.
    #[schema(context = "damage")]
    pub absorbs: Option<Condition>,
    /// The share of each hit that it can soak.
    #[schema(default = "1", above = 0, max = 1)]
    pub share: f32,
    /// Higher ones soak first, and among equals the oldest.
    #[schema(default = "0")]
    pub priority: i16,
}

/// How an effect passes to those nearby who do not have it.
#[derive(Debug, Schema)]
pub(crate) struct SpreadDef {
    /// How far, in metres.
    #[schema(above = 0)]
    pub radius: Number,
    /// When.
    #[schema(default = "[Period]")]
    pub on: Vec<SpreadOn>,
    /// How its source regards those that it passes to.
    #[schema(default = "Any")]
    pub filter: Relations,
    /// To how many at a time, nearest first. Left out, to all.
    #[schema(min = 1)]
    pub max_targets: Option<Number>,
}

/// When an effect spreads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(crate) enum SpreadOn {
    /// With each bite.
    Period,
    /// When its holder dies.
    Death,
    /// When it is applied to one who has it.
    Reapply,
    /// When it is applied to one who has all its stacks.
    Full,
}

/// What happens when an effect reaches a number of stacks.
#[derive(Debug, Schema)]
pub(crate) struct StackThreshold {
    /// The number.
    #[schema(min = 1)]
    pub at: u16,
    /// What happens.
    pub actions: Actions,
    /// Whether the effect then ends.
    pub consumes: bool,
}

/// How players see an effect.
#[derive(Debug, Schema)]
pub(crate) struct EffectUi {
    /// Who sees its timer.
    #[schema(default = "Holder")]
    pub timer: TimerAudience,
    #[schema(flatten)]
    pub text: Ui,
}

/// Who sees an effect's timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(crate) enum TimerAudience {
    /// Nobody.
    Nobody,
    /// Whoever answers for its holder.
    Holder,
    /// They, and whoever answers for its source.
    SourceOwner,
    /// Anybody.
    Everyone,
}

/// Whether the decoder is inside an effect.
#[derive(Default)]
pub(crate) struct InEffect(pub bool);

/// The fields that mean nothing on an effect that is gone at once.
const LASTING: &str = "clock rate ongoing survives_death stacking group potency diminishing removal period \
    modifiers granted_tags granted_abilities ward spread on_period on_stacks on_expire on_remove persist \
    damage_hooks procs immunities resistances vulnerabilities conversions ability_modifiers suppresses auras";

impl EffectDef {
    fn around(node: &Node, cx: &mut Decoder<'_>, decode: Decode<Self>) -> Option<Self> {
        let context = if cx.context() == "cost" { "cost" } else { "effect" };
        let (outer, borrowed) =
            (std::mem::replace(cx.shared(), InEffect(true)), Borrowed::by(node, cx));
        let (def, captures) =
            Captures::during(cx, |cx| cx.in_context(context, |cx| declaring(node, cx, decode)));
        *cx.shared() = outer;
        let mut def = Self { captures, borrowed, ..def? };
        if def.captures.any_live() {
            // It notes each change to its source, to go on with the last if that is despawned.
            def.watch = [def.watch, Watch::SOURCE].into_iter().collect();
            def.interest |= def.watch.interest();
        }
        Some(def)
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        let mut refuse = |field: &str, is_wrong: bool, message: &str, help: &str| {
            if let Some(written) = node.field(field).filter(|_| is_wrong) {
                cx.invalid(written, format!("`{field}` {message}"), help);
            }
        };
        let help = "give the effect a duration, such as `For(\"5s\")` or `Infinite`";
        for field in LASTING.split_whitespace() {
            refuse(field, self.is_instant(), "does nothing on an instant effect", help);
        }
        let is_endless = matches!(self.duration, Lifetime::Infinite);
        for field in ["rate", "diminishing"] {
            refuse(
                field,
                is_endless,
                "needs a duration that runs out",
                "write `duration: For(..)`",
            );
        }
        let bites = self.period.is_some() || self.is_instant();
        refuse("on_period", !bites, "needs a period", "write `period: (every: ..)`");
        let spreads_on_bites =
            self.spread.as_ref().is_some_and(|it| it.on.contains(&SpreadOn::Period));
        refuse(
            "spread",
            spreads_on_bites && !bites,
            "needs a period",
            "add one, or write `on: [Death]`",
        );
        let never_stacks = matches!(self.stacking, Stacking::Independent { .. });
        refuse("on_stacks", never_stacks, "needs stacks", "write `stacking: Aggregate(limit: ..)`");

        let is_live = node.field("ward").is_some_and(|ward| ward.at("amount").is_named("Live"));
        refuse("ward", is_live, "is filled once, on application", "drop `Live`");
        let charges = self.removal.iter().filter(|removal| removal.counts_charges()).count();
        refuse("removal", charges > 1, "has more than one count of charges", "keep one `Charges`");
        let hooks_spend = self.passives.damage_hooks.iter().any(|it| it.spends());
        refuse(
            "removal",
            !hooks_spend && self.removal.iter().any(Removal::is_spent_only_by_hooks),
            "has charges that nothing spends",
            "add `spent_on`, or a hook that says `spend`",
        );
        for (field, length) in
            [("duration", node.at("duration")), ("period", node.at("period").at("every"))]
        {
            let (is_wrong, help) = (
                self.clock.is_some() && Duration::is_in_seconds(length),
                "write a number of steps",
            );
            refuse(field, is_wrong, "is in seconds, but counts on a clock", help);
        }
        let (stacks, period) = (self.stacking.stacks(), self.period.as_deref());
        let limit = stacks.and_then(|stacks| stacks.limit.as_constant()).unwrap_or(f32::MAX);
        let is_too_high = self.on_stacks.iter().any(|threshold| f32::from(threshold.at) > limit);
        refuse(
            "on_stacks",
            is_too_high,
            "waits for more stacks than there can be",
            "raise `limit`",
        );
        let help = "write `duration: For(..)`";
        refuse(
            "period",
            is_endless && period.is_some_and(|it| it.partial),
            "has no end for a partial bite",
            help,
        );
        refuse(
            "stacking",
            is_endless && self.stacking.sheds_one_by_one(),
            "has no end to shed stacks at",
            help,
        );
        let resets = stacks.is_some_and(|stacks| stacks.phase == Phase::Reset);
        refuse("stacking", resets && !bites, "resets a period that is not there", "drop `phase`");
        let has_bite = ["damage", "heal", "resources", "on_period", "spread", "parts"]
            .iter()
            .any(|it| node.field(it).is_some());
        refuse(
            "period",
            !has_bite && !self.is_instant(),
            "has nothing to bite with",
            "add `damage`, `heal` or `on_period`",
        );

        let watched = self.ongoing.iter().map(Condition::number).chain(&self.rate).map(Watch::of);
        self.watch = watched.chain(self.removal.iter().map(Removal::watch)).collect();
        self.gives = !self.grants().is_empty();
        self.only_damages = self.heal.is_none()
            && self.resources.is_empty()
            && self.on_period.is_none()
            && self.parts.is_empty()
            && self.spread.is_none();
        let triggers = self.removal.iter().map(Removal::interest).collect::<Interest>();
        self.interest =
            self.watch.interest() | triggers | Interest::WARDS.only_if(self.ward.is_some());
    }

    #[inline]
    pub(crate) fn grants(&self) -> Grants<'_> {
        Grants {
            tags: &self.granted_tags,
            modifiers: &self.modifiers,
            abilities: &self.granted_abilities,
            passives: &self.passives,
        }
    }

    #[inline]
    pub(crate) fn is_instant(&self) -> bool {
        matches!(self.duration, Lifetime::Instant)
    }

    pub(crate) fn is_shown_to_everyone(&self) -> bool {
        self.ui.as_ref().is_some_and(|ui| ui.timer == TimerAudience::Everyone)
    }

    /// The tags that describe it.
    pub fn tags(&self) -> &[TagId] {
        &self.asset_tags
    }

    /// The clock that its times count on, unless that is ticks.
    pub fn clock(&self) -> Option<ClockId> {
        self.clock
    }

    /// How players see it, unless it is hidden.
    pub fn ui(&self) -> Option<&Ui> {
        self.ui.as_ref().map(|ui| &ui.text)
    }
}
