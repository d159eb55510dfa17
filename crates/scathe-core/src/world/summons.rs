//! Owners and what they own: the links between them, caps, and ending together.

use scathe_data::Schema;

use super::{Refusal, Sim, View};
use crate::actions::Intent;
use crate::actors::{Interest, MAX_OWNERS};
use crate::formulas::{Cast, Frame, Number};
use crate::grants::{self, Follower, GrantId, Held, Origin, Watch};
use crate::{ActorId, ArchetypeId, Command};

/// How an actor that has an owner depends on that one.
#[derive(Debug, Schema)]
pub(crate) struct SummonDef {
    /// The most of its archetype that one owner has alive. `this` is the owner.
    #[schema(context = "actor", min = 0)]
    limit: Option<Number>,
    /// What one more does.
    #[schema(default = "ReplaceOldest")]
    when_full: WhenFull,
    /// Whether it is despawned when its owner dies or is despawned.
    ends_with_owner: bool,
}

/// What spawning one summon too many does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
enum WhenFull {
    /// The oldest is despawned.
    ReplaceOldest,
    /// It is refused.
    Refuse,
}

impl<'a> View<'a> {
    /// What `owner` owns, oldest first, but for most projectiles and zones.
    fn owned(&self, owner: ActorId) -> impl Iterator<Item = ActorId> + use<'a> {
        let view = *self;
        let rows =
            view.state.followers.rows(owner).iter().filter(|row| row.grant == GrantId::BIRTH);
        rows.map(|row| row.actor).filter(move |&actor| view.owner(actor) == Some(owner))
    }

    pub(crate) fn summons(
        &self,
        owner: ActorId,
        archetype: ArchetypeId,
    ) -> impl Iterator<Item = ActorId> + use<'a> {
        let view = *self;
        let is_one = move |&it: &ActorId| {
            view.is_alive(it)
                && view.state.roster.get(it).is_some_and(|it| it.archetype == archetype)
        };
        self.owned(owner).filter(is_one)
    }

    /// How many of its summons `owner` must lose to have one more.
    fn summons_to_replace(&self, owner: ActorId, archetype: ArchetypeId) -> Result<usize, Refusal> {
        let Some(SummonDef { limit: Some(limit), when_full, .. }) = &self.rules[archetype].summon
        else {
            return Ok(0);
        };
        let limit = limit.value(&self.scope(&Frame::of(Cast::alone(owner)))) as usize;
        let excess = (self.summons(owner, archetype).count() + 1).saturating_sub(limit);
        Refusal::TooMany
            .unless(limit > 0 && (excess == 0 || *when_full == WhenFull::ReplaceOldest))?;
        Ok(excess)
    }

    pub(crate) fn ends_with_owner(&self, archetype: ArchetypeId) -> bool {
        self.rules[archetype].summon.as_ref().is_some_and(|it| it.ends_with_owner)
    }

    fn is_following(&self, actor: ActorId, owner: ActorId) -> bool {
        self.state.followers.rows(owner).contains(&Follower { actor, grant: GrantId::BIRTH })
    }
}

