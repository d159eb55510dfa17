//! Events reach both observers and readers.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy_scathe::prelude::*;
use bevy_scathe::scathe::{self, EffectEnd, EventKind, Pack, Refusal};
use bevy_time::{Time, Virtual};

use crate::game::{Game, ahead, assert_near, plugin};

#[test]
fn a_hit_is_a_message_that_names_entities_and_keys() {
    let mut game = Game::new();
    let (hero, dummy) = (game.spawn("t:hero", ahead(0.0)), game.spawn("t:dummy", ahead(4.0)));
    game.listen::<HitLanded>().listen::<ActorDied>();
    let report = game.combat(|combat| combat.hit(hero, dummy, "t:cut", 120.0).unwrap());
    game.frames(2);

    let [hit] = &game.heard::<HitLanded>()[..] else { panic!("one hit is told once") };
    assert_eq!((hit.entity, hit.by, hit.damage_type.as_str()), (dummy, Some(hero), "t:cut"));
    assert_eq!((&hit.report, hit.point), (&report, Some(ahead(4.0).translation)));
    assert_eq!(game.heard::<ActorDied>()[0].by, Some(hero));
}

#[test]
fn observers_hear_of_their_own_entity_in_order_with_mirrors_up_to_date() {
    let mut game = Game::new();
    let (dummy, other) = (game.spawn("t:dummy", Health::default()), game.spawn("t:dummy", ()));
    let log = Arc::new(Mutex::new(Vec::new()));
    let [hits, deaths] = [log.clone(), log.clone()];
    game.world()
        .entity_mut(dummy)
        .observe(move |hit: On<HitLanded>, health: Single<&Health>| {
            hits.lock().unwrap().push(format!("{} leaves {}", hit.report.amount, health.current()));
        })
        .observe(move |_: On<ActorDied>| deaths.lock().unwrap().push("died".to_owned()));
    for (target, amount) in [(dummy, 30.0), (other, 100.0), (dummy, 70.0)] {
        game.combat(|combat| combat.hit(None, target, "t:cut", amount).unwrap());
        game.frames(1);
    }
    assert_eq!(*log.lock().unwrap(), ["30 leaves 70", "70 leaves 0", "died"]);
}

#[test]
fn an_observer_may_answer_with_a_command_and_is_heard_in_the_same_frame() {
    let mut game = Game::new();
    let dummy = game.spawn("t:dummy", ());
    game.listen::<HealLanded>().app.add_observer(|hit: On<HitLanded>, mut combat: Combat| {
        combat.heal(None, hit.entity, 4.0).unwrap();
    });
    game.world().resource_mut::<Time<Virtual>>().pause();
    game.combat(|combat| combat.hit(None, dummy, "t:cut", 10.0).unwrap());
    game.frames(1);
    assert_eq!(game.heard::<HealLanded>()[0].report.after, 94.0);
}

#[test]
fn observers_that_answer_each_other_for_ever_do_not_stop_the_frame_or_lose_an_event() {
    let mut game = Game::new();
    let dummy = game.spawn("t:dummy", ());
    game.listen::<HitLanded>().app.add_observer(|hit: On<HitLanded>, mut combat: Combat| {
        combat.hit(None, hit.entity, "t:cut", 0.25).unwrap();
    });
    game.combat(|combat| combat.hit(None, dummy, "t:cut", 0.25).unwrap());
    game.frames(2);
    let landed = (100.0 - game.health(dummy)) / 0.25;
    assert_eq!(game.heard::<HitLanded>().len() as f32, landed - 1.0);
}

#[test]
fn an_observer_may_despawn_the_entity_that_later_events_name() {
    let mut game = Game::new();
    let dummy = game.spawn("t:dummy", (Health::default(), Steering::default()));
    game.listen::<ActorDied>().app.add_observer(|hit: On<HitLanded>, mut commands: Commands| {
        commands.entity(hit.entity).despawn();
    });
    game.combat(|combat| combat.hit(None, dummy, "t:cut", 100.0).unwrap());
    game.frames(1);
    assert_eq!((game.heard::<ActorDied>()[0].entity, game.actors()), (dummy, 0));
}

