//! Effects that a zone keeps on whoever is in it.

use super::{Application, Claim, EffectEnd, Instance, Manner, apply, end, status};
use crate::time::Fine;
use crate::world::Sim;
use crate::{ActorId, EffectId};

/// Sees that the target has the zone's own instance of the effect, with no end.
pub(crate) fn claim(sim: &mut Sim<'_>, application: &Application, claim: Claim) {
    let is_own = |it: &Instance| it.effect == application.effect && it.claim == Some(claim);
    let used_up = (application.target, application.effect);
    let is_exhausted = sim.state.exhausted.rows(claim.zone).contains(&used_up);
    match sim.state.effects.find_mut(application.target, is_own) {
        Some(instance) => instance.ends = Fine::NEVER,
        None if is_exhausted => {}
        // One who is immune now is asked again on the zone's next look.
        None => drop(apply(sim, application, Manner::Claimed(claim))),
    }
}

/// Has a zone give `holder` no more of `effect` until they have left it, or a ward would never run out.
pub(super) fn exhaust(sim: &mut Sim<'_>, zone: ActorId, holder: ActorId, effect: EffectId) {
    if sim.view().exists(zone) {
        sim.state.exhausted.find_or_push(zone, |&it| it == (holder, effect), (holder, effect));
    }
}

/// Lets the instances that `zone` keeps on `holder` run out in `linger` ticks.
pub(crate) fn release(sim: &mut Sim<'_>, holder: ActorId, zone: ActorId, linger: u32) {
    let is_kept =
        |it: &Instance| it.claim.is_some_and(|claim| claim.zone == zone) && it.ends == Fine::NEVER;
    while let Some(&instance) = sim.state.effects.find(holder, is_kept) {
        let now = sim.view().now_on(holder, sim.rules[instance.effect].clock);
        match linger {
            0 => end(sim, holder, instance.grant, EffectEnd::Expired),
            _ => {
                status::store(sim, holder, Instance { ends: now.after(linger).into(), ..instance })
            }
        }
    }
}
