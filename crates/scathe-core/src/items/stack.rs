//! A stack of items, with the data that sets it apart from others of its kind.

use scathe_data::{Decoder, Id, Map, Node, Record, Schema};
use serde::{Deserialize, Serialize};

use super::{EnchantmentDef, ItemDef, SlotDef};
use crate::effects::Decode;
use crate::formulas::{Assignments, ValueKey};
use crate::grants::GrantId;
use crate::world::{State, View};
use crate::{ActorId, EnchantmentId, ItemId, ItemResourceId, Refusal, Rules, SlotId, Values};

/// Some items of one kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ItemStack {
    pub(crate) item: ItemId,
    pub(crate) count: u32,
    #[serde(deserialize_with = "scathe_data::Known::items")]
    data: Vec<Datum>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Datum {
    Level(f32),
    Value(ValueKey, f32),
    Enchantment(EnchantmentId, u16),
    Note(NoteId),
    Handle(u64),
    /// One value of an enchantment.
    Rolled(EnchantmentId, ValueKey, f32),
    Resource(ItemResourceId, f32),
}

impl Datum {
    fn holds(&self, resource: ItemResourceId) -> Option<f32> {
        match *self {
            Self::Resource(own, value) if own == resource => Some(value),
            _ => None,
        }
    }
}

/// Text that loot puts on a stack for the game to read, such as the potion in a bottle.
#[derive(Debug, Schema)]
pub struct NoteDef {
    /// What it is about.
    name: String,
    /// What it says.
    text: String,
}

/// A note's id.
pub type NoteId = Id<NoteDef>;

impl Record for NoteDef {
    const REGISTRY: &'static str = "notes";
    const NOUN: &'static str = "note";
    const IN_FILES: bool = false;
}

impl NoteDef {
    /// What it is about.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl From<ItemId> for ItemStack {
    fn from(item: ItemId) -> Self {
        Self::new(item, 1)
    }
}

impl ItemStack {
    /// Plain items.
    pub fn new(item: ItemId, count: u32) -> Self {
        Self { item, count, data: Vec::new() }
    }

    /// Sets what its grants read as `v.level`.
    #[must_use]
    pub fn at_level(self, level: f32) -> Self {
        self.replacing(Datum::Level(level), |it| matches!(it, Datum::Level(_)))
    }

    /// Sets a value. Its grants can read those that its kind declares.
    #[must_use]
    pub fn with(self, name: &str, value: f32) -> Self {
        self.with_value(ValueKey::of(name), value)
    }

    pub(crate) fn with_value(self, key: ValueKey, value: f32) -> Self {
        self.replacing(
            Datum::Value(key, value),
            |it| matches!(it, Datum::Value(own, _) if *own == key),
        )
    }

    /// Adds an enchantment, or changes its level.
    #[must_use]
    pub fn enchanted(self, enchantment: EnchantmentId, level: u16) -> Self {
        let is_same = |it: &Datum| matches!(it, Datum::Enchantment(own, _) if *own == enchantment);
        self.replacing(Datum::Enchantment(enchantment, level), is_same)
    }

    /// Sets one of the values that an enchantment on it declares.
    #[must_use]
    pub fn with_enchantment_value(
        self,
        enchantment: EnchantmentId,
        name: &str,
        value: f32,
    ) -> Self {
        self.rolled(enchantment, ValueKey::of(name), value)
    }

    pub(crate) fn rolled(self, enchantment: EnchantmentId, key: ValueKey, value: f32) -> Self {
        let is_same = |it: &Datum| matches!(*it, Datum::Rolled(own, name, _) if (own, name) == (enchantment, key));
        self.replacing(Datum::Rolled(enchantment, key, value), is_same)
    }

    /// Sets what it holds of one of its kind's resources.
    #[must_use]
    pub fn holding(self, resource: ItemResourceId, value: f32) -> Self {
        self.replacing(Datum::Resource(resource, value), |it| it.holds(resource).is_some())
    }

    /// Attaches a number by which the game finds data of its own.
    #[must_use]
    pub fn with_handle(self, handle: u64) -> Self {
        self.replacing(Datum::Handle(handle), |it| matches!(it, Datum::Handle(_)))
    }

    pub(crate) fn noted(self, note: NoteId) -> Self {
        self.replacing(Datum::Note(note), |it| *it == Datum::Note(note))
    }

    fn replacing(mut self, datum: Datum, is_old: impl Fn(&Datum) -> bool) -> Self {
        self.data.retain(|it| !is_old(it));
        self.data.push(datum);
        self
    }

    /// Its kind.
    pub fn item(&self) -> ItemId {
        self.item
    }

    /// How many.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Its level, which is 1 unless it was set.
    pub fn level(&self) -> f32 {
        self.data
            .iter()
            .find_map(|it| if let Datum::Level(level) = *it { Some(level) } else { None })
            .unwrap_or(1.0)
    }

