//! The sections that set variants against each other.

use super::Layout;
use crate::batch::{Estimate, Measure, Verdict};
use crate::report::figures::{margin, signed};
use crate::report::page::{Body, Card, Cell, Curve, Mark, Section, Tone};

/// What tables call the two sides of a comparison.
const SIDES: [&str; 2] = ["A", "B"];

const VERDICTS: &str =
    "Real is beyond chance. Likely may be the one in twenty that chance gives. Unclear may be 0.";

fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Real => Tone::Strong,
        Verdict::Likely => Tone::Weak,
        Verdict::Unclear | Verdict::Same => Tone::Quiet,
    }
}

fn badge(verdict: Verdict) -> Cell {
    Cell::new(verdict.word()).marked(Mark::Badge(tone(verdict)))
}

/// How far from 0 an estimate can be.
fn reach(estimate: &Estimate) -> f64 {
    estimate.mean.abs() + estimate.margin().unwrap_or(0.0)
}

impl<'a> Layout<'a> {
    fn change(&self, variant: usize, measure: &Measure) -> Option<(Estimate, Verdict)> {
        self.report.summary(variant, measure)?.change
    }

    /// A change and its margin, with a whisker on which `scale` is the furthest from 0.
    fn change_cell(
        &self,
        measure: &Measure,
        (change, verdict): (Estimate, Verdict),
        scale: f64,
    ) -> Cell {
        let (unit, whisker) = (self.report.plan.unit(measure), change.scaled(1.0 / scale));
        let cell = Cell::new(signed(change.mean, unit));
        if verdict == Verdict::Same {
            return cell;
        }
        cell.aside(margin(&change, unit)).marked(Mark::Whisker(whisker, tone(verdict)))
    }

    pub(super) fn change_cards(&self) -> Vec<Card> {
        let card = |measure: &Measure| {
            let [before, after] = [0, 1].map(|variant| self.mean(variant, measure).text);
            let footing = self.change(1, measure).map(|change| {
                let Cell { text, aside, .. } = self.change_cell(measure, change, 1.0);
                badge(change.1).aside(format!("{text} {aside}"))
            });
            let (label, value) = (self.label(measure), Cell::new(format!("{before} → {after}")));
            Card { label, value, footing: footing.unwrap_or_default() }
        };
        self.report.plan.focus.iter().map(card).collect()
    }

    pub(super) fn compare(&self) -> Vec<Section<'a>> {
        let focus = &self.report.plan.focus;
        let sides = SIDES.iter().zip(self.variants()).enumerate().map(|(at, (side, variant))| {
            vec![Cell::new(*side).marked(Mark::Hue(at)), Cell::new(&variant.label)]
        });
        let stands_out = |measure: &Measure| match self.change(1, measure) {
            Some((_, verdict)) => matches!(verdict, Verdict::Real | Verdict::Likely),
            None => (0..2).any(|variant| self.report.summary(variant, measure).is_some()),
        };
        let parts = self.actors.iter().flat_map(|&actor| {
            self.measures_of(1, actor).filter(|measure| !measure.part.is_empty()).cloned()
        });
        let others = self.wholes().into_iter().map(|(measure, _)| measure).chain(parts);
        let others = others.filter(|measure| !self.focus.contains(measure) && stands_out(measure));

