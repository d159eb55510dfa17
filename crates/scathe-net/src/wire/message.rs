//! The messages. Each starts with an [`Up`] or a [`Down`], which says what follows it.

use scathe_core::{Event, Press, Request, Tick};
use serde::{Deserialize, Serialize};

use crate::handshake::Manifest;
use crate::{Denied, Ending};

/// The most bytes of orders in one message, and so the longest order.
pub(crate) const ORDER_BYTES: usize = 512;

/// The most bytes of scenery.
pub(crate) const SCENERY_BYTES: usize = 256 << 10;

/// From a client.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Up {
    /// Followed by the attempt and the content's hash. It stays as it is in every version.
    Hello {
        protocol: u16,
    },
    /// Followed by frames, newest first, each a patch of the one before it.
    Input(Input),
    Leave,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Input {
    /// Which hello was welcomed. It keeps what was said under earlier rules from being read.
    pub attempt: u32,
    /// The client's own clock, in milliseconds. The server only hands it back.
    pub stamp: u64,
    /// The latest update that it took, and a bit for that and each of those just before.
    pub seen: (Tick, [u8; 4]),
    /// How many of its orders it has had answers to.
    pub answered: u64,
    /// The next ones.
    pub orders: Vec<Order>,
}

/// What a client says that is not input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Order {
    /// A command, which is read only if its sender has some permission.
    Command(Vec<u8>),
    /// For the game.
    Message(Vec<u8>),
}

impl Order {
    /// What it takes of a message, at most.
    pub(crate) fn bytes(&self) -> usize {
        let (Self::Command(bytes) | Self::Message(bytes)) = self;
        bytes.len() + 3
    }
}

/// From a server.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Down {
    /// It stays first in every version.
    Goodbye(Ending),
    Welcome {
        attempt: u32,
        player: scathe_core::PlayerId,
        seed: u64,
    },
    Mismatch {
        attempt: u32,
        manifest: Manifest,
    },
    /// The rules or the world have been replaced, and the client is to say hello again.
    Restart,
    /// What happened in the step to this tick. It is reliable, and followed by [`Item`]s.
    News(Tick),
    /// Followed by changes to records: each a [`Heading`](super::Heading) and the change.
    Update(Update),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Update {
    pub attempt: u32,
    pub tick: Tick,
    /// The stamp of an input that arrived in time for the step to `tick`.
    pub echo: Option<u64>,
    /// Where the player's timeline stands, in ticks from `tick`.
    pub received: i64,
    pub played: i64,
    /// How many pieces of news have been sent since the welcome.
    pub news: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Item {
    /// Its tick is given as its age, which is shorter.
    Event(Event),
    Request(Request),
    Press(Press),
    /// What became of the next order.
    Answer(Result<(), Denied>),
    /// A patch.
    Scenery(Vec<u8>),
}
