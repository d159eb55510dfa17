//! Decoded records, ready to be indexed by id.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use crate::record::AnyRecord;
use crate::{Diagnostics, Id, Keys, Record};

/// The result of a load that found no error.
pub struct Content {
    pub(crate) keys: Keys,
    pub(crate) records: Vec<Vec<AnyRecord>>,
    pub(crate) warnings: Diagnostics,
}

impl Content {
    /// Every key, those of parts included.
    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    /// What loaded but looks like a mistake.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// Moves out the records of type `T`. There are none if its registry was not loaded.
    pub fn take<T: Record>(&mut self) -> Registry<T> {
        let Some(position) = self.keys.position::<T>() else { return Registry::default() };
        let boxed = std::mem::take(&mut self.records[position]).into_iter();
        let records = boxed.filter_map(|record| record.downcast().ok()).map(|record| *record);
        Registry { records: records.collect(), stamp: self.keys.tables[position].stamp }
    }
}

/// The records of one type.
///
/// Indexing trusts the id. Use [`Registry::get`] for one that came from outside.
#[derive(Debug)]
pub struct Registry<T> {
    records: Vec<T>,
    stamp: NonZeroU32,
}

impl<T> Registry<T> {
    /// The record of `id`, unless that id is from other content.
    #[inline]
    pub fn get(&self, id: Id<T>) -> Option<&T> {
        self.records.get(id.index()).filter(|_| id.stamp == self.stamp)
    }

    /// The id of the record at `index`.
    #[inline]
    pub fn id_at(&self, index: usize) -> Option<Id<T>> {
        (index < self.records.len()).then(|| Id::new(index, self.stamp))
    }

    /// Every record, in order of id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Id<T>, &T)> {
        self.records.iter().enumerate().map(|(index, record)| (Id::new(index, self.stamp), record))
    }

    /// How many records there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }
}

impl<T> IntoIterator for Registry<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.records.into_iter()
    }
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self { records: Vec::new(), stamp: NonZeroU32::MAX }
    }
}

impl<T> Index<Id<T>> for Registry<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &self.records[id.index()]
    }
}

impl<T> IndexMut<Id<T>> for Registry<T> {
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.records[id.index()]
    }
}
