//! One function for each target.

mod content;
mod network;
mod saves;
mod village;

pub use content::{formula, pack};
pub use network::{client, replica, server};
pub use saves::{arena, record, replay, world};
pub use village::aftermath;
