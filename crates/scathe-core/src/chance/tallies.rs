//! How often each stream of chance has been drawn from in this tick. A stream is one actor at one site.

use serde::Serialize;

use crate::LoadError;
use crate::keeping::{Column, describe};

/// A hash table whose keys are hashes already. It is emptied on each tick, so it stays small and near.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Tallies {
    /// Each stream with its count, in the order of their first draws. This is all the state.
    counts: Vec<(u64, u32)>,
    /// One more than a place in `counts`, or 0. Its length is 0 or a power of two, and it is at most half full.
    #[serde(skip)]
    slots: Vec<u32>,
}

impl Tallies {
    /// The slot that holds `stream`, or the free one where it belongs.
    #[inline]
    fn slot(&self, stream: u64) -> usize {
        let mut slot = stream as usize;
        loop {
            slot &= self.slots.len().wrapping_sub(1);
            match self.slots.get(slot) {
                Some(&at @ 1..) if self.counts[at as usize - 1].0 != stream => slot += 1,
                _ => return slot,
            }
        }
    }

    #[inline]
    pub(super) fn count(&self, stream: u64) -> u32 {
        let at = self.slots.get(self.slot(stream)).and_then(|at| at.checked_sub(1));
        at.map_or(0, |at| self.counts[at as usize].1)
    }

    #[inline]
    pub(super) fn add(&mut self, stream: u64) {
        if self.counts.len() * 2 >= self.slots.len() {
            self.index();
        }
        let slot = self.slot(stream);
        match self.slots[slot] as usize {
            0 => {
                self.counts.push((stream, 1));
                self.slots[slot] = self.counts.len() as u32;
            }
            at => self.counts[at - 1].1 = self.counts[at - 1].1.wrapping_add(1),
        }
    }

    #[cold]
    fn index(&mut self) {
        self.slots.clear();
        self.slots.resize((self.counts.len() * 4).max(64).next_power_of_two(), 0);
        for at in 0..self.counts.len() {
            let slot = self.slot(self.counts[at].0);
            self.slots[slot] = at as u32 + 1;
        }
    }

    pub(crate) fn clear(&mut self) {
        if !self.counts.is_empty() {
            // It keeps the size that this tick needed.
            self.slots.truncate((self.counts.len() * 4).max(64).next_power_of_two());
            self.slots.fill(0);
            self.counts.clear();
        }
    }
}

impl Clone for Tallies {
    fn clone(&self) -> Self {
        Self { counts: self.counts.clone(), slots: self.slots.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.counts.clone_from(&other.counts);
        self.slots.clone_from(&other.slots);
    }
}

impl Column for Tallies {
    fn write(&self, index: usize, out: &mut Vec<u8>) {
        self.counts.write(index, out);
    }

    fn read(&mut self, index: usize, bytes: &[u8]) -> Result<(), LoadError> {
        self.counts.read(index, bytes).map(|()| self.index())
    }

    fn describe(&self, _: usize) -> serde_json::Value {
        describe(&self.counts)
    }
}
