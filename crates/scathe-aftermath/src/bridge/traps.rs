//! Handing traps to the world while they are near, and taking them back.

use scathe_core::{Host, Outcome, Placing, Vec3, World};

use crate::state::{Sim, View};
use crate::{Hazard, HazardId, hazards};

pub(super) fn hand_over(
    sim: &mut Sim<'_>,
    world: &mut World,
    host: &dyn Host,
    mut locate: impl FnMut(HazardId, &Hazard) -> Option<Vec3>,
) {
    for (id, zone) in sim.stage.traps.clone() {
        if world.actor(zone).is_err() {
            hazards::lapse(sim, id);
        }
        let place = sim.view().live_hazard(id).and_then(|hazard| hazard.place);
        if !place.is_some_and(|place| sim.stage.is_near(place)) {
            sim.stage.traps.remove(&id);
            _ = world.actor(zone).is_ok() && world.despawn(zone, host).is_ok();
        }
    }

    let view = sim.view();
    let near = view.stage.near.iter().flat_map(|&place| view.hazards_at(place));
    let placed = near.filter(|(id, _)| !view.stage.holds(*id)).filter_map(|(id, hazard)| {
        let placing = placing(view, hazard, || locate(id, hazard))?;
        match world.run(placing, host) {
            Ok(Outcome::Actor(zone)) => Some((id, zone)),
            _ => None,
        }
    });
    let placed: Vec<_> = placed.collect();
    sim.stage.traps.extend(placed);
}

fn placing(
    view: View<'_>,
    hazard: &Hazard,
    point: impl FnOnce() -> Option<Vec3>,
) -> Option<Placing> {
    let means = view.lore.means_of(view.lore.traps[hazard.trap()?].item)?;
    Some(Placing::new(view.lore.rules[means].zone()?, point()?).by(view.stage.actor_of(hazard.by)))
}
