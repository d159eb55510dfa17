//! All that a client is to know of whichever actor is in one slot of the server's roster.

use std::sync::Arc;

use scathe_core::{ActorId, ActorView};
use serde::{Deserialize, Serialize};

use super::{patch, put, take};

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
    /// What the stage exports of a player's own body, or the stance of another's.
    pub body: Vec<u8>,
    /// Shared between versions for as long as only the body changes.
    pub view: Arc<ActorView>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Subject {
    pub actor: ActorId,
    pub is_own: bool,
}

impl Record {
    /// Appends what turns `old` into this.
    pub(crate) fn write_change(&self, old: &Self, out: &mut Vec<u8>) {
        let parts = if Arc::ptr_eq(&self.view, &old.view) { 0 } else { ActorView::PARTS };
        let parts: smallvec::SmallVec<[usize; 8]> =
            (0..parts).filter(|&part| self.view.part(part) != old.view.part(part)).collect();
        let (has_moved, is_new) = (self.body != old.body, self.subject != old.subject);
        let bits = has_moved.then_some(BODY).into_iter().chain(is_new.then_some(SUBJECT));
        patch::put_mask(out, bits.chain(parts.iter().map(|part| VIEW + part)));
        if has_moved {
            patch::write(out, &old.body, &self.body);
        }
        if is_new {
            put(out, &self.subject);
        }
        for part in parts {
            patch::write(out, old.view.part(part), self.view.part(part));
        }
    }

    /// Takes a change off the front, and gives what it makes of this.
    pub(crate) fn changed(&self, input: &mut &[u8]) -> Option<Self> {
        let mut new = self.clone();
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
