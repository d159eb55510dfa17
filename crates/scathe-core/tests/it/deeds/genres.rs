//! Waits, tooltips, rolled items, summons and scores: their faults, and what only a game can ask.

use scathe_core::*;

use super::{fault, load};

const ENCHANTMENTS: (&str, &str) = (
    "data/enchantments/a.ron",
    r#"[
        (id: "p:hard", groups: ["core:state"], max_level: 2, values: {"armour": 1},
         grants: (stat_modifiers: [(stat: "core:armour", op: Flat, value: "v.armour")])),
        (id: "p:soft", groups: ["core:state"]),
    ]"#,
);

fn rules() -> Rules {
    load(&[
        ENCHANTMENTS,
        ("data/archetypes/a.ron", r#"[(id: "p:body"), (id: "p:pet", summon: (limit: 1))]"#),
        ("data/abilities/a.ron", r#"(id: "p:aimed", targeting: Target(range: 1), root: Commit)"#),
        ("data/equipment_slots/a.ron", r#"(id: "p:hand")"#),
        ("data/inputs/a.ron", r#"[(id: "p:button"), (id: "p:stick", kind: Axis)]"#),
        ("data/item_resources/a.ron", r#"[(id: "p:rounds"), (id: "p:fuel")]"#),
        ("data/items/a.ron", r#"(id: "p:gun", resources: {"p:rounds": 6})"#),
        ("data/scores/a.ron", r#"(id: "p:threat")"#),
        (
            "data/settings/a.update.ron",
            r#"(id: "core:settings", targetable: "q.stat('target', 'core:level') < 2")"#,
        ),
    ])
    .unwrap()
}

fn bodies<const N: usize>(rules: &Rules) -> (World, [ActorId; N]) {
    let mut world = World::new(rules, 0);
    let actors = [(); N].map(|()| world.spawn(rules.id("p:body").unwrap(), &()).unwrap());
    (world, actors)
}

#[test]
fn an_ability_whose_parts_disagree_is_refused() {
    let shot =
        |field| format!("root: SpawnProjectile(speed: 1, lifetime: 1, orbit: 1, {field}, hit: ())");
    let cases = [
        ("toggle: true, auto: (), root: Commit", "a toggle is turned on by a press"),
        ("root: WaitPress(on_timeout: End)", "this wait never runs out"),
        ("root: WaitRelease(on_timeout: GoOn)", "this wait never runs out"),
        (
            "root: Repeat(body: HandPayload(lasts: 1, hit: ()))",
            "a `Repeat` with no count must wait",
        ),
        (r#"values: {"x": 1}, root: SetValues({"y": 1})"#, "`y`"),
        (&shot("gravity: 1"), "`gravity` does nothing in an orbit"),
        (&shot("spread_deg: 1"), "`spread_deg` does nothing in an orbit"),
        (&shot("fan_deg: 1"), "`fan_deg` does nothing in an orbit"),
        (&shot("homing: (turn_rate_deg_per_s: 1)"), "`homing` does nothing in an orbit"),
    ];
    for (fields, wanted) in cases {
        let message = fault(&[("data/abilities/a.ron", &format!(r#"(id: "p:a", {fields})"#))]);
        assert!(message.contains(wanted), "{fields}: {message}");
    }
}

#[test]
fn only_an_ability_knows_how_long_it_was_held() {
    let message = fault(&[("data/effects/a.ron", r#"(id: "p:a", on_apply: [Noise("v.held")])"#)]);
    assert!(message.contains("held"), "{message}");
}

#[test]
fn an_items_resource_has_no_base() {
    let formula = "q.item_resource('this', 'p:rounds', 'base')";
    let message = fault(&[
        ("data/item_resources/a.ron", r#"(id: "p:rounds")"#),
        ("data/abilities/a.ron", &format!(r#"(id: "p:a", root: Noise("{formula}"))"#)),
    ]);
    assert_eq!(message, "an item's resource has no such part");
}

#[test]
fn an_affix_must_fit_its_enchantment() {
    let with = |tiers| {
        let pool = format!(r#"(id: "p:a", affixes: [(enchantment: "p:hard", tiers: {tiers})])"#);
        fault(&[ENCHANTMENTS, ("data/affix_pools/a.ron", &pool)])
    };
    assert_eq!(with("[]"), "`p:hard` has from 1 to 2 tiers");
    assert_eq!(with("[(), (), ()]"), "`p:hard` has from 1 to 2 tiers");
    assert!(with(r#"[(values: {"armor": 1})]"#).contains("`armor`"));
}

#[test]
fn a_loadout_cannot_have_two_enchantments_of_a_group() {
    let stack = r#"(item: "p:gun", enchantments: {"p:hard": 1, "p:soft": 1})"#;
    let message = fault(&[
        ENCHANTMENTS,
        ("data/equipment_slots/a.ron", r#"(id: "p:hand")"#),
        ("data/items/a.ron", r#"(id: "p:gun")"#),
        ("data/archetypes/a.ron", &format!(r#"(id: "p:a", loadout: {{"p:hand": {stack}}})"#)),
    ]);
    assert_eq!(message, "two of these share a group");
}

#[test]
fn a_description_reads_only_what_its_record_declares() {
    let with = |text| {
        let ability =
            r#"(id: "p:a", values: {"damage": 1}, root: Commit, ui: (description: "p.a"))"#;
        fault(&[
            ("data/abilities/a.ron", ability),
            ("locales/en/a.ftl", "p-a = { $damage } at { $level }\n"),
            ("locales/fi/a.ftl", text),
        ])
    };
    assert_eq!(
        with("p-a = { $damge }\n"),
        "in `fi`, `p-a` reads `$damge`, which this record does not declare in `values`"
    );
    assert!(with("p-a = { p-b }\n").starts_with("in `fi`, `p-a` cannot be put into words"));
}

#[test]
fn a_hotbar_holds_only_what_its_input_can_start() {
    let message = fault(&[
        ("data/abilities/a.ron", r#"(id: "p:aimed", targeting: Point, root: Commit)"#),
        ("data/inputs/a.ron", r#"(id: "p:button")"#),
        (
            "data/archetypes/a.ron",
            r#"(id: "p:a", abilities: ["p:aimed"], hotbar: {"p:button": "p:aimed"})"#,
        ),
    ]);
    assert_eq!(message, "`p:button` cannot start `p:aimed`");

    let rules = rules();
    let (mut world, [actor]) = bodies(&rules);
    for input in ["p:button", "p:stick"].map(|key| rules.id(key).unwrap()) {
        let bind = Command::Bind { actor, input, ability: rules.id("p:aimed").ok() };
        assert_eq!(world.run(bind, &()), Err(Refusal::BadInput));
    }
}

#[test]
fn a_stack_of_the_games_own_brings_its_rolls_and_resources_if_they_make_sense() {
    let rules = rules();
    let (mut world, [actor]) = bodies(&rules);
    let (slot, rounds) = (rules.id("p:hand").unwrap(), rules.id("p:rounds").unwrap());
    let [hard, soft] = ["p:hard", "p:soft"].map(|key| rules.id(key).unwrap());
    let gun = || ItemStack::new(rules.id("p:gun").unwrap(), 1).enchanted(hard, 1);
    let mut equip = |stack| world.run(Command::Equip { actor, slot, stack }, &()).map(drop);

    assert_eq!(equip(gun().enchanted(soft, 1)), Err(Refusal::DoesNotFit));
    assert_eq!(equip(gun().holding(rules.id("p:fuel").unwrap(), 1.0)), Err(Refusal::DoesNotFit));
    assert_eq!(equip(gun().holding(rounds, -1.0)), Err(Refusal::BadNumber));
    assert_eq!(equip(gun().with_enchantment_value(hard, "armor", 1.0)), Err(Refusal::UnknownValue));
    assert_eq!(
        equip(gun().with_enchantment_value(hard, "armour", 7.0).holding(rounds, 2.0)),
        Ok(())
    );

    let wearer = world.actor(actor).unwrap();
    assert_eq!(wearer.item_resource(slot, rounds), Ok(Some((2.0, 6.0))));
    assert_eq!(wearer.stat(rules.id("core:armour").unwrap()), Ok(7.0));
}

#[test]
fn a_game_can_list_scores_and_ask_who_can_be_targeted() {
    let rules = rules();
    let (mut world, [actor, low, high]) = bodies(&rules);
    let score = rules.id("p:threat").unwrap();
    let mut set =
        |towards, value| world.run(Command::SetScore { actor, score, towards, value }, &());
    set(low, 1.0).unwrap();
    set(high, 2.0).unwrap();
    assert_eq!(set(high, f32::NAN), Err(Refusal::BadNumber));
    assert_eq!(world.actor(actor).unwrap().scores(score), Ok(vec![(high, 2.0), (low, 1.0)]));

    world.run(Command::SetLevel { actor: high, level: 2.0 }, &()).unwrap();
    assert_eq!([low, high].map(|it| world.can_target(actor, it, &())), [Ok(true), Ok(false)]);
}

#[test]
fn a_spawn_for_which_the_host_has_no_room_changes_nothing() {
    struct Full;

    impl Host for Full {
        fn room(&self, _: ArchetypeId, _: Vec3) -> Option<Vec3> {
            None
        }
    }

    let rules = rules();
    let (mut world, [owner, dead]) = bodies(&rules);
    let pet = || Spawn::new(rules.id("p:pet").unwrap()).owned_by(owner);
    world.run(pet(), &Full).unwrap();
    world.run(Command::Kill { actor: dead, by: None }, &Full).unwrap();

    let before = world.hash();
    assert_eq!(world.run(pet().at(Vec3::ZERO), &Full), Err(Refusal::NoRoom));
    let respawn = Command::Respawn { actor: dead, at: Some(Vec3::ZERO) };
    assert_eq!(world.run(respawn, &Full), Err(Refusal::NoRoom));
    assert_eq!(world.hash(), before);
}

#[test]
fn watching_is_not_state_and_reports_only_the_sum_of_changes() {
    let rules = rules();
    let (mut world, [actor]) = bodies(&rules);
    let (before, mut events) = (world.hash(), Vec::new());
    world.take_events(&mut events);
    world.watch(actor, rules.id("core:level").unwrap()).unwrap();
    assert_eq!(world.hash(), before);

    for level in [2.0, 5.0] {
        world.run(Command::SetLevel { actor, level }, &()).unwrap();
    }
    world.take_events(&mut events);
    let [Event { kind: EventKind::StatChanged(change), .. }] = events[..] else {
        panic!("{events:?}");
    };
    assert_eq!((change.before, change.after), (1.0, 5.0));
}
