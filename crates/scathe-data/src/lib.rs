//! Files in, checked records out. This crate knows RON, packs and schemas, and no gameplay.
//!
//! Loading has two passes, so that any record can name any other:
//!
//! 1. [`Catalog::gather`] parses every file, applies patches and gives each key a dense id.
//! 2. A [`Decoder`] turns each record into its Rust type, as its derived [`Schema`] describes.
//!
//! Neither pass stops at a fault. A broken record keeps its key, so the records that name it
//! are not blamed for it.
//!
//! ```
//! use scathe_data::{Catalog, Decoder, Id, Pack, Record, Registries, Schema};
//!
//! /// Something to drink.
//! #[derive(Schema)]
//! struct PotionDef {
//!     /// How much it restores.
//!     #[schema(default = "10", min = 0)]
//!     heals: f32,
//!     /// What is left afterwards.
//!     leaves: Option<Id<PotionDef>>,
//! }
//!
//! impl Record for PotionDef {
//!     const REGISTRY: &'static str = "potions";
//!     const NOUN: &'static str = "potion";
//! }
//!
//! let pack = Pack::new("shop")
//!     .with("pack.ron", r#"(id: "shop", version: "1.0.0", format: 1)"#)
//!     .with("data/potions/all.ron", r#"[(id: "shop:red", leaves: "shop:dregs"), (id: "shop:dregs", heals: 1)]"#);
//! let catalog = Catalog::gather(&[pack], Registries::new().with::<PotionDef>());
//! let mut content = Decoder::loading(&catalog).finish_loading()?;
//!
//! let potions = content.take::<PotionDef>();
//! let red = &potions[content.keys().id("shop:red").unwrap()];
//! assert_eq!((red.heals, potions[red.leaves.unwrap()].heals), (10.0, 1.0));
//! # Ok::<(), scathe_data::Diagnostics>(())
//! ```

extern crate self as scathe_data;

mod catalog;
mod content;
mod cycles;
mod diagnostic;
mod id;
mod keys;
mod naming;
mod pack;
mod record;
mod schema;
mod suggest;
mod syntax;

pub use catalog::Catalog;
pub use content::{Content, Registry};
pub use cycles::{Loop, dependency_order};
pub use diagnostic::{Code, Diagnostic, Diagnostics, Severity};
pub use id::{Id, Inline, Part};
pub use keys::Keys;
pub use naming::{Known, Missing};
pub use pack::{Manifest, PACK_FORMAT, Pack};
pub use record::{Record, Registries, RegistryShape};
pub use scathe_data_derive::Schema;
pub use schema::{
    Body, Bounds, ChoiceShape, Decoder, FieldShape, Map, RecordShape, Schema, Shape, VariantShape,
};
#[doc(hidden)]
pub use schema::{Fields, Variant};
pub use suggest::{closest, hint};
pub use syntax::{Field, Name, Node, Source, Span, Text, Value, parse};
