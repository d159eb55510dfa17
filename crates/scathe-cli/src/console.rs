//! Where results and diagnostics go, and how a command ends.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use scathe::{Diagnostic, Diagnostics};
use serde::Serialize;

/// How the command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Exit code 0.
    Success = 0,
    /// Exit code 1: the content or an expectation is at fault.
    Fault = 1,
    /// Exit code 2: the command was misused, or its results could not be written.
    Misuse = 2,
}

impl Status {
    pub(crate) fn of(is_success: bool) -> Self {
        if is_success { Self::Success } else { Self::Fault }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Why a command has no result.
pub(crate) enum Failure {
    Content(Diagnostics),
    Misuse(String),
}

impl From<Diagnostics> for Failure {
    fn from(faults: Diagnostics) -> Self {
        Self::Content(faults)
    }
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self::Content(fault.into())
    }
}

pub(crate) type Outcome = Result<Status, Failure>;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// One object on standard output
    Json,
}

/// The two streams. A failed write is reported at the end, so the files that were asked for are still written.
pub(crate) struct Console<'a> {
    format: Format,
    out: &'a mut dyn Write,
    err: &'a mut dyn Write,
    failed_write: Option<io::Error>,
}

impl<'a> Console<'a> {
    pub(crate) fn new(format: Format, out: &'a mut dyn Write, err: &'a mut dyn Write) -> Self {
        Self { format, out, err, failed_write: None }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if self.failed_write.is_none() {
            self.failed_write = write(self.out).err();
        }
    }

    /// Prints a result that is the same in every format.
    pub(crate) fn print(&mut self, line: impl Display) {
        self.write(|out| writeln!(out, "{line}"));
    }

    /// Prints a line of the result, if the format is text.
    pub(crate) fn line(&mut self, line: impl Display) {
        if !self.is_json() {
            self.print(line);
        }
    }

    /// Prints the whole result, if the format is JSON.
    pub(crate) fn json(&mut self, result: &impl Serialize) {
        if self.is_json() {
            self.write(|out| {
                serde_json::to_writer(&mut *out, result)?;
                writeln!(out)
            });
        }
    }

    /// Prints a line to standard error, after the results so far.
    pub(crate) fn remark(&mut self, line: impl Display) {
        self.write(|out| out.flush());
        // There is nowhere left to report a failure to report.
        let _ = writeln!(self.err, "{line}");
    }

    /// Prints diagnostics with their source lines.
    pub(crate) fn report(&mut self, faults: &[Diagnostic]) {
        faults.iter().for_each(|fault| self.remark(format_args!("{fault}\n")));
    }

    /// Ends with what the argument parser had to say, which may be the help that was asked for.
    pub(crate) fn finish_parsing(mut self, said: &clap::Error) -> Status {
        let text = said.to_string();
        if said.use_stderr() {
            self.remark(text.trim_end());
            return Status::Misuse;
        }
        self.line(text.trim_end());
        self.finish(Ok(Status::Success))
    }

    /// Whether results can no longer be written.
    pub(crate) fn is_closed(&self) -> bool {
        self.failed_write.is_some()
    }

    /// Reports why a command has no result, if it has none.
    pub(crate) fn conclude(&mut self, outcome: Outcome) -> Status {
        match outcome {
            Ok(status) => status,
            Err(Failure::Content(diagnostics)) => {
                self.report(&diagnostics);
                self.json(&serde_json::json!({ "diagnostics": diagnostics }));
                Status::Fault
            }
            Err(Failure::Misuse(message)) => {
                self.remark(format_args!("error: {message}"));
                Status::Misuse
            }
        }
    }

    pub(crate) fn finish(mut self, outcome: Outcome) -> Status {
        let status = self.conclude(outcome);
        self.write(|out| out.flush());
        match self.failed_write.take() {
            Some(error) => {
                let _ = writeln!(self.err, "error: cannot write the results: {error}");
                Status::Misuse
            }
            None => status,
        }
    }
}

/// `1 error`, `2 errors`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
