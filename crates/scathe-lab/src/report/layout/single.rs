//! The sections about one scenario as it is.

use std::collections::{BTreeMap, BTreeSet};

use super::Layout;
use crate::batch::{Family, Measure, Scope, Unit};
use crate::report::figures::{self, figure};
use crate::report::page::{Cell, Mark, Section};

impl<'a> Layout<'a> {
    pub(super) fn sim(&self) -> Vec<Section<'a>> {
        let title = format!("Timeline of seed {}", self.report.plan.first_seed);
        let opening = [self.thresholds(), self.actors(), self.spreads(), self.distributions()];
        let sections = opening.into_iter().chain(self.breakdowns()).chain([self.never_used()]);
        sections.chain(self.timeline(0, title)).collect()
    }

    fn thresholds(&self) -> Section<'a> {
        let rows = self.variants()[0].about.thresholds.iter().map(|threshold| {
            let measure = &threshold.measure;
            let wanted = Cell::new(figures::bounds(threshold, self.report.plan.unit(measure)));
            let name = Cell::new(measure.to_string());
            vec![name, wanted, self.mean(0, measure), self.judgement(0, threshold)]
        });
        Section::table("Thresholds", 1, ["measure", "wanted", "found", ""], rows)
    }

    /// How measures spread over the runs, with the seeds at each end. It has those in focus, the
    /// run's own that are ever not 0, and those with a chart.
    fn spreads(&self) -> Section<'a> {
        let focus = &self.report.plan.focus;
        let is_listed = |(measure, family): &(Measure, &Family)| {
            let varies = self.report.summary(0, measure).is_some_and(|it| it.least.0 != it.most.0);
            let is_set = measure.of.is_empty() && self.is_ever_set(measure);
            !self.focus.contains(measure) && (is_set || family.is_charted && varies)
        };
        let others = self.wholes().into_iter().filter(is_listed).map(|(measure, _)| measure);
        let rows = focus.iter().cloned().chain(others).map(|measure| self.spread(&measure));
        let headings = ["measure", "mean", "5%", "median", "95%", "lowest", "highest"];
        Section::table("Runs", 1, headings, rows).noting("`scathe run --seed` plays one again.")
    }

    fn spread(&self, measure: &Measure) -> Vec<Cell> {
        let (summary, unit) = (self.report.summary(0, measure), self.report.plan.unit(measure));
        let quantile = |value| Cell::new(figure(value, unit));
        let extreme = |(value, seed): (f32, Option<u64>)| {
            let text = match unit {
                Unit::Rate => if value == 0.0 { "no" } else { "yes" }.to_owned(),
                unit => figure(value.into(), unit),
            };
            Cell::new(text).aside(seed.map(|seed| format!("seed {seed}")).unwrap_or_default())
        };
        let quantiles =
            summary.map(|it| it.quantiles).unwrap_or_default().map(|it| it.map(quantile));
        let extremes = [summary.map(|it| extreme(it.least)), summary.map(|it| extreme(it.most))];
        let rest = quantiles.into_iter().chain(extremes).map(Option::unwrap_or_default);
        [Cell::new(self.label(measure)), self.mean(0, measure)].into_iter().chain(rest).collect()
    }

    /// The run's own measures that are not 0, in a report of one run.
    pub(super) fn totals(&self) -> Section<'a> {
        let own = self.wholes().into_iter().map(|(measure, _)| measure);
        let rows = own.filter(|it| it.of.is_empty() && self.is_ever_set(it)).filter_map(|it| {
            let (value, unit) =
                (self.report.summary(0, &it)?.estimate.mean, self.report.plan.unit(&it));
            Some(vec![Cell::new(self.label(&it)), Cell::new(figures::short(value, unit))])
        });
        Section::table("Totals", 1, ["measure", "value"], rows)
    }

    fn is_ever_set(&self, measure: &Measure) -> bool {
        self.report.summary(0, measure).is_some_and(|it| it.least.0 != 0.0 || it.most.0 != 0.0)
    }

    fn actor(&self, name: &str) -> Cell {
        Cell::new(name).marked(Mark::Hue(self.hue(name)))
    }

    /// The families of a scope, less those that are always 0.
    fn columns(&self, scope: &Scope) -> Vec<&'a Family> {
        let is_shown = |family: &&Family| {
            let mut measures = self.report.findings[0].keys();
            family.scope == *scope
                && measures.any(|it| it.what == family.name && self.is_ever_set(it))
        };
        self.families.iter().copied().filter(is_shown).collect()
    }

    pub(super) fn actors(&self) -> Section<'a> {
        let columns = self.columns(&Scope::Actor);
        let rows = self.actors.iter().filter(|_| !columns.is_empty()).map(|actor| {
            let means = columns.iter().map(|it| self.mean(0, &Measure::new(actor, &it.name, "")));
            [self.actor(actor)].into_iter().chain(means).collect()
        });
        let headings = ["actor"].into_iter().chain(columns.iter().map(|family| &*family.label));
        Section::table("Actors", 1, headings, rows)
    }

    /// A table for each group of measures that are about records, such as damage by source.
    pub(super) fn breakdowns(&self) -> Vec<Section<'a>> {
        let mut scopes: Vec<_> = self.families.iter().map(|family| &family.scope).collect();
        scopes.dedup();
        let table = |scope: &Scope| match scope {
            Scope::Part(title) => self.breakdown(title, &self.columns(scope)),
            Scope::Run | Scope::Actor => None,
        };
        scopes.into_iter().filter_map(table).collect()
    }

    /// Each actor's rows are ranked by the first column, which also gets a bar.
    fn breakdown(&self, title: &str, columns: &[&Family]) -> Option<Section<'a>> {
        let first = columns.first()?;
        let size = |actor: &str, part: &str| {
            let summary = self.report.summary(0, &Measure::new(actor, &first.name, part));
            summary.map_or(0.0, |summary| summary.estimate.mean)
        };
        let is_listed =
            |it: &&Measure| columns.iter().any(|own| own.name == it.what) && self.is_ever_set(it);
        let ranked = |&actor: &&'a str| {
            let parts = self.measures_of(0, actor).filter(is_listed).map(|it| &*it.part);
            let parts = parts.collect::<BTreeSet<_>>().into_iter();
            let mut parts: Vec<_> = parts.map(|part| (part, size(actor, part))).collect();
            parts.sort_by(|a, b| b.1.total_cmp(&a.1));
            (actor, parts)
        };
        let listed: Vec<_> = self.actors.iter().map(ranked).collect();
        let sizes = listed.iter().flat_map(|(_, parts)| parts).map(|&(_, size)| size);
        let largest = sizes.max_by(f64::total_cmp).unwrap_or(1.0);
        let whole = if first.unit.is_percentage() { 1.0 } else { largest };

        let mut rows = Vec::new();
        for (actor, parts) in listed {
            let total: f64 = parts.iter().map(|&(_, size)| size).sum();
            for (at, (part, size)) in parts.into_iter().enumerate() {
                let mut row = vec![
                    if at == 0 { self.actor(actor) } else { Cell::default() },
                    Cell::new(part),
                ];
                row.extend(
                    columns.iter().map(|it| self.mean(0, &Measure::new(actor, &it.name, part))),
                );
                row[2].mark = Mark::Bar(size / whole, self.hue(actor));
                if !first.unit.is_percentage() {
                    let share = if total > 0.0 { size / total } else { 0.0 };
                    row.insert(3, Cell::new(figure(share, Unit::Share)));
                }
                rows.push(row);
            }
        }
        let mut headings = vec!["actor", ""];
        headings.extend(columns.iter().map(|family| &*family.label));
        if !first.unit.is_percentage() {
            headings.insert(3, "share");
        }
        Some(Section::table(title, 2, headings, rows))
    }

    fn never_used(&self) -> Section<'a> {
        let mut keys = BTreeMap::<_, Vec<_>>::new();
        for Measure { of, part, .. } in self.report.never_used(0) {
            keys.entry(of.as_str()).or_default().push(part.as_str());
        }
        let rows = self.actors.iter().filter_map(|&actor| {
            Some(vec![self.actor(actor), Cell::new(keys.get(actor)?.join(", "))])
        });
        Section::table("Never used", 2, ["actor", "abilities"], rows)
    }
}
