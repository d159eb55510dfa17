//! The named numbers that one run gives.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::hints::Hints;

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

    fn example(&self, actor: &str) -> String {
        match self.scope {
            Scope::Run => self.name.clone(),
            Scope::Actor => format!("{actor}.{}", self.name),
            Scope::Part(_) => format!("{actor}.{}.KEY", self.name),
        }
    }
}

/// The measures that a scenario can have, by name.
pub(crate) struct Glossary<'a> {
    cast: &'a [String],
    families: &'a [Family],
    actors: BTreeSet<&'a str>,
    by_name: BTreeMap<&'a str, &'a Family>,
}

impl<'a> Glossary<'a> {
    pub(crate) fn new(cast: &'a [String], families: &'a [Family]) -> Self {
        let by_name = families.iter().map(|family| (family.name.as_str(), family)).collect();
        Self { cast, families, actors: cast.iter().map(String::as_str).collect(), by_name }
    }

    pub(crate) fn find(&self, name: &str) -> Option<(Measure, &'a Family)> {
        if let Some(family) = self.by_name.get(name).filter(|it| it.scope == Scope::Run) {
            return Some((Measure::new("", name, ""), family));
        }
        // An actor's name and a record's key may both hold dots.
        name.rmatch_indices('.').find_map(|(dot, _)| {
            let (actor, rest) = (self.actors.get(&name[..dot])?, &name[dot + 1..]);
            let (what, part) = rest.split_once('.').unwrap_or((rest, ""));
            let family = *self.by_name.get(what)?;
            let fits = match family.scope {
                Scope::Run => false,
                Scope::Actor => what == rest,
                Scope::Part(_) => !part.is_empty(),
            };
            fits.then(|| (Measure::new(actor, what, part), family))
        })
    }

    /// The likely fix for a name that it cannot find.
    pub(crate) fn hint(&self, name: &str, hints: Hints) -> String {
        let examples = self.families.iter().flat_map(|family| {
            let whole_run = (family.scope == Scope::Run).then_some("");
            let actors = if whole_run.is_some() { &[] } else { self.cast };
            let owners = whole_run.into_iter().chain(actors.iter().map(String::as_str));
            owners.map(|actor| family.example(actor))
        });
        hints.word(name, examples)
    }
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
