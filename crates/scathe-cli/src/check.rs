//! `scathe check`: every fault in packs and their scenarios.

use std::path::PathBuf;

use scathe::data::Severity;
use scathe::{Diagnostics, Extensions};

use crate::console::{Console, Outcome, Status, counted};
use crate::load;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The packs' folders
    #[arg(required = true, value_name = "PACK")]
    packs: Vec<PathBuf>,
}

pub(crate) fn run(
    arguments: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    arguments.packs.iter().try_for_each(|folder| load::require_folder(folder))?;
    let (mut faults, mut scenarios) = (Vec::new(), 0);
    for folder in &arguments.packs {
        let checked = load::checked(folder, extensions);
        scenarios += checked.scenarios.len();
        faults.extend(checked.faults);
        faults.extend(checked.scenarios.into_iter().filter_map(|(_, read)| read.err()).flatten());
    }
    let diagnostics: Diagnostics = faults.into_iter().collect();
    let errors = diagnostics.iter().filter(|fault| fault.severity() == Severity::Error).count();

    console.report(&diagnostics);
    console.line(format_args!(
        "checked {} and {}: {}, {}",
        counted(arguments.packs.len(), "pack"),
        counted(scenarios, "scenario"),
        counted(errors, "error"),
        counted(diagnostics.len() - errors, "warning"),
    ));
    console.json(&serde_json::json!({ "diagnostics": diagnostics }));
    Ok(Status::of(errors == 0))
}
