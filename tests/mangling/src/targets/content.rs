//! Packs and formulas.

use std::hint::black_box;

use scathe_core::{Diagnostics, Rules};

use crate::edits::{Recipe, nth, strings};
use crate::fight::Fight;
use crate::seeds::{EXTENSIONS, Seed};

const SUBJECTS: [&str; 6] = ["this", "source", "target", "owner", "attacker", "victim"];

fn files(seed: &Seed) -> impl Iterator<Item = (usize, &str, &[u8])> {
    let files = seed.packs.iter().enumerate().flat_map(|(number, pack)| {
        pack.visible_files().map(move |(path, text)| (number, path, text))
    });
    files.filter(|(_, path, _)| !path.starts_with("scenarios/") && !path.ends_with(".md"))
}

fn shown<T>(loaded: Result<T, Diagnostics>) -> Option<T> {
    loaded.map_err(|faults| black_box(faults.to_string())).ok()
}

/// Loads an edited pack, and fights in it.
pub fn pack(input: &[u8]) -> bool {
    let Recipe { seed, chance, edits } = Recipe::read(input);
    let seed = Seed::numbered(seed);
    let mut packs = seed.packs.clone();
    for edit in edits {
        let (number, path, own) = nth(files(seed), edit.part).unwrap();
        let other = nth(files(seed), edit.cell / 2).unwrap().2;
        let mut text = packs[number].visible_files().find(|it| it.0 == path).unwrap().1.to_vec();
        edit.change_text(&mut text, if edit.cell.is_multiple_of(2) { own } else { other });
        packs[number] = packs[number].clone().with(path, text);
    }
    let Some(rules) = shown(Rules::from_packs_with(packs, &EXTENSIONS)) else { return false };
    black_box(rules.warnings().to_string());
    super::village::live_in(&rules);
    let mut fight = Fight::new(&rules, chance);
    fight.play_on(60);
    assert!(fight.exercise(), "a save that nobody edited is refused");
    true
}

/// Compiles and evaluates an edited formula of a pack's, or with a first byte of 128 or more, the input itself.
pub fn formula(input: &[u8]) -> bool {
    let Recipe { seed, mut chance, edits } = Recipe::read(input);
    let seed = Seed::numbered(seed);
    let is_formula = |text: &&[u8]| text.contains(&b'(') && text.contains(&b'.');
    let formulas: Vec<_> = files(seed).flat_map(|it| strings(it.2)).filter(is_formula).collect();
    let mut text =
        chance.choice(&formulas).map_or(b"math.pow(2, 3) + 1".to_vec(), |it| it.to_vec());
    match input {
        [128..=255, raw @ ..] => text = raw.to_vec(),
        _ => edits.iter().for_each(|edit| {
            edit.change_text(&mut text, nth(&formulas, edit.part).unwrap_or(&&b"math.sqrt(2)"[..]));
        }),
    }
    let text = String::from_utf8_lossy(&text);
    black_box(shown(scathe_aftermath::Formula::compile(&seed.rules, &text)));
    let Some(formula) = shown(seed.rules.formula(&text, &SUBJECTS)) else { return false };
    let mut fight = seed.fight(chance);
    let actors = SUBJECTS.map(|_| fight.actor());
    let value = fight.world.evaluate(&formula, &actors, &fight.arena);
    assert!(value.ok().is_none_or(f32::is_finite), "{text} gives {value:?}");
    black_box(fight.world.readings(&formula, &actors, &fight.arena)).is_ok()
}
