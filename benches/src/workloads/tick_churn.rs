//! Every actor has four buffs and a once-a-second damage effect. Each lasts 5 to 15 seconds and is
//! reapplied when it expires. Times are per tick.

use super::{ACTORS, Measured};
use crate::crowd::{Crowd, SECOND};

pub(super) fn measure() -> Measured {
    Crowd::new(ACTORS, 5..=15, Some(SECOND)).contest().run()
}
