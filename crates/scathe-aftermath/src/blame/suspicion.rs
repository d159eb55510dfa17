//! Whom people settle on when nobody saw who did it. Nobody investigates.

use std::collections::BTreeMap;

use scathe_expr::math;

use super::belief::{Claim, Evidence, believe};
use crate::chance::Site;
use crate::state::{Sim, View};
use crate::{Cause, Dial, Harm, HarmId, Hazard, PersonId, Via};

/// The evidence against each person, with how much each piece weighs.
type Dossier = BTreeMap<PersonId, Vec<(Evidence, f32)>>;

/// Whoever saw the act knows. The victim and the onlookers may each draw a suspect.
pub(crate) fn suspect(sim: &mut Sim<'_>, id: HarmId, onlookers: &[PersonId]) {
    let Some(incident) = sim.incidents.get_mut(&id) else { return };
    let (harm, watchers) = (incident.first.clone(), std::mem::take(&mut incident.watchers));
    let about = std::mem::take(&mut incident.about);
    let hazard = match harm.cause {
        Cause::Hazard(hazard) => sim.hazards.get(&hazard).cloned(),
        _ => None,
    };
    let witnesses = hazard.iter().flat_map(|it| it.witnesses().map(|who| (who, it.by)));
    let watchers = watchers.into_iter().filter_map(|who| Some((who, harm.by?)));
    for (who, suspect) in witnesses.chain(watchers) {
        let evidence = vec![Evidence::SawTheAct];
        believe(sim, who, Claim { incident: id, suspect, strength: 1.0, evidence });
    }

    let common = common_knowledge(sim.view(), &harm, hazard.as_ref(), &about);
    let wonderers = onlookers.iter().map(|&who| (who, 0.5));
    for (who, concern) in [(harm.victim, 1.0)].into_iter().chain(wonderers) {
        let chance =
            concern * sim.lore.tuning.blame.suspect * sim.view().dial(who, Dial::Suspicion);
        let mut dice = sim.dice(who, Site::Suspicion);
        if !dice.chance(chance) {
            continue;
        }
        let claims = weigh(sim.view(), who, &harm, common.clone(), hazard.as_ref());
        // Squared, so that one real motive is not drowned by a crowd that was merely about.
        let odds: Vec<_> =
            claims.iter().map(|it| (it.suspect, it.strength * it.strength)).collect();
        let drawn = dice.pick(&odds);
        if let Some(claim) = claims.into_iter().find(|claim| Some(&claim.suspect) == drawn) {
            believe(sim, who, claim);
        }
    }
}

/// What anybody could point to.
fn common_knowledge(
    view: View<'_>,
    harm: &Harm,
    hazard: Option<&Hazard>,
    about: &[PersonId],
) -> Dossier {
    let (weights, mut dossier) = (&view.lore.tuning.blame, Dossier::new());
    let mut note = |who: PersonId, evidence, weight| {
        if weight > 0.0 && who != harm.victim && view.is_alive(who) {
            dossier.entry(who).or_default().push((evidence, weight));
        }
    };
    let scene = hazard.map_or(harm.place, |hazard| hazard.place);
    if let Some(keeper) =
        scene.and_then(|place| view[place].keeper).filter(|_| harm.via == Via::Dose)
    {
        note(keeper, Evidence::Served, weights.served);
    }
    for &who in &view[harm.victim].known_to {
        note(who, Evidence::Grudge, weights.grudge * view.grudge(who, harm.victim));
    }
    for &who in hazard.map_or(about, |hazard| hazard.about.as_slice()) {
        note(who, Evidence::AboutWhenDone, weights.about_when_done);
    }
    // With no gap between the act and the harm, being about is one piece of evidence and not two.
    if hazard.is_some() || harm.at < view.now {
        let nearby = view.company(harm.victim);
        nearby.for_each(|who| note(who, Evidence::AboutWhenStruck, weights.about_when_struck));
    }
    dossier
}

/// The case against each suspect as `who` sees it: up by dislike, and down by liking.
fn weigh(
    view: View<'_>,
    who: PersonId,
    harm: &Harm,
    mut dossier: Dossier,
    hazard: Option<&Hazard>,
) -> Vec<Claim> {
    /// No suspicion is as sure as having seen it.
    const SUREST: f32 = 0.9;
    if let Some((hazard, teller)) = hazard.and_then(|it| Some((it, it.teller_of(who)?))) {
        let told = (Evidence::ToldOfTheAct(teller), view.lore.tuning.blame.told);
        dossier.entry(hazard.by).or_default().insert(0, told);
    }
    dossier.remove(&who);
    let claim = |(suspect, pieces): (PersonId, Vec<(Evidence, f32)>)| {
        let bias = view.grudge(who, suspect) / 2.0 - view.liking(who, suspect);
        let weight: f32 = pieces.iter().map(|(_, weight)| weight).sum();
        let mut evidence: Vec<_> = pieces.into_iter().map(|(evidence, _)| evidence).collect();
        evidence.extend((bias >= 0.1).then_some(Evidence::Disliked));
        let strength = math::min(weight * (1.0 + math::min(bias, 1.0)), SUREST);
        Claim { incident: harm.incident, suspect, strength, evidence }
    };
    dossier.into_iter().map(claim).collect()
}
