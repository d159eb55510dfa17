//! Copies of a world's state: its hash, snapshots in memory, and saves as bytes.
//!
//! A save is `SCATHE`, its format as two bytes, a checksum of the rest as eight, and then the
//! state in postcard's encoding, with every content id written as its key.

use scathe_data::Keys;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{Refusal, State, World, step};
use crate::extensions::Tables;
use crate::{Rules, StatDef, StatId, grants, stats};

/// The version of the save format that this build writes.
pub const SAVE_FORMAT: u16 = 1;

const MAGIC: &[u8] = b"SCATHE";

/// A copy of a world's state, to go back to. Reusing one allocates nothing once it is big enough.
#[derive(Debug, Default)]
pub struct Snapshot {
    /// The hash of the rules that it is of.
    rules: Option<u64>,
    state: State,
}

impl Snapshot {
    /// An empty one, for [`World::snapshot_into`] to fill.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many bytes of it are actors' state.
    pub fn bytes(&self) -> usize {
        self.state.bytes()
    }
}

/// Why bytes could not be loaded as a world.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// They are something else.
    #[error("this is not a Scathe save")]
    NotASave,
    /// A later version of Scathe wrote them, in this format.
    #[error("this save is in format {0}, and this build reads up to {SAVE_FORMAT}; update Scathe")]
    TooNew(u16),
    /// They were cut short or changed.
    #[error("this save is damaged")]
    Damaged,
    /// They name a record or an extension's state that the rules do not have.
    #[error("this save does not fit these rules: {0}; load what is missing, or add a redirect")]
    Missing(String),
}

#[derive(Serialize, Deserialize)]
struct Saved<S, E> {
    rules: u64,
    /// What each column of the stats is.
    stats: Vec<StatId>,
    state: S,
    extensions: E,
}

/// Feeds a serialiser's bytes to a hash.
struct Hashing(Xxh3);

impl Extend<u8> for Hashing {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
        self.0.update(&bytes.into_iter().collect::<smallvec::SmallVec<[u8; 16]>>());
    }
}

impl World {
    /// A hash of all its state. Equal worlds of equal rules have equal hashes, on any machine.
    pub fn hash(&self) -> u64 {
        let hashed =
            postcard::to_extend(&(&self.state, &self.state.extensions), Hashing(Xxh3::new()));
        hashed.expect("an extension's state failed to serialise").0.digest()
    }

    /// A copy of its state.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::new();
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// The same, in a snapshot that is no longer needed.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.rules = Some(self.rules.hash());
        snapshot.state.copy_from(&self.state);
    }

    /// Goes back to a snapshot. The ids of actors that were spawned since are void, and will be reused.
    ///
    /// Events and requests that were not taken are left as they are.
    ///
    /// # Errors
    /// If the snapshot is empty, or of other rules.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Refusal> {
        Refusal::ForeignId.unless(snapshot.rules == Some(self.rules.hash()))?;
        self.state.copy_from(&snapshot.state);
        Ok(())
    }

    /// All its state as bytes. Actors' ids are the same in the world that loads them.
    pub fn save(&self) -> Vec<u8> {
        let stats = self.rules.all::<StatDef>().iter().map(|(stat, _)| stat).collect();
        let saved = Saved {
            rules: self.rules.hash(),
            stats,
            state: &self.state,
            extensions: &self.state.extensions,
        };
        let body = self
            .rules
            .by_name(|| postcard::to_allocvec(&saved))
            .expect("an extension's state failed to serialise");
        [MAGIC, &SAVE_FORMAT.to_le_bytes(), &xxh3_64(&body).to_le_bytes(), &body].concat()
    }

    /// The world that a save holds. The content may have changed, if it still has what the save names.
    ///
    /// # Errors
    /// If the bytes are not a whole save, or name something that the rules lack.
    pub fn load(rules: &Rules, bytes: &[u8]) -> Result<Self, LoadError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(LoadError::NotASave)?;
        let (format, rest) = rest.split_first_chunk().ok_or(LoadError::Damaged)?;
        let (checksum, body) = rest.split_first_chunk().ok_or(LoadError::Damaged)?;
        if u16::from_le_bytes(*format) > SAVE_FORMAT {
            return Err(LoadError::TooNew(u16::from_le_bytes(*format)));
        }
        if u64::from_le_bytes(*checksum) != xxh3_64(body) {
            return Err(LoadError::Damaged);
        }
        let saved = rules.by_name(|| decode(rules, body))?;
        let mut world = Self::with_state(rules, saved.state);
        world.resume(&saved.stats, saved.rules != rules.hash())?;
        Ok(world)
    }

    /// Works out what a save leaves out, and fits it to the rules if those have changed.
    fn resume(&mut self, columns: &[StatId], has_changed: bool) -> Result<(), LoadError> {
        let (state, width) = (&mut self.state, self.rules.all::<StatDef>().len());
        let sheet = state.sheet.rearranged(columns, width, state.roster.extent());
        state.sheet = sheet.filter(|_| state.roster.is_consistent()).ok_or(LoadError::Damaged)?;
        let actors: Vec<_> = state.roster.ids().collect();
        let sim = &mut self.sim(&());
        actors.iter().for_each(|&actor| grants::restore_interest(sim, actor));
        for &actor in actors.iter().filter(|_| has_changed) {
            sim.timer(|sim| {
                stats::refit(sim, actor, columns);
                step::set_alarm(sim, actor);
                true
            });
        }
        Ok(())
    }
}

fn decode(rules: &Rules, body: &[u8]) -> Result<Saved<State, ()>, LoadError> {
    let unreadable = |_| Keys::unknown_name().map_or(LoadError::Damaged, LoadError::Missing);
    let saved: Saved<State, Vec<(String, Vec<u8>)>> =
        postcard::from_bytes(body).map_err(unreadable)?;
    let mut extensions = Tables::new(&rules.extensions().tables);
    for (key, bytes) in saved.extensions {
        extensions
            .decode(&key, &bytes)
            .ok_or_else(|| LoadError::Missing(format!("no extension keeps state under `{key}`")))?
            .map_err(unreadable)?;
    }
    Ok(Saved {
        rules: saved.rules,
        stats: saved.stats,
        state: State { extensions, ..saved.state },
        extensions: (),
    })
}
