//! Projectiles: actors that the world flies itself.

use scathe_expr::math;
use serde::{Deserialize, Serialize};

use super::flow::{Pass, Status};
use super::modifiers::Aspect;
use super::node::{NodeKind, ProjectileDef, Step};
use super::{Blow, Struck, Wielding};
use crate::actions::Intent;
use crate::chance::mix;
use crate::formulas::{Cast, Frame};
use crate::grants::GrantId;
use crate::space::{Found, Placement, extent};
use crate::stats::Fold;
use crate::world::{Sim, spawn_placed};
use crate::{AbilityId, ActorId, Cause, Command, Ray, Tick, Vec3};

/// What a projectile has beside its place and its stored values.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Projectile {
    ability: AbilityId,
    node: u16,
    pub velocity: Vec3,
    gravity: f32,
    radius: f32,
    level: f32,
    flown: f32,
    /// How many bodies it can hit in all.
    most: u32,
    /// The tick of its next flight, and of its last.
    pub flies: Tick,
    ends: Tick,
    /// How far back it meets bodies, which fades by a tick for each that it flies.
    rewind: u32,
    damage: Fold,
    wielding: Wielding,
}

impl Pass<'_, '_> {
    pub(super) fn launch(&mut self, def: &ProjectileDef, step: &Step) -> Status {
        let (view, caster, run) = (self.sim.view(), self.caster, self.run);
        let Some(pose) = view.pose(caster) else { return Status::Failed };
        let mut values = self.read(|scope| scope.moment().values);
        self.read(|scope| def.captures.take(scope, &mut values));
        let speed = extent(self.adjust(Aspect::Speed, self.number(&def.speed)));
        let mut projectile = Projectile {
            ability: run.ability,
            node: step.index,
            velocity: Vec3::default(),
            gravity: math::clamp(self.number(&def.gravity), -1e4, 1e4),
            radius: extent(self.adjust(Aspect::Size, self.number(&def.radius))),
            level: run.level,
            flown: 0.0,
            most: self.most(def.hit.0, 1.0).min(u32::MAX as usize) as u32,
            flies: self.now.after(1),
            ends: self.now.after(self.ticks(&def.lifetime)),
            rewind: run.rewind,
            damage: view.adjustment(caster, run.ability, Aspect::Damage),
            wielding: run.wielding,
        };
        let (aim, count) = (self.aim_from(pose.eye, pose.aim), self.how_many(&def.count));
        let (fan, spread) = (self.number(&def.fan_deg), self.number(&def.spread_deg));
        for index in 0..count {
            // A full circle has as many gaps as projectiles, and any other fan one fewer.
            let gaps = if fan >= 360.0 { count } else { count - 1 };
            let turn = math::finite(fan * (index as f32 / gaps as f32 - 0.5));
            let aim = self.stray(aim.turned(turn), spread, step.site);
            let durable = mix(self.sim.view().draw_bits(Some(caster), step.site), step.site.0);
            let placement = Placement { position: pose.eye, aim, radius: 0.0 };
            let Ok(actor) = spawn_placed(self.sim, def.archetype, Some(caster), durable, placement)
            else {
                return Status::Failed;
            };
            projectile.velocity = aim * speed;
            self.sim.state.projectiles.set(actor, projectile);
            self.sim.state.hold_values(actor, GrantId::BIRTH, &values);
            self.sim.wake(actor, projectile.flies);
        }
        Status::Succeeded
    }
}

/// Flies a projectile for one tick.
pub(crate) fn fly(sim: &mut Sim<'_>, actor: ActorId) {
    let (view, work) = sim.split();
    let Some((mut shot, place)) =
        view.state.projectiles.get(actor).zip(view.state.placements.get(actor))
    else {
        return;
    };
    let (now, caster) = (view.state.tick, view.owner(actor));
    if shot.flies > now {
        return;
    }
    work.lineage.cause = Cause::Ability(shot.ability);
    let node = view.rules[shot.ability].root.at(shot.node).map(|step| &step.kind);
    let (Some(NodeKind::SpawnProjectile(def)), Some(caster), true) =
        (node, caster, view.is_alive(actor))
    else {
        return work.then(Intent::Do(Command::Despawn { actor }));
    };

    let seconds = 1.0 / f32::from(view.rules.tick_rate());
    let fall = Vec3::UP * (-shot.gravity * seconds);
    let path = (shot.velocity + fall * 0.5) * seconds;
    let (ray, mut found) =
        (Ray::new(place.position, path, path.length(), shot.radius), Found::new());
    let wall = view.trace(&ray, shot.rewind, &mut found);
    let cast = Cast { direct: Some(actor), target: None, level: shot.level, ..Cast::alone(caster) };
    let frame = Frame::of(cast).holding(actor, GrantId::BIRTH);
    let (scope, struck) = (view.scope(&frame), view.state.struck.rows(actor));
    found.retain(|it| {
        view.rules[def.hit.0].can_reach(&scope, it.actor)
            && struck.iter().all(|done| done.actor != it.actor)
    });
    found.truncate((shot.most as usize).saturating_sub(struck.len()));
    for (index, contact) in found.iter().enumerate() {
        let mut reached = *contact;
        reached.distance += shot.flown;
        let mut blow = Blow::new(def.hit.0, &scope, reached, struck.len() + index);
        (blow.damage, blow.wielding) = (shot.damage, shot.wielding);
        work.strike(blow);
    }

    let last = found.last().filter(|_| struck.len() + found.len() >= shot.most as usize);
    // It stops just short of a wall, so that a blast there is on the open side.
    let stop = last.map(|last| last.distance).or(wall.map(|wall| math::max(wall - 0.01, 0.0)));
    let position = ray.at(stop.unwrap_or(ray.length));
    if stop.is_some() || now >= shot.ends || !position.is_sane() {
        let cast = Cast {
            target: last.map(|last| last.actor),
            point: Some(position).filter(|it| it.is_sane()),
            ..cast
        };
        def.on_stop
            .inspect(|&actions| work.act(actions, view.scope(&Frame { cast, ..frame }).moment()));
        work.finally(Intent::Do(Command::Despawn { actor }));
    }
    let seen = def.captures.last_seen(&scope);
    (shot.velocity, shot.flown) = (shot.velocity + fall, extent(shot.flown + ray.length));
    (shot.flies, shot.rewind) = (now.after(1), shot.rewind.saturating_sub(1));
    sim.state.projectiles.set(actor, shot);
    sim.state.hold_values(actor, GrantId::BIRTH, &seen);
    if position.is_sane() {
        sim.state.placements.set(actor, Placement { position, aim: ray.direction, ..place });
    }
    found.iter().for_each(|it| {
        sim.state.struck.push(actor, Struck { grant: GrantId::BIRTH, list: 0, actor: it.actor })
    });
}
