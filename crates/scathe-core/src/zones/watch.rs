//! A zone's look at its area: turning through its phases, biting, and keeping its aura.

use super::def::Bites;
use super::{Zone, ZonePhase};
use crate::abilities::{Blow, Struck};
use crate::actions::Intent;
use crate::effects::{self, Claim, EffectEnd, Instance};
use crate::grants::GrantId;
use crate::space::{Found, Placement};
use crate::world::Sim;
use crate::{ActorId, Application, Area, Cause, Command, Contact, Delivery, EventKind, Tick};

/// Its two lists of bodies: those bitten and still to be spared, and those that its aura is on.
const BITTEN: u16 = 0;
const KEPT: u16 = 1;

pub(crate) fn look(sim: &mut Sim<'_>, actor: ActorId) {
    let now = sim.state.tick;
    let Some(mut zone) = sim.state.zones.get(actor).filter(|zone| zone.looks <= now) else {
        return;
    };
    let def = &sim.rules[zone.def];
    (sim.work.lineage.cause, sim.work.lineage.procs) = (Cause::Zone(zone.def), zone.procs);
    let is_orphaned =
        def.needs_owner && !sim.view().owner(actor).is_some_and(|owner| sim.view().is_alive(owner));
    if is_orphaned || !sim.view().is_alive(actor) {
        return sim.work.then(Intent::Do(Command::Despawn { actor }));
    }
    let mut inside = Found::new();
    follow_and_search(sim, actor, &mut zone, &mut inside);
    keep_aura(sim, actor, &zone, &inside);
    let is_spent =
        def.bites.as_ref().is_some_and(|bites| turn(sim, actor, &mut zone, bites, &mut inside));

    let waits_for_bodies =
        zone.phase == ZonePhase::Bite && !matches!(def.bites, Some(Bites::Every(_)));
    let is_restless =
        waits_for_bodies || def.aura.is_some() || def.needs_owner || zone.aura_of.is_some();
    // One that looks on every tick stays overdue, so that its row does not change for a server to send.
    if !is_restless {
        zone.looks = zone.turns.min(zone.ends).max(now.after(1));
    }
    sim.state.zones.set(actor, zone);
    sim.wake(actor, zone.looks);
    if is_spent || zone.ends <= now {
        sim.work.finally(Intent::Do(Command::Despawn { actor }));
    }
}

fn follow_and_search(
    sim: &mut Sim<'_>,
    actor: ActorId,
    zone: &mut Zone,
    inside: &mut Vec<Contact>,
) {
    let view = sim.view();
    let Some(mut place) = view.state.placements.get(actor) else { return };
    if zone.aura_of.is_some() {
        let Some(pose) = view.owner(actor).and_then(|owner| view.pose(owner)) else { return };
        place = Placement { position: pose.position, aim: pose.facing(), ..place };
        zone.figure = view.rules[zone.def].shape.figure(&view.scope(&view.zone_frame(actor, zone)));
    }
    view.overlap(&Area::new(zone.figure, place.position, place.aim), 0, inside);
    let seen = view.rules[zone.def].captures.last_seen(&view.scope(&view.zone_frame(actor, zone)));
    sim.state.hold_values(actor, GrantId::BIRTH, &seen);
    sim.state.placements.set(actor, place);
}

/// Claims the aura's effects on those `inside` that it reaches, and lets go of any others.
pub(super) fn keep_aura(sim: &mut Sim<'_>, actor: ActorId, zone: &Zone, inside: &[Contact]) {
    let (view, Some(aura)) = (sim.view(), &sim.rules[zone.def].aura) else { return };
    let (frame, owner, mut reached) =
        (view.zone_frame(actor, zone), view.owner(actor), Found::new());
    reached.extend(inside.iter().filter(|body| {
        view.is_alive(body.actor)
            && !view.is_placed(body.actor)
            && !(aura.excludes_owner && owner == Some(body.actor))
            && view.passes(Some(actor), body.actor, aura.filter)
            && view.matches(body.actor, &aura.tags)
    }));
    let linger = aura.linger.ticks(&view.scope(&frame));
    let has_left =
        |it: &Struck| it.list == KEPT && reached.iter().all(|body| body.actor != it.actor);
    while let Some(left) = sim.state.struck.take(actor, has_left) {
        sim.state.exhausted.retain(actor, |&(it, _)| it != left.actor);
        if sim.view().exists(left.actor) {
            effects::release(sim, left.actor, actor, linger);
        }
    }
    for body in reached.iter().map(|body| body.actor) {
        remember(sim, actor, KEPT, body);
        for effect in &aura.effects {
            let application = Application::from_scope(body, effect.0, &sim.view().scope(&frame));
            effects::claim(sim, &application, Claim { zone: actor, stacks: aura.stacks });
        }
    }
}

fn remember(sim: &mut Sim<'_>, zone: ActorId, list: u16, actor: ActorId) {
    let row = Struck { grant: GrantId::BIRTH, list, actor };
    sim.state.struck.find_or_push(zone, |known| *known == row, row);
}

