//! A roll depends on its seeds and on what it reads, and changes nothing.

use scathe_core::{Refusal, World};

use crate::game::{counts, player, pool, roll, table};

const HEAP: &str = r#"Item(item: "t:gem", count: "math.random_integer(1, 1000000)")"#;

#[test]
fn a_roll_changes_nothing_and_does_not_depend_on_the_tick() {
    let rules = pool(HEAP);
    let mut world = World::new(&rules, 1);
    let roll = roll(&rules).about(player(&mut world, "t:hero", 1));
    world.take_events(&mut Vec::new());
    let (before, first, mut events) = (world.hash(), world.roll(&roll, &()), Vec::new());
    world.take_events(&mut events);
    assert_eq!((world.hash(), events.len()), (before, 0));
    world.step(&());
    assert_eq!(world.roll(&roll, &()), first);
}

#[test]
fn worlds_with_close_seeds_share_no_rolls() {
    let rules = pool(HEAP);
    let mut gems = std::collections::BTreeSet::new();
    for world in (0..4).map(|seed| World::new(&rules, seed)) {
        gems.extend(
            (0..4).map(|seed| world.roll(&roll(&rules).with_seed(seed), &()).unwrap()[0].count()),
        );
    }
    assert_eq!(gems.len(), 16);
}

#[test]
fn adding_a_pool_does_not_move_the_draws_of_those_before_it() {
    let alone = pool(HEAP);
    let joined =
        table(&format!(r#"pools: [(entries: [{HEAP}]), (entries: [Item("t:ore"), Empty])]"#));
    assert_eq!(counts(&alone, &roll(&alone), "t:gem"), counts(&joined, &roll(&joined), "t:gem"));
}

#[test]
fn a_value_has_its_default_unless_the_roll_sets_it() {
    let rules =
        table(r#"values: {"bait": 2}, pools: [(entries: [Item(item: "t:gem", count: "v.bait")])]"#);
    assert_eq!(counts(&rules, &roll(&rules), "t:gem")[0], 2);
    assert_eq!(counts(&rules, &roll(&rules).with("bait", 5.0), "t:gem")[0], 5);
}

#[test]
fn a_roll_that_names_something_unknown_is_refused() {
    let (rules, other) = (pool(HEAP), pool("Empty"));
    let mut world = World::new(&rules, 1);
    let gone = player(&mut world, "t:hero", 1);
    world.despawn(gone, &()).unwrap();
    for (roll, refusal) in [
        (roll(&other), Refusal::ForeignId),
        (roll(&rules).killed_by(gone), Refusal::UnknownActor),
        (roll(&rules).with_luck(f32::NAN), Refusal::BadNumber),
        (roll(&rules).with("bait", f32::INFINITY), Refusal::BadNumber),
    ] {
        assert_eq!(world.roll(&roll, &()), Err(refusal));
    }
}
