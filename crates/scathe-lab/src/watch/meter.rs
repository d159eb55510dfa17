//! Counting what each member of a fight does and suffers.

use std::collections::{BTreeMap, BTreeSet};

use scathe_core::{
    AbilityId, Activation, ActorId, ActorRef, Cause, EffectId, EffectStatus, EventKind, Healed,
    HitReport, ProcId, Refusal, Tick, Verdict,
};

use super::roster::Roster;
use super::sides::Sides;
use super::{Watcher, measures};
use crate::Run;
use crate::batch::Sample;
use crate::journal::{Entry, What, cause_key};

/// Turns a run into a [`Sample`].
#[derive(Debug, Default)]
pub(super) struct Meter {
    pub roster: Roster,
    pub sides: Sides,
    /// In the roster's order.
    pub scores: Vec<Score>,
    /// Empty until the run is over.
    pub sample: Sample,
}

/// One member's counts.
#[derive(Debug, Default)]
pub(super) struct Score {
    /// By the key of what led to them.
    pub sources: BTreeMap<String, Output>,
    pub taken: f64,
    pub first_death: Option<Tick>,
    /// The ticks that its bodies have lived, added up.
    pub lived: u64,
    /// Every ability that it has held or used.
    pub abilities: BTreeMap<AbilityId, Usage>,
    pub procs: BTreeMap<ProcId, u32>,
    /// The ticks in which each effect was working on it.
    pub effects: BTreeMap<EffectId, u64>,
}

#[derive(Debug, Default)]
pub(super) struct Output {
    pub damage: f64,
    pub hits: u32,
    pub crits: u32,
    pub healing: f64,
    pub overhealing: f64,
}

#[derive(Debug, Default)]
pub(super) struct Usage {
    pub uses: u32,
    /// The ticks in which it was ready but could not be paid for.
    pub starved: u64,
}

impl Score {
    fn output(&mut self, cause: Cause, run: &Run<'_>) -> &mut Output {
        let unnamed = if cause == Cause::Command { "script" } else { "other" };
        let source = cause_key(cause, run.world().rules()).unwrap_or(unnamed);
        self.sources.entry(source.to_owned()).or_default()
    }

    fn pass_tick(&mut self, body: ActorRef<'_>, run: &Run<'_>) {
        self.lived += 1;
        let working = body.effects().filter(|instance| instance.status == EffectStatus::Active);
        for effect in working.map(|instance| instance.effect).collect::<BTreeSet<_>>() {
            *self.effects.entry(effect).or_default() += 1;
        }
        // An ability that is granted twice starves once.
        let mut starved = BTreeSet::new();
        for ability in body.abilities() {
            let is_starved = run.world().rules()[ability].payments().next().is_some()
                && run.world().can_activate(&Activation::new(body.id(), ability), run.arena())
                    == Err(Refusal::CannotAfford)
                && starved.insert(ability);
            self.abilities.entry(ability).or_default().starved += u64::from(is_starved);
        }
    }
}

impl Meter {
    fn count(&mut self, event: &EventKind, Entry { tick, cause, .. }: &Entry, run: &Run<'_>) {
        let (roster, scores) = (&self.roster, &mut self.scores);
        match *event {
            EventKind::Hit(ref hit) if hit.verdict == Verdict::Landed => {
                self.count_hit(hit, *cause, run)
            }
            EventKind::Healed(ref heal) => self.count_heal(heal, *cause, run),
            EventKind::Died { actor, .. } => {
                if let Some(at) = roster.embodied_by(actor) {
                    scores[at].first_death.get_or_insert(*tick);
                }
            }
            EventKind::AbilityStarted { actor, ability, .. } => {
                if let Some(at) = roster.answering_for(actor) {
                    scores[at].abilities.entry(ability).or_default().uses += 1;
                }
            }
            EventKind::ProcFired { actor, proc, .. } => {
                if let Some(at) = roster.answering_for(actor) {
                    *scores[at].procs.entry(proc).or_default() += 1;
                }
            }
            _ => {}
        }
    }

    fn count_hit(&mut self, hit: &HitReport, cause: Cause, run: &Run<'_>) {
        if let Some(victim) = self.roster.embodied_by(hit.target) {
            self.scores[victim].taken += f64::from(hit.taken());
        }
        let attacker = hit.by.and_then(|by| self.roster.answering_for(by));
        if let Some(at) = attacker.filter(|&at| Some(at) != self.roster.answering_for(hit.target)) {
            let output = self.scores[at].output(cause, run);
            output.damage += f64::from(hit.taken());
            output.hits += 1;
            output.crits += u32::from(hit.critical);
        }
    }

    fn count_heal(&mut self, heal: &Healed, cause: Cause, run: &Run<'_>) {
        let health = run.world().actor(heal.target).ok().and_then(|it| it.health_stat());
        let healer = self.roster.answering_for(heal.by.unwrap_or(heal.target));
        if let Some(at) = healer.filter(|_| health == Some(heal.resource) && !heal.cancelled) {
            let output = self.scores[at].output(cause, run);
            output.healing += f64::from(heal.amount);
            output.overhealing += f64::from(heal.overheal);
        }
    }
}

impl Watcher for Meter {
    fn hear(&mut self, run: &Run<'_>, entries: &[Entry]) {
        self.roster.hear(run, entries, |member, body| self.sides.enlist(run, member, body));
        self.scores.resize_with(self.roster.members.len(), Score::default);
        for entry in entries {
            if let What::Event(event) = &entry.what {
                self.count(event, entry, run);
            }
        }
    }

    fn reconsider(&mut self, run: &Run<'_>, actor: ActorId) {
        self.sides.reconsider(run, actor);
    }

    fn pass_tick(&mut self, run: &Run<'_>) {
        for (member, score) in self.roster.members.iter().zip(&mut self.scores) {
            member.living(run.world()).for_each(|body| score.pass_tick(body, run));
        }
    }

    fn finish(&mut self, run: &Run<'_>) {
        self.sample = measures::sample(self, run);
    }
}
