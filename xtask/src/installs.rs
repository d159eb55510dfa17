//! `cargo xtask installs [WAY…]`: installs the last commit as strangers would, in a folder outside
//! the checkout, and uses what it gets. It publishes nothing.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use serde_json::Value;

use crate::workspace::{self, root};
use crate::{MISUSE, Result, wasm};

/// Takes an empty folder, and says what held.
type Way = fn(&Path) -> Result<String>;

const WAYS: &[(&str, Way)] = &[
    ("git", command_from_git),
    ("crates", command_from_packages),
    ("library", library_from_git),
    ("npm", javascript_package),
];

pub(crate) fn run(arguments: &[OsString]) -> Result<ExitCode> {
    if !arguments.iter().all(|asked| WAYS.iter().any(|(name, _)| asked == name)) {
        eprintln!("Usage: cargo xtask installs [git] [crates] [library] [npm]");
        return Ok(ExitCode::from(MISUSE));
    }
    if !git(&["status", "--porcelain"])?.is_empty() {
        return Err("commit your changes first, since git serves only what is committed".into());
    }
    for (name, way) in WAYS {
        if arguments.is_empty() || arguments.iter().any(|asked| asked == name) {
            let summary = way(tempfile::tempdir()?.path());
            println!("{name}: ok, {}", summary.map_err(|fault| format!("{name}: {fault}"))?);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn command_from_git(folder: &Path) -> Result<String> {
    let source = ["--git", &repository_url(), "--rev", &git(&["rev-parse", "HEAD"])?, "scathe-cli"];
    install_and_play(folder, &[&source[..], &["--locked"]].concat())
}

/// Stands the unpacked crates in for a registry.
fn command_from_packages(folder: &Path) -> Result<String> {
    let names = published_crates()?;
    let packages = names.iter().flat_map(|name| ["--package", name]);
    output_of(cargo(root()).args(["package", "--no-verify"]).args(packages))?;

    let unpacked = |name: &str| format!("{name}-{}", env!("CARGO_PKG_VERSION"));
    let mut patches = String::from("[patch.crates-io]\n");
    for name in &names {
        let package = unpacked(name);
        let archive = target_dir().join(format!("package/{package}.crate"));
        // `-m` dates the files now. They are packed with one date, which would hide any change.
        output_of(Command::new("tar").current_dir(folder).arg("-xmzf").arg(archive))?;
        for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
            if fs::read(folder.join(&package).join(file)).ok() != Some(fs::read(root().join(file))?)
            {
                return Err(format!("{package} lacks the {file} of the repository").into());
            }
        }
        patches += &format!("{name}.path = {package:?}\n");
    }
    fs::create_dir(folder.join(".cargo"))?;
    fs::write(folder.join(".cargo/config.toml"), patches)?;

    let played = install_and_play(folder, &["--path", &unpacked("scathe-cli")])?;
    // The command is built from all the others.
    output_of(cargo(&folder.join(unpacked("bevy_scathe"))).arg("check"))?;
    Ok(format!("{} packages build, and {played}", names.len()))
}

fn library_from_git(folder: &Path) -> Result<String> {
    output_of(cargo(folder).args(["init", "--name", "game", "--vcs", "none"]))?;
    let source = ["--git", &repository_url(), "--rev", &git(&["rev-parse", "HEAD"])?];
    output_of(cargo(folder).args(["add", "scathe"]).args(source))?;
    let example = first_block("README.md", "rust")?;
    let main =
        format!("fn main() -> Result<(), Box<dyn std::error::Error>> {{ {example} Ok(()) }}");
    fs::write(folder.join("src/main.rs"), main)?;
    output_of(cargo(folder).arg("build"))?;

    // The example names its pack from the root of the repository.
    let printed = output_of(Command::new(target_dir().join("debug/game")).current_dir(root()))?;
    Ok(format!("the README's example prints {printed:?}"))
}

fn javascript_package(folder: &Path) -> Result<String> {
    const GUIDE: &str = "docs/javascript.md";
    fs::write(folder.join("package.json"), "{}")?;
    let install = ["install", "--offline", "--no-audit", "--no-fund"].map(OsString::from);
    wasm::npm(folder, install.into_iter().chain([wasm::build()?.into()]))?;

    fs::write(folder.join("first.mjs"), first_block(GUIDE, "js")?)?;
    let printed = output_of(Command::new("node").current_dir(folder).arg("first.mjs"))?;
    if printed != first_block(GUIDE, "text")?.trim() {
        return Err(format!("the first example of {GUIDE} printed {printed:?}").into());
    }
    Ok(format!("the guide's example prints {printed:?}"))
}

fn install_and_play(folder: &Path, source: &[&str]) -> Result<String> {
    output_of(cargo(folder).args(["install", "--debug", "--root"]).arg(folder).args(source))?;
    let scathe = |arguments: &[&str]| {
        output_of(Command::new(folder.join("bin/scathe")).current_dir(folder).args(arguments))
    };
    scathe(&["new", "game"])?;
    scathe(&["test", "game"])?;
    let study = scathe(&["sim", "game/scenarios/strike.ron", "--runs", "20", "--format", "json"])?;
    if study.parse::<Value>()?["runs"] != 20 {
        return Err(format!("`scathe sim --runs 20` printed {study}").into());
    }
    Ok("`scathe` runs `new`, `test` and `sim`".to_owned())
}

fn published_crates() -> Result<Vec<String>> {
    let metadata = output_of(cargo(root()).args(["metadata", "--no-deps", "--format-version=1"]))?;
    let metadata: Value = metadata.parse()?;
    let packages = metadata["packages"].as_array().ok_or("cargo listed no packages")?;
    let published = packages.iter().filter(|package| package["publish"].is_null());
    Ok(published.filter_map(|package| package["name"].as_str()).map(str::to_owned).collect())
}

fn first_block(page: &str, language: &str) -> Result<String> {
    let text = fs::read_to_string(root().join(page))?.replace('\r', "");
    let block = text.split("```").find_map(|it| it.strip_prefix(language)?.strip_prefix('\n'));
    Ok(block.ok_or_else(|| format!("{page} has no block of {language}"))?.to_owned())
}

fn repository_url() -> String {
    format!("file://{}", root().display())
}

/// One for every way and every run, so that dependencies are built once.
fn target_dir() -> PathBuf {
    root().join("target/installs")
}

fn cargo(folder: &Path) -> Command {
    let mut cargo = workspace::cargo();
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", target_dir());
    cargo.envs([("CARGO_INCREMENTAL", "0"), ("CARGO_PROFILE_DEV_DEBUG", "0")]);
    cargo
}

fn git(arguments: &[&str]) -> Result<String> {
    output_of(Command::new("git").current_dir(root()).args(arguments))
}

/// What a command prints, if it succeeds.
fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.map_err(|error| format!("cannot run {command:?}: {error}"))?;
    let printed = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    if !output.status.success() {
        return Err(format!("{command:?} failed with {}\n{printed}", output.status).into());
    }
    Ok(printed)
}
