//! `scathe check` and `scathe test`.

use crate::shell::{Desk, SCENARIO};

#[test]
fn five_unrelated_mistakes_get_five_diagnostics_on_their_lines() {
    let desk = Desk::new();
    desk.edit("game/data/abilities/strike.ron", "game:bleeding", "game:bleding");
    desk.edit("game/data/archetypes/fighters.ron", "abilities:", "abilites:");
    desk.edit("game/data/effects/bleeding.ron", "For(", "Fro(");
    desk.edit("game/data/effects/bleeding.ron", "base: 2", r#"base: "2 * v.levl""#);
    desk.edit(SCENARIO, r#"to: "dummy""#, r#"to: "dumy""#);

    let output = desk.scathe(&["check", "game", "--format", "json"]);
    let place = |it: &serde_json::Value| format!("{}:{}", it["file"].as_str().unwrap(), it["line"]);
    let places: Vec<_> =
        output.json()["diagnostics"].as_array().unwrap().iter().map(place).collect();
    let expected = [
        "game/data/abilities/strike.ron:10",
        "game/data/archetypes/fighters.ron:2",
        "game/data/effects/bleeding.ron:3",
        "game/data/effects/bleeding.ron:5",
        "game/scenarios/strike.ron:10",
    ];
    assert_eq!((output.code, places), (1, expected.map(str::to_owned).to_vec()));

    let output = desk.scathe(&["check", "game"]);
    assert_eq!(output.out, "checked 1 pack and 1 scenario: 5 errors, 0 warnings\n");
    insta::assert_snapshot!(output.err);
}

#[test]
fn a_missing_dependency_does_not_make_every_key_in_a_scenario_unknown() {
    let desk = Desk::new();
    desk.edit("game/pack.ron", "format: 1", r#"format: 1, dependencies: ["base"]"#);
    let json = desk.scathe(&["check", "game", "--format", "json"]).json();
    assert_eq!(json["diagnostics"].as_array().unwrap().len(), 1, "{json}");
}

#[test]
fn each_pack_is_loaded_with_its_own_dependencies_and_no_others() {
    let desk = Desk::new();
    desk.write(
        "hard/pack.ron",
        r#"(id: "hard", version: "1.0.0", format: 1, dependencies: ["game"])"#,
    );
    desk.write(
        "hard/data/archetypes/a.update.ron",
        r#"(id: "game:dummy", stats: {"core:armour": 300})"#,
    );
    desk.write(
        "hard/scenarios/tough.ron",
        r#"(actors: [("d", "game:dummy")], script: [Hit("d", ("game:cut", 20)), ExpectHit(amount: 5)])"#,
    );
    let output = desk.scathe(&["test", "game", "hard", "--format", "json"]);
    assert_eq!((output.code, output.json()["passed"].as_u64()), (0, Some(2)), "{}", output.err);
}

#[test]
fn a_failed_expectation_shows_its_line_and_both_numbers() {
    let desk = Desk::new();
    desk.edit(SCENARIO, "== 34", "== 35");
    let output = desk.scathe(&["test", "game"]);
    assert_eq!(
        (output.code, &*output.out),
        (1, "FAIL game/scenarios/strike.ron\n0 passed, 1 failed\n")
    );
    insta::assert_snapshot!(output.err);
    assert_eq!(desk.scathe(&["run", SCENARIO]).code, 1);
    assert_eq!(desk.scathe(&["check", "game"]).code, 0);
}

#[test]
fn a_broken_scenario_fails_and_the_others_still_run() {
    let desk = Desk::new();
    desk.write("game/scenarios/a/unclosed.ron", "Scenario(script: [");
    desk.write("game/scenarios/a/binary.ron", [0xff, 0x00, 0xc3]);
    let output = desk.scathe(&["test", "game", "--format", "json"]);
    let json = output.json();
    assert_eq!(
        (output.code, json["passed"].as_u64(), json["failed"].as_u64()),
        (1, Some(1), Some(2))
    );
}

#[test]
fn the_scenarios_of_a_pack_that_does_not_load_all_fail() {
    let desk = Desk::new();
    desk.edit("game/data/effects/bleeding.ron", "For(", "Fro(");
    let output = desk.scathe(&["test", "game", "--format", "json"]);
    assert_eq!((output.code, output.json()["failed"].as_u64()), (1, Some(1)));
}

#[test]
fn finding_no_scenario_is_a_failure() {
    let desk = Desk::new();
    std::fs::remove_file(desk.path().join(SCENARIO)).unwrap();
    let output = desk.scathe(&["test", "game"]);
    assert_eq!(output.code, 1);
    assert!(output.err.contains("has no scenarios"), "{}", output.err);
}

#[test]
fn files_read_the_same_however_an_editor_saves_them() {
    let desk = Desk::new();
    let (text, log) = (desk.read(SCENARIO), desk.scathe(&["run", SCENARIO]).out);
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
    for bytes in [marked, text.replace('\n', "\r").into_bytes(), utf16] {
        desk.write(SCENARIO, bytes);
        assert_eq!(desk.scathe(&["run", SCENARIO]).out, log);
    }
}

#[test]
fn misuse_exits_with_two_and_prints_no_result() {
    let desk = Desk::new();
    for arguments in [
        &[][..],
        &["check"],
        &["check", "nowhere"],
        &["test", SCENARIO],
        &["run", "game"],
        &["run", "nowhere.ron"],
        &["run", SCENARIO, "--seed", "x"],
        &["check", "game", "--format", "yaml"],
        &["eval", "1", "--tick", "3"],
        &["why", SCENARIO, "nobody"],
        &["explain", SCENARIO, "hero"],
        &["explain", SCENARIO, "hero", "core:armor"],
        &["explain", SCENARIO, "dummy", "--tick", "9999"],
    ] {
        let output = desk.scathe(arguments);
        assert_eq!((output.code, &*output.out), (2, ""), "{arguments:?}");
        assert!(!output.err.is_empty());
    }
}
