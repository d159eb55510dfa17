//! What a game would know and the arena is told: facts, parties and permits.

use scathe_core::{ActorId, FactId, Permit, PlayerId, Rules};
use serde::{Deserialize, Serialize};

use crate::Arena;
use crate::snapshot::clone_in_place;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Answers {
    pub facts: Sorted<(ActorId, FactId), f32>,
    pub parties: Sorted<PlayerId, u64>,
    pub denied: Vec<Permit>,
}

clone_in_place!(Answers { facts, parties, denied });

/// A map as a list in order of key, which a snapshot copies without allocating.
pub(crate) type Sorted<K, V> = Vec<(K, V)>;

pub(crate) fn look_up<K: Ord, V: Copy>(map: &Sorted<K, V>, key: &K) -> Option<V> {
    map.binary_search_by(|(own, _)| own.cmp(key)).ok().map(|at| map[at].1)
}

fn set<K: Ord, V>(map: &mut Sorted<K, V>, key: K, value: Option<V>) {
    match (map.binary_search_by(|(own, _)| own.cmp(&key)), value) {
        (Ok(at), Some(value)) => map[at].1 = value,
        (Err(at), Some(value)) => map.insert(at, (key, value)),
        (Ok(at), None) => drop(map.remove(at)),
        (Err(_), None) => {}
    }
}

fn is_foreign(permit: Permit, rules: &Rules) -> bool {
    matches!(permit, Permit::Guard { proc, .. } if rules.get(proc).is_none())
}

impl Answers {
    /// After a load, drops what names a record that is gone, and orders the rest by their new ids.
    pub(crate) fn refit(&mut self, rules: &Rules) {
        self.facts.retain(|&((_, fact), _)| rules.get(fact).is_some());
        self.facts.sort_by_key(|&(key, _)| key);
        self.denied.retain(|&permit| !is_foreign(permit, rules));
    }

    /// Forgets what it holds of actors that no longer exist.
    pub(crate) fn retain(&mut self, exists: impl Fn(ActorId) -> bool) {
        self.facts.retain(|&((actor, _), _)| exists(actor));
        self.denied.retain(|permit| match *permit {
            Permit::Place { actor } | Permit::Guard { actor, .. } => exists(actor),
            Permit::Protection { actor, other } => exists(actor) && exists(other),
            _ => true,
        });
    }
}

impl Arena {
    /// Sets what [`Host::fact`](scathe_core::Host::fact) answers, for an actor with or without a body.
    ///
    /// A value that is not finite is no answer. A fact from other rules is never asked, and is not kept.
    pub fn set_fact(&mut self, actor: ActorId, fact: FactId, value: Option<f32>) {
        let value = value.filter(|value| value.is_finite() && self.rules.get(fact).is_some());
        set(&mut self.state.answers.facts, (actor, fact), value);
    }

    /// Puts a player in a party, or in none.
    pub fn set_party(&mut self, player: PlayerId, party: Option<u64>) {
        set(&mut self.state.answers.parties, player, party);
    }

    /// Opens or shuts one of the gates that a game keeps for procs. All start open.
    ///
    /// A proc from other rules is never asked about, and is not kept.
    pub fn set_permit(&mut self, permit: Permit, allowed: bool) {
        let denied = &mut self.state.answers.denied;
        if allowed {
            denied.retain(|known| *known != permit);
        } else if !is_foreign(permit, &self.rules) && !denied.contains(&permit) {
            denied.push(permit);
        }
    }
}
