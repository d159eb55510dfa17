//! A fight by numbers: a blow each turn, until one of four things ends it.

use serde::{Deserialize, Serialize};

use super::answer;
use crate::chance::{Dice, Site};
use crate::ids::issue;
use crate::people::Standing;
use crate::state::{Sim, View};
use crate::time::Due;
use crate::{Act, Cause, EventKind, FightId, Intent, Minute, PersonId, Trait, choosing, harm};

/// A fight by numbers that is going on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fight {
    /// Who started it.
    pub starter: PersonId,
    /// Whom they set on.
    pub other: PersonId,
    /// Whose blows are meant, where the other's are defence: the starter, unless they set on an attacker.
    pub aggressor: PersonId,
    /// How many blows have landed.
    pub turns: u16,
    /// When the next one will.
    pub next: Minute,
}

/// How a fight by numbers ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ending {
    /// This onlooker stepped in.
    Parted(PersonId),
    /// This fighter walked off.
    WalkedOff(PersonId),
    /// This fighter yielded.
    Yielded(PersonId),
    /// This fighter went down, or died.
    Down(PersonId),
}

/// Starts a fight. One with a player in it is played in frames, so it only gets an answer.
pub(crate) fn begin(sim: &mut Sim<'_>, starter: PersonId, other: PersonId) -> Option<FightId> {
    sim.presence[other].is_asleep = false;
    let aggressor = if sim.view().is_aggressor(other) { other } else { starter };
    harm::mark_aggressor(sim, aggressor);
    if sim.presence[starter].is_player || sim.presence[other].is_player {
        answer::square_up(sim, starter, other);
        return None;
    }
    let id = FightId(issue(&mut sim.issued.fights));
    let next = sim.now.after(sim.lore.tuning.fights.turn.0);
    sim.fights.insert(id, Fight { starter, other, aggressor, turns: 0, next });
    sim.agenda.add(next, Due::Turn(id));
    for who in [starter, other] {
        (sim.presence[who].standing, sim[who].pursuit) = (Standing::Fighting(id), None);
    }
    sim.emit(starter, EventKind::FightBegan { fight: id, starter, other });
    Some(id)
}

pub(crate) fn turn(sim: &mut Sim<'_>, id: FightId) {
    let Some(fight) = sim.fights.get_mut(&id) else { return };
    fight.turns = fight.turns.saturating_add(1);
    let Fight { starter, other, aggressor, turns, .. } = *fight;
    let mut dice = sim.dice(starter, Site::Turn);
    let (swings, parries) = if turns % 2 == 1 { (starter, other) } else { (other, starter) };
    let lands = dice.chance(sim.view().odds(swings, parries));
    let (striker, struck) = if lands { (swings, parries) } else { (parries, swings) };

    let intent = if striker == aggressor { Intent::Meant } else { Intent::Defence };
    let act = blow(sim.view(), striker, struck, &mut dice).with_intent(intent);
    let beat = EventKind::Beat { fight: id, swings, at: parries, lands, severity: act.severity };
    sim.emit(starter, beat);
    harm::land(sim, Act { cause: Cause::Fight(id), ..act });

    // Going down has ended it already.
    let next = sim.now.after(sim.lore.tuning.fights.turn.0);
    let Some(fight) = sim.fights.get_mut(&id) else { return };
    fight.next = next;
    let fight = *fight;
    match ending(sim.view(), fight, struck, &mut dice) {
        Some(ending) => end(sim, id, ending),
        None => sim.agenda.add(next, Due::Turn(id)),
    }
}

fn blow(view: View<'_>, striker: PersonId, struck: PersonId, dice: &mut Dice) -> Act {
    let (tuning, weapon) = (&view.lore.tuning.fights, view.weapon(striker));
    let usual = tuning.fist + weapon.map_or(0.0, |(_, severity)| severity);
    let severity = usual * (1.0 + tuning.spread * (2.0 * dice.unit() - 1.0));
    let means = weapon.and_then(|(item, _)| view.lore.means_of(item));
    let kinds = if means.is_none() { tuning.fist_kinds.clone() } else { Vec::new() };
    let act = Act::new(struck, scathe_expr::math::min(severity, 1.0));
    Act { kinds, ..act.by(striker).by_means(means) }
}

fn ending(view: View<'_>, fight: Fight, struck: PersonId, dice: &mut Dice) -> Option<Ending> {
    let tuning = &view.lore.tuning.fights;
    let strain =
        |who: PersonId| view.hurt(who) / (tuning.yield_at * (0.5 + view[who].traits[Trait::Nerve]));
    if strain(struck) >= 1.0 {
        return Some(Ending::Yielded(struck));
    }
    let mut onlookers =
        view.onlookers(struck).filter(|&who| view.presence[who].standing == Standing::Up);
    let steps_in = |&who: &PersonId| {
        let boldness = if view[who].is_watch { 5.0 } else { 2.0 * view[who].traits[Trait::Nerve] };
        view.has_mind(who) && dice.chance(tuning.step_in * boldness)
    };
    if let Some(who) = onlookers.find(steps_in) {
        return Some(Ending::Parted(who));
    }
    let Fight { starter, other, turns, .. } = fight;
    let weaker = if strain(starter) > strain(other) { starter } else { other };
    let has_had_enough =
        dice.chance(tuning.walk_off * strain(weaker)) || turns >= tuning.most_turns;
    has_had_enough.then_some(Ending::WalkedOff(weaker))
}

pub(crate) fn end(sim: &mut Sim<'_>, id: FightId, ending: Ending) {
    let Some(Fight { starter, other, .. }) = sim.fights.remove(&id) else { return };
    sim.emit(starter, EventKind::FightEnded { fight: id, starter, other, ending });
    // Whoever has had enough chooses first, and so is gone before the other can start again.
    if let Ending::WalkedOff(who) | Ending::Yielded(who) = ending {
        sim[who].aggressor_until = sim.now;
        choosing::keep_away(sim, who);
    }
    for who in [starter, other] {
        if sim.presence[who].standing == Standing::Fighting(id) {
            sim.presence[who].standing = Standing::Up;
            choosing::think_again(sim, who);
        }
    }
}