    /// The values that were set on it.
    pub fn values(&self) -> Values {
        self.data
            .iter()
            .filter_map(
                |it| if let Datum::Value(key, value) = *it { Some((key, value)) } else { None },
            )
            .collect()
    }

    /// Its enchantments, each with its level.
    pub fn enchantments(&self) -> impl Iterator<Item = (EnchantmentId, u16)> {
        self.data.iter().filter_map(|it| {
            if let Datum::Enchantment(id, level) = *it { Some((id, level)) } else { None }
        })
    }

    /// The values that were set for one of its enchantments.
    pub fn enchantment_values(&self, enchantment: EnchantmentId) -> Values {
        let value = |it: &Datum| match *it {
            Datum::Rolled(own, key, value) if own == enchantment => Some((key, value)),
            _ => None,
        };
        self.data.iter().filter_map(value).collect()
    }

    /// What it holds of a resource. One that has never been changed is full, and gives `None`.
    pub fn resource(&self, resource: ItemResourceId) -> Option<f32> {
        self.data.iter().find_map(|it| it.holds(resource))
    }

    /// Whether no other enchantment on it shares a group with this one.
    pub(crate) fn has_room_for(&self, enchantment: EnchantmentId, rules: &Rules) -> bool {
        self.enchantments()
            .all(|(own, _)| own == enchantment || !rules[own].excludes(&rules[enchantment]))
    }

    /// The notes that loot put on it.
    pub fn notes(&self) -> impl Iterator<Item = NoteId> {
        self.data
            .iter()
            .filter_map(|it| if let Datum::Note(note) = *it { Some(note) } else { None })
    }

    /// The number that the game attached.
    pub fn handle(&self) -> Option<u64> {
        self.data
            .iter()
            .find_map(|it| if let Datum::Handle(handle) = *it { Some(handle) } else { None })
    }

    pub(crate) fn check(&self, rules: &Rules) -> Result<(), Refusal> {
        let item = rules.check(self.item)?;
        Refusal::BadNumber.unless(self.count > 0 && self.level().is_finite())?;
        self.values().check()?;
        rules.check_all(self.notes())?;
        rules.check_all(self.enchantments().map(|(enchantment, _)| enchantment))?;
        self.data.iter().try_for_each(|datum| match *datum {
            Datum::Enchantment(id, level) => Refusal::DoesNotFit
                .unless(rules[id].suits(item, level) && self.has_room_for(id, rules)),
            Datum::Rolled(id, key, value) => {
                rules.check(id)?.values.admit(&Values::from_iter([(key, value)]))
            }
            Datum::Resource(id, value) => {
                rules.check(id)?;
                Refusal::BadNumber.unless(value.is_finite() && value >= 0.0)?;
                Refusal::DoesNotFit.unless(item.resources.get(&id).is_some())
            }
            _ => Ok(()),
        })
    }
}

impl EnchantmentDef {
    pub(crate) fn suits(&self, item: &ItemDef, level: u16) -> bool {
        self.applies_to.accepts(&item.tags) && (1..=self.max_level).contains(&level)
    }
}

/// One datum of a stack that an actor wears or is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stored {
    pub grant: GrantId,
    datum: Datum,
}

impl State {
    pub(crate) fn store_stack(&mut self, actor: ActorId, grant: GrantId, stack: &ItemStack) {
        stack.data.iter().for_each(|&datum| self.stack_data.push(actor, Stored { grant, datum }));
    }

    pub(super) fn store_resource(
        &mut self,
        actor: ActorId,
        grant: GrantId,
        resource: ItemResourceId,
        value: f32,
    ) {
        let row = Stored { grant, datum: Datum::Resource(resource, value) };
        *self.stack_data.find_or_push(
            actor,
            |it| it.grant == grant && it.datum.holds(resource).is_some(),
            row,
        ) = row;
    }

    pub(super) fn drop_stack(&mut self, actor: ActorId, grant: GrantId) {
        self.stack_data.retain(actor, |row| row.grant != grant);
    }
}

impl View<'_> {
    /// The level of a stack that is stored, and what it holds of a resource unless that is untouched.
    pub(super) fn stored_resource(
        &self,
        actor: ActorId,
        grant: GrantId,
        resource: ItemResourceId,
    ) -> (f32, Option<f32>) {
        let mut data = self
            .state
            .stack_data
            .rows(actor)
            .iter()
            .filter(|row| row.grant == grant)
            .map(|row| row.datum);
        let level = data
            .clone()
            .find_map(|it| if let Datum::Level(level) = it { Some(level) } else { None });
        (level.unwrap_or(1.0), data.find_map(|it| it.holds(resource)))
    }

    pub(crate) fn stored_stack(
        &self,
        actor: ActorId,
        grant: GrantId,
        item: ItemId,
        count: u32,
    ) -> ItemStack {
        let rows = self.state.stack_data.rows(actor).iter().filter(|row| row.grant == grant);
        ItemStack { item, count, data: rows.map(|row| row.datum).collect() }
    }
}

