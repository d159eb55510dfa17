//! Mirrors are true, and change only when what they show does.

use bevy::prelude::*;
use bevy_scathe::prelude::*;
use bevy_scathe::scathe::{self, Figure, ItemStack, Pack, ZonePhase};

use crate::game::{Game, ahead, assert_near, plugin};

#[derive(Resource, Default)]
struct Changes(Vec<&'static str>);

fn note<M: Component>(changed: Query<(), Changed<M>>, mut changes: ResMut<Changes>) {
    changes.0.extend(changed.iter().filter_map(|()| std::any::type_name::<M>().rsplit(':').next()));
}

#[test]
fn a_mirror_is_changed_only_by_what_it_shows() {
    let mut game = Game::new();
    let notes =
        (note::<Health>, note::<Stats>, note::<Tags>, note::<Effects>, note::<Cooldowns>).chain();
    game.app.init_resource::<Changes>().add_systems(Last, notes);
    let mirrors = <(Health, Tags, Effects, Cooldowns)>::default();
    let hero = game.spawn("t:hero", (mirrors, Stats::of(["core:armour"]), ahead(0.0)));
    let mut changes_from = |frames, act: fn(&mut Combat, Entity)| {
        game.world().resource_mut::<Changes>().0.clear();
        game.combat(|combat| act(combat, hero));
        game.frames(frames);
        game.world().resource::<Changes>().0.join(" ")
    };

    assert_eq!(changes_from(5, |_, _| ()), "");
    assert_eq!(changes_from(5, |it, hero| drop(it.hit(None, hero, "t:cut", 1.0))), "Health");
    assert_eq!(
        changes_from(5, |it, hero| drop(it.apply_effect(None, hero, "t:armoured"))),
        "Stats"
    );
    assert_eq!(
        changes_from(19, |it, hero| drop(it.apply_effect(None, hero, "t:held"))),
        "Tags Effects"
    );
    assert_eq!(changes_from(1, |_, _| ()), "Tags Effects");
    assert_eq!(changes_from(19, |it, hero| drop(it.activate(hero, "t:hop", None))), "Cooldowns");
    assert_eq!(changes_from(1, |_, _| ()), "Cooldowns");
}

#[test]
fn a_mirror_that_is_added_later_is_filled_in_that_frame_even_while_paused() {
    let mut game = Game::new();
    let dummy = game.spawn("t:dummy", ());
    game.combat(|combat| combat.hit(None, dummy, "t:cut", 25.0).unwrap());
    game.world().resource_mut::<bevy_time::Time<bevy_time::Virtual>>().pause();
    game.frames(2);
    let stats = Stats::of(["core:health", "core:weight", "t:nonsense"]);
    game.world().entity_mut(dummy).insert((Health::default(), stats));
    game.frames(1);

    let (health, stats) = (game.get::<Health>(dummy), game.get::<Stats>(dummy));
    assert_eq!((health.current(), health.fraction(), health.is_alive()), (75.0, 0.75, true));
    assert_eq!((stats.fraction("core:health"), stats.get("core:weight")), (Some(0.75), Some(1.0)));
    assert_eq!((stats.maximum("core:weight"), stats.get("t:nonsense")), (None, None));
}

type Shown = (Health, Tags, Effects, Cooldowns, Telegraphs);

#[test]
fn an_observer_of_a_death_that_leaves_no_corpse_finds_the_mirrors_empty() {
    let pack = Pack::new("u")
        .with("pack.ron", r#"(id: "u", version: "0.1.0", format: 1, dependencies: ["t"])"#)
        .with(
            "data/archetypes/a.ron",
            r#"(id: "u:wisp", extends: "t:hero", death: (corpse_lasts: 0))"#,
        );
    let mut game = Game::with(plugin().with_pack(pack));
    let wisp = game.spawn("u:wisp", (Shown::default(), Stats::of(["core:health"]), ahead(0.0)));
    game.combat(|combat| {
        combat.apply_effect(None, wisp, "t:held").unwrap();
        combat.activate(wisp, "t:warn", None).unwrap();
    });
    game.frames(1);
    assert!(game.get::<Health>(wisp).is_alive() && game.get::<Tags>(wisp).has("t:state"));

    #[derive(Resource)]
    struct Seen(Shown, Option<f32>);
    type Read<'a> = (&'a Health, &'a Tags, &'a Effects, &'a Cooldowns, &'a Telegraphs, &'a Stats);
    game.app.add_observer(|died: On<ActorDied>, mirrors: Query<Read>, mut commands: Commands| {
        let (health, tags, effects, cooldowns, telegraphs, stats) =
            mirrors.get(died.entity).unwrap();
        let shown = (*health, tags.clone(), effects.clone(), cooldowns.clone(), telegraphs.clone());
        commands.insert_resource(Seen(shown, stats.get("core:health")));
    });
    game.combat(|combat| combat.hit(None, wisp, "t:cut", 500.0).unwrap());
    game.frames(1);
    assert!(!game.exists(wisp));
    let Seen(shown, health) = game.world().resource();
    assert_eq!((shown, *health), (&Shown::default(), None));
}

#[test]
fn the_mirrors_of_an_entity_that_stops_being_an_actor_are_emptied() {
    let mut game = Game::new();
    let dummy = game.spawn("t:dummy", Health::default());
    assert!(game.get::<Health>(dummy).is_alive());
    game.world().entity_mut(dummy).remove::<Actor>();
    game.frames(1);
    assert_eq!(*game.get::<Health>(dummy), Health::default());
}

#[test]
fn a_tag_counts_as_those_above_it_and_is_listed_once() {
    let mut game = Game::new();
    let dummy = game.spawn("t:dummy", Tags::default());
    for _ in 0..2 {
        game.combat(|combat| combat.apply_effect(None, dummy, "t:held").unwrap());
    }
    game.frames(1);
    for tag in ["t:state", "t:state.held", "t:state.held.fast", "t:state.he"] {
        let truth = game.combat(|combat| combat.has_tag(dummy, tag).unwrap());
        assert_eq!(game.get::<Tags>(dummy).has(tag), truth, "{tag}");
    }
    assert_eq!(Vec::from_iter(game.get::<Tags>(dummy).iter()), ["t:state.held.fast"]);
}

#[test]
fn the_clock_reads_the_timers_of_effects_cooldowns_and_telegraphs() {
    let mut game = Game::new();
    let hero = game.spawn("t:hero", (<(Effects, Cooldowns, Telegraphs)>::default(), ahead(2.0)));
    game.combat(|combat| {
        combat.apply_effect(None, hero, "t:held").unwrap();
        combat.activate(hero, "t:hop", None).unwrap();
        combat.activate(hero, "t:warn", None).unwrap();
    });
    game.frames(5);

    let (_, telegraph) = game.get::<Telegraphs>(hero).iter().next().unwrap();
    assert_eq!(telegraph.footprint.figure, Figure::Rect { width: 1.0, length: 4.0 });
    assert_near(telegraph.footprint.transform * (Vec3::NEG_Z * 4.0), ahead(6.0).translation);
    let effect = game.get::<Effects>(hero).get("t:held").unwrap().countdown.unwrap();
    let cooldown = game.get::<Cooldowns>(hero).get("t:hop").unwrap().blocked.unwrap();
    let clock = game.app.world().resource::<CombatClock>();
    for countdown in [telegraph.countdown, effect, cooldown] {
        assert_eq!((clock.fraction(countdown), clock.seconds_left(countdown)), (0.25, 0.75));
    }
}

#[test]
fn what_counts_on_a_clock_of_turns_has_steps_and_no_countdown() {
    let pack = Pack::new("u")
        .with("pack.ron", r#"(id: "u", version: "0.1.0", format: 1)"#)
        .with("data/clocks/a.ron", r#"(id: "u:turn")"#)
        .with("data/effects/a.ron", r#"(id: "u:spent", clock: "u:turn", duration: For(3), ui: ())"#)
        .with("data/abilities/a.ron", r#"(id: "u:hex", cooldown: "u:spent", root: Wait(1))"#)
        .with("data/archetypes/a.ron", r#"(id: "u:witch", abilities: ["u:hex"])"#);
    let mut game = Game::with(plugin().with_pack(pack));
    let witch = game.spawn("u:witch", <(Effects, Cooldowns)>::default());
    game.combat(|combat| combat.activate(witch, "u:hex", None).unwrap());
    game.frames(5);
    let spent = game.get::<Effects>(witch).get("u:spent").unwrap();
    assert_eq!((spent.countdown, spent.steps_left), (None, Some(3)));
    let hex = game.get::<Cooldowns>(witch).get("u:hex").unwrap();
    assert_eq!((hex.blocked, hex.steps_left), (None, Some(3)));
}

#[test]
fn a_projectile_is_an_entity_that_flies_and_goes_as_it_hits() {
    let mut game = Game::new();
    let (hero, dummy) = (game.spawn("t:hero", ahead(0.0)), game.spawn("t:dummy", ahead(6.0)));
    game.combat(|combat| combat.activate(hero, "t:loose", None).unwrap());
    game.frames(2);
    let [arrow] = game.all::<Projectile>()[..] else { panic!("one is loosed") };
    assert_near(game.get::<Projectile>(arrow).velocity(), Vec3::NEG_Z * 20.0);
    let before = game.position(arrow);
    game.frames(1);
    assert_near(game.position(arrow) - before, Vec3::NEG_Z);
    game.frames(5);
    assert_eq!((game.exists(arrow), game.health(dummy)), (false, 85.0));
}

#[test]
fn a_zone_is_an_entity_whose_tell_counts_down() {
    let mut game = Game::new();
    let hero = game.spawn("t:hero", ahead(0.0));
    game.combat(|combat| combat.activate(hero, "t:mark", Vec3::X * 5.0).unwrap());
    game.frames(10);
    let [mark] = game.all::<Zone>()[..] else { panic!("one is placed") };
    let zone = game.get::<Zone>(mark);
    assert_eq!((zone.key(), zone.phase()), ("t:mark", ZonePhase::Tell));
    assert_near(zone.footprint().transform.translation, Vec3::X * 5.0);
    let clock = game.app.world().resource::<CombatClock>();
    assert_eq!(clock.fraction(zone.countdown().unwrap()), 0.5);
}

#[test]
fn a_drop_is_an_entity_until_it_is_picked_up() {
    let pack = Pack::new("u")
        .with("pack.ron", r#"(id: "u", version: "0.1.0", format: 1)"#)
        .with("data/items/a.ron", r#"(id: "u:coin")"#);
    let mut game = Game::with(plugin().with_pack(pack));
    let hero = game.spawn("t:hero", ());
    game.combat(|combat| {
        let stack = ItemStack::new(combat.id("u:coin").unwrap(), 3);
        combat
            .run(scathe::Command::DropStack { stack, at: [1.0, 0.0, 2.0].into(), ticks: None })
            .unwrap();
    });
    game.frames(1);
    let [coins] = game.all::<Loot>()[..] else { panic!("one is dropped") };
    assert_eq!((game.get::<Loot>(coins).item(), game.get::<Loot>(coins).count()), ("u:coin", 3));
    assert_near(game.position(coins), Vec3::new(1.0, 0.0, 2.0));
    assert_eq!(game.combat(|combat| combat.pick_up(hero, coins).unwrap().count()), 3);
    game.frames(1);
    assert!(!game.exists(coins));
}
