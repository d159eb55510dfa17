//! Game minutes, and what changes with them.

mod agenda;
mod fading;

use std::fmt;

use scathe_data::{Code, Decoder, Node, Schema, Shape, Value};
use serde::{Deserialize, Serialize};

pub(crate) use agenda::{Agenda, Due};
pub(crate) use fading::Fading;

use crate::chance::Dice;

pub(crate) const DAY: u32 = 24 * 60;

/// A moment, in game minutes since the first midnight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Minute(pub u32);

impl Minute {
    /// The last moment that can be reached, after 4,000 years.
    pub const LAST: Self = Self(4000 * 365 * DAY);

    pub(crate) const NEVER: Self = Self(u32::MAX);

    /// Its day, from 1.
    pub fn day(self) -> u32 {
        self.0 / DAY + 1
    }

    /// Its time of day.
    pub fn time_of_day(self) -> TimeOfDay {
        TimeOfDay(self.0 % DAY)
    }

    pub(crate) fn after(self, minutes: u32) -> Self {
        Self(self.0.saturating_add(minutes))
    }

    /// The minutes from `earlier` to it, or 0 if that is later.
    pub fn since(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0)
    }
}

impl fmt::Display for Minute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "day {}, {}", self.day(), self.time_of_day())
    }
}

/// A time on the clock, which content writes as `"18:30"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimeOfDay(pub(crate) u32);

impl TimeOfDay {
    /// The minutes since midnight.
    pub fn minutes(self) -> u32 {
        self.0
    }
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.0 / 60, self.0 % 60)
    }
}

impl Schema for TimeOfDay {
    fn shape() -> Shape {
        Shape::Form { name: "a time of day", written: "a time from \"00:00\" to \"23:59\"" }
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let read = |text: &str| {
            let (hour, minute) = text.split_once(':')?;
            let (hour, minute): (u32, u32) = (hour.parse().ok()?, minute.parse().ok()?);
            (hour < 24 && minute < 60).then(|| Self(hour * 60 + minute))
        };
        node.as_str().and_then(read).or_else(|| cx.wrong_type(node, &Self::shape()))
    }
}

/// A length of game time, which content writes as `90`, `"90m"`, `"1.5h"` or `"3d"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub struct Minutes(pub u32);

impl Schema for Minutes {
    fn shape() -> Shape {
        let written = "a number of minutes, or text such as \"90m\", \"1.5h\" or \"3d\"";
        Shape::Form { name: "a game time", written }
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        const LONGEST: u32 = 100 * 365 * DAY;
        let in_unit = |text: &str, (unit, minutes): (char, u32)| {
            Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * f64::from(minutes))
        };
        let minutes = match (&node.value, node.as_str()) {
            (&Value::Number(minutes), _) => Some(minutes),
            (_, Some(text)) => {
                [('m', 1), ('h', 60), ('d', DAY)].into_iter().find_map(|unit| in_unit(text, unit))
            }
            _ => None,
        };
        let minutes = minutes.or_else(|| cx.wrong_type(node, &Self::shape()))?.round();
        if (1.0..=f64::from(LONGEST)).contains(&minutes) {
            return Some(Self(minutes as u32));
        }
        let message = format!("{} is out of range", node.span.text());
        cx.fail(Code::OutOfRange, node, message, "it must be from a minute to 100 years")
    }
}

/// How long something lasts: one time, or any between two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lasting(Minutes, Minutes);

impl Lasting {
    pub(crate) fn draw(self, dice: &mut Dice) -> u32 {
        let Self(Minutes(least), Minutes(most)) = self;
        least + dice.below((most - least + 1) as usize) as u32
    }
}

impl Schema for Lasting {
    fn shape() -> Shape {
        Shape::Either(&[Minutes::shape, <(Minutes, Minutes)>::shape])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        if !matches!(node.value, Value::Tuple(None, _)) {
            return Minutes::decode(node, cx).map(|time| Self(time, time));
        }
        let (least, most) = Schema::decode(node, cx)?;
        if least > most {
            return cx.fail(Code::Invalid, node, "this range is backwards", "swap its ends");
        }
        Some(Self(least, most))
    }
}
