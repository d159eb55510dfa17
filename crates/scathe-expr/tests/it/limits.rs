//! A formula just inside each limit runs, and one past it is refused with one diagnostic.

use scathe_data::Code;
use scathe_expr::Limits;

use crate::game::*;

/// The value of the formula of size `most`, with `v.a` at 1.
#[track_caller]
fn largest(most: usize, build: impl Fn(usize) -> (Setting, String)) -> f32 {
    let compile = |size| {
        let (setting, ron) = build(size);
        setting.compile(&ron)
    };
    let codes: Vec<_> = compile(most + 1).unwrap_err().iter().map(|fault| fault.code()).collect();
    assert_eq!(codes, [Code::Limit]);
    compile(most).unwrap().evaluate(&World::with([1.0, 0.0, 0.0]))
}

fn sum(nodes: usize, terms: usize) -> (Setting, String) {
    let setting = Setting { limits: Limits { nodes, ..Limits::default() }, ..Setting::default() };
    (setting, format!("Sum([{}])", r#"SetByCaller("a"),"#.repeat(terms)))
}

#[test]
fn nodes() {
    assert_eq!(largest(63, |terms| sum(64, terms)), 63.0);
    assert_eq!(largest(1023, |terms| sum(usize::MAX, terms)), 1023.0);
}

#[test]
fn brackets() {
    let nested = |depth| format!("{}v.a{}", "math.abs(".repeat(depth), ")".repeat(depth));
    assert_eq!(largest(95, |depth| (Setting::default(), quoted(&nested(depth)))), 1.0);
}

#[test]
fn values_waiting_for_their_operator() {
    let nested = |depth| format!("{}v.a{}", "v.a + (".repeat(depth), ")".repeat(depth));
    assert_eq!(largest(31, |depth| (Setting::default(), quoted(&nested(depth)))), 32.0);
}

fn chain(length: usize, link: impl Fn(String) -> String) -> (Setting, String) {
    let links: String = (1..length)
        .map(|n| {
            format!(r#"(id: "game:f{n}", value: {}),"#, link(format!(r#"Ref("game:f{}")"#, n + 1)))
        })
        .collect();
    let formulas = format!(r#"[{links} (id: "game:f{length}", value: "v.a")]"#);
    (Setting::with_formulas(formulas), r#"Ref("game:f1")"#.to_owned())
}

#[test]
fn a_chain_of_named_formulas() {
    assert_eq!(
        largest(16, |length| chain(length, |next| format!("Not(Not(Not(Not({next}))))"))),
        1.0
    );
}

#[test]
fn named_formulas_that_double_at_each_link_are_refused() {
    let (setting, ron) = chain(16, |next| format!("Sum([{}])", vec![next; 8].join(", ")));
    assert!(setting.compile(&ron).unwrap_err().iter().all(|fault| fault.code() == Code::Limit));
}

#[test]
fn a_huge_formula_is_refused() {
    for piece in [
        "(",
        "-",
        "!",
        "1 ? ",
        "1 + ",
        "v.a ?? ",
        "math.abs(",
        "q.chance(",
        "q.name_length(",
        "q.health('source', ",
    ] {
        let faults = Setting::default().compile(&quoted(&piece.repeat(50_000))).unwrap_err();
        assert_eq!(
            faults.iter().map(|fault| fault.code()).collect::<Vec<_>>(),
            [Code::Limit],
            "{piece}"
        );
    }
}
