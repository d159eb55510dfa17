//! Times contenders back to back on one thread, and checks that their results agree.
//!
//! This crate knows no workload and no peer, so its tests build in seconds.

mod contest;
mod report;

pub use contest::{Contender, Contest, Disagreement, Times};
pub use report::Report;
