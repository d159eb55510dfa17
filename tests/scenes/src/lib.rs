//! Whole fights on the arena, and content of any size. None of them has a peer or a floor.

mod definitions;
mod horde;
mod raid;

pub use definitions::definitions;
pub use horde::Horde;
pub use raid::Raid;
use scathe_core::{Extensions, Rules};

fn shipped(pack: &str) -> Rules {
    let folder = format!("{}/../../packs/{pack}", env!("CARGO_MANIFEST_DIR"));
    Rules::load_with([folder], &scathe_arena::extend(Extensions::new()))
        .unwrap_or_else(|faults| panic!("{faults}"))
}
