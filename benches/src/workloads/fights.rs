//! Whole ticks of the shipped packs on the arena. Times are per tick, and growth is per fighter.

use harness::{Contender, Contest};
use scenes::{Horde, Raid};

use super::{Measured, counted};

const TICKS: usize = 120;
const ROLLED_BACK: usize = 8;

fn ticking<S: 'static>(scene: S, tick: fn(&mut S) -> usize) -> Measured {
    let round = move |scene: &mut S| {
        assert!((0..TICKS).map(|_| tick(scene)).sum::<usize>() > TICKS, "the fight has died down")
    };
    Contest::alone(TICKS, Contender::new(scene, round, |_| Vec::new())).run()
}

/// The times of `large`, which is ten times the size of `small`.
fn scaled(small: Measured, large: Measured) -> Measured {
    let (small, large) = (small?, large?);
    let growth = large.growth(&small).map(|growth| growth / 10.0);
    Ok(large.with("growth_per_fighter", growth))
}

pub(super) fn raid() -> Measured {
    let times = scaled(ticking(Raid::new(100), Raid::tick), ticking(Raid::new(1000), Raid::tick))?;
    Ok(times.with("allocations_per_tick", counted("allocations-in-a-tick", 1000)))
}

pub(super) fn horde() -> Measured {
    scaled(ticking(Horde::new(200), Horde::tick), ticking(Horde::new(2000), Horde::tick))
}

/// Restores the raid of 1,000, and plays eight ticks again with a snapshot after each.
pub(super) fn rollback() -> Measured {
    let raid = Raid::new(1000);
    let (start, mut latest) = (raid.snapshot(), raid.snapshot());
    let round = move |raid: &mut Raid| {
        raid.restore(&start);
        for _ in 0..ROLLED_BACK {
            raid.tick();
            raid.snapshot_into(&mut latest);
        }
    };
    Contest::alone(1, Contender::new(raid, round, |_| Vec::new())).run()
}
