//! What a study measures, and whether its intervals are honest.

use scathe_core::data::Source;
use scathe_core::{Extensions, Pack, Rules};
use scathe_lab::{Draft, Report, Scenario, Study, Tallies};
use serde_json::Value;

use crate::yard;

fn played(study: &Study, runs: std::ops::Range<u64>) -> Report {
    let mut tallies = Tallies::new();
    runs.for_each(|run| study.play(run, &mut tallies));
    study.report(tallies)
}

fn once(scenario: Scenario) -> Report {
    played(&Study::sim(scenario), 0..1)
}

#[track_caller]
fn gives(report: &Report, expected: &[(&str, Option<f32>)]) {
    for &(measure, value) in expected {
        assert_eq!(report.mean(0, measure).map(|mean| mean as f32), value, "{measure}");
    }
}

/// A fighter strikes on every tick for half a second: ten strikes of 3 into 50 armour, each
/// tripled with `chance`. So each does 2, or 6, and its damage a second is 40 × (1 + 2 × chance).
fn drill(chance: f32) -> Scenario {
    let pack = Pack::new("drill")
        .with("pack.ron", r#"(id: "t", version: "0.1.0", format: 1)"#)
        .with("data/damage_types/all.ron", r#"(id: "t:cut")"#)
        .with("data/factions/all.ron", r#"(id: "t:red", default: Hostile)"#)
        .with(
            "data/abilities/all.ron",
            r#"(id: "t:jab", targeting: Target(range: 9), cooldown: 1, root: Do([Damage(to: Target, damage_type: "t:cut", base: 3)]))"#,
        )
        .with(
            "data/archetypes/all.ron",
            r#"[
                (id: "t:boxer", faction: "t:red", stats: {"core:crit_multiplier": 3}, abilities: ["t:jab"], tactics: [(ability: "t:jab")]),
                (id: "t:sack", stats: {"core:armour": 50}),
            ]"#,
        );
    let rules = Rules::from_packs_with([pack], &scathe_arena::extend(Extensions::new())).unwrap();
    let text = format!(
        r#"(actors: [
            (name: "a", archetype: "t:boxer", stats: {{"core:crit_chance": {chance}}}),
            (name: "b", archetype: "t:sack", at: (0, 0, 1)),
        ], script: [Wait("0.5s")])"#
    );
    Scenario::read(&rules, &Source::new("drill.ron", &text)).unwrap()
}

fn measure(report: &Report, variant: usize, name: &str) -> Value {
    serde_json::to_value(report).unwrap()["variants"][variant]["measures"][name].take()
}

fn covers(estimate: &Value, truth: f64) -> bool {
    (estimate["low"].as_f64().unwrap()..=estimate["high"].as_f64().unwrap()).contains(&truth)
}

#[test]
fn damage_per_second_has_its_closed_form() {
    gives(&once(drill(0.0)), &[("a.dps", Some(40.0)), ("a.uses.t:jab", Some(10.0))]);
    gives(&once(drill(1.0)), &[("a.dps", Some(120.0)), ("a.crits.t:jab", Some(10.0))]);

    let dps = measure(&played(&Study::sim(drill(0.25)), 0..1000), 0, "a.dps");
    assert!(covers(&dps, 60.0), "{dps}");
    // Ten independent rolls, each worth 8 a second.
    let deviation = 8.0 * (10.0_f64 * 0.25 * 0.75).sqrt();
    assert!((dps["deviation"].as_f64().unwrap() / deviation - 1.0).abs() < 0.05, "{dps}");
}

/// `BATCHES=1000` tries more, and `--nocapture` prints the counts.
#[test]
fn nineteen_intervals_in_twenty_cover_the_true_value() {
    const RUNS: u64 = 10;
    let batches = std::env::var("BATCHES").map_or(200, |count| count.parse().unwrap());
    let study = Study::compare([("".into(), drill(0.25).into()), ("".into(), drill(0.5).into())]);
    let mut covered = [0_u32; 2];
    for batch in 0..batches {
        let report = played(&study, batch * RUNS..(batch + 1) * RUNS);
        covered[0] += u32::from(covers(&measure(&report, 0, "a.dps"), 60.0));
        covered[1] += u32::from(covers(&measure(&report, 1, "a.dps")["change"], 20.0));
    }
    println!("of {batches} intervals of the mean and of the change, {covered:?} cover the truth");
    let (expected, deviation) = (0.95 * batches as f64, (0.95 * 0.05 * batches as f64).sqrt());
    for count in covered {
        assert!((f64::from(count) - expected).abs() < 3.0 * deviation, "{covered:?}");
    }
}

