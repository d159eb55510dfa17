//! The bodies of the targets in `fuzz/`, where the workspace's lints and tests reach them.
//!
//! An input is not a file but a recipe for one: which of the repository's packs to start from, and
//! a list of edits. So an empty corpus is already seeded, and most inputs get past the parser.
//!
//! Each target panics on a fault, and otherwise says whether what it made was accepted.

mod edits;
mod fight;
mod reading;
mod seeds;
mod storm;
mod targets;

pub use targets::{
    aftermath, arena, client, formula, pack, record, replay, replica, server, world,
};

#[cfg(test)]
mod tests;
