//! `scathe loot` and `scathe import`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::shell::{Output, repository, scathe};

const BAT: &str = r#"{"pools": [{"rolls": 2, "entries": [
    {"type": "item", "name": "cave:wing", "functions": [{"function": "set_count", "count": 3}]},
    {"type": "dynamic", "name": "contents"}]}]}"#;

fn call(folder: &TempDir, line: &str) -> Output {
    scathe(folder.path(), &line.split(' ').collect::<Vec<_>>())
}

fn with_table(json: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("data/cave/loot_table")).unwrap();
    fs::write(folder.path().join("data/cave/loot_table/bat.json"), json).unwrap();
    folder
}

fn loot(line: &str) -> Output {
    let line = format!("loot tests/packs/loot {line}");
    scathe(repository(), &line.split(' ').collect::<Vec<_>>())
}

fn means(line: &str) -> Value {
    let output = loot(&format!("{line} --rolls 10 --format json"));
    output.out.parse::<Value>().expect(&output.err)["mean"].take()
}

#[test]
fn an_imported_table_passes_check_and_has_the_odds_and_errors_of_its_binomial() {
    let folder = with_table(BAT);
    let imported = call(&folder, "import minecraft data --out pack");
    assert_eq!(
        (imported.code, &*imported.out),
        (0, "wrote 1 loot table to pack, with 1 warning\n")
    );
    assert!(imported.err.contains("bat.json:3:14"), "{}", imported.err);
    assert_eq!(call(&folder, "check pack").code, 0);

    let report = call(&folder, "loot pack cave:bat --rolls 10000 --format json").out;
    let read = |name: &str| report.parse::<Value>().unwrap()[name]["cave:wing"].as_f64().unwrap();
    // Three wings on each of two tosses of a coin.
    for (name, expected, variance) in [("mean", 3.0, 4.5_f64), ("chance", 0.75, 0.1875)] {
        let error = variance.sqrt() / 100.0;
        assert!((read(name) - expected).abs() < 4.0 * error, "{report}");
        assert!((read(&format!("{name}_error")) / error - 1.0).abs() < 0.03, "{report}");
    }
    insta::assert_snapshot!(call(&folder, "loot pack cave:bat --rolls 1000").out);
    assert_ne!(
        call(&folder, "loot pack cave:bat --rolls 10000 --format json --seed 1").out,
        report
    );
}

#[test]
fn an_import_overwrites_only_with_force() {
    let folder = with_table(BAT);
    let manifest = folder.path().join("pack/pack.ron");
    call(&folder, "import minecraft data --out pack");
    fs::write(&manifest, "edited").unwrap();

    let refused = call(&folder, "import minecraft data --out pack");
    assert_eq!(
        (refused.code, &*refused.err),
        (2, "error: pack is not empty; use --force to write there\n")
    );
    assert_eq!(fs::read_to_string(&manifest).unwrap(), "edited");
    assert_eq!(call(&folder, "import minecraft data --out pack --force").code, 0);
    assert_eq!(call(&folder, "check pack").code, 0);
}

#[test]
fn bad_json_is_the_contents_fault_and_writes_nothing() {
    let folder = with_table("{\n\"pools\": [1 2]}");
    let output = call(&folder, "import minecraft data --out pack --format json");
    let fault = &output.out.parse::<Value>().unwrap()["diagnostics"][0];
    assert_eq!((output.code, &fault["code"], &fault["line"]), (1, &json!("syntax"), &json!(2)));
    assert!(!folder.path().join("pack").exists());
    assert_eq!(call(&folder, "import minecraft nowhere --out pack").code, 2);
}

#[test]
fn the_options_give_a_roll_its_context() {
    for (line, expected) in [
        ("loot:coin --luck 2", json!({"loot:coin": 3.0})),
        ("loot:coin --luck -1", json!({})),
        ("loot:coin --this loot:lucky_hero", json!({"loot:coin": 5.0})),
        ("loot:picky --killer loot:hero", json!({})),
        ("loot:picky --killed-by-player --value looting=3", json!({"loot:coin": 4.0})),
        ("loot:picky --tag loot:burning", json!({"loot:ash": 1.0})),
        (
            "loot:for_the_lucky --killed-by-player --killer loot:lucky_hero",
            json!({"loot:gem": 1.0}),
        ),
    ] {
        assert_eq!(means(line), expected, "{line}");
    }
}

#[test]
fn an_option_that_would_do_nothing_is_misuse() {
    for (line, complaint) in [
        ("loot:coim", "did you mean `loot:coin`"),
        ("loot:picky --value lootin=1", "did you mean `looting`"),
        ("loot:picky --tag loot:burnin", "did you mean `loot:burning`"),
        ("loot:coin --killed-by-player", "has no killer"),
        ("loot:coin --luck NaN", "finite"),
        ("loot:coin --rolls 0", "--rolls"),
    ] {
        let output = loot(line);
        assert!(output.code == 2 && output.err.contains(complaint), "{line}: {}", output.err);
    }
}
