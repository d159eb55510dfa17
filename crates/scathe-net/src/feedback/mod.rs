//! From hits to what a HUD draws, with no renderer.

mod feel;
mod shown;

use std::collections::BTreeMap;
use std::time::Duration;

use scathe_core::{
    ActorId, Credit, ElementId, Event, EventKind, HitReport, Host, Request, RequestKind, TagId,
    Vec3, Verdict, World, math,
};

pub use feel::Feel;
pub use shown::{DamageNumber, HitKind, Hurt, Marker, Timer};

const LANES: u8 = 4;

/// The most numbers, and the most hurts, that are shown at once. The oldest makes way.
const MOST_SHOWN: usize = 128;

/// How much a hit that the player deals shakes their view, by its kind. The most is 1.
const KICK_OF_CRITICAL: f32 = 0.2;
const KICK_OF_KILL: f32 = 0.35;

/// A hit that they take shakes it by this much, and by twice the share of health that it took.
const KICK_OF_HURT: f32 = 0.25;

/// What one viewer is shown of hits. It needs no network: any world's events will do.
///
/// Hand it each event and request, call [`Feedback::advance`] once a frame, and draw what it holds.
/// Hits are never predicted, so whatever it shows has happened.
#[derive(Clone, Debug)]
pub struct Feedback {
    viewer: Credit,
    feel: Feel,
    marker: Option<Marker>,
    numbers: Vec<DamageNumber>,
    next_lane: u8,
    hurts: Vec<Hurt>,
    /// The seconds that are left of each body's flash, and of its hit-stop.
    flashes: BTreeMap<ActorId, f32>,
    holds: BTreeMap<ActorId, f32>,
    /// How shaken the view is, from 0 to 1, and for how long it has been.
    jolt: f32,
    shaken_for: f32,
}

impl Feedback {
    /// Nothing to show yet, to a player or to whoever else answers for some actors.
    pub fn new(viewer: Credit, feel: Feel) -> Self {
        let (marker, numbers, next_lane, hurts, flashes, holds) = Default::default();
        Self {
            viewer,
            feel,
            marker,
            numbers,
            next_lane,
            hurts,
            flashes,
            holds,
            jolt: 0.0,
            shaken_for: 0.0,
        }
    }

    /// How hits are shown, for a menu of settings to change.
    pub fn feel_mut(&mut self) -> &mut Feel {
        &mut self.feel
    }

    /// Takes note of an event, if it is a hit that is to be shown.
    pub fn hear(&mut self, event: &Event, world: &World, host: &dyn Host) {
        let EventKind::Hit(hit) = &event.kind else { return };
        if !hit.announced {
            return;
        }
        let head: Option<TagId> = world.rules().id("core:region.head").ok();
        let is_on_head = hit.region.is_some() && hit.region == head;
        let kind = match hit.verdict {
            Verdict::Landed if hit.killed => HitKind::Kill,
            Verdict::Landed if hit.critical || is_on_head => HitKind::Critical,
            Verdict::Landed => HitKind::Hit,
            _ => HitKind::Blocked,
        };
        if kind != HitKind::Blocked {
            self.flashes.insert(hit.target, self.feel.flash);
        }
        let place =
            |actor| world.actor(actor).ok()?.pose().or(host.pose(actor, 0)).map(|it| it.position);
        let own = match self.viewer {
            Credit::Player(player) => world.actor_of(player),
            other => other.actor(),
        };
        if own == Some(hit.target) {
            self.take(hit, kind, world, hit.by.and_then(place));
        } else if hit
            .by
            .is_some_and(|by| world.actor(by).is_ok_and(|it| it.credit() == self.viewer))
        {
            self.mark(kind, is_on_head);
            let above = || Some(place(hit.target)? + Vec3::UP * self.feel.number_height);
            self.count(hit, kind, hit.point.or_else(above));
        }
    }

    /// Takes note of a request, if it is a hit-stop.
    pub fn hear_request(&mut self, request: &Request, world: &World) {
        if let RequestKind::HitStop { actor, ticks, .. } = request.kind {
            let left = self.holds.entry(actor).or_default();
            *left = math::max(*left, ticks as f32 / f32::from(world.rules().tick_rate()));
        }
    }

    fn mark(&mut self, kind: HitKind, head: bool) {
        let shot = self.marker.filter(|marker| marker.age <= self.feel.one_shot);
        let shot = shot.unwrap_or(Marker { kind, head, opacity: 1.0, age: 0.0 });
        self.marker = Some(Marker { kind: kind.max(shot.kind), head: head || shot.head, ..shot });
        match kind {
            HitKind::Critical => self.jolt = math::max(self.jolt, KICK_OF_CRITICAL),
            HitKind::Kill => self.jolt = math::max(self.jolt, KICK_OF_KILL),
            HitKind::Blocked | HitKind::Hit => {}
        }
    }

