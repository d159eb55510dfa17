//! Coming into the world and leaving it: spawning, respawning, burial and despawning.

use smallvec::SmallVec;

use super::sim::REVIEW_ROUNDS;
use super::summons::{self, link_owner, match_pet_grant, unlink_owner};
use super::{Attempt, Cause, EventKind, Refusal, Sim, Spawn, View, record, step};
use crate::actions::Intent;
use crate::actors::Interest;
use crate::chance::{Site, mix};
use crate::effects::{self, EffectEnd, Manner};
use crate::formulas::{Cast, Frame, Moment};
use crate::grants::{self, GrantId, Held, Origin};
use crate::space::Placement;
use crate::{
    AbilityEnd, ActorId, Affinity, Application, ArchetypeId, Command, EffectDef, EffectId,
    PlayerId, Pose, RequestKind, StatId, Tick, Vec3, abilities, damage, factions, items, loot,
    procs, scores, stats, zones,
};

pub(super) fn spawn(
    sim: &mut Sim<'_>,
    spawn: &Spawn,
    placement: Option<Placement>,
) -> Result<ActorId, Refusal> {
    spawn.check(sim.view())?;
    let view = sim.view();
    let durable = spawn.durable.unwrap_or_else(|| view.next_durable(spawn.archetype));
    let archetype = spawn.variant(view, durable);
    let place = spawn.place.map(|near| view.room(archetype, near)).transpose()?;
    summons::within_cap(sim, spawn.owner, archetype, |_| Ok(()))?;
    if spawn.durable.is_none() {
        count_spawn(sim, spawn.archetype);
    }

    let (actor, def) = (sim.state.roster.add(archetype, durable), &sim.rules[archetype]);
    debug_assert!(sim.state.is_blank(actor), "something wrote to an actor that was gone");
    sim.state.sheet.clear(actor);
    stats::refold_all(sim, actor);
    // It has had its death, with all that followed.
    let is_dead = spawn.record.as_ref().is_some_and(|record| record.is_dead(sim.rules));
    if is_dead {
        damage::lie_dead(sim, actor);
    }
    sim.emit(EventKind::Spawned { actor, archetype, owner: spawn.owner });
    if let Some(placement) = placement {
        sim.state
            .placements
            .set(actor, Placement { radius: def.hit_radius.unwrap_or(0.0), ..placement });
        sim.state.placed_targets.extend(def.hit_radius.map(|_| actor));
    }
    place.inspect(|&point| ask_for_body(sim, actor, point, spawn.owner));
    spawn.faction.inspect(|&faction| sim.state.factions.set(actor, Some(faction)));
    link_owner(sim, actor, spawn.owner);
    spawn.player.inspect(|&player| set_player(sim, actor, Some(player)));

    grants::give(
        sim,
        actor,
        Held::new(GrantId::BIRTH, Origin::Archetype(archetype), Some(actor), 1.0),
    );
    match &spawn.record {
        Some(record) => record::restore(sim, actor, record),
        // Loading has checked that each fits.
        None => def
            .loadout
            .iter()
            .for_each(|(slot, stack)| drop(items::equip(sim, actor, *slot, &stack.stack()))),
    }
    def.hotbar.iter().filter(|_| spawn.record.is_none()).for_each(|&(input, ability)| {
        sim.state.bindings.push(actor, abilities::Binding { input, ability })
    });
    let mut resources = SmallVec::<[_; 8]>::new();
    for (stat, value) in spawn
        .level
        .map(|it| (sim.rules.core().level, it))
        .into_iter()
        .chain(spawn.stats.iter().copied())
    {
        if sim.rules[stat].is_resource() {
            resources.push((stat, value));
        } else {
            stats::set_base(sim, actor, stat, Some(value));
        }
    }
    resources.extend_from_slice(spawn.record.as_ref().map_or(&[], |record| record.resources()));
    // What an instant effect did is in the record.
    start_life(sim, actor, &resources, |def| {
        spawn.record.is_none() || !(def.is_instant() || is_dead)
    });
    if spawn.record.is_some() {
        items::match_wear(sim, actor);
    }
    if let Some(lasts) = is_dead.then(|| sim.view().corpse_lasts(actor)).flatten() {
        let_decay(sim, actor, lasts.max(1));
    }
    def.on_spawn.filter(|_| !is_dead).inspect(|&actions| {
        sim.work.act(
            actions,
            Moment::of(Cast { agent: Some(actor), ..Cast::done_to(actor, spawn.owner) }),
        )
    });
    spawn.lasts.inspect(|&ticks| despawn_at(sim, actor, sim.state.tick.after(ticks)));
    step::set_alarm(sim, actor);
    Ok(actor)
}

