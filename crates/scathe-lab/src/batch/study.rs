//! Which variants of a scenario to play, on which seeds, and what to look at.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::tally::Grain;
use super::{
    About, Estimate, Family, Glossary, Measure, Shard, Slice, StudyError, Tallies, Trial, Unit,
};
use crate::Report;
use crate::hints::Hints;
use crate::watch::Timeline;

/// The most runs of one study.
pub const MAX_RUNS: u64 = 1_000_000_000;

/// The most variants of one study: the values of a sweep, or the stats to weigh and the baseline.
pub const MAX_VARIANTS: usize = 256;

/// Variants of a scenario, to be played on the same seeds. Run `n` has the first seed plus `n`.
///
/// ```
/// # use scathe_core::{data::Source, Pack, Rules};
/// use scathe_lab::{Scenario, Study, Tallies};
/// # let pack = Pack::new("duel")
/// #     .with("pack.ron", r#"(id: "duel", version: "0.1.0", format: 1)"#)
/// #     .with("data/archetypes/boar.ron", r#"(id: "duel:boar")"#);
/// # let text = r#"(actors: [(name: "boar", archetype: "duel:boar")], script: [Wait("2s")])"#;
/// # let (rules, source) = (Rules::from_packs([pack])?, Source::new("wait.ron", text));
///
/// let study = Study::sim(Scenario::read(&rules, &source)?);
/// let mut tallies = Tallies::new();
/// (0..100).for_each(|run| study.play(run, &mut tallies));
/// assert_eq!(study.report(tallies).mean(0, "seconds"), Some(2.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Study {
    pub(super) plan: Plan,
    trials: Vec<Trial>,
}

/// All that a report needs besides the tallies, so that shards can be merged without the content.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub design: Design,
    pub first_seed: u64,
    pub focus: Vec<Measure>,
    /// How every variant differs from what is in the files.
    pub edits: Vec<String>,
    /// The others are compared with the first.
    pub variants: Vec<Variant>,
    /// Each family, as the first variant to have it does.
    by_name: BTreeMap<String, Family>,
}

