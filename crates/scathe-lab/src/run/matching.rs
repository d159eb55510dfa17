//! Patterns against fields, and both in words for when they differ.

use super::Run;
use crate::journal::{Datum, Fields};
use crate::scenario::{Pattern, Want};

pub(super) fn datum<'f, 'a>(fields: &'f Fields<'a>, name: &str) -> &'f Datum<'a> {
    fields.iter().find(|(own, _)| *own == name).map_or(&Datum::Nothing, |(_, datum)| datum)
}

pub(super) fn number(fields: &Fields<'_>, name: &str) -> Option<f32> {
    datum(fields, name).number()
}

pub(super) fn has(fields: &Fields<'_>, name: &str) -> bool {
    !matches!(datum(fields, name), Datum::Nothing)
}

impl Datum<'_> {
    pub(super) fn number(&self) -> Option<f32> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Whole(number) => Some(number as f32),
            _ => None,
        }
    }

    /// One entry of a map. A hit has none of an element or a pool that it does not list.
    fn entry(&self, key: &str) -> Option<f32> {
        match self {
            Self::Amounts(all) => Some(all.iter().find(|it| it.0 == key).map_or(0.0, |it| it.1)),
            Self::Values(values) => values.get(key),
            _ => None,
        }
    }
}

fn is_same_set<A: PartialEq<B>, B>(a: &[A], b: &[B]) -> bool {
    a.iter().all(|a| b.iter().any(|b| a == b)) && b.iter().all(|b| a.iter().any(|a| a == b))
}

impl Run<'_> {
    fn satisfies(&self, want: &Want, found: &Datum<'_>) -> bool {
        match (want, found) {
            (Want::Nothing, Datum::Nothing) => true,
            (Want::Actor(name), Datum::Actor(actor)) => self.cast.actor(*name) == Some(*actor),
            (Want::Number(amount), _) => found.number().is_some_and(|it| amount.admits(it)),
            (Want::Player(player), Datum::Whole(number)) => player == number,
            (Want::Players(wanted), Datum::Players(players)) => {
                is_same_set(wanted, &players.iter().map(|it| it.0).collect::<Vec<_>>())
            }
            (Want::Flag(wanted), Datum::Flag(flag)) => wanted == flag,
            // A record that is written inside another answers to that one's key too.
            (Want::Text(wanted), Datum::Text(text)) => {
                text.strip_prefix(wanted).is_some_and(|it| it.is_empty() || it.starts_with('#'))
            }
            (Want::Text(wanted), Datum::Word(word)) => wanted == word,
            (Want::Keys(wanted), Datum::Keys(keys)) => is_same_set(wanted, keys),
            (Want::Amounts(wanted), _) => wanted
                .iter()
                .all(|(key, amount)| found.entry(key).is_some_and(|it| amount.admits(it))),
            _ => false,
        }
    }

    /// Whether `fields` have what the pattern asks of those that `counts` accepts.
    pub(super) fn fits(
        &self,
        pattern: &Pattern,
        fields: &Fields<'_>,
        counts: impl Fn(&str) -> bool,
    ) -> bool {
        let mut wants = pattern.wants.iter().filter(|(name, _)| counts(name));
        wants.all(|(name, want)| self.satisfies(want, datum(fields, name)))
    }

    /// Each field that is not as the pattern asks, such as "`amount` is 8, not 10".
    pub(super) fn differences(&self, pattern: &Pattern, fields: &Fields<'_>) -> Vec<String> {
        let compared = pattern.wants.iter().map(|(name, want)| (name, want, datum(fields, name)));
        let differing = compared.filter(|(_, want, found)| !self.satisfies(want, found));
        differing
            .map(|(name, want, found)| {
                format!("`{name}` is {}, not {}", self.found(found, want), self.wanted(want))
            })
            .collect()
    }

    fn wanted(&self, want: &Want) -> String {
        match want {
            Want::Nothing => "None".to_owned(),
            Want::Actor(name) => self.scenario.names.actors[name.0].clone(),
            Want::Number(amount) => amount.to_string(),
            Want::Player(player) => player.to_string(),
            Want::Players(players) => format!("{players:?}"),
            Want::Flag(flag) => flag.to_string(),
            Want::Text(text) => text.clone(),
            Want::Keys(keys) => format!("[{}]", keys.join(", ")),
            Want::Amounts(amounts) => map(amounts.iter().map(|(key, it)| format!("{key}: {it}"))),
        }
    }

    fn found(&self, found: &Datum<'_>, want: &Want) -> String {
        match found {
            Datum::Nothing => "None".to_owned(),
            Datum::Actor(actor) => self.cast.label(*actor),
            Datum::Number(number) => number.to_string(),
            Datum::Whole(number) => number.to_string(),
            Datum::Players(all) => format!("{:?}", all.iter().map(|it| it.0).collect::<Vec<_>>()),
            Datum::Flag(flag) => flag.to_string(),
            Datum::Text(text) => (*text).to_owned(),
            Datum::Word(word) => word.clone(),
            Datum::Keys(keys) => format!("[{}]", keys.join(", ")),
            Datum::Amounts(amounts) => map(amounts.iter().map(|(key, it)| format!("{key}: {it}"))),
            // Values cannot be listed, only asked for by name.
            Datum::Values(values) => {
                let asked = if let Want::Amounts(asked) = want { &asked[..] } else { &[] };
                map(asked
                    .iter()
                    .filter_map(|(key, _)| Some(format!("{key}: {}", values.get(key)?))))
            }
        }
    }
}

fn map(entries: impl Iterator<Item = String>) -> String {
    format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
}
