//! Watching a fight as it is played, to measure it or to draw it.

mod measures;
mod meter;
mod roster;
mod sides;
mod timeline;

pub(crate) use measures::{families, sample_of};

pub(crate) use timeline::{Lane, Timeline};

use scathe_core::ActorId;

use crate::Run;
use crate::journal::Entry;

/// Sees a run go by, so that its journal need not be kept.
pub(crate) trait Watcher: Send + Sync {
    /// These have just happened.
    fn hear(&mut self, run: &Run<'_>, entries: &[Entry]);

    /// The script has set the faction, the player, the party or the owner of `actor`, or given it a tag.
    fn reconsider(&mut self, _run: &Run<'_>, _actor: ActorId) {}

    /// A tick is about to pass with the world as it is.
    fn pass_tick(&mut self, run: &Run<'_>);

    /// The run is over.
    fn finish(&mut self, run: &Run<'_>);
}
