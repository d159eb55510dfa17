//! Playing a scenario.

mod cast;
mod commands;
mod crowd;
mod director;
mod expect;
mod fighters;
mod hud;
mod keeping;
mod matching;
mod options;
mod recording;
mod resolving;
mod script;
mod search;
mod spawning;
mod staging;
mod watching;

use std::collections::{BTreeMap, BTreeSet};

use scathe_arena::{Arena, WallId};
use scathe_core::{
    AbilityId, ActorId, GrantId, HitTrace, InputId, ItemStack, ProcId, StatId, Tick, Why, World,
};
use scathe_data::{Code, Diagnostic, Diagnostics, Span};

pub(crate) use cast::Cast;
pub use director::{Director, Narration};
use fighters::Fighters;
use keeping::{Keeping, Stage};
pub use options::Options;
use search::Searches;

use crate::journal::{self, Entry};
use crate::scenario::Gait;
use crate::watch::Watcher;
use crate::{Happening, Line, Scenario, Wording};

/// The most happenings and attempts that a run keeps. One that has more is stopped.
const MAX_HAPPENINGS: usize = 1_000_000;

/// A scenario that has been played: where it ended, what happened, and what failed.
pub struct Run<'s> {
    scenario: &'s Scenario,
    until: Option<Tick>,
    /// The hash as each past tick ended, if those are kept.
    hashes: Option<Vec<u64>>,
    world: World,
    arena: Arena,
    keeping: Keeping,
    /// What the check of sync rewinds, still holding all that the last tick left in it.
    spare: Option<Box<Stage>>,
    /// Where in the journal each `Reload` so far stands.
    reloads: Vec<usize>,
    cast: Cast,
    /// By the places of their names.
    walls: Vec<Option<WallId>>,
    grants: Vec<Option<(ActorId, GrantId)>>,
    /// How each of the scenario's fighters moves. One that the script steers has `None`.
    gaits: BTreeMap<ActorId, Option<Gait<'s>>>,
    fighters: Fighters,
    hands: BTreeMap<ActorId, Hand>,
    /// The latest stack that a command gave to each actor.
    received: BTreeMap<ActorId, ItemStack>,
    watched_stats: Vec<(ActorId, StatId)>,
    journal: Vec<Entry>,
    /// If not, it holds only the present tick's entries, and no refusals by content.
    keeps_journal: bool,
    watcher: Option<&'s mut (dyn Watcher + 'static)>,
    /// What expectations have found since the latest `Mark`.
    searches: Searches,
    /// How many events the present world has given.
    events_taken: u64,
    attempts: Vec<Why>,
    /// Where among those each actor's latest at each ability and each proc stands.
    latest_attempts: BTreeMap<(ActorId, Option<AbilityId>, Option<ProcId>), usize>,
    /// For each victim, the hits of the latest tick in which it had any.
    traces: BTreeMap<ActorId, Vec<HitTrace>>,
    /// The step under way.
    step: &'s Span,
    faults: Vec<Diagnostic>,
    /// Where in the file each step that has failed starts.
    failed_steps: BTreeSet<usize>,
    /// The warning that content was cut short, until an expectation counts that.
    uncounted_cut: Option<Diagnostic>,
}

/// What a player's hands are doing.
#[derive(Debug, Default)]
struct Hand {
    last_frame: Option<Tick>,
    held: Vec<InputId>,
}

/// Why a step did not get to its end.
enum Stop {
    /// It is at fault, and the script goes on.
    Fault(Diagnostic),
    /// The run is over.
    End,
}

impl<'s> Run<'s> {
    pub(crate) fn play(scenario: &'s Scenario, options: Options) -> Self {
        Self::new(scenario, options).play_through()
    }

    fn new(scenario: &'s Scenario, options: Options) -> Self {
        let Scenario { rules, names, def, span, .. } = scenario;
        Self {
            scenario,
            until: options.until,
            hashes: options.hashes.then(Vec::new),
            world: World::new(rules, options.seed.unwrap_or(def.seed)),
            arena: Arena::new(rules),
            keeping: options.keeping,
            spare: None,
            reloads: Vec::new(),
            cast: Cast::new(names.actors.len()),
            walls: vec![None; names.walls.len()],
            grants: vec![None; names.labels.len()],
            gaits: BTreeMap::new(),
            fighters: Fighters::default(),
            hands: BTreeMap::new(),
            received: BTreeMap::new(),
            watched_stats: Vec::new(),
            journal: Vec::new(),
            keeps_journal: true,
            watcher: None,
            searches: Searches::since(0),
            events_taken: 0,
            attempts: Vec::new(),
            latest_attempts: BTreeMap::new(),
            traces: BTreeMap::new(),
            step: span,
            faults: Vec::new(),
            failed_steps: BTreeSet::new(),
            uncounted_cut: None,
        }
    }

