//! Item kinds, slots, enchantments and sets, as content writes them.

use scathe_data::{Decoder, Id, Map, Node, Part, Record, Schema};

use super::{ItemResourceId, MeansDef, MeansId};
use crate::cues::MessageKey;
use crate::effects::Decode;
use crate::formulas::{Declarations, Number, declaring};
use crate::grants::GrantsDef;
use crate::{TagId, TagQuery, Ui};

/// A place where an item can be worn or held. Every actor has every slot.
#[derive(Debug, Schema)]
#[schema(name = "EquipmentSlot")]
pub struct SlotDef {
    /// An item's tags must match.
    #[schema(default)]
    accepts: TagQuery,
}

/// A slot's id.
pub type SlotId = Id<SlotDef>;

impl Record for SlotDef {
    const REGISTRY: &'static str = "equipment_slots";
    const NOUN: &'static str = "slot";
}

/// A kind of item.
#[derive(Debug, Schema)]
#[schema(name = "ItemKind", around = Self::around)]
pub struct ItemDef {
    /// Tags that describe it, which slots, enchantments and loot test.
    pub(crate) tags: Vec<TagId>,
    /// The message key of its name. Left out, `<namespace>.item.<name>.name`, or else its key in words.
    pub(crate) name: Option<MessageKey>,
    /// The message key of its description.
    description: Option<MessageKey>,
    /// The game's name for what it looks like.
    model: Option<String>,
    /// The game's key for the block that it also is.
    block: Option<String>,
    /// The slots that it fits. Left out, any that accepts it.
    slots: Vec<SlotId>,
    /// The values that each stack of it has and its grants can read, each with its default.
    #[schema(context = "constant")]
    pub(crate) values: Declarations,
    /// The resources that each stack of it keeps for itself, each with its maximum. They start full.
    #[schema(context = "item")]
    pub(super) resources: Map<ItemResourceId, Number>,
    /// What its wearer has. `v.level` is the stack's.
    #[schema(default)]
    pub(crate) grants: GrantsDef,
    /// How harm is done with it.
    pub(crate) means: Option<Part<MeansDef>>,
}

/// An item kind's id.
pub type ItemId = Id<ItemDef>;

impl Record for ItemDef {
    const REGISTRY: &'static str = "items";
    const NOUN: &'static str = "item kind";
    const EXTENDS: bool = true;
}

impl ItemDef {
    fn around(node: &Node, cx: &mut Decoder<'_>, decode: Decode<Self>) -> Option<Self> {
        declaring(node, cx, decode)
    }

    pub(super) fn fits(&self, id: SlotId, slot: &SlotDef) -> bool {
        (self.slots.is_empty() || self.slots.contains(&id)) && slot.accepts.accepts(&self.tags)
    }

    /// The tags that describe it.
    pub fn tags(&self) -> &[TagId] {
        &self.tags
    }

    /// The message key of its description.
    pub fn description(&self) -> Option<&str> {
        self.description.as_ref().map(|key| key.0.as_str())
    }

    /// The game's name for what it looks like.
    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    /// The game's key for the block that it also is.
    pub fn block(&self) -> Option<&str> {
        self.block.as_deref()
    }

    /// How harm is done with it.
    pub fn means(&self) -> Option<MeansId> {
        self.means.map(|means| means.0)
    }

    /// The names of the values that each stack of it has.
    pub fn value_names(&self) -> impl Iterator<Item = &str> {
        self.values.names()
    }
}

/// Something added to one stack of an item, as an enchantment or a gem is.
#[derive(Debug, Schema)]
#[schema(around = Self::around)]
pub struct EnchantmentDef {
    /// The item's tags must match.
    #[schema(default)]
    pub(crate) applies_to: TagQuery,
    /// Its highest level.
    #[schema(default = "1", min = 1)]
    pub(crate) max_level: u16,
    /// One stack cannot have two enchantments that share one of these tags.
    pub(crate) groups: Vec<TagId>,
    /// The values that it has on each stack and its grants can read, each with its default.
    #[schema(context = "item")]
    pub(crate) values: Declarations,
    /// What the item's wearer has. `v.level` is the enchantment's.
    #[schema(default)]
    pub(crate) grants: GrantsDef,
    /// What players are shown of it.
    #[schema(default)]
    ui: Ui,
}

/// An enchantment's id.
pub type EnchantmentId = Id<EnchantmentDef>;

impl Record for EnchantmentDef {
    const REGISTRY: &'static str = "enchantments";
    const NOUN: &'static str = "enchantment";
}

impl EnchantmentDef {
    fn around(node: &Node, cx: &mut Decoder<'_>, decode: Decode<Self>) -> Option<Self> {
        declaring(node, cx, decode)
    }

    pub(crate) fn excludes(&self, other: &Self) -> bool {
        self.groups.iter().any(|group| other.groups.contains(group))
    }

    /// What players are shown of it.
    pub fn ui(&self) -> &Ui {
        &self.ui
    }
}

/// Items that give more when they are worn together.
#[derive(Debug, Schema)]
#[schema(name = "ItemSet", check = Self::check)]
pub struct SetDef {
    /// Its pieces. Two of one kind count once.
    #[schema(required)]
    pub(super) pieces: Vec<ItemId>,
    /// Its bonuses. Each that has enough pieces applies.
    #[schema(required)]
    pub(crate) bonuses: Vec<SetBonus>,
    /// What players are shown of it.
    #[schema(default)]
    ui: Ui,
}

/// A set's id.
pub type SetId = Id<SetDef>;

impl Record for SetDef {
    const REGISTRY: &'static str = "item_sets";
    const NOUN: &'static str = "item set";
}

/// What a number of a set's pieces give.
#[derive(Debug, Schema)]
pub(crate) struct SetBonus {
    /// The number.
    #[schema(min = 1)]
    pub pieces: u8,
    /// What their wearer has.
    pub grants: GrantsDef,
}

impl SetDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        self.pieces.sort();
        self.pieces.dedup();
        if let Some(at) =
            self.bonuses.iter().position(|bonus| usize::from(bonus.pieces) > self.pieces.len())
        {
            let message = format!("the set has only {} pieces", self.pieces.len());
            cx.invalid(
                node.at("bonuses").item(at).at("pieces"),
                message,
                "ask for fewer, or add pieces",
            );
        }
        if self.bonuses.len() > u8::MAX.into() {
            cx.invalid(node.at("bonuses"), "a set has at most 255 bonuses", "merge some");
        }
    }

    /// What players are shown of it.
    pub fn ui(&self) -> &Ui {
        &self.ui
    }
}
