//! The arena as a system parameter.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use scathe::{
    ActorId, ArchetypeId, Area, Contact, FactId, Host, Permit, PlayerId, Pose, Ray, Vec3,
};

use super::Bodies;

/// The default host. Each actor with a `Transform` has the body that its rig in `data/rigs/`
/// describes, and each [`Wall`](crate::Wall) is a box.
#[derive(SystemParam)]
pub struct ArenaHost<'w> {
    bodies: Res<'w, Bodies>,
}

macro_rules! ask_the_arena {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $answer:ty)?;)*) => {$(
        fn $name(&self, $($argument: $type),*) $(-> $answer)? {
            self.bodies.arena.$name($($argument),*)
        }
    )*};
}

// A question that is added to `Host` has a default, which must not stand in for the arena's answer.
#[warn(clippy::missing_trait_methods)]
impl Host for ArenaHost<'_> {
    ask_the_arena! {
        fn pose(actor: ActorId, rewind: u32) -> Option<Pose>;
        fn overlap(area: &Area, rewind: u32, found: &mut Vec<Contact>);
        fn trace(ray: &Ray, rewind: u32, found: &mut Vec<Contact>) -> Option<f32>;
        fn sweep_blade(actor: ActorId, rewind: u32, found: &mut Vec<Contact>);
        fn room(archetype: ArchetypeId, near: Vec3) -> Option<Vec3>;
        fn line_of_sight(from: Vec3, to: Vec3) -> bool;
        fn exposure(from: Vec3, actor: ActorId) -> f32;
        fn window_open(actor: ActorId, window: &str) -> bool;
        fn is_playing(actor: ActorId, play: &str) -> bool;
        fn fact(actor: ActorId, fact: FactId) -> Option<f32>;
        fn party(player: PlayerId) -> Option<u64>;
        fn permits(permit: Permit) -> bool;
    }
}
