use std::collections::BTreeMap;

use fastrand::Rng;
use scathe_core::*;

use crate::generated::{self, Fight, content, for_each_fight};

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
    for seed in 0..12 {
        let mut fight = Fight::new(seed);
        fight.play_on(300);
        for event in fight.events() {
            let name = format!("{:?}", event.kind);
            *seen.entry(name.split([' ', '(']).next().unwrap().to_owned()).or_insert(0) += 1;
        }
    }
    let expected = "Hit Healed Died Revived EffectApplied EffectChanged EffectShed EffectEnded AbilityEnded \
        MoveTurned Traced ProcFired ZoneTurned Dropped Cue Cut";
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
        let (actor, mut rng) = (fight.actor(), Rng::with_seed(fight.world.hash()));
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
fn a_refused_command_changes_nothing() {
    for_each_fight(10, |mut fight| {
        let mut refusals = 0;
        for _ in 0..250 {
            let (turn, (.., before)) = (fight.next_turn(), fight.news());
            if let Some(Err(refusal)) = fight.play(turn.clone()) {
                assert_eq!(
                    fight.news(),
                    (vec![], vec![], before),
                    "{turn:?} was refused as {refusal:?}"
                );
                refusals += 1;
            }
        }
        assert!(refusals > 10);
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
fn every_grant_has_an_owner_and_ends_with_it() {
    for_each_fight(16, |mut fight| {
        let mut game_tags = BTreeMap::new();
        for _ in 0..200 {
            let turn = fight.next_turn();
            match (fight.play(turn.clone()), turn) {
                (Some(Ok(_)), Some(Command::GrantTag { actor, .. })) => {
                    *game_tags.entry(actor).or_insert(0) += 1
                }
                (Some(Ok(_)), Some(Command::RevokeTag { actor, .. })) => {
                    *game_tags.entry(actor).or_insert(0) -= 1
                }
                _ => {}
            }
            for actor in fight.world.actors() {
                let is_bare =
                    actor.effects().count() + actor.running().count() + actor.equipment().count()
                        == 0;
                let expected =
                    game_tags.get(&actor.id()).unwrap_or(&0) + i32::from(!actor.is_alive());
                assert!(
                    !is_bare || actor.tags().count() as i32 == expected,
                    "{actor:?} has a stray tag"
                );
                for key in content::PLAIN_STATS {
                    let breakdown = actor.breakdown(fight.id(key)).unwrap();
                    for line in breakdown.modifiers.iter().chain(&breakdown.conditional) {
                        assert!(
                            is_still_given(&fight.world, actor, line),
                            "{actor:?} keeps {line:?}"
                        );
                    }
                }
            }
        }
    });
}

fn is_still_given(world: &World, actor: ActorRef<'_>, line: &BreakdownLine) -> bool {
    match line.origin {
        Origin::Archetype(archetype) => actor.archetype() == archetype,
        Origin::Effect(effect) => {
            actor.effects().any(|it| (it.effect, it.status) == (effect, EffectStatus::Active))
        }
        Origin::Item(item, slot) => actor.equipment().any(|worn| worn == (slot, item)),
        Origin::SetBonus(..) => actor.equipment().count() == 2,
        Origin::Passive(ability) => actor.abilities().any(|granted| granted == ability),
        Origin::Pet(_) => world
            .actor(line.source.unwrap())
            .is_ok_and(|pet| pet.is_alive() && pet.owner() == Some(actor.id())),
        _ => false,
    }
}

#[test]
fn whatever_starts_ends_once_and_each_life_has_one_death() {
    for_each_fight(16, |mut fight| {
        let count = |world: &World, actor| {
            world.actor(actor).map_or((0, 0, false), |it| {
                (it.effects().count(), it.running().count(), !it.is_alive())
            })
        };
        let mut counts: BTreeMap<_, _> =
            fight.world.actors().map(|it| (it.id(), count(&fight.world, it.id()))).collect();
        fight.play_on(400);
        for event in fight.events() {
            let mut change = |actor, change: fn(&mut (usize, usize, bool))| {
                change(counts.entry(actor).or_default())
            };
            match event.kind {
                EventKind::EffectApplied { actor, applied, .. }
                    if matches!(applied.how, AppliedAs::New | AppliedAs::Waiting) =>
                {
                    change(actor, |it| it.0 += 1);
                }
                EventKind::EffectEnded { actor, .. } => {
                    change(actor, |it| it.0 = it.0.checked_sub(1).unwrap())
                }
                EventKind::AbilityStarted { actor, .. } => change(actor, |it| it.1 += 1),
                EventKind::AbilityEnded { actor, .. } => {
                    change(actor, |it| it.1 = it.1.checked_sub(1).unwrap())
                }
                EventKind::Died { actor, .. } => {
                    change(actor, |it| assert!(!std::mem::replace(&mut it.2, true)))
                }
                EventKind::Revived { actor, .. } => {
                    change(actor, |it| assert!(std::mem::replace(&mut it.2, false)))
                }
                EventKind::Despawned { actor, .. } => change(actor, |it| it.2 = false),
                _ => {}
            }
        }
        counts.iter().for_each(|(&actor, &counted)| {
            assert_eq!(counted, count(&fight.world, actor), "{actor}")
        });
    });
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
fn no_budget_cuts_a_death_or_an_expiry() {
    for_each_fight(16, |mut fight| {
        for _ in 0..300 {
            fight.play_on(1);
            for actor in fight.world.actors() {
                let health = actor.stat(fight.id("core:health")).unwrap();
                assert_eq!(actor.is_alive(), health > 0.0, "{actor:?} has {health}");
                assert!(
                    actor.is_alive() || actor.running().count() == 0,
                    "{actor:?} acts while dead"
                );
                assert!(
                    actor.effects().all(|effect| effect.left != Some(0)),
                    "{actor:?} has an effect that is overdue"
                );
            }
        }
    });
}

#[test]
fn every_number_stays_finite_and_in_range_and_damage_never_heals() {
    for_each_fight(16, |mut fight| {
        for _ in 0..200 {
            fight.play_on(1);
            for (actor, stat, value) in fight.stats() {
                let range = actor.maximum(stat).map_or(f32::MIN..=f32::MAX, |max| 0.0..=max);
                assert!(
                    range.contains(&value),
                    "{actor:?} has {value} of {:?}",
                    fight.world.rules().key(stat)
                );
            }
            for event in fight.events() {
                assert!(
                    !format!("{event:?}").contains("NaN") && !format!("{event:?}").contains("inf"),
                    "{event:?}"
                );
                if let EventKind::Hit(hit) = event.kind {
                    let amounts = hit.absorbed().iter().map(|it| it.amount).chain([
                        hit.amount,
                        hit.health_lost,
                        hit.overkill,
                    ]);
                    assert!(amounts.into_iter().all(|amount| amount >= 0.0), "{hit:?}");
                }
            }
        }
    });
}

#[test]
fn reading_changes_nothing_and_explains_what_then_happens() {
    for_each_fight(10, |mut fight| {
        fight.world.start_tracing();
        for _ in 0..40 {
            fight.play_on(6);
            let (hit, (.., before)) = (fight.hit(), fight.news());
            for (actor, stat, value) in fight.stats() {
                assert_eq!(
                    actor.breakdown(stat).unwrap().value,
                    actor.maximum(stat).unwrap_or(value),
                    "{actor:?} {stat:?}"
                );
            }
            let preview = fight.world.preview(&hit, &fight.host);
            assert_eq!(fight.news(), (vec![], vec![], before));
            fight.world.take_traces();
            let report = fight.world.hit(hit, &fight.host);
            assert_eq!(report, preview.clone().map(|trace| trace.report));
            assert_eq!(fight.world.take_traces().into_iter().next(), preview.ok());
        }
    });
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
    for _ in 0..600 {
        let Some(command) =
            other.next_turn().filter(|command| format!("{command:?}").contains('#'))
        else {
            continue;
        };
        assert_eq!(
            own.world.run(command.clone(), &own.host),
            Err(Refusal::ForeignId),
            "{command:?}"
        );
    }
    assert_eq!(own.events(), []);
}
