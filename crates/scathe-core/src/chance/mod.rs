//! Random numbers that are derived, not streamed: nothing unrelated can move a draw.
//!
//! A draw is a hash of the seed, the drawing actor's durable id, a site in the content, the tick,
//! and how often that actor has drawn at that site in that tick.

mod tallies;

use std::cell::RefCell;

use scathe_data::{Decoder, Node, Schema, Shape};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use crate::ActorId;
use crate::world::{State, View};
pub(crate) use tallies::Tallies;

/// A place in the content where chance is drawn: a hash of a record's key and the path in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Site(pub u64);

impl Site {
    pub(crate) fn named(name: &str) -> Self {
        Self(xxh3_64(name.as_bytes()))
    }

    pub(crate) fn here(cx: &Decoder<'_>) -> Self {
        Self::named(cx.path())
    }
}

/// A definition with the site at which it is written.
#[derive(Clone, Debug)]
pub(crate) struct Sited<T> {
    pub def: T,
    pub site: Site,
}

impl<T: Schema> Schema for Sited<T> {
    fn shape() -> Shape {
        T::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        Some(Self { def: T::decode(node, cx)?, site: Site::here(cx) })
    }
}

/// Draws that are made but not yet counted, so that a refusal or a preview can forget them.
#[derive(Debug, Default)]
pub(crate) struct Draws(RefCell<SmallVec<[u64; 4]>>);

impl Draws {
    /// Adds a draw from a stream, and gives how many there were from it already.
    #[inline]
    fn add(&self, stream: u64) -> u32 {
        let mut pending = self.0.borrow_mut();
        let before = pending.iter().filter(|&&other| other == stream).count();
        pending.push(stream);
        before as u32
    }

    #[inline]
    pub(crate) fn commit(&mut self, state: &mut State) {
        while let Some(stream) = self.0.get_mut().pop() {
            state.tallies.add(stream);
        }
    }
}

/// Folds `value` into `hash` so that every bit of each affects every bit of the result.
#[inline]
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    // The finaliser of SplitMix64.
    let mut bits = (hash ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A number from 0 up to but not including 1.
#[inline]
pub(crate) fn unit(bits: u64) -> f32 {
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// One of `options`, each as likely as its weight, unless they have none.
pub(crate) fn pick<T>(mut options: impl Iterator<Item = (T, u64)> + Clone, bits: u64) -> Option<T> {
    let total: u64 = options.clone().map(|(_, weight)| weight).sum();
    let mut mark = ((u128::from(bits) * u128::from(total)) >> 64) as u64;
    options
        .find(|(_, weight)| mark.checked_sub(*weight).map(|rest| mark = rest).is_none())
        .map(|(it, _)| it)
}

impl View<'_> {
    #[inline]
    pub(crate) fn draw_bits(&self, actor: Option<ActorId>, site: Site) -> u64 {
        let state = self.state;
        let durable = actor.and_then(|actor| state.roster.get(actor)).map_or(0, |it| it.durable);
        let stream = mix(mix(site.0, state.seed), durable);
        let ordinal = state
            .tallies
            .count(stream)
            .wrapping_add(self.draws.map_or(0, |draws| draws.add(stream)));
        mix(mix(stream, state.tick.0), ordinal.into())
    }

    /// A number from 0 up to but not including 1.
    #[inline]
    pub(crate) fn draw(&self, actor: Option<ActorId>, site: Site) -> f32 {
        unit(self.draw_bits(actor, site))
    }

    /// Whether a chance comes up. A certainty draws nothing.
    #[inline]
    pub(crate) fn rolls(&self, chance: f32, actor: Option<ActorId>, site: Site) -> bool {
        chance >= 1.0 || (chance > 0.0 && self.draw(actor, site) < chance)
    }
}
