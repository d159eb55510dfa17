//! Projectiles: payloads that the world flies itself.

use scathe_data::{Decoder, Node, Part, Schema};
use scathe_expr::math;
use serde::{Deserialize, Serialize};

use super::HitDef;
use super::flow::{Pass, Status};
use super::modifiers::Aspect;
use super::node::{NodeKind, Step};
use super::payload::Cargo;
use crate::actions::{Actions, Intent, Selector};
use crate::formulas::{Captures, Cast, Frame, Number};
use crate::space::{Found, Placement, extent};
use crate::world::{Sim, View};
use crate::{ActorId, ArchetypeId, Command, Duration, Pose, Ray, Tick, Vec3};

/// Something that flies. What its hit reads of its source is stored at launch, unless that is `Live(..)`.
#[derive(Debug, Schema)]
#[schema(name = "SpawnProjectile", check = Self::check)]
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
    /// How it turns toward somebody as it flies.
    homing: Option<Homing>,
    /// Makes it circle its caster at this many metres, through walls. Several are spaced evenly.
    #[schema(above = 0)]
    orbit: Option<Number>,
    /// What a hit does. It stops at its first, unless this has `max_targets` or it orbits.
    #[schema(context = "carried")]
    pub hit: Part<HitDef>,
    /// What happens where it stops, at a body, at a wall or in the air. `target` is that body.
    #[schema(context = "carried")]
    pub on_stop: Option<Actions>,
    #[schema(skip)]
    pub captures: Captures,
}

/// How a projectile steers. It starts after its ability's target.
#[derive(Debug, Schema)]
#[schema(context = "carried")]
struct Homing {
    /// The fastest that it turns.
    #[schema(above = 0)]
    turn_rate_deg_per_s: Number,
    /// How it finds somebody, from where it is, while it has nobody that it can hit. Left out, it flies on.
    seeks: Option<Selector>,
}

impl ProjectileDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        for field in ["gravity", "spread_deg", "fan_deg", "homing"] {
            if let Some(written) = node.field(field).filter(|_| self.orbit.is_some()) {
                cx.invalid(
                    written,
                    format!("`{field}` does nothing in an orbit"),
                    "drop one of the two",
                );
            }
        }
    }
}

/// How a payload flies.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Projectile {
    pub velocity: Vec3,
    course: Course,
    gravity: f32,
    radius: f32,
    flown: f32,
    /// The tick of its next flight, and of its last.
    pub flies: Tick,
    ends: Tick,
    /// How far back it meets bodies, which fades by a tick for each that it flies.
    rewind: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Course {
    /// Straight, or if it homes, after this one.
    Free(Option<ActorId>),
    /// At this level offset from its caster, and at this speed round it.
    Orbit { offset: Vec3, speed: f32 },
}

impl Pass<'_, '_> {
    pub(super) fn launch(&mut self, def: &ProjectileDef, step: &Step) -> Status {
        let Some(pose) = self.sim.view().pose(self.caster) else { return Status::Failed };
        let speed = extent(self.adjust(Aspect::Speed, self.number(&def.speed)));
        let orbit = def.orbit.as_ref().map(|it| extent(self.adjust(Aspect::Size, self.number(it))));
        let mut projectile = Projectile {
            velocity: Vec3::default(),
            course: Course::Free(self.run.target.filter(|_| def.homing.is_some())),
            gravity: math::clamp(self.number(&def.gravity), -1e4, 1e4),
            radius: extent(self.adjust(Aspect::Size, self.number(&def.radius))),
            flown: 0.0,
            flies: self.now.after(1),
            ends: self.now.after(self.ticks(&def.lifetime)),
            rewind: self.run.rewind,
        };
        let (aim, count) = (self.aim_from(pose.eye, pose.aim), self.how_many(&def.count));
        let (fan, spread) = (self.number(&def.fan_deg), self.number(&def.spread_deg));
        for index in 0..count {
            let (position, aim, usual) = if let Some(radius) = orbit {
                let out = self.facing().turned(360.0 * index as f32 / count as f32);
                projectile.course = Course::Orbit { offset: out * radius, speed };
                (pose.centre() + out * radius, out.turned(90.0), f32::MAX)
            } else {
                // A full circle has as many gaps as projectiles, and any other fan one fewer.
                let gaps = if fan >= 360.0 { count } else { count - 1 };
                // A full circle has one along its aim, however many it has.
                let middle = if fan >= 360.0 { (count / 2) as f32 / count as f32 } else { 0.5 };
                let turn = math::finite(fan * (index as f32 / gaps as f32 - middle));
                (pose.eye, self.stray(aim.turned(turn), spread, step.site), 1.0)
            };
            let place = Placement { position, aim, radius: 0.0 };
            let Some(actor) = self.send_payload(step, def.archetype, place, usual) else {
                return Status::Failed;
            };
            projectile.velocity = aim * speed;
            self.sim.state.projectiles.set(actor, projectile);
            self.sim.wake(actor, projectile.flies);
        }
        Status::Succeeded
    }
}