/// Moves a zone on through its phases and bites if it should. Says whether it is spent.
fn turn(
    sim: &mut Sim<'_>,
    actor: ActorId,
    zone: &mut Zone,
    bites: &Bites,
    inside: &mut Vec<Contact>,
) -> bool {
    let now = sim.state.tick;
    let (frame, is_due) = (sim.view().zone_frame(actor, zone), zone.turns <= now);
    let ticks = |sim: &Sim<'_>, length: &crate::Duration| length.ticks(&sim.view().scope(&frame));
    match bites {
        Bites::Every(period) if is_due => {
            zone.bites = zone
                .bites
                .plus(period.length(&sim.view().scope(&frame)).max(crate::time::Fine::whole(1)));
            zone.turns = zone.bites.due();
            sim.state.struck.retain(actor, |it| it.list != BITTEN);
            bite(sim, actor, zone, inside, Delivery::Environment);
        }
        Bites::Mark { .. } if is_due => {
            enter(sim, actor, zone, ZonePhase::Bite, Tick::NEVER);
            bite(sim, actor, zone, inside, Delivery::Splash);
            return true;
        }
        Bites::OnEnter { once, .. } if is_due || zone.phase == ZonePhase::Bite => {
            enter(sim, actor, zone, ZonePhase::Bite, Tick::NEVER);
            sim.state.struck.retain(actor, |it| {
                it.list != BITTEN || inside.iter().any(|body| body.actor == it.actor)
            });
            return bite(sim, actor, zone, inside, Delivery::Direct) && *once;
        }
        Bites::Cycle { rest, tell, bite: length, .. } => {
            // A bite lasts at least a tick, so this passes through at most the phases of one round.
            while zone.turns <= now {
                let (phase, lasts) = match zone.phase {
                    ZonePhase::Rest => (ZonePhase::Tell, ticks(sim, tell)),
                    ZonePhase::Tell => (ZonePhase::Bite, ticks(sim, length).max(1)),
                    ZonePhase::Bite => (ZonePhase::Rest, ticks(sim, rest)),
                };
                sim.state.struck.retain(actor, |it| it.list != BITTEN);
                enter(sim, actor, zone, phase, now.after(lasts));
            }
            if zone.phase == ZonePhase::Bite {
                bite(sim, actor, zone, inside, Delivery::Environment);
            }
        }
        _ => {}
    }
    false
}

fn enter(sim: &mut Sim<'_>, actor: ActorId, zone: &mut Zone, phase: ZonePhase, until: Tick) {
    zone.turns = until;
    if std::mem::replace(&mut zone.phase, phase) != phase {
        sim.emit(EventKind::ZoneTurned { actor, zone: zone.def, phase });
    }
}

/// Asks for a blow on each body inside that is not to be spared, and says whether there was any.
fn bite(
    sim: &mut Sim<'_>,
    actor: ActorId,
    zone: &mut Zone,
    inside: &mut Vec<Contact>,
    delivery: Delivery,
) -> bool {
    let (view, work) = sim.split();
    let (Some(hit), frame) = (view.rules[zone.def].hit, view.zone_frame(actor, zone)) else {
        return false;
    };
    let (scope, def) = (view.scope(&frame), &view.rules[hit.0]);
    let is_spared =
        |body| view.state.struck.find(actor, |it| (it.list, it.actor) == (BITTEN, body)).is_some();
    inside.retain(|body| def.can_reach(hit.0, &scope, body.actor) && !is_spared(body.actor));
    let done = view.state.struck.rows(actor).iter().filter(|it| it.list == BITTEN).count();
    inside.truncate(def.most(&scope).map_or(usize::MAX, |it| (it as usize).saturating_sub(done)));
    for (index, &contact) in inside.iter().enumerate() {
        let mut blow = Blow::new(hit.0, &scope, contact, done + index);
        blow.delivery = delivery;
        work.strike(blow);
    }
    inside
        .iter()
        .filter(|_| sim.rules[hit.0].is_once())
        .for_each(|body| remember(sim, actor, BITTEN, body.actor));
    zone.is_hidden &= inside.is_empty();
    !inside.is_empty()
}

/// Has the zone that `actor` is, if it is one, look at its area on the next tick.
pub(crate) fn rouse(sim: &mut Sim<'_>, actor: ActorId) {
    let next = sim.state.tick.after(1);
    if let Some(zone) = sim.state.zones.get_mut(actor) {
        zone.looks = zone.looks.min(next);
        sim.wake(actor, next);
    }
}

/// Fits the zone that `actor` is, and what zones keep on it, to other rules.
pub(crate) fn refit(sim: &mut Sim<'_>, actor: ActorId) {
    let (rules, now) = (sim.rules, sim.state.tick);
    if let Some(zone) = sim.state.zones.get_mut(actor)
        && zone.turns == Tick::NEVER
        && !matches!(rules[zone.def].bites, None | Some(Bites::OnEnter { .. }))
    {
        (zone.turns, zone.bites) = (now, now.into());
    }
    rouse(sim, actor);
    loop {
        let state = &*sim.state;
        let is_stale = |it: &Instance| {
            let Some((claim, zone)) = it.claim.and_then(|it| Some((it, state.zones.get(it.zone)?)))
            else {
                return false;
            };
            let aura = rules[zone.def].aura.as_ref().filter(|aura| aura.stacks == claim.stacks);
            state.roster.get(claim.zone).is_some()
                && !aura.is_some_and(|aura| aura.effects.iter().any(|kept| kept.0 == it.effect))
        };
        let Some(stale) = state.effects.find(actor, is_stale) else { break };
        effects::end(sim, actor, stale.grant, EffectEnd::Removed);
    }
}
