//! Which tables and charts answer each question.

mod contrast;
mod single;

use std::collections::{BTreeMap, BTreeSet};

use super::figures::{self, counted, figure, margin};
use super::page::{Body, Card, Cell, GREY, Histogram, Mark, Page, Section, Series, Tone};
use super::{Report, Summary};
use crate::Run;
use crate::batch::{Design, Family, Measure, Scope, Threshold, Variant};
use crate::village::{Detail, VillageRun};

/// The most lines of a log that a page shows.
const MAX_LINES: usize = 5000;

pub(super) fn study(report: &Report) -> Page<'_> {
    let layout = Layout::new(report);
    let (runs, seed) = (counted(report.tallies.runs(), "run"), report.plan.first_seed);
    let (kind, lead, cards, sections) = match &report.plan.design {
        Design::Sim => ("Simulation", runs, layout.cards(), layout.sim()),
        Design::Compare => {
            ("Comparison", format!("{runs} of each"), layout.change_cards(), layout.compare())
        }
        Design::Weights { actor, .. } => {
            let lead = format!("What {actor}'s stats are worth: {runs} for each");
            ("Stat weights", lead, layout.cards(), layout.weights())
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
    let lines = run.log().filter(|line| !line.is_routine).map(|it| (time(it.tick.0), it.text));
    let (seed, length) = (report.plan.first_seed, time(run.world().tick().0));
    let subtitle = format!("Seed {seed}, {length} long, hash {:016x}.", run.hash());

    let mut sections = Vec::from_iter(layout.timeline(0, "Timeline"));
    sections.push(layout.actors());
    sections.extend(layout.breakdowns());
    sections.push(log("Combat log", lines));
    layout.page("Fight", subtitle, Vec::new(), sections)
}

/// The same for a village.
pub(super) fn village<'a>(report: &'a Report, run: &VillageRun, detail: Detail) -> Page<'a> {
    let layout = Layout::new(report);
    let (seed, end) = (report.plan.first_seed, run.aftermath().now());
    let subtitle = format!("Seed {seed}, until {end}, hash {:016x}.", run.hash());
    let passages = run.chronicle(detail).into_iter().map(|it| (it.minute.to_string(), it.text));
    let verdicts = run.verdicts().into_iter().map(|verdict| (String::new(), verdict));
    let sections = vec![
        log("Chronicle", passages),
        log("Who is blamed", verdicts),
        layout.totals(),
        layout.actors(),
    ];
    layout.page("Village", subtitle, Vec::new(), sections)
}

/// The first of some times and lines, and how many more there are.
fn log<'a>(title: &str, mut lines: impl Iterator<Item = (String, String)>) -> Section<'a> {
    let section = Section::new(title, Body::Log(lines.by_ref().take(MAX_LINES).collect()));
    match lines.count() as u64 {
        0 => section,
        more => section.noting(format!("`scathe run` prints the other {}.", counted(more, "line"))),
    }
}

struct Layout<'a> {
    report: &'a Report,
    /// Every variant's families, once each.
    families: Vec<&'a Family>,
    /// Those with measures: first the scenario's, in its order, and then those that content spawned.
    actors: Vec<&'a str>,
    /// Where each is among those.
    places: BTreeMap<&'a str, usize>,
    focus: BTreeSet<&'a Measure>,
    /// The first variant's.
    thresholds: BTreeMap<&'a Measure, &'a Threshold>,
}

impl<'a> Layout<'a> {
    fn new(report: &'a Report) -> Self {
        let (plan, mut seen) = (&report.plan, BTreeSet::new());
        let families = plan.families().filter(|family| seen.insert(&family.name)).collect();
        let measures = report.findings.iter().flat_map(|findings| findings.keys());
        let mut measured: BTreeSet<_> =
            measures.map(|it| &*it.of).filter(|it| !it.is_empty()).collect();
        let cast = plan.variants.iter().flat_map(|variant| &variant.about.cast);
        let mut actors: Vec<_> = cast.filter_map(|name| measured.take(name.as_str())).collect();
        actors.extend(measured);
        let places = actors.iter().copied().zip(0..).collect();
        let thresholds =
            plan.variants[0].about.thresholds.iter().map(|it| (&it.measure, it)).collect();
        Self { report, families, actors, places, focus: plan.focus.iter().collect(), thresholds }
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
        self.places.get(actor).map_or(GREY, |at| at % GREY)
    }

    /// One actor's measures in a variant.
    fn measures_of(&self, variant: usize, actor: &'a str) -> impl Iterator<Item = &'a Measure> {
        let onwards = self.report.findings[variant].range(Measure::new(actor, "", "")..);
        onwards.map(|(measure, _)| measure).take_while(move |measure| measure.of == actor)
    }

    /// The measures that are about no record: the run's, and then each actor's.
    fn wholes(&self) -> Vec<(Measure, &'a Family)> {
        let mut wholes = Vec::new();
        for (scope, owners) in [(Scope::Run, &[""][..]), (Scope::Actor, &self.actors)] {
            let families: Vec<_> = self.families.iter().filter(|it| it.scope == scope).collect();
            for owner in owners {
                wholes.extend(families.iter().map(|&&it| (Measure::new(owner, &it.name, ""), it)));
            }
        }
        wholes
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

    fn threshold(&self, measure: &Measure) -> Option<&'a Threshold> {
        self.thresholds.get(measure).copied()
    }

    fn judgement(&self, variant: usize, threshold: &Threshold) -> Cell {
        let holds = self.report.holds(variant, threshold);
        let (word, tone) = if holds { ("holds", Tone::Good) } else { ("fails", Tone::Bad) };
        Cell::new(word).marked(Mark::Badge(tone))
    }

    /// Of the first variant.
    fn cards(&self) -> Vec<Card> {
        let card = |measure: &Measure| {
            let unit = self.report.plan.unit(measure);
            let footing = match (self.threshold(measure), self.report.summary(0, measure)) {
                (Some(threshold), _) => {
                    let wanted = format!("wanted {}", figures::bounds(threshold, unit));
                    self.judgement(0, threshold).aside(wanted)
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
            Card { label: self.label(measure), value: self.mean(0, measure), footing }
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
