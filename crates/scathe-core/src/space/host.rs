//! What the world asks the game about bodies, animation and people.

use scathe_data::{Id, Record, Schema};
use serde::{Deserialize, Serialize};

use super::{Area, Vec3};
use crate::{ActorId, ArchetypeId, PlayerId, ProcId, TagId};

/// The game's side of a fight. Every method only reads, and has a default for a game without it.
///
/// A game with no space passes `&()`. Answers may come in any order and may name actors that are
/// gone: the world checks and sorts them. Equal questions in one tick must get equal answers.
///
/// Where a method takes `rewind`, it asks about bodies as they stood that many ticks ago, which is
/// what a lagging player saw.
#[allow(unused_variables)]
pub trait Host {
    /// Where `actor` is, or was `rewind` ticks ago.
    fn pose(&self, actor: ActorId, rewind: u32) -> Option<Pose> {
        None
    }

    /// Adds each body that touches `area`, with its distance from the area's origin to its surface.
    fn overlap(&self, area: &Area, rewind: u32, found: &mut Vec<Contact>) {}

    /// Adds each body along `ray`, and gives the distance to the first wall if there is one.
    fn trace(&self, ray: &Ray, rewind: u32, found: &mut Vec<Contact>) -> Option<f32> {
        None
    }

    /// Adds each body that the blade of `actor` passed through in the last tick.
    fn sweep_blade(&self, actor: ActorId, rewind: u32, found: &mut Vec<Contact>) {}

    /// Whether no wall stands between two points.
    fn line_of_sight(&self, from: Vec3, to: Vec3) -> bool {
        true
    }

    /// The share of a blast at `from` that reaches `actor`, from 0 to 1.
    fn exposure(&self, from: Vec3, actor: ActorId) -> f32 {
        1.0
    }

    /// Where at or near a point an actor of `archetype` can be put. With `None`, it is not spawned.
    fn room(&self, archetype: ArchetypeId, near: Vec3) -> Option<Vec3> {
        Some(near)
    }

    /// Whether the animation window called `window` is open on `actor`.
    fn window_open(&self, actor: ActorId, window: &str) -> bool {
        false
    }

    /// Whether `actor` is playing the animation called `play`.
    fn is_playing(&self, actor: ActorId, play: &str) -> bool {
        false
    }

    /// Something that only the game knows about `actor`. It is asked only when content reads it.
    fn fact(&self, actor: ActorId, fact: FactId) -> Option<f32> {
        None
    }

    /// The party that `player` is in, by any number that its members share.
    fn party(&self, player: PlayerId) -> Option<u64> {
        None
    }

    /// Whether a proc may pass one of the gates that the game keeps.
    fn permits(&self, permit: Permit) -> bool {
        true
    }
}

impl Host for () {}

/// Where a body is and which way it looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pose {
    /// Its feet.
    pub position: Vec3,
    /// Where it looks. The level part is the way it faces.
    pub aim: Vec3,
    /// Where traces and projectiles start.
    pub eye: Vec3,
    /// Where traces from the camera start.
    pub camera: Vec3,
}

impl Pose {
    /// A body with its eye and camera at `position`.
    pub fn new(position: impl Into<Vec3>, aim: impl Into<Vec3>) -> Self {
        let position = position.into();
        Self { position, aim: aim.into(), eye: position, camera: position }
    }

    /// Puts its eye and its camera this far above its feet.
    #[must_use]
    pub fn with_eye_height(self, height: f32) -> Self {
        let eye = self.position + Vec3::UP * height;
        Self { eye, camera: eye, ..self }
    }

    /// Puts its camera apart from its eye.
    #[must_use]
    pub fn with_camera(self, camera: impl Into<Vec3>) -> Self {
        Self { camera: camera.into(), ..self }
    }

    /// The level direction that it faces, of length one.
    pub fn facing(&self) -> Vec3 {
        self.aim.flat().normalized().unwrap_or(Vec3::FORWARD)
    }

    /// Its chest, which is what others aim at.
    pub fn centre(&self) -> Vec3 {
        self.position + (self.eye - self.position) * 0.7
    }

    pub(super) fn checked(self) -> Option<Self> {
        let sane = [self.position, self.eye, self.camera].into_iter().all(Vec3::is_sane);
        sane.then(|| Self { aim: self.aim.normalized().unwrap_or(Vec3::FORWARD), ..self })
    }
}

/// A line, or a sphere swept along one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Which way it goes, of length one.
    pub direction: Vec3,
    /// How far it goes.
    pub length: f32,
    /// The sphere's radius, or 0.
    pub radius: f32,
}

impl Ray {
    /// A ray of the given length. `direction` need not be of length one.
    pub fn new(origin: Vec3, direction: Vec3, length: f32, radius: f32) -> Self {
        Self { origin, direction: direction.normalized().unwrap_or(Vec3::FORWARD), length, radius }
    }

    /// The point `distance` along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

/// A body that a search found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// Whose body it is.
    pub actor: ActorId,
    /// How far it is from where the search began.
    pub distance: f32,
    /// Where it was touched.
    pub point: Option<Vec3>,
    /// The part of it that was touched, such as `core:region.head`.
    pub region: Option<TagId>,
    /// Whether a hit there is always critical.
    pub critical: bool,
}

impl Contact {
    /// A body that was found, with no point of contact.
    pub fn new(actor: ActorId, distance: f32) -> Self {
        Self { actor, distance, point: None, region: None, critical: false }
    }

    /// Says where it was touched.
    #[must_use]
    pub fn at(self, point: impl Into<Vec3>) -> Self {
        Self { point: Some(point.into()), ..self }
    }

    /// Says which part of it was touched.
    #[must_use]
    pub fn on(self, region: TagId) -> Self {
        Self { region: Some(region), ..self }
    }

    /// Says that a hit there is always critical.
    #[must_use]
    pub fn critical(self) -> Self {
        Self { critical: true, ..self }
    }
}

/// A gate of a proc that the game keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Permit {
    /// Whether procs work where `actor` is.
    Place {
        /// Whose proc it is.
        actor: ActorId,
    },
    /// Whether `other` is open to the procs of `actor`, as it may not be on guarded ground.
    Protection {
        /// Whose proc it is.
        actor: ActorId,
        /// The other party to the trigger.
        other: ActorId,
    },
    /// The last word on a proc that has passed its roll.
    Guard {
        /// Whose proc it is.
        actor: ActorId,
        /// The proc.
        proc: ProcId,
    },
}

/// Something that the game knows about an actor and formulas may ask, such as whether it is wet.
#[derive(Debug, Schema)]
pub struct FactDef {}

/// A fact's id.
pub type FactId = Id<FactDef>;

impl Record for FactDef {
    const REGISTRY: &'static str = "facts";
    const NOUN: &'static str = "fact";
}
