//! Who takes part in a fight, and who answers for whom.

use std::collections::BTreeMap;

use scathe_core::{ActorId, ActorRef, EventKind, Tick, World};

use crate::Run;
use crate::journal::{Entry, What};

/// The members of a fight. What a member owns, such as a pet or an arrow, counts as that member.
#[derive(Debug, Default)]
pub(super) struct Roster {
    pub members: Vec<Member>,
    by_name: BTreeMap<String, usize>,
    /// For every actor that there has been, the place of the member that answers for it, and
    /// which of that member's bodies it is, if any.
    places: BTreeMap<ActorId, (usize, Option<usize>)>,
}

/// One of the scenario's names, or an archetype that content spawned with no owner.
#[derive(Debug)]
pub(super) struct Member {
    pub name: String,
    pub since: Tick,
    /// The actors that it is, by their order of coming, less those that are gone.
    bodies: BTreeMap<usize, ActorId>,
}

impl Member {
    pub(super) fn living<'w>(&self, world: &'w World) -> impl Iterator<Item = ActorRef<'w>> {
        self.bodies.values().filter_map(|&id| world.actor(id).ok()).filter(ActorRef::is_alive)
    }

    /// What its newest living body has of its health, and could have.
    pub(super) fn health(&self, world: &World) -> Option<(f32, f32)> {
        let body = self.living(world).last()?;
        let health = body.health_stat()?;
        body.stat(health).ok().zip(body.maximum(health).ok())
    }
}

impl Roster {
    /// Takes note of whoever comes or goes in `entries`, and tells `enrolled` of each new body.
    pub(super) fn hear(
        &mut self,
        run: &Run<'_>,
        entries: &[Entry],
        mut enrolled: impl FnMut(usize, ActorId),
    ) {
        for entry in entries {
            match entry.what {
                What::Event(EventKind::Spawned { actor, archetype, owner, .. }) => {
                    let has_body = run.world().actor(actor).is_ok_and(|it| !it.is_placed());
                    let owner = owner.and_then(|owner| self.answering_for(owner));
                    let name = match (run.name_of(actor), owner) {
                        (Some(name), _) => name,
                        (None, Some(owner)) => {
                            self.places.insert(actor, (owner, None));
                            continue;
                        }
                        (None, None) if has_body => {
                            run.world().rules().key(archetype).unwrap_or_default()
                        }
                        (None, None) => continue,
                    };
                    enrolled(self.enrol(actor, name, run.world().tick()), actor);
                }
                What::Event(EventKind::Despawned { actor, .. }) => {
                    if let Some(&(at, Some(body))) = self.places.get(&actor) {
                        self.members[at].bodies.remove(&body);
                    }
                }
                _ => {}
            }
        }
    }

    fn enrol(&mut self, actor: ActorId, name: &str, now: Tick) -> usize {
        let at = *self.by_name.entry(name.to_owned()).or_insert_with(|| {
            self.members.push(Member {
                name: name.to_owned(),
                since: now,
                bodies: BTreeMap::new(),
            });
            self.members.len() - 1
        });
        let body = self.places.len();
        self.places.insert(actor, (at, Some(body)));
        self.members[at].bodies.insert(body, actor);
        at
    }

    /// The place of the member that `actor` is, or that owns it.
    pub(super) fn answering_for(&self, actor: ActorId) -> Option<usize> {
        self.places.get(&actor).map(|&(at, _)| at)
    }

    /// The place of the member that `actor` itself is.
    pub(super) fn embodied_by(&self, actor: ActorId) -> Option<usize> {
        self.places.get(&actor).and_then(|&(at, body)| body.map(|_| at))
    }
}
