//! Fights: between characters by numbers, and with a player by a choice that the game plays out.

mod answer;
mod contest;

use scathe_core::ItemId;
use scathe_expr::math;

pub use answer::Answer;
pub(crate) use answer::answer_a_player;
pub use contest::{Ending, Fight};
pub(crate) use contest::{begin, end, turn};

use crate::chance::Site;
use crate::people::add_grudge;
use crate::state::{Sim, View};
use crate::{Dial, EventKind, PersonId, Trait};

impl View<'_> {
    /// The best thing that `who` has to fight with, and its severity.
    pub(crate) fn weapon(self, who: PersonId) -> Option<(ItemId, f32)> {
        let goods = self[who].goods.iter();
        let weapons = goods.filter_map(|(item, _)| Some((item, self.lore.as_weapon(item)?)));
        weapons.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn power(self, who: PersonId) -> f32 {
        let traits = &self[who].traits;
        let body = 0.1 + traits[Trait::Might] + traits[Trait::Nerve] / 4.0;
        let arms = 1.0 + 2.0 * self.weapon(who).map_or(0.0, |(_, severity)| severity);
        body * arms * (1.0 - 0.6 * math::min(self.hurt(who), 1.0))
    }

    /// The chance that `who` lands the next blow of a fight with `other`.
    pub(crate) fn odds(self, who: PersonId, other: PersonId) -> f32 {
        let own = self.power(who);
        own / (own + self.power(other))
    }
}

/// Hard words, which leave a grudge on both sides and now and then come to blows.
pub(crate) fn quarrel(sim: &mut Sim<'_>, who: PersonId, with: PersonId) {
    let tuning = &sim.lore.tuning.fights;
    sim.emit(who, EventKind::Quarrelled { who, with });
    // Each of the three is 1 for an even temper, even odds and no grudge.
    let (temper, odds) = (2.0 * sim[who].traits[Trait::Temper], 2.0 * sim.view().odds(who, with));
    let heat = temper * odds * (1.0 + sim.view().grudge(who, with));
    add_grudge(sim, who, with, tuning.quarrel);
    add_grudge(sim, with, who, tuning.quarrel);
    let chance = tuning.escalate * heat * sim.view().dial(who, Dial::Violence);
    if sim.has_mind(who) && sim.dice(who, Site::Quarrel).chance(chance) {
        begin(sim, who, with);
    }
}
