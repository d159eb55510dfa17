//! The aftermath's rules, tested through its public interface.

mod blame;
mod bridge;
mod choosing;
mod content_faults;
mod courses;
mod fights;
mod fixtures;
mod harm;
mod hazards;
mod promises;
mod town;