    fn count(&mut self, hit: &HitReport, kind: HitKind, point: Option<Vec3>) {
        let (target, amount, element) = (hit.target, amount_of(hit), main_element(hit));
        let is_same_shot =
            |it: &&mut DamageNumber| it.target == target && it.age <= self.feel.one_shot;
        if let Some(number) = self.numbers.iter_mut().rfind(is_same_shot) {
            (number.amount, number.kind) = (number.amount + amount, number.kind.max(kind));
            if amount > number.greatest {
                (number.greatest, number.element) = (amount, element);
            }
            return;
        }
        let (lane, greatest) = (self.next_lane, amount);
        self.next_lane = (lane + 1) % LANES;
        let (rise, opacity, age) = (0.0, 1.0, 0.0);
        let number = DamageNumber {
            target,
            amount,
            kind,
            element,
            point,
            lane,
            rise,
            opacity,
            age,
            greatest,
        };
        push_bounded(&mut self.numbers, number);
    }

    fn take(&mut self, hit: &HitReport, kind: HitKind, world: &World, from: Option<Vec3>) {
        let most = world.actor(hit.target).ok().and_then(|it| it.maximum(it.health_stat()?).ok());
        let share = math::clamp(math::finite(hit.health_lost / most.unwrap_or(0.0)), 0.0, 1.0);
        let (by, amount, element) = (hit.by, amount_of(hit), main_element(hit));
        let hurt = Hurt { by, from, amount, share, kind, element, opacity: 1.0, age: 0.0 };
        push_bounded(&mut self.hurts, hurt);
        if kind != HitKind::Blocked {
            self.jolt = math::min(self.jolt + KICK_OF_HURT + 2.0 * share, 1.0);
        }
    }

    /// Lets the time of a frame pass.
    pub fn advance(&mut self, elapsed: Duration) {
        let (feel, seconds) = (self.feel, elapsed.as_secs_f32());
        let grow = |age: &mut f32, life: f32| {
            *age += seconds;
            if *age < life { 1.0 - *age / life } else { 0.0 }
        };
        self.marker.take_if(|marker| {
            let life = if marker.kind == HitKind::Kill { feel.kill_marker } else { feel.marker };
            marker.opacity = grow(&mut marker.age, life);
            marker.opacity == 0.0
        });
        self.numbers.retain_mut(|number| {
            let left = grow(&mut number.age, feel.number);
            (number.rise, number.opacity) = (feel.rise * (1.0 - left), math::min(2.0 * left, 1.0));
            left > 0.0
        });
        self.hurts.retain_mut(|hurt| {
            hurt.opacity = grow(&mut hurt.age, feel.hurt);
            hurt.opacity > 0.0
        });
        for timers in [&mut self.flashes, &mut self.holds] {
            timers.retain(|_, left| {
                *left -= seconds;
                *left > 0.0
            });
        }
        let faded = if feel.shake_time > 0.0 { seconds / feel.shake_time } else { 1.0 };
        self.jolt = math::max(self.jolt - faded, 0.0);
        self.shaken_for = if self.jolt > 0.0 { self.shaken_for + seconds } else { 0.0 };
    }

    /// The marker of the viewer's latest shot, while it lasts.
    pub fn marker(&self) -> Option<Marker> {
        self.marker
    }

    /// The damage that the viewer has lately dealt, oldest first, unless numbers are turned off.
    pub fn numbers(&self) -> &[DamageNumber] {
        if self.feel.numbers { &self.numbers } else { &[] }
    }

    /// The damage that their own actor has lately taken, oldest first.
    pub fn hurts(&self) -> &[Hurt] {
        &self.hurts
    }

    /// How brightly a body flashes, from 1 as it is hit down to 0.
    pub fn flash(&self, actor: ActorId) -> f32 {
        self.flashes.get(&actor).map_or(0.0, |left| math::finite(left / self.feel.flash))
    }

    /// Whether a hit-stop holds a body, so that its animation is to stand still.
    pub fn is_held(&self, actor: ActorId) -> bool {
        self.holds.contains_key(&actor)
    }

    /// How far to move the view across and up, each at most [`Feel::shake`] either way.
    pub fn shake(&self) -> [f32; 2] {
        // Squared, so that light hits barely show. The two rates share no period that an eye would find.
        let size = self.feel.shake * self.jolt * self.jolt;
        [23.0, 29.0].map(|hertz| size * math::cos(360.0 * hertz * self.shaken_for))
    }

    /// The timers that the viewer is to see on an actor, oldest first.
    pub fn timers<'a>(
        &self,
        world: &'a World,
        actor: ActorId,
    ) -> impl Iterator<Item = Timer> + use<'a> {
        let viewer = self.viewer;
        world.actor(actor).into_iter().flat_map(move |it| it.timers(viewer)).map(|instance| {
            let share = instance.left.zip(instance.length).map_or(1.0, |(left, length)| {
                math::min(math::finite(left as f32 / length as f32), 1.0)
            });
            Timer { effect: instance.effect, stacks: instance.stacks, left: instance.left, share }
        })
    }
}

fn amount_of(hit: &HitReport) -> f32 {
    if hit.verdict == Verdict::Landed { hit.amount } else { 0.0 }
}

fn main_element(hit: &HitReport) -> Option<ElementId> {
    hit.elements().iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|part| part.0)
}

fn push_bounded<T>(list: &mut Vec<T>, item: T) {
    list.drain(..(list.len() + 1).saturating_sub(MOST_SHOWN));
    list.push(item);
}
