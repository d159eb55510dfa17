//! A happening as callers get it, and as JSON.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Datum, Fields, Wording};

/// An event, a request to the host or an answer to a command.
///
/// It serialises as a map: its `kind`, and the fields that a pattern of that kind has, with actors
/// by name and records by key. Fields with no value are left out, and so are `values`.
#[derive(Debug)]
pub struct Happening<'a> {
    pub(crate) kind: &'static str,
    pub(crate) fields: Fields<'a>,
    pub(crate) wording: Wording<'a>,
}

impl Happening<'_> {
    /// What patterns call its kind, such as `Died`.
    pub fn kind(&self) -> &'static str {
        self.kind
    }
}

struct Amounts<'a>(&'a [(&'a str, f32)]);

impl Serialize for Amounts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

impl Serialize for Happening<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("kind", self.kind)?;
        for (name, datum) in &self.fields {
            match datum {
                // The world keeps only a hash of each value's name.
                Datum::Nothing | Datum::Values(_) => Ok(()),
                Datum::Actor(actor) => map.serialize_entry(name, &self.wording.actor(*actor)),
                Datum::Number(number) => map.serialize_entry(name, number),
                Datum::Whole(number) => map.serialize_entry(name, number),
                Datum::Players(players) => map.serialize_entry(name, players),
                Datum::Flag(flag) => map.serialize_entry(name, flag),
                Datum::Text(text) => map.serialize_entry(name, text),
                Datum::Word(word) => map.serialize_entry(name, word),
                Datum::Keys(keys) => map.serialize_entry(name, keys),
                Datum::Amounts(amounts) => map.serialize_entry(name, &Amounts(amounts)),
            }?;
        }
        map.end()
    }
}
