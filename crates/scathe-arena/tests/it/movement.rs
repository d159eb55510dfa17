use scathe_arena::{ArenaError, EXTENT};
use scathe_core::*;

use crate::yard::*;

fn alone() -> (Yard, ActorId) {
    let mut yard = Yard::new();
    let actor = yard.add("plain", Vec3::ZERO);
    (yard, actor)
}

#[test]
fn a_walk_is_level_and_lasts_until_it_is_changed() {
    let (mut yard, actor) = alone();
    yard.arena.walk(actor, v(3, 9, 4)).unwrap();
    yard.wait(20);
    assert_eq!(yard.arena.velocity(actor), Some(v(3, 0, 4)));
    yard.arena.walk(actor, Vec3::ZERO).unwrap();
    yard.wait(20);
    yard.assert_at(actor, v(3, 0, 4));
}

#[test]
fn the_dead_do_not_walk() {
    let (mut yard, actor) = alone();
    yard.arena.walk(actor, v(0, 0, 4)).unwrap();
    yard.run(Command::Kill { actor, by: None });
    yard.wait(5);
    yard.assert_at(actor, Vec3::ZERO);
}

#[test]
fn a_body_slides_along_walls_and_over_their_seams() {
    let (mut yard, actor) = alone();
    for x in -1..10 {
        yard.arena.add_wall(v(x, 0, 1), v(x + 1, 3, 2)).unwrap();
    }
    yard.arena.walk(actor, v(2, 0, 2)).unwrap();
    yard.wait(80);
    yard.assert_at(actor, v(8, 0, 0.7));
}

#[test]
fn a_body_cannot_slip_in_at_a_corner() {
    let (mut yard, actor) = alone();
    yard.arena.add_wall(v(1, 0, 1), v(9, 3, 9)).unwrap();
    yard.arena.walk(actor, v(2, 0, 2)).unwrap();
    yard.wait(40);
    yard.assert_at(actor, v(0.7, 0, 4));
}

#[test]
fn no_speed_passes_through_a_thin_wall() {
    let (mut yard, actor) = alone();
    yard.arena.add_wall(v(-1, 0, 20), v(1, 3, 20.01)).unwrap();
    yard.arena.walk(actor, v(0, 0, 1000)).unwrap();
    yard.wait(3);
    yard.assert_at(actor, v(0, 0, 19.7));
}

#[test]
fn a_body_passes_under_what_is_higher_than_it() {
    let (mut yard, low) = alone();
    let tall = yard.add("ogre", Vec3::ZERO);
    yard.arena.add_wall(v(-5, 2, 2), v(5, 3, 3)).unwrap();
    [low, tall].iter().for_each(|&actor| yard.arena.walk(actor, v(0, 0, 5)).unwrap());
    yard.wait(20);
    yard.assert_at(low, v(0, 0, 5));
    yard.assert_at(tall, v(0, 0, 1));
}

#[test]
fn a_body_stands_on_a_wall_until_that_is_removed() {
    let mut yard = Yard::new();
    let (wall, actor) = (yard.wall_at(0.0), yard.add("plain", v(0, 3, 0.5)));
    yard.wait(20);
    yard.assert_at(actor, v(0, 3, 0.5));
    yard.arena.remove_wall(wall);
    yard.wait(20);
    yard.assert_at(actor, v(0, 0, 0.5));
}

#[test]
fn a_removed_walls_id_does_not_name_the_next_wall() {
    let mut yard = Yard::new();
    let old = yard.wall_at(2.0);
    yard.arena.remove_wall(old);
    yard.wall_at(2.0);
    yard.arena.remove_wall(old);
    assert!(!yard.arena.line_of_sight(v(0, 1, 0), v(0, 1, 5)));
}

#[test]
fn a_body_without_gravity_hovers_and_a_push_on_it_wears_off() {
    let (mut yard, pusher) = alone();
    let wisp = yard.add("wisp", v(0, 5, 2));
    yard.cast(pusher, "toss", wisp);
    yard.wait(40);
    yard.assert_at(wisp, v(0, 6.25, 2));
}

#[test]
fn a_dash_takes_the_place_of_walking_for_its_ticks() {
    let (mut yard, actor) = alone();
    yard.arena.walk(actor, v(2, 0, 0)).unwrap();
    yard.cast(actor, "dash", None);
    yard.wait(10);
    yard.assert_at(actor, v(0, 0, 5));
    yard.wait(10);
    yard.assert_at(actor, v(1, 0, 5));
}

