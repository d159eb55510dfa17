use scathe_core::{Activated, ActorId, Command, InputFrame, Refusal, Rules, Tick, Vec3, World};

use super::load;

/// An actor that has the abilities `b`, `c` and `d`, and not `a`.
fn player() -> (Rules, World, ActorId) {
    let abilities = r#"[
        (id: "p:a", input: "p:left", root: Noise(1)),
        (id: "p:b", input: "p:left", root: Noise(1)),
        (id: "p:c", input: "p:right", root: Noise(1)),
        (id: "p:d", input: "p:place", targeting: Point, root: Noise(1)),
    ]"#;
    let inputs = r#"[(id: "p:left"), (id: "p:right"), (id: "p:place", command: Point)]"#;
    let rules = load(&[
        ("data/abilities/a.ron", abilities),
        ("data/inputs/a.ron", inputs),
        ("data/archetypes/a.ron", r#"(id: "p:hero", abilities: ["p:b", "p:c", "p:d"])"#),
    ])
    .unwrap();
    let mut world = World::new(&rules, 0);
    let hero = world.spawn(rules.id("p:hero").unwrap(), &()).unwrap();
    (rules, world, hero)
}

#[test]
fn ordinals_count_the_abilities_bound_in_a_frame_whether_granted_or_not() {
    let (rules, mut world, hero) = player();
    let input = |key| rules.id(key).unwrap();
    let mut keys = |frame| {
        let presses = world.input(frame, &()).unwrap().into_iter();
        let named = presses.map(|it| (rules.key(it.ability).unwrap(), it.key));
        named.map(|(ability, key)| (ability, key.input_tick.0, key.ordinal)).collect::<Vec<_>>()
    };
    let all = InputFrame::new(hero, Tick(7)).holding(input("p:right")).holding(input("p:left"));
    let all = all.aiming(input("p:place"), None, Some(Vec3::UP));
    assert_eq!(keys(all), [("p:b", 7, 5), ("p:c", 7, 6), ("p:d", 7, 0)]);
    assert_eq!(keys(InputFrame::new(hero, Tick(8)).holding(input("p:left"))), []);
    let again = InputFrame::new(hero, Tick(9)).holding(input("p:left")).holding(input("p:right"));
    assert_eq!(keys(again), [("p:c", 9, 4)]);
}

#[test]
fn a_frame_that_comes_again_or_late_is_refused_and_lets_nothing_go() {
    let (rules, mut world, hero) = player();
    let held = |tick| InputFrame::new(hero, Tick(tick)).holding(rules.id("p:right").unwrap());
    assert_eq!(world.input(held(5), &()).unwrap().len(), 1);
    assert_eq!(world.input(held(5), &()), Err(Refusal::StaleInput));
    assert_eq!(world.input(InputFrame::new(hero, Tick(4)), &()), Err(Refusal::StaleInput));
    assert_eq!(world.input(held(6), &()), Ok(Vec::new()));
}

#[test]
fn death_cancels_an_ability_whose_cooldown_was_over_as_it_started() {
    let rules = load(&[
        ("data/inputs/a.ron", r#"(id: "p:fire")"#),
        ("data/abilities/a.ron", r#"(id: "p:a", input: "p:fire", cooldown: 2, root: Wait(9))"#),
        ("data/archetypes/a.ron", r#"(id: "p:k", abilities: ["p:a"])"#),
    ])
    .unwrap();
    let mut world = World::new(&rules, 1);
    let actor = world.spawn(rules.id("p:k").unwrap(), &()).unwrap();
    (0..5).for_each(|_| world.step(&()));
    let frame = InputFrame::new(actor, Tick(3)).holding(rules.id("p:fire").unwrap()).late_by(2);
    assert_eq!(world.input(frame, &()).unwrap()[0].result, Ok(Activated::Started));
    world.run(Command::Kill { actor, by: None }, &()).unwrap();
    assert_eq!(world.actor(actor).unwrap().running().count(), 0);
}
