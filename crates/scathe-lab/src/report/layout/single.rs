//! The sections about one scenario as it is.

use std::collections::BTreeSet;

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
            !focus.contains(measure) && (is_set || family.is_charted && varies)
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
        let listed = self.report.findings[0].keys().filter(is_listed);
        let mut listed =
            Vec::from_iter(listed.map(|it| (&*it.of, &*it.part)).collect::<BTreeSet<_>>());
        listed.sort_by(|a, b| size(b.0, b.1).total_cmp(&size(a.0, a.1)));
        let largest = listed.first().map_or(1.0, |(actor, part)| size(actor, part));
        let whole = if first.unit.is_percentage() { 1.0 } else { largest };

        let mut rows = Vec::new();
        for &actor in &self.actors {
            let parts = || listed.iter().filter(|(of, _)| *of == actor).map(|&(_, part)| part);
            let total: f64 = parts().map(|part| size(actor, part)).sum();
            for (at, part) in parts().enumerate() {
                let mut row = vec![
                    if at == 0 { self.actor(actor) } else { Cell::default() },
                    Cell::new(part),
                ];
                row.extend(
                    columns.iter().map(|it| self.mean(0, &Measure::new(actor, &it.name, part))),
                );
                row[2].mark = Mark::Bar(size(actor, part) / whole, self.hue(actor));
                if !first.unit.is_percentage() {
                    let share = if total > 0.0 { size(actor, part) / total } else { 0.0 };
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
        let rows = self.actors.iter().filter_map(|&actor| {
            let own = self.report.never_used(0).filter(|measure| measure.of == actor);
            let keys: Vec<_> = own.map(|measure| &*measure.part).collect();
            (!keys.is_empty()).then(|| vec![self.actor(actor), Cell::new(keys.join(", "))])
        });
        Section::table("Never used", 2, ["actor", "abilities"], rows)
    }
}
