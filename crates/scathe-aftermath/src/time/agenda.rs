//! What falls due, and when. Time passes by jumping from one entry to the next, which is why one
//! long step equals many short ones.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Minute;
use crate::{FightId, HazardId, PersonId};

/// Something to look at. Entries are never withdrawn, so each checks that it is still wanted.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Due {
    Choice(PersonId),
    Phase(PersonId),
    Rising(PersonId),
    Turn(FightId),
    Lapse(HazardId),
    Midnight,
}

impl Due {
    #[inline]
    pub(crate) fn person(self) -> Option<PersonId> {
        match self {
            Self::Choice(who) | Self::Phase(who) | Self::Rising(who) => Some(who),
            Self::Turn(_) | Self::Lapse(_) | Self::Midnight => None,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Agenda(BTreeMap<Minute, Vec<Due>>);

impl Agenda {
    pub(crate) fn add(&mut self, at: Minute, due: Due) {
        self.0.entry(at).or_default().push(due);
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (Minute, Due)> {
        self.0.iter().flat_map(|(&at, entries)| entries.iter().map(move |&due| (at, due)))
    }

    /// The next minute up to `until` at which anything is due, with its entries as they were added.
    pub(crate) fn take_next(&mut self, until: Minute) -> Option<(Minute, Vec<Due>)> {
        self.0.first_entry().filter(|next| *next.key() <= until).map(|next| next.remove_entry())
    }
}
