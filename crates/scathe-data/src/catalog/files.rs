//! Sorts the files of packs by the registry they fill and the phase they apply in.

use std::collections::BTreeSet;

use crate::pack::{has_extension, is_manifest};
use crate::syntax::{Records, apparent_keys, parse_records};
use crate::{Code, Diagnostic, Node, Pack, Registries, Shape, Source, Span, closest, hint};

/// The most records and patches in the packs of one load.
const MAX_RECORDS: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Declare,
    Update,
    Final,
}

impl Phase {
    fn of(path: &str) -> Self {
        if has_extension(path, "update.ron") {
            Self::Update
        } else if has_extension(path, "final.ron") {
            Self::Final
        } else {
            Self::Declare
        }
    }
}

pub(super) struct DataFile {
    pub registry: usize,
    pub phase: Phase,
    pub records: Records,
}

pub(super) struct Sorter<'a> {
    registries: &'a Registries,
    faults: &'a mut Vec<Diagnostic>,
    files: Vec<DataFile>,
    misplaced: Vec<String>,
    /// How many more records may come.
    room: usize,
}

impl<'a> Sorter<'a> {
    pub(super) fn new(registries: &'a Registries, faults: &'a mut Vec<Diagnostic>) -> Self {
        Self { registries, faults, files: Vec::new(), misplaced: Vec::new(), room: MAX_RECORDS }
    }

    /// The files, and the keys of records in the wrong place. Those that name such a key are not
    /// blamed for it.
    pub(super) fn finish(self) -> (Vec<DataFile>, Vec<String>) {
        (self.files, self.misplaced)
    }

    /// Fails at the first record that is past the limit, and parses no file after that.
    pub(super) fn add(&mut self, pack: &Pack) -> Result<(), Diagnostic> {
        let mut reported = BTreeSet::new();
        for (path, bytes) in pack.visible_files() {
            let place = || Span::of_file(pack.shown(path));
            if has_extension(path, "ron.txt") || has_extension(path, "ftl.txt") {
                let fault = Diagnostic::warning(Code::UnknownFolder, &place(), UNREAD);
                self.faults.push(fault.help("take `.txt` off the end of its name"));
            }
            if has_extension(path, "ftl") && !path.starts_with("locales/") {
                let fault = Diagnostic::warning(Code::UnknownFolder, &place(), UNREAD);
                self.faults.push(fault.help("catalogues go under `locales/<language>/`"));
            }
            if !has_extension(path, "ron") || is_manifest(path) || path.starts_with("scenarios/") {
                continue;
            }
            let source = || Source::decode(pack.shown(path), bytes);
            if let Some(registry) = self.registry_of(path) {
                self.read(registry, Phase::of(path), source())?;
            } else if let Some((message, help)) = self.misplacement(path) {
                self.misplaced.extend(apparent_keys(readable(&source()).text()));
                if reported.insert(message.clone()) {
                    let fault = Diagnostic::error(Code::UnknownFolder, &place(), message);
                    self.faults.push(fault.help(help));
                }
            } else {
                let help = "records go under `data/<registry>/`, and scenarios under `scenarios/`";
                self.faults
                    .push(Diagnostic::warning(Code::UnknownFolder, &place(), UNREAD).help(help));
            }
        }
        Ok(())
    }

    fn folders(&self) -> impl Iterator<Item = &'static str> {
        self.registries.iter().filter(|registry| registry.in_files).map(|registry| registry.name)
    }

    fn registry_of(&self, path: &str) -> Option<usize> {
        let (folder, _) = path.strip_prefix("data/")?.split_once('/')?;
        self.registries.position(folder).filter(|&at| self.registries[at].in_files)
    }

    /// What is wrong with the place of a file that was plainly meant to be read, and the fix.
    fn misplacement(&self, path: &str) -> Option<(String, String)> {
        let (folder, below) = path.split_once('/')?;
        if folder != "data" {
            let help = match closest(folder, ["data", "scenarios"]) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("move it to `data/{}`", self.folders().find(|&f| f == folder)?),
            };
            return Some((format!("a pack has no folder `{folder}`"), help));
        }
        Some(match below.split_once('/') {
            Some((name, _)) => {
                (format!("no registry reads the folder `data/{name}`"), hint(name, self.folders()))
            }
            None => {
                let meant = closest(below.split('.').next()?, self.folders());
                let help = format!("move it into `data/{}/`", meant.unwrap_or("<registry>"));
                (format!("`{below}` is in no registry"), help)
            }
        })
    }

    fn read(
        &mut self,
        registry: usize,
        phase: Phase,
        source: Result<Source, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut records = parse_records(readable(&source));
        if let Err(fault) = source {
            // What could not be decoded is likely to be the syntax error too.
            records.faults = vec![fault];
        }
        if let Some(extra) = records.nodes.get(self.room) {
            let message = format!("these packs hold more than {MAX_RECORDS} records and patches");
            return Err(Diagnostic::error(Code::Limit, &extra.span, message)
                .help("load fewer packs at once, or remove records that nothing uses"));
        }
        self.room -= records.nodes.len();
        records.nodes.retain(|node| self.belongs(node, registry));
        self.files.push(DataFile { registry, phase, records });
        Ok(())
    }

    /// Reports a record that bears the name of another registry's records.
    fn belongs(&mut self, node: &Node, registry: usize) -> bool {
        let holds = |shape| matches!(shape, Shape::Record(record) if node.is_named(record.name));
        let here = &self.registries[registry];
        let Some(name) = node.name().filter(|_| !holds((here.shape)())) else { return true };
        let Some(home) = self.registries.iter().find(|r| r.in_files && holds((r.shape)())) else {
            return true;
        };
        let message = format!("`data/{}` holds no `{}`", here.name, name.text);
        let help = format!("move this record to `data/{}/`", home.name);
        self.faults.push(Diagnostic::error(Code::WrongType, &name.span, message).help(help));
        self.misplaced.extend(node.field("id").and_then(Node::as_str).map(str::to_owned));
        false
    }
}

const UNREAD: &str = "nothing reads this file";

/// A file's text as far as it could be decoded, which still shows its keys.
fn readable(source: &Result<Source, Diagnostic>) -> &Source {
    source.as_ref().unwrap_or_else(|fault| fault.span().source())
}
