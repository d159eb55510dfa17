//! Who exists: ids, the roster, owners and players, and the table that holds per-actor state.

mod interest;
mod table;

use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

pub(crate) use interest::Interest;
pub(crate) use table::PerActor;

use crate::world::View;
use crate::{ArchetypeId, Refusal, Tick};

/// The most actors that one world can hold at once.
pub const MAX_ACTORS: usize = 1 << 22;

/// The longest chain of owners.
pub(crate) const MAX_OWNERS: usize = 16;

/// Anything in a world: a fighter, a prop, a projectile, a zone or a drop.
///
/// It stays valid across saves. Once its actor is despawned, it names nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorId {
    index: u32,
    generation: NonZeroU32,
}

impl ActorId {
    /// An id that names no actor in any world.
    pub const NOBODY: Self = Self { index: u32::MAX, generation: NonZeroU32::MAX };

    /// A small number that no other living actor has, for a host's own dense tables.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    fn first_at(index: u32) -> Self {
        Self { index, generation: NonZeroU32::MIN }
    }
}

impl fmt::Debug for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation)
    }
}

impl fmt::Display for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// A person who plays, as the game numbers them. It outlives their actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u64);

/// Who answers for a deed: the one at the top of the doer's chain of owners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Credit {
    /// A player, present or not.
    Player(PlayerId),
    /// An actor that no player owns.
    Actor(ActorId),
}

impl Credit {
    /// The player, if it is one.
    pub fn player(self) -> Option<PlayerId> {
        match self {
            Self::Player(player) => Some(player),
            Self::Actor(_) => None,
        }
    }
}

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
    /// Until when hits from steady hazards go unannounced.
    pub quiet_until: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Life {
    Alive,
    Dead,
    /// The slot is free.
    Gone,
}

/// Every actor's slot.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Roster {
    slots: Vec<Actor>,
    free: Vec<u32>,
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
        self.slots.len().saturating_sub(self.free.len())
    }

    /// One more than the highest index in use.
    pub(crate) fn extent(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn add(&mut self, archetype: ArchetypeId, durable: u64) -> ActorId {
        let id = match self.free.pop() {
            Some(index) => {
                let next = self.slots[index as usize].generation.checked_add(1);
                ActorId { index, generation: next.unwrap_or(NonZeroU32::MIN) }
            }
            None => ActorId::first_at(self.slots.len() as u32),
        };
        let actor = Actor {
            generation: id.generation,
            life: Life::Alive,
            interest: Interest::NONE,
            archetype,
            owner: None,
            grants: 0,
            durable,
            quiet_until: Tick(0),
        };
        match self.slots.get_mut(id.index()) {
            Some(slot) => *slot = actor,
            None => self.slots.push(actor),
        }
        id
    }

    pub(crate) fn remove(&mut self, id: ActorId) {
        if let Some(actor) = self.get_mut(id) {
            actor.life = Life::Gone;
            self.free.push(id.index);
        }
    }

    /// Whether the free list holds exactly the free slots, as it does unless a save was forged.
    pub(crate) fn is_consistent(&self) -> bool {
        let mut listed = self.free.clone();
        listed.sort_unstable();
        let vacant = (0..self.slots.len() as u32).filter(|&index| self.at(index).is_none());
        self.slots.len() <= MAX_ACTORS && vacant.eq(listed)
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.slots.clone_from(&other.slots);
        self.free.clone_from(&other.free);
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + size_of_val(&self.free[..])
    }
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn require(&self, actor: ActorId) -> Result<(), Refusal> {
        Refusal::UnknownActor.unless(self.exists(actor))
    }

    #[inline]
    pub(crate) fn require_any(&self, actor: Option<ActorId>) -> Result<(), Refusal> {
        actor.map_or(Ok(()), |actor| self.require(actor))
    }

    #[inline]
    pub(crate) fn exists(&self, actor: ActorId) -> bool {
        self.state.roster.get(actor).is_some()
    }

    /// `actor`, unless it is gone.
    #[inline]
    pub(crate) fn present(&self, actor: Option<ActorId>) -> Option<ActorId> {
        actor.filter(|&actor| self.exists(actor))
    }

    #[inline]
    pub(crate) fn is_alive(&self, actor: ActorId) -> bool {
        self.state.roster.get(actor).is_some_and(|actor| actor.life == Life::Alive)
    }

    #[inline]
    pub(crate) fn interest(&self, actor: ActorId) -> Interest {
        self.state.roster.get(actor).map_or(Interest::NONE, |actor| actor.interest)
    }

    #[inline]
    pub(crate) fn owner(&self, actor: ActorId) -> Option<ActorId> {
        self.present(self.state.roster.get(actor)?.owner)
    }

    /// `actor`, then its owner, and so on up.
    pub(crate) fn owners(&self, actor: ActorId) -> impl Iterator<Item = ActorId> + use<'a> {
        let view = *self;
        std::iter::successors(Some(actor), move |&actor| view.owner(actor)).take(MAX_OWNERS)
    }

    #[inline]
    pub(crate) fn root(&self, actor: ActorId) -> ActorId {
        self.owners(actor).last().unwrap_or(actor)
    }

    /// A thing that a player left behind keeps their id, so it is theirs when they are gone.
    #[inline]
    pub(crate) fn credit(&self, actor: ActorId) -> Credit {
        let root = self.root(actor);
        self.state.players.get(root).map_or(Credit::Actor(root), Credit::Player)
    }

    /// The actor behind `credit`, if it is here.
    pub(crate) fn credited(&self, credit: Credit) -> Option<ActorId> {
        match credit {
            Credit::Actor(actor) => self.present(Some(actor)),
            Credit::Player(player) => {
                let avatars = &self.state.avatars;
                let at = avatars.binary_search_by_key(&player, |&(player, _)| player).ok()?;
                self.present(Some(avatars[at].1))
            }
        }
    }

    /// The actor of the player that `credit` is, if it is one and they are here.
    pub(crate) fn player_behind(&self, credit: Option<Credit>) -> Option<ActorId> {
        self.credited(credit.filter(|credit| credit.player().is_some())?)
    }

    pub(crate) fn is_player(&self, actor: ActorId) -> bool {
        let player = self.state.players.get(actor);
        player.is_some_and(|player| self.credited(Credit::Player(player)) == Some(actor))
    }
}
