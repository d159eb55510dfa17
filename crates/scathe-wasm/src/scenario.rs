//! Playing a scenario.

use scathe_core::data::Source;
use scathe_core::{Rules, Tick};
use scathe_lab::{Happening, Options, Scenario};
use serde::{Deserialize, Serialize};

use crate::faults::{self, Diagnostic};
use crate::json::{self, Result};
use crate::rules::hex;
use crate::ts;

/// How to play a scenario.
#[derive(Default, Deserialize)]
pub(crate) struct ScenarioOptions {
    /// In place of the scenario's own.
    pub seed: Option<u64>,
    /// Stops once the steps of this tick, or in a village this minute, have run.
    pub until: Option<u64>,
    /// Whether to keep the hash of every tick, or in a village of every hour.
    #[serde(default)]
    pub hashes: bool,
}

/// How a scenario went.
#[derive(Serialize)]
struct ScenarioReport<'a> {
    /// Whether every expectation held and every step could be run.
    passed: bool,
    /// The failures and the warnings.
    diagnostics: Vec<Diagnostic>,
    ticks: Tick,
    /// The hash of the state at the end, which is the one that `scathe run` prints.
    hash: String,
    /// The hash of the state as each tick ends, if the options ask for them.
    hashes: Vec<String>,
    log: Vec<LogLine>,
    events: Vec<Happening<'a>>,
}

/// One line of a combat log.
#[derive(Serialize)]
pub(crate) struct LogLine {
    tick: Tick,
    text: String,
    /// Whether it is bookkeeping, such as a cost or a cue, that a reader of the fight can skip.
    is_routine: bool,
}

impl From<scathe_lab::Line> for LogLine {
    fn from(line: scathe_lab::Line) -> Self {
        Self { tick: line.tick, text: line.text, is_routine: line.is_routine }
    }
}

pub(crate) fn play(
    rules: &Rules,
    source: &Source,
    options: &ScenarioOptions,
) -> Result<ts::ScenarioReport> {
    let scenario = Scenario::read(rules, source).map_err(faults::at_fault)?;
    let &ScenarioOptions { seed, until, hashes } = options;
    let run = scenario.run_with(Options::new().seed(seed).until(until.map(Tick)).hashes(hashes));
    json::write(&ScenarioReport {
        passed: run.passed(),
        diagnostics: faults::diagnostics(&run.diagnostics()),
        ticks: run.world().tick(),
        hash: hex(run.hash()),
        hashes: run.tick_hashes().map(hex).collect(),
        log: run.log().map(LogLine::from).collect(),
        events: run.happenings().collect(),
    })
}
