//! Saves that an earlier build wrote still load. Once a format is released, its files never change.

use std::path::PathBuf;

use scathe_arena::Arena;
use scathe_core::*;

use crate::yard::v;

/// The tables that the world's fixture has rows in.
const TABLES: &str = "tick seed is_replica commands avatars spawned placed_targets delayed \
    far_cues vacant stats players factions placements fields worn tells projectiles zones drops effects \
    stack_data clocks tags held values bases modifiers drifting attitudes recoveries coatings runs progress \
    shown beats buffered bindings inputs presses departures quiet tallies followers scores diminished hurt_windows \
    ledgers fights struck spared payloads luck intervals auras exhausted openers actor alarm";

fn path(name: &str) -> PathBuf {
    PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/format-1")).join(name)
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(path(&format!("{name}.save"))).unwrap()
}

fn extensions() -> Extensions {
    scathe_arena::extend(Extensions::new())
}

fn rules() -> Rules {
    Rules::load_with([path("pack")], &extensions()).unwrap_or_else(|faults| panic!("{faults}"))
}

/// The moment that the fixtures hold, with a recording of the way there, and the hero.
fn fight(rules: &Rules) -> (World, Arena, ActorId) {
    macro_rules! id {
        ($name:ident) => {
            rules.id(concat!("f:", stringify!($name))).unwrap()
        };
    }
    let (mut world, mut arena) = (World::new(rules, 7), Arena::new(rules));
    world.start_recording(Detail::State);
    let [hero, boar, chest, gone] = [
        (Spawn::new(id!(hero)).played_by(PlayerId(1)), v(0, 0, 0)),
        (Spawn::new(id!(boar)).in_faction(id!(wild)).lasting(500), v(2, 0, 0)),
        (Spawn::new(id!(chest)), v(-9, 0, 0)),
        (Spawn::new(id!(chest)), v(-20, 0, 0)),
    ]
    .map(|(spawn, at)| {
        let actor = world.spawn_with(spawn, &arena).unwrap();
        arena.add_body(&world, actor, at, Vec3::FORWARD).unwrap();
        actor
    });
    let wall = arena.add_wall(v(20, 0, 0), v(21, 3, 5)).unwrap();
    arena.move_wall(wall, Vec3::FORWARD);
    arena.play(hero, "bow").unwrap();
    arena.walk(hero, v(0, 0, -0.1)).unwrap();
    arena.set_fact(hero, id!(wet), Some(2.0));
    arena.set_party(PlayerId(1), Some(3));
    arena.set_permit(Permit::Place { actor: boar }, false);

    let (actor, slot) = (hero, id!(hand));
    let sword = ItemStack::new(id!(sword), 1).enchanted(id!(keen), 1).with_handle(77);
    let opening = vec![
        Command::Equip { actor, slot, stack: sword.with_enchantment_value(id!(keen), "edge", 4.0) },
        Command::UseItem { actor, item: id!(oil), on: ItemUse::Coat(slot) },
        Command::GrantTag { actor, tag: id!(vow) },
        Command::SetBase { actor, stat: id!(might), value: Some(101.0) },
        Command::AdvanceClock { actor, clock: id!(turn) },
        Command::Bind { actor, input: id!(jab), ability: Some(id!(jab)) },
        Command::SetRelation {
            actor,
            towards: boar,
            relation: Some(Relation::Hostile),
            ticks: Some(90),
        },
        Command::ChangeScore { actor: boar, score: id!(threat), towards: hero, change: 5.0 },
        Command::Open { actor, container: chest },
        Command::DropStack { stack: ItemStack::new(id!(oil), 2), at: v(5, 0, 5), ticks: Some(90) },
        Application::new(hero, id!(buff)).into(),
        Application::new(boar, id!(daze)).by(hero).into(),
        Application::new(boar, id!(link)).by(hero).into(),
        Placing::new(id!(cloud), v(3, 0, 0)).by(hero).into(),
        Hit::new(chest, id!(cut), 1.0).delivered(Delivery::Environment).into(),
        InputFrame::new(hero, Tick(0)).holding(id!(cast)).holding(id!(jab)).into(),
    ];
    let middle =
        vec![InputFrame::new(hero, Tick(2)).into(), Hit::new(boar, id!(cut), 9.0).by(hero).into()];
    let closing = vec![
        InputFrame::new(hero, Tick(4)).holding(id!(jab)).into(),
        Explosion::new(id!(blast), v(-9, 0, 0)).into(),
        Cue::new(id!(horn)).at(v(0, 0, 0)).into(),
        Command::Despawn { actor: gone },
    ];
    for (tick, commands) in [(0, opening), (2, middle), (4, closing)] {
        while world.tick() < Tick(tick) {
            arena.step(&mut world);
        }
        for command in commands {
            world.run(command.clone(), &arena).unwrap_or_else(|why| panic!("{command:?}: {why}"));
            arena.serve(&mut world);
        }
    }
    (world, arena, hero)
}

#[test]
#[ignore = "it writes the fixtures of a new format"]
fn write_the_fixtures() {
    let rules = rules();
    let (mut world, arena, hero) = fight(&rules);
    for (name, bytes) in [
        ("world", world.save()),
        ("arena", arena.save()),
        ("actor", world.actor(hero).unwrap().record().save(&rules).unwrap()),
        ("replay", world.take_replay().unwrap().save()),
    ] {
        // Those of a released format are never written over.
        let file = std::fs::File::create_new(path(&format!("../format-{SAVE_FORMAT}/{name}.save")));
        std::io::Write::write_all(&mut file.unwrap(), &bytes).unwrap();
    }
}

#[test]
fn a_world_and_an_arena_of_format_1_load_as_they_were_and_go_on() {
    let rules = rules();
    let mut world = World::load(&rules, &fixture("world")).unwrap();
    let mut arena = Arena::load(&rules, &fixture("arena")).unwrap();
    let filled: Vec<_> = world.digests().into_iter().map(|(name, _)| name).collect();
    let empty: Vec<_> = TABLES.split_whitespace().filter(|it| !filled.contains(it)).collect();
    assert!(empty.is_empty(), "{empty:?}");

    let (mut steady, mut steady_arena, _) = fight(&rules);
    for _ in 0..100 {
        assert_eq!(world.difference(&steady), None);
        assert_eq!(arena.hash(), steady_arena.hash());
        arena.step(&mut world);
        steady_arena.step(&mut steady);
    }
}

#[test]
fn an_actor_of_format_1_loads() {
    let rules = rules();
    let (mut world, record) = (World::new(&rules, 0), ActorRecord::load(&rules, &fixture("actor")));
    let hero = world.spawn_with(Spawn::from_record(record.unwrap()), &()).unwrap();
    let hero = world.actor(hero).unwrap();
    assert_eq!(hero.stat(rules.id("f:might").unwrap()), Ok(101.0 + 50.0 + 4.0 + 10.0));
    assert_eq!(hero.has_tag(rules.id("f:vow").unwrap()), Ok(true));
    assert_eq!(hero.cooldown(rules.id("f:storm").unwrap()), Ok(96));
    assert_eq!(hero.equipped(rules.id("f:hand").unwrap()).unwrap().unwrap().handle(), Some(77));
}

#[test]
fn a_replay_of_format_1_plays_to_the_saved_world() {
    let replay = Replay::load(&fixture("replay")).unwrap();
    let mut playback = replay.play(&extensions()).unwrap();
    while playback.step().unwrap() {}
    let saved = World::load(&rules(), &fixture("world")).unwrap();
    assert_eq!(playback.world().difference(&saved), None);
}