/// The question that a study answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Design {
    Sim,
    Compare,
    /// Each variant after the first raises the stat that is its label by one of `steps`.
    Weights {
        actor: String,
        steps: Vec<f32>,
    },
    /// Each variant's label is its value at `path`.
    Sweep {
        path: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Variant {
    pub label: String,
    pub about: About,
    /// Of the first seed.
    pub timeline: Option<Timeline>,
}

impl Design {
    /// Whether its variants are few enough to show each one's distributions and timeline.
    fn is_detailed(&self) -> bool {
        matches!(self, Self::Sim | Self::Compare)
    }
}

impl Plan {
    /// With the seed and the focus of the first of `variants`.
    pub(crate) fn new(design: Design, variants: Vec<Variant>) -> Self {
        let (first_seed, focus) = (variants[0].about.seed, variants[0].about.focus.clone());
        let families = variants.iter().rev().flat_map(|variant| &variant.about.families);
        let mut by_name = BTreeMap::new();
        by_name.extend(families.map(|family| (family.name.clone(), family.clone())));
        Self { design, first_seed, focus, edits: Vec::new(), variants, by_name }
    }

    /// Every variant's families, so with repeats.
    pub(crate) fn families(&self) -> impl Iterator<Item = &Family> {
        self.variants.iter().flat_map(|variant| &variant.about.families)
    }

    pub(crate) fn family(&self, measure: &Measure) -> Option<&Family> {
        self.by_name.get(&measure.what)
    }

    pub(crate) fn unit(&self, measure: &Measure) -> Unit {
        self.family(measure).map_or(Unit::Number, |family| family.unit)
    }

    /// The stats that it weighs, or the values that it sweeps.
    pub(super) fn varied(&self) -> Vec<&str> {
        let labels = self.variants.iter().map(|variant| variant.label.as_str());
        labels.filter(|_| !self.design.is_detailed()).collect()
    }

    /// How far a variant raises the stat that it weighs.
    pub(crate) fn step(&self, variant: usize) -> Option<f32> {
        let Design::Weights { steps, .. } = &self.design else { return None };
        steps.get(variant.checked_sub(1)?).copied()
    }

    pub(crate) fn seed(&self, run: u64) -> u64 {
        self.first_seed.wrapping_add(run)
    }
}

impl Study {
    /// One scenario, as it is.
    pub fn sim(trial: impl Into<Trial>) -> Self {
        Self::new(Design::Sim, vec![(String::new(), trial.into())])
    }

    /// Two scenarios side by side, each with what the report calls it.
    pub fn compare(pair: [(String, Trial); 2]) -> Self {
        Self::new(Design::Compare, pair.into())
    }

    /// A scenario for each of the values that were written at `path`.
    ///
    /// # Errors
    /// If there are fewer than two values, or more than 256.
    pub fn sweep(path: &str, values: Vec<(String, Trial)>) -> Result<Self, StudyError> {
        if !(2..=MAX_VARIANTS).contains(&values.len()) {
            return Err(StudyError::new(format!("a sweep takes 2 to {MAX_VARIANTS} values")));
        }
        Ok(Self::new(Design::Sweep { path: path.to_owned() }, values))
    }

    pub(super) fn new(design: Design, variants: Vec<(String, Trial)>) -> Self {
        let describe = |(label, trial): (_, Trial)| {
            (Variant { label, about: trial.0.about(), timeline: None }, trial)
        };
        let (variants, trials): (Vec<_>, _) = variants.into_iter().map(describe).unzip();
        Self { plan: Plan::new(design, variants), trials }
    }

    /// From this seed, in place of the first scenario's own.
    #[must_use]
    pub fn first_seed(mut self, seed: impl Into<Option<u64>>) -> Self {
        self.plan.first_seed = seed.into().unwrap_or(self.plan.first_seed);
        self
    }

    /// With these measures, such as `knight.win`, as those that the report leads with and that
    /// [`Study::is_within`] watches. With none, it keeps its usual ones.
    ///
    /// # Errors
    /// If no variant can have one of them.
    pub fn focus(mut self, names: &[impl AsRef<str>]) -> Result<Self, StudyError> {
        if names.is_empty() {
            return Ok(self);
        }
        let abouts = self.plan.variants.iter().map(|variant| &variant.about);
        let glossaries: Vec<_> = abouts.map(|it| Glossary::new(&it.cast, &it.families)).collect();
        let find = |name: &str| {
            let found = glossaries.iter().find_map(|glossary| glossary.find(name));
            found.map(|(measure, _)| measure).ok_or_else(|| {
                let help = glossaries[0].hint(name, Hints::default());
                StudyError::new(format!("no measure is called `{name}`; {help}"))
            })
        };
        self.plan.focus = names.iter().map(|it| find(it.as_ref())).collect::<Result<_, _>>()?;
        Ok(self)
    }

    /// With a note in the report of each way in which the content differs from its files.
    #[must_use]
    #[doc(hidden)]
    pub fn edited(mut self, edits: impl IntoIterator<Item = String>) -> Self {
        self.plan.edits.extend(edits);
        self
    }

    /// How many runs the first scenario's thresholds ask for, if it has any.
    pub fn threshold_runs(&self) -> Option<u64> {
        self.plan.variants[0].about.runs
    }

    /// Plays every variant on the seed of `run`, and adds what they give to `tallies`.
    pub fn play(&self, run: u64, tallies: &mut Tallies) {
        let (plan, seed) = (&self.plan, self.plan.seed(run));
        let samples: Vec<_> = self.trials.iter().map(|trial| trial.0.sample(seed)).collect();
        tallies.add(run, &samples, |measure| {
            let is_charted = plan.family(measure).is_some_and(|family| family.is_charted);
            if is_charted && plan.design.is_detailed() { Grain::Fine } else { Grain::Coarse }
        });
    }

    /// Whether the 95% interval of each measure in focus reaches no further than `error` from its
    /// mean. That is a share of the mean, or for a percentage, of the whole.
    ///
    /// In a comparison and for weights it is the interval of the change, as a share of the first
    /// variant's mean. A measure that no run has given is passed over.
    pub fn is_within(&self, error: f64, tallies: &Tallies) -> bool {
        let is_paired = matches!(self.plan.design, Design::Compare | Design::Weights { .. });
        let estimate = |variant: usize, measure: &Measure| {
            let unit = self.plan.unit(measure);
            if is_paired {
                let change = Estimate::of_change(&tallies.changes(variant, measure)?, unit);
                Some((change, tallies.values(0, measure)?.mean()))
            } else {
                let estimate = Estimate::of(&tallies.values(variant, measure)?, unit);
                Some((estimate, estimate.mean))
            }
        };
        let is_narrow = |measure, (estimate, mean): (Estimate, f64)| {
            let whole = if self.plan.unit(measure).is_percentage() { 1.0 } else { mean.abs() };
            estimate.margin().is_some_and(|margin| margin <= error * whole)
        };
        // A usual measure may not apply to this scenario, but one that was asked for is waited for.
        let usual: BTreeSet<_> = self.plan.variants[0].about.focus.iter().collect();
        self.plan.focus.iter().all(|measure| {
            let mut estimates =
                (0..self.trials.len()).filter_map(|at| estimate(at, measure)).peekable();
            (estimates.peek().is_some() || usual.contains(measure))
                && estimates.all(|it| is_narrow(measure, it))
        })
    }

    /// What the runs in `tallies` say. They should be those from 0 up, each once.
    pub fn report(&self, tallies: Tallies) -> Report {
        Report::new(self.illustrated(), tallies)
    }

    /// The runs of one slice, to be merged with the others' somewhere else.
    #[doc(hidden)]
    pub fn shard(&self, slice: Slice, tallies: Tallies) -> Shard {
        Shard::new(slice, self.illustrated(), tallies)
    }

    fn illustrated(&self) -> Plan {
        let mut plan = self.plan.clone();
        if plan.design.is_detailed() {
            for (variant, trial) in plan.variants.iter_mut().zip(&self.trials) {
                variant.timeline = trial.0.timeline(plan.first_seed);
            }
        }
        plan
    }
}
