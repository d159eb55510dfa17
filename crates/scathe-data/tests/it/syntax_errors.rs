//! A slip of typing gets one diagnostic that names its cause.

use crate::game::*;

/// The one diagnostic for each way of spoiling the first of two spells that a monster uses.
fn reports(spoilt: &[&str]) -> String {
    let report = |fields| {
        let spells =
            format!("[\n    (id: \"game:a\", {fields}),\n    (id: \"game:b\", power: 1),\n]");
        let monster = r#"(id: "game:m", size: 1, spells: ["game:a", "game:b"])"#;
        let faults = faults(&[pack(&[(SPELLS, &spells), (MONSTERS, monster)])]);
        assert_eq!(faults.len(), 1, "{faults:?}");
        faults.to_string()
    };
    spoilt.iter().map(report).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn a_decimal_comma() {
    insta::assert_snapshot!(reports(&[
        "power: 1,5",
        "power: 1, title: {\"a\": 1,5}",
        "power: 1, lasts: For(1,5)",
        "power: 1, steps: [Wait(1,5)]",
        "power: 1, steps: [Go(at: (1, 2,5))]",
    ]));
}

#[test]
fn the_wrong_quotes() {
    insta::assert_snapshot!(reports(&[
        "power: 1, title: “Zap”",
        "power: 1, title: \"Zap”",
        "power: 1, title: 'Zap'",
        "power: 1, title: \"Zap",
        "title: \"Zap, hours: [\"day\"], power: 1",
        "power: 1, tags: [game:fire]",
        "\"power\": 1",
        "power: 1 + 2",
        "power: 1, lasts: For(5s)",
        r#"power: 1, title: "C:\games""#,
    ]));
}

#[test]
fn the_habits_of_other_languages() {
    insta::assert_snapshot!(reports(&[
        "power = 1",
        "power: 1; title: None",
        "power: 1 # strong",
        "power: 25%",
        "power: −1",
        "power:\u{a0}1",
    ]));
}

#[test]
fn missing_punctuation() {
    insta::assert_snapshot!(reports(&[
        "power: 1 title: None",
        "power 1",
        "power: 1.",
        "power: ",
        "power: 1,, title: None",
        "power: 1, steps: [Wait(1]",
        "power: 1, steps: [Wait(1)",
        "power: 1, pulse: (every: 1",
        "power: 1)",
        "power: 1 /* strong",
    ]));
}

#[test]
fn the_wrong_case() {
    insta::assert_snapshot!(reports(&[
        "Power: 1",
        "power: 1, lasts: instant",
        "power: 1, lasts: \"Instant\"",
        "power: 1, then: \"Game:B\"",
        "power: 1, lasts: For(1), pulse: pulse(every: 1)",
        "power: 1, steps: [Hit(1, \"cut\", True)]",
    ]));
}