        let mut sections = vec![
            Section::table("Sides", 2, ["", "scenario"], sides),
            self.differences("The difference", focus.iter().cloned()).noting(VERDICTS),
            self.distributions(),
            self.differences("What else changes", others)
                .noting("Among so many measures, it takes more to be real."),
        ];
        for (at, side) in SIDES.iter().enumerate() {
            let title = format!("Timeline of seed {} in {side}", self.report.plan.first_seed);
            sections.extend(self.timeline(at, title));
        }
        sections
    }

    fn differences(&self, title: &str, measures: impl Iterator<Item = Measure>) -> Section<'a> {
        let rows = measures.map(|measure| {
            let means = [0, 1].map(|variant| self.mean(variant, &measure));
            let judged = self.change(1, &measure).map(|change| {
                // So that a whisker's length says how much of the measure has changed.
                let sizes = (0..2).filter_map(|at| self.report.summary(at, &measure));
                let sizes = sizes.map(|summary| summary.estimate.mean.abs());
                let scale = sizes.fold(reach(&change.0), libm::fmax);
                [self.change_cell(&measure, change, scale), badge(change.1)]
            });
            let judged = judged.unwrap_or([Cell::absent(), Cell::default()]);
            [Cell::new(self.label(&measure))].into_iter().chain(means).chain(judged).collect()
        });
        Section::table(title, 1, ["measure", SIDES[0], SIDES[1], "change", ""], rows)
    }

    pub(super) fn weights(&self) -> Vec<Section<'a>> {
        self.report.plan.focus.iter().map(|measure| self.worth_to(measure)).collect()
    }

    /// The stats in order of what their steps do to one measure.
    fn worth_to(&self, measure: &Measure) -> Section<'a> {
        let (plan, unit) = (&self.report.plan, self.report.plan.unit(measure));
        let changes =
            (1..self.variants().len()).filter_map(|at| Some((at, self.change(at, measure)?)));
        let (idle, mut ranked): (Vec<_>, Vec<_>) = changes.partition(|it| it.1.1 == Verdict::Same);
        ranked.sort_by(|(_, a), (_, b)| b.0.mean.total_cmp(&a.0.mean));
        let scale = ranked.iter().map(|(_, (change, _))| reach(change)).fold(0.0, libm::fmax);

        let mut baseline = vec![Cell::default(); 6];
        (baseline[0], baseline[2]) = (Cell::new("as it is"), self.mean(0, measure));
        let rows = ranked.iter().filter_map(|&(at, change)| {
            let step = plan.step(at)?;
            let per_point = self.report.summary(at, measure)?.per_point(step)?;
            Some(vec![
                Cell::new(&self.variants()[at].label),
                Cell::new(format!("{step:+}")),
                self.mean(at, measure),
                self.change_cell(measure, change, scale),
                Cell::new(signed(per_point.mean, unit)).aside(margin(&per_point, unit)),
                badge(change.1),
            ])
        });
        let headings = ["stat", "step", "gives", "change", "per point", ""];
        let title = format!("Worth to {}", self.label(measure));
        let section = Section::table(title, 1, headings, [baseline].into_iter().chain(rows));
        let idle: Vec<_> = idle.iter().map(|&(at, _)| &*self.variants()[at].label).collect();
        if idle.is_empty() {
            section
        } else {
            section.noting(format!("No effect: {}.", idle.join(", ")))
        }
    }

    pub(super) fn sweep(&self, path: &str) -> Vec<Section<'a>> {
        let (focus, variants) = (&self.report.plan.focus, self.variants());
        let has_thresholds = variants.iter().any(|variant| !variant.about.thresholds.is_empty());
        let rows = variants.iter().enumerate().map(|(at, variant)| {
            let thresholds = &variant.about.thresholds;
            let failed = thresholds.iter().find(|threshold| !self.report.holds(at, threshold));
            let judged = failed.or(thresholds.first()).map(|it| self.judgement(at, it));
            let judged = has_thresholds.then(|| judged.unwrap_or_default());
            let means = focus.iter().map(|measure| self.mean(at, measure));
            [Cell::new(&variant.label)].into_iter().chain(means).chain(judged).collect()
        });
        let labels = focus.iter().map(|measure| self.label(measure));
        let last = has_thresholds.then(|| "balance".to_owned());
        let headings = ["value".to_owned()].into_iter().chain(labels).chain(last);
        let green = if has_thresholds { ", and green is what a threshold wants" } else { "" };
        let curves = focus.iter().map(|measure| self.curve(measure)).collect();
        let note = format!("Against {path}. The band is the 95% interval{green}.");
        vec![
            Section::new("Curves", Body::Curves(curves)).noting(note),
            Section::table("Values", 1, headings, rows),
        ]
    }

    fn curve(&self, measure: &Measure) -> Curve {
        let variants = self.variants();
        // Values that are not all numbers in order are spaced evenly.
        let numbers: Option<Vec<f64>> = variants.iter().map(|it| it.label.parse().ok()).collect();
        let numbers = numbers.filter(|it| it.is_sorted_by(|a, b| a < b && (b - a).is_finite()));
        let point = |at: usize| {
            let place = numbers.as_ref().map_or(at as f64, |numbers| numbers[at]);
            let estimate = self.report.summary(at, measure).map(|summary| summary.estimate);
            (variants[at].label.clone(), place, estimate)
        };
        let wanted = self.threshold(measure).map(|it| [it.min, it.max].map(|it| it.map(f64::from)));
        Curve {
            title: self.label(measure),
            unit: self.report.plan.unit(measure),
            hue: self.hue(&measure.of),
            points: (0..variants.len()).map(point).collect(),
            wanted: wanted.unwrap_or_default(),
        }
    }
}
