//! The nodes of an ability's tree, as content writes them.

use scathe_data::{Decoder, Id, Inline, Node, Part, Record, Schema};

use super::HitDef;
use crate::actions::Actions;
use crate::chance::Site;
use crate::extensions::Native;
use crate::formulas::{Assignments, Captures, Condition, Number};
use crate::space::Shape;
use crate::{
    AbilityId, ArchetypeId, CueId, Duration, EffectDef, FieldId, NativeElement, Subject, TagQuery,
};

/// A node with its place in its tree.
#[derive(Debug)]
pub(super) struct Step {
    pub kind: NodeKind,
    /// In the order written, from 0.
    pub index: u16,
    pub site: Site,
}

impl Schema for Step {
    fn shape() -> scathe_data::Shape {
        NodeKind::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let kind = NodeKind::decode(node, cx)?;
        super::check::node(&kind, node, cx);
        Some(Self { kind, index: 0, site: Site::here(cx) })
    }
}

/// One node of an ability. It succeeds or fails, and a failure that nothing handles ends the ability.
#[derive(Debug, Schema)]
#[schema(name = "AbilityNode")]
pub(super) enum NodeKind {
    /// Runs nodes in order, and fails when one does.
    Serial(Vec<Step>),
    /// Runs nodes side by side.
    Parallel {
        /// When it ends. Those that still run are then stopped.
        #[schema(default = "All")]
        until: Until,
        /// The nodes.
        #[schema(required)]
        children: Vec<Step>,
    },
    /// Runs the first node whose condition holds. With none, it succeeds.
    Select(Vec<(Condition, Step)>),
    /// Runs a node again and again.
    Repeat {
        /// How many times at most.
        #[schema(min = 0)]
        count: Option<Number>,
        /// What stops it sooner. A release lets the turn under way finish.
        until: Option<Until>,
        /// The node. Without a count it must take time.
        body: Box<Step>,
    },
    /// A wind-up that a solid hit breaks off, a strike and a recovery.
    Move {
        /// How long it winds up.
        wind_up: Duration,
        /// A node that runs meanwhile, such as a telegraph. If it fails, so does the move.
        tell: Option<Box<Step>>,
        /// What it then does.
        strike: Box<Step>,
        /// How long it takes to recover.
        #[schema(default = "0")]
        recovery: Duration,
    },
    /// Ends the ability and starts another, which need not be granted, with its target and input.
    Next(AbilityId),
    /// Pays the costs, and the first time starts the cooldown. Fails if it cannot.
    Commit,
    /// Waits.
    Wait {
        /// How long.
        ticks: Duration,
    },
    /// Waits until the caster's tags match.
    WaitTags {
        /// The tags.
        query: TagQuery,
        /// It fails after this long.
        timeout: Option<Duration>,
    },
    /// Waits until one of the caster's animation windows is open.
    WaitWindow {
        /// The window's name.
        window: String,
        /// It fails after this long.
        #[schema(default = r#""2s""#)]
        timeout: Duration,
    },
    /// Has the host play an animation once.
    OneShot(Part<PlayDef>),
    /// Adds one to a presentation counter.
    BumpCounter(FieldId),
    /// Sets a presentation field until the ability ends.
    SetPresentation {
        /// The field.
        field: FieldId,
        /// Its value.
        value: Number,
    },
    /// Turns the caster, and fixes the way that the ability faces. Fails with nothing to face.
    Face {
        /// What it faces.
        #[schema(default = "Target")]
        to: FaceTo,
        /// The fastest that the host should turn it, or 0 for no limit.
        #[schema(default = "0", min = 0)]
        turn_rate_deg_per_s: Number,
    },
    /// Shows a shape for a while, which a later `AreaHit` can resolve against.
    Telegraph(Box<TelegraphDef>),
    /// Hits all in an area, once.
    AreaHit {
        /// The area: a shape, or `Telegraph(i)` for the ability's telegraph number `i`, from 0.
        shape: HitArea,
        /// Where a shape is put.
        #[schema(default = "CasterFacing")]
        anchor: Anchor,
        /// What a hit does.
        hit: Part<HitDef>,
    },
    /// Hits what a volume passes through for a while, each once.
    SweepVolume(Box<SweepDef>),
    /// Hits along a line at once, as bodies stood when its player saw them.
    Trace(Box<TraceDef>),
    /// Launches projectiles from the caster's eye.
    #[schema(around = ProjectileDef::around)]
    SpawnProjectile(Box<ProjectileDef>),
    /// Has the host move the caster along the ground.
    Dash(Box<DashDef>),
    /// The same, with a push upward.
    Leap(Box<DashDef>),
    /// Applies an effect.
    ApplyEffect {
        /// To whom. It fails if that is nobody.
        #[schema(default = "This")]
        to: Subject,
        /// Its key, or the effect itself.
        effect: Inline<EffectDef>,
        /// Its level. Left out, the ability's.
        level: Option<Number>,
        /// Values that the effect declares.
        values: Assignments,
    },
    /// Plays a cue.
    EmitCue {
        /// The cue.
        cue: CueId,
        /// Where.
        #[schema(default = "Caster")]
        anchor: CueAt,
        /// Values that the cue declares.
        values: Assignments,
    },
    /// Makes a noise.
    Noise {
        /// How many metres it carries.
        #[schema(min = 0)]
        loudness: Number,
    },
    /// Sets an outcome bit.
    SetOutcome(OutcomeBit),
    /// Runs actions. Their target is the ability's, so write `to: This` for the caster.
    Do(Actions),
    /// An element that another crate adds.
    Native(Native<dyn NativeElement>),
}

