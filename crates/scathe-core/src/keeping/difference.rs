//! Where two worlds first differ.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::Column;
use crate::world::State;
use crate::{ActorId, Rules, StatDef, World};

/// One thing that is not the same in two worlds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The actor that it is about, unless it is about the whole world.
    pub actor: Option<ActorId>,
    /// The key of that actor's archetype.
    pub archetype: Option<String>,
    /// Its table and the way to it there, such as `stats.core:health` or `effects.0.stacks`.
    pub field: String,
    /// What it is in the first world, as JSON.
    pub ours: String,
    /// What it is in the other.
    pub theirs: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { actor, archetype, field, ours, theirs } = self;
        match actor {
            Some(actor) => {
                write!(f, "`{field}` of {} {actor}", archetype.as_deref().unwrap_or("actor"))?
            }
            None => write!(f, "`{field}`")?,
        }
        write!(f, " is {ours} in place of {theirs}")
    }
}

impl World {
    /// The first actor and field that are not as in `other`, compared by key, or `None` if all are.
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        between(Side(&self.state, &self.rules), Side(&other.state, &other.rules))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Side<'a>(pub &'a State, pub &'a Rules);

impl Side<'_> {
    fn column(&self, name: &str) -> Option<&dyn Column> {
        self.0.shared().chain(self.0.columns()).find(|(own, _)| *own == name).map(|(_, it)| it)
    }

    fn bytes(&self, name: &str, index: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.column(name).inspect(|column| self.1.by_name(|| column.write(index, &mut bytes)));
        bytes
    }

    fn describe(&self, name: &str, index: usize) -> Value {
        let Self(_, rules) = self;
        match rules.by_name(|| self.column(name).map(|it| it.describe(index))).unwrap_or_default() {
            Value::Array(row) if name == "stats" => {
                rules.declared::<StatDef>().map(|(_, key)| key).zip(row).collect()
            }
            value => value,
        }
    }
}

pub(super) fn between(ours: Side<'_>, theirs: Side<'_>) -> Option<Difference> {
    let compare = |name: &str, actor: Option<ActorId>| {
        let index = actor.map_or(0, ActorId::index);
        (ours.bytes(name, index) != theirs.bytes(name, index)).then_some(())?;
        let (field, own, other) = first_unequal(
            name.to_owned(),
            &ours.describe(name, index),
            &theirs.describe(name, index),
        )?;
        let archetype = [ours, theirs]
            .into_iter()
            .find_map(|Side(state, rules)| rules.key(state.roster.get(actor?)?.archetype));
        Some(Difference {
            actor,
            archetype: archetype.map(str::to_owned),
            field,
            ours: own,
            theirs: other,
        })
    };
    let indices = 0..ours.0.roster.extent().max(theirs.0.roster.extent()) as u32;
    let mut actors =
        indices.filter_map(|index| ours.0.roster.at(index).or(theirs.0.roster.at(index)));
    let names = || ours.0.columns().chain(theirs.0.columns()).map(|(name, _)| name);
    let of_actor = actors.find_map(|actor| names().find_map(|name| compare(name, Some(actor))));
    of_actor.or_else(|| State::SHARED.iter().find_map(|name| compare(name, None)))
}

/// The path to the first part of two values that differs, and that part of each.
fn first_unequal(path: String, ours: &Value, theirs: &Value) -> Option<(String, String, String)> {
    let shown =
        |value: &Value| if value.is_null() { "nothing".to_owned() } else { value.to_string() };
    match (ours, theirs) {
        (Value::Array(own), Value::Array(other)) => (0..own.len().max(other.len()))
            .find_map(|at| first_unequal(format!("{path}.{at}"), &ours[at], &theirs[at])),
        (Value::Object(own), Value::Object(other)) => own
            .keys()
            .chain(other.keys())
            .find_map(|key| first_unequal(format!("{path}.{key}"), &ours[key], &theirs[key])),
        // As text, since 0 and -0 are equal numbers with different bits.
        _ => Some((path, shown(ours), shown(theirs))).filter(|(_, own, other)| own != other),
    }
}
