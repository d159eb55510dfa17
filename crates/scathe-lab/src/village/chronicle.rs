//! The chronicle: events gathered into passages, with like sentences joined.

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
    sentences: Vec<Sentence>,
}

impl Draft {
    fn add(&mut self, new: Sentence) {
        // Joining one from before a whole sentence, such as a blow, would tell it too early.
        let peers = self.sentences.iter_mut().rev().filter(|old| old.order == new.order);
        let is_barrier = |old: &Sentence| old.order == Order::Happening && old.subjects.is_empty();
        let mut open = peers.take_while(|old| !is_barrier(old));
        match open.find(|old| !old.subjects.is_empty() && old.text == new.text) {
            Some(old) => {
                old.subjects.retain(|who| !new.subjects.contains(who));
                old.subjects.extend(new.subjects);
            }
            None => {
                let at = self.sentences.partition_point(|old| old.order <= new.order);
                self.sentences.insert(at, new);
            }
        }
    }

    fn text(&self, words: Words<'_>, is_elsewhere: bool) -> String {
        let sentence = |sentence: &Sentence| {
            let names: Vec<_> = sentence.subjects.iter().map(|&who| words.person(who)).collect();
            format!("{} {}", listed(&names), sentence.text).trim_start().to_owned()
        };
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
            let mut this_minute =
                drafts.iter_mut().rev().take_while(|draft| draft.minute == minute);
            let open = match entry {
                Entry::Event(_) => this_minute
                    .take_while(|it| it.place.is_some() || place.is_none())
                    .find(|it| it.place == place),
                Entry::Note(..) => this_minute.next().filter(|draft| draft.place.is_none()),
            };
            match open {
                Some(draft) => draft.add(sentence),
                None => drafts.push(Draft { minute, place, sentences: vec![sentence] }),
            }
        }
        let mut scene = None;
        let passage = |draft: &Draft| {
            let now = (draft.minute.day(), draft.place);
            let is_elsewhere = scene.replace(now) != Some(now);
            let place = draft.place.map(|place| words.place(place).to_owned());
            Passage { minute: draft.minute, place, text: draft.text(words, is_elsewhere) }
        };
        drafts.iter().map(passage).collect()
    }
}
