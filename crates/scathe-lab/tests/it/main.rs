//! Tests of the scenario runner.

mod expectations;
mod fighters;
mod hud;
mod log;
mod reading;
mod steps;
mod studies;
mod village;
mod yard;
