//! `scathe weights`: what each of an actor's stats is worth.

use std::path::PathBuf;

use scathe::Extensions;
use scathe::lab::Study;

use super::Batch;
use crate::console::{Console, Failure, Outcome};
use crate::load::AnyScenario;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The scenario's file
    scenario: PathBuf,
    /// The actor whose stats to raise [default: the first]
    actor: Option<String>,
    /// A stat to raise, by default by a tenth. May be repeated [default: all that are not 0]
    #[arg(long = "stat", value_name = "KEY[=STEP]", value_parser = stat)]
    stats: Vec<(String, Option<f32>)>,
    #[command(flatten)]
    batch: Batch,
}

fn stat(text: &str) -> Result<(String, Option<f32>), &'static str> {
    let Some((key, step)) = text.split_once('=') else { return Ok((text.to_owned(), None)) };
    Ok((key.to_owned(), Some(step.parse().map_err(|_| "the step is not a number")?)))
}

pub(crate) fn run(
    Arguments { scenario, actor, stats, batch }: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    let scenario = batch.edits.scenario(scenario, extensions, console)?.measurable()?;
    if let AnyScenario::Village(village) = &scenario {
        return Err(Failure::Misuse(format!(
            "`{}` is a village, whose people have no stats to weigh; `scathe sweep` varies a dial or a trait",
            village.file()
        )));
    }
    let stats: Vec<_> = stats.iter().map(|(key, step)| (key.as_str(), *step)).collect();
    batch.carry_out(Study::weights(scenario.fight()?, actor.as_deref(), &stats)?, console)
}
