//! Volumes in the world, and whether they touch an upright body.

use scathe_expr::math::{self, clamp, max};
use serde::{Deserialize, Serialize};

use super::Vec3;

/// How far above and below its origin a shape on the ground reaches, in metres.
pub const GROUND_REACH: f32 = 2.0;

/// A figure placed in the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Area {
    /// Its form and size.
    pub figure: Figure,
    /// Its centre, or for a figure that lies ahead, its near end.
    pub origin: Vec3,
    /// Which way is ahead: level, and of length one.
    pub facing: Vec3,
}

/// The form and size of an [`Area`], in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Figure {
    /// On the ground, round the origin.
    Circle {
        /// Its radius.
        radius: f32,
    },
    /// On the ground, ahead of the origin.
    Rect {
        /// From side to side.
        width: f32,
        /// From the origin to its far end.
        length: f32,
    },
    /// Standing on the ground ahead of the origin.
    Box {
        /// Half its width, height and length.
        half: Vec3,
    },
    /// On the ground, fanning out from the origin.
    Cone {
        /// Its length.
        radius: f32,
        /// From edge to edge, in degrees.
        angle_deg: f32,
    },
    /// Round the origin, in every direction.
    Sphere {
        /// Its radius.
        radius: f32,
    },
}

impl Area {
    /// Places `figure`. Only the level part of `facing` counts.
    pub fn new(figure: Figure, origin: Vec3, facing: Vec3) -> Self {
        Self { figure, origin, facing: facing.flat().normalized().unwrap_or(Vec3::FORWARD) }
    }

    /// The radius of an upright cylinder round the origin that holds all of it.
    pub fn reach(&self) -> f32 {
        match self.figure {
            Figure::Circle { radius } | Figure::Cone { radius, .. } | Figure::Sphere { radius } => {
                radius
            }
            Figure::Rect { width, length } => Vec3::new(width / 2.0, 0.0, length).length(),
            Figure::Box { half } => Vec3::new(half.x, 0.0, half.z * 2.0).length(),
        }
    }

    /// Whether it touches an upright cylinder that stands on `feet`. A point has no size.
    pub fn touches(&self, feet: Vec3, radius: f32, height: f32) -> bool {
        let offset = feet - self.origin;
        let (aside, ahead) =
            (offset.dot(Vec3::UP.cross(self.facing)).abs(), offset.dot(self.facing));
        let spans = |low: f32, high: f32| offset.y <= high && offset.y + height >= low;
        let on_ground = spans(-GROUND_REACH, GROUND_REACH);
        let from_rect = |half_width: f32, length: f32| {
            hypot(max(aside - half_width, 0.0), ahead - clamp(ahead, 0.0, length))
        };
        match self.figure {
            Figure::Circle { radius: own } => on_ground && hypot(aside, ahead) <= own + radius,
            Figure::Rect { width, length } => on_ground && from_rect(width / 2.0, length) <= radius,
            Figure::Box { half } => {
                spans(0.0, half.y * 2.0) && from_rect(half.x, half.z * 2.0) <= radius
            }
            Figure::Cone { radius: own, angle_deg } => {
                on_ground && from_cone(aside, ahead, own, angle_deg / 2.0) <= radius
            }
            Figure::Sphere { radius: own } => {
                let above = clamp(0.0, offset.y, offset.y + height);
                hypot(max(hypot(aside, ahead) - radius, 0.0), above) <= own
            }
        }
    }
}

fn hypot(a: f32, b: f32) -> f32 {
    (a * a + b * b).sqrt()
}

fn from_cone(aside: f32, ahead: f32, radius: f32, half_angle: f32) -> f32 {
    if math::atan2(aside, ahead) <= half_angle {
        return max(hypot(aside, ahead) - radius, 0.0);
    }
    let (edge_aside, edge_ahead) = (math::sin(half_angle), math::cos(half_angle));
    let along = clamp(aside * edge_aside + ahead * edge_ahead, 0.0, radius);
    hypot(aside - edge_aside * along, ahead - edge_ahead * along)
}
