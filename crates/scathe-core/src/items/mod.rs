//! Items: their kinds and stacks, the slots that they are worn in, and the means that they are.

mod def;
mod equipment;
mod means;
mod resources;
mod stack;

pub use def::{EnchantmentDef, EnchantmentId, ItemDef, ItemId, SetDef, SetId, SlotDef, SlotId};
pub(crate) use equipment::{Worn, check_fit, equip, put_on, throw, unequip, use_up, wear_again};
pub(crate) use means::{Coating, use_item, wear_coating};
pub use means::{ItemUse, MeansDef, MeansId, MeansUse};
pub use resources::{ItemResourceDef, ItemResourceId};
pub(crate) use resources::{change_resource, match_wear, shift_resource};
pub use stack::{ItemStack, NoteDef, NoteId};
pub(crate) use stack::{StackDef, Stored};
