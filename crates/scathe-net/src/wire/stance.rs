//! Places and directions, rounded for sending.

use scathe_core::{Pose, Vec3, math};
use serde::{Deserialize, Serialize};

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
    /// Appends it with the bytes that a walk changes first, where one byte of mask covers them.
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        let steps = |metres: f32| ((metres * STEPS_PER_METRE).round() as i32).to_le_bytes();
        let [[x0, x1, x2, x3], [y0, y1, y2, y3], [z0, z1, z2, z3]] =
            <[f32; 3]>::from(self.at).map(steps);
        let [yaw, pitch] = Bearing::of(self.aim).map_or([0; 2], Bearing::coarse);
        out.extend([x0, z0, yaw, pitch, x1, z1, y0, y1, x2, z2, x3, z3, y2, y3]);
    }

    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        let [x0, z0, yaw, pitch, x1, z1, y0, y1, x2, z2, x3, z3, y2, y3] = *bytes.as_array()?;
        let steps = [[x0, x1, x2, x3], [y0, y1, y2, y3], [z0, z1, z2, z3]];
        let at = steps.map(|it| i32::from_le_bytes(it) as f32 / STEPS_PER_METRE).into();
        Some(Self { at, aim: Bearing([[yaw, 0], [pitch, 0]]).direction() })
    }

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
