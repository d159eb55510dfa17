//! What a client keeps from a welcome until the rules change.

use std::collections::VecDeque;
use std::time::Duration;

use scathe_core::{PlayerId, Rules, Tick, World};

use super::Notice;
use super::clock::Clock;
use super::hands::Hands;
use super::ledger::Ledger;
use super::mirror::Mirror;
use super::prediction::{Prediction, Witness};
use crate::Stage;
use crate::timeline::{Frame, Timeline, horizon};
use crate::wire::{
    self, Input, Item, MESSAGE_BYTES, ORDER_BYTES, Order, Phrasebook, SCENERY_BYTES, Up, Update,
    patch,
};

pub(super) struct Session<S: Stage> {
    pub player: PlayerId,
    pub mirror: Mirror,
    pub ledger: Ledger,
    pub input_clock: Clock,
    pub view_clock: Clock,
    pub orders: VecDeque<Order>,
    pub round_trip: Option<Duration>,
    orders_answered: u64,
    scenery: Vec<u8>,
    /// The frames that the server has yet to play, and the tick from which it lacks them.
    timeline: Timeline<S::Steer>,
    received: Tick,
    phrasebook: Phrasebook,
    news_heard: u64,
    /// The updates whose news is not all in, oldest first.
    unsettled: VecDeque<Update>,
    /// Whether the server has said something since the last replay.
    is_outdated: bool,
    is_stalled: bool,
}

/// The client's own time.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub now: Duration,
    pub elapsed: Duration,
}

impl<S: Stage> Session<S> {
    pub(super) fn new(player: PlayerId, replica: World) -> Self {
        Self {
            player,
            mirror: Mirror::new(replica),
            ledger: Ledger::default(),
            input_clock: Clock::of_input(),
            view_clock: Clock::of_view(),
            orders: VecDeque::new(),
            round_trip: None,
            orders_answered: 0,
            scenery: Vec::new(),
            timeline: Timeline::default(),
            received: Tick(0),
            phrasebook: Phrasebook::default(),
            news_heard: 0,
            unsettled: VecDeque::new(),
            is_outdated: false,
            is_stalled: false,
        }
    }

    fn rules(&self) -> &Rules {
        self.mirror.world.rules()
    }

    fn in_ticks(&self, time: Duration) -> f64 {
        time.as_secs_f64() * f64::from(self.rules().tick_rate())
    }

    /// Takes an update, unless a later one has overtaken it.
    pub(super) fn take_update(
        &mut self,
        update: Update,
        changes: &[u8],
        now: Duration,
    ) -> Option<()> {
        let tick = update.tick;
        if let Some(sent) = update.echo.map(Duration::from_millis).filter(|&sent| sent <= now) {
            self.input_clock.sample(tick.0 as f64 - 1.0, self.in_ticks(sent));
            let trip = now - sent;
            self.round_trip = Some(self.round_trip.map_or(trip, |usual| usual / 8 * 7 + trip / 8));
        }
        self.view_clock.sample(tick.0 as f64, self.in_ticks(now));
        if tick <= self.mirror.world.tick() {
            return Some(());
        }
        self.mirror.apply(tick, changes, &mut self.ledger.notices)?;
        let earliest = Tick(tick.0.saturating_sub(self.rules().max_rewind().into()));
        self.timeline.catch_up(Tick(tick.0.wrapping_add_signed(update.played)), earliest);
        self.received = Tick(tick.0.wrapping_add_signed(update.received));
        self.unsettled.truncate(horizon(self.rules()) as usize);
        self.unsettled.push_back(update);
        self.is_outdated = true;
        Some(())
    }

    pub(super) fn take_news(&mut self, tick: Tick, mut items: &[u8], hands: &Hands) -> Option<()> {
        let (own, rules) = (self.mirror.own, self.rules().clone());
        self.news_heard += 1;
        while !items.is_empty() {
            match rules.by_index(|| self.phrasebook.take(&mut items))? {
                Item::Event(mut event) => {
                    event.tick = Tick(tick.0.checked_sub(event.tick.0)?);
                    self.ledger.show_told(Notice::Event(event), own, tick);
                }
                Item::Request(request) => {
                    self.ledger.show_told(Notice::Request(request), own, tick)
                }
                Item::Press(press) => self.ledger.answered(&press, hands.began(&press)),
                Item::Answer(answer) => {
                    self.orders.pop_front()?;
                    self.orders_answered += 1;
                    self.ledger.notices.push(Notice::Answer(answer));
                }
                Item::Scenery(bytes) => {
                    patch::apply(&mut &bytes[..], &mut self.scenery, SCENERY_BYTES)?;
                    self.is_outdated = true;
                }
            }
        }
        Some(())
    }

