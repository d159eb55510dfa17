//! What has happened in a run: kept in order, matched by patterns, and put into words.

mod fields;
mod happening;
mod kinds;
mod log;
mod states;
mod wording;

use scathe_core::{
    AbilityId, Activated, ActorId, Attempt, Cause, EventKind, HitReport, ItemStack, PlayerId,
    Refusal, Request, StatChange, Tick,
};
use scathe_data::Span;

pub(crate) use fields::{Datum, Fields, cause_key};
pub use happening::Happening;
pub(crate) use kinds::{
    ABILITY_STATE, EFFECT_APPLIED, HIT, Holds, INSTANCE, KINDS, Kind, LEDGER_ROW, Registry, TOOLTIP,
};
pub use log::Line;
pub(crate) use log::line;
pub(crate) use states::{ability_fields, instance_fields, ledger_fields, tooltip_fields};
pub use wording::Wording;

/// One happening, as it is kept.
#[derive(Debug)]
pub(crate) struct Entry {
    pub tick: Tick,
    pub cause: Cause,
    pub what: What,
    pub detail: Detail,
}

#[derive(Debug)]
pub(crate) enum What {
    /// Beside the world's own events, a refused hit is kept as one.
    Event(EventKind),
    Request(Request),
    Refused(Refused),
    /// A request for an ability that neither started it nor was refused.
    Deferred(ActorId, AbilityId, Activated),
    Received(ActorId, ItemStack),
    Previewed(HitReport),
    StatPreviewed(StatChange),
    /// A fighter set out to leave a telegraph.
    Dodged(ActorId),
}

#[derive(Debug)]
pub(crate) struct Refused {
    pub actor: Option<ActorId>,
    pub attempt: Attempt,
    pub reason: Refusal,
    pub numbers: Option<(f32, f32)>,
    /// The step, if it was the script's own command.
    pub step: Option<Span>,
}

/// What only the world of the moment could say about an entry.
#[derive(Debug, Default)]
pub(crate) enum Detail {
    #[default]
    None,
    /// What its target's health then held, and could hold.
    Health(f32, f32),
    /// The players that its cue reached.
    Reaches(Vec<PlayerId>),
    /// The stack that its drop is.
    Stack(Box<ItemStack>),
}

impl Detail {
    fn stack(&self) -> Option<&ItemStack> {
        if let Self::Stack(stack) = self { Some(stack) } else { None }
    }
}
