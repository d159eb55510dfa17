//! The survivors pack's hero, with six automatic weapons, among ghouls that die and are replaced.

use std::collections::VecDeque;

use fastrand::Rng;
use scathe_arena::Arena;
use scathe_core::{ActorId, ArchetypeId, Command, Event, Spawn, Vec3, World};

const DEATHS_A_SECOND: u64 = 50;
/// The ground that each ghoul has, in square metres.
const ROOM: f32 = 4.0;
/// As long as a drop lies, so that as many are leaving as are falling.
const WARM_UP: usize = 1800;

/// A horde that is under way.
pub struct Horde {
    world: World,
    arena: Arena,
    hero: ActorId,
    ghoul: ArchetypeId,
    /// Oldest first.
    ghouls: VecDeque<ActorId>,
    size: usize,
    deaths: u64,
    rng: Rng,
    events: Vec<Event>,
}

impl Horde {
    /// A horde of `size` ghouls.
    pub fn new(size: usize) -> Self {
        let rules = crate::shipped("survivors");
        let (mut world, mut arena) = (World::new(&rules, 1), Arena::new(&rules));
        let hero = Spawn::new(rules.id("survivors:veteran").expect("the pack has it"));
        let hero = hero.with_stat(rules.id("core:max_health").expect("it is built in"), 1e7);
        let hero = world.spawn_with(hero, &arena).expect("there is room");
        arena.add_body(&world, hero, Vec3::ZERO, Vec3::FORWARD).expect("it is in bounds");
        let (ghoul, rng) =
            (rules.id("survivors:ghoul").expect("the pack has it"), Rng::with_seed(6));
        let mut horde = Self {
            world,
            arena,
            hero,
            ghoul,
            ghouls: VecDeque::new(),
            size,
            deaths: 0,
            rng,
            events: Vec::new(),
        };
        (0..WARM_UP).for_each(|_| _ = horde.tick());
        horde
    }

    /// Runs a tick, and gives how many events it had.
    pub fn tick(&mut self) -> usize {
        while self.ghouls.len() < self.size {
            self.spawn();
        }
        self.arena.step(&mut self.world);
        let (world, before) = (&self.world, self.ghouls.len());
        self.ghouls.retain(|&ghoul| world.actor(ghoul).is_ok());
        self.deaths += (before - self.ghouls.len()) as u64;
        // The oldest make up whatever the weapons fall short of.
        while self.deaths < self.world.tick().0 * DEATHS_A_SECOND / 60
            && let Some(actor) = self.ghouls.pop_front()
        {
            self.world
                .run(Command::Kill { actor, by: Some(self.hero) }, &self.arena)
                .expect("it is alive");
            self.deaths += 1;
        }
        self.world.take_events(&mut self.events);
        self.events.len()
    }

    fn spawn(&mut self) {
        let radius = (self.rng.f32() * self.size as f32 * ROOM / std::f32::consts::PI).sqrt();
        let out = Vec3::FORWARD.turned(self.rng.f32() * 360.0);
        let ghoul = self.world.spawn(self.ghoul, &self.arena).expect("there is room");
        let placed = self.arena.add_body(&self.world, ghoul, out * radius, out * -1.0);
        placed.and_then(|()| self.arena.walk(ghoul, out * -0.5)).expect("it is in bounds");
        self.ghouls.push_back(ghoul);
    }
}
