//! Getting away from somebody who is feared.

use smallvec::SmallVec;

use super::think_again;
use crate::chance::Site;
use crate::people::Standing;
use crate::state::{Sim, View};
use crate::{EventKind, PersonId};

impl View<'_> {
    #[inline]
    pub(crate) fn is_fleeing(self, who: PersonId) -> bool {
        self[who].flees_until > self.now
    }
}

/// `who` wants to be elsewhere for a while. The built-in chooser takes them home.
pub(crate) fn keep_away(sim: &mut Sim<'_>, who: PersonId) {
    sim[who].flees_until = sim.now.after(sim.lore.tuning.fights.flee_for.0);
    think_again(sim, who);
}

/// `who` has just arrived, and may take fright at somebody there or give them one.
pub(crate) fn startle(sim: &mut Sim<'_>, who: PersonId) {
    let view = sim.view();
    let feared = view[who].ties.pressing(view.now).filter(|tie| !tie.fear.is_over(view.now));
    let mut meetings: SmallVec<[_; 4]> = feared.map(|tie| (who, tie.other)).collect();
    if view[who].feared_until > view.now {
        let here = view.company(who).filter(|other| view[who].known_to.contains(other));
        meetings.extend(here.map(|other| (other, who)));
    }
    meetings.into_iter().for_each(|(timid, feared)| meet(sim, timid, feared));
}

/// Somebody who would likely lose a fight flees as often as they are afraid, unless they are at home.
fn meet(sim: &mut Sim<'_>, who: PersonId, feared: PersonId) {
    let (view, presence) = (sim.view(), sim.presence[who]);
    let can_flee = view.are_together(who, feared)
        && presence.place != view[who].home
        && presence.standing == Standing::Up
        && view.opponent(who).is_none()
        && !(presence.is_asleep || view.is_fleeing(who));
    let fear = if can_flee { view.fear(who, feared) } else { 0.0 };
    if fear > 0.0 && view.odds(who, feared) < 0.5 && sim.dice(who, Site::Flight).chance(fear) {
        sim.emit(who, EventKind::Fled { who, from: feared });
        keep_away(sim, who);
    }
}
