//! On a random actor: add a modifier to a stat that has three, read a stat derived from it, remove
//! the modifier and read again. Times are for all four steps.
//!
//! The stat is `strength`, every modifier is flat, and `power` is `5 + strength / 2`.

use std::hint::black_box;

use bevy::ecs::system::SystemState;
use bevy::prelude::{App, Entity};
use bevy_gauge::attribute_id::Interner;
use bevy_gauge::prelude::{Attributes, AttributesMut, AttributesPlugin, Modifier};
use fastrand::Rng;
use harness::{Contender, Contest};
use scathe_core::ModOp;

use super::{ACTORS, Measured};
use crate::stage::{id, read, set_base, world_of};

const CHANGES: usize = 50_000;

pub(super) fn measure() -> Measured {
    let inputs = Inputs::new();
    Contest::new(CHANGES, floor(&inputs)).ours(ours(&inputs)).peer(peer(&inputs)).run()
}

/// Every number is whole, so that the order of a sum cannot show in the results.
struct Inputs {
    actors: Vec<Strength>,
    changes: Vec<Change>,
}

struct Strength {
    base: f32,
    modifiers: [f32; 3],
}

#[derive(Clone, Copy)]
struct Change {
    actor: usize,
    bonus: f32,
}

impl Inputs {
    fn new() -> Self {
        let mut rng = Rng::with_seed(2);
        let mut whole = || f32::from(rng.u8(1..=20));
        let actor = |_| Strength { base: whole(), modifiers: [whole(), whole(), whole()] };
        let actors = (0..ACTORS).map(actor).collect();
        let change = |_| Change { actor: rng.usize(..ACTORS), bonus: rng.u8(1..=20).into() };
        Self { actors, changes: (0..CHANGES).map(change).collect() }
    }
}

/// `round` makes every change, and pushes the power read with the modifier and without it.
fn reading<'a>(mut round: impl FnMut(&mut Vec<[f32; 2]>) + 'a) -> Contender<'a> {
    Contender::new(
        Vec::new(),
        move |powers| round(powers),
        |powers| powers.drain(..).flatten().map(f64::from).collect(),
    )
}

fn floor(inputs: &Inputs) -> Contender<'_> {
    struct Actor {
        base: f32,
        modifiers: [f32; 4],
        count: usize,
    }

    impl Actor {
        fn power(&self) -> f32 {
            5.0 + (self.base + self.modifiers[..self.count].iter().sum::<f32>()) / 2.0
        }
    }

    let spawn = |&Strength { base, modifiers: [a, b, c] }: &Strength| Actor {
        base,
        modifiers: [a, b, c, 0.0],
        count: 3,
    };
    let mut actors: Vec<_> = inputs.actors.iter().map(spawn).collect();
    reading(move |powers| {
        for &Change { actor, bonus } in &inputs.changes {
            // Without `black_box`, the optimiser would cancel the addition against the removal.
            let actor = &mut actors[actor];
            actor.modifiers[actor.count] = bonus;
            actor.count += 1;
            let with = black_box(&mut *actor).power();
            actor.count -= 1;
            powers.push([with, actor.power()]);
        }
    })
}

/// The pack calls the stat `might`, since other workloads have a `strength` that nothing derives from.
fn ours(inputs: &Inputs) -> Contender<'_> {
    let (mut world, actors) = world_of("bench:bystander", ACTORS);
    let (might, power) = (id(&world, "bench:might"), id(&world, "bench:power"));
    for (&actor, strength) in actors.iter().zip(&inputs.actors) {
        set_base(&mut world, actor, "bench:might", strength.base);
        for bonus in strength.modifiers {
            world.add_modifier(actor, might, ModOp::Flat, bonus, &()).expect("it is finite");
        }
    }
    reading(move |powers| {
        for &Change { actor, bonus } in &inputs.changes {
            let actor = actors[actor];
            let grant =
                world.add_modifier(actor, might, ModOp::Flat, bonus, &()).expect("it is finite");
            let with = read(&world, actor, power);
            world.revoke(actor, grant, &()).expect("it was just granted");
            powers.push([with, read(&world, actor, power)]);
        }
    })
}

/// `bevy_gauge` runs with no schedule, borrows its system parameter once a round, and reads the
/// cached value by id. It has no way to add or remove a modifier but by the attribute's name.
fn peer(inputs: &Inputs) -> Contender<'_> {
    let mut app = App::new();
    app.add_plugins(AttributesPlugin);
    let mut world = std::mem::take(app.world_mut());
    let entities: Vec<Entity> = world.spawn_batch(vec![Attributes::new(); ACTORS]).collect();
    let mut state = SystemState::<AttributesMut>::new(&mut world);

    let mut attributes = state.get_mut(&mut world).expect("the plugin added its resources");
    for (&entity, strength) in entities.iter().zip(&inputs.actors) {
        attributes.flat_attribute(entity, "strength", strength.base);
        for bonus in strength.modifiers {
            attributes.add_modifier(entity, "strength", bonus);
        }
        attributes.add_expr_modifier(entity, "power", "5 + strength / 2").expect("it compiles");
    }

    let power = Interner::global().get_or_intern("power");
    let read = move |attributes: &AttributesMut, entity| {
        attributes.get_attributes(entity).expect("every actor has attributes").get(power)
    };
    reading(move |powers| {
        let mut attributes = state.get_mut(&mut world).expect("the plugin added its resources");
        for &Change { actor, bonus } in &inputs.changes {
            let entity = entities[actor];
            attributes.add_modifier(entity, "strength", bonus);
            let with = read(&attributes, entity);
            attributes.remove_modifier(entity, "strength", &Modifier::Flat(bonus));
            powers.push([with, read(&attributes, entity)]);
        }
    })
}
