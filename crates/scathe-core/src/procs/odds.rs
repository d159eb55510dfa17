//! Reading a proc's chance without trying it.

use super::ProcId;
use crate::ActorId;
use crate::world::View;

impl View<'_> {
    /// The chance of `holder`'s next attempt, before its rules, unless nothing gives it the proc.
    pub(crate) fn proc_chance(&self, holder: ActorId, proc: ProcId) -> Option<f32> {
        let def = &self.rules[proc];
        let (held, _) = self.procs(holder, def.interest()).find(|(_, own)| *own == proc)?;
        let chance = def.chance.now(&self.scope(&held.frame(holder)), holder, proc);
        Some(scathe_expr::math::clamp(chance, 0.0, 1.0))
    }
}
