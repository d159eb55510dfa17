//! Writing a file so that a reader, or a crash, finds either all that it held or all that it is to hold.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::console::Failure;

pub(crate) fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    replace(path, contents.as_ref()).map_err(|error| unwritable(path, &error))
}

/// Finds that a file cannot be written before the work for it is done. It changes none.
pub(crate) fn check(path: &Path) -> Result<(), Failure> {
    let opened = match path.exists() {
        true => File::options().append(true).open(path).map(drop),
        false => draft_beside(path).map(drop),
    };
    opened.map_err(|error| unwritable(path, &error))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    // A pipe or a device is written to, and so is a file that is protected, which then refuses.
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return fs::write(path, contents);
    }
    // A link stays a link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut draft = draft_beside(&path)?;
    draft.write_all(contents)?;
    old.map(|old| draft.as_file().set_permissions(old.permissions())).transpose()?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failed| failed.error)
}

/// It has the permissions of any new file, and not the private ones of a temporary one.
fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |path| File::create_new(path))
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::Misuse(format!("cannot write `{}`: {error}", path.display()))
}
