//! Animations, as far as a fight needs them: a length, named stretches of it, and a blade.

use scathe_core::{Duration, Ray, Vec3, math};
use scathe_data::{Code, Decoder, Map, Node, Schema, Shape};

use super::def::Point;

/// The longest play, in ticks. Past it, a slow play's time would stop counting exactly enough.
const LONGEST: u32 = 100_000;

/// An animation. Its times count from its start, at a rate of 1.
#[derive(Clone, Debug, Schema)]
#[schema(name = "Play", check = Self::check)]
pub(crate) struct TimelineDef {
    /// How long it lasts.
    pub length: Time,
    /// The stretches that abilities wait for and sweep in, by name.
    pub windows: Map<String, Span>,
    /// The stretches that an ability can play on their own, by name.
    pub sections: Map<String, Span>,
    /// What a `SweepVolume` with no shape hits with.
    pub blade: Option<BladeDef>,
}

/// A stretch of a play.
#[derive(Clone, Copy, Debug, Schema)]
#[schema(check = Self::check)]
pub(crate) struct Span {
    /// When it begins.
    pub from: Time,
    /// When it is over.
    pub to: Time,
}

/// A straight edge that turns about a point on the body.
#[derive(Clone, Debug, Schema)]
#[schema(check = Self::check)]
pub(crate) struct BladeDef {
    /// The point that it turns about.
    #[schema(default = "(0, 1.2, 0)")]
    pivot: Point,
    /// Half its thickness.
    #[schema(default = "0.05", min = 0, max = 50)]
    radius: f32,
    /// How it is held, in order of time. It moves evenly between these, and rests outside them.
    #[schema(required)]
    keys: Vec<KeyDef>,
}

/// How a blade is held at one moment.
#[derive(Clone, Copy, Debug, Schema)]
struct KeyDef {
    /// When.
    at: Time,
    /// How far its tip is from the pivot.
    #[schema(min = 0, max = 100)]
    reach: f32,
    /// How far it is turned from straight ahead, toward +x.
    #[schema(default = "0", min = -3600, max = 3600)]
    yaw_deg: f32,
    /// How far it is raised from level.
    #[schema(default = "0", min = -3600, max = 3600)]
    pitch_deg: f32,
}

/// A time in a play, in ticks.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Time(pub f64);

impl Schema for Time {
    fn shape() -> Shape {
        Duration::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match cx.in_context("constant", |cx| Duration::decode(node, cx))?.fixed() {
            Some(ticks @ ..=LONGEST) => Some(Self(f64::from(ticks))),
            _ => {
                let help = format!("write a fixed time of at most {LONGEST} ticks");
                cx.fail(Code::OutOfRange, node, "this cannot be a time in a play", help)
            }
        }
    }
}

impl TimelineDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        let length = node.at("length");
        if self.length.0 == 0.0 {
            return cx.invalid(length, "this play takes no time", "make it at least one tick");
        }
        let late = |what: &str| format!("this play is over before {what}");
        for (kind, spans) in [("window", &self.windows), ("section", &self.sections)] {
            for (name, span) in spans.iter().filter(|(_, span)| span.to > self.length) {
                let help =
                    format!("make it at least {} ticks, or end the {kind} sooner", span.to.0);
                cx.invalid(length, late(&format!("its {kind} `{name}` ends")), help);
            }
        }
        let last = self.blade.as_ref().and_then(|blade| blade.keys.last());
        if let Some(key) = last.filter(|key| key.at > self.length) {
            let help = format!("make it at least {} ticks, or move the key", key.at.0);
            cx.invalid(length, late("its blade's last key"), help);
        }
    }
}

impl Span {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if self.to <= self.from {
            cx.invalid(node, "this stretch is empty", "put `to` at least one tick after `from`");
        }
    }
}

impl BladeDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        let keys = node.at("keys");
        if self.keys.is_empty() {
            cx.invalid(keys, "this blade has no keys", "write one such as `(at: 0, reach: 1.5)`");
        }
        if let Some(index) = self.keys.windows(2).position(|pair| pair[1].at <= pair[0].at) {
            let help = "put each key at least one tick after the one before it";
            cx.invalid(keys.item(index + 1), "this key is out of order", help);
        }
    }

    /// The blade at `time`, in the body's own space.
    pub(crate) fn at(&self, time: f64) -> Ray {
        let (before, after) = self.keys_around(time);
        let length = after.at.0 - before.at.0;
        let share = if length > 0.0 { ((time - before.at.0) / length) as f32 } else { 0.0 };
        let mix = |of: fn(&KeyDef) -> f32| of(before) + (of(after) - of(before)) * share;
        let pitch = mix(|key| key.pitch_deg);
        let raised = Vec3::new(0.0, math::sin(pitch), math::cos(pitch));
        Ray::new(
            self.pivot.0,
            raised.turned(mix(|key| key.yaw_deg)),
            mix(|key| key.reach),
            self.radius,
        )
    }

    /// The most that its tip moves in a tick at a rate of 1, at any time from `from` to `to`.
    pub(crate) fn top_speed(&self, from: f64, to: f64) -> f32 {
        let moves = self.keys.windows(2).filter(|pair| pair[0].at.0 < to && from < pair[1].at.0);
        let speeds = moves.map(|pair| {
            let (a, b) = (pair[0], pair[1]);
            let turn = (b.yaw_deg - a.yaw_deg).abs() + (b.pitch_deg - a.pitch_deg).abs();
            let way = turn.to_radians() * math::max(a.reach, b.reach) + (b.reach - a.reach).abs();
            way / (b.at.0 - a.at.0) as f32
        });
        speeds.fold(0.0, math::max)
    }

    fn keys_around(&self, time: f64) -> (&KeyDef, &KeyDef) {
        let passed = self.keys.partition_point(|key| key.at.0 <= time);
        (&self.keys[passed.saturating_sub(1)], &self.keys[passed.min(self.keys.len() - 1)])
    }
}
