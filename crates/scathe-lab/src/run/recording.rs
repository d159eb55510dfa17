//! Taking what the world and the arena have to tell into the journal.

use std::collections::{BTreeMap, VecDeque};

use scathe_core::{Attempt, Cause, Event, EventKind, HitTrace, Verdict, Why, World};
use scathe_data::{Code, Diagnostic};

use super::Run;
use crate::journal::{Detail, Entry, Refused, What};

impl Run<'_> {
    /// Has a new world and arena keep all that the journal needs.
    pub(super) fn start_recording(&mut self) {
        if self.keeps_journal {
            self.world.start_tracing();
            self.arena.keep_requests();
        }
        self.events_taken = 0;
    }

    /// Has the arena answer the last command, and records all that came of both.
    pub(super) fn settle(&mut self) {
        self.arena.serve_requests(&mut self.world);
        self.record();
    }

    pub(super) fn record(&mut self) {
        let (start, mut events, mut requests) = (self.journal.len(), Vec::new(), Vec::new());
        self.world.take_events(&mut events);
        self.arena.take_requests(&mut requests);
        let traces = self.world.take_traces();
        let mut refused_hits: VecDeque<_> =
            traces.iter().filter(|it| matches!(it.report.verdict, Verdict::Refused(_))).collect();

        let mut attempts = self.world.take_attempts().into_iter().peekable();
        for event in events {
            while let Some(why) = attempts.next_if(|why| why.events_before <= self.events_taken) {
                self.record_attempt(why, &mut refused_hits);
            }
            self.record_event(event);
        }
        attempts.for_each(|why| self.record_attempt(why, &mut refused_hits));
        for request in requests {
            self.note(request.cause, What::Request(request));
        }
        add_health(&mut self.journal[start..], &self.world);
        self.tell(|watcher, run| watcher.hear(run, &run.journal[start..]));

        for trace in traces {
            let latest = self.traces.entry(trace.report.target).or_default();
            if latest.last().is_some_and(|earlier| earlier.tick != trace.tick) {
                latest.clear();
            }
            latest.push(trace);
        }
    }

    /// Adds an entry at the present tick.
    pub(super) fn note(&mut self, cause: Cause, what: What) {
        self.journal.push(Entry { tick: self.world.tick(), cause, what, detail: Detail::None });
    }

    fn record_event(&mut self, Event { tick, cause, kind, .. }: Event) {
        // The world places attempts among the events that it made, and word of a watched stat is not one.
        self.events_taken += u64::from(cause != Cause::Watch);
        let mut detail = Detail::None;
        match &kind {
            &EventKind::Spawned { actor, archetype, .. } => {
                self.cast.enter(actor, archetype, &self.world);
            }
            &EventKind::Despawned { actor, .. } => {
                self.cast.leave(actor);
                self.arena.drop_body(actor);
            }
            &EventKind::Dropped { actor, .. } => {
                let drop = self.world.actor(actor).ok().and_then(|it| it.as_drop());
                detail = drop.map_or(Detail::None, |drop| Detail::Stack(Box::new(drop.stack)));
            }
            EventKind::Cue { cue, .. } => {
                let players = self.cast.players.iter().copied();
                let reached = players.filter(|&it| self.world.reaches(cue, it, &self.arena));
                detail = Detail::Reaches(reached.collect());
            }
            EventKind::Cut if self.uncounted_cut.is_none() => {
                let message =
                    format!("at tick {}, content fed on itself and was cut short", tick.0);
                let help =
                    "break the loop, or if it is meant, count it with `ExpectCount(Cut, ..)`";
                let warning = Diagnostic::warning(Code::Limit, self.step, message).help(help);
                self.uncounted_cut = Some(warning);
            }
            _ => {}
        }
        self.journal.push(Entry { tick, cause, what: What::Event(kind), detail });
    }

    fn record_attempt(&mut self, why: Why, refused_hits: &mut VecDeque<&HitTrace>) {
        let key = match why.attempt {
            Attempt::Ability(ability) => Some((why.actor, Some(ability), None)),
            Attempt::Proc(proc) => Some((why.actor, None, Some(proc))),
            _ => None,
        };
        self.latest_attempts.extend(key.map(|key| (key, self.attempts.len())));
        self.attempts.push(why);
        let Why { tick, actor, attempt, refusal: Some(reason), numbers, .. } = why else { return };
        let mut add = |what| {
            self.journal.push(Entry { tick, cause: Cause::Command, what, detail: Detail::None });
        };
        if let Attempt::Hit(_) = attempt
            && let Some(at) = refused_hits.iter().position(|hit| hit.report.target == actor)
            && let Some(hit) = refused_hits.remove(at)
        {
            add(What::Event(EventKind::Hit(hit.report.clone())));
        }
        add(What::Refused(Refused { actor: Some(actor), attempt, reason, numbers, step: None }));
    }
}

/// Adds to each of the latest hits and heals the health that it left, working back from now.
pub(super) fn add_health(entries: &mut [Entry], world: &World) {
    // An actor that was revived has none: what it had before that cannot be worked out.
    let mut healths = BTreeMap::new();
    for entry in entries.iter_mut().rev() {
        let What::Event(event) = &entry.what else { continue };
        let (actor, resource, change) = match *event {
            EventKind::Hit(ref hit) if hit.verdict == Verdict::Landed => {
                (hit.target, None, (!hit.revived).then_some(-hit.health_lost))
            }
            EventKind::Healed(ref it) => (it.target, Some(it.resource), Some(it.amount)),
            EventKind::ResourceChanged { actor, stat, change, .. } => {
                (actor, Some(stat), Some(change))
            }
            EventKind::Revived { actor, .. } => (actor, None, None),
            _ => continue,
        };
        let Ok(read) = world.actor(actor) else { continue };
        let health = read.health_stat().filter(|&it| resource.is_none_or(|own| own == it));
        let Some(health) = health else { continue };
        let left = healths.entry(actor).or_insert(read.stat(health).ok());
        if let (Some(left), Ok(most)) = (*left, read.maximum(health)) {
            entry.detail = Detail::Health(left, most);
        }
        *left = left.zip(change).map(|(left, change)| left - change);
    }
}
