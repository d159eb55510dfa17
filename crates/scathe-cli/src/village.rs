//! `scathe run` and `scathe why`, for a village scenario.

use std::collections::BTreeMap;
use std::path::Path;

use scathe::Diagnostics;
use scathe::aftermath::{Minute, PersonId};
use scathe::data::hint;
use scathe::lab::village::{
    Detail, Passage, Reasons, Suspicion, VillageOptions, VillageRun, VillageScenario,
};
use serde::Serialize;

use crate::console::{Console, Failure, Outcome, Status};
use crate::files;
use crate::playing::Moment;

/// The columns that a passage is wrapped to.
const WIDTH: usize = 91;

/// A type of its own, since `json!` would widen each `f32` to digits that it does not have.
#[derive(Serialize)]
struct Report<'a> {
    hash: &'a str,
    ticks: Minute,
    events: &'a [Passage],
    totals: BTreeMap<&'a str, u64>,
    suspicions: Vec<Suspicion>,
    diagnostics: Diagnostics,
}

fn options(moment: &Moment) -> VillageOptions {
    let until = moment.tick.map(|minute| Minute(minute.try_into().unwrap_or(u32::MAX)));
    VillageOptions::new().seed(moment.seed).until(until)
}

pub(crate) fn run(
    scenario: &VillageScenario,
    moment: &Moment,
    detail: Detail,
    html: Option<&Path>,
    console: &mut Console<'_>,
) -> Outcome {
    let run = scenario.run_with(options(moment));
    let chronicle = run.chronicle(detail);
    let hash = format!("{:016x}", run.hash());
    console.json(&Report {
        hash: &hash,
        ticks: run.aftermath().now(),
        events: &chronicle,
        totals: run.totals().iter().collect(),
        suspicions: run.suspicions(),
        diagnostics: run.diagnostics(),
    });

    let mut day = None;
    for passage in &chronicle {
        let today = passage.minute.day();
        match day.replace(today) {
            None => console.line(format_args!("Day {today}")),
            Some(before) if before != today => console.line(format_args!("\nDay {today}")),
            Some(_) => {}
        }
        print_wrapped(&passage.minute.time_of_day().to_string(), &passage.text, console);
    }
    print_standing(&run, console);
    console.line(format_args!("hash {hash}"));
    console.report(&run.diagnostics());
    if let Some(path) = html {
        files::save(path, scenario.html(options(moment), detail))?;
    }
    Ok(Status::of(run.passed()))
}

fn print_wrapped(margin: &str, text: &str, console: &mut Console<'_>) {
    let options = textwrap::Options::new(WIDTH).break_words(false);
    for (n, line) in textwrap::wrap(text, options).into_iter().enumerate() {
        console.line(format_args!("  {:5}  {line}", if n == 0 { margin } else { "" }));
    }
}

/// Prints whom the village blames for what nobody saw, and the totals.
fn print_standing(run: &VillageRun, console: &mut Console<'_>) {
    console.line(format_args!("\nOn {}", run.aftermath().now()));
    for verdict in run.verdicts() {
        print_wrapped("    -", &verdict, console);
    }
    let totals = run.totals().iter().filter(|&(_, count)| count > 0);
    let totals: Vec<_> = totals.map(|(name, count)| format!("{name}={count}")).collect();
    print_wrapped("", &totals.join(" "), console);
}

pub(crate) fn why(
    scenario: &VillageScenario,
    moment: &Moment,
    (name, other): (&str, Option<&str>),
    console: &mut Console<'_>,
) -> Outcome {
    let run = scenario.run_with(options(moment));
    console.report(&run.diagnostics());
    let (who, now) = (person(&run, name)?, run.aftermath().now());
    if let Some(minute) = moment.tick.filter(|&minute| minute > now.0.into()) {
        let message = format!("the scenario ends at minute {}, before minute {minute}", now.0);
        return Err(Failure::Misuse(message));
    }
    let others = match other {
        Some(other) => vec![person(&run, other)?],
        None => run.aftermath().people().map(|person| person.id()).collect(),
    };
    let all = others.into_iter().filter_map(|it| run.why(who, it));
    let all: Vec<_> = all.filter(|it| other.is_some() || holds_anything(it)).collect();
    console.json(&BTreeMap::from([("reasons", &all)]));
    if all.is_empty() {
        console.line(format_args!("On {now}, {name} holds nothing against anybody."));
    }
    all.iter().for_each(|reasons| print_reasons(name, now, reasons, console));
    Ok(Status::Success)
}

fn holds_anything(it: &Reasons) -> bool {
    it.grudge + it.hurt_by + it.fear > 0.0 || !it.suspicions.is_empty()
}

fn print_reasons(name: &str, now: Minute, reasons: &Reasons, console: &mut Console<'_>) {
    let Reasons { other, liking, grudge, hurt_by, fear, .. } = reasons;
    console.line(format_args!("{name} towards {other}, on {now}:"));
    console.line(format_args!(
        "  fear {fear:.2}, grudge {grudge:.2}, not paid back {hurt_by:.2}, liking {liking:.2}"
    ));
    match &reasons.over {
        Some(over) => console.line(format_args!("  last deepened when {over}")),
        None if *grudge > 0.0 => {
            console.line("  the grudge comes of words, a feud or the past, and of no harm")
        }
        None => {}
    }
    for it in &reasons.suspicions {
        let verb = if it.is_first_hand { "knows" } else { "suspects" };
        console.line(format_args!(
            "  {verb} that {other} {} (strength {:.2}), because",
            it.of, it.strength
        ));
        it.evidence.iter().for_each(|piece| console.line(format_args!("    - {piece}")));
        console.line(format_args!(
            "    in truth, {} did it",
            it.culprit.as_deref().unwrap_or("nobody")
        ));
    }
    reasons.memories.iter().for_each(|it| console.line(format_args!("  remembers {it}")));
    if reasons.suspicions.is_empty() {
        console.line(format_args!("  blames {other} for nothing"));
    }
}

fn person(run: &VillageRun, name: &str) -> Result<PersonId, Failure> {
    run.aftermath().person_called(name).ok_or_else(|| {
        let help = hint(name, run.aftermath().people().map(|person| person.name()));
        Failure::Misuse(format!("no person is called `{name}`; {help}"))
    })
}
