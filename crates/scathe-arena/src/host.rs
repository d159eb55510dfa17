//! The arena's answers to the world.

use scathe_core::math::clamp;
use scathe_core::{
    ActorId, ArchetypeId, Area, Contact, FactId, Host, Permit, PlayerId, Pose, Ray, Vec3,
};

use crate::answers::look_up;
use crate::rigs::{RegionDef, RigDef};
use crate::volumes::{HitVolumes, Swing};
use crate::{Arena, motion};

/// A blast is aimed at the middle of each ninth of a body: thirds of its height and of its width.
const THIRDS: [f32; 3] = [1.0 / 6.0, 0.5, 5.0 / 6.0];

impl Host for Arena {
    fn pose(&self, actor: ActorId, rewind: u32) -> Option<Pose> {
        let (body, rig) = self.body(actor)?;
        let stance = body.past(rewind);
        let pose = Pose::new(stance.feet, stance.aim).with_eye_height(rig.eye());
        Some(rig.camera.map_or(pose, |camera| pose.with_camera(stance.place(camera.0))))
    }

    fn room(&self, archetype: ArchetypeId, near: Vec3) -> Option<Vec3> {
        self.rules.get(archetype)?;
        self.state
            .walls
            .room_near(self.rigs.of(archetype), motion::confined(near))
            .map(motion::confined)
    }

    fn overlap(&self, area: &Area, rewind: u32, found: &mut Vec<Contact>) {
        self.state.bodies.near([area.origin; 2], area.reach(), rewind, |body| {
            let (feet, rig) = (body.past(rewind).feet, self.rigs.of(body.archetype));
            if area.touches(feet, rig.radius, rig.height) {
                let point = feet + nearest_point(rig, area.origin - feet);
                found.push(Contact::new(body.actor, point.distance(area.origin)).at(point));
            }
        });
    }

    fn trace(&self, ray: &Ray, rewind: u32, found: &mut Vec<Contact>) -> Option<f32> {
        self.cast(ray, rewind, |volumes, contact| {
            // A thick ray is judged by its centre line if that hits, or it would always graze the head.
            let line = Ray::new(ray.origin, ray.direction, ray.length, 0.0);
            let judge = if volumes.surface(&line).is_some() { &line } else { ray };
            found.push(on_region(contact, volumes.region(judge)));
        })
    }

    fn sweep_blade(&self, actor: ActorId, rewind: u32, found: &mut Vec<Contact>) {
        let Some((body, rig)) = self.body(actor) else { return };
        let start = found.len();
        for swing in body.animation.blades(rig).map(|(blade, it)| Swing::new(body, blade, it)) {
            for step in 0..=swing.steps {
                let edge = swing.edge(step);
                self.cast(&edge, rewind, |volumes, contact| {
                    let is_new = found[start..].iter().all(|known| known.actor != contact.actor);
                    if is_new && contact.actor != actor {
                        // A first touch is a graze, which may have a region just under it.
                        let deeper = || volumes.region(&swing.edge(step + 1));
                        found.push(on_region(contact, volumes.region(&edge).or_else(deeper)));
                    }
                });
            }
        }
    }

    fn line_of_sight(&self, from: Vec3, to: Vec3) -> bool {
        self.state.walls.is_clear(from, to)
    }

    fn exposure(&self, from: Vec3, actor: ActorId) -> f32 {
        // What the world moves itself has no body, and nothing is known to cover it.
        let Some((body, rig)) = self.body(actor) else { return 1.0 };
        let feet = body.stance.feet;
        let side = Vec3::UP.cross(feet - from).normalized().unwrap_or(Vec3::FORWARD);
        let marks = THIRDS.into_iter().flat_map(|up| {
            let middle = feet + Vec3::UP * (rig.height * up);
            THIRDS.map(|across| middle + side * (rig.radius * (across * 2.0 - 1.0)))
        });
        marks.filter(|&mark| self.state.walls.is_clear(from, mark)).count() as f32 / 9.0
    }

    fn window_open(&self, actor: ActorId, window: &str) -> bool {
        self.body(actor).is_some_and(|(body, rig)| body.animation.is_open(rig, window))
    }

    fn is_playing(&self, actor: ActorId, play: &str) -> bool {
        self.body(actor).is_some_and(|(body, _)| body.animation.is_playing(play))
    }

    fn fact(&self, actor: ActorId, fact: FactId) -> Option<f32> {
        look_up(&self.state.answers.facts, &(actor, fact))
    }

    fn party(&self, player: PlayerId) -> Option<u64> {
        look_up(&self.state.answers.parties, &player)
    }

    fn permits(&self, permit: Permit) -> bool {
        !self.state.answers.denied.contains(&permit)
    }
}

impl Arena {
    /// Visits each body along `ray` up to the first wall, and gives the distance to that wall.
    fn cast(
        &self,
        ray: &Ray,
        rewind: u32,
        mut visit: impl FnMut(HitVolumes<'_>, Contact),
    ) -> Option<f32> {
        let wall = self.state.walls.first_along(ray.origin, ray.direction, ray.length);
        let length = wall.unwrap_or(ray.length);
        self.state.bodies.near([ray.origin, ray.at(length)], ray.radius, rewind, |body| {
            let volumes =
                HitVolumes { stance: body.past(rewind), rig: self.rigs.of(body.archetype) };
            if let Some(distance) = volumes.surface(ray).filter(|it| *it <= length) {
                visit(volumes, Contact::new(body.actor, distance).at(ray.at(distance)));
            }
        });
        wall
    }
}

fn on_region(contact: Contact, region: Option<&RegionDef>) -> Contact {
    match region {
        Some(region) if region.critical => contact.on(region.tag).critical(),
        Some(region) => contact.on(region.tag),
        None => contact,
    }
}

/// The point of a body's upright cylinder that is nearest to `offset`, both from its feet.
fn nearest_point(rig: &RigDef, offset: Vec3) -> Vec3 {
    let aside = offset.flat().length();
    let level = if aside > rig.radius { offset.flat() * (rig.radius / aside) } else { offset };
    Vec3 { y: clamp(offset.y, 0.0, rig.height), ..level }
}
