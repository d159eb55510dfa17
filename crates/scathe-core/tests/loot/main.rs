//! The rules of loot that a scenario cannot state: odds, load checks, and what only Rust can read.

mod containers;
mod drops;
mod functions;
mod game;
mod loading;
mod odds;
mod purity;
mod variants;
