//! Poisoning food, and what becomes of the servings.

use scathe_core::ItemId;

use super::{HazardKind, Plot, lay, spend};
use crate::chance::Site;
use crate::goods::{Goods, Store, Tainted};
use crate::state::{Sim, View};
use crate::{Act, Cause, EventKind, HazardId, PersonId, Refusal, Via, harm};

/// A poison, and what it goes into.
#[derive(Clone, Copy)]
pub(crate) struct Dosing {
    pub poison: ItemId,
    pub food: Option<ItemId>,
    pub servings: u16,
    /// Whose goods it goes into, in place of those of the place.
    pub carrier: Option<PersonId>,
}

impl Dosing {
    fn store(self, view: View<'_>, by: PersonId) -> Option<Store> {
        self.carrier.map(Store::Of).or(view.presence[by].place.map(Store::At))
    }

    /// How many servings there are to poison.
    pub(crate) fn reach(self, view: View<'_>, by: PersonId) -> u32 {
        let clean = match (self.store(view, by), self.food) {
            (Some(store), Some(food)) => store.goods(&view).clean(food),
            (Some(Store::At(_)), None) => u32::MAX,
            _ => 0,
        };
        clean.min(self.servings.into())
    }
}

pub(crate) fn dose(sim: &mut Sim<'_>, dosing: Dosing, plot: Plot<'_>) -> Option<HazardId> {
    let (store, servings) = (dosing.store(sim.view(), plot.by)?, dosing.reach(sim.view(), plot.by));
    let kind = HazardKind::Poison { poison: dosing.poison, food: dosing.food };
    let hazard = lay(sim, plot, kind, sim.lore.tuning.hazards.taint_keeps);
    sim.hazards.get_mut(&hazard)?.servings = servings;
    let lot = Tainted { hazard, food: dosing.food, servings, kept_for: plot.aimed_at };
    put_by(sim, store, lot);
    if let Store::At(place) = store {
        sim[place].hazards.push(hazard);
    }
    Some(hazard)
}

/// Marks some of the servings in a store as poisoned.
fn put_by(sim: &mut Sim<'_>, store: Store, lot: Tainted) {
    store.goods_mut(sim).tainted.push(lot);
    if let Some(hazard) = sim.hazards.get_mut(&lot.hazard).filter(|it| !it.stores.contains(&store))
    {
        hazard.stores.push(store);
    }
}

/// Adds all of `goods` to a store, poison included.
pub(crate) fn hand_over(sim: &mut Sim<'_>, goods: Goods, to: Store) {
    goods.iter().for_each(|(item, count)| to.goods_mut(sim).add(item, count));
    goods.tainted.into_iter().for_each(|lot| put_by(sim, to, lot));
}

impl View<'_> {
    /// Whether `who` knows of poison in `food` there, or in the pot. A player's choices are their own.
    fn shuns(self, who: PersonId, store: Store, food: Option<ItemId>) -> bool {
        let mut lots = store.goods(&self).tainted.iter().filter(|lot| lot.food == food);
        !self.presence[who].is_player
            && lots.any(|lot| self.live_hazard(lot.hazard).is_some_and(|it| it.is_known_to(who)))
    }

    fn offers(
        self,
        store: Store,
        who: PersonId,
        food: ItemId,
        count: u16,
    ) -> Result<Store, Refusal> {
        Refusal::Lacks.unless(store.goods(&self).available(food, who) >= count.into())?;
        Refusal::KnowsBetter.unless(!self.shuns(who, store, Some(food)))?;
        Ok(store)
    }

    /// People eat their own before that of the place.
    fn larder(self, who: PersonId, food: ItemId) -> Result<Store, Refusal> {
        let here = self.presence[who].place.map(Store::At);
        Refusal::KnowsBetter.unless(!here.is_some_and(|pot| self.shuns(who, pot, None)))?;
        let own = self.offers(Store::Of(who), who, food, 1);
        here.filter(|_| own == Err(Refusal::Lacks)).map_or(own, |it| self.offers(it, who, food, 1))
    }

    pub(crate) fn can_eat(self, who: PersonId, food: ItemId) -> Result<(), Refusal> {
        self.larder(who, food).map(drop)
    }

    pub(crate) fn can_buy(self, who: PersonId, item: ItemId, count: u16) -> Result<(), Refusal> {
        self.offers(Store::At(self.presence[who].place.ok_or(Refusal::Nowhere)?), who, item, count)
            .map(drop)
    }
}

fn take(sim: &mut Sim<'_>, store: Store, who: PersonId, item: ItemId) -> Option<Tainted> {
    let mut dice = sim.dice(who, Site::Serving);
    store.goods_mut(sim).take(item, who, &mut dice)
}

pub(crate) fn eat(sim: &mut Sim<'_>, who: PersonId, food: ItemId) {
    let Ok(store) = sim.view().larder(who, food) else { return };
    let own = take(sim, store, who, food);
    let ladled = sim.presence[who].place.and_then(|place| sim[place].goods.ladle(who));
    own.into_iter().chain(ladled).for_each(|serving| _ = swallow(sim, who, serving.hazard));
}

fn swallow(sim: &mut Sim<'_>, who: PersonId, id: HazardId) -> Option<()> {
    let hazard = sim.view().live_hazard(id).filter(|_| sim.is_alive(who))?;
    let HazardKind::Poison { poison, .. } = hazard.kind else { return None };
    let means = sim.lore.means_of(poison)?;
    let act = Act::new(who, sim.lore.rules[means].severity()).by(hazard.by).by_means(means);
    harm::land(sim, Act { cause: Cause::Hazard(id), ..act.via(Via::Dose) });
    let left = &mut sim.hazards.get_mut(&id)?.servings;
    *left = left.saturating_sub(1);
    if *left == 0 {
        spend(sim, id);
    }
    Some(())
}

/// What is bought goes to the buyer's household, poison and all. With no home, they carry it.
pub(crate) fn buy(sim: &mut Sim<'_>, who: PersonId, item: ItemId, count: u16) {
    let Some(shop) = sim.presence[who].place.map(Store::At) else { return };
    let pantry = sim[who].home.map_or(Store::Of(who), Store::At);
    let tainted: Vec<_> = (0..count).filter_map(|_| take(sim, shop, who, item)).collect();
    pantry.goods_mut(sim).add(item, count.into());
    for serving in tainted {
        put_by(sim, pantry, serving);
        if sim.view().live_hazard(serving.hazard).is_some() {
            sim.emit(who, EventKind::Carried { who, hazard: serving.hazard, item });
        }
    }
}
