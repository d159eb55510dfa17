//! Elements that move the caster. The host does the moving.

use super::OutcomeBit;
use super::flow::{Pass, Progress, Status};
use super::modifiers::Aspect;
use crate::actions::Intent;
use crate::formulas::Number;
use crate::space::extent;
use crate::world::Sim;
use crate::{ActorId, Duration, RequestKind, TagQuery, Vec3};
use scathe_data::Schema;

/// What a caster turns to.
#[derive(Clone, Copy, Debug, Schema)]
pub(super) enum FaceTo {
    /// The ability's target.
    Target,
    /// The ability's point.
    Point,
}

/// A dash or a leap.
#[derive(Debug, Schema)]
pub(super) struct DashDef {
    /// How fast along the ground, in m/s. A negative speed goes backward.
    pub speed: Number,
    /// A leap's upward speed as it starts.
    pub vertical: Option<Number>,
    /// How long.
    pub ticks: Duration,
    /// Which way.
    #[schema(default = "Locked")]
    pub direction: DashDirection,
    /// What ends it early.
    pub stop: Vec<DashStop>,
    /// The tags for `TagMatch`. Left out, those that block the ability.
    pub stop_tags: Option<TagQuery>,
}

/// Which way a dash goes.
#[derive(Clone, Copy, Debug, Schema)]
pub(super) enum DashDirection {
    /// The way that the ability faces.
    Locked,
    /// Toward the target, or else the point.
    Target,
}

/// What ends a dash early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(super) enum DashStop {
    /// The host reports a wall, which sets `HIT_WALL`.
    Collision,
    /// The ability hits somebody.
    HitTarget,
    /// The caster's tags match `stop_tags`.
    TagMatch,
}

/// Tells the runs of `actor` that a wall has stopped it.
pub(crate) fn report_wall(sim: &mut Sim<'_>, actor: ActorId) {
    for run in sim.state.runs.rows_mut(actor) {
        run.walls = run.walls.wrapping_add(1);
        sim.work.then(Intent::Resume(actor, run.grant));
    }
}

impl Pass<'_, '_> {
    /// The level direction that the ability faces.
    pub(super) fn facing(&self) -> Vec3 {
        let own = || self.sim.view().pose(self.caster).map_or(Vec3::FORWARD, |pose| pose.facing());
        self.run.facing.unwrap_or_else(own)
    }

    pub(super) fn move_caster(&mut self, request: RequestKind) {
        if self.sim.view().acts_on(self.run.ability) {
            self.request(request);
        }
    }

    fn towards(&self, place: Option<Vec3>) -> Option<Vec3> {
        (place? - self.sim.view().position(Some(self.caster))?).flat().normalized()
    }

    pub(super) fn face(&mut self, to: FaceTo, turn_rate: f32) -> Status {
        let (view, run) = (self.sim.view(), &self.run);
        let (exists, place) = match to {
            FaceTo::Target => (view.present(run.target).is_some(), view.position(run.target)),
            FaceTo::Point => (run.point.is_some(), run.point),
        };
        if let Some(direction) = self.towards(place) {
            self.run.facing = Some(direction);
            self.move_caster(RequestKind::Face {
                actor: self.caster,
                direction,
                turn_rate: extent(turn_rate),
            });
        }
        Status::of(exists)
    }

    /// `count` and `mark` are the run's hits and walls as it starts.
    pub(super) fn begin_dash(&mut self, def: &DashDef, row: &mut Progress) -> Status {
        let goal = self.sim.view().position(self.run.target).or(self.run.point);
        let direction = match def.direction {
            DashDirection::Locked => self.facing(),
            DashDirection::Target => self.towards(goal).unwrap_or_else(|| self.facing()),
        };
        let (speed, ticks) = (self.number(&def.speed), self.ticks(&def.ticks));
        let velocity = direction * extent(self.adjust(Aspect::Speed, speed.abs())).copysign(speed);
        let lift = def.vertical.as_ref().map_or(0.0, |lift| self.number(lift));
        let beat = self.beat(row.node);
        self.move_caster(RequestKind::Dash {
            actor: self.caster,
            beat,
            velocity,
            lift: extent(lift.abs()).copysign(lift),
            ticks,
        });
        (row.until, row.count, row.mark) = (self.now.after(ticks), self.run.hits, self.run.walls);
        // A body has one dash at a time, so any other is no longer its run's to stop.
        let others = self.sim.state.runs.rows_mut(self.caster).iter_mut();
        others.for_each(|run| run.lands = run.lands.min(self.now));
        self.run.lands = row.until;
        self.dash(def, row)
    }

    pub(super) fn dash(&mut self, def: &DashDef, row: &Progress) -> Status {
        let (view, run) = (self.sim.view(), &self.run);
        let tags = def.stop_tags.as_ref().or(view.rules[run.ability].blocked.as_ref());
        let stop = def.stop.iter().find(|stop| match stop {
            DashStop::Collision => run.walls != row.mark,
            DashStop::HitTarget => run.hits != row.count,
            DashStop::TagMatch => tags.is_some_and(|tags| view.matches(self.caster, tags)),
        });
        let Some(&stop) = stop else {
            self.run.watches_tags |= def.stop.contains(&DashStop::TagMatch);
            return self.wait_until(row.until);
        };
        if stop == DashStop::Collision {
            self.run.outcome |= OutcomeBit::HitWall.mask();
        }
        self.stop_dash();
        Status::Succeeded
    }

    pub(super) fn stop_dash(&mut self) {
        if self.now < self.run.lands {
            self.run.lands = self.now;
            self.move_caster(RequestKind::StopDash { actor: self.caster });
        }
    }
}
