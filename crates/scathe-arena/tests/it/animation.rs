use scathe_core::*;

use crate::yard::*;

fn fencer() -> (Yard, ActorId) {
    let mut yard = Yard::new();
    let actor = yard.add("fencer", Vec3::ZERO);
    (yard, actor)
}

/// A character for each tick: `o` while the window is open, `-` for the rest of the play.
fn timeline(yard: &mut Yard, actor: ActorId) -> String {
    let mut ticks = String::new();
    while yard.arena.is_playing(actor, "slash") {
        ticks.push(if yard.arena.window_open(actor, "swing") { 'o' } else { '-' });
        yard.wait(1);
    }
    ticks
}

fn touched(yard: &Yard, actor: ActorId) -> Vec<Contact> {
    let mut found = Vec::new();
    yard.arena.sweep_blade(actor, 0, &mut found);
    found
}

fn victims(yard: &mut Yard) -> Vec<ActorId> {
    yard.hits().iter().map(|hit| hit.target).collect()
}

#[test]
fn a_play_follows_its_timeline_at_its_rate_and_within_its_section() {
    for (ability, expected) in
        [("slash", "----oooo----"), ("hurried_slash", "-oo-"), ("finish", "oo-")]
    {
        let (mut yard, actor) = fencer();
        yard.cast(actor, ability, None);
        assert_eq!(timeline(&mut yard, actor), expected);
        assert!(!yard.is_busy(actor));
    }
}

#[test]
fn playing_again_starts_over_and_other_plays_run_alongside() {
    let (mut yard, actor) = fencer();
    yard.arena.play(actor, "slash").unwrap();
    yard.wait(6);
    yard.arena.play(actor, "slash").unwrap();
    yard.arena.play(actor, "thrust").unwrap();
    assert!(yard.arena.is_playing(actor, "thrust"));
    assert_eq!(timeline(&mut yard, actor), "----oooo----");
}

#[test]
fn a_cancelled_ability_stops_its_play() {
    let (mut yard, actor) = fencer();
    yard.cast(actor, "slash", None);
    yard.wait(5);
    yard.run(Command::Cancel { actor, ability: yard.id("slash") });
    assert!(!yard.arena.is_playing(actor, "slash") && !yard.arena.window_open(actor, "swing"));
}

#[test]
fn hit_stop_holds_a_play() {
    let (mut yard, actor) = fencer();
    let other = yard.add("plain", v(0, 0, 9));
    yard.arena.play(actor, "slash").unwrap();
    yard.cast(other, "freeze", actor);
    assert_eq!(timeline(&mut yard, actor), "-------oooo----");
}

#[test]
fn a_carried_body_plays_as_any_other() {
    let timelines = [false, true].map(|is_carried| {
        let (mut yard, actor) = fencer();
        yard.arena.set_carried(actor, is_carried).unwrap();
        yard.arena.play(actor, "slash").unwrap();
        timeline(&mut yard, actor)
    });
    assert_eq!(timelines[0], timelines[1]);
}

#[test]
fn an_unknown_play_is_refused_with_the_likely_one() {
    let (mut yard, actor) = fencer();
    let message = yard.arena.play(actor, "slsah").unwrap_err().to_string();
    assert_eq!(message, "this body's rig has no play called `slsah`; did you mean `slash`?");
}

#[test]
fn a_blade_hits_all_in_its_arc_in_order_at_any_rate() {
    for ability in ["slash", "hurried_slash"] {
        let (mut yard, actor) = fencer();
        let last = yard.add("plain", v(1.9, 0, 0.4));
        let first = yard.add("plain", v(-1.9, 0, 0.4));
        yard.add("plain", v(0, 0, 2.5));
        yard.add("plain", v(0, 0, -1));
        yard.cast(actor, ability, None);
        yard.wait(15);
        assert_eq!(victims(&mut yard), [first, last], "{ability}");
    }
}

#[test]
fn a_blade_turns_with_its_body_and_does_not_pass_through_walls() {
    let (mut yard, actor) = fencer();
    let open = yard.add("plain", v(1.5, 0, -1));
    yard.add("plain", v(0.8, 0, 1.5));
    yard.add("plain", v(-1.5, 0, 0));
    yard.wall_at(0.5);
    yard.arena.aim(actor, v(1, 0, 0)).unwrap();
    yard.cast(actor, "slash", None);
    yard.wait(15);
    assert_eq!(victims(&mut yard), [open]);
}

#[test]
fn reach_makes_a_thrust() {
    let (mut yard, actor) = fencer();
    yard.add("plain", v(0, 0, 2.6));
    yard.arena.play(actor, "thrust").unwrap();
    yard.wait(1);
    assert!(touched(&yard, actor).is_empty());
    yard.wait(1);
    assert_eq!(touched(&yard, actor).len(), 1);
}

#[test]
fn a_chop_comes_down_on_the_head() {
    for centimetres in 110..180 {
        let (mut yard, actor) = fencer();
        yard.add("plain", v(0, 0, f64::from(centimetres) / 100.0));
        yard.arena.play(actor, "chop").unwrap();
        yard.wait(1);
        assert_eq!(
            touched(&yard, actor)[0].region,
            RULES.id("core:region.head").ok(),
            "{centimetres}"
        );
    }
}

#[test]
fn a_blade_sweeps_the_ground_that_its_body_covered() {
    let (mut yard, actor) = fencer();
    yard.add("plain", v(2.5, 0, 1.5));
    yard.arena.play(actor, "thrust").unwrap();
    yard.arena.walk(actor, v(100, 0, 0)).unwrap();
    yard.wait(1);
    assert_eq!(touched(&yard, actor).len(), 1);
}
