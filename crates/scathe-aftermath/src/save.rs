//! Hashing, saving and loading.

use scathe_core::{LoadError, Missing, Rules, SaveFormat};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::content::Lore;
use crate::goods::Store;
use crate::people;
use crate::state::{State, View};
use crate::{Aftermath, Evidence, Minute, PersonId, PlaceId, Refusal, refit};

const FORMAT: SaveFormat = SaveFormat::new("AFTERMATH", 1);

#[derive(Serialize, Deserialize)]
struct Saved<S> {
    state: S,
    /// The name of each ailment's phase, in order, since phases may be added or moved.
    phases: Vec<String>,
}

impl Aftermath {
    /// A hash of all its state. Equal aftermaths of equal rules have equal hashes, on any machine.
    pub fn hash(&self) -> u64 {
        xxh3_64(&postcard::to_allocvec(&self.state).expect("state holds only plain data"))
    }

    /// All its state as bytes. Events that have not been taken are no part of it.
    pub fn save(&self) -> Vec<u8> {
        let ailments = self.state.people.iter().flat_map(|person| &person.ailments);
        let phases = ailments.map(|ailment| self.view().phase(ailment).name.clone()).collect();
        let saved = FORMAT.save(self.rules(), &Saved { state: &self.state, phases });
        saved.expect("state holds only ids of its own rules")
    }

    /// The aftermath that a save holds. The content may have changed, if it still has what the save names.
    ///
    /// # Errors
    /// If the bytes are not a whole save, or name something that the rules lack.
    pub fn load(rules: &Rules, bytes: &[u8]) -> Result<Self, LoadError> {
        match Self::salvage(rules, bytes)? {
            (whole, missing) if missing.is_empty() => Ok(whole),
            (_, missing) => Err(LoadError::Missing(missing)),
        }
    }

    /// The same without whatever the rules lack, and a list of that. There is no event for it.
    ///
    /// # Errors
    /// If the bytes are not a whole save.
    pub fn salvage(rules: &Rules, bytes: &[u8]) -> Result<(Self, Vec<Missing>), LoadError> {
        let (Saved::<State> { mut state, phases }, mut missing) = FORMAT.salvage(rules, bytes)?;
        let lore = Lore::new(rules);
        refit::find_phases(&mut state, &lore, phases, &mut missing)?;
        missing.sort();
        missing.dedup();
        check(View { lore: &lore, state: &state }).map_err(|_| LoadError::Damaged)?;
        state.person_names = state.everybody().map(|who| (state[who].name.clone(), who)).collect();
        state.place_names =
            state.places.iter().map(|it| it.name.clone()).zip((0..).map(PlaceId)).collect();
        let mut salvaged = Self::with_state(lore, state);
        let sim = &mut salvaged.sim();
        sim.everybody().for_each(|who| people::review_note(sim, who));
        refit::drop_the_lost(sim);
        Ok((salvaged, missing))
    }
}

/// People and places are the only rows that are found by index, so their ids are all that can be
/// out of bounds. A checksum does not show that they are not.
fn check(view: View<'_>) -> Result<(), Refusal> {
    let rows = (view.people.len(), view.places.len());
    Refusal::BadNumber.unless(rows == (view.presence.len(), view.place_tags.len()))?;
    let (mut people, mut places) = (Vec::<PersonId>::new(), Vec::<PlaceId>::new());
    for (who, person) in view.everybody().zip(&view.people) {
        places.extend([person.home, view.presence[who].place, person.day.base.0].iter().flatten());
        places.extend(person.haunts.iter().chain(person.feared_places.iter().map(|it| &it.0)));
        people.extend(person.ties.iter().map(|tie| tie.other).chain(person.engaged.map(|it| it.0)));
        people.extend(person.known_to.iter().chain(person.beliefs.iter().map(|it| &it.suspect)));
        for evidence in person.beliefs.iter().flat_map(|belief| &belief.evidence) {
            if let Evidence::Told(teller) | Evidence::ToldOfTheAct(teller) = evidence {
                people.push(*teller);
            }
        }
    }
    for place in &view.places {
        people.extend(place.keeper.iter().chain(&place.residents).chain(&place.present));
        people.extend(place.left.iter().map(|it| it.0));
    }
    for incident in view.incidents.values() {
        people.extend(incident.first.by.iter().chain([&incident.first.victim]));
        people.extend(incident.accused.iter().map(|it| it.0));
        people.extend(incident.watchers.iter().chain(&incident.about).chain(&incident.believers));
        places.extend(incident.first.place);
    }
    for hazard in view.hazards.values() {
        people.extend(hazard.aimed_at.iter().chain([&hazard.by]).chain(&hazard.about));
        people.extend(hazard.knowers.iter().flat_map(|(who, teller)| teller.iter().chain([who])));
        places.extend(hazard.place);
        for store in &hazard.stores {
            match *store {
                Store::Of(who) => people.push(who),
                Store::At(place) => places.push(place),
            }
        }
    }
    people.extend(
        view.fights.values().flat_map(|fight| [fight.starter, fight.other, fight.aggressor]),
    );
    people.extend(view.stage.people());
    places.extend(&view.stage.near);
    Refusal::BadNumber.unless(view.now <= Minute::LAST && SaveFormat::is_finite(view.state))?;
    for (at, due) in view.agenda.entries() {
        Refusal::BadNumber.unless(at > view.now)?;
        people.extend(due.person());
    }
    view.require_people(&people).and(view.require_places(&places))
}