fn ask_for_body(sim: &mut Sim<'_>, actor: ActorId, point: Vec3, faces_as: Option<ActorId>) {
    let facing =
        faces_as.and_then(|it| sim.view().pose(it)).map_or(Vec3::FORWARD, |pose| pose.facing());
    sim.work.request(Affinity::Local, RequestKind::Place { actor, pose: Pose::new(point, facing) });
}

/// Those effects of an actor's archetype that are `wanted`.
fn innate<'a, W: Fn(&EffectDef) -> bool>(
    sim: &Sim<'a>,
    actor: ActorId,
    wanted: W,
) -> impl Iterator<Item = EffectId> + use<'a, W> {
    let rules = sim.rules;
    let all = sim.archetype(actor).into_iter().flat_map(|def| &def.effects).map(|it| it.0);
    all.filter(move |&effect| wanted(&rules[effect]))
}

/// Has an actor apply an effect to itself, if it lacks that.
fn apply_innate(sim: &mut Sim<'_>, actor: ActorId, effect: EffectId) {
    if sim.view().stacks(actor, effect) == 0
        && let Err(refusal) =
            effects::apply(sim, &Application::new(actor, effect).by(actor), Manner::Plain)
    {
        sim.note(actor, Attempt::Effect(effect), Some(refusal.into()));
    }
}

/// Gives an actor the `wanted` effects of its archetype, and fills the resources that are not given.
fn start_life(
    sim: &mut Sim<'_>,
    actor: ActorId,
    resources: &[(StatId, f32)],
    wanted: impl Fn(&EffectDef) -> bool,
) {
    for effect in innate(sim, actor, wanted) {
        // Each reads resources that are filled to the maxima which those before it have left.
        stats::review(sim, actor);
        stats::fill(sim, actor, resources);
        apply_innate(sim, actor, effect);
    }
    stats::review(sim, actor);
    fill_resources(sim, actor, resources);
    kill_if_spent(sim, actor);
}

/// Fills an actor's resources, and again until its stats stand still, since a maximum may follow from any.
pub(crate) fn fill_resources(sim: &mut Sim<'_>, actor: ActorId, given: &[(StatId, f32)]) {
    stats::fill(sim, actor, given);
    if !sim.view().interest(actor).has(Interest::WATCHES) {
        return;
    }
    for _ in 0..REVIEW_ROUNDS {
        let before = SmallVec::<[f32; 64]>::from_slice(sim.state.sheet.row(actor.index()));
        effects::review(sim, actor);
        stats::review(sim, actor);
        if before.as_slice() == sim.state.sheet.row(actor.index()) {
            return;
        }
        stats::fill(sim, actor, given);
    }
}

/// Asks for the death of one who is alive with no health.
pub(crate) fn kill_if_spent(sim: &mut Sim<'_>, actor: ActorId) {
    if sim.view().is_alive(actor)
        && sim
            .view()
            .health_of(actor)
            .is_some_and(|it| sim.view().stat(actor, it) <= sim.rules[it].floor())
    {
        sim.work.first(Intent::Do(Command::Kill { actor, by: None }));
    }
}

