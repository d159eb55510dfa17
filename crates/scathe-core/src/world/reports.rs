//! What a world has to tell: events, requests, traces, and why things did not happen.
//!
//! None of it is state. It is outside hashes, snapshots and saves.

use std::collections::VecDeque;

use serde::Serialize;

use super::{Denial, Event, EventKind, Refusal, Sim, World};
use crate::{AbilityId, ActorId, DamageTypeId, EffectId, Hit, HitTrace, ProcId, Request, Tick};

/// The most attempts of one actor for which room is made at once.
const USUAL_RECORDS: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct Reports {
    pub events: Vec<Event>,
    /// How many events have been taken.
    taken: u64,
    pub requests: Vec<Request>,
    /// The stats that the game watches, each as it last heard of it.
    pub watched: Vec<(ActorId, crate::StatId, f32)>,
    /// Each actor's latest attempts, by its index.
    why: Vec<VecDeque<Why>>,
    /// These two are kept only while tracing.
    pub traces: Option<Vec<HitTrace>>,
    attempts: Option<Vec<Why>>,
}

impl Reports {
    /// Drops all that waits to be taken.
    pub(crate) fn clear(&mut self) {
        self.events.clear();
        self.requests.clear();
        self.forget_reasons();
    }

    pub(crate) fn forget_reasons(&mut self) {
        self.why.iter_mut().for_each(VecDeque::clear);
        self.traces.iter_mut().for_each(Vec::clear);
        self.attempts.iter_mut().for_each(Vec::clear);
    }
}

/// Something that was tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Attempt {
    /// To start or pay for an ability of the actor's.
    Ability(AbilityId),
    /// To fire a proc of the actor's.
    Proc(ProcId),
    /// To apply an effect to the actor.
    Effect(EffectId),
    /// To hit the actor.
    Hit(DamageTypeId),
    /// To heal the actor.
    Heal,
    /// Any other command on the actor.
    Other,
}

/// How one attempt went. Abilities and procs are noted either way, and the rest only when refused.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Why {
    /// When it was.
    pub tick: Tick,
    /// How many events this world had given before it, which places it among them.
    pub events_before: u64,
    /// Whose it was, or whom it was for.
    pub actor: ActorId,
    /// What was tried.
    pub attempt: Attempt,
    /// What stopped it, if anything did.
    pub refusal: Option<Refusal>,
    /// What was found and the limit that it had to meet, if numbers decided it.
    ///
    /// They are ticks left and 0 for a cooldown, held and needed for a cost, and the draw and the
    /// chance for a roll.
    pub numbers: Option<(f32, f32)>,
}

impl Hit {
    #[inline]
    pub(crate) fn attempt(&self) -> (ActorId, Attempt) {
        (self.target, Attempt::Hit(self.damage_type))
    }
}

impl Sim<'_> {
    #[inline]
    pub(crate) fn emit(&mut self, kind: EventKind) {
        self.work.reports.events.push(Event {
            tick: self.state.tick,
            cause: self.work.lineage.cause,
            kind,
        });
    }

    pub(crate) fn note(&mut self, actor: ActorId, attempt: Attempt, denial: Option<Denial>) {
        let (most, exists) =
            (usize::from(self.rules.settings().why_records), self.view().exists(actor));
        let (reports, refusal) = (&mut self.work.reports, denial.map(|denial| denial.refusal));
        let (events_before, numbers) =
            (reports.taken + reports.events.len() as u64, denial.and_then(|it| it.numbers));
        let why = Why { tick: self.state.tick, events_before, actor, attempt, refusal, numbers };
        reports.attempts.iter_mut().for_each(|attempts| attempts.push(why));
        if exists && most > 0 {
            reports.why.resize_with(reports.why.len().max(actor.index() + 1), VecDeque::new);
            let ring = &mut reports.why[actor.index()];
            ring.drain(..(ring.len() + 1).saturating_sub(most));
            // It will fill, and should not go on allocating as it does.
            ring.reserve_exact(most.min(USUAL_RECORDS).saturating_sub(ring.len()));
            ring.push_back(why);
        }
    }
}

impl World {
    /// Replaces what `events` holds with what has happened since the last call, in order.
    ///
    /// Events pile up until they are taken. With one list kept for the purpose, nothing is allocated.
    #[inline]
    pub fn take_events(&mut self, events: &mut Vec<Event>) {
        let reports = &mut self.work.reports;
        events.clear();
        reports.taken += reports.events.len() as u64;
        std::mem::swap(events, &mut reports.events);
        if !reports.watched.is_empty() {
            self.report_watched(events);
        }
    }

    /// Replaces what `requests` holds with what the host is asked to do.
    ///
    /// They come in batches of one [`Affinity`](crate::Affinity), narrowest first, and in order within each.
    pub fn take_requests(&mut self, requests: &mut Vec<Request>) {
        requests.clear();
        std::mem::swap(requests, &mut self.work.reports.requests);
        // A stable sort of a long list allocates, and most lists have one affinity.
        if !requests.is_sorted_by_key(|request| request.affinity) {
            requests.sort_by_key(|request| request.affinity);
        }
    }

    /// The latest attempts of an actor or on it, oldest first.
    pub fn why(&self, actor: ActorId) -> impl Iterator<Item = &Why> {
        self.work
            .reports
            .why
            .get(actor.index())
            .into_iter()
            .flatten()
            .filter(move |why| why.actor == actor)
    }

    /// Starts keeping every hit's trace and every attempt, until they are taken. It changes no result.
    pub fn start_tracing(&mut self) {
        self.work.reports.traces.get_or_insert_default();
        self.work.reports.attempts.get_or_insert_default();
    }

    /// Stops that, and drops what was not taken.
    pub fn stop_tracing(&mut self) {
        (self.work.reports.traces, self.work.reports.attempts) = (None, None);
    }

    /// The traces of the hits since the last call, refused ones included.
    pub fn take_traces(&mut self) -> Vec<HitTrace> {
        self.work.reports.traces.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Every actor's attempts since the last call, in order.
    pub fn take_attempts(&mut self) -> Vec<Why> {
        self.work.reports.attempts.as_mut().map(std::mem::take).unwrap_or_default()
    }
}
