//! A finished import, and putting it on disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use scathe_core::Rules;
use scathe_data::{Diagnostics, Pack};

/// A pack that was made from another game's files, and that is known to load.
#[derive(Clone, Debug)]
pub struct Import {
    files: BTreeMap<String, String>,
    tables: usize,
    warnings: Diagnostics,
}

/// What to do with a folder that already holds something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Write nothing.
    Refuse,
    /// Replace the files that the import has too, and leave the others.
    Overwrite,
}

/// Why an import was not written, or not all of it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The folder holds something, so nothing was written.
    #[error("{} is not empty", .0.display())]
    NotEmpty(PathBuf),
    /// The system refused this path.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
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

    /// Writes the pack into `folder`, which is made if need be.
    ///
    /// # Errors
    /// If the folder holds anything and `existing` refuses that, or a file cannot be written.
    pub fn write(&self, folder: impl AsRef<Path>, existing: Existing) -> Result<(), WriteError> {
        let folder = folder.as_ref();
        let failed = |path: &Path, error| WriteError::Io(path.to_owned(), error);
        fs::create_dir_all(folder).map_err(|error| failed(folder, error))?;
        let mut held = fs::read_dir(folder).map_err(|error| failed(folder, error))?;
        if existing == Existing::Refuse && held.next().is_some() {
            return Err(WriteError::NotEmpty(folder.to_owned()));
        }
        self.files().try_for_each(|(path, text)| {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, text))
                .map_err(|error| failed(&path, error))
        })
    }
}
