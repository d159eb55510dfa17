//! The built-in chooser, for a game with no AI of its own: a routine says where somebody is, and
//! weighted pursuits say what they do there.

mod choose;
mod flight;
mod pursuit;
mod routine;

use serde::{Deserialize, Serialize};

pub(crate) use choose::choose;
pub(crate) use flight::{keep_away, startle};
pub use pursuit::{PursuitDef, PursuitId};
pub use routine::{RoutineDef, RoutineId};

use crate::state::Sim;
use crate::time::Due;
use crate::{Minute, PersonId, PlaceId};

/// Where somebody stands in their day.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Day {
    pub routine: Option<RoutineId>,
    /// Where they have chosen to spend this part of the day, and when it ends.
    pub base: (Option<PlaceId>, Minute),
    /// When they next choose.
    next: Minute,
}

impl Day {
    pub(crate) fn new(routine: Option<RoutineId>) -> Self {
        Self { routine, ..Self::default() }
    }
}

/// Breaks off what somebody is doing, so that they choose afresh in a minute.
pub(crate) fn think_again(sim: &mut Sim<'_>, who: PersonId) {
    choose_at(sim, who, sim.now.after(1));
}

/// Breaks off what somebody is doing, and keeps them where they are until `until`.
pub(crate) fn detain(sim: &mut Sim<'_>, who: PersonId, until: Minute) {
    sim[who].pursuit = None;
    choose_at(sim, who, until);
}

/// The game has put somebody somewhere, where they stay until their routine moves on.
pub(crate) fn settle(sim: &mut Sim<'_>, who: PersonId, place: Option<PlaceId>) {
    if let Some(routine) = sim[who].day.routine {
        let (_, ends) = sim.lore.routines[routine].stop(sim.now, sim[who].durable);
        let person = &mut sim[who];
        (person.day.base, person.pursuit) = ((place, ends), None);
        sim.presence[who].is_asleep = false;
        think_again(sim, who);
    }
}

fn choose_at(sim: &mut Sim<'_>, who: PersonId, at: Minute) {
    let day = &mut sim[who].day;
    if day.routine.is_some() && std::mem::replace(&mut day.next, at) != at {
        sim.agenda.add(at, Due::Choice(who));
    }
}
