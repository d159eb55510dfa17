//! Every fault in one run, each where it was made, and none that follow from another.

use scathe_data::{Code, Source};

use crate::game::*;

const USER: (&str, &str) = (MONSTERS, r#"(id: "game:m", size: 1, spells: ["game:zap"])"#);
const ZAP: &str = r#"Spell(id: "game:zap", power: 1)"#;

#[test]
fn five_unrelated_mistakes_get_five_diagnostics() {
    let spells = r#"[
    (id: "game:a", power: 1, titel: "A"),
    (id: "game:b", power: 1 title: "B"),
    (id: "game:c", power: 101),
    (id: "game:d", power: 1, steps: [Wiat(2)]),
    (id: "game:poison", power: 1, then: "game:posion"),
    (id: "game:zap", power: 1, then: "game:b"),
]"#;
    let faults = faults(&[pack(&[(SPELLS, spells), USER])]);
    assert_eq!(faults.iter().map(|f| f.span().line()).collect::<Vec<_>>(), [2, 3, 4, 5, 6]);
    insta::assert_snapshot!(faults);
}

#[test]
fn every_fault_of_one_record_is_found() {
    let spell = r#"(
    id: "game:zap",
    id: "game:zap",
    title: 5,
    tags: "game:fire",
    hours: Add(["dusk"]),
    lasts: For,
    steps: [Shout(1), Hit(amount: 1, amount: 2, kind: "cut"), Only((anny: []))],
)"#;
    insta::assert_snapshot!(report(&[(SPELLS, spell), USER]));
}

#[test]
fn faults_of_declaring() {
    let spells = r#"[
    (id: "game:a", power: 1),
    (id: "game:a", power: 2),
    (power: 1),
    (id: 7, power: 1),
    "game:b",
    Delete("game:a"),
    Spel(id: "game:c", power: 1),
    (id: "game:d", power: 1, pulse: (every: 1)),
]"#;
    insta::assert_snapshot!(report(&[(SPELLS, spells)]));
}

#[test]
fn a_fault_in_a_patch_points_at_the_patch() {
    let spells = r#"[(id: "game:a", power: 1, steps: [Shout]), (id: "game:zap", power: 1)]"#;
    let patches = r#"[
    (id: "game:a", power: -1),
    (id: "game:a", titel: "A"),
    (id: "game:a", steps: Remove([Shuot])),
    (id: "game:a", steps: Edit(ad: [Shout])),
    (id: "game:a", power: Add([1])),
    (id: "game:a", pulse: Unset),
    (id: "game:aa", power: 1),
    Delete("game:zap"),
]"#;
    insta::assert_snapshot!(report(&[
        (SPELLS, spells),
        ("data/spells/x.update.ron", patches),
        USER
    ]));
}

#[test]
fn faults_of_extending() {
    let monsters = r#"[
    (id: "game:a", extends: "game:b"),
    (id: "game:b", extends: "game:a"),
    (id: "game:child_of_loop", extends: "game:a"),
    (id: "game:orphan", extends: "game:nobody"),
    (id: "game:parent", size: "big"),
    (id: "game:son", extends: "game:parent"),
    (id: "game:daughter", extends: "game:parent", stats: {"a": 1, "a": 2}),
]"#;
    insta::assert_snapshot!(report(&[(MONSTERS, monsters)]));
}

#[test]
fn a_misplaced_record_is_one_fault() {
    let paths = [
        "data/spels/a.ron",
        "data/Spells/a.ron",
        "data/magic/a.ron",
        "data/spells.ron",
        "Data/spells/a.ron",
        "spells/a.ron",
        "data/tags/a.ron",
    ];
    let reports = paths.map(|path| {
        let faults = faults(&[pack(&[(path, ZAP), USER])]);
        assert_eq!(faults.len(), 1, "{faults:?}");
        faults.to_string()
    });
    insta::assert_snapshot!(reports.join("\n\n"));
}

