//! Saves that are edited and then given a checksum that fits.

use std::collections::BTreeMap;
use std::hint::black_box;

use scathe_arena::Arena;
use scathe_core::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::edits::{Edit, Recipe, nth};
use crate::fight::Fight;
use crate::reading;
use crate::seeds::{EXTENSIONS, Seed};

type Cells = BTreeMap<String, BTreeMap<u32, Vec<u8>>>;
type Answers = BTreeMap<u64, Vec<u8>>;
type Files = Vec<(String, Vec<u8>)>;

/// A world's save, as far down as its lengths have to be kept true.
#[derive(Serialize, Deserialize)]
struct Image {
    rules: u64,
    stats: Vec<String>,
    cells: Cells,
}

/// The same for one item of a replay.
#[derive(Serialize, Deserialize)]
enum Entry {
    Rules(Vec<(String, Files)>),
    Start(Image),
    Reload(Answers, Image),
    Command(Vec<u8>, Answers),
    Step(Answers),
    Check(u64, Option<Cells>),
}

/// `save` with another body, which follows a mark in capitals, a version and a checksum.
fn resealed(save: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let head = save.iter().take_while(|it| it.is_ascii_uppercase()).count() + 2;
    let mut body = save[head + 8..].to_vec();
    change(&mut body);
    [&save[..head], &xxh3_64(&body).to_le_bytes(), &body].concat()
}

/// For a save that is one value, with no lengths in bytes inside it.
pub(super) fn edited(save: &[u8], edits: &[Edit], rules: &Rules) -> Vec<u8> {
    resealed(save, |body| edits.iter().for_each(|edit| edit.change_bytes(body, rules)))
}

/// For one that is a `T`, of whose parts `change` edits one.
fn edited_in_parts<T: Serialize + DeserializeOwned>(
    save: &[u8],
    edits: &[Edit],
    rules: &Rules,
    mut change: impl FnMut(&mut T, Edit) -> Option<()>,
) -> Vec<u8> {
    let (outer, inner): (Vec<Edit>, _) = edits.iter().partition(|edit| edit.is_for_wrapping());
    let save = resealed(save, |body| {
        let mut parts = postcard::from_bytes(body).unwrap();
        inner.into_iter().for_each(|edit| _ = change(&mut parts, edit));
        *body = postcard::to_allocvec(&parts).unwrap();
    });
    edited(&save, &outer, rules)
}

/// Changes a cell, or now and then empties it or gives a copy of it to another actor.
fn change_cell(cells: &mut Cells, edit: Edit, rules: &Rules) -> Option<()> {
    let table = nth(cells.values_mut(), edit.part)?;
    let (&index, cell) = nth(&mut *table, edit.cell)?;
    match edit.cell {
        0..208 => edit.change_bytes(cell, rules),
        208..232 => drop(table.remove(&index)),
        _ => {
            let copy = cell.clone();
            table.insert(*edit.choose(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9])?, copy);
        }
    }
    Some(())
}

/// Loads an edited save of a world, then reads it, plays it and saves it again.
pub fn world(input: &[u8]) -> bool {
    let Recipe { seed, mut chance, edits } = Recipe::read(input);
    let seed @ Seed { rules, .. } = Seed::numbered(seed);
    // A save from other content is fitted to this, which is another way in.
    let is_foreign = chance.u8(..4) == 0;
    let save = edited_in_parts(seed.world(), &edits, rules, |image: &mut Image, edit| {
        image.rules = rules.hash() ^ u64::from(is_foreign);
        change_cell(&mut image.cells, edit, rules)
    });
    let Ok((world, _)) = World::salvage(rules, &save) else { return false };
    let arena = Arena::load(rules, seed.arena()).unwrap();
    let loads_again = Fight { world, arena, chance }.exercise();
    assert!(loads_again || !edits.is_empty(), "a save that nobody edited is refused");
    true
}

/// The same for a save of an arena.
pub fn arena(input: &[u8]) -> bool {
    let Recipe { seed, chance, edits } = Recipe::read(input);
    let seed @ Seed { rules, .. } = Seed::numbered(seed);
    let Ok((arena, _)) = Arena::salvage(rules, &edited(seed.arena(), &edits, rules)) else {
        return false;
    };
    let mut fight = Fight { arena, ..seed.fight(chance) };
    let (actor, point) = (fight.actor(), fight.point());
    let _ = fight.arena.walk(actor, point * 9.0);
    let wall = fight.arena.walls().next();
    wall.inspect(|&(wall, ..)| fight.arena.move_wall(wall, point * 9.0));
    fight.exercise();
    true
}

/// Spawns an actor from an edited record, and plays on.
pub fn record(input: &[u8]) -> bool {
    let Recipe { seed, chance, edits } = Recipe::read(input);
    let seed @ Seed { rules, .. } = Seed::numbered(seed);
    let mut fight = seed.fight(chance);
    let actors: Vec<_> = fight.world.actors().filter(|it| !it.is_placed()).collect();
    let Some(actor) = fight.chance.choice(actors) else { return false };
    let save = edited(&actor.record().save(rules).unwrap(), &edits, rules);
    let Ok((record, _)) = ActorRecord::salvage(rules, &save) else { return false };
    fight.run(Spawn::from_record(record).at(Vec3::ZERO).into());
    assert!(fight.exercise(), "a record that was accepted has spoilt the world's save");
    true
}

/// Plays a replay whose packs, states, commands or host's answers are edited, on past any divergence.
pub fn replay(input: &[u8]) -> bool {
    let Recipe { seed, mut chance, edits } = Recipe::read(input);
    let seed @ Seed { rules, .. } = Seed::numbered(seed);
    let save =
        edited_in_parts(seed.replay(), &edits, rules, |entries: &mut Vec<Entry>, mut edit| {
            match nth(entries, edit.part)? {
                Entry::Rules(packs) => {
                    let text = &mut nth(&mut packs.last_mut()?.1, edit.cell)?.1;
                    edit.change_text(text, &text.clone());
                }
                Entry::Start(Image { cells, .. }) | Entry::Check(_, Some(cells)) => {
                    edit.part = chance.usize(..);
                    change_cell(cells, edit, rules)?;
                }
                Entry::Command(command, answers) if edit.cell < 192 || answers.is_empty() => {
                    edit.change_bytes(command, rules);
                }
                Entry::Command(_, answers) | Entry::Step(answers) | Entry::Reload(answers, _) => {
                    edit.change_bytes(nth(answers.values_mut(), edit.cell)?, rules);
                }
                Entry::Check(_, None) => {}
            }
            Some(())
        });
    let Ok(replay) = Replay::load(&save) else { return false };
    let started =
        if chance.u8(..16) == 0 { replay.play(&EXTENSIONS) } else { replay.play_under(rules) };
    let Ok(mut playback) = started else { return false };
    while playback.step().map_err(|why| black_box(why.to_string())) != Ok(false) {}
    reading::read_all(playback.world(), &());
    black_box(playback.world().save());
    true
}
