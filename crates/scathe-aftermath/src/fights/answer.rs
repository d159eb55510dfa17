//! What a character does when the other in a fight is a player.

use scathe_expr::math;
use serde::{Deserialize, Serialize};

use crate::chance::Site;
use crate::state::{Sim, View};
use crate::{Dial, EventKind, PersonId, Trait, choosing};

/// A character's answer to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Answer {
    /// They fight back, with what they hold or their fists.
    Fight,
    /// They run, and keep away for a while.
    Flee,
    /// They give in.
    Yield,
    /// They call to this friend or member of the watch, who then answers too.
    CallForHelp(PersonId),
}

impl View<'_> {
    fn helper(self, who: PersonId, against: PersonId) -> Option<PersonId> {
        let cares = |other: PersonId| self[other].is_watch || self.is_fond(other, who);
        let is_free = |other: PersonId| self.has_mind(other) && self.opponent(other).is_none();
        self.onlookers(who).find(|&other| other != against && is_free(other) && cares(other))
    }

    /// The player whom `who` is fighting in frames.
    pub(crate) fn opponent(self, who: PersonId) -> Option<PersonId> {
        let (player, until) = self[who].engaged?;
        (until > self.now && self.is_aware(who) && self.is_aware(player)).then_some(player)
    }

    pub(crate) fn answer(self, who: PersonId, to: PersonId) -> Answer {
        self.answer_with(who, to, self.helper(who, to))
    }

    fn answer_with(self, who: PersonId, to: PersonId, helper: Option<PersonId>) -> Answer {
        let (temper, nerve) = (self[who].traits[Trait::Temper], self[who].traits[Trait::Nerve]);
        let (odds, hurt) = (self.odds(who, to), math::min(self.hurt(who), 1.0));
        let dread = (1.1 - nerve) * (1.0 + self.fear(who, to));
        let spirit = (0.2 + temper) * (0.2 + nerve) * self.dial(who, Dial::Violence);
        let options = [
            (Answer::Fight, 4.0 * spirit * odds * (1.0 - hurt)),
            (Answer::Flee, dread * (1.0 - odds)),
            (Answer::Yield, dread * (0.05 + 3.0 * hurt * hurt)),
            helper.map_or((Answer::Yield, 0.0), |it| (Answer::CallForHelp(it), 1.0 - odds)),
        ];
        self.next_dice(who, Site::Answer).pick(&options).copied().unwrap_or(Answer::Yield)
    }
}

/// A fight with a player starts. A character who starts it has already chosen.
pub(super) fn square_up(sim: &mut Sim<'_>, starter: PersonId, other: PersonId) {
    if sim.presence[starter].is_player {
        answer_a_player(sim, starter, other);
    } else {
        give(sim, starter, other, Answer::Fight);
    }
}

/// If one of two is a player and the other a character who can still act, the character answers.
pub(crate) fn answer_a_player(sim: &mut Sim<'_>, a: PersonId, b: PersonId) {
    let (who, player) = if sim.presence[a].is_player { (b, a) } else { (a, b) };
    if sim.presence[player].is_player
        && sim.is_aware(player)
        && sim.has_mind(who)
        && sim.is_aware(who)
    {
        give(sim, who, player, sim.view().answer(who, player));
    }
}

fn give(sim: &mut Sim<'_>, who: PersonId, to: PersonId, answer: Answer) {
    // The answer was read from these dice, which must not be thrown twice.
    sim.dice(who, Site::Answer);
    let until = sim.now.after(sim.lore.tuning.law.incident_for.0);
    let was_fighting = sim.view().opponent(who).is_some();
    sim[who].engaged = (answer == Answer::Fight).then_some((to, until));
    let weapon = sim.view().weapon(who).map(|(item, _)| item);
    sim.emit(who, EventKind::Answered { who, to, answer, weapon });
    if matches!(answer, Answer::Flee | Answer::Yield) {
        sim[who].aggressor_until = sim.now;
    }
    if was_fighting && answer != Answer::Fight {
        choosing::think_again(sim, who);
    }
    match answer {
        Answer::Fight => choosing::detain(sim, who, until),
        Answer::Flee => choosing::keep_away(sim, who),
        Answer::CallForHelp(helper) => {
            give(sim, helper, to, sim.view().answer_with(helper, to, None))
        }
        Answer::Yield => {}
    }
}
