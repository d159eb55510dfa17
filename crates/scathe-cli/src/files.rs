//! Reading files, and writing them so that a reader, or a crash, finds each one whole.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::console::Failure;

/// Names for whichever file a stream of the command's own has been sent to.
const STREAMS: [&str; 3] = ["/dev/stdout", "/dev/stderr", "/dev/fd"];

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

/// Finds that outputs cannot be written, or would destroy something, before the work for them is done.
pub(crate) fn check<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: &[PathBuf],
) -> Result<(), Failure> {
    let mut taken: Vec<_> = inputs.iter().map(|path| identity(path)).collect();
    for path in outputs {
        // Opening a pipe would end its reader's wait.
        if path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
            continue;
        }
        let place = identity(path);
        let is_content =
            |it: &OsStr| it.eq_ignore_ascii_case("ron") || it.eq_ignore_ascii_case("ftl");
        let is_stream = STREAMS.iter().any(|stream| path.starts_with(stream));
        let checked = if taken.contains(&place) || is_stream {
            Err(io::Error::other("this command already uses that file"))
        } else if place.extension().is_some_and(is_content) {
            Err(io::Error::other("that is a name for a file of content"))
        } else if path.exists() {
            File::options().append(true).open(path).map(drop)
        } else {
            Draft::beside(path).map(drop)
        };
        checked.map_err(|error| unwritable(path, &error))?;
        taken.push(place);
    }
    Ok(())
}

/// A path that is the same however a file is named, whether or not it exists yet.
fn identity(path: &Path) -> PathBuf {
    let in_its_folder =
        || Some(path.parent()?.join(".").canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| path.to_owned())
}

/// Whether a folder is missing, or holds only hidden entries such as a repository's.
pub(crate) fn is_vacant(folder: &Path) -> Result<bool, Failure> {
    let is_hidden = |entry: fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    // Making a missing folder that the path climbs out of again could bring a full one to light.
    let climbs = folder.ancestors().any(|it| it.ends_with("..") && !it.exists());
    match folder.read_dir() {
        Ok(mut entries) => Ok(entries.all(|entry| entry.is_ok_and(is_hidden))),
        Err(error) if error.kind() == ErrorKind::NotFound && !climbs => Ok(true),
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
