//! What a harm leaves with those who were there, whoever did it.

use scathe_expr::math;
use serde::{Deserialize, Serialize};

use super::keep;
use crate::people::{fear_place, feel};
use crate::state::Sim;
use crate::time::Fading;
use crate::{Feeling, HarmId, Intent, Minute, PersonId, Trait};

/// The part that somebody had in what they remember.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Part {
    /// It was done to them.
    Suffered,
    /// They saw it strike.
    Saw,
    /// It killed somebody dear to them.
    Mourned,
}

/// An incident that somebody remembers. Their [belief](crate::Belief) says whom they blame for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Memory {
    /// The incident.
    pub incident: HarmId,
    /// Their part in it.
    pub part: Part,
    /// How much it still matters, from 0 to 1.
    pub importance: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Trace {
    pub incident: HarmId,
    part: Part,
    pub importance: Fading,
}

impl Trace {
    pub(crate) fn describe(&self, now: Minute) -> Option<Memory> {
        let Self { incident, part, importance } = *self;
        (!importance.is_over(now)).then(|| Memory {
            incident,
            part,
            importance: importance.at(now),
        })
    }
}

fn remember(sim: &mut Sim<'_>, who: PersonId, incident: HarmId, part: Part, importance: f32) {
    let mind = &sim.lore.tuning.mind;
    let new =
        Trace { incident, part, importance: Fading::new(importance, mind.memory_lasts, sim.now) };
    let memories = &mut sim[who].memories;
    match memories.iter_mut().find(|memory| memory.incident == incident) {
        Some(memory) => *memory = new,
        None => keep(memories, new, mind.capacity, |memory| memory.importance.until()),
    }
}

/// The victim takes in as much of an incident as they have not yet.
pub(crate) fn suffer(sim: &mut Sim<'_>, id: HarmId) {
    let Some(incident) = sim.incidents.get_mut(&id) else { return };
    let (gravity, harm) = (incident.gravity, incident.first.clone());
    let felt = std::mem::replace(&mut incident.felt, gravity);
    let (victim, mind) = (harm.victim, &sim.lore.tuning.mind);
    if !sim.has_mind(victim) {
        return;
    }
    let (traits, depth) = (sim[victim].traits, (gravity - felt) * mind.depth);
    let is_angry =
        harm.intent != Intent::Accident && traits[Trait::Temper] + traits[Trait::Nerve] >= 1.0;
    feel(sim, victim, if is_angry { Feeling::Fury } else { Feeling::Fright }, depth);
    if gravity >= mind.shock_at {
        feel(sim, victim, Feeling::Shock, depth);
    }
    remember(sim, victim, id, Part::Suffered, gravity);
    // Where it struck is where they were at the time, which for a dose is where they ate.
    if let Some(place) = harm.place {
        fear_place(sim, victim, place, depth * (1.5 - traits[Trait::Nerve]) / 2.0);
    }
}

pub(crate) fn look_on(sim: &mut Sim<'_>, who: PersonId, id: HarmId) {
    let Some(incident) = sim.incidents.get(&id) else { return };
    let closeness = math::max(sim.view().liking(who, incident.first.victim), 0.0);
    remember(sim, who, id, Part::Saw, incident.gravity * (1.0 + closeness) / 2.0);
}

pub(crate) fn remember_a_loss(sim: &mut Sim<'_>, who: PersonId, id: HarmId) {
    remember(sim, who, id, Part::Mourned, 1.0);
}
