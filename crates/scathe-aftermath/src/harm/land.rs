//! The one door for harm.

use scathe_expr::math;

use super::{Act, Cause, Harm, HarmReport, Incident, Intent, Via, buckle, first_fit};
use crate::ids::issue;
use crate::state::{Sim, View};
use crate::{EventKind, HarmId, PersonId, blame, courses, fights, people};

/// Does a harm: the wound, then what is seen and felt, then the fall, then the answer.
pub(crate) fn land(sim: &mut Sim<'_>, act: Act) -> HarmReport {
    let id = HarmId(issue(&mut sim.issued.harms));
    let harm = describe(sim.view(), id, &act);
    let (victim, before) = (harm.victim, sim.view().hurt(harm.victim));
    record(sim, &harm, act.seen_by.as_deref().unwrap_or_default());
    sim.emit(victim, EventKind::Harmed(harm.clone()));
    if let Some(course) = harm.course {
        courses::afflict(sim, victim, course, harm.severity, Some(&harm));
    }
    if let Some(doer) = harm.by {
        people::add_urge(sim, doer, victim, -harm.severity * sim.lore.tuning.mind.sate);
    }

    let ailment = harm.course.and_then(|course| sim.view().ailment(victim, course));
    let has_shown = harm.via == Via::Blow || ailment.is_none_or(|ailment| ailment.has_told);
    // A wound that can get no worse still feels a blow.
    let is_sore = has_shown && sim.view().hurt_of(ailment.into_iter()) > 0.0;
    let reveal = |sim: &mut Sim<'_>| {
        if has_shown {
            let witnesses = act.seen_by.unwrap_or_else(|| sim.view().onlookers(victim).collect());
            show(sim, harm.incident, &witnesses);
        }
    };
    if is_sore || sim.view().hurt(victim) > before {
        buckle(sim, victim, Some(harm.incident), reveal);
    } else {
        reveal(sim);
    }
    if let Some(doer) = harm.by.filter(|_| harm.via == Via::Blow) {
        fights::answer_a_player(sim, doer, victim);
    }
    HarmReport { hurt: sim.view().hurt(victim), has_shown, harm }
}

fn describe(view: View<'_>, id: HarmId, act: &Act) -> Harm {
    let (lore, victim) = (view.lore, &view[act.victim]);
    // What somebody does to themselves is nobody's fault.
    let by = act.by.filter(|&doer| doer != act.victim);
    let intent = match act.intent {
        _ if by.is_none() => Intent::Accident,
        Intent::Meant if act.via == Via::Blow && view.is_aggressor(act.victim) => Intent::Defence,
        intent => intent,
    };
    let mut kinds = act.kinds.clone();
    kinds.extend(act.means.iter().flat_map(|&means| lore.rules[means].kinds()));
    let mut harm = Harm {
        id,
        incident: id,
        at: view.now,
        place: view.presence[act.victim].place,
        victim: act.victim,
        by,
        kinds,
        severity: act.severity,
        means: act.means,
        item: act.means.and_then(|means| lore.item_of(means)),
        intent,
        via: act.via,
        cause: act.cause,
        wound: None,
        course: act.means.and_then(|means| lore.course_of(means)),
    };
    if harm.course.is_none() {
        let rows = lore.wounds.iter().map(|(id, wound)| (id, &wound.from));
        harm.wound = first_fit(rows, &harm, harm.severity);
        harm.course = harm.wound.map(|wound| lore.wounds[wound].course);
    }
    let continued = victim.suffering.iter().find(|&&incident| continues(view, incident, &harm));
    Harm { incident: continued.copied().unwrap_or(id), ..harm }
}

fn is_open(view: View<'_>, incident: &Incident) -> bool {
    let is_in_fight =
        matches!(incident.first.cause, Cause::Fight(fight) if view.fights.contains_key(&fight));
    is_in_fight || view.now.since(incident.latest) <= view.lore.tuning.law.incident_for.0
}

