//! The walls and the ground: what stops lines and bodies.

use scathe_core::{Vec3, math};
use serde::{Deserialize, Serialize};

use crate::geometry::{Axis, Block, Grid, Meeting, SKIN};
use crate::rigs::RigDef;
use crate::snapshot::clone_in_place;

/// A wall. It stays valid across saves. Once its wall is removed, it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WallId {
    slot: u32,
    serial: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Wall {
    pub id: WallId,
    pub block: Block,
    pub velocity: Vec3,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Walls {
    slots: Vec<Option<Wall>>,
    added: u64,
    #[serde(skip)]
    grid: Grid,
}

clone_in_place!(Walls { slots, added, grid });

impl Walls {
    pub(crate) fn add(&mut self, block: Block) -> WallId {
        let slot = self.slots.iter().position(Option::is_none).unwrap_or(self.slots.len());
        self.slots.resize(self.slots.len().max(slot + 1), None);
        self.added = self.added.wrapping_add(1);
        let id = WallId { slot: slot as u32, serial: self.added };
        self.put(slot, Wall { id, block, velocity: Vec3::ZERO });
        id
    }

    pub(crate) fn remove(&mut self, id: WallId) {
        if let Some(slot) = self.slot_of(id) {
            self.slots[slot] = None;
            self.grid.remove(slot);
        }
    }

    pub(crate) fn slot_of(&self, id: WallId) -> Option<usize> {
        let slot = id.slot as usize;
        self.at(slot).filter(|wall| wall.id == id).map(|_| slot)
    }

    pub(crate) fn slots(&self) -> std::ops::Range<usize> {
        0..self.slots.len()
    }

    pub(crate) fn at(&self, slot: usize) -> Option<Wall> {
        *self.slots.get(slot)?
    }

    pub(crate) fn put(&mut self, slot: usize, wall: Wall) {
        self.grid.put(slot, wall.block.centre(), wall.block.girth());
        self.slots[slot] = Some(wall);
    }

    /// Builds the index, which a save leaves out.
    pub(crate) fn reindex(&mut self) {
        for slot in self.slots() {
            if let Some(wall) = self.at(slot) {
                self.put(slot, wall);
            }
        }
    }

    fn near(&self, from: Vec3, to: Vec3, margin: f32, mut visit: impl FnMut(&Wall)) {
        self.grid.near(from, to, margin, |slot| self.slots[slot].iter().for_each(&mut visit));
    }

    /// How far a line goes before a wall or the ground stops it, if that is within `length`.
    pub(crate) fn first_along(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<f32> {
        let ground = (direction.y < 0.0).then(|| math::max(origin.y / -direction.y, 0.0));
        let wall = self.wall_along(origin, direction, length);
        ground.filter(|ground| *ground <= length).into_iter().chain(wall).reduce(math::min)
    }

    /// Whether no wall is between two points. Either may be on a wall's surface.
    pub(crate) fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let length = from.distance(to) - SKIN;
        (to - from).normalized().and_then(|it| self.wall_along(from, it, length)).is_none()
    }

    fn wall_along(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<f32> {
        let mut first = None;
        self.near(origin, origin + direction * length, 0.0, |wall| {
            keep_least(&mut first, wall.block.entry(origin, direction).filter(|it| *it <= length));
        });
        first
    }

    /// The first face, of the ground or of any wall but `except`, that a moving body meets.
    pub(crate) fn first_met(
        &self,
        rig: &RigDef,
        feet: Vec3,
        travel: Vec3,
        except: Option<WallId>,
    ) -> Option<Meeting> {
        let mut first = (travel.y < 0.0 && feet.y + travel.y <= 0.0).then(|| {
            let share = math::max(feet.y / -travel.y, 0.0);
            Meeting { share, on_edge: false, axis: Axis::Y, face: 0.0 }
        });
        self.near(feet, feet + travel, rig.radius, |wall| {
            let meeting = wall.block.around(rig.radius, rig.height).meeting(feet, travel);
            keep_least(&mut first, meeting.filter(|_| Some(wall.id) != except));
        });
        first
    }

    /// Whether a body stands on the ground or on a wall.
    pub(crate) fn bear(&self, rig: &RigDef, feet: Vec3) -> bool {
        let mut is_borne = feet.y <= 0.0;
        if !is_borne {
            self.near(feet, feet, rig.radius, |wall| {
                is_borne |= wall.block.around(rig.radius, rig.height).bears(feet);
            });
        }
        is_borne
    }

    /// `feet` if a body fits there, or else the nearest place beside or on the wall in its way.
    pub(crate) fn room_near(&self, rig: &RigDef, feet: Vec3) -> Option<Vec3> {
        let Some(Block { min, max }) = self.around(rig, feet) else { return Some(feet) };
        let ways_out =
            [(Axis::X, min), (Axis::X, max), (Axis::Z, min), (Axis::Z, max), (Axis::Y, max)];
        (ways_out.into_iter().map(|(axis, corner)| axis.with(feet, axis.of(corner))))
            .filter(|&place| self.around(rig, place).is_none())
            .min_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet)))
    }

    /// The space that the first wall which a body is inside denies it.
    fn around(&self, rig: &RigDef, feet: Vec3) -> Option<Block> {
        let (mut first, denied) = (None, |wall: &Wall| wall.block.around(rig.radius, rig.height));
        self.near(feet, feet, rig.radius, |wall| {
            keep_least(&mut first, denied(wall).holds(feet).then_some(wall.id));
        });
        self.at(self.slot_of(first?)?).as_ref().map(denied)
    }
}

/// The least is the same in whatever order the index gives them.
fn keep_least<T: PartialOrd>(least: &mut Option<T>, next: Option<T>) {
    if next.is_some() && (least.is_none() || next < *least) {
        *least = next;
    }
}
