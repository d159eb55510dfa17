//! Arithmetic with the same bits on every machine. Angles are in degrees.
//!
//! The standard library's trigonometry and powers call the platform's, and its `min` and `max`
//! may return either zero of a pair. Both differ between native code and wasm.

/// `value`, or 0 if it is infinite or not a number.
#[inline]
pub fn finite(value: f32) -> f32 {
    // A branch that is never taken is cheaper than a choice that each next step must wait for.
    if value.is_finite() {
        value
    } else {
        std::hint::cold_path();
        0.0
    }
}

/// The lesser value; `a` if they are equal.
#[inline]
pub fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// The greater value; `a` if they are equal.
#[inline]
pub fn max(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// `value` moved into `low..=high`. If the bounds cross, `high` wins.
#[inline]
pub fn clamp(value: f32, low: f32, high: f32) -> f32 {
    min(max(value, low), high)
}

/// The sine, exact at every quarter turn.
pub fn sin(degrees: f32) -> f32 {
    sine(f64::from(degrees))
}

/// The cosine, exact at every quarter turn.
pub fn cos(degrees: f32) -> f32 {
    sine(libm::fmod(f64::from(degrees), 360.0) + 90.0)
}

fn sine(degrees: f64) -> f32 {
    let degrees = libm::fmod(degrees, 360.0);
    if libm::fmod(degrees, 180.0) == 0.0 { 0.0 } else { libm::sin(degrees.to_radians()) as f32 }
}

/// The angle whose sine is `value`.
pub fn asin(value: f32) -> f32 {
    libm::asin(f64::from(value)).to_degrees() as f32
}

/// The angle whose cosine is `value`.
pub fn acos(value: f32) -> f32 {
    libm::acos(f64::from(value)).to_degrees() as f32
}

/// The angle of the point `(x, y)` from the x axis, from -180 to 180.
pub fn atan2(y: f32, x: f32) -> f32 {
    libm::atan2(f64::from(y + 0.0), f64::from(x + 0.0)).to_degrees() as f32
}

/// The same direction as an angle from -180 up to but not including 180.
pub fn min_angle(degrees: f32) -> f32 {
    match libm::fmodf(degrees, 360.0) {
        turn if turn >= 180.0 => turn - 360.0,
        turn if turn < -180.0 => turn + 360.0,
        turn => turn,
    }
}

/// `base` to the power of `exponent`.
pub fn pow(base: f32, exponent: f32) -> f32 {
    libm::powf(base, exponent)
}
