use super::{fault, load};

#[track_caller]
fn ability_fault(fields: &str) -> String {
    fault(&[
        ("data/abilities/a.ron", &format!(r#"(id: "p:a", {fields})"#)),
        ("data/inputs/a.ron", r#"[(id: "p:button"), (id: "p:stick", kind: Axis)]"#),
        ("data/presentation_fields/a.ron", r#"(id: "p:count", kind: Counter)"#),
        ("data/stats/a.ron", r#"(id: "p:mana", resource: (max: 10))"#),
    ])
}

#[test]
fn a_tree_that_cannot_run_as_written_is_refused() {
    let cases = [
        (r#"Serial([Next("p:a"), Wait(1)])"#, "`Next` must come last"),
        (r#"Repeat(count: 2, body: Next("p:a"))"#, "`Next` must come last"),
        ("Repeat(body: Noise(1))", "a `Repeat` with no count must wait"),
        (r#"Repeat(body: OneShot("nod"))"#, "a `Repeat` with no count must wait"),
        ("Repeat(until: First(0), body: Wait(1))", "a `Repeat` has no first child"),
        ("Parallel(until: First(1), children: [Wait(1)])", "there is no such child"),
        ("Parallel(children: [])", "a `Parallel` has from 1 to 16 children"),
        ("AreaHit(shape: Telegraph(0), hit: ())", "`Telegraph(0)` is hit before it is shown"),
        ("SweepVolume(ticks: 4, hit: ())", "only a windowed sweep can use the blade"),
        ("WaitTags(query: ())", "this waits for nothing"),
        (r#"BumpCounter("core:dead")"#, "this field is not a counter"),
        (r#"SetPresentation(field: "p:count", value: 1)"#, "a counter cannot be set"),
        ("Leap(speed: 1, ticks: 1)", "a leap needs `vertical`"),
    ];
    for (root, message) in cases {
        assert_eq!(ability_fault(&format!("root: {root}")), message, "{root}");
    }
}

#[test]
fn a_field_of_an_ability_that_nothing_would_read_is_refused() {
    let cases = [
        ("charges: 2, root: Wait(1)", "charges need a cooldown"),
        ("shared_cooldowns: [20], root: Wait(1)", "nothing else can share this cooldown"),
        ("means: (use: Coat(uses: 1)), root: Wait(1)", "only an item can be used in this way"),
        ("root: Dash(speed: 1, vertical: 1, ticks: 1)", "a dash stays on the ground"),
        (r#"root: Dash(speed: 1, ticks: 1, stop_tags: "core:state")"#, "nothing reads `stop_tags`"),
        (
            "root: SweepVolume(shape: Circle(1), ticks: 1, timeout: 1, hit: ())",
            "only a windowed sweep waits",
        ),
    ];
    for (fields, message) in cases {
        assert_eq!(ability_fault(fields), message, "{fields}");
    }
}

#[test]
fn a_dash_that_stops_on_no_tags_gets_a_warning() {
    let ability = r#"(id: "p:a", root: Dash(speed: 1, ticks: 1, stop: [TagMatch]))"#;
    let rules = load(&[("data/abilities/a.ron", ability)]).unwrap();
    let warnings: Vec<_> = rules.warnings().iter().map(|warning| warning.message()).collect();
    assert_eq!(warnings, ["no tags can stop this dash"]);
}

#[test]
fn an_input_must_be_a_declared_button_that_can_aim_its_ability() {
    let with = |fields| ability_fault(&format!("{fields}, root: Wait(1)"));
    assert!(with(r#"input: "p:lever""#).contains("p:lever"));
    assert_eq!(with(r#"input: "p:stick""#), "only a button can start an ability");
    assert_eq!(
        with(r#"input: "p:button", targeting: Point"#),
        "this input cannot say what the ability aims at"
    );
}

#[test]
fn local_prediction_needs_prices_that_a_client_knows() {
    let with = |fields| ability_fault(&format!("predict: Local, {fields}, root: Wait(1)"));
    assert_eq!(with(r#"cooldown: (secs: "v.level")"#), "a client cannot predict this cooldown");
    assert_eq!(
        with(r#"costs: [(stat: "p:mana", amount: 1)]"#),
        "a client cannot predict these costs"
    );
}

#[test]
fn a_proc_can_change_only_a_hit_that_is_under_way() {
    for fields in [
        "on: Kill, actions: [ChangeDamage(flat: 1)]",
        "on: HitDealt, actions: [Wait(1), ChangeDamage(flat: 1)]",
    ] {
        let proc = format!(r#"(id: "p:a", {fields})"#);
        assert_eq!(fault(&[("data/procs/a.ron", &proc)]), "there is no hit here to change");
    }
}

#[test]
fn a_zone_must_do_something() {
    let with = |fields| {
        fault(&[("data/zones/a.ron", &format!(r#"(id: "p:a", shape: Circle(1), {fields})"#))])
    };
    assert_eq!(with(""), "this zone does nothing");
    assert_eq!(with("hit: ()"), "it never bites");
    assert_eq!(with("bites: Every(1)"), "its bites do nothing");
}

#[test]
fn time_on_a_clock_is_not_in_seconds() {
    let clock = ("data/clocks/a.ron", r#"(id: "p:turn")"#);
    let effect = |fields| format!(r#"(id: "p:a", clock: "p:turn", {fields})"#);
    for (field, fields) in [
        ("duration", r#"duration: "2s""#),
        ("duration", r#"duration: For("2s")"#),
        ("duration", r#"duration: For(secs: "v.level")"#),
        ("period", r#"duration: 2, period: (every: "1s"), on_period: [Noise(1)]"#),
    ] {
        let message = fault(&[clock, ("data/effects/a.ron", &effect(fields))]);
        assert_eq!(message, format!("`{field}` is in seconds, but counts on a clock"));
    }
    let aura = r#"(id: "p:a", shape: Circle(1), aura: (effects: ["p:a"], linger: "1s"))"#;
    let kept = effect("duration: 2");
    let message = fault(&[clock, ("data/effects/a.ron", &kept), ("data/zones/a.ron", aura)]);
    assert_eq!(message, "this is in seconds, but `p:a` counts on a clock");
}

#[test]
fn charges_need_something_to_spend_them() {
    for hooks in ["", "(stage: PreApply, side: Victim, action: Cancel)"] {
        let effect = format!(
            r#"(id: "p:a", duration: 9, removal: [Charges(count: 1)], damage_hooks: [{hooks}])"#
        );
        assert_eq!(
            fault(&[("data/effects/a.ron", &effect)]),
            "`removal` has charges that nothing spends"
        );
    }
}

#[test]
fn a_loadout_must_fit() {
    let with = |stack| {
        let archetype = format!(r#"(id: "p:a", loadout: {{"p:hand": {stack}}})"#);
        fault(&[
            ("data/archetypes/a.ron", &archetype),
            ("data/equipment_slots/a.ron", r#"[(id: "p:hand"), (id: "p:head")]"#),
            ("data/items/a.ron", r#"[(id: "p:hat", slots: ["p:head"]), (id: "p:club")]"#),
            ("data/enchantments/a.ron", r#"(id: "p:keen", max_level: 2)"#),
        ])
    };
    assert_eq!(with(r#""p:hat""#), "`p:hat` does not fit `p:hand`");
    assert_eq!(
        with(r#"(item: "p:club", enchantments: {"p:keen": 3})"#),
        "`p:keen` at level 3 does not suit this item"
    );
}

#[test]
fn a_stat_is_worked_out_from_no_more_stats_than_the_limit() {
    let chain = |links| {
        let link =
            |n: u32| format!(r#"(id: "p:s{n}", derived: "1 + q.stat('this', 'p:s{}')"),"#, n - 1);
        format!(r#"[(id: "p:s0"), {}]"#, (1..=links).map(link).collect::<String>())
    };
    super::load(&[("data/stats/a.ron", &chain(1024))]).unwrap();
    let message = fault(&[("data/stats/a.ron", &chain(1100))]);
    assert_eq!(message, "`p:s1025` is worked out from more than 1024 stats");
}

#[test]
fn a_decimal_comma_in_a_length_of_time_is_named() {
    let faults =
        load(&[("data/abilities/a.ron", r#"(id: "p:a", root: Wait("0,25s"))"#)]).unwrap_err();
    assert_eq!(faults[0].fix(), Some(r#"if this is a decimal comma, write "0.25s""#));
}
