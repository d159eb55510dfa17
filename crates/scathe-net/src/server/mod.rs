//! The authority: it plays each player's input, and tells each what they may know.

#[cfg(test)]
mod distrust;
mod gallery;
mod limits;
mod news;
mod peer;
mod replication;

use std::collections::BTreeMap;

use scathe_core::{ActorId, ActorRecord, Event, PlayerId, Pose, Request, Tick, World};

use gallery::Gallery;
pub use limits::{Denied, Full, Limits, Permission};
use news::Gazette;
use peer::{Peer, Scene};

use crate::timeline::{Timeline, let_go};
use crate::{Ending, Stage, Traffic};

/// Something that a player did, for the game to answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum Visit {
    /// A player has passed the handshake. They play whichever actor is `World::actor_of` them, so
    /// spawn one unless theirs still lingers.
    #[non_exhaustive]
    Joined { player: PlayerId },
    /// A connection has ended, whether or not its player had joined.
    #[non_exhaustive]
    Left { player: PlayerId, why: Ending },
    /// A player has been away for too long, and any actor of theirs has been despawned from this
    /// pose. `Spawn::from_record` brings it back when they join again.
    #[non_exhaustive]
    Retired { player: PlayerId, record: Option<Box<ActorRecord>>, pose: Option<Pose> },
    /// A client sent the game these bytes, which may be anything.
    #[non_exhaustive]
    Message { player: PlayerId, bytes: Vec<u8> },
}

/// A player's place on the server, which outlasts a connection for as long as their actor lingers.
struct Seat<S: Stage> {
    /// It is kept for a tick after it has ended, so that its goodbye can be taken.
    peer: Option<Peer>,
    timeline: Timeline<S::Steer>,
    /// The actor that they had in the last step.
    actor: Option<ActorId>,
    has_joined: bool,
    ticks_away: u32,
}

/// Serves one world to its players. The game keeps the world and the stage, and runs the loop.
///
/// It trusts a transport to say which player a datagram is from, and trusts nothing in one.
pub struct Server<S: Stage> {
    limits: Limits,
    seats: BTreeMap<PlayerId, Seat<S>>,
    permissions: BTreeMap<PlayerId, Permission>,
    /// The hash of the rules, and the tick, that the last step left.
    last: Option<(u64, Tick)>,
    gallery: Gallery,
    gazette: Gazette,
    visits: Vec<Visit>,
}

impl<S: Stage> Server<S> {
    /// A server with no players.
    pub fn new(limits: Limits) -> Self {
        let (seats, permissions, last, gallery, gazette, visits) = Default::default();
        Self { limits, seats, permissions, last, gallery, gazette, visits }
    }

    /// Opens a connection for a player, in place of any that they have.
    ///
    /// # Errors
    /// If there is no room for another.
    pub fn connect(&mut self, player: PlayerId) -> Result<(), Full> {
        if self.players().filter(|&other| other != player).count() >= self.limits.players {
            return Err(Full);
        }
        self.disconnect(player, Ending::Left);
        let empty = || Seat {
            peer: None,
            timeline: Timeline::default(),
            actor: None,
            has_joined: false,
            ticks_away: 0,
        };
        let seat = self.seats.entry(player).or_insert_with(empty);
        seat.peer = Some(Peer::new(player));
        Ok(())
    }

    /// Ends a player's connection, if they have one, and tells their client why.
    pub fn disconnect(&mut self, player: PlayerId, why: Ending) {
        if let Some(peer) = self.seats.get_mut(&player).and_then(|seat| seat.peer.as_mut()) {
            peer.close(why, &mut self.visits);
        }
    }

