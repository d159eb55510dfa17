//! A person's short lists of large rows, which are searched far more often than they are read.
//!
//! In a town too large for the processor's caches, a choice costs what it fetches from memory. So
//! each row's label lies with its owner, and a search fetches only the rows that it wants.

use std::fmt::Debug;
use std::ops::{Deref, Index, IndexMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use crate::Minute;

/// A row of a [`Shelf`].
pub(crate) trait Labelled {
    type Key: Copy + Debug + Eq;

    /// What it is about. It never changes.
    fn key(&self) -> Self::Key;

    /// Until when it may move its owner to act. After changing that, [relabel](Shelf::relabel) it.
    fn pressing_until(&self) -> Minute;
}

/// Rows in the order in which they were added. It is saved as a plain list.
#[derive(Clone, Debug)]
pub(crate) struct Shelf<T: Labelled> {
    rows: Vec<T>,
    labels: SmallVec<[(T::Key, Minute); 16]>,
}

impl<T: Labelled> Shelf<T> {
    #[inline]
    pub(crate) fn position(&self, key: T::Key) -> Option<usize> {
        self.labels.iter().position(|label| label.0 == key)
    }

    #[inline]
    pub(crate) fn find(&self, key: T::Key) -> Option<&T> {
        self.position(key).map(|at| &self.rows[at])
    }

    #[inline]
    pub(crate) fn pressing(&self, now: Minute) -> impl Iterator<Item = &T> {
        debug_assert!(self.rows.iter().map(label).eq(self.labels.iter().copied()));
        self.labels.iter().zip(&self.rows).filter(move |(label, _)| label.1 > now).map(|it| it.1)
    }

    /// Adds a row, and says where it is.
    pub(crate) fn push(&mut self, row: T) -> usize {
        self.labels.push(label(&row));
        self.rows.push(row);
        self.rows.len() - 1
    }

    pub(crate) fn relabel(&mut self, at: usize) {
        self.labels[at] = label(&self.rows[at]);
    }

    /// Changes the list in any way.
    pub(crate) fn edit<R>(&mut self, change: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let result = change(&mut self.rows);
        self.labels = self.rows.iter().map(label).collect();
        result
    }
}

fn label<T: Labelled>(row: &T) -> (T::Key, Minute) {
    (row.key(), row.pressing_until())
}

impl<T: Labelled> Default for Shelf<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), labels: SmallVec::new() }
    }
}

impl<T: Labelled> Deref for Shelf<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.rows
    }
}

impl<T: Labelled> Index<usize> for Shelf<T> {
    type Output = T;

    fn index(&self, at: usize) -> &T {
        &self.rows[at]
    }
}

impl<T: Labelled> IndexMut<usize> for Shelf<T> {
    fn index_mut(&mut self, at: usize) -> &mut T {
        &mut self.rows[at]
    }
}

impl<T: Labelled + Serialize> Serialize for Shelf<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rows.serialize(serializer)
    }
}

impl<'de, T: Labelled + Deserialize<'de>> Deserialize<'de> for Shelf<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = Vec::deserialize(deserializer)?;
        Ok(Self { labels: rows.iter().map(label).collect(), rows })
    }
}
