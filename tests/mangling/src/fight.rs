//! A world on an arena, and all that a game would do with one.

use fastrand::Rng;
use scathe_arena::Arena;
use scathe_core::*;

use crate::reading;

/// Some packs spawn thousands, which would take all of the fuzzer's time.
const MOST_ACTORS: usize = 32;

pub(crate) struct Fight {
    pub world: World,
    pub arena: Arena,
    pub chance: Rng,
}

impl Fight {
    /// Five actors who stand close, of whom two are players.
    pub(crate) fn new(rules: &Rules, chance: Rng) -> Self {
        let mut fight = Self { world: World::new(rules, 7), arena: Arena::new(rules), chance };
        fight.arena.add_wall(Vec3::new(-3.0, 0.0, 5.0), Vec3::new(3.0, 2.0, 6.0)).unwrap();
        for number in 0..5 {
            let Some(archetype) = fight.any() else { break };
            let spawn = Spawn::new(archetype).at(fight.point());
            fight.run(if number < 2 { spawn.played_by(PlayerId(number)) } else { spawn }.into());
        }
        fight
    }

    pub(crate) fn run(&mut self, command: Command) {
        let _ = self.world.run(command, &self.arena);
        self.arena.serve(&mut self.world);
    }

    /// Each turn is a step or a command.
    pub(crate) fn play_on(&mut self, turns: usize) {
        for _ in 0..turns {
            match self.next_command() {
                Some(command) => self.run(command),
                None => self.arena.step(&mut self.world),
            }
            let crowd: Vec<_> = self.world.actors().skip(MOST_ACTORS).map(|it| it.id()).collect();
            crowd.into_iter().for_each(|actor| _ = self.world.despawn(actor, &self.arena));
            self.world.take_events(&mut Vec::new());
        }
    }

    /// Reads it, plays it and saves it. Gives whether those saves load.
    pub(crate) fn exercise(mut self) -> bool {
        let rules = self.world.rules().clone();
        reading::read_all(&self.world, &self.arena);
        for _ in 0..self.chance.u8(..4) {
            self.arena.step(&mut self.world);
        }
        if self.chance.u8(..8) == 0 {
            self.world.start_tracing();
            self.arena.reload(&rules);
            let _ = self.world.reload(&rules, &self.arena);
        }
        self.play_on(30);
        // Now and then, long enough for what was under way to end.
        for _ in 0..if self.chance.u8(..8) == 0 { 110 } else { 3 } {
            self.arena.step(&mut self.world);
        }
        reading::read_all(&self.world, &self.arena);
        World::load(&rules, &self.world.save()).is_ok()
            && Arena::load(&rules, &self.arena.save()).is_ok()
    }
}
