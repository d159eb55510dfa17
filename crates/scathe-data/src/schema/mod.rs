//! The second pass of loading: nodes to Rust values, as each type's description says.

mod decoder;
mod derived;
mod fields;
mod outer;
mod plain;
mod shape;
mod variant;

pub use decoder::Decoder;
pub use fields::Fields;
pub use plain::Map;
pub use shape::{Body, Bounds, ChoiceShape, FieldShape, RecordShape, Shape, VariantShape};
pub use variant::Variant;

use crate::Node;

/// A type that content can write. Derive it: doc comments become the description.
///
/// An `Option`, a list, a map and a `bool` may be left out; other fields are required unless they
/// have a default. Values written without names fill the required fields first, in order.
///
/// | `#[schema(..)]` on a field | Meaning |
/// |---|---|
/// | `default = "RON"` | Left out, it reads as this text. |
/// | `default` | Left out, it is `Default::default()`. |
/// | `required` | It must be written, whatever its type. |
/// | `min = 0`, `above = 0`, `max = 1` | Bounds on a number written there. |
/// | `context = "name"` | Formulas inside it are checked against this context. |
/// | `name = "text"` | What content calls it. |
/// | `flatten` | It takes the name, and the fields that the others do not. |
/// | `skip` | Content does not write it. It starts as `Default::default()`. |
///
/// | On a type | Meaning |
/// |---|---|
/// | `name = "Text"` | What content calls it. The default drops a final `Def`. |
/// | `context = "name"` | As on a field. |
/// | `check = path` | Calls `path(&mut value, node, cx)` once its fields are decoded. |
/// | `around = path` | Calls `path(node, cx, decode)` in place of `decode(node, cx)`. |
/// | `crate = path` | Where this crate is, when it is reached through a re-export. |
///
/// A variant takes `name`, `context`, `check`, `around` and `skip`. The one unnamed field of a
/// variant takes `context` and bounds. An option that would do nothing is a compile error.
pub trait Schema: Sized {
    /// Whether a field of this type may be left out. If so, [`Schema::absent`] gives its value.
    const OPTIONAL: bool = false;

    /// The description that drives decoding, messages, documentation and completion.
    fn shape() -> Shape;

    /// Reads `node`. Returns `None` only after reporting why to `cx`.
    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self>;

    /// The value of a field that is left out.
    fn absent() -> Option<Self> {
        None
    }
}
