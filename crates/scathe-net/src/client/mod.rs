//! A player's end: it sends input, mirrors the server, and predicts the player's own actor.

mod clock;
mod hands;
mod ledger;
mod mirror;
mod notice;
mod prediction;
mod session;

use std::time::Duration;

use scathe_core::{ActorId, Command, InputId, PlayerId, Pose, Refusal, Rules, Vec3, World};

use hands::Hands;
pub use notice::{Fate, Notice, SendError, Status};
use prediction::Prediction;
use session::{Moment, Session};

use crate::timeline::Aim;
use crate::wire::{self, Channel, Down, ORDER_BYTES, Order, Up};
use crate::{Ending, Mismatch, PROTOCOL, Stage, Traffic};

/// How long a server can be silent.
const TIMEOUT: Duration = Duration::from_secs(10);

/// No more time than this passes in one update, which keeps every sum of it finite.
const LONGEST_UPDATE: Duration = Duration::from_secs(3600);

/// The most commands and messages that wait for answers.
const WAITING_ORDERS: usize = 64;

/// One connection to a server, and the fight as its player sees it.
///
/// In each of the game's frames: hand it datagrams and input, call [`Client::update`], send its
/// datagrams, take its notices, and draw from [`Client::world`] and [`Client::pose`].
pub struct Client<S: Stage> {
    channel: Channel,
    status: Status,
    /// Which hello it is on.
    attempt: u32,
    session: Option<Session<S>>,
    prediction: Prediction<S>,
    hands: Hands,
    steer: S::Steer,
    notices: Vec<Notice>,
    now: Duration,
    last_heard: Duration,
    next_message: Duration,
}

impl<S: Stage> Client<S> {
    /// A client that begins to shake hands at its first update. Its stage has no bodies.
    pub fn new(rules: &Rules, stage: S) -> Self {
        Self {
            channel: Channel::of_client(),
            status: Status::Joining,
            attempt: 1,
            session: None,
            prediction: Prediction::new(World::replica(rules, 0), stage),
            hands: Hands::default(),
            steer: S::Steer::default(),
            notices: Vec::new(),
            now: Duration::ZERO,
            last_heard: Duration::ZERO,
            next_message: Duration::ZERO,
        }
    }

    /// Takes new rules and a new stage, and shakes hands again. Every input is let go.
    ///
    /// The server's world may be reloaded before this or after it.
    pub fn reload(&mut self, rules: &Rules, stage: S) {
        self.rejoin();
        self.hands = Hands::default();
        self.prediction = Prediction::new(World::replica(rules, 0), stage);
    }

    /// Tells the server that the player is leaving. Send its datagrams once more after this.
    pub fn leave(&mut self) {
        self.end(Ending::Left);
    }

    /// Hears from a transport that the connection is gone. A reason that the server has given stands.
    pub fn lose(&mut self, why: Ending) {
        let told = self.listen().err();
        self.end(told.unwrap_or(why));
    }

    /// Where it stands with its server.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// Who the server says that it is.
    pub fn player(&self) -> Option<PlayerId> {
        self.session.as_ref().map(|session| session.player)
    }

    /// The player's own actor, once they have one.
    pub fn actor(&self) -> Option<ActorId> {
        self.session.as_ref()?.mirror.own
    }

    /// The fight as it is to be shown: the player's own actor as predicted, and the rest as last told.
    pub fn world(&self) -> &World {
        &self.prediction.world
    }

    /// The fight as the server last told it, with nothing predicted.
    pub fn confirmed(&self) -> &World {
        self.session.as_ref().map_or(self.world(), |session| &session.mirror.world)
    }

    /// Its stage, with the player's own body as predicted and the others where they are shown.
    pub fn stage(&self) -> &S {
        &self.prediction.stage
    }

