use std::collections::BTreeSet;

use scathe_core::*;

use super::Game;
use crate::generated::{Fight, content};

#[test]
fn an_effect_keeps_its_time_and_gives_what_it_now_gives() {
    let mut game = Game::buffed();
    game.reload(&[("value: 10", "value: 25"), ("For(200)", "For(5)")]);
    assert_eq!((game.stat("p:might"), game.left("p:buff")), (175.0, Some(130)));
    assert_eq!(game.stat("p:mana"), 20.0, "it is not applied again");
    game.wait(130);
    assert_eq!(game.stat("p:might"), 150.0);
}

#[test]
fn a_period_keeps_its_beat_and_its_stacks_and_bites_with_the_new_number() {
    let mut game = Game::new();
    (0..2).for_each(|_| game.apply("p:burn"));
    game.wait(15);
    assert_eq!(game.stat("core:health"), 98.0);
    game.reload(&[("\"1 + ", "\"3 + "), ("every: 10", "every: 2")]);
    game.wait(4);
    assert_eq!(game.stat("core:health"), 98.0);
    game.wait(1);
    assert_eq!(game.stat("core:health"), 92.0);
}

#[test]
fn an_effect_that_gains_a_period_starts_to_bite() {
    let mut game = Game::buffed();
    let period =
        r#"period: (every: 4), damage: (damage_type: "p:cut", base: 1), duration: For(200)"#;
    game.reload(&[("duration: For(200)", period)]);
    game.wait(8);
    assert_eq!(game.stat("core:health"), 98.0);
}

#[test]
fn an_item_an_archetype_and_a_stat_give_their_new_numbers() {
    let mut game = Game::buffed();
    let modifier = r#"modifiers: [(stat: "p:might", op: Flat, value: 4)], abilities: ["#;
    game.reload(&[
        ("value: 50", "value: 1"),
        ("base: 100", "base: 200"),
        ("abilities: [", modifier),
    ]);
    assert_eq!(game.stat("p:might"), 215.0);
}

#[test]
fn what_the_game_set_outlasts_a_reload() {
    let mut game = Game::buffed();
    let (man, might) = (game.man, game.id("p:might"));
    game.run(Command::SetBase { actor: man, stat: might, value: Some(1.0) });
    let grant = game.world.add_modifier(man, might, ModOp::Flat, 2.0, &()).unwrap();
    game.reload(&[("base: 100", "base: 200")]);
    assert_eq!((game.stat("p:might"), game.man().has_tag(game.id("p:vow"))), (63.0, Ok(true)));
    game.world.revoke(man, grant, &()).unwrap();
    assert_eq!(game.stat("p:might"), 61.0);
}

#[test]
fn a_resource_keeps_its_value_within_its_new_maximum() {
    let mut game = Game::buffed();
    game.reload(&[("max: 30", "max: 90")]);
    assert_eq!(game.stat("p:mana"), 20.0);
    game.reload(&[("max: 30", "max: 5")]);
    assert_eq!(game.stat("p:mana"), 5.0);
}

fn casting() -> Game {
    let mut game = Game::new();
    game.run(Activation::new(game.man, game.id("p:bolt")));
    game.wait(2);
    game.events();
    game
}

#[test]
fn an_ability_goes_on_with_its_new_numbers_and_keeps_its_cooldown() {
    let mut game = casting();
    game.reload(&[
        ("base: 7", "base: 9"),
        ("Wait(5)", "Wait(50)"),
        ("cooldown: 50", "cooldown: 1"),
    ]);
    assert_eq!(game.man().has_tag(game.id("p:casting")), Ok(true));
    assert_eq!(game.man().cooldown(game.id("p:bolt")), Ok(48));
    game.wait(3);
    assert_eq!((game.stat("core:health"), game.man().tags().count()), (91.0, 0));
}

