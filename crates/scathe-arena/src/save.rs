//! The arena's hash, and its state as bytes.
//!
//! A save is `SCARENA`, its format as two bytes, a checksum of the rest as eight, and then the
//! state in postcard's encoding, with every content id written as its key.

use scathe_core::Rules;
use scathe_data::Keys;
use xxhash_rust::xxh3::xxh3_64;

use crate::arena::State;
use crate::{Arena, ArenaError};

const MAGIC: &[u8] = b"SCARENA";
const FORMAT: u16 = 1;

impl Arena {
    /// A hash of all its state. Equal arenas of equal rules have equal hashes, on any machine.
    pub fn hash(&self) -> u64 {
        xxh3_64(&self.encode())
    }

    /// All its state as bytes, to keep beside the world's.
    pub fn save(&self) -> Vec<u8> {
        let body = self.rules.by_name(|| self.encode());
        [MAGIC, &FORMAT.to_le_bytes(), &xxh3_64(&body).to_le_bytes(), &body].concat()
    }

    /// The arena that a save holds. Its bodies take their rigs from `rules`, which may have changed.
    ///
    /// # Errors
    /// If the bytes are not a whole save, or name something that the rules lack.
    pub fn load(rules: &Rules, bytes: &[u8]) -> Result<Self, ArenaError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(ArenaError::NotASave)?;
        let (format, rest) = rest.split_first_chunk().ok_or(ArenaError::Damaged)?;
        let (checksum, body) = rest.split_first_chunk().ok_or(ArenaError::Damaged)?;
        if u16::from_le_bytes(*format) > FORMAT {
            return Err(ArenaError::TooNew(u16::from_le_bytes(*format)));
        }
        if u64::from_le_bytes(*checksum) != xxh3_64(body) {
            return Err(ArenaError::Damaged);
        }
        let unreadable = |_| Keys::unknown_name().map_or(ArenaError::Damaged, ArenaError::Missing);
        let state: State = rules.by_name(|| postcard::from_bytes(body).map_err(unreadable))?;

        let mut arena = Self { state, ..Self::new(rules) };
        arena.state.walls.reindex();
        for slot in arena.state.bodies.slots() {
            arena.state.bodies.settle(slot, &arena.rigs);
        }
        Ok(arena)
    }

    fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(&self.state).expect("the arena keeps only ids of its own rules")
    }
}
