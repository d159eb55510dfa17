//! Histograms and the curves of a sweep.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::axis::{Axis, points, px, round_step};
use super::hue;
use crate::batch::Unit;
use crate::report::figures::{figure, margin, short};
use crate::report::page::{Curve, Histogram, Series};

/// The most bars in a histogram.
const BARS: f64 = 36.0;

/// The most values that are named along a curve's axis.
const LABELS: usize = 9;

/// The most characters of each.
const LABEL_LENGTH: usize = 12;

fn span(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let widen = |(low, high), value| (libm::fmin(low, value), libm::fmax(high, value));
    values.into_iter().fold((f64::MAX, f64::MIN), widen)
}

/// The share of a series' runs in each bar, by how many widths from 0 the bar starts.
fn bars(series: &Series, width: f64) -> BTreeMap<i64, f64> {
    let runs: f64 = series.counts.iter().map(|&(_, count)| count).sum();
    let mut bars = BTreeMap::new();
    for &(value, count) in &series.counts {
        // A round value, such as a time in ticks, may be just under its bar as a float.
        *bars.entry(libm::floor(value / width + 1e-3) as i64).or_default() += count / runs;
    }
    bars
}

pub(super) fn histogram(&Histogram { ref title, unit, ref series }: &Histogram) -> Markup {
    let (across, down) = ((40.0, 328.0), (150.0, 8.0));
    let (low, high) = span(series.iter().flat_map(|it| &it.counts).map(|&(value, _)| value));
    let (width, abreast) = (round_step((high - low) / BARS), series.len() as f64);
    let bars: Vec<_> = series.iter().map(|series| bars(series, width)).collect();
    let (first, last) = span(bars.iter().flat_map(|bars| bars.keys()).map(|&at| at as f64));
    let x = Axis { values: ((first - 0.5) * width, (last + 1.5) * width), pixels: across };
    let y =
        Axis::rounded((0.0, span(bars.iter().flat_map(|it| it.values().copied())).1), 4.0, down);
    html! {
        figure {
            figcaption {
                b { (title) }
                @for it in series {
                    span title=(it.label) { i class={ "dot " (hue(it.hue)) } {} (figure(it.mean, unit)) }
                }
            }
            svg viewBox="0 0 340 172" role="img" aria-label=(title) {
                (y.rows(4, Unit::Share, across))
                (x.columns(6, unit, (down.0, down.0 + 4.0)))
                @for (place, (series, bars)) in series.iter().zip(&bars).enumerate() {
                    g class=(hue(series.hue)) {
                        @for (&at, &share) in bars {
                            @let (from, to) = (at as f64 * width, (at as f64 + 1.0) * width);
                            @let top = libm::fmin(y.at(share), down.0 - 1.0);
                            @let thickness = (x.at(to) - x.at(from) - 1.0) / abreast;
                            rect.column x=(px(x.at(from) + thickness * place as f64)) y=(top)
                                width=(px(thickness)) height=(px(down.0 - top)) {
                                title {
                                    (short(from, unit)) " to " (short(to, unit)) ": "
                                    (figure(share, Unit::Share))
                                }
                            }
                        }
                        line.mean x1=(x.at(series.mean)) x2=(x.at(series.mean)) y1=(down.0) y2=(down.1) {}
                    }
                }
            }
        }
    }
}

pub(super) fn curve(curve: &Curve) -> Markup {
    let &Curve { ref title, unit, wanted, .. } = curve;
    let (across, down) = ((48.0, 504.0), (236.0, 10.0));
    let x = Axis { values: span(curve.points.iter().map(|it| it.1)), pixels: (64.0, 488.0) };
    let found = || curve.points.iter().filter_map(|(name, at, it)| Some((name, x.at(*at), (*it)?)));
    let bounds = || found().map(|(_, x, it)| (x, it.bounds.unwrap_or((it.mean, it.mean))));
    let reached =
        bounds().flat_map(|(_, (low, high))| [low, high]).chain(wanted.into_iter().flatten());
    let y = Axis::rounded(span(reached), 5.0, down);
    let upper = bounds().map(|(x, (_, high))| (x, y.at(high)));
    let band = points(upper.chain(bounds().rev().map(|(x, (low, _))| (x, y.at(low)))));
    html! {
        figure {
            figcaption { b { (title) } }
            @if found().next().is_none() {
                p.note { "No run gave this." }
            } @else {
                svg class=(hue(curve.hue)) viewBox="0 0 520 260" role="img" aria-label=(title) {
                    @if wanted != [None, None] {
                        @let (bottom, top) = (y.at(wanted[0].unwrap_or(f64::MIN)), y.at(wanted[1].unwrap_or(f64::MAX)));
                        rect.wanted x=(across.0) y=(top) width=(across.1 - across.0) height=(px(bottom - top)) {}
                    }
                    (y.rows(6, unit, across))
                    @for (name, at, _) in curve.points.iter().step_by(curve.points.len().div_ceil(LABELS)) {
                        text.middle x=(x.at(*at)) y=(down.0 + 17.0) { (super::clipped(name, LABEL_LENGTH)) }
                    }
                    polygon.area points=(band) {}
                    polyline.line points=(points(found().map(|(_, x, it)| (x, y.at(it.mean))))) {}
                    @for (name, x, it) in found() {
                        circle.point cx=(x) cy=(y.at(it.mean)) r="3.5" {
                            title { (name) ": " (figure(it.mean, unit)) " " (margin(&it, unit)) }
                        }
                    }
                }
            }
        }
    }
}