/// Flies a projectile for one tick.
pub(crate) fn fly(sim: &mut Sim<'_>, actor: ActorId) {
    let (now, state) = (sim.state.tick, &sim.state);
    let Some((mut shot, place)) = state.projectiles.get(actor).zip(state.placements.get(actor))
    else {
        return;
    };
    if shot.flies > now {
        return;
    }
    let Some(cargo @ Cargo { step: Step { kind: NodeKind::SpawnProjectile(def), .. }, .. }) =
        Cargo::of(sim, actor)
    else {
        return sim.work.then(Intent::Do(Command::Despawn { actor }));
    };
    cargo.take_over(sim);

    let (view, mut found) = (sim.view(), Found::new());
    let from = shot.start(view, cargo.caster, place.position);
    let path = shot.advance(view, &cargo, def, from);
    let ray = Ray::new(from, path, path.length(), shot.radius);
    let wall = match shot.course {
        Course::Free(_) => view.trace(&ray, shot.rewind, &mut found),
        Course::Orbit { .. } => {
            view.overlap_along(&ray, &mut found);
            None
        }
    };
    let is_spent = cargo.strike(sim, &mut found, shot.flown);
    let last = found.last().filter(|_| is_spent);
    // It stops just short of a wall, so that a blast there is on the open side.
    let stop = last.map(|last| last.distance).or(wall.map(|wall| math::max(wall - 0.01, 0.0)));
    let position = Some(ray.at(stop.unwrap_or(ray.length))).filter(|it| it.is_sane());
    if stop.is_some() || now >= shot.ends || position.is_none() {
        cargo.stop(sim, last.map(|last| last.actor), position);
    }

    (shot.flown, shot.flies, shot.rewind) =
        (extent(shot.flown + ray.length), now.after(1), shot.rewind.saturating_sub(1));
    sim.state.projectiles.set(actor, shot);
    if let Some(position) = position {
        sim.state.placements.set(actor, Placement { position, aim: ray.direction, ..place });
    }
}

impl Projectile {
    /// Where its path starts. One in orbit goes with a caster who jumps far, and hits nothing on the way.
    fn start(&self, view: View<'_>, caster: ActorId, position: Vec3) -> Vec3 {
        let Course::Orbit { offset, .. } = self.course else { return position };
        let kept_up = view.pose(caster).map(|pose| pose.centre() + offset);
        kept_up.filter(|it| it.distance(position) > 2.0 * offset.length()).unwrap_or(position)
    }

    /// Steers it, and gives its path from `position` in this tick.
    fn advance(
        &mut self,
        view: View<'_>,
        cargo: &Cargo<'_>,
        def: &ProjectileDef,
        position: Vec3,
    ) -> Vec3 {
        let seconds = 1.0 / f32::from(view.rules.tick_rate());
        match &mut self.course {
            Course::Orbit { offset, speed } => {
                *offset =
                    offset.turned(math::finite((*speed * seconds / offset.length()).to_degrees()));
                let centre = view.pose(cargo.caster).as_ref().map(Pose::centre);
                let path = centre.map_or(Vec3::ZERO, |centre| centre + *offset - position);
                self.velocity = path * (1.0 / seconds);
                return path;
            }
            Course::Free(quarry) => {
                if let Some(homing) = &def.homing {
                    let frame = Frame {
                        cast: Cast { point: Some(position), ..cargo.frame.cast },
                        ..cargo.frame
                    };
                    let scope = view.scope(&frame);
                    let is_fair = |&it: &ActorId| {
                        cargo.can_reach(view, it) && view.can_target(Some(cargo.caster), it)
                    };
                    *quarry = view
                        .present(*quarry)
                        .filter(is_fair)
                        .or_else(|| homing.seeks.as_ref()?.first(&scope, cargo.step.site, is_fair));
                    if let Some(goal) = quarry.and_then(|it| view.pose(it)) {
                        let most = homing.turn_rate_deg_per_s.value(&scope) * seconds;
                        self.velocity =
                            turned_toward(self.velocity, goal.centre() - position, most);
                    }
                }
            }
        }
        let fall = Vec3::UP * (-self.gravity * seconds);
        let path = (self.velocity + fall * 0.5) * seconds;
        self.velocity = self.velocity + fall;
        path
    }
}

/// `velocity`, turned by at most `degrees` toward `goal`.
fn turned_toward(velocity: Vec3, goal: Vec3, degrees: f32) -> Vec3 {
    let Some((from, to)) = velocity.normalized().zip(goal.normalized()) else { return velocity };
    let (across, along) = (to - from * to.dot(from), to.dot(from));
    let turn = math::clamp(degrees, 0.0, math::atan2(across.length(), along));
    // With the goal dead behind, any side will do.
    let side = across.normalized().or(from.cross(Vec3::UP).normalized()).unwrap_or(Vec3::FORWARD);
    (from * math::cos(turn) + side * math::sin(turn)) * velocity.length()
}
