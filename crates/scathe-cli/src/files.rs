//! Reading files, and writing them so that a reader, or a crash, finds each one whole.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::console::Failure;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    fs::read(path).map_err(|error| unreadable(path, &error))
}

pub(crate) fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    // A pipe or a device cannot be replaced.
    let saved = if path.metadata().is_ok_and(|old| !old.is_file()) {
        fs::write(path, contents)
    } else {
        Draft::beside(path).and_then(|draft| {
            draft.write(path, contents.as_ref())?;
            draft.commit()
        })
    };
    saved.map_err(|error| unwritable(path, &error))
}

/// Finds that a file cannot be written before the work for it is done. It changes none.
pub(crate) fn check(path: &Path) -> Result<(), Failure> {
    let opened = match path.exists() {
        true => File::options().append(true).open(path).map(drop),
        false => Draft::beside(path).map(drop),
    };
    opened.map_err(|error| unwritable(path, &error))
}

/// Whether a folder is missing, or holds only hidden entries such as a repository's.
pub(crate) fn is_vacant(folder: &Path) -> Result<bool, Failure> {
    let is_hidden = |entry: fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    match folder.read_dir() {
        Ok(mut entries) => Ok(entries.all(|entry| entry.is_ok_and(is_hidden))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(true),
        Err(error) => Err(unwritable(folder, &error)),
    }
}

/// Writes files by their paths in `folder`, which is made if need be.
///
/// All are written out before any takes its place, so a full disk changes nothing. A new folder
/// then appears in one step, with all that it holds.
pub(crate) fn save_all<'a>(
    folder: &Path,
    files: impl IntoIterator<Item = (&'a str, impl AsRef<[u8]>)>,
) -> Result<(), Failure> {
    let above = folder.parent().map_or(Ok(()), fs::create_dir_all);
    above.map_err(|error| unwritable(folder, &error))?;

    let mut drafts = BTreeMap::new();
    for (path, contents) in files {
        let path = folder.join(path);
        let is_missing = |it: &&Path| it.starts_with(folder) && !it.exists();
        let outermost = path.ancestors().take_while(is_missing).last().unwrap_or(&path);
        let draft = match drafts.entry(outermost.to_owned()) {
            Entry::Occupied(entry) => Ok(entry.into_mut()),
            Entry::Vacant(entry) => Draft::beside(outermost).map(|draft| entry.insert(draft)),
        };
        let written = draft.and_then(|draft| draft.write(&path, contents.as_ref()));
        written.map_err(|error| unwritable(&path, &error))?;
    }
    let commit =
        |(path, draft): (PathBuf, Draft)| draft.commit().map_err(|it| unwritable(&path, &it));
    drafts.into_iter().try_for_each(commit)
}

/// A file or a folder that waits, hidden, beside the place that it is to take.
struct Draft {
    /// The place as it was given, and with its links followed, so that a link stays a link.
    named: PathBuf,
    place: PathBuf,
    shelter: TempDir,
}

impl Draft {
    fn beside(named: &Path) -> io::Result<Self> {
        let place = named.canonicalize().unwrap_or_else(|_| named.to_owned());
        let shelter = TempDir::with_prefix_in(".scathe", place.parent().unwrap_or(&place))?;
        Ok(Self { named: named.to_owned(), place, shelter })
    }

    fn path(&self) -> PathBuf {
        self.shelter.path().join("draft")
    }

    /// Writes what is to be at `file`, which is its place or lies under that.
    fn write(&self, file: &Path, contents: &[u8]) -> io::Result<()> {
        let old = file.metadata().ok();
        if old.as_ref().is_some_and(|old| old.is_dir()) {
            return Err(ErrorKind::IsADirectory.into());
        }
        // Renaming would get round this, and some version control relies on it.
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        let mut path = self.path();
        path.extend(file.strip_prefix(&self.named).map_err(io::Error::other)?);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut draft = File::create_new(path)?;
        old.map(|old| draft.set_permissions(old.permissions())).transpose()?;
        draft.write_all(contents)?;
        draft.sync_all()
    }

    fn commit(self) -> io::Result<()> {
        fs::rename(self.path(), &self.place)
    }
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Failure {
    Failure::Misuse(format!("cannot open `{}`: {error}", path.display()))
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::Misuse(format!("cannot write `{}`: {error}", path.display()))
}
