//! The footwork of actors with tactics.

use scathe_arena::Arena;
use scathe_core::{Hit, World};

use crate::yard::{cast, load, pack, passes};

/// The fighter `f`, with `fields`, and its enemy `e` at the origin.
fn facing_off(fields: &str, script: &str) {
    let actors = format!(
        r#"(name: "e", archetype: "t:plain"), (name: "f", archetype: "t:fighter", {fields})"#
    );
    passes(&cast(&actors, script));
}

#[test]
fn a_fighter_closes_in_at_its_speed_and_stops_in_range() {
    facing_off(
        "at: (0, 0, 10), speed: 2, range: (max: 3)",
        r#"Wait("1s"), ExpectAt("f", (0, 0, 8)), Expect("q.facing('f', 'e', 1)"),
        Wait("5s"), ExpectAt("f", (0, 0, 3.7), 0.15),"#,
    );
}

#[test]
fn a_fighter_backs_off_from_an_enemy_that_is_too_near() {
    facing_off("at: (0, 0, 2), range: (min: 5)", r#"Wait("3s"), ExpectAt("f", (0, 0, 5.7), 0.15)"#);
}

#[test]
fn a_fighter_steps_out_of_an_enemys_telegraph_unless_it_is_too_slow() {
    let script = |hits| {
        format!(
            r#"Activate("e", "t:slam"), Wait("2s"), ExpectCount(Hit, {hits}), ExpectCount(Dodged, 1)"#
        )
    };
    facing_off("at: (0, 0, 3)", &script(0));
    facing_off("at: (0, 0, 3), speed: 0.5", &script(1));
}

#[test]
fn a_fighter_dodges_to_the_side_that_has_no_wall() {
    for (wall, x) in [("(0.5, 0, 0), (1, 3, 9)", -1.7), ("(-1, 0, 0), (-0.5, 3, 9)", 1.7)] {
        let script = format!(
            r#"AddWall({wall}), Activate("e", "t:slam"), Wait(19), ExpectAt("f", ({x}, 0, 3), 0.3)"#
        );
        facing_off("at: (0, 0, 3), range: (max: 9)", &script);
    }
}

#[test]
fn a_fighter_stands_while_it_is_passive_steered_or_without_enemies() {
    for step in [r#"GrantTag("f", "core:state.passive")"#, r#"Aim("f", "e")"#, r#"Kill("e")"#] {
        facing_off(
            "at: (0, 0, 10)",
            &format!(r#"Wait(5), {step}, Wait(20), ExpectAt("f", (0, 0, 9))"#),
        );
    }
}

#[test]
fn a_directed_stage_goes_as_the_scenario_does() {
    let actors = r#"(name: "e", archetype: "t:plain"),
        (name: "f", archetype: "t:fighter", at: (0, 0, 3), speed: 0.5)"#;
    let scenario = cast(actors, r#"Activate("e", "t:slam"), Wait(40)"#);
    let (mut world, mut arena, mut director) = scenario.stage(None).unwrap();
    let (mut events, mut hits) = (Vec::new(), Vec::new());
    for _ in 0..40 {
        director.steer(&world, &mut arena).unwrap();
        arena.step(&mut world);
        world.take_events(&mut events);
        let (attempts, traces) = (world.take_attempts(), world.take_traces());
        let told = director.narrate(&world, &events, &attempts, traces).into_iter();
        hits.extend(told.filter(|it| it.trace.is_some()).map(|it| it.line));
    }
    let run = scenario.run();
    assert_eq!((world.hash(), arena.hash()), (run.world().hash(), run.arena().hash()));
    assert_eq!(hits, run.log().filter(|line| line.text.contains(" hits ")).collect::<Vec<_>>());
    assert_eq!(hits.len(), 1);
}

#[test]
fn a_directed_fighter_follows_its_formula_of_speed_until_a_reload() {
    let actors = r#"(name: "e", archetype: "t:plain"),
        (name: "f", archetype: "t:fighter", at: (0, 0, 20), speed: "q.stat('f', 'core:health') / 25")"#;
    let scenario = cast(actors, "Wait(1)");
    let fighter = scenario.run().actor("f").unwrap();
    let (mut world, mut arena, mut director) = scenario.stage(None).unwrap();
    let mut speed_after_a_cut = |world: &mut World, arena: &mut Arena| {
        world.hit(Hit::new(fighter, world.rules().id("t:cut").unwrap(), 25.0), arena).unwrap();
        director.steer(world, arena).unwrap();
        arena.step(world);
        arena.velocity(fighter).unwrap().length().round()
    };
    assert_eq!([(); 2].map(|()| speed_after_a_cut(&mut world, &mut arena)), [3.0, 2.0]);

    let edited = load(pack().with("data/tags/more.ron", r#"(id: "t:dry")"#));
    arena.reload(&edited);
    world.reload(&edited, &arena).unwrap();
    assert_eq!(speed_after_a_cut(&mut world, &mut arena), 2.0);
}

#[test]
fn in_a_crowd_a_fighter_faces_the_nearest_enemy_and_passes_over_nearer_friends() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..20 {
        let mut places: Vec<_> = (0..400).map(|at| (at / 20 * 3 - 28, at % 20 * 3 - 29)).collect();
        random.shuffle(&mut places);
        places.truncate(60);
        let is_enemy = |at: usize| at.is_multiple_of(4);
        let actor = |(at, (x, z)): (usize, &(i32, i32))| {
            let faction = if is_enemy(at) { "t:blue" } else { "t:red" };
            format!(
                r#"(name: "n{at}", archetype: "t:plain", faction: "{faction}", at: ({x}, 0, {z})),"#
            )
        };
        let actors: String = places.iter().enumerate().map(actor).collect();
        let enemies = (0..places.len()).filter(|&at| is_enemy(at));
        let nearest = enemies.min_by_key(|&at| places[at].0.pow(2) + places[at].1.pow(2)).unwrap();
        passes(&cast(
            &format!(r#"{actors} (name: "f", archetype: "t:fighter", speed: 0)"#),
            &format!(r#"Wait(2), Expect("q.facing('f', 'n{nearest}', 1)")"#),
        ));
    }
}
