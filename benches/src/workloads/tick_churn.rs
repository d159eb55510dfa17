//! Every actor has four buffs and a once-a-second damage effect. Each lasts 5 to 15 seconds and is
//! reapplied when it expires. Times are per tick.

use super::{ACTORS, Measured};
use crate::crowd::{Crowd, SECOND};

pub(super) fn measure() -> Measured {
    let crowd = |actors| Crowd::new(actors, 5..=15, Some(SECOND));
    let (usual, large) =
        (crowd(ACTORS).contest().run()?, crowd(ACTORS * 10).contest_with_floor().run()?);
    let (ours, floor) =
        (large.growth(&usual), large.floor.zip(usual.floor).map(|(large, usual)| large / usual));
    Ok(usual.with("growth_at_100000", ours).with("growth_of_the_floor", floor))
}
