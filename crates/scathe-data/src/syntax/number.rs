//! The value of a number as RON writes it. The parser's own reading narrows floats to `f32`.

/// The exact value of `text`, if it is written as a whole number.
pub(crate) fn whole_number(text: &str) -> Option<i128> {
    let text = text.replace('_', "").to_ascii_lowercase();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, unsigned),
    };
    let size = i128::from_str_radix(digits.split(['i', 'u']).next()?, radix).ok()?;
    Some(if text.starts_with('-') { -size } else { size })
}

/// The nearest value to `text`, if it is finite.
pub(super) fn finite_number(text: &str) -> Option<f64> {
    let decimal = || text.replace('_', "").split(['f', 'i', 'u']).next()?.parse().ok();
    whole_number(text).map(|whole| whole as f64).or_else(decimal).filter(|value| value.is_finite())
}
