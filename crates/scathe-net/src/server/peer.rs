//! The server's end of one connection.

use std::collections::BTreeSet;
use std::time::Duration;

use scathe_core::{ActorId, Command, Credit, Host, PlayerId, Press, Tick, Vec3, World};
use serde::de::DeserializeOwned;

use super::gallery::Gallery;
use super::limits::{Denied, Limits, Permission, ticks};
use super::news::{Gazette, Listener};
use super::replication::Replication;
use crate::handshake::Manifest;
use crate::timeline::{Frame, Timeline, horizon};
use crate::wire::{
    self, Channel, Down, Input, Item, MESSAGE_BYTES, Order, Phrasebook, Up, Update, patch,
};
use crate::{Ending, PROTOCOL, Visit};

/// A client sends one or two datagrams in a tick. Past this many, and the burst, they are dropped.
const DATAGRAMS_PER_TICK: u32 = 4;
const DATAGRAM_BURST: u32 = 32;

/// The most messages that are read in a tick, however they were packed.
const MESSAGES_PER_TICK: usize = DATAGRAM_BURST as usize;

const ORDERS_PER_TICK: usize = 4;

/// An answer to a hello can be long, so a client gets one in this time.
const HELLO_PAUSE: Duration = Duration::from_millis(250);

/// What a tick has left, as each peer reads it.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub world: &'a World,
    pub host: &'a dyn Host,
    pub limits: &'a Limits,
    pub gallery: &'a Gallery,
    pub gazette: &'a Gazette,
}

impl Scene<'_> {
    pub(super) fn position(&self, actor: ActorId) -> Option<Vec3> {
        self.gallery.slots.get(actor.index()).filter(|it| it.actor == Some(actor))?.position
    }

    pub(super) fn position_of(&self, player: PlayerId) -> Option<Vec3> {
        self.position(self.world.actor_of(player)?)
    }
}

pub(super) struct Peer {
    player: PlayerId,
    pub channel: Channel,
    phase: Phase,
    has_joined: bool,
    /// The last hello that was answered.
    attempt: u32,
    hello_pause: u32,
    allowance: u32,
    /// The ticks since it last said something in a session.
    silence: u32,
}

enum Phase {
    Greeting,
    Playing(Box<Session>),
    /// Closed since before the last step, or not.
    Closed {
        is_stale: bool,
    },
}

/// What lasts from a welcome until the rules change.
#[derive(Default)]
struct Session {
    /// Whether the client is known to have had the welcome, and so can read updates.
    is_listening: bool,
    has_scenery: bool,
    echo: Option<u64>,
    /// The latest update that the client is known to have taken.
    seen: Option<Tick>,
    replication: Replication,
    playing: BTreeSet<u64>,
    phrasebook: Phrasebook,
    news_sent: u64,
    orders_taken: u64,
    orders: Vec<Order>,
    answers: Vec<Item>,
}

impl Peer {
    pub(super) fn new(player: PlayerId) -> Self {
        Self {
            player,
            channel: Channel::of_server(),
            phase: Phase::Greeting,
            has_joined: false,
            attempt: 0,
            hello_pause: 0,
            allowance: DATAGRAM_BURST,
            silence: 0,
        }
    }

    pub(super) fn player(&self) -> PlayerId {
        self.player
    }

    pub(super) fn is_open(&self) -> bool {
        !matches!(self.phase, Phase::Closed { .. })
    }

    pub(super) fn has_joined(&self) -> bool {
        self.has_joined && self.is_open()
    }

    /// Whether there has been time to take its goodbye.
    pub(super) fn is_done(&self) -> bool {
        matches!(self.phase, Phase::Closed { is_stale: true })
    }

    pub(super) fn close(&mut self, why: Ending, visits: &mut Vec<Visit>) {
        if self.is_open() {
            self.channel.close_with(&wire::spelt(&Down::Goodbye(why.clone().shortened())));
            self.phase = Phase::Closed { is_stale: false };
            visits.push(Visit::Left { player: self.player, why });
        }
    }

    pub(super) fn restart(&mut self) {
        if self.is_open() {
            self.phase = Phase::Greeting;
            self.channel.send_reliably(&wire::spelt(&Down::Restart));
        }
    }

    pub(super) fn receive(&mut self, datagram: &[u8]) {
        if self.is_open() && self.allowance > 0 {
            self.allowance -= 1;
            self.channel.receive(datagram);
        }
    }

