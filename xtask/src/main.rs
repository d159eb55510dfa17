//! Developer tasks, run as `cargo xtask TASK`. Each has a file and a row in [`TASKS`].

mod bench;
mod installs;
mod minecraft;
mod references;
mod soak;
mod wasm;
mod web;
mod workspace;

use std::ffi::OsString;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Task {
    name: &'static str,
    about: &'static str,
    /// Takes the arguments after the task's name.
    run: fn(&[OsString]) -> Result<ExitCode>,
}

const TASKS: &[Task] = &[
    Task { name: "bench", about: "Times Scathe beside its peers; see its --help", run: bench::run },
    Task {
        name: "installs",
        about: "Before a release, tries each way to install: git, crates, library, npm",
        run: installs::run,
    },
    Task {
        name: "references",
        about: "Checks the `scathe` command against the files in ../shared",
        run: references::run,
    },
    Task {
        name: "soak",
        about: "Checks every rule on random fights: --seed N --ticks N",
        run: soak::run,
    },
    Task { name: "wasm", about: "Builds the JavaScript package in target/js", run: wasm::run },
    Task {
        name: "web",
        about: "Builds the playground, and serves it unless --build",
        run: web::run,
    },
];

const MISUSE: u8 = 2;

fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    let name = arguments.next().unwrap_or_default();
    if name == "--help" || name == "-h" {
        println!("{}", usage());
        return ExitCode::SUCCESS;
    }
    let Some(task) = TASKS.iter().find(|task| name == task.name) else {
        eprintln!("{}", usage());
        return ExitCode::from(MISUSE);
    };
    (task.run)(&arguments.collect::<Vec<_>>()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn usage() -> String {
    let tasks = TASKS.iter().map(|Task { name, about, .. }| format!("\n  {name:<12}{about}"));
    format!("Usage: cargo xtask TASK\n\nTasks:{}", tasks.collect::<String>())
}
