//! Sorts a pack's files by the registry they fill and the phase they apply in.

use crate::syntax::{Records, parse_records};
use crate::{Code, Diagnostic, Pack, Registries, Span, closest, hint};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Declare,
    Update,
    Final,
}

pub(super) struct DataFile {
    pub registry: usize,
    pub phase: Phase,
    pub records: Records,
}

pub(super) fn data_files(
    pack: &Pack,
    registries: &Registries,
    faults: &mut Vec<Diagnostic>,
) -> Vec<DataFile> {
    let folders = || registries.iter().filter(|r| r.in_files).map(|registry| registry.name);
    faults.extend(pack.stray_files().map(|path| stray_file(pack, path)));

    let mut files = Vec::new();
    let mut misnamed = Vec::new();
    for (path, source) in pack.sources("data", "ron") {
        let place = Span::of_file(pack.shown(&format!("data/{path}")));
        let Some((folder, _)) = path.split_once('/') else {
            let stem = path.split('.').next().unwrap_or(path);
            let fault =
                Diagnostic::error(Code::UnknownFolder, &place, "this file is in no registry");
            let meant = closest(stem, folders());
            faults.push(
                fault.help(format!("move it into `data/{}/`", meant.unwrap_or("<registry>"))),
            );
            files.extend(read(path, meant, source, registries, faults));
            continue;
        };
        // Files in a misspelt folder are still read, so that their keys are not reported missing.
        let meant = closest(folder, folders());
        if meant != Some(folder) && !misnamed.contains(&folder) {
            misnamed.push(folder);
            let message = format!("no registry reads the folder `data/{folder}`");
            let fault = Diagnostic::error(Code::UnknownFolder, &place, message);
            faults.push(fault.help(hint(folder, folders())));
        }
        files.extend(read(path, meant, source, registries, faults));
    }
    files
}

fn read(
    path: &str,
    registry: Option<&str>,
    source: Result<crate::Source, Diagnostic>,
    registries: &Registries,
    faults: &mut Vec<Diagnostic>,
) -> Option<DataFile> {
    let registry = registries.position(registry?)?;
    let phase = match path.to_lowercase() {
        path if path.ends_with(".update.ron") => Phase::Update,
        path if path.ends_with(".final.ron") => Phase::Final,
        _ => Phase::Declare,
    };
    // The fault holds the text as far as it could be decoded, which still shows its keys.
    let source = source.unwrap_or_else(|fault| {
        let partial = fault.span().source().clone();
        faults.push(fault);
        partial
    });
    Some(DataFile { registry, phase, records: parse_records(&source) })
}

fn stray_file(pack: &Pack, path: &str) -> Diagnostic {
    let place = Span::of_file(pack.shown(path));
    let folder = path.split_once('/').map_or("", |(folder, _)| folder);
    match closest(folder, ["data", "scenarios"]) {
        Some(meant) => Diagnostic::error(
            Code::UnknownFolder,
            &place,
            format!("a pack has no folder `{folder}`"),
        )
        .help(format!("did you mean `{meant}`?")),
        None => Diagnostic::warning(Code::UnknownFolder, &place, "nothing reads this file")
            .help("records go under `data/<registry>/`, and scenarios under `scenarios/`"),
    }
}
