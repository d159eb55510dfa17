//! Fitting state to rules that are not those it ran under.
//!
//! Whatever follows from the rules is taken from every actor and then given again.

use crate::actions::Intent;
use crate::grants::{self, GrantId, Held, Origin};
use crate::world::{self, Sim, State, View};
use crate::{ActorId, EventKind, StatId, Values, abilities, effects, items, stats, tags, zones};

/// `known` are the stats that the state has values for.
pub(super) fn refit(sim: &mut Sim<'_>, known: &[StatId]) {
    sim.timer(|sim| {
        remove_the_lost(sim);
        let actors: Vec<_> = sim.state.roster.ids().collect();
        let values = |&actor: &ActorId| {
            known.iter().map(|&stat| (stat, sim.view().stat(actor, stat))).collect()
        };
        let values: Vec<Vec<_>> = actors.iter().map(values).collect();
        let had: Vec<_> = actors.iter().map(|&actor| strip(sim, actor)).collect();
        actors.iter().zip(&had).for_each(|(&actor, had)| give_again(sim, actor, had));
        actors.iter().for_each(|&actor| world::match_pet_grant(sim, actor));
        actors.iter().zip(&had).for_each(|(&actor, had)| reuse_grant_ids(sim, actor, had));
        for (&actor, values) in actors.iter().zip(values) {
            zones::refit(sim, actor);
            effects::review(sim, actor);
            stats::review(sim, actor);
            items::match_wear(sim, actor);
            world::fill_resources(sim, actor, &values);
            abilities::cancel_outdated(sim, actor);
            drop_orphans(sim, actor);
            world::kill_if_spent(sim, actor);
            world::set_alarm(sim, actor);
            sim.work.then(Intent::Regrant(actor));
        }
        true
    });
}

/// Takes out the actors whose archetype is gone, or whatever made them a projectile, a zone or a drop.
fn remove_the_lost(sim: &mut Sim<'_>) {
    let (rules, state) = (sim.rules, &*sim.state);
    let has_role = |it| {
        state.payloads.get(it).is_some_and(|payload| payload.fits(rules))
            || state.zones.get(it).is_some()
            || state.drops.get(it).is_some()
    };
    let is_lost = |&it: &ActorId| {
        let is_known = state.roster.get(it).is_some_and(|row| rules.has(row.archetype));
        !is_known || (!state.is_replica && state.placements.get(it).is_some() && !has_role(it))
    };
    let lost: Vec<_> = state.roster.ids().filter(is_lost).collect();
    for &actor in &lost {
        sim.emit(EventKind::Despawned { actor });
        sim.state.remove(actor);
    }
    let State { roster, avatars, placed_targets, followers, fights, auras, scores, .. } =
        &mut *sim.state;
    let exists = |actor| roster.get(actor).is_some();
    avatars.retain(|&(_, actor)| exists(actor));
    placed_targets.retain(|&actor| exists(actor));
    followers.retain_all(|it| it.grant == GrantId::BIRTH && exists(it.actor));
    fights.retain_all(|&it| exists(it));
    // One that the game has despawned is not placed again.
    auras.retain_all(|it| lost.binary_search(&it.zone).is_err());
    scores.retain_all(|it| exists(it.of));
}

/// Takes all that an actor has been given, and gives back its grants.
fn strip(sim: &mut Sim<'_>, actor: ActorId) -> Vec<Held> {
    let rules = sim.rules;
    let state = &mut *sim.state;
    let had = state.held.rows(actor).to_vec();
    state.held.clear(actor);
    let runs = &state.runs;
    state.tags.retain(actor, |it| {
        it.grant == GrantId::GAME || runs.find(actor, |run| run.grant == it.grant).is_some()
    });
    state.modifiers.retain(actor, |it| it.def.is_none() && !rules[it.stat].is_resource());
    state.modifiers.rows_mut(actor).sort_by(stats::Modifier::order);
    state.bases.retain(actor, |it| !rules[it.stat].is_resource());
    state.worn.rows_mut(actor).sort_by_key(|worn| worn.slot);
    stats::refold_all(sim, actor);
    had
}

fn give_again(sim: &mut Sim<'_>, actor: ActorId, had: &[Held]) {
    if !sim.view().is_alive(actor) {
        tags::grant(sim, actor, sim.rules.core().dead, GrantId::BIRTH);
    }
    // Nothing else would give these again.
    let is_own = |held: &&Held| matches!(held.origin, Origin::Archetype(_) | Origin::Learned(_));
    had.iter().filter(is_own).for_each(|&held| grants::give(sim, actor, held));
    items::wear_again(sim, actor);
    effects::refit(sim, actor);
    // Every resource is filled afterwards, and a list of all that moved would be searched for each.
    sim.work.resized.clear();
    sim.recount_interest(actor);
}

/// Puts what has been issued afresh back under its old id, by which its auras and intervals know it.
fn reuse_grant_ids(sim: &mut Sim<'_>, actor: ActorId, had: &[Held]) {
    let is_reissued = |held: &&Held| {
        matches!(
            held.origin,
            Origin::Enchantment(..) | Origin::SetBonus(..) | Origin::Pet(_) | Origin::Passive(_)
        )
    };
    for old in had.iter().filter(is_reissued) {
        let is_same =
            |it: &Held| (it.origin, it.source) == (old.origin, old.source) && it.grant != old.grant;
        let Some(new) = sim.state.held.rows(actor).iter().copied().find(is_same) else { continue };
        let values: Values = sim.view().held_values(actor, new.grant).collect();
        sim.state.hold_values(actor, old.grant, &values);
        // In this order, an ability that it grants is never without a grant.
        grants::give(sim, actor, Held { grant: old.grant, ..new });
        grants::revoke(sim, actor, new.grant);
    }
    sim.work.resized.clear();
}

/// Drops the rows of grants that are no longer in force.
fn drop_orphans(sim: &mut Sim<'_>, actor: ActorId) {
    let owners = grants_in_force(sim.view(), actor);
    let (state, is_owned) = (&mut *sim.state, |grant| owners.contains(&grant));
    state.values.retain(actor, |it| is_owned(it.grant));
    state.stack_data.retain(actor, |it| is_owned(it.grant));
    state.progress.retain(actor, |it| is_owned(it.grant));
    state.tells.retain(actor, |it| is_owned(it.grant));
    state.beats.retain(actor, |it| is_owned(it.grant));
    state.struck.retain(actor, |it| is_owned(it.grant));
    state.extensions.retain_grants(actor, &is_owned);
    while let Some(shown) = sim.state.shown.take(actor, |it| !is_owned(it.grant)) {
        crate::cues::reset_field(sim, actor, shown.field);
    }
}

fn grants_in_force(view: View<'_>, actor: ActorId) -> Vec<GrantId> {
    let state = view.state;
    (state.held.rows(actor).iter().map(|it| it.grant))
        .chain(state.effects.rows(actor).iter().map(|it| it.grant))
        .chain(state.runs.rows(actor).iter().map(|it| it.grant))
        .chain(state.worn.rows(actor).iter().map(|it| it.grant))
        .chain([GrantId::GAME, GrantId::BIRTH])
        .collect()
}
