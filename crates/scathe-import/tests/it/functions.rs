//! Functions change counts as Minecraft's do, and the rest leave item data.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::data_pack::{Imported, MAIN, gem};

fn table(functions: &str) -> Imported {
    Imported::table(&gem(&format!(r#""functions": [{functions}]"#)))
}

/// A table of `count` gems that then go through `function`.
fn after(count: &str, function: &str) -> Imported {
    table(&format!(r#"{{"function": "set_count", "count": {count}}}, {function}"#))
}

fn counts(table: &Imported, context: &str) -> Vec<u32> {
    table.counts(context, "cave:gem").collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn a_count_is_set_or_added_to() {
    let add = |count| format!(r#"{{"function": "set_count", "add": true, "count": {count}}}"#);
    assert_eq!(counts(&after("2", &add(r#"{"min": 1, "max": 3}"#)), ""), [3, 4, 5]);
    let binomial = add(r#"{"type": "minecraft:binomial", "n": 40, "p": 0.1}"#);
    after("2", &binomial).expect_mean("", "cave:gem", 6.0);
}

#[test]
fn looting_rounds_a_real_number_and_adds_it_to_a_count_of_at_least_zero() {
    let looting = r#"{"function": "enchanted_count_increase", "enchantment": "looting",
        "count": {"min": 0, "max": 1}}"#;
    let table = after("-5", looting);
    assert_eq!(counts(&table, ""), [0]);
    assert_eq!(counts(&table, "looting=2"), [0, 1, 2]);
    let ones = table.counts("looting=2", "cave:gem").filter(|&count| count == 1).count();
    assert!((1870..2130).contains(&ones), "half of 4,000 rolls should give one, not {ones}");
}

#[test]
fn lootings_limit_binds_only_with_a_level() {
    let table = after("5", r#"{"function": "looting_enchant", "count": 1, "limit": 3}"#);
    assert_eq!((counts(&table, ""), counts(&table, "looting=1")), (vec![5], vec![3]));
}

#[test]
fn each_bonus_formula_has_its_own_mean() {
    for (formula, plain, at_three) in [
        (r#""ore_drops""#, 2.0, 4.4),
        (r#""uniform_bonus_count", "parameters": {"bonusMultiplier": 2}"#, 2.0, 5.0),
        (
            r#""binomial_with_bonus_count", "parameters": {"extra": 2, "probability": 0.5}"#,
            3.0,
            4.5,
        ),
    ] {
        let bonus = format!(
            r#"{{"function": "apply_bonus", "enchantment": "fortune", "formula": {formula}}}"#
        );
        let table = after("2", &bonus);
        table.expect_mean("", "cave:gem", plain);
        table.expect_mean("fortune=3", "cave:gem", at_three);
    }
}

#[test]
fn an_explosion_takes_each_item_by_itself() {
    let table = after("3", r#"{"function": "explosion_decay"}"#);
    assert_eq!(counts(&table, ""), [3]);
    assert_eq!(counts(&table, "explosion_radius=3"), [0, 1, 2, 3]);
    table.expect_mean("explosion_radius=3", "cave:gem", 1.0);
}

#[test]
fn a_limit_clamps_the_count() {
    let limit = r#"{"function": "limit_count", "limit": {"min": 2, "max": 4}}"#;
    assert_eq!(counts(&after(r#"{"min": 0, "max": 9}"#, limit), ""), [2, 3, 4]);
}

#[test]
fn functions_run_from_the_entry_out_to_the_table() {
    let table = Imported::table(
        r#"{"functions": [{"function": "limit_count", "limit": {"max": 6}}], "pools": [{"rolls": 1,
            "functions": [{"function": "set_count", "count": 4, "add": true}],
            "entries": [{"type": "item", "name": "cave:ore", "functions": [
                {"function": "set_count", "count": 3}, {"function": "set_item", "item": "cave:gem"}]}]}]}"#,
    );
    assert_eq!(counts(&table, ""), [6]);
}

#[test]
fn numbers_become_values_and_the_rest_becomes_notes() {
    let table = table(
        r#"{"function": "set_damage", "damage": 0.25},
           {"function": "set_enchantments", "enchantments": {"minecraft:sharpness": 3}},
           {"function": "enchant_with_levels", "levels": 12, "options": "cave:deep"},
           {"function": "set_potion", "id": "glow"}"#,
    );
    let values = table.rolls("").next().unwrap()[0].values();
    let read =
        ["durability", "enchantment_sharpness", "enchanting_levels"].map(|it| values.get(it));
    assert_eq!(read, [Some(0.25), Some(3.0), Some(12.0)]);
    let notes =
        [("enchant_with_levels", r#"{"options":"cave:deep"}"#), ("set_potion", "minecraft:glow")];
    assert_eq!(table.notes(), notes);
}

#[test]
fn a_function_that_needs_minecraft_is_a_warning_and_a_note() {
    let table = Imported::new(&[(MAIN, &gem(r#""functions": [{"function": "furnace_smelt"}]"#))]);
    assert_eq!(table.warnings, ["main.json:1: only Minecraft can carry out `furnace_smelt`"]);
    assert_eq!(table.notes(), [("furnace_smelt", "{}")]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn text_stays_text(text in r##"(["#\\'(\[{})\],/*\n\r\x00r é\x{202e}\x{feff}]|\({70}|.){0,12}"##) {
        let functions = json!([{"function": "set_name", "name": text}, {"function": text}]);
        let conditions = json!([{"condition": "inverted", "term":
            {"condition": "match_tool", "predicate": {"items": text}}}]);
        let json = gem(&format!(r#""functions": {functions}, "conditions": {conditions}"#));
        let table = Imported::new(&[(MAIN, &json)]);
        let notes = table.notes();
        prop_assert_eq!(notes[0].1.parse::<Value>().unwrap(), json!({"name": text}));
        prop_assert_eq!(notes[1].0, text);
    }
}
