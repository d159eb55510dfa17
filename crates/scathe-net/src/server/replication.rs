//! Keeping one client's records equal to what it may see.
//!
//! A record goes as a change from the last version that the client is known to have, and goes again
//! until it is known to have this one. So a lost update delays nothing that a later one carries.

use std::collections::VecDeque;
use std::sync::Arc;

use scathe_core::{ActorId, Credit, PlayerId, Tick};

use super::peer::Scene;
use crate::timeline::horizon;
use crate::wire::{ChangeWriter, Heading, MESSAGE_BYTES, Record};

/// How many ticks pass between the updates of a far actor.
const FAR_PERIOD: u32 = 2;

#[derive(Default)]
pub(super) struct Replication {
    slots: Vec<Slot>,
    /// What each update carried that may yet be acknowledged, oldest first.
    in_flight: VecDeque<(Tick, Carried)>,
}

/// Records, each with its slot.
type Carried = Vec<(usize, Arc<Record>)>;

#[derive(Default)]
struct Slot {
    /// What the client is to have, unless that has always been nothing.
    wanted: Option<Arc<Record>>,
    /// Whether the player answered for its actor at the last update.
    is_theirs: bool,
    /// The first update that could have carried that.
    since: Tick,
    sent: Tick,
    acknowledged: Option<(Tick, Arc<Record>)>,
}

impl Slot {
    fn is_settled(&self) -> bool {
        self.wanted.is_none() || self.acknowledged.as_ref().is_some_and(|it| it.0 >= self.since)
    }
}

impl Replication {
    /// Whether `actor` was in the client's sight as of the last update.
    pub(super) fn had(&self, actor: ActorId) -> bool {
        let wanted = self.slots.get(actor.index()).and_then(|slot| slot.wanted.as_ref());
        wanted.and_then(|it| it.subject).is_some_and(|it| it.actor == actor)
    }

    /// Whether it was the player's own then, or belonged to them.
    pub(super) fn answered_for(&self, actor: ActorId) -> bool {
        self.had(actor) && self.slots[actor.index()].is_theirs
    }

    /// Hears that the client took the updates whose bits are set, counting back from `latest`.
    pub(super) fn acknowledge(&mut self, latest: Tick, bits: u32) {
        while let Some((tick, records)) = self.in_flight.pop_front_if(|sent| sent.0 <= latest) {
            if bits.checked_shr(latest.since(tick)).is_some_and(|bits| bits & 1 == 1) {
                for (index, record) in records {
                    self.slots[index].acknowledged = Some((tick, record));
                }
            }
        }
    }

    /// Appends the changes that fit in one datagram: the player's own, and then the most overdue.
    pub(super) fn write(&mut self, scene: &Scene<'_>, player: PlayerId, out: &mut Vec<u8>) {
        let now = scene.world.tick();
        let (mut changes, mut last) = (ChangeWriter::default(), Heading::default());
        let mut carried = Vec::new();
        for (_, index) in self.overdue(scene, player) {
            let (slot, start) = (&mut self.slots[index], changes.mark());
            let Some(record) = &slot.wanted else { continue };
            let (age, old) = match &slot.acknowledged {
                Some((tick, old)) => (now.since(*tick), old),
                None => (0, &scene.gallery.empty),
            };
            let heading = Heading { slot: index as u32, age };
            heading.write_after(std::mem::replace(&mut last, heading), &mut changes);
            record.write_change(old, &mut changes);
            // The first two go whatever their size, or a huge record would wait for ever.
            if out.len() + changes.len() > MESSAGE_BYTES && carried.len() >= 2 {
                changes.cut_back(start);
                break;
            }
            slot.sent = now;
            carried.push((index, record.clone()));
        }
        changes.finish(out);
        let horizon = horizon(scene.world.rules());
        while self.in_flight.pop_front_if(|sent| now.since(sent.0) > 2 * horizon).is_some() {}
        self.in_flight.push_back((now, carried));
    }

    /// Works out what the client is to have, and gives the slots that it lacks by when each was due.
    fn overdue(&mut self, scene: &Scene<'_>, player: PlayerId) -> Vec<(Tick, usize)> {
        let Scene { world, host, limits, gallery, .. } = *scene;
        let (now, own, eye) = (world.tick(), world.actor_of(player), scene.position_of(player));
        self.slots.resize_with(gallery.slots.len(), Slot::default);
        let mut overdue = Vec::new();
        for (index, (slot, exhibit)) in self.slots.iter_mut().zip(&gallery.slots).enumerate() {
            let distance = eye.zip(exhibit.position).map_or(0.0, |(eye, at)| eye.distance(at));
            let is_seen = |actor| {
                distance <= limits.view_distance
                    && world.is_visible(actor, Credit::Player(player), host)
            };
            let (record, due) = match exhibit.actor {
                Some(actor) if Some(actor) == own => (&exhibit.own, Tick(0)),
                Some(actor) if is_seen(actor) => {
                    let period = if distance > limits.near_distance { FAR_PERIOD } else { 1 };
                    (exhibit.seen_by(player), slot.sent.after(period))
                }
                _ if slot.wanted.is_none() => continue,
                _ => (&gallery.empty, slot.sent.after(1)),
            };
            let actor = exhibit.actor.and_then(|actor| world.actor(actor).ok());
            slot.is_theirs = actor.is_some_and(|it| it.credit() == Credit::Player(player));
            if !slot.wanted.as_ref().is_some_and(|wanted| Arc::ptr_eq(wanted, record)) {
                (slot.wanted, slot.since) = (Some(record.clone()), now);
            }
            if !slot.is_settled() && due <= now {
                overdue.push((due, index));
            }
        }
        overdue.sort_unstable();
        overdue
    }
}
