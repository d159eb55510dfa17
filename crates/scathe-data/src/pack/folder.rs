//! Reads packs from the file system.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Pack, has_extension, is_manifest};
use crate::syntax::MAX_FILE_BYTES;
use crate::{Code, Diagnostic, Span};

/// What is read. Some editors add `.txt` unseen, and loading warns of such a file.
const EXTENSIONS: [&str; 4] = ["ron", "ftl", "ron.txt", "ftl.txt"];

impl Pack {
    /// Reads the `.ron` and `.ftl` files of the pack in `folder`.
    ///
    /// # Errors
    /// If the folder or one of those files cannot be read, or the folder has no `pack.ron`.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let folder = folder.as_ref();
        let mut pack = Self::new(folder.display().to_string());
        let mut entries = folder.read_dir().map_err(|error| unreadable(folder, &error))?.flatten();
        if !entries.any(|entry| is_manifest(&entry.file_name().to_string_lossy())) {
            let fault = pack.no_manifest();
            return Err(match folder.join("pack.ron.txt").is_file() {
                true => fault.help("take `.txt` off the end of `pack.ron.txt`"),
                false => fault,
            });
        }

        let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        for entry in
            walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        {
            let entry = match entry {
                Ok(entry) => entry,
                // Editors leave dangling links as hidden lock files.
                Err(error) if error.path().is_some_and(is_hidden_entry) => continue,
                Err(error) if error.path().is_some_and(|it| !may_be_content(folder, it)) => {
                    continue;
                }
                Err(error) => return Err(unreadable(error.path().unwrap_or(folder), &error)),
            };
            let path = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy();
            if entry.file_type().is_file() && EXTENSIONS.iter().any(|e| has_extension(&path, e)) {
                pack = pack.with(&path, read_bounded(entry.path())?);
            }
        }
        Ok(pack)
    }

    /// Reads the packs in `folders`, and any they depend on from the folders beside them.
    ///
    /// A dependency that is not among `folders` is looked for in a sibling folder named after its
    /// id. One that is not there either is left for loading to report.
    ///
    /// # Errors
    /// As [`Pack::read`].
    pub fn read_with_dependencies(
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Vec<Self>, Diagnostic> {
        let mut folders: Vec<PathBuf> = folders.into_iter().map(|f| f.as_ref().into()).collect();
        let mut packs = folders.iter().map(Self::read).collect::<Result<Vec<_>, _>>()?;
        let mut known: Vec<String> =
            packs.iter().filter_map(|pack| Some(pack.manifest().ok()?.id().to_owned())).collect();
        let mut next = 0;
        while let Some(pack) = packs.get(next) {
            let manifest = pack.manifest();
            for id in manifest.iter().flat_map(|manifest| manifest.dependencies()) {
                let sibling = beside(&folders[next], id);
                if !known.iter().any(|known| known == id) && sibling.is_dir() {
                    known.push(id.to_owned());
                    packs.push(Self::read(&sibling)?);
                    folders.push(sibling);
                }
            }
            next += 1;
        }
        Ok(packs)
    }
}

fn beside(folder: &Path, name: &str) -> PathBuf {
    // A folder written as `.` or `..` has no name to replace.
    match folder.file_name() {
        Some(_) => folder.with_file_name(name),
        None => folder.join("..").join(name),
    }
}

fn is_hidden_entry(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'))
}

/// Reads one byte past the limit at most, which is enough for decoding to refuse the file.
fn read_bounded(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    Ok(bytes)
}

fn unreadable(path: &Path, error: &dyn std::error::Error) -> Diagnostic {
    let path = path.display().to_string();
    Diagnostic::error(Code::Io, &Span::of_file(&path), format!("cannot read `{path}`: {error}"))
        .help("check the path, and that you may read it")
}

/// Whether loading would read `path`, or anything under it, in the pack in `folder`.
fn may_be_content(folder: &Path, path: &Path) -> bool {
    let is_top = |top: &OsStr| {
        ["pack.ron", "data", "locales", "scenarios"].iter().any(|it| top.eq_ignore_ascii_case(it))
    };
    path.strip_prefix(folder).ok().and_then(|below| below.iter().next()).is_none_or(is_top)
}
