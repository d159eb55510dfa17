//! Recording, replaying, checking sync and watching.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::shell::{Desk, SCENARIO, repository, scathe};

const EFFECT: &str = "game/data/effects/bleeding.ron";

#[test]
fn a_recording_plays_without_its_pack_and_names_what_another_pack_changes() {
    let desk = Desk::new();
    assert_eq!(desk.scathe(&["run", SCENARIO, "--record", "fight.replay"]).code, 0);
    desk.edit(EFFECT, "base: ", "base: 1");
    let own = desk.scathe(&["replay", "fight.replay"]);
    assert_eq!((own.code, own.out.as_str()), (0, "played to tick 65 as it was recorded\n"));

    let other = desk.scathe(&["replay", "fight.replay", "--pack", "game", "--format", "json"]);
    let (found, difference) =
        (&other.json()["divergence"], &other.json()["divergence"]["difference"]);
    assert_eq!((other.code, &found["tick"]), (1, &25.into()));
    assert_eq!(
        [&difference["archetype"], &difference["field"]],
        ["game:dummy", "stats.core:health"]
    );
}

#[test]
fn a_file_that_is_no_replay_is_a_fault_and_one_that_is_not_there_a_misuse() {
    let desk = Desk::new();
    let output = desk.scathe(&["replay", SCENARIO]);
    assert!(output.code == 1 && output.err.contains("not a Scathe save"), "{}", output.err);
    assert_eq!(desk.scathe(&["replay", "nothing"]).code, 2);
}

#[test]
fn a_file_is_replaced_whole_and_no_draft_is_left() {
    let desk = Desk::new();
    desk.write("out", "old");
    std::fs::hard_link(desk.path().join("out"), desk.path().join("held")).unwrap();
    assert_eq!(desk.scathe(&["run", SCENARIO, "--record", "out"]).code, 0);
    assert_eq!(desk.read("held"), "old", "the old file was written in place");
    assert_eq!(desk.scathe(&["replay", "out"]).code, 0);
    assert_eq!(desk.scathe(&["run", SCENARIO, "--record", "no/such/folder"]).code, 2);
    assert_eq!(desk.path().read_dir().unwrap().count(), 3);
}

#[test]
fn the_example_games_stay_in_sync() {
    let output =
        scathe(repository(), &["test", "--sync", "packs/duel", "packs/cards", "packs/dungeon"]);
    assert_eq!(output.code, 0, "{}", output.err);
}

/// A command that is watching, which ends with the test.
struct Watch(Child, Receiver<String>);

impl Watch {
    fn start(desk: &Desk, arguments: [&str; 2]) -> Self {
        let ((reader, writer), (sender, lines)) = (std::io::pipe().unwrap(), channel());
        let mut command = Command::new(env!("CARGO_BIN_EXE_scathe"));
        command.current_dir(desk.path()).args(arguments).arg("--watch").stdin(Stdio::null());
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self(child, lines)
    }

    /// All that it prints up to its next wait.
    fn round(&self) -> String {
        let lines =
            std::iter::repeat_with(|| self.1.recv_timeout(Duration::from_secs(60)).unwrap());
        lines.take_while(|line| !line.starts_with("watching")).collect()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_watch_runs_again_on_each_save_and_outlasts_broken_content() {
    for (arguments, good) in
        [(["run", SCENARIO], "hero hits dummy"), (["test", "game"], "1 passed")]
    {
        let desk = Desk::new();
        let watch = Watch::start(&desk, arguments);
        assert!(watch.round().contains(good));
        desk.edit(EFFECT, "duration", "durtion");
        let broken = watch.round();
        assert!(broken.contains("did you mean `duration`") && !broken.contains(good), "{broken}");
        desk.edit(EFFECT, "durtion", "duration");
        assert!(watch.round().contains(good));
    }
}

#[test]
fn an_output_destroys_no_input_and_no_other_output() {
    let desk = Desk::new();
    let before = desk.read(SCENARIO);
    desk.write("1.json", desk.scathe(&["sim", SCENARIO, "--runs", "2", "--shard", "1/1"]).out);
    for line in [
        format!("run {SCENARIO} --html {SCENARIO}"),
        format!("run {SCENARIO} --record game/pack.ron"),
        format!("sim {SCENARIO} --html same --csv game/../same"),
        "merge 1.json --csv ./1.json".to_owned(),
        "new nowhere/../game".to_owned(),
    ] {
        let output = desk.scathe(&line.split(' ').collect::<Vec<_>>());
        assert!(output.code == 2 && output.err.contains("cannot write"), "{line}: {}", output.err);
    }
    assert_eq!((desk.read(SCENARIO), desk.scathe(&["merge", "1.json"]).code), (before, 0));
}

#[cfg(unix)]
#[test]
fn an_output_can_be_a_named_pipe_and_a_dead_link_beside_the_content_is_no_fault() {
    let desk = Desk::new();
    std::os::unix::fs::symlink("nowhere", desk.path().join("game/notes")).unwrap();
    let pipe = desk.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    // It reads again after an empty opening, so that the command would not hang.
    let reads = std::iter::repeat_with(move || std::fs::read_to_string(&pipe).unwrap());
    let reader = std::thread::spawn(move || reads.take_while(String::is_empty).count());
    assert_eq!(desk.scathe(&["sim", SCENARIO, "--runs", "20", "--csv", "pipe"]).code, 0);
    assert_eq!(reader.join().unwrap(), 0);
}

#[test]
fn a_watch_starts_on_a_scenario_that_is_not_yet_text() {
    let desk = Desk::new();
    let good = desk.read(SCENARIO);
    desk.write(SCENARIO, [b"// \xe9\n", good.as_bytes()].concat());
    let watch = Watch::start(&desk, ["run", SCENARIO]);
    assert!(watch.round().contains("UTF-8"));
    desk.write(SCENARIO, good);
    assert!(watch.round().contains("hero hits dummy"));
}
