//! What an expectation asks of a number.

use std::fmt;

use scathe_core::math;
use scathe_data::{Decoder, Node, Schema, Shape, Value};

/// A value, give or take rounding, or a range.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Amount {
    Near(f32),
    Within(Range),
}

/// The numbers between two bounds, which are included.
#[derive(Clone, Copy, Debug, Schema)]
#[schema(check = Self::check)]
pub(crate) struct Range {
    /// The least.
    pub min: Option<f32>,
    /// The most.
    pub max: Option<f32>,
}

impl Range {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        match (self.min, self.max) {
            (None, None) => cx.invalid(node, "this range has no bound", "add `min` or `max`"),
            (Some(min), Some(max)) if min > max => {
                cx.invalid(node, "this range is empty", "make `min` no more than `max`");
            }
            _ => {}
        }
    }
}

impl Amount {
    /// How far from `value` rounding may leave a number.
    pub(crate) fn tolerance(value: f32) -> f32 {
        1e-5 * math::max(1.0, value.abs())
    }

    pub(crate) fn admits(self, found: f32) -> bool {
        match self {
            Self::Near(value) => (found - value).abs() <= Self::tolerance(value),
            Self::Within(Range { min, max }) => {
                min.is_none_or(|min| found >= min) && max.is_none_or(|max| found <= max)
            }
        }
    }

    /// As [`Amount::admits`], but a count has no rounding to forgive.
    pub(crate) fn admits_count(self, count: usize) -> bool {
        match self {
            Self::Near(value) => count as f32 == value,
            Self::Within(_) => self.admits(count as f32),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Near(value) => write!(f, "{value}"),
            Self::Within(Range { min: Some(min), max: Some(max) }) => write!(f, "{min} to {max}"),
            Self::Within(Range { min, max }) => {
                min.map_or(Ok(()), |min| write!(f, "at least {min}"))?;
                max.map_or(Ok(()), |max| write!(f, "at most {max}"))
            }
        }
    }
}

impl Schema for Amount {
    fn shape() -> Shape {
        Shape::Form { name: "a number or a range", written: "`20` or `(min: 10, max: 30)`" }
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match node.value {
            Value::Number(_) => f32::decode(node, cx).map(Self::Near),
            Value::Record(..) | Value::Tuple(None, _) => Range::decode(node, cx).map(Self::Within),
            _ => cx.wrong_type(node, &Self::shape()),
        }
    }
}
