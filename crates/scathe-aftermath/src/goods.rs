//! What people and places have, and which servings of it are poisoned.

use scathe_core::{ItemId, Rules};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::chance::Dice;
use crate::refit::is_gone;
use crate::state::State;
use crate::{HazardId, PersonId, PlaceId};

/// Whose goods.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Store {
    Of(PersonId),
    At(PlaceId),
}

impl Store {
    pub(crate) fn goods(self, state: &State) -> &Goods {
        match self {
            Self::Of(who) => &state[who].goods,
            Self::At(place) => &state[place].goods,
        }
    }

    pub(crate) fn goods_mut(self, state: &mut State) -> &mut Goods {
        match self {
            Self::Of(who) => &mut state[who].goods,
            Self::At(place) => &mut state[place].goods,
        }
    }
}

/// Poisoned servings.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Tainted {
    pub hazard: HazardId,
    /// With none they are in the pot, and are whatever is eaten next.
    pub food: Option<ItemId>,
    pub servings: u32,
    /// Nobody else gets one.
    pub kept_for: Option<PersonId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Goods {
    /// In order of item, with no count of 0.
    counts: SmallVec<[(ItemId, u32); 2]>,
    pub tainted: Vec<Tainted>,
}

impl Goods {
    pub(crate) fn of(stock: &[(ItemId, u16)]) -> Self {
        let mut goods = Self::default();
        stock.iter().for_each(|&(item, count)| goods.add(item, count.into()));
        goods
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (ItemId, u32)> {
        self.counts.iter().copied()
    }

    #[inline]
    pub(crate) fn count(&self, item: ItemId) -> u32 {
        self.iter().find(|&(own, _)| own == item).map_or(0, |(_, count)| count)
    }

    pub(crate) fn add(&mut self, item: ItemId, count: u32) {
        match self.counts.iter_mut().find(|(own, _)| *own == item) {
            Some((_, own)) => *own = own.saturating_add(count),
            None if count > 0 => {
                let at = self.counts.partition_point(|&(own, _)| own < item);
                self.counts.insert(at, (item, count));
            }
            None => {}
        }
    }

    /// Drops the items that are gone, and puts the rest back in order, since a redirect may have moved one.
    pub(crate) fn refit(&mut self, rules: &Rules) {
        self.tainted.retain(|lot| !lot.food.is_some_and(|food| is_gone(rules, food)));
        std::mem::take(&mut self.counts)
            .into_iter()
            .filter(|&(item, _)| !is_gone(rules, item))
            .for_each(|(item, count)| self.add(item, count));
    }

    /// Sets a count. Whatever it takes away is clean for as long as any is.
    pub(crate) fn set(&mut self, item: ItemId, count: u32) {
        self.counts.retain(|&mut (own, _)| own != item);
        self.add(item, count);
        let mut room = count;
        self.tainted.retain_mut(|lot| {
            if lot.food == Some(item) {
                lot.servings = lot.servings.min(room);
                room -= lot.servings;
            }
            lot.servings > 0
        });
    }

    fn tainted_servings(&self, item: ItemId, counts: impl Fn(&Tainted) -> bool) -> u32 {
        let lots = self.tainted.iter().filter(|lot| lot.food == Some(item) && counts(lot));
        lots.map(|lot| lot.servings).fold(0, u32::saturating_add)
    }

    /// How many servings have no poison in them.
    pub(crate) fn clean(&self, item: ItemId) -> u32 {
        self.count(item).saturating_sub(self.tainted_servings(item, |_| true))
    }

    /// How many `taker` can have: all but those that are kept for somebody else.
    #[inline]
    pub(crate) fn available(&self, item: ItemId, taker: PersonId) -> u32 {
        let is_anothers = |lot: &Tainted| lot.kept_for.is_some_and(|it| it != taker);
        self.count(item).saturating_sub(self.tainted_servings(item, is_anothers))
    }

    /// Takes one that is [available](Self::available), and gives the poison in it.
    ///
    /// One that is kept for `taker` comes first. Otherwise each is as likely as any other.
    pub(crate) fn take(
        &mut self,
        item: ItemId,
        taker: PersonId,
        dice: &mut Dice,
    ) -> Option<Tainted> {
        let mut drawn = dice.below(self.available(item, taker) as usize) as u32;
        let lots = || self.tainted.iter().enumerate().filter(|(_, lot)| lot.food == Some(item));
        let is_drawn = |(_, lot): &(usize, &Tainted)| {
            let is_this = lot.kept_for.is_none() && drawn < lot.servings;
            drawn = drawn.saturating_sub(if lot.kept_for.is_none() { lot.servings } else { 0 });
            is_this
        };
        let kept = lots().find(|(_, lot)| lot.kept_for == Some(taker));
        let lot = kept.or_else(|| lots().find(is_drawn)).map(|(at, _)| at);
        self.counts.retain_mut(|(own, count)| {
            *count = count.saturating_sub(u32::from(*own == item));
            *count > 0
        });
        lot.map(|at| self.serve(at))
    }

    /// Takes a serving of the poison in the pot, if there is any for `eater`.
    pub(crate) fn ladle(&mut self, eater: PersonId) -> Option<Tainted> {
        let is_theirs =
            |lot: &Tainted| lot.food.is_none() && lot.kept_for.is_none_or(|it| it == eater);
        self.tainted.iter().position(is_theirs).map(|at| self.serve(at))
    }

    fn serve(&mut self, at: usize) -> Tainted {
        let lot = self.tainted[at];
        match lot.servings {
            0 | 1 => _ = self.tainted.remove(at),
            _ => self.tainted[at].servings -= 1,
        }
        Tainted { servings: 1, ..lot }
    }
}