fn continues(view: View<'_>, incident: HarmId, harm: &Harm) -> bool {
    let hazard = |harm: &Harm| Some(harm.cause).filter(|cause| matches!(cause, Cause::Hazard(_)));
    let manner = |harm: &Harm| (harm.by, harm.via, harm.intent, hazard(harm));
    let incident = view.incidents.get(&incident);
    incident.is_some_and(|it| is_open(view, it) && manner(&it.first) == manner(harm))
}

/// Adds a harm to its incident, and marks whoever struck first as fair game.
fn record(sim: &mut Sim<'_>, harm: &Harm, seen_by: &[PersonId]) {
    let now = sim.now;
    let scene = harm.place.filter(|_| harm.via != Via::Blow && harm.cause == Cause::Direct);
    let about = scene.map(|place| sim.view().about(place)).unwrap_or_default();
    let incident = sim.incidents.entry(harm.incident).or_insert_with(|| Incident {
        first: harm.clone(),
        gravity: 0.0,
        was_fatal: false,
        crime: None,
        shown: None,
        latest: now,
        felt: 0.0,
        accused: Vec::new(),
        watchers: Vec::new(),
        about,
        believers: Vec::new(),
    });
    (incident.gravity, incident.latest) = (math::min(incident.gravity + harm.severity, 1.0), now);
    if harm.via == Via::Dose && incident.shown.is_none() {
        incident.watchers.extend(seen_by.iter().filter(|&&who| Some(who) != harm.by));
    }

    let mut suffering = std::mem::take(&mut sim[harm.victim].suffering);
    suffering.retain(|id| sim.incidents.get(id).is_some_and(|it| is_open(sim.view(), it)));
    suffering.extend((harm.incident == harm.id).then_some(harm.id));
    sim[harm.victim].suffering = suffering;

    if let Some(doer) = harm.by.filter(|_| (harm.via, harm.intent) == (Via::Blow, Intent::Meant)) {
        mark_aggressor(sim, doer);
    }
}

/// For a while, a blow at `who` is defence.
pub(crate) fn mark_aggressor(sim: &mut Sim<'_>, who: PersonId) {
    sim[who].aggressor_until = sim.now.after(sim.lore.tuning.law.incident_for.0);
}

impl View<'_> {
    pub(crate) fn is_aggressor(self, who: PersonId) -> bool {
        self[who].aggressor_until > self.now
    }
}

/// Shows an incident that has been hidden till now, to whoever is with its victim.
pub(crate) fn come_to_light(sim: &mut Sim<'_>, id: HarmId) {
    let Some(incident) = sim.incidents.get(&id).filter(|it| it.shown.is_none()) else { return };
    let victim = incident.first.victim;
    let witnesses: Vec<_> = sim.view().onlookers(victim).collect();
    sim.emit(victim, EventKind::Showed { incident: id, victim });
    show(sim, id, &witnesses);
}

fn show(sim: &mut Sim<'_>, id: HarmId, witnesses: &[PersonId]) {
    let now = sim.now;
    let Some(incident) = sim.incidents.get_mut(&id) else { return };
    let is_news = incident.shown.is_none();
    incident.shown.get_or_insert(now);
    let Harm { victim, by, via, .. } = incident.first;
    sim.presence[victim].is_asleep = false;

    blame::judge(sim, id);
    blame::suffer(sim, id);
    let is_onlooker = |&who: &PersonId| who != victim && Some(who) != by && sim.has_mind(who);
    let onlookers: Vec<_> = witnesses.iter().copied().filter(is_onlooker).collect();
    onlookers.iter().for_each(|&who| blame::look_on(sim, who, id));
    match via {
        Via::Blow => blame::know_the_doer(sim, id, &onlookers),
        _ if is_news => blame::suspect(sim, id, &onlookers),
        _ => [victim].into_iter().chain(onlookers).for_each(|who| blame::react(sim, who, id)),
    }
}
