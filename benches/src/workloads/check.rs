//! Loads and checks 10,000 definitions, as `scathe check` does. Growth is from 1,000.

use harness::{Contender, Contest};
use scathe_core::{Pack, Rules};
use scenes::definitions;

use super::{Measured, counted};

pub(super) fn measure() -> Measured {
    let (small, large) = (checking(1000)?, checking(10_000)?);
    let memory = counted("bytes-to-check", 10_000).zip(counted("bytes-to-check", 1000));
    let growth = large.growth(&small);
    Ok(large
        .with("growth", growth)
        .with("growth_of_memory", memory.map(|(large, small)| large / small)))
}

fn checking(count: usize) -> Measured {
    let round = |pack: &mut Pack| {
        drop(Rules::from_packs([pack.clone()]).unwrap_or_else(|faults| panic!("{faults}")))
    };
    Contest::alone(1, Contender::new(definitions(count), round, |_| Vec::new())).run()
}
