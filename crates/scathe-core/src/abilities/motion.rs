//! Elements that move the caster. The host does the moving.

use super::OutcomeBit;
use super::flow::{Pass, Progress, Status};
use super::modifiers::Aspect;
use super::node::{DashDef, DashDirection, DashStop, FaceTo};
use crate::actions::Intent;
use crate::space::extent;
use crate::world::Sim;
use crate::{ActorId, RequestKind, Vec3};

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
            self.request(RequestKind::Face {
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
        self.request(RequestKind::Dash {
            actor: self.caster,
            velocity,
            lift: extent(lift.abs()).copysign(lift),
            ticks,
        });
        (row.until, row.count, row.mark) = (self.now.after(ticks), self.run.hits, self.run.walls);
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
        self.request(RequestKind::StopDash { actor: self.caster });
        Status::Succeeded
    }
}
