//! One body's own movement through one tick.

use scathe_core::math::{self, max, min};
use scathe_core::{ImpactKind, Vec3};

use super::{Report, Turn, confined};
use crate::bodies::Body;
use crate::geometry::Axis;
use crate::rigs::RigDef;
use crate::walls::Walls;

/// A wall stops a dash that has this share of its speed into it, as it has at 30°.
const HEAD_ON: f32 = 0.5;

pub(super) struct Stride<'a> {
    pub body: &'a mut Body,
    pub rig: &'a RigDef,
    pub walls: &'a Walls,
    pub seconds: f32,
    pub reports: &'a mut Vec<Report>,
}

impl Stride<'_> {
    pub(super) fn take(mut self, is_alive: bool) {
        let motion = &mut self.body.motion;
        if motion.held > 0 {
            (motion.held, motion.velocity, motion.travel) =
                (motion.held - 1, Vec3::ZERO, Vec3::ZERO);
        } else if motion.is_carried {
            self.body.animation.advance();
        } else {
            let walk = if is_alive { motion.walk } else { Vec3::ZERO };
            self.body.animation.advance();
            self.turn();
            self.travel(walk);
        }
        // Hit-stop does not put off the end of a dash, since the ability's own count goes on.
        self.body.motion.dash.take_if(|dash| {
            dash.ticks = dash.ticks.saturating_sub(1);
            dash.ticks == 0
        });
    }

    fn turn(&mut self) {
        let Body { stance, motion, .. } = &mut *self.body;
        let Some(Turn { to, degrees_a_second }) = motion.turn else { return };
        let (facing, most) = (stance.facing(), degrees_a_second * self.seconds);
        let left = math::atan2(facing.cross(to).y, facing.dot(to));
        // Rounding must not leave a sliver for one more tick.
        if left.abs() <= most + 1e-3 {
            (stance.aim, motion.turn) = (to, None);
        } else {
            stance.aim = facing.turned(most.copysign(left));
        }
    }

    fn travel(&mut self, walk: Vec3) {
        let (start, before) = (self.body.stance.feet, self.body.motion.momentum);
        let mut own = self.body.motion.dash.map_or(walk, |dash| dash.velocity);
        let mut travel = own * self.seconds + self.coast();
        let mut left = 1.0;
        // Each meeting takes one axis out of the travel.
        while travel != Vec3::ZERO {
            let feet = self.body.stance.feet;
            let Some(meeting) = self.walls.first_met(self.rig, feet, travel, None) else {
                self.body.stance.feet = feet + travel;
                break;
            };
            let (axis, heading) = (meeting.axis, meeting.axis.of(travel).signum());
            left *= 1.0 - meeting.share;
            self.body.stance.feet = axis.with(feet + travel * meeting.share, meeting.face);
            match axis {
                Axis::Y => self.meet_level(before.y, start.y - meeting.face, heading),
                _ => {
                    let pushed = slowed(axis.of(before), axis.of(self.body.motion.momentum), left);
                    self.meet_side(axis, heading, axis.of(own), pushed);
                }
            }
            let motion = &mut self.body.motion;
            motion.momentum = axis.with(motion.momentum, 0.0);
            (own, travel) = (axis.with(own, 0.0), axis.with(travel * (1.0 - meeting.share), 0.0));
            if axis != Axis::Y && self.end_dash_at(axis, heading) {
                (own, travel) = (Vec3::ZERO, Vec3::UP * travel.y);
            }
        }
        self.body.stance.feet = confined(self.body.stance.feet);
        let is_at_rest = self.body.motion.momentum == Vec3::ZERO && self.has_footing();
        let motion = &mut self.body.motion;
        (motion.velocity, motion.travel) = (own + motion.momentum, self.body.stance.feet - start);
        motion.pusher.take_if(|_| is_at_rest);
    }

    fn has_footing(&self) -> bool {
        self.rig.gravity == 0.0
            || self.body.motion.momentum.y == 0.0
                && self.walls.bear(self.rig, self.body.stance.feet)
    }

    /// Lets gravity or friction work on its momentum, and gives how far that takes it.
    ///
    /// Both are integrated exactly, so that a throw goes as far at any tick rate.
    fn coast(&mut self) -> Vec3 {
        let (has_footing, rig) = (self.has_footing(), self.rig);
        let momentum = &mut self.body.motion.momentum;
        let before = *momentum;
        if !has_footing {
            momentum.y = max(before.y - rig.gravity * self.seconds, -crate::TOP_SPEED);
            return (before + *momentum) * (self.seconds / 2.0);
        }
        let (speed, loss) = (before.length(), rig.friction * self.seconds);
        if speed == 0.0 {
            *momentum = Vec3::ZERO;
            return Vec3::ZERO;
        }
        *momentum = before * (max(speed - loss, 0.0) / speed);
        (before + *momentum) * (min(speed / loss, 1.0) * self.seconds / 2.0)
    }

    /// It has met a floor or a ceiling, `fallen` below where it began the tick at speed `rise`.
    fn meet_level(&mut self, rise: f32, fallen: f32, heading: f32) {
        let speed = max(rise * rise + 2.0 * self.rig.gravity * fallen, 0.0).sqrt();
        let kind = if heading < 0.0 { ImpactKind::Landing } else { ImpactKind::Wall };
        self.reports.extend(self.body.motion.impact(self.body.actor, kind, speed));
    }

    /// It has met a wall, with these speeds along `axis` of its own and from a push.
    fn meet_side(&mut self, axis: Axis, heading: f32, own: f32, pushed: f32) {
        let motion = &self.body.motion;
        let is_leaning = motion.dash.is_none()
            && pushed * heading <= 0.0
            && axis.of(motion.velocity) * heading <= 0.0;
        let speed = if is_leaning { 0.0 } else { (own + pushed) * heading };
        self.reports.extend(motion.impact(self.body.actor, ImpactKind::Wall, speed));
    }

    /// Ends a dash that has met a wall head on, and says so. One that glances off it slides on.
    fn end_dash_at(&mut self, axis: Axis, heading: f32) -> bool {
        let stopped = self.body.motion.dash.take_if(|dash| {
            let (into, speed) = (axis.of(dash.velocity) * heading, dash.velocity.length());
            dash.velocity = axis.with(dash.velocity, min(into, 0.0) * heading);
            into > 0.0 && into >= speed * HEAD_ON
        });
        self.reports.extend(stopped.map(|_| Report::DashStopped(self.body.actor)));
        stopped.is_some()
    }
}

/// The speed of a body that slows evenly from `before` to `after`, with a share of its way `left`.
fn slowed(before: f32, after: f32, left: f32) -> f32 {
    (after * after + (before * before - after * after) * left).sqrt().copysign(before)
}
