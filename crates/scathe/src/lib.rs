//! The combat rules of a game, written as data. This is the one crate that a game depends on.
//!
//! [`Rules`] are loaded from packs of RON, and a [`World`] runs them.
//!
//! ```
//! use scathe::{Hit, Pack, Rules, World};
//!
//! let pack = Pack::new("duel")
//!     .with("pack.ron", r#"(id: "duel", version: "0.1.0", format: 1)"#)
//!     .with("data/damage_types/cut.ron", r#"(id: "duel:cut")"#)
//!     .with("data/archetypes/boar.ron", r#"(id: "duel:boar", stats: {"core:max_health": 30})"#);
//! let rules = Rules::from_packs([pack])?;
//!
//! let mut world = World::new(&rules, 7);
//! let boar = world.spawn(rules.id("duel:boar")?, &())?;
//! assert!(world.hit(Hit::new(boar, rules.id("duel:cut")?, 30.0), &())?.killed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `fs` (default) | Loading packs from folders |
//! | `arena` | `arena`, a headless host with bodies, walls and animation |
//! | `aftermath` | `aftermath`: wounds, witnesses, blame and revenge, in game minutes |
//! | `lab` | `lab`, which plays scenarios on the arena |
//! | `net` | `net`, a server and clients that predict, which also builds for a browser |
//! | `udp` | `net::udp`, their sockets |

#[cfg(feature = "aftermath")]
pub use scathe_aftermath as aftermath;
#[cfg(feature = "arena")]
pub use scathe_arena as arena;
pub use scathe_core::*;
#[cfg(feature = "lab")]
pub use scathe_lab as lab;
#[cfg(feature = "net")]
pub use scathe_net as net;
