//! A world, with the arena that hosts it.

use std::collections::BTreeMap;

use scathe_arena::Arena;
use scathe_core::{ActorId, ActorRef, Missing, Refusal, StatDef, Values};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::actor::{Actor, Stat};
use crate::command::{self, HitCommand};
use crate::json::{self, Result};
use crate::rules::hex;
use crate::{Rules, faults, ts};

/// Everything that changes in a fight, with an arena for its bodies and walls.
///
/// A tick is the game's commands and then `step`. Each command is carried out at once.
#[wasm_bindgen]
#[derive(Clone)]
pub struct World {
    pub(crate) world: scathe_core::World,
    pub(crate) arena: Arena,
}

#[wasm_bindgen]
impl World {
    /// An empty world at tick 0. All its chance derives from `seed`.
    #[wasm_bindgen(constructor)]
    pub fn new(rules: &Rules, seed: &ts::Seed) -> Result<World> {
        let world = scathe_core::World::new(&rules.inner, json::read(seed)?);
        Ok(Self { world, arena: Arena::new(&rules.inner) })
    }

    /// How many steps it has taken.
    #[wasm_bindgen(getter)]
    pub fn tick(&self) -> f64 {
        self.world.tick().0 as f64
    }

    /// A hash of the world's state, which equals that of `World::hash` in Rust.
    pub fn hash(&self) -> String {
        hex(self.world.hash())
    }

    /// Carries out a command, with all that it sets off. One that is refused changes nothing.
    ///
    /// @throws A `TypeError` if the command is malformed or has an unknown key.
    pub fn run(&mut self, command: &ts::Command) -> Result<ts::Outcome> {
        let command = self.world.rules().by_name(|| command::read(command))?;
        let outcome = self.world.run(command, &self.arena);
        self.arena.serve(&mut self.world);
        answer(self.world.rules(), outcome)
    }

    /// Moves the bodies, and then time, on by one tick.
    pub fn step(&mut self) {
        self.arena.step(&mut self.world);
    }

    /// What has happened since the last call, in order. Events pile up until they are taken.
    #[wasm_bindgen(js_name = takeEvents)]
    pub fn take_events(&mut self) -> Result<ts::Events> {
        let mut events = Vec::new();
        self.world.take_events(&mut events);
        Ok(json::flatten_kinds(self.write(&events)?).unchecked_into())
    }

    /// Starts keeping the world's requests, such as to play an animation, until they are taken.
    #[wasm_bindgen(js_name = keepRequests)]
    pub fn keep_requests(&mut self) {
        self.arena.keep_requests();
    }

    /// The requests since the last call. The arena has served those that concern bodies.
    #[wasm_bindgen(js_name = takeRequests)]
    pub fn take_requests(&mut self) -> Result<ts::Requests> {
        let mut requests = Vec::new();
        self.arena.take_requests(&mut requests);
        Ok(json::flatten_kinds(self.write(&requests)?).unchecked_into())
    }

    /// Starts keeping every hit's trace and every attempt, until they are taken. It changes no result.
    #[wasm_bindgen(js_name = startTracing)]
    pub fn start_tracing(&mut self) {
        self.world.start_tracing();
    }

    /// The traces of the hits since the last call, refused ones included.
    #[wasm_bindgen(js_name = takeTraces)]
    pub fn take_traces(&mut self) -> Result<ts::Traces> {
        let traces = self.world.take_traces();
        self.write(&traces)
    }

    /// The latest attempts of an actor or on it, oldest first, each with what stopped it.
    pub fn why(&self, actor: &ts::ActorId) -> Result<ts::Attempts> {
        self.write(&self.world.why(json::read(actor)?).collect::<Vec<_>>())
    }

    /// An actor, unless it is gone.
    pub fn actor(&self, actor: &ts::ActorId) -> Result<ts::Actor> {
        match self.world.actor(json::read(actor)?) {
            Ok(actor) => self.write(&self.describe(actor)),
            Err(_) => Ok(JsValue::UNDEFINED.unchecked_into()),
        }
    }

    /// Every actor.
    pub fn actors(&self) -> Result<ts::Actors> {
        self.write(&self.world.actors().map(|it| self.describe(it)).collect::<Vec<_>>())
    }

    /// A stat's value, or what a resource holds.
    ///
    /// @throws If the actor is gone or the key is unknown.
    pub fn stat(&self, actor: &ts::ActorId, stat: &str) -> Result<ts::Number> {
        let stat = self.world.rules().id(stat).map_err(json::misuse)?;
        json::write(&self.present(actor)?.stat(stat).map_err(refused)?)
    }

    /// Every stat and resource of an actor.
    pub fn stats(&self, actor: &ts::ActorId) -> Result<ts::Stats> {
        let (actor, stats) = (self.present(actor)?, self.world.rules().declared::<StatDef>());
        let stats = stats.filter_map(|(stat, key)| Some((key, Stat::of(actor, stat)?)));
        json::write(&stats.collect::<BTreeMap<_, _>>())
    }

