//! The combat log.

use crate::yard::cast;

#[test]
fn the_log_says_who_did_what_and_what_was_refused() {
    let scenario = cast(
        r#"(name: "a", archetype: "t:plain", player: 1), (name: "b", archetype: "t:spiteful", at: (0, 0, 3))"#,
        r#"Activate("a", "t:zap"),
        Wait(2),
        Activate("a", "t:zap"),
        Repeat(2, [Hit(by: "a", to: "b", damage: ("t:cut", 12.345), critical: true, region: "core:region.head")]),
        Repeat(2, [ApplyEffect(by: "a", to: "b", effect: "t:burn")]),
        Wait(20),
        Activate("a", "t:zap"),
        Heal(to: "b", amount: 500, by: "a"),
        Cue(cue: "t:bang", on: "a"),
        Equip("a", "t:hand", "t:stick"),
        RevokeTag("a", "t:wet"),
        GrantTag("a", "core:state.invulnerable"),
        Hit(by: "b", to: "a", damage: ("t:cut", 1)),
        Hit(by: "a", to: "b", damage: ("t:cut", 150)),
        Heal("b", 1),
        DropStack((item: "t:stick", count: 2), "b"),
        Spawn(name: "b", archetype: "t:plain", owner: "a", at: (3, 0, 0)),"#,
    );
    let run = scenario.run();
    let show = |line: scathe_lab::Line| {
        format!("{:>2} {} {}", line.tick.0, if line.is_routine { '.' } else { '*' }, line.text)
    };
    insta::assert_snapshot!(run.log().map(show).collect::<Vec<_>>().join("\n"));
}

#[test]
fn numbers_are_short_but_never_shown_as_nothing() {
    let scenario = cast("", "");
    let run = scenario.run();
    let shown = [100.0, 12.345, -0.0, 0.00123, -2.5, 0.999].map(|it| run.wording().number(it));
    assert_eq!(shown, ["100", "12.35", "0", "0.0012", "-2.5", "1"]);
}

#[test]
fn time_on_a_clock_is_told_in_its_steps() {
    let scenario = cast(
        r#"("a", "t:plain")"#,
        r#"GrantAbility("a", "t:shout"), Activate("a", "t:shout"), AdvanceClock("a", "t:turn"), Activate("a", "t:shout")"#,
    );
    let run = scenario.run();
    let lines: Vec<_> = run.log().map(|line| line.text).filter(|it| it.contains("turn")).collect();
    assert_eq!(
        lines,
        [
            "a gets winded for 2 steps of turn",
            "a comes to turn 1",
            "a cannot use shout: on cooldown (1 step of turn left)",
        ]
    );
}
