//! Replicas: worlds that hold views of a server's actors under its ids, and run only what can be predicted.

use super::{Column, LoadError, append, soundness};
use crate::actors::Life;
use crate::chance::{Site, mix};
use crate::world::{self, State};
use crate::{
    ActorId, ArchetypeId, Command, Credit, PlayerId, Refusal, Rules, StatDef, StatId, Tick, World,
    grants,
};

/// How much of an actor a view shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sight {
    /// What anybody who can see it may know: its kind, life and side, public stats, timers that everyone sees,
    /// presentation fields, equipment, telegraphs, and what it is as a projectile, a zone or a drop.
    Everyone,
    /// That, and the timers that only this player sees, as of a poison that they applied.
    Player(PlayerId),
    /// What its player predicts from too: all its stats, tags, effects, cooldowns and running abilities.
    Owner,
}

/// One actor as a client may know it, in parts that change apart from each other.
///
/// A part is plain bytes, which mean something only under the same rules. Most are empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ActorView(Vec<Vec<u8>>);

impl ActorView {
    /// How many parts a view has. It is at most 64.
    pub const PARTS: usize = 2 + State::REPLICATED;

    /// The bytes of a part. One past the last is empty.
    pub fn part(&self, index: usize) -> &[u8] {
        self.0.get(index).map_or(&[], Vec::as_slice)
    }

    /// Replaces a part, unless it is past the last.
    pub fn set_part(&mut self, index: usize, bytes: &[u8]) {
        self.0.get_mut(index).into_iter().for_each(|part| bytes.clone_into(part));
    }
}

impl Default for ActorView {
    fn default() -> Self {
        Self(vec![Vec::new(); Self::PARTS])
    }
}

/// The first part: an actor's archetype, life and owner, its latest grant, and whether it is a player's own.
type Identity = (ArchetypeId, Life, Option<ActorId>, u32, bool);

impl World {
    /// An empty replica.
    ///
    /// It takes input and steps as a server does, but only for abilities that say `predict`, and nothing in it
    /// hits, bites, procs, spawns or dies. Other commands are refused with [`Refusal::NotPredicted`].
    pub fn replica(rules: &Rules, prediction_seed: u64) -> Self {
        let mut world = Self::new(rules, prediction_seed);
        world.state.is_replica = true;
        world
    }

    /// A seed for replicas, which is cut so short that the world's own cannot be worked out from it.
    pub fn prediction_seed(&self) -> u64 {
        mix(self.state.seed, Site::named("prediction").0) >> 48
    }

    /// Fills `view` with what may be known of an actor. [`World::is_visible`] says who may know even that.
    ///
    /// # Errors
    /// If it is gone.
    pub fn export(
        &self,
        actor: ActorId,
        sight: Sight,
        view: &mut ActorView,
    ) -> Result<(), Refusal> {
        let (rules, state, is_owner) = (&self.rules, &self.state, sight == Sight::Owner);
        let (row, own) = (state.roster.get(actor).ok_or(Refusal::UnknownActor)?, self.view(&()));
        view.0.iter_mut().for_each(Vec::clear);
        rules.by_index(|| {
            let grants = if is_owner { row.grants } else { 0 };
            append::<Identity>(
                &(row.archetype, row.life, row.owner, grants, own.is_player(actor)),
                &mut view.0[0],
            );
            for (stat, _) in rules.all::<StatDef>().iter().filter(|(_, def)| is_owner || def.public)
            {
                let value = own.stat(actor, stat);
                (value != 0.0).then(|| append(&(stat, value), &mut view.0[1]));
            }
            for ((name, seen_by, column), part) in state.replicated().zip(&mut view.0[2..]) {
                if is_owner
                    || seen_by == Sight::Everyone
                    || (name == "stack_data" && state.drops.get(actor).is_some())
                {
                    column.write(actor.index(), part);
                } else if name == "effects" {
                    let shown = state.effects.rows(actor).iter().filter(|it| match sight {
                        Sight::Player(player) => own.shows_timer(actor, it, Credit::Player(player)),
                        _ => rules[it.effect].is_shown_to_everyone(),
                    });
                    shown.for_each(|instance| append(instance, part));
                }
            }
        });
        Ok(())
    }

