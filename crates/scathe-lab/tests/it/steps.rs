//! What steps do to the world and the arena.

use scathe_core::Tick;
use scathe_lab::Options;

use crate::yard::{brief, cast, pair, passes};

#[test]
fn a_resource_that_starts_full_stays_full_when_its_maximum_is_set() {
    passes(&cast(
        r#"(name: "x", archetype: "t:plain", stats: {"core:max_health": 500, "t:mana": 5}, tags: ["t:wet"])"#,
        r#"Expect("q.stat('x', 'core:health') == 500 && q.stat('x', 't:mana') == 5"),
        Expect("q.has_tag('x', 't:wet')"),
        ExpectCount(ResourceChanged, 0),"#,
    ));
}

#[test]
fn an_actor_may_face_one_that_is_listed_after_it() {
    passes(&cast(
        r#"(name: "x", archetype: "t:plain", faces: "y"), (name: "y", archetype: "t:plain", at: (-3, 0, 0))"#,
        r#"Expect("q.facing('x', 'y', 1) && !q.facing('y', 'x', 45)")"#,
    ));
}

#[test]
fn a_label_revokes_its_own_grant() {
    passes(&pair(
        r#"AddModifier(actor: "a", stat: "core:armour", op: Flat, value: 5, label: "small"),
        AddModifier("a", "core:armour", Flat, 20, "big"),
        Revoke("small"),
        Expect("q.stat('a', 'core:armour') == 20"),
        ExpectRefused(command: Revoke("small"), reason: NotHeld),"#,
    ));
}

#[test]
fn a_name_stands_for_nobody_until_it_is_given() {
    passes(&pair(
        r#"Expect("!q.present('c') && !q.present('loot')"),
        Spawn(name: "c", archetype: "t:plain", at: (2, 0, 0), owner: "a"),
        DropStack("t:stick", "b"),
        Name(name: "loot", item: "t:stick"),
        Expect("q.present('c') && q.present('loot')"),
        PickUp("a", "loot"),
        ExpectCount(Received(actor: "a", item: "t:stick", count: 1), 1),"#,
    ));
}

#[test]
fn a_step_that_cannot_be_run_fails_and_the_script_goes_on() {
    let scenario = pair(
        r#"Kill("c"),
        Name(name: "c", projectile: true),
        Despawn("b"), Teleport("a", "b"),
        Walk("a", (0, 0, 1e6)),
        Wait(2),"#,
    );
    let run = scenario.run();
    assert_eq!(run.world().tick(), Tick(2));
    insta::assert_snapshot!(brief(&run.diagnostics()).join("\n"));
}

#[test]
fn an_input_presses_once_until_it_is_lifted() {
    passes(&pair(
        r#"Press("a", "t:fire"),
        Wait(30),
        SetResource("a", "t:mana", 30),
        Press("a", "t:fire"),
        ExpectCount(AbilityStarted, 1),
        Lift("a", "t:fire"),
        Tap("a", ["t:fire"]),
        ExpectCount(AbilityStarted, 2),
        Wait(30),
        ExpectRefused(command: Tap("a", "t:fire"), reason: CannotAfford),"#,
    ));
}

#[test]
fn a_wall_stops_a_walk_until_it_is_removed() {
    passes(&pair(
        r#"AddWall(min: (2, 0, -1), max: (3, 3, 1), name: "gate"),
        Walk("a", (4, 0, 0)),
        Wait("1s"),
        ExpectAt("a", (1.7, 0, 0), 0.15),
        RemoveWall("gate"),
        Wait("1s"),
        ExpectAt("a", (5.7, 0, 0), 0.15),"#,
    ));
}

#[test]
fn a_preview_answers_and_changes_nothing() {
    let scenario =
        pair(r#"Preview("b", ("t:cut", 10)), ExpectCount(Previewed(health_lost: 10), 1)"#);
    passes(&scenario);
    assert_eq!(scenario.run().hash(), pair("").run().hash());
}

#[test]
fn saving_and_loading_changes_neither_the_end_nor_the_log() {
    let script = |between: &str| {
        let opening = r#"ApplyEffect("b", "t:burn"), Walk("b", (1, 0, 0)), Activate("a", "t:zap")"#;
        pair(&format!(
            r#"{opening}, Wait(7), {between} Activate("a", "t:zap"), Kill("a"), Wait(40)"#
        ))
    };
    let (plain, saved) = (script(""), script("SaveAndLoad,"));
    let (plain, saved) = (plain.run(), saved.run());
    assert!(saved.passed());
    assert_eq!(plain.hash(), saved.hash());
    assert_eq!(plain.log().collect::<Vec<_>>(), saved.log().collect::<Vec<_>>());
}

#[test]
fn the_hash_sees_the_seed_and_the_arena() {
    let (still, moved) = (pair("Wait(1)"), pair(r#"Teleport("a", (1, 0, 0)), Wait(1)"#));
    assert_eq!(still.run().hash(), still.run().hash());
    assert_ne!(still.run().hash(), moved.run().hash());
    assert_ne!(still.run().hash(), still.run_with(Options::new().seed(9)).hash());
}

#[test]
fn a_run_that_stops_at_a_tick_has_run_the_steps_of_that_tick() {
    let scenario = pair(r#"Wait(3), Kill("a"), Wait(1), Kill("b")"#);
    let run = scenario.run_with(Options::new().until(Tick(3)));
    assert_eq!(run.world().tick(), Tick(3));
    assert_eq!(run.evaluate("!q.is_alive('a') && q.is_alive('b')").unwrap(), 1.0);
}

#[test]
fn a_forbidden_gate_stops_a_proc_until_it_is_allowed() {
    passes(&cast(
        r#"("x", "t:spiteful")"#,
        r#"Forbid(Guard("x", "t:spite")),
        Hit("x", ("t:cut", 1)),
        ExpectWhy(actor: "x", proc: "t:spite", reason: Guard),
        Allow(Guard("x", "t:spite")),
        Hit("x", ("t:cut", 1)),
        ExpectCount(ProcFired, 1),"#,
    ));
}

#[test]
fn a_blast_does_not_strike_what_it_has_destroyed() {
    let blast = r#"(id: "t:blast", damage_type: "t:cut", amount: 500, radius: 5, push: 5)"#;
    let pack = crate::yard::pack()
        .with("data/explosion_damage/all.ron", blast)
        .with("data/archetypes/crate.ron", r#"(id: "t:crate", death: (corpse_lasts: 0))"#);
    let text = r#"(actors: [(name: "x", archetype: "t:crate", at: (0, 0, 2))], script: [
        Explode(explosion: "t:blast", at: (0, 0, 0)), ExpectCount(Despawned, 1), ExpectCount(Refused, 0),
    ])"#;
    let source = scathe_core::data::Source::new("scenario.ron", text);
    passes(&scathe_lab::Scenario::read(&crate::yard::load(pack), &source).unwrap());
}
