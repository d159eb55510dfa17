//! A patched record equals the record written out in full.

use crate::game::*;

const PATCH: &str = "data/spells/x.update.ron";

#[track_caller]
fn patched(before: &str, patch: &str, after: &str) {
    let spell = |fields| format!(r#"(id: "game:a", power: 1, {fields})"#);
    let patch = format!(r#"(id: "game:a", {patch})"#);
    assert_eq!(
        shown::<SpellDef>(&[pack(&[(SPELLS, &spell(before)), (PATCH, &patch)])], "game:a"),
        shown::<SpellDef>(&[pack(&[(SPELLS, &spell(after))])], "game:a"),
    );
}

#[test]
fn a_patch_sets_only_the_fields_it_names() {
    patched(r#"title: "a", lasts: For(1)"#, r#"title: "b""#, r#"title: "b", lasts: For(1)"#);
    patched("", r#"title: "b""#, r#"title: "b""#);
    patched("steps: [Shout]", "steps: [Wait(1)]", "steps: [Wait(1)]");
}

#[test]
fn a_record_is_edited_field_by_field_however_it_is_spelt() {
    for before in
        ["(every: 2)", "Pulse(every: 2)", "Some((every: 2))", "(2, 1)", "2", "Pulse((every: 2))"]
    {
        for patch in ["pulse: (times: 3)", "pulse: Pulse(times: 3)", "pulse: Some((times: 3))"] {
            patched(
                &format!("lasts: For(1), pulse: {before}"),
                patch,
                "lasts: For(1), pulse: (2, 3)",
            );
        }
    }
}

#[test]
fn naming_a_variant_starts_it_afresh() {
    patched(
        r#"lasts: Until(tag: "a", at_most: 2)"#,
        r#"lasts: Until(tag: "b")"#,
        r#"lasts: Until("b")"#,
    );
}

#[test]
fn fields_without_a_name_edit_the_variant_that_is_there() {
    for before in [r#"Until(tag: "a")"#, r#"Until("a")"#, r#"Until((tag: "a"))"#] {
        patched(&format!("lasts: {before}"), "lasts: (at_most: 2)", r#"lasts: Until("a", 2)"#);
    }
}

#[test]
fn replace_and_unset_drop_what_was_there() {
    let before = "lasts: For(1), pulse: (2, 3)";
    patched(before, "pulse: Replace((every: 5))", "lasts: For(1), pulse: (every: 5)");
    patched(before, "pulse: (times: Unset)", "lasts: For(1), pulse: (every: 2)");
    patched(before, "pulse: Unset", "lasts: For(1)");
    patched(before, "pulse: None", "lasts: For(1)");
}

#[test]
fn a_games_own_variant_wins_over_a_word_of_patching() {
    patched("lasts: For(1)", "lasts: Unset", "lasts: Unset");
}

#[test]
fn lists_are_added_to_and_removed_from() {
    patched("steps: [Shout]", "steps: Add([Wait(1)])", "steps: [Shout, Wait(1)]");
    patched("", "steps: Add([Wait(1)])", "steps: [Wait(1)]");
    patched(
        "steps: [Wait(1), Shout, Wait(2)]",
        "steps: Remove([Wait(2)])",
        "steps: [Wait(1), Shout]",
    );
    patched("steps: [Wait(1), Shout, Wait(2)]", "steps: Remove([Wait])", "steps: [Shout]");
    patched(
        "steps: [Wait(1), Shout, Wait(2)]",
        "steps: Edit(add: [Wait(3)], before: Shout, remove: [Shout])",
        "steps: [Wait(1), Wait(3), Wait(2)]",
    );
}

#[test]
fn a_pattern_matches_by_the_fields_it_spells_out_however_the_item_is_spelt() {
    for item in
        [r#"Hit(amount: 1, kind: "cut")"#, r#"Hit(1, "cut")"#, r#"Hit((amount: 1, kind: "cut"))"#]
    {
        for pattern in [r#"Hit(kind: "cut")"#, r#"(kind: "cut")"#, r#"Hit(1, "cut")"#] {
            let before = format!(r#"steps: [{item}, Hit(1, "burn")]"#);
            patched(&before, &format!("steps: Remove([{pattern}])"), r#"steps: [Hit(1, "burn")]"#);
        }
    }
}

#[test]
fn a_list_that_is_left_out_is_edited_from_its_default() {
    patched("", r#"hours: Edit(add: ["dusk"], remove: ["day"])"#, r#"hours: ["night", "dusk"]"#);
}

#[test]
fn a_map_is_edited_entry_by_entry_and_keeps_its_order() {
    let packs = [pack(&[
        (MONSTERS, r#"(id: "game:m", size: 1, stats: {"a": 1, "b": 2, "c": 3})"#),
        ("data/monsters/x.update.ron", r#"(id: "game:m", stats: {"d": 4, "a": 5, "b": Unset})"#),
    ])];
    let stats =
        with_record(&packs, "game:m", |monster: &MonsterDef| format!("{:?}", monster.stats.0));
    assert_eq!(stats, r#"[("a", 5.0), ("c", 3.0), ("d", 4.0)]"#);
}

#[test]
fn delete_removes_a_record_and_a_tags_descendants() {
    let content = load(&[pack(&[
        (SPELLS, r#"[(id: "game:a", power: 1), (id: "game:a.b", power: 1)]"#),
        (PATCH, r#"Delete("game:a")"#),
        ("data/tags/t.ron", r#"[(id: "game:a.b.c"), (id: "game:a.bb")]"#),
        ("data/tags/t.final.ron", r#"[Delete("game:a.b"), (id: "game:a", hidden: true)]"#),
    ])])
    .unwrap();
    let spells: Vec<_> = content.keys().declared::<SpellDef>().map(|(_, key)| key).collect();
    let tags: Vec<_> = content.keys().declared::<TagDef>().map(|(_, key)| key).collect();
    assert_eq!((spells, tags), (vec!["game:a.b"], vec!["game:a", "game:a.bb"]));
}
