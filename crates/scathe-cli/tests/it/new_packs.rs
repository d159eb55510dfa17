//! `scathe new`.

use crate::shell::{Desk, SCENARIO};

#[test]
fn a_new_pack_passes_its_tests_whatever_its_folder_is_called() {
    let desk = Desk::new();
    let long = "x".repeat(200);
    for folder in ["My Game 2", "deep/er/pack", "core", "manifold", "戦い", "3d.v2", &long] {
        assert_eq!(desk.scathe(&["new", folder]).code, 0);
        let output = desk.scathe(&["test", folder]);
        assert_eq!((output.code, &*output.err), (0, ""), "{folder}");
    }
}

#[test]
fn the_next_command_can_be_pasted_and_the_id_is_no_stump() {
    let out = Desk::new().scathe(&["new", "mon épée"]).out;
    assert!(out.contains("the pack `my_pack`"), "{out}");
    let words = shlex::split(out.lines().last().unwrap()).unwrap();
    assert_eq!(words[..2], ["scathe", "run"]);
    assert_eq!(words[2].replace('\\', "/"), "mon épée/scenarios/strike.ron");
}

#[test]
fn nothing_is_overwritten() {
    let desk = Desk::new();
    desk.write(SCENARIO, "mine");
    assert_eq!(desk.scathe(&["new", "game"]).code, 2);
    assert_eq!(desk.scathe(&["new", SCENARIO]).code, 2);
    assert_eq!(desk.read(SCENARIO), "mine");
}

#[test]
fn a_folder_with_only_hidden_files_is_empty_enough() {
    let desk = Desk::new();
    desk.write("fresh/.gitignore", "target");
    assert_eq!(desk.scathe(&["new", "fresh"]).code, 0);
}

#[cfg(unix)]
#[test]
fn a_pack_that_does_not_fit_on_the_disk_leaves_nothing_behind() {
    let desk = Desk::new();
    // With the signal ignored, a write past the limit on a file's size fails as on a full disk.
    let output = std::process::Command::new("sh")
        .args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$0" new fresh"#])
        .arg(env!("CARGO_BIN_EXE_scathe"))
        .current_dir(desk.path())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    let left: Vec<_> = desk.path().read_dir().unwrap().map(|it| it.unwrap().file_name()).collect();
    assert_eq!(left, ["game"]);
}
