//! Beliefs about who did it. Every grudge, fear and report that follows harm follows from one, so
//! a wrong belief has the same consequences as a right one.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{keep, law};
use crate::people::{add_fear, add_grudge, add_urge, tie};
use crate::shelf::Labelled;
use crate::state::{Sim, View};
use crate::time::Fading;
use crate::{EventKind, HarmId, Incident, Intent, Minute, PersonId, PlaceId, Trait};

/// A reason to think that somebody did it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Evidence {
    /// The believer saw the harm done.
    Saw,
    /// The believer saw the trap set or the food dosed.
    SawTheAct,
    /// This person told them who had set the trap or dosed the food.
    ToldOfTheAct(PersonId),
    /// This person told them whom to blame.
    Told(PersonId),
    /// The suspect served the food.
    Served,
    /// The suspect had a grudge against the victim.
    Grudge,
    /// The suspect was about when it was done.
    AboutWhenDone,
    /// The suspect was about when it struck.
    AboutWhenStruck,
    /// The believer dislikes the suspect, which made the rest weigh more.
    Disliked,
}

impl Evidence {
    /// Whether it is of the believer's own eyes.
    pub fn is_first_hand(self) -> bool {
        matches!(self, Self::Saw | Self::SawTheAct)
    }
}

/// Whom somebody blames for an incident. It can be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Belief<'a> {
    /// The incident.
    pub incident: HarmId,
    /// Whom they blame.
    pub suspect: PersonId,
    /// How sure they still are, from 0 to 1.
    pub strength: f32,
    /// Why.
    pub evidence: &'a [Evidence],
    /// Whether the suspect did it, which the believer cannot know.
    pub is_right: bool,
}

/// A belief as it is kept, in one cache line. Nobody has two about one incident.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(align(64))]
pub(crate) struct Conviction {
    pub incident: HarmId,
    pub suspect: PersonId,
    pub strength: Fading,
    pub evidence: SmallVec<[Evidence; 2]>,
    /// When its incident stops being talked about.
    news_until: Minute,
    /// How much of the incident has been held against the suspect so far.
    weighed: f32,
    /// How much it has darkened the suspect's name so far.
    pub(super) stain: f32,
    /// Whether its holder has made up their mind about going straight to the watch.
    pub(super) is_decided: bool,
}

impl Labelled for Conviction {
    type Key = HarmId;

    fn key(&self) -> HarmId {
        self.incident
    }

    fn pressing_until(&self) -> Minute {
        self.news_until
    }
}

impl Conviction {
    pub(crate) fn describe<'a>(&'a self, view: View<'_>) -> Option<Belief<'a>> {
        let incident = view.incidents.get(&self.incident)?;
        (!self.strength.is_over(view.now)).then(|| Belief {
            incident: self.incident,
            suspect: self.suspect,
            strength: self.strength.at(view.now),
            evidence: &self.evidence,
            is_right: incident.first.by == Some(self.suspect),
        })
    }

    fn is_first_hand(&self) -> bool {
        self.evidence.iter().any(|evidence| evidence.is_first_hand())
    }
}

/// What somebody is asked to believe.
pub(super) struct Claim {
    pub incident: HarmId,
    pub suspect: PersonId,
    pub strength: f32,
    pub evidence: Vec<Evidence>,
}

impl<'a> View<'a> {
    pub(crate) fn belief(self, who: PersonId, incident: HarmId) -> Option<&'a Conviction> {
        self.state[who].beliefs.find(incident)
    }

    /// The strongest belief of `who` that `other` has done harm.
    pub(crate) fn suspects(self, who: PersonId, other: PersonId) -> f32 {
        let against = self[who].beliefs.iter().filter(|belief| belief.suspect == other);
        against.map(|belief| belief.strength.at(self.now)).fold(0.0, scathe_expr::math::max)
    }

    /// Whether `claim` would change what `who` thinks. The doer knows better, and so does a witness.
    pub(super) fn would_accept(self, who: PersonId, claim: &Claim) -> bool {
        let is_blameworthy = |incident: &Incident| {
            Some(who) != incident.first.by
                && self.lore.tuning.mind.intents.share(incident.first.intent) > 0.0
        };
        let is_stronger = |held: &Conviction| {
            claim.strength > held.strength.at(self.now) && !held.is_first_hand()
        };
        self.belief(who, claim.incident).is_none_or(is_stronger)
            && self.has_mind(who)
            && who != claim.suspect
            && self.incidents.get(&claim.incident).is_some_and(is_blameworthy)
    }
}

/// The victim and the onlookers of a harm in the open know who did it.
pub(crate) fn know_the_doer(sim: &mut Sim<'_>, id: HarmId, onlookers: &[PersonId]) {
    let Some(first) = sim.incidents.get(&id).map(|incident| &incident.first) else { return };
    let (victim, Some(suspect)) = (first.victim, first.by) else { return };
    for &who in [victim].iter().chain(onlookers) {
        let evidence = vec![Evidence::Saw];
        believe(sim, who, Claim { incident: id, suspect, strength: 1.0, evidence });
    }
}

