//! Going down, getting up and dying.

use crate::chance::Site;
use crate::courses::Ailment;
use crate::goods::Store;
use crate::people::Standing;
use crate::state::{Sim, View};
use crate::time::Due;
use crate::{
    Dial, EventKind, Feeling, HarmId, PersonId, blame, choosing, fights, harm, hazards, people,
    places,
};

/// Somebody's hurt has grown: they may go down, or [`collapse`]. Either way, `show` is called.
pub(crate) fn buckle(
    sim: &mut Sim<'_>,
    who: PersonId,
    incident: Option<HarmId>,
    show: impl FnOnce(&mut Sim<'_>),
) {
    let (body, hurt) = (&sim.lore.tuning.body, sim.view().hurt(who));
    if hurt >= body.kill_at {
        return collapse(sim, who, incident, show);
    }
    show(sim);
    if hurt >= body.down_at {
        go_down(sim, who);
    }
}

/// Somebody has had more than a body can take: they die as often as lethality says, or go down.
///
/// `show` makes the cause known. That is after a death, since the dead blame and report nobody.
pub(crate) fn collapse(
    sim: &mut Sim<'_>,
    who: PersonId,
    incident: Option<HarmId>,
    show: impl FnOnce(&mut Sim<'_>),
) {
    if incident.is_some() && is_fated(sim, who, sim.lore.tuning.body.death_chance) {
        expire(sim, who, incident);
        show(sim);
        lay_to_rest(sim, who, incident);
    } else {
        show(sim);
        go_down(sim, who);
    }
}

/// A fatal phase has run out. Says whether it killed.
pub(crate) fn succumb(sim: &mut Sim<'_>, who: PersonId, ailment: &Ailment) -> bool {
    let incident = sim.view().origin(ailment);
    let dies = if incident.is_some() { is_fated(sim, who, 1.0) } else { can_die(sim.view(), who) };
    if dies {
        die(sim, who, incident);
    } else {
        sim.emit(who, EventKind::PulledThrough { who, course: ailment.course });
    }
    dies
}

fn can_die(view: View<'_>, who: PersonId) -> bool {
    view.is_alive(who) && (!view.presence[who].is_player || view.lore.tuning.body.players_die)
}

fn is_fated(sim: &mut Sim<'_>, who: PersonId, chance: f32) -> bool {
    let chance = chance * sim.view().dial(who, Dial::Lethality);
    can_die(sim.view(), who) && sim.dice(who, Site::Death).chance(chance)
}

fn go_down(sim: &mut Sim<'_>, who: PersonId) {
    if !sim.is_alive(who) || sim.is_down(who) {
        return;
    }
    let lying = sim.lore.tuning.body.down_for.draw(&mut sim.dice(who, Site::Down));
    let until = sim.now.after(lying);
    sim.emit(who, EventKind::WentDown { who });
    sim[who].aggressor_until = sim.now;
    stop(sim, who, Standing::Down { until });
    people::review_note(sim, who);
    sim.agenda.add(until, Due::Rising(who));
}

/// Ends whatever somebody was doing, a fight included.
fn stop(sim: &mut Sim<'_>, who: PersonId, standing: Standing) {
    (sim[who].pursuit, sim.presence[who].is_asleep) = (None, false);
    if let Standing::Fighting(fight) = std::mem::replace(&mut sim.presence[who].standing, standing)
    {
        fights::end(sim, fight, fights::Ending::Down(who));
    }
}

pub(crate) fn rise_if_due(sim: &mut Sim<'_>, who: PersonId) {
    if sim.presence[who].standing == (Standing::Down { until: sim.now }) {
        rise(sim, who, None);
    }
}

pub(crate) fn rise(sim: &mut Sim<'_>, who: PersonId, helped_by: Option<PersonId>) {
    sim.presence[who].standing = Standing::Up;
    sim.emit(who, EventKind::GotUp { who, helped_by });
    choosing::think_again(sim, who);
}

/// Somebody dies, of `incident` or of something that was no harm.
pub(crate) fn die(sim: &mut Sim<'_>, who: PersonId, incident: Option<HarmId>) {
    expire(sim, who, incident);
    lay_to_rest(sim, who, incident);
}

/// The moment of a death.
fn expire(sim: &mut Sim<'_>, who: PersonId, incident: Option<HarmId>) {
    sim.emit(who, EventKind::Died { who, incident });
    stop(sim, who, Standing::Dead);
}

/// All that follows it.
fn lay_to_rest(sim: &mut Sim<'_>, who: PersonId, incident: Option<HarmId>) {
    incident.into_iter().for_each(|incident| harm::come_to_light(sim, incident));
    if let Some(id) = incident
        && let Some(incident) = sim.incidents.get_mut(&id)
    {
        (incident.was_fatal, incident.gravity) = (true, 1.0);
        blame::judge(sim, id);
        blame::think_worse_of_it(sim, id);
    }
    mourn(sim, who, incident);
    bequeath(sim, who);

    places::put(sim, who, None);
    people::forget_ties(sim, who, |_| true);
    let dead = &mut sim[who];
    (dead.ailments, dead.beliefs, dead.memories) = Default::default();
    (dead.feared_places, dead.feelings) = Default::default();
}

fn mourn(sim: &mut Sim<'_>, dead: PersonId, incident: Option<HarmId>) {
    for who in sim[dead].known_to.clone() {
        if sim.has_mind(who) && sim.view().is_fond(who, dead) {
            let love = sim.view().liking(who, dead);
            sim.emit(dead, EventKind::Mourned { who, dead });
            people::feel(sim, who, Feeling::Grief, love);
            incident.into_iter().for_each(|incident| blame::remember_a_loss(sim, who, incident));
        }
    }
}

/// Goods go to whoever the dead liked best of their household, or else of anybody, or stay put.
fn bequeath(sim: &mut Sim<'_>, dead: PersonId) {
    let home = sim[dead].home;
    home.into_iter().for_each(|home| sim[home].residents.retain(|&who| who != dead));
    let mut goods = std::mem::take(&mut sim[dead].goods);
    goods.tainted.iter_mut().for_each(|lot| _ = lot.kept_for.take_if(|it| *it == dead));
    if goods.iter().next().is_none() {
        return;
    }
    let view = sim.view();
    let best = |&a: &PersonId, &b: &PersonId| view.liking(dead, b).total_cmp(&view.liking(dead, a));
    let kin = home.and_then(|home| view[home].residents.iter().copied().min_by(best));
    let friends = view[dead].ties.iter().map(|tie| tie.other);
    let friend = friends.filter(|&it| view.is_alive(it) && view.is_fond(dead, it)).min_by(best);
    match (kin.or(friend), home.or(sim.presence[dead].place)) {
        (Some(heir), _) => {
            hazards::hand_over(sim, goods, Store::Of(heir));
            sim.emit(dead, EventKind::Inherited { heir, from: dead });
        }
        (None, Some(place)) => hazards::hand_over(sim, goods, Store::At(place)),
        (None, None) => sim[dead].goods = goods,
    }
}
