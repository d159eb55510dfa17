//! From a world's events to harms.

use scathe_core::{
    ActorId, Cause, EffectId, EventKind, HitReport, Host, ItemId, ItemUse, MeansUse, Verdict, World,
};
use scathe_expr::math;

use crate::courses::Ailment;
use crate::hazards::Plot;
use crate::state::{Sim, View};
use crate::{Act, HarmId, PersonId, Via, harm, hazards};

/// A world as those in it see it.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub world: &'a World,
    pub host: &'a dyn Host,
}

impl Scene<'_> {
    /// The person whose actor this is, or who owns it, as they may a pet.
    fn behind(self, view: View<'_>, actor: ActorId) -> Option<PersonId> {
        let owner = |&actor: &ActorId| self.world.actor(actor).ok()?.owner();
        std::iter::successors(Some(actor), owner).find_map(|actor| view.stage.person_of(actor))
    }

    /// Whether `who` can see `other`, if the host says where both are.
    fn sees(self, view: View<'_>, who: PersonId, other: PersonId) -> Option<bool> {
        let eye = |who| Some(self.host.pose(view.stage.actor_of(who)?, 0)?.eye);
        let (from, to) = (eye(who)?, eye(other)?);
        Some(
            from.distance(to) <= view.lore.tuning.bridge.sight && self.host.line_of_sight(from, to),
        )
    }

    /// Those who see `who`: by sight where the host has bodies, and otherwise by place.
    fn witnesses(self, view: View<'_>, who: PersonId) -> Vec<PersonId> {
        if self.sees(view, who, who).is_none() {
            return view.onlookers(who).collect();
        }
        let others = view.stage.people().filter(|&other| other != who && view.is_aware(other));
        others.filter(|&other| self.sees(view, other, who) == Some(true)).collect()
    }
}

pub(super) fn hear(sim: &mut Sim<'_>, scene: Scene<'_>, event: &scathe_core::Event) {
    match (&event.kind, event.cause) {
        (EventKind::Hit(hit), cause) => _ = land(sim, scene, hit, cause),
        (&EventKind::ItemUsed { actor, item, on: ItemUse::Dose(taker), .. }, _) => {
            _ = dose(sim, scene, (actor, taker), item);
        }
        (&EventKind::Spawned { actor, owner: Some(owner), .. }, Cause::Item(item)) => {
            _ = adopt_trap(sim, scene, (owner, actor), item);
        }
        _ => {}
    }
}

fn living(view: View<'_>, actor: ActorId) -> Option<PersonId> {
    view.stage.person_of(actor).filter(|&who| view.is_alive(who))
}

/// The ailment of `who` that `effect` is part of: its phase holds it, or its dose applied it.
fn ailment_with(view: View<'_>, who: PersonId, effect: EffectId) -> Option<&Ailment> {
    let is_its_dose = |id: &HarmId| {
        let dose = view.state.incidents.get(id).filter(|it| it.first.via == Via::Dose);
        dose.and_then(|it| it.first.means).is_some_and(|it| view.lore.rules[it].applies(effect))
    };
    view.state[who].ailments.iter().find(|ailment| {
        view.phase(ailment).effect.is_some_and(|held| held.0 == effect)
            || ailment.incidents.iter().any(is_its_dose)
    })
}

/// Whether a phase put `effect` on the actor of `who`. It stays for one step after the phase ends.
fn is_left_over(view: View<'_>, who: PersonId, effect: EffectId) -> bool {
    let body = view.stage.bodies.get(&who);
    view.lore.tuning.bridge.down_effect() != Some(effect)
        && body.is_some_and(|body| body.held.iter().any(|held| held.0 == effect))
}

