//! The values of one measure over many runs, in bounded space and with no rounding.
//!
//! Floats do not add associatively, so a running sum would depend on which thread played which
//! run. Here the high bits of a value pick a bucket. Inside one, floats are evenly spaced, so the
//! low bits are a whole number of steps, and whole numbers add up the same in any order.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How wide buckets are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Grain {
    /// A thousandth of their values, which is enough for quantiles and charts.
    Fine,
    /// A power of two. The mean and the deviation are just as exact.
    Coarse,
}

impl Grain {
    fn low_bits(self) -> u32 {
        match self {
            Self::Fine => 13,
            Self::Coarse => f32::MANTISSA_DIGITS - 1,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    grain: Grain,
    /// In order of value: by their high bits, which are inverted for negative values.
    buckets: BTreeMap<i32, Bucket>,
    pub least: Extreme,
    pub most: Extreme,
}

/// How many values there are, the sum of their steps, and the sum of those steps' squares.
///
/// [`MAX_RUNS`](super::MAX_RUNS) values cannot overflow them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Bucket(u64, u64, u128);

/// A value, and the first run that gave it. A 0 that stands for runs which gave nothing has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Extreme {
    pub value: f32,
    pub run: Option<u64>,
}

/// The values of one bucket.
struct Group {
    count: f64,
    mean: f64,
    /// The sum of their squared distances from that mean.
    scatter: f64,
}

impl Bucket {
    fn absorb(&mut self, Self(count, steps, squares): Self) {
        // Only a forged shard could saturate.
        *self = Self(
            self.0.saturating_add(count),
            self.1.saturating_add(steps),
            self.2.saturating_add(squares),
        );
    }
}

impl Tally {
    pub(super) fn new(grain: Grain) -> Self {
        let nothing = |value| Extreme { value, run: None };
        Self { grain, buckets: BTreeMap::new(), least: nothing(f32::MAX), most: nothing(f32::MIN) }
    }

    pub(super) fn add(&mut self, value: f32, run: u64) {
        let (bits, low_bits) = (value.abs().to_bits(), self.grain.low_bits());
        let (high, steps) = ((bits >> low_bits) as i32, u64::from(bits & ((1 << low_bits) - 1)));
        let bucket = self.buckets.entry(if value < 0.0 { !high } else { high }).or_default();
        bucket.absorb(Bucket(1, steps, u128::from(steps * steps)));
        // Adding 0 turns -0 into 0.
        self.widen(Extreme { value: value + 0.0, run: Some(run) });
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        for (&high, &bucket) in &other.buckets {
            self.buckets.entry(high).or_default().absorb(bucket);
        }
        self.widen(other.least);
        self.widen(other.most);
    }

    fn widen(&mut self, new: Extreme) {
        let is_earlier = |old: Extreme| new.run.unwrap_or(u64::MAX) < old.run.unwrap_or(u64::MAX);
        let wins_tie = |old: Extreme| new.value == old.value && is_earlier(old);
        if new.value < self.least.value || wins_tie(self.least) {
            self.least = new;
        }
        if new.value > self.most.value || wins_tie(self.most) {
            self.most = new;
        }
    }

    /// Adds zeros until it has `runs` values.
    pub(super) fn pad_to(&mut self, runs: u64) {
        let missing = runs.saturating_sub(self.count());
        if missing > 0 {
            self.buckets.entry(0).or_default().absorb(Bucket(missing, 0, 0));
            self.widen(Extreme { value: 0.0, run: None });
        }
    }

    pub(crate) fn count(&self) -> u64 {
        self.buckets.values().fold(0, |count, bucket| count.saturating_add(bucket.0))
    }

    pub(crate) fn is_all_zero(&self) -> bool {
        self.is_constant() && self.most.value == 0.0
    }

    fn is_constant(&self) -> bool {
        self.least.value == self.most.value
    }

    fn groups(&self) -> impl Iterator<Item = Group> {
        self.buckets.iter().map(|(&high, &Bucket(count, steps, squares))| {
            let (sign, high) = if high < 0 { (-1.0, !high) } else { (1.0, high) };
            let bits = (high as u32) << self.grain.low_bits();
            let start = f64::from(f32::from_bits(bits));
            let step = f64::from(f32::from_bits(bits | 1)) - start;
            let spread =
                squares.saturating_mul(count.into()).saturating_sub(u128::from(steps).pow(2));
            let count = count as f64;
            let mean = sign * (start + step * steps as f64 / count);
            Group { count, mean, scatter: step * step * spread as f64 / count }
        })
    }

