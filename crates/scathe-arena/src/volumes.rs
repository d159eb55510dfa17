//! A rig's volumes, placed in the arena: those that can be hit, and the blade that hits them.

use scathe_core::Ray;
use scathe_core::math::{self, clamp};

use crate::animation::Stretch;
use crate::bodies::{Body, Stance};
use crate::geometry::Capsule;
use crate::rigs::{BladeDef, RegionDef, RigDef};

/// A blade is tried at places this far apart along its way, in metres, up to so many in a tick.
const BLADE_STEP: f32 = 0.1;
const MOST_BLADE_STEPS: f32 = 256.0;

/// A body's capsule and regions. They take a ray to be endless, so that a projectile which ends a
/// tick just inside a body hits the same region as one that goes on.
#[derive(Clone, Copy)]
pub(crate) struct HitVolumes<'a> {
    pub stance: Stance,
    pub rig: &'a RigDef,
}

impl<'a> HitVolumes<'a> {
    /// How far `ray` goes before it touches any of them.
    pub(crate) fn surface(&self, ray: &Ray) -> Option<f32> {
        let all = self.rig.regions().iter().map(RegionDef::volume).chain([self.rig.volume()]);
        all.filter_map(|volume| self.entry(volume, ray)).reduce(math::min)
    }

    /// The first region that `ray` meets before it is through the near half of the body.
    pub(crate) fn region(&self, ray: &Ray) -> Option<&'a RegionDef> {
        let deepest = self.surface(ray)? + self.rig.radius;
        (self.rig.regions().iter())
            .filter_map(|region| Some((self.entry(region.volume(), ray)?, region)))
            .filter(|(distance, _)| *distance <= deepest)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, region)| region)
    }

    fn entry(&self, own: Capsule, ray: &Ray) -> Option<f32> {
        Capsule { ends: own.ends.map(|end| self.stance.place(end)), ..own }.entry(ray)
    }
}

/// A blade's way through one tick, as its play turns it and its body carries it.
pub(crate) struct Swing<'a> {
    body: &'a Body,
    blade: &'a BladeDef,
    stretch: Stretch,
    pub steps: u32,
}

impl<'a> Swing<'a> {
    pub(crate) fn new(body: &'a Body, blade: &'a BladeDef, stretch: Stretch) -> Self {
        let Stretch { from, to } = stretch;
        let way = blade.top_speed(from, to) * (to - from) as f32 + body.motion.travel.length();
        let steps = clamp((way / BLADE_STEP).ceil(), 1.0, MOST_BLADE_STEPS) as u32;
        Self { body, blade, stretch, steps }
    }

    /// The blade after `step` of its steps.
    pub(crate) fn edge(&self, step: u32) -> Ray {
        let (Stretch { from, to }, Body { stance, motion, .. }) = (&self.stretch, self.body);
        let share = step as f32 / self.steps as f32;
        let own = self.blade.at(from + (to - from) * f64::from(share));
        let origin = stance.place(own.origin) - motion.travel * (1.0 - share);
        Ray::new(origin, stance.turn(own.direction), own.length, own.radius)
    }
}
