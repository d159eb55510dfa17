//! Every actor's record as of this tick, made once for all clients.

use std::collections::BTreeMap;
use std::sync::Arc;

use scathe_core::{ActorId, ActorView, PlayerId, Sight, Vec3, World};

use crate::Stage;
use crate::wire::{Record, Steps, Subject};

/// A record is replaced only when it changes, so whether a client has it is a comparison of pointers.
#[derive(Default)]
pub(super) struct Gallery {
    /// By [`ActorId::index`].
    pub slots: Vec<Exhibit>,
    pub empty: Arc<Record>,
    draft: Draft,
}

/// The buffers in which a record is made.
#[derive(Default)]
struct Draft {
    view: ActorView,
    body: Vec<u8>,
    stance: Option<Steps>,
}

#[derive(Default)]
pub(super) struct Exhibit {
    pub actor: Option<ActorId>,
    pub position: Option<Vec3>,
    public: Arc<Record>,
    /// For each other player who sees timers on it that the rest do not.
    private: BTreeMap<PlayerId, Arc<Record>>,
    /// Kept up to date only for the actors of players who have seats.
    pub own: Arc<Record>,
}

impl Exhibit {
    /// The record for a player whose own actor it is not.
    pub(super) fn seen_by(&self, player: PlayerId) -> &Arc<Record> {
        self.private.get(&player).unwrap_or(&self.public)
    }
}

impl Gallery {
    pub(super) fn refresh(
        &mut self,
        world: &World,
        stage: &impl Stage,
        players: impl Iterator<Item = PlayerId>,
    ) {
        self.slots.iter_mut().for_each(|slot| slot.actor = None);
        self.draft.body.clear();
        for found in world.actors() {
            let (actor, pose) = (found.id(), stage.host().pose(found.id(), 0));
            self.slots.resize_with(self.slots.len().max(actor.index() + 1), Exhibit::default);
            let slot = &mut self.slots[actor.index()];
            (slot.actor, slot.position) =
                (Some(actor), found.pose().or(pose).map(|it| it.position));
            self.draft.stance = pose.map(Steps::from);
            self.draft.renew(&mut slot.public, world, actor, Sight::Everyone);

            let privy = || world.privy_to(actor).filter(|&it| world.actor_of(it) != Some(actor));
            slot.private.retain(|player, _| privy().any(|it| it == *player));
            privy().for_each(|player| _ = slot.private.entry(player).or_default());
            for (&player, record) in &mut slot.private {
                self.draft.renew(record, world, actor, Sight::Player(player));
            }
        }
        self.draft.stance = None;
        for actor in players.filter_map(|player| world.actor_of(player)) {
            self.draft.body.clear();
            stage.export_body(actor, &mut self.draft.body);
            self.draft.renew(&mut self.slots[actor.index()].own, world, actor, Sight::Owner);
        }
    }
}

impl Draft {
    /// Brings a record up to date with the world, and with the body and the stance here.
    fn renew(&mut self, record: &mut Arc<Record>, world: &World, actor: ActorId, sight: Sight) {
        if world.export(actor, sight, &mut self.view).is_err() {
            return;
        }
        let subject = Some(Subject { actor, is_own: sight == Sight::Owner });
        let is_same_view = *record.view == self.view;
        let has_moved = record.body != self.body || record.stance != self.stance;
        if !is_same_view || has_moved || record.subject != subject {
            let view = if is_same_view { record.view.clone() } else { Arc::new(self.view.clone()) };
            *record =
                Arc::new(Record { subject, body: self.body.clone(), stance: self.stance, view });
        }
    }
}
