//! The server's last word on every actor in sight.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use scathe_core::{ActorId, Tick, World};

use super::Notice;
use crate::wire::{ChangeReader, Heading, Record, Stance};

/// A server that has gone this many updates without hearing from its client has timed it out.
const MOST_VERSIONS: usize = 1 << 16;

/// A body that has stood still is taken to have begun its move at most this many ticks before it is told.
const LONGEST_STRIDE: f64 = 4.0;

pub(super) struct Mirror {
    pub world: World,
    pub own: Option<ActorId>,
    slots: BTreeMap<usize, Slot>,
    empty: Record,
    /// A bit for the update of the world's tick, and for each before it, that was taken.
    pub seen: u32,
}

#[derive(Default)]
struct Slot {
    /// The versions that the server may yet send a change from, oldest first.
    versions: VecDeque<(Tick, Record)>,
    /// Where its actor has lately been, oldest first.
    track: VecDeque<(Tick, Stance)>,
}

impl Slot {
    fn latest(&self) -> Option<&Record> {
        self.versions.back().map(|(_, record)| record)
    }

    /// Where its actor was at a time, which may be between ticks. Past the end of its track, it waits.
    fn stance_at(&self, time: f64) -> Option<Stance> {
        let next = self.track.partition_point(|(tick, _)| tick.0 as f64 <= time);
        let (before, after) = (self.track.get(next.saturating_sub(1))?, self.track.get(next));
        let Some(after) = after.filter(|_| next > 0) else { return Some(before.1) };
        let span = f64::from(after.0.since(before.0)).clamp(1.0, LONGEST_STRIDE);
        let share = 1.0 - (after.0.0 as f64 - time) / span;
        Some(before.1.towards(after.1, share.clamp(0.0, 1.0) as f32))
    }
}

impl Mirror {
    pub(super) fn new(world: World) -> Self {
        Self { world, own: None, slots: BTreeMap::new(), empty: Record::default(), seen: 0 }
    }

    /// Takes the changes of an update that is later than the last.
    pub(super) fn apply(
        &mut self,
        tick: Tick,
        changes: &[u8],
        notices: &mut Vec<Notice>,
    ) -> Option<()> {
        self.seen = self.seen.unbounded_shl(tick.since(self.world.tick())) | 1;
        self.world.set_tick(tick);
        let (mut changes, mut heading) = (ChangeReader::new(changes)?, Heading::default());
        while !changes.is_done() {
            heading = heading.next(&mut changes)?;
            let (index, age) = (heading.slot as usize, heading.age);
            let slot = self.slots.entry(index).or_default();
            let base = Tick(tick.0.checked_sub(age.into())?);
            let old = match age {
                0 => &self.empty,
                _ => &slot.versions.iter().find(|version| version.0 == base)?.1,
            };
            let record = old.changed(&mut changes, &self.empty)?;
            let is_in_place = record.subject.is_none_or(|subject| subject.actor.index() == index);
            if !is_in_place || slot.versions.len() >= MOST_VERSIONS {
                return None;
            }
            let previous = slot.latest().unwrap_or(&self.empty).clone();
            // The server never goes back to an earlier base.
            while slot.versions.pop_front_if(|version| age > 0 && version.0 < base).is_some() {}
            slot.versions.push_back((tick, record.clone()));
            self.replace(index, &previous, &record, notices)?;
        }
        Some(())
    }

    fn replace(
        &mut self,
        index: usize,
        old: &Record,
        new: &Record,
        notices: &mut Vec<Notice>,
    ) -> Option<()> {
        let track = &mut self.slots.get_mut(&index)?.track;
        let [was, is] = [old, new].map(|record| record.subject.map(|subject| subject.actor));
        if let Some(subject) = old.subject.filter(|_| old.subject != new.subject) {
            self.world.forget(subject.actor);
            self.own.take_if(|own| *own == subject.actor);
            track.clear();
        }
        if was != is {
            notices.extend(was.map(Notice::Vanished).into_iter().chain(is.map(Notice::Appeared)));
        }
        let Some(subject) = new.subject else { return Some(()) };
        let is_same = Arc::ptr_eq(&old.view, &new.view) || old.view == new.view;
        if old.subject != new.subject || !is_same {
            self.world.import(subject.actor, &new.view).ok()?;
        }
        if subject.is_own {
            self.own = Some(subject.actor);
        } else {
            let placed = self.world.actor(subject.actor).ok()?.pose().map(Stance::from);
            let (now, memory) = (self.world.tick(), self.world.rules().tick_rate().into());
            track.extend(placed.or(new.stance.map(Stance::from)).map(|stance| (now, stance)));
            while track.get(1).is_some_and(|second| now.since(second.0) > memory) {
                track.pop_front();
            }
        }
        Some(())
    }

    /// What the stage exported of the player's own body.
    pub(super) fn own_body(&self) -> Option<(ActorId, &[u8])> {
        let own = self.own?;
        Some((own, &self.slots.get(&own.index())?.latest()?.body[..])).filter(|it| !it.1.is_empty())
    }

    /// Where another actor was at a time.
    pub(super) fn stance_at(&self, actor: ActorId, time: f64) -> Option<Stance> {
        self.world.actor(actor).ok().and(self.slots.get(&actor.index()))?.stance_at(time)
    }
}
