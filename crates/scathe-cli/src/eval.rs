//! `scathe eval`: the value of a formula.

use std::path::PathBuf;

use scathe::{Extensions, Rules, World};
use serde::Serialize;

use crate::console::{Console, Outcome, Status};
use crate::load;
use crate::playing::Moment;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Shorthand, such as "2 * math.sqrt(9)"
    #[arg(allow_hyphen_values = true)]
    formula: String,
    /// A pack whose named formulas and curves it may use
    #[arg(long, conflicts_with = "scenario")]
    pack: Option<PathBuf>,
    /// A scenario whose actors it may ask about
    #[arg(long)]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    moment: Moment,
}

#[derive(Serialize)]
struct Report {
    value: f32,
}

pub(crate) fn run(
    arguments: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    let value = if let Some(file) = &arguments.scenario {
        let scenario = load::scenario(file, extensions, console)?;
        arguments.moment.reach(&scenario, console)?.evaluate(&arguments.formula)?
    } else {
        let rules = match &arguments.pack {
            Some(folder) => load::rules(folder, extensions, console)?,
            None => Rules::from_packs_with([], extensions)?,
        };
        let formula = rules.formula(&arguments.formula, &[])?;
        let value = World::new(&rules, 0).evaluate(&formula, &[], &());
        value.expect("the formula and the world have the same rules")
    };
    console.line(value);
    console.json(&Report { value });
    Ok(Status::Success)
}