/// When a `Parallel` ends or a `Repeat` stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(super) enum Until {
    /// When all have succeeded. It fails when one fails.
    All,
    /// When one has succeeded. It fails when all have failed.
    Any,
    /// When the child at this place, from 0, ends. That one's result is the whole's.
    First(u8),
    /// When the ability's input is released.
    Released,
}

/// An animation that an ability plays.
#[derive(Debug, Schema)]
#[schema(name = "OneShot")]
pub struct PlayDef {
    /// The game's name for it.
    play: String,
    /// The game's name for the part of it to play. Left out, all.
    section: Option<String>,
    /// How fast.
    #[schema(default = "1", above = 0)]
    pub(super) rate: Number,
    /// Whether the node waits for it, and stops it if the ability ends first.
    pub(super) stop_on_end: bool,
}

/// The id of an animation that an ability plays.
pub type PlayId = Id<PlayDef>;

impl Record for PlayDef {
    const REGISTRY: &'static str = "plays";
    const NOUN: &'static str = "play";
    const IN_FILES: bool = false;
}

impl PlayDef {
    /// The game's name for it.
    pub fn name(&self) -> &str {
        &self.play
    }

    /// The game's name for the part of it to play.
    pub fn section(&self) -> Option<&str> {
        self.section.as_deref()
    }
}

/// What a caster turns to.
#[derive(Clone, Copy, Debug, Schema)]
pub(super) enum FaceTo {
    /// The ability's target.
    Target,
    /// The ability's point.
    Point,
}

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

/// Something that flies. What its hit reads of its source is stored at launch, unless that is `Live(..)`.
#[derive(Debug, Schema)]
#[schema(name = "SpawnProjectile")]
pub(super) struct ProjectileDef {
    /// What it is.
    #[schema(default = r#""core:projectile""#)]
    pub archetype: ArchetypeId,
    /// How fast it starts, in m/s.
    #[schema(min = 0)]
    pub speed: Number,
    /// How fast it falls, in m/s².
    #[schema(default = "0")]
    pub gravity: Number,
    /// How long it flies.
    pub lifetime: Duration,
    /// Its radius.
    #[schema(default = "0", min = 0)]
    pub radius: Number,
    /// How many are launched.
    #[schema(default = "1", min = 1)]
    pub count: Number,
    /// The full angle of the cone that each strays within, in degrees.
    #[schema(default = "0", min = 0, max = 360)]
    pub spread_deg: Number,
    /// The angle over which several are fanned out evenly, from side to side.
    #[schema(default = "0", min = 0, max = 360)]
    pub fan_deg: Number,
    /// What a hit does. It stops at its first, unless this has `max_targets`.
    #[schema(context = "carried")]
    pub hit: Part<HitDef>,
    /// What happens where it stops, at a body, at a wall or in the air. `target` is that body.
    #[schema(context = "carried")]
    pub on_stop: Option<Actions>,
    #[schema(skip)]
    pub captures: Captures,
}

