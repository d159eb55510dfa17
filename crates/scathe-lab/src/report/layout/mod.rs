//! Which tables and charts answer each question.

mod contrast;
mod single;

use super::figures::{self, counted, figure, margin};
use super::page::{Body, Card, Cell, GREY, Histogram, Mark, Page, Section, Series, Tone};
use super::{Report, Summary};
use crate::Run;
use crate::batch::{Design, Family, Measure, Scope, Threshold, Variant};

/// The most lines of a log that a page shows.
const MAX_LINES: usize = 5000;

pub(super) fn study(report: &Report) -> Page<'_> {
    let layout = Layout::new(report);
    let (runs, seed) = (counted(report.tallies.runs(), "run"), report.plan.first_seed);
    let (kind, lead, cards, sections) = match &report.plan.design {
        Design::Sim => ("Simulation", runs, layout.cards(0), layout.sim()),
        Design::Compare => {
            ("Comparison", format!("{runs} of each"), layout.change_cards(), layout.compare())
        }
        Design::Weights { actor, .. } => {
            let lead = format!("What {actor}'s stats are worth: {runs} for each");
            ("Stat weights", lead, layout.cards(0), layout.weights())
        }
        Design::Sweep { path } => {
            ("Sweep", format!("{path}: {runs} at each value"), Vec::new(), layout.sweep(path))
        }
    };
    let edits: String = report.plan.edits.iter().map(|edit| format!(", with {edit}")).collect();
    let subtitle =
        format!("{lead}, from seed {seed}{edits}. A ± gives the 95% interval of a mean.");
    layout.page(kind, subtitle, cards, sections)
}

/// The page of one run, whose `report` is of that run alone.
pub(super) fn fight<'a>(report: &'a Report, run: &Run<'_>) -> Page<'a> {
    let (layout, words) = (Layout::new(report), run.wording());
    let time = |tick: u64| words.time(tick as u32);
    let mut lines = run.log().filter(|line| !line.is_routine);
    let shown = lines.by_ref().take(MAX_LINES).map(|line| (time(line.tick.0), line.text)).collect();
    let note = match lines.count() as u64 {
        0 => String::new(),
        more => format!("`scathe run` prints the other {}.", counted(more, "line")),
    };
    let (seed, length) = (report.plan.first_seed, time(run.world().tick().0));
    let subtitle = format!("Seed {seed}, {length} long, hash {:016x}.", run.hash());

    let mut sections = Vec::from_iter(layout.timeline(0, "Timeline"));
    sections.push(layout.actors());
    sections.extend(layout.breakdowns());
    sections.push(Section::new("Combat log", Body::Log(shown)).noting(note));
    layout.page("Fight", subtitle, Vec::new(), sections)
}

struct Layout<'a> {
    report: &'a Report,
    /// Every variant's families, once each.
    families: Vec<&'a Family>,
    /// Those with measures: first the scenario's, in its order, and then those that content spawned.
    actors: Vec<&'a str>,
}

impl<'a> Layout<'a> {
    fn new(report: &'a Report) -> Self {
        let mut families: Vec<&Family> = Vec::new();
        for family in report.plan.families() {
            families.extend((!families.iter().any(|it| it.name == family.name)).then_some(family));
        }
        let measures = report.findings.iter().flat_map(|findings| findings.keys());
        let mut actors: Vec<_> = measures.map(|it| &*it.of).filter(|it| !it.is_empty()).collect();
        actors.sort_unstable();
        actors.dedup();
        let cast = || report.plan.variants.iter().flat_map(|variant| &variant.about.cast);
        actors.sort_by_cached_key(|actor| cast().position(|it| it == actor).unwrap_or(usize::MAX));
        Self { report, families, actors }
    }

