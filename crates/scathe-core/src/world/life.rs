//! Coming into the world and leaving it: spawning, owners, burial and despawning.

use serde::{Deserialize, Serialize};

use super::{ActorRecord, Attempt, Cause, EventKind, Refusal, Sim, View, record, step};
use crate::actions::Intent;
use crate::actors::MAX_OWNERS;
use crate::chance::{Site, mix};
use crate::effects::{self, EffectEnd, Manner};
use crate::formulas::{Cast, Frame, Moment};
use crate::grants::{self, GrantId, Held, Origin, Watch};
use crate::space::Placement;
use crate::tags::TagSet;
use crate::{
    AbilityEnd, ActorId, Affinity, Application, ArchetypeId, Command, FactionId, PlayerId, Pose,
    RequestKind, TagId, Tick, Vec3, abilities, damage, items, loot, procs, stats, zones,
};

/// An actor to spawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spawn {
    archetype: ArchetypeId,
    pub(super) owner: Option<ActorId>,
    player: Option<PlayerId>,
    faction: Option<FactionId>,
    pub(crate) durable: Option<u64>,
    pub(crate) lasts: Option<u32>,
    pub(crate) place: Option<Vec3>,
    tags: TagSet,
    record: Option<Box<ActorRecord>>,
}

impl Spawn {
    /// An actor that is only what its archetype says.
    pub fn new(archetype: ArchetypeId) -> Self {
        let (tags, record) = (TagSet::new(), None);
        Self {
            archetype,
            owner: None,
            player: None,
            faction: None,
            durable: None,
            lasts: None,
            place: None,
            tags,
            record,
        }
    }

    /// An actor that goes on from its record, in place of its archetype's loadout.
    pub fn from_record(record: ActorRecord) -> Self {
        Self { record: Some(Box::new(record.clone())), ..Self::new(record.archetype()) }
    }

    /// Says who owns it, and so answers for what it does.
    #[must_use]
    pub fn owned_by(self, owner: impl Into<Option<ActorId>>) -> Self {
        Self { owner: owner.into(), ..self }
    }

    /// Makes it a player's own actor, in place of any that they had.
    #[must_use]
    pub fn played_by(self, player: PlayerId) -> Self {
        Self { player: Some(player), ..self }
    }

    /// Puts it in this faction, in place of its archetype's.
    #[must_use]
    pub fn in_faction(self, faction: FactionId) -> Self {
        Self { faction: Some(faction), ..self }
    }

    /// Gives it the number that all its chance derives from, such as its place on a map.
    ///
    /// By default that comes from its archetype and from how many of those were spawned before.
    #[must_use]
    pub fn with_durable_id(self, id: u64) -> Self {
        Self { durable: Some(id), ..self }
    }

    /// Despawns it after some ticks.
    #[must_use]
    pub fn lasting(self, ticks: u32) -> Self {
        Self { lasts: Some(ticks), ..self }
    }

    /// Asks the host to give it a body here.
    #[must_use]
    pub fn at(self, point: impl Into<Vec3>) -> Self {
        Self { place: Some(point.into()), ..self }
    }

    /// Adds a context tag for its archetype's variants to read, such as a biome.
    #[must_use]
    pub fn tagged(mut self, tag: TagId) -> Self {
        self.tags.push(tag);
        self
    }

    fn check(&self, view: View<'_>) -> Result<(), Refusal> {
        view.rules.check(self.archetype)?;
        view.rules.check_all(self.faction)?;
        view.rules.check_all(self.tags.iter().copied())?;
        view.require_any(self.owner)?;
        Refusal::BadNumber.unless(self.place.is_none_or(Vec3::is_sane))?;
        self.record.as_ref().map_or(Ok(()), |record| record.check(view.rules))?;
        let variants = view.rules[self.archetype].variants.iter().map(|variant| variant.archetype);
        let would_loop =
            |it| self.owner.is_some_and(|owner| view.owner_would_loop(ActorId::NOBODY, it, owner));
        Refusal::Loop.unless(!variants.chain([self.archetype]).any(would_loop))?;
        let has_room = view.state.roster.len() < view.rules.settings().actors as usize;
        Refusal::TooMany.unless(
            has_room && self.owner.is_none_or(|owner| view.owners(owner).count() < MAX_OWNERS),
        )
    }

