//! Walls that move: they carry what stands on them, shove what is in their way, and never yield.

use scathe_core::{ImpactKind, Vec3};

use super::{Report, Scratch, confined};
use crate::arena::{State, within_extent};
use crate::bodies::Body;
use crate::geometry::{Axis, SKIN};
use crate::rigs::{RigDef, Rigs};
use crate::walls::{Wall, Walls};

pub(super) fn move_walls(state: &mut State, rigs: &Rigs, seconds: f32, scratch: &mut Scratch) {
    let State { walls, bodies, .. } = state;
    for slot in walls.slots() {
        let Some(wall) = walls.at(slot).filter(|it| it.velocity != Vec3::ZERO) else { continue };
        let travel = wall.velocity * seconds;
        let block = wall.block.moved(travel);
        if !(within_extent(block.min) && within_extent(block.max)) {
            walls.put(slot, Wall { velocity: Vec3::ZERO, ..wall });
            continue;
        }
        walls.put(slot, Wall { block, ..wall });

        let way = [wall.block.centre(), block.centre()];
        bodies.near(way, block.girth(), 0, |body| scratch.nearby.push(body.actor.index()));
        scratch.nearby.sort_unstable();
        for slot in scratch.nearby.drain(..) {
            let Some(body) = bodies.at_mut(slot).filter(|it| !it.motion.is_carried) else {
                continue;
            };
            let shove = Shove { wall, travel, walls, rig: rigs.of(body.archetype) };
            if shove.apply(body, &mut scratch.reports) {
                scratch.shoved.push((slot, wall.id));
                bodies.settle(slot, rigs);
            }
        }
    }
}

struct Shove<'a> {
    /// The wall as it was before it moved.
    wall: Wall,
    travel: Vec3,
    walls: &'a Walls,
    rig: &'a RigDef,
}

impl Shove<'_> {
    /// Moves `body` if the wall bears it or meets it, and says whether it did.
    fn apply(&self, body: &mut Body, reports: &mut Vec<Report>) -> bool {
        let (feet, motion) = (body.stance.feet, &mut body.motion);
        let denied = self.wall.block.around(self.rig.radius, self.rig.height);
        // `ahead` is the sign of the way out of the face that touches the body.
        let (axis, ahead, travel) = if denied.bears(feet) && motion.momentum.y <= 0.0 {
            (Axis::Y, 1.0, self.travel)
        } else if let Some(meeting) = denied.meeting(feet, -self.travel) {
            let (axis, ahead) = (meeting.axis, meeting.axis.of(self.travel).signum());
            let closing = axis.of(self.wall.velocity - motion.velocity) * ahead;
            if motion.shoved_by != Some(self.wall.id) {
                reports.extend(motion.impact(body.actor, ImpactKind::Struck, closing));
            }
            if axis.of(motion.momentum) * ahead < 0.0 {
                motion.momentum = axis.with(motion.momentum, 0.0);
            }
            (axis, ahead, axis.with(Vec3::ZERO, meeting.face + axis.of(self.travel - feet)))
        } else {
            return false;
        };
        body.stance.feet = confined(self.slide(feet, travel));
        if axis.of(feet + travel - body.stance.feet) * ahead > SKIN {
            let speed = axis.of(self.wall.velocity).abs();
            let (actor, by) = (body.actor, body.motion.pusher);
            reports.push(Report::Impact { actor, kind: ImpactKind::Crush, speed, by });
        }
        true
    }

    /// Where a body ends that is moved by `travel`, along whatever else is in its way.
    fn slide(&self, mut feet: Vec3, mut travel: Vec3) -> Vec3 {
        while let Some(met) = self.walls.first_met(self.rig, feet, travel, Some(self.wall.id)) {
            feet = met.axis.with(feet + travel * met.share, met.face);
            travel = met.axis.with(travel * (1.0 - met.share), 0.0);
        }
        feet + travel
    }
}
