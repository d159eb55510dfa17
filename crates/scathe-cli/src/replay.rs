//! `scathe replay`: plays a recording with no host, and finds where it first goes another way.

use std::path::PathBuf;

use scathe::data::{Code, Span};
use scathe::{Diagnostic, Divergence, Extensions, Replay, ReplayError, Rules};
use serde::Serialize;

use crate::console::{Console, Failure, Outcome, Status};
use crate::{files, load};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// What `scathe run --record` or `Replay::save` wrote
    file: PathBuf,
    /// Play under this pack in place of those in the file. May be repeated
    #[arg(long = "pack", value_name = "PACK")]
    packs: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    ticks: u64,
    divergence: Option<Box<Divergence>>,
}

pub(crate) fn run(
    arguments: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    let shown = arguments.file.display().to_string();
    let fault = |error: ReplayError| match error {
        ReplayError::Rules(faults) => Failure::Content(faults),
        error => Diagnostic::error(Code::Invalid, &Span::of_file(&shown), error.to_string()).into(),
    };
    let bytes = files::read(&arguments.file)?;
    let replay = Replay::load(&bytes).map_err(|error| fault(error.into()))?;
    arguments.packs.iter().try_for_each(|folder| load::require_folder(folder))?;
    let mut playback = match &arguments.packs[..] {
        [] => replay.play(extensions),
        packs => replay.play_under(&Rules::load_with(packs, extensions)?),
    }
    .map_err(fault)?;

    let mut events = Vec::new();
    let divergence = loop {
        match playback.step() {
            Ok(true) => playback.take_events(&mut events),
            Ok(false) => break None,
            Err(ReplayError::Diverged(divergence)) => break Some(divergence),
            Err(error) => return Err(fault(error)),
        }
    };
    let report = Report { ticks: playback.world().tick().0, divergence };
    match &report.divergence {
        Some(divergence) => console.line(divergence),
        None => console.line(format_args!("played to tick {} as it was recorded", report.ticks)),
    }
    console.json(&report);
    Ok(Status::of(report.divergence.is_none()))
}
