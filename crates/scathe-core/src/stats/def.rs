//! Stats and resources as content writes them.

use scathe_data::{Code, Decoder, Diagnostic, Id, Node, Record, Schema, Span, Value};
use scathe_expr::math;

use super::graph;
use crate::actions::Actions;
use crate::formulas::{Number, StatPart};
use crate::{Duration, EffectId};

/// A number that every actor has.
#[derive(Debug, Schema)]
#[schema(context = "stat", check = Self::check)]
pub struct StatDef {
    /// What it is before modifiers, unless the archetype or the game says otherwise.
    #[schema(default = "0")]
    pub(crate) base: f32,
    /// A formula over the same actor's stats that gives its base.
    pub(crate) derived: Option<Number>,
    /// The least it can come to. A resource's is 0 unless this is written.
    pub(crate) min: Option<f32>,
    /// The most it can come to.
    pub(crate) max: Option<f32>,
    /// How it is rounded, last of all.
    pub(crate) round: Option<Rounding>,
    /// Makes it a pool that is spent and filled, such as health.
    pub(crate) resource: Option<Box<ResourceDef>>,
    /// Whether its owner's client may predict from it, as it does a cost that is paid from it.
    pub(crate) predict: bool,
    /// Whether other players' clients know it. A resource's maximum is then known too.
    pub(crate) public: bool,
    #[schema(skip)]
    pub(super) links: graph::Links,
}

/// A stat's id.
pub type StatId = Id<StatDef>;

impl Record for StatDef {
    const REGISTRY: &'static str = "stats";
    const NOUN: &'static str = "stat";
}

/// A way to make a number whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(crate) enum Rounding {
    /// Down.
    Floor,
    /// Up.
    Ceil,
    /// Toward zero.
    Truncate,
    /// To the nearest, with halves away from zero.
    Nearest,
    /// To the nearest, with halves down.
    HalfDown,
    /// To the nearest, with halves up.
    HalfUp,
}

impl Rounding {
    pub(crate) fn apply(self, value: f32) -> f32 {
        // The fraction is exact, where adding a half could round.
        let (floor, fraction) = (value.floor(), value - value.floor());
        0.0 + match self {
            Self::Floor => floor,
            Self::Ceil => value.ceil(),
            Self::Truncate => value.trunc(),
            Self::Nearest => value.round(),
            Self::HalfDown => floor + f32::from(fraction > 0.5),
            Self::HalfUp => floor + f32::from(fraction >= 0.5),
        }
    }
}

/// What makes a stat a pool.
#[derive(Debug, Schema)]
pub(crate) struct ResourceDef {
    /// The stat that is its maximum, or a number.
    pub max: Maximum,
    /// What it does when its maximum moves.
    #[schema(default = "KeepValue")]
    pub on_max_change: OnMaxChange,
    /// Where it starts, unless the archetype gives a value. Left out, full, or for a meter empty.
    starts: Option<Level>,
    /// How it fills by itself.
    pub regen: Option<Drift>,
    /// How it drains by itself.
    pub decay: Option<Drift>,
    /// Makes it a meter: when it fills, this effect is applied and it empties.
    pub meter: Option<EffectId>,
    /// What happens when it fills. `source` is whoever filled it.
    #[schema(context = "reaction")]
    pub on_full: Option<Actions>,
    /// What happens when it runs out. `source` is whoever emptied it.
    #[schema(context = "reaction")]
    pub on_empty: Option<Actions>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Maximum {
    Stat(StatId),
    Fixed(f32),
}

impl Schema for Maximum {
    fn shape() -> scathe_data::Shape {
        scathe_data::Shape::Either(&[StatId::shape, f32::shape])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match node.value {
            Value::Number(_) => f32::decode(node, cx).map(Self::Fixed),
            _ => PlainStat::decode(node, cx).map(|stat| Self::Stat(stat.0)),
        }
    }
}

/// What a resource does when its maximum moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(crate) enum OnMaxChange {
    /// It keeps its value, capped by the new maximum.
    KeepValue,
    /// It keeps its share of the maximum.
    KeepFraction,
}

/// One end of a resource's range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(crate) enum Level {
    /// Its maximum.
    Full,
    /// Its minimum.
    Empty,
}

/// A steady change toward one end of a resource's range.
#[derive(Debug, Schema)]
pub(crate) struct Drift {
    /// How much a second.
    #[schema(min = 0, context = "actor")]
    pub per_second: Number,
    /// How long it waits after being set back.
    #[schema(default = "0", context = "actor")]
    pub delay: Duration,
    /// Which setbacks start the delay.
    #[schema(default = "[Spending, Damage]")]
    pub delay_after: Vec<Setback>,
}

/// Why a resource moves against its drift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(crate) enum Setback {
    /// A cost, an effect or the game changed it.
    Spending,
    /// A hit did.
    Damage,
}

impl ResourceDef {
    pub(super) fn starts(&self) -> Level {
        self.starts.unwrap_or(if self.meter.is_some() { Level::Empty } else { Level::Full })
    }

