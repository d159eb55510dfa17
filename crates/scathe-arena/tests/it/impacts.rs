use scathe_core::*;

use crate::yard::*;

fn fall_speed(height: f32) -> f32 {
    (2.0 * 9.81 * height).sqrt()
}

#[test]
fn falls_and_throws_end_at_the_same_speed_at_any_tick_rate() {
    for rate in [7, 20, 128] {
        let patch = format!(r#"(id: "core:settings", tick_rate: {rate})"#);
        let mut yard =
            Yard::on(&rules_with([addition("data/settings/a.update.ron", &patch)]).unwrap());
        let (pusher, thrown) = (yard.add("plain", Vec3::ZERO), yard.add("plain", v(0, 0, 1)));
        yard.add("plain", v(0, 10, -5));
        yard.wall_at(2.9);
        yard.cast(pusher, "shove", thrown);
        yard.wait(rate * 2);
        yard.assert_hurts(&[("wall", 6.0, Some(pusher)), ("landing", fall_speed(10.0), None)]);
    }
}

#[test]
fn a_fall_that_ends_a_tick_just_above_a_wall_still_lands() {
    let mut yard = Yard::new();
    yard.wall_at(0.0);
    yard.add("plain", v(0, 3.0 + 4.905 + 0.001, 0.5));
    yard.wait(30);
    yard.assert_hurts(&[("landing", 9.811, None)]);
}

#[test]
fn an_impacts_energy_comes_from_the_rigs_mass() {
    let mut yard = Yard::new();
    yard.add("ogre", v(0, 1, 0));
    yard.wait(20);
    yard.assert_hurts(&[("landing", 500.0 * 9.81, None)]);
}

#[test]
fn walking_into_a_wall_is_one_impact_however_long_it_goes_on() {
    let mut yard = Yard::new();
    let actor = yard.add("plain", Vec3::ZERO);
    yard.wall_at(1.3);
    yard.arena.walk(actor, v(0, 0, 5)).unwrap();
    yard.wait(40);
    yard.assert_hurts(&[("wall", 5.0, None)]);
}

#[test]
fn a_ceiling_is_a_wall() {
    let mut yard = Yard::new();
    let (pusher, actor) = (yard.add("plain", v(9, 0, 0)), yard.add("plain", Vec3::ZERO));
    yard.arena.add_wall(v(-1, 2.8, -1), v(1, 3, 1)).unwrap();
    yard.cast(pusher, "toss", actor);
    yard.wait(40);
    let rising = (25.0_f32 - 2.0 * 9.81).sqrt();
    yard.assert_hurts(&[
        ("wall", rising, Some(pusher)),
        ("landing", fall_speed(1.0), Some(pusher)),
    ]);
}

#[test]
fn whoever_pushes_a_body_off_a_ledge_is_credited_with_its_landing() {
    let mut yard = Yard::new();
    yard.wall_at(0.0);
    let (pusher, actor) = (yard.add("plain", v(0, 3, 0)), yard.add("plain", v(0, 3, 1)));
    yard.cast(pusher, "shove", actor);
    yard.wait(40);
    yard.assert_hurts(&[("landing", fall_speed(3.0), Some(pusher))]);
}

#[test]
fn the_credit_for_a_push_ends_when_the_body_comes_to_rest() {
    let mut yard = Yard::new();
    let (pusher, actor) = (yard.add("plain", Vec3::ZERO), yard.add("plain", v(0, 0, 1)));
    yard.wall_at(5.0);
    yard.cast(pusher, "shove", actor);
    yard.wait(20);
    yard.arena.walk(actor, v(0, 0, 5)).unwrap();
    yard.wait(20);
    yard.assert_hurts(&[("wall", 5.0, None)]);
}

#[test]
fn an_impact_still_hurts_when_its_pusher_is_gone() {
    let mut yard = Yard::new();
    let (pusher, actor) = (yard.add("plain", Vec3::ZERO), yard.add("plain", v(0, 0, 1)));
    yard.cast(pusher, "toss", actor);
    yard.run(Command::Despawn { actor: pusher });
    yard.wait(40);
    yard.assert_hurts(&[("landing", 5.0, None)]);
}

#[test]
fn a_blasts_push_does_not_hurt_again_but_the_landing_does() {
    let mut yard = Yard::new();
    let (bomber, _) = (yard.add("plain", Vec3::ZERO), yard.add("plain", v(0, 0, 3)));
    yard.cast(bomber, "blast", None);
    yard.wait(40);
    yard.assert_hurts(&[("cut", 90.0, Some(bomber)), ("landing", 4.5, Some(bomber))]);
}

#[test]
fn cover_takes_its_share_of_a_blast() {
    for (cover, share) in [(0.1, 1.0), (0.7, 2.0 / 3.0), (1.2, 1.0 / 3.0), (3.0, 0.0)] {
        let mut yard = Yard::new();
        let actor = yard.add("plain", v(0, 0, 3));
        yard.arena.add_wall(v(-2, 0, 2.5), v(2, cover, 2.6)).unwrap();
        assert_near(yard.arena.exposure(v(0, 0.5, 0), actor), share);
    }
}

#[test]
fn a_blast_on_the_face_of_a_wall_reaches_its_own_side_only() {
    let mut yard = Yard::new();
    let (near, far) = (yard.add("plain", Vec3::ZERO), yard.add("plain", v(0, 0, 4)));
    yard.wall_at(2.0);
    assert_eq!([near, far].map(|it| yard.arena.exposure(v(0, 1, 2), it)), [1.0, 0.0]);
}

#[test]
fn a_moving_wall_strikes_once_and_then_shoves() {
    let mut yard = Yard::new();
    let (actor, wall) = (yard.add("plain", Vec3::ZERO), yard.wall_at(-3.0));
    yard.arena.move_wall(wall, v(0, 0, 6));
    yard.wait(20);
    yard.assert_at(actor, v(0, 0, 4.3));
    yard.assert_hurts(&[("struck", 6.0, None)]);
}

#[test]
fn a_moving_wall_strikes_at_the_speed_by_which_it_gains() {
    let mut yard = Yard::new();
    let (actor, wall) = (yard.add("plain", Vec3::ZERO), yard.wall_at(-3.0));
    yard.arena.move_wall(wall, v(0, 0, 6));
    yard.arena.walk(actor, v(0, 0, 2)).unwrap();
    yard.wait(40);
    yard.assert_hurts(&[("struck", 4.0, None)]);
}

#[test]
fn a_body_between_two_walls_is_crushed_once_at_any_speed() {
    for speed in [0.02, 4.0, 400.0] {
        let mut yard = Yard::new();
        let (actor, wall) = (yard.add("plain", Vec3::ZERO), yard.wall_at(-1.31));
        yard.wall_at(0.31);
        yard.arena.move_wall(wall, v(0, 0, speed));
        yard.wait(60);
        let hurts = [("struck", speed, None), ("crush", speed, None)];
        yard.assert_hurts(&hurts[usize::from(speed < 0.1)..]);
        yard.assert_at(actor, v(0, 0, 0.01));
    }
}

#[test]
fn a_falling_wall_crushes_against_the_ground() {
    let mut yard = Yard::new();
    yard.add("plain", Vec3::ZERO);
    let slab = yard.arena.add_wall(v(-1, 3, -1), v(1, 4, 1)).unwrap();
    yard.arena.move_wall(slab, v(0, -5, 0));
    yard.wait(40);
    yard.assert_hurts(&[("struck", 5.0, None), ("crush", 5.0, None)]);
}

#[test]
fn a_moving_wall_carries_what_stands_on_it_unhurt() {
    let mut yard = Yard::new();
    let (wall, actor) = (yard.wall_at(0.0), yard.add("plain", v(0, 3, 0.5)));
    yard.arena.move_wall(wall, v(0, 2, 5));
    yard.wait(20);
    yard.assert_at(actor, v(0, 5, 5.5));
    yard.arena.move_wall(wall, v(0, -8, 0));
    yard.wait(20);
    yard.assert_at(actor, v(0, 0, 5.5));
    yard.assert_hurts(&[]);
}
