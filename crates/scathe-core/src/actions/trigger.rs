//! Signals, which tell an actor what happened to it, and triggers, which say what content listens for.

use scathe_data::{Decoder, Id, Node, Record, Schema};

use crate::extensions::Native;
use crate::formulas::{Cast, Declarations, Moment, Scope};
use crate::stats::Resource;
use crate::time::Period;
use crate::{
    AbilityId, ActorId, ClockId, EffectId, NativeTrigger, SlotId, StatId, TagId, TagQuery, Values,
};

/// Something that happens in the game and that procs can answer, such as a jump.
#[derive(Debug, Schema)]
#[schema(name = "Event")]
pub struct GameEventDef {
    /// The numbers that go with it, each with its default.
    #[schema(context = "constant")]
    pub(crate) values: Declarations,
}

/// The id of an event that the game declared.
pub type GameEventId = Id<GameEventDef>;

impl Record for GameEventDef {
    const REGISTRY: &'static str = "events";
    const NOUN: &'static str = "event";
}

/// What can happen to an actor. A trigger from another crate narrows one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignalKind {
    /// Its hit landed.
    HitDealt,
    /// A hit landed on it.
    HitTaken,
    /// It refused a hit.
    Avoided,
    /// One of its hooks blocked, parried or cancelled a hit.
    Blocked,
    /// It killed.
    Kill,
    /// It died.
    Death,
    /// It healed somebody.
    HealGiven,
    /// It was healed.
    Healed,
    /// It started an ability.
    AbilityUsed,
    /// It spent a resource.
    ResourceSpent,
    /// One of its resources moved.
    ResourceMoved,
    /// An effect was applied to it.
    EffectApplied,
    /// An effect on it ended.
    EffectEnded,
    /// It equipped an item.
    Equip,
    /// Time passed.
    Interval,
    /// The game raised an event on it.
    Event,
    /// One of its clocks advanced.
    Clock,
}

/// The record that a signal is about.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Topic {
    Nothing,
    Ability(AbilityId),
    Effect(EffectId),
    Resource { stat: StatId, before: f32, after: f32, old_max: f32 },
    Slot(SlotId),
    Clock(ClockId),
    Event(GameEventId),
}

/// News for one actor.
#[derive(Clone, Debug)]
pub(crate) struct Signal {
    pub kind: SignalKind,
    pub to: ActorId,
    pub topic: Topic,
    pub moment: Moment,
}

impl Signal {
    pub(crate) fn new(kind: SignalKind, to: ActorId, cast: Cast) -> Self {
        let moment = Moment::of(Cast { this: Some(to), ..cast });
        Self { kind, to, topic: Topic::Nothing, moment }
    }

    pub(crate) fn about(self, topic: Topic) -> Self {
        Self { topic, ..self }
    }

    pub(crate) fn tagged(mut self, tags: &[TagId]) -> Self {
        self.moment.tags.extend_from_slice(tags);
        self
    }

    pub(crate) fn with(mut self, values: Values) -> Self {
        self.moment.values = values;
        self
    }
}

/// What a proc answers, or what ends an effect. `v.amount` is the size of what happened.
#[derive(Debug, Schema)]
pub(crate) enum Trigger {
    /// The holder's hit lands.
    HitDealt,
    /// A hit lands on the holder.
    HitTaken,
    /// The holder's hit lands and does damage.
    DamageDealt,
    /// A hit lands on the holder and does damage.
    DamageTaken,
    /// The holder's critical hit lands.
    Crit,
    /// The holder refuses a hit.
    Avoided,
    /// One of the holder's hooks blocks, parries or cancels a hit.
    Blocked,
    /// The holder kills.
    Kill,
    /// The holder dies.
    Death,
    /// The holder heals somebody.
    HealGiven,
    /// The holder is healed.
    Healed,
    /// The holder starts an ability.
    AbilityUsed {
        /// The ability's tags must match.
        #[schema(default)]
        tags: TagQuery,
    },
    /// The holder spends this resource.
    ResourceSpent(Resource),
    /// A resource of the holder falls below a mark.
    Below(Threshold),
    /// A resource of the holder rises to a mark or past it.
    Reaches(Threshold),
    /// An effect is applied to the holder.
    EffectApplied {
        /// The effect's asset tags must match.
        #[schema(default)]
        tags: TagQuery,
    },
    /// An effect on the holder ends.
    EffectEnded {
        /// The effect's asset tags must match.
        #[schema(default)]
        tags: TagQuery,
    },
    /// The item that gives the proc is equipped, or for other procs any item.
    Equip,
    /// This much time passes.
    Interval(Period),
    /// One of the holder's clocks advances, and what was due on it has run. `v.amount` is where it stands.
    Clock {
        /// The clock.
        clock: ClockId,
        /// It counts only the steps whose number this divides.
        #[schema(default = "1", min = 1)]
        every: u32,
    },
    /// The game raises this event on the holder. Formulas can read its values.
    Event(GameEventId),
    /// A trigger that another crate adds.
    Native(Native<dyn NativeTrigger>),
}

