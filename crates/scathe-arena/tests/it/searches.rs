use scathe_core::*;

use crate::yard::*;

fn line(from: Vec3, direction: Vec3) -> Ray {
    Ray::new(from, direction, 100.0, 0.0)
}

/// The region that `ray` hits on the one body that it meets.
#[track_caller]
fn region(yard: &Yard, ray: Ray) -> Option<&'static str> {
    let [contact] = yard.trace(ray, 0).0[..] else { panic!("it does not meet one body") };
    contact.region.and_then(|tag| RULES.key(tag))
}

#[test]
fn a_trace_gives_the_bodies_up_to_the_first_wall() {
    let mut yard = Yard::new();
    let (near, _) = (yard.add("plain", v(0, 0, 5)), yard.add("plain", v(0, 0, 12)));
    yard.wall_at(20.0);
    yard.wall_at(10.0);
    let (found, wall) = yard.trace(line(v(0, 1, 0), Vec3::FORWARD), 0);
    assert_eq!((found.len(), found[0].actor, wall), (1, near, Some(10.0)));
    assert_near(found[0].distance, 4.7);
    assert_near(found[0].point.unwrap().z, 4.7);
}

#[test]
fn the_ground_stops_a_trace() {
    assert_near(Yard::new().trace(line(v(0, 3, 0), v(0, -3, 4)), 0).1.unwrap(), 5.0);
}

#[test]
fn nothing_passes_through_the_seam_between_two_walls() {
    let mut yard = Yard::new();
    yard.arena.add_wall(v(-1, 0, 2), v(0, 3, 3)).unwrap();
    yard.arena.add_wall(v(0, 0, 2), v(1, 3, 3)).unwrap();
    assert!(!yard.arena.line_of_sight(v(0, 1, 0), v(0, 1, 5)));
    assert!(!yard.arena.line_of_sight(Vec3::ZERO, v(0, 0, 5)));
    assert!(yard.arena.line_of_sight(v(0, 1, 0), v(0, 1, 2)));
}

#[test]
fn a_thick_ray_touches_what_a_line_misses() {
    let mut yard = Yard::new();
    yard.add("plain", v(0.5, 0, 5));
    let hits = |radius| yard.trace(Ray::new(v(0, 1, 0), Vec3::FORWARD, 9.0, radius), 0).0.len();
    assert_eq!([hits(0.0), hits(0.19), hits(0.21)], [0, 0, 1]);
}

#[test]
fn a_long_shot_tells_a_hit_from_a_miss_by_a_centimetre() {
    let mut yard = Yard::new();
    yard.add("plain", v(0, 0, 4000));
    let hits = |x: f32| yard.trace(Ray::new(v(x, 1, 0), Vec3::FORWARD, 5000.0, 0.0), 0).0.len();
    assert_eq!([hits(0.29), hits(0.31)], [1, 0]);
}

#[test]
fn the_default_body_has_a_head_at_eye_height() {
    let mut yard = Yard::new();
    yard.add("plain", v(0, 0, 5));
    assert_eq!(region(&yard, line(v(0, 1.62, 0), Vec3::FORWARD)), Some("core:region.head"));
    assert_eq!(region(&yard, line(v(0, 9, 5), -Vec3::UP)), Some("core:region.head"));
    assert_eq!(region(&yard, line(v(0, 1.3, 0), Vec3::FORWARD)), None);
}

#[test]
fn a_shot_at_a_target_goes_to_the_chest_and_a_level_one_to_the_head() {
    let mut yard = Yard::new();
    let (shooter, victim) = (yard.add("plain", Vec3::ZERO), yard.add("plain", v(0, 0, 9)));
    yard.cast(shooter, "shoot", victim);
    yard.cast(shooter, "shoot", None);
    let regions: Vec<_> = yard.hits().iter().map(|hit| hit.region).collect();
    assert_eq!(regions, [None, RULES.id("core:region.head").ok()]);
}

#[test]
fn a_thick_ray_is_judged_by_its_centre_line() {
    let mut yard = Yard::new();
    yard.add("plain", v(0, 0, 5));
    let ball = |y: f32| Ray::new(v(0, y, 0), Vec3::FORWARD, 9.0, 0.6);
    assert_eq!(region(&yard, ball(1.2)), None);
    assert_eq!(region(&yard, ball(2.2)), Some("core:region.head"));
}

