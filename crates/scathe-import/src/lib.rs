//! Turns other games' content into Scathe packs that people can read and edit.
//!
//! ```no_run
//! let import = scathe_import::minecraft("my_data_pack/data")?;
//! eprintln!("{}", import.warnings());
//! let rules = scathe_core::Rules::from_packs([import.pack()])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod json;
mod minecraft;
mod output;
mod ron;

pub use minecraft::minecraft;
pub use output::Import;

/// A value, or the fault in the input that stands in its way.
type Read<T> = Result<T, scathe_data::Diagnostic>;
