//! What a replica runs of its own player's abilities, and the names by which both ends know what those show.

use serde::{Deserialize, Serialize};

use super::flow::{Pass, Status};
use super::node::{NodeKind, Step};
use super::{ActivationKey, Predict};
use crate::AbilityId;
use crate::grants::GrantId;
use crate::world::View;

/// One cue, play or dash of an ability that a player pressed. A client and a server give it the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Beat {
    /// The press.
    pub key: ActivationKey,
    /// How many `Next`s led from that to the ability.
    pub link: u16,
    /// The node, by its place in the ability.
    pub node: u16,
    /// How often that node had run before.
    pub ordinal: u32,
}

/// How many beats one node of a run has had.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Beats {
    pub grant: GrantId,
    node: u16,
    count: u32,
}

impl View<'_> {
    /// Whether this world walks the tree of `ability`, as a replica does only if that is predicted.
    #[inline]
    pub(super) fn runs_nodes_of(&self, ability: AbilityId) -> bool {
        !self.state.is_replica || self.rules[ability].predict.is_some()
    }

    /// Whether this world also gives its tags, takes its price and moves its caster.
    #[inline]
    pub(super) fn acts_on(&self, ability: AbilityId) -> bool {
        !self.state.is_replica || self.rules[ability].predict == Some(Predict::Local)
    }
}

impl Pass<'_, '_> {
    pub(super) fn beat(&mut self, node: u16) -> Option<Beat> {
        let (key, link, grant) = (self.run.key?, self.run.link, self.run.grant);
        let first = Beats { grant, node, count: 0 };
        let beats = self.sim.state.beats.find_or_push(
            self.caster,
            |it| (it.grant, it.node) == (grant, node),
            first,
        );
        let ordinal = beats.count;
        beats.count = ordinal.wrapping_add(1);
        Some(Beat { key, link, node, ordinal })
    }

    /// What a replica makes of a node that only the server can run: it passes it by, or waits to be told.
    #[inline]
    pub(super) fn leave_to_server(&self, step: &Step) -> Option<Status> {
        if !self.sim.state.is_replica {
            return None;
        }
        match &step.kind {
            NodeKind::Select(branches) => {
                let deciding = self.read(|scope| {
                    branches
                        .iter()
                        .find(|(when, _)| !when.number().is_predictable() || when.holds(scope))
                });
                deciding
                    .filter(|(when, _)| !when.number().is_predictable())
                    .map(|_| Status::Running)
            }
            NodeKind::Native(_) => Some(Status::Running),
            NodeKind::HandPayload(def) if def.lasts.is_none() => Some(Status::Running),
            NodeKind::AreaHit { .. }
            | NodeKind::Trace(_)
            | NodeKind::SpawnProjectile(_)
            | NodeKind::HandPayload(_)
            | NodeKind::ApplyEffect { .. }
            | NodeKind::Noise { .. }
            | NodeKind::Do(_) => Some(Status::Succeeded),
            _ => None,
        }
    }
}
