//! Ticks keep to the rules' rate, whatever the game's fixed step is.

use std::time::Duration;

use bevy::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy_scathe::prelude::*;
use bevy_time::{Fixed, Time};

use crate::game::{Game, TICK, bare_app, plugin};

#[derive(Resource, Default)]
struct Acts(u64);

/// The ticks, the runs of `Act` and the fixed step after three seconds at a rate.
fn three_seconds_at(hertz: f64) -> (u64, u64, Duration) {
    let mut game = Game::new();
    game.app.insert_resource(Time::<Fixed>::from_hz(hertz)).init_resource::<Acts>();
    let act = |mut acts: ResMut<Acts>| acts.0 += 1;
    game.app.add_systems(FixedUpdate, act.in_set(ScatheSystems::Act));
    game.frames(60);
    let world = game.world();
    let tick = world.resource::<CombatClock>().tick();
    (tick.0, world.resource::<Acts>().0, world.resource::<Time<Fixed>>().timestep())
}

#[test]
fn a_shorter_fixed_step_is_left_as_it_is() {
    assert_eq!(three_seconds_at(64.0), (60, 60, Duration::from_micros(15_625)));
}

#[test]
fn a_longer_fixed_step_is_shortened_to_a_tick() {
    assert_eq!(three_seconds_at(5.0), (60, 60, TICK));
}

#[test]
fn a_system_that_needs_the_rules_is_skipped_until_they_load() {
    let mut app = bare_app();
    app.add_plugins(plugin()).init_resource::<Acts>();
    app.add_systems(First, |_: Combat, mut acts: ResMut<Acts>| acts.0 += 1);
    app.add_systems(First, |_: CombatView, mut acts: ResMut<Acts>| acts.0 += 10);
    app.update();
    assert_eq!(app.world().resource::<Acts>().0, 0);
    app.update();
    assert_eq!(app.world().resource::<Acts>().0, 11);
}

#[test]
fn no_two_systems_of_a_tick_could_run_in_either_order() {
    let mut app = bare_app();
    app.add_plugins(plugin()).edit_schedule(FixedUpdate, |schedule| {
        let ambiguity_detection = LogLevel::Error;
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection,
            ..Default::default()
        });
    });
    app.world_mut().schedule_scope(FixedUpdate, |world, schedule| {
        assert!(schedule.initialize(world).is_ok());
    });
}
