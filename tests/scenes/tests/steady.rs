//! Once a fight is warm, neither a tick nor a rollback allocates.

use scathe_core::{Application, Pack, Rules, World};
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
fn deaths_drops_and_spawns_allocate_nothing() {
    let (mut horde, mut events) = (Horde::new(20), 0);
    let counted = allocation_counter::measure(|| events = (0..60).map(|_| horde.tick()).sum());
    assert!(events >= 50 * 3, "fifty ghouls each spawn, die and go");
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
fn content_of_any_size_loads() {
    Rules::from_packs([definitions(40)]).unwrap();
}