    fn play_through(mut self) -> Self {
        let script = &self.scenario.def.script;
        self.start_recording();
        self.start_keeping();
        let played = self.set_stage().and_then(|()| self.perform(script));
        if let Err(Stop::Fault(fault)) = played.and_then(|()| self.check_commands()) {
            self.faults.push(fault);
        }
        self.faults.extend(self.uncounted_cut.take());
        self
    }

    /// Whether every expectation held and every step could be run.
    pub fn passed(&self) -> bool {
        !self.diagnostics().has_errors()
    }

    /// The failures and the warnings. A step that fails again and again is reported once.
    pub fn diagnostics(&self) -> Diagnostics {
        self.faults.iter().cloned().collect()
    }

    /// The world as it ended.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The arena as it ended.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// A hash of the world and the arena as they ended, which is the same on every machine.
    pub fn hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64_with_seed(&self.arena.hash().to_le_bytes(), self.world.hash())
    }

    /// [`Run::hash`] as each tick ended, from tick 0 to the last, if the options asked for that.
    pub fn tick_hashes(&self) -> impl Iterator<Item = u64> {
        self.hashes.iter().flat_map(|past| past.iter().copied().chain([self.hash()]))
    }

    /// Every actor that there has been, with what the log calls it.
    pub fn actors(&self) -> impl Iterator<Item = (ActorId, &str)> {
        self.cast.labelled()
    }

    /// The actor that a name now stands for, or else the one that the log calls so.
    pub fn actor(&self, name: &str) -> Option<ActorId> {
        let named = self.scenario.names.actors.place(name);
        let named = named.and_then(|at| self.cast.actor(crate::scenario::Actor(at)));
        named.or_else(|| self.actors().find(|(_, label)| *label == name).map(|(actor, _)| actor))
    }

    /// The value now of shorthand that calls actors by the scenario's names.
    ///
    /// # Errors
    /// Every fault in it.
    pub fn evaluate(&self, shorthand: &str) -> Result<f32, Diagnostics> {
        Ok(self.value(&self.rules().formula(shorthand, &self.scenario.names.subjects())?))
    }

    /// The combat log, routine lines included.
    pub fn log(&self) -> impl Iterator<Item = Line> {
        self.entries()
            .filter_map(|(entry, rules)| journal::line(entry, Wording { rules, cast: &self.cast }))
    }

    /// All that happened, in order.
    pub fn happenings(&self) -> impl Iterator<Item = Happening<'_>> {
        self.entries().filter_map(|(entry, rules)| {
            let (kind, fields) = entry.fields(rules)?;
            Some(Happening { kind, fields, wording: Wording { rules, cast: &self.cast } })
        })
    }

    /// An actor's attempts and those on it, oldest first.
    pub fn why(&self, actor: ActorId) -> impl DoubleEndedIterator<Item = &Why> {
        self.attempts.iter().filter(move |why| why.actor == actor)
    }

    /// The traces of the hits on an actor, in the latest tick in which there were any.
    pub fn latest_hits(&self, victim: ActorId) -> &[HitTrace] {
        self.traces.get(&victim).map_or(&[], Vec::as_slice)
    }

    /// The words that the log uses.
    #[doc(hidden)]
    pub fn wording(&self) -> Wording<'_> {
        Wording { rules: self.rules(), cast: &self.cast }
    }

    /// A fault of the step under way.
    fn fault(&self, code: Code, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(code, self.step, format!("at tick {}, {message}", self.world.tick().0))
    }

    /// A step that cannot be run as things stand.
    fn cannot(&self, message: impl std::fmt::Display) -> Stop {
        Stop::Fault(self.fault(Code::Invalid, message))
    }
}

impl std::fmt::Debug for Run<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Run({} at tick {})", self.scenario.file(), self.world.tick().0)
    }
}
