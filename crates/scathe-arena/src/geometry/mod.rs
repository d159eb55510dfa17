//! Solids, and an index of what is near what. Nothing here knows of actors.

mod block;
mod capsule;
mod grid;

pub(crate) use block::{Axis, Block, Meeting, SKIN};
pub(crate) use capsule::Capsule;
pub(crate) use grid::Grid;
