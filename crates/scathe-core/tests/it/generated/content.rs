//! A random pack. Any two have the same keys, but for a few.

use fastrand::Rng;
use scathe_core::Pack;

use super::writer::{Counts, Writer};

pub(crate) const PLAIN_STATS: [&str; 5] =
    ["g:might", "g:wits", "g:max_mana", "core:max_health", "core:armour"];
pub(crate) const RESOURCES: [&str; 4] = ["core:health", "g:mana", "g:shield", "g:frost"];

const STATS: &str = r#"[
    (id: "g:might", base: 10.1, min: -1000),
    (id: "g:wits", base: 0.3),
    (id: "g:power", derived: "q.stat('this', 'g:might') * 1.7 + q.stat('this', 'g:wits')"),
    (id: "g:max_mana", derived: "40 + q.stat('this', 'g:power')", min: 0),
    (id: "g:mana", resource: (max: "g:max_mana", on_max_change: KeepFraction, regen: (per_second: 3, delay: 5))),
    (id: "g:shield", resource: (max: 20, regen: (per_second: 10, delay: 8))),
    (id: "g:frost", resource: (max: 9, starts: Empty, decay: (per_second: 1), meter: "g:e0")),
]"#;

const PIPELINE: &str = r#"(id: "g:plated", stages: [
    Gate, Convert, Immunity, Refuse(when: Chance(0.1)), Crit, Bonuses, Hooks(Gather), Mitigate,
    Hooks(Mitigate), Resist(fold: Multiply), HurtWindow(lasts: 2, unless: "core:delivery.periodic"),
    Pool(resource: "g:shield", share: 0.66, round_taken: Ceil), Hooks(PreApply), Wards, Apply, Meters,
    Knockback, Stagger,
])"#;

const LOOT: &str = r#"(id: "g:loot", pools: [(entries: [Item("g:i0"), Item("g:i1"), Empty], functions: [
    Affixes(pool: (affixes: [(enchantment: "g:keen", tiers: [(values: {"edge": "math.random(1, 4)"})])])),
])])"#;

/// Files that differ little from pack to pack, by registry.
const PLAIN_FILES: [(&str, &str); 19] = [
    ("stats", STATS),
    ("pipelines", PIPELINE),
    ("loot_tables", LOOT),
    ("clocks", r#"(id: "g:turn")"#),
    ("events", r#"(id: "g:ping")"#),
    ("inputs", r#"[(id: "g:b0"), (id: "g:b1", command: Target)]"#),
    ("scores", r#"(id: "g:threat", decay: 2, max: 50)"#),
    ("presentation_fields", r#"(id: "g:glow")"#),
    ("item_resources", r#"(id: "g:wear", when_empty: Breaks)"#),
    ("cues", r#"(id: "g:cue", max_distance: 100)"#),
    ("elements", r#"(id: "g:fire", order: 1, tags: ["core:damage.fire"])"#),
    ("damage_types", r#"[(id: "g:cut", knockback: 2), (id: "g:burn", element: "g:fire")]"#),
    ("effect_groups", r#"[(id: "g:dormant"), (id: "g:refused", weaker: Refused)]"#),
    ("diminishing", r#"(id: "g:stuns", reset: $ticks)"#),
    ("equipment_slots", r#"[(id: "g:s0"), (id: "g:s1")]"#),
    ("factions", r#"[(id: "g:f0", default: Hostile), (id: "g:f1", default: Hostile)]"#),
    ("archetypes", r#"(id: "g:missile", stats: {"core:max_health": 3}, hit_radius: 0.2)"#),
    (
        "explosion_damage",
        r#"(id: "g:blast", damage_type: "g:burn", amount: "9 - v.distance", radius: 3)"#,
    ),
    (
        "enchantments",
        r#"(id: "g:keen", max_level: 2, values: {"edge": 1}, grants: (stat_modifiers: [(stat: "g:might", op: Flat, value: "v.edge"), $modifier]))"#,
    ),
];

pub(crate) fn pack(seed: u64) -> Pack {
    let mut rng = Rng::with_seed(seed);
    let mut about = |most: usize| most - usize::from(rng.u8(..3) == 0);
    let [effects, abilities, items, tags, zones, archetypes] = [10, 5, 4, 4, 2, 4].map(&mut about);
    let w = &mut Writer(rng, Counts { effects, abilities, items, tags, zones });
    let settings = format!(
        r#"(id: "core:settings", input_buffer: 3, reactions: 300, actors: 40, procs_chain: {}, new_effects_ignore: {})"#,
        w.0.bool(),
        w.pick(&["Tick", "Command"]),
    );
    let set = format!(
        r#"(id: "g:set", pieces: ["g:i0", "g:i1"], bonuses: [(pieces: 2, grants: ({}))])"#,
        w.grants()
    );
    let pack = Pack::new("g")
        .with("pack.ron", r#"(id: "g", version: "1.0.0", format: 1)"#)
        .with("data/settings/a.update.ron", settings)
        .with(
            "data/tags/a.ron",
            list((0..tags).map(|n| format!(r#"(id: "g:t.n{n}", persist: true)"#))),
        )
        .with(
            "data/stats/grit.ron",
            w.pick(&[
                "",
                r#"(id: "g:grit", resource: (max: "g:might"))"#,
                r#"(id: "g:grit", base: 3)"#,
            ]),
        )
        .with("data/effects/a.ron", w.records(effects, "e", Writer::effect))
        .with("data/abilities/a.ron", w.records(abilities, "a", Writer::ability))
        .with("data/zones/a.ron", w.records(zones, "z", Writer::zone))
        .with("data/items/a.ron", w.records(items, "i", Writer::item))
        .with("data/item_sets/a.ron", set)
        .with("data/archetypes/a.ron", w.records(archetypes, "k", Writer::archetype));
    PLAIN_FILES.iter().fold(pack, |pack, (registry, text)| {
        pack.with(&format!("data/{registry}/plain.ron"), w.fill(text))
    })
}

/// A pack that nothing uses, whose keys come first, so that it moves nearly every id.
pub(crate) fn padding() -> Pack {
    let bare = "stats tags effects items archetypes clocks events inputs scores presentation_fields \
        item_resources cues damage_types equipment_slots factions enchantments";
    let pack = Pack::new("a").with("pack.ron", r#"(id: "a", version: "1.0.0", format: 1)"#).with(
        "data/abilities/a.ron",
        r#"(id: "a:a", passive: [(stat: "a:a", op: Flat, value: 1)], cooldown: 1, root: Commit)"#,
    );
    bare.split_whitespace()
        .fold(pack, |pack, registry| pack.with(&format!("data/{registry}/a.ron"), r#"(id: "a:a")"#))
}

pub(super) fn list(items: impl Iterator<Item = String>) -> String {
    format!("[\n{}\n]", items.collect::<Vec<_>>().join(",\n"))
}
