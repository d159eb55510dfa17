//! The pack on disk: its layout, its keys, and what it may overwrite.

use std::fs;

use scathe_core::{LootTableDef, Rules};
use scathe_import::{Existing, WriteError};

use crate::data_pack::{MAIN, folder, import};

#[test]
fn the_pack_reads_as_if_written_by_hand() {
    let bat = r#"{"type": "minecraft:entity", "random_sequence": "cave:mobs/bat", "pools": [
        {"rolls": 1.0, "bonus_rolls": 0.0, "entries": [
            {"type": "minecraft:item", "name": "cave:wing", "weight": 3, "functions": [
                {"function": "set_count", "count": {"type": "uniform", "min": 1.0, "max": 2.0}},
                {"function": "set_name", "name": "Left wing"}]},
            {"type": "minecraft:empty"}]},
        {"rolls": 2, "entries": [{"type": "tag", "name": "cave:teeth", "expand": true}], "conditions": [
            {"condition": "killed_by_player"},
            {"condition": "table_bonus", "enchantment": "looting", "chances": [0.1, 0.5]},
            {"condition": "location_check", "predicate": {"biomes": ["cave:deep", "cave:damp"]}}]}]}"#;
    let teeth = r#"{"values": ["cave:fang"]}"#;
    let import =
        import(&[("cave/loot_table/mobs/bat.json", bat), ("cave/tags/item/teeth.json", teeth)]);
    let import = import.unwrap();
    let files: Vec<_> = import.files().map(|(path, text)| format!("== {path}\n{text}")).collect();
    insta::assert_snapshot!(files.join("\n"));
}

#[test]
fn tables_keep_their_keys_whatever_their_names() {
    let source = folder(&[
        ("pack.mcmeta", "{}"),
        ("data/cave/loot_table/a/b-2.json", "\u{feff}{}"),
        ("data/cave/loot_table/last.update.json", "{}"),
        ("data/minecraft/loot_tables/old.json", "{}"),
    ]);
    let (import, out) = (scathe_import::minecraft(source.path()).unwrap(), folder(&[]));
    import.write(out.path().join("new/pack"), Existing::Refuse).unwrap();
    let rules = Rules::load([out.path().join("new/pack")]).unwrap();
    let keys: Vec<_> = rules.declared::<LootTableDef>().map(|(_, key)| key).collect();
    assert_eq!(keys, ["cave:a/b-2", "cave:last.update", "minecraft:old"]);
    assert_eq!((import.tables(), import.warnings().len()), (3, 0));
}

#[test]
fn nothing_is_overwritten_unless_that_is_asked_for() {
    let (import, out) =
        (import(&[(MAIN, "{}")]).unwrap(), folder(&[("pack.ron", "mine"), ("notes", "mine")]));
    let read = |name| fs::read_to_string(out.path().join(name)).unwrap();

    assert!(matches!(import.write(out.path(), Existing::Refuse), Err(WriteError::NotEmpty(_))));
    assert_eq!((&*read("pack.ron"), out.path().join("data").exists()), ("mine", false));

    import.write(out.path(), Existing::Overwrite).unwrap();
    assert!(read("pack.ron").contains(r#"id: "cave""#));
    assert_eq!(read("notes"), "mine");
}
