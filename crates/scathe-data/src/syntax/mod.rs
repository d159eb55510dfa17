//! RON text to a tree of nodes that remember where they were written.

mod node;
mod number;
mod outline;
mod ron;
mod slips;
mod source;

pub use node::{Field, Name, Node, Text, Value};
pub(crate) use number::whole_number;
pub use ron::parse;
pub(crate) use ron::{Records, apparent_keys, parse_records};
#[cfg(feature = "fs")]
pub(crate) use source::MAX_FILE_BYTES;
pub use source::{Source, Span};
