//! Wearing items: what they grant, and the sets that they complete.

use serde::{Deserialize, Serialize};

use super::{ItemStack, SetDef};
use crate::actions::{Signal, SignalKind, Topic};
use crate::formulas::{Cast, Frame};
use crate::grants::{self, GrantId, Held, Origin};
use crate::world::{Sim, View};
use crate::{ActorId, EnchantmentId, EventKind, ItemId, Refusal, Rules, SlotId, Values};

/// What is in one of an actor's slots.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Worn {
    pub slot: SlotId,
    pub item: ItemId,
    pub count: u32,
    pub grant: GrantId,
    /// How many of those are being thrown, and so are spent whatever becomes of the rest.
    thrown: u32,
    /// Whether it gives nothing, for want of a resource.
    pub(super) is_stopped: bool,
}

impl Worn {
    pub(crate) fn after_throws(self) -> Self {
        Self { count: self.left(), thrown: 0, ..self }
    }

    pub(crate) fn left(self) -> u32 {
        self.count.saturating_sub(self.thrown)
    }
}

impl View<'_> {
    pub(crate) fn worn(&self, actor: ActorId, slot: SlotId) -> Option<Worn> {
        self.state.worn.find(actor, |worn| worn.slot == slot).copied()
    }

    /// Every value of an enchantment on a stack that `actor` wears.
    pub(crate) fn enchantment_values(
        &self,
        actor: ActorId,
        stack: &ItemStack,
        enchantment: EnchantmentId,
        level: u16,
    ) -> Values {
        let frame = Frame::of(Cast { level: level.into(), ..Cast::alone(actor) });
        self.rules[enchantment]
            .values
            .complete(&stack.enchantment_values(enchantment), &self.scope(&frame))
    }

    pub(crate) fn worn_stack(&self, actor: ActorId, worn: Worn) -> ItemStack {
        self.stored_stack(actor, worn.grant, worn.item, worn.count)
    }
}

/// Puts a stack in a slot, and gives what was there.
pub(crate) fn equip(
    sim: &mut Sim<'_>,
    actor: ActorId,
    slot: SlotId,
    stack: &ItemStack,
) -> Result<Option<ItemStack>, Refusal> {
    check_fit(sim.rules, slot, stack)?;
    let old = take_off(sim, actor, slot);
    put_on(sim, actor, slot, stack);
    if !sim.rules[stack.item].resources.is_empty() {
        super::match_wear(sim, actor);
    }
    sim.raise(actor, SignalKind::Equip, |kind| {
        Signal::new(kind, actor, Cast::alone(actor)).about(Topic::Slot(slot))
    });
    Ok(old)
}

pub(crate) fn check_fit(rules: &Rules, slot: SlotId, stack: &ItemStack) -> Result<(), Refusal> {
    stack.check(rules)?;
    Refusal::DoesNotFit.unless(rules[stack.item].fits(slot, rules.check(slot)?))
}

/// Puts a stack that fits in a slot, with no word to any proc and no look at whether it has run out.
pub(crate) fn put_on(sim: &mut Sim<'_>, actor: ActorId, slot: SlotId, stack: &ItemStack) {
    let item = stack.item;
    take_off(sim, actor, slot);
    let grant = grants::issue(sim, actor);
    let at = sim.state.worn.rows(actor).partition_point(|worn| worn.slot < slot);
    sim.state.worn.insert(
        actor,
        at,
        Worn { slot, item, count: stack.count, grant, thrown: 0, is_stopped: false },
    );
    sim.state.store_stack(actor, grant, stack);
    hold_values(sim, actor, grant, stack);
    give_grants(sim, actor, slot, grant, stack);
    match_sets(sim, actor);
    sim.emit(EventKind::Equipped { actor, slot, item });
}

fn hold_values(sim: &mut Sim<'_>, actor: ActorId, grant: GrantId, stack: &ItemStack) {
    let values = sim.rules[stack.item]
        .values
        .complete(&stack.values(), &sim.view().scope(&Frame::of(Cast::NOBODY)));
    sim.state.hold_values(actor, grant, &values);
}