    fn page(
        &self,
        kind: &'static str,
        subtitle: String,
        cards: Vec<Card>,
        mut sections: Vec<Section<'a>>,
    ) -> Page<'a> {
        sections.retain(|section| !section.is_empty());
        Page { kind, title: self.variants()[0].about.file.clone(), subtitle, cards, sections }
    }

    fn variants(&self) -> &'a [Variant] {
        &self.report.plan.variants
    }

    /// What is nobody's is grey.
    fn hue(&self, actor: &str) -> usize {
        self.actors.iter().position(|&own| own == actor).map_or(GREY, |at| at % GREY)
    }

    /// The measures that are about no record: the run's, and then each actor's.
    fn wholes(&self) -> Vec<(Measure, &'a Family)> {
        let of = |actor: &'a str, scope: Scope| {
            let families = self.families.iter().filter(move |family| family.scope == scope);
            families.map(move |&family| (Measure::new(actor, &family.name, ""), family))
        };
        let own = self.actors.iter().flat_map(|actor| of(actor, Scope::Actor));
        of("", Scope::Run).chain(own).collect()
    }

    /// Such as `knight damage/s`.
    fn label(&self, measure: &Measure) -> String {
        let what = self.report.plan.family(measure).map_or(&measure.what, |family| &family.label);
        let words = [&measure.of, what, &measure.part].map(String::as_str);
        words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// A measure's mean and margin.
    fn mean(&self, variant: usize, measure: &Measure) -> Cell {
        let unit = self.report.plan.unit(measure);
        self.report.summary(variant, measure).map_or_else(Cell::absent, |it| {
            let mean = Cell::new(figure(it.estimate.mean, unit));
            if self.report.tallies.runs() > 1 {
                mean.aside(margin(&it.estimate, unit))
            } else {
                mean
            }
        })
    }

    fn threshold(&self, variant: usize, measure: &Measure) -> Option<&'a Threshold> {
        self.variants()[variant].about.thresholds.iter().find(|it| it.measure == *measure)
    }

    fn judgement(&self, variant: usize, threshold: &Threshold) -> Cell {
        let holds = self.report.holds(variant, threshold);
        let (word, tone) = if holds { ("holds", Tone::Good) } else { ("fails", Tone::Bad) };
        Cell::new(word).marked(Mark::Badge(tone))
    }

    fn cards(&self, variant: usize) -> Vec<Card> {
        let card = |measure: &Measure| {
            let unit = self.report.plan.unit(measure);
            let footing =
                match (self.threshold(variant, measure), self.report.summary(variant, measure)) {
                    (Some(threshold), _) => {
                        let wanted = format!("wanted {}", figures::bounds(threshold, unit));
                        self.judgement(variant, threshold).aside(wanted)
                    }
                    (None, Some(Summary { quantiles: [Some(low), _, Some(high)], .. })) => {
                        let [low, high] = [*low, *high].map(|value| figure(value, unit));
                        Cell::default().aside(format!("{low} to {high} in 9 runs of 10"))
                    }
                    (None, Some(summary)) => {
                        Cell::default().aside(format!("over {}", counted(summary.runs, "run")))
                    }
                    (None, None) => Cell::default().aside("no run gave this"),
                };
            Card { label: self.label(measure), value: self.mean(variant, measure), footing }
        };
        self.report.plan.focus.iter().map(card).collect()
    }

    /// A chart for each measure whose distribution was kept and is not one value.
    fn distributions(&self) -> Section<'a> {
        let chart = |(measure, family): (Measure, &Family)| {
            let series = |(at, variant): (usize, &Variant)| {
                let (values, is_alone) =
                    (self.report.tallies.values(at, &measure)?, variant.label.is_empty());
                let hue = if is_alone { self.hue(&measure.of) } else { at };
                let (label, counts) = (variant.label.clone(), values.distribution()?.collect());
                Some(Series { label, hue, mean: values.mean(), counts })
            };
            let series: Vec<_> = self.variants().iter().enumerate().filter_map(series).collect();
            let varies = series.iter().any(|series| series.counts.len() > 1);
            varies.then(|| Histogram { title: self.label(&measure), unit: family.unit, series })
        };
        let charts = self.wholes().into_iter().filter_map(chart).collect();
        Section::new("Distributions", Body::Histograms(charts))
            .noting("The share of runs at each value. The dashed line is the mean.")
    }

    fn timeline(&self, variant: usize, title: impl Into<String>) -> Option<Section<'a>> {
        let timeline = self.variants()[variant].timeline.as_ref()?;
        let hues = timeline.lanes.iter().map(|lane| self.hue(&lane.name)).collect();
        let note = "Health, a mark for each use of an ability or proc, and a bar for each effect.";
        Some(Section::new(title, Body::Timeline(timeline, hues)).noting(note))
    }
}
