//! What the crate adds is checked, copied, hashed and saved as what is built in is.

mod command;
mod state;
mod validation;

use scathe::{Diagnostics, Extensions, Pack, Rules};

const PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/pack");

/// The crate's pack, with one more that holds `files`.
fn rules_with(files: &[(&str, &str)]) -> Result<Rules, Diagnostics> {
    let manifest = r#"(id: "more", version: "0.1.0", format: 1, dependencies: ["lair"])"#;
    let more = Pack::new("more").with("pack.ron", manifest);
    let more = files.iter().fold(more, |pack, (path, text)| pack.with(path, *text));
    let packs = [Pack::read(PACK).unwrap(), more];
    Rules::from_packs_with(packs, &scathe_threat::extend(Extensions::new()))
}
