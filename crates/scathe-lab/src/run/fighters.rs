//! The footwork of actors whose archetypes have tactics. The world chooses their abilities.

use scathe_core::{ActorId, ActorRef, Area, Host, Pose, Relation, Vec3, math};

use super::{Run, Stop};
use crate::scenario::Gait;

const SPEED: f32 = 4.0;
const REACH: f32 = 1.0;

/// How far clear of a telegraph a fighter wants to stand, in metres.
const MARGIN: f32 = 0.25;

/// The ways out of a telegraph that are tried, in degrees from the way that it faces. Ties go to
/// the earlier, so a fighter steps aside before it backs away.
const WAYS_OUT: [f32; 8] = [90.0, -90.0, 135.0, -135.0, 45.0, -45.0, 180.0, 0.0];

/// How many strides of [`MARGIN`] it looks along each.
const STRIDES: u16 = 80;

/// A body as footwork sees it.
#[derive(Clone, Copy)]
struct Body {
    actor: ActorId,
    pose: Pose,
    radius: f32,
}

impl Body {
    fn gap(&self, other: &Self) -> f32 {
        (other.pose.position - self.pose.position).flat().length() - self.radius - other.radius
    }

    /// Whether any of `dangers` would cover it once it had moved by `offset`.
    fn is_in(&self, dangers: &[Area], offset: Vec3) -> bool {
        let (feet, height) = (self.pose.position, self.pose.eye.y - self.pose.position.y);
        dangers.iter().any(|area| area.touches(feet + offset, self.radius + MARGIN, height))
    }
}

impl Run<'_> {
    pub(super) fn steer_fighters(&mut self) -> Result<(), Stop> {
        let rules = &self.scenario.rules;
        let fighters = self.world.actors().filter(|it| rules[it.archetype()].has_tactics());
        let moves: Vec<_> = fighters.filter_map(|fighter| self.footwork(fighter)).collect();
        for (actor, velocity, aim) in moves {
            let aimed = aim.map_or(Ok(()), |direction| self.arena.aim(actor, direction));
            aimed.and(self.arena.walk(actor, velocity)).map_err(|error| self.cannot(error))?;
        }
        Ok(())
    }

    fn body(&self, actor: ActorId) -> Option<Body> {
        Some(Body { actor, pose: self.arena.pose(actor, 0)?, radius: self.arena.radius(actor)? })
    }

    /// Its velocity and where it turns to, unless it has no body or the script steers it.
    fn footwork(&self, fighter: ActorRef<'_>) -> Option<(ActorId, Vec3, Option<Vec3>)> {
        let gait = self.gaits.get(&fighter.id()).copied().unwrap_or(Some(Gait::default()))?;
        let (own, rules) = (self.body(fighter.id())?, &self.scenario.rules);
        let passive =
            rules.id("core:state.passive").is_ok_and(|it| fighter.has_tag(it) == Ok(true));
        if passive || !fighter.is_alive() || fighter.running().next().is_some() {
            return Some((own.actor, Vec3::ZERO, None));
        }

        let is_enemy = |other: &ActorRef<'_>| {
            other.is_alive()
                && self.world.relation(own.actor, other.id(), &self.arena) == Ok(Relation::Hostile)
        };
        let enemies: Vec<_> = self.world.actors().filter(is_enemy).collect();
        let dangers: Vec<_> =
            enemies.iter().flat_map(|it| it.telegraphs()).map(|it| it.area).collect();
        let bodies = enemies.iter().filter_map(|enemy| self.body(enemy.id()));
        let nearest = bodies.min_by(|a, b| own.gap(a).total_cmp(&own.gap(b)));

        let rate = f32::from(rules.tick_rate());
        let stride = math::max(0.0, gait.speed.map_or(SPEED, |speed| self.value(speed))) / rate;
        let step = if own.is_in(&dangers, Vec3::ZERO) {
            self.way_out(&own, &dangers).map(|way| way * stride)
        } else {
            let step = nearest.and_then(|enemy| keep_range(&own, &enemy, gait, stride));
            step.filter(|&step| !own.is_in(&dangers, step))
        };
        let aim = nearest.and_then(|enemy| (enemy.pose.centre() - own.pose.eye).normalized());
        Some((own.actor, step.unwrap_or(Vec3::ZERO) * rate, aim))
    }

    /// The direction of the nearest safe spot that no wall hides.
    fn way_out(&self, own: &Body, dangers: &[Area]) -> Option<Vec3> {
        let (ways, centre) = (WAYS_OUT.map(|it| own.pose.facing().turned(it)), own.pose.centre());
        (1..=STRIDES).map(|strides| f32::from(strides) * MARGIN).find_map(|distance| {
            ways.into_iter().find(|&way| {
                !own.is_in(dangers, way * distance)
                    && self.arena.line_of_sight(centre, centre + way * (distance + own.radius))
            })
        })
    }
}

/// The step that brings the gap to `enemy` within range, or as near to that as `stride` allows.
fn keep_range(own: &Body, enemy: &Body, gait: Gait<'_>, stride: f32) -> Option<Vec3> {
    let (least, most) = gait.range.map_or((None, Some(REACH)), |range| (range.min, range.max));
    let gap = own.gap(enemy);
    let wanted = math::clamp(gap, least.unwrap_or(f32::MIN), most.unwrap_or(f32::MAX));
    let towards = (enemy.pose.position - own.pose.position).flat().normalized()?;
    Some(towards * math::clamp(gap - wanted, -stride, stride))
}