#[test]
fn damage_goes_to_its_source_without_overkill_and_not_to_oneself() {
    let report = once(yard::pair(
        r#"
        ApplyEffect(to: "b", by: "a", effect: "t:burn"),
        Hit(to: "a", by: "a", damage: ("t:cut", 30)),
        Heal(to: "a", amount: 50),
        Wait(80),
        Hit(to: "b", by: "a", damage: ("t:cut", 500)),
        Wait(20),
    "#,
    ));
    gives(
        &report,
        &[
            ("seconds", Some(5.0)),
            ("a.damage.t:burn", Some(10.0)),
            ("a.hits.t:burn", Some(2.0)),
            ("a.damage.script", Some(90.0)),
            ("a.dps", Some(20.0)),
            ("a.dtps", Some(6.0)),
            ("a.hps", Some(6.0)),
            ("a.overhealing.script", Some(20.0)),
            ("a.time_to_kill", None),
            ("a.health_left", Some(1.0)),
            ("b.time_to_kill", Some(4.0)),
            ("b.uptime.t:burn", Some(0.5)),
            ("b.health_left", Some(0.0)),
        ],
    );
}

#[test]
fn an_ability_starves_while_it_is_ready_and_cannot_be_paid_for() {
    let report = once(yard::pair(r#"Wait(20), Activate(by: "a", ability: "t:zap"), Wait(60)"#));
    gives(&report, &[("a.starved.t:zap", Some(0.5)), ("b.starved.t:zap", Some(0.0))]);
    let json = serde_json::to_value(&report).unwrap()["variants"][0].take();
    assert_eq!(json["never_used"].as_array().unwrap().len(), 3);
    assert_eq!(json["never_used"][0], serde_json::json!({"actor": "a", "ability": "t:slam"}));
    let names = json["measures"].as_object().unwrap().keys();
    assert_eq!(names.filter(|name| name.contains("uptime")).count(), 0, "a cooldown is no effect");
}

#[test]
fn a_side_wins_with_its_dead_once_all_its_enemies_are_down() {
    let actors = r#"
        (name: "a", archetype: "t:plain"), (name: "ally", archetype: "t:plain"),
        (name: "b", archetype: "t:plain", faction: "t:red"), (name: "c", archetype: "t:plain", faction: "t:red"),
    "#;
    let after = |script| {
        let report = once(yard::cast(actors, script));
        ["a.win", "ally.win", "b.win", "draw"].map(|name| report.mean(0, name).unwrap())
    };
    assert_eq!(after(r#"Kill("a"), Kill("b"), Kill("c")"#), [1.0, 1.0, 0.0, 0.0]);
    assert_eq!(after(r#"Kill("b")"#), [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(after(r#"Kill("a"), Kill("ally"), Kill("b"), Kill("c")"#), [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn with_no_enemies_the_last_stranger_standing_wins_and_friends_do_not_compete() {
    let strangers = r#"(name: "a", archetype: "t:spiteful"), (name: "b", archetype: "t:spiteful")"#;
    let report = once(yard::cast(strangers, r#"Hit("a", ("t:cut", 1)), Kill("b")"#));
    gives(&report, &[("a.win", Some(1.0)), ("b.win", Some(0.0)), ("a.procs.t:spite", Some(1.0))]);
    gives(&once(yard::pair(r#"Kill("b")"#)), &[("a.win", None), ("draw", None), ("a.dps", None)]);
}

#[test]
fn expectations_see_all_that_happened_and_a_failure_is_counted() {
    let script = |count| format!(r#"Kill("b"), Wait(3), Repeat(1, [ExpectCount(Died, {count})])"#);
    gives(&once(yard::pair(&script(1))), &[("failed", Some(0.0))]);
    gives(&once(yard::pair(&script(0))), &[("failed", Some(1.0))]);
}

#[test]
fn a_scenario_has_measures_of_its_own() {
    let text = r#"(
        actors: [(name: "a", archetype: "t:plain")],
        script: [Activate(by: "a", ability: "t:zap")],
        measures: {"mana_left": "q.stat('a', 't:mana')"},
    )"#;
    gives(&once(yard::read(text).unwrap()), &[("mana_left", Some(10.0))]);
}

#[test]
fn thresholds_and_measures_are_checked_at_load() {
    let text = r#"(actors: [(name: "ann", archetype: "t:plain")], script: [],
        measures: {"seconds": 1, "a.b": 2, "mine": 3},
        balance: (expect: {
            "ann.wins": (min: 0.4),
            "ann.win": (min: 45, max: 55),
            "mine": (max: 4),
        }),
    )"#;
    assert_eq!(
        yard::brief(&yard::read(text).unwrap_err()),
        [
            "2: a measure is already called `seconds` | rename this one",
            "2: a measure's name cannot be empty or hold a dot | write a word such as `mana_left`",
            "4: no measure is called `ann.wins` | did you mean `ann.win`?",
            "5: `ann.win` is from 0 to 1 | write 45% as 0.45",
        ]
    );
}

#[test]
fn an_edit_reaches_a_value_that_a_patch_sets_again() {
    let pack = Pack::new("p")
        .with("data/stats/a.ron", r#"[(id: "t:x", base: 1), (id: "t:y", base: 1)]"#)
        .with("data/stats/a.update.ron", r#"[(id: "t:x", base: 20), (id: "t:x", base: 300)]"#)
        .with("data/tags/a.ron", r#"(id: "t:x")"#);
    let mut draft = Draft::new(vec![pack], Source::new("s.ron", "()"));
    draft.set("t:x#base", "4000").unwrap();
    let shared = draft.set("t:x#max", "5").unwrap_err().to_string();
    assert_eq!(shared, "two records are called `t:x`; write `stats/t:x#max` or `tags/t:x#max`");
    draft.set("stats/t:x#max", "5").unwrap();

    let sources = draft.packs()[0].sources("data/stats", "ron");
    let texts: Vec<_> = sources.map(|(_, source)| source.unwrap().text().to_owned()).collect();
    assert_eq!(texts[0], r#"[(id: "t:x", base: 4000), (id: "t:y", base: 1)]"#);
    assert_eq!(texts[1], r#"[(id: "t:x", base: 4000), (max: 5, id: "t:x", base: 4000)]"#);
}

#[test]
fn a_study_remembers_a_received_stack_as_a_run_does() {
    let script = r#"Equip("a", "t:hand", "t:stick"), Unequip("a", "t:hand"), Wait(2), Equip("a", "t:hand", Received)"#;
    yard::passes(&yard::pair(script));
    gives(&once(yard::pair(script)), &[("failed", Some(0.0))]);
}

#[test]
fn a_side_that_the_script_sets_counts_for_an_actor_and_what_it_owns() {
    let actors =
        r#"("a", "t:plain"), ("b", "t:plain"), (name: "pet", archetype: "t:plain", owner: "b")"#;
    let report = once(yard::cast(actors, r#"SetFaction(actor: "b", faction: "t:red"), Kill("a")"#));
    gives(&report, &[("a.win", Some(0.0)), ("b.win", Some(1.0)), ("pet.win", Some(1.0))]);
}

#[test]
fn players_who_opt_in_to_fighting_each_other_can_win() {
    let opt_in = r#"(id: "core:settings", pvp: OptIn)"#;
    let rules = yard::load(yard::pack().with("data/settings/pvp.update.ron", opt_in));
    let wins = |tags: &str, script: &str| {
        let player = |name, n| {
            format!(r#"(name: "{name}", archetype: "t:plain", player: {n}, tags: [{tags}])"#)
        };
        let (a, b) = (player("a", 1), player("b", 2));
        let text = format!(r#"(actors: [{a}, {b}], script: [{script} Kill("b")])"#);
        let source = scathe_core::data::Source::new("scenario.ron", &text);
        once(scathe_lab::Scenario::read(&rules, &source).unwrap()).mean(0, "a.win")
    };
    assert_eq!(wins("", ""), None);
    assert_eq!(wins(r#""core:state.pvp""#, ""), Some(1.0));
    let granted = r#"GrantTag("a", "core:state.pvp"), GrantTag("b", "core:state.pvp"),"#;
    assert_eq!(wins("", granted), Some(1.0));
}

#[test]
fn an_actor_and_its_pet_are_no_foes_among_strangers() {
    let household = r#"("a", "t:spiteful"), (name: "pet", archetype: "t:spiteful", owner: "a")"#;
    gives(&once(yard::cast(household, r#"Kill("pet")"#)), &[("a.win", None)]);
    let report = once(yard::cast(&format!(r#"{household}, ("b", "t:spiteful")"#), r#"Kill("b")"#));
    gives(&report, &[("a.win", Some(1.0)), ("pet.win", Some(1.0)), ("b.win", Some(0.0))]);
}

#[test]
fn a_wave_must_be_down_as_well_as_those_before_it() {
    let wave = r#"Spawn(name: "w", archetype: "t:plain", faction: "t:red")"#;
    let after = |end| once(yard::pair(&format!(r#"{wave}, Despawn("w"), {wave}, {end}"#)));
    gives(&after("Wait(1)"), &[("a.win", Some(0.0)), ("draw", Some(1.0))]);
    gives(&after(r#"Kill("w")"#), &[("a.win", Some(1.0)), ("w.win", Some(0.0))]);
}

#[test]
fn a_name_and_a_key_in_a_measure_may_hold_dots() {
    let text = r#"(actors: [("a.b", "t:plain")], script: [Activate("a.b", "t:zap")],
        balance: (expect: {"a.b.uses.t:zap": (min: 1), "a.b.death": (max: 0)}))"#;
    let report = once(yard::read(text).unwrap());
    assert!(report.diagnostics().is_empty());
    gives(
        &report,
        &[("a.b.uses.t:zap", Some(1.0)), ("a.b.death", Some(0.0)), ("a.b.death.", None)],
    );
}

#[test]
fn weights_do_not_wait_for_a_win_that_their_actor_cannot_have() {
    let stats = [("core:max_health", None)];
    let study = Study::weights(yard::pair("Wait(1)"), Some("b"), &stats).unwrap();
    let mut tallies = Tallies::new();
    (0..3).for_each(|run| study.play(run, &mut tallies));
    assert!(study.is_within(0.01, &tallies));
}

#[test]
fn players_in_one_party_win_together() {
    let opt_in = r#"(id: "core:settings", pvp: OptIn)"#;
    let rules = yard::load(yard::pack().with("data/settings/pvp.update.ron", opt_in));
    let player = |n| {
        format!(r#"(name: "p{n}", archetype: "t:plain", player: {n}, tags: ["core:state.pvp"]),"#)
    };
    let actors: String = (1..=3).map(player).collect();
    let after = |script: &str| {
        let join = "SetParty(player: 1, party: 1), SetParty(player: 2, party: 1)";
        let text = format!(r#"(actors: [{actors}], script: [{join}, {script} Kill("p3")])"#);
        once(Scenario::read(&rules, &Source::new("scenario.ron", &text)).unwrap())
    };
    gives(&after(""), &[("p1.win", Some(1.0)), ("p2.win", Some(1.0)), ("p3.win", Some(0.0))]);
    gives(&after("SetParty(player: 2),"), &[("p1.win", Some(0.0)), ("draw", Some(1.0))]);
}

#[test]
fn an_enemy_that_is_gone_stays_beaten_when_the_winner_gets_a_player() {
    let script = r#"Spawn(name: "w", archetype: "t:plain", faction: "t:red"), Despawn("w"),
        SetPlayer(actor: "a", player: 1)"#;
    gives(&once(yard::pair(script)), &[("a.win", Some(1.0))]);
}

#[test]
fn a_charm_makes_no_lasting_enemies() {
    let actors = r#"(name: "a", archetype: "t:plain", player: 1), (name: "b", archetype: "t:plain", player: 2),
        (name: "c", archetype: "t:plain", faction: "t:red")"#;
    let script = r#"SetRelation(actor: "a", towards: "b", relation: Hostile, ticks: 2),
        GrantTag("a", "t:wet"), Wait(5), Kill("c")"#;
    gives(&once(yard::cast(actors, script)), &[("a.win", Some(1.0)), ("b.win", Some(1.0))]);
}

#[test]
fn a_pet_has_the_same_enemies_wherever_its_owner_is_listed() {
    let (owner, other) = (r#"("a", "t:spiteful")"#, r#"("x", "t:spiteful")"#);
    for (first, second) in [(owner, other), (other, owner)] {
        let actors =
            format!(r#"{first}, {second}, (name: "pet", archetype: "t:plain", owner: "a")"#);
        let report = once(yard::cast(&actors, r#"Kill("pet")"#));
        gives(&report, &[("x.win", Some(1.0)), ("pet.win", Some(0.0)), ("a.win", None)]);
    }
}

#[test]
fn an_actor_that_changes_sides_after_a_transfer_leaves_its_old_one() {
    let script = r#"Spawn(name: "c", archetype: "t:plain", faction: "t:red"),
        Transfer("b"), SetFaction(actor: "b", faction: "t:red"), Kill("a")"#;
    gives(&once(yard::pair(script)), &[("b.win", Some(1.0)), ("c.win", Some(1.0))]);
}
