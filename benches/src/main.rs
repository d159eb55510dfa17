//! Measures Scathe beside its peers and beside hard-coded rules. Run it as `cargo xtask bench`.

mod crowd;
mod stage;
mod workloads;

use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{Parser, ValueEnum};
use harness::Report;

use workloads::WORKLOADS;

/// Times Scathe, a peer and a hard-coded floor back to back, and checks that they agree.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    /// The workloads to run. With none, all of them run.
    #[arg(value_parser = PossibleValuesParser::new(WORKLOADS.iter().map(|(name, _)| name)))]
    workloads: Vec<String>,
    /// How to print the times.
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
}

fn main() -> ExitCode {
    let Arguments { workloads, format } = Arguments::parse();
    let wanted = |name| workloads.is_empty() || workloads.iter().any(|wanted| wanted == name);

    let mut report = Report::default();
    let mut status = ExitCode::SUCCESS;
    for (name, measure) in WORKLOADS.iter().filter(|(name, _)| wanted(*name)) {
        eprintln!("measuring {name}");
        match measure() {
            Ok(times) => report.add(name, times),
            Err(disagreement) => {
                eprintln!("error: {name}: {disagreement}");
                status = ExitCode::FAILURE;
            }
        }
    }
    match format {
        Format::Table => println!("{}", report.table()),
        Format::Json => println!("{}", report.json()),
    }
    status
}
