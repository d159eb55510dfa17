//! Tests of the core through its public interface.

mod content_faults;
mod deeds;
mod generated;
mod keeping;
mod limits;
mod promises;
mod soak;
