//! The commands that play many runs, and the options that they share.

pub(crate) mod compare;
mod drafts;
pub(crate) mod merge;
mod outputs;
pub(crate) mod sim;
pub(crate) mod sweep;
pub(crate) mod weights;
mod workers;

use std::num::NonZeroUsize;

use scathe::Diagnostics;
use scathe::lab::{MAX_RUNS, MAX_VARIANTS, Slice, Study, StudyError, Tallies, Trial};

pub(crate) use drafts::Edits;
use outputs::Outputs;
use workers::Workers;

use crate::console::{Console, Failure, Outcome, Status};

/// How many runs to play if neither the command nor the scenario says.
const USUAL_RUNS: u64 = 1000;

/// How many to play before the error is first looked at, and at most if nobody says.
const ERROR_RUNS: (u64, u64) = (200, 1_000_000);

const MAX_THREADS: i64 = 1024;

impl From<StudyError> for Failure {
    fn from(error: StudyError) -> Self {
        Self::Misuse(error.to_string())
    }
}

#[derive(clap::Args)]
struct Batch {
    /// How many seeds to play, or with --error, the most [default: the scenario's, or 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
    runs: Option<u64>,
    /// Play until the 95% interval of each measure in focus is this narrow, such as 1%
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    error: Option<f64>,
    /// The first seed [default: the scenario's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A measure to focus on, such as knight.win. May be repeated
    #[arg(long = "measure", value_name = "NAME")]
    measures: Vec<String>,
    #[command(flatten)]
    edits: Edits,
    /// How many threads to use, which changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// Play only this share of the runs, counting from 1, and print it for `scathe merge`
    #[arg(long, value_name = "I/N", value_parser = fraction, conflicts_with_all = ["error", "html", "csv"])]
    shard: Option<(u64, u64)>,
    #[command(flatten)]
    outputs: Outputs,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').and_then(|number| number.parse().ok());
    let number = number.filter(|&number: &f64| number > 0.0 && number <= 100.0);
    number.map(|number| number / 100.0).ok_or("write a percentage above 0, such as 0.5%")
}

fn fraction(text: &str) -> Result<(u64, u64), &'static str> {
    let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
    numbers.ok_or("write two whole numbers, such as 1/4")
}

impl Batch {
    fn carry_out(&self, study: Study, console: &mut Console<'_>) -> Outcome {
        let study = study.first_seed(self.seed).focus(&self.measures)?.edited(self.edits.written());
        let runs = self.runs.or(study.threshold_runs()).unwrap_or(USUAL_RUNS);
        let threads = self.threads.and_then(|count| NonZeroUsize::new(count.into()));
        let workers = Workers::new(&study, threads);

        if let Some((number, of)) = self.shard {
            let slice = Slice::new(number, of, runs)?;
            let tallies = workers.play(slice.runs());
            drop(workers);
            console.print(study.shard(slice, tallies).encode());
            return Ok(Status::Success);
        }
        self.outputs.check(&[])?;
        let tallies = match self.error {
            Some(error) => play_until(error, self.runs.unwrap_or(ERROR_RUNS.1), &study, &workers),
            None => workers.play(0..runs),
        };
        drop(workers);
        if self.error.is_some_and(|error| !study.is_within(error, &tallies)) {
            let runs = tallies.runs();
            console.remark(format_args!("warning: the error is not met after {runs} runs"));
        }
        let report = study.report(tallies);
        for name in &self.measures {
            if (0..MAX_VARIANTS).all(|variant| report.mean(variant, name).is_none()) {
                console.remark(format_args!("warning: no run gave `{name}`"));
            }
        }
        self.outputs.give(&report, console)
    }
}

/// The error is looked at only after set numbers of runs, so that threads cannot move the end.
fn play_until(error: f64, most: u64, study: &Study, workers: &Workers<'_>) -> Tallies {
    let mut tallies = workers.play(0..most.min(ERROR_RUNS.0));
    while tallies.runs() < most && !study.is_within(error, &tallies) {
        let done = tallies.runs();
        tallies.absorb(workers.play(done..most.min(done + done / 4)));
    }
    tallies
}

/// A fault for each of a scenario's thresholds that does not hold.
pub(crate) fn check_balance(trial: impl Into<Trial>) -> Diagnostics {
    let study = Study::sim(trial);
    let Some(runs) = study.threshold_runs() else { return Diagnostics::default() };
    let tallies = Workers::new(&study, None).play(0..runs);
    study.report(tallies).diagnostics()
}
