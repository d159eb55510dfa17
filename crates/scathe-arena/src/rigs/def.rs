//! The rig record: a body's size, its parts and its animations.

use std::collections::BTreeMap;

use scathe_core::math::max;
use scathe_core::{ArchetypeId, TagId, Vec3};
use scathe_data::{Code, Decoder, Diagnostic, Map, Node, Record, Schema};

use super::TimelineDef;
use crate::geometry::Capsule;

/// How far from a body's feet any point of its rig may be, in metres.
const FURTHEST: f32 = 200.0;

/// The eye's height and the head's radius, as shares of a body's height, unless they are written.
const EYE: f32 = 0.9;
const HEAD: f32 = 0.1;

/// A kind of body. Points are in metres from its feet: x to one side, y up and z ahead.
#[derive(Clone, Debug, Schema)]
#[schema(check = Self::check)]
pub(crate) struct RigDef {
    /// The archetypes that have it. Each can have one rig.
    pub(crate) archetypes: Vec<ArchetypeId>,
    /// The radius of its upright capsule.
    #[schema(default = "0.3", above = 0, max = 50)]
    pub(crate) radius: f32,
    /// The height of that capsule, which is at least twice its radius.
    #[schema(default = "1.8", above = 0, max = 100)]
    pub(crate) height: f32,
    /// How high its eye is. Left out, nine tenths of its height.
    #[schema(min = 0, max = 100)]
    eye: Option<f32>,
    /// Where its camera is. Left out, at its eye.
    pub(crate) camera: Option<Point>,
    /// Its mass in kilograms, which gives its impacts their energy.
    #[schema(default = "80", above = 0, max = 1000000)]
    pub(crate) mass: f32,
    /// How fast it falls, in m/s². At 0 it hovers.
    #[schema(default = "9.81", min = 0, max = 1000)]
    pub(crate) gravity: f32,
    /// How fast a push wears off while it stands or hovers, in m/s².
    #[schema(default = "20", min = 0, max = 1000)]
    pub(crate) friction: f32,
    /// The parts that a ray or a blade can hit. Left out, a `core:region.head` round its eye.
    regions: Option<Vec<RegionDef>>,
    /// Its animations, by the names that abilities play them by.
    pub(crate) plays: Map<String, TimelineDef>,
    /// How far it reaches from its axis, with its regions.
    #[schema(skip)]
    pub(crate) girth: f32,
}

impl Record for RigDef {
    const REGISTRY: &'static str = "rigs";
    const NOUN: &'static str = "rig";
    const EXTENDS: bool = true;
}

/// A part of a body: a sphere, or a capsule between two points.
#[derive(Clone, Debug, Schema)]
pub(crate) struct RegionDef {
    /// The tag that a hit on it gets, such as `core:region.head`.
    pub tag: TagId,
    /// Its centre, or one end.
    at: Point,
    /// Its other end.
    to: Option<Point>,
    /// Its radius.
    #[schema(above = 0, max = 50)]
    radius: f32,
    /// Whether a hit on it is always critical.
    pub critical: bool,
}

/// A point on or near a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Point(pub Vec3);

impl Schema for Point {
    fn shape() -> scathe_data::Shape {
        Vec3::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let (x, y, z) = Schema::decode(node, cx)?;
        let point = Vec3::new(x, y, z);
        if point.length() > FURTHEST {
            let help = format!("keep it within {FURTHEST} m of the feet");
            return cx.fail(Code::OutOfRange, node, "this is too far from the body", help);
        }
        Some(Self(point))
    }
}

/// Where each archetype was first given a rig.
#[derive(Default)]
struct Claims(BTreeMap<ArchetypeId, (String, scathe_data::Span)>);

impl RigDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if self.height < self.radius * 2.0 {
            let help = "make `height` at least twice `radius`";
            let written = node.field("height").unwrap_or(node.at("radius"));
            cx.invalid(written, "this capsule is wider than it is tall", help);
        }
        self.claim_archetypes(node.at("archetypes"), cx);
        if self.regions.is_none() {
            let (at, radius) = (Point(Vec3::UP * self.eye()), self.height * HEAD);
            let head = cx.catalog().keys().id("core:region.head");
            let head = head.map(|tag| RegionDef { tag, at, to: None, radius, critical: false });
            self.regions = Some(head.into_iter().collect());
        }
        let reaches = self
            .regions()
            .iter()
            .map(RegionDef::volume)
            .flat_map(|volume| volume.ends.map(|end| end.flat().length() + volume.radius));
        self.girth = reaches.fold(self.radius, max);
    }

    fn claim_archetypes(&self, list: &Node, cx: &mut Decoder<'_>) {
        for (index, &archetype) in self.archetypes.iter().enumerate() {
            let span = &list.item(index).span;
            let claim = (cx.record_key().to_owned(), span.clone());
            let Some((rig, first)) = cx.shared::<Claims>().0.insert(archetype, claim) else {
                continue;
            };
            let message = format!("`{}` has the rig `{rig}` already", cx.key(archetype));
            let help = "name it in one rig only; a rig that extends another writes `Replace([..])`";
            let fault = Diagnostic::error(Code::Duplicate, span, message);
            cx.report(fault.related(&first, "it is named here").help(help));
        }
    }

    pub(crate) fn eye(&self) -> f32 {
        self.eye.unwrap_or(self.height * EYE)
    }

    pub(crate) fn regions(&self) -> &[RegionDef] {
        self.regions.as_deref().unwrap_or_default()
    }

    pub(crate) fn volume(&self) -> Capsule {
        let ends = [self.radius, self.height - self.radius].map(|height| Vec3::UP * height);
        Capsule { ends, radius: self.radius }
    }
}

impl RegionDef {
    pub(crate) fn volume(&self) -> Capsule {
        Capsule { ends: [self.at.0, self.to.unwrap_or(self.at).0], radius: self.radius }
    }
}
