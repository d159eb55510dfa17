//! The places where formulas are used, and what each can read.

use scathe_expr::{CHANCE, Context};

pub(super) const STATS: &str = "stats";
pub(super) const ACTORS: &str = "facts about actors";
pub(super) const TAGS: &str = "context tags";
pub(super) const HIT: &str = "a hit";
pub(super) const OUTCOME: &str = "an ability's outcome";
pub(super) const LEVEL: &str = "v.level";
pub(super) const STACKS: &str = "v.stacks";
pub(super) const AMOUNT: &str = "v.amount";
pub(super) const DISTANCE: &str = "v.distance";
pub(super) const IMPACT: &str = "an impact";
pub(super) const INDEX: &str = "v.index";
pub(super) const HELD: &str = "v.held";
pub(super) const LUCK: &str = "v.luck";

/// What is known wherever one actor does something to another, and `$more`.
macro_rules! deed {
    ($($more:expr),*) => {
        &["this", "source", "target", "owner", "holder", "other", STATS, ACTORS, LEVEL, $($more),*]
    };
}

const fn context(
    name: &'static str,
    place: &'static str,
    provides: &'static [&'static str],
) -> Context {
    Context { name, place, provides }
}

pub(super) const CONTEXTS: &[Context] = &[
    context("constant", "here", &[]),
    context("named", "outside the packs", &[STATS, ACTORS, CHANCE]),
    context("stat", "in a stat", &["this", STATS]),
    context("actor", "about one actor", &["this", "owner", "target", STATS, ACTORS, CHANCE]),
    context("item", "about an item", &["this", STATS, LEVEL]),
    context("affix", "in an affix", &[LEVEL, LUCK, CHANCE]),
    context("spawn", "at spawn", &["source", STATS, ACTORS, TAGS, CHANCE]),
    // What is watched is worked out again at any change, so it cannot draw.
    context("watched", "that is kept up to date", deed![STACKS]),
    context("modifier", "in a modifier", deed![STACKS]),
    context("effect_apply", "that applies an effect", deed![STACKS, CHANCE]),
    context("effect", "in an effect", deed![STACKS, INDEX, CHANCE]),
    context("cost", "in a cost", deed![STACKS, AMOUNT, CHANCE]),
    context("damage", "on a hit", deed!["direct", STACKS, AMOUNT, TAGS, HIT, INDEX, CHANCE]),
    context(
        "reaction",
        "in a reaction",
        deed!["direct", "killer_player", STACKS, AMOUNT, TAGS, INDEX, CHANCE],
    ),
    context("ability", "in an ability", deed![OUTCOME, HELD, DISTANCE, INDEX, CHANCE]),
    context("carried", "in a projectile or a zone", deed!["direct", HELD, DISTANCE, INDEX, CHANCE]),
    context("impact", "on an impact", deed![IMPACT, CHANCE]),
    context("explosion", "in an explosion", deed![DISTANCE, CHANCE]),
    context(
        "loot_entity",
        "in an actor's loot",
        deed!["direct", "killer_player", AMOUNT, LUCK, TAGS, CHANCE],
    ),
    context(
        "loot_generic",
        "in generic loot",
        &["this", "owner", STATS, ACTORS, AMOUNT, LUCK, TAGS, CHANCE],
    ),
];
