//! Scathe as a JavaScript package. `cargo xtask wasm` builds it, and `docs/javascript.md` is its guide.
//!
//! Values cross as JSON, with content ids as keys. Their TypeScript types are derived from the Rust
//! ones when the package is built, so the doc comments here are what a JavaScript user reads.

mod actor;
mod command;
mod faults;
mod json;
mod packs;
mod rules;
mod scenario;
mod schema;
mod session;
mod space;
mod ts;
mod village;
mod world;

pub use rules::{Rules, check};
pub use session::Session;
pub use world::{World, value_in};
