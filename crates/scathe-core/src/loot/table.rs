//! Loot tables as content writes them.

use std::collections::BTreeSet;

use scathe_data::{
    Code, Decoder, Diagnostic, Id, Inline, Node, Part, Record, Schema, Span, dependency_order,
};

use crate::chance::Sited;
use crate::effects::Decode;
use crate::formulas::{Condition, Defaults, Number, declaring};
use crate::items::NoteDef;
use crate::rules::Settings;
use crate::{EnchantmentId, ItemId, Rules, TagQuery};

/// What can drop, and how often.
#[derive(Debug, Schema)]
#[schema(around = Self::around)]
pub struct LootTableDef {
    /// What its conditions can read. Left out of a table inside another, that one's.
    #[schema(default = "LootGeneric")]
    pub(super) context: LootContext,
    /// The values that whoever rolls it may set, each with its default.
    values: Defaults,
    /// Its pools. Each is rolled by itself.
    pub(super) pools: Vec<Sited<PoolDef>>,
    /// What is done to each stack that it gives.
    pub(super) functions: Vec<Function>,
}

/// A loot table's id.
pub type LootTableId = Id<LootTableDef>;

impl Record for LootTableDef {
    const REGISTRY: &'static str = "loot_tables";
    const NOUN: &'static str = "loot table";
}

/// What a table's conditions can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(super) enum LootContext {
    /// `this`, who is whoever opens or rolls it, with luck, values and context tags.
    LootGeneric,
    /// Those, with the dead as `this`, and `killer`, `killer_player` and `direct`.
    LootEntity,
}

/// Entries of which one is picked for each roll.
#[derive(Debug, Schema)]
pub(super) struct PoolDef {
    /// How many times it is rolled.
    #[schema(default = "1", min = 0)]
    pub rolls: Number,
    /// It is rolled this many more times for each point of luck, rounded down.
    #[schema(default = "0")]
    pub bonus_rolls: Number,
    /// It is rolled only if all of these hold.
    pub conditions: Vec<Condition>,
    /// Its entries.
    #[schema(required)]
    pub entries: Vec<Entry>,
    /// What is done to each stack that it gives.
    pub functions: Vec<Function>,
}

/// Something that a roll can pick.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub(super) struct Entry {
    /// How likely it is against the others.
    #[schema(default = "1")]
    pub weight: u32,
    /// What each point of luck adds to its weight, rounded down.
    #[schema(default = "0")]
    pub quality: f32,
    /// It can be picked only if all of these hold.
    pub conditions: Vec<Condition>,
    /// What is done to each stack that it gives.
    pub functions: Vec<Function>,
    #[schema(flatten)]
    pub kind: EntryKind,
}

/// What an entry is.
#[derive(Debug, Schema)]
#[schema(name = "Entry")]
pub(super) enum EntryKind {
    /// A stack.
    Item {
        /// Its kind.
        item: ItemId,
        /// How many, before its functions.
        #[schema(default = "1")]
        count: Number,
    },
    /// Nothing.
    Empty,
    /// A roll of another table.
    Table {
        /// Its key, or the table itself.
        table: Inline<LootTableDef>,
    },
    /// The item kinds whose tags match.
    Tagged {
        /// The tags.
        tags: TagQuery,
        /// Whether each is an entry of this weight, in place of one entry that gives them all.
        expand: bool,
    },
    /// The first of these entries whose conditions hold.
    Alternatives {
        /// The entries.
        #[schema(required)]
        children: Vec<Entry>,
    },
    /// Each of these entries whose conditions hold.
    Group {
        /// The entries.
        #[schema(required)]
        children: Vec<Entry>,
    },
    /// These entries, up to the first whose conditions fail.
    Sequence {
        /// The entries.
        #[schema(required)]
        children: Vec<Entry>,
    },
}

/// Something done to a stack. `v.amount` is its count. One that ends with none is dropped.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub(super) struct Function {
    /// It is done only if all of these hold.
    pub conditions: Vec<Condition>,
    #[schema(flatten)]
    pub kind: FunctionKind,
    #[schema(skip)]
    pub site: crate::chance::Site,
}

/// What a function does.
#[derive(Debug, Schema)]
#[schema(name = "Function")]
pub(super) enum FunctionKind {
    /// Sets the count, rounded down.
    SetCount {
        /// The count.
        count: Number,
        /// Whether it is added to the count instead.
        add: bool,
    },
    /// Sets the count to how many of some trials succeed.
    Binomial {
        /// How many trials. With `v.amount`, each item is kept by chance.
        trials: Number,
        /// The chance of each.
        #[schema(min = 0, max = 1)]
        chance: Number,
        /// Whether it is added to the count instead.
        add: bool,
    },
    /// Keeps the count within bounds.
    LimitCount {
        /// The least.
        min: Option<Number>,
        /// The most.
        max: Option<Number>,
    },
    /// Makes it another kind of item, with the same count and no data.
    Replace {
        /// The kind.
        item: ItemId,
    },
    /// Sets one of its values.
    SetData {
        /// The value's name.
        name: String,
        /// The value.
        value: Number,
    },
    /// Sets its level.
    SetLevel {
        /// The level.
        level: Number,
    },
    /// Adds one enchantment, picked evenly from those that suit it.
    Enchant {
        /// Those to pick from. Left out, all.
        options: Vec<EnchantmentId>,
        /// Its level, up to its highest. Left out, any at random.
        level: Option<Number>,
    },
    /// Adds affixes, none twice.
    Affixes {
        /// The pool's key, or the pool itself.
        pool: Inline<super::AffixPoolDef>,
        /// How many, if that many suit it.
        #[schema(default = "1", min = 0)]
        count: Number,
    },
    /// Puts text on it for the game to read.
    Note(Part<NoteDef>),
}

