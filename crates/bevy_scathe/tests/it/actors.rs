//! Entities and actors come and go together.

use bevy::prelude::*;
use bevy_scathe::prelude::*;
use bevy_scathe::scathe::{Credit, Refusal};

use crate::game::{Game, ahead, assert_near, bare_app, plugin};

#[test]
fn an_entity_that_was_spawned_before_the_rules_is_an_actor_when_they_are_announced() {
    let mut app = bare_app();
    let early = app.world_mut().spawn(Actor::new("t:dummy")).id();
    app.add_plugins(plugin());
    let late = app.world_mut().spawn(Actor::new("t:dummy")).id();
    app.add_observer(move |_: On<RulesLoaded>, mut combat: Combat| {
        combat.hit(early, late, "t:cut", 30.0).unwrap();
    });
    app.update();
    assert_eq!(Game { app }.health(late), 70.0);
}

#[test]
fn despawning_an_entity_despawns_its_actor_however_long_no_tick_runs() {
    let mut game = Game::new();
    game.listen::<ActorDespawned>();
    let parent = game.world().spawn_empty().id();
    let child = game.spawn("t:dummy", ChildOf(parent));
    game.world().despawn(parent);
    for _ in 0..5 {
        game.world().clear_trackers();
    }
    game.frames(1);
    assert_eq!(game.actors(), 0);
    assert_eq!(Vec::from_iter(game.heard::<ActorDespawned>().iter().map(|it| it.entity)), [child]);
}

#[test]
fn an_entity_that_is_gone_before_the_rules_hear_of_it_is_never_an_actor() {
    let mut game = Game::new();
    game.listen::<ActorSpawned>();
    game.world().spawn(Actor::new("t:dummy")).despawn();
    game.frames(1);
    assert_eq!((game.actors(), game.heard::<ActorSpawned>().len()), (0, 0));
}

#[test]
fn removing_the_component_ends_the_actor_and_keeps_the_entity() {
    let mut game = Game::new();
    let dummy = game.spawn("t:dummy", ());
    game.world().entity_mut(dummy).remove::<Actor>();
    let hit = game.combat(|combat| combat.hit(None, dummy, "t:cut", 1.0));
    assert_eq!(hit, Err(CombatError::NotAnActor(dummy)));
    game.frames(1);
    assert!(game.exists(dummy) && game.actors() == 0);
}

#[test]
fn replacing_the_component_makes_a_new_actor_of_the_same_entity() {
    let mut game = Game::new();
    let dummy = game.spawn("t:dummy", Health::default());
    game.combat(|combat| combat.hit(None, dummy, "t:cut", 40.0).unwrap());
    game.world().entity_mut(dummy).insert(Actor::new("t:hero"));
    game.frames(1);
    assert_eq!((game.actors(), game.get::<Health>(dummy).current()), (1, 100.0));
}

#[test]
fn an_actor_that_the_rules_despawn_takes_its_entity_and_children_with_it() {
    let mut game = Game::new();
    let mayfly = game.spawn("t:mayfly", ());
    let wing = game.world().spawn(ChildOf(mayfly)).id();
    game.combat(|combat| combat.hit(None, mayfly, "t:cut", 100.0).unwrap());
    game.frames(1);
    assert!(game.exists(mayfly), "its corpse lasts two ticks");
    game.frames(1);
    assert!(!game.exists(mayfly) && !game.exists(wing));
}

#[test]
fn an_observer_keeps_the_entity_by_giving_it_a_new_actor() {
    let mut game = Game::new();
    let mayfly = game.spawn("t:mayfly", ());
    game.app.add_observer(|gone: On<ActorDespawned>, mut commands: Commands| {
        commands.entity(gone.entity).insert(Actor::new("t:dummy"));
    });
    game.combat(|combat| combat.hit(None, mayfly, "t:cut", 100.0).unwrap());
    game.frames(3);
    assert_eq!((game.actors(), game.health(mayfly)), (1, 100.0));
}

#[test]
fn what_content_spawns_gets_an_entity_where_it_stands() {
    let mut game = Game::new();
    let hero = game.spawn("t:hero", ahead(3.0));
    game.listen::<ActorSpawned>().frames(1);
    game.heard::<ActorSpawned>();
    game.combat(|combat| combat.activate(hero, "t:summon", Aim::Ahead).unwrap());
    game.frames(1);
    let [pet] = &game.heard::<ActorSpawned>()[..] else { panic!("one is summoned") };
    assert_eq!((pet.archetype.as_str(), pet.owner), ("t:dummy", Some(hero)));
    assert_eq!(game.get::<Actor>(pet.entity).archetype(), "t:dummy");
    assert_near(game.position(pet.entity), game.position(hero));
    assert_eq!((game.actors(), game.all::<Steering>()), (2, vec![pet.entity]));
}

#[test]
fn an_owner_may_come_after_its_pet_in_one_frame() {
    let mut game = Game::new();
    let owner = game.world().spawn_empty().id();
    let pet = game.world().spawn(Actor::new("t:dummy").owned_by(owner)).id();
    game.world().entity_mut(owner).insert(Actor::new("t:hero").played_by(PlayerId(3)));
    game.frames(1);
    assert_eq!(game.combat(|it| it.actor(pet).unwrap().credit()), Credit::Player(PlayerId(3)));
}

