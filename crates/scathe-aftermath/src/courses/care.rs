//! Tending the hurt.

use scathe_expr::math;

use super::run::set_end;
use crate::state::{Sim, View};
use crate::{EventKind, PersonId, Trait, harm};

impl View<'_> {
    /// The hurt of `who` that has had no care in its present phase, and 1 more if they are down.
    #[inline]
    pub(crate) fn need_of_care(self, who: PersonId) -> f32 {
        let untended = self.felt(who).filter(|ailment| !ailment.is_phase_tended);
        self.hurt_of(untended) + f32::from(self.is_down(who))
    }
}

/// Marks each ailment that shows as tended, shortens its phase once, and helps the patient up.
pub(crate) fn tend(sim: &mut Sim<'_>, who: PersonId, by: PersonId) {
    let (body, now) = (&sim.lore.tuning.body, sim.now);
    let quality = body.tend_base + (1.0 - body.tend_base) * sim[by].traits[Trait::Skill];
    sim.emit(who, EventKind::Tended { who, by, quality });
    for at in 0..sim[who].ailments.len() {
        let phase = sim.view().phase(&sim[who].ailments[at]);
        let (is_quiet, is_fatal) = (phase.quiet, phase.dies);
        if is_quiet {
            continue;
        }
        let ailment = &mut sim[who].ailments[at];
        ailment.tended = math::max(ailment.tended, quality);
        if !std::mem::replace(&mut ailment.is_phase_tended, true) && !is_fatal {
            let left = ailment.ends.since(now) as f32 * (1.0 - body.tend_hasten * quality);
            set_end(sim, who, at, now.after((left.round() as u32).max(1)));
        }
    }
    if sim.is_down(who) {
        harm::rise(sim, who, Some(by));
    }
}
