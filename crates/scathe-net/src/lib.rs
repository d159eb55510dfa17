//! An authoritative [`Server`], and [`Client`]s that predict their own player.
//!
//! Neither does I/O or reads a clock: each takes and gives datagrams. A [`Link`] carries them within
//! one process, as badly as it is told to, and the feature `udp` adds real sockets. The game owns
//! bodies, and lets them cross as a [`Stage`]. [`Feedback`] turns hits into what a HUD draws.
//!
//! ```
//! use std::time::Duration;
//!
//! use scathe_arena::Arena;
//! use scathe_core::{Pack, PlayerId, Rules, Spawn, Vec3, World};
//! use scathe_net::{ArenaStage, Client, Conditions, Limits, Link, Server, Steer, Visit};
//!
//! let pack = Pack::new("duel")
//!     .with("pack.ron", r#"(id: "duel", version: "0.1.0", format: 1)"#)
//!     .with("data/archetypes/knight.ron", r#"(id: "duel:knight")"#);
//! let rules = Rules::from_packs([pack])?;
//! let (mut world, mut stage) = (World::new(&rules, 7), ArenaStage::new(Arena::new(&rules)));
//! let mut server = Server::new(Limits::default());
//! let mut client = Client::new(&rules, ArenaStage::new(Arena::new(&rules)));
//! let mut link = Link::new(1, Conditions::new().latency(Duration::from_millis(80)).loss(0.1));
//!
//! let (player, tick) = (PlayerId(1), Duration::from_millis(50));
//! server.connect(player)?;
//! client.steer(Steer::new(Vec3::FORWARD, Vec3::FORWARD));
//! for _ in 0..60 {
//!     server.step(&mut world, &mut stage);
//!     for visit in server.take_visits() {
//!         if let Visit::Joined { player, .. } = visit {
//!             let knight = Spawn::new(rules.id("duel:knight")?).played_by(player).at(Vec3::ZERO);
//!             world.spawn_with(knight, stage.arena())?;
//!         }
//!     }
//!     link.carry(tick, &mut server, player, &mut client);
//!     client.update(tick);
//! }
//! let knight = client.actor().ok_or("not joined")?;
//! assert!(client.pose(knight).is_some_and(|pose| pose.position.z > 5.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "arena")]
mod arena;
#[cfg(feature = "arena")]
mod bot;
mod client;
mod feedback;
mod handshake;
mod link;
mod server;
mod stage;
mod timeline;
#[cfg(feature = "udp")]
pub mod udp;
mod wire;

#[cfg(feature = "arena")]
pub use arena::{ArenaStage, Steer};
#[cfg(feature = "arena")]
pub use bot::Bot;
pub use client::{Client, Fate, Notice, SendError, Status};
pub use feedback::{DamageNumber, Feedback, Feel, HitKind, Hurt, Marker, Timer};
pub use handshake::{Ending, Mismatch, PROTOCOL};
pub use link::{Conditions, Link};
pub use server::{Denied, Full, Limits, Permission, Server, Visit};
pub use stage::Stage;
pub use wire::Traffic;
