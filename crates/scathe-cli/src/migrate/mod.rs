//! `scathe migrate`: writes each redirected key in a pack as it is called now.

mod renames;
mod saved;

use std::path::{Path, PathBuf};

use scathe::data::{Source, parse};
use scathe::{Extensions, Pack, Rules};
use serde_json::json;

use crate::console::{Console, Outcome, Status, counted};
use crate::files;
use renames::{Found, Rename, Renamer};
use saved::Saved;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The pack's folder. The packs that it depends on are read, and not changed
    pack: PathBuf,
    /// Change nothing, and fail if there is anything to change
    #[arg(long)]
    check: bool,
}

/// A file that names old keys.
struct Edit {
    path: String,
    renames: Vec<Rename>,
    bytes: Vec<u8>,
}

pub(crate) fn run(
    arguments: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    let folder = &arguments.pack;
    crate::load::require_folder(folder)?;
    let mut packs = Pack::read_with_dependencies([folder])?;
    let rules = Rules::from_packs_with(packs.clone(), extensions)?;
    let renamer = Renamer::new(&packs, &rules);

    let (mut edits, mut doubts) = (Vec::new(), Vec::new());
    for (path, bytes) in packs[0].visible_files().filter(|(path, _)| names_keys(path)) {
        let name = folder.join(path).display().to_string();
        // Scenarios are not loaded with the rules, and one that is not text must not be written back.
        Source::decode(&name, bytes)?;
        let (saved, mut found) = (Saved::new(bytes), Found::default());
        if let Some(node) = parse(&saved.source(&name))? {
            renamer.search(&node, &mut found);
        }
        doubts.extend(found.doubts);
        if !found.renames.is_empty() {
            let bytes = saved.edited(&found.renames);
            edits.push(Edit { path: path.to_owned(), renames: found.renames, bytes });
        }
    }

    let mut messages = Found::default();
    for (_, catalogue) in packs[0].sources("locales", "ftl") {
        renamer.search_catalogue(&catalogue?, &mut messages);
    }
    doubts.extend(messages.doubts);

    packs[0] =
        edits.iter().fold(packs[0].clone(), |pack, it| pack.with(&it.path, it.bytes.clone()));
    Rules::from_packs_with(packs, extensions).inspect_err(|_| {
        console.remark("nothing is changed, because the pack would not load:\n")
    })?;
    if !arguments.check {
        files::save_all(folder, edits.iter().map(|edit| (edit.path.as_str(), &edit.bytes)))?;
    }

    console.report(&doubts);
    let mut listed = Vec::new();
    for Rename { span, new } in edits.iter().flat_map(|edit| &edit.renames) {
        console.line(format_args!("{span}: {} -> {new}", span.text()));
        let (file, line, column) = (span.source().name(), span.line(), span.column());
        listed.push(
            json!({ "file": file, "line": line, "column": column, "old": span.text(), "new": new }),
        );
    }
    let verb = if arguments.check { "would rename" } else { "renamed" };
    let (keys, files) = (counted(listed.len(), "key"), counted(edits.len(), "file"));
    console.line(format_args!("{verb} {keys} in {files}"));
    console.json(&json!({ "renames": listed, "diagnostics": doubts }));
    Ok(Status::of(!arguments.check || edits.is_empty()))
}

/// The manifest is left out: its redirects go on serving saves and other packs.
fn names_keys(path: &str) -> bool {
    let is_ron = Path::new(path).extension().is_some_and(|it| it.eq_ignore_ascii_case("ron"));
    is_ron && (path.starts_with("data/") || path.starts_with("scenarios/"))
}
