//! The limits on a running world that no setting changes.

use scathe_core::*;

/// A world with one actor, who has just used an ability with this root.
fn after(root: &str) -> (World, ActorId) {
    let sting = r#"(id: "l:sting", duration: For(9), period: (every: "0.1ms", on_apply: false),
        damage: (damage_type: "l:cut", base: 1))"#;
    let pack = Pack::new("l")
        .with("pack.ron", r#"(id: "l", version: "1.0.0", format: 1)"#)
        .with("data/damage_types/a.ron", r#"(id: "l:cut")"#)
        .with("data/effects/a.ron", sting)
        .with("data/archetypes/a.ron", r#"(id: "l:man", abilities: ["l:act"])"#)
        .with("data/abilities/a.ron", format!(r#"(id: "l:act", root: {root})"#));
    let rules = Rules::from_packs([pack]).unwrap_or_else(|faults| panic!("{faults}"));
    let mut world = World::new(&rules, 1);
    let man = world.spawn(rules.id("l:man").unwrap(), &Point).unwrap();
    world.activate(Activation::new(man, rules.id("l:act").unwrap()), &Point).unwrap();
    (world, man)
}

/// Everybody stands at the origin.
struct Point;

impl Host for Point {
    fn pose(&self, _: ActorId, _: u32) -> Option<Pose> {
        Some(Pose::new(Vec3::ZERO, Vec3::FORWARD))
    }
}

#[test]
fn one_spawn_makes_at_most_1024_actors() {
    let (world, _) = after(r#"Do([Spawn(archetype: "l:man", count: 1e9)])"#);
    assert_eq!(world.actors().count(), 1 + 1024);
}

#[test]
fn a_selector_counts_at_most_1024() {
    let crowd = r#"Spawn(archetype: "l:man", count: 600)"#;
    let cull = "Kill(to: Everyone(pick: 1e9))";
    let (world, _) = after(&format!("Serial([Do([{crowd}, {crowd}]), Do([{cull}])])"));
    assert_eq!(world.actors().filter(|it| it.is_alive()).count(), 1 + 1200 - 1024);
}

#[test]
fn one_node_fires_at_most_256_projectiles() {
    let hit = r#"(damage: (damage_type: "l:cut", base: 1))"#;
    let (world, _) =
        after(&format!("SpawnProjectile(speed: 1, lifetime: 9, count: 1e9, hit: {hit})"));
    assert_eq!(world.actors().count(), 1 + 256);
}

#[test]
fn an_effect_bites_at_most_64_times_in_a_tick() {
    let (mut world, man) = after("Commit");
    world.apply(Application::new(man, world.rules().id("l:sting").unwrap()), &Point).unwrap();
    world.step(&Point);
    let health = world.actor(man).unwrap().stat(world.rules().id("core:health").unwrap());
    assert_eq!(health, Ok(100.0 - 64.0));
}

#[test]
fn a_chain_of_owners_is_at_most_16_long() {
    let (mut world, man) = after("Commit");
    let pet = Spawn::new(world.rules().id("l:man").unwrap());
    let mut own = |owner| world.spawn_with(pet.clone().owned_by(owner), &Point);
    let last = (1..16).fold(man, |owner, _| own(owner).unwrap());
    assert_eq!(own(last), Err(Refusal::TooMany));
}

#[test]
fn a_world_that_never_ticks_forgets_those_who_have_left() {
    let pack = Pack::new("l")
        .with("pack.ron", r#"(id: "l", version: "1.0.0", format: 1)"#)
        .with("data/factions/a.ron", r#"(id: "l:side")"#)
        .with("data/archetypes/a.ron", r#"(id: "l:man", faction: "l:side")"#);
    let rules = Rules::from_packs([pack]).unwrap_or_else(|faults| panic!("{faults}"));
    let mut world = World::new(&rules, 1);
    let empty = world.save().len();
    for _ in 0..1000 {
        let man = world.spawn(rules.id("l:man").unwrap(), &()).unwrap();
        world.despawn(man, &()).unwrap();
    }
    assert!(world.save().len() < empty + 2000);
}
