//! Loot: tables that are rolled for stacks, and the drops and containers that hand those out.

mod affixes;
mod container;
mod drops;
mod roll;
mod table;

pub(crate) use affixes::AffixPoolDef;
pub(crate) use container::{ContainerDef, open};
pub use drops::{DropLook, ItemDrop};
pub(crate) use drops::{
    DropMode, Dropped, drop_for_death, drop_stack, drop_table, pick_up, set_visible_to,
};
pub use roll::LootRoll;
pub(crate) use table::check_nesting;
pub use table::{LootTableDef, LootTableId};
