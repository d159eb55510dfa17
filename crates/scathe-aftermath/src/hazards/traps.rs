//! Setting, treading on and disarming traps.

use scathe_core::{ItemId, MeansUse};
use scathe_data::{Decoder, Id, Node, Record, Schema};

use super::{HazardKind, Plot, lay, spend};
use crate::chance::Site;
use crate::content::{name_or_key, require_use};
use crate::state::{Sim, View};
use crate::{
    Act, Cause, EventKind, HarmReport, Hazard, HazardId, Minutes, PersonId, Trait, Via, harm,
};

/// How a means that is set behaves off screen. Its kinds, severity and course are the means' own.
#[derive(Clone, Debug, Schema)]
#[schema(check = Self::check)]
pub struct TrapDef {
    /// The item that it is, whose means has the use `Set`.
    pub(crate) item: ItemId,
    /// What it is called in a sentence, after "a" or "the". Left out, its key in words.
    #[schema(default)]
    name: String,
    /// The chance that it catches somebody of middling wariness who starts something there.
    #[schema(default = "0.3", min = 0, max = 1)]
    catch: f32,
    /// How many it catches before it is spent.
    #[schema(default = "1", min = 1)]
    uses: u16,
    /// Whether it is out of sight.
    #[schema(default = "true")]
    hidden: bool,
    /// How long it stays set.
    #[schema(default = "\"7d\"")]
    lasts: Minutes,
}

/// A kind of trap's id.
pub type TrapId = Id<TrapDef>;

impl Record for TrapDef {
    const REGISTRY: &'static str = "traps";
    const NOUN: &'static str = "trap";
}

impl TrapDef {
    /// What it is called in a sentence, after "a" or "the".
    pub fn name(&self) -> &str {
        &self.name
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        name_or_key(&mut self.name, cx);
        require_use(self.item, MeansUse::Set, node.at("item"), cx);
    }
}

impl Hazard {
    pub(crate) fn trap(&self) -> Option<TrapId> {
        if let HazardKind::Trap(trap) = self.kind { Some(trap) } else { None }
    }
}

impl View<'_> {
    /// A trap of somebody else's that `who` knows to be where they are.
    pub(crate) fn trap_to_disarm(self, who: PersonId) -> Option<HazardId> {
        let mut here = self.hazards_at(self.presence[who].place?);
        here.find(|(_, it)| it.trap().is_some() && it.threatens(who)).map(|(id, _)| id)
    }

    fn chance_of_catching(self, id: HazardId, who: PersonId) -> Option<f32> {
        let hazard = self.live_hazard(id)?;
        let trap = &self.lore.traps[hazard.trap()?];
        let is_spared = self.stage.holds(id)
            || hazard.is_known_to(who)
            || hazard.aimed_at.is_some_and(|it| it != who);
        let cover = if trap.hidden { 1.0 } else { self.lore.tuning.hazards.in_plain_sight };
        (!is_spared).then(|| trap.catch * cover * (1.5 - self[who].traits[Trait::Wariness]))
    }
}

pub(crate) fn set(sim: &mut Sim<'_>, trap: TrapId, plot: Plot<'_>) -> HazardId {
    let id = lay(sim, plot, HazardKind::Trap(trap), sim.lore.traps[trap].lasts);
    sim.presence[plot.by].place.into_iter().for_each(|place| sim[place].hazards.push(id));
    id
}

/// `who` starts something, and each trap there has its chance. Near a player, traps are the world's.
pub(crate) fn tread(sim: &mut Sim<'_>, who: PersonId) {
    let place =
        sim.presence[who].place.filter(|&it| !sim[it].hazards.is_empty() && !sim.stage.is_near(it));
    for id in place.map(|place| sim[place].hazards.clone()).unwrap_or_default() {
        if let Some(chance) = sim.view().chance_of_catching(id, who)
            && sim.is_aware(who)
            && sim.dice(who, Site::Trap).chance(chance)
        {
            spring(sim, id, who, |act| act);
        }
    }
}

/// A live trap closes on `victim`. `adjust` may say how it really went.
pub(crate) fn spring(
    sim: &mut Sim<'_>,
    id: HazardId,
    victim: PersonId,
    adjust: impl FnOnce(Act) -> Act,
) -> Option<HarmReport> {
    let lore = sim.lore;
    let hazard = sim.hazards.get_mut(&id).filter(|hazard| hazard.is_live)?;
    let (trap, by) = (&lore.traps[hazard.trap()?], hazard.by);
    let means = lore.means_of(trap.item)?;
    hazard.caught = hazard.caught.saturating_add(1);
    if hazard.caught >= trap.uses {
        spend(sim, id);
    }
    let act = Act::new(victim, lore.rules[means].severity()).by(by).by_means(means).via(Via::Trap);
    Some(harm::land(sim, Act { cause: Cause::Hazard(id), ..adjust(act) }))
}

pub(crate) fn disarm(sim: &mut Sim<'_>, id: HazardId, by: PersonId) {
    sim.emit(by, EventKind::Disarmed { hazard: id, by });
    spend(sim, id);
}
