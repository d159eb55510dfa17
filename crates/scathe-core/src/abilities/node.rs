//! The nodes of an ability's tree, as content writes them.

use scathe_data::{Decoder, Id, Inline, Node, Part, Record, Schema};

use super::HitDef;
use super::motion::{DashDef, FaceTo};
use super::payload::PayloadDef;
use super::projectile::ProjectileDef;
use super::reach_def::{Anchor, HitArea, SweepDef, TelegraphDef, TraceDef};
use super::waits::Patience;
use crate::actions::Actions;
use crate::chance::{Site, mix};
use crate::extensions::Native;
use crate::formulas::{Assignments, Captures, Condition, Number};
use crate::{
    AbilityId, CueId, Duration, EffectDef, FieldId, GameEventId, NativeElement, Subject, TagQuery,
};

/// A node with its place in its tree.
#[derive(Debug)]
pub(super) struct Step {
    pub kind: NodeKind,
    /// In the order written, from 0.
    pub index: u16,
    pub site: Site,
    /// A hash of its kind and of the kinds under it, which the numbers in them do not move.
    pub outline: u64,
}

impl Schema for Step {
    fn shape() -> scathe_data::Shape {
        NodeKind::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let kind = NodeKind::decode(node, cx)?;
        super::check::node(&kind, node, cx);
        Some(Self::new(kind, node.name().map_or("", |name| &name.text), Site::here(cx)))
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
    /// Waits for another press, which then starts nothing. Its target, if it has one, becomes the ability's.
    WaitPress {
        /// The ability whose press it waits for. Left out, the one that was pressed first.
        of: Option<AbilityId>,
        #[schema(flatten)]
        patience: Patience,
    },
    /// Waits until the ability's input is released. `v.held` is for how many seconds it was held.
    WaitRelease(Patience),
    /// Waits until the game raises an event on the caster, as an animation might.
    WaitEvent {
        /// The event. Its values replace those of the ability's that have the same names.
        event: GameEventId,
        #[schema(flatten)]
        patience: Patience,
    },
    /// Sets values that the ability declares, for the rest of this use. Each reads them as they were.
    SetValues(Assignments),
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
    #[schema(around = NodeKind::capturing)]
    SpawnProjectile(Box<ProjectileDef>),
    /// Hands the host a hit, for its own physics to deliver.
    #[schema(around = NodeKind::capturing)]
    HandPayload(Box<PayloadDef>),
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

impl NodeKind {
    /// Whether it runs until its ability's input is released.
    pub(super) fn is_channel(&self) -> bool {
        matches!(
            self,
            Self::Parallel { until: Until::Released, .. }
                | Self::Repeat { until: Some(Until::Released), .. }
        )
    }

    fn capturing(
        node: &Node,
        cx: &mut Decoder<'_>,
        decode: impl FnOnce(&Node, &mut Decoder<'_>) -> Option<Self>,
    ) -> Option<Self> {
        let (mut kind, captures) = Captures::during(cx, |cx| decode(node, cx));
        match &mut kind {
            Some(Self::SpawnProjectile(def)) => def.captures = captures,
            Some(Self::HandPayload(def)) => def.captures = captures,
            _ => {}
        }
        kind
    }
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
    /// Its latest wait for a press, a release or an event ran out of time.
    #[schema(name = "TIMED_OUT")]
    TimedOut,
}

impl OutcomeBit {
    pub(crate) fn mask(self) -> u8 {
        1 << self as u8
    }
}

impl Step {
    pub(super) fn new(kind: NodeKind, name: &str, site: Site) -> Self {
        let step = Self { kind, index: 0, site, outline: 0 };
        let outline = step.children().fold(Site::named(name).0, |hash, it| mix(hash, it.outline));
        Self { outline, ..step }
    }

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
