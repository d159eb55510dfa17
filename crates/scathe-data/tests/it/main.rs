//! Loads packs for a small made-up game, as its designers would write them.

mod diagnostics;
mod dialect;
mod extends;
mod game;
mod hash;
mod huge_input;
mod ids;
mod mangled_input;
mod packs;
mod patches;
mod saved_files;
mod syntax_errors;
