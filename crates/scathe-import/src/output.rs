//! A finished import.

use std::collections::BTreeMap;

use scathe_core::Rules;
use scathe_data::{Diagnostics, Pack};

/// A pack that was made from another game's files, and that is known to load.
#[derive(Clone, Debug)]
pub struct Import {
    files: BTreeMap<String, String>,
    tables: usize,
    warnings: Diagnostics,
}

impl Import {
    /// Fails if `files` do not load, as when the input is past a limit of packs or of formulas.
    pub(crate) fn checked(
        files: BTreeMap<String, String>,
        tables: usize,
        warnings: Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let import = Self { files, tables, warnings };
        Rules::from_packs([import.pack()])?;
        Ok(import)
    }

    /// Each file's path in the pack, with its text.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    /// The pack, to load without writing it.
    pub fn pack(&self) -> Pack {
        self.files().fold(Pack::new("<imported>"), |pack, (path, text)| pack.with(path, text))
    }

    /// How many loot tables it has.
    pub fn tables(&self) -> usize {
        self.tables
    }

    /// Whatever could not be carried over, each at its place in the input.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }
}
