//! How far a mean can be trusted.

use std::f64::consts::{FRAC_2_PI, SQRT_2};

use serde::Serialize;

use super::{Tally, Unit};

/// The chance that an interval misses the true value.
const RISK: f64 = 0.05;

/// How many standard deviations of a normal distribution leave [`RISK`] outside.
const Z: f64 = 1.959_963_984_540_054;

/// A mean, and the bounds of its 95% interval. One run is too few to have any.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub mean: f64,
    pub bounds: Option<(f64, f64)>,
}

/// What to make of a difference between two variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    /// There was none in any run.
    Same,
    /// Its interval includes 0.
    Unclear,
    /// Its interval leaves out 0, as one in twenty does by chance.
    Likely,
    /// It is beyond chance even among all the differences that were looked at.
    Real,
}

impl Estimate {
    /// Of a measure.
    pub(crate) fn of(tally: &Tally, unit: Unit) -> Self {
        let (mean, runs) = (tally.mean(), tally.count() as f64);
        if unit != Unit::Rate {
            return Self::by_student(tally);
        }
        // Wilson's interval, which unlike Student's holds for rates near 0 and 1.
        let (centre, weight) = (mean + Z * Z / (2.0 * runs), 1.0 + Z * Z / runs);
        let reach = Z * (mean * (1.0 - mean) / runs + Z * Z / (4.0 * runs * runs)).sqrt();
        let low = if mean == 0.0 { 0.0 } else { (centre - reach) / weight };
        let high = if mean == 1.0 { 1.0 } else { (centre + reach) / weight };
        Self { mean, bounds: Some((low, high)) }
    }

    /// Of the run-by-run differences in a measure.
    pub(crate) fn of_change(changes: &Tally, unit: Unit) -> Self {
        if unit != Unit::Rate {
            return Self::by_student(changes);
        }
        let (centre, error) = change_of_rate(changes);
        let bounds = [centre - Z * error, centre + Z * error].map(|it| it.clamp(-1.0, 1.0));
        Self { mean: changes.mean(), bounds: Some(bounds.into()) }
    }

    fn by_student(tally: &Tally) -> Self {
        let mean = tally.mean();
        let reach = standard_error(tally).map(|error| error * critical(tally.count() - 1));
        Self { mean, bounds: reach.map(|reach| (mean - reach, mean + reach)) }
    }

    /// How far the further bound is from the mean.
    pub(crate) fn margin(&self) -> Option<f64> {
        self.bounds.map(|(low, high)| libm::fmax(self.mean - low, high - self.mean))
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        let ordered = |(a, b)| if factor < 0.0 { (b, a) } else { (a, b) };
        let bounds = self.bounds.map(|(low, high)| ordered((low * factor, high * factor)));
        Self { mean: self.mean * factor, bounds }
    }
}

impl Verdict {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Unclear => "unclear",
            Self::Likely => "likely",
            Self::Real => "real",
        }
    }

    /// Judges one of `looks` differences, sharing the risk among them as Bonferroni does.
    pub(crate) fn of(changes: &Tally, unit: Unit, looks: usize) -> Self {
        let chance = match standard_error(changes) {
            _ if changes.is_all_zero() => return Self::Same,
            None => return Self::Unclear,
            Some(_) if unit == Unit::Rate => {
                let (centre, error) = change_of_rate(changes);
                normal_tails(centre.abs() / error)
            }
            Some(error) => student_tails(changes.mean().abs() / error, changes.count() - 1),
        };
        match chance {
            _ if chance * (looks as f64) < RISK => Self::Real,
            _ if chance < RISK => Self::Likely,
            _ => Self::Unclear,
        }
    }
}

fn standard_error(tally: &Tally) -> Option<f64> {
    Some(tally.deviation()? / (tally.count() as f64).sqrt())
}

