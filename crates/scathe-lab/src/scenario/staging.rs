//! Steps that change the arena, and what it answers as a host.

use scathe_core::{FactId, ProcId, Vec3};
use scathe_data::{Decoder, Node, Schema};

use super::{Actor, Place, Wall};

/// A step on the arena.
#[derive(Debug, Schema)]
pub(crate) enum Staging {
    /// Sets an actor walking, in metres a second, until the next `Walk`.
    Walk { actor: Actor, velocity: Vec3 },
    /// Turns an actor's eye to a point, or to another's middle.
    Aim { actor: Actor, at: Place },
    /// Moves an actor at once.
    Teleport { actor: Actor, to: Place },
    /// Plays an animation of an actor's rig.
    Play { actor: Actor, play: String },
    /// Adds a wall.
    AddWall(WallDef),
    /// Sets a wall moving, in metres a second.
    MoveWall { wall: Wall, velocity: Vec3 },
    /// Removes a wall.
    RemoveWall { wall: Wall },
    /// Sets what the host answers about an actor. With no value, it has no answer.
    SetFact { actor: Actor, fact: FactId, value: Option<f32> },
    /// Puts a player in a party, or in none.
    SetParty { player: u64, party: Option<u64> },
    /// Shuts a gate that the host keeps.
    Forbid(PermitDef),
    /// Opens it again.
    Allow(PermitDef),
}

/// A box that stops bodies, traces and sight.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub(crate) struct WallDef {
    /// Its least corner.
    pub min: Vec3,
    /// Its greatest corner.
    pub max: Vec3,
    /// What steps call it.
    pub name: Option<Wall>,
}

impl WallDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        let size = self.max - self.min;
        if [size.x, size.y, size.z].iter().any(|&side| side <= 0.0) {
            let help = "make `max` greater than `min` in x, y and z";
            cx.invalid(node, "this wall has no inside", help);
        }
    }
}

/// A gate that the host keeps for procs.
#[derive(Clone, Copy, Debug, Schema)]
pub(crate) enum PermitDef {
    /// Whether procs work where the actor is.
    Place { actor: Actor },
    /// Whether the other is open to the actor's procs.
    Protection { actor: Actor, other: Actor },
    /// The last word on one proc.
    Guard { actor: Actor, proc: ProcId },
}
