//! Talk, which carries a wrong name as readily as a right one.

use super::belief::{Claim, Evidence, believe};
use crate::state::{Sim, View};
use crate::{HarmId, PersonId, hazards};

/// A story is always less sure to its hearer than to its teller.
const MOST_CREDENCE: f32 = 0.95;

/// Each of two people passes on one piece of news, and the traps and poisons that they know of.
pub(crate) fn talk(sim: &mut Sim<'_>, a: PersonId, b: PersonId) {
    for (teller, hearer) in [(a, b), (b, a)] {
        if let Some(claim) = news(sim.view(), teller, hearer) {
            believe(sim, hearer, claim);
        }
        hazards::pass_on(sim, teller, hearer);
    }
}

/// The gravest recent story that `teller` has and `hearer` would take up.
fn news(view: View<'_>, teller: PersonId, hearer: PersonId) -> Option<Claim> {
    let blame = &view.lore.tuning.blame;
    let stories = view[teller].beliefs.pressing(view.now).filter_map(|belief| {
        let (incident, suspect) = (belief.incident, belief.suspect);
        let strength = belief.strength.at(view.now);
        let mut claim = Claim { incident, suspect, strength, evidence: Vec::new() };
        let mut holds_with = |credence: f32| {
            claim.strength = strength * credence;
            claim.strength >= blame.doubt && view.would_accept(hearer, &claim)
        };
        // Most stories are stale to their hearer, however far the teller is trusted.
        if !holds_with(MOST_CREDENCE) {
            return None;
        }
        // People think better of a friend's word, and worse of a story against a friend.
        let trust = 1.0 + (view.liking(hearer, teller) - view.liking(hearer, suspect)) / 4.0;
        let credence = scathe_expr::math::min(blame.credence * trust, MOST_CREDENCE);
        if !holds_with(credence) || claim.strength < blame.doubt + displaced(view, hearer, incident)
        {
            return None;
        }
        claim.evidence.push(Evidence::Told(teller));
        Some((view.incidents.get(&incident)?.gravity * claim.strength, claim))
    });
    stories.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, claim)| claim)
}

/// The strength of the belief that one about `incident` would drive out of a full mind.
///
/// A story must be clearly stronger, or two would drive each other out, and count afresh each time.
fn displaced(view: View<'_>, hearer: PersonId, incident: HarmId) -> f32 {
    let beliefs = &view[hearer].beliefs;
    let has_room = beliefs.len() < usize::from(view.lore.tuning.mind.capacity);
    if has_room || view.belief(hearer, incident).is_some() {
        return 0.0;
    }
    beliefs.iter().map(|belief| belief.strength.at(view.now)).fold(1.0, scathe_expr::math::min)
}
