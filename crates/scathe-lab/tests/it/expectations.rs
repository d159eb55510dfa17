//! Every kind of expectation can hold, and can fail with what it compared.

use crate::yard::{brief, cast, pair, passes};

const PRELUDE: &str = r#"Hit(by: "a", to: "b", damage: ("t:cut", 10)), ApplyEffect("b", "t:mark"), Activate("a", "t:zap"),"#;

#[test]
fn true_expectations_hold() {
    passes(&pair(&format!(
        r#"{PRELUDE}
        Expect("q.stat('b', 'core:health') == 90"),
        ExpectNear("q.stat('b', 'core:health')", 90.0005),
        ExpectNear("q.stat('b', 'core:health')", 91, 1),
        ExpectHit(to: "b", by: "a", health_lost: (min: 9, max: 11), marks: [], region: None),
        ExpectApplied(effect: "t:mark", how: New, left: 20, by: None),
        ExpectCount(Hit, 1),
        ExpectCount(Died, 0),
        ExpectTotal(Hit(to: "b"), "amount", 10),
        ExpectWhy(actor: "a", ability: "t:zap"),
        ExpectAt("b", (0, 0, 5)),
        ExpectEffect(actor: "b", effect: "t:mark", stacks: 1, status: Active),
        Wait(5),
        ExpectRefused(command: Activate("a", "t:zap"), reason: OnCooldown),
        ExpectWhy(actor: "a", ability: "t:zap", reason: OnCooldown, found: 15),"#
    )));
}

#[test]
fn false_expectations_each_show_their_line_and_values() {
    let scenario = pair(&format!(
        r#"{PRELUDE}
        Expect("q.stat('b', 'core:health') + 1 == 2 * 40"),
        Expect("q.is_alive('a') && !q.is_alive('b')"),
        ExpectNear("q.stat('b', 'core:health')", 90.01),
        ExpectHit(to: "b", health_lost: 8, critical: true),
        ExpectHit(to: "a"),
        ExpectApplied(effect: "t:mark", how: Stacked),
        ExpectCount(Hit, (min: 2)),
        ExpectCount(Hit(to: "b", amount: 12), 1),
        ExpectTotal(Hit, "amount", 11),
        ExpectWhy(actor: "a", ability: "t:zap", reason: Blocked),
        ExpectWhy(actor: "b", ability: "t:zap"),
        ExpectAt("b", "a"),
        ExpectEffect(actor: "b", effect: "t:mark", stacks: 2),
        ExpectEffect(actor: "a", effect: "t:mark"),
        ExpectLedger(actor: "b", damage: 10),
        ExpectRefused(GrantTag("a", "t:wet")),
        WaitUntil("q.stat('b', 'core:health') < 1", 3),
        ExpectRefused(command: Activate("a", "t:zap"), reason: Dead),
        ExpectWhy(actor: "a", ability: "t:zap", reason: OnCooldown, found: 3),"#
    ));
    let run = scenario.run();
    assert!(!run.passed());
    assert_eq!(run.diagnostics().len(), 19);
    insta::assert_snapshot!(brief(&run.diagnostics()).join("\n"));
}

#[test]
fn a_mark_forgets_what_came_before() {
    passes(&pair(&format!(
        r#"{PRELUDE} Mark, ExpectCount(Hit, 0), Hit("a", ("t:cut", 1)), ExpectCount(Hit, 1)"#
    )));
}

#[test]
fn a_refused_hit_counts_only_where_it_is_asked_for() {
    passes(&pair(
        r#"GrantTag("b", "core:state.invulnerable"),
        ExpectRefused(command: Hit("b", ("t:cut", 10)), reason: Invulnerable),
        ExpectHit(refused: Invulnerable),
        ExpectCount(Hit, 0),
        ExpectCount(Hit(refused: Invulnerable), 1),
        ExpectCount(Refused(actor: "b"), 1),"#,
    ));
}

#[test]
fn a_step_that_fails_on_every_repeat_is_reported_once() {
    let scenario = pair("Repeat(50, [Wait(1), Expect(false)])");
    assert_eq!(brief(&scenario.run().diagnostics()), ["2: at tick 1, this does not hold"]);
}

#[test]
fn a_cut_warns_unless_it_is_counted() {
    let (actors, hit) = (r#"("x", "t:looping")"#, r#"Hit("x", ("t:cut", 1)),"#);
    let scenario = cast(actors, hit);
    let run = scenario.run();
    assert!(run.passed());
    assert!(run.diagnostics()[0].message().contains("cut short"));
    passes(&cast(actors, &format!("{hit} ExpectCount(Cut, (min: 1))")));
}

#[test]
fn an_expectation_that_is_asked_again_counts_each_happening_once() {
    let round = |n: u32| {
        format!(
            r#"Hit("b", ("t:cut", 2)), Hit("a", ("t:cut", 2.4)), Wait(1),
            ExpectCount(Hit, {}), ExpectCount(Hit(to: "b"), {n}), ExpectCount(Hit(amount: 2), {n}),
            ExpectCount(Hit(tick: {}), 2), ExpectTotal(Hit(to: "b"), "amount", {}),
            ExpectTotal(Hit(to: "b"), "overkill", 0), ExpectHit(to: "b", tick: {}),"#,
            2 * n,
            n - 1,
            2 * n,
            n - 1,
        )
    };
    let rounds: String = (1..=4).map(round).collect();
    passes(&pair(&format!("{rounds} Mark, ExpectCount(Hit, 0), ExpectCount(Hit(to: \"b\"), 0)")));
}

#[test]
fn a_name_that_is_given_again_counts_only_for_its_new_actor() {
    passes(&pair(
        r#"Repeat(3, [
            Spawn("c", "t:plain"), ExpectCount(Hit(to: "c"), 0),
            Hit("c", ("t:cut", 1)), ExpectCount(Hit(to: "c"), 1),
        ]), ExpectCount(Hit, 3)"#,
    ));
}

#[test]
fn a_number_that_is_near_enough_fits_on_either_side_of_a_half() {
    passes(&pair(
        r#"Hit("b", ("t:cut", 2.49999)), Hit("b", ("t:cut", 2.50001)), ExpectCount(Hit(amount: 2.5), 2)"#,
    ));
}
