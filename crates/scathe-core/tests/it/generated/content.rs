//! A random pack in which everything feeds on everything else.

use fastrand::Rng;
use scathe_core::Pack;

pub(crate) const EFFECTS: usize = 10;
pub(crate) const ABILITIES: usize = 4;
pub(crate) const ITEMS: usize = 4;
pub(crate) const TAGS: usize = 4;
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

struct Writer(Rng);

pub(crate) fn pack(seed: u64) -> Pack {
    let w = &mut Writer(Rng::with_seed(seed));
    let tags = (0..TAGS).map(|n| format!(r#"(id: "g:t.n{n}", persist: true)"#));
    let settings = format!(
        r#"(id: "core:settings", input_buffer: 3, reactions: 300, actors: 60, procs_chain: {}, new_effects_ignore: {})"#,
        w.0.bool(),
        w.pick(&["Tick", "Command"]),
    );
    Pack::new("g")
        .with("pack.ron", r#"(id: "g", version: "1.0.0", format: 1)"#)
        .with("data/settings/a.update.ron", settings)
        .with("data/tags/a.ron", list(tags))
        .with("data/stats/a.ron", STATS)
        .with("data/pipelines/a.ron", PIPELINE)
        .with("data/clocks/a.ron", r#"(id: "g:turn")"#)
        .with("data/cues/a.ron", r#"(id: "g:cue", max_distance: 100)"#)
        .with("data/elements/a.ron", r#"(id: "g:fire", order: 1, tags: ["core:damage.fire"])"#)
        .with(
            "data/damage_types/a.ron",
            r#"[(id: "g:cut", knockback: 2), (id: "g:burn", element: "g:fire")]"#,
        )
        .with(
            "data/effect_groups/a.ron",
            r#"[(id: "g:dormant"), (id: "g:refused", weaker: Refused)]"#,
        )
        .with("data/diminishing/a.ron", r#"(id: "g:stuns", reset: 10)"#)
        .with("data/equipment_slots/a.ron", r#"[(id: "g:s0"), (id: "g:s1")]"#)
        .with(
            "data/factions/a.ron",
            r#"[(id: "g:f0", default: Hostile), (id: "g:f1", default: Hostile)]"#,
        )
        .with(
            "data/loot_tables/a.ron",
            r#"(id: "g:loot", pools: [(entries: [Item("g:i0"), Item("g:i1"), Empty])])"#,
        )
        .with(
            "data/explosion_damage/a.ron",
            r#"(id: "g:blast", damage_type: "g:burn", amount: "9 - v.distance", radius: 3)"#,
        )
        .with("data/effects/a.ron", w.records(EFFECTS, "e", Writer::effect))
        .with("data/abilities/a.ron", w.records(ABILITIES, "a", Writer::ability))
        .with("data/zones/a.ron", w.records(2, "z", Writer::zone))
        .with("data/items/a.ron", w.records(ITEMS, "i", |w| format!("grants: ({})", w.grants())))
        .with(
            "data/item_sets/a.ron",
            format!(
                r#"(id: "g:set", pieces: ["g:i0", "g:i1"], bonuses: [(pieces: 2, grants: ({}))])"#,
                w.grants()
            ),
        )
        .with("data/archetypes/a.ron", w.records(3, "k", Writer::archetype))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[\n{}\n]", items.collect::<Vec<_>>().join(",\n"))
}

impl Writer {
    fn pick(&mut self, options: &[&str]) -> String {
        options[self.0.usize(..options.len())].to_owned()
    }

    fn key(&mut self, letter: &str, count: usize) -> String {
        format!(r#""g:{letter}{}""#, self.0.usize(..count))
    }

    /// `template` with each placeholder filled in afresh.
    fn fill(&mut self, template: &str) -> String {
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let (name, rest) =
                part.split_at(part.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(part.len()));
            text += &match name {
                "effect" => self.key("e", EFFECTS),
                "ability" => self.key("a", ABILITIES),
                "zone" => self.key("z", 2),
                "tag" => self.key("t.n", TAGS),
                "type" => self.pick(&[r#""g:cut""#, r#""g:burn""#]),
                "ticks" => self.0.u32(1..12).to_string(),
                "n" => (self.0.f32() * 12.0).to_string(),
                "share" => (self.0.f32() * 1.2 - 0.4).to_string(),
                "flag" => self.0.bool().to_string(),
                "amount" => self.one_of(&["$n", r#""q.stat('source', 'g:power') / 4""#, r#""math.random(1, 9)""#, "-3", "3e38"]),
                "action" => self.action(),
                "modifier" => self.modifier(),
                "hook" => self.hook(),
                "proc" => self.proc(),
                "hit" => self.fill("(damage: (damage_type: $type, base: $amount, meters: {\"g:frost\": $n}), effects: [$effect])"),
                "node" => self.node(),
                _ => panic!("no placeholder is called {name}"),
            };
            text += rest;
        }
        text
    }

    fn one_of(&mut self, templates: &[&str]) -> String {
        let template = self.pick(templates);
        self.fill(&template)
    }

    /// Each of `fields`, one time in `rarity`.
    fn some_of(&mut self, rarity: u8, fields: &[&str]) -> String {
        let chosen: Vec<_> = fields.iter().filter(|_| self.0.u8(..rarity) == 0).collect();
        chosen.into_iter().map(|field| self.fill(field) + ", ").collect()
    }

    fn records(
        &mut self,
        count: usize,
        letter: &str,
        body: impl Fn(&mut Self) -> String,
    ) -> String {
        list((0..count).map(|n| format!(r#"(id: "g:{letter}{n}", {})"#, body(self))))
    }

    fn action(&mut self) -> String {
        self.one_of(&[
            "Damage(damage_type: $type, base: $amount)",
            "Damage(to: Other, damage_type: $type, base: $amount)",
            "Damage(to: Chain(radius: 3, jumps: 2), damage_type: $type, base: $n)",
            "Heal(to: This, amount: $amount)",
            "ApplyEffect($effect)",
            "ApplyEffect(to: Random(radius: 4, count: 2), effect: $effect, stacks: 2)",
            "RemoveEffect(effect: $effect, stacks: 1)",
            "Cleanse(tags: $tag)",
            "Shorten(effect: $effect, by: $ticks)",
            r#"ChangeResource(stat: "g:mana", change: -$n)"#,
            "Activate($ability)",
            "Interrupt",
            "Revive(fraction: 0.5)",
            "PlaceZone($zone)",
            r#"Explode("g:blast")"#,
            r#"Spawn(archetype: "g:k2", lasts: $ticks)"#,
            r#"Cue("g:cue")"#,
            "Wait($ticks)",
        ])
    }

    fn modifier(&mut self) -> String {
        self.one_of(&[
            r#"(stat: "g:might", op: Flat, value: $n)"#,
            r#"(stat: "g:might", op: Increased, value: $share)"#,
            r#"(stat: "g:wits", op: More, value: $share)"#,
            r#"(stat: "g:wits", op: Final, value: $n, when: HasTag(of: This, tag: $tag))"#,
            r#"(stat: "core:max_health", op: Flat, value: $n)"#,
            r#"(stat: "core:crit_chance", op: Flat, value: 0.3)"#,
            r#"(stat: "core:cooldown_rate", op: More, value: $share)"#,
            r#"(stat: "core:armour", op: Flat, value: Live("q.stat('source', 'g:might')"))"#,
            r#"(stat: "core:armour", op: Flat, value: "q.stat('owner', 'g:power')")"#,
            r#"(stat: "core:armour", op: Flat, value: $n, when: "q.stat('this', 'core:health', 'fraction') < 0.6")"#,
            r#"(stat: "core:incoming_damage", op: More, value: $share, scope: Element("g:fire"))"#,
        ])
    }

    fn hook(&mut self) -> String {
        self.one_of(&[
            "(stage: Gather, side: Attacker, action: Add($amount))",
            "(stage: Mitigate, side: Victim, action: Add(-$n))",
            "(stage: PreApply, side: Victim, when: Chance(0.3), action: Cancel, then: [$action])",
            "(stage: PreApply, side: Owner, action: More($share))",
            "(stage: PreDeath, side: Victim, when: Chance(0.5), action: Revive(5))",
            "(stage: PostHit, side: Victim, action: Reflect(1))",
            "(stage: PostHit, side: Attacker, action: Leech(0.5))",
            "(stage: PostHeal, side: Victim, then: [$action])",
        ])
    }

    fn proc(&mut self) -> String {
        let on = self.one_of(&[
            "HitDealt",
            "HitTaken",
            "Crit",
            "Avoided",
            "Blocked",
            "Kill",
            "Death",
            "Healed",
            "AbilityUsed",
            "EffectApplied",
            "EffectEnded",
            "Equip",
            "Interval($ticks)",
            r#"ResourceSpent("g:mana")"#,
            r#"Below(stat: "core:health", fraction: 0.5)"#,
        ]);
        let change =
            if on.starts_with("Hit") && self.0.bool() { "ChangeDamage(flat: $n), " } else { "" };
        let chance = self.pick(&["1", "0.5", "Pseudo(0.3)", "PerMinute(200)"]);
        let gates =
            self.some_of(3, &["cooldown: $ticks", r#"costs: [(stat: "g:mana", amount: $n)]"#]);
        self.fill(&format!(
            "(on: {on}, chance: {chance}, {gates} actions: [{change}$action, $action])"
        ))
    }

    fn passives(&mut self) -> String {
        let often = self.some_of(3, &["damage_hooks: [$hook]", "procs: [$proc]"]);
        often
            + &self.some_of(9, &[
                "immunities: [Effects($tag)]",
                r#"resistances: [(against: "core:damage.fire", percent: 40, flat: $n)]"#,
                r#"conversions: [(from: "core:physical", to: "g:fire", share: 0.4, extra: $flag)]"#,
                "ability_modifiers: [(number: Cooldown, op: More, value: $share)]",
                "auras: [(shape: Circle(2), aura: (effects: [(duration: Infinite, modifiers: [$modifier])], linger: 2))]",
            ])
    }

    fn grants(&mut self) -> String {
        self.some_of(
            2,
            &["tags: [$tag]", "stat_modifiers: [$modifier, $modifier]", "abilities: [$ability]"],
        ) + &self.passives()
    }

    fn effect(&mut self) -> String {
        let bite = self.some_of(
            3,
            &[
                "asset_tags: [$tag]",
                "damage: (damage_type: $type, base: $amount)",
                "heal: (amount: $n)",
                "on_apply: [$action]",
            ],
        );
        if self.0.u8(..8) == 0 {
            return bite;
        }
        let stacking = self.one_of(&[
            "Independent(limit: 3)",
            "PerSource(reapply: Pandemic)",
            "PerSource(limit: 3, reapply: Stronger)",
            "Aggregate(limit: 3, expire: One)",
            "Aggregate(limit: 4, reapply: Extend), on_stacks: [(at: 3, actions: [$action], consumes: $flag)]",
        ]);
        let often = self.some_of(2, &[
            "modifiers: [$modifier, $modifier]",
            "resources: [(stat: \"g:mana\", change: -1)], period: (every: 2.5, on_apply: $flag, partial: $flag, haste: \"q.stat('source', 'g:wits')\")",
            "granted_tags: [$tag]",
            "persist: true",
        ]);
        let rare = self.some_of(
            7,
            &[
                r#"group: "g:dormant""#,
                r#"diminishing: "g:stuns""#,
                r#"clock: "g:turn""#,
                "rate: \"q.stat('this', 'core:cooldown_rate')\"",
                r#"ongoing: "q.stat('this', 'g:shield') > 9 || q.has_tag('this', 'g:t.n0')""#,
                "conditions: [Chance(0.7)]",
                "cleanse: $tag",
                "removal: [SourceDied, Charges(count: 2, spent_on: HitTaken)]",
                "ward: (amount: $n)",
                "spread: (radius: 2, on: [Death, Full])",
                "granted_abilities: [$ability]",
                "survives_death: true",
                "on_expire: [$action]",
                "on_remove: [$action]",
                r#"cue: "g:cue""#,
            ],
        );
        let rare = if self.0.bool() { rare.replace("dormant", "refused") } else { rare };
        format!(
            "duration: For({}), stacking: {stacking}, {bite}{often}{rare}{}",
            self.0.u32(3..25),
            self.passives()
        )
    }

    fn node(&mut self) -> String {
        self.one_of(&[
            "Commit",
            "Wait($ticks)",
            "WaitTags(query: $tag, timeout: $ticks)",
            "AreaHit(shape: Circle(2), hit: $hit)",
            "Trace(range: 9, pellets: 2, spread_deg: 5, hit: $hit)",
            "SweepVolume(shape: Circle(2), ticks: 3, hit: $hit)",
            "SpawnProjectile(speed: 20, lifetime: 6, hit: $hit)",
            "Dash(speed: 3, ticks: $ticks, stop: [Collision, HitTarget])",
            "ApplyEffect(effect: $effect)",
            "Do([$action, $action])",
            "Move(wind_up: 3, tell: Telegraph(shape: Circle(2), ticks: 3), strike: $node, recovery: 2)",
            "Parallel(until: Any, children: [$node, Wait($ticks)])",
            "Repeat(until: Released, body: Serial([$node, Wait(2)]))",
            "Select([(AbilityOutcome(HIT_ANY), $node), (Chance(0.5), Commit)])",
        ])
    }

    fn ability(&mut self) -> String {
        let fields = self.some_of(
            3,
            &[
                "cooldown: $ticks, charges: 2",
                r#"costs: [(stat: "g:mana", amount: $n)]"#,
                "owned_tags: [$tag]",
                "blocked: $tag",
                "cancels: ()",
                "interrupt: (on_tags: $tag, on_damage_fraction: 0.1)",
                "passive: [$modifier]",
                "on_end: [$action]",
            ],
        );
        let next = self.some_of(4, &["Next($ability)"]);
        fields + &self.fill(&format!("root: Serial([$node, $node, {next}])"))
    }

    fn zone(&mut self) -> String {
        let bites = self.one_of(&[
            "OnEnter(once: $flag)",
            "Cycle(rest: 2, tell: 1)",
            "Mark($ticks)",
            "Every(3)",
        ]);
        self.fill(&format!("shape: Circle(2), lasts: $ticks, bites: {bites}, hit: $hit"))
    }

    fn archetype(&mut self) -> String {
        let pipeline = self.pick(&["core:default", "g:plated"]);
        let fields = self.some_of(2, &[
            "modifiers: [$modifier]",
            "tactics: [(ability: $ability, hold: 3)]",
            r#"death: (loot: "g:loot", corpse_lasts: 15, drop_mode: Shared(expire_ticks: 9), actions: [$action])"#,
            r#"owner_grants: (stat_modifiers: [(stat: "g:wits", op: Flat, value: 1)])"#,
        ]);
        let (faction, passives) = (self.key("f", 2), self.passives());
        self.fill(&format!(
            r#"faction: {faction}, stats: {{"core:max_health": 45}}, abilities: [$ability, $ability],
            body: (pipeline: "{pipeline}", track_contributors: true), {fields}{passives}"#
        ))
    }
}
