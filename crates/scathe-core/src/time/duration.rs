//! Lengths of time, as content writes them.

use scathe_data::{Code, Decoder, Node, Schema, Shape, Value};

use super::Fine;
use crate::formulas::{Number, Scope};
use crate::rules::TickRate;

const WRITTEN: &str = "ticks such as 20, text such as \"0.25s\" or \"250ms\", or `(secs: formula)`";

/// A length of time: whole ticks, text such as `"0.25s"`, or a formula that names its unit.
#[derive(Clone, Debug)]
pub struct Duration(Length);

/// A [`Duration`] that may hold a fraction of a tick.
#[derive(Clone, Debug)]
pub(crate) struct Period(Length);

#[derive(Clone, Debug)]
enum Length {
    Fixed(Fine),
    Computed { number: Number, ticks_per_unit: u16 },
}

/// A length of time that a formula gives. Write one of the two units.
#[derive(Schema)]
#[schema(name = "Duration")]
struct InUnit {
    /// Seconds.
    #[schema(min = 0)]
    secs: Option<Number>,
    /// Ticks.
    ticks: Option<Node>,
}

impl Duration {
    /// Its length in whole ticks, unless it is a formula that reads something.
    pub fn fixed(&self) -> Option<u32> {
        self.0.fixed().map(Fine::rounded)
    }

    /// Its length in whole ticks: the nearest, and at least one when above zero.
    pub fn ticks(&self, scope: &Scope<'_>) -> u32 {
        self.0.at(scope).rounded()
    }

    /// Whether `node` is a length written as a plain number or as text with a unit.
    pub(crate) fn is_literal(node: &Node) -> bool {
        matches!(node.value, Value::Number(_)) || node.as_str().and_then(seconds_in).is_some()
    }

    /// Whether `node` is a length, perhaps inside a variant, that names seconds as its unit.
    pub(crate) fn is_in_seconds(node: &Node) -> bool {
        match &node.value {
            Value::Tuple(_, items) => items.iter().any(Self::is_in_seconds),
            Value::Record(..) => {
                node.field("secs").is_some() || node.field("ticks").is_some_and(Self::is_in_seconds)
            }
            _ => node.as_str().and_then(seconds_in).is_some(),
        }
    }
}

impl Period {
    #[inline]
    pub(crate) fn fixed(&self) -> Option<Fine> {
        self.0.fixed()
    }

    pub(crate) fn length(&self, scope: &Scope<'_>) -> Fine {
        self.0.at(scope)
    }
}

impl Length {
    fn fixed(&self) -> Option<Fine> {
        match self {
            Self::Fixed(length) => Some(*length),
            Self::Computed { .. } => None,
        }
    }

    #[inline]
    fn at(&self, scope: &Scope<'_>) -> Fine {
        match self {
            Self::Fixed(length) => *length,
            Self::Computed { number, ticks_per_unit } => {
                Fine::of_ticks(f64::from(number.value(scope)) * f64::from(*ticks_per_unit))
            }
        }
    }

    fn computed(number: Number, ticks_per_unit: u16) -> Self {
        match number.as_constant() {
            Some(units) => {
                Self::Fixed(Fine::of_ticks(f64::from(units) * f64::from(ticks_per_unit)))
            }
            None => Self::Computed { number, ticks_per_unit },
        }
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let rate = TickRate::of(cx);
        let ticks = match &node.value {
            Value::Number(ticks) => *ticks,
            Value::Record(None, _) => return Self::in_unit(node, cx),
            _ => match node.as_str().and_then(seconds_in) {
                Some(seconds) => seconds * f64::from(rate),
                // A field that is called `ticks` has named the unit already.
                None if cx.path().ends_with("ticks") && !looks_like_time(node) => {
                    return Some(Self::computed(Number::decode(node, cx)?, 1));
                }
                None => {
                    let message = format!("{} is not a length of time", node.span.text());
                    let pointed = node.as_str().map(|text| text.replace(',', "."));
                    let help = match pointed.filter(|text| seconds_in(text).is_some()) {
                        Some(text) => format!("if this is a decimal comma, write \"{text}\""),
                        None => format!("write {WRITTEN}"),
                    };
                    return cx.fail(Code::WrongType, node, message, help);
                }
            },
        };
        if !(0.0..=f64::from(u32::MAX)).contains(&ticks) {
            let help = format!("it must be from 0 to {} ticks", u32::MAX);
            return cx.fail(Code::OutOfRange, node, "this length of time is out of range", help);
        }
        Some(Self::Fixed(Fine::of_ticks(ticks)))
    }

    fn in_unit(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match InUnit::decode(node, cx)? {
            InUnit { secs: Some(secs), ticks: None } => {
                Some(Self::computed(secs, TickRate::of(cx)))
            }
            InUnit { secs: None, ticks: Some(ticks) } => {
                cx.descend("ticks", |cx| Self::decode(&ticks, cx))
            }
            _ => cx.fail(Code::Invalid, node, "a length has one unit", "write `secs` or `ticks`"),
        }
    }
}

fn seconds_in(text: &str) -> Option<f64> {
    let text = text.trim();
    let (digits, per_second) = match text.strip_suffix("ms") {
        Some(digits) => (digits, 1000.0),
        None => (text.strip_suffix('s')?, 1.0),
    };
    digits.trim_end().parse::<f64>().ok().filter(|count| count.is_finite()).map(|n| n / per_second)
}

/// Whether it is a slip such as `"1,5s"` or `"2 sec"`, which a formula's message would not explain.
fn looks_like_time(node: &Node) -> bool {
    node.as_str().is_some_and(|text| {
        let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || " .,".contains(c));
        unit.len() < text.len() && !unit.is_empty() && unit.chars().all(char::is_alphabetic)
    })
}

impl Schema for Duration {
    fn shape() -> Shape {
        Shape::Form { name: "a length of time", written: WRITTEN }
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let count = node.field("ticks").unwrap_or(node);
        if let Value::Number(ticks) = count.value
            && ticks.fract() != 0.0
        {
            let help = format!("for seconds, write \"{ticks}s\"");
            return cx.fail(Code::WrongType, count, "a number of ticks is whole", help);
        }
        Length::decode(node, cx).map(Self)
    }
}

impl Schema for Period {
    fn shape() -> Shape {
        Duration::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let length = Length::decode(node, cx)?;
        if length.fixed() == Some(Fine::ZERO) {
            return cx.fail(Code::OutOfRange, node, "a period cannot be 0", "make it longer");
        }
        Some(Self(length))
    }
}
