use scathe_core::*;

use super::Game;
use crate::generated::content;

/// A host in which everybody is this wet.
struct Rain(f32);

impl Host for Rain {
    fn fact(&self, _: ActorId, _: FactId) -> Option<f32> {
        Some(self.0)
    }
}

/// A man who burns for 40 ticks in rain that grows.
fn burning(detail: Detail) -> (Game, Replay) {
    let mut game = Game::new();
    game.world.start_recording(detail);
    game.apply("p:burn");
    (0..40).for_each(|tick| game.world.step(&Rain(tick as f32 / 10.0)));
    let replay = game.world.take_replay().unwrap();
    (game, Replay::load(&replay.save()).unwrap())
}

fn to_the_end(playback: Result<Playback<'_>, ReplayError>) -> Result<World, ReplayError> {
    let mut playback = playback?;
    while playback.step()? {}
    Ok(playback.world().clone())
}

fn divergence(playback: Result<Playback<'_>, ReplayError>) -> Divergence {
    match to_the_end(playback) {
        Err(ReplayError::Diverged(divergence)) => *divergence,
        other => panic!("{:?}", other.map(|world| world.tick())),
    }
}

#[test]
fn a_replay_plays_with_no_host_and_no_packs() {
    let (game, replay) = burning(Detail::Hashes);
    assert!(game.stat("core:health") < 96.0, "the host's answers count");
    assert_eq!(to_the_end(replay.play(&Extensions::new())).unwrap().hash(), game.world.hash());
}

#[test]
fn a_mismatch_names_the_first_tick_actor_and_field() {
    let (game, replay) = burning(Detail::State);
    let Divergence { tick, difference, .. } =
        divergence(replay.play_under(&Game::rules(&[("\"1 + ", "\"2 + ")])));
    let difference = difference.unwrap();
    assert_eq!((tick, difference.actor), (Tick(10), Some(game.man)));
    assert_eq!(
        (&*difference.field, &*difference.ours, &*difference.theirs),
        ("stats.core:health", "97.1", "98.1")
    );
}

#[test]
fn hashes_alone_name_the_tick() {
    let (_, replay) = burning(Detail::Hashes);
    let found = divergence(replay.play_under(&Game::rules(&[("\"1 + ", "\"2 + ")])));
    assert_eq!((found.tick, found.difference), (Tick(10), None));
}

#[test]
fn content_that_plays_no_part_is_no_mismatch() {
    let (_, replay) = burning(Detail::State);
    let rules =
        Rules::from_packs([content::padding(), Game::pack(&[("value: 50", "value: 1")])]).unwrap();
    assert_eq!(to_the_end(replay.play_under(&rules)).unwrap().tick(), Tick(40));
}

#[test]
fn a_replay_follows_reloads_and_restores() {
    let mut game = Game::buffed();
    game.world.start_recording(Detail::State);
    game.apply("p:burn");
    let snapshot = game.world.snapshot();
    game.reload(&[("\"1 + ", "\"5 + "), ("p:buff", "p:other")]);
    game.wait(10);
    game.world.restore(&snapshot).unwrap();
    game.wait(20);

    let replay = game.world.take_replay().unwrap();
    let (mut playback, mut seen) = (replay.play(&Extensions::new()).unwrap(), Vec::new());
    while playback.step().unwrap() {
        let played = Game { world: playback.world().clone(), man: game.man };
        seen.push((played.stat("p:might"), played.stat("core:health")));
    }
    seen.dedup();
    assert_eq!(seen, [(150.0, 100.0), (150.0, 95.0), (160.0, 100.0), (160.0, 99.0), (160.0, 98.0)]);
    assert_eq!(playback.world().hash(), game.world.hash());
}

#[test]
fn a_replay_that_is_damaged_newer_or_names_what_is_gone_says_so() {
    let (_, replay) = burning(Detail::State);
    let bytes = replay.save();
    assert_eq!(Replay::load(&bytes[..bytes.len() - 1]).err(), Some(LoadError::Damaged));
    assert_eq!(
        Replay::load(&[b"SCREPLAY\x02\x00", &bytes[10..]].concat()).err(),
        Some(LoadError::TooNew(2))
    );
    let error = to_the_end(replay.play_under(&Game::rules(&[("p:burn", "p:other")]))).unwrap_err();
    assert!(error.to_string().contains("no effect is called `p:burn`"), "{error}");
}

#[test]
fn a_replay_holds_no_file_that_is_not_content() {
    let recorded = |pack| {
        let mut world = World::new(&Rules::from_packs([pack]).unwrap(), 0);
        world.start_recording(Detail::Hashes);
        world.take_replay().unwrap().save()
    };
    assert_eq!(recorded(Game::pack(&[]).with("notes.txt", "private")), recorded(Game::pack(&[])));
}

#[test]
fn a_digest_moves_with_its_table_and_no_other() {
    let mut game = Game::buffed();
    let before = game.world.clone();
    game.run(Command::GrantTag { actor: game.man, tag: game.id("p:casting") });
    let (old, new) = (before.digests(), game.world.digests());
    let moved: Vec<_> = new.iter().filter(|it| !old.contains(it)).map(|it| it.0).collect();
    assert_eq!(moved, ["tags"]);
    assert_ne!(before.hash(), game.world.hash());
}
