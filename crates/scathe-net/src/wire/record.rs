//! All that a client is to know of whichever actor is in one slot of the server's roster.

use std::sync::Arc;

use scathe_core::{ActorId, ActorView, MAX_ACTORS};
use serde::{Deserialize, Serialize};

use super::{ChangeReader, ChangeWriter, Steps, patch, put, take};

/// The longest part of a record.
const PART_BYTES: usize = 256 << 10;

/// The bits of a change's mask. Those of the view's parts follow.
const BODY: usize = 0;
const SUBJECT: usize = 1;
const VIEW: usize = 2;

/// The default is an empty slot, so leaving a client's sight is a change like any other.
#[derive(Clone, Default)]
pub(crate) struct Record {
    pub subject: Option<Subject>,
    /// What the stage exports of a player's own body.
    pub body: Vec<u8>,
    /// Where another's body is.
    pub stance: Option<Steps>,
    /// Shared between versions for as long as only the body changes.
    pub view: Arc<ActorView>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Subject {
    pub actor: ActorId,
    pub is_own: bool,
}

impl Record {
    /// Writes what turns `old` into this.
    pub(crate) fn write_change(&self, old: &Self, out: &mut ChangeWriter) {
        out.flag(self.subject.is_some());
        if self.subject.is_none() {
            return;
        }
        out.flag(self.stance.is_some());
        self.stance.inspect(|it| it.write_change(old.stance.unwrap_or_default(), out));

        let parts = if Arc::ptr_eq(&self.view, &old.view) { 0 } else { ActorView::PARTS };
        let parts: smallvec::SmallVec<[usize; 8]> =
            (0..parts).filter(|&part| self.view.part(part) != old.view.part(part)).collect();
        let (has_moved, is_new) = (self.body != old.body, self.subject != old.subject);
        let has_more = has_moved || is_new || !parts.is_empty();
        out.flag(has_more);
        if !has_more {
            return;
        }
        let bits = has_moved.then_some(BODY).into_iter().chain(is_new.then_some(SUBJECT));
        patch::put_mask(&mut out.bytes, bits.chain(parts.iter().map(|part| VIEW + part)));
        if has_moved {
            patch::write(&mut out.bytes, &old.body, &self.body);
        }
        if is_new {
            put(&mut out.bytes, &self.subject);
        }
        for part in parts {
            patch::write(&mut out.bytes, old.view.part(part), self.view.part(part));
        }
    }

    /// Reads a change, and gives what it makes of this. It gives `empty` if the slot has been left.
    pub(crate) fn changed(&self, input: &mut ChangeReader<'_>, empty: &Self) -> Option<Self> {
        if !input.flag()? {
            return Some(empty.clone());
        }
        let mut new = self.clone();
        new.stance = match input.flag()? {
            true => Some(self.stance.unwrap_or_default().changed(input)?),
            false => None,
        };
        if !input.flag()? {
            return Some(new);
        }
        let input = &mut input.bytes;
        for bit in patch::take_mask(input)? {
            match bit {
                BODY => patch::apply(input, &mut new.body, PART_BYTES)?,
                SUBJECT => new.subject = take(input)?,
                _ => {
                    let part = Some(bit - VIEW).filter(|&part| part < ActorView::PARTS)?;
                    let mut bytes = new.view.part(part).to_vec();
                    patch::apply(input, &mut bytes, PART_BYTES)?;
                    Arc::make_mut(&mut new.view).set_part(part, &bytes);
                }
            }
        }
        Some(new)
    }
}

/// What comes before a change, written as its difference from the last in the same update.
#[derive(Clone, Copy, Default)]
pub(crate) struct Heading {
    pub slot: u32,
    /// How many ticks old the version is that it changes, or 0 for an empty slot.
    pub age: u32,
}

impl Heading {
    pub(crate) fn write_after(self, last: Self, out: &mut ChangeWriter) {
        out.number(self.slot.wrapping_sub(last.slot + 1).cast_signed(), 1);
        out.number(self.age.wrapping_sub(last.age).cast_signed(), 0);
    }

    pub(crate) fn next(self, input: &mut ChangeReader<'_>) -> Option<Self> {
        let slot = (self.slot + 1).wrapping_add_signed(input.number(1)?);
        let age = self.age.wrapping_add_signed(input.number(0)?);
        ((slot as usize) < MAX_ACTORS).then_some(Self { slot, age })
    }
}
