//! What happened in a tick, and which of it each player may hear.

use std::collections::BTreeSet;

use scathe_core::{
    ActorId, Credit, Cue, CuePhase, Event, EventKind, PlayerId, Request, RequestKind, Tick, World,
};

use super::peer::Scene;
use super::replication::Replication;
use crate::Stage;
use crate::wire::{self, Item, SCENERY_BYTES, patch};

#[derive(Default)]
pub(super) struct Gazette {
    pub events: Vec<Event>,
    pub requests: Vec<Request>,
    /// The starts of the cues that are playing, for whoever joins or comes near, each with a number.
    lasting: Vec<(u64, Event)>,
    started: u64,
    /// For each event that starts or stops one of those, its number.
    numbers: Vec<Option<u64>>,
    pub scenery: Vec<u8>,
    /// What that was a tick ago.
    old_scenery: Vec<u8>,
    pub scenery_patch: Option<Vec<u8>>,
}

impl Gazette {
    pub(super) fn gather(&mut self, world: &mut World, stage: &impl Stage) {
        world.take_events(&mut self.events);
        self.numbers.clear();
        for event in &self.events {
            self.numbers.push(match &event.kind {
                EventKind::Cue { phase: CuePhase::Start, .. } => {
                    self.started += 1;
                    self.lasting.push((self.started, event.clone()));
                    Some(self.started)
                }
                EventKind::Cue { phase: CuePhase::Stop, cue, .. } => {
                    start_of(&self.lasting, cue).map(|at| self.lasting.remove(at).0)
                }
                _ => None,
            });
        }
        let is_placed = |cue: &Cue| cue.on.or(cue.by).is_none_or(|it| world.actor(it).is_ok());
        self.lasting.retain(|(_, start)| cue_of(start).is_some_and(is_placed));

        std::mem::swap(&mut self.scenery, &mut self.old_scenery);
        self.scenery.clear();
        stage.export_scenery(&mut self.scenery);
        // A client refuses one byte too many, and says so, which is better than half a level.
        self.scenery.truncate(SCENERY_BYTES + 1);
        self.scenery_patch =
            (self.scenery != self.old_scenery).then(|| self.scenery_since(&self.old_scenery));
    }

    pub(super) fn scenery_since(&self, old: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        patch::write(&mut bytes, old, &self.scenery);
        bytes
    }

    /// Forgets the lasting cues of a world that has been replaced.
    pub(super) fn forget(&mut self) {
        self.lasting.clear();
    }

    /// Adds the lasting cues that began before it was listening, as in a world that was loaded.
    pub(super) fn recall(&mut self, world: &World) {
        let mut known = self.lasting.clone();
        for start in world.lasting_cues() {
            if let Some(at) = cue_of(&start).and_then(|cue| start_of(&known, cue)) {
                known.remove(at);
            } else {
                self.started += 1;
                self.lasting.push((self.started, start));
            }
        }
    }
}

fn cue_of(event: &Event) -> Option<&Cue> {
    if let EventKind::Cue { cue, .. } = &event.kind { Some(cue) } else { None }
}

/// A cue on an actor may have outlived whoever started it, or been renewed by another.
fn start_of(lasting: &[(u64, Event)], cue: &Cue) -> Option<usize> {
    let starts = || lasting.iter().map(|(_, start)| cue_of(start));
    let is_alike = |start: &Cue| (start.cue, start.on) == (cue.cue, cue.on);
    let exact = starts().position(|it| it.is_some_and(|it| is_alike(it) && it.by == cue.by));
    exact.or_else(|| starts().position(|it| cue.on.is_some() && it.is_some_and(is_alike)))
}

fn stop_of(start: &Event, tick: Tick) -> Event {
    let mut stop = start.clone();
    stop.tick = tick;
    if let EventKind::Cue { phase, .. } = &mut stop.kind {
        *phase = CuePhase::Stop;
    }
    stop
}

/// One player, as they hear one tick's news.
pub(super) struct Listener<'a> {
    pub scene: &'a Scene<'a>,
    pub player: PlayerId,
    /// As the last tick left it, which is what tells whether they knew of an actor that is now gone.
    pub sight: &'a Replication,
}

