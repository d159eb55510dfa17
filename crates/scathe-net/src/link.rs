//! A network within one process, which is as bad as it is told to be.

use std::collections::BTreeMap;
use std::time::Duration;

use scathe_core::PlayerId;

use crate::{Client, Server, Stage};

/// What a [`Link`] does to each datagram, in either direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    latency: Duration,
    jitter: Duration,
    loss: f32,
    duplicates: f32,
}

impl Conditions {
    /// Everything arrives once, and at once.
    pub fn new() -> Self {
        Self::default()
    }

    /// The least time that a datagram takes one way, which is half the ping.
    #[must_use]
    pub fn latency(self, latency: Duration) -> Self {
        Self { latency, ..self }
    }

    /// Each takes up to this much longer, so one can overtake another.
    #[must_use]
    pub fn jitter(self, jitter: Duration) -> Self {
        Self { jitter, ..self }
    }

    /// The chance that one is lost, from 0 to 1.
    #[must_use]
    pub fn loss(self, loss: f32) -> Self {
        Self { loss, ..self }
    }

    /// The chance that one arrives twice, from 0 to 1.
    #[must_use]
    pub fn duplicates(self, duplicates: f32) -> Self {
        Self { duplicates, ..self }
    }
}

/// The way between a server and one connection of one client. Equal seeds lose equal datagrams.
#[derive(Clone, Debug)]
pub struct Link {
    conditions: Conditions,
    chance: fastrand::Rng,
    now: Duration,
    sent: u64,
    /// By when each arrives, and then by when it was sent.
    under_way: BTreeMap<(Duration, u64), (Towards, Vec<u8>)>,
}

#[derive(Clone, Copy, Debug)]
enum Towards {
    Server,
    Client,
}

impl Link {
    /// A link with nothing on it.
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        let chance = fastrand::Rng::with_seed(seed);
        Self { conditions, chance, now: Duration::ZERO, sent: 0, under_way: BTreeMap::new() }
    }

    /// Changes what it does to the datagrams that are sent from now on.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.conditions = conditions;
    }

    /// Lets time pass, takes what both ends have to send, and hands each what has reached it.
    pub fn carry<S: Stage>(
        &mut self,
        elapsed: Duration,
        server: &mut Server<S>,
        player: PlayerId,
        client: &mut Client<S>,
    ) {
        self.now = self.now.saturating_add(elapsed);
        server.take_datagrams(player).for_each(|bytes| self.send(Towards::Client, bytes));
        client.take_datagrams().for_each(|bytes| self.send(Towards::Server, bytes));
        while let Some(due) = self.under_way.first_entry().filter(|it| it.key().0 <= self.now) {
            match due.remove() {
                (Towards::Server, bytes) => server.receive(player, &bytes),
                (Towards::Client, bytes) => client.receive(&bytes),
            }
        }
    }

    fn send(&mut self, towards: Towards, bytes: Vec<u8>) {
        let Conditions { latency, jitter, loss, duplicates } = self.conditions;
        if self.chance.f32() < loss {
            return;
        }
        let copies = if self.chance.f32() < duplicates { 2 } else { 1 };
        for bytes in std::iter::repeat_n(bytes, copies) {
            let delay = latency.saturating_add(jitter / 1024 * self.chance.u32(0..=1024));
            self.sent += 1;
            self.under_way.insert((self.now.saturating_add(delay), self.sent), (towards, bytes));
        }
    }
}
