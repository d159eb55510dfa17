//! Settings and looks that only a game's own code can see.

use scathe_core::*;

use super::{fault, load};

#[test]
fn only_the_latest_attempts_are_kept() {
    let rules = load(&[
        ("data/settings/a.update.ron", r#"(id: "core:settings", why_records: 2)"#),
        ("data/abilities/a.ron", r#"(id: "p:a", root: Commit)"#),
        ("data/archetypes/a.ron", r#"(id: "p:k")"#),
    ])
    .unwrap();
    let mut world = World::new(&rules, 1);
    let actor = world.spawn(rules.id("p:k").unwrap(), &()).unwrap();
    for _ in 0..3 {
        world.step(&());
        world.activate(Activation::new(actor, rules.id("p:a").unwrap()), &()).unwrap_err();
    }
    let kept: Vec<_> = world.why(actor).map(|why| (why.tick.0, why.refusal)).collect();
    assert_eq!(kept, [2, 3].map(|tick| (tick, Some(Refusal::NotGranted))));
}

#[test]
fn a_tree_has_no_more_nodes_than_the_settings_allow() {
    let message = fault(&[
        ("data/settings/a.update.ron", r#"(id: "core:settings", sizes: (ability_nodes: 3))"#),
        ("data/abilities/a.ron", r#"(id: "p:a", root: Serial([Commit, Wait(1), Wait(1)]))"#),
    ]);
    assert!(message.contains("more than 3"), "{message}");
}

#[test]
fn an_archetype_has_the_name_and_the_icon_that_it_says() {
    let rules = load(&[
        ("data/archetypes/a.ron", r#"(id: "p:k", ui: (name: "foe", icon: "foe.png"))"#),
        ("locales/en/a.ftl", "foe = Grey wolf"),
    ])
    .unwrap();
    let wolf: ArchetypeId = rules.id("p:k").unwrap();
    assert_eq!(rules.archetype_name("en", wolf).as_deref(), Some("Grey wolf"));
    assert_eq!(rules[wolf].ui().icon(), Some("foe.png"));
}

#[test]
fn a_set_has_the_name_that_it_says() {
    let rules = load(&[
        ("data/items/a.ron", r#"(id: "p:spear")"#),
        (
            "data/item_sets/a.ron",
            r#"(id: "p:s", pieces: ["p:spear"], bonuses: [(pieces: 1, grants: ())], ui: (name: "set"))"#,
        ),
        ("locales/en/a.ftl", "set = Phalanx"),
    ])
    .unwrap();
    let set: SetId = rules.id("p:s").unwrap();
    assert_eq!(rules.message("en", rules[set].ui().name().unwrap()).as_deref(), Some("Phalanx"));
}
