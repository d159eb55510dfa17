//! `scathe sweep`: one value in the content, over a range.

use std::path::PathBuf;

use scathe::Extensions;
use scathe::lab::{MAX_VARIANTS, Study};

use super::{Batch, drafts};
use crate::console::{Console, Failure, Outcome};

/// How many steps a range takes if their size is not given.
const USUAL_STEPS: f64 = 10.0;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The scenario's file
    scenario: PathBuf,
    /// The value to vary, such as game:boar#stats.core:max_health
    path: String,
    /// What to try there: values, or ranges such as 100..300 and 1s..3s
    #[arg(required = true, value_name = "VALUE", allow_negative_numbers = true)]
    values: Vec<String>,
    /// How far apart the values of a range are [default: a tenth of it, rounded up between whole numbers]
    #[arg(long, value_name = "SIZE")]
    step: Option<String>,
    #[command(flatten)]
    batch: Batch,
}

pub(crate) fn run(
    Arguments { scenario, path, values, step, batch }: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    let (values, draft) = (spelt_out(values, step.as_deref())?, batch.edits.draft(scenario, None)?);
    let mut trials = Vec::new();
    for value in values {
        let mut draft = draft.clone();
        draft.set(path, &value)?;
        let scenario = drafts::read(&draft, extensions, trials.is_empty().then_some(console))?;
        trials.push((value, scenario.measurable()?.into()));
    }
    batch.carry_out(Study::sweep(path, trials)?, console)
}

/// Two numbers, and the unit after both.
fn range(text: &str) -> Option<(f64, f64, &str)> {
    let (from, to) = text.split_once("..")?;
    let unit = &to[to.trim_end_matches(char::is_alphabetic).len()..];
    let number = |end: &str| end.strip_suffix(unit)?.parse().ok().filter(|it: &f64| it.is_finite());
    Some((number(from)?, number(to)?, unit))
}

/// `written`, with each range replaced by its values.
fn spelt_out(written: &[String], step: Option<&str>) -> Result<Vec<String>, Failure> {
    let misuse = |message: String| Err(Failure::Misuse(message));
    if step.is_some() && written.iter().all(|text| range(text).is_none()) {
        return misuse("--step needs a range, such as 100..300".to_owned());
    }
    let mut values = Vec::new();
    for text in written {
        let Some((from, to, unit)) = range(text) else {
            values.push(text.clone());
            continue;
        };
        let must_end_on_top = step.is_none();
        let step = match step.map(|step| step.strip_suffix(unit).unwrap_or(step).parse()) {
            Some(Ok(step)) => step,
            Some(Err(_)) => return misuse(format!("--step must be a number, as in `{text}`")),
            None if unit.is_empty() && text.matches('.').count() == 2 => {
                ((to - from) / USUAL_STEPS).ceil()
            }
            None => (to - from) / USUAL_STEPS,
        };
        if !(from < to && step > 0.0 && step.is_finite()) {
            return misuse(format!("`{text}` must go up, by a step above 0"));
        }
        let steps = (to - from) / step;
        let steps = if must_end_on_top { (steps - 1e-9).ceil() } else { steps + 1e-9 } as usize;
        for at in 0..=steps.min(MAX_VARIANTS) {
            // Rounding keeps three steps of 0.1 from coming to 0.30000000000000004.
            let value = from + step * at as f64;
            let value = if value > to { to } else { value };
            let value = format!("{value:.12}").parse().unwrap_or(value) + 0.0;
            values.push(format!("{value}{unit}"));
        }
    }
    if values.len() > MAX_VARIANTS {
        return misuse(format!("a sweep takes at most {MAX_VARIANTS} values"));
    }
    Ok(values)
}