    /// Its drift, and the end that it drifts to.
    #[inline]
    pub(super) fn drift(&self) -> Option<(&Drift, Level)> {
        let regen = self.regen.as_ref().map(|regen| (regen, Level::Full));
        regen.or(self.decay.as_ref().map(|decay| (decay, Level::Empty)))
    }
}

impl StatDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if self.min.zip(self.max).is_some_and(|(min, max)| min > max) {
            cx.invalid(node.at("min"), "`min` is above `max`", "swap them");
        }
        if self.derived.is_some() && node.field("base").is_some() {
            cx.invalid(node.at("base"), "a derived stat has no base", "add it to the formula");
        }
        if let Some(resource) = &self.resource {
            for field in ["base", "derived", "max"].into_iter().filter_map(|name| node.field(name))
            {
                let help = "put this on the stat that is its maximum";
                cx.invalid(field, "a resource takes its range from its maximum", help);
            }
            if resource.regen.is_some() && resource.decay.is_some() {
                cx.invalid(node.at("resource"), "it both regenerates and decays", "keep one");
            }
            if resource.meter.is_some() && resource.starts == Some(Level::Full) {
                cx.invalid(
                    node.at("resource").at("starts"),
                    "a full meter would never fill",
                    "drop `starts`",
                );
            }
            if self.round.is_some() && resource.on_max_change == OnMaxChange::KeepFraction {
                let help = "drop `round`, or write `on_max_change: KeepValue`";
                cx.invalid(
                    node.at("round"),
                    "rounding would lose or gain some at each change of its maximum",
                    help,
                );
            }
            if self.round.is_some() && resource.drift().is_some() {
                let help = "drop `round`, or fill it with a periodic effect";
                cx.invalid(node.at("round"), "rounding would undo each tick's drift", help);
            }
        }
        graph::note_stat(self, node, cx);
    }

    /// Whether it is a pool that is spent and filled.
    pub fn is_resource(&self) -> bool {
        self.resource.is_some()
    }

    /// Whether its owner's client may predict from it.
    pub fn is_predicted(&self) -> bool {
        self.predict
    }

    /// `value` within its bounds, and rounded.
    #[inline]
    pub(super) fn limit(&self, value: f32) -> f32 {
        let value = self.min.map_or(value, |min| math::max(value, min));
        let value = self.max.map_or(value, |max| math::min(value, max));
        self.round.map_or(value + 0.0, |round| round.apply(value))
    }

    /// What a resource with this maximum would hold if it were set to `value`.
    #[inline]
    pub(super) fn held_under(&self, max: f32, value: f32) -> f32 {
        math::clamp(self.round.map_or(value, |round| round.apply(value)), self.floor(), max) + 0.0
    }

    /// The least that a resource can hold.
    #[inline]
    pub(crate) fn floor(&self) -> f32 {
        self.min.unwrap_or(0.0)
    }

    // These two read what is written, since a stat may be named before it is decoded.

    pub(crate) fn is_written_predicted(stat: StatId, cx: &Decoder<'_>) -> bool {
        let written = cx.catalog().node(stat).and_then(|node| node.field("predict"));
        written.is_some_and(|node| matches!(node.value, Value::Bool(true)))
    }

    pub(crate) fn is_written_resource(stat: StatId, cx: &Decoder<'_>) -> Option<bool> {
        Some(cx.catalog().node(stat)?.field("resource").is_some_and(|node| !node.is_bare("None")))
    }

    pub(crate) fn check_part(stat: StatId, part: StatPart, span: &Span, cx: &mut Decoder<'_>) {
        let (of_resource, help) = match part {
            StatPart::Value | StatPart::Final => return,
            StatPart::Max | StatPart::Fraction | StatPart::Missing => {
                (true, "only a resource has it")
            }
            _ => (false, "a resource has `max`, `fraction` and `missing`"),
        };
        if Self::is_written_resource(stat, cx) == Some(!of_resource) {
            let message = format!("`{}` has no such part", cx.key(stat));
            cx.report(Diagnostic::error(Code::Invalid, span, message).help(help));
        }
    }
}

/// The key of a stat that is a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Resource(pub StatId);

/// The key of a stat that is not a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PlainStat(pub StatId);

impl Schema for Resource {
    fn shape() -> scathe_data::Shape {
        StatId::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let stat = StatId::decode(node, cx)?;
        if StatDef::is_written_resource(stat, cx) == Some(false) {
            let message = format!("`{}` is not a resource", cx.key(stat));
            return cx.fail(
                Code::Invalid,
                node,
                message,
                "give it `resource: (max: ..)`, or use a modifier",
            );
        }
        Some(Self(stat))
    }
}

impl Schema for PlainStat {
    fn shape() -> scathe_data::Shape {
        StatId::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let stat = StatId::decode(node, cx)?;
        if StatDef::is_written_resource(stat, cx) == Some(true) {
            let message = format!("`{}` is a resource", cx.key(stat));
            return cx.fail(Code::Invalid, node, message, "name the stat that is its maximum");
        }
        Some(Self(stat))
    }
}
