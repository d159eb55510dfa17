//! Keeping a world's state outside it: hashes, snapshots, saves, replays and replicas.
//!
//! All but snapshots see the state as named [`Column`]s of bytes, one cell for each actor.

mod column;
mod difference;
mod finite;
mod format;
mod image;
mod recording;
mod refit;
mod replay;
mod replica;
mod save;
mod snapshot;
mod soundness;
mod tape;

pub(crate) use column::{Column, append, describe};
pub use difference::Difference;
pub(crate) use finite::is_finite;
pub use format::{LoadError, SaveFormat};
pub use recording::Detail;
pub(crate) use recording::Recorder;
pub use replay::{Divergence, Playback, Replay, ReplayError};
pub use replica::{ActorView, Sight};
pub use save::SAVE_FORMAT;
pub use snapshot::Snapshot;