impl Function {
    fn check(&mut self, _: &Node, cx: &mut Decoder<'_>) {
        self.site = crate::chance::Site::here(cx);
    }
}

/// Which declared tables roll which, and where they say so.
#[derive(Default)]
struct Nesting(Vec<(usize, usize, Span)>);

impl LootTableDef {
    fn around(node: &Node, cx: &mut Decoder<'_>, decode: Decode<Self>) -> Option<Self> {
        let inherited = cx.context() == "loot_entity";
        let is_entity = node.field("context").map_or(inherited, |it| it.is_bare("LootEntity"));
        if is_entity && cx.context() == "loot_generic" {
            cx.invalid(
                node.at("context"),
                "the table around this one has no killer to give it",
                NEEDS_ENTITY,
            );
        }
        cx.in_context(if is_entity { "loot_entity" } else { "loot_generic" }, |cx| {
            declaring(node, cx, decode)
        })
    }

    /// Reports `table` if it reads what only a death provides.
    pub(super) fn check_generic(table: LootTableId, node: &Node, help: &str, cx: &mut Decoder<'_>) {
        if cx
            .catalog()
            .node(table)
            .and_then(|it| it.field("context"))
            .is_some_and(|it| it.is_bare("LootEntity"))
        {
            let message = format!("`{}` reads a killer, and there is none here", cx.key(table));
            cx.fail::<()>(Code::OutOfContext, node, message, help);
        }
    }

    /// The names of the values that it and the tables that it rolls declare, in order.
    pub fn value_names<'a>(&'a self, rules: &'a Rules) -> Vec<&'a str> {
        let (mut names, mut seen) = (BTreeSet::from_iter(self.values.names()), BTreeSet::new());
        let mut entries: Vec<_> = self.entries().collect();
        while let Some(entry) = entries.pop() {
            match &entry.kind {
                EntryKind::Table { table } if seen.insert(table.0.index()) => {
                    let Some(inner) = rules.get(table.0) else { continue };
                    names.extend(inner.values.names());
                    entries.extend(inner.entries());
                }
                EntryKind::Alternatives { children }
                | EntryKind::Group { children }
                | EntryKind::Sequence { children } => entries.extend(children),
                _ => {}
            }
        }
        names.into_iter().collect()
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.pools.iter().flat_map(|pool| &pool.def.entries)
    }

    /// Whether its conditions can read a killer.
    pub fn is_for_a_death(&self) -> bool {
        self.context == LootContext::LootEntity
    }
}

const NEEDS_ENTITY: &str = "give the outer table `context: LootEntity`";

impl Entry {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        match self.kind {
            EntryKind::Table { table } if cx.catalog().node(table.0).is_some() => {
                if cx.context() == "loot_generic" {
                    LootTableDef::check_generic(table.0, node.at("table"), NEEDS_ENTITY, cx);
                }
                let outer: Option<LootTableId> = cx.catalog().keys().id(cx.record_key());
                let edge = outer
                    .map(|outer| (outer.index(), table.0.index(), node.at("table").span.clone()));
                cx.shared::<Nesting>().0.extend(edge);
            }
            EntryKind::Alternatives { .. }
            | EntryKind::Group { .. }
            | EntryKind::Sequence { .. } => {
                for field in ["weight", "quality", "functions"]
                    .into_iter()
                    .filter_map(|name| node.field(name))
                {
                    cx.invalid(
                        field,
                        "this entry only chooses among others",
                        "put this on its children",
                    );
                }
            }
            _ => {}
        }
    }
}

/// Reports tables that roll each other in a loop, or in too long a chain.
pub(crate) fn check_nesting(cx: &mut Decoder<'_>) {
    let edges = std::mem::take(&mut cx.shared::<Nesting>().0);
    let keys: Vec<_> = cx.catalog().keys().declared::<LootTableDef>().map(|(_, key)| key).collect();
    let (order, loops) = dependency_order(keys.len(), &edges);
    loops.iter().for_each(|found| {
        cx.report(found.diagnostic("loot tables roll each other", |index| keys[index]))
    });
    let mut inner = vec![Vec::new(); keys.len()];
    edges.iter().for_each(|(outer, table, span)| inner[*outer].push((*table, span)));
    let (most, mut depths) = (usize::from(Settings::sizes(cx).loot_depth), vec![1; keys.len()]);
    for table in order.into_iter().filter(|_| loops.is_empty()) {
        let Some(&(deepest, span)) = inner[table].iter().max_by_key(|(inner, _)| depths[*inner])
        else {
            continue;
        };
        depths[table] = depths[deepest] + 1;
        if depths[table] == most + 1 {
            let fault = Diagnostic::error(
                Code::Limit,
                span,
                format!("loot tables nest more than {most} deep here"),
            );
            cx.report(fault.help("flatten one of them, or raise the limit in the settings"));
        }
    }
}
