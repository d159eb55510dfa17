use scathe_core::*;

use crate::yard::*;

#[test]
fn formulas_read_the_facts_that_are_set() {
    let mut yard = Yard::new();
    let (actor, wet) = (yard.add("plain", Vec3::ZERO), yard.id("wet"));
    let formula = RULES.formula("q.fact('it', 'yard:wet') ?? -1", &["it"]).unwrap();
    for (value, read) in [(Some(0.5), 0.5), (None, -1.0), (Some(f32::NAN), -1.0)] {
        yard.arena.set_fact(actor, wet, value);
        assert_eq!(yard.world.evaluate(&formula, &[actor], &yard.arena), Ok(read));
    }
}

#[test]
fn a_player_is_in_the_party_that_was_last_set() {
    let (mut arena, player) = (Yard::new().arena, PlayerId(1));
    for party in [Some(4), Some(5), None] {
        arena.set_party(player, party);
        assert_eq!((arena.party(player), arena.party(PlayerId(2))), (party, None));
    }
}

#[test]
fn a_permit_is_given_unless_that_very_one_is_denied() {
    let mut yard = Yard::new();
    let [a, b] = [(); 2].map(|()| yard.add("plain", Vec3::ZERO));
    let [ab, ba] = [(a, b), (b, a)].map(|(actor, other)| Permit::Protection { actor, other });
    for allowed in [false, false, true] {
        yard.arena.set_permit(ab, allowed);
        assert_eq!((yard.arena.permits(ab), yard.arena.permits(ba)), (allowed, true));
    }
}

#[test]
fn nothing_is_kept_of_a_despawned_actor() {
    let mut yard = Yard::new();
    let (actor, wet) = (yard.add("plain", Vec3::ZERO), yard.id("wet"));
    yard.arena.set_fact(actor, wet, Some(1.0));
    yard.arena.set_permit(Permit::Place { actor }, false);
    yard.run(Command::Despawn { actor });
    assert_eq!((yard.arena.pose(actor, 0), yard.arena.fact(actor, wet)), (None, None));
    assert!(yard.arena.permits(Permit::Place { actor }));
}

#[test]
fn requests_are_kept_only_once_the_game_asks() {
    let (mut yard, mut requests) = (Yard::new(), Vec::new());
    let actor = yard.add("plain", Vec3::ZERO);
    yard.cast(actor, "ring", None);
    yard.arena.keep_requests();
    yard.cast(actor, "dash", None);
    yard.cast(actor, "ring", None);
    yard.arena.take_requests(&mut requests);
    let kinds: Vec<_> = requests.iter().map(|request| &request.kind).collect();
    assert!(
        matches!(kinds[..], [RequestKind::Dash { .. }, RequestKind::Custom { .. }]),
        "{kinds:?}"
    );
    yard.arena.take_requests(&mut requests);
    assert!(requests.is_empty());
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let (mut yard, mut events, mut found) = (Yard::new(), Vec::new(), Vec::with_capacity(256));
    let crowd: Vec<_> = (0..10).map(|x| yard.add("fencer", v(x, 0, 0))).collect();
    let (press, _) = (yard.wall_at(-8.0), yard.wall_at(9.0));
    let slash = yard.id("slash");
    let mut round = |yard: &mut Yard| {
        for way in [1.0, -1.0] {
            yard.arena.move_wall(press, v(0, 0, 9.0 * way));
            for &actor in &crowd {
                yard.arena.walk(actor, v(0, 0, 12.0 * way)).unwrap();
                yard.run(Activation::new(actor, slash));
            }
            for _ in 0..25 {
                yard.wait(1);
                yard.world.take_events(&mut events);
                found.clear();
                yard.arena.trace(&Ray::new(v(0, 1, 0), v(1, 0, 0), 50.0, 0.1), 3, &mut found);
            }
        }
    };
    // The world's own logs and timers take this long to reach their full size.
    (0..20).for_each(|_| round(&mut yard));
    assert_eq!(allocation_counter::measure(|| round(&mut yard)).count_total, 0);
}
