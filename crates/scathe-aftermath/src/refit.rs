//! Fitting state that was saved to rules that may have changed.

use scathe_core::data::{Id, Record};
use scathe_core::{LoadError, Missing, Rules};

use crate::content::Lore;
use crate::state::{Sim, State};
use crate::{Harm, HazardKind, hazards};

/// Finds each ailment's phase by its name, in order. One whose course or phase is gone is over.
pub(crate) fn find_phases(
    state: &mut State,
    lore: &Lore,
    names: Vec<String>,
    missing: &mut Vec<Missing>,
) -> Result<(), LoadError> {
    let mut names = names.into_iter();
    for person in &mut state.people {
        for mut ailment in std::mem::take(&mut person.ailments) {
            let name = names.next().ok_or(LoadError::Damaged)?;
            let Some(key) = lore.rules.key(ailment.course) else { continue };
            match lore.courses[ailment.course].position(&name) {
                Some(phase) => {
                    ailment.phase = phase as u16;
                    person.ailments.push(ailment);
                }
                None => missing.push(Missing::new("phase", format!("{key}#{name}"))),
            }
        }
    }
    Ok(())
}

pub(crate) fn is_gone<T: Record>(rules: &Rules, id: Id<T>) -> bool {
    rules.key(id).is_none()
}

/// Drops whatever else names a record that is gone. What has happened is still remembered.
pub(crate) fn drop_the_lost(sim: &mut Sim<'_>) {
    let (rules, state) = (&sim.lore.rules, &mut *sim.state);
    for (who, person) in state.everybody().zip(&mut state.people) {
        person.goods.refit(rules);
        person.tags.retain(|&mut tag| !is_gone(rules, tag));
        person.ailments.iter_mut().for_each(|it| it.kinds.retain(|&tag| !is_gone(rules, tag)));
        person.pursuit.take_if(|it| is_gone(rules, *it));
        if person.day.routine.take_if(|it| is_gone(rules, *it)).is_some() {
            // Nothing else would wake them.
            (person.pursuit, state.presence[who].is_asleep) = (None, false);
        }
    }
    for place in &mut state.places {
        place.goods.refit(rules);
        place.usual_stock.retain(|&(item, _)| !is_gone(rules, item));
    }
    state.place_tags.iter_mut().for_each(|tags| tags.retain(|&mut tag| !is_gone(rules, tag)));
    for incident in state.incidents.values_mut() {
        let Harm { kinds, means, item, wound, course, .. } = &mut incident.first;
        kinds.retain(|&tag| !is_gone(rules, tag));
        means.take_if(|it| is_gone(rules, *it));
        item.take_if(|it| is_gone(rules, *it));
        wound.take_if(|it| is_gone(rules, *it));
        course.take_if(|it| is_gone(rules, *it));
        incident.crime.take_if(|it| is_gone(rules, *it));
    }
    state.stage.refit(rules);

    let lost = state.hazards.iter().filter(|(_, hazard)| match hazard.kind {
        HazardKind::Trap(trap) => is_gone(rules, trap),
        HazardKind::Poison { poison, food } => {
            food.into_iter().chain([poison]).any(|item| is_gone(rules, item))
        }
    });
    for id in lost.map(|(&id, _)| id).collect::<Vec<_>>() {
        hazards::spend(sim, id);
        sim.hazards.remove(&id);
    }
}
