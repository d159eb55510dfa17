use scathe::{Pack, Rules};

use crate::{PACK, rules_with};

/// Checks that a record whose `fields` are on its second line has one fault, there, at `culprit`.
#[track_caller]
fn assert_fault(registry: &str, fields: &str, code: &str, culprit: &str) {
    let (path, text) = (format!("data/{registry}/a.ron"), format!("(id: \"more:a\",\n{fields})"));
    let faults = rules_with(&[(&path, &text)]).unwrap_err();
    let [fault] = faults.iter().collect::<Vec<_>>()[..] else { panic!("{faults}") };
    let span = fault.span();
    let found = (span.source().name(), span.line(), fault.code().name(), span.text());
    assert_eq!(found, (&*format!("more/{path}"), 2, code, culprit), "{faults}");
}

#[test]
fn an_actions_arguments_are_checked() {
    let action = |call: &str| format!("root: Do([Native({call})])");
    assert_fault("abilities", &action(r#""threat:ad""#), "unknown-key", r#""threat:ad""#);
    assert_fault("abilities", &action(r#""threat:add", (amont: 1)"#), "unknown-field", "amont");
    assert_fault("abilities", &action(r#""threat:add", (amount: [1])"#), "wrong-type", "[1]");
}

#[test]
fn a_formula_in_an_argument_is_checked_against_where_it_stands() {
    let fields = r#"root: Native("threat:goad", (per_second: "v.impact_speed"))"#;
    assert_fault("abilities", fields, "out-of-context", "v.impact_speed");
}

#[test]
fn a_querys_arguments_are_checked_inside_the_formula() {
    let fields = r#"root: Noise("q.threat.of('sorce', 'target')")"#;
    assert_fault("abilities", fields, "unknown-name", "'sorce'");
}

#[test]
fn an_elements_arguments_are_checked() {
    let goad = |arguments: &str| format!(r#"root: Native("threat:goad", ({arguments}))"#);
    assert_fault("abilities", &goad("per_second: -1"), "out-of-range", "-1");
    assert_fault(
        "abilities",
        &goad(r#"per_second: 1, timeout: "soon""#),
        "wrong-type",
        r#""soon""#,
    );
    assert_fault("abilities", &goad("timeout: 1"), "missing-field", "(timeout: 1)");
}

#[test]
fn the_arguments_of_parts_stages_selectors_and_triggers_are_checked() {
    let part = r#"duration: Infinite, parts: [Native("threat:taunt", (lead: 0))]"#;
    assert_fault("effects", part, "out-of-range", "0");
    let stage = r#"stages: [Apply, Native("threat:record", (factor: -2))]"#;
    assert_fault("pipelines", stage, "out-of-range", "-2");
    let selector = r#"root: Do([Kill(to: Native("threat:top", (count: 0)))])"#;
    assert_fault("abilities", selector, "out-of-range", "0");
    let trigger = r#"on: Native("threat:hit_by_rival", (often: true)), actions: [Kill]"#;
    assert_fault("procs", trigger, "unknown-field", "often");
}

#[test]
fn a_key_serves_only_as_the_kind_that_it_was_added_as() {
    assert_fault("abilities", r#"root: Native("threat:add")"#, "unknown-key", r#""threat:add""#);
}

#[test]
fn the_pack_does_not_load_without_the_crate() {
    let faults = Rules::from_packs([Pack::read(PACK).unwrap()]).unwrap_err().to_string();
    assert!(faults.contains("no extension adds `threat:taunt`"), "{faults}");
}
