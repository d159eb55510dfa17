//! Places, and who is there.

use scathe_core::{ItemId, TagId, TagQuery};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::goods::Goods;
use crate::state::{Sim, View};
use crate::{HazardId, Minute, PersonId, PlaceId, choosing, hazards};

/// How many of those who have lately left a place it remembers.
const LATELY: usize = 8;

/// A place to add.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewPlace {
    pub(crate) name: String,
    pub(crate) tags: Vec<TagId>,
    pub(crate) stock: Vec<(ItemId, u16)>,
}

impl NewPlace {
    /// An empty place. No other may have `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), tags: Vec::new(), stock: Vec::new() }
    }

    /// Gives it a tag, for routines and pursuits.
    #[must_use]
    pub fn tagged(mut self, tag: TagId) -> Self {
        self.tags.push(tag);
        self
    }

    /// Gives it goods, which are made up again each midnight.
    #[must_use]
    pub fn stocking(mut self, item: ItemId, count: u16) -> Self {
        self.stock.push((item, count));
        self
    }
}

/// Its fields lie in order of how often they are read, as a person's do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[repr(C, align(64))]
pub(crate) struct Place {
    /// The traps and poisons that were put here and can still do harm.
    pub hazards: Vec<HazardId>,
    /// In order of arrival.
    pub present: SmallVec<[PersonId; 18]>,
    pub goods: Goods,
    /// Who has left and when, oldest first.
    pub left: SmallVec<[(PersonId, Minute); LATELY]>,
    pub name: String,
    pub keeper: Option<PersonId>,
    pub residents: Vec<PersonId>,
    pub usual_stock: Vec<(ItemId, u16)>,
}

impl Place {
    /// How many of its first bytes hold what choices read.
    pub(crate) const OFTEN_READ: usize = std::mem::offset_of!(Self, name);
}

/// A place as it is just now.
#[derive(Clone, Copy)]
pub struct PlaceRef<'a> {
    pub(crate) id: PlaceId,
    pub(crate) row: &'a Place,
}

impl<'a> PlaceRef<'a> {
    /// Its id.
    pub fn id(&self) -> PlaceId {
        self.id
    }

    /// What it is called.
    pub fn name(&self) -> &'a str {
        &self.row.name
    }

    /// Who is there, in order of arrival.
    pub fn present(&self) -> &'a [PersonId] {
        &self.row.present
    }

    /// The goods that it has, in order of key.
    pub fn goods(&self) -> impl Iterator<Item = (ItemId, u32)> + use<'a> {
        self.row.goods.iter()
    }
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn place_fits(self, place: PlaceId, wanted: &TagQuery) -> bool {
        wanted.accepts(&self.place_tags[place.index()])
    }

    /// Everybody who is where `who` is, in order of arrival.
    #[inline]
    pub(crate) fn crowd(self, who: PersonId) -> &'a [PersonId] {
        self.presence[who].place.map_or(&[], |place| &self.state[place].present)
    }

    /// All of that crowd but `who`.
    #[inline]
    pub(crate) fn company(self, who: PersonId) -> impl Iterator<Item = PersonId> + use<'a> {
        self.crowd(who).iter().copied().filter(move |&other| other != who)
    }

    /// Those of them who may be down, ailing or party to a secret.
    #[inline]
    pub(crate) fn company_of_note(self, who: PersonId) -> impl Iterator<Item = PersonId> + use<'a> {
        self.company(who).filter(move |&other| {
            debug_assert!(self.presence[other].is_of_note || !self.deserves_note(other));
            self.presence[other].is_of_note
        })
    }

    /// Those of them who would see what happens.
    pub(crate) fn onlookers(self, who: PersonId) -> impl Iterator<Item = PersonId> + use<'a> {
        self.company(who).filter(move |&other| self.is_aware(other))
    }

    /// Who is at `place` or lately was.
    pub(crate) fn about(self, place: PlaceId) -> Vec<PersonId> {
        let (place, within) = (&self[place], self.lore.tuning.blame.about_for.0);
        let lately = place.left.iter().filter(|(_, at)| self.now.since(*at) <= within);
        let mut about: Vec<_> = lately.map(|&(who, _)| who).collect();
        about.extend(&place.present);
        about.sort_unstable();
        about.dedup();
        about
    }
}

pub(crate) fn add(sim: &mut Sim<'_>, new: NewPlace) -> PlaceId {
    let id = PlaceId(sim.places.len() as u32);
    sim.place_names.insert(new.name.clone(), id);
    let NewPlace { name, tags, stock } = new;
    let goods = Goods::of(&stock);
    sim.place_tags.push(tags.into());
    sim.places.push(Place { name, goods, usual_stock: stock, ..Place::default() });
    id
}

/// Moves somebody, with nothing following from it.
pub(crate) fn put(sim: &mut Sim<'_>, who: PersonId, to: Option<PlaceId>) {
    let now = sim.now;
    if let Some(from) = std::mem::replace(&mut sim.presence[who].place, to) {
        let from = &mut sim[from];
        from.present.retain(|&mut other| other != who);
        if from.left.len() >= LATELY {
            from.left.remove(0);
        }
        from.left.push((who, now));
    }
    if let Some(to) = to {
        sim[to].present.push(who);
    }
}

/// Somebody starts something at `to`, where they may be already. Warnings come before traps.
pub(crate) fn visit(sim: &mut Sim<'_>, who: PersonId, to: Option<PlaceId>) {
    if sim.presence[who].place != to {
        put(sim, who, to);
        hazards::exchange_warnings(sim, who);
        choosing::startle(sim, who);
    }
    hazards::tread(sim, who);
}

pub(crate) fn restock(sim: &mut Sim<'_>) {
    for Place { goods, usual_stock, .. } in &mut sim.places {
        for &(item, usual) in &*usual_stock {
            goods.add(item, u32::from(usual).saturating_sub(goods.count(item)));
        }
    }
}
