//! Bringing actors into a run, and finding them by name.

use scathe_core::*;

use super::{Run, Stop};
use crate::journal::What;
use crate::scenario::{Actor, ActorDef, NameDef, Place};

impl<'s> Run<'s> {
    pub(super) fn set_stage(&mut self) -> Result<(), Stop> {
        let def = &self.scenario.def;
        def.walls.iter().try_for_each(|wall| self.add_wall(wall))?;
        for actor in &def.actors {
            self.step = actor.span.as_ref().unwrap_or(self.step);
            let spawned = self.spawn(actor)?;
            spawned.map_err(|reason| self.cannot(format!("it cannot be spawned: {reason}")))?;
        }
        Ok(())
    }

    pub(super) fn spawn(&mut self, def: &'s ActorDef) -> Result<Result<(), Refusal>, Stop> {
        let facing = match def.faces {
            Some(place) => (self.point_or_start(place)? - def.at).flat().normalized(),
            None => None,
        };
        let mut spawn = Spawn::new(def.archetype).owned_by(self.optional(def.owner)?);
        spawn = def.context_tags.iter().copied().fold(spawn, Spawn::tagged);
        spawn = def.player.map(PlayerId).into_iter().fold(spawn, Spawn::played_by);
        spawn = def.faction.into_iter().fold(spawn, Spawn::in_faction);
        spawn = def.level.into_iter().fold(spawn, Spawn::at_level);
        spawn = def.stats.iter().fold(spawn, |spawn, &(stat, value)| spawn.with_stat(stat, value));
        spawn = def.durable_id.into_iter().fold(spawn, Spawn::with_durable_id);
        spawn = def.lasts.iter().fold(spawn, |spawn, ticks| spawn.lasting(ticks.0));
        let actor = match self.world.spawn_with(spawn, &self.arena) {
            Ok(actor) => actor,
            Err(reason) => return Ok(Err(reason)),
        };
        def.player.inspect(|&player| self.cast.add_player(PlayerId(player)));
        self.gaits.insert(actor, Some(def.gait()));
        self.bring_on(actor, def.name, def.at, facing.unwrap_or(Vec3::FORWARD))?;

        let start = self.journal.len();
        let dressed = self.dress(actor, def);
        self.settle();
        if !def.tags.is_empty() {
            self.tell(|watcher, run| watcher.reconsider(run, actor));
        }
        // Where its resources start is no change to them.
        let kept = self.journal.split_off(start).into_iter();
        self.journal.extend(kept.filter(|entry| {
            let is_change = matches!(entry.what, What::Event(EventKind::ResourceChanged { .. }));
            !is_change || entry.cause != Cause::Command
        }));
        Ok(dressed)
    }

    fn bring_on(&mut self, actor: ActorId, name: Actor, at: Vec3, to: Vec3) -> Result<(), Stop> {
        self.cast.name(actor, name, &self.scenario.names.actors[name.0]);
        // What it does as it is spawned may be the end of it.
        if self.world.actor(actor).is_ok() {
            self.arena.add_body(&self.world, actor, at, to).map_err(|error| self.cannot(error))?;
        }
        self.settle();
        Ok(())
    }

    /// Gives a new actor its tags and any bonus. A resource that was full stays full.
    fn dress(&mut self, actor: ActorId, def: &ActorDef) -> Result<(), Refusal> {
        let has_any = !def.tags.is_empty() || def.bonus.is_some();
        let Some(before) = self.world.actor(actor).ok().filter(|_| has_any) else { return Ok(()) };
        let stats = self.rules().declared::<StatDef>().map(|(stat, _)| stat);
        let full: Vec<_> = stats
            .filter(|&stat| before.maximum(stat).is_ok_and(|most| before.stat(stat) == Ok(most)))
            .filter(|stat| def.stats.get(stat).is_none())
            .collect();

        for &tag in &def.tags {
            self.world.run(Command::GrantTag { actor, tag }, &self.arena)?;
        }
        if let Some((stat, value)) = def.bonus {
            self.world.add_modifier(actor, stat, ModOp::Flat, value, &self.arena)?;
        }
        for stat in full {
            let after = self.world.actor(actor)?;
            let value = after.maximum(stat)?;
            if after.stat(stat)? != value {
                self.world
                    .run(Command::SetResource { actor, stat, value, by: None }, &self.arena)?;
            }
        }
        Ok(())
    }

