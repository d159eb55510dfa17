//! Telegraphs, areas, sweeps and traces, as content writes them.

use scathe_data::{Decoder, Node, Part, Schema};

use super::HitDef;
use crate::formulas::Number;
use crate::space::Shape;
use crate::{CueId, Duration};

/// Where a shape is put.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
#[schema(name = "TelegraphAnchor")]
pub(super) enum Anchor {
    /// From the caster, the way it faces.
    CasterFacing,
    /// Centred on the caster.
    Caster,
    /// Centred on the target.
    Target,
    /// Centred on the ability's point.
    Point,
}

/// A warning on the ground.
#[derive(Debug, Schema)]
pub(super) struct TelegraphDef {
    /// Its shape.
    pub shape: Shape,
    /// Where it is put.
    #[schema(default = "CasterFacing")]
    pub anchor: Anchor,
    /// Whether it moves.
    #[schema(default = "OnStart")]
    pub lock: Lock,
    /// How long it shows.
    pub ticks: Duration,
    /// A cue that plays while it shows.
    pub cue: Option<CueId>,
    /// Its number among its ability's.
    #[schema(skip)]
    pub ordinal: u8,
}

/// Whether a telegraph moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(super) enum Lock {
    /// It stays where it starts.
    OnStart,
    /// It follows its anchor.
    Follow,
}

#[derive(Debug)]
pub(super) enum HitArea {
    Shape(Shape),
    Telegraph(u8),
}

impl Schema for HitArea {
    fn shape() -> scathe_data::Shape {
        const TELEGRAPH: scathe_data::Shape =
            scathe_data::Shape::Form { name: "a telegraph", written: "`Telegraph(0)`" };
        scathe_data::Shape::Either(&[Shape::shape, || TELEGRAPH])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match node.unwrap_named("Telegraph") {
            Some(ordinal) => u8::decode(ordinal, cx).map(Self::Telegraph),
            None => Shape::decode(node, cx).map(Self::Shape),
        }
    }
}

/// A volume that hits for a while.
#[derive(Debug, Schema)]
#[schema(name = "SweepVolume")]
pub(super) struct SweepDef {
    /// The volume. Left out, the caster's blade, which needs a window.
    pub shape: Option<Shape>,
    /// How long, or `Window("name")` for as long as that animation window is open.
    pub ticks: SweepTime,
    /// It fails if its window has not opened after this long.
    #[schema(default = r#""2s""#)]
    pub timeout: Duration,
    /// What a hit does.
    pub hit: Part<HitDef>,
}

#[derive(Debug)]
pub(super) enum SweepTime {
    For(Duration),
    Window(String),
}

impl Schema for SweepTime {
    fn shape() -> scathe_data::Shape {
        const WINDOW: scathe_data::Shape =
            scathe_data::Shape::Form { name: "a window", written: "`Window(\"name\")`" };
        scathe_data::Shape::Either(&[Duration::shape, || WINDOW])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match node.unwrap_named("Window") {
            Some(name) => String::decode(name, cx).map(Self::Window),
            None => Duration::decode(node, cx).map(Self::For),
        }
    }
}

/// A shot that arrives at once. It passes through as many bodies as its hit's `max_targets`.
#[derive(Debug, Schema)]
pub(super) struct TraceDef {
    /// Where it starts.
    #[schema(default = "Eyes")]
    pub origin: TraceOrigin,
    /// How far it goes, in metres.
    #[schema(above = 0)]
    pub range: Number,
    /// How thick it is.
    #[schema(default = "Ray")]
    pub shape: TraceShape,
    /// How many lines are traced.
    #[schema(default = "1", min = 1)]
    pub pellets: Number,
    /// The full angle of the cone that each strays within, in degrees.
    #[schema(default = "0", min = 0, max = 360)]
    pub spread_deg: Number,
    /// What a hit does. `v.index` counts the bodies that the line has passed through.
    pub hit: Part<HitDef>,
}

/// Where a trace starts.
#[derive(Clone, Copy, Debug, Schema)]
pub(super) enum TraceOrigin {
    /// At the caster's eye.
    Eyes,
    /// At its camera.
    Camera,
}

/// How thick a trace is.
#[derive(Debug, Schema)]
pub(super) enum TraceShape {
    /// Not at all.
    Ray,
    /// As a sphere swept along it.
    Sphere {
        /// Its radius.
        #[schema(min = 0)]
        radius: Number,
    },
}
