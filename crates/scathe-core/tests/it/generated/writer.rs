//! Random records in which everything feeds on everything else.

use fastrand::Rng;

use super::content::list;

/// How many records of each kind a pack has. They vary, so that one pack lacks some of another's.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub effects: usize,
    pub abilities: usize,
    pub items: usize,
    pub tags: usize,
    pub zones: usize,
}

pub(super) struct Writer(pub Rng, pub Counts);

impl Writer {
    pub(super) fn pick(&mut self, options: &[&str]) -> String {
        options[self.0.usize(..options.len())].to_owned()
    }

    fn key(&mut self, letter: &str, count: usize) -> String {
        format!(r#""g:{letter}{}""#, self.0.usize(..count))
    }

    /// `template` with each placeholder filled in afresh.
    pub(super) fn fill(&mut self, template: &str) -> String {
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let (name, rest) =
                part.split_at(part.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(part.len()));
            text += &match name {
                "effect" => self.key("e", self.1.effects),
                "ability" => self.key("a", self.1.abilities),
                "zone" => self.key("z", self.1.zones),
                "item" => self.key("i", self.1.items),
                "input" => self.key("b", 2),
                "tag" => self.key("t.n", self.1.tags),
                "type" => self.pick(&[r#""g:cut""#, r#""g:burn""#]),
                "ticks" => self.0.u32(1..12).to_string(),
                "n" => (self.0.f32() * 12.0).to_string(),
                "share" => (self.0.f32() * 1.2 - 0.4).to_string(),
                "flag" => self.0.bool().to_string(),
                "amount" => self.one_of(&[
                    "$n",
                    r#""q.stat('source', 'g:power') / 4""#,
                    r#""math.random(1, 9)""#,
                    "-3",
                    "3e38",
                ]),
                "action" => self.action(),
                "modifier" => self.modifier(),
                "hook" => self.hook(),
                "proc" => self.proc(),
                "hit" => self.hit(),
                "node" => self.node(),
                "patience" => self.one_of(&[
                    "timeout: $ticks",
                    "timeout: $ticks, on_timeout: GoOn",
                    "timeout: $ticks, on_timeout: End",
                ]),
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

    pub(super) fn records(
        &mut self,
        count: usize,
        letter: &str,
        body: impl Fn(&mut Self) -> String,
    ) -> String {
        list((0..count).map(|n| format!(r#"(id: "g:{letter}{n}", {})"#, body(self))))
    }

    fn hit(&mut self) -> String {
        let more = self.some_of(
            5,
            &["rehit: $ticks", "max_targets: 2", "includes_dead: true", "actions: [$action]"],
        );
        self.fill(r#"(damage: (damage_type: $type, base: $amount, meters: {"g:frost": $n}), effects: [$effect], "#) + &more + ")"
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
            r#"Spawn(archetype: "g:k2", count: 2, distance: 1)"#,
            "Respawn",
            "Lengthen(effect: $effect, by: $ticks)",
            "GrantAbility(ability: $ability)",
            "RevokeAbility($ability)",
            "ResetCooldown($ability)",
            r#"ChangeScore(score: "g:threat", change: $amount)"#,
            r#"ChangeItemResource(to: This, resource: "g:wear", change: -3)"#,
            r#"ChangeBase(stat: "g:wits", change: $share)"#,
            r#"Raise(event: "g:ping")"#,
            r#"AdvanceClock("g:turn")"#,
            r#"DropLoot("g:loot")"#,
            "SetRelation(relation: Friendly, lasts: $ticks)",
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
            r#"Event("g:ping")"#,
            r#"Clock(clock: "g:turn")"#,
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

    pub(super) fn grants(&mut self) -> String {
        self.some_of(
            2,
            &["tags: [$tag]", "stat_modifiers: [$modifier, $modifier]", "abilities: [$ability]"],
        ) + &self.passives()
    }

    pub(super) fn item(&mut self) -> String {
        let wear = self.some_of(2, &[r#"resources: {"g:wear": 9}"#]);
        let means = self.one_of(&[
            "",
            "means: (use: Coat(uses: 2, effects: [$effect])), ",
            "means: (use: Dose(effects: [$effect])), ",
            "means: (use: Set(zone: $zone)), ",
        ]);
        format!("{wear}{means}grants: ({})", self.grants())
    }

    pub(super) fn effect(&mut self) -> String {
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
            "WaitPress($patience)",
            "WaitRelease($patience)",
            r#"WaitEvent(event: "g:ping", $patience)"#,
            r#"SetPresentation(field: "g:glow", value: $n)"#,
            "SpawnProjectile(speed: 9, lifetime: 9, radius: 0.3, homing: (turn_rate_deg_per_s: 200, seeks: Nearest(radius: 9)), hit: $hit, on_stop: [$action])",
            r#"SpawnProjectile(archetype: "g:missile", speed: 5, lifetime: 9, count: 2, orbit: 1.5, hit: $hit)"#,
            r#"HandPayload(archetype: "core:projectile", lasts: $ticks, hit: $hit, on_stop: [$action])"#,
            r#"Parallel(until: Any, children: [HandPayload(archetype: "core:projectile", hit: $hit), Wait($ticks)])"#,
        ])
    }

    pub(super) fn ability(&mut self) -> String {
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
        let fields = fields + &self.some_of(6, &[r#"item_costs: {"g:wear": 1}"#]);
        let start = self.one_of(&[
            "",
            "input: $input, ",
            "input: $input, ",
            "input: $input, toggle: true, ",
            "auto: (hold: 2), ",
        ]);
        let next = if start.contains("toggle") {
            String::new()
        } else {
            self.some_of(4, &["Next($ability)"])
        };
        fields + &start + &self.fill(&format!("root: Serial([$node, $node, {next}])"))
    }

    pub(super) fn zone(&mut self) -> String {
        let bites = self.one_of(&[
            "OnEnter(once: $flag)",
            "Cycle(rest: 2, tell: 1)",
            "Mark($ticks)",
            "Every(3)",
        ]);
        let lasts = if bites.starts_with("Mark") { 12 } else { self.0.u32(4..14) };
        self.fill(&format!("shape: Circle(2), lasts: {lasts}, bites: {bites}, hit: $hit"))
    }

    pub(super) fn archetype(&mut self) -> String {
        let pipeline = self.pick(&["core:default", "g:plated"]);
        let fields = self.some_of(2, &[
            "modifiers: [$modifier]",
            r#"loadout: {"g:s0": $item}"#,
            "effects: [$effect]",
            "summon: (limit: 2, ends_with_owner: $flag)",
            r#"container: (table: "g:loot", mode: PerPlayer)"#,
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
