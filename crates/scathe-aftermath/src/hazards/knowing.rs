//! Who knows of a hazard, and whom they tell.

use crate::chance::Site;
use crate::state::Sim;
use crate::{EventKind, HazardId, PersonId, people};

/// Those who see a hazard made know of it, and may warn its target on the spot.
pub(super) fn notice(sim: &mut Sim<'_>, id: HazardId, by: PersonId, seen_by: Option<&[PersonId]>) {
    let mut witnesses = seen_by.map_or_else(|| sim.view().onlookers(by).collect(), <[_]>::to_vec);
    let chance = sim.lore.tuning.hazards.notice;
    witnesses.retain(|&who| seen_by.is_some() || sim.dice(who, Site::Notice).chance(chance));
    witnesses.iter().for_each(|&who| learn(sim, who, id, None));
    witnesses.iter().for_each(|&who| warn(sim, who, None));
}

fn learn(sim: &mut Sim<'_>, who: PersonId, id: HazardId, told_by: Option<PersonId>) {
    let is_alive = sim.is_alive(who);
    let hazard = sim.hazards.get_mut(&id).filter(|it| is_alive && !it.is_known_to(who));
    let Some(hazard) = hazard else { return };
    hazard.knowers.push((who, told_by));
    let is_target = hazard.aimed_at == Some(who);
    sim[who].secrets.push(id);
    people::review_note(sim, who);
    sim.emit(who, EventKind::Learned { who, hazard: id, told_by, is_target });
}

/// Tells each friend who is with `who`, or `only` one, of what is meant for them or for anybody.
fn warn(sim: &mut Sim<'_>, who: PersonId, only: Option<PersonId>) {
    if sim[who].secrets.is_empty() || !sim.has_mind(who) || !sim.is_aware(who) {
        return;
    }
    let view = sim.view();
    let mut friends: Vec<_> = only.map_or_else(|| view.company(who).collect(), |it| vec![it]);
    friends.retain(|&other| view.is_aware(other) && view.is_fond(who, other));
    for id in sim[who].secrets.clone() {
        let aimed_at = sim.hazards.get(&id).and_then(|hazard| hazard.aimed_at);
        for &friend in friends.iter().filter(|&&it| aimed_at.is_none_or(|target| target == it)) {
            learn(sim, friend, id, Some(who));
        }
    }
}

/// `who` has just arrived, and warns and is warned.
pub(crate) fn exchange_warnings(sim: &mut Sim<'_>, who: PersonId) {
    if sim.presence[who].is_of_note {
        warn(sim, who, None);
    }
    let knowers = sim.view().company_of_note(who).filter(|&other| !sim[other].secrets.is_empty());
    knowers.collect::<Vec<_>>().into_iter().for_each(|other| warn(sim, other, Some(who)));
}

/// Gossip of hazards. Whoever dislikes the one that it is for keeps quiet.
pub(crate) fn pass_on(sim: &mut Sim<'_>, teller: PersonId, hearer: PersonId) {
    if !(sim.presence[teller].is_of_note && sim.has_mind(teller)) {
        return;
    }
    for id in sim[teller].secrets.clone() {
        let aimed_at = sim.hazards.get(&id).and_then(|hazard| hazard.aimed_at);
        if aimed_at.is_none_or(|target| sim.view().liking(teller, target) >= 0.0) {
            learn(sim, hearer, id, Some(teller));
        }
    }
}
