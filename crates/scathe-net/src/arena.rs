//! Players who walk and aim on the arena.

use scathe_arena::{Arena, TOP_SPEED};
use scathe_core::{ActorId, Diagnostics, Formula, Host, Request, Rules, Vec3, World, math};
use serde::{Deserialize, Serialize};

use crate::Stage;
use crate::wire::{self, Bearing};

/// In metres a second.
const DEFAULT_SPEED: f32 = 5.0;

/// The tags with which a player cannot walk.
const HELD: [&str; 2] = ["core:state.rooted", "core:state.staggered"];

/// Which way a player walks and looks, rounded as it is sent, so that both ends move alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Steer {
    walk: [i8; 2],
    aim: Option<Bearing>,
}

impl Steer {
    /// `walk` is level, and a length of one or more is full speed. An `aim` of no length keeps the last.
    pub fn new(walk: Vec3, aim: Vec3) -> Self {
        let walk = at_most_one(walk.flat()) * f32::from(i8::MAX);
        Self { walk: [walk.x.round() as i8, walk.z.round() as i8], aim: Bearing::of(aim) }
    }
}

fn at_most_one(vector: Vec3) -> Vec3 {
    vector * (1.0 / math::max(vector.length(), 1.0))
}

/// The arena as a [`Stage`]. A client gets the server's walls and its rule for speed.
#[derive(Clone, Debug)]
pub struct ArenaStage {
    arena: Arena,
    /// Empty for the default speed.
    speed: String,
    /// What that came to under the rules of this hash.
    compiled: Option<(u64, Option<Formula>)>,
    scratch: Vec<u8>,
}

impl ArenaStage {
    /// A stage on which players walk at 5 m/s.
    pub fn new(arena: Arena) -> Self {
        Self { arena, speed: String::new(), compiled: None, scratch: Vec::new() }
    }

    /// Sets how fast players walk, in m/s, as a formula of `this`, such as `q.stat('this', 'game:speed')`.
    ///
    /// Under reloaded rules that it no longer fits, they walk at the default speed.
    ///
    /// # Errors
    /// Every fault in it.
    pub fn set_speed(&mut self, rules: &Rules, formula: &str) -> Result<(), Diagnostics> {
        self.compiled = Some((rules.hash(), Some(rules.formula(formula, &["this"])?)));
        formula.clone_into(&mut self.speed);
        Ok(())
    }

    /// The arena.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// The arena, to add bodies and walls to, or to reload.
    pub fn arena_mut(&mut self) -> &mut Arena {
        &mut self.arena
    }

    fn speed(&mut self, world: &World, actor: ActorId) -> f32 {
        let rules = world.rules();
        let has = |tag| Some(world.actor(actor).ok()?.has_tag(rules.id(tag).ok()?) == Ok(true));
        if HELD.into_iter().any(|tag| has(tag) == Some(true)) {
            return 0.0;
        }
        self.compiled.take_if(|(hash, _)| *hash != rules.hash());
        let compile = || (rules.hash(), rules.formula(&self.speed, &["this"]).ok());
        let (_, formula) = self.compiled.get_or_insert_with(compile);
        let speed = formula.as_ref().and_then(|it| world.evaluate(it, &[actor], &self.arena).ok());
        math::clamp(speed.unwrap_or(DEFAULT_SPEED), 0.0, TOP_SPEED * 0.99)
    }
}

// The arena refuses an actor with no body, and bytes that are not sound. Either leaves it as it was,
// and neither end could do better than that.
impl Stage for ArenaStage {
    type Steer = Steer;

    fn host(&self) -> &dyn Host {
        &self.arena
    }

    fn steer(&mut self, world: &World, actor: ActorId, steer: &Steer) {
        let [x, z] = steer.walk.map(|part| f32::from(part) / f32::from(i8::MAX));
        let velocity = at_most_one(Vec3::new(x, 0.0, z)) * self.speed(world, actor);
        let _ = self.arena.walk(actor, velocity);
        if let Some(aim) = steer.aim.filter(|_| world.actor(actor).is_ok_and(|it| it.is_alive())) {
            let _ = self.arena.aim(actor, aim.direction());
        }
    }

    fn step(&mut self, world: &mut World, served: &mut Vec<Request>) {
        self.arena.keep_requests();
        self.arena.step(world);
        self.arena.take_requests(served);
    }

    fn export_body(&self, actor: ActorId, bytes: &mut Vec<u8>) {
        self.arena.export_body(actor, bytes);
    }

    fn import_body(&mut self, world: &World, actor: ActorId, bytes: &[u8]) {
        let _ = self.arena.import_body(world, actor, bytes);
    }

    fn show_body(&mut self, world: &World, actor: ActorId, at: Vec3, aim: Vec3) {
        let _ = self.arena.show_body(world, actor, at, aim);
    }

    fn export_scenery(&self, bytes: &mut Vec<u8>) {
        wire::put(bytes, &self.speed);
        self.arena.export_walls(bytes);
    }

    fn import_scenery(&mut self, mut bytes: &[u8]) {
        // Walls that stand still need not be indexed again for each replay.
        let mut present = std::mem::take(&mut self.scratch);
        present.clear();
        self.export_scenery(&mut present);
        if present != bytes
            && let Some(speed) = wire::take::<&str>(&mut bytes)
        {
            if speed != self.speed {
                (self.speed, self.compiled) = (speed.to_owned(), None);
            }
            let _ = self.arena.import_walls(bytes);
        }
        self.scratch = present;
    }
}
