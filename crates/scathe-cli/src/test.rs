//! `scathe test`: runs every scenario of packs.

use std::path::{Path, PathBuf};

use scathe::data::{Code, Span};
use scathe::{Diagnostic, Diagnostics, Extensions};
use serde::Serialize;

use crate::console::{Console, Outcome, Status};
use crate::load::{self, Check};
use crate::study::check_balance;
use crate::watch;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The packs' folders
    #[arg(required = true, value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// Also check that every tick, or in a village every hour, comes out the same after a rewind, and after a save and a load
    #[arg(long)]
    sync: bool,
    /// Run them again whenever a file of the packs is saved
    #[arg(long)]
    watch: bool,
}

#[derive(Default, Serialize)]
struct Report {
    passed: usize,
    failed: usize,
    scenarios: Vec<Tested>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Tested {
    file: String,
    passed: bool,
}

pub(crate) fn run(
    arguments: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    arguments.packs.iter().try_for_each(|folder| load::require_folder(folder))?;
    let once = |console: &mut Console<'_>| run_once(arguments, extensions, console);
    if arguments.watch { watch::watch(&arguments.packs, console, once) } else { once(console) }
}

fn run_once(arguments: &Arguments, extensions: &Extensions, console: &mut Console<'_>) -> Outcome {
    let check = if arguments.sync { Check::Sync } else { Check::Script };
    let (mut report, mut all_load, mut bare) = (Report::default(), true, Vec::new());
    for folder in &arguments.packs {
        let checked = load::checked(folder, extensions);
        all_load &= !checked.faults.has_errors();
        report.add(&checked.faults, console);
        if checked.scenarios.is_empty() && !checked.faults.has_errors() {
            bare.push(folder);
        }
        for (file, read) in checked.scenarios {
            let (passed, faults) = match read {
                Ok(scenario) => {
                    let own = scenario.faults(check);
                    let all: Diagnostics = own.into_iter().chain(check_balance(scenario)).collect();
                    (!all.has_errors(), all)
                }
                Err(faults) => (false, faults),
            };
            console.line(format_args!("{} {file}", if passed { "ok  " } else { "FAIL" }));
            report.add(&faults, console);
            *if passed { &mut report.passed } else { &mut report.failed } += 1;
            report.scenarios.push(Tested { file, passed });
        }
    }
    for folder in bare {
        report.add(&[no_scenarios(folder, report.scenarios.is_empty())], console);
    }
    console.line(format_args!("{} passed, {} failed", report.passed, report.failed));
    console.json(&report);
    Ok(Status::of(all_load && report.failed == 0 && report.passed > 0))
}

impl Report {
    fn add(&mut self, faults: &[Diagnostic], console: &mut Console<'_>) {
        console.report(faults);
        self.diagnostics.extend_from_slice(faults);
    }
}

/// It is a failure only if no pack has any.
fn no_scenarios(folder: &Path, is_failure: bool) -> Diagnostic {
    let span = Span::of_file(folder.display().to_string());
    let fault = if is_failure { Diagnostic::error } else { Diagnostic::warning };
    fault(Code::Pack, &span, "this pack has no scenarios")
        .help("add a `.ron` file under its `scenarios` folder")
}
