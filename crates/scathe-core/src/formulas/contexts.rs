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

pub(super) const CONTEXTS: &[Context] = &[
    Context::new("constant", "here", &[]),
    Context::new("named", "outside the packs", &[STATS, ACTORS, CHANCE]),
    Context::new("stat", "in a stat", &["this", STATS]),
    Context::new("actor", "about one actor", &["this", "owner", "target", STATS, ACTORS, CHANCE]),
    Context::new("item", "about an item", &["this", STATS, LEVEL]),
    Context::new("affix", "in an affix", &[LEVEL, LUCK, CHANCE]),
    Context::new("spawn", "at spawn", &["source", STATS, ACTORS, TAGS, CHANCE]),
    // What is watched is worked out again at any change, so it cannot draw.
    Context::new("watched", "that is kept up to date", deed![STACKS]),
    Context::new("modifier", "in a modifier", deed![STACKS]),
    Context::new("effect_apply", "that applies an effect", deed![STACKS, CHANCE]),
    Context::new("effect", "in an effect", deed![STACKS, INDEX, CHANCE]),
    Context::new("cost", "in a cost", deed![STACKS, AMOUNT, CHANCE]),
    Context::new("damage", "on a hit", deed!["direct", STACKS, AMOUNT, TAGS, HIT, INDEX, CHANCE]),
    Context::new(
        "reaction",
        "in a reaction",
        deed!["direct", "killer_player", STACKS, AMOUNT, TAGS, INDEX, CHANCE],
    ),
    Context::new("ability", "in an ability", deed![OUTCOME, HELD, DISTANCE, INDEX, CHANCE]),
    Context::new(
        "carried",
        "in a projectile or a zone",
        deed!["direct", HELD, DISTANCE, INDEX, CHANCE],
    ),
    Context::new("impact", "on an impact", deed![IMPACT, CHANCE]),
    Context::new("explosion", "in an explosion", deed![DISTANCE, CHANCE]),
    Context::new(
        "loot_entity",
        "in an actor's loot",
        deed!["direct", "killer_player", AMOUNT, LUCK, TAGS, CHANCE],
    ),
    Context::new(
        "loot_generic",
        "in generic loot",
        &["this", "owner", STATS, ACTORS, AMOUNT, LUCK, TAGS, CHANCE],
    ),
];
