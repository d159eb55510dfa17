//! Packs: their files, their manifests, the order they load in, and how one edits another.

#[cfg(feature = "fs")]
mod folder;
mod manifest;
mod patch;

use std::collections::BTreeMap;

pub use manifest::{Manifest, PACK_FORMAT};
pub(crate) use manifest::{load_order, redirects};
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
        self.files.insert(path.replace('\\', "/"), contents.into());
        self
    }

    /// The folder that diagnostics show its files under.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// The files below `folder` whose names end in `.extension`, in any case, in order of path.
    ///
    /// Each comes with its path below `folder`. Hidden files and folders are left out.
    pub fn sources<'a>(
        &'a self,
        folder: &'a str,
        extension: &'a str,
    ) -> impl Iterator<Item = (&'a str, Result<Source, Diagnostic>)> {
        self.files.iter().filter_map(move |(path, bytes)| {
            let below = path.strip_prefix(folder)?.strip_prefix('/')?;
            let wanted = has_extension(below, extension) && !is_hidden(below);
            wanted.then(|| (below, Source::decode(self.shown(path), bytes)))
        })
    }

    /// The RON files that lie outside `data/` and `scenarios/`, where nothing reads them.
    pub(crate) fn stray_files(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str).filter(|path| {
            let expected = path.starts_with("data/") || path.starts_with("scenarios/");
            has_extension(path, "ron") && !is_hidden(path) && !expected && !is_manifest(path)
        })
    }

    pub(crate) fn shown(&self, path: &str) -> String {
        match self.root.trim_end_matches(['/', '\\']) {
            "" | "." => path.to_owned(),
            root => format!("{root}/{path}"),
        }
    }
}

fn is_manifest(path: &str) -> bool {
    path.eq_ignore_ascii_case("pack.ron")
}

fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
}

fn is_hidden(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with('.'))
}
