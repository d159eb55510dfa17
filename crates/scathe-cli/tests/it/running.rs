//! `scathe run`.

use std::io::{self, ErrorKind, Write};

use scathe::Extensions;
use scathe_cli::Status;
use serde_json::json;

use crate::shell::{Desk, SCENARIO, repository, scathe};

const FIGHT: &str = "packs/duel/scenarios/fight.ron";

#[test]
fn the_duel_has_a_log_that_reads_as_a_fight() {
    let output = scathe(repository(), &["run", FIGHT]);
    assert_eq!((output.code, &*output.err), (0, ""));
    // The hash moves with every change to the layout of state, and the fight does not.
    insta::assert_snapshot!(output.out.split("hash ").next().unwrap());
}

#[test]
fn a_seed_decides_the_fight() {
    let fight =
        |seed| scathe(repository(), &["run", FIGHT, "--seed", seed, "--format", "json"]).json();
    assert_eq!(fight("2"), fight("2"));
    assert_ne!(fight("2")["events"], fight("3")["events"]);
}

#[test]
fn json_has_actors_by_name_and_records_by_key() {
    let json = Desk::new().scathe(&["run", SCENARIO, "--format", "json"]).json();
    let refusal = json!({"kind": "Refused", "tick": 5, "actor": "hero", "reason": "OnCooldown", "ability": "game:strike"});
    assert!(json["events"].as_array().unwrap().contains(&refusal), "{json}");
    assert_eq!((json["ticks"].as_u64(), json["hash"].as_str().map(str::len)), (Some(65), Some(16)));
}

#[test]
fn routine_lines_are_printed_only_when_asked_for() {
    let desk = Desk::new();
    assert!(!desk.scathe(&["run", SCENARIO]).out.contains("strike#cooldown"));
    assert!(desk.scathe(&["run", SCENARIO, "--all"]).out.contains("strike#cooldown"));
}

#[test]
fn a_scenario_finds_its_pack_from_any_folder() {
    let desk = Desk::new();
    let log = desk.scathe(&["run", SCENARIO]).out;
    for (folder, file) in [
        ("game", "scenarios/strike.ron"),
        ("game/scenarios", "strike.ron"),
        ("game/data", "../scenarios/strike.ron"),
    ] {
        assert_eq!(scathe(&desk.path().join(folder), &["run", file]).out, log);
    }
    desk.write("stray.ron", desk.read(SCENARIO));
    let output = desk.scathe(&["run", "stray.ron"]);
    assert!(output.code == 1 && output.err.contains("in no pack"), "{}", output.err);
}

struct Failing(ErrorKind);

impl Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_closed_pipe_and_a_full_disk_are_errors() {
    let fight = repository().join(FIGHT);
    for format in ["text", "json"] {
        let status = |kind| {
            let arguments = ["scathe", "run", fight.to_str().unwrap(), "--format", format];
            scathe_cli::run(Extensions::new(), arguments, &mut Failing(kind), &mut Failing(kind))
        };
        assert_eq!(status(ErrorKind::BrokenPipe), Status::Misuse);
        assert_eq!(status(ErrorKind::StorageFull), Status::Misuse);
    }
}

#[test]
fn a_pack_with_no_scenarios_is_named_even_among_others() {
    let desk = Desk::new();
    desk.write("bare/pack.ron", r#"(id: "bare", version: "0.1.0", format: 1)"#);
    let output = desk.scathe(&["test", "game", "bare"]);
    assert_eq!(output.code, 0);
    assert!(output.err.contains("warning[pack]: this pack has no scenarios"), "{}", output.err);
}
