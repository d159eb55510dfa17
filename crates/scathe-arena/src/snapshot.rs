//! Copies of an arena to go back to, for rollback.

use std::sync::Arc;

use crate::Arena;

/// A copy of an arena's state and its rules. Reusing one allocates only for a body that it does not hold.
#[derive(Clone, Debug)]
pub struct ArenaSnapshot(Arena);

impl Arena {
    /// A copy of its state, to keep beside the world's.
    pub fn snapshot(&self) -> ArenaSnapshot {
        ArenaSnapshot(Self { kept: None, ..self.clone() })
    }

    /// The same, in a snapshot that is no longer needed.
    pub fn snapshot_into(&self, snapshot: &mut ArenaSnapshot) {
        snapshot.0.copy_from(self);
    }

    /// Goes back to a snapshot, and to the rules that it ran under. Requests that wait to be taken are dropped.
    pub fn restore(&mut self, snapshot: &ArenaSnapshot) {
        self.copy_from(&snapshot.0);
        self.kept.iter_mut().for_each(Vec::clear);
    }

    fn copy_from(&mut self, other: &Self) {
        (self.rules, self.rigs) = (other.rules.clone(), Arc::clone(&other.rigs));
        self.resistance = other.resistance;
        self.state.clone_from(&other.state);
    }
}

/// Implements `Clone` so that `clone_from` reuses each field's memory, which the derived one does not.
macro_rules! clone_in_place {
    ($name:ident { $($field:tt),* }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, other: &Self) {
                $(self.$field.clone_from(&other.$field);)*
            }
        }
    };
}

pub(crate) use clone_in_place;
