//! Zones as content writes them.

use scathe_data::{Decoder, Id, Inline, Node, Part, Record, Schema};

use crate::abilities::HitDef;
use crate::effects::Decode;
use crate::factions::Relations;
use crate::formulas::{Borrowed, Captures, Declarations, declaring};
use crate::space::Shape;
use crate::{ArchetypeId, CueId, Duration, EffectDef, TagQuery};

/// Something that waits in a place: a trap, a vent, a mark, a cloud or an aura.
///
/// `source` is its owner. What it reads of that is stored when it is placed, unless it is `Live(..)`.
#[derive(Debug, Schema)]
#[schema(context = "carried", around = Self::around, check = Self::check)]
pub struct ZoneDef {
    /// What it covers. An aura's is worked out afresh on each tick.
    pub(super) shape: Shape,
    /// How long it stays. Left out, until it is spent or despawned.
    pub(super) lasts: Option<Duration>,
    /// Whether only its owner's friends can see it, until it first bites.
    pub(super) hidden: bool,
    /// Whether it ends when its owner dies or is gone.
    pub(super) needs_owner: bool,
    /// The values that whoever places it may set, each with its default.
    #[schema(context = "effect_apply")]
    pub(super) values: Declarations,
    /// When it bites.
    pub(super) bites: Option<Bites>,
    /// What a bite does to each body in it.
    pub(super) hit: Option<Part<HitDef>>,
    /// What it keeps on the bodies in it.
    pub(super) aura: Option<AuraDef>,
    /// A cue that plays while it stays.
    pub(crate) cue: Option<CueId>,
    /// What it is as an actor.
    #[schema(default = r#""core:zone""#)]
    pub(super) archetype: ArchetypeId,
    #[schema(skip)]
    pub(super) captures: Captures,
    #[schema(skip)]
    pub(super) borrowed: Borrowed,
}

/// A zone's id.
pub type ZoneId = Id<ZoneDef>;

impl Record for ZoneDef {
    const REGISTRY: &'static str = "zones";
    const NOUN: &'static str = "zone";
    const EXTENDS: bool = true;
}

/// When a zone bites.
#[derive(Debug, Schema)]
pub(super) enum Bites {
    /// As a trap: each body, as it enters.
    OnEnter {
        /// Whether it is spent once it has bitten.
        once: bool,
        /// How long it is harmless after it is placed.
        #[schema(default = "0")]
        arms_after: Duration,
    },
    /// As a vent: it rests, tells and bites, over and over. It bites each body once a round.
    Cycle {
        /// How long it rests.
        rest: Duration,
        /// How long it tells.
        tell: Duration,
        /// How long it bites.
        #[schema(default = "1")]
        bite: Duration,
        /// How much of its first rest is skipped, which puts vents out of step.
        #[schema(default = "0")]
        offset: Duration,
    },
    /// As a mark: it tells, bites once and is spent.
    Mark {
        /// How long it tells.
        tell: Duration,
    },
    /// As a cloud: all that are in it, each time this long has passed.
    Every(crate::time::Period),
}

/// Effects that a zone keeps on whoever is in it. Each zone has its own claim on them.
#[derive(Debug, Schema)]
pub(super) struct AuraDef {
    /// The effects. Their own durations do not run while they are kept.
    #[schema(required)]
    pub effects: Vec<Inline<EffectDef>>,
    /// How long they stay once their holder has left or the zone has ended.
    #[schema(default = "0")]
    pub linger: Duration,
    /// Whether they work beside another zone's. If not, only the most potent claim does.
    pub stacks: bool,
    /// How its owner regards those that it reaches.
    #[schema(default = "Any")]
    pub filter: Relations,
    /// Their tags must match.
    #[schema(default)]
    pub tags: TagQuery,
    /// Whether it leaves its owner out.
    pub excludes_owner: bool,
}

impl ZoneDef {
    fn around(node: &Node, cx: &mut Decoder<'_>, decode: Decode<Self>) -> Option<Self> {
        let borrowed = Borrowed::by(node, cx);
        let (def, captures) = Captures::during(cx, |cx| declaring(node, cx, decode));
        Some(Self { captures, borrowed, ..def? })
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        match (&self.bites, self.hit, &self.aura) {
            (Some(_), None, _) => cx.invalid(node.at("bites"), "its bites do nothing", "add `hit`"),
            (None, Some(_), _) => {
                cx.invalid(node.at("hit"), "it never bites", "add `bites`, such as `Every(\"1s\")`")
            }
            (None, None, None) => cx.invalid(
                node,
                "this zone does nothing",
                "give it `bites` and `hit`, or an `aura`",
            ),
            _ => {}
        }
        let fixed = |length: &Duration| length.fixed();
        match &self.bites {
            Some(Bites::Mark { tell })
                if self
                    .lasts
                    .as_ref()
                    .and_then(fixed)
                    .zip(fixed(tell))
                    .is_some_and(|(lasts, tell)| lasts < tell) =>
            {
                cx.invalid(node.at("lasts"), "it is gone before it bites", "drop `lasts`")
            }
            Some(Bites::Cycle { rest, offset, .. })
                if fixed(rest).zip(fixed(offset)).is_some_and(|(rest, offset)| offset > rest) =>
            {
                cx.invalid(
                    node.at("bites"),
                    "its `offset` is longer than the rest that it skips",
                    "shorten it",
                )
            }
            _ => {}
        }
        for effect in self.aura.iter().flat_map(|aura| &aura.effects) {
            if cx.record(effect.0).is_some_and(EffectDef::is_instant) {
                cx.invalid(
                    node.at("aura").at("effects"),
                    "an instant effect cannot be kept",
                    "write `duration: Infinite`",
                );
            }
            let linger = node.at("aura").at("linger");
            if cx.record(effect.0).is_some_and(|it| it.clock.is_some())
                && Duration::is_in_seconds(linger)
            {
                let message =
                    format!("this is in seconds, but `{}` counts on a clock", cx.key(effect.0));
                cx.invalid(linger, message, "write a number of steps");
            }
        }
    }
}
