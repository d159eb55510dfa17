//! The arena's answers to the world.

use scathe_core::math::{self, clamp};
use scathe_core::{ActorId, Area, Contact, FactId, Host, Permit, PlayerId, Pose, Ray, Vec3};

use crate::Arena;
use crate::bodies::{Body, Stance};
use crate::geometry::Capsule;
use crate::rigs::RigDef;

/// A blade is tried at places this far apart along its way, in metres, up to so many in a tick.
const BLADE_STEP: f32 = 0.1;
const MOST_BLADE_STEPS: f32 = 256.0;

/// A blast is aimed at the middle of each ninth of a body: thirds of its height and of its width.
const THIRDS: [f32; 3] = [1.0 / 6.0, 0.5, 5.0 / 6.0];

impl Host for Arena {
    fn pose(&self, actor: ActorId, rewind: u32) -> Option<Pose> {
        let (body, rig) = self.body(actor)?;
        let stance = body.past(rewind);
        let pose = Pose::new(stance.feet, stance.aim).with_eye_height(rig.eye());
        Some(rig.camera.map_or(pose, |camera| pose.with_camera(stance.place(camera.0))))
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
        self.cast(ray, rewind, |contact| found.push(contact))
    }

    fn sweep_blade(&self, actor: ActorId, rewind: u32, found: &mut Vec<Contact>) {
        let Some((body, rig)) = self.body(actor) else { return };
        let (start, travel) = (found.len(), body.motion.travel);
        for (blade, stretch) in body.animation.blades(rig) {
            let length = stretch.to - stretch.from;
            let way = blade.top_speed(stretch.from, stretch.to) * length as f32 + travel.length();
            let steps = clamp((way / BLADE_STEP).ceil(), 1.0, MOST_BLADE_STEPS);
            for share in (0..=steps as u32).map(|step| step as f32 / steps) {
                let own = blade.at(stretch.from + length * f64::from(share));
                let origin = body.stance.place(own.origin) - travel * (1.0 - share);
                let ray = Ray::new(origin, body.stance.turn(own.direction), own.length, own.radius);
                self.cast(&ray, rewind, |contact| {
                    let is_new = found[start..].iter().all(|known| known.actor != contact.actor);
                    found.extend((is_new && contact.actor != actor).then_some(contact));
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
        self.state.answers.facts.get(&(actor, fact)).copied()
    }

    fn party(&self, player: PlayerId) -> Option<u64> {
        self.state.answers.parties.get(&player).copied()
    }

    fn permits(&self, permit: Permit) -> bool {
        !self.state.answers.denied.contains(&permit)
    }
}

impl Arena {
    /// Visits each body along `ray` up to the first wall, and gives the distance to that wall.
    fn cast(&self, ray: &Ray, rewind: u32, mut visit: impl FnMut(Contact)) -> Option<f32> {
        let wall = self.state.walls.first_along(ray.origin, ray.direction, ray.length);
        let length = wall.unwrap_or(ray.length);
        self.state.bodies.near([ray.origin, ray.at(length)], ray.radius, rewind, |body| {
            let contact = contact(body, self.rigs.of(body.archetype), ray, rewind);
            contact.filter(|it| it.distance <= length).into_iter().for_each(&mut visit);
        });
        wall
    }
}

/// The point of a body's upright cylinder that is nearest to `offset`, both from its feet.
fn nearest_point(rig: &RigDef, offset: Vec3) -> Vec3 {
    let aside = offset.flat().length();
    let level = if aside > rig.radius { offset.flat() * (rig.radius / aside) } else { offset };
    Vec3 { y: clamp(offset.y, 0.0, rig.height), ..level }
}

/// Where `ray` first touches a body, however long the ray is.
fn contact(body: &Body, rig: &RigDef, ray: &Ray, rewind: u32) -> Option<Contact> {
    let stance = body.past(rewind);
    let surface = |ray: &Ray| {
        let volumes = rig.regions().iter().map(|region| region.volume()).chain([rig.volume()]);
        volumes.filter_map(|volume| entry(&stance, volume, ray)).reduce(math::min)
    };
    let distance = surface(ray)?;
    let contact = Contact::new(body.actor, distance).at(ray.at(distance));

    // A thick ray is judged by its centre line if that hits, or it would always graze the head.
    let line = Ray::new(ray.origin, ray.direction, ray.length, 0.0);
    let (ray, surface) = surface(&line).map_or((ray, distance), |surface| (&line, surface));
    let region = (rig.regions().iter())
        .filter_map(|region| Some((entry(&stance, region.volume(), ray)?, region)))
        .filter(|(distance, _)| *distance <= surface + rig.radius)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    Some(match region {
        Some((_, region)) if region.critical => contact.on(region.tag).critical(),
        Some((_, region)) => contact.on(region.tag),
        None => contact,
    })
}

fn entry(stance: &Stance, own: Capsule, ray: &Ray) -> Option<f32> {
    Capsule { ends: own.ends.map(|end| stance.place(end)), ..own }.entry(ray)
}
