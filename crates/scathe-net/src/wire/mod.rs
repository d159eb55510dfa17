//! What the two ends say to each other, and how it is spelt.
//!
//! Values are in postcard's encoding, one after another. Whatever names content is read and written
//! inside `Rules::by_index`. Reading gives `None` for bytes that make no sense.

mod changes;
mod channel;
mod message;
pub(crate) mod patch;
mod phrasebook;
mod record;
mod stance;

use serde::{Deserialize, Serialize};

pub(crate) use changes::{ChangeReader, ChangeWriter};
pub use channel::Traffic;
pub(crate) use channel::{Channel, MESSAGE_BYTES};
pub(crate) use message::{Down, Input, Item, ORDER_BYTES, Order, SCENERY_BYTES, Up, Update};
pub(crate) use phrasebook::Phrasebook;
pub(crate) use record::{Heading, Record, Subject};
#[cfg(feature = "arena")]
pub(crate) use stance::Bearing;
pub(crate) use stance::{Stance, Steps, rounded};

/// Appends a value, unless it cannot be written, as one with an id from other rules cannot.
pub(crate) fn put(bytes: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) -> Option<()> {
    let start = bytes.len();
    let written = postcard::to_io(value, &mut *bytes).is_ok();
    if !written {
        bytes.truncate(start);
    }
    written.then_some(())
}

/// A value on its own. It must name no content.
pub(crate) fn spelt(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    put(&mut bytes, value);
    bytes
}

/// Takes a value off the front.
pub(crate) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}
