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

use scathe_data::{Code, Diagnostic, Diagnostics, hint};

use crate::batch::{Design, Kind, Measure, Plan, Threshold, Variant};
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

    /// The mean of a measure such as `knight.win` in a variant, unless no run gave it.
    pub fn mean(&self, variant: usize, measure: &str) -> Option<f64> {
        let mut all = self.findings.get(variant)?.iter();
        all.find(|(own, _)| own.to_string() == measure).map(|(_, summary)| summary.estimate.mean)
    }

    /// A fault for each of the first scenario's thresholds that does not hold.
    ///
    /// A report that was merged from shards has no places to point at, and so has none.
    pub fn diagnostics(&self) -> Diagnostics {
        let thresholds = self.plan.variants[0].about.thresholds.iter();
        thresholds.filter(|it| !self.holds(0, it)).filter_map(|it| self.fault(it)).collect()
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

    fn fault(&self, threshold: &Threshold) -> Option<Diagnostic> {
        let (measure, unit) = (&threshold.measure, self.plan.unit(&threshold.measure));
        let error =
            |message| Some(Diagnostic::error(Code::Expectation, threshold.span.as_ref()?, message));
        let Some(Summary { runs, estimate, .. }) = self.summary(0, measure) else {
            let given: Vec<_> = self.findings[0].keys().map(Measure::to_string).collect();
            let help = hint(&measure.to_string(), given.iter().map(String::as_str));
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
        let (about, timeline) = (self.about(), Some(Timeline::of(self, options)));
        let (first_seed, focus) = (options.seed.unwrap_or(about.seed), Vec::new());
        let variants = vec![Variant { label: String::new(), about, timeline }];
        let plan = Plan { design: Design::Sim, first_seed, focus, edits: Vec::new(), variants };
        let report = Report::new(plan, Tallies::of_one(sample_of(self, options)));
        html::write(&layout::fight(&report, &self.run_with(options)))
    }
}
