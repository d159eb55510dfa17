//! A host that notes another's answers, or gives them again with no host behind it.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    ActorId, ArchetypeId, Area, Contact, FactId, Host, Permit, PlayerId, Pose, Ray, Rules, Vec3,
};

/// Answers by the hashes of their questions, so that playing does not depend on the order of asking.
pub(super) type Answers = BTreeMap<u64, Vec<u8>>;

pub(crate) struct Tape<'a> {
    rules: Rules,
    /// It is asked whatever has no answer yet.
    host: &'a dyn Host,
    answers: RefCell<Answers>,
}

impl<'a> Tape<'a> {
    pub(super) fn new(rules: &Rules, host: &'a dyn Host, answers: Answers) -> Self {
        Self { rules: rules.clone(), host, answers: RefCell::new(answers) }
    }

    pub(super) fn take_answers(&self) -> Answers {
        self.answers.take()
    }

    fn ask<A: Serialize + DeserializeOwned>(
        &self,
        question: impl Serialize,
        ask: impl FnOnce(&dyn Host) -> A,
    ) -> A {
        let encode = |bytes: postcard::Result<Vec<u8>>| bytes.unwrap_or_default();
        let question = xxh3_64(&encode(self.rules.by_name(|| postcard::to_allocvec(&question))));
        let known =
            self.rules.by_name(|| postcard::from_bytes(self.answers.borrow().get(&question)?).ok());
        known.unwrap_or_else(|| {
            let answer = ask(self.host);
            self.answers
                .borrow_mut()
                .insert(question, encode(self.rules.by_name(|| postcard::to_allocvec(&answer))));
            answer
        })
    }

    fn search<A: Serialize + DeserializeOwned>(
        &self,
        question: impl Serialize,
        found: &mut Vec<Contact>,
        ask: impl FnOnce(&dyn Host, &mut Vec<Contact>) -> A,
    ) -> A {
        let (contacts, answer): (Vec<Contact>, A) = self.ask(question, |host| {
            let mut contacts = Vec::new();
            let answer = ask(host, &mut contacts);
            // The world ignores a region from other rules, and it has no key to be written as.
            contacts
                .iter_mut()
                .for_each(|it| it.region = it.region.filter(|&tag| self.rules.has(tag)));
            (contacts, answer)
        });
        found.extend(contacts);
        answer
    }
}

#[warn(clippy::missing_trait_methods, reason = "a question that is not noted cannot be replayed")]
impl Host for Tape<'_> {
    fn pose(&self, actor: ActorId, rewind: u32) -> Option<Pose> {
        self.ask(("pose", actor, rewind), |host| host.pose(actor, rewind))
    }

    fn overlap(&self, area: &Area, rewind: u32, found: &mut Vec<Contact>) {
        self.search(("overlap", area, rewind), found, |host, found| {
            host.overlap(area, rewind, found)
        });
    }

    fn trace(&self, ray: &Ray, rewind: u32, found: &mut Vec<Contact>) -> Option<f32> {
        self.search(("trace", ray, rewind), found, |host, found| host.trace(ray, rewind, found))
    }

    fn sweep_blade(&self, actor: ActorId, rewind: u32, found: &mut Vec<Contact>) {
        self.search(("sweep_blade", actor, rewind), found, |host, found| {
            host.sweep_blade(actor, rewind, found)
        });
    }

    fn line_of_sight(&self, from: Vec3, to: Vec3) -> bool {
        self.ask(("line_of_sight", from, to), |host| host.line_of_sight(from, to))
    }

    fn exposure(&self, from: Vec3, actor: ActorId) -> f32 {
        self.ask(("exposure", from, actor), |host| host.exposure(from, actor))
    }

    fn room(&self, archetype: ArchetypeId, near: Vec3) -> Option<Vec3> {
        self.ask(("room", archetype, near), |host| host.room(archetype, near))
    }

    fn window_open(&self, actor: ActorId, window: &str) -> bool {
        self.ask(("window_open", actor, window), |host| host.window_open(actor, window))
    }

    fn is_playing(&self, actor: ActorId, play: &str) -> bool {
        self.ask(("is_playing", actor, play), |host| host.is_playing(actor, play))
    }

    fn fact(&self, actor: ActorId, fact: FactId) -> Option<f32> {
        self.ask(("fact", actor, fact), |host| host.fact(actor, fact))
    }

    fn party(&self, player: PlayerId) -> Option<u64> {
        self.ask(("party", player), |host| host.party(player))
    }

    fn permits(&self, permit: Permit) -> bool {
        self.ask(("permits", permit), |host| host.permits(permit))
    }
}