    /// Reads what has come since the last tick.
    pub(super) fn listen<T: Default + DeserializeOwned>(
        &mut self,
        world: &World,
        host: &dyn Host,
        limits: &Limits,
        timeline: &mut Timeline<T>,
        visits: &mut Vec<Visit>,
    ) {
        self.allowance = (self.allowance + DATAGRAMS_PER_TICK).min(DATAGRAM_BURST);
        self.hello_pause = self.hello_pause.saturating_sub(1);
        self.silence = self.silence.saturating_add(1);
        let messages: Vec<_> = std::iter::from_fn(|| self.channel.next_unreliable()).collect();
        let read = |message: &renet2::Bytes| {
            let mut rest = &message[..];
            match wire::take(&mut rest).ok_or(Ending::Malformed)? {
                Up::Hello { protocol } => self.greet(protocol, rest, world, visits),
                Up::Input(input) => self.take_input(input, rest, world, host, timeline),
                Up::Leave => Err(Ending::Left),
            }
        };
        let fault = messages.iter().take(MESSAGES_PER_TICK).try_for_each(read).err();
        let is_silent = self.silence > ticks(world.rules(), limits.timeout);
        if let Some(why) = fault.or(self.channel.fault()).or(is_silent.then_some(Ending::TimedOut))
        {
            self.close(why, visits);
        }
    }

    fn greet(
        &mut self,
        protocol: u16,
        mut rest: &[u8],
        world: &World,
        visits: &mut Vec<Visit>,
    ) -> Result<(), Ending> {
        if protocol != PROTOCOL {
            return Err(Ending::Version { server: PROTOCOL, client: protocol });
        }
        let (attempt, hash): (u32, u64) = wire::take(&mut rest).ok_or(Ending::Malformed)?;
        if attempt <= self.attempt || self.hello_pause > 0 {
            return Ok(());
        }
        let (rules, player) = (world.rules(), self.player);
        (self.attempt, self.hello_pause) = (attempt, ticks(rules, HELLO_PAUSE));
        let answer = if hash == rules.hash() {
            self.phase = Phase::Playing(Box::default());
            if !std::mem::replace(&mut self.has_joined, true) {
                visits.push(Visit::Joined { player });
            }
            Down::Welcome { attempt, player, seed: world.prediction_seed() }
        } else {
            self.phase = Phase::Greeting;
            Down::Mismatch { attempt, manifest: Manifest::of(rules) }
        };
        self.channel.send_reliably(&wire::spelt(&answer));
        Ok(())
    }

    fn take_input<T: Default + DeserializeOwned>(
        &mut self,
        input: Input,
        frames: &[u8],
        world: &World,
        host: &dyn Host,
        timeline: &mut Timeline<T>,
    ) -> Result<(), Ending> {
        let Phase::Playing(session) = &mut self.phase else { return Ok(()) };
        if input.attempt != self.attempt {
            return Ok(());
        }
        (self.silence, session.is_listening, session.echo) = (0, true, Some(input.stamp));
        session.seen = session.seen.max(Some(input.seen.0).filter(|&seen| seen > Tick(0)));
        session.replication.acknowledge(input.seen.0, u32::from_le_bytes(input.seen.1));
        if let Some(repeats) = session.orders_taken.checked_sub(input.answered) {
            let room = ORDERS_PER_TICK - session.orders.len();
            for order in input.orders.into_iter().skip(repeats as usize).take(room) {
                session.orders.push(order);
                session.orders_taken += 1;
            }
        }

        let (rules, viewer) = (world.rules(), Credit::Player(self.player));
        let frames = rules.by_index(|| read_frames(frames, timeline.received()));
        let latest = world.tick().after(horizon(rules));
        for mut frame in frames.ok_or(Ending::Malformed)?.into_iter().rev() {
            // Otherwise the reason for a refusal would tell whether a guessed id is a hidden actor.
            for aim in &mut frame.aims {
                aim.target.take_if(|&mut target| !world.is_visible(target, viewer, host));
            }
            // What the server will never play does not wait, so a timeline stays short.
            if frame.tick <= latest && world.tick().since(frame.tick) <= rules.max_rewind() {
                timeline.add(frame);
            }
        }
        Ok(())
    }

