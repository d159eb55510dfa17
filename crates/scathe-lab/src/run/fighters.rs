//! The footwork of actors whose archetypes have tactics. The world chooses their abilities.

use std::collections::{BTreeMap, BTreeSet};

use scathe_arena::{Arena, ArenaError};
use scathe_core::{
    AbilityId, ActorId, ActorRef, Area, Cause, Host, MovePhase, Relation, Tick, Vec3, World, math,
};

use super::crowd::{Body, Crowd};
use super::{Run, Stop};
use crate::journal::What;
use crate::scenario::{Gait, Range};

const SPEED: f32 = 4.0;
const REACH: f32 = 1.0;

/// The tags with which a fighter stands still.
const STILL: [&str; 3] = ["core:state.passive", "core:state.rooted", "core:state.staggered"];

/// How far clear of a telegraph a fighter wants to stand, in metres.
const MARGIN: f32 = 0.25;

/// The ways out of a telegraph that are tried, in degrees from the way that it comes from. Ties
/// go to the earlier, so a fighter steps aside before it backs away.
const WAYS_OUT: [f32; 8] = [90.0, -90.0, 135.0, -135.0, 45.0, -45.0, 180.0, 0.0];

/// How many strides of [`MARGIN`] it looks along each.
const STRIDES: u16 = 80;

/// What a fighter does in one tick.
pub(super) struct Footwork {
    actor: ActorId,
    velocity: Vec3,
    aim: Option<Vec3>,
    is_dodging: bool,
}

/// How a fighter moves now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    pub speed: f32,
    range: Option<Range>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { speed: SPEED, range: None }
    }
}

/// What fighters remember from tick to tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Fighters {
    dodging: BTreeSet<ActorId>,
    /// The telegraphs that they keep out of, by who showed each, for what, and from and until when.
    warnings: BTreeMap<(ActorId, AbilityId, Tick, Tick), Area>,
}

/// All that a fighter goes by.
struct Field<'a> {
    world: &'a World,
    arena: &'a Arena,
    crowd: Crowd,
    /// The telegraphs that the living now show, and those that are remembered, each with whose it is.
    shown: Vec<(ActorId, Area)>,
    remembered: Vec<(ActorId, Area)>,
}

impl Run<'_> {
    pub(super) fn steer_fighters(&mut self) -> Result<(), Stop> {
        let mut fighters = std::mem::take(&mut self.fighters);
        let moves = fighters.plan(&self.world, &self.arena, |actor| self.pace(actor));
        self.fighters = fighters;
        for footwork in moves {
            if footwork.is_dodging {
                self.note(Cause::Time, What::Dodged(footwork.actor));
            }
            footwork.carry_out(&mut self.arena).map_err(|error| self.cannot(error))?;
        }
        Ok(())
    }

    /// How an actor moves, unless the script steers it.
    pub(super) fn pace(&self, actor: ActorId) -> Option<Pace> {
        let gait = self.gaits.get(&actor).copied().unwrap_or(Some(Gait::default()))?;
        let speed = gait.speed.map(|it| self.value(it)).or(gait.last_speed).unwrap_or(SPEED);
        Some(Pace { speed, range: gait.range })
    }
}

impl Footwork {
    pub(super) fn carry_out(&self, arena: &mut Arena) -> Result<(), ArenaError> {
        let aimed = self.aim.map_or(Ok(()), |direction| arena.aim(self.actor, direction));
        aimed.and(arena.walk(self.actor, self.velocity))
    }
}

