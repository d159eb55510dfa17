//! The Rust in the README, run from the root of the repository as a reader would run it.
//!
//! ```
//! # std::env::set_current_dir("../..")?;
//! use scathe::{Hit, Rules, World};
//!
//! let rules = Rules::load(["packs/duel"])?;
//! let mut world = World::new(&rules, 7);
//! let host = (); // A game with space implements `Host`.
//! let knight = world.spawn(rules.id("duel:knight")?, &host)?;
//! let boar = world.spawn(rules.id("duel:boar")?, &host)?;
//!
//! let report = world.hit(Hit::new(boar, rules.id("duel:cut")?, 12.0).by(knight), &host)?;
//! println!("the boar lost {}", report.health_lost);
//!
//! let mut events = Vec::new();
//! world.step(&host);
//! world.take_events(&mut events);
//! # assert!(report.health_lost > 0.0 && !events.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
