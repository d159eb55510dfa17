//! Mistakes in the aftermath's records are reported as any others are.

use crate::town::try_rules;

#[test]
fn each_mistake_gets_one_diagnostic_at_its_place() {
    let course = |phases: &str| ("courses", format!(r#"(id: "t:x", phases: [{phases}])"#));
    let pursuit = |fields: &str| ("pursuits", format!(r#"(id: "t:x", {fields})"#));
    let village =
        |people: &str| ("villages", format!(r#"(id: "t:x", places: ["inn"], people: [{people}])"#));
    let record = |registry, fields: &str| (registry, format!(r#"(id: "t:x", {fields})"#));
    let cases = [
        (course(""), "invalid", "[]"),
        (course(r#"("a", "5 weeks")"#), "wrong-type", r#""5 weeks""#),
        (course(r#"("a", 0)"#), "out-of-range", "0"),
        (course(r#"("a", ("2h", "1h"))"#), "invalid", r#"("2h", "1h")"#),
        (course(r#"("a", 1), ("a", 2)"#), "duplicate", r#"("a", 2)"#),
        (course(r#"(name: "a", lasts: 1, next: [To("b")])"#), "unknown-name", r#"To("b")"#),
        (course(r#"(name: "a", lasts: 1, quiet: true, hurts: 1)"#), "invalid", "true"),
        (
            course(r#"(name: "a", lasts: 1, says: "{woh} aches")"#),
            "unknown-name",
            r#""{woh} aches""#,
        ),
        (
            course(r#"(name: "a", lasts: 1, when: "q.hurt('target')")"#),
            "out-of-context",
            "q.hurt('target')",
        ),
        (
            record("items", r#"means: (use: Strike, course: "t:bruise")"#),
            "unknown-key",
            r#""t:bruise""#,
        ),
        (
            record("wounds", r#"course: "t:bruised", from: (at_least: 0.5, below: 0.2)"#),
            "invalid",
            "0.2",
        ),
        (record("crimes", "from: (intents: [Defence])"), "invalid", "[Defence]"),
        (record("traps", r#"item: "t:club""#), "invalid", r#""t:club""#),
        (
            record("routines", r#"stops: [(from: "09:00"), (from: "08:00")]"#),
            "invalid",
            r#"(from: "08:00")"#,
        ),
        (record("routines", r#"stops: [(from: "24:00")]"#), "wrong-type", r#""24:00""#),
        (record("aftermath", "dials: {Violence: -1}"), "out-of-range", "-1"),
        (pursuit("weight: 1, deeds: [Fight]"), "invalid", "[Fight]"),
        (pursuit(r#"weight: 1, deeds: [Poison(with: "t:club")]"#), "invalid", r#""t:club""#),
        (
            pursuit(r#"weight: "q.grudge('this', 'target')""#),
            "invalid",
            r#""q.grudge('this', 'target')""#,
        ),
        (pursuit(r#"weight: "q.hurt('Ada')""#), "out-of-context", "q.hurt('Ada')"),
        (pursuit(r#"weight: "q.total('harm')""#), "unknown-name", "'harm'"),
        (village(r#"(name: "Ada", home: "imn")"#), "unknown-name", r#""imn""#),
        (village(r#"(name: "Ada", likes: {"Eve": 1})"#), "unknown-name", r#""Eve""#),
        (village(r#"(name: "Ada"), (name: "Ada")"#), "duplicate", r#""Ada""#),
        (village(r#"(name: "this")"#), "invalid", r#""this""#),
        (village(r#"(name: "Ada", traits: {Temper: 2})"#), "out-of-range", "2"),
    ];
    for ((registry, text), code, place) in cases {
        let faults = try_rules(&[(registry, &text)]).expect_err(&text);
        let found: Vec<_> = faults.iter().map(|it| (it.code().name(), it.span().text())).collect();
        assert_eq!(found, [(code, place)], "{text}");
    }
}

#[test]
fn the_settings_are_declared_at_most_once() {
    let faults = try_rules(&[("aftermath", r#"[(id: "t:a"), (id: "t:b")]"#)]).unwrap_err();
    assert_eq!(
        faults.iter().map(|it| it.fix()).collect::<Vec<_>>(),
        [Some("patch `t:a` in an `.update.ron` file")]
    );
}
