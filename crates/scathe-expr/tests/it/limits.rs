//! A formula just inside each limit runs, and one past it is refused with one diagnostic.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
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
    let setting =
        Setting { limits: Limits::new(nodes, Limits::default().ref_depth), ..Setting::default() };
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

/// What may stand around shorthand, as an opening and a closing part.
const SHORTHAND: &[(&str, &str)] = &[
    ("v.a || v.a && v.a == v.a < v.a + v.a * (", ")"),
    ("", " ?? v.a"),
    ("", " - v.a"),
    ("", " && v.a"),
    ("v.a ? 1 : ", ""),
    ("!", ""),
    ("math.clamp(", ", 0, v.b)"),
    ("q.chance(", ")"),
    ("q.knows(", ")"),
];

const TYPED: &[(&str, &str)] = &[("Not(", ")"), ("If(\"v.a\", ", ")"), ("Uniform(", ", 1)")];

fn wrapped(core: String, wrappers: &[(&str, &str)], depth: usize) -> String {
    let layers = wrappers.iter().cycle().take(depth);
    layers.fold(core, |inner, (open, close)| format!("{open}{inner}{close}"))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_nesting_runs_or_is_refused_with_a_reason(
        shorthand in prop::collection::vec(select(SHORTHAND), 1..3),
        depth in prop_oneof![0..100_usize, 400..1100_usize],
        typed in prop::collection::vec(select(TYPED), 1..3),
        (inner, outer) in (0..63_usize, 0..63_usize),
    ) {
        let value = wrapped(quoted(&wrapped("v.a".into(), &shorthand, depth)), &typed, inner);
        let setting = Setting {
            limits: Limits::new(usize::MAX, usize::MAX),
            ..Setting::with_formulas(format!(r#"(id: "game:f", value: {value})"#))
        };
        match setting.compile(&wrapped(r#"Ref("game:f")"#.into(), &typed, outer)) {
            Ok(program) => prop_assert!(program.evaluate(&World::with([1.0; 3])).is_finite()),
            Err(faults) => prop_assert!(!faults.to_string().contains("without saying why")),
        }
    }
}
