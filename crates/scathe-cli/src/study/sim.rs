//! `scathe sim`: one scenario on many seeds.

use std::path::PathBuf;

use scathe::Extensions;
use scathe::lab::Study;

use super::Batch;
use crate::console::{Console, Outcome};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The scenario's file
    scenario: PathBuf,
    #[command(flatten)]
    batch: Batch,
}

pub(crate) fn run(
    Arguments { scenario, batch }: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    let study = Study::sim(batch.edits.scenario(scenario, extensions, console)?.measurable()?);
    batch.carry_out(study, console)
}
