//! What a container holds depends on the world's seed, its durable id and, per player, its opener.

use scathe_core::{ItemStack, World};

use crate::game::{load, player, spawn};

#[derive(Clone, Copy)]
struct Opening {
    mode: &'static str,
    seed: u64,
    durable: u64,
    player: u64,
    /// Whether time passes, and another player opens another chest, first.
    late: bool,
}

const FIRST: Opening = Opening { mode: "Once", seed: 1, durable: 2, player: 1, late: false };

fn contents(opening: Opening) -> Vec<u32> {
    let table = r#"(id: "t:main", pools: [(rolls: 3, entries: [Item(item: "t:gem", count: "math.random(1, 9999)")])])"#;
    let chest = format!(r#"(id: "t:chest", container: (table: "t:main", mode: {}))"#, opening.mode);
    let rules = load(&[("loot_tables/a.ron", table), ("archetypes/a.ron", &chest)]).unwrap();
    let mut world = World::new(&rules, opening.seed);
    if opening.late {
        let other = world.spawn_with(spawn(&rules, "t:chest"), &()).unwrap();
        let rival = player(&mut world, "t:hero", 9);
        world.open(rival, other, &()).unwrap();
        (0..7).for_each(|_| world.step(&()));
    }
    let chest = world.spawn_with(spawn(&rules, "t:chest").with_durable_id(opening.durable), &());
    let opener = player(&mut world, "t:hero", opening.player);
    world.open(opener, chest.unwrap(), &()).unwrap().iter().map(ItemStack::count).collect()
}

#[test]
fn contents_do_not_depend_on_when_it_is_opened() {
    for mode in ["Once", "PerPlayer"] {
        assert_eq!(
            contents(Opening { mode, ..FIRST }),
            contents(Opening { mode, late: true, ..FIRST })
        );
    }
}

#[test]
fn contents_differ_by_container_and_by_world() {
    for (seed, durable) in [(1, 3), (3, 2), (2, 1)] {
        assert_ne!(contents(FIRST), contents(Opening { seed, durable, ..FIRST }));
    }
}

#[test]
fn only_a_container_for_each_player_differs_by_opener() {
    assert_eq!(contents(FIRST), contents(Opening { player: 2, ..FIRST }));
    let own = Opening { mode: "PerPlayer", ..FIRST };
    assert_ne!(contents(own), contents(Opening { player: 2, ..own }));
}

#[test]
fn a_container_remembers_1024_players_and_refuses_any_more() {
    let chest = r#"(id: "t:chest", container: (table: "t:main", mode: PerPlayer))"#;
    let rules =
        load(&[("loot_tables/a.ron", r#"(id: "t:main")"#), ("archetypes/a.ron", chest)]).unwrap();
    let mut world = World::new(&rules, 1);
    let chest = world.spawn_with(spawn(&rules, "t:chest"), &()).unwrap();
    let mut open = |number| {
        let opener = player(&mut world, "t:hero", number);
        world.open(opener, chest, &()).err()
    };
    assert!((0..1024).all(|number| open(number).is_none()));
    assert_eq!(open(1024), Some(scathe_core::Refusal::TooMany));
    assert_eq!(open(0), Some(scathe_core::Refusal::Opened));
}
