//! The player's own present: the server's last word, and the frames that it has yet to play.

use scathe_core::{
    ActorId, Event, EventKind, PlayerId, Press, Request, Snapshot, Tick, Vec3, World, math,
};

use super::Notice;
use super::hands::Hands;
use super::ledger::Ledger;
use super::mirror::Mirror;
use crate::Stage;
use crate::timeline::{Frame, Timeline};
use crate::wire::Stance;

/// A correction of the player's place fades to half in this many seconds.
const CORRECTION_HALF_LIFE: f32 = 0.05;

/// One of more metres than this is a teleport, and is shown at once.
const LONGEST_CORRECTION: f32 = 4.0;

pub(super) struct Prediction<S: Stage> {
    pub world: World,
    pub stage: S,
    own: Option<ActorId>,
    timeline: Timeline<S::Steer>,
    /// How far the body went in the last tick, and how far from it it is shown since a correction.
    stride: Vec3,
    correction: Vec3,
    snapshot: Snapshot,
    presses: Vec<Press>,
    events: Vec<Event>,
    requests: Vec<Request>,
}

/// Who hears what a prediction does.
pub(super) struct Witness<'a> {
    pub player: PlayerId,
    pub hands: &'a Hands,
    pub ledger: &'a mut Ledger,
}

impl<S: Stage> Prediction<S> {
    pub(super) fn new(world: World, stage: S) -> Self {
        let (own, timeline, stride, correction, presses, events, requests) = Default::default();
        let snapshot = Snapshot::new();
        Self {
            world,
            stage,
            own,
            timeline,
            stride,
            correction,
            snapshot,
            presses,
            events,
            requests,
        }
    }

    /// Goes back to the server's last word, with `timeline` still to play, and on again to `until`.
    pub(super) fn replay(
        &mut self,
        mirror: &Mirror,
        scenery: &[u8],
        timeline: Timeline<S::Steer>,
        until: Tick,
        witness: &mut Witness<'_>,
    ) {
        let is_same_moment = self.own == mirror.own && self.world.tick() == until;
        let before = self.position().filter(|_| is_same_moment);
        mirror.world.snapshot_into(&mut self.snapshot);
        if self.world.restore(&self.snapshot).is_err() {
            self.world = mirror.world.clone();
        }
        (self.own, self.timeline) = (mirror.own, timeline);
        self.stage.import_scenery(scenery);
        if let Some((own, body)) = mirror.own_body() {
            self.stage.import_body(&self.world, own, body);
        }
        self.run_until(until, witness);

        let shift = before.zip(self.position()).map(|(before, now)| self.correction + before - now);
        self.correction = shift.filter(|it| it.length() <= LONGEST_CORRECTION).unwrap_or_default();
    }

    /// Plays a new frame, and steps past its tick.
    pub(super) fn play(&mut self, frame: Frame<S::Steer>, witness: &mut Witness<'_>) {
        let until = frame.tick.after(1);
        self.timeline.add(frame);
        self.run_until(until, witness);
    }

    fn run_until(&mut self, until: Tick, witness: &mut Witness<'_>) {
        while self.world.tick() < until {
            let (tick, start) = (self.world.tick(), self.position());
            self.timeline.play(&mut self.world, &mut self.stage, self.own, &mut self.presses);
            self.stage.step(&mut self.world, &mut self.requests);
            self.stride = start.zip(self.position()).map_or(Vec3::ZERO, |(start, end)| end - start);
            self.tell(witness);
            if self.world.tick() == tick {
                // A stage that does not step its world must not hang the game.
                return;
            }
        }
    }

    fn tell(&mut self, witness: &mut Witness<'_>) {
        let (player, tick) = (witness.player, self.world.tick());
        for press in self.presses.drain(..) {
            witness.ledger.predicted(&press, witness.hands.began(&press));
        }
        self.world.take_events(&mut self.events);
        let Some(own) = self.own else { return };
        let is_heard = |event: &Event| matches!(&event.kind, EventKind::Cue { cue, .. } if self.world.reaches(cue, player, self.stage.host()));
        let cues = self.events.drain(..).filter(is_heard).map(Notice::Event);
        for notice in cues.chain(self.requests.drain(..).map(Notice::Request)) {
            witness.ledger.show_predicted(notice, own, tick);
        }
    }

    fn position(&self) -> Option<Vec3> {
        Some(self.stage.host().pose(self.own?, 0)?.position)
    }

    pub(super) fn fade_correction(&mut self, seconds: f32) {
        self.correction = self.correction * math::pow(0.5, seconds / CORRECTION_HALF_LIFE);
    }

    /// Where the player's own body is to be drawn at a time within the last predicted tick.
    pub(super) fn own_stance(&self, time: f64) -> Option<Stance> {
        let Stance { at, aim } = self.stage.host().pose(self.own?, 0)?.into();
        let to_go = (self.world.tick().0 as f64 - time).clamp(0.0, 1.0) as f32;
        Some(Stance { at: at - self.stride * to_go + self.correction, aim })
    }
}
