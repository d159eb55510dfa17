//! The wound table: which course a harm leaves.

use scathe_core::{ItemId, TagQuery};
use scathe_data::{Decoder, Id, Node, Record, Schema};

use crate::{CourseId, Harm, Intent, Via};

/// A row of the wound table. A harm leaves the course of the first row that it fits.
#[derive(Clone, Debug, Schema)]
pub struct WoundDef {
    /// The course that it runs, at the harm's severity.
    pub(crate) course: CourseId,
    /// The harms that leave it.
    #[schema(default = "()")]
    pub(crate) from: Fit,
}

/// A wound's id.
pub type WoundId = Id<WoundDef>;

impl Record for WoundDef {
    const REGISTRY: &'static str = "wounds";
    const NOUN: &'static str = "wound";
}

/// Which harms fit. Each part that is written must hold.
#[derive(Clone, Debug, Schema)]
#[schema(check = Self::check)]
pub(crate) struct Fit {
    /// Its kinds match.
    #[schema(default)]
    kinds: TagQuery,
    /// Its severity is at least this.
    #[schema(default = "0", min = 0, max = 1)]
    at_least: f32,
    /// Its severity is below this.
    #[schema(above = 0, max = 1)]
    below: Option<f32>,
    /// It was done with one of these.
    items: Vec<ItemId>,
    /// It came in one of these ways.
    via: Vec<Via>,
    /// It was done with one of these intents.
    pub intents: Vec<Intent>,
    /// Rows are tried from the highest of these down, and then in order of key.
    #[schema(default = "0")]
    priority: i16,
}

impl Fit {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if self.below.is_some_and(|below| below <= self.at_least) {
            cx.invalid(node.at("below"), "no severity is in this range", "put it above `at_least`");
        }
    }

    fn fits(&self, harm: &Harm, severity: f32) -> bool {
        self.kinds.accepts(&harm.kinds)
            && severity >= self.at_least
            && self.below.is_none_or(|below| severity < below)
            && (self.items.is_empty() || harm.item.is_some_and(|item| self.items.contains(&item)))
            && (self.via.is_empty() || self.via.contains(&harm.via))
            && (self.intents.is_empty() || self.intents.contains(&harm.intent))
    }
}

/// The first of `rows` that `harm` fits at `severity`.
pub(crate) fn first_fit<'a, T>(
    rows: impl Iterator<Item = (T, &'a Fit)>,
    harm: &Harm,
    severity: f32,
) -> Option<T> {
    let fitting = rows.filter(|(_, fit)| fit.fits(harm, severity));
    fitting.min_by_key(|(_, fit)| std::cmp::Reverse(fit.priority)).map(|(row, _)| row)
}