    /// Brings the prediction up to the present, and says whether that made a frame.
    pub(super) fn advance(
        &mut self,
        Moment { now, elapsed }: Moment,
        prediction: &mut Prediction<S>,
        hands: &mut Hands,
        steer: &S::Steer,
    ) -> bool {
        let (local, ticks) = (self.in_ticks(now), self.in_ticks(elapsed));
        self.input_clock.advance(local, ticks);
        self.view_clock.advance(local, ticks);
        self.settle();
        let (confirmed, horizon) = (self.mirror.world.tick(), horizon(self.rules()));
        let tick = self.input_clock.now().map(|now| Tick(now as u64));
        let is_stalled = tick.is_some_and(|tick| tick.since(confirmed) > horizon);
        if is_stalled && !self.is_stalled {
            self.ledger.time_out();
            self.timeline.catch_up(self.timeline.played(), self.timeline.received());
            self.is_outdated = true;
        }
        self.is_stalled = is_stalled;

        prediction.fade_correction(elapsed.as_secs_f32());
        if std::mem::take(&mut self.is_outdated) {
            let present = prediction.world.tick().clamp(confirmed, confirmed.after(horizon + 1));
            let until = if is_stalled { confirmed } else { present };
            let witness = &mut Witness { player: self.player, hands, ledger: &mut self.ledger };
            prediction.replay(&self.mirror, &self.scenery, self.timeline.clone(), until, witness);
        }
        self.show_others(prediction);

        let Some(tick) = tick.filter(|_| !is_stalled) else {
            hands.drop_taps();
            return false;
        };
        // After a long frame of the game's, only the newest tick gets input: the others are past.
        if tick < prediction.world.tick().max(self.timeline.received()) {
            return false;
        }
        let behind = (tick.0 as f64 - self.view_time()).round() as u16;
        let (held, aims) = Default::default();
        let mut frame = Frame { tick, steer: steer.clone(), behind, held, aims };
        hands.fill(&mut frame);
        self.timeline.add(frame.clone());
        prediction
            .play(frame, &mut Witness { player: self.player, hands, ledger: &mut self.ledger });
        self.show_others(prediction);
        true
    }

    /// Closes the books on what the server would have mentioned by now.
    fn settle(&mut self) {
        let (grace, memory) = (self.rules().max_rewind() + 1, 2 * horizon(self.rules()));
        while let Some(update) = self.unsettled.pop_front_if(|it| it.news <= self.news_heard) {
            let played = Tick(update.tick.0.wrapping_add_signed(update.played));
            // It goes by the frames, since a press that the server has yet to get may still be re-keyed.
            self.ledger.settle(played, Tick(played.0.saturating_sub(grace.into())), memory);
        }
    }

    /// The time at which others are shown, which is never past what is known of them.
    pub(super) fn view_time(&self) -> f64 {
        let known = self.mirror.world.tick().0 as f64;
        self.view_clock.now().map_or(known, |now| now.clamp(0.0, known))
    }

    fn show_others(&self, prediction: &mut Prediction<S>) {
        let (Prediction { world, stage, .. }, time) = (prediction, self.view_time());
        for actor in world.actors().filter(|actor| !actor.is_placed()) {
            if let Some(stance) = self.mirror.stance_at(actor.id(), time) {
                stage.show_body(world, actor.id(), stance.at, stance.aim);
            }
        }
    }

    /// All that the server is not known to have, as far as it fits.
    pub(super) fn message(&self, attempt: u32, now: Duration) -> Vec<u8> {
        let mut room = ORDER_BYTES;
        let fits = |order: &&Order| room.checked_sub(order.bytes()).map(|it| room = it).is_some();
        let mut message = wire::spelt(&Up::Input(Input {
            attempt,
            stamp: now.as_millis() as u64,
            seen: (self.mirror.world.tick(), self.mirror.seen.to_le_bytes()),
            answered: self.orders_answered,
            orders: self.orders.iter().take_while(fits).cloned().collect(),
        }));
        let (mut later, mut bytes) = (Vec::new(), Vec::new());
        for frame in self.timeline.frames().rev().take_while(|frame| frame.tick >= self.received) {
            let start = message.len();
            bytes.clear();
            self.rules().by_index(|| wire::put(&mut bytes, frame));
            patch::write(&mut message, &later, &bytes);
            if message.len() > MESSAGE_BYTES {
                message.truncate(start);
                break;
            }
            std::mem::swap(&mut later, &mut bytes);
        }
        message
    }
}
