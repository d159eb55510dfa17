//! The footwork of actors whose archetypes have tactics. The world chooses their abilities.

use scathe_core::{ActorId, ActorRef, Area, Cause, Host, MovePhase, Pose, Relation, Vec3, math};

use super::{Run, Stop};
use crate::journal::What;
use crate::scenario::Gait;

const SPEED: f32 = 4.0;
const REACH: f32 = 1.0;

/// The tags with which a fighter stands still.
const STILL: [&str; 2] = ["core:state.passive", "core:state.staggered"];

/// How far clear of a telegraph a fighter wants to stand, in metres.
const MARGIN: f32 = 0.25;

/// The ways out of a telegraph that are tried, in degrees from the way that it faces. Ties go to
/// the earlier, so a fighter steps aside before it backs away.
const WAYS_OUT: [f32; 8] = [90.0, -90.0, 135.0, -135.0, 45.0, -45.0, 180.0, 0.0];

/// How many strides of [`MARGIN`] it looks along each.
const STRIDES: u16 = 80;

/// What a fighter does in one tick.
struct Footwork {
    actor: ActorId,
    velocity: Vec3,
    aim: Option<Vec3>,
    is_dodging: bool,
}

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
        self.watch_telegraphs();
        let rules = &self.scenario.rules;
        let fighters = self.world.actors().filter(|it| rules[it.archetype()].has_tactics());
        let moves: Vec<_> = fighters.filter_map(|fighter| self.footwork(fighter)).collect();
        let was_dodging = std::mem::take(&mut self.dodging);
        for Footwork { actor, velocity, aim, is_dodging } in moves {
            if is_dodging && self.dodging.insert(actor) && !was_dodging.contains(&actor) {
                self.note(Cause::Time, What::Dodged(actor));
            }
            let aimed = aim.map_or(Ok(()), |direction| self.arena.aim(actor, direction));
            aimed.and(self.arena.walk(actor, velocity)).map_err(|error| self.cannot(error))?;
        }
        Ok(())
    }

    /// Remembers each telegraph until its ability is over or recovering, since what it warned of,
    /// such as a charge, may only begin as it fades.
    fn watch_telegraphs(&mut self) {
        let world = &self.world;
        self.warnings.retain(|&(actor, shown)| {
            let mut running = world.actor(actor).into_iter().flat_map(|it| it.running());
            running.any(|run| {
                run.ability == shown.ability
                    && run.started <= shown.starts
                    && run.phase != Some(MovePhase::Recovery)
            })
        });
        for actor in world.actors() {
            for shown in actor.telegraphs() {
                self.warnings.retain(|&(by, old)| {
                    (by, old.ability, old.starts) != (actor.id(), shown.ability, shown.starts)
                        || old.resolves != shown.resolves
                });
                self.warnings.push((actor.id(), shown));
            }
        }
    }

    fn body(&self, actor: ActorId) -> Option<Body> {
        Some(Body { actor, pose: self.arena.pose(actor, 0)?, radius: self.arena.radius(actor)? })
    }

    /// What it does, unless it has no body or the script steers it.
    fn footwork(&self, fighter: ActorRef<'_>) -> Option<Footwork> {
        let gait = self.gaits.get(&fighter.id()).copied().unwrap_or(Some(Gait::default()))?;
        let (own, rules) = (self.body(fighter.id())?, &self.scenario.rules);
        let has = |tag| rules.id(tag).is_ok_and(|tag| fighter.has_tag(tag) == Ok(true));
        let is_busy = fighter.running().any(|run| !rules[run.ability].is_background());
        if STILL.into_iter().any(has) || !fighter.is_alive() || is_busy {
            return Some(Footwork {
                actor: own.actor,
                velocity: Vec3::ZERO,
                aim: None,
                is_dodging: false,
            });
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
        let is_in_danger = own.is_in(&dangers, Vec3::ZERO);
        let step = if is_in_danger {
            self.way_out(&own, &dangers).map(|way| way * stride)
        } else {
            let step = nearest.and_then(|enemy| keep_range(&own, &enemy, gait, stride));
            let by_enemies =
                self.warnings.iter().filter(|(by, _)| enemies.iter().any(|it| it.id() == *by));
            let shunned: Vec<_> = by_enemies.map(|(_, shown)| shown.area).collect();
            step.filter(|&step| !own.is_in(&shunned, step))
        };
        let aim = nearest.and_then(|enemy| (enemy.pose.centre() - own.pose.eye).normalized());
        let velocity = step.unwrap_or(Vec3::ZERO) * rate;
        Some(Footwork {
            actor: own.actor,
            velocity,
            aim,
            is_dodging: is_in_danger && velocity != Vec3::ZERO,
        })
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
