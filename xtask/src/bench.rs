//! `cargo xtask bench`: builds the `benches` workspace for speed and hands it the arguments.

use std::ffi::OsString;
use std::process::ExitCode;

use crate::{Result, workspace};

pub(crate) fn run(arguments: &[OsString]) -> Result<ExitCode> {
    let cargo = |verb: &[&str]| {
        let mut cargo = workspace::cargo();
        cargo
            .args(verb)
            .args(["--release", "--manifest-path"])
            .arg(workspace::root().join("benches/Cargo.toml"));
        cargo
    };
    // The benchmarks run a second program to count memory, which `run` alone would not build.
    let built = cargo(&["build"]).status()?;
    let status =
        if built.success() { cargo(&["run"]).arg("--").args(arguments).status()? } else { built };
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