#[test]
fn a_cancelled_dash_stops() {
    let (mut yard, actor) = alone();
    yard.cast(actor, "dash", None);
    yard.wait(2);
    yard.run(Command::Cancel { actor, ability: yard.id("dash") });
    yard.wait(10);
    yard.assert_at(actor, v(0, 0, 1));
}

#[test]
fn a_wall_ends_a_dash_and_its_ability_hears_on_that_tick() {
    let (mut yard, actor) = alone();
    yard.wall_at(2.0);
    yard.cast(actor, "charge", None);
    yard.wait(3);
    assert!(yard.is_busy(actor));
    yard.wait(1);
    assert!(!yard.is_busy(actor));
    yard.assert_at(actor, v(0, 0, 1.7));
    yard.assert_hurts(&[("wall", 10.0, None)]);
}

#[test]
fn a_dash_that_starts_against_a_wall_is_stopped_by_it() {
    let (mut yard, actor) = alone();
    yard.wall_at(0.3);
    yard.cast(actor, "charge", None);
    yard.wait(1);
    assert!(!yard.is_busy(actor));
}

#[test]
fn a_dash_that_glances_off_a_wall_slides_on() {
    let (mut yard, actor) = alone();
    yard.wall_at(1.0);
    yard.arena.aim(actor, v(24, 0, 7)).unwrap();
    yard.cast(actor, "charge", None);
    yard.wait(19);
    assert!(yard.is_busy(actor));
    yard.wait(1);
    yard.assert_at(actor, v(9.6, 0, 0.7));
    yard.assert_hurts(&[("wall", 2.8, None)]);
}

#[test]
fn a_leap_is_a_parabola_that_clears_a_low_wall() {
    let (mut yard, actor) = alone();
    yard.wall_at(3.5);
    yard.cast(actor, "leap", None);
    yard.wait(20);
    yard.assert_at(actor, v(0, 4.905, 4));
    yard.wait(25);
    yard.assert_at(actor, v(0, 0, 8));
}

#[test]
fn knockback_is_less_by_the_resistance_stat() {
    // Sliding from a speed s with a friction of 20 covers s² / 40.
    for (resistance, slide) in [(0.0, 2.5), (0.5, 0.625), (1.0, 0.0)] {
        let (mut yard, pusher) = alone();
        let (actor, stat) = (yard.add("plain", v(0, 0, 1)), RULES.id("core:knockback_resistance"));
        yard.run(Command::SetBase { actor, stat: stat.unwrap(), value: Some(resistance) });
        yard.cast(pusher, "shove", actor);
        yard.wait(20);
        yard.assert_at(actor, v(0, 0, 1.0 + slide));
    }
}

#[test]
fn hit_stop_holds_a_body_and_keeps_its_momentum_for_later() {
    let (mut yard, pusher) = alone();
    let actor = yard.add("plain", v(0, 0, 1));
    yard.cast(pusher, "shove", actor);
    yard.cast(pusher, "freeze", actor);
    yard.cast(pusher, "freeze", actor);
    yard.wait(3);
    yard.assert_at(actor, v(0, 0, 1));
    yard.wait(1);
    yard.assert_at(actor, v(0, 0, 1.475));
}

#[test]
fn facing_is_at_once_or_at_its_rate_by_the_shorter_way() {
    let (mut yard, actor) = alone();
    let (west, east) = (yard.add("plain", v(-5, 0, 0)), yard.add("plain", v(5, 0, 0)));
    yard.cast(actor, "turn", west);
    yard.wait(1);
    assert_near(yard.pose(actor).aim.x, -0.5);
    yard.wait(2);
    assert_eq!(yard.pose(actor).aim, v(-1, 0, 0));
    yard.cast(actor, "face", east);
    assert_eq!(yard.pose(actor).aim, v(1, 0, 0));
}

#[test]
fn aiming_gives_up_a_turn() {
    let (mut yard, actor) = alone();
    let west = yard.add("plain", v(-5, 0, 0));
    yard.cast(actor, "turn", west);
    yard.arena.aim(actor, v(0, 0, -2)).unwrap();
    yard.wait(5);
    assert_eq!(yard.pose(actor).aim, v(0, 0, -1));
}

#[test]
fn a_teleport_drops_momentum() {
    let mut yard = Yard::new();
    let actor = yard.add("plain", v(0, 100, 0));
    yard.wait(20);
    yard.arena.teleport(actor, v(1, 0, 1)).unwrap();
    yard.wait(5);
    yard.assert_at(actor, v(1, 0, 1));
    yard.assert_hurts(&[]);
}

