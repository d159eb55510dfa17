//! One file for each workload: its inputs, which all contenders share, and a function for each.

mod check;
mod fights;
mod formula;
mod hit;
mod modifier;
mod snapshot;
mod tick_all_damaged;
mod tick_churn;
mod tick_idle;

use harness::{Disagreement, Times};

type Measured = Result<Times, Disagreement>;
type Measure = fn() -> Measured;

pub(crate) const WORKLOADS: &[(&str, Measure)] = &[
    ("formula", formula::measure),
    ("modifier", modifier::measure),
    ("tick_churn", tick_churn::measure),
    ("tick_idle", tick_idle::measure),
    ("tick_all_damaged", tick_all_damaged::measure),
    ("hit", hit::measure),
    ("snapshot", snapshot::measure),
    ("raid", fights::raid),
    ("horde", fights::horde),
    ("rollback", fights::rollback),
    ("check", check::measure),
];

const ACTORS: usize = 10_000;

/// What the program `counts` prints, if it has been built beside this one.
fn counted(what: &str, size: usize) -> Option<f64> {
    let program = std::env::current_exe().ok()?.with_file_name("counts");
    let output =
        std::process::Command::new(program).args([what, &size.to_string()]).output().ok()?;
    String::from_utf8(output.stdout).ok()?.trim().parse().ok()
}
