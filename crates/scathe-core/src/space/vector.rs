//! Points and directions.
//!
//! A maths crate would do, but Cargo unifies features: a game that turns on its SIMD or fused
//! arithmetic would change our results. Plain `f32` steps give the same bits everywhere.

use std::ops::{Add, Mul, Neg, Sub};

use scathe_data::{Decoder, Node, Schema, Shape};
use serde::{Deserialize, Serialize};

/// A point or a direction, in metres, with y up. It converts to and from `[f32; 3]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 3]", into = "[f32; 3]")]
pub struct Vec3 {
    /// Across.
    pub x: f32,
    /// Up.
    pub y: f32,
    /// Along.
    pub z: f32,
}

impl Vec3 {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);
    /// One metre up.
    pub const UP: Self = Self::new(0.0, 1.0, 0.0);
    /// The way that things face unless told otherwise.
    pub const FORWARD: Self = Self::new(0.0, 0.0, 1.0);

    /// From its coordinates.
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[must_use]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// Its length.
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// How far it is from `other`.
    pub fn distance(self, other: Self) -> f32 {
        (self - other).length()
    }

    /// Its direction with a length of one, unless it has none.
    pub fn normalized(self) -> Option<Self> {
        let length = self.length();
        (length > 1e-6 && length.is_finite()).then(|| self * (1.0 / length))
    }

    /// Its shadow on the ground.
    #[must_use]
    pub fn flat(self) -> Self {
        Self { y: 0.0, ..self }
    }

    /// It turned about the vertical by `degrees`, from +z toward +x.
    #[must_use]
    pub fn turned(self, degrees: f32) -> Self {
        let (sin, cos) = (scathe_expr::math::sin(degrees), scathe_expr::math::cos(degrees));
        Self::new(self.x * cos + self.z * sin, self.y, self.z * cos - self.x * sin)
    }

    /// Whether it is within a thousand million metres of the origin, where sums stay finite.
    pub fn is_sane(self) -> bool {
        [self.x, self.y, self.z].iter().all(|coordinate| coordinate.abs() <= 1e9)
    }
}

impl Add for Vec3 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f32> for Vec3 {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl Neg for Vec3 {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl From<[f32; 3]> for Vec3 {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for [f32; 3] {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        [x, y, z]
    }
}

impl Schema for Vec3 {
    fn shape() -> Shape {
        <(f32, f32, f32)>::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let (x, y, z) = Schema::decode(node, cx)?;
        let point = Self { x, y, z };
        if !point.is_sane() {
            cx.invalid(node, "this is too far from the origin", "keep each number within 1e9");
        }
        Some(point)
    }
}
