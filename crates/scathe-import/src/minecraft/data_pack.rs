//! Finding and reading the files of a data pack.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read as _;
use std::path::{Path, PathBuf};

use scathe_data::{Code, Diagnostic, Source, Span, closest};
use walkdir::WalkDir;

use super::{Key, Reader};
use crate::Read;
use crate::json::Json;

/// The folders of a namespace, as they are called since 1.21 and as they were before.
const TABLES: [&str; 2] = ["loot_table", "loot_tables"];
const ITEM_TAGS: [&str; 2] = ["tags/item", "tags/items"];

const NOT_A_KEY: &str = "name it with lower-case letters, digits and `_-.`, followed by `.json`";

/// One more than a [`Source`] takes, so that it can refuse a larger file that was not read whole.
const MOST_BYTES: u64 = (32 << 20) + 1;

/// The file of each key.
pub(super) struct DataPack {
    pub tables: BTreeMap<Key, PathBuf>,
    pub item_tags: BTreeMap<Key, PathBuf>,
}

impl DataPack {
    pub(super) fn find(folder: &Path, warnings: &mut Vec<Diagnostic>) -> Read<Self> {
        let inner = folder.join("data");
        let data = if inner.is_dir() { &inner } else { folder };
        warnings.extend(misspelt_folders(data)?);
        let tables = files(data, TABLES, warnings)?;
        if tables.is_empty() {
            let fault =
                Diagnostic::error(Code::Io, &place(folder), "there are no loot tables here");
            return Err(fault.help("give the folder that holds `<namespace>/loot_table/`"));
        }
        Ok(Self { tables, item_tags: files(data, ITEM_TAGS, warnings)? })
    }
}

fn place(path: &Path) -> Span {
    Span::of_file(path.display().to_string())
}

fn unreadable(path: &Path, error: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Code::Io, &place(path), format!("cannot read this: {error}"))
}

/// Everything below `folder` to this depth that is not hidden, in order of name.
fn walk(folder: &Path, depth: usize) -> Read<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true);
    let entries = walk.sort_by_file_name().into_iter();
    entries
        .filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        .map(|entry| entry.map(walkdir::DirEntry::into_path))
        .collect::<Result<_, _>>()
        .map_err(|error| {
            let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
            unreadable(error.path().unwrap_or(folder), &cause)
        })
}

/// A namespace has many folders that are not read, so only those that are nearly right get a warning.
fn misspelt_folders(data: &Path) -> Read<Vec<Diagnostic>> {
    let mut warnings = Vec::new();
    for namespace in walk(data, 1)?.iter().filter(|it| it.is_dir()) {
        let read = || TABLES.into_iter().chain(ITEM_TAGS);
        for folder in walk(namespace, 2)?.iter().filter(|it| it.is_dir()) {
            let steps = folder.strip_prefix(namespace).unwrap_or(folder);
            let name = steps.to_string_lossy().replace('\\', "/");
            let peers = read().filter(|it| it.contains('/') == name.contains('/'));
            // Where case is ignored, as on Windows, a folder in capitals is read as it is.
            let is_read = |it: &str| it.eq_ignore_ascii_case(&name) && namespace.join(it).is_dir();
            if let Some(meant) = closest(&name, peers).filter(|it| !is_read(it)) {
                let warning = Diagnostic::warning(
                    Code::UnknownFolder,
                    &place(folder),
                    "this folder is left out",
                );
                warnings.push(warning.help(format!("did you mean `{meant}`?")));
            }
        }
    }
    Ok(warnings)
}

fn files(
    data: &Path,
    folders: [&str; 2],
    warnings: &mut Vec<Diagnostic>,
) -> Read<BTreeMap<Key, PathBuf>> {
    let mut found = BTreeMap::<Key, PathBuf>::new();
    for namespace in walk(data, 1)? {
        for folder in folders.iter().map(|it| namespace.join(it)).filter(|it| it.is_dir()) {
            for file in walk(&folder, usize::MAX)?.into_iter().filter(|it| it.is_file()) {
                let (code, reason) = match key_of(&namespace, &folder, &file, warnings) {
                    None => (Code::BadKey, NOT_A_KEY.to_owned()),
                    Some(key) if found.contains_key(&key) => {
                        (Code::Duplicate, format!("{} is `{key}` too", found[&key].display()))
                    }
                    Some(key) => {
                        found.insert(key, file);
                        continue;
                    }
                };
                let warning = Diagnostic::warning(code, &place(&file), "this file is left out");
                warnings.push(warning.help(reason));
            }
        }
    }
    Ok(found)
}

fn key_of(
    namespace: &Path,
    folder: &Path,
    file: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Option<Key> {
    let steps = file.strip_prefix(folder).ok()?.iter().map(|step| step.to_str());
    let name = steps.collect::<Option<Vec<_>>>()?.join("/");
    let (name, _) = name.rsplit_once('.').filter(|(_, end)| end.eq_ignore_ascii_case("json"))?;
    let key = format!("{}:{name}", namespace.file_name()?.to_str()?);
    Key::parse(&key, &place(file), warnings).ok()
}

pub(super) fn read(file: &Path) -> Read<Json> {
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|open| open.take(MOST_BYTES).read_to_end(&mut bytes))
        .map_err(|error| unreadable(file, &error))?;
    Json::parse(&Source::decode(file.display().to_string(), &bytes)?)
}

impl Reader<'_> {
    /// The items in the tag that is named at `span`, and in the tags that it lists.
    pub(super) fn members(&mut self, tag: &Key, span: &Span) -> Read<BTreeSet<Key>> {
        let (mut items, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut waiting = vec![(tag.clone(), span.clone())];
        while let Some((tag, span)) = waiting.pop() {
            let Some(file) = self.data.item_tags.get(&tag) else {
                let message = format!("the item tag `{tag}` is not in this data pack");
                let instead = "it gives no items; add its file and import again";
                self.warn(Code::UnknownKey, &span, message, instead);
                continue;
            };
            if !seen.insert(tag) {
                continue;
            }
            for value in read(file)?.object()?.require("values")?.list()? {
                let value = value.object().map_or(Ok(value), |mut long| long.require("id"))?;
                let (text, span) = (value.text()?, value.span());
                let written = text.strip_prefix('#');
                let key = Key::parse(written.unwrap_or(&text), span, &mut self.findings.faults)?;
                match written {
                    Some(_) => waiting.push((key, span.clone())),
                    None => drop(items.insert(key)),
                }
            }
        }
        Ok(items)
    }
}
