//! `scathe compare`: two scenarios, loadouts or versions of a pack, on the same seeds.

use std::path::PathBuf;

use scathe::Extensions;
use scathe::lab::Study;

use super::Batch;
use super::drafts::{self, Edit};
use crate::console::{Console, Outcome};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
pub(crate) struct Arguments {
    /// The scenario of side A
    scenario: PathBuf,
    /// The scenario of side B [default: the same]
    #[arg(group = "change")]
    other: Option<PathBuf>,
    /// Play side B under this pack, such as another version or a mod
    #[arg(long, value_name = "PACK", group = "change")]
    pack: Option<PathBuf>,
    /// As --set, but for side B alone. May be repeated
    #[arg(long, value_name = "PATH=VALUE", group = "change")]
    with: Vec<Edit>,
    #[command(flatten)]
    batch: Batch,
}

pub(crate) fn run(
    Arguments { scenario, other, pack, with, batch }: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    let other = other.as_ref().unwrap_or(scenario);
    let first = batch.edits.scenario(scenario, extensions, console)?;
    let draft = drafts::edited(batch.edits.draft(other, pack.as_deref())?, with)?;
    let second = drafts::read(&draft, extensions, None)?;

    let mut label = vec![other.display().to_string()];
    label.extend(pack.iter().map(|pack| format!("under {}", pack.display())));
    label.extend(with.iter().map(|edit| format!("with {edit}")));
    let pair = [
        (scenario.display().to_string(), first.measurable()?.into()),
        (label.join(" "), second.measurable()?.into()),
    ];
    batch.carry_out(Study::compare(pair), console)
}
