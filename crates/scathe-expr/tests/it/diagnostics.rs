//! A fault in a formula is shown where it was typed.

use scathe_data::Code;

use crate::game::*;

fn reports(setting: &Setting, cases: &[&str]) -> String {
    let report = |ron: &&str| setting.compile(ron).unwrap_err().to_string();
    cases.iter().map(report).collect::<Vec<_>>().join("\n\n")
}

fn shorthand_reports(cases: &[&str]) -> String {
    let cases: Vec<_> = cases.iter().map(|shorthand| quoted(shorthand)).collect();
    reports(&Setting::default(), &cases.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn slips_of_syntax() {
    insta::assert_snapshot!(shorthand_reports(&[
        "",
        "2 +",
        "(1 + 2",
        "1 + 2)",
        "2 v.a",
        "1,5 * v.a",
        "math.max(1,5, 2)",
        "v.a = 1",
        "v.a and v.b",
        "not v.a",
        "50%",
        "1.2.3",
        "q.health(‘source’)",
        "q.health(source)",
        "q.health('source)",
    ]));
}

#[test]
fn unknown_names_and_wrong_arguments() {
    insta::assert_snapshot!(shorthand_reports(&[
        "math.flor(1)",
        "floor(1)",
        "level",
        "q.helth('source')",
        "q.health('sorce')",
        "q.health()",
        "q.name_length(v.a)",
        "q.name_length(1)",
        "q.secret(1)",
        "q.ref('game:none')",
    ]));
}

#[test]
fn faults_of_typed_records() {
    let cases = [
        "Summ([1])",
        "Clamp(value: 1, min: 0)",
        "[1]",
        "Chance(0,5)",
        "Compare(1, Les, 2)",
        "1e39",
    ];
    insta::assert_snapshot!(reports(&Setting::default(), &cases));
}

#[test]
fn every_fault_of_a_formula_is_found() {
    let ron = r#"Sum(["1 +", "v.nope * math.flor(q.x) + v.nor", Summ([1]), "("])"#;
    let faults = Setting::default().compile(ron).unwrap_err();
    let found: Vec<_> = faults.iter().map(|fault| fault.span().text()).collect();
    assert_eq!(found, ["", "v.nope", "math.flor", "v.nor", "Summ", ""]);
}

#[test]
fn a_fault_is_placed_inside_the_string_whatever_comes_before() {
    let cases = [
        r#""q.name_length('é⚡') + q.ref('game:none')""#,
        r#""\t1 +\n q.ref(\'game:none\')""#,
        r#""q.name_length('\u{26a1}\xe9\x41\\\"') + q.ref('game:none')""#,
        r##"r#"q.name_length('\"') + q.ref('game:none')"#"##,
        "\"1 +\r\n  2 +\r\n  q.ref('game:none')\"",
    ];
    for ron in cases {
        let faults = Setting::default().compile(ron).unwrap_err();
        assert_eq!(faults[0].span().text().replace('\\', ""), "'game:none'", "{ron}");
    }
}

#[test]
fn a_formula_reads_only_what_its_context_has() {
    let formulas = r#"(id: "game:hurt", value: "q.health('source') < 10")"#;
    let setting = Setting { context: "stat", ..Setting::with_formulas(formulas) };
    assert!(setting.compile(r#""v.a""#).is_ok());
    let cases = [r#""v.a + q.health('source')""#, "Chance(0.5)", r#"Not(Ref("game:hurt"))"#];
    insta::assert_snapshot!(reports(&setting, &cases));
}

#[test]
fn a_loop_of_named_formulas_is_shown_once() {
    let setting = Setting::with_formulas(
        r#"[
    (id: "game:a_way_in", value: Ref("game:d")),
    (id: "game:b", value: "1 + q.ref('game:c')"),
    (id: "game:c", value: Ref("game:d")),
    (id: "game:d", value: Not(Ref("game:b"))),
]"#,
    );
    insta::assert_snapshot!(reports(&setting, &[r#"Ref("game:c")"#]));
}

#[test]
fn a_broken_named_formula_is_one_fault_whether_or_not_it_is_used() {
    let cases = [
        (r#"value: "1 +""#, Code::Syntax),
        ("value 1", Code::Syntax),
        ("valu: 1", Code::UnknownField),
        (r#"value: Ref("game:f")"#, Code::Cycle),
    ];
    for (fields, code) in cases {
        let setting = Setting::with_formulas(format!(r#"(id: "game:f", {fields})"#));
        for ron in ["1", r#"Sum([Ref("game:f"), Ref("game:f")])"#] {
            let codes: Vec<_> =
                setting.compile(ron).unwrap_err().iter().map(|f| f.code()).collect();
            assert_eq!(codes, [code], "{fields} used as {ron}");
        }
    }
}

#[test]
fn faults_of_curves() {
    let curves = r#"[
    (id: "game:empty", points: []),
    (id: "game:back", points: [(1, 1), (3, 1), (2, 1)]),
]"#;
    let setting = Setting { curves: curves.to_owned(), ..Setting::default() };
    let ron = r#""q.curve('game:empty', 1) + q.curve('game:back', v.a) + q.curve('game:bak', 1)""#;
    insta::assert_snapshot!(reports(&setting, &[ron]));
}
