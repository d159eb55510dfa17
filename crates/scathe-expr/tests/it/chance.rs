//! Dice.

use std::collections::BTreeSet;

use crate::game::*;

#[test]
fn a_draw_is_spread_between_the_bounds() {
    let highest = 1.0_f32.next_down();
    let cases = [
        ("math.random(2, 6)", 0.25, 3.0),
        ("math.random(6, 2)", 0.25, 3.0),
        ("math.random_integer(1, 6)", 0.0, 1.0),
        ("math.random_integer(1, 6)", 0.5, 4.0),
        ("math.random_integer(1, 6)", highest, 6.0),
        ("math.die_roll(3, 0, 2)", 0.25, 1.5),
        ("math.die_roll_integer(2.9, 1, 6)", highest, 12.0),
        ("math.die_roll_integer(-1, 1, 6)", 0.5, 0.0),
        ("math.die_roll_integer(1e30, 1, 1)", 0.5, 1024.0),
        ("q.chance(0)", 0.0, 0.0),
        ("q.chance(1)", highest, 1.0),
        ("q.chance(0.25)", 0.2, 1.0),
        ("q.chance(0.25)", 0.25, 0.0),
    ];
    for (shorthand, luck, expected) in cases {
        let value = program(shorthand).evaluate(&World { luck, ..World::default() });
        assert_eq!(value, expected, "{shorthand} with a draw of {luck}");
    }
}

fn sites(field: &'static str, shorthand: &str) -> BTreeSet<u64> {
    let world = World::default();
    Setting { field, ..Setting::default() }.compile(&quoted(shorthand)).unwrap().evaluate(&world);
    world.sites.take().into_iter().collect()
}

#[test]
fn every_die_has_a_site_of_its_own() {
    let shorthand = "math.die_roll(3, 0, 1) + math.random(0, 1) + math.random(0, 1)";
    assert_eq!(sites("one", shorthand).len(), 5);
    assert!(sites("one", shorthand).is_disjoint(&sites("other", shorthand)));
}

#[test]
fn tuning_a_formula_does_not_move_its_sites() {
    assert_eq!(sites("one", "math.random(0, 1)"), sites("one", "5 + math.random(v.a, 9)"));
}
