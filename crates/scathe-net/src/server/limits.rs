//! What a server allows.

use std::time::Duration;

use scathe_core::{ActorId, Command, Refusal, Rules};
use serde::{Deserialize, Serialize};

/// The limits that a game may set. Start from the default, and change its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The most connections at once: 64.
    pub players: usize,
    /// A player is told of no actor that is further from their own: 128 m.
    pub view_distance: f32,
    /// An actor that is further is updated in every second tick: 16 m.
    pub near_distance: f32,
    /// How long a client can be silent, or have other content: 10 s.
    pub timeout: Duration,
    /// How long an actor stays in the fight after its player has left: 10 s.
    pub linger: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        let (timeout, linger) = (Duration::from_secs(10), Duration::from_secs(10));
        Self { players: 64, view_distance: 128.0, near_distance: 16.0, timeout, linger }
    }
}

/// How many ticks make `time`.
pub(super) fn ticks(rules: &Rules, time: Duration) -> u32 {
    (time.as_secs_f64() * f64::from(rules.tick_rate())).ceil() as u32
}

/// The server has as many connections as its limits allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the server is full")]
#[non_exhaustive]
pub struct Full;

/// Which commands a player may send. One with no permission sends only input and messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Permission {
    /// `Equip` and `Unequip`, of any item, on their own actor.
    Equip,
    /// Any command, on anybody.
    Admin,
}

impl Permission {
    pub(super) fn covers(self, command: &Command, own: Option<ActorId>) -> bool {
        match (self, command) {
            (Self::Admin, _) => true,
            (Self::Equip, Command::Equip { actor, .. } | Command::Unequip { actor, .. }) => {
                own == Some(*actor)
            }
            (Self::Equip, _) => false,
        }
    }
}

/// Why a client's command was not carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Denied {
    /// Its player has no [`Permission`] that covers it.
    #[error("this player has no permission for that")]
    NoPermission,
    /// The world refused it.
    #[error(transparent)]
    Refused(Refusal),
}
