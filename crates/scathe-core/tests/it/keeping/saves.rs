use scathe_core::*;

use super::{Game, MANIFEST};
use crate::generated::{Fight, content, for_each_fight};

#[test]
fn restoring_a_snapshot_equals_never_having_gone_on() {
    for_each_fight(3, |mut fight| {
        let mut snapshot = Snapshot::new();
        for _ in 0..12 {
            fight.world.snapshot_into(&mut snapshot);
            let mut again = fight.clone();
            again.detour_and_restore(&snapshot);
            fight.news();
            fight.play_on(25);
            again.play_on(25);
            assert_eq!(fight.news(), again.news());
        }
    });
}

impl Fight {
    /// Lets the world run on by itself, and then takes it back.
    fn detour_and_restore(&mut self, snapshot: &Snapshot) {
        let mut detour = self.clone();
        detour.play_on(30);
        detour.world.restore(snapshot).unwrap();
        detour.news();
        self.world = detour.world;
    }
}

#[test]
fn a_damaged_save_is_refused() {
    let mut fight = Fight::new(3);
    fight.play_on(100);
    let (rules, save) = (fight.world.rules(), fight.world.save());
    for at in (8..save.len()).step_by(23) {
        let mut flipped = save.clone();
        flipped[at] ^= 0x10;
        assert_eq!(World::load(rules, &flipped).err(), Some(LoadError::Damaged));
        assert_eq!(World::load(rules, &save[..at]).err(), Some(LoadError::Damaged));
    }
    assert_eq!(World::load(rules, b"Scenario()").err(), Some(LoadError::NotASave));
    let later = [b"SCATHE\x02\x00", &save[8..]].concat();
    assert_eq!(World::load(rules, &later).err(), Some(LoadError::TooNew(2)));
}

#[test]
fn a_damaged_newer_or_other_record_is_refused() {
    let game = Game::buffed();
    let (rules, save) = (game.world.rules(), game.record());
    let error = |bytes: &[u8]| ActorRecord::load(rules, bytes).err();
    for at in 9..save.len() {
        let mut flipped = save.clone();
        flipped[at] ^= 1;
        assert_eq!([error(&flipped), error(&save[..at])], [const { Some(LoadError::Damaged) }; 2]);
    }
    assert_eq!(error(&[b"SCACTOR\x07\x00", &save[9..]].concat()), Some(LoadError::TooNew(7)));
    assert_eq!(error(&game.world.save()), Some(LoadError::NotASave));
    assert_eq!(World::load(rules, &save).err(), Some(LoadError::NotASave));
}

/// The man, after `game` has come through each of the ways in which it can be kept.
fn kept_under(game: &Game, rules: &Rules) -> [Game; 3] {
    let loaded = Game { world: World::load(rules, &game.world.save()).unwrap(), man: game.man };
    let mut reloaded = Game { world: game.world.clone(), man: game.man };
    assert_eq!(reloaded.world.reload(rules, &()), Ok(vec![]));
    [loaded, reloaded, Game::of_record(rules, ActorRecord::load(rules, &game.record()).unwrap())]
}

#[test]
fn three_saves_and_loads_stack_nothing() {
    let rules = Game::rules(&[]);
    for way in 0..3 {
        let mut game = Game::buffed();
        for _ in 0..3 {
            game = kept_under(&game, &rules).into_iter().nth(way).unwrap();
        }
        assert_eq!((game.stat("p:might"), game.left("p:buff")), (160.0, Some(130)));
        game.wait(129);
        assert_eq!(game.stat("p:might"), 160.0);
        game.wait(1);
        game.run(Command::Unequip { actor: game.man, slot: game.id("p:hand") });
        assert_eq!(game.stat("p:might"), 100.0);
    }
}

