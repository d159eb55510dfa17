//! Once a fight is warm, neither a tick nor a rollback allocates.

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
fn the_other_scenes_still_run() {
    let mut horde = Horde::new(20);
    assert!(
        (0..60).map(|_| horde.tick()).sum::<usize>() >= 50 * 3,
        "fifty ghouls each spawn, die and go"
    );
    scathe_core::Rules::from_packs([definitions(40)]).unwrap();
}
