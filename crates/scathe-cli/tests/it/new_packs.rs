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
