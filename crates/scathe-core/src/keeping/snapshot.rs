//! What a rollback needs: copies of the state in memory, and hashes of it.

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Column;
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
        let mut hash = Xxh3::new();
        for (name, digest) in self.digests() {
            hash.update(name.as_bytes());
            hash.update(&digest.to_le_bytes());
        }
        hash.digest()
    }

    /// A hash of each table that holds anything, by its name, to narrow down where two worlds differ.
    pub fn digests(&self) -> Vec<(&str, u64)> {
        let (actors, mut bytes): (Vec<_>, _) =
            (self.state.roster.ids().map(|it| it.index()).collect(), Vec::new());
        let mut digest = |column: &dyn Column, cells: &[usize]| {
            bytes.clear();
            for &index in cells {
                let start = bytes.len();
                column.write(index, &mut bytes);
                if let length @ 1.. = bytes.len() - start {
                    bytes.extend(
                        [index as u32, length as u32].into_iter().flat_map(u32::to_le_bytes),
                    );
                }
            }
            (!bytes.is_empty()).then(|| xxh3_64(&bytes))
        };
        let shared = self.state.shared().map(|(name, column)| (name, column, &[0][..]));
        let all =
            shared.chain(self.state.columns().map(|(name, column)| (name, column, &actors[..])));
        self.rules.by_index(|| {
            all.filter_map(|(name, column, cells)| Some((name, digest(column, cells)?))).collect()
        })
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