/// Starts the dead afresh, with what they own and have learned and only the effects that `persist`.
pub(super) fn respawn(
    sim: &mut Sim<'_>,
    actor: ActorId,
    near: Option<Vec3>,
) -> Result<(), Refusal> {
    let view = sim.view();
    let archetype = view.state.roster.get(actor).ok_or(Refusal::UnknownActor)?.archetype;
    Refusal::NotDead.unless(!view.is_alive(actor))?;
    let place = near.map(|near| view.room(archetype, near)).transpose()?;
    effects::end_where(sim, actor, |def| !def.persist);
    damage::rise(sim, actor, None);
    start_life(sim, actor, &[], |_| true);
    place.inspect(|&point| ask_for_body(sim, actor, point, Some(actor)));
    Ok(())
}

/// Spawns an actor that the world moves itself.
pub(crate) fn spawn_placed(
    sim: &mut Sim<'_>,
    archetype: ArchetypeId,
    owner: Option<ActorId>,
    durable: u64,
    placement: Placement,
) -> Result<ActorId, Refusal> {
    spawn(sim, &Spawn::new(archetype).owned_by(owner).with_durable_id(durable), Some(placement))
}

impl View<'_> {
    fn room(&self, archetype: ArchetypeId, near: Vec3) -> Result<Vec3, Refusal> {
        Refusal::BadNumber.unless(near.is_sane())?;
        self.host.room(archetype, near).filter(|point| point.is_sane()).ok_or(Refusal::NoRoom)
    }

    fn corpse_lasts(&self, actor: ActorId) -> Option<u32> {
        let lasts = self.archetype(actor)?.death.corpse_lasts.as_ref()?;
        Some(lasts.ticks(&self.scope(&Frame::of(Cast::alone(actor)))))
    }

    fn next_durable(&self, archetype: ArchetypeId) -> u64 {
        let before =
            self.state.spawned.iter().find(|(own, _)| *own == archetype).map_or(0, |it| it.1);
        mix(Site::named(self.rules.key(archetype).unwrap_or_default()).0, before.wrapping_add(1))
    }
}

fn count_spawn(sim: &mut Sim<'_>, archetype: ArchetypeId) {
    match sim.state.spawned.iter_mut().find(|(own, _)| *own == archetype) {
        Some((_, count)) => *count = count.wrapping_add(1),
        None => sim.state.spawned.push((archetype, 1)),
    }
}

pub(super) fn set_player(sim: &mut Sim<'_>, actor: ActorId, player: Option<PlayerId>) {
    let avatars = &mut sim.state.avatars;
    avatars.retain(|&(own, avatar)| avatar != actor && Some(own) != player);
    sim.state.players.clear(actor);
    if let Some(player) = player {
        avatars.insert(avatars.partition_point(|&(own, _)| own < player), (player, actor));
        sim.state.players.set(actor, player);
    }
    damage::rejoin_fights(sim, actor);
    sim.touch(actor);
}

pub(super) fn regrant(sim: &mut Sim<'_>, actor: ActorId) {
    if sim.view().exists(actor) {
        procs::match_intervals(sim, actor);
        zones::match_auras(sim, actor);
    }
}

