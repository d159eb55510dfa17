//! Saves that somebody has edited, and given a checksum that fits.

use std::collections::BTreeMap;

use scathe_core::*;

use super::Game;

type Image = (u64, Vec<String>, BTreeMap<String, BTreeMap<u32, Vec<u8>>>);

/// Loads the game with a change to the first cell of a table.
fn edited(game: &Game, table: &str, change: impl FnOnce(&mut Vec<u8>)) -> Result<Game, LoadError> {
    const FORMAT: SaveFormat = SaveFormat::new("SCATHE", SAVE_FORMAT);
    let rules = game.world.rules();
    let mut image: Image = FORMAT.load(rules, &game.world.save()).unwrap();
    change(image.2.entry(table.to_owned()).or_default().entry(0).or_default());
    let world = World::load(rules, &FORMAT.save(rules, &image).unwrap())?;
    Ok(Game { world, man: game.man })
}

fn spelt(value: impl serde::Serialize) -> Vec<u8> {
    postcard::to_allocvec(&value).unwrap()
}

#[test]
fn a_count_that_could_not_go_on_is_refused() {
    let turn = Pack::new("q")
        .with("pack.ron", r#"(id: "q", version: "1.0.0", format: 1)"#)
        .with("data/clocks/a.ron", r#"(id: "q:turn")"#);
    let mut game = Game::new();
    game.world.reload(&Game::rules(&[]).with_pack(turn).unwrap(), &()).unwrap();
    for (table, start) in [("tick", vec![]), ("commands", vec![]), ("clocks", spelt("q:turn"))] {
        let at = |count: u64| edited(&game, table, |it| *it = [&start[..], &spelt(count)].concat());
        assert_eq!((at(1 << 40).err(), at(u64::MAX).err()), (None, Some(LoadError::Damaged)));
    }
}

#[test]
fn an_effect_loses_a_period_that_its_record_does_not_have() {
    let game = Game::buffed();
    let with_period = edited(&game, "effects", |cell| {
        // The last field is the period.
        *cell = [cell.strip_suffix(&spelt(u64::MAX)[..]).unwrap(), &[1]].concat();
    });
    let digest = |game: &Game| game.world.digests().iter().find(|it| it.0 == "effects").unwrap().1;
    assert_eq!(digest(&with_period.unwrap()), digest(&game));
}
