use scathe_arena::Arena;
use scathe_core::*;

use crate::yard::*;

#[test]
fn a_save_outlives_changes_to_the_content() {
    let mut yard = Yard::new();
    let (actor, wet) = (yard.add("fencer", Vec3::ZERO), yard.id("wet"));
    yard.arena.set_fact(actor, wet, Some(2.0));
    yard.arena.play(actor, "slash").unwrap();
    yard.wait(4);

    let patch = r#"(id: "yard:fencer", radius: 0.4, plays: {"chop": Unset, "a": (length: 1)})"#;
    let more = addition("data/rigs/a.update.ron", patch)
        .with("data/archetypes/a.ron", r#"(id: "more:a")"#)
        .with("data/facts/a.ron", r#"(id: "more:a")"#);
    let yard = yard.reloaded(&rules_with([more]).unwrap());
    assert_eq!(yard.arena.radius(actor), Some(0.4));
    assert_eq!(yard.arena.fact(actor, yard.id("wet")), Some(2.0));
    assert!(yard.arena.window_open(actor, "swing"));
}

#[test]
fn a_save_that_cannot_be_loaded_says_why() {
    let mut yard = Yard::new();
    yard.add("ogre", Vec3::ZERO);
    let save = yard.arena.save();
    let changed = |at: usize| {
        let mut bytes = save.clone();
        bytes[at] ^= 2;
        Arena::load(&RULES, &bytes).unwrap_err()
    };
    assert_eq!(Arena::load(&RULES, &yard.world.save()).unwrap_err(), LoadError::NotASave);
    assert_eq!(changed(7), LoadError::TooNew(3));
    (9..save.len()).for_each(|at| assert_eq!(changed(at), LoadError::Damaged));
    (0..save.len()).for_each(|length| assert!(Arena::load(&RULES, &save[..length]).is_err()));
    let lacking = Arena::load(&Rules::from_packs([]).unwrap(), &save);
    assert_eq!(
        lacking.unwrap_err(),
        LoadError::Missing(vec![Missing::new("archetype", "yard:ogre")])
    );
}

#[test]
fn ids_from_other_rules_do_not_spoil_a_save() {
    let mut yard = Yard::new();
    let actor = yard.add("plain", Vec3::ZERO);
    let more = addition("data/facts/a.ron", r#"(id: "more:a")"#)
        .with("data/procs/a.ron", r#"(id: "more:a", on: Kill, actions: [Kill])"#);
    let (other, before) = (rules_with([more]).unwrap(), yard.arena.save());
    yard.arena.set_fact(actor, other.id("more:a").unwrap(), Some(1.0));
    yard.arena.set_permit(Permit::Guard { actor, proc: other.id("more:a").unwrap() }, false);
    assert_eq!(yard.arena.save(), before);
}

#[test]
fn every_change_moves_the_hash() {
    let mut yard = Yard::new();
    let (actor, wall, wet) = (yard.add("fencer", Vec3::ZERO), yard.wall_at(5.0), yard.id("wet"));
    let changes: [&dyn Fn(&mut Arena); 9] = [
        &|arena| arena.walk(actor, Vec3::FORWARD).unwrap(),
        &|arena| arena.aim(actor, Vec3::UP).unwrap(),
        &|arena| arena.teleport(actor, Vec3::UP).unwrap(),
        &|arena| arena.play(actor, "slash").unwrap(),
        &|arena| arena.move_wall(wall, Vec3::UP),
        &|arena| arena.remove_wall(wall),
        &|arena| arena.set_fact(actor, wet, Some(1.0)),
        &|arena| arena.set_party(PlayerId(1), Some(1)),
        &|arena| arena.set_permit(Permit::Place { actor }, false),
    ];
    for (index, change) in changes.iter().enumerate() {
        let mut changed = yard.arena.clone();
        change(&mut changed);
        assert_ne!(changed.hash(), yard.arena.hash(), "change {index}");
    }
}

#[test]
fn a_reload_keeps_all_that_the_new_rules_still_name() {
    let more = addition("data/archetypes/a.ron", r#"(id: "more:a")"#)
        .with("data/facts/a.ron", r#"(id: "more:a")"#);
    let rules = rules_with([more]).unwrap();
    let mut yard = Yard::on(&rules);
    let (fencer, wet) = (yard.add("fencer", v(1, 0, 0)), yard.id("wet"));
    let other = yard.world.spawn(rules.id("more:a").unwrap(), &()).unwrap();
    yard.arena.add_body(&yard.world, other, Vec3::ZERO, Vec3::FORWARD).unwrap();
    yard.arena.set_fact(fencer, wet, Some(2.0));
    yard.arena.set_fact(fencer, rules.id("more:a").unwrap(), Some(3.0));
    yard.arena.keep_requests();
    yard.cast(fencer, "slash", None);

    let missing = yard.arena.reload(&RULES);
    assert_eq!(missing, [Missing::new("archetype", "more:a"), Missing::new("fact", "more:a")]);
    assert_eq!(yard.arena.pose(other, 0), None);
    assert_eq!(yard.arena.pose(fencer, 0).unwrap().position, v(1, 0, 0));
    assert_eq!(yard.arena.fact(fencer, RULES.id("yard:wet").unwrap()), Some(2.0));
    let mut requests = Vec::new();
    yard.arena.take_requests(&mut requests);
    let is_own = |it: &Request| matches!(it.kind, RequestKind::Play { play, .. } if RULES.get(play).is_some());
    assert!(requests.iter().any(is_own), "{requests:?}");
}

#[test]
fn a_snapshot_goes_back_to_its_state_and_rules_and_allocates_nothing() {
    let mut yard = Yard::new();
    let (actor, wet) = (yard.add("fencer", Vec3::ZERO), yard.id("wet"));
    yard.wall_at(5.0);
    yard.arena.set_fact(actor, wet, Some(2.0));
    yard.arena.walk(actor, Vec3::FORWARD).unwrap();
    yard.wait(40);
    yard.arena.keep_requests();
    yard.cast(actor, "slash", None);
    let (mut snapshot, hash) = (yard.arena.snapshot(), yard.arena.hash());
    let counted = allocation_counter::measure(|| {
        yard.arena.snapshot_into(&mut snapshot);
        yard.arena.restore(&snapshot);
    });
    assert_eq!(counted.count_total, 0);
    let mut requests = Vec::new();
    yard.arena.take_requests(&mut requests);
    assert_eq!(requests, []);

    yard.wait(3);
    yard.arena.reload(&Rules::from_packs([]).unwrap());
    yard.arena.restore(&snapshot);
    assert_eq!((yard.arena.hash(), yard.arena.fact(actor, wet)), (hash, Some(2.0)));
    assert!(Arena::load(&RULES, &yard.arena.save()).is_ok());
}

#[test]
fn a_save_with_a_place_outside_the_arena_is_refused_though_its_checksum_fits() {
    let mut yard = Yard::new();
    yard.add("plain", v(12.5, 0, 0));
    yard.arena.add_wall(v(20.5, 0, 0), v(21, 3, 5)).unwrap();
    let save = yard.arena.save();
    let moved = |from: f32, to: f32| {
        let (head, mut body) = (&save[..9], save[17..].to_vec());
        let at = body.windows(4).position(|it| it == from.to_le_bytes()).unwrap();
        body.splice(at..at + 4, to.to_le_bytes());
        let checksum = xxhash_rust::xxh3::xxh3_64(&body).to_le_bytes();
        Arena::load(&RULES, &[head, &checksum, &body].concat()).err()
    };
    for from in [12.5, 20.5] {
        assert_eq!(moved(from, -3.0), None);
        for to in [f32::NAN, f32::NEG_INFINITY, -1e19] {
            assert_eq!(moved(from, to), Some(LoadError::Damaged), "{from} to {to}");
        }
    }
}
