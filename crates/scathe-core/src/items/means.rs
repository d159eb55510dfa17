//! Means: what harm is done with, declared once on an item or an ability.

use scathe_data::{Code, Decoder, Id, Inline, Node, Record, Schema};
use serde::{Deserialize, Serialize};

use crate::world::Sim;
use crate::{
    ActorId, Application, Cause, EffectDef, EventKind, ItemId, Placing, Refusal, SlotId, TagId,
    Vec3, ZoneDef,
};

/// What harm is done with. Its hits carry its kinds, and their reports name it.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub struct MeansDef {
    /// How it is used.
    #[schema(name = "use")]
    usage: Usage,
    /// The kinds of harm that it does, such as `core:damage.cut`.
    kinds: Vec<TagId>,
    /// How grave a harm from it is, from 0 to 1.
    #[schema(default = "0", min = 0, max = 1)]
    severity: f32,
    /// The key of the course that its harm runs, such as a poisoning.
    course: Option<String>,
}

/// A means' id.
pub type MeansId = Id<MeansDef>;

impl Record for MeansDef {
    const REGISTRY: &'static str = "means";
    const NOUN: &'static str = "means";
    const IN_FILES: bool = false;
}

/// How a means is used.
#[derive(Debug, Schema)]
#[schema(name = "Use")]
enum Usage {
    /// Up close, through an ability.
    Strike,
    /// Through an ability, each use of which takes one from the stack that grants it.
    Throw,
    /// From afar, through an ability.
    Shoot,
    /// As a spell, through an ability.
    Cast,
    /// On another item, whose blows then carry this one.
    Coat {
        /// For how many blows that land.
        #[schema(min = 1)]
        uses: u16,
        /// What each of them applies.
        effects: Vec<Inline<EffectDef>>,
    },
    /// In food or drink.
    Dose {
        /// What it applies to whoever takes it.
        effects: Vec<Inline<EffectDef>>,
    },
    /// As a trap.
    Set {
        /// The zone that it becomes.
        zone: Inline<ZoneDef>,
    },
}

/// The seven ways in which a means can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MeansUse {
    /// Up close.
    Strike,
    /// By throwing it.
    Throw,
    /// By shooting with it.
    Shoot,
    /// As a spell.
    Cast,
    /// On another item.
    Coat,
    /// In food or drink.
    Dose,
    /// As a trap.
    Set,
}

impl MeansDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        let is_key = |key: &str| {
            key.split_once(':').is_some_and(|(space, name)| !space.is_empty() && !name.is_empty())
        };
        let Some(course) = &self.course else { return };
        if !is_key(course) || course.contains(|c: char| c.is_whitespace() || c.is_uppercase()) {
            cx.fail::<()>(
                Code::BadKey,
                node.at("course"),
                format!("`{course}` is not a key"),
                "write `namespace:name`",
            );
        }
    }

    /// How it is used.
    pub fn usage(&self) -> MeansUse {
        match self.usage {
            Usage::Strike => MeansUse::Strike,
            Usage::Throw => MeansUse::Throw,
            Usage::Shoot => MeansUse::Shoot,
            Usage::Cast => MeansUse::Cast,
            Usage::Coat { .. } => MeansUse::Coat,
            Usage::Dose { .. } => MeansUse::Dose,
            Usage::Set { .. } => MeansUse::Set,
        }
    }

    /// The zone that it becomes, if it is a trap.
    pub fn zone(&self) -> Option<crate::ZoneId> {
        if let Usage::Set { zone } = self.usage { Some(zone.0) } else { None }
    }

    /// Whether it is a coat or a dose that applies `effect`.
    pub fn applies(&self, effect: crate::EffectId) -> bool {
        match &self.usage {
            Usage::Coat { effects, .. } | Usage::Dose { effects } => {
                effects.iter().any(|own| own.0 == effect)
            }
            _ => false,
        }
    }

    /// The kinds of harm that it does.
    pub fn kinds(&self) -> &[TagId] {
        &self.kinds
    }

    /// How grave a harm from it is, from 0 to 1.
    pub fn severity(&self) -> f32 {
        self.severity
    }

    /// The key of the course that its harm runs.
    pub fn course(&self) -> Option<&str> {
        self.course.as_deref()
    }
}

/// What an item from the game's own inventory is used on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ItemUse {
    /// It coats what its user has in this slot.
    Coat(SlotId),
    /// This actor takes it.
    Dose(ActorId),
    /// It is set at this point.
    Set(Vec3),
}

/// A means on the item in a slot.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Coating {
    pub slot: SlotId,
    pub means: MeansId,
    uses: u16,
}

pub(crate) fn use_item(
    sim: &mut Sim<'_>,
    actor: ActorId,
    item: ItemId,
    on: ItemUse,
) -> Result<(), Refusal> {
    let (view, rules) = (sim.view(), sim.rules);
    let means = rules.check(item)?.means().ok_or(Refusal::DoesNotFit)?;
    Refusal::Dead.unless(view.is_alive(actor))?;
    match (&rules[means].usage, on) {
        (&Usage::Coat { uses, .. }, ItemUse::Coat(slot)) => {
            view.worn(actor, slot).ok_or(Refusal::NoTarget)?;
            let coating = Coating { slot, means, uses };
            *sim.state.coatings.find_or_push(actor, |old| old.slot == slot, coating) = coating;
        }
        (Usage::Dose { effects }, ItemUse::Dose(target)) => {
            view.require(target)?;
            sim.work.because(Cause::Item(item), |work| {
                effects.iter().for_each(|effect| {
                    work.react(Application::new(target, effect.0).by(actor).into())
                });
            });
        }
        (Usage::Set { zone }, ItemUse::Set(point)) => {
            Refusal::BadNumber.unless(point.is_sane())?;
            let mut placing = Placing::new(zone.0, point).by(actor);
            placing.means = Some(means);
            sim.work.because(Cause::Item(item), |work| work.react(placing.into()));
        }
        _ => return Err(Refusal::DoesNotFit),
    }
    sim.emit(EventKind::ItemUsed { actor, item, on });
    Ok(())
}

/// Passes the coating in `slot` on to the victim of a blow that has landed.
pub(crate) fn wear_coating(sim: &mut Sim<'_>, wielder: ActorId, slot: SlotId, victim: ActorId) {
    let Some(coating) = sim.state.coatings.find_mut(wielder, |coating| coating.slot == slot) else {
        return;
    };
    coating.uses = coating.uses.saturating_sub(1);
    if let Usage::Coat { effects, .. } = &sim.rules[coating.means].usage {
        effects.iter().for_each(|effect| {
            sim.work.react(Application::new(victim, effect.0).by(wielder).into())
        });
    }
    sim.state.coatings.retain(wielder, |coating| coating.uses > 0);
}