/// Runs `add`, which makes one more living `archetype` of `owner`'s, within the cap on those.
pub(super) fn within_cap<T>(
    sim: &mut Sim<'_>,
    owner: Option<ActorId>,
    archetype: ArchetypeId,
    add: impl FnOnce(&mut Sim<'_>) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let oldest = crowded_out(sim.view(), owner, archetype)?;
    let added = add(sim)?;
    replace(sim, &oldest);
    Ok(added)
}

/// The same for what may bring back one who is dead.
pub(super) fn raise_within_cap<T>(
    sim: &mut Sim<'_>,
    actor: ActorId,
    raise: impl FnOnce(&mut Sim<'_>) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let view = sim.view();
    let archetype = view.state.roster.get(actor).ok_or(Refusal::UnknownActor)?.archetype;
    let oldest = crowded_out(view, view.owner(actor).filter(|_| !view.is_alive(actor)), archetype)?;
    let answer = raise(sim)?;
    if sim.view().is_alive(actor) {
        replace(sim, &oldest);
    }
    Ok(answer)
}

/// The summons that `owner` must lose to have one more living `archetype`, if it may.
fn crowded_out(
    view: View<'_>,
    owner: Option<ActorId>,
    archetype: ArchetypeId,
) -> Result<smallvec::SmallVec<[ActorId; 4]>, Refusal> {
    let Some(owner) = owner else { return Ok(smallvec::SmallVec::new()) };
    Refusal::Dead.unless(view.is_alive(owner) || !view.ends_with_owner(archetype))?;
    Ok(view.summons(owner, archetype).take(view.summons_to_replace(owner, archetype)?).collect())
}

fn replace(sim: &mut Sim<'_>, oldest: &[ActorId]) {
    oldest.iter().for_each(|&actor| sim.work.first(Intent::Do(Command::Despawn { actor })));
}

/// Keeps what `owner` owns on its side once it is gone.
pub(super) fn bequeath_side(sim: &mut Sim<'_>, owner: ActorId) {
    let view = sim.view();
    let (faction, player) = (view.faction(owner), view.credit(owner).player());
    for actor in view.owned(owner).collect::<smallvec::SmallVec<[_; 8]>>() {
        faction.inspect(|_| sim.state.factions.set(actor, faction));
        if !sim.view().is_player(actor) {
            sim.state.players.clear(actor);
            player.inspect(|&player| sim.state.players.set(actor, player));
        }
    }
}

/// Asks for the despawn of what ends with `owner`.
pub(super) fn dismiss(sim: &mut Sim<'_>, owner: ActorId) {
    let (view, work) = sim.split();
    let ends = |&it: &ActorId| {
        view.state.roster.get(it).is_some_and(|it| view.ends_with_owner(it.archetype))
    };
    view.owned(owner)
        .filter(ends)
        .for_each(|actor| work.then(Intent::Do(Command::Despawn { actor })));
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
    let archetype = view.state.roster.get(actor).ok_or(Refusal::UnknownActor)?.archetype;
    let gainer = owner.filter(|_| view.is_alive(actor) && view.owner(actor) != owner);
    within_cap(sim, gainer, archetype, |sim| {
        unlink_owner(sim, actor);
        if !sim.view().is_player(actor) {
            sim.state.players.clear(actor);
        }
        link_owner(sim, actor, owner);
        sim.touch(actor);
        Ok(())
    })
}

pub(super) fn link_owner(sim: &mut Sim<'_>, actor: ActorId, owner: Option<ActorId>) {
    sim.state.roster.get_mut(actor).into_iter().for_each(|actor| actor.owner = owner);
    let Some(owner) = owner else { return };
    if let Some(player) = sim.view().credit(owner).player().filter(|_| !sim.view().is_player(actor))
    {
        sim.state.players.set(actor, player);
    }
    let view = sim.view();
    let is_summon = view.archetype(actor).is_some_and(|def| def.summon.is_some());
    if is_summon || !view.is_placed(actor) || view.interest(actor).has(Interest::WATCHES) {
        follow_owner(sim, actor);
    }
    match_pet_grant(sim, actor);
}

/// Most projectiles and zones keep nothing up to date, and so follow their owner only once they do.
pub(super) fn follow_owner(sim: &mut Sim<'_>, actor: ActorId) {
    let owner = sim.view().owner(actor).filter(|&owner| !sim.view().is_following(actor, owner));
    grants::follow(sim, actor, GrantId::BIRTH, owner, Watch::SOURCE);
}

pub(super) fn unlink_owner(sim: &mut Sim<'_>, actor: ActorId) {
    let owner = sim.view().owner(actor);
    owner.inspect(|&owner| revoke_pet_grant(sim, owner, actor));
    let followed = owner.filter(|&owner| sim.view().is_following(actor, owner));
    grants::unfollow(sim, actor, GrantId::BIRTH, followed, Watch::SOURCE);
}

fn revoke_pet_grant(sim: &mut Sim<'_>, owner: ActorId, pet: ActorId) {
    grants::revoke_all(sim, owner, |held| {
        matches!(held.origin, Origin::Pet(_)) && held.source == Some(pet)
    });
}

/// Gives the owner of `pet` what a living pet gives, or takes it back.
pub(crate) fn match_pet_grant(sim: &mut Sim<'_>, pet: ActorId) {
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
