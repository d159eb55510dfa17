//! Every actor has four one-hour buffs and an effect that damages it on every tick. The peer and
//! the floor only subtract from health. Times are per tick.

use super::{ACTORS, Measured};
use crate::crowd::{AN_HOUR, Crowd};

pub(super) fn measure() -> Measured {
    Crowd::new(ACTORS, AN_HOUR, Some(1)).contest().run()
}
