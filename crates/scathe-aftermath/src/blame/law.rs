//! Crimes, reports to the watch, heat and infamy.

use scathe_data::{Decoder, Id, Node, Record, Schema};
use scathe_expr::math;

use crate::chance::Site;
use crate::content::name_or_key;
use crate::harm::{Fit, first_fit};
use crate::state::{Sim, View};
use crate::{EventKind, HarmId, Incident, Intent, PersonId};

/// A kind of incident that is against the law. An incident is the first that it fits.
#[derive(Clone, Debug, Schema)]
#[schema(check = Self::check)]
pub struct CrimeDef {
    /// What it is called in a sentence. Left out, its key in words.
    #[schema(default)]
    name: String,
    /// The incidents that are it, with their severities added up.
    #[schema(default = "()")]
    from: Fit,
    /// Whether it is only those that killed. These crimes are tried first.
    fatal: bool,
    /// The heat that each point of severity brings.
    #[schema(default = "1", min = 0, max = 100)]
    weight: f32,
}

/// A crime's id.
pub type CrimeId = Id<CrimeDef>;

impl Record for CrimeDef {
    const REGISTRY: &'static str = "crimes";
    const NOUN: &'static str = "crime";
}

impl CrimeDef {
    /// What it is called in a sentence.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        name_or_key(&mut self.name, cx);
        if self.from.intents.contains(&Intent::Defence) {
            cx.invalid(node.at("from").at("intents"), "defence is never a crime", "remove it");
        }
    }
}

impl View<'_> {
    fn crime_of(self, incident: &Incident) -> Option<CrimeId> {
        let among = |fatal: bool| {
            let rows = self.lore.crimes.iter().filter(|(_, crime)| crime.fatal == fatal);
            first_fit(rows.map(|(id, crime)| (id, &crime.from)), &incident.first, incident.gravity)
        };
        incident.first.by.filter(|_| incident.first.intent != Intent::Defence)?;
        incident.was_fatal.then(|| among(true)).flatten().or_else(|| among(false))
    }

    fn weight_of(self, incident: &Incident) -> f32 {
        incident.crime.map_or(0.0, |crime| self.lore.crimes[crime].weight * incident.gravity)
    }

    /// The gravest recent crime that `who` could name somebody for, whom nobody has named yet.
    pub(crate) fn to_report(self, who: PersonId) -> Option<(HarmId, PersonId)> {
        let is_sure = |strength| strength >= self.lore.tuning.law.report_at;
        let fresh = self[who].beliefs.pressing(self.now);
        let cases = fresh.filter(|it| is_sure(it.strength.at(self.now))).filter_map(|belief| {
            let incident = self.incidents.get(&belief.incident)?;
            let is_new = incident.accused.iter().all(|&(named, _)| named != belief.suspect);
            (is_new && incident.crime.is_some() && !self.is_fond(who, belief.suspect))
                .then(|| (self.weight_of(incident), (belief.incident, belief.suspect)))
        });
        cases.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, case)| case)
    }
}

/// Works out what crime an incident now is. It stays one crime, however many blows it grows to.
pub(crate) fn judge(sim: &mut Sim<'_>, id: HarmId) {
    let Some(incident) = sim.incidents.get(&id) else { return };
    let (was, victim) = (incident.crime, incident.first.victim);
    let found = sim.view().crime_of(incident).zip(incident.first.by);
    if let Some((crime, by)) = found.filter(|&(crime, _)| Some(crime) != was) {
        sim.incidents.entry(id).and_modify(|incident| incident.crime = Some(crime));
        sim.emit(victim, EventKind::Crime { incident: id, crime, by, was });
    }
    bring_heat(sim, id);
}

/// Gives each of the accused whatever heat the incident has not brought them yet.
fn bring_heat(sim: &mut Sim<'_>, id: HarmId) {
    let Some(weight) = sim.incidents.get(&id).map(|it| sim.view().weight_of(it)) else { return };
    let (span, state) = (sim.lore.tuning.law.heat_lasts, &mut *sim.state);
    for (who, brought) in state.incidents.get_mut(&id).into_iter().flat_map(|it| &mut it.accused) {
        let more = weight - std::mem::replace(brought, weight);
        state.people[who.index()].heat.add(more, span, state.now);
    }
}

/// The belief at this place in the list of `who` darkens its suspect's name by as much as it has not
/// yet. When it first is a sure belief in a crime, it may reach the watch at once.
pub(super) fn take_note(sim: &mut Sim<'_>, who: PersonId, at: usize) {
    let (law, now, belief) = (&sim.lore.tuning.law, sim.now, &sim[who].beliefs[at]);
    let (id, suspect, strength) = (belief.incident, belief.suspect, belief.strength.at(now));
    let Some(incident) = sim.incidents.get(&id).filter(|it| it.crime.is_some()) else { return };
    let more =
        math::max(sim.view().weight_of(incident) * strength * law.infamy - belief.stain, 0.0);
    sim[who].beliefs[at].stain += more;
    sim[suspect].infamy.add(more, law.infamy_lasts, now);

    if strength < law.report_at || std::mem::replace(&mut sim[who].beliefs[at].is_decided, true) {
        return;
    }
    let is_willing = sim[who].is_watch
        || !sim.view().is_fond(who, suspect) && sim.dice(who, Site::Report).chance(law.report);
    if is_willing {
        report(sim, who, (id, suspect));
    }
}

/// Names `suspect` to the watch, unless somebody already has for this incident.
pub(crate) fn report(sim: &mut Sim<'_>, who: PersonId, (id, suspect): (HarmId, PersonId)) {
    let is_watch = sim[who].is_watch;
    let Some(incident) = sim.incidents.get_mut(&id) else { return };
    let is_new = incident.accused.iter().all(|&(named, _)| named != suspect);
    if let Some(crime) = incident.crime.filter(|_| is_new) {
        incident.accused.push((suspect, 0.0));
        sim.emit(who, EventKind::Reported { who, suspect, incident: id, crime, is_watch });
        bring_heat(sim, id);
    }
}
