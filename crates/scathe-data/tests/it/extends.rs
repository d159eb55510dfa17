//! A record that extends another equals the record written out in full.

use crate::game::*;

const PARENTS: &str = r#"[
    (id: "game:z_beast", size: 1, words: ["grr"], stats: {"a": 1, "b": 2}, fears: (any: ["fire"])),
    (id: "game:wolf", extends: "game:z_beast", size: 2, words: ["awoo"]),
]"#;

#[track_caller]
fn child_is(own: &str, patches: &str, expected: &str) {
    let child = format!(r#"(id: "game:cub", extends: "game:wolf", {own})"#);
    let files = [
        (MONSTERS, PARENTS),
        ("data/monsters/cub.ron", &child),
        ("data/monsters/x.update.ron", patches),
        ("data/monsters/expected.ron", &format!(r#"(id: "game:expected", {expected})"#)),
    ];
    let packs = [pack(&files)];
    assert_eq!(
        shown::<MonsterDef>(&packs, "game:cub"),
        shown::<MonsterDef>(&packs, "game:expected")
    );
}

const REST: &str = r#"stats: {"a": 1, "b": 2}, fears: (any: ["fire"])"#;

#[test]
fn a_child_sets_values_and_adds_to_lists_maps_and_records() {
    child_is(
        r#"size: 3, words: ["grr", "yip"], stats: {"b": 5}, fears: (any: ["dark"])"#,
        "",
        r#"size: 3, words: ["grr", "awoo", "yip"], stats: {"a": 1, "b": 5}, fears: (any: ["fire", "dark"])"#,
    );
}

#[test]
fn a_child_may_use_the_words_of_patching() {
    child_is(
        r#"words: Remove(["grr"]), stats: Replace({}), fears: Unset"#,
        "",
        r#"size: 2, words: ["awoo"]"#,
    );
}

#[test]
fn a_patch_of_a_parent_reaches_its_children() {
    let patch = r#"(id: "game:z_beast", words: ["hiss"])"#;
    child_is("", patch, &format!(r#"size: 2, words: ["hiss", "awoo"], {REST}"#));
}

#[test]
fn a_patch_of_a_child_edits_what_it_inherits() {
    let patch = r#"(id: "game:cub", words: Edit(remove: ["grr"], add: ["yip"]))"#;
    child_is(r#"words: Remove(["awoo"])"#, patch, &format!(r#"size: 2, words: ["yip"], {REST}"#));
    child_is("", r#"(id: "game:cub", words: [])"#, &format!("size: 2, {REST}"));
}

#[test]
fn a_patch_may_change_or_drop_the_parent() {
    let patch = r#"(id: "game:cub", extends: "game:z_beast")"#;
    child_is("", patch, &format!(r#"size: 1, words: ["grr"], {REST}"#));
    child_is("size: 7", r#"(id: "game:cub", extends: None)"#, "size: 7");
}
