//! Finding the files of packs in an asset source.

use std::path::{Path, PathBuf};

use bevy_asset::io::{AssetReaderError, ErasedAssetReader, Reader};
use bevy_asset::{AssetPath, AssetServer};
use bevy_tasks::futures_lite::StreamExt;
use scathe::data::{Code, Span};
use scathe::{Diagnostic, Pack};

/// What is read. Some editors add `.txt` unseen, and loading warns of such a file.
const ENDINGS: [&str; 3] = [".ron", ".ftl", ".ron.txt"];

/// A pack with more files and folders than this is taken to link to itself.
const MOST_ENTRIES: usize = 100_000;

/// One pack's folder, and the paths of its files below it, in order.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Listing {
    pub folder: AssetPath<'static>,
    pub files: Vec<PathBuf>,
}

/// Something that could not be read, and why.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Unreadable {
    path: String,
    why: String,
}

impl Unreadable {
    pub(super) fn new(path: &AssetPath, why: impl ToString) -> Self {
        Self { path: path.to_string(), why: why.to_string() }
    }

    pub(super) fn diagnostic(&self) -> Diagnostic {
        let Self { path, why } = self;
        Diagnostic::error(Code::Io, &Span::of_file(path), format!("cannot read `{path}`: {why}"))
            .help(
                "name a pack's folder from the root of the assets, in a source that lists folders",
            )
    }
}

/// Lists `folders`, and the folders beside them that are named after packs which they depend on.
pub(super) async fn list(
    server: AssetServer,
    mut folders: Vec<AssetPath<'static>>,
    in_memory: Vec<String>,
) -> Result<Vec<Listing>, Unreadable> {
    let (mut listings, mut known, mut wanted) = (Vec::new(), in_memory, Vec::new());
    while !folders.is_empty() {
        for folder in std::mem::take(&mut folders) {
            let reader = reader(&server, &folder)?;
            let files = walk(reader, folder.path()).await;
            let files = files.map_err(|why| Unreadable::new(&folder, why))?;
            // A manifest that cannot be read is left for loading to report.
            if let Some(manifest) = manifest(reader, folder.path()).await {
                known.push(manifest.id().to_owned());
                wanted.extend(manifest.dependencies().map(|id| (id.to_owned(), folder.clone())));
            }
            listings.push(Listing { folder, files });
        }
        for (id, by) in std::mem::take(&mut wanted) {
            let sibling = at(&by, by.path().with_file_name(&id));
            let is_there = reader(&server, &by)?.is_directory(sibling.path()).await == Ok(true);
            if is_there && !known.contains(&id) {
                known.push(id);
                folders.push(sibling);
            }
        }
    }
    Ok(listings)
}

/// `path` in the source of `beside`. It is not parsed, since a file's name may hold a `#`.
pub(super) fn at(beside: &AssetPath, path: PathBuf) -> AssetPath<'static> {
    AssetPath::from_path_buf(path).with_source(beside.source().clone_owned())
}

fn reader<'a>(
    server: &'a AssetServer,
    folder: &AssetPath,
) -> Result<&'a dyn ErasedAssetReader, Unreadable> {
    let source = server.get_source(folder.source().clone_owned());
    Ok(source.map_err(|why| Unreadable::new(folder, why))?.reader())
}

async fn walk(
    reader: &dyn ErasedAssetReader,
    root: &Path,
) -> Result<Vec<PathBuf>, AssetReaderError> {
    let (mut files, mut folders, mut entries) = (Vec::new(), vec![root.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        let mut paths = reader.read_directory(&folder).await?;
        while let Some(path) = paths.next().await {
            entries += 1;
            if entries > MOST_ENTRIES {
                let why = format!("it has over {MOST_ENTRIES} files and folders");
                return Err(std::io::Error::other(why).into());
            }
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            if name.starts_with('.') {
                continue;
            } else if ENDINGS.iter().any(|ending| name.ends_with(ending)) {
                files.push(path.strip_prefix(root).unwrap_or(&path).to_owned());
            } else if reader.is_directory(&path).await == Ok(true) {
                // An editor's scratch file may be gone by now, which is no fault.
                folders.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

async fn manifest(reader: &dyn ErasedAssetReader, folder: &Path) -> Option<scathe::data::Manifest> {
    let (path, mut bytes) = (folder.join("pack.ron"), Vec::new());
    reader.read(&path).await.ok()?.read_to_end(&mut bytes).await.ok()?;
    Pack::new("").with("pack.ron", bytes).manifest().ok()
}