/// A stack as content writes it. An item kind's key alone is one plain item.
#[derive(Debug, Schema)]
#[schema(name = "ItemStack", context = "constant", around = Self::around, check = Self::check)]
pub(crate) struct StackDef {
    /// Its kind.
    item: ItemId,
    /// How many.
    #[schema(default = "1", min = 1)]
    count: u32,
    /// What its grants read as `v.level`.
    level: Option<f32>,
    /// Values that its kind declares.
    values: Map<String, f32>,
    /// Its enchantments, each with its level.
    enchantments: Map<EnchantmentId, u16>,
    /// Values that those declare.
    enchantment_values: Map<EnchantmentId, Map<String, f32>>,
    /// What it holds of its kind's resources. Left out, they are full.
    resources: Map<ItemResourceId, f32>,
}

impl StackDef {
    fn around(node: &Node, cx: &mut Decoder<'_>, decode: Decode<Self>) -> Option<Self> {
        if node.as_str().is_none() {
            return decode(node, cx);
        }
        let (values, enchantments) = (Map(Vec::new()), Map(Vec::new()));
        Some(Self {
            item: ItemId::decode(node, cx)?,
            count: 1,
            level: None,
            values,
            enchantments,
            enchantment_values: Map::default(),
            resources: Map::default(),
        })
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        Assignments::check_given_to(node, "item", self.item, cx);
        for (enchantment, values) in self.enchantment_values.iter() {
            let is_declared = |name: &String| {
                cx.record(*enchantment).is_none_or(|def| def.values.names().any(|own| own == name))
            };
            if self.enchantments.get(enchantment).is_none()
                || !values.iter().all(|(name, _)| is_declared(name))
            {
                let message =
                    format!("the stack has no `{}` with these values", cx.key(*enchantment));
                cx.invalid(
                    node.at("enchantment_values"),
                    message,
                    "list it in `enchantments`, and see its `values`",
                );
            }
        }
        for &(resource, value) in self.resources.iter() {
            if value < 0.0
                || cx.record(self.item).is_some_and(|item| item.resources.get(&resource).is_none())
            {
                let message = format!("this item cannot hold {value} of `{}`", cx.key(resource));
                cx.invalid(node.at("resources"), message, "see its kind's `resources`");
            }
        }
        let defs: Vec<_> = self.enchantments.iter().filter_map(|&(it, _)| cx.record(it)).collect();
        if defs
            .iter()
            .enumerate()
            .any(|(at, def)| defs[..at].iter().any(|other| def.excludes(other)))
        {
            cx.invalid(node.at("enchantments"), "two of these share a group", "keep one of them");
        }
        for &(enchantment, level) in self.enchantments.iter() {
            if cx
                .record(enchantment)
                .zip(cx.record(self.item))
                .is_some_and(|(def, item)| !def.suits(item, level))
            {
                let message =
                    format!("`{}` at level {level} does not suit this item", cx.key(enchantment));
                cx.invalid(
                    node.at("enchantments"),
                    message,
                    "see its `applies_to` and `max_level`",
                );
            }
        }
    }

    pub(crate) fn check_fits(&self, slot: SlotId, node: &Node, cx: &mut Decoder<'_>) {
        let defs: Option<(&ItemDef, &SlotDef)> = cx.record(self.item).zip(cx.record(slot));
        if defs.is_some_and(|(item, def)| !item.fits(slot, def)) {
            let message = format!("`{}` does not fit `{}`", cx.key(self.item), cx.key(slot));
            cx.invalid(node, message, "see the item's `slots` and the slot's `accepts`");
        }
    }

    pub(crate) fn stack(&self) -> ItemStack {
        let stack =
            self.level.into_iter().fold(ItemStack::new(self.item, self.count), ItemStack::at_level);
        let stack = self.values.iter().fold(stack, |stack, (name, value)| stack.with(name, *value));
        let stack =
            self.resources.iter().fold(stack, |stack, &(id, value)| stack.holding(id, value));
        let stack =
            self.enchantments.iter().fold(stack, |stack, &(id, level)| stack.enchanted(id, level));
        let rolls = self
            .enchantment_values
            .iter()
            .flat_map(|(id, values)| values.iter().map(move |it| (*id, it)));
        rolls.fold(stack, |stack, (id, (name, value))| {
            stack.with_enchantment_value(id, name, *value)
        })
    }
}

impl Schema for ItemStack {
    fn shape() -> scathe_data::Shape {
        StackDef::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        StackDef::decode(node, cx).map(|def| def.stack())
    }
}