impl Fighters {
    /// What each fighter that has a pace does in this tick. Only a dodge's first tick is marked.
    pub(super) fn plan(
        &mut self,
        world: &World,
        arena: &Arena,
        pace: impl Fn(ActorId) -> Option<Pace>,
    ) -> Vec<Footwork> {
        self.watch_telegraphs(world);
        let fighters = world.actors().filter(|it| world.rules()[it.archetype()].has_tactics());
        let mut field = None;
        let footwork = |fighter: ActorRef<'_>| {
            let pace = pace(fighter.id())?;
            field.get_or_insert_with(|| self.field(world, arena)).footwork(fighter, pace)
        };
        let mut moves: Vec<_> = fighters.filter_map(footwork).collect();
        let was_dodging = std::mem::take(&mut self.dodging);
        for footwork in moves.iter_mut().filter(|it| it.is_dodging) {
            self.dodging.insert(footwork.actor);
            footwork.is_dodging = !was_dodging.contains(&footwork.actor);
        }
        moves
    }

    fn field<'a>(&self, world: &'a World, arena: &'a Arena) -> Field<'a> {
        let living = world.actors().filter(ActorRef::is_alive);
        let shown =
            living.flat_map(|by| by.telegraphs().map(move |it| (by.id(), it.area))).collect();
        let remembered = self.warnings.iter().map(|(&(by, ..), &area)| (by, area));
        let remembered =
            remembered.filter(|&(by, _)| world.actor(by).is_ok_and(|it| it.is_alive())).collect();
        Field { world, arena, crowd: Crowd::of(world, arena), shown, remembered }
    }

    /// Remembers each telegraph until its ability is over or recovering, since what it warned of,
    /// such as a charge, may only begin as it fades.
    fn watch_telegraphs(&mut self, world: &World) {
        self.warnings.retain(|&(actor, ability, starts, _), _| {
            let mut running = world.actor(actor).into_iter().flat_map(|it| it.running());
            running.any(|run| {
                run.ability == ability
                    && run.started <= starts
                    && run.phase != Some(MovePhase::Recovery)
            })
        });
        for actor in world.actors() {
            for shown in actor.telegraphs() {
                self.warnings
                    .insert((actor.id(), shown.ability, shown.starts, shown.resolves), shown.area);
            }
        }
    }
}

impl Field<'_> {
    /// What it does, unless it has no body.
    fn footwork(&self, fighter: ActorRef<'_>, pace: Pace) -> Option<Footwork> {
        let (own, rules) = (Body::of(fighter.id(), self.arena)?, self.world.rules());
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

        let is_enemy =
            |other| self.world.relation(own.actor, other, self.arena) == Ok(Relation::Hostile);
        let nearest = self.crowd.nearest_enemy(&own, is_enemy);
        let is_covered = |telegraphs: &[(ActorId, Area)], offset| {
            telegraphs.iter().any(|(by, area)| own.is_in(area, offset, MARGIN) && is_enemy(*by))
        };

        let rate = f32::from(rules.tick_rate());
        let stride = math::max(0.0, pace.speed) / rate;
        let is_in_danger = is_covered(&self.shown, Vec3::ZERO);
        let step = if is_in_danger {
            let dangers = self.shown.iter().filter(|&&(by, _)| is_enemy(by)).map(|&(_, area)| area);
            self.way_out(&own, &dangers.collect::<Vec<_>>()).map(|way| way * stride)
        } else {
            let step = nearest.and_then(|enemy| keep_range(&own, &enemy, pace, stride));
            step.filter(|&step| !is_covered(&self.remembered, step))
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
        let danger = dangers.iter().find(|area| own.is_in(area, Vec3::ZERO, MARGIN))?;
        let (ways, centre) = (WAYS_OUT.map(|it| (-danger.facing).turned(it)), own.pose.centre());
        (1..=STRIDES).map(|strides| f32::from(strides) * MARGIN).find_map(|distance| {
            ways.into_iter().find(|&way| {
                !dangers.iter().any(|area| own.is_in(area, way * distance, MARGIN))
                    && self.arena.line_of_sight(centre, centre + way * (distance + own.radius))
            })
        })
    }
}

/// The step that brings the gap to `enemy` within range, or as near to that as `stride` allows.
fn keep_range(own: &Body, enemy: &Body, pace: Pace, stride: f32) -> Option<Vec3> {
    let (least, most) = pace.range.map_or((None, Some(REACH)), |range| (range.min, range.max));
    let gap = own.gap(enemy);
    let wanted = math::clamp(gap, least.unwrap_or(f32::MIN), most.unwrap_or(f32::MAX));
    let towards = (enemy.pose.position - own.pose.position).flat().normalized()?;
    Some(towards * math::clamp(gap - wanted, -stride, stride))
}