    /// Carries out the orders that have come.
    pub(super) fn obey(
        &mut self,
        world: &mut World,
        host: &dyn Host,
        permission: Option<Permission>,
        visits: &mut Vec<Visit>,
    ) {
        let (player, Phase::Playing(session)) = (self.player, &mut self.phase) else { return };
        for order in std::mem::take(&mut session.orders) {
            let answer = match (order, permission) {
                (Order::Message(bytes), _) => {
                    visits.push(Visit::Message { player, bytes });
                    Ok(())
                }
                (Order::Command(_), None) => Err(Denied::NoPermission),
                (Order::Command(bytes), Some(permission)) => {
                    match world.rules().by_index(|| wire::take::<Command>(&mut &bytes[..])) {
                        None => return self.close(Ending::Malformed, visits),
                        Some(command) if permission.covers(&command, world.actor_of(player)) => {
                            world.run(command, host).map(drop).map_err(Denied::Refused)
                        }
                        Some(_) => Err(Denied::NoPermission),
                    }
                }
            };
            session.answers.push(Item::Answer(answer));
        }
    }

    pub(super) fn answer(&mut self, presses: &[Press]) {
        if let Phase::Playing(session) = &mut self.phase {
            session.answers.extend(presses.iter().copied().map(Item::Press));
        }
    }

    /// Sends the tick's news and its update.
    pub(super) fn publish<T: Default>(&mut self, scene: &Scene<'_>, timeline: &Timeline<T>) {
        let mut round_trip = 0;
        match &mut self.phase {
            Phase::Closed { is_stale } => return *is_stale = true,
            Phase::Greeting => {}
            Phase::Playing(session) => {
                round_trip = session.seen.map_or(0, |seen| scene.world.tick().since(seen));
                if let Some(news) = session.news(scene, self.player) {
                    self.channel.send_reliably(&news);
                }
                if session.is_listening {
                    let mut update = wire::spelt(&session.header(self.attempt, scene, timeline));
                    session.replication.write(scene, self.player, &mut update);
                    self.channel.send(update);
                }
            }
        }
        self.channel.flush();
        let tick = Duration::from_secs(1) / u32::from(scene.world.rules().tick_rate());
        self.channel.pass(tick, tick * round_trip.min(horizon(scene.world.rules())) + tick * 3 / 2);
    }
}

impl Session {
    fn news(&mut self, scene: &Scene<'_>, player: PlayerId) -> Option<Vec<u8>> {
        let mut news = wire::spelt(&Down::News(scene.world.tick()));
        let header = news.len();
        let scenery = match std::mem::replace(&mut self.has_scenery, true) {
            true => scene.gazette.scenery_patch.clone(),
            false => Some(scene.gazette.scenery_since(&[])),
        };
        // Answers go first, so that a press has its key before its cues are heard.
        let mut tell = |item: Item| self.phrasebook.put(&mut news, &item);
        scenery.map(Item::Scenery).into_iter().chain(self.answers.drain(..)).for_each(&mut tell);
        Listener { scene, player, sight: &self.replication }.write(&mut self.playing, tell);
        self.news_sent += u64::from(news.len() > header);
        (news.len() > header).then_some(news)
    }

    fn header<T: Default>(
        &mut self,
        attempt: u32,
        scene: &Scene<'_>,
        timeline: &Timeline<T>,
    ) -> Down {
        let tick = scene.world.tick();
        let offset = |other: Tick| other.0.wrapping_sub(tick.0).cast_signed();
        let (received, played) = (offset(timeline.received()), offset(timeline.played()));
        let (echo, news) = (self.echo.take(), self.news_sent);
        Down::Update(Update { attempt, tick, echo, received, played, news })
    }
}

/// The frames from `wanted` on, newest first.
fn read_frames<T: DeserializeOwned>(mut input: &[u8], wanted: Tick) -> Option<Vec<Frame<T>>> {
    let (mut frames, mut bytes) = (Vec::<Frame<T>>::new(), Vec::new());
    while !input.is_empty() {
        patch::apply(&mut input, &mut bytes, MESSAGE_BYTES)?;
        let frame = wire::take(&mut &bytes[..]).filter(Frame::is_within_limits)?;
        if frames.last().is_some_and(|later| later.tick <= frame.tick) {
            return None;
        }
        if frame.tick < wanted {
            break;
        }
        frames.push(frame);
    }
    Some(frames)
}
