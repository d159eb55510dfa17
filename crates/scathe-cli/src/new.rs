//! `scathe new`: writes a small pack to start from.

use std::path::PathBuf;

use crate::console::{Console, Failure, Outcome, Status};
use crate::files;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A folder that is empty or does not exist yet. The pack is named after it
    dir: PathBuf,
}

/// What the template calls itself, and the id of a pack whose folder's name makes none.
const PLACEHOLDER: &str = "my_pack";

/// Leaves room in a key for a record's name.
const LONGEST_ID: usize = 64;

macro_rules! template {
    ($($path:literal,)*) => {
        [$(($path, include_str!(concat!("../template/", $path)))),*]
    };
}

const FILES: [(&str, &str); 6] = template![
    "pack.ron",
    "data/abilities/strike.ron",
    "data/archetypes/fighters.ron",
    "data/damage_types/cut.ron",
    "data/effects/bleeding.ron",
    "scenarios/strike.ron",
];

pub(crate) fn run(arguments: &Arguments, console: &mut Console<'_>) -> Outcome {
    let (dir, shown) = (&arguments.dir, arguments.dir.display());
    if !files::is_vacant(dir)? {
        return Err(Failure::Misuse(format!(
            "cannot write a pack to `{shown}`: the folder is not empty"
        )));
    }
    let real = dir.canonicalize().unwrap_or_else(|_| dir.clone());
    let id = id_for(&real.file_name().unwrap_or_default().to_string_lossy());
    files::save_all(dir, FILES.map(|(path, text)| (path, text.replace(PLACEHOLDER, &id))))?;
    console.line(format_args!("wrote the pack `{id}` to {shown}; to play its scenario:"));
    let scenario = dir.join("scenarios/strike.ron").display().to_string();
    // Only a NUL cannot be quoted, and no path that was written to has one.
    console.line(format_args!("  scathe run {}", shlex::try_quote(&scenario).unwrap_or_default()));
    console.json(&serde_json::json!({ "id": id, "files": FILES.map(|(path, _)| path) }));
    Ok(Status::Success)
}

/// The letters, digits and dashes of a folder's name, as a namespace that no built-in key has.
fn id_for(folder: &str) -> String {
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let mut id = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase();
    id.truncate(LONGEST_ID);
    match id.as_str() {
        "" => PLACEHOLDER.to_owned(),
        // A word with some of its letters left out is no name.
        _ if folder.contains(|c: char| c.is_alphabetic() && !c.is_ascii()) => {
            PLACEHOLDER.to_owned()
        }
        "core" | "manifold" | "manifold-gameplay" => format!("my_{id}"),
        _ => id,
    }
}
