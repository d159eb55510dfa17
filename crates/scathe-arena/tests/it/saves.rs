use scathe_arena::{Arena, ArenaError};
use scathe_core::*;

use crate::yard::*;

#[test]
fn a_save_outlives_changes_to_the_content() {
    let mut yard = Yard::new();
    let (actor, wet) = (yard.add("fencer", Vec3::ZERO), yard.id("wet"));
    yard.arena.set_fact(actor, wet, Some(2.0));
    yard.arena.play(actor, "slash").unwrap();
    yard.wait(4);

    let patch = r#"(id: "yard:fencer", radius: 0.4, plays: {"chop": Unset, "a": (length: 1)})"#;
    let more = addition("data/rigs/a.update.ron", patch)
        .with("data/archetypes/a.ron", r#"(id: "more:a")"#)
        .with("data/facts/a.ron", r#"(id: "more:a")"#);
    let yard = yard.reloaded(&rules_with([more]).unwrap());
    assert_eq!(yard.arena.radius(actor), Some(0.4));
    assert_eq!(yard.arena.fact(actor, yard.id("wet")), Some(2.0));
    assert!(yard.arena.window_open(actor, "swing"));
}

#[test]
fn a_save_that_cannot_be_loaded_says_why() {
    let mut yard = Yard::new();
    yard.add("ogre", Vec3::ZERO);
    let save = yard.arena.save();
    let changed = |at: usize| {
        let mut bytes = save.clone();
        bytes[at] ^= 2;
        Arena::load(&RULES, &bytes).unwrap_err()
    };
    assert_eq!(Arena::load(&RULES, &yard.world.save()).unwrap_err(), ArenaError::NotASave);
    assert_eq!(changed(7), ArenaError::TooNew(3));
    (9..save.len()).for_each(|at| assert_eq!(changed(at), ArenaError::Damaged));
    (0..save.len()).for_each(|length| assert!(Arena::load(&RULES, &save[..length]).is_err()));
    let lacking = Arena::load(&Rules::from_packs([]).unwrap(), &save);
    assert_eq!(
        lacking.unwrap_err(),
        ArenaError::Missing("no archetype is called `yard:ogre`".to_owned())
    );
}

#[test]
fn ids_from_other_rules_do_not_spoil_a_save() {
    let mut yard = Yard::new();
    let actor = yard.add("plain", Vec3::ZERO);
    let more = addition("data/facts/a.ron", r#"(id: "more:a")"#)
        .with("data/procs/a.ron", r#"(id: "more:a", on: Kill, actions: [Kill])"#);
    let (other, before) = (rules_with([more]).unwrap(), yard.arena.save());
    yard.arena.set_fact(actor, other.id("more:a").unwrap(), Some(1.0));
    yard.arena.set_permit(Permit::Guard { actor, proc: other.id("more:a").unwrap() }, false);
    assert_eq!(yard.arena.save(), before);
}

#[test]
fn every_change_moves_the_hash() {
    let mut yard = Yard::new();
    let (actor, wall, wet) = (yard.add("fencer", Vec3::ZERO), yard.wall_at(5.0), yard.id("wet"));
    let changes: [&dyn Fn(&mut Arena); 9] = [
        &|arena| arena.walk(actor, Vec3::FORWARD).unwrap(),
        &|arena| arena.aim(actor, Vec3::UP).unwrap(),
        &|arena| arena.teleport(actor, Vec3::UP).unwrap(),
        &|arena| arena.play(actor, "slash").unwrap(),
        &|arena| arena.move_wall(wall, Vec3::UP),
        &|arena| arena.remove_wall(wall),
        &|arena| arena.set_fact(actor, wet, Some(1.0)),
        &|arena| arena.set_party(PlayerId(1), Some(1)),
        &|arena| arena.set_permit(Permit::Place { actor }, false),
    ];
    for (index, change) in changes.iter().enumerate() {
        let mut changed = yard.arena.clone();
        change(&mut changed);
        assert_ne!(changed.hash(), yard.arena.hash(), "change {index}");
    }
}
