//! The bodies: where they are, where they were, and which are near a place.

use std::collections::VecDeque;

use scathe_core::{ActorId, ArchetypeId, Rules, Vec3, math};
use serde::{Deserialize, Serialize};

use crate::animation::Animation;
use crate::geometry::Grid;
use crate::motion::Motion;
use crate::rigs::Rigs;
use crate::snapshot::clone_in_place;

/// Where a body stands and looks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stance {
    pub feet: Vec3,
    /// Of length one.
    pub aim: Vec3,
}

impl Stance {
    pub(crate) fn facing(&self) -> Vec3 {
        self.aim.flat().normalized().unwrap_or(Vec3::FORWARD)
    }

    /// A direction in the body's own space, in the arena's.
    pub(crate) fn turn(&self, own: Vec3) -> Vec3 {
        let ahead = self.facing();
        Vec3::UP.cross(ahead) * own.x + Vec3::UP * own.y + ahead * own.z
    }

    /// A point in the body's own space, in the arena's.
    pub(crate) fn place(&self, own: Vec3) -> Vec3 {
        self.feet + self.turn(own)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Body {
    pub actor: ActorId,
    pub archetype: ArchetypeId,
    /// Whoever moves its feet calls [`Bodies::settle`].
    pub stance: Stance,
    pub motion: Motion,
    pub animation: Animation,
    /// How it stood at the end of each earlier tick, latest first.
    history: VecDeque<Stance>,
}

clone_in_place!(Body { actor, archetype, stance, motion, animation, history });

impl Body {
    pub(crate) fn new(actor: ActorId, archetype: ArchetypeId, stance: Stance) -> Self {
        let (motion, animation, history) = Default::default();
        Self { actor, archetype, stance, motion, animation, history }
    }

    /// How it stood `rewind` ticks ago, or as long ago as it remembers.
    pub(crate) fn past(&self, rewind: u32) -> Stance {
        let back = self.history.len().min(rewind as usize);
        back.checked_sub(1).map_or(self.stance, |index| self.history[index])
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bodies {
    /// By [`ActorId::index`].
    slots: Vec<Option<Body>>,
    /// The furthest that any body went in each tick, latest first. The index holds only the
    /// present, so a search of the past widens by these.
    strides: VecDeque<f32>,
    #[serde(skip)]
    grid: Grid,
    #[serde(skip)]
    spares: Spares,
}

clone_in_place!(Bodies { slots, strides, grid, spares });

/// Bodies that have left, whose memory the next to come can have. They are not state, so no copy takes them.
#[derive(Debug, Default)]
struct Spares(Vec<Body>);

impl Clone for Spares {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}

impl Bodies {
    pub(crate) fn insert(&mut self, mut body: Body, rigs: &Rigs, memory: usize) {
        let slot = body.actor.index();
        if let Some(mut spare) = self.spares.0.pop() {
            spare.clone_from(&body);
            body = spare;
        }
        body.history.reserve_exact(memory);
        self.slots.resize_with(self.slots.len().max(slot + 1), || None);
        self.slots[slot] = Some(body);
        self.settle(slot, rigs);
    }

    pub(crate) fn retain(&mut self, exists: impl Fn(ActorId) -> bool) {
        self.slots().for_each(|slot| self.vacate_if(slot, |actor| !exists(actor)));
    }

    pub(crate) fn remove(&mut self, actor: ActorId) {
        self.vacate_if(actor.index(), |own| own == actor);
    }

    #[inline]
    fn vacate_if(&mut self, slot: usize, goes: impl Fn(ActorId) -> bool) {
        if let Some(gone) = self.slots.get_mut(slot).and_then(|it| it.take_if(|it| goes(it.actor)))
        {
            self.grid.remove(slot);
            self.spares.0.push(gone);
            // A rollback brings bodies back without taking spares, which would then pile up.
            self.spares.0.truncate(self.slots.len());
        }
    }

    pub(crate) fn is_sound(&self) -> bool {
        let is_sound = |slot, body: &Body| {
            body.actor.index() == slot
                && body.motion.is_sound()
                && body.history.iter().chain([&body.stance]).all(Stance::is_sound)
        };
        self.strides.iter().all(|stride| (0.0..=f32::MAX).contains(stride))
            && self.slots().all(|slot| self.slots[slot].iter().all(|body| is_sound(slot, body)))
    }

    /// After a load, drops the bodies whose archetype is gone and builds the index.
    pub(crate) fn refit(&mut self, rules: &Rules, rigs: &Rigs) {
        for slot in self.slots() {
            self.slots[slot].take_if(|body| rules.get(body.archetype).is_none());
            self.settle(slot, rigs);
        }
    }

    pub(crate) fn get(&self, actor: ActorId) -> Option<&Body> {
        self.slots.get(actor.index())?.as_ref().filter(|body| body.actor == actor)
    }

    pub(crate) fn get_mut(&mut self, actor: ActorId) -> Option<&mut Body> {
        self.at_mut(actor.index()).filter(|body| body.actor == actor)
    }

    pub(crate) fn slots(&self) -> std::ops::Range<usize> {
        0..self.slots.len()
    }

    pub(crate) fn at_mut(&mut self, slot: usize) -> Option<&mut Body> {
        self.slots.get_mut(slot)?.as_mut()
    }

    /// Brings the index up to date with a body that may have moved.
    pub(crate) fn settle(&mut self, slot: usize, rigs: &Rigs) {
        let Some(Some(body)) = self.slots.get(slot) else { return };
        self.grid.put(slot, body.stance.feet, rigs.of(body.archetype).girth);
        if let Some(stride) = self.strides.front_mut() {
            *stride = math::max(*stride, (body.stance.feet - body.past(1).feet).flat().length());
        }
    }

    /// Notes how all stand as a tick ends, and forgets what is more than `memory` ticks old.
    pub(crate) fn remember(&mut self, memory: usize) {
        for body in self.slots.iter_mut().flatten() {
            body.history.truncate(memory - 1);
            body.history.push_front(body.stance);
        }
        self.strides.truncate(memory - 1);
        self.strides.push_front(0.0);
    }

    /// Visits at least every body that was within `margin` of a segment `rewind` ticks ago.
    pub(crate) fn near(
        &self,
        [from, to]: [Vec3; 2],
        margin: f32,
        rewind: u32,
        mut visit: impl FnMut(&Body),
    ) {
        let margin = margin + self.strides.iter().take(rewind as usize).sum::<f32>();
        self.grid.near(from, to, margin, |slot| self.slots[slot].iter().for_each(&mut visit));
    }
}
