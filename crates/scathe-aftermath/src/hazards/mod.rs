//! Hazards: traps and poison, where the act comes some time before the harm.

mod knowing;
mod poison;
mod traps;

use scathe_core::ItemId;
use serde::{Deserialize, Serialize};

pub(crate) use knowing::{exchange_warnings, pass_on};
pub(crate) use poison::{Dosing, buy, dose, eat, hand_over};
pub use traps::{TrapDef, TrapId};
pub(crate) use traps::{disarm, set, spring, tread};

use crate::goods::Store;
use crate::ids::issue;
use crate::state::{Sim, View};
use crate::time::Due;
use crate::{EventKind, HazardId, Minute, Minutes, PersonId, PlaceId};

/// A trap that was set, or a poison that was put in food.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hazard {
    /// What it is.
    pub kind: HazardKind,
    /// Who did it.
    pub by: PersonId,
    /// Where.
    pub place: Option<PlaceId>,
    /// When.
    pub since: Minute,
    /// Whom it is for. It harms nobody else.
    pub aimed_at: Option<PersonId>,
    /// Whether it can still do harm.
    pub is_live: bool,
    /// How many it has caught.
    pub(crate) caught: u16,
    /// How many servings of a poison are still to be eaten.
    pub(crate) servings: u32,
    /// Wherever any of those servings has been.
    pub(crate) stores: Vec<Store>,
    /// Who else knows of it, each with who told them, unless they saw it done.
    pub(crate) knowers: Vec<(PersonId, Option<PersonId>)>,
    /// Who was about when it was done.
    pub(crate) about: Vec<PersonId>,
}

/// What a [`Hazard`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HazardKind {
    /// A trap.
    Trap(TrapId),
    /// A poison.
    #[non_exhaustive]
    Poison {
        /// The item that it is.
        poison: ItemId,
        /// The food that it is in. With none, it is in the pot.
        food: Option<ItemId>,
    },
}

impl Hazard {
    /// Whether `who` knows that it is there.
    pub fn is_known_to(&self, who: PersonId) -> bool {
        self.by == who || self.threatens(who)
    }

    /// Whether `who` knows of it and it is not their own.
    pub(crate) fn threatens(&self, who: PersonId) -> bool {
        self.knowers.iter().any(|&(knower, _)| knower == who)
    }

    pub(crate) fn witnesses(&self) -> impl Iterator<Item = PersonId> {
        self.knowers.iter().filter(|(_, teller)| teller.is_none()).map(|&(who, _)| who)
    }

    pub(crate) fn teller_of(&self, who: PersonId) -> Option<PersonId> {
        self.knowers.iter().find(|&&(knower, _)| knower == who)?.1
    }
}

impl<'a> View<'a> {
    /// The live hazards that were put at `place`.
    #[inline]
    pub(crate) fn hazards_at(self, place: PlaceId) -> impl Iterator<Item = (HazardId, &'a Hazard)> {
        let state = self.state;
        state[place].hazards.iter().filter_map(|&id| Some((id, state.hazards.get(&id)?)))
    }

    pub(crate) fn live_hazard(self, id: HazardId) -> Option<&'a Hazard> {
        self.state.hazards.get(&id).filter(|hazard| hazard.is_live)
    }
}

/// The act of making a hazard.
#[derive(Clone, Copy)]
pub(crate) struct Plot<'a> {
    pub by: PersonId,
    pub aimed_at: Option<PersonId>,
    /// Left out, each onlooker may notice.
    pub seen_by: Option<&'a [PersonId]>,
}

fn lay(sim: &mut Sim<'_>, plot: Plot<'_>, kind: HazardKind, lasts: Minutes) -> HazardId {
    let Plot { by, aimed_at, seen_by } = plot;
    let (id, place, since) =
        (HazardId(issue(&mut sim.issued.hazards)), sim.presence[by].place, sim.now);
    let about = place.map(|place| sim.view().about(place)).unwrap_or_default();
    let hazard = Hazard {
        kind,
        by,
        place,
        since,
        aimed_at,
        is_live: true,
        caught: 0,
        servings: 0,
        stores: Vec::new(),
        knowers: Vec::new(),
        about,
    };
    sim.hazards.insert(id, hazard);
    sim.agenda.add(since.after(lasts.0), Due::Lapse(id));
    sim.emit(by, EventKind::Laid { hazard: id, kind, by, aimed_at });
    knowing::notice(sim, id, by, seen_by);
    id
}

/// A hazard's time has run out.
pub(crate) fn lapse(sim: &mut Sim<'_>, id: HazardId) {
    if let Some(hazard) = sim.view().live_hazard(id) {
        let (place, kind) = (hazard.place, hazard.kind);
        sim.emit_at(place, EventKind::Lapsed { hazard: id, kind });
        spend(sim, id);
    }
}

/// Its record stays for as long as a harm that it did is remembered.
pub(crate) fn spend(sim: &mut Sim<'_>, id: HazardId) {
    let Some(hazard) = sim.hazards.get_mut(&id) else { return };
    hazard.is_live = false;
    let (place, knowers, stores) =
        (hazard.place, hazard.knowers.clone(), std::mem::take(&mut hazard.stores));
    if let Some(place) = place {
        sim[place].hazards.retain(|&other| other != id);
    }
    // Its servings are ordinary food again, wherever they have got to.
    for store in stores {
        store.goods_mut(sim).tainted.retain(|lot| lot.hazard != id);
    }
    knowers.into_iter().for_each(|(who, _)| sim[who].secrets.retain(|&other| other != id));
}
