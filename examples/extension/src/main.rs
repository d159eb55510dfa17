//! The `scathe` command, for packs that use threat.

fn main() -> std::process::ExitCode {
    scathe_cli::main(scathe_threat::extend(scathe::Extensions::new()))
}
