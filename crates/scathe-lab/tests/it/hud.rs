//! The steps that ask what an interface would can fail, and say why.

use crate::yard::{brief, pair, read};

#[test]
fn false_expectations_of_an_interface_show_what_they_found() {
    let scenario = pair(
        r#"Activate("a", "t:zap"), Wait(5),
        ExpectAbility(actor: "a", ability: "t:zap", refused: None, blocked_left: 20),
        ExpectBound("a", "t:fire"),
        ExpectTooltip(actor: "a", of: Ability("t:zap"), name: "Zip", values: {"level": 2}),
        ExpectTooltip(actor: "a", of: Instance("t:mark")),
        ExpectTooltip(actor: "a", of: Item(Worn("t:hand"))),
        Equip("a", "t:hand", Received),"#,
    );
    assert_eq!(
        brief(&scenario.run().diagnostics()),
        [
            "3: at tick 5, `refused` is OnCooldown, not None and `blocked_left` is 15, not 20",
            "4: at tick 5, it starts t:zap, not nothing",
            "5: at tick 5, `name` is Zap, not Zip and `values` is {level: 1}, not {level: 2}",
            "6: at tick 5, it has no such effect",
            "7: at tick 5, it has nothing in this slot",
            "8: at tick 5, it has received no stack",
        ]
    );
}

#[test]
fn only_a_single_command_can_be_previewed() {
    let text = r#"(actors: [("a", "t:plain")], script: [PreviewStats("a", Tap("a", "t:fire"))])"#;
    let faults = read(text).unwrap_err();
    let messages: Vec<_> = faults.iter().map(|fault| fault.message()).collect();
    assert_eq!(messages, ["this step cannot be previewed"]);
}

#[test]
fn the_log_tells_of_watched_and_previewed_stats_in_their_place() {
    let scenario = pair(
        r#"Watch("a", "core:level"), SetLevel("a", 2), PreviewStats("a", SetLevel("a", 3)),
        Activate("a", "t:zap"), Activate("a", "t:zap"),
        DropStack((item: "t:stick", level: 4), "b"),"#,
    );
    let run = scenario.run();
    let lines: Vec<_> = run.log().filter(|line| !line.is_routine).map(|line| line.text).collect();
    assert_eq!(
        lines[2..],
        [
            "a's level goes from 1 to 2",
            "preview: a's level goes from 2 to 3",
            "a uses zap",
            "a cannot use zap: busy",
            "the game drops stick (level 4)",
        ]
    );
}
