//! All that an aftermath remembers, and the two handles on it.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use scathe_core::TagId;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::bridge::Stage;
use crate::chance::{Dice, Site};
use crate::content::Lore;
use crate::fights::Fight;
use crate::harm::Incident;
use crate::hazards::Hazard;
use crate::people::{Dials, Person, Presences};
use crate::places::Place;
use crate::time::{Agenda, Fading};
use crate::{Dial, Event, EventKind, FightId, HarmId, HazardId, Minute, PersonId, PlaceId, Totals};

/// Everything that is copied, hashed and saved.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub seed: u64,
    pub now: Minute,
    pub dials: Dials,
    pub people: Vec<Person>,
    pub presence: Presences,
    pub places: Vec<Place>,
    /// The tags of each place. They lie apart, since a choice reads those of places that it passes over.
    pub place_tags: Vec<SmallVec<[TagId; 2]>>,
    pub incidents: BTreeMap<HarmId, Incident>,
    pub hazards: BTreeMap<HazardId, Hazard>,
    pub fights: BTreeMap<FightId, Fight>,
    /// By the two homes, the lesser first.
    pub feuds: BTreeMap<(PlaceId, PlaceId), Fading>,
    pub agenda: Agenda,
    pub stage: Stage,
    pub totals: Totals,
    pub issued: Issued,
    #[serde(skip)]
    pub person_names: BTreeMap<String, PersonId>,
    #[serde(skip)]
    pub place_names: BTreeMap<String, PlaceId>,
}

impl State {
    /// In the order of their rows, the dead included.
    pub(crate) fn everybody(&self) -> impl ExactSizeIterator<Item = PersonId> + use<> {
        (0..self.people.len() as u32).map(PersonId)
    }
}

/// How many ids of each kind have been given out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Issued {
    pub harms: u32,
    pub hazards: u32,
    pub fights: u32,
}

macro_rules! tables {
    ($($id:ty => $field:ident: $row:ty),*) => {$(
        impl Index<$id> for State {
            type Output = $row;

            #[inline]
            fn index(&self, id: $id) -> &$row {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for State {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $row {
                &mut self.$field[id.index()]
            }
        }
    )*};
}

tables!(PersonId => people: Person, PlaceId => places: Place);

/// Reads.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub lore: &'a Lore,
    pub state: &'a State,
}

impl Deref for View<'_> {
    type Target = State;

    #[inline]
    fn deref(&self) -> &State {
        self.state
    }
}

impl View<'_> {
    /// The world's dial times somebody's own.
    #[inline]
    pub(crate) fn dial(self, who: PersonId, dial: Dial) -> f32 {
        self.dials[dial] * self[who].dials[dial]
    }

    /// The dice that `who` would throw next.
    pub(crate) fn next_dice(self, who: PersonId, site: Site) -> Dice {
        let person = &self[who];
        let (minute, count) = person.thrown;
        let ordinal = if minute == self.now { count } else { 0 };
        Dice::new(self.seed, person.durable, site, self.now, ordinal)
    }
}

/// Changes.
pub(crate) struct Sim<'a> {
    pub lore: &'a Lore,
    pub state: &'a mut State,
    pub events: &'a mut Vec<Event>,
}

impl Deref for Sim<'_> {
    type Target = State;

    #[inline]
    fn deref(&self) -> &State {
        self.state
    }
}

impl DerefMut for Sim<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut State {
        self.state
    }
}

impl Sim<'_> {
    #[inline]
    pub(crate) fn view(&self) -> View<'_> {
        View { lore: self.lore, state: self.state }
    }

    /// Dice for one occasion of `who`'s.
    pub(crate) fn dice(&mut self, who: PersonId, site: Site) -> Dice {
        let (dice, now) = (self.view().next_dice(who, site), self.now);
        let thrown = &mut self[who].thrown;
        *thrown = (now, if thrown.0 == now { thrown.1.wrapping_add(1) } else { 1 });
        dice
    }

    /// Says what has happened where `near` is.
    pub(crate) fn emit(&mut self, near: PersonId, kind: EventKind) {
        self.emit_at(self.presence[near].place, kind);
    }

    pub(crate) fn emit_at(&mut self, place: Option<PlaceId>, kind: EventKind) {
        self.totals.count(&kind);
        self.events.push(Event { at: self.state.now, place, kind });
    }
}
