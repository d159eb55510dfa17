//! What others can tell of somebody at a glance.
//!
//! Every choice asks it of those nearby. So it has a table of its own, which stays in the
//! processor's caches when the people of a large town do not.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::state::{Sim, State, View};
use crate::{FightId, Minute, PersonId, PlaceId};

/// Whether somebody can act.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Standing {
    #[default]
    Up,
    Fighting(FightId),
    Down {
        until: Minute,
    },
    Dead,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Presence {
    pub place: Option<PlaceId>,
    pub standing: Standing,
    pub is_asleep: bool,
    pub is_player: bool,
    /// It is set whenever they [deserve note](View::deserves_note), and may stay so a while longer.
    #[serde(skip)]
    pub is_of_note: bool,
}

/// One for each person.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Presences(Vec<Presence>);

impl Presences {
    pub(crate) fn add(&mut self, presence: Presence) {
        self.0.push(presence);
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }
}

impl Index<PersonId> for Presences {
    type Output = Presence;

    #[inline]
    fn index(&self, who: PersonId) -> &Presence {
        &self.0[who.index()]
    }
}

impl IndexMut<PersonId> for Presences {
    #[inline]
    fn index_mut(&mut self, who: PersonId) -> &mut Presence {
        &mut self.0[who.index()]
    }
}

impl State {
    #[inline]
    pub(crate) fn is_alive(&self, who: PersonId) -> bool {
        self.presence[who].standing != Standing::Dead
    }

    #[inline]
    pub(crate) fn is_down(&self, who: PersonId) -> bool {
        matches!(self.presence[who].standing, Standing::Down { .. })
    }

    /// Whether they see what happens where they are.
    #[inline]
    pub(crate) fn is_aware(&self, who: PersonId) -> bool {
        let Presence { standing, is_asleep, .. } = self.presence[who];
        !is_asleep && matches!(standing, Standing::Up | Standing::Fighting(_))
    }

    /// Whether they feel, remember and believe.
    #[inline]
    pub(crate) fn has_mind(&self, who: PersonId) -> bool {
        self.is_alive(who) && !self.presence[who].is_player
    }

    #[inline]
    pub(crate) fn are_together(&self, a: PersonId, b: PersonId) -> bool {
        self.presence[a].place.is_some() && self.presence[a].place == self.presence[b].place
    }
}

impl View<'_> {
    /// Whether they may come to need care, or have a warning to give.
    pub(crate) fn deserves_note(self, who: PersonId) -> bool {
        let courses = self[who].ailments.iter().map(|it| &self.lore.courses[it.course]);
        self.is_down(who)
            || courses.flat_map(|course| &course.phases).any(|phase| phase.hurts() > 0.0)
            || !self[who].secrets.is_empty()
    }
}

/// To be called when somebody may have come to [deserve note](View::deserves_note).
pub(crate) fn review_note(sim: &mut Sim<'_>, who: PersonId) {
    sim.presence[who].is_of_note = sim.view().deserves_note(who);
}
