//! Who sees a drop, what it shows, and what it keeps.

use scathe_core::{
    ActorId, Command, Credit, DropLook, Hit, ItemStack, Outcome, PlayerId, Vec3, World,
};

use crate::game::{load, player, spawn};

/// A world in which players 1 and 2 have killed a beast together, and each one's drop.
fn after_a_kill(mode: &str) -> (World, Vec<ActorId>) {
    let table = r#"(id: "t:main", pools: [(entries: [Item(item: "t:gem", count: "math.random(1, 9999)")])])"#;
    let beast = format!(
        r#"(id: "t:beast", body: (track_contributors: true), death: (loot: "t:main", drop_mode: {mode}))"#
    );
    let rules = load(&[("loot_tables/a.ron", table), ("archetypes/a.ron", &beast)]).unwrap();
    let mut world = World::new(&rules, 1);
    let beast = world.spawn_with(spawn(&rules, "t:beast"), &()).unwrap();
    for number in [1, 2] {
        let hero = player(&mut world, "t:hero", number);
        world.hit(Hit::new(beast, rules.id("t:cut").unwrap(), 50.0).by(hero), &()).unwrap();
    }
    let drops = world.actors().filter(|it| it.as_drop().is_some()).map(|it| it.id()).collect();
    (world, drops)
}

fn seers(world: &World, drop: ActorId) -> Vec<u64> {
    (1..=3).filter(|&it| world.is_visible(drop, Credit::Player(PlayerId(it)), &())).collect()
}

fn lay(world: &mut World, stack: ItemStack) -> ActorId {
    match world.run(Command::DropStack { stack, at: Vec3::ZERO, ticks: None }, &()) {
        Ok(Outcome::Actor(drop)) => drop,
        other => panic!("nothing was dropped: {other:?}"),
    }
}

#[test]
fn everybody_sees_a_shared_drop_even_while_it_is_reserved() {
    let (world, drops) = after_a_kill("Shared");
    assert_eq!((drops.len(), seers(&world, drops[0])), (1, vec![1, 2, 3]));
    assert_eq!(world.actor(drops[0]).unwrap().as_drop().unwrap().reserved_for, Some(PlayerId(2)));
}

#[test]
fn a_players_own_drop_is_hidden_from_the_others_through_a_save() {
    let (world, drops) = after_a_kill("PerPlayer");
    let mut world = World::load(world.rules(), &world.save()).unwrap();
    assert_eq!([seers(&world, drops[0]), seers(&world, drops[1])], [[1], [2]]);
    world.run(Command::SetVisibleTo { drop: drops[0], player: None }, &()).unwrap();
    assert_eq!(seers(&world, drops[0]), [1, 2, 3]);
}

#[test]
fn each_player_gets_a_roll_of_their_own() {
    let (world, drops) = after_a_kill("PerPlayer");
    let stack = |drop| world.actor(drop).unwrap().as_drop().unwrap().stack;
    assert_ne!(stack(drops[0]), stack(drops[1]));
}

#[test]
fn a_drop_shows_its_model_or_else_its_block_or_else_the_default() {
    let sack = ("archetypes/a.update.ron", r#"(id: "core:item_drop", model: "sack.glb")"#);
    for (files, item, look) in [
        (&[sack][..], "t:gem", DropLook::Model("gem.glb")),
        (&[sack], "t:ore", DropLook::Block("ore_block")),
        (&[sack], "t:dust", DropLook::Default(Some("sack.glb"))),
        (&[], "t:dust", DropLook::Default(None)),
    ] {
        let rules = load(files).unwrap();
        let mut world = World::new(&rules, 1);
        let drop = lay(&mut world, ItemStack::new(rules.id(item).unwrap(), 1));
        assert_eq!(world.actor(drop).unwrap().as_drop().unwrap().look, look);
    }
}

#[test]
fn a_stack_is_picked_up_as_it_was_dropped_through_a_save() {
    let rules = load(&[]).unwrap();
    let stack =
        ItemStack::new(rules.id("t:gem").unwrap(), 3).at_level(2.0).with("cut", 0.5).with_handle(7);
    let mut world = World::new(&rules, 1);
    let (drop, hero) = (lay(&mut world, stack.clone()), player(&mut world, "t:hero", 1));
    let mut world = World::load(&rules, &world.save()).unwrap();
    assert_eq!(world.pick_up(hero, drop, &()), Ok(stack));
}
