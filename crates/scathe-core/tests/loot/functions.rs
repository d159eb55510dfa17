//! What functions do to the stacks that are picked.

use std::collections::BTreeSet;

use scathe_core::Rules;

use crate::game::{assert_mean, counts, load, pool, roll, rolls, table};

fn four_gems(functions: &str) -> Rules {
    pool(&format!(r#"Item(item: "t:gem", count: 4, functions: [{functions}])"#))
}

#[test]
fn each_function_of_the_count_has_its_mean() {
    for (functions, mean) in [
        ("SetCount(count: 2.9)", 2.0),
        (r#"SetCount(count: "v.amount", add: true)"#, 8.0),
        ("SetCount(count: -3), SetCount(count: 1, add: true)", 1.0),
        ("SetCount(count: 0, conditions: [Chance(0.25)])", 3.0),
        (r#"Binomial(trials: "v.amount", chance: 0.25)"#, 1.0),
        ("Binomial(trials: 10, chance: 0.5, add: true)", 9.0),
        ("LimitCount(max: 3)", 3.0),
        ("LimitCount(min: 6)", 6.0),
        (r#"Replace(item: "t:ore")"#, 0.0),
    ] {
        let rules = four_gems(functions);
        assert_mean(counts(&rules, &roll(&rules), "t:gem"), mean);
    }
}

#[test]
fn a_stack_that_ends_with_none_is_not_given() {
    let rules = four_gems("SetCount(count: 0)");
    assert!(rolls(&rules, &roll(&rules)).iter().all(Vec::is_empty));
}

#[test]
fn like_functions_draw_apart_and_so_does_each_stack() {
    let coin = r#"SetCount(count: "math.random_integer(0, 1)", add: true)"#;
    let rules = four_gems(&format!("{coin}, {coin}"));
    assert_mean(counts(&rules, &roll(&rules), "t:gem").into_iter().map(|it| it == 5), 0.5);
    let rules =
        table(&format!(r#"pools: [(rolls: 2, entries: [Item("t:gem")])], functions: [{coin}]"#));
    assert_mean(counts(&rules, &roll(&rules), "t:gem").into_iter().map(|it| it == 3), 0.5);
}

#[test]
fn a_pools_functions_leave_the_stacks_of_other_pools_alone() {
    let rules = table(
        r#"pools: [
            (entries: [Item("t:ore")]),
            (entries: [Item(item: "t:gem", count: 2)], functions: [SetCount(count: "v.amount * 3")]),
        ],
        functions: [SetCount(count: 1, add: true)]"#,
    );
    assert_mean(counts(&rules, &roll(&rules), "t:ore"), 2.0);
    assert_mean(counts(&rules, &roll(&rules), "t:gem"), 7.0);
}

#[test]
fn levels_values_and_notes_stay_on_the_stack() {
    let rules = four_gems(
        r#"SetLevel(3), SetData(name: "cut", value: 0.5), Note(name: "maker", text: "elves")"#,
    );
    let stack = &rolls(&rules, &roll(&rules))[0][0];
    let note = rules.get(stack.notes().next().unwrap()).unwrap();
    assert_eq!((stack.count(), stack.level(), stack.values().get("cut")), (4, 3.0, Some(0.5)));
    assert_eq!((note.name(), note.text()), ("maker", "elves"));
}

#[test]
fn an_enchantment_is_picked_from_those_that_suit_the_item() {
    let enchantments = r#"[
        (id: "t:glow", applies_to: "t:shiny", max_level: 2), (id: "t:hum"), (id: "t:gloom", applies_to: "t:night"),
    ]"#;
    let main = r#"(id: "t:main", pools: [(entries: [Item(item: "t:gem", functions: [Enchant])])])"#;
    let rules = load(&[("enchantments/a.ron", enchantments), ("loot_tables/a.ron", main)]).unwrap();
    let rolled = rolls(&rules, &roll(&rules));
    let found = rolled.iter().flat_map(|stacks| stacks[0].enchantments());
    let found: BTreeSet<_> = found.map(|(id, level)| (rules.key(id).unwrap(), level)).collect();
    assert_eq!(found, BTreeSet::from([("t:glow", 1), ("t:glow", 2), ("t:hum", 1)]));
}
