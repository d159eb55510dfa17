//! Resources that belong to one stack and go where it goes, such as a magazine or durability.

use scathe_data::{Id, Record, Schema};
use scathe_expr::math;

use super::equipment::{give_grants, match_sets, take_grants, unequip};
use crate::formulas::{Cast, Frame, Scope};
use crate::world::{Sim, View};
use crate::{ActorId, EventKind, Refusal, SlotId};

/// Something that an item holds and that is spent from it.
#[derive(Debug, Schema)]
pub struct ItemResourceDef {
    /// What running out does to the item. If an ability spent the last of it, that is once the ability ends.
    #[schema(default = "Nothing")]
    when_empty: WhenEmpty,
}

/// The id of a resource of items.
pub type ItemResourceId = Id<ItemResourceDef>;

impl Record for ItemResourceDef {
    const REGISTRY: &'static str = "item_resources";
    const NOUN: &'static str = "item resource";
}

/// What becomes of an item that has run out of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Schema)]
enum WhenEmpty {
    /// Nothing.
    Nothing,
    /// It and its enchantments give nothing until it holds some again.
    Stops,
    /// Its stack is destroyed.
    Breaks,
}

impl View<'_> {
    /// What the item in a slot holds of a resource and the most that it can, if it has that resource.
    pub(crate) fn item_resource(
        &self,
        actor: ActorId,
        slot: SlotId,
        resource: ItemResourceId,
    ) -> Option<(f32, f32)> {
        let worn = self.worn(actor, slot)?;
        let max = self.rules[worn.item].resources.get(&resource)?;
        let (level, stored) = self.stored_resource(actor, worn.grant, resource);
        let frame = Frame::of(Cast { level, ..Cast::alone(actor) }).holding(actor, worn.grant);
        let max = math::max(max.value(&self.scope(&frame)), 0.0);
        Some((stored.map_or(max, |has| math::min(has, max)), max))
    }
}

impl Scope<'_> {
    /// The slot that is `named`, or else of the item that this is done with, or of any of `actor`'s with `resource`.
    pub(crate) fn slot_with(
        &self,
        actor: ActorId,
        resource: ItemResourceId,
        named: Option<SlotId>,
    ) -> Option<SlotId> {
        let (view, cast) = (self.view, &self.frame.cast);
        let has_it = |&slot: &SlotId| {
            view.worn(actor, slot)
                .is_some_and(|it| view.rules[it.item].resources.get(&resource).is_some())
        };
        let mut slots = view.state.worn.rows(actor).iter().map(|worn| worn.slot);
        named
            .or_else(|| cast.slot.filter(|it| cast.agent == Some(actor) && has_it(it)))
            .or_else(|| slots.find(has_it))
    }
}

pub(crate) fn change_resource(
    sim: &mut Sim<'_>,
    actor: ActorId,
    slot: SlotId,
    resource: ItemResourceId,
    change: f32,
) -> Result<(), Refusal> {
    sim.rules.check(slot)?;
    sim.rules.check(resource)?;
    Refusal::unless_finite(change)?;
    sim.view().item_resource(actor, slot, resource).ok_or(Refusal::NotHeld)?;
    shift_resource(sim, actor, slot, resource, change);
    match_wear(sim, actor);
    Ok(())
}

/// Moves a resource within its range, and leaves what follows from that to [`match_wear`].
pub(crate) fn shift_resource(
    sim: &mut Sim<'_>,
    actor: ActorId,
    slot: SlotId,
    resource: ItemResourceId,
    change: f32,
) {
    let view = sim.view();
    let Some(((has, max), worn)) =
        view.item_resource(actor, slot, resource).zip(view.worn(actor, slot))
    else {
        return;
    };
    let value = math::clamp(has + change, 0.0, max) + 0.0;
    if value != has {
        sim.state.store_resource(actor, worn.grant, resource, value);
        sim.emit(EventKind::ItemResourceChanged {
            actor,
            slot,
            resource,
            change: value - has,
            value,
        });
        sim.touch(actor);
    }
}

/// Breaks or stops each item of `actor` that has run out, and starts each that has been filled.
///
/// What a running ability has spent counts once that has ended.
pub(crate) fn match_wear(sim: &mut Sim<'_>, actor: ActorId) {
    for at in (0..sim.state.worn.rows(actor).len()).rev() {
        let (view, worn) = (sim.view(), sim.state.worn.rows(actor)[at]);
        let resources = view.rules[worn.item].resources.iter().map(|&(resource, _)| resource);
        let empty = resources.filter(|&it| {
            view.item_resource(actor, worn.slot, it).is_some_and(|(has, _)| has == 0.0)
                && (worn.is_stopped || !view.is_drawing_on(actor, worn.slot, it))
        });
        let fate = empty.map(|it| view.rules[it].when_empty).max().unwrap_or(WhenEmpty::Nothing);
        match (fate, worn.is_stopped) {
            (WhenEmpty::Breaks, _) => {
                sim.emit(EventKind::ItemBroke { actor, slot: worn.slot, item: worn.item });
                let _ = unequip(sim, actor, worn.slot);
                continue;
            }
            (WhenEmpty::Stops, false) => take_grants(sim, actor, worn.slot),
            (WhenEmpty::Nothing, true) => {
                let stack = view.worn_stack(actor, worn);
                give_grants(sim, actor, worn.slot, worn.grant, &stack);
            }
            _ => continue,
        }
        sim.state.worn.rows_mut(actor)[at].is_stopped = !worn.is_stopped;
        match_sets(sim, actor);
    }
}
