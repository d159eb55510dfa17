//! What there is to draw.

use scathe_core::{ActorId, EffectId, ElementId, Vec3};
use serde::Serialize;

/// How a hit went. When several are one shot, it is shown as the last of these that any was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub enum HitKind {
    /// A hook or a stage stopped it.
    Blocked,
    /// It landed.
    Hit,
    /// It was critical, or on `core:region.head`.
    Critical,
    /// It killed.
    Kill,
}

/// The flash at the crosshair that says that a shot has hit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Marker {
    /// How it went.
    pub kind: HitKind,
    /// Whether any of it was on the head, which a HUD may ring.
    pub head: bool,
    /// From 1 down to 0.
    pub opacity: f32,
    #[serde(skip)]
    pub(super) age: f32,
}

/// What one shot of the player's did to one target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DamageNumber {
    /// Who was hit.
    pub target: ActorId,
    /// The sum of the hits, with what shields took and any overkill.
    pub amount: f32,
    /// How they went.
    pub kind: HitKind,
    /// The element that did most in the greatest of them.
    pub element: Option<ElementId>,
    /// Where in the world it starts: where the first hit landed, or else above the target.
    pub point: Option<Vec3>,
    /// Which of four lanes it takes, so that numbers in a row do not cover each other.
    pub lane: u8,
    /// How far it has risen, in points on the screen.
    pub rise: f32,
    /// 1 for the first half of its life, and then down to 0.
    pub opacity: f32,
    #[serde(skip)]
    pub(super) age: f32,
    #[serde(skip)]
    pub(super) greatest: f32,
}

impl DamageNumber {
    /// Its amount, whole from ten up and in tenths below. A blocked hit has none, and gets the game's word.
    pub fn text(&self) -> Option<String> {
        let tenths = (self.amount * 10.0).round() / 10.0;
        let shown = if tenths < 10.0 { tenths } else { self.amount.round() };
        (self.kind != HitKind::Blocked).then(|| shown.to_string())
    }
}

/// Damage that the player has taken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hurt {
    /// Who dealt it.
    pub by: Option<ActorId>,
    /// Where they stood, for an arrow at the edge of the screen.
    pub from: Option<Vec3>,
    /// How much it was.
    pub amount: f32,
    /// The share of the player's greatest health that it took, from 0 to 1.
    pub share: f32,
    /// How it went.
    pub kind: HitKind,
    /// The element that did most.
    pub element: Option<ElementId>,
    /// From 1 down to 0.
    pub opacity: f32,
    #[serde(skip)]
    pub(super) age: f32,
}

/// An effect in a HUD's row of timers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Timer {
    /// The effect.
    pub effect: EffectId,
    /// Its stacks.
    pub stacks: u16,
    /// The ticks, or steps of its clock, that it has left. An endless one has none.
    pub left: Option<u32>,
    /// The share of its time that is left, from 1 down to 0.
    pub share: f32,
}
