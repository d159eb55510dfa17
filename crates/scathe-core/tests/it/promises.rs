use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use scathe_core::*;

use crate::generated::{self, Fight, for_each_fight};

#[test]
fn the_same_rules_seed_and_commands_give_the_same_fight() {
    for seed in 0..12 {
        let (mut first, mut second) = (Fight::new(seed), Fight::new(seed));
        first.play_on(300);
        second.play_on(300);
        assert_eq!(first.news(), second.news(), "seed {seed}");
    }
}

#[test]
fn generated_fights_reach_most_of_the_rules() {
    let mut seen = BTreeMap::new();
    let mut tables = BTreeSet::new();
    for seed in 0..24 {
        let mut fight = Fight::new(seed);
        for _ in 0..50 {
            fight.play_on(8);
            tables.extend(fight.world.digests().into_iter().map(|(name, _)| name.to_owned()));
        }
        for event in fight.events() {
            let name = format!("{:?}", event.kind);
            *seen.entry(name.split([' ', '(']).next().unwrap().to_owned()).or_insert(0) += 1;
        }
    }
    let filled = "payloads projectiles scores stack_data bindings inputs presses buffered coatings spared shown departures auras";
    for table in filled.split_whitespace() {
        assert!(tables.contains(table), "no {table} in {tables:?}");
    }
    let expected = "Hit Healed Died Revived EffectApplied EffectChanged EffectShed EffectEnded AbilityEnded \
        MoveTurned Traced ProcFired ZoneTurned Dropped Cue Cut Raised ClockAdvanced FieldChanged ItemUsed ItemResourceChanged ItemBroke \
        PickedUp Opened";
    for kind in expected.split_whitespace() {
        assert!(seen.contains_key(kind), "no {kind} in {seen:?}");
    }
}