    /// Why a stat is what it is. For a resource, it explains the maximum.
    pub fn breakdown(&self, actor: &ts::ActorId, stat: &str) -> Result<ts::Breakdown> {
        let stat = self.world.rules().id(stat).map_err(json::misuse)?;
        self.write(&self.present(actor)?.breakdown(stat).map_err(refused)?)
    }

    /// What a hit would do now, stage by stage. It changes nothing.
    pub fn preview(&self, hit: &ts::Hit) -> Result<ts::Trace> {
        let hit = self.read::<HitCommand>(hit)?.build();
        self.write(&self.world.preview(&hit, &self.arena).map_err(refused)?)
    }

    /// The value of a formula such as `q.stat('boar', 'core:health')`, which calls actors by name.
    ///
    /// @throws A `ContentError` if the formula is at fault.
    pub fn evaluate(&self, formula: &str, actors: Option<ts::Subjects>) -> Result<ts::Number> {
        let actors: BTreeMap<String, ActorId> =
            actors.map(|it| json::read(&it)).transpose()?.unwrap_or_default();
        let (names, actors): (Vec<_>, Vec<_>) = actors.iter().map(|(n, &a)| (&**n, a)).unzip();
        let formula = self.world.rules().formula(formula, &names).map_err(faults::at_fault)?;
        json::write(&self.world.evaluate(&formula, &actors, &self.arena).map_err(refused)?)
    }

    /// A copy of the state, with none of the events that wait to be taken. Keep one to roll back to.
    #[wasm_bindgen(js_name = clone)]
    pub fn copy(&self) -> World {
        self.clone()
    }

    /// Swaps the rules between two ticks, and gives what was dropped because the new ones lack it.
    ///
    /// Actors keep their ids, and all else is carried over by key.
    pub fn reload(&mut self, rules: &Rules) -> Result<ts::Dropped> {
        json::write(&self.swap_rules(&rules.inner)?)
    }

    /// All its state as bytes, which name content by key.
    pub fn save(&self) -> Vec<u8> {
        let world = self.world.save();
        [&(world.len() as u32).to_le_bytes()[..], &world, &self.arena.save()].concat()
    }

    /// The world that a save holds. The rules may have changed since.
    ///
    /// @throws If the bytes are not a whole save, or name something that the rules lack.
    pub fn load(rules: &Rules, save: &[u8]) -> Result<World> {
        let parts = save
            .split_first_chunk()
            .and_then(|(length, rest)| rest.split_at_checked(u32::from_le_bytes(*length) as usize));
        let (world, arena) = parts.ok_or_else(|| json::error("this is not a whole Scathe save"))?;
        Ok(Self {
            world: scathe_core::World::load(&rules.inner, world).map_err(json::error)?,
            arena: Arena::load(&rules.inner, arena).map_err(json::error)?,
        })
    }
}

impl World {
    /// Gives what the state named that `rules` lack. A failure changes nothing.
    pub(crate) fn swap_rules(&mut self, rules: &scathe_core::Rules) -> Result<Vec<Missing>> {
        let mut arena = self.arena.clone();
        let mut missing = arena.reload(rules);
        missing.extend(self.world.reload(rules, &arena).map_err(json::error)?);
        missing.sort();
        missing.dedup();
        arena.serve(&mut self.world);
        self.arena = arena;
        Ok(missing)
    }

    pub(crate) fn read<T: DeserializeOwned>(&self, value: &JsValue) -> Result<T> {
        self.world.rules().by_name(|| json::read(value))
    }

    pub(crate) fn write<T: JsCast>(&self, value: &impl Serialize) -> Result<T> {
        self.world.rules().by_name(|| json::write(value))
    }

    fn present(&self, actor: &ts::ActorId) -> Result<ActorRef<'_>> {
        self.world.actor(json::read(actor)?).map_err(refused)
    }

    fn describe<'a>(&'a self, actor: ActorRef<'a>) -> Actor<'a> {
        Actor::of(actor, self.world.rules(), &self.arena)
    }
}

/// The number called `name` among the values of a cue, an event or a request.
#[wasm_bindgen(js_name = valueIn)]
pub fn value_in(values: &ts::Values, name: &str) -> Result<Option<f32>> {
    Ok(json::read::<Values>(values)?.get(name))
}

/// What `run` gives for a command.
pub(crate) fn answer(
    rules: &scathe_core::Rules,
    outcome: std::result::Result<scathe_core::Outcome, Refusal>,
) -> Result<ts::Outcome> {
    match outcome {
        Ok(outcome) => Ok(json::flatten(rules.by_name(|| json::write(&outcome))?).unchecked_into()),
        Err(reason) => json::write(&serde_json::json!({
            "type": "Refused", "reason": reason, "message": reason.to_string()
        })),
    }
}

/// What is thrown when a refusal leaves a method with nothing to give.
pub(crate) fn refused(reason: Refusal) -> JsValue {
    json::error_with(format!("refused: {reason}"), &serde_json::json!({ "reason": reason }))
}
