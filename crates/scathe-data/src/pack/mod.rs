//! Packs: their files, their manifests, the order they load in, and how one edits another.

#[cfg(feature = "fs")]
mod folder;
mod index;
mod manifest;
mod order;
mod patch;
mod place;

use std::collections::BTreeMap;

pub use manifest::{Manifest, PACK_FORMAT};
pub(crate) use order::{load_order, redirects};
pub(crate) use patch::{Lists, Patcher};

use crate::{Diagnostic, Source};

/// The files of one pack, in memory.
#[derive(Clone, Debug)]
pub struct Pack {
    root: String,
    files: BTreeMap<String, Vec<u8>>,
}

impl Pack {
    /// An empty pack. Diagnostics show its files under the folder `root`.
    pub fn new(root: impl Into<String>) -> Self {
        Self { root: root.into(), files: BTreeMap::new() }
    }

    /// Adds or replaces the file at `path`, which is relative to the pack, such as `pack.ron`.
    #[must_use]
    pub fn with(mut self, path: &str, contents: impl Into<Vec<u8>>) -> Self {
        let path = path.replace('\\', "/");
        self.files.insert(path.trim_start_matches("./").to_owned(), contents.into());
        self
    }

    /// The folder that diagnostics show its files under.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// The files below `folder` whose names end in `.extension`, in any case, in order of path.
    ///
    /// Each comes with its path below `folder`. Hidden files and folders are left out, and
    /// one that is not text, or is too large, comes as its fault.
    pub fn sources<'a>(
        &'a self,
        folder: &'a str,
        extension: &'a str,
    ) -> impl Iterator<Item = (&'a str, Result<Source, Diagnostic>)> {
        self.visible_files().filter_map(move |(path, bytes)| {
            let below = path.strip_prefix(folder)?.strip_prefix('/')?;
            has_extension(below, extension)
                .then(|| (below, Source::decode(self.shown(path), bytes)))
        })
    }

    /// The path and contents of every file that is not hidden, in order of path.
    pub fn visible_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let files = self.files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()));
        files.filter(|(path, _)| !is_hidden(path))
    }

    pub(crate) fn shown(&self, path: &str) -> String {
        match self.root.trim_end_matches(['/', '\\']) {
            "" | "." => path.to_owned(),
            root => format!("{root}/{path}"),
        }
    }
}

pub(crate) fn is_manifest(path: &str) -> bool {
    path.eq_ignore_ascii_case("pack.ron")
}

/// Whether `path` ends in `.extension`, in any case. The extension may hold dots.
pub(crate) fn has_extension(path: &str, extension: &str) -> bool {
    let end = path.len().checked_sub(extension.len() + 1).and_then(|dot| path.get(dot..));
    end.and_then(|end| end.strip_prefix('.')).is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn is_hidden(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with('.'))
}
