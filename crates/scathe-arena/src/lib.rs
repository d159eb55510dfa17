//! A working [`Host`](scathe_core::Host) with no engine behind it: bodies, walls and animation.
//!
//! Lengths are in metres, y is up, the ground is at y = 0, and a body's position is its feet.
//! Equal calls give equal bits on every machine.
//!
//! ```
//! use scathe_arena::Arena;
//! use scathe_core::{Extensions, Host, Pack, Rules, Vec3, World};
//!
//! let pack = Pack::new("duel")
//!     .with("pack.ron", r#"(id: "duel", version: "0.1.0", format: 1)"#)
//!     .with("data/archetypes/boar.ron", r#"(id: "duel:boar")"#)
//!     .with("data/rigs/boar.ron", r#"(id: "duel:boar", archetypes: ["duel:boar"], radius: 0.5)"#);
//! let rules = Rules::from_packs_with([pack], &scathe_arena::extend(Extensions::new()))?;
//! let (mut world, mut arena) = (World::new(&rules, 7), Arena::new(&rules));
//!
//! let boar = world.spawn(rules.id("duel:boar")?, &arena)?;
//! arena.add_body(&world, boar, Vec3::ZERO, Vec3::FORWARD)?;
//! arena.add_wall(Vec3::new(-5.0, 0.0, 3.0), Vec3::new(5.0, 3.0, 4.0))?;
//! arena.walk(boar, Vec3::FORWARD * 4.0)?;
//! for _ in 0..rules.tick_rate() {
//!     arena.step(&mut world);
//! }
//! assert_eq!(arena.pose(boar, 0).map(|pose| pose.position.z), Some(2.5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod answers;
mod arena;
mod bodies;
mod error;
mod geometry;
mod host;
mod motion;
mod remote;
mod rigs;
mod save;
mod serve;
mod snapshot;
mod soundness;
mod volumes;
mod walls;

pub use arena::{Arena, EXTENT, TOP_SPEED};
pub use error::ArenaError;
pub use rigs::extend;
pub use snapshot::ArenaSnapshot;
pub use walls::WallId;