#[test]
fn what_content_spawns_has_a_body_clear_of_walls_until_it_is_despawned() {
    let (mut yard, actor) = alone();
    yard.wall_at(0.5);
    yard.cast(actor, "summon", None);
    let ogre = yard.world.actors().map(|it| it.id()).find(|&it| it != actor).unwrap();
    yard.assert_at(ogre, v(0, 0, -0.5));
    yard.wait(5);
    assert_eq!(yard.arena.radius(ogre), None);
    let heir = yard.world.spawn(yard.id("plain"), &()).unwrap();
    assert_eq!(yard.arena.pose(heir, 0), None);
}

#[test]
fn the_edge_of_the_arena_stops_bodies_and_walls() {
    let mut yard = Yard::new();
    let (actor, wall) = (yard.add("plain", v(EXTENT - 1.0, 0, 0)), yard.wall_at(EXTENT - 3.0));
    yard.arena.walk(actor, v(100, 0, 0)).unwrap();
    yard.arena.move_wall(wall, v(0, 0, 20));
    yard.wait(5);
    yard.assert_at(actor, v(EXTENT, 0, 0));
    let ray = Ray::new(v(0, 1, EXTENT - 10.0), Vec3::FORWARD, 100.0, 0.0);
    assert_eq!(yard.trace(ray, 0).1, Some(9.0));
}

#[test]
fn a_refused_call_says_why_and_changes_nothing() {
    let (mut yard, actor) = alone();
    yard.cast(actor, "throw", None);
    let stone = yard.world.actors().find(|it| it.is_placed()).unwrap().id();
    let [bare, gone] = [(); 2].map(|()| yard.world.spawn(yard.id("plain"), &()).unwrap());
    yard.run(Command::Despawn { actor: gone });
    let mut other = World::new(&Rules::from_packs([]).unwrap(), 0);
    let stranger = other.spawn(other.rules().id("core:projectile").unwrap(), &()).unwrap();

    let (Yard { world, arena }, nan) = (&mut yard, v(f32::NAN, 0, 0));
    let (before, up) = (arena.hash(), Vec3::UP);
    let refusals = [
        (arena.add_body(world, gone, up, up), ArenaError::UnknownActor),
        (arena.add_body(&other, stranger, up, up), ArenaError::OtherRules),
        (arena.add_body(world, stone, up, up), ArenaError::Placed),
        (arena.add_body(world, actor, up, up), ArenaError::HasBody),
        (arena.add_body(world, bare, -up, up), ArenaError::OutOfBounds),
        (arena.teleport(actor, nan), ArenaError::OutOfBounds),
        (arena.teleport(bare, up), ArenaError::NoBody),
        (arena.walk(actor, nan), ArenaError::TooFast),
        (arena.walk(actor, v(1001, 0, 0)), ArenaError::TooFast),
        (arena.aim(actor, Vec3::ZERO), ArenaError::NoDirection),
        (arena.add_wall(v(1, 1, 1), Vec3::ZERO).map(drop), ArenaError::ThinWall),
        (arena.add_wall(Vec3::ZERO, v(1, 1, 1e5)).map(drop), ArenaError::OutOfBounds),
    ];
    refusals.into_iter().for_each(|(found, expected)| assert_eq!(found, Err(expected)));
    assert_eq!(arena.hash(), before);
}

#[test]
fn nothing_but_the_game_moves_a_carried_body() {
    let mut yard = Yard::new();
    let (actor, other) = (yard.add("plain", v(0, 1, 0)), yard.add("plain", v(-2, 0, 0)));
    yard.arena.set_carried(actor, true).unwrap();
    let (before, wall) = (yard.pose(actor), yard.wall_at(-3.0));
    yard.arena.move_wall(wall, v(0, 0, 6));
    yard.arena.teleport(other, v(-60, 0, 0)).unwrap();
    yard.arena.walk(actor, v(3, 0, 0)).unwrap();
    yard.cast(actor, "face", other);
    yard.cast(actor, "dash", None);
    yard.cast(other, "shove", actor);
    yard.hits();
    yard.wait(20);
    assert_eq!(yard.pose(actor), before);
    yard.assert_hurts(&[]);

    yard.arena.set_carried(actor, false).unwrap();
    yard.wait(20);
    yard.assert_at(actor, Vec3::ZERO);
}
