//! Dependencies, load order, redirects, and reading from folders.

use std::fs;
use std::path::Path;

use scathe_data::{Code, Pack};

use crate::game::*;

fn base() -> Pack {
    pack_with("base", "").with(SPELLS, r#"(id: "base:zap", power: 1)"#)
}

/// A pack that writes its own name at the end of the base spell's hours.
fn signer(id: &str, manifest: &str, phase: &str) -> Pack {
    let patch = format!(r#"(id: "base:zap", hours: Add(["{id}"]))"#);
    pack_with(id, manifest).with(&format!("data/spells/zap.{phase}.ron"), patch)
}

#[track_caller]
fn signatures(packs: &[Pack]) -> String {
    with_record(packs, "base:zap", |spell: &SpellDef| spell.hours[2..].join(" "))
}

#[test]
fn packs_load_in_the_order_given() {
    assert_eq!(signatures(&[signer("b", "", "update"), signer("a", "", "update"), base()]), "b a");
}

#[test]
fn a_pack_loads_after_those_it_names() {
    for manifest in [
        r#"dependencies: ["b"]"#,
        r#"dependencies: [(id: "b", version: "^1.1")]"#,
        r#"load_after: ["b", "absent"]"#,
    ] {
        let packs = [signer("a", manifest, "update"), signer("b", "", "update"), base()];
        assert_eq!(signatures(&packs), "b a", "{manifest}");
    }
}

#[test]
fn final_patches_follow_every_update() {
    assert_eq!(signatures(&[signer("a", "", "final"), signer("b", "", "update"), base()]), "b a");
}

#[test]
fn a_missing_dependency_is_the_only_fault() {
    let faults = faults(&[signer("a", r#"dependencies: ["base"]"#, "update")]);
    assert_eq!(places(&faults), ["pack a/pack.ron:1:59"]);
}

#[test]
fn a_redirected_key_names_the_new_record() {
    let packs =
        [pack_with("game", r#"redirects: {"game:older": "game:old", "game:old": "game:new"}"#)
            .with(SPELLS, r#"(id: "game:new", power: 1)"#)
            .with("data/spells/x.update.ron", r#"(id: "game:older", power: 2)"#)];
    assert_eq!(with_record(&packs, "game:older", |spell: &SpellDef| spell.power), 2.0);
}

#[test]
fn a_redirected_namespace_serves_wherever_a_key_stands() {
    let packs = [pack_with("game", r#"redirects: {"old:": "game:"}"#)
        .with(SPELLS, r#"[(id: "old:a", power: 1), (id: "game:b", power: 2)]"#)
        .with(MONSTERS, r#"[(id: "game:m", size: 1, spells: ["game:a", "old:b"]), (id: "game:n", extends: "old:m")]"#)
        .with("data/monsters/x.update.ron", r#"(id: "old:m", spells: Remove(["old:a"]))"#)];
    let spells = with_record(&packs, "game:n", |monster: &MonsterDef| monster.spells.clone());
    assert_eq!(spells, [load(&packs).unwrap().keys().id("game:b").unwrap()]);
}

#[test]
fn declaring_a_tag_declares_its_ancestors() {
    let content = load(&[pack(&[(
        "data/tags/t.ron",
        r#"[(id: "game:a.b.c"), (id: "game:a", hidden: true)]"#,
    )])])
    .unwrap();
    let keys: Vec<_> = content.keys().declared::<TagDef>().map(|(_, key)| key).collect();
    assert_eq!(keys, ["game:a", "game:a.b", "game:a.b.c"]);
}

fn write(root: &Path, files: &[(&str, &str)]) {
    for (path, text) in files {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

#[test]
fn a_folder_loads_with_the_dependencies_beside_it() {
    let root = tempfile::tempdir().unwrap();
    write(
        root.path(),
        &[
            ("base/pack.ron", r#"(id: "base", version: "1.0.0", format: 1)"#),
            ("base/data/spells/éclair rapide/zap.RON", r#"(id: "base:zap", power: 1)"#),
            ("base/data/spells/zap.ron~", "a backup"),
            ("base/.git/data.ron", "hidden"),
            (
                "mod ü/pack.ron",
                r#"(id: "mod", version: "1.0.0", format: 1, dependencies: ["base"])"#,
            ),
            ("mod ü/data/spells/zap.update.ron", r#"(id: "base:zap", power: 2)"#),
        ],
    );
    let packs = Pack::read_with_dependencies([root.path().join("mod ü/")]).unwrap();
    assert_eq!(Path::new(packs[1].root()), root.path().join("base"));
    assert_eq!(with_record(&packs, "base:zap", |spell: &SpellDef| spell.power), 2.0);
    assert!(load(&packs).unwrap().warnings().is_empty());
}

#[cfg(unix)]
#[test]
fn an_editors_dangling_lock_link_is_ignored() {
    let root = tempfile::tempdir().unwrap();
    write(root.path(), &[("pack.ron", r#"(id: "game", version: "1.0.0", format: 1)"#)]);
    std::os::unix::fs::symlink("nowhere", root.path().join(".#pack.ron")).unwrap();
    assert!(load(&[Pack::read(root.path()).unwrap()]).is_ok());
}

#[test]
fn a_folder_that_is_no_pack_is_refused() {
    let root = tempfile::tempdir().unwrap();
    assert_eq!(Pack::read(root.path()).unwrap_err().code(), Code::Pack);
    assert_eq!(Pack::read(root.path().join("absent")).unwrap_err().code(), Code::Io);
}

#[test]
fn a_manifest_that_was_saved_as_text_is_named() {
    let root = tempfile::tempdir().unwrap();
    write(root.path(), &[("pack.ron.txt", r#"(id: "game", version: "1.0.0", format: 1)"#)]);
    let fault = Pack::read(root.path()).unwrap_err();
    assert_eq!(fault.fix(), Some("take `.txt` off the end of `pack.ron.txt`"));
}
