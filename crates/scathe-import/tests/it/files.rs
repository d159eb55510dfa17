//! The files of the pack: their layout and their keys.

use scathe_core::{LootTableDef, Rules};

use crate::data_pack::{folder, import};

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
    let import = scathe_import::minecraft(source.path()).unwrap();
    let rules = Rules::from_packs([import.pack()]).unwrap();
    let keys: Vec<_> = rules.declared::<LootTableDef>().map(|(_, key)| key).collect();
    assert_eq!(keys, ["cave:a/b-2", "cave:last.update", "minecraft:old"]);
    assert_eq!((import.tables(), import.warnings().len()), (3, 0));
}
