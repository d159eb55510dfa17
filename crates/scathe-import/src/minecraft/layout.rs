//! The files of the pack: the tables, and all that they need declared.

use std::collections::BTreeMap;

use scathe_core::LootRoll;
use scathe_data::{Code, PACK_FORMAT, Span, dependency_order};

use super::key::MINECRAFT;
use super::table::Table;
use super::{Findings, Key, Reader};
use crate::ron::Ron;

/// What the settings `loot_rolls` and `loot_depth` are unless a pack raises them.
const USUAL_ROLLS: f32 = 16.0;
const USUAL_DEPTH: usize = 8;

/// What a table takes from those that it rolls.
#[derive(Clone, Copy)]
struct Reach {
    killer: bool,
    depth: usize,
}

pub(super) fn files(
    tables: &BTreeMap<Key, Table>,
    findings: &mut Findings,
) -> BTreeMap<String, String> {
    let reaches = reaches(tables, findings);
    let mut files: BTreeMap<_, _> = tables
        .iter()
        .zip(&reaches)
        .map(|((key, table), &reach)| table_file(key, table, reach))
        .collect();
    let mut add = |path: &str, comment, contents: Option<Ron>| {
        files.extend(contents.map(|contents| (path.to_owned(), contents.file(comment))));
    };
    add("pack.ron", "Loot tables from a Minecraft data pack.", Some(manifest(tables)));
    add("data/items/items.ron", "Every item that a table can give.", items(findings));
    add(
        "data/tags/items.ron",
        "The item tags that tables draw from.",
        tags(findings.item_tags.values()),
    );
    add(
        "data/tags/context.ron",
        "What tables ask about the world. Each is off unless whoever rolls the table gives it.",
        tags(&findings.context_tags),
    );
    add(
        "data/settings/loot.update.ron",
        "These tables go past the usual limits.",
        settings(findings.most_rolls, &reaches),
    );
    files
}

fn reaches(tables: &BTreeMap<Key, Table>, findings: &mut Findings) -> Vec<Reach> {
    let keys: Vec<_> = tables.keys().collect();
    let mut edges = Vec::new();
    for (outer, table) in tables.values().enumerate() {
        let edge =
            |(key, span): &(Key, Span)| Some((outer, keys.binary_search(&key).ok()?, span.clone()));
        edges.extend(table.needs.tables.iter().filter_map(edge));
    }
    let (order, loops) = dependency_order(keys.len(), &edges);
    let names: Vec<_> = keys.iter().map(ToString::to_string).collect();
    for found in loops {
        findings.faults.push(found.diagnostic("loot tables roll each other", |at| &names[at]));
    }
    let mut reaches: Vec<_> =
        tables.values().map(|it| Reach { killer: it.needs.killer, depth: 1 }).collect();
    for outer in order {
        let first = edges.partition_point(|edge| edge.0 < outer);
        for &(_, inner, _) in edges[first..].iter().take_while(|edge| edge.0 == outer) {
            let Reach { killer, depth } = reaches[inner];
            reaches[outer].killer |= killer;
            reaches[outer].depth = reaches[outer].depth.max(depth + 1);
        }
    }
    reaches
}

fn table_file(key: &Key, Table { body, needs }: &Table, reach: Reach) -> (String, String) {
    let values = needs.values.iter().map(|name| (name.as_str(), Ron::word(0)));
    let head = Ron::record("LootTable")
        .with("id", Ron::text(&key.to_string()))
        .with("context", reach.killer.then(|| Ron::word("LootEntity")))
        .with("values", (!needs.values.is_empty()).then(|| Ron::map(values)));
    // With its dots, a name such as `a.update` would be read as a patch. No key holds a `+`.
    let path = format!("data/loot_tables/{}/{}.ron", key.namespace, key.name.replace('.', "+"));
    (path, body.after(head).file(""))
}

fn manifest(tables: &BTreeMap<Key, Table>) -> Ron {
    let own = tables.keys().map(|key| key.namespace.as_str()).find(|&it| it != MINECRAFT);
    Ron::record("Pack")
        .with("id", Ron::text(own.unwrap_or(MINECRAFT)))
        .with("version", Ron::text("0.1.0"))
        .with("format", Ron::word(PACK_FORMAT))
}

fn items(findings: &Findings) -> Option<Ron> {
    let items = findings.items.iter().map(|(key, tags)| {
        let tags = tags.iter().map(|tag| Ron::text(tag)).collect();
        Ron::record("ItemKind").with("id", Ron::text(&key.to_string())).with_list("tags", tags)
    });
    (!findings.items.is_empty()).then(|| Ron::list(items))
}

fn tags<'a>(keys: impl IntoIterator<Item = &'a String>) -> Option<Ron> {
    let tags: Vec<_> =
        keys.into_iter().map(|key| Ron::record("Tag").with("id", Ron::text(key))).collect();
    (!tags.is_empty()).then(|| Ron::list(tags))
}

fn settings(rolls: f32, reaches: &[Reach]) -> Option<Ron> {
    let rolls = (rolls > USUAL_ROLLS).then(|| Ron::word((rolls as u32).min(LootRoll::MOST_PICKS)));
    let depth = reaches.iter().map(|reach| reach.depth).max().filter(|&depth| depth > USUAL_DEPTH);
    let sizes = depth.map(|depth| Ron::record("").with("loot_depth", Ron::word(depth)));
    (rolls.is_some() || sizes.is_some()).then(|| {
        Ron::record("")
            .with("id", Ron::text("core:settings"))
            .with("loot_rolls", rolls)
            .with("sizes", sizes)
    })
}

impl Reader<'_> {
    /// Makes room in the settings for a pool that can be rolled this often.
    pub(super) fn allow_rolls(&mut self, rolls: f32, span: &Span) {
        if rolls.is_finite() && rolls > LootRoll::MOST_PICKS as f32 {
            let message =
                format!("one roll of a table makes at most {} picks", LootRoll::MOST_PICKS);
            self.warn(Code::Limit, span, message, "it stops there");
        }
        if rolls > self.findings.most_rolls {
            self.findings.most_rolls = rolls;
        }
    }
}
