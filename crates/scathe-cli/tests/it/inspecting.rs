//! `scathe eval`, `explain` and `why`.

use crate::shell::{Desk, SCENARIO, repository, scathe};

#[test]
fn a_formula_may_start_with_a_minus_sign() {
    for (formula, value) in
        [("-2 * 3", "-6\n"), ("-math.pi < 0", "1\n"), ("--1", "1\n"), ("0.1", "0.1\n")]
    {
        assert_eq!(scathe(repository(), &["eval", formula]).out, value);
    }
    for arguments in [["eval", "--format", "json", "-0.1"], ["eval", "-0.1", "--format", "json"]] {
        assert_eq!(scathe(repository(), &arguments).out, "{\"value\":-0.1}\n");
    }
}

#[test]
fn a_broken_formula_is_a_fault_with_a_column() {
    let output = scathe(repository(), &["eval", "1 + math.flor(2)", "--format", "json"]);
    assert_eq!((output.code, output.json()["diagnostics"][0]["column"].as_u64()), (1, Some(5)));
}

#[test]
fn a_formula_can_ask_about_a_scenario_at_a_tick() {
    let (desk, formula) = (Desk::new(), "q.stat('dummy', 'core:health')");
    let at = |tick| desk.scathe(&["eval", formula, "--scenario", SCENARIO, "--tick", tick]).out;
    assert_eq!([at("4"), at("5")], ["50\n", "40\n"]);
}

#[test]
fn a_stat_is_explained_source_by_source() {
    let scenario = "packs/duel/scenarios/a_cornered_boar_rages_once.ron";
    let output = scathe(repository(), &["explain", scenario, "boar", "duel:power"]);
    insta::assert_snapshot!(output.out);
    let json =
        scathe(repository(), &["explain", scenario, "boar", "duel:power", "--format", "json"])
            .json();
    let modifier = &json["breakdown"]["modifiers"][0];
    assert_eq!(
        (&modifier["origin"]["Effect"], &modifier["source"]),
        (&"duel:rage".into(), &"boar".into())
    );
}

#[test]
fn a_hit_is_explained_stage_by_stage() {
    let desk = Desk::new();
    insta::assert_snapshot!(desk.scathe(&["explain", SCENARIO, "dummy", "--tick", "10"]).out);
    let json = desk.scathe(&["explain", SCENARIO, "dummy", "--format", "json"]).json();
    let report = &json["hits"][0]["report"];
    assert_eq!((&report["damage_type"], &report["by"]), (&"game:bleed".into(), &"hero".into()));
}

#[test]
fn why_names_the_gate_and_its_numbers() {
    let desk = Desk::new();
    insta::assert_snapshot!(desk.scathe(&["why", SCENARIO, "hero"]).out);
    let json = desk.scathe(&["why", SCENARIO, "hero", "--last", "1", "--format", "json"]).json();
    let attempt = &json["attempts"][0];
    assert_eq!((&attempt["refusal"], &attempt["numbers"][0]), (&"OnCooldown".into(), &15.0.into()));
}