impl ProjectileDef {
    fn around(
        node: &Node,
        cx: &mut Decoder<'_>,
        decode: impl FnOnce(&Node, &mut Decoder<'_>) -> Option<NodeKind>,
    ) -> Option<NodeKind> {
        let (mut kind, captures) = Captures::during(cx, |cx| decode(node, cx));
        if let Some(NodeKind::SpawnProjectile(def)) = &mut kind {
            def.captures = captures;
        }
        kind
    }
}

/// A dash or a leap.
#[derive(Debug, Schema)]
pub(super) struct DashDef {
    /// How fast along the ground, in m/s. A negative speed goes backward.
    pub speed: Number,
    /// A leap's upward speed as it starts.
    pub vertical: Option<Number>,
    /// How long.
    pub ticks: Duration,
    /// Which way.
    #[schema(default = "Locked")]
    pub direction: DashDirection,
    /// What ends it early.
    pub stop: Vec<DashStop>,
    /// The tags for `TagMatch`. Left out, those that block the ability.
    pub stop_tags: Option<TagQuery>,
}

/// Which way a dash goes.
#[derive(Clone, Copy, Debug, Schema)]
pub(super) enum DashDirection {
    /// The way that the ability faces.
    Locked,
    /// Toward the target, or else the point.
    Target,
}

/// What ends a dash early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(super) enum DashStop {
    /// The host reports a wall, which sets `HIT_WALL`.
    Collision,
    /// The ability hits somebody.
    HitTarget,
    /// The caster's tags match `stop_tags`.
    TagMatch,
}

/// Where a cue plays.
#[derive(Clone, Copy, Debug, Schema)]
pub(super) enum CueAt {
    /// On the caster.
    Caster,
    /// On the target.
    Target,
    /// At the ability's point.
    Point,
}

/// Something that has happened in a running ability.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(crate) enum OutcomeBit {
    /// It has reached somebody.
    #[schema(name = "HIT_ANY")]
    HitAny,
    /// It has met a wall.
    #[schema(name = "HIT_WALL")]
    HitWall,
    /// It has tried to reach somebody, and so far has not.
    #[schema(name = "HIT_NONE")]
    HitNone,
    /// It was interrupted.
    #[schema(name = "INTERRUPTED")]
    Interrupted,
}

impl OutcomeBit {
    pub(crate) fn mask(self) -> u8 {
        1 << self as u8
    }
}

impl Step {
    pub(super) fn children(&self) -> impl Iterator<Item = &Self> {
        let (list, branches, others): (&[_], &[_], _) = match &self.kind {
            NodeKind::Serial(children) | NodeKind::Parallel { children, .. } => {
                (children, &[], [None, None])
            }
            NodeKind::Select(branches) => (&[], branches, [None, None]),
            NodeKind::Repeat { body, .. } => (&[], &[], [Some(&**body), None]),
            NodeKind::Move { tell, strike, .. } => (&[], &[], [tell.as_deref(), Some(&**strike)]),
            _ => (&[], &[], [None, None]),
        };
        list.iter().chain(branches.iter().map(|(_, step)| step)).chain(others.into_iter().flatten())
    }

    /// Visits it and everything under it, in the order written.
    pub(super) fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        match &mut self.kind {
            NodeKind::Serial(children) | NodeKind::Parallel { children, .. } => {
                children.iter_mut().for_each(|child| child.visit_mut(visit));
            }
            NodeKind::Select(branches) => {
                branches.iter_mut().for_each(|(_, child)| child.visit_mut(visit))
            }
            NodeKind::Repeat { body, .. } => body.visit_mut(visit),
            NodeKind::Move { tell, strike, .. } => {
                tell.iter_mut().chain([strike]).for_each(|it| it.visit_mut(visit))
            }
            _ => {}
        }
    }

    /// Whether it or anything under it is `wanted`.
    pub(super) fn any(&self, wanted: &impl Fn(&NodeKind) -> bool) -> bool {
        wanted(&self.kind) || self.children().any(|child| child.any(wanted))
    }

    /// The node at `index`, if that is it or under it.
    pub(super) fn at(&self, index: u16) -> Option<&Self> {
        if self.index == index {
            Some(self)
        } else {
            self.children().take_while(|it| it.index <= index).last()?.at(index)
        }
    }
}
