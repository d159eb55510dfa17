//! Faults in scenarios are found at load.

use scathe_core::data::Code;

use crate::yard::{brief, read};

#[test]
fn every_fault_is_reported_once_on_its_own_line() {
    let faults = read(
        r#"Scenario(
        actors: [(nam: "knight", archetype: "t:plain"),
            (name: "boar", archetype: "t:plian")],
        walls: [(min: (0, 0, 0), max: (1, 0, 1))],
        script: [
            Wiat(1),
            Kill("knigt"),
            Expect("q.is_alive('knight') && q.is_alive('bore')"),
            ExpectHit(helth_lost: 1),
            ExpectCount(Dead, 1),
            ExpectCount(EffectEnded(why: Expierd), 1),
            ExpectCount(Hit(cause: "t:zip"), 1),
            ExpectCount(Hit, (min: 2, max: 1)),
            ExpectTotal(Hit, "critical", 1),
            ExpectWhy("boar"),
            RemoveEffect("boar"),
            Revoke("ring"),
            Activate(by: "boar", ability: "t:zap", held: true, hold: 3),
            Wait(0.5),
            Hit("boar", ("t:cut", 1)),
        ])"#,
    )
    .unwrap_err();
    let lines: Vec<_> = faults.iter().map(|fault| fault.span().line()).collect();
    assert_eq!(lines, [2, 3, 4].into_iter().chain(6..=19).collect::<Vec<_>>(), "{faults}");
    insta::assert_snapshot!(brief(&faults).join("\n"));
}

#[test]
fn opening_actors_have_their_own_names_and_follow_their_owners() {
    let text = r#"(script: [], actors: [
        (name: "pet", archetype: "t:plain", owner: "a"),
        ("a", "t:plain"),
        ("a", "t:plain")])"#;
    assert_eq!(
        brief(&read(text).unwrap_err()),
        [
            "2: `pet` is spawned before its owner | list the owner first",
            "4: two actors are called `a` | rename one"
        ]
    );
}

#[test]
fn a_file_with_no_script_is_no_scenario() {
    assert_eq!(read("// soon").unwrap_err()[0].code(), Code::Syntax);
    assert_eq!(read("Scenario(seed: 1)").unwrap_err()[0].code(), Code::MissingField);
}

#[test]
fn a_script_past_a_limit_is_refused_at_load() {
    let code = |script: &str| read(&format!("(script: [{script}])")).err().map(|it| it[0].code());
    assert_eq!(code("Wait(1000000)"), None);
    for script in [
        "Wait(1000000), Wait(1)",
        r#"WaitUntil(false, "100000s")"#,
        "Repeat(4000000000, [])",
        "Repeat(4000000000, [Repeat(4000000000, [Repeat(4000000000, [Wait(9)])])])",
        &(0..=4096).map(|n| format!(r#"Name("n{n}"),"#)).collect::<String>(),
    ] {
        assert_eq!(code(script), Some(Code::Limit));
    }
}

#[test]
fn a_repeat_of_nothing_counts_as_a_step() {
    let text = "(script: [Repeat(600000, [Mark, Repeat(0, [Mark])])])";
    let faults = crate::yard::read(text).unwrap_err();
    assert_eq!(faults[0].message(), "this can take the scenario past 1000000 steps");
}

#[test]
fn every_unknown_name_is_reported_and_the_first_64_get_a_hint() {
    let script = "Kill(\"boat\"),\n".repeat(70);
    let text = format!(r#"(actors: [("boar", "t:plain")], script: [{script}])"#);
    let faults = crate::yard::read(&text).unwrap_err();
    let hinted = faults.iter().filter(|fault| fault.fix() == Some("did you mean `boar`?"));
    assert_eq!((faults.len(), hinted.count()), (70, 64));
}

#[test]
fn each_scenario_that_is_checked_has_its_own_hints() {
    let source = |file: &str, faults: usize| {
        let script = "Kill(\"boat\"),\n".repeat(faults);
        let text = format!(r#"(actors: [("boar", "t:plain")], script: [{script}])"#);
        scathe_core::data::Source::new(file, &text)
    };
    let (sources, extensions) = (
        [source("a.ron", 70), source("b.ron", 1)],
        scathe_arena::extend(scathe_core::Extensions::new()),
    );
    let faults = scathe_lab::check(&[crate::yard::pack()], &extensions, &sources);
    let hinted = faults.iter().filter(|fault| fault.fix() == Some("did you mean `boar`?"));
    assert_eq!(hinted.count(), 65);
}