/// A mark on a resource. Write one of `value` and `fraction`.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub(crate) struct Threshold {
    /// The resource.
    stat: Resource,
    /// The mark as a share of its maximum.
    #[schema(min = 0, max = 1)]
    fraction: Option<f32>,
    /// The mark as a number.
    value: Option<f32>,
}

impl Threshold {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if self.fraction.is_some() == self.value.is_some() {
            cx.invalid(node, "a threshold has one mark", "write `fraction` or `value`");
        }
    }

    /// Whether the resource was below the mark, and whether it is now.
    fn sides(&self, topic: Topic, holder: ActorId, scope: &Scope<'_>) -> Option<(bool, bool)> {
        let Topic::Resource { stat, before, after, old_max } = topic else { return None };
        let is_below = |value: f32, max: f32| {
            self.value
                .map_or(self.fraction.is_some_and(|share| value / max < share), |mark| value < mark)
        };
        (stat == self.stat.0)
            .then(|| (is_below(before, old_max), is_below(after, scope.view.maximum(holder, stat))))
    }
}

impl Trigger {
    pub(crate) fn kind(&self) -> SignalKind {
        match self {
            Self::HitDealt | Self::DamageDealt | Self::Crit => SignalKind::HitDealt,
            Self::HitTaken | Self::DamageTaken => SignalKind::HitTaken,
            Self::Avoided => SignalKind::Avoided,
            Self::Blocked => SignalKind::Blocked,
            Self::Kill => SignalKind::Kill,
            Self::Death => SignalKind::Death,
            Self::HealGiven => SignalKind::HealGiven,
            Self::Healed => SignalKind::Healed,
            Self::AbilityUsed { .. } => SignalKind::AbilityUsed,
            Self::ResourceSpent(_) => SignalKind::ResourceSpent,
            Self::Below(_) | Self::Reaches(_) => SignalKind::ResourceMoved,
            Self::EffectApplied { .. } => SignalKind::EffectApplied,
            Self::EffectEnded { .. } => SignalKind::EffectEnded,
            Self::Equip => SignalKind::Equip,
            Self::Interval(_) => SignalKind::Interval,
            Self::Event(_) => SignalKind::Event,
            Self::Clock { .. } => SignalKind::Clock,
            Self::Native(native) => native.listens_to(),
        }
    }

    /// Whether it answers a signal of this kind and topic, whose frame `scope` has.
    pub(crate) fn answers(&self, kind: SignalKind, topic: Topic, scope: &Scope<'_>) -> bool {
        let (rules, Some(holder)) = (scope.view.rules, scope.frame.cast.holder) else {
            return false;
        };
        self.kind() == kind
            && match (self, topic) {
                (Self::DamageDealt | Self::DamageTaken, _) => scope.amount() > 0.0,
                (Self::Crit, _) => scope.tags().contains(&rules.core().critical),
                (Self::AbilityUsed { tags }, Topic::Ability(id)) => tags.accepts(&rules[id].tags),
                (Self::ResourceSpent(own), Topic::Resource { stat, .. }) => own.0 == stat,
                (Self::Below(mark), _) => mark.sides(topic, holder, scope) == Some((false, true)),
                (Self::Reaches(mark), _) => mark.sides(topic, holder, scope) == Some((true, false)),
                (Self::EffectApplied { tags } | Self::EffectEnded { tags }, Topic::Effect(id)) => {
                    tags.accepts(&rules[id].asset_tags)
                }
                (Self::Event(own), Topic::Event(id)) => *own == id,
                (Self::Clock { clock, every }, Topic::Clock(id)) => {
                    *clock == id
                        && scope.view.now_on(holder, Some(id)).0.is_multiple_of(u64::from(*every))
                }
                (Self::Native(native), _) => native.accepts(scope),
                _ => true,
            }
    }

    /// The record that declares the values of the event that `node` listens for, if it does.
    pub(crate) fn event_record<'a>(node: &Node, cx: &Decoder<'a>) -> Option<&'a Node> {
        let event: GameEventId = cx.catalog().keys().id(node.unwrap_named("Event")?.as_str()?)?;
        cx.catalog().node(event)
    }
}
