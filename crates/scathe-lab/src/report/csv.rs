//! A report for spreadsheets.

use super::{Report, Summary};

const HEADINGS: &str = "variant,actor,measure,key,runs,mean,low,high,deviation,min,min_seed,max,\
    max_seed,p5,median,p95,change,change_low,change_high,verdict,per_point\r\n";

pub(super) fn write(report: &Report) -> String {
    let mut csv = HEADINGS.to_owned();
    for (at, findings) in report.findings.iter().enumerate() {
        for (measure, summary) in findings {
            let names =
                [&report.plan.variants[at].label, &measure.of, &measure.what, &measure.part];
            let fields = names.into_iter().map(|name| text(name));
            let fields: Vec<_> = fields.chain(numbers(summary, report.plan.step(at))).collect();
            csv += &fields.join(",");
            csv += "\r\n";
        }
    }
    csv
}

fn numbers(summary: &Summary, step: Option<f32>) -> [String; 17] {
    let Summary { runs, estimate, deviation, quantiles, least, most, change } = *summary;
    let ((low, high), (change, verdict)) = (estimate.bounds.unzip(), change.unzip());
    let (change_low, change_high) = change.and_then(|change| change.bounds).unzip();
    [
        runs.to_string(),
        estimate.mean.to_string(),
        optional(low),
        optional(high),
        optional(deviation),
        least.0.to_string(),
        optional(least.1),
        most.0.to_string(),
        optional(most.1),
        optional(quantiles[0]),
        optional(quantiles[1]),
        optional(quantiles[2]),
        optional(change.map(|change| change.mean)),
        optional(change_low),
        optional(change_high),
        optional(verdict.map(|verdict| verdict.word())),
        optional(step.and_then(|step| summary.per_point(step)).map(|it| it.mean)),
    ]
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A name, in quotes, and behind an apostrophe if a spreadsheet would take it for a formula.
fn text(name: &str) -> String {
    let is_formula =
        name.trim_start().starts_with(['=', '+', '-', '@']) || name.starts_with(['\t', '\r', '\n']);
    let guard = if is_formula && !name.parse().is_ok_and(f64::is_finite) { "'" } else { "" };
    if name.is_empty() {
        String::new()
    } else {
        format!("\"{guard}{}\"", name.replace('"', "\"\""))
    }
}
