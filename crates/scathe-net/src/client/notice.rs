//! What a client tells its game.

use scathe_core::{AbilityId, ActivationKey, ActorId, Cue, Event, PlayId, Refusal, Request};

use crate::wire::ORDER_BYTES;
use crate::{Denied, Ending, Mismatch};

/// Where a client stands with its server.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It is shaking hands, as it does again after a reload, and its world is empty.
    Joining,
    /// It is in the fight.
    Playing,
    /// Its content is not the server's. It joins if either reloads to match before the timeout.
    Mismatched(Box<Mismatch>),
    /// The connection is over. Connecting again takes a new client.
    Ended(Ending),
}

/// Something for the game to show or to know. Each comes once, whether it was predicted or not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum Notice {
    /// An actor has come into sight.
    Appeared(ActorId),
    /// It is gone, or out of sight. Stop any cue that is playing on it.
    Vanished(ActorId),
    /// Something happened. Only the cues of the player's own presses are predicted.
    Event(Event),
    /// An animation is to start or stop, or a body is held by a hit.
    Request(Request),
    /// What has become of a press. `key` is the one that it had when it was made.
    #[non_exhaustive]
    Press { key: ActivationKey, ability: AbilityId, fate: Fate },
    /// A predicted cue did not happen. Cut it short, if it is still playing.
    CueRetracted(Cue),
    /// The same for an animation.
    #[non_exhaustive]
    PlayRetracted { actor: ActorId, play: PlayId },
    /// What became of the oldest command or message that had no answer yet.
    Answer(Result<(), Denied>),
}

/// What has become of a press. Each gets one of these, and may get `Predicted` and `TimedOut` before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// The client has started the ability, and waits to hear.
    Predicted,
    /// The server took it.
    Accepted,
    /// Its frame came too late, but it was still held, and the server took it under this later key.
    Rekeyed(ActivationKey),
    /// The server refused it, and what was predicted is rolled back.
    Rejected(Refusal),
    /// The server has played past it and saw no such press. It is rolled back too.
    Lost,
    /// The server has been silent for two seconds. It is rolled back, though it may have happened.
    TimedOut,
}

/// Why a command or a message was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    /// The client is not [`Status::Playing`].
    #[error("the client has not joined")]
    NotJoined,
    /// It is over 509 bytes.
    #[error("it is over {} bytes", ORDER_BYTES - 3)]
    TooLong,
    /// 64 are waiting for their answers.
    #[error("too many are waiting for answers")]
    TooMany,
    /// It has an id from other rules.
    #[error("it has an id from other rules")]
    ForeignId,
}
