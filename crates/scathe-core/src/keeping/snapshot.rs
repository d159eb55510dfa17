//! What a rollback needs: copies of the state in memory, and hashes of it.

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::world::State;
use crate::{Refusal, Rules, World};

/// A copy of a world's state and its rules, to go back to. Reusing one allocates nothing once it is big enough.
#[derive(Debug, Default)]
pub struct Snapshot {
    rules: Option<Rules>,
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

impl World {
    /// A hash of all its state. Equal worlds of equal rules have equal hashes, on any machine.
    pub fn hash(&self) -> u64 {
        debug_assert!(self.state.is_finite(), "a save of this world would not load");
        let mut hash = Xxh3::new();
        self.each_digest(|name, digest| {
            hash.update(name.as_bytes());
            hash.update(&digest.to_le_bytes());
        });
        hash.digest()
    }

    /// A hash of each table that holds anything, by its name, to narrow down where two worlds differ.
    pub fn digests(&self) -> Vec<(&str, u64)> {
        let mut digests = Vec::new();
        self.each_digest(|name, digest| digests.push((name, digest)));
        digests
    }

    fn each_digest<'a>(&'a self, mut each: impl FnMut(&'a str, u64)) {
        let (mut cell, mut table) = (Vec::with_capacity(1 << 10), Vec::with_capacity(1 << 12));
        let actors: Vec<_> = self.state.roster.ids().map(|it| it.index()).collect();
        self.rules.by_index(|| {
            for (name, column, cells) in self.state.tables(&actors) {
                table.clear();
                column.each_cell(cells, &mut cell, &mut |index, bytes| {
                    table.extend_from_slice(bytes);
                    table.extend_from_slice(&(index as u32).to_le_bytes());
                    table.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
                });
                if !table.is_empty() {
                    each(name, xxh3_64(&table));
                }
            }
        });
    }

    /// A copy of its state.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::new();
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// The same, in a snapshot that is no longer needed.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.rules = Some(self.rules.clone());
        snapshot.state.copy_from(&self.state);
    }

    /// Goes back to a snapshot, and to the rules that it ran under. Events, requests and traces that wait are dropped.
    ///
    /// The ids of actors that were spawned since are void, and will be reused.
    ///
    /// # Errors
    /// If the snapshot has never been filled.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Refusal> {
        let rules = snapshot.rules.as_ref().ok_or(Refusal::NotHeld)?;
        self.work.reports.clear();
        self.adopt(rules);
        self.state.copy_from(&snapshot.state);
        self.record_start();
        Ok(())
    }
}
