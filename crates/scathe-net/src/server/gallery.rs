//! Every actor's record as of this tick, made once for all clients.

use std::sync::Arc;

use scathe_core::{ActorId, ActorView, PlayerId, Sight, Vec3, World};

use crate::Stage;
use crate::wire::{Record, Stance, Subject};

/// A record is replaced only when it changes, so whether a client has it is a comparison of pointers.
#[derive(Default)]
pub(super) struct Gallery {
    /// By [`ActorId::index`].
    pub slots: Vec<Exhibit>,
    pub empty: Arc<Record>,
    view: ActorView,
    body: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Exhibit {
    pub actor: Option<ActorId>,
    pub position: Option<Vec3>,
    pub public: Arc<Record>,
    /// Kept up to date only for the actors of players who have seats.
    pub own: Arc<Record>,
}

impl Gallery {
    pub(super) fn refresh(
        &mut self,
        world: &World,
        stage: &impl Stage,
        players: impl Iterator<Item = PlayerId>,
    ) {
        self.slots.iter_mut().for_each(|slot| slot.actor = None);
        for found in world.actors() {
            let (actor, pose) = (found.id(), stage.host().pose(found.id(), 0));
            self.slots.resize_with(self.slots.len().max(actor.index() + 1), Exhibit::default);
            let slot = &mut self.slots[actor.index()];
            (slot.actor, slot.position) =
                (Some(actor), found.pose().or(pose).map(|it| it.position));
            self.body.clear();
            pose.inspect(|&pose| Stance::from(pose).write(&mut self.body));
            self.renew(world, Subject { actor, is_own: false });
        }
        for actor in players.filter_map(|player| world.actor_of(player)) {
            self.body.clear();
            stage.export_body(actor, &mut self.body);
            self.renew(world, Subject { actor, is_own: true });
        }
    }

    /// Brings a record up to date with the world and with `self.body`.
    fn renew(&mut self, world: &World, subject: Subject) {
        let slot = &mut self.slots[subject.actor.index()];
        let (record, sight) = match subject.is_own {
            true => (&mut slot.own, Sight::Owner),
            false => (&mut slot.public, Sight::Everyone),
        };
        if world.export(subject.actor, sight, &mut self.view).is_err() {
            return;
        }
        let is_same_view = *record.view == self.view;
        if !(is_same_view && record.body == self.body && record.subject == Some(subject)) {
            let view = if is_same_view { record.view.clone() } else { Arc::new(self.view.clone()) };
            *record = Arc::new(Record { subject: Some(subject), body: self.body.clone(), view });
        }
    }
}
