//! The named numbers that one run gives.

use std::collections::BTreeMap;
use std::fmt;

use scathe_data::hint;
use serde::{Deserialize, Serialize};

/// One number that runs give, such as `seconds`, `knight.dps` or `knight.damage.duel:slash`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Measure {
    /// Whose it is. Empty if it is the whole run's.
    pub of: String,
    /// Its [`Family`].
    pub what: String,
    /// The key of the ability, effect or other record that it is about. Empty if there is none.
    pub part: String,
}

impl Measure {
    pub(crate) fn new(of: &str, what: &str, part: &str) -> Self {
        Self { of: of.to_owned(), what: what.to_owned(), part: part.to_owned() }
    }

    /// Whether a run that does not give it counts as 0. Otherwise that run is left out, as one
    /// that nobody dies in has no time to kill.
    pub(crate) fn is_zero_unless_given(&self) -> bool {
        !self.part.is_empty()
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = [&self.of, &self.what, &self.part].map(String::as_str);
        f.write_str(&words.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("."))
    }
}

/// The measures that differ only in whose they are and what they are about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Family {
    pub name: String,
    /// What a report calls it.
    pub label: String,
    pub unit: Unit,
    pub scope: Scope,
    /// Whether its whole distribution is kept and shown.
    pub is_charted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Unit {
    /// Each run gives 0 or 1.
    Rate,
    /// Each run gives something from 0 to 1.
    Share,
    Seconds,
    Number,
}

impl Unit {
    pub(crate) fn is_percentage(self) -> bool {
        matches!(self, Self::Rate | Self::Share)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Scope {
    Run,
    Actor,
    /// One for each actor and record, shown in the table with this title.
    Part(String),
}

impl Family {
    pub(crate) fn new(name: &str, label: &str, unit: Unit, scope: Scope) -> Self {
        Self { name: name.to_owned(), label: label.to_owned(), unit, scope, is_charted: false }
    }

    pub(crate) fn charted(self) -> Self {
        Self { is_charted: true, ..self }
    }

    /// The measure of this family that is called `name`, if it is one of `actor`'s or the run's.
    fn measure_called(&self, name: &str, actor: &str) -> Option<Measure> {
        let own = || name.strip_prefix(actor)?.strip_prefix('.')?.strip_prefix(&self.name);
        match self.scope {
            Scope::Run => (name == self.name).then(|| Measure::new("", name, "")),
            Scope::Actor => own()?.is_empty().then(|| Measure::new(actor, &self.name, "")),
            Scope::Part(_) => {
                let part = own()?.strip_prefix('.').filter(|part| !part.is_empty())?;
                Some(Measure::new(actor, &self.name, part))
            }
        }
    }

    fn example(&self, actor: &str) -> String {
        match self.scope {
            Scope::Run => self.name.clone(),
            Scope::Actor => format!("{actor}.{}", self.name),
            Scope::Part(_) => format!("{actor}.{}.KEY", self.name),
        }
    }
}

/// The measure called `name`, or else the likely fix.
pub(crate) fn resolve(name: &str, cast: &[String], families: &[Family]) -> Result<Measure, String> {
    let pairs = || {
        families.iter().flat_map(|family| {
            let whole_run = (family.scope == Scope::Run).then_some("");
            let actors = cast.iter().map(String::as_str).filter(move |_| whole_run.is_none());
            whole_run.into_iter().chain(actors).map(move |actor| (family, actor))
        })
    };
    pairs().find_map(|(family, actor)| family.measure_called(name, actor)).ok_or_else(|| {
        let known: Vec<_> = pairs().map(|(family, actor)| family.example(actor)).collect();
        hint(name, known.iter().map(String::as_str))
    })
}

/// What one run gave.
#[derive(Debug, Default)]
pub(crate) struct Sample(BTreeMap<Measure, f32>);

impl Sample {
    /// Adds `value` to a measure, which starts from 0.
    pub(crate) fn add(&mut self, of: &str, what: &str, part: &str, value: impl Into<f64>) {
        let sum = self.0.entry(Measure::new(of, what, part)).or_default();
        *sum = finite(f64::from(*sum) + value.into());
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&Measure, f32)> {
        self.0.iter().map(|(measure, &value)| (measure, value))
    }

    /// How much more each measure is here than in `base`, where both have it.
    pub(super) fn changes_from<'a>(
        &'a self,
        base: &'a Self,
    ) -> impl Iterator<Item = (&'a Measure, f32)> {
        let only_base = base.0.keys().filter(|measure| !self.0.contains_key(measure));
        self.0.keys().chain(only_base).filter_map(|measure| {
            Some((measure, finite(self.value(measure)? - base.value(measure)?)))
        })
    }

    fn value(&self, measure: &Measure) -> Option<f64> {
        let given = self.0.get(measure).map(|&value| value.into());
        given.or(measure.is_zero_unless_given().then_some(0.0))
    }
}

fn finite(value: f64) -> f32 {
    value.clamp(f32::MIN.into(), f32::MAX.into()) as f32
}
