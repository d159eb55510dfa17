//! Who takes part in a fight, who answers for whom, and who has won.

use std::collections::BTreeMap;

use scathe_core::{ActorId, ActorRef, EventKind, Relation, Tick, World};

use crate::Run;
use crate::journal::{Entry, What};

/// The members of a fight. What a member owns, such as a pet or an arrow, counts as that member.
#[derive(Debug, Default)]
pub(super) struct Roster {
    pub members: Vec<Member>,
    /// For every actor that there has been, the place of the member that answers for it.
    places: BTreeMap<ActorId, usize>,
}

/// One of the scenario's names, or an archetype that content spawned with no owner.
#[derive(Debug)]
pub(super) struct Member {
    pub name: String,
    pub since: Tick,
    /// The actors that it is, oldest first, less those that are gone.
    bodies: Vec<ActorId>,
    /// How it stood with each member when they met, at the worst.
    terms: Vec<Terms>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Terms {
    Friends,
    Strangers,
    Enemies,
}

impl Member {
    pub(super) fn living<'w>(&self, world: &'w World) -> impl Iterator<Item = ActorRef<'w>> {
        self.bodies.iter().filter_map(|&id| world.actor(id).ok()).filter(ActorRef::is_alive)
    }

    /// What its newest living body has of its health, and could have.
    pub(super) fn health(&self, world: &World) -> Option<(f32, f32)> {
        let body = self.living(world).last()?;
        let health = body.health_stat()?;
        body.stat(health).ok().zip(body.maximum(health).ok())
    }
}

impl Roster {
    /// Takes note of whoever is spawned in `entries`.
    pub(super) fn hear(&mut self, run: &Run<'_>, entries: &[Entry]) {
        for entry in entries {
            let What::Event(EventKind::Spawned { actor, archetype, owner, .. }) = entry.what else {
                continue;
            };
            let has_body = run.world().actor(actor).is_ok_and(|it| !it.is_placed());
            match (run.name_of(actor), owner.and_then(|owner| self.answering_for(owner))) {
                (Some(name), _) => self.enrol(run, actor, name),
                (None, Some(owner)) => drop(self.places.insert(actor, owner)),
                (None, None) if has_body => {
                    self.enrol(run, actor, run.world().rules().key(archetype).unwrap_or_default());
                }
                (None, None) => {}
            }
        }
    }

    fn enrol(&mut self, run: &Run<'_>, actor: ActorId, name: &str) {
        let world = run.world();
        let at = self.members.iter().position(|it| it.name == name).unwrap_or_else(|| {
            let (name, since, terms) =
                (name.to_owned(), world.tick(), vec![Terms::Friends; self.members.len()]);
            self.members.push(Member { name, since, bodies: Vec::new(), terms });
            self.members.iter_mut().for_each(|member| member.terms.push(Terms::Friends));
            self.members.len() - 1
        });
        self.places.insert(actor, at);
        self.members[at].bodies.retain(|&old| world.actor(old).is_ok());
        self.members[at].bodies.push(actor);

        for other in (0..self.members.len()).filter(|&other| other != at) {
            let Some(&body) = self.members[other].bodies.last() else { continue };
            let regard = |one, other| match world.relation(one, other, run.arena()) {
                Ok(Relation::Hostile) => Terms::Enemies,
                Ok(Relation::Neutral) => Terms::Strangers,
                _ => Terms::Friends,
            };
            let terms =
                self.members[at].terms[other].max(regard(actor, body)).max(regard(body, actor));
            (self.members[at].terms[other], self.members[other].terms[at]) = (terms, terms);
        }
    }

    /// The place of the member that `actor` is, or that owns it.
    pub(super) fn answering_for(&self, actor: ActorId) -> Option<usize> {
        self.places.get(&actor).copied()
    }

    /// The place of the member that `actor` itself is.
    pub(super) fn embodied_by(&self, actor: ActorId) -> Option<usize> {
        self.answering_for(actor).filter(|&at| self.members[at].bodies.contains(&actor))
    }

    /// Whether each member has won, for those that have foes: all of those are down, and it or
    /// another of their foes still stands. In a fight with no enemies, strangers are foes.
    pub(super) fn wins(&self, world: &World) -> Vec<Option<bool>> {
        let has_enemies = self.members.iter().any(|member| member.terms.contains(&Terms::Enemies));
        let enmity = if has_enemies { Terms::Enemies } else { Terms::Strangers };
        let all = 0..self.members.len();
        let foes = |at: usize| all.clone().filter(move |&it| self.members[at].terms[it] == enmity);
        let stands: Vec<_> =
            self.members.iter().map(|it| it.living(world).next().is_some()).collect();
        let is_beaten: Vec<_> =
            all.clone().map(|at| !stands[at] && foes(at).any(|it| stands[it])).collect();
        let won = |at| foes(at).next().map(|_| foes(at).all(|foe| is_beaten[foe]));
        all.clone().map(won).collect()
    }
}