impl Listener<'_> {
    /// Tells what they may hear. `playing` holds the numbers of the lasting cues that they have.
    pub(super) fn write(&self, playing: &mut BTreeSet<u64>, mut tell: impl FnMut(Item)) {
        let gazette = self.scene.gazette;
        for (event, number) in gazette.events.iter().zip(&gazette.numbers) {
            let is_told = match (&event.kind, number) {
                // A stop goes to whoever had the start, wherever they are by now.
                (EventKind::Cue { phase: CuePhase::Stop, .. }, Some(number)) => {
                    playing.remove(number)
                }
                (kind, number) => self.hears(kind) && number.is_none_or(|it| playing.insert(it)),
            };
            if is_told {
                tell(self.as_heard(event));
            }
        }
        for (number, start) in &gazette.lasting {
            if !playing.contains(number) && self.hears(&start.kind) {
                playing.insert(*number);
                tell(self.as_heard(start));
            } else if self.loses_sight_of(start) && playing.remove(number) {
                tell(self.as_heard(&stop_of(start, self.scene.world.tick())));
            }
        }
        playing.retain(|it| gazette.lasting.binary_search_by_key(it, |lasting| lasting.0).is_ok());
        for request in gazette.requests.iter().filter(|request| self.is_shown(&request.kind)) {
            let mut request = request.clone();
            if let RequestKind::Play { actor, beat, .. } = &mut request.kind {
                beat.take_if(|_| !self.may_have_predicted(Some(*actor)));
            }
            tell(Item::Request(request));
        }
    }

    /// Whether a cue is on an actor that vanishes for them now, so that it has to start again later.
    fn loses_sight_of(&self, start: &Event) -> bool {
        cue_of(start).and_then(|cue| cue.on).is_some_and(|on| self.sight.had(on) && !self.sees(on))
    }

    /// Nobody else needs a beat, by which to know something again.
    fn may_have_predicted(&self, by: Option<ActorId>) -> bool {
        by == self.scene.world.actor_of(self.player)
    }

    fn as_heard(&self, event: &Event) -> Item {
        let mut event = event.clone();
        event.tick = Tick(self.scene.world.tick().since(event.tick).into());
        let doer = match &mut event.kind {
            EventKind::Cue { cue, .. } => {
                cue.beat.take_if(|_| !self.may_have_predicted(cue.by));
                &mut cue.by
            }
            EventKind::Traced { from, to, .. } => {
                (*from, *to) = (wire::rounded(*from), wire::rounded(*to));
                &mut None
            }
            EventKind::Hit(hit) => {
                // One that is spent, such as a shot that lasted less than a tick, is no secret.
                let world = self.scene.world;
                hit.through.take_if(|&mut it| world.actor(it).is_ok() && !self.may_know(it));
                &mut hit.by
            }
            EventKind::Healed(heal) => &mut heal.by,
            EventKind::Died { by, .. } | EventKind::EffectApplied { by, .. } => by,
            _ => &mut None,
        };
        doer.take_if(|&mut actor| !self.may_know(actor));
        Item::Event(event)
    }

    /// What is not named here is not sent: it is state, which records carry, or the server's own business.
    fn hears(&self, kind: &EventKind) -> bool {
        use EventKind::*;
        let Scene { world, host, .. } = *self.scene;
        match *kind {
            Cue { ref cue, phase, .. } => {
                // One that lasts waits for its actor to be in sight, however far it carries.
                if phase == CuePhase::Start && cue.on.is_some_and(|on| !self.sees(on)) {
                    return false;
                }
                // Whoever is `by` a cue at a point does not give it away.
                let anchor = cue.on.or(cue.by.filter(|_| cue.point.is_none()));
                world.reaches(cue, self.player, host) && anchor.is_none_or(|it| self.may_know(it))
            }
            Hit(ref hit) => self.answers_for(hit.target) || self.struck(hit.by, hit.target),
            Healed(ref heal) => self.answers_for(heal.target) || self.struck(heal.by, heal.target),
            EffectApplied { actor, by, .. } => self.answers_for(actor) || self.struck(by, actor),
            Died { actor, .. }
            | Revived { actor, .. }
            | MoveTurned { actor, .. }
            | Telegraphed { actor, .. }
            | Traced { actor, .. }
            | ZoneTurned { actor, .. }
            | Dropped { actor, .. }
            | PickedUp { drop: actor, .. } => self.sees(actor),
            ResourceChanged { actor, .. }
            | EffectChanged { actor, .. }
            | EffectShed { actor, .. }
            | EffectEnded { actor, .. }
            | AbilityStarted { actor, .. }
            | AbilityEnded { actor, .. }
            | ProcFired { actor, .. }
            | Equipped { actor, .. }
            | Unequipped { actor, .. }
            | ItemBroke { actor, .. }
            | ItemResourceChanged { actor, .. }
            | ClockAdvanced { actor, .. }
            | ItemUsed { actor, .. }
            | Raised { actor, .. }
            | Opened { by: actor, .. } => world.actor_of(self.player) == Some(actor),
            _ => false,
        }
    }

    fn is_shown(&self, request: &RequestKind) -> bool {
        use RequestKind::*;
        match *request {
            Play { actor, .. } | StopPlay { actor, .. } | HitStop { actor, .. } => self.sees(actor),
            _ => false,
        }
    }

    fn answers_for(&self, actor: ActorId) -> bool {
        let found = self.scene.world.actor(actor);
        found.map_or_else(
            |_| self.sight.answered_for(actor),
            |it| it.credit() == Credit::Player(self.player),
        )
    }

    fn struck(&self, by: Option<ActorId>, target: ActorId) -> bool {
        by.is_some_and(|by| self.answers_for(by)) && self.may_know(target)
    }

    /// Whether it is no secret from them, however far away it is.
    fn may_know(&self, actor: ActorId) -> bool {
        let Scene { world, host, .. } = *self.scene;
        match world.actor(actor) {
            Ok(_) => world.is_visible(actor, Credit::Player(self.player), host),
            Err(_) => self.sight.had(actor),
        }
    }

    fn sees(&self, actor: ActorId) -> bool {
        let ends = self.scene.position_of(self.player).zip(self.scene.position(actor));
        ends.is_none_or(|(eye, at)| eye.distance(at) <= self.scene.limits.view_distance)
            && self.may_know(actor)
    }
}
