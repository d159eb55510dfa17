//! Rolling a table. A roll is a pure function of its seed and of what its conditions read.

use scathe_expr::math;
use smallvec::SmallVec;

use super::table::{Entry, EntryKind, Function, FunctionKind, LootTableId, PoolDef};
use crate::chance::{Sited, mix, pick, unit};
use crate::formulas::{Cast, Condition, Frame, Number, ValueKey};
use crate::tags::TagSet;
use crate::world::View;
use crate::{ActorId, EnchantmentDef, ItemDef, ItemId, ItemStack, Refusal, TagId, Values};

/// One function adds at most this many affixes.
const MOST_AFFIXES: u64 = 64;

/// A roll of a loot table that spawns and changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct LootRoll {
    table: LootTableId,
    seed: u64,
    luck: Option<f32>,
    this: Option<ActorId>,
    killer: Option<ActorId>,
    tags: TagSet,
    values: Values,
}

impl LootRoll {
    /// One roll makes at most this many picks, over all the tables that it reaches, and a binomial this many trials.
    pub const MOST_PICKS: u32 = 4096;

    /// A roll with no luck and nobody in it. Equal seeds give equal loot in one world.
    pub fn new(table: LootTableId, seed: u64) -> Self {
        Self {
            table,
            seed,
            luck: None,
            this: None,
            killer: None,
            tags: TagSet::new(),
            values: Values::new(),
        }
    }

    /// The same roll with another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets its luck. By default it is the killer's, or else that of `this`.
    #[must_use]
    pub fn with_luck(self, luck: f32) -> Self {
        Self { luck: Some(luck), ..self }
    }

    /// Says who `this` is: the dead, or whoever opens or rolls it.
    #[must_use]
    pub fn about(self, this: ActorId) -> Self {
        Self { this: Some(this), ..self }
    }

    /// Says who the killer is.
    #[must_use]
    pub fn killed_by(self, killer: ActorId) -> Self {
        Self { killer: Some(killer), ..self }
    }

    /// Adds a context tag.
    #[must_use]
    pub fn tagged(mut self, tag: TagId) -> Self {
        self.tags.push(tag);
        self
    }

    /// Sets a value that the table, or one that it rolls, declares.
    #[must_use]
    pub fn with(self, name: &str, value: f32) -> Self {
        Self { values: self.values.with(name, value), ..self }
    }
}

impl View<'_> {
    pub(crate) fn roll(&self, roll: &LootRoll) -> Result<Vec<ItemStack>, Refusal> {
        self.rules.check(roll.table)?;
        self.rules.check_all(roll.tags.iter().copied())?;
        self.require_any(roll.this)?;
        self.require_any(roll.killer)?;
        roll.values.check()?;
        let luck = roll.luck.unwrap_or_else(|| self.luck(roll.killer.or(roll.this)));
        Refusal::unless_finite(luck)?;
        let cast = Cast {
            this: roll.this,
            target: roll.this,
            source: roll.killer,
            agent: roll.killer,
            ..Cast::NOBODY
        };
        let frame = Frame { tags: &roll.tags, ..Frame::of(cast).with(&roll.values) };
        Ok(self.roll_table(roll.table, &frame, luck, self.timeless_seed(roll.seed)).into_vec())
    }

    /// A seed from the world's and from `number` alone.
    pub(super) fn timeless_seed(&self, number: u64) -> u64 {
        // Mixed directly, worlds with close seeds would share their rolls, only renumbered.
        mix(mix(self.state.seed, 0), number)
    }

    pub(super) fn luck(&self, actor: Option<ActorId>) -> f32 {
        self.present(actor)
            .map_or(0.0, |actor| self.stat(actor, self.rules.settings().loot_luck_stat))
    }

    pub(super) fn roll_table(
        &self,
        table: LootTableId,
        frame: &Frame<'_>,
        luck: f32,
        seed: u64,
    ) -> Stacks {
        let mut values: Values = frame.values.iter().copied().collect();
        values.set(ValueKey::LUCK, luck);
        let mut roller = Roller {
            view: *self,
            frame: frame.with(&values),
            luck,
            picks: 0,
            stacks: Stacks::new(),
        };
        roller.table(table, seed);
        roller.stacks.retain(|stack| stack.count > 0);
        roller.stacks
    }
}

