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

/// The column and the likely fix of the one fault in a file of spells.
fn column_and_fix(spells: &str) -> (usize, String) {
    let faults = faults(&[pack(&[(SPELLS, spells)])]);
    assert_eq!(faults.len(), 1, "{faults:?}");
    (faults[0].span().column(), faults[0].fix().unwrap().to_owned())
}

#[test]
fn records_with_no_list_around_them() {
    let (a, b) = (r#"(id: "game:a", power: 1)"#, r#"(id: "game:b", power: 1)"#);
    let list = "put several records in one list, as in `[(..), (..)]`";
    assert_eq!(column_and_fix(&format!("{a}\nSpell{b}")), (1, list.into()));
    assert_eq!(column_and_fix(&format!("{a},\n{b}")), (25, list.into()));
    assert_eq!(column_and_fix(&format!("{a}, /* next */ {b}")), (25, list.into()));
    for end in ["\n", " // a note\n", " /* a note */"] {
        assert_eq!(column_and_fix(&format!("{a},{end}")), (25, "remove this comma".into()));
    }
    let comma = "is a comma or a colon missing before this?";
    assert_eq!(column_and_fix(&format!("[{a}\n{b}]")), (1, comma.into()));
}

#[test]
fn double_quotes_inside_a_formula() {
    assert_eq!(
        column_and_fix(r#"(id: "game:a", power: "q.stat("this")")"#),
        (31, "text in a formula goes in single quotes, as in 'this'".into())
    );
}
