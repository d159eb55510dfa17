//! The slots that actors live in.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::{ActorId, Interest, MAX_ACTORS};
use crate::keeping::{Column, append, describe};
use crate::{ArchetypeId, LoadError};

/// What every actor has. Whatever only some have is in a [`PerActor`] table.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Actor {
    generation: NonZeroU32,
    pub life: Life,
    /// Follows from the rest, so a load works it out again.
    #[serde(skip)]
    pub interest: Interest,
    pub archetype: ArchetypeId,
    pub owner: Option<ActorId>,
    /// The serial of its latest grant.
    pub grants: u32,
    /// What its random draws derive from, which does not depend on its index.
    pub durable: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Life {
    Alive,
    Dead,
    /// The slot is free.
    Gone,
}

/// Every actor's slot.
#[derive(Debug, Default)]
pub(crate) struct Roster {
    slots: Vec<Actor>,
    /// The last actor of each free slot. The latest is reused first.
    pub vacant: Vec<ActorId>,
}

impl Roster {
    #[inline]
    pub(crate) fn get(&self, id: ActorId) -> Option<&Actor> {
        let slot = self.slots.get(id.index())?;
        (slot.generation == id.generation && slot.life != Life::Gone).then_some(slot)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        let slot = self.slots.get_mut(id.index())?;
        (slot.generation == id.generation && slot.life != Life::Gone).then_some(slot)
    }

    #[inline]
    pub(crate) fn at(&self, index: u32) -> Option<ActorId> {
        let slot = self.slots.get(index as usize).filter(|slot| slot.life != Life::Gone)?;
        Some(ActorId { index, generation: slot.generation })
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = ActorId> + use<'_> {
        (0..self.slots.len() as u32).filter_map(|index| self.at(index))
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len().saturating_sub(self.vacant.len())
    }

    /// One more than the highest index in use.
    pub(crate) fn extent(&self) -> usize {
        self.slots.len()
    }

    fn occupant(&self, index: usize) -> Option<&Actor> {
        self.slots.get(index).filter(|slot| slot.life != Life::Gone)
    }

    fn slot(&mut self, index: usize) -> &mut Actor {
        self.slots.resize(self.slots.len().max(index + 1), Actor::VACANT);
        &mut self.slots[index]
    }

    pub(crate) fn add(&mut self, archetype: ArchetypeId, durable: u64) -> ActorId {
        let id = match self.vacant.pop() {
            Some(last) => ActorId {
                generation: last.generation.checked_add(1).unwrap_or(NonZeroU32::MIN),
                ..last
            },
            None => ActorId::first_at(self.slots.len() as u32),
        };
        self.install(id, archetype, durable);
        id
    }

    pub(crate) fn install(
        &mut self,
        id: ActorId,
        archetype: ArchetypeId,
        durable: u64,
    ) -> &mut Actor {
        let slot = self.slot(id.index());
        *slot = Actor {
            generation: id.generation,
            life: Life::Alive,
            archetype,
            durable,
            ..Actor::VACANT
        };
        slot
    }

    /// Adds the free slots to those that have been read, and says whether each slot is then one or the other.
    pub(crate) fn finish_reading(&mut self) -> bool {
        let extent = self.ids().count() + self.vacant.len();
        let mut listed: Vec<_> = self.vacant.iter().map(|last| last.index).collect();
        listed.sort_unstable();
        let is_within = self.slots.len() <= extent && extent <= MAX_ACTORS;
        self.slots.resize(extent, Actor::VACANT);
        is_within && (0..extent as u32).filter(|&index| self.at(index).is_none()).eq(listed)
    }

    pub(crate) fn remove(&mut self, id: ActorId) {
        if let Some(actor) = self.get_mut(id) {
            actor.life = Life::Gone;
            self.vacant.push(id);
        }
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.slots.clone_from(&other.slots);
        self.vacant.clone_from(&other.vacant);
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + size_of_val(&self.vacant[..])
    }
}

impl Actor {
    const VACANT: Self = Self {
        generation: NonZeroU32::MIN,
        life: Life::Gone,
        interest: Interest::NONE,
        archetype: ArchetypeId::NONE,
        owner: None,
        grants: 0,
        durable: 0,
    };
}

impl Column for Roster {
    fn write(&self, index: usize, out: &mut Vec<u8>) {
        self.occupant(index).inspect(|actor| append(actor, out));
    }

    fn read(&mut self, index: usize, bytes: &[u8]) -> Result<(), LoadError> {
        *self.slot(index) = postcard::from_bytes(bytes)
            .ok()
            .filter(|it: &Actor| it.life != Life::Gone)
            .ok_or(LoadError::Damaged)?;
        Ok(())
    }

    fn describe(&self, index: usize) -> serde_json::Value {
        describe(&self.occupant(index))
    }
}
