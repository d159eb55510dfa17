//! Turns other games' content into Scathe packs that people can read and edit.
//!
//! ```no_run
//! use scathe_import::Existing;
//!
//! let import = scathe_import::minecraft("my_data_pack/data")?;
//! eprintln!("{}", import.warnings());
//! import.write("packs/dungeon", Existing::Refuse)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod json;
mod minecraft;
mod output;
mod ron;

pub use minecraft::minecraft;
pub use output::{Existing, Import, WriteError};

/// A value, or the fault in the input that stands in its way.
type Read<T> = Result<T, scathe_data::Diagnostic>;
