//! `scathe why`: the gate that stopped each of an actor's abilities and procs.

use std::num::NonZeroUsize;

use scathe::Extensions;

use crate::console::{Console, Failure, Outcome, Status};
use crate::named;
use crate::playing::{self, Playing};

/// How many attempts to print if nobody says.
const USUAL_LAST: usize = 32;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    playing: Playing,
    /// The actor, as the log calls it, or a person in a village
    actor: String,
    /// In a village, the person whom they suspect, fear or resent [default: each]
    other: Option<String>,
    /// How many of its latest attempts to print, in a fight [default: 32]
    #[arg(long, value_name = "N")]
    last: Option<NonZeroUsize>,
}

pub(crate) fn run(
    arguments: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    let (moment, other) = (&arguments.playing.moment, arguments.other.as_deref());
    if let Some(village) = arguments.playing.read_village(extensions, console)? {
        if arguments.last.is_some() {
            return Err(Failure::Misuse(
                "--last counts a fight's attempts, and this is a village".to_owned(),
            ));
        }
        return crate::village::why(&village, moment, (&arguments.actor, other), console);
    }
    if other.is_some() {
        return Err(Failure::Misuse("a second name is only for a village scenario".to_owned()));
    }
    let scenario = arguments.playing.read(extensions, console)?;
    let run = arguments.playing.moment.reach(&scenario, console)?;
    let (actor, words) = (playing::actor(&run, &arguments.actor)?, run.wording());
    let all: Vec<_> = run.why(actor).collect();
    let last = arguments.last.map_or(USUAL_LAST, NonZeroUsize::get);
    let (earlier, latest) = all.split_at(all.len().saturating_sub(last));

    console.json(&serde_json::json!({ "attempts": named::json(&run, &latest) }));
    if all.is_empty() {
        let (name, tick) = (words.actor(actor), run.world().tick().0);
        console.line(format_args!("{name} has tried nothing by tick {tick}"));
        return Ok(Status::Success);
    }
    console.line(" tick");
    if !earlier.is_empty() {
        console.line(format_args!("  ...  {} earlier, which --last shows", earlier.len()));
    }
    for why in latest {
        let outcome = why.refusal.map_or_else(
            || "passed".to_owned(),
            |reason| format!("{reason:?}: {}", words.refusal(reason, why.numbers)),
        );
        console.line(format_args!("{:>5}  {}: {outcome}", why.tick.0, words.attempt(why.attempt)));
    }
    Ok(Status::Success)
}
