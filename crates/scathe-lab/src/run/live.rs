//! Going on from a run, in a world that a game steps itself.

use std::mem::swap;

use scathe_arena::Arena;
use scathe_core::World;

use super::Run;

impl Run<'_> {
    /// Sets the scenario's fighters walking for one tick, in copies of this run's world and arena.
    pub fn steer(&mut self, world: &mut World, arena: &mut Arena) {
        let told = self.journal.len();
        swap(&mut self.world, world);
        swap(&mut self.arena, arena);
        // The arena refuses only a speed that it cannot hold, and that fighter then stands.
        let _ = self.steer_fighters();
        swap(&mut self.world, world);
        swap(&mut self.arena, arena);
        self.journal.truncate(told);
    }
}
