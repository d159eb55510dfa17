//! Nothing that is deep or long overflows the stack.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use scathe_data::Code;

use crate::game::*;
use crate::mangled_input::{FILES, PIECES, is_loaded_or_explained};

/// What may stand around a step, as an opening and a closing part.
const WRAPPERS: &[(&str, &str)] = &[
    ("Repeat(", ")"),
    ("Repeat(body: ", ")"),
    ("Serial([", "])"),
    ("Some(", ")"),
    ("Replace(", ")"),
    ("Edit(remove: [", "])"),
    ("(body: ", ")"),
    ("{1: ", "}"),
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_pieces_repeated(
        (path, _) in select(&FILES[..]),
        start in prop::collection::vec(select(PIECES), 0..3),
        repeated in prop::collection::vec(select(PIECES), 1..4),
    ) {
        let text = start.concat() + &repeated.concat().repeat(2000);
        is_loaded_or_explained(pack(&FILES).with(path, text))?;
    }

    #[test]
    fn any_nesting_in_a_record_and_its_patch(
        wrappers in prop::collection::vec(select(WRAPPERS), 1..3),
        depth in 20..70_usize,
    ) {
        let layers = wrappers.iter().cycle().take(depth);
        let step = layers.fold("Shout".to_owned(), |step, (open, close)| format!("{open}{step}{close}"));
        let spell = format!(r#"(id: "game:a", power: 1, steps: [{step}])"#);
        let patch = format!(r#"(id: "game:a", then: {step}, steps: Edit(add: [{step}], remove: [{step}]))"#);
        is_loaded_or_explained(pack(&[(SPELLS, &spell), ("data/spells/x.update.ron", &patch)]))?;
    }
}

#[test]
fn quotes_inside_characters_do_not_hide_nesting() {
    for character in ["'a'", "'é'", "'⚡'", r"'\''", r"'\x41'", r"'\u{e9}'"] {
        let text = format!(r#"[{character},'"',{}"#, "(".repeat(1000));
        assert_eq!(faults(&[pack(&[(SPELLS, &text)])])[0].code(), Code::Limit, "{character}");
    }
}

#[test]
fn a_long_line_of_heirs_loads() {
    let heir = |n| format!(r#"(id: "game:m{n}", extends: "game:m{}"),"#, n + 1);
    let heirs: String = (0..5000).map(heir).collect();
    let packs = [pack(&[(MONSTERS, &format!(r#"[{heirs} (id: "game:m5000", size: 7)]"#))])];
    assert_eq!(with_record(&packs, "game:m0", |monster: &MonsterDef| monster.size), 7.0);
}

#[test]
fn a_key_past_the_limit_is_refused() {
    let tag = |name: String| [pack(&[("data/tags/t.ron", &format!(r#"(id: "game:{name}")"#))])];
    assert!(load(&tag("a".repeat(251))).is_ok());
    for name in ["a".repeat(252), "a.".repeat(100_000) + "a"] {
        assert_eq!(places(&faults(&tag(name))), ["bad-key game/data/tags/t.ron:1:6"]);
    }
}

#[test]
fn the_first_record_past_a_million_is_the_one_fault() {
    let list = |count| format!("[\n{}]", "(),\n".repeat(count));
    let packs = [pack(&[
        ("data/spells/a.ron", &list(999_998)),
        ("data/spells/b.update.ron", &list(5)),
        ("data/spells/c.ron", "never parsed"),
    ])];
    assert_eq!(places(&faults(&packs)), ["limit game/data/spells/b.update.ron:4:1"]);
}

#[test]
fn long_maps_and_lists_are_inherited_and_patched() {
    let each = |from: usize, end: &str| {
        (from..10_000).map(|n| format!(r#""w{n}"{end}"#)).collect::<Vec<_>>().join(", ")
    };
    let (words, stats) = (each(0, ""), each(0, ": 1"));
    let monsters = format!(
        r#"[(id: "game:a", size: 1, words: [{words}], stats: {{{stats}}}),
            (id: "game:b", extends: "game:a", words: [{words}, "last"])]"#
    );
    let (words, stats) = (each(1, ""), each(1, ": Unset"));
    let patch = format!(r#"(id: "game:b", words: Remove([{words}]), stats: {{{stats}}})"#);
    let packs = [pack(&[(MONSTERS, &monsters), ("data/monsters/b.update.ron", &patch)])];
    let left = |it: &MonsterDef| format!("{:?} {:?}", it.words, it.stats.0);
    assert_eq!(with_record(&packs, "game:b", left), r#"["w0", "last"] [("w0", 1.0)]"#);
}
