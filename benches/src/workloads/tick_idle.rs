//! Every actor has five one-hour buffs, so nothing happens. Times are per tick.

use super::{ACTORS, Measured};
use crate::crowd::{AN_HOUR, Crowd};

pub(super) fn measure() -> Measured {
    Crowd::new(ACTORS, AN_HOUR, None).contest().run()
}
