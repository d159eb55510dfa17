//! A scenario's stage, for a game that runs the loop itself.

use std::collections::{BTreeMap, VecDeque};

use scathe_arena::{Arena, ArenaError};
use scathe_core::{
    ActorId, Cause, Event, EventKind, Formula, HitTrace, Rules, Tick, Verdict, Why, World,
};
use scathe_data::Diagnostics;

use super::fighters::{Fighters, Pace};
use super::recording::add_health;
use super::{Cast, Options};
use crate::journal::{self, Detail, Entry, Refused, What};
use crate::{Line, Scenario, Wording};

/// What a run does beside stepping: it moves the fighters, and words the log.
///
/// It outlasts a reload of the rules, after which each fighter keeps the speed that it last had.
#[derive(Debug)]
pub struct Director {
    cast: Cast,
    fighters: Fighters,
    /// As in the last tick. One that the script steers has `None`.
    paces: BTreeMap<ActorId, Option<Pace>>,
    speeds: Vec<(ActorId, Formula)>,
}

/// One line of a live log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Narration {
    /// What it says.
    pub line: Line,
    /// How its hit was worked out, if it tells of one.
    pub trace: Option<HitTrace>,
}

impl Scenario {
    /// Spawns its actors and runs its script until time would first pass.
    ///
    /// # Errors
    /// If a step before then fails.
    #[doc(hidden)]
    pub fn stage(&self, seed: Option<u64>) -> Result<(World, Arena, Director), Diagnostics> {
        let run = self.run_with(Options::new().seed(seed).until(Tick(0)));
        if !run.passed() {
            return Err(run.diagnostics());
        }
        let paces = run.gaits.keys().map(|&actor| (actor, run.pace(actor))).collect();
        let speeds = run.gaits.iter().filter_map(|(&it, &gait)| Some((it, gait?.speed?.clone())));
        let director =
            Director { speeds: speeds.collect(), paces, cast: run.cast, fighters: run.fighters };
        Ok((run.world, run.arena, director))
    }
}

impl Director {
    /// Has every actor whose archetype has tactics walk and aim. Call it before each step.
    ///
    /// # Errors
    /// If the scenario makes one faster than the arena allows.
    pub fn steer(&mut self, world: &World, arena: &mut Arena) -> Result<(), ArenaError> {
        for (actor, formula) in &self.speeds {
            // A world that has been reloaded refuses the formula.
            if let Ok(speed) = world.evaluate(formula, self.cast.subjects(), arena)
                && let Some(Some(pace)) = self.paces.get_mut(actor)
            {
                pace.speed = speed;
            }
        }
        let pace = |actor| self.paces.get(&actor).copied().unwrap_or(Some(Pace::default()));
        self.fighters.plan(world, arena, pace).iter().try_for_each(|it| it.carry_out(arena))
    }

    /// The log of what has just happened in `world`: its events, and then what was refused.
    pub fn narrate(
        &mut self,
        world: &World,
        events: &[Event],
        attempts: &[Why],
        traces: Vec<HitTrace>,
    ) -> Vec<Narration> {
        let entry = |tick, cause, what| Entry { tick, cause, what, detail: Detail::None };
        let mut entries = Vec::new();
        for Event { tick, cause, kind, .. } in events {
            if let &EventKind::Spawned { actor, archetype, .. } = kind {
                self.cast.enter(actor, archetype, world);
            }
            entries.push(entry(*tick, *cause, What::Event(kind.clone())));
        }
        add_health(&mut entries, world);
        for hit in traces.iter().filter(|it| matches!(it.report.verdict, Verdict::Refused(_))) {
            let what = What::Event(EventKind::Hit(hit.report.clone()));
            entries.push(entry(hit.tick, Cause::Command, what));
        }
        for &Why { tick, actor, attempt, refusal, numbers, .. } in attempts {
            let refused =
                |reason| Refused { actor: Some(actor), attempt, reason, numbers, step: None };
            entries
                .extend(refusal.map(|it| entry(tick, Cause::Command, What::Refused(refused(it)))));
        }

        // The refused are told of last. In that order, each hit's trace is at the front.
        let (refused, others): (Vec<_>, Vec<_>) =
            traces.into_iter().partition(|it| matches!(it.report.verdict, Verdict::Refused(_)));
        let mut traces: VecDeque<_> = others.into_iter().chain(refused).collect();
        let narrated = entries.iter().filter_map(|entry| {
            let at = match &entry.what {
                What::Event(EventKind::Hit(hit)) => traces.iter().position(|it| it.report == *hit),
                _ => None,
            };
            let trace = at.and_then(|at| traces.remove(at));
            Some(Narration { line: journal::line(entry, self.wording(world.rules()))?, trace })
        });
        narrated.collect()
    }

    /// The words that the log uses.
    pub fn wording<'a>(&'a self, rules: &'a Rules) -> Wording<'a> {
        Wording { rules, cast: &self.cast }
    }
}
