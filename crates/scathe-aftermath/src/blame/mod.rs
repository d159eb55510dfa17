//! Blame: what people remember of a harm, whom they take to have done it, and what follows.

mod belief;
mod gossip;
mod law;
mod memory;
mod suspicion;

pub use belief::{Belief, Evidence};
pub(crate) use belief::{Conviction, know_the_doer, react, think_worse_of_it};
pub(crate) use gossip::talk;
pub use law::{CrimeDef, CrimeId};
pub(crate) use law::{judge, report};
pub use memory::{Memory, Part};
pub(crate) use memory::{Trace, look_on, remember_a_loss, suffer};
pub(crate) use suspicion::suspect;

use crate::Minute;

/// Adds `new` to a list of at most `capacity`, in place of whatever would be forgotten first.
fn keep<T>(list: &mut Vec<T>, new: T, capacity: u8, ends: fn(&T) -> Minute) {
    if list.len() >= usize::from(capacity)
        && let Some(faintest) = (0..list.len()).min_by_key(|&at| ends(&list[at]))
    {
        list.remove(faintest);
    }
    list.push(new);
}
