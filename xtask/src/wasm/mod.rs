//! `cargo xtask wasm`: builds the JavaScript package.

mod typescript;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use crate::Result;
use crate::workspace::{cargo, root};

const TARGET: &str = "wasm32-unknown-unknown";

/// Names a `rustc` for this build alone, where the usual one has no wasm target.
const RUSTC: &str = "SCATHE_WASM_RUSTC";

/// The files of `crates/scathe-wasm/js` that the package takes as they are.
const COPIED: [&str; 4] = ["browser.js", "node.js", "fs.js", "fs.d.ts"];

pub(crate) fn run(arguments: &[OsString]) -> Result<ExitCode> {
    if !arguments.is_empty() {
        return Err("`cargo xtask wasm` takes no arguments".into());
    }
    println!("{}", build()?.display());
    Ok(ExitCode::SUCCESS)
}

/// Writes the package to `target/js/scathe`, and gives the path of its packed form.
pub(crate) fn build() -> Result<PathBuf> {
    let (module, js) = (compile()?, root().join("crates/scathe-wasm/js"));
    let (out, package) = (root().join("target/js"), root().join("target/js/scathe"));
    if out.exists() {
        fs::remove_dir_all(&out)?;
    }
    (wasm_bindgen_cli_support::Bindgen::new().input_path(module).out_name("scathe"))
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .generate(&package)?;
    fs::remove_file(package.join("scathe_bg.wasm.d.ts"))?;

    let (classes, by_hand) = (package.join("scathe.d.ts"), js.join("types.d.ts"));
    let written = without_loaders(&fs::read_to_string(&classes)?) + &fs::read_to_string(by_hand)?;
    fs::write(classes, typescript::completed(&written, &root().join("crates"))?)?;

    // As text, since the order of its `exports` matters.
    let manifest = fs::read_to_string(js.join("package.json"))?;
    fs::write(package.join("package.json"), manifest.replace("0.0.0", env!("CARGO_PKG_VERSION")))?;
    for name in COPIED {
        fs::copy(js.join(name), package.join(name))?;
    }
    for name in ["LICENSE-MIT", "LICENSE-APACHE"] {
        fs::copy(root().join(name), package.join(name))?;
    }
    fs::copy(root().join("docs/javascript.md"), package.join("README.md"))?;

    npm(&out, ["pack", "--silent", "./scathe"])?;
    Ok(out.join(concat!("scathe-", env!("CARGO_PKG_VERSION"), ".tgz")))
}

fn compile() -> Result<PathBuf> {
    // A folder of its own keeps another compiler from rebuilding the native build's macros.
    let target_dir = root().join("target/wasm");
    let status = cargo()
        .current_dir(root())
        .envs(std::env::var_os(RUSTC).map(|rustc| ("RUSTC", rustc)))
        .args(["rustc", "--package", "scathe-wasm", "--lib", "--crate-type", "cdylib"])
        .args(["--profile", "wasm", "--target", TARGET, "--target-dir"])
        .arg(&target_dir)
        .status()?;
    if !status.success() {
        return Err(format!("the wasm did not build; it needs `rustup target add {TARGET}`").into());
    }
    Ok(target_dir.join(TARGET).join("wasm/scathe_wasm.wasm"))
}

/// The declarations up to those of the loaders, which the package's entry points call themselves.
fn without_loaders(declarations: &str) -> String {
    declarations.split("export type InitInput").next().unwrap_or_default().to_owned()
}

/// Runs npm in `folder`, with its output on standard error.
pub(crate) fn npm(
    folder: &Path,
    arguments: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>,
) -> Result<()> {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    let status = npm.current_dir(folder).args(arguments).stdout(std::io::stderr()).status();
    match status
        .map_err(|error| format!("cannot run npm ({error}); install Node.js 20 or later"))?
    {
        status if status.success() => Ok(()),
        status => Err(format!("{npm:?} failed with {status}").into()),
    }
}
