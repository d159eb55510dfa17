//! Who is who in a run.

use std::collections::BTreeMap;

use scathe_core::{ActorId, ArchetypeId, PlayerId, World};

use crate::scenario::Actor;

/// The actors that a scenario's names stand for, and what the log calls every actor.
#[derive(Debug)]
pub(crate) struct Cast {
    /// By name. One that is not given yet stands for [`ActorId::NOBODY`].
    named: Vec<ActorId>,
    roles: BTreeMap<ActorId, Role>,
    /// Those that have no name and are not gone, by rank.
    unnamed: BTreeMap<usize, ActorId>,
    /// How many actors have been called by each word.
    called: BTreeMap<String, u32>,
    /// Every player that has had an actor, in order.
    pub players: Vec<PlayerId>,
}

#[derive(Debug)]
struct Role {
    label: String,
    /// How many actors came before it.
    rank: usize,
    /// The latest that it was given, which another may have taken since.
    name: Option<Actor>,
    is_scenery: bool,
}

impl Cast {
    pub(super) fn new(names: usize) -> Self {
        let named = vec![ActorId::NOBODY; names];
        let (roles, unnamed, called, players) = Default::default();
        Self { named, roles, unnamed, called, players }
    }

    /// The actors in the order in which formulas take them.
    pub(super) fn subjects(&self) -> &[ActorId] {
        &self.named
    }

    pub(crate) fn actor(&self, name: Actor) -> Option<ActorId> {
        Some(self.named[name.0]).filter(|&actor| actor != ActorId::NOBODY)
    }

    /// Gives `actor` a name, which any earlier actor then loses to it.
    pub(super) fn name(&mut self, actor: ActorId, name: Actor, text: &str) {
        self.named[name.0] = actor;
        let label = match self.count(text) {
            1 => text.to_owned(),
            nth => format!("{text}#{nth}"),
        };
        let rank = self.roles.len();
        let unknown = Role { label: String::new(), rank, name: None, is_scenery: false };
        let role = self.roles.entry(actor).or_insert(unknown);
        (role.label, role.name) = (label, Some(name));
        self.unnamed.remove(&role.rank);
    }

    /// Notes an actor that has just been spawned, and may be gone again.
    pub(super) fn enter(&mut self, actor: ActorId, archetype: ArchetypeId, world: &World) {
        if self.roles.contains_key(&actor) {
            return;
        }
        let (rules, live) = (world.rules(), world.actor(actor).ok());
        let zone = live.and_then(|it| it.as_zone()).and_then(|zone| rules.key(zone.zone));
        let item = live.and_then(|it| it.as_drop()).and_then(|drop| rules.key(drop.stack.item()));
        let key = zone.or(item).or(rules.key(archetype)).unwrap_or_default();
        let word = key.split([':', '#']).nth(1).unwrap_or(key);
        let label = format!("{word}#{}", self.count(word));
        let is_scenery = live.is_none_or(|it| it.is_placed()) && zone.is_none();
        let rank = self.roles.len();
        self.roles.insert(actor, Role { label, rank, name: None, is_scenery });
        self.unnamed.extend(live.map(|_| (rank, actor)));
    }

    /// Notes that an actor is gone. The log can still name it.
    pub(super) fn leave(&mut self, actor: ActorId) {
        self.roles.get(&actor).and_then(|role| self.unnamed.remove(&role.rank));
    }

    fn count(&mut self, word: &str) -> u32 {
        let count = self.called.entry(word.to_owned()).or_default();
        *count += 1;
        *count
    }

    pub(super) fn add_player(&mut self, player: PlayerId) {
        if let Err(at) = self.players.binary_search(&player) {
            self.players.insert(at, player);
        }
    }

    /// Those that have no name, newest first.
    pub(super) fn unnamed(&self) -> impl Iterator<Item = ActorId> {
        self.unnamed.values().rev().copied()
    }

    /// The name that `actor` was last given, if that still stands for it.
    pub(super) fn name_of(&self, actor: ActorId) -> Option<Actor> {
        self.roles.get(&actor)?.name.filter(|name| self.named[name.0] == actor)
    }

    pub(crate) fn label(&self, actor: ActorId) -> String {
        self.roles.get(&actor).map_or_else(|| "nobody".to_owned(), |role| role.label.clone())
    }

    pub(super) fn labelled(&self) -> impl Iterator<Item = (ActorId, &str)> {
        self.roles.iter().map(|(&actor, role)| (actor, role.label.as_str()))
    }

    /// Whether it is a projectile or a drop, whose comings and goings other lines already tell.
    pub(crate) fn is_scenery(&self, actor: ActorId) -> bool {
        self.roles.get(&actor).is_some_and(|role| role.is_scenery)
    }
}
