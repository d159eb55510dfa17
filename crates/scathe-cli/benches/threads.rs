//! How much faster `scathe sim` is on two threads than on one.
//!
//! Two processes that each play half of the runs share nothing, so they show what the machine
//! itself gives. The three take turns, and the best round of each counts.

#![expect(clippy::disallowed_types, reason = "this times a simulation from outside")]

use std::process::{Command, Stdio};
use std::time::Instant;

const SCENARIO: &str = "packs/hunt/scenarios/balance/warden_and_boar.ron";
const RUNS: u32 = 1000;
const ROUNDS: usize = 7;

/// Runs `sim` once for each of `processes` at the same time. Gives the seconds, and what they print.
fn time(processes: &[&[&str]]) -> (f64, Vec<u8>) {
    let start = Instant::now();
    let spawn = |options: &&[&str]| {
        Command::new(env!("CARGO_BIN_EXE_scathe"))
            .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
            .args(["sim", SCENARIO, "--format", "json", "--runs", &RUNS.to_string()])
            .args(*options)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("cargo has built the command")
    };
    let (children, mut printed) = (processes.iter().map(spawn).collect::<Vec<_>>(), Vec::new());
    for child in children {
        let output = child.wait_with_output().expect("its output can be read");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        printed.extend(output.stdout);
    }
    (start.elapsed().as_secs_f64(), printed)
}

fn main() {
    let half = |shard| ["--threads", "1", "--shard", shard];
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let (one, alone) = time(&[&["--threads", "1"]]);
        let (two, together) = time(&[&["--threads", "2"]]);
        assert!(alone == together, "two threads gave another report");
        rounds.push([one, two, time(&[&half("1/2"), &half("2/2")]).0]);
    }
    let best = |at: usize| rounds.iter().map(|round| round[at]).min_by(f64::total_cmp).unwrap();
    for (at, name) in ["one thread", "two threads", "two processes"].into_iter().enumerate() {
        let (rate, ratio) = (f64::from(RUNS) / best(at), best(0) / best(at));
        println!("{name:<14}{rate:>7.0} runs a second  {ratio:.2}×");
    }
}