#[test]
fn unrelated_content_and_spawns_move_no_draw() {
    let crits = |has_extras: bool| {
        let mut pack = Pack::new("p")
            .with("pack.ron", r#"(id: "p", version: "1.0.0", format: 1)"#)
            .with("data/damage_types/a.ron", r#"(id: "p:cut")"#)
            .with("data/archetypes/a.ron", r#"(id: "p:man", stats: {"core:crit_chance": 0.5})"#);
        if has_extras {
            pack = pack.with("data/archetypes/b.ron", r#"(id: "p:ant", extends: "p:man")"#);
        }
        let rules = Rules::from_packs([pack]).unwrap();
        let (mut world, cut) = (World::new(&rules, 3), rules.id("p:cut").unwrap());
        let ant = rules.id("p:ant").ok().map(|ant| world.spawn(ant, &()).unwrap());
        let man = world.spawn(rules.id("p:man").unwrap(), &()).unwrap();
        let mut hit = |by| world.hit(Hit::new(man, cut, 0.0).by(by), &()).unwrap().critical;
        (0..64).map(|_| ant.map(&mut hit)).count();
        (0..64).map(|_| hit(man)).collect::<Vec<_>>()
    };
    assert_eq!(crits(false), crits(true));
    assert!(
        crits(false).contains(&true) && crits(false).contains(&false),
        "like hits in one tick draw differently"
    );
}

#[test]
fn a_stat_has_the_same_bits_in_any_order_and_once_its_modifiers_are_gone() {
    for_each_fight(16, |mut fight| {
        let (actor, mut rng) = (fight.host.0[0], Rng::with_seed(fight.world.hash()));
        let (might, wits, power) = (fight.id("g:might"), fight.id("g:wits"), fight.id("g:power"));
        let bits = |world: &World| {
            [might, wits, power].map(|it| world.actor(actor).unwrap().stat(it).unwrap().to_bits())
        };
        let ops = [ModOp::Flat, ModOp::Increased, ModOp::More, ModOp::Final];
        let mut modifiers: Vec<_> = (0..12)
            .map(|_| {
                (rng.choice([might, wits]).unwrap(), rng.choice(ops).unwrap(), rng.f32() - 0.3)
            })
            .collect();
        let (bare, mut modified) = (bits(&fight.world), None);
        for _ in 0..4 {
            rng.shuffle(&mut modifiers);
            let add = |&(stat, op, value): &_| {
                fight.world.add_modifier(actor, stat, op, value, &()).unwrap()
            };
            let mut grants: Vec<_> = modifiers.iter().map(add).collect();
            assert_eq!(bits(&fight.world), *modified.get_or_insert(bits(&fight.world)));
            rng.shuffle(&mut grants);
            grants.into_iter().for_each(|grant| fight.world.revoke(actor, grant, &()).unwrap());
            assert_eq!(bits(&fight.world), bare);
        }
        assert_ne!(modified, Some(bare));
    });
}

#[test]
fn a_swap_of_equipment_settles_once() {
    let pack = Pack::new("p")
        .with("pack.ron", r#"(id: "p", version: "1.0.0", format: 1)"#)
        .with("data/equipment_slots/a.ron", r#"(id: "p:neck")"#)
        .with("data/items/a.ron", r#"(id: "p:charm", grants: (stat_modifiers: [(stat: "core:max_health", op: Flat, value: 200)]))"#)
        .with("data/archetypes/a.ron", r#"(id: "p:man", stats: {"core:max_health": 1000}, loadout: {"p:neck": "p:charm"})"#);
    let rules = Rules::from_packs([pack]).unwrap();
    let mut world = World::new(&rules, 0);
    let man = world.spawn(rules.id("p:man").unwrap(), &()).unwrap();
    world
        .equip(man, rules.id("p:neck").unwrap(), rules.id::<ItemDef>("p:charm").unwrap(), &())
        .unwrap();
    assert_eq!(world.actor(man).unwrap().stat(rules.id("core:health").unwrap()), Ok(1200.0));
}

#[test]
fn an_effect_that_pauses_itself_is_cut_and_reported() {
    let effect = r#"(id: "p:fickle", duration: For(3), granted_tags: ["p:on"], ongoing: "!q.has_tag('this', 'p:on')")"#;
    let pack = Pack::new("p")
        .with("pack.ron", r#"(id: "p", version: "1.0.0", format: 1)"#)
        .with("data/tags/a.ron", r#"(id: "p:on")"#)
        .with("data/effects/a.ron", effect);
    let rules = Rules::from_packs([pack]).unwrap();
    let (mut world, mut events) = (World::new(&rules, 0), Vec::new());
    let prop = world.spawn(rules.id("core:prop").unwrap(), &()).unwrap();
    world.apply(Application::new(prop, rules.id("p:fickle").unwrap()), &()).unwrap();
    world.take_events(&mut events);
    assert_eq!(events.iter().filter(|event| event.kind == EventKind::Cut).count(), 1);
    (0..3).for_each(|_| world.step(&()));
    assert_eq!(world.actor(prop).unwrap().tags().count(), 0);
}

#[test]
fn tracing_changes_no_result() {
    for_each_fight(10, |mut plain| {
        plain.news();
        let mut traced = plain.clone();
        traced.world.start_tracing();
        plain.play_on(300);
        traced.play_on(300);
        assert_eq!(plain.news(), traced.news());
    });
}

#[test]
fn ids_from_other_rules_are_refused() {
    let (mut own, mut other) = (Fight::new(1), Fight::new(2));
    assert_ne!(own.world.rules().hash(), generated::rules(2).hash());
    own.news();
    let mut foreign = 0;
    for _ in 0..600 {
        let Some(command) =
            other.next_turn().filter(|command| format!("{command:?}").contains('#'))
        else {
            continue;
        };
        // The storm's actors may be stale too, which is found first.
        match own.world.run(command.clone(), &own.host) {
            Err(Refusal::ForeignId) => foreign += 1,
            result => assert_eq!(result, Err(Refusal::UnknownActor), "{command:?}"),
        }
    }
    assert!(foreign > 200, "{foreign}");
    assert_eq!(own.events(), []);
}