    /// The players who have a connection, in order.
    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        let peers = self.seats.values().filter_map(|seat| seat.peer.as_ref());
        peers.filter(|peer| peer.is_open()).map(Peer::player)
    }

    /// Sets which commands a player may send, whether or not they are connected.
    pub fn permit(&mut self, player: PlayerId, permission: Option<Permission>) {
        match permission {
            Some(permission) => self.permissions.insert(player, permission),
            None => self.permissions.remove(&player),
        };
    }

    /// Takes a datagram from a player. It is read in the next step.
    pub fn receive(&mut self, player: PlayerId, datagram: &[u8]) {
        if let Some(peer) = self.peer_mut(player) {
            peer.receive(datagram);
        }
    }

    /// What is to be sent to a player. Take it after every step.
    pub fn take_datagrams(&mut self, player: PlayerId) -> impl Iterator<Item = Vec<u8>> + use<S> {
        self.peer_mut(player).map(|peer| peer.channel.take_datagrams()).unwrap_or_default()
    }

    /// What has passed through a player's connection.
    pub fn traffic(&self, player: PlayerId) -> Option<Traffic> {
        Some(self.seats.get(&player)?.peer.as_ref()?.channel.traffic)
    }

    /// What players have done since the last call, in order. It piles up until it is taken.
    pub fn take_visits(&mut self) -> Vec<Visit> {
        std::mem::take(&mut self.visits)
    }

    /// All that happened in the last step, and in the game's commands before it.
    ///
    /// The server takes the world's events, so the game reads them here.
    pub fn events(&self) -> &[Event] {
        &self.gazette.events
    }

    /// The requests that the stage served in the last step.
    pub fn requests(&self) -> &[Request] {
        &self.gazette.requests
    }

    /// Runs one tick: plays the input that is due, steps the stage, and writes to every client.
    ///
    /// If the world's rules have been reloaded, or it has gone back in time, clients shake hands again.
    pub fn step(&mut self, world: &mut World, stage: &mut S) {
        let rules = world.rules().clone();
        let goes_on = self.last.map(|(hash, tick)| hash == rules.hash() && world.tick() >= tick);
        if goes_on == Some(false) {
            self.restart(world.tick());
        }
        self.stop_abandoned(world, stage);
        self.take_input(world, stage);
        self.retire_absent(world, stage);
        stage.step(world, &mut self.gazette.requests);

        self.gazette.gather(world, stage);
        if goes_on != Some(true) {
            self.gazette.recall(world);
        }
        self.gallery.refresh(world, stage, self.seats.keys().copied());
        let (limits, gallery, gazette) = (&self.limits, &self.gallery, &self.gazette);
        let scene = Scene { world, host: stage.host(), limits, gallery, gazette };
        for Seat { peer, timeline, .. } in self.seats.values_mut() {
            if let Some(peer) = peer {
                rules.by_index(|| peer.publish(&scene, timeline));
            }
        }
        self.last = Some((rules.hash(), world.tick()));
    }

    fn peer_mut(&mut self, player: PlayerId) -> Option<&mut Peer> {
        self.seats.get_mut(&player)?.peer.as_mut()
    }

    fn restart(&mut self, now: Tick) {
        self.gallery = Gallery::default();
        self.gazette.forget();
        let has_gone_back = self.last.is_some_and(|(_, tick)| now < tick);
        for seat in self.seats.values_mut() {
            // In an earlier world, that id may be anybody's.
            seat.actor.take_if(|_| has_gone_back);
            seat.timeline.restart(now);
            seat.peer.iter_mut().for_each(Peer::restart);
        }
    }

    /// An actor that is no longer its player's would otherwise walk and fire on for ever.
    fn stop_abandoned(&mut self, world: &mut World, stage: &mut S) {
        for (&player, seat) in &mut self.seats {
            let actor = world.actor_of(player);
            if let Some(old) = std::mem::replace(&mut seat.actor, actor)
                && actor != Some(old)
                && world.actor(old).is_ok()
            {
                let_go(world, stage, old);
            }
        }
    }

    fn take_input(&mut self, world: &mut World, stage: &mut S) {
        let mut presses = Vec::new();
        for (&player, seat) in &mut self.seats {
            if let Some(peer) = &mut seat.peer {
                let visits = &mut self.visits;
                peer.listen(world, stage.host(), &self.limits, &mut seat.timeline, visits);
                peer.obey(world, stage.host(), self.permissions.get(&player).copied(), visits);
            }
            seat.timeline.play(world, stage, world.actor_of(player), &mut presses);
            seat.peer.iter_mut().for_each(|peer| peer.answer(&presses));
            presses.clear();
        }
    }

    fn retire_absent(&mut self, world: &mut World, stage: &S) {
        let linger = limits::ticks(world.rules(), self.limits.linger);
        self.seats.retain(|&player, seat| {
            let is_present = seat.peer.as_ref().is_some_and(Peer::has_joined);
            seat.has_joined |= is_present;
            seat.ticks_away = if is_present { 0 } else { seat.ticks_away.saturating_add(1) };
            seat.peer.take_if(|peer| peer.is_done());
            if seat.has_joined && seat.ticks_away > linger {
                seat.has_joined = false;
                self.visits.push(retire(world, stage, player));
            }
            seat.has_joined || seat.peer.is_some()
        });
    }
}

fn retire(world: &mut World, stage: &impl Stage, player: PlayerId) -> Visit {
    let (actor, host) = (world.actor_of(player), stage.host());
    let record = actor.and_then(|it| Some(Box::new(world.actor(it).ok()?.record())));
    let pose = actor.and_then(|it| host.pose(it, 0));
    let record = record.filter(|_| actor.is_some_and(|it| world.despawn(it, host).is_ok()));
    Visit::Retired { player, record, pose }
}

impl<S: Stage> std::fmt::Debug for Server<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Server({} players)", self.players().count())
    }
}
