//! What content can cause, and the queue through which it asks.
//!
//! Effects, hits, procs, zones, reactions and meters all speak in [`Action`]s. An action changes
//! nothing itself: it is lowered to the same commands that the game sends, and those wait their turn.

mod def;
mod lower;
mod queue;
mod selector;
mod trigger;

pub(crate) use def::{Action, ActionKind, ActionList, Actions, ResourceChange, SpawnSpec};
pub(crate) use lower::{Act, Delayed, perform};
pub(crate) use queue::{Intent, Lineage, Queued, Work};
pub(crate) use selector::Selector;
pub use trigger::{GameEventDef, GameEventId, SignalKind};
pub(crate) use trigger::{Signal, Topic, Trigger};
