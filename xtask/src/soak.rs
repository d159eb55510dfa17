//! `cargo xtask soak`: the core's simulation test, for long, optimised and with its assertions on.

use std::ffi::OsString;
use std::process::ExitCode;

use crate::{MISUSE, Result, workspace};

pub(crate) fn run(arguments: &[OsString]) -> Result<ExitCode> {
    let Some((seed, ticks)) = parse(arguments) else {
        eprintln!("Usage: cargo xtask soak [--seed N] [--ticks N]");
        return Ok(ExitCode::from(MISUSE));
    };
    let status = workspace::cargo()
        .current_dir(workspace::root())
        .args(["test", "--profile", "soak", "--package", "scathe-core", "--test", "it"])
        .args(["--", "soak::long_run", "--ignored", "--nocapture"])
        .envs([("SOAK_SEED", seed.to_string()), ("SOAK_TICKS", ticks.to_string())])
        .status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn parse(arguments: &[OsString]) -> Option<(u64, u64)> {
    arguments.chunks(2).try_fold((0, 100_000), |(seed, ticks), pair| {
        let number = pair.get(1)?.to_str()?.parse().ok()?;
        match pair[0].to_str()? {
            "--seed" => Some((number, ticks)),
            "--ticks" => Some((seed, number)),
            _ => None,
        }
    })
}
