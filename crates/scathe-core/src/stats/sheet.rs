//! Every actor's current values.

use super::StatId;
use crate::keeping::{Column, describe};
use crate::{ActorId, LoadError};

/// The current value of every stat of every actor, a row for each.
#[derive(Debug, Default)]
pub(crate) struct Sheet {
    width: usize,
    values: Vec<f32>,
}

impl Sheet {
    pub(crate) fn new(width: usize) -> Self {
        Self { width, values: Vec::new() }
    }

    #[inline]
    pub(super) fn get(&self, actor: ActorId, stat: StatId) -> f32 {
        self.values[actor.index() * self.width + stat.index()]
    }

    #[inline]
    pub(crate) fn set(&mut self, actor: ActorId, stat: StatId, value: f32) {
        self.values[actor.index() * self.width + stat.index()] = value;
    }

    pub(crate) fn row(&self, index: usize) -> &[f32] {
        self.values.get(index * self.width..(index + 1) * self.width).unwrap_or_default()
    }

    fn row_mut(&mut self, index: usize) -> &mut [f32] {
        let row = index * self.width..(index + 1) * self.width;
        self.values.resize(self.values.len().max(row.end), 0.0);
        &mut self.values[row]
    }

    /// Gives `actor` a row of zeros.
    pub(crate) fn clear(&mut self, actor: ActorId) {
        self.row_mut(actor.index()).fill(0.0);
    }

    /// Takes from `other` the values of the stats that are not `known`.
    pub(crate) fn borrow_new_stats(&mut self, other: &Self, known: &[StatId]) {
        let mut are_new = vec![true; self.width];
        known.iter().for_each(|stat| are_new[stat.index()] = false);
        let values = self.values.iter_mut().zip(&other.values).zip(are_new.iter().cycle());
        values.filter(|(_, is_new)| **is_new).for_each(|((own, &value), _)| *own = value);
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.width = other.width;
        self.values.clone_from(&other.values);
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }
}

impl Column for Sheet {
    fn write(&self, index: usize, out: &mut Vec<u8>) {
        out.extend(self.row(index).iter().flat_map(|value| value.to_le_bytes()));
    }

    fn read(&mut self, index: usize, bytes: &[u8]) -> Result<(), LoadError> {
        let values = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        (bytes.len() == self.width * 4).then_some(()).ok_or(LoadError::Damaged)?;
        self.row_mut(index).iter_mut().zip(values).for_each(|(own, value)| *own = value);
        Ok(())
    }

    fn describe(&self, index: usize) -> serde_json::Value {
        describe(&self.row(index))
    }
}
