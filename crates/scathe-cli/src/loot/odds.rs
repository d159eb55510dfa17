//! Counting what many rolls give.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use scathe::{ItemStack, LootRoll, Refusal, World};

/// What one roll of a table gives of one item.
pub(super) struct Odds {
    /// The chance of any at all.
    pub chance: Estimate,
    pub mean: Estimate,
}

/// A mean, and its standard error.
pub(super) struct Estimate {
    pub value: f64,
    pub error: f64,
}

/// Whole numbers, so that a count that never varies has an error of exactly 0.
#[derive(Default)]
struct Tally {
    rolls_with_any: u32,
    sum: u128,
    squares: u128,
}

/// The odds of each item that came up, by key.
pub(super) fn measure<'w>(
    world: &'w World,
    roll: &LootRoll,
    rolls: NonZeroU32,
) -> Result<BTreeMap<&'w str, Odds>, Refusal> {
    let mut tallies = BTreeMap::<_, Tally>::new();
    for seed in 0..rolls.get() {
        let mut stacks = world.roll(&roll.clone().with_seed(seed.into()), &())?;
        stacks.sort_unstable_by_key(ItemStack::item);
        for alike in stacks.chunk_by(|a, b| a.item() == b.item()) {
            let count: u128 = alike.iter().map(|stack| u128::from(stack.count())).sum();
            let tally = tallies.entry(alike[0].item()).or_default();
            tally.rolls_with_any += 1;
            tally.sum += count;
            tally.squares = tally.squares.saturating_add(count * count);
        }
    }
    let odds = |(item, tally): (_, Tally)| {
        let any = tally.rolls_with_any.into();
        let (chance, mean) = (estimate(any, any, rolls), estimate(tally.sum, tally.squares, rolls));
        (world.rules().key(item).unwrap_or_default(), Odds { chance, mean })
    };
    Ok(tallies.into_iter().map(odds).collect())
}

fn estimate(sum: u128, squares: u128, samples: NonZeroU32) -> Estimate {
    let samples = f64::from(samples.get());
    let value = sum as f64 / samples;
    let variance = squares as f64 / samples - value * value;
    Estimate { value, error: if variance > 0.0 { (variance / samples).sqrt() } else { 0.0 } }
}