#[test]
fn a_ray_that_ends_just_inside_a_body_still_finds_its_region() {
    let mut yard = Yard::new();
    yard.add("plain", v(0, 0, 5));
    let short = Ray::new(v(0, 1.62, 0), Vec3::FORWARD, 4.75, 0.0);
    assert_eq!(region(&yard, short), Some("core:region.head"));
}

#[test]
fn a_region_turns_with_its_body_and_is_not_hit_through_it() {
    let mut yard = Yard::new();
    let ogre = yard.add("ogre", v(0, 0, 9));
    let ray = line(v(0, 2, 0), Vec3::FORWARD);
    assert_eq!(region(&yard, ray), Some("yard:region.spine"));
    assert!(yard.trace(ray, 0).0[0].critical);
    yard.arena.aim(ogre, -Vec3::FORWARD).unwrap();
    assert_eq!(region(&yard, ray), None);
}

#[test]
fn a_region_can_be_hit_far_outside_the_capsule() {
    let mut yard = Yard::new();
    yard.add("ogre", Vec3::ZERO);
    assert_eq!(region(&yard, line(v(-3, 0.5, -5.9), v(1, 0, 0))), Some("yard:region.tail"));
}

#[test]
fn an_overlap_measures_to_the_surface() {
    let mut yard = Yard::new();
    yard.add("ogre", v(3, 0, 4));
    let within =
        |radius| yard.overlap(&Area::new(Figure::Sphere { radius }, Vec3::ZERO, Vec3::FORWARD), 0);
    assert!(within(3.9).is_empty());
    assert_near(within(4.1)[0].distance, 4.0);
}

#[test]
fn a_pose_has_the_rigs_eye_and_camera() {
    let mut yard = Yard::new();
    let ogre = yard.add("ogre", v(10, 0, 0));
    yard.arena.aim(ogre, v(1, 0, 0)).unwrap();
    let pose = yard.pose(ogre);
    assert_eq!((pose.eye, pose.camera), (v(10, 3.5, 0), v(7, 4, -1)));
}

#[test]
fn a_rewound_search_meets_bodies_where_they_stood() {
    let mut yard = Yard::new();
    let (shooter, runner) = (yard.add("plain", Vec3::ZERO), yard.add("plain", v(-10, 0, 9)));
    yard.arena.walk(runner, v(100, 0, 0)).unwrap();
    yard.wait(8);
    yard.hits();
    for (rewind, hits) in [(0, 0), (5, 0), (6, 1), (7, 0)] {
        yard.run(Activation::new(shooter, yard.id("shoot")).rewound(rewind));
        assert_eq!(yard.hits().len(), hits, "rewound {rewind}");
    }
}

#[test]
fn history_reaches_as_far_back_as_the_settings_let_the_world_ask() {
    let patch = addition("data/settings/a.update.ron", r#"(id: "core:settings", max_rewind: 50)"#);
    let mut yard = Yard::on(&rules_with([patch]).unwrap());
    let actor = yard.add("plain", Vec3::ZERO);
    yard.arena.walk(actor, v(20, 0, 0)).unwrap();
    yard.wait(60);
    assert_eq!([50, 99].map(|it| yard.arena.pose(actor, it).unwrap().position.x), [10.0; 2]);
}

#[test]
fn a_body_younger_than_the_rewind_is_met_where_it_began() {
    let mut yard = Yard::new();
    yard.wait(30);
    let actor = yard.add("plain", v(1, 0, 0));
    yard.arena.walk(actor, v(20, 0, 0)).unwrap();
    yard.wait(2);
    assert_eq!(yard.arena.pose(actor, 9).unwrap().position, v(1, 0, 0));
}

#[test]
fn a_projectile_is_stopped_by_the_ground() {
    let mut yard = Yard::new();
    let thrower = yard.add("plain", Vec3::ZERO);
    yard.cast(thrower, "throw", None);
    yard.wait(10);
    assert_eq!(yard.world.actors().count(), 2);
    yard.wait(3);
    assert_eq!(yard.world.actors().count(), 1);
}
