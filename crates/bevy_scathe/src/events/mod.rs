//! What happened. Each of these is both triggered for observers and written as a message.
//!
//! Observers hear of events in the order that they happened, with mirrors up to date and while every
//! entity that is named still exists. By the time that a message is read, one may be gone.

mod announce;
mod happenings;
mod requests;

pub(crate) use announce::announce;
pub use happenings::*;
pub use requests::{BodyAction, BodyRequest, GameRequest, PayloadRequest};

use bevy_app::App;
use bevy_ecs::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<RulesLoaded>()
        .add_message::<RulesRejected>()
        .add_message::<SpawnRefused>()
        .add_message::<PressRefused>()
        .add_message::<ActorSpawned>()
        .add_message::<ActorDespawned>()
        .add_message::<ActorDied>()
        .add_message::<ActorRevived>()
        .add_message::<HitLanded>()
        .add_message::<HealLanded>()
        .add_message::<EffectApplied>()
        .add_message::<EffectEnded>()
        .add_message::<AbilityStarted>()
        .add_message::<AbilityEnded>()
        .add_message::<LineTraced>()
        .add_message::<CuePlayed>()
        .add_message::<RawEvent>()
        .add_message::<BodyRequest>()
        .add_message::<GameRequest>()
        .add_message::<PayloadRequest>();
}

/// Something that goes out both ways.
pub(crate) trait Told: Message + Clone + for<'a> Event<Trigger<'a>: Default> {}

impl<E: Message + Clone + for<'a> Event<Trigger<'a>: Default>> Told for E {}

pub(crate) fn tell(world: &mut World, event: impl Told) {
    world.write_message(event.clone());
    world.trigger(event);
    world.flush();
}

/// [`tell`], for a system that has only `Commands`.
pub(crate) fn telling(event: impl Told) -> impl FnOnce(&mut World) + Send + 'static {
    move |world| tell(world, event)
}
