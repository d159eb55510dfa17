//! What a study found, as a table, JSON, CSV or a page with charts.
//!
//! `findings` works out the numbers. `layout` chooses which to show, as a [`page::Page`] that
//! `text` and `html` each draw.

mod csv;
mod figures;
mod findings;
mod html;
mod json;
mod layout;
mod page;
mod text;

use std::fmt;

use scathe_data::{Code, Diagnostic, Diagnostics};

use crate::batch::{About, Design, Kind, Measure, Plan, Sample, Threshold, Variant};
use crate::hints::Hints;
use crate::village::{Detail, VillageOptions, VillageScenario};
use crate::watch::{Timeline, sample_of};
use crate::{Options, Scenario, Tallies};
use findings::{Findings, Summary};

/// The results of a [`Study`](crate::Study). It displays as tables, and serialises as the JSON
/// that the `scathe` command prints.
#[derive(Debug)]
pub struct Report {
    plan: Plan,
    tallies: Tallies,
    /// For each of the plan's variants.
    findings: Vec<Findings>,
}

impl Report {
    pub(crate) fn new(plan: Plan, tallies: Tallies) -> Self {
        Self { findings: findings::find(&plan, &tallies), plan, tallies }
    }

    /// Of the one run that gave `sample`.
    fn of_one(about: About, seed: Option<u64>, timeline: Option<Timeline>, sample: Sample) -> Self {
        let about = About { seed: seed.unwrap_or(about.seed), focus: Vec::new(), ..about };
        let variants = vec![Variant { label: String::new(), about, timeline }];
        Self::new(Plan::new(Design::Sim, variants), Tallies::of_one(sample))
    }

    /// The mean of a measure such as `knight.win` in a variant, unless no run gave it.
    pub fn mean(&self, variant: usize, measure: &str) -> Option<f64> {
        let findings = self.findings.get(variant)?;
        // An actor's name and a record's key may both hold dots.
        let of_actors = measure.rmatch_indices('.').map(|(dot, _)| {
            let rest = &measure[dot + 1..];
            let (what, part) = rest.split_once('.').unwrap_or((rest, ""));
            Measure::new(&measure[..dot], what, part)
        });
        let mut readings = of_actors.chain([Measure::new("", measure, "")]);
        let summary =
            readings.find_map(|it| findings.get(&it).filter(|_| it.to_string() == measure));
        summary.map(|summary| summary.estimate.mean)
    }

    /// A fault for each of the first scenario's thresholds that does not hold.
    ///
    /// A report that was merged from shards has no places to point at, and so has none.
    pub fn diagnostics(&self) -> Diagnostics {
        let thresholds = self.plan.variants[0].about.thresholds.iter();
        let (failed, mut hints) = (thresholds.filter(|it| !self.holds(0, it)), Hints::default());
        failed.filter_map(|it| self.fault(it, &mut hints)).collect()
    }

    /// A row for each measure of each variant, under a row of headings.
    pub fn csv(&self) -> String {
        csv::write(self)
    }

    /// A whole page with charts, which has no script and loads nothing.
    pub fn html(&self) -> String {
        html::write(&layout::study(self))
    }

    fn summary(&self, variant: usize, measure: &Measure) -> Option<&Summary> {
        self.findings[variant].get(measure)
    }

    /// A threshold on a measure that no run gave does not hold, since its key may be misspelt.
    fn holds(&self, variant: usize, threshold: &Threshold) -> bool {
        let mean = self.summary(variant, &threshold.measure).map(|it| it.estimate.mean);
        mean.is_some_and(|mean| threshold.meets(mean, mean))
    }

    /// The abilities that somebody held and no run saw them use.
    fn never_used(&self, variant: usize) -> impl Iterator<Item = &Measure> {
        let is_idle = move |(measure, summary): &(&Measure, &Summary)| {
            measure.what == "uses" && summary.most.0 == 0.0 && self.tallies.has(variant, measure)
        };
        self.findings[variant].iter().filter(is_idle).map(|(measure, _)| measure)
    }

    fn fault(&self, threshold: &Threshold, hints: &mut Hints) -> Option<Diagnostic> {
        let (measure, unit) = (&threshold.measure, self.plan.unit(&threshold.measure));
        let error =
            |message| Some(Diagnostic::error(Code::Expectation, threshold.span.as_ref()?, message));
        let Some(Summary { runs, estimate, .. }) = self.summary(0, measure) else {
            let given = self.findings[0].keys().map(Measure::to_string);
            let help = hints.spend().word(&measure.to_string(), given);
            return Some(error(format!("no run gave `{measure}`"))?.help(help));
        };
        let (found, wanted) =
            (figures::figure(estimate.mean, unit), figures::bounds(threshold, unit));
        let over = figures::counted(*runs, "run");
        let fault = error(format!("over {over}, `{measure}` is {found}, not {wanted}"))?;
        let Some((low, high)) = estimate.bounds else { return Some(fault) };
        let advice = if threshold.meets(low, high) {
            "it may be chance; try more `runs`"
        } else {
            "it is not chance"
        };
        let [low, high] = [low, high].map(|bound| figures::figure(bound, unit));
        Some(fault.help(format!("the 95% interval is {low} to {high}, so {advice}")))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        text::write(&layout::study(self), f)
    }
}

impl Scenario {
    /// One run as a page like a [`Report`]'s, with its timeline, its totals and its log.
    pub fn html(&self, options: Options) -> String {
        let (timeline, sample) = (Timeline::of(self, options), sample_of(self, options));
        let report = Report::of_one(self.about(), options.seed, Some(timeline), sample);
        html::write(&layout::fight(&report, &self.run_with(options)))
    }
}

impl VillageScenario {
    /// One run as a page like a [`Report`]'s, with its totals, its people and its chronicle.
    pub fn html(&self, options: VillageOptions, detail: Detail) -> String {
        let (seed, run) = (options.seed, self.run_with(options));
        let report = Report::of_one(self.about(), seed, None, self.measure(&run));
        html::write(&layout::village(&report, &run, detail))
    }
}
