//! What a game would know and the arena is told: facts, parties and permits.

use std::collections::BTreeMap;

use scathe_core::{ActorId, FactId, Permit, PlayerId};
use serde::{Deserialize, Serialize};

use crate::Arena;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Answers {
    pub facts: BTreeMap<(ActorId, FactId), f32>,
    pub parties: BTreeMap<PlayerId, u64>,
    pub denied: Vec<Permit>,
}

impl Answers {
    /// Forgets what it holds of actors that no longer exist.
    pub(crate) fn retain(&mut self, exists: impl Fn(ActorId) -> bool) {
        self.facts.retain(|&(actor, _), _| exists(actor));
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
        let facts = &mut self.state.answers.facts;
        match value.filter(|value| value.is_finite() && self.rules.get(fact).is_some()) {
            Some(value) => facts.insert((actor, fact), value),
            None => facts.remove(&(actor, fact)),
        };
    }

    /// Puts a player in a party, or in none.
    pub fn set_party(&mut self, player: PlayerId, party: Option<u64>) {
        let parties = &mut self.state.answers.parties;
        match party {
            Some(party) => parties.insert(player, party),
            None => parties.remove(&player),
        };
    }

    /// Opens or shuts one of the gates that a game keeps for procs. All start open.
    ///
    /// A proc from other rules is never asked about, and is not kept.
    pub fn set_permit(&mut self, permit: Permit, allowed: bool) {
        let is_foreign =
            matches!(permit, Permit::Guard { proc, .. } if self.rules.get(proc).is_none());
        let denied = &mut self.state.answers.denied;
        if allowed {
            denied.retain(|known| *known != permit);
        } else if !is_foreign && !denied.contains(&permit) {
            denied.push(permit);
        }
    }
}
