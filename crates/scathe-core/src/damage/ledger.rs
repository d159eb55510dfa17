//! The ledger of who has fought an actor, for those whose archetype keeps one.

use scathe_data::Schema;
use serde::{Deserialize, Serialize};

use super::strike::{Strike, sane};
use crate::world::{Sim, View};
use crate::{ActorId, Credit};

/// What one player or ownerless actor has done, with all that it owns, in a fight against an actor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contribution {
    /// Who.
    pub credit: Credit,
    /// What it took from the actor's pools, wards and health.
    pub damage: f32,
    /// The healing that it gave to anyone who was in the ledger.
    pub healing: f32,
    /// What its hooks cancelled or took out of the actor's hits.
    pub blocked: f32,
}

/// A column of a ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(crate) enum LedgerPart {
    /// Damage done.
    Damage,
    /// Healing given.
    Healing,
    /// Damage blocked.
    Blocked,
}

impl View<'_> {
    pub(crate) fn contributed(&self, credit: Credit, to: ActorId, part: LedgerPart) -> f32 {
        self.state.ledgers.find(to, |row| row.credit == credit).map_or(0.0, |row| match part {
            LedgerPart::Damage => row.damage,
            LedgerPart::Healing => row.healing,
            LedgerPart::Blocked => row.blocked,
        })
    }

    #[inline]
    fn keeps_ledger(&self, actor: ActorId) -> bool {
        self.archetype(actor).is_some_and(|def| def.body.track_contributors)
    }
}

impl Strike<'_> {
    fn credit(&self, view: View<'_>) -> Option<Credit> {
        self.cast.credit.or(self.cast.source.map(|source| view.credit(source)))
    }
}

fn entry<'s>(sim: &'s mut Sim<'_>, keeper: ActorId, credit: Credit) -> &'s mut Contribution {
    let is_new = sim.state.ledgers.find(keeper, |row| row.credit == credit).is_none();
    if let Some(fighter) = sim.view().credited(credit).filter(|_| is_new) {
        sim.state.fights.push(fighter, keeper);
    }
    let new = Contribution { credit, damage: 0.0, healing: 0.0, blocked: 0.0 };
    sim.state.ledgers.find_or_push(keeper, |row| row.credit == credit, new)
}

#[inline]
pub(super) fn note_damage(sim: &mut Sim<'_>, strike: &Strike<'_>, amount: f32) {
    if amount > 0.0
        && sim.view().keeps_ledger(strike.victim)
        && strike.cast.source != Some(strike.victim)
        && let Some(credit) = strike.credit(sim.view())
    {
        let entry = entry(sim, strike.victim, credit);
        entry.damage = sane(entry.damage + amount);
    }
}

/// Credits health that was taken with no hit.
pub(crate) fn note_drain(sim: &mut Sim<'_>, victim: ActorId, by: ActorId, amount: f32) {
    if amount > 0.0 && by != victim && sim.view().keeps_ledger(victim) {
        let entry = entry(sim, victim, sim.view().credit(by));
        entry.damage = sane(entry.damage + amount);
    }
}

pub(super) fn note_block(sim: &mut Sim<'_>, attacker: ActorId, credit: Credit, amount: f32) {
    if amount > 0.0 && sim.view().keeps_ledger(attacker) && sim.view().is_alive(attacker) {
        let entry = entry(sim, attacker, credit);
        entry.blocked = sane(entry.blocked + amount);
    }
}

pub(super) fn note_healing(sim: &mut Sim<'_>, strike: &Strike<'_>, amount: f32) {
    let view = sim.view();
    let healed = view.credited(view.credit(strike.victim));
    let Some((credit, healed)) = strike.credit(view).zip(healed).filter(|_| amount > 0.0) else {
        return;
    };
    for at in 0..view.state.fights.rows(healed).len() {
        let keeper = sim.state.fights.rows(healed)[at];
        if sim.view().is_alive(keeper) {
            let entry = entry(sim, keeper, credit);
            entry.healing = sane(entry.healing + amount);
        }
    }
}

/// Puts an actor whose player has changed in the fights of whoever it now stands for, and no others.
pub(crate) fn rejoin_fights(sim: &mut Sim<'_>, actor: ActorId) {
    sim.state.fights.clear(actor);
    let credit = sim.view().credit(actor);
    if sim.view().credited(credit) != Some(actor) {
        return;
    }
    for index in 0..sim.state.ledgers.extent() {
        if sim.state.ledgers.rows_at(index).iter().any(|row| row.credit == credit)
            && let Some(keeper) = sim.state.roster.at(index as u32)
        {
            sim.state.fights.push(actor, keeper);
        }
    }
}

/// Empties an actor's ledger.
pub(crate) fn clear(sim: &mut Sim<'_>, keeper: ActorId) {
    while let Some(row) = sim.state.ledgers.take(keeper, |_| true) {
        if let Some(fighter) = sim.view().credited(row.credit) {
            sim.state.fights.take(fighter, |&fought| fought == keeper);
        }
    }
}
