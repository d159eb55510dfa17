//! Clearing out what has faded, so that state does not grow with time.
//!
//! What has faded already reads as nothing, so this frees room and decides nothing.

use crate::state::Sim;
use crate::{Cause, HarmId, people};

pub(crate) fn what_has_faded(sim: &mut Sim<'_>) {
    let (now, mut remembered) = (sim.now, Vec::<HarmId>::new());
    for who in sim.everybody() {
        people::forget_ties(sim, who, |tie| tie.ends() <= now);
        let person = &mut sim[who];
        person.ties.edit(|ties| {
            ties.iter_mut().filter(|tie| tie.fades() <= now).for_each(|tie| tie.over = None);
        });
        person.beliefs.edit(|beliefs| beliefs.retain(|belief| !belief.strength.is_over(now)));
        person.memories.retain(|memory| !memory.importance.is_over(now));
        person.feared_places.retain(|(_, fear)| !fear.is_over(now));

        remembered.extend(person.ties.iter().filter_map(|tie| tie.over));
        remembered.extend(person.beliefs.iter().map(|belief| belief.incident));
        remembered.extend(person.memories.iter().map(|memory| memory.incident));
        remembered.extend(person.ailments.iter().flat_map(|ailment| &ailment.incidents));
    }
    remembered.sort_unstable();
    let open_for = sim.lore.tuning.law.incident_for.0;
    sim.incidents.retain(|id, incident| {
        now.since(incident.latest) <= open_for || remembered.binary_search(id).is_ok()
    });

    let causes = sim.incidents.values().filter_map(|incident| match incident.first.cause {
        Cause::Hazard(hazard) => Some(hazard),
        Cause::Direct | Cause::Fight(_) => None,
    });
    let causes: std::collections::BTreeSet<_> = causes.collect();
    sim.hazards.retain(|id, hazard| hazard.is_live || causes.contains(id));
    sim.feuds.retain(|_, feud| !feud.is_over(now));
}
