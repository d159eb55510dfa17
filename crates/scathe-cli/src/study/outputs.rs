//! Where a report goes.

use std::path::PathBuf;

use scathe::lab::Report;

use crate::console::{Console, Failure, Outcome, Status};
use crate::files;

#[derive(clap::Args)]
pub(super) struct Outputs {
    /// Also write the report to this file, as a page with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write every measure to this file, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

impl Outputs {
    /// Finds a file that cannot be written before the runs are played. It empties none.
    pub(super) fn check(&self, inputs: &[PathBuf]) -> Result<(), Failure> {
        files::check(self.html.iter().chain(&self.csv), inputs)
    }

    pub(super) fn give(&self, report: &Report, console: &mut Console<'_>) -> Outcome {
        console.line(report);
        console.json(report);
        self.html.iter().try_for_each(|path| files::save(path, report.html()))?;
        self.csv.iter().try_for_each(|path| files::save(path, report.csv()))?;
        Ok(Status::Success)
    }
}