/// Has all that `actor` wears, which gives nothing for now, give what it does under new rules.
pub(crate) fn wear_again(sim: &mut Sim<'_>, actor: ActorId) {
    for worn in sim.state.worn.rows(actor).to_vec() {
        let stack = sim.view().worn_stack(actor, worn);
        hold_values(sim, actor, worn.grant, &stack);
        if !worn.is_stopped {
            give_grants(sim, actor, worn.slot, worn.grant, &stack);
        }
    }
    match_sets(sim, actor);
}

/// Gives what a stack in a slot and its enchantments give.
pub(super) fn give_grants(
    sim: &mut Sim<'_>,
    actor: ActorId,
    slot: SlotId,
    grant: GrantId,
    stack: &ItemStack,
) {
    grants::give(
        sim,
        actor,
        Held::new(grant, Origin::Item(stack.item, slot), Some(actor), stack.level()),
    );
    for (enchantment, level) in stack.enchantments() {
        let (grant, origin) = (grants::issue(sim, actor), Origin::Enchantment(enchantment, slot));
        let values = sim.view().enchantment_values(actor, stack, enchantment, level);
        sim.state.hold_values(actor, grant, &values);
        grants::give(sim, actor, Held::new(grant, origin, Some(actor), level.into()));
    }
}

pub(super) fn take_grants(sim: &mut Sim<'_>, actor: ActorId, slot: SlotId) {
    while let Some(&held) = sim.state.held.find(actor, |held| held.origin.slot() == Some(slot)) {
        grants::revoke(sim, actor, held.grant);
        if matches!(held.origin, Origin::Enchantment(..)) {
            sim.state.drop_values(actor, held.grant);
        }
    }
}

/// Empties a slot, and gives what was there.
pub(crate) fn unequip(
    sim: &mut Sim<'_>,
    actor: ActorId,
    slot: SlotId,
) -> Result<Option<ItemStack>, Refusal> {
    sim.rules.check(slot)?;
    let old = take_off(sim, actor, slot);
    match_sets(sim, actor);
    Ok(old)
}

fn take_off(sim: &mut Sim<'_>, actor: ActorId, slot: SlotId) -> Option<ItemStack> {
    let worn = sim.state.worn.take(actor, |worn| worn.slot == slot)?;
    let count = worn.left();
    let stack = sim.view().worn_stack(actor, Worn { count, ..worn });
    take_grants(sim, actor, slot);
    sim.state.drop_stack(actor, worn.grant);
    sim.state.drop_values(actor, worn.grant);
    sim.state.coatings.retain(actor, |coating| coating.slot != slot);
    sim.emit(EventKind::Unequipped { actor, slot, item: worn.item });
    (count > 0).then_some(stack)
}

/// Marks one of the stack in a slot as spent. It stays until [`use_up`].
pub(crate) fn throw(sim: &mut Sim<'_>, actor: ActorId, slot: SlotId) {
    if let Some(worn) = sim.state.worn.find_mut(actor, |worn| worn.slot == slot) {
        worn.thrown = worn.thrown.saturating_add(1);
    }
}

/// Takes what has been thrown from the stack in a slot.
pub(crate) fn use_up(sim: &mut Sim<'_>, actor: ActorId, slot: SlotId) {
    match sim.state.worn.find_mut(actor, |worn| worn.slot == slot) {
        Some(worn) if worn.left() > 0 => worn.count -= std::mem::take(&mut worn.thrown),
        _ => drop(unequip(sim, actor, slot)),
    }
}

/// Gives `actor` exactly the set bonuses that it has the pieces for.
pub(crate) fn match_sets(sim: &mut Sim<'_>, actor: ActorId) {
    for (id, set) in sim.rules.all::<SetDef>().iter() {
        let is_worn = |piece: &&ItemId| {
            sim.state.worn.find(actor, |worn| worn.item == **piece && !worn.is_stopped).is_some()
        };
        let pieces = set.pieces.iter().filter(is_worn).count();
        for (at, bonus) in set.bonuses.iter().enumerate() {
            let origin = Origin::SetBonus(id, at as u8);
            if pieces < usize::from(bonus.pieces) {
                grants::revoke_all(sim, actor, |held| held.origin == origin);
            } else if sim.state.held.find(actor, |held| held.origin == origin).is_none() {
                let grant = grants::issue(sim, actor);
                grants::give(sim, actor, Held::new(grant, origin, Some(actor), 1.0));
            }
        }
    }
}
