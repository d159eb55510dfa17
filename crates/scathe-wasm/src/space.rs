//! Bodies and walls.

use scathe_arena::{Arena, WallId};
use scathe_core::Vec3;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::command::SpawnCommand;
use crate::json::{self, Result};
use crate::world::refused;
use crate::{World, ts};

/// Where a body starts.
#[derive(Default, Deserialize)]
struct Entrance {
    /// Its feet. The origin if left out.
    at: Option<Vec3>,
    /// Along +z if left out.
    facing: Option<Vec3>,
}

/// A solid box.
#[derive(Serialize)]
struct Wall {
    id: WallId,
    min: Vec3,
    max: Vec3,
}

pub(crate) fn walls(arena: &Arena) -> Result<ts::Walls> {
    json::write(&arena.walls().map(|(id, min, max)| Wall { id, min, max }).collect::<Vec<_>>())
}

#[wasm_bindgen]
impl World {
    /// Spawns an actor, and gives it the body of its archetype's rig.
    ///
    /// @throws If it is refused, or would be outside the arena. The world is then as it was.
    pub fn spawn(&mut self, spawn: &ts::Spawn, at: Option<ts::Entrance>) -> Result<ts::ActorId> {
        let spawn = self.read::<SpawnCommand>(spawn)?.build();
        let Entrance { at, facing } = at.map(|it| json::read(&it)).transpose()?.unwrap_or_default();
        let (at, extent) = (at.unwrap_or(Vec3::ZERO), scathe_arena::EXTENT);
        if at.y < 0.0 || [at.x, at.y, at.z].iter().any(|it| it.abs() > extent) {
            return Err(json::error(scathe_arena::ArenaError::OutOfBounds));
        }
        let actor = self.world.spawn_with(spawn, &self.arena).map_err(refused)?;
        // What it does as it is spawned may be the end of it.
        if self.world.actor(actor).is_ok_and(|it| !it.is_placed()) {
            let facing = facing.unwrap_or(Vec3::FORWARD);
            self.arena.add_body(&self.world, actor, at, facing).map_err(json::error)?;
        }
        self.arena.serve(&mut self.world);
        json::write(&actor)
    }

    /// Adds a solid box between two corners.
    #[wasm_bindgen(js_name = addWall)]
    pub fn add_wall(&mut self, min: &ts::Point, max: &ts::Point) -> Result<ts::WallId> {
        json::write(&self.arena.add_wall(json::read(min)?, json::read(max)?).map_err(json::error)?)
    }

    /// Every wall.
    pub fn walls(&self) -> Result<ts::Walls> {
        walls(&self.arena)
    }

    /// Takes a wall away, if it is still there.
    #[wasm_bindgen(js_name = removeWall)]
    pub fn remove_wall(&mut self, wall: &ts::WallId) -> Result<()> {
        json::read(wall).map(|wall| self.arena.remove_wall(wall))
    }

    /// Has a body walk at a level velocity, in m/s, until this is changed.
    pub fn walk(&mut self, actor: &ts::ActorId, velocity: &ts::Point) -> Result<()> {
        self.arena.walk(json::read(actor)?, json::read(velocity)?).map_err(json::error)
    }

    /// Has a body look in a direction at once.
    pub fn aim(&mut self, actor: &ts::ActorId, direction: &ts::Point) -> Result<()> {
        self.arena.aim(json::read(actor)?, json::read(direction)?).map_err(json::error)
    }

    /// Puts a body somewhere, with no momentum.
    pub fn teleport(&mut self, actor: &ts::ActorId, to: &ts::Point) -> Result<()> {
        self.arena.teleport(json::read(actor)?, json::read(to)?).map_err(json::error)
    }

    /// Sets something that only the game knows about an actor, or with `null` forgets it.
    #[wasm_bindgen(js_name = setFact)]
    pub fn set_fact(&mut self, actor: &ts::ActorId, fact: &str, value: Option<f32>) -> Result<()> {
        let fact = self.world.rules().id(fact).map_err(json::misuse)?;
        if value.is_some_and(|it| !it.is_finite()) {
            return Err(json::misuse("a fact must be a finite number, or `null` to forget it"));
        }
        json::read(actor).map(|actor| self.arena.set_fact(actor, fact, value))
    }

    /// Puts a player in a party, by any number that its members share, or with `null` in none.
    #[wasm_bindgen(js_name = setParty)]
    pub fn set_party(&mut self, player: &ts::Player, party: &ts::Party) -> Result<()> {
        self.arena.set_party(json::read(player)?, json::read(party)?);
        Ok(())
    }
}
