//! Saves that somebody has edited, and given a checksum that fits.

use std::collections::BTreeMap;

use scathe_core::*;

use super::Game;

const FORMAT: SaveFormat = SaveFormat::new("SCATHE", SAVE_FORMAT);

type Image = (u64, Vec<String>, BTreeMap<String, BTreeMap<u32, Vec<u8>>>);

/// Loads the game with a change to the first cell of a table.
fn edited(game: &Game, table: &str, change: impl FnOnce(&mut Vec<u8>)) -> Result<Game, LoadError> {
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

#[test]
fn a_number_that_is_not_finite_is_refused_in_any_table() {
    let mut game = Game::buffed();
    game.run(Command::SetBase { actor: game.man, stat: game.id("p:might"), value: Some(50.0) });
    for (table, old) in [("bases", 50.0), ("modifiers", 50.0), ("held", 3.0), ("stats", 100.0f32)] {
        let with = |new: f32| {
            edited(&game, table, |cell| {
                let at = cell.windows(4).position(|it| it == old.to_le_bytes()).expect(table);
                cell[at..at + 4].copy_from_slice(&new.to_le_bytes());
            })
        };
        let errors = [7.0, f32::NAN, f32::INFINITY].map(|new| with(new).err());
        assert_eq!(errors, [None, Some(LoadError::Damaged), Some(LoadError::Damaged)], "{table}");
    }
}

#[test]
fn stats_that_the_rules_lack_take_no_room_in_empty_slots() {
    const MANY: usize = 100_000;
    let game = Game::new();
    let rules = game.world.rules();
    let mut image: Image = FORMAT.load(rules, &game.world.save()).unwrap();
    // Under two megabytes, which would ask for forty gigabytes if each slot had a row of them all.
    image.1.extend(std::iter::repeat_n("p:x".to_owned(), MANY));
    image.2.get_mut("stats").unwrap().get_mut(&0).unwrap().extend(vec![0; MANY * 4]);
    for table in ["actor", "stats"] {
        let cell = image.2[table][&0].clone();
        image.2.get_mut(table).unwrap().insert(MANY as u32, cell);
    }
    let vacant = (1..MANY as u32).flat_map(|index| spelt((index, 1u32))).collect();
    image.2.insert("vacant".to_owned(), [(0, vacant)].into());
    let (world, _) = World::salvage(rules, &FORMAT.save(rules, &image).unwrap()).unwrap();
    assert_eq!(world.actors().count(), 2);
}
