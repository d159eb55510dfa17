//! Dying and coming back. Each life has one death.

use super::ledger;
use crate::actions::{Intent, Signal, SignalKind};
use crate::actors::Life;
use crate::formulas::{Cast, Moment};
use crate::grants::GrantId;
use crate::stats::{self, Shift};
use crate::world::Sim;
use crate::{ActorId, EventKind, Refusal, tags};

/// Kills with no hit, whatever protects the victim.
pub(crate) fn kill(sim: &mut Sim<'_>, victim: ActorId, by: Option<ActorId>) -> Result<(), Refusal> {
    Refusal::Dead.unless(sim.view().is_alive(victim))?;
    die(sim, victim, Moment::of(Cast::done_to(victim, by)));
    if let Some(health) = sim.view().health_of(victim) {
        stats::set_resource(sim, victim, health, f32::MIN, Shift::by(by, None));
    }
    Ok(())
}

pub(crate) fn lie_dead(sim: &mut Sim<'_>, actor: ActorId) {
    set_life(sim, actor, Life::Dead);
    tags::grant(sim, actor, sim.rules.core().dead, GrantId::BIRTH);
    sim.state.drifting.clear(actor);
}

/// Marks a death and tells those who listen. What the dead lose is taken once they have heard.
pub(super) fn die(sim: &mut Sim<'_>, victim: ActorId, mut moment: Moment) {
    lie_dead(sim, victim);
    let (view, killer) = (sim.view(), moment.cast.source);
    let credit = moment.cast.credit.or(killer.map(|killer| view.credit(killer)));
    (moment.cast.credit, moment.cast.killer_player) = (credit, view.player_behind(credit));
    if let Some(pool) = view.archetype(victim).and_then(|def| def.death.corpse_pool) {
        stats::set_resource(sim, victim, pool.0, f32::MAX, Shift::default());
    }
    sim.emit(EventKind::Died { actor: victim, by: killer, credit });

    let signal = |kind, to| {
        Signal::new(kind, to, moment.cast).tagged(&moment.tags).with(moment.values.clone())
    };
    // An owner kills with its pets, and nobody kills themselves.
    let answerable =
        credit.and_then(|credit| sim.view().credited(credit)).filter(|&it| Some(it) != killer);
    for killer in [killer, answerable].into_iter().flatten().filter(|&killer| killer != victim) {
        sim.raise(killer, SignalKind::Kill, |kind| signal(kind, killer));
    }
    sim.raise(victim, SignalKind::Death, |kind| signal(kind, victim));
    *sim.work.burials_of(victim) += 1;
    sim.work.finally(Intent::Bury(moment));
}

pub(crate) fn revive(sim: &mut Sim<'_>, actor: ActorId, fraction: f32) -> Result<(), Refusal> {
    let view = sim.view();
    Refusal::NotDead.unless(!view.is_alive(actor))?;
    if let Some(health) = view.health_of(actor) {
        let value = view.would_hold(actor, health, view.maximum(actor, health) * fraction);
        Refusal::BadNumber.unless(value > view.rules[health].floor())?;
        stats::set_resource(sim, actor, health, value, Shift::default());
    }
    rise(sim, actor, Some(fraction));
    Ok(())
}

/// Starts a new life for one who has been given health, perhaps as a share of its maximum.
pub(crate) fn rise(sim: &mut Sim<'_>, actor: ActorId, share: Option<f32>) {
    set_life(sim, actor, Life::Alive);
    tags::revoke(sim, actor, sim.rules.core().dead, GrantId::BIRTH);
    ledger::clear(sim, actor);
    stats::resume_drift(sim, actor);
    sim.emit(EventKind::Revived { actor });
    sim.work.first(Intent::Raised(actor, share));
}

fn set_life(sim: &mut Sim<'_>, actor: ActorId, life: Life) {
    sim.state.roster.get_mut(actor).into_iter().for_each(|actor| actor.life = life);
}
