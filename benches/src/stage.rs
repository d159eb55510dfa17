//! A Scathe world with the benchmarks' pack, which every workload of ours starts from.

use scathe_core::data::Record;
use scathe_core::{ActorId, Command, Id, Rules, World};

/// A world with `count` actors of an archetype, and no events waiting.
pub(crate) fn world_of(archetype: &str, count: usize) -> (World, Vec<ActorId>) {
    let rules = Rules::load([concat!(env!("CARGO_MANIFEST_DIR"), "/pack")]);
    let mut world = World::new(&rules.unwrap_or_else(|faults| panic!("{faults}")), 1);
    let archetype = id(&world, archetype);
    let actors = (0..count).map(|_| world.spawn(archetype, &()).expect("there is room")).collect();
    world.take_events(&mut Vec::new());
    (world, actors)
}

pub(crate) fn id<T: Record>(world: &World, key: &str) -> Id<T> {
    world.rules().id(key).expect("the pack declares it")
}

pub(crate) fn set_base(world: &mut World, actor: ActorId, stat: &str, value: f32) {
    let command = Command::SetBase { actor, stat: id(world, stat), value: Some(value) };
    world.run(command, &()).expect("it is a plain stat");
}

#[inline]
pub(crate) fn read(world: &World, actor: ActorId, stat: scathe_core::StatId) -> f32 {
    world.actor(actor).and_then(|actor| actor.stat(stat)).expect("nobody leaves")
}
