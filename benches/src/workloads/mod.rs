//! One file for each workload: its inputs, which all contenders share, and a function for each.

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
];

const ACTORS: usize = 10_000;
