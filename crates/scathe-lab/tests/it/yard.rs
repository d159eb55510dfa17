//! A small pack, and scenarios in it.

use scathe_core::data::Source;
use scathe_core::{Diagnostics, Extensions, Pack, Rules};
use scathe_lab::Scenario;

pub(crate) fn pack() -> Pack {
    Pack::new("yard")
        .with("pack.ron", r#"(id: "t", version: "0.1.0", format: 1)"#)
        .with("data/damage_types/all.ron", r#"(id: "t:cut")"#)
        .with("data/tags/all.ron", r#"(id: "t:wet")"#)
        .with("data/inputs/all.ron", r#"(id: "t:fire")"#)
        .with("data/stats/all.ron", r#"(id: "t:mana", resource: (max: 30))"#)
        .with("data/equipment_slots/all.ron", r#"(id: "t:hand")"#)
        .with("data/items/all.ron", r#"(id: "t:stick")"#)
        .with("data/clocks/all.ron", r#"(id: "t:turn")"#)
        .with("data/cues/all.ron", r#"(id: "t:bang")"#)
        .with("data/factions/all.ron", r#"[(id: "t:red", default: Hostile), (id: "t:blue", default: Hostile)]"#)
        .with(
            "data/effects/all.ron",
            r#"[
                (id: "t:burn", duration: For(40), period: (every: 20, on_apply: false), damage: (damage_type: "t:cut", base: 5)),
                (id: "t:winded", clock: "t:turn", duration: For(2)),
                (id: "t:mark", duration: For(20), stacking: Aggregate(limit: 3)),
            ]"#,
        )
        .with(
            "data/procs/all.ron",
            r#"[
                (id: "t:spite", on: DamageTaken, cooldown: 10, actions: [ApplyEffect(to: This, effect: "t:mark")]),
                (id: "t:loop", on: DamageTaken, chains: true, actions: [Damage(to: This, damage_type: "t:cut", base: 0.001)]),
            ]"#,
        )
        .with(
            "data/abilities/all.ron",
            r#"[
                (id: "t:zap", input: "t:fire", cooldown: 20, costs: [(stat: "t:mana", amount: 20)], root: Wait(1)),
                (id: "t:shout", cooldown: "t:winded", root: Commit),
                (id: "t:idle", targeting: Target(range: 0.01), root: Wait(1)),
                (id: "t:slam", cooldown: 200, root: Serial([
                    Telegraph(shape: Rect(width: 2, length: 6), ticks: 20),
                    AreaHit(shape: Telegraph(0), hit: (damage: (damage_type: "t:cut", base: 10))),
                ])),
            ]"#,
        )
        .with(
            "data/archetypes/all.ron",
            r#"[
                (id: "t:plain", abilities: ["t:zap", "t:slam"], faction: "t:blue"),
                (id: "t:spiteful", procs: ["t:spite"]),
                (id: "t:looping", procs: ["t:loop"]),
                (id: "t:fighter", faction: "t:red", abilities: ["t:idle"], tactics: [(ability: "t:idle", when: false)]),
            ]"#,
        )
}

pub(crate) fn rules() -> Rules {
    load(pack())
}

pub(crate) fn load(pack: Pack) -> Rules {
    Rules::from_packs_with([pack], &scathe_arena::extend(Extensions::new())).unwrap()
}

pub(crate) fn read(text: &str) -> Result<Scenario, Diagnostics> {
    Scenario::read(&rules(), &Source::new("scenario.ron", text))
}

/// A scenario of a plain `a`, and a plain `b` five metres ahead of it.
pub(crate) fn pair(script: &str) -> Scenario {
    let actors =
        r#"(name: "a", archetype: "t:plain"), (name: "b", archetype: "t:plain", at: (0, 0, 5))"#;
    cast(actors, script)
}

pub(crate) fn cast(actors: &str, script: &str) -> Scenario {
    read(&format!("(actors: [{actors}], script: [\n{script}\n])")).unwrap()
}

#[track_caller]
pub(crate) fn passes(scenario: &Scenario) {
    let faults = scenario.run().diagnostics();
    assert!(faults.is_empty(), "{faults}");
}

/// Each fault as its line, its message and its help.
pub(crate) fn brief(faults: &Diagnostics) -> Vec<String> {
    let brief = |fault: &scathe_core::Diagnostic| {
        let help = fault.fix().map(|help| format!(" | {help}")).unwrap_or_default();
        format!("{}: {}{help}", fault.span().line(), fault.message())
    };
    faults.iter().map(brief).collect()
}
