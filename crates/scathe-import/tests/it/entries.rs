//! Pools and entries pick as Minecraft's do.

use crate::data_pack::{Imported, MAIN, import, pool};

const GEM: &str = r#"{"type": "item", "name": "cave:gem"}"#;
const ORE: &str = r#"{"type": "item", "name": "cave:ore"}"#;
const NEVER: &str = r#"{"type": "item", "name": "cave:dust",
    "conditions": [{"condition": "random_chance", "chance": 0}]}"#;

fn rolled(fields: &str) -> Imported {
    Imported::table(&format!(r#"{{"pools": [{{{fields}, "entries": [{GEM}]}}]}}"#))
}

#[test]
fn weights_and_quality_carry_over_and_air_is_nothing() {
    let table = Imported::table(&pool(
        r#"{"type": "item", "name": "cave:gem", "weight": 1, "quality": 2},
           {"type": "empty", "weight": 2}, {"type": "item", "name": "air"}"#,
    ));
    table.expect_mean("", "cave:gem", 0.25);
    table.expect_mean("luck=1", "cave:gem", 0.5);
    assert!(table.rolls("").flatten().all(|it| table.rules.key(it.item()) == Some("cave:gem")));
}

#[test]
fn rolls_are_whole_numbers_with_both_ends_included() {
    rolled(r#""rolls": {"min": 1, "max": 4}"#).expect_mean("", "cave:gem", 2.5);
    rolled(r#""rolls": {"min": 3, "max": 1}"#).expect_mean("", "cave:gem", 3.0);
    rolled(r#""rolls": 1.5"#).expect_mean("", "cave:gem", 2.0);
    rolled(r#""rolls": {"type": "binomial", "n": 4, "p": 0.3}"#).expect_mean("", "cave:gem", 1.2);
}

#[test]
fn a_pool_is_not_held_to_the_usual_limit_on_rolls() {
    rolled(r#""rolls": 17"#).expect_mean("", "cave:gem", 17.0);
    rolled(r#""rolls": 1, "bonus_rolls": 2.5"#).expect_mean("luck=7", "cave:gem", 18.0);
}

#[test]
fn a_chain_of_tables_is_not_held_to_the_usual_depth() {
    let link = |n| pool(&format!(r#"{{"type": "loot_table", "value": "cave:t{n}"}}"#));
    let mut files =
        vec![(MAIN.to_owned(), link(1)), ("cave/loot_table/t8.json".to_owned(), pool(GEM))];
    files.extend((1..8).map(|n| (format!("cave/loot_table/t{n}.json"), link(n + 1))));
    let files: Vec<_> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
    Imported::new(&files).expect_mean("", "cave:gem", 1.0);
}

#[test]
fn alternatives_groups_and_sequences_offer_different_children() {
    for (kind, children, gems) in [
        ("alternatives", [NEVER, GEM, ORE], 1.0),
        ("group", [ORE, NEVER, GEM], 0.5),
        ("sequence", [ORE, NEVER, GEM], 0.0),
    ] {
        let entry = format!(r#"{{"type": "{kind}", "children": [{}]}}"#, children.join(","));
        Imported::table(&pool(&entry)).expect_mean("", "cave:gem", gems);
    }
}

#[test]
fn a_tag_holds_the_items_of_the_tags_that_it_lists() {
    for (expand, gems) in [(true, 1.0 / 3.0), (false, 0.5)] {
        let tag = format!(r#"{{"type": "tag", "name": "cave:shiny", "expand": {expand}}}"#);
        let table = Imported::new(&[
            (MAIN, &pool(&format!(r#"{tag}, {{"type": "empty"}}"#))),
            ("cave/tags/item/shiny.json", r##"{"values": ["cave:ore", "#cave:cut"]}"##),
            ("cave/tags/item/cut.json", r##"{"values": [{"id": "cave:gem"}, "#cave:shiny"]}"##),
        ]);
        table.expect_mean("", "cave:gem", gems);
    }
}

#[test]
fn a_large_tag_may_be_drawn_from_many_times() {
    let items: Vec<_> = (0..1000).map(|n| format!(r#""cave:i{n}""#)).collect();
    let tag = format!(r#"{{"values": [{}]}}"#, items.join(", "));
    let table = pool(&vec![r#"{"type": "tag", "name": "cave:all"}"#; 1000].join(", "));
    let import = import(&[(MAIN, &table), ("cave/tags/item/all.json", &tag)]).unwrap();
    let uses: usize = import.files().map(|(_, text)| text.matches("cave:item.all").count()).sum();
    // Each item, each entry, and the tag's own record.
    assert_eq!(uses, 2001);
}

#[test]
fn tags_whose_names_differ_only_in_marks_stay_apart() {
    let entries =
        r#"{"type": "tag", "name": "cave:a-b", "weight": 3}, {"type": "tag", "name": "cave:a_b"}"#;
    let table = Imported::new(&[
        (MAIN, &pool(entries)),
        ("cave/tags/item/a-b.json", r#"{"values": ["cave:gem"]}"#),
        ("cave/tags/item/a_b.json", r#"{"values": ["cave:ore"]}"#),
    ]);
    table.expect_mean("", "cave:gem", 0.75);
}

#[test]
fn an_entry_that_cannot_be_carried_over_keeps_its_weight_and_gets_a_warning() {
    let entries = format!(
        r#"{GEM},
        {{"type": "dynamic", "name": "contents"}},
        {{"type": "loot_table", "value": "cave:lost", "weight": 2}},
        {{"type": "tag", "name": "cave:lost"}}"#
    );
    let table = Imported::new(&[(MAIN, &pool(&entries))]);
    let expected = [
        "main.json:2: only Minecraft knows what a `dynamic` entry gives",
        "main.json:3: the loot table `cave:lost` is not in this data pack",
        "main.json:4: the item tag `cave:lost` is not in this data pack",
    ];
    assert_eq!(table.warnings, expected);
    table.expect_mean("", "cave:gem", 0.2);
}
