//! What a session has to tell.

use scathe_core::{AbilityId, ActivationKey, ActorId, Attempt, Event, HitTrace, Tick, World};
use scathe_lab::Director;
use scathe_net::Fate;
use serde::Serialize;

use crate::scenario::LogLine;

/// What has happened on the server.
#[derive(Default, Serialize)]
pub(super) struct SessionReport {
    lines: Vec<Told>,
    attempts: Vec<Tried>,
}

/// One line of the log.
#[derive(Serialize)]
struct Told {
    #[serde(flatten)]
    line: LogLine,
    /// How its hit was worked out, if it tells of one.
    trace: Option<HitTrace>,
}

/// An ability or a proc that was tried, or anything else that was refused.
#[derive(Serialize)]
struct Tried {
    tick: Tick,
    actor: ActorId,
    attempt: Attempt,
    /// What stopped it, with the numbers that decided that.
    refusal: Option<String>,
}

/// What has become of a press.
#[derive(Serialize)]
pub(super) struct PressNews {
    pub key: ActivationKey,
    pub ability: AbilityId,
    pub fate: PressFate,
}

/// A press may be `Predicted` and `TimedOut` before it gets one of the others.
#[derive(Serialize)]
pub(super) enum PressFate {
    /// The client has started the ability, and waits to hear.
    Predicted,
    /// The server took it.
    Accepted,
    /// It came too late, and the server took it as a later press.
    Rekeyed,
    /// The server refused it, and what was predicted is rolled back.
    Rejected,
    /// The server has been silent for too long, and it is rolled back.
    TimedOut,
    /// The server never saw it.
    Lost,
}

impl From<Fate> for PressFate {
    fn from(fate: Fate) -> Self {
        match fate {
            Fate::Predicted => Self::Predicted,
            Fate::Accepted => Self::Accepted,
            Fate::Rekeyed(_) => Self::Rekeyed,
            Fate::Rejected(_) => Self::Rejected,
            Fate::TimedOut => Self::TimedOut,
            _ => Self::Lost,
        }
    }
}

impl SessionReport {
    /// Adds the step that `world` has just taken.
    pub(super) fn add(&mut self, world: &mut World, events: &[Event], director: &mut Director) {
        let (attempts, traces) = (world.take_attempts(), world.take_traces());
        let narrated = director.narrate(world, events, &attempts, traces).into_iter();
        self.lines.extend(narrated.map(|it| Told { line: it.line.into(), trace: it.trace }));
        let words = director.wording(world.rules());
        self.attempts.extend(attempts.iter().map(|why| Tried {
            tick: why.tick,
            actor: why.actor,
            attempt: why.attempt,
            refusal: why.refusal.map(|reason| words.refusal(reason, why.numbers)),
        }));
    }
}
