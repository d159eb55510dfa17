//! Splitting a study among processes, and putting it together again.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::tallies::Sums;
use super::{Design, MAX_RUNS, Plan, StudyError, Tallies};
use crate::Report;

/// Another release may play the same seed differently, so its shards do not mix with this one's.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The most missing shards that a message lists.
const LISTED: usize = 10;

/// One of several nearly equal shares of a study's runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slice {
    number: u64,
    of: u64,
    runs: u64,
}

impl Slice {
    /// Share `number`, counted from 1, `of` so many, of a study of `runs` in all.
    ///
    /// # Errors
    /// If there is no such share, or `of` or `runs` is 0 or above [`MAX_RUNS`].
    pub fn new(number: u64, of: u64, runs: u64) -> Result<Self, StudyError> {
        if ![of, runs].iter().all(|count| (1..=MAX_RUNS).contains(count)) {
            return Err(StudyError::new(format!("a study has 1 to {MAX_RUNS} runs and shards")));
        }
        if !(1..=of).contains(&number) {
            return Err(StudyError::new(format!("there is no shard {number}/{of}; count from 1")));
        }
        Ok(Self { number, of, runs })
    }

    /// The runs that it plays.
    pub fn runs(self) -> Range<u64> {
        self.runs * (self.number - 1) / self.of..self.runs * self.number / self.of
    }
}

/// What one [`Slice`] of a study gave, with all that is needed to report without the content.
#[derive(Debug)]
pub struct Shard(Contents);

#[derive(Debug, Serialize, Deserialize)]
struct Contents {
    slice: Slice,
    plan: Plan,
    sums: Sums,
}

#[derive(Serialize, Deserialize)]
struct Envelope<C> {
    scathe: String,
    checksum: String,
    shard: C,
}

impl Contents {
    fn checksum(&self) -> String {
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(to_json(self).as_bytes()))
    }

    /// What shows that `other` is of another study. Paths may differ, as machines' folders do.
    fn mismatch(&self, other: &Self) -> Option<&'static str> {
        let hashes =
            |it: &Self| it.plan.variants.iter().map(|it| it.about.hash).collect::<Vec<_>>();
        let checks = [
            (self.slice.of == other.slice.of, "the number of shards"),
            (self.slice.runs == other.slice.runs, "the number of runs"),
            (self.plan.first_seed == other.plan.first_seed, "the first seed"),
            (self.plan.design == other.plan.design, "the command"),
            (self.plan.varied() == other.plan.varied(), "the stats or values that they try"),
            (hashes(self) == hashes(other), "the scenario or its content"),
            (self.plan.focus == other.plan.focus, "the measures asked for"),
        ];
        checks.into_iter().find_map(|(agrees, what)| (!agrees).then_some(what))
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a shard's maps have text or numbers for keys")
}

impl Shard {
    pub(super) fn new(slice: Slice, plan: Plan, Tallies(sums): Tallies) -> Self {
        Self(Contents { slice, plan, sums })
    }

    /// One line of JSON, whose layout is for [`Shard::decode`] alone.
    pub fn encode(&self) -> String {
        to_json(&Envelope { scathe: VERSION.into(), checksum: self.0.checksum(), shard: &self.0 })
    }

    /// Reads what [`Shard::encode`] wrote.
    ///
    /// # Errors
    /// If it is no shard, is from another release, or was cut short or changed.
    pub fn decode(text: &str) -> Result<Self, StudyError> {
        let broken = |error| StudyError::new(format!("it is not a whole shard: {error}"));
        let Envelope::<serde::de::IgnoredAny> { scathe, .. } =
            serde_json::from_str(text).map_err(broken)?;
        if scathe != VERSION {
            return Err(StudyError::new(format!("it is from Scathe {scathe}, not {VERSION}")));
        }
        let Envelope::<Contents> { checksum, shard, .. } =
            serde_json::from_str(text).map_err(broken)?;
        let Slice { number, of, runs } = shard.slice;
        let fewest = if shard.plan.design == Design::Compare { 2 } else { 1 };
        if checksum != shard.checksum() || shard.plan.variants.len() < fewest {
            return Err(StudyError::new("it was changed after it was written"));
        }
        Slice::new(number, of, runs).map(|_| Self(shard))
    }

    /// The report that one process would have given. Shards may come in any order, and only one
    /// is held at a time.
    ///
    /// # Errors
    /// If a shard is missing, repeated, or of another study.
    pub fn merge(shards: impl IntoIterator<Item = Self>) -> Result<Report, StudyError> {
        let (mut first, mut numbers, mut all) = (None::<Contents>, Vec::new(), Tallies::new());
        for Self(mut shard) in shards {
            let (slice, tallies) = (shard.slice, Tallies(std::mem::take(&mut shard.sums)));
            let Slice { number, of, .. } = slice;
            if let Some(first) = &first
                && let Some(what) = first.mismatch(&shard)
            {
                let first = format!("{}/{}", first.slice.number, first.slice.of);
                return Err(StudyError::new(format!(
                    "shards {first} and {number}/{of} are of different jobs: they differ in {what}"
                )));
            }
            if tallies.runs() != slice.runs().end - slice.runs().start {
                return Err(StudyError::new(format!("shard {number}/{of} lacks some runs")));
            }
            all.absorb(tallies);
            numbers.push(number);
            first = first.filter(|first| first.slice.number < number).or(Some(shard));
        }
        let first = first.ok_or_else(|| StudyError::new("there are no shards"))?;
        check_each_once(numbers, first.slice.of)?;
        Ok(Report::new(first.plan, all))
    }
}

fn check_each_once(mut numbers: Vec<u64>, of: u64) -> Result<(), StudyError> {
    numbers.sort_unstable();
    if let Some(pair) = numbers.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(StudyError::new(format!("shard {}/{of} is given twice", pair[0])));
    }
    let missing = (1..=of).filter(|number| numbers.binary_search(number).is_err());
    let listed: Vec<_> = missing.take(LISTED).map(|number| format!("{number}/{of}")).collect();
    match of - numbers.len() as u64 {
        0 => Ok(()),
        1 => Err(StudyError::new(format!("shard {} is missing", listed[0]))),
        count => {
            let more = if count > LISTED as u64 { ", …" } else { "" };
            Err(StudyError::new(format!("{count} shards are missing: {}{more}", listed.join(", "))))
        }
    }
}
