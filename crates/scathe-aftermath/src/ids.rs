//! Handles to what an aftermath holds.

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// How many of its kind came before it, for a game's own dense tables.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A person. It stays valid after their death, and across saves.
    PersonId,
    /// A place.
    PlaceId,
    /// A harm. That of an incident is its first harm's.
    HarmId,
    /// A trap that was set, or a poison that was put in food.
    HazardId,
    /// A fight by numbers.
    FightId,
}

/// Gives out a counter's value and moves it on.
pub(crate) fn issue(counter: &mut u32) -> u32 {
    std::mem::replace(counter, counter.wrapping_add(1))
}