#[test]
fn a_save_loads_under_content_that_was_added_to_and_reordered() {
    let stats = r#"[(id: "p:aim", derived: "q.stat('this', 'p:might') * 2"), (id: "p:breath", resource: (max: 7)),"#;
    let pack = Game::pack(&[(r#"[(id: "p:might""#, format!(r#"{stats} (id: "p:might""#).as_str())]);
    let rules = Rules::from_packs([content::padding(), pack]).unwrap();
    let game = Game::buffed();
    assert_ne!(
        rules.id::<EffectDef>("p:buff").unwrap().index(),
        game.id::<EffectDef>("p:buff").index()
    );
    for game in kept_under(&game, &rules) {
        let stats = ["p:might", "p:aim", "p:breath", "p:mana"].map(|key| game.stat(key));
        assert_eq!((stats, game.left("p:buff")), ([160.0, 320.0, 7.0, 20.0], Some(130)));
    }
}

#[test]
fn a_save_follows_redirects() {
    let names = ["might", "mana", "buff", "sword", "hand", "man", "vow", "bolt"];
    let renames = names.map(|it| (format!(r#""p:{it}""#), format!(r#""p:new_{it}""#)));
    let redirects: String = renames.iter().map(|(old, new)| format!("{old}: {new},")).collect();
    let edits: Vec<_> = renames.iter().map(|(old, new)| (old.as_str(), new.as_str())).collect();
    let manifest = MANIFEST.replace(')', &format!(", redirects: {{{redirects}}})"));
    let rules = Rules::from_packs([Game::pack(&edits).with("pack.ron", manifest)]).unwrap();
    let mut game = Game::buffed();
    game.run(Activation::new(game.man, game.id("p:bolt")));
    for game in kept_under(&game, &rules) {
        assert_eq!((game.stat("p:new_might"), game.stat("p:new_mana")), (160.0, 20.0));
        assert_eq!(game.left("p:new_buff"), Some(130));
        assert_eq!(game.man().has_tag(game.id("p:new_vow")), Ok(true));
        assert_eq!(game.man().cooldown(game.id("p:new_bolt")), Ok(50));
    }
}

#[test]
fn a_key_that_is_gone_is_reported_and_the_caller_chooses() {
    for (noun, key, might) in
        [("effect", "p:buff", 150.0), ("tag", "p:vow", 160.0), ("stat", "p:mana", 160.0)]
    {
        let (game, rules) = (Game::buffed(), Game::rules(&[(key, "p:other")]));
        let missing = vec![Missing::new(noun, key)];
        let (world, record) = (game.world.save(), game.record());
        assert_eq!(World::load(&rules, &world).err(), Some(LoadError::Missing(missing.clone())));
        assert_eq!(ActorRecord::load(&rules, &record), Err(LoadError::Missing(missing.clone())));

        let (world, lost) = World::salvage(&rules, &world).unwrap();
        assert_eq!((Game { world, man: game.man }.stat("p:might"), lost), (might, missing.clone()));
        let (record, lost) = ActorRecord::salvage(&rules, &record).unwrap();
        assert_eq!((Game::of_record(&rules, record).stat("p:might"), lost), (might, missing));
    }
}

#[test]
fn salvage_takes_an_item_that_is_gone_with_all_that_it_gave() {
    let (game, rules) = (Game::buffed(), Game::rules(&[("p:sword", "p:axe")]));
    let (world, _) = World::salvage(&rules, &game.world.save()).unwrap();
    let (record, _) = ActorRecord::salvage(&rules, &game.record()).unwrap();
    for game in [Game { world, man: game.man }, Game::of_record(&rules, record)] {
        assert_eq!((game.stat("p:might"), game.man().equipment().count()), (110.0, 0));
    }
}

#[test]
fn an_actor_whose_archetype_is_gone_is_not_salvaged() {
    let (game, rules) = (Game::buffed(), Game::rules(&[(r#""p:man""#, r#""p:elf""#)]));
    let missing = vec![Missing::new("archetype", "p:man")];
    let (world, lost) = World::salvage(&rules, &game.world.save()).unwrap();
    assert_eq!((world.actors().count(), &lost), (0, &missing));
    assert_eq!(ActorRecord::salvage(&rules, &game.record()), Err(LoadError::Missing(missing)));
}

#[test]
fn an_actors_record_keeps_only_what_persists_and_applies_nothing_again() {
    let mut game = Game::buffed();
    game.apply("p:burn");
    let rules = game.world.rules();
    let json = rules.by_name(|| serde_json::to_string(&game.man().record())).unwrap();
    let next = Game::of_record(rules, rules.by_name(|| serde_json::from_str(&json)).unwrap());
    assert_eq!((next.left("p:buff"), next.left("p:burn")), (Some(130), None));
    assert_eq!(next.stat("p:mana"), 20.0, "the buff takes 10 as it is applied");
    let sword = next.man().equipped(next.id("p:hand")).unwrap().unwrap();
    assert_eq!((sword.level(), sword.handle()), (3.0, Some(77)));
}

/// A checksum finds accidents. Whoever edits a save can mend it, and must still not be able to panic the library.
#[test]
fn a_save_that_was_edited_is_refused_or_runs() {
    for_each_fight(4, |mut fight| {
        fight.play_on(150);
        let save = fight.world.save();
        for _ in 0..60 {
            let mut body = save[16..].to_vec();
            let at = fight.rng.usize(..body.len());
            body[at] = body[at].wrapping_add(fight.rng.choice([1, 2, 0x7f, 0xff]).unwrap());
            let checksum = xxhash_rust::xxh3::xxh3_64(&body).to_le_bytes();
            let edited = [&save[..8], &checksum, &body].concat();
            if let Ok((world, _)) = World::salvage(fight.world.rules(), &edited) {
                Fight { world, ..fight.clone() }.play_on(20);
            }
        }
    });
}
