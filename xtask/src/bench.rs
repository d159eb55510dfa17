//! `cargo xtask bench`: builds the `benches` workspace for speed and hands it the arguments.

use std::ffi::OsString;
use std::process::ExitCode;

use crate::{Result, workspace};

pub(crate) fn run(arguments: &[OsString]) -> Result<ExitCode> {
    let status = workspace::cargo()
        .args(["run", "--release", "--manifest-path"])
        .arg(workspace::root().join("benches/Cargo.toml"))
        .arg("--")
        .args(arguments)
        .status()?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
