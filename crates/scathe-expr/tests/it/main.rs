//! Compiles and runs formulas for a small made-up game.

mod arithmetic;
mod chance;
mod curves;
mod diagnostics;
mod game;
mod limits;
mod notations;
mod queries;
mod reference;