/// The centre and standard error of a difference of paired rates, with half a run added to each
/// of the four outcomes. That keeps it honest when few runs differ.
fn change_of_rate(changes: &Tally) -> (f64, f64) {
    let (mean, runs) = (changes.mean(), changes.count() as f64);
    let deviation = changes.deviation().unwrap_or(0.0);
    // Each change is -1, 0 or 1, so their squares count the runs that differ.
    let differing = deviation * deviation * (runs - 1.0) + runs * mean * mean + 1.0;
    let (net, runs) = (mean * runs, runs + 2.0);
    (net / runs, (differing - net * net / runs).sqrt() / runs)
}

/// The chance that a standard normal value is further than `z` from 0.
fn normal_tails(z: f64) -> f64 {
    libm::erfc(z / SQRT_2)
}

/// The same for Student's distribution with `freedom` degrees.
fn student_tails(t: f64, freedom: u64) -> f64 {
    let degrees = freedom as f64;
    if freedom > 60 {
        return normal_tails(((degrees - 0.5) * libm::log1p(t * t / degrees)).sqrt());
    }
    // For whole degrees it is a finite series in the cosine of this angle.
    let angle = libm::atan(t / degrees.sqrt());
    let ((sine, cosine), is_odd) = (libm::sincos(angle), freedom % 2 == 1);
    let (mut term, mut sum) = (if is_odd { cosine } else { 1.0 }, 0.0);
    for power in (freedom % 2..freedom - 1).step_by(2) {
        sum += term;
        term *= cosine * cosine * (power + 1) as f64 / (power + 2) as f64;
    }
    1.0 - if is_odd { FRAC_2_PI * (angle + sine * sum) } else { sine * sum }
}

/// How many standard errors leave [`RISK`] outside.
fn critical(freedom: u64) -> f64 {
    let (mut low, mut high) = (1.0, 16.0);
    for _ in 0..32 {
        let middle = (low + high) / 2.0;
        *if student_tails(middle, freedom) > RISK { &mut low } else { &mut high } = middle;
    }
    high
}

#[cfg(test)]
mod tests {
    use super::super::tally::Grain;
    use super::*;

    fn tally(counts: &[(f32, u64)]) -> Tally {
        let mut tally = Tally::new(Grain::Coarse);
        for &(value, count) in counts {
            (0..count).for_each(|run| tally.add(value, run));
        }
        tally
    }

    #[test]
    fn critical_values_are_those_of_the_tables() {
        let table = [(1, 12.706), (2, 4.303), (3, 3.182), (10, 2.228), (29, 2.045), (60, 2.0)];
        for (freedom, value) in table.into_iter().chain([(120, 1.98), (1_000_000, 1.96)]) {
            assert!((critical(freedom) - value).abs() < 6e-4, "{freedom}: {}", critical(freedom));
        }
    }

    #[test]
    fn a_rate_that_was_never_seen_may_still_be_above_zero() {
        let (low, high) = Estimate::of(&tally(&[(0.0, 100)]), Unit::Rate).bounds.unwrap();
        assert!(low == 0.0 && (high - Z * Z / (100.0 + Z * Z)).abs() < 1e-12);
    }

    #[test]
    fn one_run_has_no_interval() {
        assert_eq!(Estimate::of(&tally(&[(3.0, 1)]), Unit::Number).bounds, None);
    }

    #[test]
    fn a_difference_is_real_only_if_it_stands_out_among_all_that_were_looked_at() {
        let judge = |counts: &[_], looks| Verdict::of(&tally(counts), Unit::Rate, looks);
        let slight = [(1.0, 30), (-1.0, 14), (0.0, 156)];
        assert_eq!(judge(&slight, 1), Verdict::Real);
        assert_eq!(judge(&slight, 20), Verdict::Likely);
        assert_eq!(judge(&[(1.0, 2), (0.0, 198)], 1), Verdict::Unclear);
        assert_eq!(judge(&[(0.0, 200)], 1), Verdict::Same);
    }
}
