//! How often each entry is picked.

use scathe_core::{LootRoll, World};

use crate::game::{assert_mean, counts, load, player, pool, roll, rolls, table};

#[test]
fn weights_of_zero_two_and_one_give_never_two_in_three_and_one_in_three() {
    let rules = pool(
        r#"Item(item: "t:gem", weight: 0), Item(item: "t:ore", weight: 2), Item(item: "t:dust")"#,
    );
    for (item, mean) in [("t:gem", 0.0), ("t:ore", 2.0 / 3.0), ("t:dust", 1.0 / 3.0)] {
        assert_mean(counts(&rules, &roll(&rules), item), mean);
    }
}

#[test]
fn a_pool_with_no_weight_gives_nothing() {
    for entries in [r#"Item(item: "t:gem", weight: 0), Item(item: "t:ore", weight: 0)"#, ""] {
        let rules = pool(entries);
        assert!(rolls(&rules, &roll(&rules)).iter().all(Vec::is_empty));
    }
}

#[test]
fn the_largest_weights_do_not_overflow() {
    let rules =
        pool(r#"Item(item: "t:gem", weight: 4294967295, quality: 1), Empty(weight: 4294967295)"#);
    assert_mean(counts(&rules, &roll(&rules).with_luck(1e30), "t:gem"), 0.5);
}

#[test]
fn luck_times_quality_is_rounded_down_and_leaves_a_weight_of_at_least_zero() {
    let rules = pool(r#"Item(item: "t:gem", weight: 2, quality: 1.5), Empty(weight: 2)"#);
    for (luck, weight) in [(0.0, 2.0), (1.0, 3.0), (2.0, 5.0), (-0.5, 1.0), (-9.0, 0.0)] {
        assert_mean(
            counts(&rules, &roll(&rules).with_luck(luck), "t:gem"),
            weight / (weight + 2.0),
        );
    }
}

#[test]
fn bonus_rolls_are_rounded_down_and_a_pool_stops_at_sixteen() {
    let rules = table(r#"pools: [(rolls: 2, bonus_rolls: 0.5, entries: [Item("t:gem")])]"#);
    for (luck, gems) in [(1.0, 2.0), (3.0, 3.0), (-1.0, 1.0), (-99.0, 0.0), (99.0, 16.0)] {
        assert_mean(counts(&rules, &roll(&rules).with_luck(luck), "t:gem"), gems);
    }
}

#[test]
fn luck_is_the_killers_or_else_that_of_this() {
    let rules = pool(r#"Item(item: "t:gem", count: "1 + v.luck")"#);
    let mut world = World::new(&rules, 1);
    let (plain, lucky) = (player(&mut world, "t:hero", 1), player(&mut world, "t:lucky", 2));
    let gems = |roll: LootRoll| world.roll(&roll, &()).unwrap()[0].count();
    assert_eq!(gems(roll(&rules).about(lucky)), 3);
    assert_eq!(gems(roll(&rules).about(lucky).killed_by(plain)), 1);
    assert_eq!(gems(roll(&rules).killed_by(lucky).with_luck(5.0)), 6);
}

#[test]
fn an_entry_whose_condition_fails_leaves_the_total() {
    let rules = pool(
        r#"Item(item: "t:ore", weight: 8, conditions: [ContextTags(any: ["t:biome"])]), Item("t:gem"), Empty"#,
    );
    assert_mean(counts(&rules, &roll(&rules), "t:gem"), 0.5);
    let in_snow = roll(&rules).tagged(rules.id("t:biome.snow").unwrap());
    assert_mean(counts(&rules, &in_snow, "t:gem"), 0.1);
}

#[test]
fn a_pools_conditions_are_tested_once_and_an_entrys_on_each_roll() {
    let rules = table(
        r#"pools: [
            (rolls: 2, conditions: [Chance(0.5)], entries: [Item("t:gem")]),
            (rolls: 2, entries: [Item(item: "t:ore", conditions: [Chance(0.5)])]),
        ]"#,
    );
    let is_one = |item| counts(&rules, &roll(&rules), item).into_iter().map(|count| count == 1);
    assert_mean(is_one("t:gem"), 0.0);
    assert_mean(is_one("t:ore"), 0.5);
}

#[test]
fn alternatives_groups_and_sequences_offer_different_children() {
    let (gem, ore) = (r#"Item("t:gem")"#, r#"Item("t:ore")"#);
    let never = r#"Item(item: "t:dust", conditions: [false])"#;
    for (kind, children, gems) in [
        ("Alternatives", [never, gem, ore], 1.0),
        ("Group", [ore, never, gem], 0.5),
        ("Sequence", [ore, never, gem], 0.0),
        ("Sequence", [ore, gem, never], 0.5),
    ] {
        let rules = pool(&format!("{kind}(children: [{}])", children.join(",")));
        assert_mean(counts(&rules, &roll(&rules), "t:gem"), gems);
    }
}

#[test]
fn a_tag_is_one_entry_for_all_its_items_or_an_entry_for_each() {
    for (expand, gems) in [(false, 0.5), (true, 1.0 / 3.0)] {
        let rules = pool(&format!(r#"Tagged(tags: "t:shiny", expand: {expand}), Empty"#));
        assert_mean(counts(&rules, &roll(&rules), "t:gem"), gems);
        assert_mean(counts(&rules, &roll(&rules), "t:dust"), 0.0);
    }
}

#[test]
fn a_table_that_is_picked_three_times_is_rolled_three_ways() {
    let tables = r#"[
        (id: "t:coin", pools: [(entries: [Item("t:gem"), Empty])]),
        (id: "t:main", pools: [(rolls: 2, entries: [Table("t:coin")]), (entries: [Table("t:coin")])]),
    ]"#;
    let rules = load(&[("loot_tables/a.ron", tables)]).unwrap();
    let gems = counts(&rules, &roll(&rules), "t:gem");
    for (count, share) in [(0, 0.125), (1, 0.375), (2, 0.375), (3, 0.125)] {
        assert_mean(gems.iter().map(|&gems| gems == count), share);
    }
}

#[test]
fn tables_that_multiply_their_rolls_stop_at_the_limit_on_picks() {
    let nest = |inner| format!("Table(table: (pools: [(rolls: 16, entries: [{inner}])]))");
    let rules = pool(&(0..8).fold(r#"Item("t:gem")"#.to_owned(), |inner, _| nest(inner)));
    let stacks = World::new(&rules, 1).roll(&roll(&rules), &()).unwrap();
    assert!((3000..LootRoll::MOST_PICKS as usize).contains(&stacks.len()), "{}", stacks.len());
}
