//! Finding the happenings that fit a pattern, without reading the journal again for each expectation.
//!
//! An index narrows a search to one kind and one value of a field, and a search that was made
//! before goes on from where it stopped.

use std::collections::BTreeMap;

use scathe_core::ActorId;

use super::{Run, matching};
use crate::journal::{self, Datum, Fields};
use crate::scenario::{Amount, Pattern, Want};

/// The most places that a search keeps for a failure to list.
const LISTED: usize = 12;

/// What has been read of the journal since a mark. Places in it are in ascending order.
#[derive(Debug, Default)]
pub(super) struct Searches {
    /// Where the entries that are not yet sorted by kind begin.
    unread: usize,
    kinds: BTreeMap<&'static str, Vec<usize>>,
    /// By kind and field, for those that have been asked about.
    columns: BTreeMap<(&'static str, &'static str), Column>,
    /// By [`Run::identity`], each with where in the journal it stopped.
    results: BTreeMap<String, (usize, Found)>,
}

#[derive(Debug, Default)]
struct Column {
    /// How many of its kind it has read.
    read: usize,
    places: BTreeMap<Key, Vec<usize>>,
}

/// What a field's value has in common with every [`Want`] that it satisfies.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Actor(Option<ActorId>),
    /// A number, rounded.
    Whole(i64),
    /// Up to any `#`, since a record that is written inside another answers to that one's key.
    Text(String),
}

/// What to look for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Search<'a> {
    /// All that fit. A refused hit did not happen, so it fits only when it is asked for.
    Count,
    /// The same, and the sum of this field.
    Total(&'a str),
    /// All that fit in these fields, refused or not.
    Selecting(&'a [&'a str]),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Found {
    pub count: usize,
    pub total: f64,
    /// The places of the first few.
    pub first: Vec<usize>,
    pub last: Option<usize>,
}

impl Key {
    fn number(number: f32) -> Self {
        Self::Whole(libm::roundf(number) as i64)
    }

    fn text(text: &str) -> Self {
        Self::Text(text.split('#').next().unwrap_or_default().to_owned())
    }

    fn of(datum: &Datum<'_>) -> Option<Self> {
        match datum {
            Datum::Actor(actor) => Some(Self::Actor(Some(*actor))),
            Datum::Text(text) => Some(Self::text(text)),
            Datum::Word(word) => Some(Self::text(word)),
            _ => datum.number().map(Self::number),
        }
    }
}

impl Search<'_> {
    fn heeds(self, field: &str) -> bool {
        !matches!(self, Self::Selecting(fields) if !fields.contains(&field))
    }
}

impl Searches {
    pub(super) fn since(mark: usize) -> Self {
        Self { unread: mark, ..Self::default() }
    }

    /// The places of one kind, as of the latest search.
    pub(super) fn of_kind(&self, kind: &str) -> &[usize] {
        self.kinds.get(kind).map_or(&[], Vec::as_slice)
    }

    /// Brings the kinds up to date, and the columns of `kind` for `fields`.
    fn catch_up(
        &mut self,
        run: &Run<'_>,
        kind: &'static str,
        fields: impl Iterator<Item = &'static str>,
    ) {
        for (at, entry) in run.journal.iter().enumerate().skip(self.unread) {
            if let Some((kind, _)) = entry.fields(run.rules()) {
                self.kinds.entry(kind).or_default().push(at);
            }
        }
        self.unread = run.journal.len();
        let all = self.kinds.entry(kind).or_default();
        for field in fields {
            let column = self.columns.entry((kind, field)).or_default();
            for &at in &all[column.read..] {
                if let Some(key) = Key::of(matching::datum(&run.fields_at(at), field)) {
                    column.places.entry(key).or_default().push(at);
                }
            }
            column.read = all.len();
        }
    }
}

impl Run<'_> {
    /// Has later expectations forget all that has happened.
    pub(super) fn mark(&mut self) {
        self.searches = Searches::since(self.journal.len());
    }

    /// The fields of an entry since the mark.
    pub(super) fn fields_at(&self, at: usize) -> Fields<'_> {
        self.journal[at].fields(self.rules()).map(|(_, fields)| fields).unwrap_or_default()
    }

    pub(super) fn search(&mut self, pattern: &Pattern, search: Search<'_>) -> Found {
        let (kind, mut searches) = (pattern.kind.name, std::mem::take(&mut self.searches));
        let wants: Vec<_> = pattern.wants.iter().filter(|(field, _)| search.heeds(field)).collect();
        let keys: Vec<_> =
            wants.iter().filter_map(|(field, want)| Some((*field, self.key(want)?))).collect();
        searches.catch_up(self, kind, keys.iter().map(|&(field, _)| field));

        let narrowed = keys.iter().filter_map(|(field, key)| {
            Some(
                searches
                    .columns
                    .get(&(kind, *field))?
                    .places
                    .get(key)
                    .map_or(&[][..], Vec::as_slice),
            )
        });
        let places = narrowed.min_by_key(|it| it.len()).unwrap_or(&searches.kinds[kind]);
        let (stopped, found) =
            searches.results.entry(self.identity(kind, &wants, search)).or_default();
        let counts_refused = matches!(search, Search::Selecting(_))
            || pattern.asks("refused")
            || kind != journal::HIT.name;
        for &at in &places[places.partition_point(|at| at < stopped)..] {
            let fields = self.fields_at(at);
            if (counts_refused || !matching::has(&fields, "refused"))
                && self.fits(pattern, &fields, |field| search.heeds(field))
            {
                found.count += 1;
                found.first.extend((found.first.len() < LISTED).then_some(at));
                found.last = Some(at);
                if let Search::Total(field) = search {
                    found.total += matching::number(&fields, field).map_or(0.0, f64::from);
                }
            }
        }
        *stopped = self.journal.len();
        let found = found.clone();
        self.searches = searches;
        found
    }

    /// The key of every value that satisfies `want`, if they all have the same.
    fn key(&self, want: &Want) -> Option<Key> {
        match *want {
            Want::Actor(name) => Some(Key::Actor(self.cast.actor(name))),
            Want::Text(ref text) => Some(Key::text(text)),
            Want::Player(player) => Some(Key::number(player as f32)),
            Want::Number(Amount::Near(value)) => {
                // Twice as far, to allow for the rounding of this sum.
                let reach = 2.0 * Amount::tolerance(value);
                Some(Key::number(value - reach)).filter(|key| *key == Key::number(value + reach))
            }
            _ => None,
        }
    }

    /// Text that is the same for searches that find the same, wherever they are written.
    fn identity(&self, kind: &str, wants: &[&(&str, Want)], search: Search<'_>) -> String {
        // A name may have passed to another actor since it was last searched for.
        let actors = wants.iter().filter_map(|(_, want)| match want {
            Want::Actor(name) => self.cast.actor(*name),
            _ => None,
        });
        format!("{kind} {search:?} {wants:?} {:?}", actors.collect::<Vec<_>>())
    }
}
