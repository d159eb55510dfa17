//! The questions that formulas can ask.

use scathe_data::{Code, Decoder, Diagnostic, Schema, Span};
use scathe_expr::{Context, Vocabulary};

use super::capture::Spellings;
use super::contexts::{self, ACTORS, HIT, OUTCOME, STATS, TAGS};
use super::named::Readings;
use super::{Subject, ValueKey, values};
use crate::abilities::OutcomeBit;
use crate::damage::LedgerPart;
use crate::extensions::Native;
use crate::factions::Relations;
use crate::tags::TagMatch;
use crate::{
    AbilityId, ArchetypeId, ClockId, EffectId, ElementId, FactId, FieldId, ItemId, ItemResourceId,
    NativeQuery, ProcId, ScoreId, SlotId, StatDef, StatId, TagQuery,
};

/// Something that a formula can ask. Shorthand writes `HasTag(..)` as `q.has_tag(..)`.
#[derive(Clone, Debug, PartialEq, Schema)]
// A tag of its own is read at once, where one packed into a field must be worked out.
#[repr(u8)]
pub(crate) enum Query {
    /// A stat, or a resource's current value.
    Stat {
        /// Whose.
        of: Subject,
        /// The stat.
        stat: StatId,
        /// Which number of it.
        #[schema(default = "Value")]
        part: StatPart,
    },
    /// Whether an actor has a tag or one below it.
    HasTag {
        /// Who.
        of: Subject,
        /// The tag.
        tag: TagMatch,
    },
    /// How many grants of a tag, or of those below it, an actor has.
    TagCount {
        /// Who.
        of: Subject,
        /// The tag.
        tag: TagMatch,
    },
    /// Whether an actor's tags match a query.
    Tags {
        /// Who.
        of: Subject,
        /// The query.
        query: TagQuery,
    },
    /// How many stacks of an effect an actor has, over all its instances.
    Stacks {
        /// Who.
        of: Subject,
        /// The effect.
        effect: EffectId,
    },
    /// The ticks until an actor's longest instance of an effect ends or sheds a stack.
    TicksLeft {
        /// Who.
        of: Subject,
        /// The effect.
        effect: EffectId,
    },
    /// The charges left on an actor's instances of an effect.
    ChargesLeft {
        /// Who.
        of: Subject,
        /// The effect.
        effect: EffectId,
    },
    /// Whether an actor has an instance of an effect that is neither paused nor dormant.
    IsActive {
        /// Who.
        of: Subject,
        /// The effect.
        effect: EffectId,
    },
    /// The chance of an actor's next attempt at a proc, before its `chance_rules`.
    ProcChance {
        /// Who.
        of: Subject,
        /// The proc.
        proc: ProcId,
    },
    /// The points that an actor's wards can still soak.
    Ward(Subject),
    /// Whether somebody plays this part.
    Present(Subject),
    /// Whether an actor is here and alive.
    IsAlive(Subject),
    /// Whether an actor is a player's own.
    IsPlayer(Subject),
    /// Whether an actor was spawned from an archetype.
    IsA {
        /// Who.
        of: Subject,
        /// The archetype.
        archetype: ArchetypeId,
    },
    /// Whether two parts are played by one actor.
    Same {
        /// One part.
        a: Subject,
        /// The other.
        b: Subject,
    },
    /// Whether one actor regards another in one of these ways.
    Regards {
        /// Who.
        of: Subject,
        /// Whom.
        towards: Subject,
        /// The relations.
        relation: Relations,
    },
    /// The metres between two actors' feet.
    Distance {
        /// One actor.
        from: Subject,
        /// The other.
        to: Subject,
    },
    /// Whether one actor faces another.
    Facing {
        /// Who.
        of: Subject,
        /// Whom.
        towards: Subject,
        /// How far to either side still counts.
        #[schema(min = 0, max = 180)]
        max_degrees: f32,
    },
    /// Whether no wall stands between two actors.
    Sees {
        /// Who.
        of: Subject,
        /// Whom.
        towards: Subject,
    },
    /// How many other living bodies are near an actor.
    Nearby {
        /// Who.
        of: Subject,
        /// How near, in metres.
        #[schema(above = 0)]
        radius: f32,
        /// How it regards those that count.
        #[schema(default = "Any")]
        relation: Relations,
    },
    /// Something that only the game knows.
    Fact {
        /// About whom.
        of: Subject,
        /// The fact.
        fact: FactId,
    },
    /// In how many slots an actor has an item of this kind.
    Equipped {
        /// Who.
        of: Subject,
        /// The kind.
        item: ItemId,
    },
    /// How many uses of an ability its cooldown allows now.
    Charges {
        /// Who.
        of: Subject,
        /// The ability.
        ability: AbilityId,
    },
    /// The level at which an actor has an ability, or 0 if nothing grants it.
    AbilityLevel {
        /// Who.
        of: Subject,
        /// The ability.
        ability: AbilityId,
    },
    /// The score that one actor keeps of another.
    Score {
        /// Who keeps it.
        of: Subject,
        /// The score.
        score: ScoreId,
        /// Of whom.
        towards: Subject,
    },
    /// The most of a score that an actor keeps of anybody.
    TopScore {
        /// Who keeps it.
        of: Subject,
        /// The score.
        score: ScoreId,
    },
    /// What one of an actor's items holds of a resource.
    ItemResource {
        /// Whose item.
        of: Subject,
        /// The resource.
        resource: ItemResourceId,
        /// Which number of it: `Value`, `Max`, `Fraction` or `Missing`.
        #[schema(default = "Value")]
        part: StatPart,
        /// The item's slot. Left out, the item that this is done with, or else the first that has the resource.
        slot: Option<SlotId>,
    },
    /// How many living actors of an archetype an actor owns.
    Summons {
        /// Who.
        of: Subject,
        /// The archetype.
        archetype: ArchetypeId,
    },
    /// Whether an actor is running an ability.
    Using {
        /// Who.
        of: Subject,
        /// The ability.
        ability: AbilityId,
    },
    /// A presentation field.
    Field {
        /// Whose.
        of: Subject,
        /// The field.
        field: FieldId,
    },
    /// Where one of an actor's clocks stands.
    Clock {
        /// Whose.
        of: Subject,
        /// The clock.
        clock: ClockId,
    },
    /// What an actor's ledger credits to another and to what that one owns.
    Contributed {
        /// The contributor.
        of: Subject,
        /// Whose ledger.
        to: Subject,
        /// Which column of it.
        #[schema(default = "Damage")]
        part: LedgerPart,
    },
    /// The current tick.
    Tick,
    /// Whether the tags of the hit, heal, event or roll match.
    ContextTags(TagQuery),
    /// Whether the tags of the hit's damage type match.
    DamageType(TagQuery),
    /// Whether the damage is of this element now.
    Element(ElementId),
    /// Whether the damage is of this element, or was before it was converted.
    WasElement(ElementId),
    /// Whether the running ability has set this bit.
    AbilityOutcome(OutcomeBit),
    /// A query that another crate adds. Shorthand writes `q.namespace.name(..)`.
    Native(Native<dyn NativeQuery>),
    #[schema(skip)]
    Variable(Variable),
    #[schema(skip)]
    Value { key: ValueKey, default: f32 },
    /// An answer that was stored earlier. If `live`, it is used only when there is none now.
    #[schema(skip)]
    Captured { key: ValueKey, query: Box<Query>, live: bool },
}

