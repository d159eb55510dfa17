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
