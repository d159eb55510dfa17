//! No input panics, and every refusal gives a reason that can be shown.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use scathe_data::Pack;

use crate::game::*;

pub(crate) const FILES: [(&str, &str); 5] = [
    (
        "pack.ron",
        r#"(id: "game", version: "1.0.0", format: 1, redirects: {"old:": "game:", "game:x": "game:a"})"#,
    ),
    ("data/tags/t.ron", r#"[(id: "game:t.u"), (id: "game:v")]"#),
    (
        SPELLS,
        r#"[(id: "game:a", power: 1, tags: ["old:t"], title: "é\n", then: (2), steps: [Repeat(Only((any: [])))])]"#,
    ),
    (
        MONSTERS,
        r#"[(id: "game:m", size: 1, stats: {"a": 1}, spells: ["game:x"]), (id: "game:n", extends: "game:m", moves: [Wait(weight: 1, ticks: 2)])]"#,
    ),
    (
        "data/spells/x.update.ron",
        r#"[(id: "game:a", lasts: For(1), pulse: (every: 1), steps: Edit(add: [Shout], before: Repeat))]"#,
    ),
];

pub(crate) const PIECES: &[&str] = &[
    "", "(", ")", "[", "]", "{", "}", ",", ":", "\"", "'", "\\", "\n", "é", "“", "\0", "\u{feff}",
    "\t", "#", ".", "-", "0", "1e", "0x", "r#", "b\"", "/*", "//", "\\u{", "Some(", "None",
    "Unset", "id", "#![",
];

pub(crate) fn is_loaded_or_explained(pack: Pack) -> Result<(), TestCaseError> {
    if let Err(faults) = load(&[pack]) {
        prop_assert!(faults.has_errors());
        prop_assert!(!faults.to_string().contains("without saying why"), "{faults:?}");
        prop_assert!(faults.iter().all(|fault| fault.fix().is_some()), "{faults:?}");
    }
    Ok(())
}

#[test]
fn the_pack_that_is_mangled_loads_when_whole() {
    load(&[pack(&FILES)]).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes(file in select(&FILES[..]), bytes in prop::collection::vec(any::<u8>(), 0..64)) {
        is_loaded_or_explained(pack(&FILES).with(file.0, bytes))?;
    }

    #[test]
    fn any_path(path in "(data/|spells/|é|\\.|/|ron|update|\\.ron){0,6}") {
        is_loaded_or_explained(pack(&FILES).with(&path, FILES[2].1))?;
    }

    #[test]
    fn any_long_line_can_be_shown(
        before in "[ a\té⚡語\u{301}\u{200b}\u{1b}]{0,300}",
        inside in "[ a\té⚡語\u{301}\u{200b}\u{1b}]{0,300}",
    ) {
        let spell = format!(r#"(title: "{before}", power: "{inside}", id: "game:a") // {before}"#);
        is_loaded_or_explained(pack(&FILES).with(SPELLS, spell))?;
    }

    #[test]
    fn any_slips_in_a_good_file(
        (path, text) in select(&FILES[..]),
        slips in prop::collection::vec((any::<Index>(), 0..4_usize, select(PIECES)), 1..4),
    ) {
        let mut text: Vec<char> = text.chars().collect();
        for (at, length, piece) in slips {
            let at = at.index(text.len());
            text.splice(at..text.len().min(at + length), piece.chars());
        }
        is_loaded_or_explained(pack(&FILES).with(path, String::from_iter(text)))?;
    }
}
