//! One fight from left to right, with a lane for each actor.

use maud::{Markup, html};

use super::axis::{Axis, points, px};
use super::{clipped, hue};
use crate::batch::Unit;
use crate::report::figures::{counted, short};
use crate::watch::{Lane, Timeline};

const WIDTH: f64 = 1080.0;
const ACROSS: (f64, f64) = (170.0, 1064.0);
const HEALTH_HEIGHT: f64 = 44.0;
const ROW_HEIGHT: f64 = 16.0;
const GAP: f64 = 22.0;
const NAME_LENGTH: usize = 24;

/// The most lanes that are drawn.
const LANES: usize = 32;

/// Places ticks. What falls on the same pixel is drawn once, so a long fight makes no larger a page.
#[derive(Clone, Copy)]
struct Clock {
    axis: Axis,
    rate: f64,
}

impl Clock {
    fn at(&self, tick: u64) -> f64 {
        self.axis.at(tick as f64 / self.rate)
    }

    fn is_same_pixel(&self, a: u64, b: u64) -> bool {
        self.at(a) as u32 == self.at(b) as u32
    }

    fn time(&self, tick: u64) -> String {
        short(tick as f64 / self.rate, Unit::Seconds)
    }
}

pub(super) fn draw(timeline: &Timeline, hues: &[usize]) -> Markup {
    let rate = f64::from(timeline.tick_rate);
    let axis = Axis { values: (0.0, timeline.ticks.max(1) as f64 / rate), pixels: ACROSS };
    let (clock, mut top) = (Clock { axis, rate }, 8.0);
    let mut placed = Vec::new();
    for (lane, &hue) in timeline.lanes.iter().zip(hues).take(LANES) {
        placed.push((lane, hue, top));
        top += HEALTH_HEIGHT + ROW_HEIGHT * (lane.uses.len() + lane.effects.len()) as f64 + GAP;
    }
    html! {
        svg.timeline viewBox={ "0 0 " (WIDTH) " " (top + 8.0) } role="img" aria-label="Timeline" {
            (axis.columns(14, Unit::Seconds, (4.0, top - 10.0)))
            @for (lane, it, top) in placed {
                g class=(hue(it)) transform={ "translate(0 " (top) ")" } {
                    (health(lane, clock))
                    (rows(lane, clock))
                }
            }
        }
        @if let Some(more @ 1..) = timeline.lanes.len().checked_sub(LANES) {
            p.note { "Not drawn: " (counted(more as u64, "more actor")) "." }
        }
    }
}

fn health(lane: &Lane, clock: Clock) -> Markup {
    let most =
        lane.health.iter().fold(f64::from(lane.most), |most, it| libm::fmax(most, it.1.into()));
    let y = Axis { values: (0.0, libm::fmax(most, 1e-9)), pixels: (HEALTH_HEIGHT, 0.0) };
    let changes = lane.health.chunk_by(|a, b| clock.is_same_pixel(a.0, b.0));
    let changes: Vec<_> =
        changes.map(|it| (clock.at(it[0].0), y.at(it[it.len() - 1].1.into()))).collect();
    let ends = changes.iter().skip(1).map(|&(x, _)| x).chain([ACROSS.1]);
    let steps = points(changes.iter().zip(ends).flat_map(|(&(x, y), end)| [(x, y), (end, y)]));
    let floor = [ACROSS.1, changes.first().map_or(ACROSS.0, |it| it.0)].map(|x| (x, HEALTH_HEIGHT));
    html! {
        text.actor x="0" y="20" { (clipped(&lane.name, NAME_LENGTH - 4)) }
        text x="0" y="36" { (short(most, Unit::Number)) " health" }
        polygon.area points={ (steps) " " (points(floor)) } {}
        polyline.line points=(steps) {}
        @for same in lane.deaths.chunk_by(|&a, &b| clock.is_same_pixel(a, b)) {
            path.death d={ "M" (px(clock.at(same[0]) - 4.0)) " " (HEALTH_HEIGHT - 4.0) "l8 8m0-8l-8 8" } {
                title { "dies at " (clock.time(same[0])) }
            }
        }
    }
}

fn rows(lane: &Lane, clock: Clock) -> Markup {
    let top = |row: usize| HEALTH_HEIGHT + 7.0 + ROW_HEIGHT * row as f64;
    let name = |row: usize, key: &str| {
        html! { text.end x=(ACROSS.0 - 10.0) y=(top(row) + 9.0) { (clipped(key, NAME_LENGTH)) } }
    };
    html! {
        @for (row, (key, ticks)) in lane.uses.iter().enumerate() {
            (name(row, key))
            @for same in ticks.chunk_by(|&a, &b| clock.is_same_pixel(a, b)) {
                rect.use x=(px(clock.at(same[0]) - 1.5)) y=(top(row)) width="3" height="11" rx="1.5" {
                    title { (key) " at " (clock.time(same[0])) }
                }
            }
        }
        @for (row, (key, stretches)) in (lane.uses.len()..).zip(&lane.effects) {
            (name(row, key))
            @for joined in stretches.chunk_by(|a, b| clock.is_same_pixel(a.1, b.0)) {
                @let (from, to) = (joined[0].0, joined[joined.len() - 1].1);
                @let width = libm::fmax(clock.at(to) - clock.at(from), 1.0);
                rect.effect x=(clock.at(from)) y=(top(row) + 1.0) width=(px(width)) height="9" rx="3" {
                    title { (key) " from " (clock.time(from)) " to " (clock.time(to)) }
                }
            }
        }
    }
}
