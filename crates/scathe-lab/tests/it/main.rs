//! Tests of the scenario runner.

mod expectations;
mod fighters;
mod hud;
mod keeping;
mod log;
mod reading;
mod steps;
mod studies;
mod village;
mod yard;