    /// Its archetype, or the first of that one's variants whose condition holds.
    fn variant(&self, view: View<'_>, durable: u64) -> ArchetypeId {
        let cast = Cast { source: self.owner, ..Cast::NOBODY };
        let frame = Frame {
            tags: &self.tags,
            seed: Some(mix(view.state.seed, durable)),
            ..Frame::of(cast)
        };
        let mut variants =
            view.rules[self.archetype].variants.iter().filter(|_| self.record.is_none());
        variants
            .find(|variant| variant.when.holds(&view.scope(&frame)))
            .map_or(self.archetype, |it| it.archetype)
    }
}

pub(super) fn spawn(
    sim: &mut Sim<'_>,
    spawn: &Spawn,
    placement: Option<Placement>,
) -> Result<ActorId, Refusal> {
    spawn.check(sim.view())?;
    let durable = spawn.durable.unwrap_or_else(|| next_durable(sim, spawn.archetype));
    let archetype = spawn.variant(sim.view(), durable);
    let (actor, def) = (sim.state.roster.add(archetype, durable), &sim.rules[archetype]);
    sim.state.sheet.clear(actor);
    stats::refold_all(sim, actor);
    sim.emit(EventKind::Spawned { actor, archetype, owner: spawn.owner });
    if let Some(placement) = placement {
        sim.state
            .placements
            .set(actor, Placement { radius: def.hit_radius.unwrap_or(0.0), ..placement });
        sim.state.placed_targets.extend(def.hit_radius.map(|_| actor));
    }
    if let Some(point) = spawn.place {
        let facing = spawn
            .owner
            .and_then(|owner| sim.view().pose(owner))
            .map_or(Vec3::FORWARD, |pose| pose.facing());
        sim.work
            .request(Affinity::Local, RequestKind::Place { actor, pose: Pose::new(point, facing) });
    }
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
    for effect in def.effects.iter().map(|effect| effect.0) {
        if sim.view().stacks(actor, effect) == 0 {
            let application = Application::new(actor, effect).by(actor);
            if let Err(refusal) = effects::apply(sim, &application, Manner::Plain) {
                sim.note(actor, Attempt::Effect(effect), Some(refusal.into()));
            }
        }
    }
    stats::review(sim, actor);
    stats::fill(sim, actor, spawn.record.as_ref().map_or(&[], |record| record.resources()));

    if sim
        .view()
        .health_of(actor)
        .is_some_and(|it| sim.view().stat(actor, it) <= sim.rules[it].floor())
    {
        sim.work.first(Intent::Do(Command::Kill { actor, by: None }));
    }
    def.on_spawn.inspect(|&actions| {
        sim.work.act(
            actions,
            Moment::of(Cast { agent: Some(actor), ..Cast::done_to(actor, spawn.owner) }),
        )
    });
    spawn.lasts.inspect(|&ticks| despawn_at(sim, actor, sim.state.tick.after(ticks)));
    step::set_alarm(sim, actor);
    Ok(actor)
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

fn next_durable(sim: &mut Sim<'_>, archetype: ArchetypeId) -> u64 {
    let counts = &mut sim.state.spawned;
    let at = counts.iter().position(|(own, _)| *own == archetype).unwrap_or_else(|| {
        counts.push((archetype, 0));
        counts.len() - 1
    });
    counts[at].1 = counts[at].1.wrapping_add(1);
    mix(Site::named(sim.rules.key(archetype).unwrap_or_default()).0, counts[at].1)
}

pub(super) fn set_player(sim: &mut Sim<'_>, actor: ActorId, player: Option<PlayerId>) {
    let avatars = &mut sim.state.avatars;
    avatars.retain(|&(own, avatar)| avatar != actor && Some(own) != player);
    sim.state.players.clear(actor);
    if let Some(player) = player {
        avatars.insert(avatars.partition_point(|&(own, _)| own < player), (player, actor));
        sim.state.players.set(actor, player);
    }
    sim.touch(actor);
}

pub(super) fn set_owner(
    sim: &mut Sim<'_>,
    actor: ActorId,
    owner: Option<ActorId>,
) -> Result<(), Refusal> {
    let view = sim.view();
    view.require_any(owner)?;
    if let Some(owner) = owner {
        Refusal::Loop.unless(
            view.owners(owner).all(|above| above != actor)
                && !view
                    .state
                    .roster
                    .get(actor)
                    .is_some_and(|it| view.owner_would_loop(actor, it.archetype, owner)),
        )?;
        Refusal::TooMany.unless(view.owners(owner).count() < MAX_OWNERS)?;
    }
    unlink_owner(sim, actor);
    if !sim.view().is_player(actor) {
        sim.state.players.clear(actor);
    }
    link_owner(sim, actor, owner);
    sim.touch(actor);
    Ok(())
}

fn link_owner(sim: &mut Sim<'_>, actor: ActorId, owner: Option<ActorId>) {
    sim.state.roster.get_mut(actor).into_iter().for_each(|actor| actor.owner = owner);
    let Some(owner) = owner else { return };
    if let Some(player) = sim.view().credit(owner).player().filter(|_| !sim.view().is_player(actor))
    {
        sim.state.players.set(actor, player);
    }
    if !sim.view().is_placed(actor) {
        grants::follow(sim, actor, GrantId::BIRTH, Some(owner), Watch::SOURCE);
    }
    match_pet_grant(sim, actor);
}

fn unlink_owner(sim: &mut Sim<'_>, actor: ActorId) {
    let owner = sim.view().owner(actor);
    owner.inspect(|&owner| revoke_pet_grant(sim, owner, actor));
    if !sim.view().is_placed(actor) {
        grants::unfollow(sim, actor, GrantId::BIRTH, owner, Watch::SOURCE);
    }
}

fn revoke_pet_grant(sim: &mut Sim<'_>, owner: ActorId, pet: ActorId) {
    grants::revoke_all(sim, owner, |held| {
        matches!(held.origin, Origin::Pet(_)) && held.source == Some(pet)
    });
}

/// Gives the owner of `pet` what a living pet gives, or takes it back.
fn match_pet_grant(sim: &mut Sim<'_>, pet: ActorId) {
    let view = sim.view();
    let Some((owner, row)) = view.owner(pet).zip(view.state.roster.get(pet)) else { return };
    let (origin, is_alive) = (Origin::Pet(row.archetype), view.is_alive(pet));
    if origin.grants(sim.rules).is_empty() {
        return;
    }
    revoke_pet_grant(sim, owner, pet);
    if is_alive {
        let grant = grants::issue(sim, owner);
        grants::give(sim, owner, Held::new(grant, origin, Some(pet), 1.0));
    }
}

pub(super) fn regrant(sim: &mut Sim<'_>, actor: ActorId) {
    if sim.view().exists(actor) {
        procs::match_intervals(sim, actor);
        zones::match_auras(sim, actor);
    }
}

/// Takes from the dead what they lose, unless one who heard of the death has undone it.
pub(super) fn bury(sim: &mut Sim<'_>, death: &Moment) {
    let view = sim.view();
    let Some(actor) = view.present(death.cast.target).filter(|&actor| !view.is_alive(actor)) else {
        return;
    };
    let Some(def) = sim.archetype(actor).map(|def| &def.death) else { return };
    let lasts = def
        .corpse_lasts
        .as_ref()
        .map(|lasts| lasts.ticks(&view.scope(&Frame::of(Cast::alone(actor)))));
    sim.work.lineage.cause = Cause::Death(actor);
    loot::drop_for_death(sim, actor, &death.frame());
    effects::end_all(sim, actor, EffectEnd::Died);
    match_pet_grant(sim, actor);
    regrant(sim, actor);
    let credit = death.cast.credit.filter(|_| def.credits_killer);
    let last_deed =
        Moment { cast: Cast { agent: Some(actor), credit, ..death.cast }, ..death.clone() };
    def.actions.inspect(|&actions| sim.work.act(actions, last_deed));
    match lasts {
        Some(0) => sim.work.finally(Intent::Do(Command::Despawn { actor })),
        Some(ticks) => despawn_at(sim, actor, sim.state.tick.after(ticks)),
        None => {}
    }
}

/// Gives back to the revived what comes with being alive.
pub(super) fn raise(sim: &mut Sim<'_>, actor: ActorId) {
    if sim.view().archetype(actor).is_some_and(|def| def.death.corpse_lasts.is_some()) {
        sim.state.lifetimes.clear(actor);
    }
    match_pet_grant(sim, actor);
    regrant(sim, actor);
    step::set_alarm(sim, actor);
}

/// Despawns `actor` on the tick `when`, unless it is to go sooner.
pub(crate) fn despawn_at(sim: &mut Sim<'_>, actor: ActorId, when: Tick) {
    if when < sim.state.lifetimes.get(actor).unwrap_or(Tick::NEVER) {
        sim.state.lifetimes.set(actor, when);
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
    sim.state.clear(actor);
    sim.state.roster.remove(actor);
}