    pub(crate) fn mean(&self) -> f64 {
        self.groups().map(|group| group.count * group.mean).sum::<f64>() / self.count() as f64
    }

    /// The sample's standard deviation, which one value does not have.
    pub(crate) fn deviation(&self) -> Option<f64> {
        let (mean, freedom) = (self.mean(), self.count().checked_sub(1).filter(|&it| it > 0)?);
        let scatter = |it: Group| it.scatter + it.count * (it.mean - mean) * (it.mean - mean);
        let variance = self.groups().map(scatter).sum::<f64>() / freedom as f64;
        Some(if self.is_constant() { 0.0 } else { variance.sqrt() })
    }

    /// Values in ascending order, each with how many runs came within a thousandth of it.
    pub(crate) fn distribution(&self) -> Option<impl Iterator<Item = (f64, f64)>> {
        (self.grain == Grain::Fine).then(|| self.groups().map(|group| (group.mean, group.count)))
    }

    /// The least value that `share` of the runs do not exceed.
    pub(crate) fn quantile(&self, share: f64) -> Option<f64> {
        let mut left = share * self.count() as f64;
        self.distribution()?.find_map(|(value, count)| {
            left -= count;
            (left <= 0.0).then_some(value)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(grain: Grain, runs: impl Iterator<Item = (usize, f32)>) -> Tally {
        let mut tally = Tally::new(grain);
        runs.for_each(|(run, value)| tally.add(value, run as u64));
        tally
    }

    /// Values of both signs and many sizes, whose sum as floats depends on their order.
    fn awkward(seed: u64) -> Vec<f32> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut value = || (random.f32() - 0.3) * libm::exp10f(random.i8(-6..9).into());
        (0..500).map(|_| value()).chain([0.0, -0.0]).collect()
    }

    #[test]
    fn any_split_in_any_order_gives_the_same_tally() {
        for (seed, grain) in (0..20).zip([Grain::Fine, Grain::Coarse].into_iter().cycle()) {
            let mut runs: Vec<_> = awkward(seed).into_iter().enumerate().collect();
            let whole = tally(grain, runs.iter().copied());
            fastrand::Rng::with_seed(seed).shuffle(&mut runs);
            let mut pieced = Tally::new(grain);
            for piece in runs.chunks(1 + 7 * seed as usize) {
                pieced.absorb(&tally(grain, piece.iter().copied()));
            }
            assert_eq!(pieced, whole);
        }
    }

    #[test]
    fn the_mean_and_deviation_are_those_of_the_values() {
        let close_together = (0..100).map(|it| 1e6 + it as f32 / 16.0).collect();
        for values in [awkward(1), awkward(2), close_together] {
            let wide = || values.iter().map(|&it| f64::from(it));
            let count = values.len() as f64;
            let mean = wide().sum::<f64>() / count;
            let variance = wide().map(|it| (it - mean) * (it - mean)).sum::<f64>() / (count - 1.0);
            for grain in [Grain::Fine, Grain::Coarse] {
                let tally = tally(grain, values.iter().copied().enumerate());
                assert!((tally.mean() / mean - 1.0).abs() < 1e-12);
                assert!((tally.deviation().unwrap() / variance.sqrt() - 1.0).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn a_quantile_is_within_a_thousandth() {
        let tally = tally(Grain::Fine, (1..=10_000).map(|it| (it, it as f32)));
        for share in [0.05, 0.5, 0.95] {
            assert!((tally.quantile(share).unwrap() / (share * 1e4) - 1.0).abs() < 1e-3);
        }
    }

    #[test]
    fn space_is_bounded_by_the_range_and_not_by_the_count() {
        let mut random = fastrand::Rng::with_seed(1);
        let tally = tally(Grain::Fine, (0..100_000).map(|run| (run, 16.0 + 15.0 * random.f32())));
        assert!(tally.buckets.len() <= 1024);
    }

    #[test]
    fn an_extreme_names_the_first_run_that_gave_it() {
        let tally = tally(Grain::Coarse, [(3, 5.0), (2, 1.0), (1, 5.0), (4, 1.0)].into_iter());
        assert_eq!((tally.least.run, tally.most.run), (Some(2), Some(1)));
    }
}