    /// Where to draw an actor in this frame, which is between ticks and hides small corrections.
    pub fn pose(&self, actor: ActorId) -> Option<Pose> {
        let session = self.session.as_ref()?;
        let stance = match self.actor() == Some(actor) {
            true => self.prediction.own_stance(session.input_clock.now().unwrap_or(f64::MAX))?,
            false => session.mirror.stance_at(actor, session.view_time())?,
        };
        let pose = self.stage().host().pose(actor, 0);
        Some(pose.map_or(Pose::new(stance.at, stance.aim), |pose| stance.carry(pose)))
    }

    /// How long the server usually takes to answer, which includes the wait for its next tick.
    pub fn round_trip(&self) -> Option<Duration> {
        self.session.as_ref()?.round_trip
    }

    /// What has passed through its connection.
    pub fn traffic(&self) -> Traffic {
        self.channel.traffic
    }

    /// Holds an input down until it is released. A tap between two ticks still counts.
    ///
    /// # Errors
    /// If the input is from other rules.
    pub fn press(&mut self, input: InputId) -> Result<(), Refusal> {
        self.press_at(input, None, None)
    }

    /// The same, and says what the press aims at.
    ///
    /// # Errors
    /// If the input is from other rules or its `command` does not carry that, or the point is not finite.
    pub fn press_at(
        &mut self,
        input: InputId,
        target: Option<ActorId>,
        point: Option<Vec3>,
    ) -> Result<(), Refusal> {
        let def = self.world().rules().get(input).ok_or(Refusal::ForeignId)?;
        if target.is_some() && !def.takes_target() || point.is_some() && !def.takes_point() {
            return Err(Refusal::BadInput);
        }
        if !point.is_none_or(Vec3::is_sane) {
            return Err(Refusal::BadNumber);
        }
        self.hands.press(Aim { input, target, point });
        Ok(())
    }

    /// Lets go of an input.
    pub fn release(&mut self, input: InputId) {
        self.hands.release(input);
    }

    /// Sets what the player does with their body, until this is changed.
    pub fn steer(&mut self, steer: S::Steer) {
        self.steer = steer;
    }

    /// Asks the server to run a command, which takes a [`Permission`](crate::Permission).
    ///
    /// It is run once, and gets a [`Notice::Answer`] unless a reload or the end comes first.
    ///
    /// # Errors
    /// Why it was not sent.
    pub fn command(&mut self, command: impl Into<Command>) -> Result<(), SendError> {
        let mut bytes = Vec::new();
        let written = self.world().rules().by_index(|| wire::put(&mut bytes, &command.into()));
        written.ok_or(SendError::ForeignId).and_then(|()| self.order(Order::Command(bytes)))
    }

    /// Sends bytes to the server's game, in the same way, such as a wish to pick something up.
    ///
    /// # Errors
    /// Why they were not sent.
    pub fn message(&mut self, bytes: &[u8]) -> Result<(), SendError> {
        self.order(Order::Message(bytes.to_vec()))
    }

    fn order(&mut self, order: Order) -> Result<(), SendError> {
        let session = self.session.as_mut().filter(|_| self.status == Status::Playing);
        let orders = &mut session.ok_or(SendError::NotJoined)?.orders;
        if order.bytes() > ORDER_BYTES {
            return Err(SendError::TooLong);
        }
        if orders.len() >= WAITING_ORDERS {
            return Err(SendError::TooMany);
        }
        orders.push_back(order);
        Ok(())
    }

    /// Takes a datagram from the server. It is read in the next update.
    pub fn receive(&mut self, datagram: &[u8]) {
        // A server that waits for other content sends no messages until the wait is over.
        self.last_heard = self.now;
        self.channel.receive(datagram);
    }

    /// What is to be sent to the server. Take it after every update.
    pub fn take_datagrams(&mut self) -> impl Iterator<Item = Vec<u8>> + use<S> {
        self.channel.take_datagrams()
    }

