//! `scathe completions`: a script that completes the command in a shell.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::console::{Console, Outcome, Status};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The shell
    shell: Shell,
    /// What the command is called, if it is a game's own
    #[arg(long, default_value = "scathe", value_parser = program_name)]
    name: String,
}

/// The name goes into the script unquoted.
fn program_name(text: &str) -> Result<String, &'static str> {
    let is_word = text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    // The generator joins the names of subcommands with `__`, and splits them there again.
    let is_fit = is_word && !text.contains("__") && !text.ends_with('_');
    is_fit.then(|| text.to_owned()).ok_or("write letters and digits, joined by `-` or `_`")
}

pub(crate) fn run(arguments: &Arguments, console: &mut Console<'_>) -> Outcome {
    // The generator panics if a write fails, so it never gets the real stream.
    let (mut command, mut script) = (crate::Arguments::command(), Vec::new());
    // Its script for bash loses the subcommands of a name with a dash, so that name borrows another's.
    let Arguments { shell, name } = arguments;
    let own = if *shell == Shell::Bash { name.replace('-', "_") } else { name.clone() };
    clap_complete::generate(*shell, &mut command, &own, &mut script);
    console.print(String::from_utf8_lossy(&script).trim_end());
    if own != *name {
        console.print(format_args!("complete -F _{own} -o bashdefault -o default {name}"));
    }
    Ok(Status::Success)
}
