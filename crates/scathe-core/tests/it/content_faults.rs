use scathe_core::{Pack, Rules};

/// The messages that loading these files gives, each with its file and line.
fn faults(files: &[(&str, &str)]) -> Vec<String> {
    let pack = Pack::new("p").with("pack.ron", r#"(id: "p", version: "1.0.0", format: 1)"#);
    let pack =
        files.iter().fold(pack, |pack, (path, text)| pack.with(&format!("data/{path}.ron"), *text));
    let faults = Rules::from_packs([pack]).expect_err("the pack has faults");
    faults.iter().map(|fault| format!("{}: {}", fault.span().line(), fault.message())).collect()
}

#[test]
fn a_loop_of_stats_is_shown_whole() {
    let stats = r#"[
        (id: "p:a", derived: "q.stat('this', 'p:b')"),
        (id: "p:b", derived: "q.stat('this', 'p:a')"),
    ]"#;
    assert_eq!(
        faults(&[("stats/a", stats)]),
        ["2: stats depend on each other in a loop: p:a -> p:b -> p:a"]
    );
}

#[test]
fn a_condition_that_its_own_modifier_would_flip_is_a_loop() {
    let effect = r#"(id: "p:e", duration: Infinite, modifiers: [
        (stat: "core:max_health", op: Flat, value: 50, when: "q.stat('this', 'core:health', 'fraction') < 0.5"),
    ])"#;
    let found = faults(&[("effects/a", effect)]);
    assert!(found.len() == 1 && found[0].contains("core:health -> core:max_health"), "{found:?}");
}

#[test]
fn a_query_outside_its_context_is_refused() {
    let stat = r#"(id: "p:a", derived: "q.stat('source', 'core:armour')")"#;
    assert_eq!(faults(&[("stats/a", stat)]), ["1: a formula in a stat cannot read source"]);
}

#[test]
fn a_field_that_would_do_nothing_is_refused() {
    let effect = r#"(id: "p:e", modifiers: [(stat: "core:armour", op: Flat, value: 1)])"#;
    assert_eq!(
        faults(&[("effects/a", effect)]),
        ["1: `modifiers` does nothing on an instant effect"]
    );
}

#[test]
fn a_value_must_be_declared_to_be_read_or_set() {
    let effects = r#"[
        (id: "p:a", values: {"dose": 1}, heal: (amount: "v.does")),
        (id: "p:b", on_apply: [ApplyEffect(effect: "p:a", values: {"doze": 2})]),
    ]"#;
    assert_eq!(
        faults(&[("effects/a", effects)]),
        ["2: no value is called `v.does`", "3: this effect takes no value `doze`"]
    );
}

#[test]
fn a_record_that_the_rules_need_cannot_be_deleted() {
    let found = faults(&[("stats/a.update", r#"Delete("core:weight")"#)]);
    assert_eq!(found, ["1: the stat `core:weight` is missing"]);
}
