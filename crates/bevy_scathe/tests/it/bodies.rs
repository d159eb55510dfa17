//! The default host, and who writes which transform.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_scathe::prelude::*;
use bevy_time::TimeUpdateStrategy;

use crate::game::{Game, TICK, ahead, assert_near, plugin};

/// Whether a shot of the hero's takes any health from the dummy.
fn hits(game: &mut Game, hero: Entity, dummy: Entity) -> bool {
    game.frames(4);
    let before = game.health(dummy);
    game.combat(|combat| combat.activate(hero, "t:fire", None).unwrap());
    game.health(dummy) < before
}

#[test]
fn a_body_is_where_its_transform_and_those_of_its_parents_put_it() {
    let mut game = Game::new();
    let cart = game.world().spawn(Transform::from_xyz(-5.0, 0.0, 0.0)).id();
    let (hero, dummy) =
        (game.spawn("t:hero", ahead(0.0)), game.spawn("t:dummy", (ahead(0.0), ChildOf(cart))));
    assert!(!hits(&mut game, hero, dummy));
    game.edit::<Transform>(hero).rotate_y(FRAC_PI_2);
    assert!(hits(&mut game, hero, dummy));
    game.edit::<Transform>(cart).translation.z = 1.0;
    assert!(!hits(&mut game, hero, dummy));
}

#[test]
fn a_wall_stops_shots_until_it_is_moved_or_despawned() {
    let mut game = Game::new();
    let (hero, dummy) = (game.spawn("t:hero", ahead(0.0)), game.spawn("t:dummy", ahead(6.0)));
    let wall = game.world().spawn((Wall::new(Vec3::new(4.0, 6.0, 0.5)), ahead(3.0))).id();
    assert!(!hits(&mut game, hero, dummy));
    game.edit::<Transform>(wall).translation.x = 1.5;
    assert!(!hits(&mut game, hero, dummy));
    game.edit::<Transform>(wall).rotate_y(FRAC_PI_2);
    assert!(hits(&mut game, hero, dummy));
    *game.edit::<Transform>(wall) = ahead(3.0);
    assert!(!hits(&mut game, hero, dummy));
    game.world().despawn(wall);
    assert!(hits(&mut game, hero, dummy));
}

#[test]
fn without_steering_the_plugin_moves_neither_transform_nor_body_and_asks_the_game() {
    let mut game = Game::new();
    let aloft = Transform::from_xyz(0.0, 3.0, 0.0);
    let (hero, dummy) = (game.spawn("t:hero", aloft), game.spawn("t:dummy", ahead(0.0)));
    // The pose that the step saw, before the next exchange could put it right.
    let check = move |combat: Combat| {
        let pose = combat.host().pose(combat.map().actor(hero).unwrap(), 0).unwrap();
        assert_eq!(<[f32; 3]>::from(pose.position), aloft.translation.to_array());
    };
    let between = check.after(ScatheSystems::Step).before(ScatheSystems::Publish);
    game.listen::<BodyRequest>().app.add_systems(FixedUpdate, between);
    let written = game.world().entity(hero).get_ref::<Transform>().unwrap().last_changed();
    game.combat(|combat| {
        combat.activate(hero, "t:hop", None).unwrap();
        combat.hit(dummy, hero, "t:shove", 1.0).unwrap();
    });
    game.frames(10);

    assert_eq!(game.world().entity(hero).get_ref::<Transform>().unwrap().last_changed(), written);
    let asked = game.heard::<BodyRequest>();
    let dash = asked.iter().find_map(|it| match it.action {
        BodyAction::Dash { velocity, ticks: 4, .. } if it.entity == hero => Some(velocity),
        _ => None,
    });
    assert_near(dash.unwrap(), Vec3::NEG_Z * 10.0);
    assert!(asked.iter().any(|it| matches!(it.action, BodyAction::Knockback { .. })), "{asked:?}");
}

#[test]
fn a_steered_body_walks_dashes_and_stops_at_a_wall() {
    let mut game = Game::new();
    let hero = game.spawn("t:hero", Steering::default());
    game.world().spawn((Wall::new(Vec3::splat(2.0)), Transform::from_xyz(4.0, 1.0, -2.0)));
    game.combat(|combat| combat.activate(hero, "t:hop", None).unwrap());
    game.frames(10);
    assert_near(game.position(hero), Vec3::NEG_Z * 2.0);
    game.edit::<Steering>(hero).velocity = Vec3::X * 4.0;
    game.frames(30);
    assert_near(game.position(hero), Vec3::new(2.7, 0.0, -2.0));
}

#[test]
fn a_steered_body_aims_at_what_it_looks_at() {
    let mut game = Game::new();
    let hero = game.spawn("t:hero", Steering::default());
    let dummy = game.spawn("t:dummy", Transform::from_xyz(5.0, 3.0, 0.0));
    game.edit::<Steering>(hero).look_at = dummy.into();
    assert!(hits(&mut game, hero, dummy));
    assert_near(*game.get::<Transform>(hero).forward(), Vec3::X);
}

