//! The `scathe` command. A game that extends the rules builds its own, in one line:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     scathe_cli::main(scathe::Extensions::new())
//! }
//! ```

mod check;
mod completions;
mod console;
mod docs;
mod eval;
mod explain;
mod files;
mod import;
mod load;
mod loot;
mod migrate;
mod named;
mod network;
mod new;
mod playing;
mod replay;
mod run;
mod study;
mod test;
mod village;
mod watch;
mod why;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use scathe::Extensions;

pub use console::Status;
use console::{Console, Format};

/// Checks, plays and tests packs of combat rules.
#[derive(Parser)]
#[command(name = "scathe", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How to print results
    #[arg(long, global = true, value_enum, default_value_t)]
    format: Format,
}

#[derive(Subcommand)]
enum Command {
    /// Report every fault in packs and their scenarios
    Check(check::Arguments),
    /// Play a scenario and print its combat log or its chronicle
    Run(run::Arguments),
    /// Run every scenario of packs
    Test(test::Arguments),
    /// Play a scenario on many seeds, and report what comes of them
    Sim(study::sim::Arguments),
    /// Play two scenarios, loadouts or versions of a pack on the same seeds
    Compare(study::compare::Arguments),
    /// Find what each of an actor's stats is worth
    Weights(study::weights::Arguments),
    /// Play a scenario with each of several values in its content
    Sweep(study::sweep::Arguments),
    /// Report a job that was played in shards
    Merge(study::merge::Arguments),
    /// Play a recording, and find where it first goes another way
    Replay(replay::Arguments),
    /// Print the value of a formula
    Eval(eval::Arguments),
    /// Show how a stat or a hit in a scenario came to its number
    Explain(explain::Arguments),
    /// Show what stopped an actor's abilities and procs, or why one villager suspects another
    Why(why::Arguments),
    /// Print each item's chance and mean count from a loot table
    Loot(loot::Arguments),
    /// Turn another game's content into a pack
    Import(import::Arguments),
    /// Run a scenario's world as a dedicated server
    Serve(network::serve::Arguments),
    /// Join a server and fight
    Bot(network::bot::Arguments),
    /// Write a small pack to start from
    New(new::Arguments),
    /// Write each redirected key in a pack as it is called now
    Migrate(migrate::Arguments),
    /// Print the fields of every record, or of one, as Markdown
    Docs(docs::Arguments),
    /// Print a script that completes this command in a shell
    Completions(completions::Arguments),
}

/// Runs the command on this process's arguments and streams.
///
/// It adds the arena's and the aftermath's records to `extensions` itself.
pub fn main(extensions: Extensions) -> ExitCode {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    run(extensions, std::env::args_os(), &mut out, &mut std::io::stderr()).into()
}

/// Runs the command on `arguments`, of which the first is the program's name.
///
/// Results go to `out`, and diagnostics to `err`.
pub fn run(
    extensions: Extensions,
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
    out: &mut dyn Write,
    err: &mut dyn Write,
) -> Status {
    let arguments = arguments.into_iter().map(Into::<OsString>::into);
    let Arguments { command, format } = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => return Console::new(Format::Text, out, err).finish_parsing(&error),
    };
    let (extensions, mut console) = (
        &scathe::aftermath::extend(scathe::arena::extend(extensions)),
        Console::new(format, out, err),
    );
    let outcome = match command {
        Command::Check(arguments) => check::run(&arguments, extensions, &mut console),
        Command::Run(arguments) => run::run(&arguments, extensions, &mut console),
        Command::Test(arguments) => test::run(&arguments, extensions, &mut console),
        Command::Sim(arguments) => study::sim::run(&arguments, extensions, &mut console),
        Command::Compare(arguments) => study::compare::run(&arguments, extensions, &mut console),
        Command::Weights(arguments) => study::weights::run(&arguments, extensions, &mut console),
        Command::Sweep(arguments) => study::sweep::run(&arguments, extensions, &mut console),
        Command::Merge(arguments) => study::merge::run(&arguments, &mut console),
        Command::Replay(arguments) => replay::run(&arguments, extensions, &mut console),
        Command::Eval(arguments) => eval::run(&arguments, extensions, &mut console),
        Command::Explain(arguments) => explain::run(&arguments, extensions, &mut console),
        Command::Why(arguments) => why::run(&arguments, extensions, &mut console),
        Command::Loot(arguments) => loot::run(&arguments, extensions, &mut console),
        Command::Import(arguments) => import::run(&arguments, &mut console),
        Command::Serve(arguments) => network::serve::run(&arguments, extensions, &mut console),
        Command::Bot(arguments) => network::bot::run(&arguments, extensions, &mut console),
        Command::New(arguments) => new::run(&arguments, &mut console),
        Command::Migrate(arguments) => migrate::run(&arguments, extensions, &mut console),
        Command::Docs(arguments) => docs::run(&arguments, extensions, &mut console),
        Command::Completions(arguments) => completions::run(&arguments, &mut console),
    };
    console.finish(outcome)
}
