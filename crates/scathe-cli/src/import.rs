//! `scathe import`: another game's content as a pack.

use std::path::PathBuf;

use crate::console::{Console, Failure, Outcome, Status, counted};
use crate::files;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    game: Game,
}

#[derive(clap::Subcommand)]
enum Game {
    /// Convert the loot tables of a Minecraft data pack, keeping their keys
    Minecraft {
        /// The data pack's folder, or the `data` folder in it
        data_dir: PathBuf,
        /// The folder to write the pack to
        #[arg(long, value_name = "PACK")]
        out: PathBuf,
        /// Write to a folder that is not empty, replacing files of the same names
        #[arg(long)]
        force: bool,
    },
}

pub(crate) fn run(arguments: &Arguments, console: &mut Console<'_>) -> Outcome {
    let Game::Minecraft { data_dir, out, force } = &arguments.game;
    if !data_dir.is_dir() {
        let message = format!("`{}` is not a folder; unzip a data pack first", data_dir.display());
        return Err(Failure::Misuse(message));
    }
    let import = scathe_import::minecraft(data_dir)?;
    if !force && !files::is_vacant(out)? {
        let message = format!("{} is not empty; use --force to write there", out.display());
        return Err(Failure::Misuse(message));
    }
    files::save_all(out, import.files())?;

    console.report(import.warnings());
    console.line(format_args!(
        "wrote {} to {}, with {}",
        counted(import.tables(), "loot table"),
        out.display(),
        counted(import.warnings().len(), "warning"),
    ));
    console
        .json(&serde_json::json!({ "tables": import.tables(), "diagnostics": import.warnings() }));
    Ok(Status::Success)
}
