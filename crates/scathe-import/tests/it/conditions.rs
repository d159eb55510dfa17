//! Conditions keep their meaning, and what they ask of the world is off until the caller gives it.

use crate::data_pack::{Imported, MAIN, gem, pool};

fn table(condition: &str) -> Imported {
    Imported::table(&gem(&format!(r#""conditions": [{condition}]"#)))
}

#[track_caller]
fn expect_chances(condition: &str, chances: &[(&str, f64)]) {
    let table = table(condition);
    for &(context, chance) in chances {
        table.expect_mean(context, "cave:gem", chance);
    }
}

#[test]
fn chances_combine_as_independent_draws() {
    let half = r#"{"condition": "minecraft:random_chance", "chance": 0.5}"#;
    let joined = |kind| format!(r#"{{"condition": "{kind}", "terms": [{half}, {half}]}}"#);
    expect_chances(&joined("all_of"), &[("", 0.25)]);
    expect_chances(&joined("any_of"), &[("", 0.75)]);
    let neither = format!(r#"{{"condition": "inverted", "term": {}}}"#, joined("any_of"));
    expect_chances(&neither, &[("", 0.25)]);
}

#[test]
fn a_chance_past_its_range_is_certain_or_impossible() {
    expect_chances(r#"{"condition": "random_chance", "chance": 7}"#, &[("", 1.0)]);
    expect_chances(r#"{"condition": "random_chance", "chance": -1}"#, &[("", 0.0)]);
}

#[test]
fn the_last_chance_of_a_table_bonus_serves_every_higher_level() {
    expect_chances(
        r#"{"condition": "table_bonus", "enchantment": "fortune", "chances": [0, 0.3, 0.8]}"#,
        &[("", 0.0), ("fortune=1", 0.3), ("fortune=2", 0.8), ("fortune=9", 0.8)],
    );
}

#[test]
fn an_enchanted_chance_starts_from_its_base_at_level_one() {
    expect_chances(
        r#"{"condition": "random_chance_with_enchanted_bonus", "enchantment": "cave:greed",
            "unenchanted_chance": 0.1,
            "enchanted_chance": {"type": "linear", "base": 0.5, "per_level_above_first": 0.2}}"#,
        &[("", 0.1), ("cave_greed=1", 0.5), ("cave_greed=3", 0.9)],
    );
}

#[test]
fn an_item_survives_one_explosion_in_as_many_as_its_radius() {
    let survives = r#"{"condition": "survives_explosion"}"#;
    expect_chances(survives, &[("", 1.0), ("explosion_radius=4", 0.25)]);
}

#[test]
fn a_players_kill_is_read_through_tables_that_are_not_an_entitys() {
    let inner = gem(r#""conditions": [{"condition": "killed_by_player"}]"#);
    let named = pool(r#"{"type": "loot_table", "value": "cave:inner"}"#);
    let main = pool(&format!(r#"{{"type": "loot_table", "value": {named}}}"#));
    let tables = Imported::new(&[(MAIN, &main), ("cave/loot_table/inner.json", &inner)]);
    tables.expect_mean("", "cave:gem", 0.0);
    tables.expect_mean("player", "cave:gem", 1.0);
}

#[test]
fn a_tool_is_its_item_and_its_levels() {
    expect_chances(
        r##"{"condition": "match_tool", "predicate": {"items": ["cave:drill", "#minecraft:picks"]}}"##,
        &[("", 0.0), ("tool.items.cave_drill", 1.0), ("tool.items.any_picks", 1.0)],
    );
    expect_chances(
        r#"{"condition": "match_tool", "predicate": {"predicates": {"minecraft:enchantments":
            [{"enchantments": "minecraft:fortune", "levels": {"max": 2}}]}}}"#,
        &[("", 0.0), ("fortune=1", 1.0), ("fortune=2", 1.0), ("fortune=3", 0.0)],
    );
}

#[test]
fn an_enchantment_does_not_take_the_name_of_a_built_in_value() {
    expect_chances(
        r#"{"condition": "table_bonus", "enchantment": "luck", "chances": [0, 1]}"#,
        &[("luck=1", 0.0), ("minecraft_luck=1", 1.0)],
    );
}

#[test]
fn a_blocks_state_is_off_until_the_block_is_given() {
    let state = |states| {
        format!(
            r#"{{"condition": "block_state_property", "block": "vine", "properties": {states}}}"#
        )
    };
    expect_chances(
        &state(r#"{"age": "0"}"#),
        &[("", 0.0), ("block.vine", 1.0), ("block.vine block_age=1", 0.0)],
    );
    expect_chances(
        &state(r#"{"age": {"min": "2"}, "half": "top", "lit": "false"}"#),
        &[
            ("block.vine.half.top block_age=1", 0.0),
            ("block.vine.half.top block_age=3", 1.0),
            ("block.vine.half.top block_age=3 block.vine.lit", 0.0),
        ],
    );
}

#[test]
fn a_test_of_an_entity_fails_when_the_entity_is_not_there() {
    expect_chances(
        r#"{"condition": "entity_properties", "entity": "attacker",
            "predicate": {"flags": {"is_baby": false}}}"#,
        &[("", 0.0), ("attacker", 1.0), ("attacker.is_baby", 0.0)],
    );
    expect_chances(
        r#"{"condition": "entity_properties", "entity": "this",
            "predicate": {"type_specific": {"type": "slime", "size": 4}}}"#,
        &[("", 0.0), ("this_slime_size=4", 1.0)],
    );
}

#[test]
fn damage_places_and_weather_become_tags() {
    expect_chances(
        r#"{"condition": "damage_source_properties", "predicate": {"tags":
            [{"id": "is_fire", "expected": true}, {"id": "is_fall", "expected": false}]}}"#,
        &[("", 0.0), ("damage.is_fire", 1.0), ("damage.is_fire damage.is_fall", 0.0)],
    );
    expect_chances(
        r#"{"condition": "location_check", "offsetY": -1, "predicate": {"biomes": "cave:deep"}}"#,
        &[("", 0.0), ("location_y_minus_1.biomes.cave_deep", 1.0)],
    );
    let rain = r#"{"condition": "weather_check", "raining": true}"#;
    expect_chances(rain, &[("", 0.0), ("weather.raining", 1.0)]);
}

#[test]
fn an_unknown_condition_is_a_warning_and_a_tag_of_its_own() {
    let json = gem(r#""conditions": [{"condition": "cave:moon", "phase": 2}]"#);
    let table = Imported::new(&[(MAIN, &json)]);
    assert_eq!(table.warnings, ["main.json:1: only Minecraft can test `cave:moon`"]);
    let mut tags = table.rules.declared::<scathe_core::TagDef>();
    let tag =
        tags.find_map(|(_, key)| key.strip_prefix("minecraft:").filter(|it| it.contains("moon")));
    table.expect_mean("", "cave:gem", 0.0);
    table.expect_mean(tag.unwrap(), "cave:gem", 1.0);
}