#[test]
fn writing_a_steered_transform_teleports_it_and_keeps_its_scale() {
    let mut game = Game::new();
    let hero = game.spawn("t:hero", Steering::default());
    let there = Transform::from_xyz(9.0, 0.0, 0.0).with_scale(Vec3::splat(2.0));
    *game.edit::<Transform>(hero) = there;
    game.frames(1);
    assert_eq!(*game.get::<Transform>(hero), there);
    game.edit::<Steering>(hero).velocity = Vec3::Z * 20.0;
    game.frames(2);
    assert_near(game.position(hero), Vec3::new(9.0, 0.0, 1.0));
}

#[test]
fn a_steered_child_stays_where_its_body_is() {
    let mut game = Game::new();
    let level =
        game.world().spawn(Transform::from_xyz(10.0, 0.0, 0.0).looking_to(Vec3::X, Vec3::Y)).id();
    let hero = game.spawn("t:hero", (Steering::default(), ChildOf(level)));
    game.edit::<Steering>(hero).velocity = Vec3::X * 20.0;
    game.frames(3);
    assert_near(game.position(hero), Vec3::NEG_Z * 2.0);
}

#[test]
fn a_transform_is_true_in_a_tick_and_moves_evenly_between_ticks() {
    #[derive(Resource, Default)]
    struct InTicks(Vec<f32>);

    let mut game = Game::new();
    let hero = game.spawn("t:hero", Steering::default());
    game.edit::<Steering>(hero).velocity = Vec3::X * 20.0;
    game.frames(1);
    let note =
        |hero: Single<&Transform>, mut seen: ResMut<InTicks>| seen.0.push(hero.translation.x);
    game.app.init_resource::<InTicks>().add_systems(FixedUpdate, note.in_set(ScatheSystems::Act));
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK / 4));
    for frame in 1..=12 {
        game.frames(1);
        assert_near(game.position(hero), Vec3::X * frame as f32 / 4.0);
    }
    assert_eq!(game.world().resource::<InTicks>().0, [1.0, 2.0, 3.0]);
}

#[test]
fn seen_from_above_y_is_ahead_and_z_is_left_to_the_game() {
    let mut game = Game::with(plugin().with_space(CombatSpace::top_down(32.0)));
    let hero = game.spawn("t:hero", (Steering::default(), Transform::from_xyz(0.0, 0.0, 7.0)));
    let dummy = game.spawn("t:dummy", Transform::from_xyz(0.0, 320.0, 9.0));
    game.combat(|combat| combat.activate(hero, "t:hop", None).unwrap());
    game.frames(10);
    assert_near(game.position(hero), Vec3::new(0.0, 64.0, 7.0));
    assert!(hits(&mut game, hero, dummy));

    let at = Transform::from_xyz(0.0, 200.0, 0.0);
    let wall = game.world().spawn((Wall::new(Vec3::splat(32.0)), at)).id();
    assert!(hits(&mut game, hero, dummy), "it shoots over a wall of one metre");
    game.world().entity_mut(wall).insert(Wall::new(Vec3::splat(64.0)));
    assert!(!hits(&mut game, hero, dummy));

    game.edit::<Steering>(hero).look_at = Vec3::new(-100.0, 64.0, 0.0).into();
    game.frames(2);
    assert_near(*game.get::<Transform>(hero).up(), Vec3::NEG_X);
}

#[test]
fn what_is_not_a_number_is_survived() {
    let mut game = Game::new();
    let hero = game.spawn("t:hero", Steering::default());
    let dummy = game.spawn("t:dummy", Transform::from_translation(Vec3::NAN));
    game.world().spawn(Wall::new(Vec3::NAN));
    game.edit::<Steering>(hero).velocity = Vec3::NAN;
    game.edit::<Steering>(hero).look_at = Vec3::NAN.into();
    assert!(!hits(&mut game, hero, dummy));
    *game.edit::<Transform>(dummy) = ahead(4.0);
    *game.edit::<Transform>(hero) = Transform::from_translation(Vec3::NAN);
    assert!(hits(&mut game, hero, dummy));
    assert_near(game.position(hero), Vec3::ZERO);
}

#[test]
fn a_respawn_puts_a_steered_body_in_its_new_place_at_once() {
    let mut game = Game::new();
    let hero = game.spawn("t:hero", Steering::default());
    game.combat(|combat| {
        combat.hit(None, hero, "t:cut", 100.0).unwrap();
        let (actor, at) = (combat.map().actor(hero).unwrap(), Some([30.0, 0.0, 0.0].into()));
        combat.run(bevy_scathe::scathe::Command::Respawn { actor, at }).unwrap();
    });
    game.frames(1);
    assert_near(game.position(hero), Vec3::X * 30.0);
}
