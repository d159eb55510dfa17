//! `scathe run`: plays a scenario and prints its combat log.

use std::path::PathBuf;

use scathe::lab::village::Detail;
use scathe::lab::{Happening, Run};
use scathe::{Diagnostics, Extensions};
use serde::Serialize;

use crate::console::{Console, Failure, Outcome, Status};
use crate::load::AnyScenario;
use crate::playing::Playing;
use crate::{files, watch};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    playing: Playing,
    /// Also print costs, cooldowns, cues, procs that did not fire and other routine lines
    #[arg(long)]
    all: bool,
    /// Also write it to this file, as a page with a fight's timeline or a village's chronicle
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write a recording of the fight to this file, for `scathe replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Play it again whenever a file of its packs is saved
    #[arg(long)]
    watch: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    /// Text, since many readers of JSON lose the low bits of so large a number.
    hash: String,
    ticks: u64,
    events: Vec<Happening<'a>>,
    diagnostics: Diagnostics,
}

pub(crate) fn run(
    arguments: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    files::check(arguments.html.iter().chain(&arguments.record), &[])?;
    let once = |console: &mut Console<'_>| run_once(arguments, extensions, console);
    match arguments.watch {
        true => watch::watch(&[arguments.playing.pack()?], console, once),
        false => once(console),
    }
}

fn run_once(arguments: &Arguments, extensions: &Extensions, console: &mut Console<'_>) -> Outcome {
    if let Some(village) = arguments.playing.read_village(extensions, console)? {
        if arguments.record.is_some() {
            return Err(Failure::Misuse(
                "--record keeps a fight, and this is a village; its seed plays it again".to_owned(),
            ));
        }
        let detail = if arguments.all { Detail::All } else { Detail::Story };
        let (moment, html) = (&arguments.playing.moment, arguments.html.as_deref());
        return crate::village::run(&village, moment, detail, html, console);
    }
    let mut scenario = arguments.playing.read(extensions, console)?;
    if arguments.html.is_some() {
        scenario = AnyScenario::Fight(scenario.into()).measurable()?.fight()?;
    }
    let options = arguments.playing.moment.options();
    let mut run =
        scenario.run_with(if arguments.record.is_some() { options.record() } else { options });
    let (hash, ticks) = (format!("{:016x}", run.hash()), run.world().tick().0);
    if console.is_json() {
        let events = run.happenings().collect();
        console.json(&Report { hash, ticks, events, diagnostics: run.diagnostics() });
    } else {
        print_log(&run, arguments.all, console);
        print_standing(&run, console);
        console.line(format_args!("hash {hash}"));
    }
    console.report(&run.diagnostics());
    if let Some(path) = &arguments.html {
        files::save(path, scenario.html(options))?;
    }
    if let Some((path, replay)) = arguments.record.as_ref().zip(run.take_replay()) {
        files::save(path, replay.save())?;
    }
    Ok(Status::of(run.passed()))
}

fn print_log(run: &Run<'_>, all: bool, console: &mut Console<'_>) {
    let rate = f64::from(run.world().rules().tick_rate());
    let mut last = None;
    console.line(" tick     time");
    for line in run.log().filter(|line| all || !line.is_routine) {
        let is_new = last.replace(line.tick) != Some(line.tick);
        let when =
            is_new.then(|| format!("{:>5} {:>7.2}s", line.tick.0, line.tick.0 as f64 / rate));
        console.line(format_args!("{:14}  {}", when.unwrap_or_default(), line.text));
    }
}

/// Prints the health of everybody who is left.
fn print_standing(run: &Run<'_>, console: &mut Console<'_>) {
    let (words, world) = (run.wording(), run.world());
    console.line(format_args!("\nat tick {}:", world.tick().0));
    for actor in world.actors().filter(|actor| !actor.is_placed()) {
        let health =
            actor.health_stat().and_then(|it| actor.stat(it).ok().zip(actor.maximum(it).ok()));
        let state = match health {
            _ if !actor.is_alive() => "is dead".to_owned(),
            Some((now, most)) => format!("has {}/{}", words.number(now), words.number(most)),
            None => continue,
        };
        console.line(format_args!("  {} {state}", words.actor(actor.id())));
    }
}
