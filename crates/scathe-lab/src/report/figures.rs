//! Numbers as people read them.

use crate::batch::{Estimate, Threshold, Unit};

/// To about four digits, with its unit.
pub(super) fn figure(value: f64, unit: Unit) -> String {
    let (value, suffix) = in_unit(value, unit);
    let digits = match value.abs() {
        0.0 => "0".to_owned(),
        1e9.. => format!("{value:.3e}"),
        1000.0.. => format!("{value:.0}"),
        100.0 if unit.is_percentage() => format!("{value:.0}"),
        100.0.. => format!("{value:.1}"),
        1.0.. if unit.is_percentage() => format!("{value:.1}"),
        0.1.. => format!("{value:.2}"),
        _ => two_digits(value),
    };
    digits + suffix
}

/// The same, with a plus sign if it is a gain.
pub(super) fn signed(value: f64, unit: Unit) -> String {
    format!("{}{}", if value > 0.0 { "+" } else { "" }, figure(value, unit))
}

/// With no more digits than it needs, as a bound or a mark on an axis is written.
pub(super) fn short(value: f64, unit: Unit) -> String {
    let (value, suffix) = in_unit(value, unit);
    plain(format!("{value:.5e}").parse().unwrap_or(value) + 0.0) + suffix
}

/// How far its interval reaches, such as `±1.2`, or nothing if it does not.
pub(super) fn margin(estimate: &Estimate, unit: Unit) -> String {
    let margin = estimate.margin().filter(|&margin| margin > 0.0);
    margin.map(|it| format!("±{}", two_digits(in_unit(it, unit).0))).unwrap_or_default()
}

/// What a threshold asks, such as `45% to 55%`.
pub(super) fn bounds(threshold: &Threshold, unit: Unit) -> String {
    match [threshold.min, threshold.max].map(|it| it.map(|bound| short(bound.into(), unit))) {
        [Some(min), Some(max)] => format!("{min} to {max}"),
        [Some(min), None] => format!("at least {min}"),
        [None, max] => format!("at most {}", max.unwrap_or_default()),
    }
}

/// `1 run`, `2,000 runs`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    let mut digits = count.to_string();
    for at in (1..digits.len().saturating_sub(2)).rev().step_by(3) {
        digits.insert(at, ',');
    }
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

fn in_unit(value: f64, unit: Unit) -> (f64, &'static str) {
    match unit {
        Unit::Rate | Unit::Share => (value * 100.0, "%"),
        Unit::Seconds => (value, "s"),
        Unit::Number => (value, ""),
    }
}

fn two_digits(value: f64) -> String {
    let rounded: f64 = format!("{value:.1e}").parse().unwrap_or(value);
    match (1.0 - libm::floor(libm::log10(rounded.abs()))) as usize {
        decimals @ 1..=5 => format!("{rounded:.decimals$}"),
        _ => plain(rounded),
    }
}

fn plain(value: f64) -> String {
    let is_short = value == 0.0 || (1e-4..1e9).contains(&value.abs());
    if is_short { value.to_string() } else { format!("{value:e}") }
}
