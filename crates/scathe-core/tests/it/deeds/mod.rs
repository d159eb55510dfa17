//! The rules of abilities, equipment, procs and zones that a scenario cannot see.

mod faults;
mod genres;
mod host;
mod input;
mod messages;
mod settings;

use scathe_core::{Diagnostics, Pack, Rules};

fn load(files: &[(&str, &str)]) -> Result<Rules, Diagnostics> {
    let pack = Pack::new("p").with("pack.ron", r#"(id: "p", version: "1.0.0", format: 1)"#);
    Rules::from_packs([files.iter().fold(pack, |pack, (path, text)| pack.with(path, *text))])
}

/// The message of the one fault that these files have.
#[track_caller]
fn fault(files: &[(&str, &str)]) -> String {
    let faults = load(files).expect_err("the pack has a fault");
    let messages: Vec<_> = faults.iter().map(|fault| fault.message()).collect();
    assert_eq!(messages.len(), 1, "{messages:?}");
    messages[0].to_owned()
}
