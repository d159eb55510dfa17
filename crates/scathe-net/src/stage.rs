//! The game's side of a networked fight.

use scathe_core::{ActorId, Host, Request, Vec3, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The game's bodies and how they move. The server has one, and each client has another.
///
/// A client goes back to the server's last word on its own body, and steps again through the ticks
/// since, so [`Stage::step`] runs many times in a frame and must draw and play nothing. Other
/// bodies cross as their [`Host::pose`], and need no code.
///
/// `()` is the stage of a game without space.
#[allow(unused_variables)]
pub trait Stage {
    /// What a player does with their body in one tick. The default stands still.
    ///
    /// It is sent in every tick, so keep it to a few bytes.
    type Steer: Clone + Default + Serialize + DeserializeOwned;

    /// What answers the world's questions.
    fn host(&self) -> &dyn Host;

    /// Steers a body. A client chose `steer`, so this is where its speed is held to the rules.
    fn steer(&mut self, world: &World, actor: ActorId, steer: &Self::Steer);

    /// Moves bodies, steps the world and carries out its requests, which then replace `served`.
    fn step(&mut self, world: &mut World, served: &mut Vec<Request>);

    /// On the server, appends all that a body's own player needs to predict it.
    fn export_body(&self, actor: ActorId, bytes: &mut Vec<u8>) {}

    /// On a client, makes its own body what those bytes say.
    fn import_body(&mut self, world: &World, actor: ActorId, bytes: &[u8]) {}

    /// On a client, stands another's body where the player sees it.
    fn show_body(&mut self, world: &World, actor: ActorId, at: Vec3, aim: Vec3) {}

    /// On the server, appends whatever else a client needs and did not ship with, such as walls.
    ///
    /// It is asked in every tick, and each change is sent to everybody.
    fn export_scenery(&self, bytes: &mut Vec<u8>) {}

    /// On a client, makes the scenery what those bytes say.
    fn import_scenery(&mut self, bytes: &[u8]) {}
}

impl Stage for () {
    type Steer = ();

    fn host(&self) -> &dyn Host {
        self
    }

    fn steer(&mut self, _: &World, _: ActorId, (): &()) {}

    fn step(&mut self, world: &mut World, served: &mut Vec<Request>) {
        world.step(self);
        world.take_requests(served);
    }
}
