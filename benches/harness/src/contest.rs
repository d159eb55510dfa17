//! Running one workload's contenders against each other.

use std::fmt;
use std::hint::black_box;
use std::time::Instant;

/// The best of this many rounds counts. An untimed round comes first, to grow the buffers.
const TIMED_ROUNDS: usize = 7;

/// One way to do a workload.
pub struct Contender<'a>(Box<dyn FnMut() -> Round + 'a>);

struct Round {
    nanoseconds: f64,
    results: Vec<f64>,
}

impl<'a> Contender<'a> {
    /// Only `round` is timed. After each, `results` says what the work came to.
    pub fn new<S: 'a>(
        mut state: S,
        mut round: impl FnMut(&mut S) + 'a,
        mut results: impl FnMut(&mut S) -> Vec<f64> + 'a,
    ) -> Self {
        Self(Box::new(move || {
            let start = Instant::now();
            round(black_box(&mut state));
            let nanoseconds = start.elapsed().as_secs_f64() * 1e9;
            Round { nanoseconds, results: results(&mut state) }
        }))
    }
}

/// The contenders of one workload.
#[must_use]
pub struct Contest<'a> {
    operations: usize,
    tolerance: f64,
    floor: Option<Contender<'a>>,
    ours: Option<Contender<'a>>,
    peer: Option<Contender<'a>>,
}

/// Nanoseconds per operation in each contender's best round.
#[derive(Clone, Debug, Default)]
pub struct Times {
    /// Scathe's.
    pub ours: Option<f64>,
    /// The other library's.
    pub peer: Option<f64>,
    /// The hard-coded rule's.
    pub floor: Option<f64>,
    pub(crate) figures: Vec<(&'static str, f64)>,
}

impl<'a> Contest<'a> {
    /// A contest whose rounds are `operations` long.
    ///
    /// The floor is the rule written out in plain Rust, so the others are checked against it.
    pub fn new(operations: usize, floor: Contender<'a>) -> Self {
        Self { operations, tolerance: 0.0, floor: Some(floor), ours: None, peer: None }
    }

    /// Scathe by itself, for work that nothing else does.
    pub fn alone(operations: usize, ours: Contender<'a>) -> Self {
        Self { operations, tolerance: 0.0, floor: None, ours: Some(ours), peer: None }
    }

    /// Enters Scathe.
    pub fn ours(self, ours: Contender<'a>) -> Self {
        Self { ours: Some(ours), ..self }
    }

    /// Enters another library.
    pub fn peer(self, peer: Contender<'a>) -> Self {
        Self { peer: Some(peer), ..self }
    }

    /// Lets a result be off by `tolerance` × max(1, |the floor's|). Otherwise it must be equal.
    pub fn within(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Runs the rounds. Contenders take turns, so that a busy moment slows them all alike.
    pub fn run(mut self) -> Result<Times, Disagreement> {
        let mut best = self.round(0).and_then(|_| self.round(1))?;
        for round in 2..=TIMED_ROUNDS {
            best = best.or_faster(self.round(round)?);
        }
        Ok(best)
    }

    fn round(&mut self, round: usize) -> Result<Times, Disagreement> {
        let [ours, peer, floor] =
            [&mut self.ours, &mut self.peer, &mut self.floor].map(|c| c.as_mut().map(|c| c.0()));
        for (contender, theirs) in [("ours", &ours), ("the peer", &peer)] {
            let (Some(theirs), Some(floor)) = (theirs, &floor) else { continue };
            if let Some(difference) = difference(&theirs.results, &floor.results, self.tolerance) {
                return Err(Disagreement { contender, round, difference });
            }
        }
        let each = |round: Round| round.nanoseconds / self.operations as f64;
        Ok(Times {
            ours: ours.map(each),
            peer: peer.map(each),
            floor: floor.map(each),
            figures: Vec::new(),
        })
    }
}

impl Times {
    /// Adds something else that the workload found.
    #[must_use]
    pub fn with(mut self, figure: &'static str, value: Option<f64>) -> Self {
        self.figures.extend(value.map(|value| (figure, value)));
        self
    }

    /// How many times as long Scathe takes here as in `other`.
    pub fn growth(&self, other: &Self) -> Option<f64> {
        Some(self.ours? / other.ours?)
    }

    fn or_faster(self, other: Self) -> Self {
        let least = |a: Option<f64>, b| a.zip(b).map(|(a, b)| a.min(b));
        Self {
            ours: least(self.ours, other.ours),
            peer: least(self.peer, other.peer),
            floor: least(self.floor, other.floor),
            ..self
        }
    }
}

fn difference(found: &[f64], expected: &[f64], tolerance: f64) -> Option<String> {
    if found.len() != expected.len() {
        return Some(format!("it has {} results, not {}", found.len(), expected.len()));
    }
    let agrees =
        |at: &usize| (found[*at] - expected[*at]).abs() <= tolerance * expected[*at].abs().max(1.0);
    let at = (0..found.len()).find(|at| !agrees(at))?;
    Some(format!("result {at} is {}, not {}", found[at], expected[at]))
}

/// A contender did not do the same work as the floor, so its time means nothing.
#[derive(Debug)]
pub struct Disagreement {
    contender: &'static str,
    round: usize,
    difference: String,
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { contender, round, difference } = self;
        write!(f, "{contender} disagrees with the floor in round {round}: {difference}")
    }
}

impl std::error::Error for Disagreement {}

#[cfg(test)]
mod tests {
    use super::*;

    fn giving(results: &[f64]) -> Contender<'_> {
        Contender::new((), |()| {}, |()| results.to_vec())
    }

    /// A contender whose rounds take these times, and whose result is how many it has run.
    fn taking(times: &[f64]) -> Contender<'_> {
        let mut rounds = times.iter().zip(1..);
        Contender(Box::new(move || {
            let (&nanoseconds, count) = rounds.next().expect("no more rounds than times");
            Round { nanoseconds, results: vec![f64::from(count)] }
        }))
    }

    fn complaint(contest: Contest<'_>) -> String {
        contest.run().unwrap_err().to_string()
    }

    #[test]
    fn the_best_of_seven_rounds_counts_and_the_warm_up_does_not() {
        let floor = taking(&[1.0, 20.0, 90.0, 90.0, 90.0, 90.0, 90.0, 90.0]);
        let ours = taking(&[1.0, 90.0, 90.0, 90.0, 90.0, 90.0, 90.0, 50.0]);
        let times = Contest::new(10, floor).ours(ours).run().unwrap();
        assert_eq!((times.ours, times.peer, times.floor), (Some(5.0), None, Some(2.0)));
    }

    #[test]
    fn every_round_is_checked() {
        assert_eq!(
            complaint(Contest::new(1, taking(&[1.0; 8])).peer(giving(&[1.0]))),
            "the peer disagrees with the floor in round 1: result 0 is 1, not 2"
        );
    }

    #[test]
    fn missing_results_disagree() {
        assert_eq!(
            complaint(Contest::new(1, giving(&[1.0, 2.0])).ours(giving(&[1.0]))),
            "ours disagrees with the floor in round 0: it has 1 results, not 2"
        );
    }

    #[test]
    fn the_tolerance_is_relative_and_admits_no_nan() {
        let agrees = |value| {
            let results = [value];
            Contest::new(1, giving(&[1000.0])).ours(giving(&results)).within(1e-3).run().is_ok()
        };
        assert_eq!([1000.9, 1001.1, 998.9, f64::NAN].map(agrees), [true, false, false, false]);
    }
}
