//! Every actor has four one-hour buffs and an effect that damages it on every tick. The peer and
//! the floor only subtract from health. Times are per tick.

use super::{ACTORS, Measured};
use crate::crowd::{AN_HOUR, Crowd};

pub(super) fn measure() -> Measured {
    let times = Crowd::new(ACTORS, AN_HOUR, Some(1)).contest().run()?;
    let each = times.ours.map(|tick| tick / ACTORS as f64);
    Ok(times.with("ns_per_victim", each))
}
