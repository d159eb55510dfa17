//! Places and directions, rounded for sending.

use scathe_core::{Pose, Vec3, math};
use serde::{Deserialize, Serialize};

use super::{ChangeReader, ChangeWriter};

/// Others' bodies are placed to a 64th of a metre.
const STEPS_PER_METRE: f32 = 64.0;

/// A point to the nearest step, which leaves the low bytes of its numbers at zero.
pub(crate) fn rounded(point: Vec3) -> Vec3 {
    <[f32; 3]>::from(point).map(|it| (it * STEPS_PER_METRE).round() / STEPS_PER_METRE).into()
}

/// A direction, as a yaw and a pitch of 65,536 steps to the turn. The high bytes come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bearing([[u8; 2]; 2]);

impl Bearing {
    const STEPS_PER_DEGREE: f32 = 65_536.0 / 360.0;

    pub(crate) fn of(direction: Vec3) -> Option<Self> {
        let way = direction.normalized()?;
        let angles = [math::atan2(way.x, way.z), math::atan2(way.y, way.flat().length())];
        Some(Self(
            angles.map(|it| ((it * Self::STEPS_PER_DEGREE).round() as i32 as i16).to_be_bytes()),
        ))
    }

    pub(crate) fn direction(self) -> Vec3 {
        let [yaw, pitch] =
            self.0.map(|it| f32::from(i16::from_be_bytes(it)) / Self::STEPS_PER_DEGREE);
        Vec3::new(0.0, math::sin(pitch), math::cos(pitch)).turned(yaw)
    }

    /// To the nearest of 256 steps.
    fn coarse(self) -> [u8; 2] {
        self.0.map(|[high, low]| high.wrapping_add(low >> 7))
    }
}

/// Where a body stands and looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stance {
    pub at: Vec3,
    pub aim: Vec3,
}

impl From<Pose> for Stance {
    fn from(pose: Pose) -> Self {
        Self { at: pose.position, aim: pose.aim }
    }
}

impl Stance {
    /// What it is a `share` of the way to `next`.
    pub(crate) fn towards(self, next: Self, share: f32) -> Self {
        let aim = (self.aim + (next.aim - self.aim) * share).normalized().unwrap_or(next.aim);
        Self { at: self.at + (next.at - self.at) * share, aim }
    }

    /// `pose`, moved here with its eye and its camera.
    pub(crate) fn carry(self, mut pose: Pose) -> Pose {
        let shift = self.at - pose.position;
        (pose.position, pose.aim) = (self.at, self.aim);
        (pose.eye, pose.camera) = (pose.eye + shift, pose.camera + shift);
        pose
    }
}

/// A stance as it is sent: its place in steps, and then its yaw and pitch in 256ths of a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Steps([i32; 3], [u8; 2]);

impl Steps {
    /// How many bits each part usually changes by in a round trip. Bodies mostly walk on the level.
    const ORDERS: ([u32; 3], [u32; 2]) = ([6, 0, 6], [3, 0]);

    /// Writes what turns `old` into this.
    pub(crate) fn write_change(self, old: Self, out: &mut ChangeWriter) {
        for (axis, order) in Self::ORDERS.0.into_iter().enumerate() {
            out.number(self.0[axis].wrapping_sub(old.0[axis]), order);
        }
        for (angle, order) in Self::ORDERS.1.into_iter().enumerate() {
            out.number(self.1[angle].wrapping_sub(old.1[angle]).cast_signed().into(), order);
        }
    }

    /// Reads a change, and gives what it makes of this.
    pub(crate) fn changed(mut self, input: &mut ChangeReader<'_>) -> Option<Self> {
        for (steps, order) in self.0.iter_mut().zip(Self::ORDERS.0) {
            *steps = steps.wrapping_add(input.number(order)?);
        }
        for (angle, order) in self.1.iter_mut().zip(Self::ORDERS.1) {
            *angle = angle.wrapping_add(input.number(order)? as u8);
        }
        Some(self)
    }
}

impl From<Pose> for Steps {
    fn from(pose: Pose) -> Self {
        let place = <[f32; 3]>::from(pose.position).map(|it| (it * STEPS_PER_METRE).round() as i32);
        Self(place, Bearing::of(pose.aim).map_or([0; 2], Bearing::coarse))
    }
}

impl From<Steps> for Stance {
    fn from(Steps(place, angles): Steps) -> Self {
        let at = place.map(|it| it as f32 / STEPS_PER_METRE).into();
        Self { at, aim: Bearing(angles.map(|it| [it, 0])).direction() }
    }
}
