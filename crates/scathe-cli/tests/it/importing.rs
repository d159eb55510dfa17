//! Imported JSON, as people save it.

use crate::shell::{Desk, Output};

const TABLE: &str = r#"{"pools": [{"rolls": 2.5, "entries": [{"type": "item", "name": "gem"}]}]}"#;

fn import(file: &str, json: &str) -> (Desk, Output) {
    let desk = Desk::new();
    desk.write(&format!("data/cave/loot_table/{file}"), json);
    let output = desk.scathe(&["import", "minecraft", "data", "--out", "cave"]);
    (desk, output)
}

#[test]
fn comments_trailing_commas_and_an_upper_case_ending_change_nothing() {
    let means = |file, json: &str| {
        let (desk, output) = import(file, json);
        assert_eq!(output.code, 0, "{}", output.err);
        desk.scathe(&["loot", "cave", "cave:main", "--rolls", "10", "--format", "json"]).json()
    };
    let untidy = format!("// é\r\n/* a\r\nb */{}", TABLE.replace("}]", ",},]"));
    assert_eq!(means("main.JSON", &untidy)["mean"], means("main.json", TABLE)["mean"]);
    assert_eq!(means("main.json", TABLE)["mean"].as_object().unwrap().len(), 1);
}

#[test]
fn a_slip_is_named_with_its_cause() {
    let slips = [
        ("main.json", TABLE.replace("2.5", "2,5"), "decimal comma"),
        ("main.json", TABLE.replace("\"gem\"", "“gem”"), "curly"),
        ("main.json", TABLE.replace("pools", "Pools"), "lower case"),
        ("main.json", String::new(), "is empty"),
        ("main.json", "/* a\nb */\n[1 2]".to_owned(), "main.json:3:4"),
        ("Mon coffre.json", TABLE.to_owned(), "Mon coffre.json"),
    ];
    for (file, json, cause) in slips {
        let (_, output) = import(file, &json);
        assert!(output.err.contains(cause), "{cause}: {}", output.err);
    }
}

#[test]
fn an_import_that_cannot_write_one_file_writes_none() {
    let (desk, _) = import("main.json", TABLE);
    let table = "cave/data/loot_tables/cave/main.ron";
    let before = desk.read(table);
    desk.write("cave/notes.txt", "mine");
    desk.write("data/cave/loot_table/main.json", TABLE.replace("2.5", "7"));
    desk.write("data/cave/loot_table/new/deep.json", TABLE);
    std::fs::remove_file(desk.path().join("cave/pack.ron")).unwrap();
    std::fs::create_dir(desk.path().join("cave/pack.ron")).unwrap();
    let force = || desk.scathe(&["import", "minecraft", "data", "--out", "cave", "--force"]);
    let beside_the_table = || desk.path().join(table).parent().unwrap().read_dir().unwrap().count();

    let refused = force();
    assert!(refused.code == 2 && refused.err.contains("pack.ron"), "{}", refused.err);
    assert_eq!((desk.read(table), beside_the_table()), (before.clone(), 1));

    std::fs::remove_dir(desk.path().join("cave/pack.ron")).unwrap();
    assert_eq!((force().code, beside_the_table()), (0, 2));
    assert_ne!(desk.read(table), before);
    assert_eq!(desk.read("cave/notes.txt"), "mine");
}