#[test]
fn an_ability_whose_nodes_have_changed_or_whose_grant_is_gone_is_cancelled() {
    for edit in [("Wait(5)", "Wait(5), Commit"), (r#"abilities: ["p:bolt"]"#, "")] {
        let mut game = casting();
        game.reload(&[edit]);
        let is_cancel = |it: &&EventKind| {
            matches!(it, EventKind::AbilityEnded { why: AbilityEnd::Cancelled, .. })
        };
        assert_eq!(game.events().iter().filter(is_cancel).count(), 1);
        game.wait(9);
        assert_eq!((game.stat("core:health"), game.man().tags().count()), (100.0, 0));
    }
}

#[test]
fn an_ability_that_is_gone_is_reported_and_leaves_no_tag() {
    let mut game = casting();
    assert!(game.reload(&[("p:bolt", "p:zap")]).contains(&Missing::new("ability", "p:bolt")));
    assert_eq!(game.man().running().count() + game.man().tags().count(), 0);
}

#[test]
fn old_ids_are_refused_and_events_that_wait_get_new_ones() {
    let mut game = Game::buffed();
    let old = game.id("p:buff");
    game.reload(&[("base: 100", "base: 1")]);
    assert_eq!(game.world.apply(Application::new(game.man, old), &()), Err(Refusal::ForeignId));
    let new = game.id("p:buff");
    assert!(
        game.events()
            .iter()
            .any(|it| matches!(it, EventKind::EffectApplied { effect, .. } if *effect == new))
    );
}

#[test]
fn a_snapshot_keeps_the_rules_that_it_ran_under() {
    let mut game = Game::buffed();
    let (snapshot, hash, rules) =
        (game.world.snapshot(), game.world.hash(), game.world.rules().hash());
    game.reload(&[("p:buff", "p:other")]);
    game.world.restore(&snapshot).unwrap();
    assert_eq!((game.world.hash(), game.world.rules().hash()), (hash, rules));
    assert_eq!((game.stat("p:might"), game.events()), (160.0, vec![]));
}

#[test]
fn a_patch_makes_other_rules_and_a_broken_one_makes_none() {
    let mut game = Game::buffed();
    let patch = |text| {
        let pack = Pack::new("q").with("pack.ron", r#"(id: "q", version: "1.0.0", format: 1)"#);
        pack.with("data/stats/a.update.ron", text)
    };
    assert!(game.world.rules().with_pack(patch(r#"(id: "p:might", bass: 1)"#)).is_err());
    let rules = game.world.rules().with_pack(patch(r#"(id: "p:might", base: 1)"#)).unwrap();
    game.world.reload(&rules, &()).unwrap();
    assert_eq!(game.stat("p:might"), 61.0);
}

#[test]
fn content_that_nothing_uses_moves_every_id_and_changes_no_fight() {
    for seed in 0..8 {
        let mut plain = Fight::new(seed);
        let padded = Rules::from_packs([content::padding(), content::pack(seed)]).unwrap();
        for round in 0..6 {
            plain.play_on(40);
            let mut moved = plain.clone();
            assert_eq!(moved.world.reload(&padded, &plain.host), Ok(vec![]));
            for tick in 0..6 {
                let (found, wanted) = (readings(&moved), readings(&plain));
                let odd: Vec<_> = found.symmetric_difference(&wanted).collect();
                assert!(odd.is_empty(), "seed {seed}, round {round}, tick {tick}: {odd:?}");
                moved.play(None);
                plain.play(None);
            }
        }
    }
}

/// What a player could see of each actor, by key.
fn readings(fight: &Fight) -> BTreeSet<String> {
    let rules = fight.world.rules();
    let stats = fight.stats().filter_map(|(actor, stat, value)| {
        rules
            .key(stat)
            .filter(|&key| key != "a:a")
            .map(|key| format!("{} {key} {value}", actor.id()))
    });
    let others = fight.world.actors().flat_map(|actor| {
        let effects = actor
            .effects()
            .map(|it| format!("{:?} {:?} {:?}", rules.key(it.effect), it.left, it.status));
        let runs = actor.running().map(|it| format!("{:?}", rules.key(it.ability)));
        let tags = actor.tags().map(|it| format!("{:?}", rules.key(it)));
        effects.chain(runs).chain(tags).map(move |text| format!("{} {text}", actor.id()))
    });
    stats.chain(others).collect()
}
