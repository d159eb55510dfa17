//! Affix pools: weighted enchantments with tiers, whose values are rolled onto a stack.

use scathe_data::{Decoder, Node, Record, Schema};
use smallvec::SmallVec;

use crate::chance::{mix, pick};
use crate::formulas::{Assignments, Cast, Frame};
use crate::world::View;
use crate::{EnchantmentId, ItemStack};

/// Enchantments for loot to pick from.
#[derive(Debug, Schema)]
#[schema(context = "affix")]
pub(crate) struct AffixPoolDef {
    /// The enchantments. One is passed over if it does not suit the item, or shares a group with one that it has.
    #[schema(required)]
    affixes: Vec<Affix>,
}

impl Record for AffixPoolDef {
    const REGISTRY: &'static str = "affix_pools";
    const NOUN: &'static str = "affix pool";
}

/// One enchantment in a pool.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
struct Affix {
    /// The enchantment.
    enchantment: EnchantmentId,
    /// How likely it is against the others.
    #[schema(default = "1")]
    weight: u32,
    /// Its tiers, which are its levels from 1. One of those that the stack's level allows is picked.
    #[schema(default = "[()]")]
    tiers: Vec<Tier>,
}

/// One strength of an affix.
#[derive(Debug, Schema)]
struct Tier {
    /// How likely it is against the affix's other tiers.
    #[schema(default = "1")]
    weight: u32,
    /// The least level of a stack that it can be on.
    #[schema(default = "0")]
    min_level: f32,
    /// Values that the enchantment declares. `v.level` is the stack's.
    values: Assignments,
}

impl Affix {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        let tiers = node.at("tiers");
        for at in (0..self.tiers.len()).filter(|_| node.field("tiers").is_some()) {
            Assignments::check_given_to(tiers.item(at), "enchantment", self.enchantment, cx);
        }
        let most = cx.record(self.enchantment).map_or(usize::MAX, |def| def.max_level.into());
        if !(1..=most).contains(&self.tiers.len()) {
            let message = format!("`{}` has from 1 to {most} tiers", cx.key(self.enchantment));
            cx.invalid(tiers, message, "see its `max_level`");
        }
    }

    /// Each tier that a stack of this level can have, with the enchantment's level and its weight.
    fn open_tiers(&self, level: f32) -> impl Iterator<Item = ((&Tier, u16), u64)> + Clone {
        let open = self
            .tiers
            .iter()
            .zip(1..)
            .filter(move |(it, _)| it.min_level <= level && it.weight > 0);
        open.map(|(tier, rank)| ((tier, rank), tier.weight.into()))
    }
}

impl AffixPoolDef {
    /// `stack` with one more affix, if any is left that it can have.
    pub(super) fn add_to(
        &self,
        stack: ItemStack,
        view: View<'_>,
        frame: &Frame<'_>,
        seed: u64,
    ) -> ItemStack {
        let (rules, level) = (view.rules, stack.level());
        let is_open = |affix: &&Affix| {
            rules[affix.enchantment].suits(&rules[stack.item], 1)
                && stack.enchantments().all(|(own, _)| own != affix.enchantment)
                && stack.has_room_for(affix.enchantment, rules)
                && affix.open_tiers(level).next().is_some()
        };
        let open: SmallVec<[_; 32]> =
            self.affixes.iter().filter(is_open).map(|it| (it, it.weight.into())).collect();
        let Some(affix) = pick(open.iter().copied(), mix(seed, 0)) else { return stack };
        let Some((tier, rank)) = pick(affix.open_tiers(level), mix(seed, 1)) else { return stack };
        let frame = Frame { seed: Some(seed), cast: Cast { level, ..frame.cast }, ..*frame };
        let values = tier.values.evaluate(&view.scope(&frame));
        let enchanted = stack.enchanted(affix.enchantment, rank);
        values
            .entries()
            .iter()
            .fold(enchanted, |stack, &(key, value)| stack.rolled(affix.enchantment, key, value))
    }
}