/// Which number of a stat to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(crate) enum StatPart {
    /// What it comes to.
    Value,
    /// The same as `Value`.
    Final,
    /// What it is before modifiers.
    Base,
    /// What modifiers add to the base, all told.
    Bonus,
    /// The sum of its `Flat` modifiers.
    Flat,
    /// The sum of its `Increased` modifiers.
    Increased,
    /// The factor that its `More` modifiers come to.
    More,
    /// A resource's maximum.
    Max,
    /// A resource's share of its maximum, from 0 to 1.
    Fraction,
    /// What a resource lacks of its maximum.
    Missing,
}

/// A built-in `v.name`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    Level,
    Stacks,
    Amount,
    BaseAmount,
    Critical,
    Distance,
    ImpactSpeed,
    ImpactEnergy,
    Luck,
    Index,
    Held,
}

/// Whether the ability being decoded has read `v.held`.
#[derive(Default)]
pub(crate) struct ReadsHeld(pub bool);

const VARIABLES: [(&str, Variable, &str); 12] = [
    ("level", Variable::Level, contexts::LEVEL),
    ("stacks", Variable::Stacks, contexts::STACKS),
    ("amount", Variable::Amount, contexts::AMOUNT),
    ("damage_amount", Variable::Amount, contexts::AMOUNT),
    ("base_amount", Variable::BaseAmount, HIT),
    ("critical", Variable::Critical, TAGS),
    ("distance", Variable::Distance, contexts::DISTANCE),
    ("impact_speed", Variable::ImpactSpeed, contexts::IMPACT),
    ("impact_energy", Variable::ImpactEnergy, contexts::IMPACT),
    ("luck", Variable::Luck, contexts::LUCK),
    ("index", Variable::Index, contexts::INDEX),
    ("held", Variable::Held, contexts::HELD),
];

impl Variable {
    pub(super) fn named(name: &str) -> Option<Self> {
        VARIABLES.iter().find(|(own, ..)| *own == name).map(|&(_, variable, _)| variable)
    }

    pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
        VARIABLES.iter().map(|(name, ..)| *name)
    }

    fn need(self) -> Option<&'static str> {
        VARIABLES.iter().find(|(_, variable, _)| *variable == self).map(|&(.., need)| need)
    }
}

