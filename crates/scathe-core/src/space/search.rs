//! Questions to the host, with its answers checked, joined by the world's own bodies, and sorted.

use scathe_expr::math::{self, finite, max};
use serde::{Deserialize, Serialize};

use super::{Area, Contact, Figure, Pose, Ray, Vec3};
use crate::ActorId;
use crate::world::View;

/// The pose of an actor that the world moves itself: a projectile, a zone or a drop.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Placement {
    pub position: Vec3,
    pub aim: Vec3,
    pub radius: f32,
}

impl View<'_> {
    pub(crate) fn pose(&self, actor: ActorId) -> Option<Pose> {
        self.past_pose(actor, 0)
    }

    pub(crate) fn past_pose(&self, actor: ActorId, rewind: u32) -> Option<Pose> {
        self.state.roster.get(actor)?;
        match self.state.placements.get(actor) {
            Some(placed) => Some(Pose::new(placed.position, placed.aim)),
            None => self.host.pose(actor, rewind)?.checked(),
        }
    }

    /// Whether the world moves `actor` itself.
    pub(crate) fn is_placed(&self, actor: ActorId) -> bool {
        self.state.placements.get(actor).is_some()
    }

    pub(crate) fn position(&self, actor: Option<ActorId>) -> Option<Vec3> {
        Some(self.pose(actor?)?.position)
    }

    pub(crate) fn distance(&self, a: ActorId, b: ActorId) -> Option<f32> {
        Some(self.pose(a)?.position.distance(self.pose(b)?.position))
    }

    /// Whether `other` is at most `degrees` to either side of where `actor` faces.
    pub(crate) fn faces(&self, actor: ActorId, other: ActorId, degrees: f32) -> Option<bool> {
        self.faces_point(actor, self.pose(other)?.position, degrees)
    }

    pub(crate) fn faces_point(&self, actor: ActorId, point: Vec3, degrees: f32) -> Option<bool> {
        let pose = self.pose(actor)?;
        let toward = (point - pose.position).flat();
        let aside = toward.cross(pose.facing()).length();
        Some(math::atan2(aside, toward.dot(pose.facing())) <= degrees)
    }

    /// Whether no wall hides `other` from `actor`. Without space, nothing is hidden.
    pub(crate) fn sees(&self, actor: ActorId, other: ActorId) -> bool {
        let poses = self.pose(actor).zip(self.pose(other));
        poses.is_none_or(|(from, to)| self.host.line_of_sight(from.eye, to.eye))
    }

    /// Whether no wall hides `actor` from a place on the ground.
    pub(crate) fn is_in_sight(&self, place: Option<Vec3>, actor: ActorId) -> bool {
        // From waist height, so that the ground does not hide everything.
        place
            .zip(self.pose(actor))
            .is_none_or(|(from, to)| self.host.line_of_sight(from + Vec3::UP, to.eye))
    }

    /// Fills `found` with the bodies in `area`, nearest first.
    pub(crate) fn overlap(&self, area: &Area, rewind: u32, found: &mut Vec<Contact>) {
        found.clear();
        self.host.overlap(area, rewind, found);
        for (actor, Placement { position, radius, .. }) in self.own_targets() {
            if area.touches(position - Vec3::UP * radius, radius, radius * 2.0) {
                found.push(Contact::new(actor, position.distance(area.origin) - radius));
            }
        }
        self.tidy(found);
    }

    /// Fills `found` with the bodies along `ray` up to the first wall, and gives that wall.
    pub(crate) fn trace(&self, ray: &Ray, rewind: u32, found: &mut Vec<Contact>) -> Option<f32> {
        found.clear();
        let wall = self.host.trace(ray, rewind, found);
        let wall = wall.filter(|distance| (0.0..=ray.length).contains(distance));
        for (actor, Placement { position, radius, .. }) in self.own_targets() {
            let along = math::clamp((position - ray.origin).dot(ray.direction), 0.0, ray.length);
            if ray.at(along).distance(position) <= radius + ray.radius {
                found.push(Contact::new(actor, along).at(ray.at(along)));
            }
        }
        found.retain(|contact| contact.distance <= wall.unwrap_or(ray.length));
        self.tidy(found);
        wall
    }

    /// Fills `found` with the bodies in a sphere that holds a short `ray`, whatever walls there are.
    pub(crate) fn overlap_along(&self, ray: &Ray, found: &mut Vec<Contact>) {
        let (half, figure) =
            (ray.length / 2.0, Figure::Sphere { radius: ray.radius + ray.length / 2.0 });
        self.overlap(&Area::new(figure, ray.at(half), ray.direction), 0, found);
        found.iter_mut().for_each(|contact| contact.distance = half);
    }

    pub(crate) fn sweep_blade(&self, actor: ActorId, rewind: u32, found: &mut Vec<Contact>) {
        found.clear();
        self.host.sweep_blade(actor, rewind, found);
        self.tidy(found);
    }

    fn own_targets(&self) -> impl Iterator<Item = (ActorId, Placement)> {
        let placed = |&actor| Some((actor, self.state.placements.get(actor)?));
        self.state.placed_targets.iter().filter_map(placed)
    }

    /// Keeps each real actor's nearest contact, in an order that the host's does not affect.
    fn tidy(&self, found: &mut Vec<Contact>) {
        found.retain_mut(|contact| {
            contact.point = contact.point.filter(|point| point.is_sane());
            contact.region = contact.region.filter(|&region| self.rules.has(region));
            let is_real = self.exists(contact.actor) && contact.distance.is_finite();
            contact.distance = max(finite(contact.distance), 0.0) + 0.0;
            is_real
        });
        // Distances are not negative, so their bits sort as they do.
        found.sort_unstable_by_key(|c| (c.actor, c.distance.to_bits(), !c.critical, c.region));
        found.dedup_by_key(|contact| contact.actor);
        found.sort_unstable_by_key(|contact| (contact.distance.to_bits(), contact.actor));
    }
}