/// Takes from the dead what they lose, unless one who heard of the death has undone it.
pub(super) fn bury(sim: &mut Sim<'_>, death: &Moment) {
    let Some(actor) = death.cast.target else { return };
    *sim.work.burials_of(actor) -= 1;
    let view = sim.view();
    if view.is_alive(actor) || sim.work.awaits_burial(actor) {
        return;
    }
    let Some(def) = sim.archetype(actor).map(|def| &def.death) else { return };
    let lasts = view.corpse_lasts(actor);
    sim.work.lineage.cause = Cause::Death(actor);
    loot::drop_for_death(sim, actor, &death.frame());
    effects::end_all(sim, actor, EffectEnd::Died);
    scores::wipe(sim, actor);
    summons::dismiss(sim, actor);
    match_pet_grant(sim, actor);
    regrant(sim, actor);
    let own = Some(sim.view().credit(actor)).filter(|credit| credit.player().is_some());
    let credit = death.cast.credit.filter(|_| def.credits_killer).or(own);
    let last_deed = Moment {
        cast: Cast {
            agent: Some(actor),
            credit,
            point: sim.view().position(Some(actor)),
            means: None,
            slot: None,
            ..death.cast
        },
        ..death.clone()
    };
    def.actions.inspect(|&actions| sim.work.act(actions, last_deed));
    zones::rouse(sim, actor);
    lasts.inspect(|&ticks| let_decay(sim, actor, ticks));
}

/// Has a corpse despawned in `ticks`, unless it comes back to life.
fn let_decay(sim: &mut Sim<'_>, actor: ActorId, ticks: u32) {
    if ticks == 0 {
        return sim.work.finally(Intent::Decay(actor));
    }
    let when = sim.state.tick.after(ticks);
    sim.state.departures.push(actor, Departure { when, is_corpse: true });
    sim.wake(actor, when);
}

pub(super) fn decay(sim: &mut Sim<'_>, actor: ActorId) {
    let view = sim.view();
    if view.exists(actor) && !view.is_alive(actor) && !sim.work.awaits_burial(actor) {
        despawn(sim, actor);
    }
}

/// Gives back to the revived what comes with being alive, and then this share of their health.
pub(super) fn raise(sim: &mut Sim<'_>, actor: ActorId, share: Option<f32>) {
    let health = sim.view().health_of(actor);
    let most = |sim: &Sim<'_>| health.map(|stat| sim.view().maximum(actor, stat));
    let before = most(sim);
    sim.state.departures.retain(actor, |it| !it.is_corpse);
    innate(sim, actor, |def| !def.is_instant()).for_each(|it| apply_innate(sim, actor, it));
    if let (Some(stat), Some(share), Some(most)) = (health, share, most(sim))
        && Some(most) > before
    {
        let value = most * scathe_expr::math::min(share, 1.0);
        sim.work.first(Intent::Do(Command::SetResource { actor, stat, value, by: None }));
    }
    match_pet_grant(sim, actor);
    regrant(sim, actor);
    step::set_alarm(sim, actor);
}

/// When an actor is to be despawned.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Departure {
    pub when: Tick,
    /// Whether that is off if it comes back to life.
    is_corpse: bool,
}

pub(crate) fn despawn_at(sim: &mut Sim<'_>, actor: ActorId, when: Tick) {
    if when != Tick::NEVER {
        sim.state.departures.push(actor, Departure { when, is_corpse: false });
        sim.wake(actor, when);
    }
}

/// Takes an actor out of the world, with everything that it has given to others.
pub(crate) fn despawn(sim: &mut Sim<'_>, actor: ActorId) {
    abilities::end_all(sim, actor, |_| true, AbilityEnd::Cancelled);
    zones::close(sim, actor);
    while let Some(aura) = sim.state.auras.take(actor, |_| true) {
        sim.work.first(Intent::Do(Command::Despawn { actor: aura.zone }));
    }
    effects::end_all(sim, actor, EffectEnd::Despawned);
    summons::dismiss(sim, actor);
    summons::bequeath_side(sim, actor);
    factions::note_departure(sim, actor);
    unlink_owner(sim, actor);
    damage::clear_ledger(sim, actor);
    sim.touch(actor);
    if sim.state.placements.get(actor).is_some_and(|place| place.radius > 0.0) {
        sim.state.placed_targets.retain(|&target| target != actor);
    }
    if sim.view().is_player(actor) {
        set_player(sim, actor, None);
    }
    sim.emit(EventKind::Despawned { actor });
    sim.state.remove(actor);
}
