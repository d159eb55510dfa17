//! Who exists: ids, the roster, owners and players, and the table that holds per-actor state.

mod interest;
mod roster;
mod table;

use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

pub(crate) use interest::Interest;
pub(crate) use roster::{Life, Roster};
pub(crate) use table::PerActor;

use crate::Refusal;
use crate::world::View;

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
#[non_exhaustive]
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

    /// The actor, if it is one that no player owns.
    pub fn actor(self) -> Option<ActorId> {
        match self {
            Self::Actor(actor) => Some(actor),
            Self::Player(_) => None,
        }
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
        self.present(self.last_owner(actor))
    }

    /// Its owner, even if that is gone.
    #[inline]
    pub(crate) fn last_owner(&self, actor: ActorId) -> Option<ActorId> {
        self.state.roster.get(actor)?.owner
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
