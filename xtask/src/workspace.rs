//! Finding and building the project.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::Result;

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate is inside the project")
}

/// The cargo that started this task.
pub(crate) fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Builds the `scathe` command, and asks cargo where it went since the target folder can move.
pub(crate) fn build_scathe() -> Result<PathBuf> {
    let build = cargo()
        .args(["build", "--package", "scathe-cli", "--bin", "scathe"])
        .args(["--message-format", "json-render-diagnostics", "--manifest-path"])
        .arg(root().join("Cargo.toml"))
        .stderr(Stdio::inherit())
        .output()?;
    if !build.status.success() {
        return Err("the `scathe` command did not build".into());
    }
    let executable = |message: Value| message["executable"].as_str().map(PathBuf::from);
    let messages = serde_json::Deserializer::from_slice(&build.stdout).into_iter();
    Ok(messages
        .map_while(|message| message.ok())
        .find_map(executable)
        .ok_or("cargo built nothing")?)
}
