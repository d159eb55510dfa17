//! A small game whose tables and archetypes each test writes.

use scathe_core::{ActorId, Diagnostics, ItemStack, LootRoll, Pack, PlayerId, Rules, Spawn, World};

pub(crate) const ROLLS: u64 = 3000;

/// The game with more files, each given by its path below `data/`.
pub(crate) fn load(files: &[(&str, &str)]) -> Result<Rules, Diagnostics> {
    let items = r#"[
        (id: "t:gem", tags: ["t:shiny"], model: "gem.glb", block: "gem_block"),
        (id: "t:ore", tags: ["t:shiny"], block: "ore_block"),
        (id: "t:dust"),
    ]"#;
    let pack = Pack::new("t")
        .with("pack.ron", r#"(id: "t", version: "1.0.0", format: 1)"#)
        .with("data/items/game.ron", items)
        .with("data/tags/game.ron", r#"[(id: "t:shiny"), (id: "t:biome.snow"), (id: "t:night")]"#)
        .with("data/damage_types/game.ron", r#"(id: "t:cut")"#)
        .with(
            "data/archetypes/game.ron",
            r#"[(id: "t:hero"), (id: "t:lucky", stats: {"core:luck": 2})]"#,
        );
    Rules::from_packs([files
        .iter()
        .fold(pack, |pack, (path, text)| pack.with(&format!("data/{path}"), *text))])
}

/// The game with one table, `t:main`, that has these fields.
pub(crate) fn table(fields: &str) -> Rules {
    load(&[("loot_tables/a.ron", &format!(r#"(id: "t:main", {fields})"#))]).unwrap()
}

/// The same, for a table of one pool that is rolled once.
pub(crate) fn pool(entries: &str) -> Rules {
    table(&format!("pools: [(entries: [{entries}])]"))
}

pub(crate) fn roll(rules: &Rules) -> LootRoll {
    LootRoll::new(rules.id("t:main").unwrap(), 0)
}

pub(crate) fn spawn(rules: &Rules, archetype: &str) -> Spawn {
    Spawn::new(rules.id(archetype).unwrap())
}

pub(crate) fn player(world: &mut World, archetype: &str, number: u64) -> ActorId {
    world.spawn_with(spawn(world.rules(), archetype).played_by(PlayerId(number)), &()).unwrap()
}

/// What `roll` gives with each of many seeds.
pub(crate) fn rolls(rules: &Rules, roll: &LootRoll) -> Vec<Vec<ItemStack>> {
    let world = World::new(rules, 1);
    (0..ROLLS).map(|seed| world.roll(&roll.clone().with_seed(seed), &()).unwrap()).collect()
}

/// How many of `item` each of those gives.
pub(crate) fn counts(rules: &Rules, roll: &LootRoll, item: &str) -> Vec<u32> {
    let item = rules.id(item).unwrap();
    let count = |stacks: &Vec<ItemStack>| {
        stacks.iter().filter(|it| it.item() == item).map(ItemStack::count).sum()
    };
    rolls(rules, roll).iter().map(count).collect()
}

/// Holds to four standard errors, and so exactly where the samples do not vary.
#[track_caller]
pub(crate) fn assert_mean(samples: impl IntoIterator<Item = impl Into<f64>>, expected: f64) {
    let samples: Vec<f64> = samples.into_iter().map(Into::into).collect();
    let size = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / size;
    let error = samples.iter().map(|it| (it - mean) * (it - mean)).sum::<f64>().sqrt() / size;
    assert!((mean - expected).abs() <= 4.0 * error, "the mean is {mean}, not {expected}");
}
