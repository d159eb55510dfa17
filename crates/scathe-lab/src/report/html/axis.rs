//! From values to places in a drawing.

use maud::{Markup, html};

use crate::batch::Unit;
use crate::report::figures::short;

/// A range of values, laid along a range of pixels.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub values: (f64, f64),
    pub pixels: (f64, f64),
}

/// The least of 1, 2 or 5 times a power of ten that is at least `rough`.
pub(super) fn round_step(rough: f64) -> f64 {
    let power = libm::exp10(libm::floor(libm::log10(rough)));
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
    steps.into_iter().find(|&step| step >= rough * 0.999).unwrap_or(10.0 * power)
}

/// A coordinate, with no more digits than can be seen.
pub(super) fn px(place: f64) -> f64 {
    libm::round(place * 10.0) / 10.0
}

/// Points as a polyline or a polygon takes them.
pub(super) fn points(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    points.into_iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

impl Axis {
    /// One that starts and ends on round values, about `marks` steps apart.
    pub(super) fn rounded((low, high): (f64, f64), marks: f64, pixels: (f64, f64)) -> Self {
        let spare = if high > low { 0.0 } else { libm::fmax(low.abs() / 10.0, 0.01) };
        let step = round_step((high - low + 2.0 * spare) / marks);
        // A bound that was written as a round number may be a little off it as a float.
        let steps =
            (libm::floor((low - spare) / step + 1e-4), libm::ceil((high + spare) / step - 1e-4));
        Self { values: (steps.0 * step, steps.1 * step), pixels }
    }

    pub(super) fn at(&self, value: f64) -> f64 {
        let share = (value - self.values.0) / (self.values.1 - self.values.0);
        px(self.pixels.0 + share.clamp(0.0, 1.0) * (self.pixels.1 - self.pixels.0))
    }

    /// At most one more than `most` round values.
    fn marks(&self, most: u8) -> impl Iterator<Item = f64> {
        let (low, high) = self.values;
        let step = round_step((high - low) / f64::from(most));
        let first = libm::ceil(low / step - 1e-6);
        let all = (0..=most).map(move |at| (first + f64::from(at)) * step);
        all.filter(move |&value| value <= high + step * 1e-6)
    }

    /// Level lines across `across`, with their values to the left.
    pub(super) fn rows(&self, most: u8, unit: Unit, across: (f64, f64)) -> Markup {
        html! {
            @for value in self.marks(most) {
                @let y = self.at(value);
                line.grid x1=(across.0) x2=(across.1) y1=(y) y2=(y) {}
                text.end x=(across.0 - 7.0) y=(px(y + 3.5)) { (short(value, unit)) }
            }
        }
    }

    /// Upright lines down `down`, with their values below.
    pub(super) fn columns(&self, most: u8, unit: Unit, down: (f64, f64)) -> Markup {
        html! {
            @for value in self.marks(most) {
                @let x = self.at(value);
                line.grid x1=(x) x2=(x) y1=(down.0) y2=(down.1) {}
                text.middle x=(x) y=(down.1 + 13.0) { (short(value, unit)) }
            }
        }
    }
}
