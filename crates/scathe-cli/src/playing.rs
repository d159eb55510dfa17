//! The options of the commands that play a scenario once.

use std::path::PathBuf;

use scathe::data::hint;
use scathe::lab::village::VillageScenario;
use scathe::lab::{Options, Run, Scenario};
use scathe::{ActorId, Extensions, Tick};

use crate::console::{Console, Failure};
use crate::load::{AnyScenario, pack_of, source};
use crate::study::Edits;

/// Which scenario to play, and how.
#[derive(clap::Args)]
pub(crate) struct Playing {
    /// The scenario's file. Its pack is the nearest folder above it that has a pack.ron
    scenario: PathBuf,
    #[command(flatten)]
    edits: Edits,
    #[command(flatten)]
    pub moment: Moment,
}

#[derive(clap::Args)]
pub(crate) struct Moment {
    /// Play with this seed in place of the scenario's
    #[arg(long, value_name = "N", requires = "scenario")]
    pub seed: Option<u64>,
    /// Stop once the steps of this tick, or in a village this minute, have run [default: the end]
    #[arg(long, value_name = "N", requires = "scenario")]
    pub tick: Option<u64>,
}

impl Playing {
    /// The folder of the scenario's pack.
    pub(crate) fn pack(&self) -> Result<PathBuf, Failure> {
        pack_of(&self.scenario)
    }

    /// The scenario, if it is a village's.
    pub(crate) fn read_village(
        &self,
        extensions: &Extensions,
        console: &mut Console<'_>,
    ) -> Result<Option<VillageScenario>, Failure> {
        if !VillageScenario::is_in(&source(&self.scenario)?.0) {
            return Ok(None);
        }
        Ok(match self.edits.scenario(&self.scenario, extensions, console)? {
            AnyScenario::Village(village) => Some(*village),
            AnyScenario::Fight(_) => None,
        })
    }

    pub(crate) fn read(
        &self,
        extensions: &Extensions,
        console: &mut Console<'_>,
    ) -> Result<Scenario, Failure> {
        self.edits.scenario(&self.scenario, extensions, console)?.fight()
    }
}

impl Moment {
    pub(crate) fn options(&self) -> Options {
        Options::new().seed(self.seed).until(self.tick.map(Tick))
    }

    pub(crate) fn play<'s>(&self, scenario: &'s Scenario) -> Run<'s> {
        scenario.run_with(self.options())
    }

    /// Plays a scenario in order to look into it, which failed expectations do not prevent.
    pub(crate) fn reach<'s>(
        &self,
        scenario: &'s Scenario,
        console: &mut Console<'_>,
    ) -> Result<Run<'s>, Failure> {
        let run = self.play(scenario);
        console.report(&run.diagnostics());
        match (self.tick, run.world().tick().0) {
            (Some(tick), end) if tick > end => {
                Err(Failure::Misuse(format!("the scenario ends at tick {end}, before tick {tick}")))
            }
            _ => Ok(run),
        }
    }
}

/// The actor that a run's log calls `name`.
pub(crate) fn actor(run: &Run<'_>, name: &str) -> Result<ActorId, Failure> {
    run.actor(name).ok_or_else(|| {
        let help = hint(name, run.actors().map(|(_, label)| label));
        Failure::Misuse(format!("no actor is called `{name}`; {help}"))
    })
}
