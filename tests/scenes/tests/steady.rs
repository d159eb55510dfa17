//! Once a fight is warm, neither a tick nor a rollback allocates.

use scathe_arena::Arena;
use scathe_core::{Application, Command, EventKind, Extensions, Pack, Rules, Vec3, World};
use scenes::{Horde, Raid, definitions};

#[test]
fn a_steady_tick_of_a_busy_fight_allocates_nothing() {
    let (mut raid, mut events) = (Raid::new(20), 0);
    let counted = allocation_counter::measure(|| events = (0..200).map(|_| raid.tick()).sum());
    assert!(events > 1000, "only {events} things happened");
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_rollback_into_used_buffers_allocates_nothing() {
    let mut raid = Raid::new(10);
    let mut copy = raid.snapshot();
    let counted = allocation_counter::measure(|| {
        raid.snapshot_into(&mut copy);
        raid.restore(&copy);
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_new_body_its_death_and_its_drop_allocate_nothing() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../packs/survivors");
    let rules = Rules::load_with([folder], &scathe_arena::extend(Extensions::new())).unwrap();
    let (mut world, mut arena, mut events) = (World::new(&rules, 1), Arena::new(&rules), vec![]);
    let ghoul = rules.id("survivors:ghoul").unwrap();
    let mut drops_in = |ticks| {
        let tick = |_| {
            let actor = world.spawn(ghoul, &arena).unwrap();
            arena.add_body(&world, actor, Vec3::ZERO, Vec3::FORWARD).unwrap();
            world.run(Command::Kill { actor, by: None }, &arena).unwrap();
            arena.step(&mut world);
            world.take_events(&mut events);
            events.iter().filter(|it| matches!(it.kind, EventKind::Dropped { .. })).count()
        };
        (0..ticks).map(tick).sum::<usize>()
    };
    // Until as many drops are leaving as are falling.
    drops_in(4000);
    let counted = allocation_counter::measure(|| assert!(drops_in(60) > 0));
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_refused_hit_allocates_nothing() {
    let burn = r#"(id: "p:burn", duration: Infinite, period: (every: 1), damage: (damage_type: "p:fire", base: 1))"#;
    let pack = Pack::new("p")
        .with("pack.ron", r#"(id: "p", version: "0.1.0", format: 1)"#)
        .with("data/damage_types/a.ron", r#"(id: "p:fire")"#)
        .with("data/effects/a.ron", burn)
        .with("data/archetypes/a.ron", r#"(id: "p:saint", tags: ["core:state.invulnerable"])"#);
    let rules = Rules::from_packs([pack]).unwrap();
    let mut world = World::new(&rules, 1);
    let saint = world.spawn(rules.id("p:saint").unwrap(), &()).unwrap();
    world.apply(Application::new(saint, rules.id("p:burn").unwrap()), &()).unwrap();
    world.step(&());
    let counted = allocation_counter::measure(|| (0..10).for_each(|_| world.step(&())));
    assert_eq!((world.why(saint).count(), counted.count_total), (11, 0));
}

#[test]
fn the_other_scenes_still_run() {
    let mut horde = Horde::new(20);
    assert!(
        (0..60).map(|_| horde.tick()).sum::<usize>() >= 50 * 3,
        "fifty ghouls each spawn, die and go"
    );
    Rules::from_packs([definitions(40)]).unwrap();
}