#[test]
fn a_spawn_that_cannot_be_is_refused_once_with_its_reason() {
    let mut game = Game::new();
    game.listen::<SpawnRefused>();
    game.spawn("t:dumy", ());
    let own_owner = game.world().spawn_empty().id();
    game.world().entity_mut(own_owner).insert(Actor::new("t:dummy").owned_by(own_owner));
    game.frames(3);
    let [typo, looped] = &game.heard::<SpawnRefused>()[..] else { panic!("two are refused") };
    assert_eq!(typo.error.to_string(), "no archetype is called `t:dumy`; did you mean `t:dummy`?");
    assert_eq!((&looped.error, game.actors()), (&CombatError::NotAnActor(own_owner), 0));
}

#[test]
fn an_actor_goes_on_from_a_record_of_its_own_archetype_only() {
    let mut game = Game::new();
    game.listen::<SpawnRefused>();
    let dummy = game.spawn("t:dummy", ());
    game.combat(|combat| combat.hit(None, dummy, "t:cut", 40.0).unwrap());
    let record = game.combat(|combat| combat.actor(dummy).unwrap().record());
    let again = game.world().spawn(Actor::new("t:dummy").with_record(record.clone())).id();
    game.world().spawn(Actor::new("t:hero").with_record(record));
    game.frames(1);
    assert_eq!(game.health(again), 60.0);
    assert_eq!(game.heard::<SpawnRefused>()[0].error, Refusal::WrongKind.into());
}

#[test]
fn entities_follow_a_snapshot_that_is_restored() {
    let mut game = Game::new();
    let (stays, goes) = (game.spawn("t:dummy", ()), game.spawn("t:hero", ()));
    let snapshot = game.combat(|combat| combat.world().snapshot());
    let later = game.spawn("t:dummy", ());
    game.world().despawn(goes);
    game.frames(1);
    game.combat(|combat| combat.with_world(|world, _| world.restore(&snapshot).unwrap()));
    game.frames(1);

    assert!(game.exists(stays) && !game.exists(later));
    let mut keys =
        Vec::from_iter(game.all::<Actor>().into_iter().map(|it| game.get::<Actor>(it).archetype()));
    keys.sort_unstable();
    assert_eq!(keys, ["t:dummy", "t:hero"]);
}

#[test]
fn an_entity_that_comes_with_a_restore_shares_no_actor_with_one_that_it_undid() {
    let mut game = Game::new();
    let snapshot = game.combat(|combat| combat.world().snapshot());
    game.spawn("t:dummy", ());
    game.combat(|combat| combat.with_world(|world, _| world.restore(&snapshot).unwrap()));
    let newcomer = game.spawn("t:hero", ());
    assert_eq!((game.all::<Actor>(), game.actors()), (vec![newcomer], 1));
}

#[test]
fn an_entity_that_goes_with_a_restore_leaves_its_id_free() {
    let mut game = Game::new();
    let hero = game.spawn("t:hero", ahead(3.0));
    let snapshot = game.combat(|combat| combat.world().snapshot());
    let later = game.spawn("t:dummy", ());
    game.combat(|combat| combat.with_world(|world, _| world.restore(&snapshot).unwrap()));
    game.world().despawn(later);
    game.frames(1);
    game.combat(|combat| combat.activate(hero, "t:summon", Aim::Ahead).unwrap());
    game.frames(1);
    assert_eq!((game.all::<Actor>().len(), game.actors()), (2, 2));
}

#[test]
fn entities_and_actors_pair_off_after_any_mix_of_comings_and_goings() {
    for seed in 0..8 {
        let (mut game, mut random) = (Game::new(), fastrand::Rng::with_seed(seed));
        for _ in 0..40 {
            for _ in 0..random.u32(0..6) {
                let one = random.choice(game.all::<Actor>());
                let archetype = Actor::new(["t:hero", "t:mayfly"][random.usize(0..2)]);
                match (random.u32(0..8), one) {
                    (0, Some(one)) => drop(game.world().despawn(one)),
                    (1, Some(one)) => drop(game.world().entity_mut(one).remove::<Actor>()),
                    (2, Some(one)) => drop(game.world().entity_mut(one).insert(archetype)),
                    (3, Some(one)) => drop(game.combat(|it| it.hit(None, one, "t:cut", 500.0))),
                    (4, Some(one)) => drop(game.combat(|it| it.activate(one, "t:loose", None))),
                    (5, Some(one)) => drop(game.combat(|it| it.activate(one, "t:summon", None))),
                    _ => drop(game.world().spawn((archetype, ahead(random.f32() * 5.0)))),
                }
            }
            game.frames(1);
            let entities = game.all::<Actor>();
            game.combat(|combat| {
                assert!(entities.iter().all(|&entity| combat.actor(entity).is_ok()), "seed {seed}");
                assert_eq!(combat.world().actors().count(), entities.len(), "seed {seed}");
                assert_eq!(combat.map().iter().count(), entities.len(), "seed {seed}");
            });
        }
    }
}
