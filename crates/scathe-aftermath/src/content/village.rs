//! People and places that content declares together.

use std::collections::{BTreeMap, BTreeSet};

use scathe_core::{ItemId, TagId};
use scathe_data::{Code, Decoder, Id, Map, Node, Record, Schema, hint};

use super::UpTo;
use crate::state::Sim;
use crate::{
    DialSettings, NewPerson, NewPlace, PersonId, PlaceId, Refusal, RoutineId, Trait, people, places,
};

/// Places and people who name each other. [`Command::Found`](crate::Command::Found) adds them all.
#[derive(Clone, Debug, Schema)]
#[schema(check = Self::check)]
pub struct VillageDef {
    /// Its places.
    places: Vec<PlaceDef>,
    /// Its people.
    people: Vec<PersonDef>,
    /// The hash of the rules that it was read under.
    #[schema(skip)]
    rules: u64,
}

/// A village's id.
pub type VillageId = Id<VillageDef>;

impl Record for VillageDef {
    const REGISTRY: &'static str = "villages";
    const NOUN: &'static str = "village";
    const EXTENDS: bool = true;
}

/// Somewhere that people can be.
#[derive(Clone, Debug, Schema)]
struct PlaceDef {
    /// What it is called, as in a sentence: `"the mill"`.
    name: String,
    /// What kind of place it is, for routines and pursuits.
    tags: Vec<TagId>,
    /// Who serves what is eaten there.
    keeper: Option<String>,
    /// The goods that it has, which are made up again each midnight.
    stock: Map<ItemId, u16>,
}

/// Somebody who can be hurt.
#[derive(Clone, Debug, Schema)]
struct PersonDef {
    /// What they are called.
    name: String,
    /// Where they live and start. Those with one home are a household.
    home: Option<String>,
    /// The other places that they go to.
    haunts: Vec<String>,
    /// How they spend a day. Left out, the game moves them and chooses for them.
    routine: Option<RoutineId>,
    /// Their character, each from 0 to 1. Left out, 0.5.
    traits: Map<Trait, UpTo<1>>,
    /// Their own dials, which multiply the world's. Left out, 1.
    dials: DialSettings,
    /// What they are, for formulas.
    tags: Vec<TagId>,
    /// What they carry.
    goods: Map<ItemId, u16>,
    /// Whom they like, for good.
    likes: Map<String, UpTo<1>>,
    /// Whom they dislike, for good.
    dislikes: Map<String, UpTo<1>>,
    /// The grudges that they start with, which fade.
    grudges: Map<String, UpTo<1>>,
    /// Whether they are of the watch.
    watch: bool,
    /// Whether they are a player, who has a body here and no mind.
    player: bool,
}

impl PersonDef {
    fn ties(&self) -> [(&'static str, &Map<String, UpTo<1>>); 3] {
        [("likes", &self.likes), ("dislikes", &self.dislikes), ("grudges", &self.grudges)]
    }
}

impl VillageDef {
    /// The names of its people, in order.
    #[doc(hidden)]
    pub fn people(&self) -> impl Iterator<Item = &str> {
        self.people.iter().map(|person| person.name.as_str())
    }

    /// The names of its places, in order.
    #[doc(hidden)]
    pub fn places(&self) -> impl Iterator<Item = &str> {
        self.places.iter().map(|place| place.name.as_str())
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        self.rules = cx.catalog().hash();
        let people = Roll::call("person", self.people(), node.at("people"), cx);
        let places = Roll::call("place", self.places(), node.at("places"), cx);
        for (n, place) in self.places.iter().enumerate() {
            people.require(&place.keeper, node.at("places").item(n).at("keeper"), cx);
        }
        for (n, person) in self.people.iter().enumerate() {
            let node = node.at("people").item(n);
            places.require(&person.home, node.at("home"), cx);
            places.require(&person.haunts, node.at("haunts"), cx);
            for (field, ties) in person.ties() {
                people.require(ties.iter().map(|(name, _)| name), node.at(field), cx);
                if ties.get(&person.name).is_some() {
                    cx.invalid(node.at(field), "nobody has a tie to themselves", "remove it");
                }
            }
            let has_mind = person.ties().iter().any(|(_, ties)| !ties.is_empty());
            if person.player && (has_mind || person.routine.is_some()) {
                let message = "a player has no routine, likes, dislikes or grudges here";
                cx.invalid(node.at("player"), message, "remove those, or this");
            }
        }
    }

