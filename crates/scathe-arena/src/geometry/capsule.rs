//! Capsules, and where a ray enters one.

use scathe_core::math::{self, clamp};
use scathe_core::{Ray, Vec3};

/// Every point within `radius` of a segment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

impl Capsule {
    /// How far `ray` goes before it touches, however long it is. One that starts inside goes 0.
    pub(crate) fn entry(&self, ray: &Ray) -> Option<f32> {
        let ([start, end], radius) = (self.ends, self.radius + ray.radius);
        let (axis, length) = ((end - start).normalized().unwrap_or(Vec3::UP), start.distance(end));
        let offset = ray.origin - start;
        if offset.distance(axis * clamp(offset.dot(axis), 0.0, length)) <= radius {
            return Some(0.0);
        }
        // Seen along the axis, the side is a circle.
        let across = |vector: Vec3| vector - axis * vector.dot(axis);
        let sideways = across(ray.direction);
        let side = (sideways.normalized())
            .and_then(|direction| sphere_entry(-across(offset), direction, radius))
            .map(|distance| distance / sideways.length())
            .filter(|&distance| (0.0..=length).contains(&(ray.at(distance) - start).dot(axis)));
        let caps = self.ends.map(|centre| sphere_entry(centre - ray.origin, ray.direction, radius));
        caps.into_iter().chain([side]).flatten().reduce(math::min)
    }
}

/// Goes by the closest approach, since the usual quadratic loses a small sphere at a long range.
fn sphere_entry(to_centre: Vec3, direction: Vec3, radius: f32) -> Option<f32> {
    let closest = to_centre.dot(direction);
    let miss = to_centre - direction * closest;
    let half_chord_squared = radius * radius - miss.dot(miss);
    (half_chord_squared >= 0.0 && closest >= 0.0)
        .then(|| math::max(closest - half_chord_squared.sqrt(), 0.0))
}