struct Roller<'a> {
    view: View<'a>,
    frame: Frame<'a>,
    luck: f32,
    picks: u32,
    stacks: Stacks,
}

/// What a roll gives. A death seldom drops so much that it allocates.
pub(super) type Stacks = SmallVec<[ItemStack; 8]>;

/// An entry that can be picked, with the one item that it stands for if it was expanded.
type Candidate<'a> = (&'a Entry, Option<ItemId>, u64);

impl<'a> Roller<'a> {
    fn value(&self, number: &Number, seed: u64, count: u32) -> f32 {
        let frame = Frame {
            seed: Some(seed),
            cast: Cast { amount: count as f32, ..self.frame.cast },
            ..self.frame
        };
        number.value(&self.view.scope(&frame))
    }

    fn all_hold(&self, conditions: &[Condition], seed: u64, count: u32) -> bool {
        conditions.iter().all(|condition| self.value(condition.number(), seed, count) != 0.0)
    }

    fn table(&mut self, table: LootTableId, seed: u64) {
        let (def, first) = (&self.view.rules[table], self.stacks.len());
        def.pools.iter().for_each(|pool| self.pool(pool, seed));
        self.apply(&def.functions, first, seed);
    }

    fn pool(&mut self, Sited { def: pool, site }: &'a Sited<PoolDef>, seed: u64) {
        let seed = mix(seed, site.0);
        if !self.all_hold(&pool.conditions, seed, 0) {
            return;
        }
        let rolls = self.value(&pool.rolls, seed, 0).floor()
            + (self.value(&pool.bonus_rolls, seed, 0) * self.luck).floor();
        for roll in 0..(rolls as u64).min(self.view.rules.settings().loot_rolls.into()) {
            if self.picks == LootRoll::MOST_PICKS {
                return;
            }
            self.picks += 1;
            let (seed, first) = (mix(seed, roll + 1), self.stacks.len());
            let mut candidates = SmallVec::new();
            for entry in &pool.entries {
                self.expand(entry, seed, &mut candidates);
            }
            let options = candidates
                .iter()
                .map(|&(entry, item, weight): &Candidate<'a>| ((entry, item), weight));
            if let Some((entry, item)) = pick(options, mix(seed, 0)) {
                self.give(entry, item, seed);
            }
            self.apply(&pool.functions, first, seed);
        }
    }

    /// Adds what `entry` offers, and says whether its conditions held.
    fn expand(
        &self,
        entry: &'a Entry,
        seed: u64,
        candidates: &mut SmallVec<[Candidate<'a>; 32]>,
    ) -> bool {
        if !self.all_hold(&entry.conditions, seed, 0) {
            return false;
        }
        let weight =
            (f64::from(entry.weight) + f64::from((entry.quality * self.luck).floor())) as u32;
        match &entry.kind {
            EntryKind::Alternatives { children } => {
                return children.iter().any(|it| self.expand(it, seed, candidates));
            }
            EntryKind::Sequence { children } => {
                return children.iter().all(|it| self.expand(it, seed, candidates));
            }
            EntryKind::Group { children } => {
                for child in children {
                    self.expand(child, seed, candidates);
                }
            }
            EntryKind::Tagged { tags, expand: true } => {
                candidates.extend(self.tagged(tags).map(|item| (entry, Some(item), weight.into())));
            }
            _ => candidates.push((entry, None, weight.into())),
        }
        true
    }

    fn tagged(&self, tags: &'a crate::TagQuery) -> impl Iterator<Item = ItemId> + use<'a> {
        self.view
            .rules
            .all::<ItemDef>()
            .iter()
            .filter(|(_, def)| tags.accepts(&def.tags))
            .map(|(item, _)| item)
    }

    fn give(&mut self, entry: &'a Entry, expanded: Option<ItemId>, seed: u64) {
        let first = self.stacks.len();
        match (&entry.kind, expanded) {
            (_, Some(item)) => self.stacks.push(item.into()),
            (EntryKind::Item { item, count }, _) => {
                self.stacks.push(ItemStack::new(*item, self.value(count, seed, 0) as u32))
            }
            (EntryKind::Tagged { tags, .. }, _) => {
                self.stacks.extend(self.tagged(tags).map(ItemStack::from))
            }
            (EntryKind::Table { table }, _) => self.table(table.0, seed),
            _ => {}
        }
        self.apply(&entry.functions, first, seed);
    }

    /// Does `functions` to each stack from `first` on.
    fn apply(&mut self, functions: &[Function], first: usize, seed: u64) {
        for (at, ordinal) in (first..self.stacks.len()).zip(0..) {
            for function in functions {
                let seed = mix(mix(seed, function.site.0), ordinal);
                if self.all_hold(&function.conditions, seed, self.stacks[at].count) {
                    self.stacks[at] = self.changed(self.stacks[at].clone(), &function.kind, seed);
                }
            }
        }
    }

    fn changed(&self, mut stack: ItemStack, function: &FunctionKind, seed: u64) -> ItemStack {
        let had = stack.count;
        let value = |number| self.value(number, seed, had);
        let base = |add: bool| if add { had as f32 } else { 0.0 };
        let count = match function {
            FunctionKind::SetCount { count, add } => base(*add) + value(count).floor(),
            FunctionKind::Binomial { trials, chance, add } => {
                let (trials, chance) =
                    ((value(trials) as u64).min(LootRoll::MOST_PICKS.into()), value(chance));
                base(*add)
                    + (0..trials).filter(|&trial| unit(mix(seed, trial)) < chance).count() as f32
            }
            FunctionKind::LimitCount { min, max } => {
                let count =
                    min.as_ref().map_or(had as f32, |min| math::max(had as f32, value(min)));
                max.as_ref().map_or(count, |max| math::min(count, value(max)))
            }
            FunctionKind::Replace { item } => return ItemStack::new(*item, had),
            FunctionKind::SetData { name, value: number } => {
                return stack.with(name, value(number));
            }
            FunctionKind::SetLevel { level } => return stack.at_level(value(level)),
            FunctionKind::Affixes { pool, count } => {
                let (pool, count) =
                    (&self.view.rules[pool.0], (value(count) as u64).min(MOST_AFFIXES));
                return (0..count).fold(stack, |stack, at| {
                    pool.add_to(stack, self.view, &self.frame, mix(seed, at))
                });
            }
            FunctionKind::Note(note) => return stack.noted(note.0),
            FunctionKind::Enchant { options, level } => {
                return self.enchanted(stack, options, level.as_ref().map(value), seed);
            }
        };
        stack.count = count as u32;
        stack
    }

    fn enchanted(
        &self,
        stack: ItemStack,
        options: &[crate::EnchantmentId],
        level: Option<f32>,
        seed: u64,
    ) -> ItemStack {
        let (rules, item) = (self.view.rules, &self.view.rules[stack.item]);
        let suits = |(id, def): &(_, &EnchantmentDef)| {
            (options.is_empty() || options.contains(id))
                && def.suits(item, 1)
                && stack.has_room_for(*id, rules)
        };
        let fitting = || rules.all::<EnchantmentDef>().iter().filter(suits);
        let is_new = |id| stack.enchantments().all(|(own, _)| own != id);
        let can_add = fitting().any(|(id, _)| is_new(id));
        let suiting = || fitting().filter(|&(id, _)| is_new(id) || !can_add);
        let pick = mix(seed, 0)
            .checked_rem(suiting().count() as u64)
            .and_then(|pick| suiting().nth(pick as usize));
        let Some((id, def)) = pick else { return stack };
        let level = level
            .map_or((mix(seed, 1) % u64::from(def.max_level)) as u16 + 1, |level| level as u16);
        stack.enchanted(id, level.clamp(1, def.max_level))
    }
}
