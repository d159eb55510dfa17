//! Bad input is an error at its place, and whatever is left out is a warning at its own.

use crate::data_pack::{Imported, MAIN, gem, import, listed, pool};

fn errors(json: &str) -> Vec<String> {
    listed(&import(&[(MAIN, json)]).unwrap_err())
}

#[test]
fn bad_json_is_an_error_at_its_line_and_column() {
    let faults = import(&[(MAIN, "{\r\n  \"pools\": [\r\n  \"é\" 1]\r\n}")]).unwrap_err();
    assert_eq!(listed(&faults), ["main.json:3: bad JSON: expected `,` or `]`"]);
    assert_eq!(faults[0].span().column(), 7);
    assert_eq!(errors(""), ["main.json:1: bad JSON: EOF while parsing a value"]);
    assert_eq!(errors(&"[".repeat(100_000)), ["main.json:1: brackets nest more than 127 deep"]);
}

#[test]
fn json_of_the_wrong_shape_is_an_error() {
    assert_eq!(errors("[]"), ["main.json:1: expected an object"]);
    assert_eq!(errors("{\"pools\":\n[{}]}"), ["main.json:2: this needs `rolls`"]);
    assert_eq!(errors(&gem(r#""weight": "3""#)), ["main.json:1: expected a number"]);
    assert_eq!(
        errors(&gem(r#""weight": 1e300"#)),
        ["main.json:1: numbers can be at most 16777216 in size"]
    );
    let item = pool(r#"{"type": "item", "name": "Gem"}"#);
    assert_eq!(errors(&item), ["main.json:1: `Gem` is not a key"]);
}

#[test]
fn every_broken_file_is_reported_and_its_users_are_not_blamed() {
    let main = pool(r#"{"type": "loot_table", "value": "cave:a"}"#);
    let files = [(MAIN, &*main), ("cave/loot_table/a.json", "1"), ("cave/loot_table/b.json", "2")];
    let expected = ["a.json:1: expected an object", "b.json:1: expected an object"];
    assert_eq!(listed(&import(&files).unwrap_err()), expected);
}

#[test]
fn tables_that_roll_each_other_are_an_error_in_the_json() {
    let faults = errors(&pool(r#"{"type": "loot_table", "value": "cave:main"}"#));
    assert!(faults[0].starts_with("main.json:1: loot tables roll each other"), "{faults:?}");
}

#[test]
fn a_folder_with_no_table_is_an_error() {
    let faults = import(&[("cave/recipe/a.json", "{}")]).unwrap_err();
    assert_eq!(faults[0].message(), "there are no loot tables here");
}

#[test]
fn a_misspelt_folder_is_named() {
    let hints = |folder: &str| {
        let import = import(&[(MAIN, "{}"), (&format!("mine/{folder}/a.json"), "{}")]).unwrap();
        import.warnings().iter().map(|it| it.fix().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(hints("loot_tabel"), ["did you mean `loot_table`?"]);
    assert_eq!(hints("tags/itme"), ["did you mean `tags/item`?"]);
    for folder in
        ["loot_tables", "loot_table/a", "tags/items", "tags/block", "tags/fluid", "recipe"]
    {
        assert_eq!(hints(folder), [""; 0], "{folder}");
    }
}

#[test]
fn a_kind_in_the_wrong_case_is_named() {
    let tables = [
        pool(r#"{"type": "minecraft:Item", "name": "cave:gem"}"#),
        gem(r#""functions": [{"function": "Set_Count", "count": 2}]"#),
        gem(r#""conditions": [{"condition": "Killed_By_Player"}]"#),
    ];
    for table in tables {
        let warnings = import(&[(MAIN, &table)]).unwrap().warnings().to_string();
        assert!(warnings.contains("in lower case"), "{warnings}");
    }
}

#[test]
fn a_needed_field_in_the_wrong_case_is_named() {
    let faults = import(&[(MAIN, r#"{"pools": [{"Rolls": 1, "entries": []}]}"#)]).unwrap_err();
    assert_eq!(faults[0].fix(), Some("write `Rolls` in lower case"));
}

#[test]
fn a_pack_that_would_not_load_is_refused() {
    let wrap = |inner| format!(r#"{{"condition": "inverted", "term": {inner}}}"#);
    let deep = (0..100).fold(r#"{"condition": "survives_explosion"}"#.to_owned(), |it, _| wrap(it));
    let faults = import(&[(MAIN, &gem(&format!(r#""conditions": [{deep}]"#)))]).unwrap_err();
    assert_eq!(faults[0].code(), scathe_data::Code::Limit);
}

#[test]
fn nothing_is_left_out_in_silence() {
    let table = r#"{"pools": [{
        "rolls": {"type": "storage", "path": "depth"},
        "entries": [
            {"type": "item", "name": "cave:gem", "wieght": 3},
            {"type": "group", "children": [], "weight": 2},
            {"type": "empty", "weight": -1, "conditions": [
                {"condition": "match_tool", "predicate": {"components": {"damage": 1}}}]}]},
        {"rolls": 5000, "entries": []},
        {"rolls": 2, "rolls": 1, "entries": [{"type": "item", "name": "cave:gem", "functions": [
            {"function": "set_count", "count": {"type": "binomial", "n": 5000, "p": 0.5}}]}]}]}"#;
    let imported = Imported::new(&[
        (MAIN, table),
        ("cave/loot_tables/main.json", "{}"),
        ("cave/loot_table/Draft.json", "{}"),
    ]);
    let expected = [
        "Draft.json:1: this file is left out",
        "main.json:2: only Minecraft can work out a `storage` number",
        "main.json:4: `wieght` has no meaning here",
        "main.json:5: `weight` has no meaning here",
        "main.json:6: a weight cannot be negative",
        "main.json:7: only Minecraft can test `components`",
        "main.json:8: one roll of a table makes at most 4096 picks",
        "main.json:9: `rolls` is given again below",
        "main.json:10: a binomial makes at most 4096 trials",
        "main.json:1: this file is left out",
    ];
    assert_eq!(imported.warnings, expected);
}
