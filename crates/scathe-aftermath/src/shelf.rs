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

/// Rows in the order in which they were added, with room beside them for the labels of `N`.
///
/// It is saved as a plain list. Its fields lie in order of how often they are read.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Shelf<T: Labelled, const N: usize> {
    /// No row is pressing after this.
    latest: Minute,
    rows: Vec<T>,
    keys: SmallVec<[T::Key; N]>,
    untils: SmallVec<[Minute; N]>,
}

impl<T: Labelled, const N: usize> Shelf<T, N> {
    fn of(rows: Vec<T>) -> Self {
        let untils: SmallVec<_> = rows.iter().map(T::pressing_until).collect();
        let latest = untils.iter().copied().max().unwrap_or_default();
        Self { latest, keys: rows.iter().map(T::key).collect(), untils, rows }
    }

    #[inline]
    pub(crate) fn position(&self, key: T::Key) -> Option<usize> {
        self.keys.iter().position(|&own| own == key)
    }

    #[inline]
    pub(crate) fn find(&self, key: T::Key) -> Option<&T> {
        self.position(key).map(|at| &self.rows[at])
    }

    #[inline]
    pub(crate) fn pressing(&self, now: Minute) -> impl Iterator<Item = &T> {
        debug_assert!(self.rows.iter().map(T::pressing_until).eq(self.untils.iter().copied()));
        let untils = if self.latest > now { &self.untils[..] } else { &[] };
        untils.iter().zip(&self.rows).filter(move |(until, _)| **until > now).map(|(_, row)| row)
    }

    /// Adds a row, and says where it is.
    pub(crate) fn push(&mut self, row: T) -> usize {
        let at = self.rows.len();
        self.keys.push(row.key());
        self.untils.push(Minute::default());
        self.rows.push(row);
        self.relabel(at);
        at
    }

    pub(crate) fn relabel(&mut self, at: usize) {
        self.untils[at] = self.rows[at].pressing_until();
        self.latest = self.latest.max(self.untils[at]);
    }

    /// Changes the list in any way.
    pub(crate) fn edit<R>(&mut self, change: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let result = change(&mut self.rows);
        *self = Self::of(std::mem::take(&mut self.rows));
        result
    }
}

impl<T: Labelled, const N: usize> Default for Shelf<T, N> {
    fn default() -> Self {
        Self::of(Vec::new())
    }
}

impl<T: Labelled, const N: usize> Deref for Shelf<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.rows
    }
}

impl<T: Labelled, const N: usize> Index<usize> for Shelf<T, N> {
    type Output = T;

    fn index(&self, at: usize) -> &T {
        &self.rows[at]
    }
}

impl<T: Labelled, const N: usize> IndexMut<usize> for Shelf<T, N> {
    fn index_mut(&mut self, at: usize) -> &mut T {
        &mut self.rows[at]
    }
}

impl<T: Labelled + Serialize, const N: usize> Serialize for Shelf<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rows.serialize(serializer)
    }
}

impl<'de, T: Labelled + Deserialize<'de>, const N: usize> Deserialize<'de> for Shelf<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::of)
    }
}