    /// Sends an actor away and back through its record, as between two worlds.
    pub(super) fn transfer(&mut self, name: Actor) -> Result<Result<(), Refusal>, Stop> {
        let old = self.named(name)?;
        let Ok(actor) = self.world.actor(old) else { return Ok(Err(Refusal::UnknownActor)) };
        let pose = self.pose(name)?;
        let mut spawn = Spawn::from_record(actor.record()).owned_by(actor.owner());
        spawn = actor.player().into_iter().fold(spawn, Spawn::played_by);
        let gone = self.world.despawn(old, &self.arena);
        self.settle();
        let new = match gone.and_then(|()| self.world.spawn_with(spawn, &self.arena)) {
            Ok(new) => new,
            Err(reason) => return Ok(Err(reason)),
        };
        // A record leaves out what the game has added, and so what a study has.
        let def = self.scenario.def.opening(name);
        if let Some((stat, value)) = def.and_then(|def| def.bonus) {
            let added = self.world.add_modifier(new, stat, ModOp::Flat, value, &self.arena);
            added.map_err(|error| self.cannot(error))?;
        }
        self.gaits.remove(&old).map(|gait| self.gaits.insert(new, gait));
        self.bring_on(new, name, pose.position, pose.facing()).map(Ok)
    }

    pub(super) fn name_newest(&mut self, def: &NameDef) -> Result<(), Stop> {
        let owner = self.optional(def.owner)?;
        let fits = |actor: &ActorRef<'_>| {
            def.archetype.is_none_or(|archetype| actor.archetype() == archetype)
                && owner.is_none_or(|owner| actor.owner() == Some(owner))
                && def.zone.is_none_or(|zone| actor.as_zone().is_some_and(|it| it.zone == zone))
                && def
                    .item
                    .is_none_or(|it| actor.as_drop().is_some_and(|own| own.stack.item() == it))
                && def.projectile.is_none_or(|is| actor.projectile_velocity().is_some() == is)
        };
        let newest = self.cast.unnamed().filter_map(|it| self.world.actor(it).ok()).find(fits);
        let actor = newest.ok_or_else(|| self.cannot("no unnamed actor fits"))?.id();
        self.cast.name(actor, def.name, &self.scenario.names.actors[def.name.0]);
        Ok(())
    }

    pub(super) fn named(&self, name: Actor) -> Result<ActorId, Stop> {
        let text = &self.scenario.names.actors[name.0];
        self.cast.actor(name).ok_or_else(|| self.cannot(format!("nobody is called `{text}` yet")))
    }

    pub(super) fn optional(&self, name: Option<Actor>) -> Result<Option<ActorId>, Stop> {
        name.map(|name| self.named(name)).transpose()
    }

    /// Where an actor is, whether the arena moves it or the world does.
    pub(super) fn pose(&self, name: Actor) -> Result<Pose, Stop> {
        let (actor, text) = (self.named(name)?, &self.scenario.names.actors[name.0]);
        let pose =
            self.world.actor(actor).ok().and_then(|it| it.pose().or(self.arena.pose(actor, 0)));
        pose.ok_or_else(|| self.cannot(format!("`{text}` is gone, so it has no position")))
    }

    pub(super) fn point(&self, place: Place) -> Result<Vec3, Stop> {
        match place {
            Place::Point(point) => Ok(point),
            Place::Of(name) => Ok(self.pose(name)?.position),
        }
    }

    pub(super) fn optional_point(&self, place: Option<Place>) -> Result<Option<Vec3>, Stop> {
        place.map(|place| self.point(place)).transpose()
    }

    /// As [`Run::point`], but an opening actor that is still to come is where it will start.
    fn point_or_start(&self, place: Place) -> Result<Vec3, Stop> {
        let to_come = match place {
            Place::Of(name) if self.cast.actor(name).is_none() => self.scenario.def.opening(name),
            _ => None,
        };
        to_come.map_or_else(|| self.point(place), |def| Ok(def.at))
    }
}
