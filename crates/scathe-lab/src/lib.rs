//! Scenarios: scripted fights on the arena, which test content and print a combat log.
//! A [`Study`] plays one on many seeds, for balance.
//!
//! ```
//! use scathe_core::data::Source;
//! use scathe_core::{Pack, Rules};
//! use scathe_lab::Scenario;
//!
//! let pack = Pack::new("duel")
//!     .with("pack.ron", r#"(id: "duel", version: "0.1.0", format: 1)"#)
//!     .with("data/damage_types/cut.ron", r#"(id: "duel:cut")"#)
//!     .with("data/archetypes/boar.ron", r#"(id: "duel:boar", stats: {"core:armour": 25})"#);
//! let text = r#"Scenario(
//!     actors: [(name: "boar", archetype: "duel:boar")],
//!     script: [Hit("boar", ("duel:cut", 10)), ExpectHit(health_lost: 8)],
//! )"#;
//!
//! let scenario = Scenario::read(&Rules::from_packs([pack])?, &Source::new("cut.ron", text))?;
//! let run = scenario.run();
//! assert!(run.passed());
//! assert!(run.log().any(|line| line.text == "boar takes 8 cut (92/100)"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod check;
mod hints;
mod journal;
mod report;
mod run;
mod scenario;
pub mod village;
mod watch;

pub use batch::{Study, StudyError, Tallies, Trial};
pub use check::check;
pub use journal::{Happening, Line};
pub use report::Report;
pub use run::{Options, Run};
pub use scenario::Scenario;

// What only the `scathe` command and the JavaScript package need. Any release may change it.
#[doc(hidden)]
pub use {
    batch::{Draft, MAX_RUNS, MAX_VARIANTS, Shard, Slice},
    journal::Wording,
    run::{Director, Narration},
};
