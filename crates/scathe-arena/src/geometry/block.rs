//! Boxes that are square to the axes, and what meets them.

use scathe_core::Vec3;
use scathe_core::math::{max, min};
use serde::{Deserialize, Serialize};

/// How deep rounding may leave a point in a solid that it only touches.
pub(crate) const SKIN: f32 = 0.002;

/// The vertical comes first, so that a body on an edge lands rather than stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Axis {
    Y,
    X,
    Z,
}

impl Axis {
    pub(crate) const ALL: [Self; 3] = [Self::Y, Self::X, Self::Z];

    pub(crate) fn of(self, vector: Vec3) -> f32 {
        match self {
            Self::X => vector.x,
            Self::Y => vector.y,
            Self::Z => vector.z,
        }
    }

    pub(crate) fn with(self, vector: Vec3, value: f32) -> Vec3 {
        match self {
            Self::X => Vec3 { x: value, ..vector },
            Self::Y => Vec3 { y: value, ..vector },
            Self::Z => Vec3 { z: value, ..vector },
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Block {
    pub min: Vec3,
    pub max: Vec3,
}

/// Where a moving point meets a face. Of two meetings, the lesser is the one that happens.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Meeting {
    /// How much of the move comes before it, from 0 to 1.
    pub share: f32,
    /// An edge gives way to a face, or a body would catch on the seam between two walls.
    pub on_edge: bool,
    pub axis: Axis,
    /// Where the face is on that axis.
    pub face: f32,
}

impl Block {
    pub(crate) fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// How far it reaches from its centre along either level axis.
    pub(crate) fn girth(&self) -> f32 {
        max(self.max.x - self.min.x, self.max.z - self.min.z) / 2.0
    }

    pub(crate) fn moved(&self, by: Vec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// Where the feet of a body of this size cannot be.
    pub(crate) fn around(&self, radius: f32, height: f32) -> Self {
        Self {
            min: self.min - Vec3::new(radius, height, radius),
            max: self.max + Vec3::new(radius, 0.0, radius),
        }
    }

    fn spans(&self, axis: Axis, point: Vec3, margin: f32) -> bool {
        axis.of(self.min) - margin < axis.of(point) && axis.of(point) < axis.of(self.max) + margin
    }

    /// Whether `point` is inside, and not only touching.
    pub(crate) fn holds(&self, point: Vec3) -> bool {
        Axis::ALL.into_iter().all(|axis| self.spans(axis, point, -SKIN))
    }

    /// Whether `point` is on its top.
    pub(crate) fn bears(&self, point: Vec3) -> bool {
        (point.y - self.max.y).abs() <= SKIN
            && self.spans(Axis::X, point, -SKIN)
            && self.spans(Axis::Z, point, -SKIN)
    }

    /// How far a line goes before it touches. Leaving its surface is not touching.
    pub(crate) fn entry(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let (mut enters, mut leaves) = (0.0, f32::INFINITY);
        for axis in Axis::ALL {
            let (low, high) = (axis.of(self.min - origin), axis.of(self.max - origin));
            let pace = axis.of(direction);
            if pace != 0.0 {
                enters = max(enters, min(low / pace, high / pace));
                leaves = min(leaves, max(low / pace, high / pace));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enters <= leaves && leaves > SKIN).then_some(enters)
    }

    /// The face that a point meets as it moves by `travel`. One that starts inside meets none.
    pub(crate) fn meeting(&self, from: Vec3, travel: Vec3) -> Option<Meeting> {
        let meetings = Axis::ALL.into_iter().filter_map(|axis| self.face_met(axis, from, travel));
        meetings.reduce(|first, next| if next < first { next } else { first })
    }

    fn face_met(&self, axis: Axis, from: Vec3, travel: Vec3) -> Option<Meeting> {
        let pace = axis.of(travel);
        let face = axis.of(if pace > 0.0 { self.min } else { self.max });
        let gap = (face - axis.of(from)) * pace.signum();
        if pace == 0.0 || !(-SKIN..=pace.abs()).contains(&gap) {
            return None;
        }
        let share = max(gap, 0.0) / pace.abs();
        let point = from + travel * share;
        let mut on_edge = false;
        for other in Axis::ALL {
            if other == axis || self.spans(other, point, -SKIN) {
                continue;
            }
            let heads_in = other.of(self.centre() - point) * other.of(travel) > 0.0;
            if !(heads_in && self.spans(other, point, SKIN)) {
                return None;
            }
            on_edge = true;
        }
        Some(Meeting { share, on_edge, axis, face })
    }
}
