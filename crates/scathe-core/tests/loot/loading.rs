//! What loading refuses.

use crate::game::load;

/// The code and line of each fault in a file of tables.
fn faults(tables: &str) -> Vec<(&'static str, usize)> {
    faults_in(&[("loot_tables/a.ron", tables)])
}

fn faults_in(files: &[(&str, &str)]) -> Vec<(&'static str, usize)> {
    let faults = load(files).err().unwrap_or_default();
    faults.iter().map(|fault| (fault.code().name(), fault.span().line())).collect()
}

fn rolling(key: &str, inner: &str) -> String {
    format!(r#"(id: "t:{key}", pools: [(entries: [Table(table: {inner})])])"#)
}

#[test]
fn an_unknown_item_is_an_error_at_its_line() {
    let table = "(id: \"t:a\", pools: [\n(entries: [Item(item: \"t:gme\")])])";
    assert_eq!(faults(table), [("unknown-key", 2)]);
}

#[test]
fn tables_cannot_roll_each_other() {
    let pair = format!("[{}, {}]", rolling("a", r#""t:b""#), rolling("b", r#""t:a""#));
    assert_eq!(faults(&pair), [("cycle", 1)]);
    let through_an_inner_one = rolling("a", r#"(pools: [(entries: [Group([Table("t:a")])])])"#);
    assert_eq!(faults(&through_an_inner_one), [("cycle", 1)]);
}

#[test]
fn a_chain_of_tables_is_as_long_as_the_settings_allow() {
    let chain = |length: usize| {
        let links =
            (1..length).map(|n| rolling(&n.to_string(), &format!(r#""t:{}""#, n + 1)) + ",");
        format!(r#"[{} (id: "t:{length}")]"#, links.collect::<String>())
    };
    assert_eq!((faults(&chain(8)), faults(&chain(9))), (vec![], vec![("limit", 1)]));
    let four = ("settings/a.update.ron", r#"(id: "core:settings", sizes: (loot_depth: 4))"#);
    assert_eq!(faults_in(&[("loot_tables/a.ron", &chain(5)), four]), [("limit", 1)]);
}

#[test]
fn what_has_no_killer_cannot_read_one() {
    let slain = r#"(id: "t:slain", context: LootEntity)"#;
    assert_eq!(
        faults(&format!("[{slain},\n{}]", rolling("a", r#""t:slain""#))),
        [("out-of-context", 2)]
    );
    assert_eq!(faults(&rolling("a", "(context: LootEntity)")), [("invalid", 1)]);
    let asks = r#"(id: "t:a", pools: [(conditions: ["q.present('killer')"], entries: [])])"#;
    assert_eq!(faults(asks), [("out-of-context", 1)]);
    let chest = ("archetypes/a.ron", r#"(id: "t:chest", container: (table: "t:slain"))"#);
    assert_eq!(faults_in(&[("loot_tables/a.ron", slain), chest]), [("out-of-context", 1)]);
}

#[test]
fn an_inner_table_reads_what_the_one_around_it_can() {
    let table = r#"(id: "t:a", context: LootEntity, values: {"depth": 0}, pools: [(entries: [
        Table(table: (pools: [(conditions: ["q.present('killer') && v.depth"], entries: [])])),
    ])])"#;
    assert_eq!(faults(table), []);
}

#[test]
fn an_entry_that_only_chooses_takes_no_weight() {
    let table = r#"(id: "t:a", pools: [(entries: [Alternatives(weight: 2, children: [Empty])])])"#;
    assert_eq!(faults(table), [("invalid", 1)]);
}

#[test]
fn a_table_takes_the_values_of_those_that_it_rolls() {
    let outer = r#"(id: "t:a", values: {"depth": 0}, pools: [(entries: [Group([Table("t:b")])])])"#;
    let tables = format!(r#"[{outer}, (id: "t:b", values: {{"bait": 0, "depth": 1}})]"#);
    let rules = load(&[("loot_tables/a.ron", &tables)]).unwrap();
    let table: scathe_core::LootTableId = rules.id("t:a").unwrap();
    assert_eq!(rules[table].value_names(&rules), ["bait", "depth"]);
}
