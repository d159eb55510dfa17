//! Shapes as content writes them.

use scathe_data::Schema;
use scathe_expr::math::clamp;

use super::{Figure, Vec3};
use crate::formulas::{Number, Scope};

/// A shape, in metres. One on the ground reaches two metres above and below its origin.
#[derive(Clone, Debug, Schema)]
pub(crate) enum Shape {
    /// On the ground, all round.
    Circle {
        /// Its radius.
        #[schema(above = 0)]
        radius: Number,
    },
    /// On the ground, straight ahead.
    Rect {
        /// From side to side.
        #[schema(above = 0)]
        width: Number,
        /// How far ahead it ends.
        #[schema(above = 0)]
        length: Number,
    },
    /// Standing on the ground, straight ahead.
    Box {
        /// Half its width, height and length.
        half: (Number, Number, Number),
    },
    /// On the ground, fanning out ahead.
    Cone {
        /// Its length.
        #[schema(above = 0)]
        radius: Number,
        /// From edge to edge, in degrees.
        #[schema(above = 0, max = 360)]
        angle_deg: Number,
    },
    /// All round, above and below too.
    Sphere {
        /// Its radius.
        #[schema(above = 0)]
        radius: Number,
    },
}

/// `length` as a size or a speed that geometry can work with.
pub(crate) fn extent(length: f32) -> f32 {
    clamp(length, 0.0, 1e6)
}

impl Shape {
    pub(crate) fn figure(&self, scope: &Scope<'_>) -> Figure {
        self.resized(scope, |length| length)
    }

    /// Its figure, with each length passed through `resize`.
    pub(crate) fn resized(&self, scope: &Scope<'_>, resize: impl Fn(f32) -> f32) -> Figure {
        let size = |number: &Number| extent(resize(number.value(scope)));
        match self {
            Self::Circle { radius } => Figure::Circle { radius: size(radius) },
            Self::Rect { width, length } => {
                Figure::Rect { width: size(width), length: size(length) }
            }
            Self::Box { half: (x, y, z) } => {
                Figure::Box { half: Vec3::new(size(x), size(y), size(z)) }
            }
            Self::Cone { radius, angle_deg } => Figure::Cone {
                radius: size(radius),
                angle_deg: clamp(angle_deg.value(scope), 0.0, 360.0),
            },
            Self::Sphere { radius } => Figure::Sphere { radius: size(radius) },
        }
    }
}