/// `who` takes up a claim if they will, and then reacts to whatever they believe of its incident.
pub(super) fn believe(sim: &mut Sim<'_>, who: PersonId, claim: Claim) {
    let id = claim.incident;
    if sim.view().would_accept(who, &claim) {
        adopt(sim, who, claim);
    }
    react(sim, who, id);
}

fn adopt(sim: &mut Sim<'_>, who: PersonId, claim: Claim) {
    let Claim { incident, suspect, strength, evidence } = claim;
    let mind = &sim.lore.tuning.mind;
    let Some(truth) = sim.incidents.get(&incident) else { return };
    let is_right = truth.first.by == Some(suspect);
    let news_until = truth.shown.unwrap_or(sim.now).after(sim.lore.tuning.blame.news_for.0);
    let fading = Fading::new(strength, mind.memory_lasts, sim.now);
    let beliefs = &mut sim[who].beliefs;
    if let Some(at) = beliefs.position(incident).filter(|&at| beliefs[at].suspect == suspect) {
        let held = &mut beliefs[at];
        // Only the most convincing teller is kept, so that the evidence cannot grow without end.
        held.evidence.retain(|old| !matches!(old, Evidence::Told(_)) && !evidence.contains(old));
        held.evidence.extend(evidence);
        held.strength = fading;
        return;
    }
    let new = Conviction {
        incident,
        suspect,
        strength: fading,
        evidence: SmallVec::from_slice(&evidence),
        news_until,
        weighed: 0.0,
        stain: 0.0,
        is_decided: false,
    };
    beliefs.edit(|beliefs| {
        beliefs.retain(|held| held.incident != incident);
        keep(beliefs, new, mind.capacity, |belief| belief.strength.until());
    });
    sim.incidents.entry(incident).and_modify(|it| it.believers.push(who));
    sim.emit(who, EventKind::Believed { who, suspect, incident, strength, evidence, is_right });
}

/// Everybody who blames somebody for an incident reacts to its having become worse.
pub(crate) fn think_worse_of_it(sim: &mut Sim<'_>, id: HarmId) {
    let mut believers = sim.incidents.get(&id).map(|it| it.believers.clone()).unwrap_or_default();
    believers.sort_unstable();
    believers.dedup();
    believers.into_iter().for_each(|who| react(sim, who, id));
}

/// Holds as much of an incident against its suspect as `who` has not yet.
pub(crate) fn react(sim: &mut Sim<'_>, who: PersonId, id: HarmId) {
    let (mind, now) = (&sim.lore.tuning.mind, sim.now);
    // The dead keep their beliefs until they are laid to rest.
    let Some(at) = sim[who].beliefs.position(id).filter(|_| sim.is_alive(who)) else { return };
    law::take_note(sim, who, at);
    let Some(incident) = sim.incidents.get(&id) else { return };
    let (victim, intent) = (incident.first.victim, incident.first.intent);
    let blame = incident.gravity * mind.intents.share(intent);
    let belief = &mut sim[who].beliefs[at];
    let (suspect, weight) = (belief.suspect, blame * belief.strength.at(now));
    if weight <= belief.weighed || who == suspect {
        return;
    }
    let depth = (weight - std::mem::replace(&mut belief.weighed, weight)) * mind.depth;

    let stake = match sim.view() {
        _ if who == victim => 1.0,
        view if view.is_fond(who, victim) => view.liking(who, victim) / 2.0,
        _ => 0.0,
    };
    let tie = tie(sim, who, suspect);
    tie.over = Some(id);
    tie.lost_regard.add(depth * (1.0 + stake) / 2.0, mind.grudge_lasts, now);
    add_grudge(sim, who, suspect, depth * stake);
    add_urge(sim, who, suspect, depth * stake);
    if who == victim {
        let timidity = 1.0 - sim[who].traits[Trait::Nerve];
        add_fear(sim, who, suspect, depth * timidity);
    }
    let is_bitter = mind.feud_at.is_some_and(|at| sim.view().grudge(who, suspect) >= at);
    if is_bitter && intent == Intent::Meant && sim[who].home == sim[victim].home {
        sim[who].home.zip(sim[suspect].home).into_iter().for_each(|homes| feud(sim, who, homes));
    }
}

/// Sets two households against each other, each member against each, unless they already are.
fn feud(sim: &mut Sim<'_>, who: PersonId, (wronged, other): (PlaceId, PlaceId)) {
    const SHARED_GRUDGE: f32 = 0.3;
    let (key, now) = ((wronged.min(other), wronged.max(other)), sim.now);
    if wronged == other {
        return;
    }
    let renewed = Fading::new(1.0, sim.lore.tuning.mind.grudge_lasts, now);
    if sim.feuds.insert(key, renewed).is_some_and(|old| !old.is_over(now)) {
        return;
    }
    sim.emit(who, EventKind::FeudBegan { wronged, other });
    let (ours, theirs) = (sim[wronged].residents.clone(), sim[other].residents.clone());
    for (&a, &b) in ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b))) {
        add_grudge(sim, a, b, SHARED_GRUDGE);
        add_grudge(sim, b, a, SHARED_GRUDGE);
    }
}
