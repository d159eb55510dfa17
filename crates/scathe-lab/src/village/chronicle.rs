//! The chronicle: events gathered into passages, with like sentences joined.

use std::collections::{BTreeMap, BTreeSet};

use scathe_aftermath::{EventKind, Minute, PersonId, PlaceId};
use serde::Serialize;

use super::VillageRun;
use super::narration::Narrator;
use super::run::Entry;
use super::words::{Words, capitalised, listed};

/// How much a chronicle tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// What makes the story.
    Story,
    /// Every rumour, phase and feeling too.
    All,
}

/// What happened at one place in one minute, in English.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Passage {
    /// When. [`Minute::day`] and [`Minute::time_of_day`] put it for a reader.
    pub minute: Minute,
    /// Where.
    pub place: Option<String>,
    /// One or more sentences. They name the place if it has changed.
    pub text: String,
}

/// One sentence. Those of a passage that differ only in their subjects are joined.
pub(super) struct Sentence {
    pub subjects: Vec<PersonId>,
    /// What follows the subjects, or with none, the whole of it.
    pub text: String,
    pub is_story: bool,
    pub order: Order,
}

/// Where a sentence stands in its passage. Events come person by person, and a story goes step by step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    Happening,
    Belief,
    Grudge,
    Law,
}

struct Draft {
    minute: Minute,
    place: Option<PlaceId>,
    /// As they came. A subject may be there twice.
    sentences: Vec<Sentence>,
    /// The places of those that may still take more subjects, by order and text.
    open: BTreeMap<Order, BTreeMap<String, usize>>,
}

impl Draft {
    fn add(&mut self, new: Sentence) {
        let open = self.open.entry(new.order).or_default();
        if let Some(&at) = open.get(&new.text) {
            return self.sentences[at].subjects.extend(new.subjects);
        }
        if !new.subjects.is_empty() {
            open.insert(new.text.clone(), self.sentences.len());
        } else if new.order == Order::Happening {
            // Joining one from before a whole sentence, such as a blow, would tell it too early.
            open.clear();
        }
        self.sentences.push(new);
    }

    fn text(mut self, words: Words<'_>, is_elsewhere: bool) -> String {
        let sentence = |sentence: &Sentence| {
            let mut seen = BTreeSet::new();
            let latest = sentence.subjects.iter().rev().filter(|&&who| seen.insert(who));
            let mut names: Vec<_> = latest.map(|&who| words.person(who)).collect();
            names.reverse();
            format!("{} {}", listed(&names), sentence.text).trim_start().to_owned()
        };
        self.sentences.sort_by_key(|sentence| sentence.order);
        let mut sentences: Vec<_> = self.sentences.iter().map(sentence).collect();
        if let Some(place) = self.place.filter(|_| is_elsewhere).map(|place| words.place(place))
            && let Some(first) = sentences.first_mut().filter(|first| !first.contains(place))
        {
            *first = format!("at {place}, {first}");
        }
        sentences.iter().map(|it| capitalised(it)).collect::<Vec<_>>().join(" ")
    }
}

impl VillageRun {
    /// What happened, as a story that knows the truth.
    pub fn chronicle(&self, detail: Detail) -> Vec<Passage> {
        let words = Words(self.aftermath());
        let (mut narrator, mut drafts) = (Narrator::new(words), Vec::<Draft>::new());
        // By place, the drafts of the last minute that an event may still join.
        let mut joinable = BTreeMap::new();
        for entry in &self.entries {
            let (minute, place, sentence) = match entry {
                Entry::Event(event) => {
                    // Nobody recovers at one place in particular.
                    let is_placed = !matches!(event.kind, EventKind::Recovered { .. });
                    (event.at, event.place.filter(|_| is_placed), narrator.tell(event))
                }
                Entry::Note(minute, text) => (*minute, None, Some(Sentence::whole(text.clone()))),
            };
            let Some(sentence) = sentence.filter(|it| it.is_story || detail == Detail::All) else {
                continue;
            };
            if drafts.last().is_some_and(|last| last.minute != minute) {
                joinable.clear();
            }
            let is_event = matches!(entry, Entry::Event(_));
            let open =
                joinable.get(&place).copied().filter(|&at| is_event || at + 1 == drafts.len());
            let at = open.unwrap_or_else(|| {
                // What follows a passage with no place is not told before it.
                if place.is_none() {
                    joinable.clear();
                }
                joinable.insert(place, drafts.len());
                drafts.push(Draft { minute, place, sentences: Vec::new(), open: BTreeMap::new() });
                drafts.len() - 1
            });
            drafts[at].add(sentence);
        }
        let mut scene = None;
        let passage = |draft: Draft| {
            let now = (draft.minute.day(), draft.place);
            let is_elsewhere = scene.replace(now) != Some(now);
            let place = draft.place.map(|place| words.place(place).to_owned());
            Passage { minute: draft.minute, place, text: draft.text(words, is_elsewhere) }
        };
        drafts.into_iter().map(passage).collect()
    }
}
