//! Steps on the arena.

use scathe_arena::WallId;
use scathe_core::{ActorId, Permit, PlayerId, Vec3};

use super::{Run, Stop};
use crate::scenario::{Actor, PermitDef, Place, Staging, Wall, WallDef};

impl Run<'_> {
    pub(super) fn stage(&mut self, staging: &Staging) -> Result<(), Stop> {
        let done = match *staging {
            Staging::Walk { actor, velocity } => {
                let actor = self.take_over(actor)?;
                self.arena.walk(actor, velocity)
            }
            Staging::Aim { actor, at } => {
                let point = match at {
                    Place::Point(point) => point,
                    Place::Of(other) => self.pose(other)?.centre(),
                };
                let (direction, actor) = (point - self.pose(actor)?.eye, self.take_over(actor)?);
                self.arena.aim(actor, direction)
            }
            Staging::Teleport { actor, to } => {
                self.arena.teleport(self.named(actor)?, self.point(to)?)
            }
            Staging::Play { actor, ref play } => self.arena.play(self.named(actor)?, play),
            Staging::AddWall(ref wall) => return self.add_wall(wall),
            Staging::MoveWall { wall, velocity } => {
                self.arena.move_wall(self.wall(wall)?, velocity);
                Ok(())
            }
            Staging::RemoveWall { wall } => {
                self.arena.remove_wall(self.wall(wall)?);
                self.walls[wall.0] = None;
                Ok(())
            }
            Staging::SetFact { actor, fact, value } => {
                self.arena.set_fact(self.named(actor)?, fact, value);
                Ok(())
            }
            Staging::SetParty { player, party } => {
                self.arena.set_party(PlayerId(player), party);
                if let Some(actor) = self.world.actor_of(PlayerId(player)) {
                    self.tell(|watcher, run| watcher.reconsider(run, actor));
                }
                Ok(())
            }
            Staging::Forbid(permit) | Staging::Allow(permit) => {
                self.arena.set_permit(self.permit(permit)?, matches!(staging, Staging::Allow(_)));
                Ok(())
            }
        };
        done.map_err(|error| self.cannot(error))
    }

    /// Stops a fighter from moving by itself.
    fn take_over(&mut self, name: Actor) -> Result<ActorId, Stop> {
        let actor = self.named(name)?;
        if !matches!(self.gaits.insert(actor, None), Some(None)) {
            self.arena.walk(actor, Vec3::ZERO).map_err(|error| self.cannot(error))?;
        }
        Ok(actor)
    }

    pub(super) fn add_wall(&mut self, def: &WallDef) -> Result<(), Stop> {
        let wall = self.arena.add_wall(def.min, def.max).map_err(|error| self.cannot(error))?;
        def.name.inspect(|name| self.walls[name.0] = Some(wall));
        Ok(())
    }

    fn wall(&self, name: Wall) -> Result<WallId, Stop> {
        self.walls[name.0].ok_or_else(|| self.cannot("this wall is not there"))
    }

    fn permit(&self, def: PermitDef) -> Result<Permit, Stop> {
        Ok(match def {
            PermitDef::Place { actor } => Permit::Place { actor: self.named(actor)? },
            PermitDef::Protection { actor, other } => {
                Permit::Protection { actor: self.named(actor)?, other: self.named(other)? }
            }
            PermitDef::Guard { actor, proc } => Permit::Guard { actor: self.named(actor)?, proc },
        })
    }
}