#[test]
fn a_malformed_key_is_one_fault() {
    let reports = [r#"id: "zap""#, r#"id: "Game:Zap""#, r#"id: "game:zap ""#, r#"ID: "game:zap""#]
        .map(|id| {
            let faults = faults(&[pack(&[(SPELLS, &format!("({id}, power: 1)")), USER])]);
            assert_eq!(faults.len(), 1, "{faults:?}");
            faults.to_string()
        });
    insta::assert_snapshot!(reports.join("\n\n"));
}

#[test]
fn a_misspelt_field_does_not_set_off_the_records_checks() {
    let spell = r#"(id: "game:zap", power: 1, last: For(2), pulse: (every: 1))"#;
    let faults = faults(&[pack(&[(SPELLS, spell), USER])]);
    assert_eq!(places(&faults), ["unknown-field game/data/spells/all.ron:1:28"]);
}

#[test]
fn faults_of_manifests() {
    let manifest = |text: &str| vec![pack(&[("pack.ron", text)])];
    let cases = [
        manifest(""),
        manifest(r#"(id: "My Game", version: "1.0", format: 99)"#),
        vec![pack_with("a", r#"dependencies: [("b", "^2")]"#), pack_with("b", "")],
        vec![pack_with("a", r#"dependencies: ["b"]"#)],
        vec![pack_with("a", r#"load_after: ["b"]"#), pack_with("b", r#"load_after: ["a"]"#)],
        vec![pack_with("a", ""), pack_with("a", "")],
        vec![pack_with("a", r#"redirects: {"a:x": "a:y", "a:y": "a:x"}"#)],
        vec![pack_with("a", r#"redirects: {"a:": "b:x"}"#)],
        vec![pack_with("a", r#"redirects: {"game:zap": "game:gone"}"#).with(USER.0, USER.1)],
    ];
    insta::assert_snapshot!(cases.map(|packs| faults(&packs).to_string()).join("\n\n"));
}

#[test]
fn input_past_a_limit_is_refused() {
    let huge = Source::decode("huge.ron", &vec![b' '; (32 << 20) + 1]).unwrap_err();
    let deep = report(&[(SPELLS, &"A(\n".repeat(100_000))]);
    insta::assert_snapshot!(format!("{huge}\n\n{deep}"));
}

#[test]
fn the_deepest_nesting_allowed_decodes() {
    let nested = |depth| format!("{}Shout{}", "Repeat(".repeat(depth), ")".repeat(depth));
    assert!(decode::<Step>(&nested(64)).is_ok());
    assert_eq!(decode::<Step>(&nested(65)).unwrap_err()[0].code(), Code::Limit);
}

#[test]
fn json_holds_the_place_and_the_fix() {
    let faults = faults(&[pack(&[(SPELLS, ZAP), (MONSTERS, &USER.1.replace("zap", "zip"))])]);
    insta::assert_snapshot!(serde_json::to_string_pretty(&faults).unwrap());
}

#[test]
fn a_misspelt_extends_is_one_fault() {
    let monsters = r#"[(id: "game:a", size: 1), (id: "game:b", extend: "game:a")]"#;
    let faults = faults(&[pack(&[(MONSTERS, monsters)])]);
    assert_eq!(places(&faults), ["unknown-field game/data/monsters/all.ron:1:42"]);
    assert_eq!(faults[0].fix(), Some("did you mean `extends`?"));
}

#[test]
fn uses_of_a_broken_manifests_redirects_are_not_blamed() {
    let manifest = r#"(id: "game", version: "1", format: 1, redirects: {"old:": "game:"})"#;
    let user = USER.1.replace("game:zap", "old:zap");
    let faults = faults(&[pack(&[("pack.ron", manifest), (SPELLS, ZAP), (MONSTERS, &user)])]);
    assert_eq!(places(&faults), ["pack game/pack.ron:1:23"]);
}
