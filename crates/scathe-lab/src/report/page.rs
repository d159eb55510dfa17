//! What a report shows, apart from how it is drawn.

use crate::batch::{Estimate, Unit};
use crate::watch::Timeline;

/// The hue after those that actors take in turn.
pub(super) const GREY: usize = 7;

pub(super) struct Page<'a> {
    /// What kind of report it is.
    pub kind: &'static str,
    pub title: String,
    pub subtitle: String,
    /// The figures that a page leads with. The tables have them too.
    pub cards: Vec<Card>,
    pub sections: Vec<Section<'a>>,
}

pub(super) struct Card {
    pub label: String,
    pub value: Cell,
    pub footing: Cell,
}

pub(super) struct Section<'a> {
    pub title: String,
    /// How to read it.
    pub note: String,
    pub body: Body<'a>,
}

/// Only tables can be shown as text.
pub(super) enum Body<'a> {
    Table(Table),
    Histograms(Vec<Histogram>),
    Curves(Vec<Curve>),
    /// With each lane's hue.
    Timeline(&'a Timeline, Vec<usize>),
    /// Times and lines.
    Log(Vec<(String, String)>),
}

pub(super) struct Table {
    /// How many of the first columns hold names.
    pub names: usize,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Default)]
pub(super) struct Cell {
    pub text: String,
    /// Small print after it, such as its margin.
    pub aside: String,
    pub mark: Mark,
}

/// What is drawn with a cell's text.
#[derive(Clone, Copy, Default)]
pub(super) enum Mark {
    #[default]
    None,
    /// An actor's or a variant's colour.
    Hue(usize),
    /// A bar from 0 to 1, in a hue.
    Bar(f64, usize),
    /// An interval from -1 to 1, around a line at 0.
    Whisker(Estimate, Tone),
    Badge(Tone),
}

#[derive(Clone, Copy)]
pub(super) enum Tone {
    Good,
    Bad,
    Strong,
    Weak,
    Quiet,
}

pub(super) struct Histogram {
    pub title: String,
    pub unit: Unit,
    pub series: Vec<Series>,
}

pub(super) struct Series {
    pub label: String,
    pub hue: usize,
    pub mean: f64,
    /// Values in ascending order, with their numbers of runs.
    pub counts: Vec<(f64, f64)>,
}

pub(super) struct Curve {
    pub title: String,
    pub unit: Unit,
    pub hue: usize,
    /// What each value is called, where it lies along the axis, and what it gave.
    pub points: Vec<(String, f64, Option<Estimate>)>,
    /// The bounds of a threshold on it.
    pub wanted: [Option<f64>; 2],
}

impl<'a> Section<'a> {
    pub(super) fn new(title: impl Into<String>, body: Body<'a>) -> Self {
        Self { title: title.into(), note: String::new(), body }
    }

    pub(super) fn table(
        title: impl Into<String>,
        names: usize,
        headings: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        let headings = headings.into_iter().map(Into::into).collect();
        Self::new(title, Body::Table(Table { names, headings, rows: rows.into_iter().collect() }))
    }

    pub(super) fn noting(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    pub(super) fn is_empty(&self) -> bool {
        match &self.body {
            Body::Table(table) => table.rows.is_empty(),
            Body::Histograms(charts) => charts.is_empty(),
            Body::Curves(charts) => charts.is_empty(),
            Body::Timeline(timeline, _) => timeline.lanes.is_empty(),
            Body::Log(lines) => lines.is_empty(),
        }
    }
}

impl Cell {
    pub(super) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// For what no run gave.
    pub(super) fn absent() -> Self {
        Self::new("-")
    }

    pub(super) fn aside(self, aside: impl Into<String>) -> Self {
        Self { aside: aside.into(), ..self }
    }

    pub(super) fn marked(self, mark: Mark) -> Self {
        Self { mark, ..self }
    }
}
