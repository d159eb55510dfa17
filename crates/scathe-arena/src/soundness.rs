//! Whether what was read from a save or a network is such as an arena could have left.
//!
//! A checksum does not show that it is, and geometry on numbers that are not could run for ever.

use scathe_core::{LoadError, Vec3};

use crate::TOP_SPEED;
use crate::arena::{State, within_extent};
use crate::bodies::Stance;
use crate::motion::Motion;
use crate::walls::{Wall, Walls};

pub(crate) fn require(is_sound: bool) -> Result<(), LoadError> {
    is_sound.then_some(()).ok_or(LoadError::Damaged)
}

impl State {
    pub(crate) fn is_sound(&self) -> bool {
        self.bodies.is_sound()
            && self.walls.is_sound()
            && self.answers.facts.iter().all(|(_, value)| value.is_finite())
    }
}

impl Stance {
    pub(crate) fn is_sound(&self) -> bool {
        within_extent(self.feet) && is_bounded(self.aim)
    }
}

impl Motion {
    pub(crate) fn is_sound(&self) -> bool {
        let dash = self.dash.map(|dash| dash.velocity);
        let turn = self.turn.map(|turn| turn.to * turn.degrees_a_second.signum());
        let vectors = [self.walk, self.momentum, self.velocity, self.travel];
        vectors.into_iter().chain(dash).chain(turn).all(is_bounded)
    }
}

impl Walls {
    pub(crate) fn is_sound(&self) -> bool {
        self.slots().filter_map(|slot| self.at(slot)).all(|Wall { block, velocity, .. }| {
            let size = block.max - block.min;
            [block.min, block.max].into_iter().all(within_extent)
                && [size.x, size.y, size.z].iter().all(|&side| side > 0.0)
                && is_bounded(velocity)
        })
    }
}

/// A body that dashes, is thrown and falls at once goes faster than any one of those.
fn is_bounded(velocity: Vec3) -> bool {
    velocity.length() <= 4.0 * TOP_SPEED
}
