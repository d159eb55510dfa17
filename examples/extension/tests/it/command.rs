use std::process::Command;

use crate::PACK;

#[test]
fn the_crates_own_command_passes_the_packs_scenarios() {
    let output = Command::new(env!("CARGO_BIN_EXE_scathe-threat")).args(["test", PACK]).output();
    let output = output.unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success() && text.contains("5 passed"), "{text}");
}