#[test]
fn a_shot_tells_of_its_ability_its_line_and_its_cue() {
    let mut game = Game::new();
    let (hero, dummy) = (game.spawn("t:hero", ahead(0.0)), game.spawn("t:dummy", ahead(4.0)));
    game.listen::<AbilityStarted>().listen::<AbilityEnded>();
    game.listen::<LineTraced>().listen::<CuePlayed>();
    game.combat(|combat| combat.activate(hero, "t:fire", Aim::Ahead).unwrap());
    game.frames(4);

    assert_eq!(game.heard::<AbilityStarted>()[0].ability, "t:fire");
    assert_eq!(game.heard::<AbilityEnded>()[0].entity, hero);
    let line = game.heard::<LineTraced>().remove(0);
    assert_near(line.from, Vec3::Y * 1.62);
    assert!((3.6..4.0).contains(&-line.to.z), "{line:?}");
    let cue = game.heard::<CuePlayed>().remove(0);
    assert_eq!((cue.cue.as_str(), cue.by, cue.on), ("t:bang", Some(hero), Some(dummy)));
}

#[test]
fn an_effect_tells_of_its_start_and_its_end() {
    let mut game = Game::new();
    let dummy = game.spawn("t:dummy", ());
    game.listen::<EffectApplied>().listen::<EffectEnded>();
    game.combat(|combat| combat.apply_effect(None, dummy, "t:held").unwrap());
    game.frames(19);
    assert_eq!(game.heard::<EffectApplied>()[0].effect, "t:held");
    assert_eq!(game.combat(|combat| combat.stacks(dummy, "t:held")), Ok(1));
    game.frames(1);
    assert_eq!(game.heard::<EffectEnded>()[0].why, EffectEnd::Expired);
}

#[test]
fn any_command_can_be_run_and_any_event_heard() {
    let mut game = Game::new();
    let dummy = game.spawn("t:dummy", ());
    game.listen::<RawEvent>().listen::<ActorRevived>();
    let actor = game.combat(|combat| combat.actor(dummy).unwrap().id());
    let revive = scathe::Command::Revive { actor, fraction: 0.5 };
    assert_eq!(game.combat(|combat| combat.run(revive.clone())), Err(Refusal::NotDead.into()));
    game.combat(|combat| {
        combat.run(scathe::Command::Kill { actor, by: None }).unwrap();
        combat.run(revive).unwrap();
        combat.run(scathe::Command::Noise { by: Some(actor), at: None, loudness: 9.0 }).unwrap();
    });
    game.frames(1);
    assert_eq!(game.heard::<ActorRevived>()[0].entity, dummy);
    let last = game.heard::<RawEvent>().pop().unwrap().event.kind;
    assert!(matches!(last, EventKind::Noise { loudness: 9.0, .. }), "{last:?}");
}

#[test]
fn what_content_asks_of_the_game_arrives_with_its_values() {
    let pack = Pack::new("u")
        .with("pack.ron", r#"(id: "u", version: "0.1.0", format: 1)"#)
        .with("data/requests/a.ron", r#"(id: "u:blink", values: {"metres": 3})"#)
        .with("data/effects/a.ron", r#"(id: "u:blink", on_apply: [Request(request: "u:blink")])"#);
    let mut game = Game::with(plugin().with_pack(pack));
    let dummy = game.listen::<GameRequest>().spawn("t:dummy", ());
    game.combat(|combat| combat.apply_effect(None, dummy, "u:blink").unwrap());
    game.frames(1);
    let [asked] = &game.heard::<GameRequest>()[..] else { panic!("it is asked once") };
    assert_eq!((asked.request.as_str(), asked.to), ("u:blink", Some(dummy)));
    assert_eq!(asked.values.get("metres"), Some(3.0));
}