    /// What there is to show since the last call, in order. It piles up until it is taken.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.gather_notices();
        std::mem::take(&mut self.notices)
    }

    /// Reads what has come, lets `elapsed` pass, and plays the player's input if a tick is due.
    ///
    /// Call it at least as often as the server ticks.
    pub fn update(&mut self, elapsed: Duration) {
        if matches!(self.status, Status::Ended(_)) {
            return;
        }
        let elapsed = elapsed.min(LONGEST_UPDATE);
        self.now += elapsed;
        self.channel.pass(elapsed, Duration::ZERO);
        if let Err(why) = self.listen() {
            return self.end(why);
        }
        let moment = Moment { now: self.now, elapsed };
        let has_frame = match &mut self.session {
            Some(it) => it.advance(moment, &mut self.prediction, &mut self.hands, &self.steer),
            None => {
                self.hands.drop_taps();
                false
            }
        };
        if has_frame || self.now >= self.next_message {
            self.speak();
        }
    }

    fn speak(&mut self) {
        let rules = self.prediction.world.rules();
        // Half as long again as a tick, so that a frame which is a little late is not sent twice.
        self.next_message = self.now + Duration::from_millis(1500) / u32::from(rules.tick_rate());
        self.channel.send(match &self.session {
            Some(session) => session.message(self.attempt, self.now),
            None => wire::spelt(&(Up::Hello { protocol: PROTOCOL }, self.attempt, rules.hash())),
        });
        self.channel.flush();
    }

    fn listen(&mut self) -> Result<(), Ending> {
        while let Some(message) = self.channel.next_reliable() {
            self.read(&message)?;
        }
        while let Some(message) = self.channel.next_unreliable() {
            self.read(&message)?;
        }
        let is_silent = self.now - self.last_heard > TIMEOUT;
        self.channel.fault().or(is_silent.then_some(Ending::TimedOut)).map_or(Ok(()), Err)
    }

    fn read(&mut self, mut message: &[u8]) -> Result<(), Ending> {
        self.last_heard = self.now;
        let rules = self.prediction.world.rules();
        match (wire::take(&mut message).ok_or(Ending::Malformed)?, &mut self.session) {
            (Down::Goodbye(why), _) => return Err(why),
            (Down::Restart, _) => self.rejoin(),
            (Down::Welcome { attempt, player, seed }, None) if attempt == self.attempt => {
                self.session = Some(Session::new(player, World::replica(rules, seed)));
                self.status = Status::Playing;
            }
            (Down::Mismatch { attempt, manifest }, None) if attempt == self.attempt => {
                self.status = Status::Mismatched(Box::new(Mismatch::between(manifest, rules)));
            }
            (Down::News(tick), Some(session)) => {
                session.take_news(tick, message, &self.hands).ok_or(Ending::Malformed)?;
            }
            (Down::Update(update), Some(session)) if update.attempt == self.attempt => {
                session.take_update(update, message, self.now).ok_or(Ending::Malformed)?;
            }
            // It was meant for an earlier hello.
            _ => {}
        }
        Ok(())
    }

    fn gather_notices(&mut self) {
        self.session
            .iter_mut()
            .for_each(|session| self.notices.append(&mut session.ledger.notices));
    }

    fn rejoin(&mut self) {
        if matches!(self.status, Status::Ended(_)) {
            return;
        }
        self.session.iter_mut().for_each(|session| session.ledger.time_out());
        self.gather_notices();
        self.notices.extend(
            self.confirmed().actors().map(|it| Notice::Vanished(it.id())).collect::<Vec<_>>(),
        );
        self.prediction.world = World::replica(self.prediction.world.rules(), 0);
        (self.session, self.status) = (None, Status::Joining);
        self.attempt = self.attempt.saturating_add(1);
    }

    fn end(&mut self, why: Ending) {
        if !matches!(self.status, Status::Ended(_)) {
            self.session.iter_mut().for_each(|session| session.ledger.time_out());
            self.channel.close_with(&wire::spelt(&Up::Leave));
            self.status = Status::Ended(why);
        }
    }
}

impl<S: Stage> std::fmt::Debug for Client<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Client({:?} at tick {})", self.status, self.world().tick())
    }
}
