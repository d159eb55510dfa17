//! `cargo xtask web`: builds the playground on the packed JavaScript package, and serves it.

use std::ffi::OsString;
use std::process::ExitCode;

use crate::wasm::{self, npm};
use crate::{Result, workspace};

pub(crate) fn run(arguments: &[OsString]) -> Result<ExitCode> {
    let is_served = match arguments {
        [] => true,
        [flag] if flag == "--build" => false,
        _ => return Err("`cargo xtask web` takes only `--build`, which does not serve".into()),
    };
    let (package, web) = (wasm::build()?, workspace::root().join("web"));
    // With no version to tell two builds apart, npm would keep the one that it has.
    let _ = std::fs::remove_dir_all(web.join("node_modules/scathe"));
    let install = ["install", "--no-save", "--no-audit", "--no-fund"].map(OsString::from);
    npm(&web, install.into_iter().chain([package.into()]))?;
    npm(&web, ["run", "build"])?;
    if is_served {
        npm(&web, ["run", "serve"])?;
    }
    Ok(ExitCode::SUCCESS)
}
