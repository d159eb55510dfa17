//! The `scathe` command, with no extensions.

fn main() -> std::process::ExitCode {
    scathe_cli::main(scathe::Extensions::new())
}