    pub(crate) fn found(&self, sim: &mut Sim<'_>) -> Result<(), Refusal> {
        Refusal::ForeignId.unless(self.rules == sim.lore.rules.hash())?;
        let is_taken = self.people().any(|name| sim.person_names.contains_key(name))
            || self.places().any(|name| sim.place_names.contains_key(name));
        Refusal::Taken.unless(!is_taken)?;
        self.places.iter().for_each(|place| _ = places::add(sim, place.as_new()));
        for person in &self.people {
            people::add(sim, person.as_new(&sim.place_names));
        }
        for place in &self.places {
            let at = sim.place_names[&place.name];
            sim[at].keeper = place.keeper.as_ref().map(|name| sim.person_names[name]);
        }
        self.people.iter().for_each(|person| person.tie(sim));
        Ok(())
    }
}

impl PlaceDef {
    fn as_new(&self) -> NewPlace {
        let (tags, stock) = (self.tags.clone(), self.stock.to_vec());
        NewPlace { name: self.name.clone(), tags, stock }
    }
}

impl PersonDef {
    fn as_new(&self, places: &BTreeMap<String, PlaceId>) -> NewPerson {
        NewPerson {
            name: self.name.clone(),
            home: self.home.as_ref().map(|name| places[name]),
            haunts: self.haunts.iter().map(|name| places[name]).collect(),
            routine: self.routine,
            traits: self.traits.iter().map(|&(which, level)| (which, level.0)).collect(),
            dials: self.dials.iter().collect(),
            tags: self.tags.clone(),
            goods: self.goods.to_vec(),
            is_watch: self.watch,
            is_player: self.player,
        }
    }

    fn tie(&self, sim: &mut Sim<'_>) {
        let who: PersonId = sim.person_names[&self.name];
        for (ties, sign) in [(&self.likes, 1.0), (&self.dislikes, -1.0)] {
            for (name, level) in ties.iter() {
                people::tie(sim, who, sim.person_names[name]).liking += sign * level.0;
            }
        }
        for (name, level) in self.grudges.iter() {
            people::add_grudge(sim, who, sim.person_names[name], level.0);
        }
    }
}

/// The names of one kind.
struct Roll<'a> {
    noun: &'static str,
    names: BTreeSet<&'a str>,
}

impl<'a> Roll<'a> {
    fn call(
        noun: &'static str,
        written: impl Iterator<Item = &'a str>,
        list: &Node,
        cx: &mut Decoder<'_>,
    ) -> Self {
        let mut names = BTreeSet::new();
        for (n, name) in written.enumerate() {
            let node = list.item(n).at("name");
            if !people::is_a_name(name) {
                let help = "write one line, other than `this`, `target`, `here` and `home`";
                cx.invalid(node, format!("{name:?} cannot be a name"), help);
            } else if !names.insert(name) {
                let message = format!("another {noun} is called `{name}`");
                cx.fail::<()>(Code::Duplicate, node, message, "rename one");
            }
        }
        Self { noun, names }
    }

    fn require<'n>(
        &self,
        used: impl IntoIterator<Item = &'n String>,
        node: &Node,
        cx: &mut Decoder<'_>,
    ) {
        for (n, name) in used.into_iter().enumerate() {
            if !self.names.contains(name.as_str()) {
                let message = format!("no {} is called `{name}`", self.noun);
                let help = hint(name, self.names.iter().copied());
                cx.fail::<()>(Code::UnknownName, node.item(n), message, help);
            }
        }
    }
}