impl Query {
    /// The actors that it asks about.
    pub(crate) fn subjects(&self) -> impl Iterator<Item = Subject> + use<> {
        let (first, second) = match *self {
            Self::Stat { of, .. }
            | Self::HasTag { of, .. }
            | Self::TagCount { of, .. }
            | Self::Tags { of, .. }
            | Self::Stacks { of, .. }
            | Self::TicksLeft { of, .. }
            | Self::ChargesLeft { of, .. }
            | Self::IsActive { of, .. }
            | Self::ProcChance { of, .. }
            | Self::Ward(of)
            | Self::Present(of)
            | Self::IsAlive(of)
            | Self::IsPlayer(of)
            | Self::IsA { of, .. }
            | Self::Nearby { of, .. }
            | Self::Fact { of, .. }
            | Self::Equipped { of, .. }
            | Self::Charges { of, .. }
            | Self::AbilityLevel { of, .. }
            | Self::TopScore { of, .. }
            | Self::ItemResource { of, .. }
            | Self::Summons { of, .. }
            | Self::Using { of, .. }
            | Self::Field { of, .. }
            | Self::Clock { of, .. } => (Some(of), None),
            Self::Same { a, b }
            | Self::Regards { of: a, towards: b, .. }
            | Self::Distance { from: a, to: b }
            | Self::Facing { of: a, towards: b, .. }
            | Self::Sees { of: a, towards: b }
            | Self::Score { of: a, towards: b, .. }
            | Self::Contributed { of: a, to: b, .. } => (Some(a), Some(b)),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// Whether its answer can change with no change to its subjects, so that it must be polled.
    pub(crate) fn is_restless(&self) -> bool {
        matches!(
            self,
            Self::TicksLeft { .. }
                | Self::ProcChance { .. }
                | Self::Regards { .. }
                | Self::Distance { .. }
                | Self::Facing { .. }
                | Self::Sees { .. }
                | Self::Nearby { .. }
                | Self::Fact { .. }
                | Self::Contributed { .. }
                | Self::Score { .. }
                | Self::TopScore { .. }
                | Self::Summons { .. }
                | Self::Tick
                | Self::Native(_)
        )
    }
}

impl Vocabulary for Query {
    const CONTEXTS: &'static [Context] = contexts::CONTEXTS;

    fn variable(name: &str, span: &Span, cx: &mut Decoder<'_>) -> Option<Self> {
        Variable::named(name).map(Self::Variable).or_else(|| values::named(name, span, cx))
    }

    fn needs(&self, need: &mut dyn FnMut(&'static str)) {
        self.subjects().filter_map(Subject::need).for_each(&mut *need);
        let kind = match self {
            Self::Stat { .. } => Some(STATS),
            Self::ContextTags(_) => Some(TAGS),
            Self::DamageType(_) | Self::Element(_) | Self::WasElement(_) => Some(HIT),
            Self::AbilityOutcome(_) => Some(OUTCOME),
            Self::Variable(variable) => variable.need(),
            Self::Value { .. } | Self::Captured { .. } => None,
            _ => Some(ACTORS),
        };
        kind.into_iter().for_each(need);
    }

    fn is_predictable(&self, cx: &Decoder<'_>) -> bool {
        let is_own = |subject| matches!(subject, Subject::This | Subject::Source | Subject::Holder);
        match self {
            Self::Stat { of, stat, .. } => is_own(*of) && StatDef::is_written_predicted(*stat, cx),
            Self::HasTag { of, .. } | Self::TagCount { of, .. } | Self::Tags { of, .. } => {
                is_own(*of)
            }
            Self::Variable(variable) => {
                matches!(variable, Variable::Level | Variable::Stacks | Variable::Held)
            }
            Self::ItemResource { of, .. }
            | Self::AbilityLevel { of, .. }
            | Self::Stacks { of, .. } => is_own(*of),
            Self::AbilityOutcome(bit) => *bit == OutcomeBit::TimedOut,
            Self::Value { .. } => true,
            _ => false,
        }
    }

    fn used(&self, span: &Span, cx: &mut Decoder<'_>) {
        if let Self::Stat { stat, part, .. } = self {
            StatDef::check_part(*stat, *part, span, cx);
        }
        if let Self::ItemResource { part, .. } = self
            && !matches!(
                part,
                StatPart::Value | StatPart::Max | StatPart::Fraction | StatPart::Missing
            )
        {
            let fault =
                Diagnostic::error(Code::Invalid, span, "an item's resource has no such part");
            cx.report(fault.help("it has `value`, `max`, `fraction` and `missing`"));
        }
        cx.shared::<Spellings>().note(self, span);
        cx.shared::<ReadsHeld>().0 |= *self == Self::Variable(Variable::Held);
        // These three run formulas of their own, which must not lead back to any of them.
        let runs_formulas = matches!(
            self,
            Self::Charges { .. } | Self::ChargesLeft { .. } | Self::ProcChance { .. }
        );
        let mut path = cx.path().split_once('#').map_or("", |(_, path)| path).rsplit('.');
        let is_run_by_one = path.clone().any(|step| step == "ability_modifiers")
            || (path.next() == Some("count") && path.any(|step| step == "removal"));
        if runs_formulas && (is_run_by_one || crate::procs::is_in_chance(cx)) {
            let fault = Diagnostic::error(
                Code::Cycle,
                span,
                "this could depend on the number that it is part of",
            );
            cx.report(fault.help("read a stat or an effect's stacks instead"));
        }
        if let Some(readings) = &mut cx.shared::<Readings>().0
            && readings.iter().all(|(_, known)| known != self)
        {
            readings.push((span.text().to_owned(), self.clone()));
        }
    }
}
