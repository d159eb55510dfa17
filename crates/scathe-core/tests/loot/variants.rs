//! An archetype's variants are chosen by conditions at spawn.

use scathe_core::{Rules, Spawn, World};

use crate::game::{ROLLS, assert_mean, load, spawn};

fn wolves() -> Rules {
    let archetypes = r#"[
        (id: "t:wolf", variants: [
            (archetype: "t:white", when: ContextTags(any: ["t:biome.snow"])),
            (archetype: "t:black", when: All([ContextTags(any: ["t:night"]), Chance(0.25)])),
        ]),
        (id: "t:white", variants: [(archetype: "t:black", when: true)]),
        (id: "t:black"),
    ]"#;
    load(&[("archetypes/a.ron", archetypes)]).unwrap()
}

fn wolf(rules: &Rules, tags: &[&str]) -> Spawn {
    tags.iter().fold(spawn(rules, "t:wolf"), |wolf, tag| wolf.tagged(rules.id(tag).unwrap()))
}

fn born(world: &mut World, spawn: Spawn) -> String {
    let actor = world.spawn_with(spawn, &()).unwrap();
    world.rules().key(world.actor(actor).unwrap().archetype()).unwrap().to_owned()
}

#[test]
fn the_first_variant_that_holds_is_spawned_and_its_own_are_not_tried() {
    let rules = wolves();
    let mut world = World::new(&rules, 1);
    for _ in 0..20 {
        assert_eq!(born(&mut world, wolf(&rules, &[])), "t:wolf");
        assert_eq!(born(&mut world, wolf(&rules, &["t:night", "t:biome.snow"])), "t:white");
    }
}

#[test]
fn a_variant_by_chance_comes_up_at_its_rate() {
    let rules = wolves();
    let mut world = World::new(&rules, 1);
    assert_mean(
        (0..ROLLS).map(|_| born(&mut world, wolf(&rules, &["t:night"])) == "t:black"),
        0.25,
    );
}

#[test]
fn one_durable_id_gets_one_variant_whenever_it_is_spawned() {
    let rules = wolves();
    let mut world = World::new(&rules, 1);
    let pack = |world: &mut World| -> Vec<_> {
        (0..40).map(|id| born(world, wolf(&rules, &["t:night"]).with_durable_id(id))).collect()
    };
    let first = pack(&mut world);
    world.step(&());
    assert_eq!(pack(&mut world), first);
}
