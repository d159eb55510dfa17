//! The bridge between an aftermath and a world: hits come one way, and wounds, answers and traps go
//! the other.

mod bodies;
mod hits;
mod traps;

use std::collections::{BTreeMap, BTreeSet};

use scathe_core::{ActorId, EffectId, GrantId, Host, ItemId, Rules, Vec3, World};
use serde::{Deserialize, Serialize};

use crate::refit::is_gone;
use crate::{Aftermath, Hazard, HazardId, PersonId, PlaceId, Refusal};

impl Aftermath {
    /// Brings it and a world into step. Call it after each of the world's steps, with all the events
    /// that the world has given since the last call.
    ///
    /// First, each hit on the actor of an [embodied](crate::Command::Embody) person becomes a harm.
    /// Then each such actor is made to agree with its person: it holds the effects of their wounds,
    /// fights back if they do, and lives if they do. Last, the traps at
    /// [near](crate::Command::SetNear) places become zones, each where `locate` says, and those
    /// that are no longer near are taken back. A trap that it gives no point for is asked about
    /// again next time, and meanwhile is left to [`Command::Spring`](crate::Command::Spring).
    ///
    /// With nobody embodied and no place near, it changes neither.
    ///
    /// # Errors
    /// If the world runs other rules.
    pub fn sync(
        &mut self,
        world: &mut World,
        events: &[scathe_core::Event],
        host: &dyn Host,
        locate: impl FnMut(HazardId, &Hazard) -> Option<Vec3>,
    ) -> Result<(), Refusal> {
        Refusal::ForeignId.unless(world.rules().hash() == self.rules().hash())?;
        let sim = &mut self.sim();
        events.iter().for_each(|event| hits::hear(sim, hits::Scene { world, host }, event));
        bodies::reconcile(sim, world, host);
        traps::hand_over(sim, world, host, locate);
        Ok(())
    }
}

/// What the aftermath has in a world. It is state, so a rewind of both leaves nothing stale.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub near: BTreeSet<PlaceId>,
    bodies: BTreeMap<PersonId, Body>,
    /// Bodies that have lost their person, and still have something of theirs.
    released: Vec<Body>,
    /// The zone that each trap is, while it is near.
    traps: BTreeMap<HazardId, ActorId>,
}

/// An actor, and what the bridge has done to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Body {
    actor: ActorId,
    /// The effects that are held on it, each with its level and its instance.
    held: Vec<(EffectId, f32, Option<GrantId>)>,
    /// Whom it has been set against.
    enemy: Option<ActorId>,
    /// What has been put in its hand.
    drawn: Option<ItemId>,
    /// Whether the world has killed it while its person only went down.
    is_felled: bool,
}

impl Stage {
    #[inline]
    pub(crate) fn is_near(&self, place: PlaceId) -> bool {
        self.near.contains(&place)
    }

    /// Whether a trap is a zone in the world just now.
    pub(crate) fn holds(&self, trap: HazardId) -> bool {
        self.traps.contains_key(&trap)
    }

    pub(crate) fn people(&self) -> impl Iterator<Item = PersonId> {
        self.bodies.keys().copied()
    }

    pub(crate) fn actor_of(&self, who: PersonId) -> Option<ActorId> {
        self.bodies.get(&who).map(|body| body.actor)
    }

    pub(crate) fn person_of(&self, actor: ActorId) -> Option<PersonId> {
        self.bodies.iter().find(|(_, body)| body.actor == actor).map(|(&who, _)| who)
    }

    /// Forgets the effects and items that are gone, which a world drops by itself.
    pub(crate) fn refit(&mut self, rules: &Rules) {
        for body in self.bodies.values_mut().chain(&mut self.released) {
            body.held.retain(|&(effect, ..)| !is_gone(rules, effect));
            body.drawn.take_if(|item| is_gone(rules, *item));
        }
    }

    pub(crate) fn embody(&mut self, who: PersonId, actor: Option<ActorId>) {
        if self.actor_of(who) == actor {
            return;
        }
        let old = self.bodies.remove(&who);
        self.released.extend(old.filter(|old| !old.held.is_empty() || old.enemy.is_some()));
        let new =
            |actor| Body { actor, held: Vec::new(), enemy: None, drawn: None, is_felled: false };
        self.bodies.extend(actor.map(|actor| (who, new(actor))));
    }
}
