//! The arena's hash, its state as bytes, and swapping the rules under it.

use scathe_core::{LoadError, Missing, Request, Rules, SAVE_FORMAT, SaveFormat};
use scathe_data::Known;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::Arena;
use crate::arena::State;
use crate::soundness::require;

const ARENA: SaveFormat = SaveFormat::new("SCARENA", SAVE_FORMAT);
const OWN_IDS: &str = "the arena keeps only ids of its own rules";

impl Arena {
    /// A hash of all its state. Equal arenas of equal rules have equal hashes, on any machine.
    pub fn hash(&self) -> u64 {
        xxh3_64(&postcard::to_allocvec(&self.state).expect(OWN_IDS))
    }

    /// All its state as bytes, to keep beside the world's.
    pub fn save(&self) -> Vec<u8> {
        self.wrap(&self.state)
    }

    /// The arena that a save holds. Its bodies take their rigs from `rules`, which may have changed.
    ///
    /// # Errors
    /// If the bytes are not a whole save, or name something that the rules lack.
    pub fn load(rules: &Rules, bytes: &[u8]) -> Result<Self, LoadError> {
        let (arena, missing) = Self::salvage(rules, bytes)?;
        if missing.is_empty() { Ok(arena) } else { Err(LoadError::Missing(missing)) }
    }

    /// The same without the bodies, facts and permits that name what the rules lack, and a list of that.
    ///
    /// # Errors
    /// If the bytes are not a whole save.
    pub fn salvage(rules: &Rules, bytes: &[u8]) -> Result<(Self, Vec<Missing>), LoadError> {
        let (state, missing): (State, _) = ARENA.salvage(rules, bytes)?;
        require(state.is_sound())?;
        Ok((Self::fitted(rules, state), missing))
    }

    fn fitted(rules: &Rules, state: State) -> Self {
        let mut arena = Self { state, ..Self::new(rules) };
        let State { bodies, walls, answers } = &mut arena.state;
        bodies.refit(rules, &arena.rigs);
        walls.reindex();
        answers.refit(rules);
        arena
    }

    /// Swaps the rules between two ticks, as [`Arena::salvage`] would, and gives what the new ones lack.
    ///
    /// Call it just before [`World::reload`](scathe_core::World::reload), which asks its host about the new rules.
    pub fn reload(&mut self, rules: &Rules) -> Vec<Missing> {
        const READABLE: &str = "what has just been saved can be read";
        let (state, missing) = ARENA.salvage(rules, &self.save()).expect(READABLE);
        let mut arena = Self::fitted(rules, state);
        arena.kept = self.kept.take().map(|mut kept| {
            // A world that ran other rules may have left requests that have no keys here.
            kept.retain(|request| ARENA.save(&self.rules, request).is_ok());
            let (kept, _): (Vec<Known<Request>>, _) =
                ARENA.salvage(rules, &self.wrap(&kept)).expect(READABLE);
            kept.into_iter().filter_map(|request| request.0).collect()
        });
        *self = arena;
        missing
    }

    fn wrap(&self, value: &impl Serialize) -> Vec<u8> {
        ARENA.save(&self.rules, value).expect(OWN_IDS)
    }
}
