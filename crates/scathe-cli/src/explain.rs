//! `scathe explain`: a stat's breakdown, or a hit's way through its pipeline.

use scathe::lab::{Run, Wording};
use scathe::*;

use crate::console::{Console, Failure, Outcome, Status};
use crate::named;
use crate::playing::{self, Playing};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    playing: Playing,
    /// The actor, as the log calls it
    actor: String,
    /// The stat's key. Left out, the latest hits on the actor are explained
    stat: Option<String>,
}

pub(crate) fn run(
    arguments: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    let scenario = arguments.playing.read(extensions, console)?;
    let run = arguments.playing.moment.reach(&scenario, console)?;
    let actor = playing::actor(&run, &arguments.actor)?;
    match &arguments.stat {
        Some(stat) => explain_stat(&run, actor, stat, console)?,
        None => explain_hits(&run, actor, console)?,
    }
    Ok(Status::Success)
}

fn explain_stat(
    run: &Run<'_>,
    actor: ActorId,
    key: &str,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let (world, words) = (run.world(), run.wording());
    let (name, tick) = (words.actor(actor), world.tick().0);
    let stat: StatId = world.rules().id(key).map_err(|error| Failure::Misuse(error.to_string()))?;
    let (value, breakdown) = (world.actor(actor))
        .and_then(|actor| Ok((actor.stat(stat)?, actor.breakdown(stat)?)))
        .map_err(|_| Failure::Misuse(format!("`{name}` is gone by tick {tick}")))?;

    #[derive(serde::Serialize)]
    struct Report<'a> {
        actor: ActorId,
        stat: StatId,
        tick: u64,
        value: f32,
        breakdown: &'a Breakdown,
    }
    console.json(&named::json(run, &Report { actor, stat, tick, value, breakdown: &breakdown }));

    console.line(format_args!("{name}'s {} is {value} at tick {tick}", words.record(stat)));
    if world.rules()[stat].is_resource() {
        let source =
            (breakdown.stat != stat).then(|| format!(", {},", words.record(breakdown.stat)));
        console.line(format_args!(
            "its maximum{} is {}",
            source.unwrap_or_default(),
            breakdown.value
        ));
    }
    let origin = match breakdown.base_origin {
        BaseOrigin::Derived => "the stat's formula",
        BaseOrigin::Archetype => "the archetype",
        BaseOrigin::Set => "set by the game or an action",
        _ => "the stat's record",
    };
    console.line(format_args!("  {:<10}{:>9}  {origin}", "Base", breakdown.base));
    breakdown.modifiers.iter().for_each(|line| console.line(modifier(line, actor, words)));
    if breakdown.folded != breakdown.value {
        let (folded, value) = (breakdown.folded, breakdown.value);
        console
            .line(format_args!("these come to {folded}, which bounds and rounding make {value}"));
    }
    if !breakdown.conditional.is_empty() {
        console.line("not counted:");
        breakdown.conditional.iter().for_each(|line| console.line(modifier(line, actor, words)));
    }
    Ok(())
}

fn modifier(line: &BreakdownLine, holder: ActorId, words: Wording<'_>) -> String {
    let source = line.source.filter(|&source| source != holder);
    let from = source.map_or_else(String::new, |source| format!(" from {}", words.actor(source)));
    let standing = match line.standing {
        Standing::Unmet => ", whose condition does not hold",
        Standing::Scoped => ", for some hits only",
        _ => "",
    };
    let (op, origin) = (format!("{:?}", line.op), words.origin(line.origin));
    format!("  {op:<10}{:>9}  {origin}{from}{standing}", line.value)
}

fn explain_hits(run: &Run<'_>, victim: ActorId, console: &mut Console<'_>) -> Result<(), Failure> {
    let (hits, words) = (run.latest_hits(victim), run.wording());
    if hits.is_empty() {
        let (name, tick) = (words.actor(victim), run.world().tick().0);
        return Err(Failure::Misuse(format!("nothing has hit `{name}` by tick {tick}")));
    }
    console.json(&serde_json::json!({ "hits": named::json(run, &hits) }));
    for (at, hit) in hits.iter().enumerate() {
        let gap = if at == 0 { "" } else { "\n" };
        console.line(format_args!("{gap}at tick {}, {}", hit.tick.0, words.hit(&hit.report)));
        let (base, pipeline) = (words.number(hit.base), words.record(hit.pipeline));
        console.line(format_args!("{base} enters the pipeline {pipeline}"));
        let width = hit.steps.iter().map(|step| step.name.chars().count()).max().unwrap_or(0);
        hit.steps.iter().for_each(|step| console.line(trace_step(step, width, words)));
        console.line(format_args!("{} is taken from health", words.number(hit.report.health_lost)));
    }
    Ok(())
}

fn trace_step(step: &TraceStep, width: usize, words: Wording<'_>) -> String {
    let (before, after) = (words.number(step.before), words.number(step.after));
    let mut parts = vec![match step.result {
        StepResult::Bypassed => "bypassed".to_owned(),
        StepResult::Unmet => "its condition does not hold".to_owned(),
        _ if step.before == step.after => after,
        _ => format!("{before} -> {after}"),
    }];
    if step.elements.len() > 1 && matches!(step.result, StepResult::Ran | StepResult::Ended) {
        let part =
            |&(id, amount)| format!("{} {}", words.number(amount), words.record::<ElementDef>(id));
        parts.push(format!(
            "as {}",
            step.elements.iter().map(part).collect::<Vec<_>>().join(" and ")
        ));
    }
    parts.extend(step.origin.map(|origin| format!("by {}", words.origin(origin))));
    parts.extend((step.result == StepResult::Ended).then(|| "and goes no further".to_owned()));
    format!("  {:width$}  {}", step.name, parts.join(", "))
}
