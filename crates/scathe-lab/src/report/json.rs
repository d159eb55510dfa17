//! A report as data. Every field here is a promise to the tools that read it.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Report, Summary};
use crate::batch::{Design, Estimate, Measure, Threshold, Verdict};

#[derive(Serialize)]
struct Whole<'a> {
    runs: u64,
    first_seed: u64,
    focus: Vec<String>,
    set: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    actor: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
    variants: Vec<Variant<'a>>,
}

#[derive(Serialize)]
struct Variant<'a> {
    label: &'a str,
    scenario: &'a str,
    hash: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<f32>,
    measures: BTreeMap<String, Values>,
    never_used: Vec<Unused<'a>>,
    thresholds: Vec<Judged>,
}

#[derive(Serialize)]
struct Values {
    runs: u64,
    #[serde(flatten)]
    estimate: Interval,
    deviation: Option<f64>,
    min: f32,
    min_seed: Option<u64>,
    max: f32,
    max_seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    p5: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    median: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    p95: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    per_point: Option<Interval>,
}

#[derive(Serialize)]
struct Interval {
    mean: f64,
    low: Option<f64>,
    high: Option<f64>,
}

#[derive(Serialize)]
struct Change {
    #[serde(flatten)]
    estimate: Interval,
    verdict: Verdict,
}

#[derive(Serialize)]
struct Unused<'a> {
    actor: &'a str,
    ability: &'a str,
}

#[derive(Serialize)]
struct Judged {
    measure: String,
    min: Option<f32>,
    max: Option<f32>,
    holds: bool,
}

impl From<Estimate> for Interval {
    fn from(Estimate { mean, bounds }: Estimate) -> Self {
        let (low, high) = bounds.unzip();
        Self { mean, low, high }
    }
}

impl Values {
    fn new(summary: &Summary, step: Option<f32>) -> Self {
        let Summary { runs, estimate, deviation, quantiles, least, most, change } = *summary;
        let [p5, median, p95] = quantiles;
        Self {
            runs,
            estimate: estimate.into(),
            deviation,
            min: least.0,
            min_seed: least.1,
            max: most.0,
            max_seed: most.1,
            p5,
            median,
            p95,
            change: change.map(|(change, verdict)| Change { estimate: change.into(), verdict }),
            per_point: step.and_then(|step| summary.per_point(step)).map(Interval::from),
        }
    }
}

impl Report {
    fn variant(&self, at: usize) -> Variant<'_> {
        let (variant, step) = (&self.plan.variants[at], self.plan.step(at));
        let values = |(measure, it): (&Measure, _)| (measure.to_string(), Values::new(it, step));
        let judge = |threshold @ &Threshold { ref measure, min, max, .. }: &Threshold| Judged {
            measure: measure.to_string(),
            min,
            max,
            holds: self.holds(at, threshold),
        };
        let unused = self.never_used(at).map(|it| Unused { actor: &it.of, ability: &it.part });
        Variant {
            label: &variant.label,
            scenario: &variant.about.file,
            hash: format!("{:016x}", variant.about.hash),
            step,
            measures: self.findings[at].iter().map(values).collect(),
            never_used: unused.collect(),
            thresholds: variant.about.thresholds.iter().map(judge).collect(),
        }
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (actor, path) = match &self.plan.design {
            Design::Weights { actor, .. } => (Some(actor.as_str()), None),
            Design::Sweep { path } => (None, Some(path.as_str())),
            Design::Sim | Design::Compare => (None, None),
        };
        let whole = Whole {
            runs: self.tallies.runs(),
            first_seed: self.plan.first_seed,
            focus: self.plan.focus.iter().map(Measure::to_string).collect(),
            set: &self.plan.edits,
            actor,
            path,
            variants: (0..self.findings.len()).map(|at| self.variant(at)).collect(),
        };
        whole.serialize(serializer)
    }
}
