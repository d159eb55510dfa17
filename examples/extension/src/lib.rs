//! Threat and taunts, added to Scathe through its public interface alone.
//!
//! A monster keeps a [`ThreatTable`] of who has angered it, and attacks whoever is on top. The
//! pack beside this crate shows each addition in use.

mod action;
mod element;
mod part;
mod query;
mod selector;
mod stage;
mod table;
mod trigger;

use scathe::Extensions;

pub use table::ThreatTable;

/// Adds threat to `extensions`.
#[must_use]
pub fn extend(extensions: Extensions) -> Extensions {
    extensions
        .state::<ThreatTable>("threat:table")
        .state::<part::Loan>("threat:loan")
        .state::<element::Raised>("threat:raised")
        .action::<action::Add>("threat:add")
        .query::<query::Of>("threat:of")
        .element::<element::Goad>("threat:goad")
        .part::<part::Taunt>("threat:taunt")
        .stage::<stage::Record>("threat:record")
        .trigger::<trigger::HitByRival>("threat:hit_by_rival")
        .selector::<selector::Top>("threat:top")
}