    /// The players to whom [`Sight::Player`] shows more of an actor than everyone sees, once for each timer.
    pub fn privy_to(&self, actor: ActorId) -> impl Iterator<Item = PlayerId> {
        let view = self.view(&());
        let effects = if view.exists(actor) { self.state.effects.rows(actor) } else { &[] };
        let private = effects.iter().filter(|it| !self.rules[it.effect].is_shown_to_everyone());
        private.flat_map(move |instance| {
            let concerned = instance.credit.into_iter().chain([view.credit(actor)]);
            concerned
                .filter(move |&it| view.shows_timer(actor, instance, it))
                .filter_map(Credit::player)
        })
    }

    /// Makes a replica's actor what a view says, in place of any that has its index. There is no event.
    ///
    /// # Errors
    /// If this is no replica or the view is damaged, in which case the actor is forgotten.
    pub fn import(&mut self, actor: ActorId, view: &ActorView) -> Result<(), LoadError> {
        let has_room = actor.index() < self.rules.settings().actors as usize;
        (self.state.is_replica && has_room).then_some(()).ok_or(LoadError::Damaged)?;
        self.state.roster.at(actor.index() as u32).inspect(|&old| self.forget(old));
        let read = self.rules.by_index(|| read(&mut self.state, &self.rules, actor, view));
        read.inspect_err(|_| self.forget(actor))?;
        self.wake_own(actor);
        Ok(())
    }

    /// Takes an actor out of a replica. There is no event.
    pub fn forget(&mut self, actor: ActorId) {
        if self.state.is_replica && self.state.roster.get(actor).is_some() {
            self.state.avatars.retain(|&(_, avatar)| avatar != actor);
            self.state.remove(actor);
            // A replica's ids come from its server.
            self.state.roster.vacant.clear();
        }
    }

    /// Sets a replica's tick, forward or back, and runs nothing.
    pub fn set_tick(&mut self, tick: Tick) {
        if self.state.is_replica {
            self.state.tick = tick.min(soundness::LAST_TICK);
            self.state.tallies.clear();
            for index in 0..self.state.roster.extent() as u32 {
                self.state.roster.at(index).inspect(|&actor| self.wake_own(actor));
            }
        }
    }

    /// Sets the alarm of an actor that the replica knows all of. Any other stays as it was last seen.
    fn wake_own(&mut self, actor: ActorId) {
        if !self.state.held.rows(actor).is_empty() {
            let sim = &mut self.sim(&());
            sim.state.wheel.unset(actor.index());
            grants::restore_interest(sim, actor);
            world::set_alarm(sim, actor);
        }
    }
}

fn read(
    state: &mut State,
    rules: &Rules,
    actor: ActorId,
    view: &ActorView,
) -> Result<(), LoadError> {
    let (archetype, life, owner, grants, is_avatar): Identity =
        postcard::from_bytes(view.part(0)).map_err(|_| LoadError::Damaged)?;
    let mut stats = Vec::<(StatId, f32)>::new();
    stats.read(0, view.part(1))?;
    (life != Life::Gone).then_some(()).ok_or(LoadError::Damaged)?;

    let row = state.roster.install(actor, archetype, 0);
    (row.life, row.owner, row.grants) = (life, owner, grants);
    state.sheet.clear(actor);
    stats.into_iter().for_each(|(stat, value)| state.sheet.set(actor, stat, value));
    state
        .replicated_mut()
        .zip(&view.0[2..])
        .try_for_each(|(column, part)| column.read(actor.index(), part))?;
    if let Some(player) = state.players.get(actor).filter(|_| is_avatar) {
        state.avatars.retain(|&(own, _)| own != player);
        state
            .avatars
            .insert(state.avatars.partition_point(|&(own, _)| own < player), (player, actor));
    }
    soundness::is_sound_actor(state, rules, actor).then_some(()).ok_or(LoadError::Damaged)
}

impl Command {
    /// Whether a replica carries it out.
    pub(crate) fn is_predicted(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Input(_)
                | Activate(_)
                | Release { .. }
                | Cancel { .. }
                | Interrupt { .. }
                | ReportWall { .. }
        )
    }
}