/// A hit that took health from a person's actor is a harm, as grave as the share that it took.
fn land(sim: &mut Sim<'_>, scene: Scene<'_>, hit: &HitReport, cause: Cause) -> Option<()> {
    let (view, rules) = (sim.view(), &sim.lore.rules);
    let victim = living(view, hit.target)
        .filter(|_| hit.verdict == Verdict::Landed && hit.health_lost > 0.0)?;
    // As a harm of its own, a wound's bleeding would worsen it, and a poison would name its giver.
    if let Cause::Effect(effect) = cause {
        let origin = ailment_with(view, victim, effect).map(|ailment| view.origin(ailment));
        if origin.is_some() || is_left_over(view, victim, effect) {
            return hit.killed.then(|| harm::collapse(sim, victim, origin.flatten(), |_| {}));
        }
    }
    let body = scene.world.actor(hit.target).ok();
    let most = body.and_then(|body| body.maximum(body.health_stat()?).ok());
    // An actor that is gone by now has no maximum to ask for.
    let whole = sim.lore.tuning.bridge.whole.or(most).unwrap_or(hit.health_lost);
    let severity = math::clamp(math::finite(hit.health_lost / whole), 0.0, 1.0);
    let kinds = rules.get(hit.damage_type)?.tags().to_vec();
    let (by, witnesses) =
        (hit.by.and_then(|it| scene.behind(view, it)), scene.witnesses(view, victim));

    let trap =
        view.stage.traps.iter().find(|&(_, &zone)| Some(zone) == hit.through).map(|(&id, _)| id);
    let report = match trap {
        Some(trap) => hazards::spring(sim, trap, victim, |act| Act {
            severity,
            kinds,
            ..act.seen_by(witnesses)
        })?,
        None => {
            let is_seen = |doer| {
                witnesses
                    .iter()
                    .chain([&victim])
                    .any(|&it| scene.sees(view, it, doer) != Some(false))
            };
            let means = hit.means.filter(|&means| rules.get(means).is_some());
            let via = match means.map(|means| rules[means].usage()) {
                Some(MeansUse::Set) => Via::Trap,
                _ if by.is_none_or(is_seen) => Via::Blow,
                _ => Via::Stealth,
            };
            let act = Act::new(victim, severity).by(by).by_means(means).via(via).seen_by(witnesses);
            harm::land(sim, Act { kinds, ..act })
        }
    };
    // Past `kill_at`, the harm has had its chance to kill already.
    if hit.killed && report.hurt < sim.lore.tuning.body.kill_at {
        harm::collapse(sim, victim, Some(report.harm.incident), |_| {});
    }
    Some(())
}

/// A dose of something that does harm is one, whatever its effects in the world.
fn dose(
    sim: &mut Sim<'_>,
    scene: Scene<'_>,
    (giver, taker): (ActorId, ActorId),
    item: ItemId,
) -> Option<()> {
    let means = sim.lore.means_of(item)?;
    let severity = Some(sim.lore.rules[means].severity()).filter(|&severity| severity > 0.0)?;
    let victim = living(sim.view(), taker)?;
    let act = Act::new(victim, severity).by(scene.behind(sim.view(), giver));
    let witnesses = scene.witnesses(sim.view(), victim);
    harm::land(sim, act.by_means(means).via(Via::Dose).seen_by(witnesses));
    Some(())
}

/// A trap that somebody sets in the world is the aftermath's too, and so outlasts their visit.
fn adopt_trap(
    sim: &mut Sim<'_>,
    scene: Scene<'_>,
    (setter, zone): (ActorId, ActorId),
    item: ItemId,
) -> Option<()> {
    let (trap, _) = sim.lore.traps.iter().find(|(_, trap)| trap.item == item)?;
    let by = living(sim.view(), setter)?;
    sim.presence[by].place.filter(|&place| sim.stage.is_near(place))?;
    let witnesses = scene.witnesses(sim.view(), by);
    let id = hazards::set(sim, trap, Plot { by, aimed_at: None, seen_by: Some(&witnesses) });
    sim.stage.traps.insert(id, zone);
    Some(())
}
