//! The `Reload` step, recording, and the check of sync.

use std::sync::atomic::{AtomicU32, Ordering};

use scathe_core::data::Source;
use scathe_core::*;
use scathe_lab::{Options, Scenario};

use crate::yard::{brief, pair, passes, read};

const RENAMES_THE_BURN: &str = r#"
    ApplyEffect("b", "t:burn"), Wait(20), SaveAndLoad,
    Reload(
        add: {"effects": (id: "t:blaze", duration: For(1), period: (every: 1), damage: (damage_type: "t:cut", base: 7))},
        patch: {"effects": Delete("t:burn")},
        redirects: {"t:burn": "t:blaze"},
    ),
    ExpectNear("q.stacks('b', 't:blaze')", 1), Wait(20),
    ExpectNear("q.stat('b', 'core:health')", 88),
"#;

#[test]
fn the_steps_after_a_reload_run_under_its_rules_and_the_log_keeps_both() {
    let scenario = pair(RENAMES_THE_BURN);
    passes(&scenario);
    let log: String = scenario.run().log().map(|line| line.text + "\n").collect();
    assert!(log.contains("5 cut [burn]") && log.contains("7 cut [blaze]"), "{log}");
    assert!(scenario.run_with(Options::new().sync()).passed());

    let mut run = scenario.run_with(Options::new().record());
    let replay = run.take_replay().unwrap();
    let mut playback = replay.play(&scathe_arena::extend(Extensions::new())).unwrap();
    while playback.step().unwrap() {}
    assert_eq!((playback.world().hash(), run.hash()), (run.world().hash(), scenario.run().hash()));
}

#[test]
fn a_reload_fails_unless_it_drops_just_what_it_says() {
    let script = |drops| {
        format!(
            r#"ApplyEffect("b", "t:burn"), Reload(patch: {{"effects": Delete("t:burn")}}, drops: [{drops}])"#
        )
    };
    passes(&pair(&script(r#""t:burn""#)));
    let faults = brief(&pair(&script("")).run().diagnostics());
    assert!(
        faults.len() == 1 && faults[0].contains(r#"the reload drops ["t:burn"]"#),
        "{faults:?}"
    );
}

#[test]
fn a_fault_in_a_reload_is_found_before_anything_runs_and_has_its_line() {
    let fault =
        |script: &str| brief(&read(&format!("(script: [\n\n{script}])")).unwrap_err()).remove(0);
    assert!(fault(r#"Reload(patch: {"effects": (id: "t:burn", durtion: 1)})"#).starts_with("3: "));
    assert!(fault("Repeat(2, [Reload()])").starts_with("3: a reload cannot be repeated"));
    assert!(fault(&"Reload(),".repeat(17)).contains("more than 16 times"));
    assert!(fault("Wait(600000), Reload(), Wait(600000)").contains("past 1000000 ticks"));
}

/// Hurts by one more each time that it is run, in whichever world.
#[derive(Schema)]
#[schema(crate = scathe_core::data)]
struct Worsen {
    /// What it takes from.
    stat: StatId,
}

impl NativeAction for Worsen {
    fn run(&self, scope: &Scope<'_>, sink: &mut Sink<'_>) {
        static RUNS: AtomicU32 = AtomicU32::new(1);
        let (actor, change) =
            (scope.subject(Subject::Target).unwrap().id(), RUNS.fetch_add(1, Ordering::Relaxed));
        sink.send(Command::ChangeResource {
            actor,
            stat: self.stat,
            change: -(change as f32),
            by: None,
        });
    }
}

#[test]
fn an_extension_with_state_of_its_own_fails_the_check_of_sync() {
    let worsen = r#"[Native("t:worsen", (stat: "core:health"))]"#;
    let pack = Pack::new("t")
        .with("pack.ron", r#"(id: "t", version: "0.1.0", format: 1)"#)
        .with("data/archetypes/a.ron", r#"(id: "t:man")"#)
        .with("data/effects/a.ron", format!(r#"[(id: "t:now", on_apply: {worsen}), (id: "t:later", duration: For(3), on_expire: {worsen})]"#));
    let rules =
        Rules::from_packs_with([pack], &Extensions::new().action::<Worsen>("t:worsen")).unwrap();
    for (effect, wait, when) in [
        ("now", 0, "at tick 0, when the commands are replayed"),
        ("now", 9, "at tick 0, when the commands are replayed"),
        ("later", 9, "at tick 3, after a rewind"),
    ] {
        let text = format!(
            r#"(actors: [(name: "a", archetype: "t:man")], script: [ApplyEffect("a", "t:{effect}"), Wait({wait})])"#
        );
        let scenario = Scenario::read(&rules, &Source::new("scenario.ron", &text)).unwrap();
        passes(&scenario);
        let faults = brief(&scenario.run_with(Options::new().sync()).diagnostics());
        let expected = format!("1: {when}, `stats.core:health` of t:man");
        assert!(faults.len() == 1 && faults[0].starts_with(&expected), "{faults:?}");
    }
}

#[test]
fn a_reload_forgets_the_stacks_that_were_received() {
    let scenario = pair(
        r#"Equip("a", "t:hand", "t:stick"), Unequip("a", "t:hand"),
        Reload(add: {"items": (id: "t:axe")}), Equip("a", "t:hand", Received)"#,
    );
    assert!(scenario.run().diagnostics().to_string().contains("it has received no stack"));
}
