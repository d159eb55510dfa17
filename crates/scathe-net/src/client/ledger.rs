//! The player's presses and what they showed, until the server has had its say.
//!
//! State needs no ledger: it is worked out afresh from the server's after every update. What cannot
//! be worked out afresh is what the player has already seen and heard.

use std::collections::{BTreeMap, VecDeque};

use scathe_core::{
    AbilityId, ActivationKey, ActorId, Beat, CuePhase, EventKind, Press, RequestKind, Tick,
};

use super::{Fate, Notice};

/// How many presses are remembered once they are settled. Replays and news may still name them.
const REMEMBERED: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Ledger {
    /// Oldest first.
    entries: VecDeque<Entry>,
    shown: BTreeMap<(Beat, Part), Shown>,
    pub notices: Vec<Notice>,
}

/// One press, as it affects one ability.
#[derive(Debug)]
struct Entry {
    ability: AbilityId,
    /// The tick in which the player pressed.
    began: Tick,
    /// The key that it had first, and those that it got as its first frames came too late.
    keys: Vec<ActivationKey>,
    fate: Option<Fate>,
}

impl Entry {
    fn is_open(&self) -> bool {
        matches!(self.fate, None | Some(Fate::Predicted | Fate::TimedOut))
    }

    fn has_failed(&self) -> bool {
        matches!(self.fate, Some(Fate::Rejected(_) | Fate::Lost | Fate::TimedOut))
    }
}

/// One beat of an ability can both start something and stop it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Cue,
    CueStop,
    Play,
}

#[derive(Debug)]
struct Shown {
    /// When it was last predicted to happen, or did.
    tick: Tick,
    /// What takes it back, for as long as that may be needed.
    retraction: Option<Notice>,
}

impl Ledger {
    /// Hears what a press did in a prediction or in a replay of one.
    pub(super) fn predicted(&mut self, press: &Press, began: Tick) {
        let at = self.entry(press, began);
        if press.result.is_ok() && self.entries[at].fate.is_none() {
            self.decide(at, Fate::Predicted);
        }
    }

    /// Hears what it did on the server.
    pub(super) fn answered(&mut self, press: &Press, began: Tick) {
        let at = self.entry(press, began);
        let fate = match press.result {
            Ok(_) if press.key.input_tick == began => Fate::Accepted,
            Ok(_) => Fate::Rekeyed(press.key),
            Err(refusal) => Fate::Rejected(refusal),
        };
        self.decide(at, fate);
    }

    fn entry(&mut self, &Press { ability, key, .. }: &Press, began: Tick) -> usize {
        let found = self.entries.iter().rposition(|it| (it.ability, it.began) == (ability, began));
        let at = found.unwrap_or_else(|| {
            self.entries.push_back(Entry { ability, began, keys: Vec::new(), fate: None });
            self.entries.len() - 1
        });
        if !self.entries[at].keys.contains(&key) {
            self.entries[at].keys.push(key);
        }
        at
    }

    fn decide(&mut self, at: usize, fate: Fate) {
        let entry = &mut self.entries[at];
        let key = entry.keys[0];
        entry.fate = Some(fate);
        self.notices.push(Notice::Press { key, ability: entry.ability, fate });
        if entry.has_failed() {
            let failed = self.shown.iter_mut().filter(|((beat, _), _)| beat.key == key);
            self.notices.extend(failed.filter_map(|(_, shown)| shown.retraction.take()));
        }
    }

    /// Passes on what a prediction shows of the player's own actor, unless it has been shown.
    pub(super) fn show_predicted(&mut self, notice: Notice, own: ActorId, tick: Tick) {
        let Some((name, has_failed)) = self.name(&notice, own) else { return };
        match self.shown.get_mut(&name) {
            Some(shown) => shown.tick = shown.tick.max(tick),
            None if has_failed => {}
            None => {
                self.shown.insert(name, Shown { tick, retraction: retraction(&notice) });
                self.notices.push(notice);
            }
        }
    }

    /// Passes on what the server tells, unless it was predicted.
    pub(super) fn show_told(&mut self, notice: Notice, own: Option<ActorId>, tick: Tick) {
        let name = own.and_then(|own| self.name(&notice, own));
        let confirm = |(name, _)| self.shown.insert(name, Shown { tick, retraction: None });
        if name.and_then(confirm).is_none() {
            self.notices.push(notice);
        }
    }

    /// What a cue or a play of the player's is called under its press's first key, and whether that failed.
    fn name(&self, notice: &Notice, own: ActorId) -> Option<((Beat, Part), bool)> {
        let (actor, beat, part) = match notice {
            Notice::Event(event) => match &event.kind {
                EventKind::Cue { cue, phase: CuePhase::Stop, .. } => {
                    (cue.by?, cue.beat, Part::CueStop)
                }
                EventKind::Cue { cue, .. } => (cue.by?, cue.beat, Part::Cue),
                _ => return None,
            },
            Notice::Request(request) => match request.kind {
                RequestKind::Play { actor, beat, .. } => (actor, beat, Part::Play),
                _ => return None,
            },
            _ => return None,
        };
        let mut beat = beat.filter(|_| actor == own)?;
        let entry = self.entries.iter().rfind(|entry| entry.keys.contains(&beat.key));
        beat.key = entry.map_or(beat.key, |entry| entry.keys[0]);
        Some(((beat, part), entry.is_some_and(Entry::has_failed)))
    }

    /// Hears that all the news is in of the frames before `played`, and of what was to happen before `due`.
    pub(super) fn settle(&mut self, played: Tick, due: Tick, memory: u32) {
        for at in 0..self.entries.len() {
            if self.entries[at].is_open() && self.entries[at].began < played {
                self.decide(at, Fate::Lost);
            }
        }
        let overdue = self.shown.values_mut().filter(|shown| shown.tick < due);
        self.notices.extend(overdue.filter_map(|shown| shown.retraction.take()));
        self.shown.retain(|_, shown| due.since(shown.tick) <= memory);
        self.entries.drain(..self.entries.len().saturating_sub(REMEMBERED));
    }

    /// Gives up on every press that has no answer.
    pub(super) fn time_out(&mut self) {
        for at in 0..self.entries.len() {
            if matches!(self.entries[at].fate, None | Some(Fate::Predicted)) {
                self.decide(at, Fate::TimedOut);
            }
        }
    }
}

fn retraction(notice: &Notice) -> Option<Notice> {
    match notice {
        Notice::Event(event) => match &event.kind {
            EventKind::Cue { phase: CuePhase::Stop, .. } => None,
            EventKind::Cue { cue, .. } => Some(Notice::CueRetracted(cue.clone())),
            _ => None,
        },
        Notice::Request(request) => match request.kind {
            RequestKind::Play { actor, play, .. } => Some(Notice::PlayRetracted { actor, play }),
            _ => None,
        },
        _ => None,
    }
}
