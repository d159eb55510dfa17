//! What always holds, tried on seeded runs of the example village under a stream of wild commands.

use std::collections::BTreeSet;

use scathe_aftermath::*;
use scathe_core::data::{Id, Record};
use scathe_core::{Extensions, Hit, LoadError, Missing, Pack, Rules, World};

use crate::town::*;

fn thornby(rules: &Rules, seed: u64) -> Aftermath {
    let mut it = Aftermath::new(rules, seed);
    it.run(Command::Found(rules.id("village:thornby").unwrap())).unwrap();
    it
}

fn events(it: &mut Aftermath) -> Vec<Event> {
    let mut events = Vec::new();
    it.take_events(&mut events);
    events
}

fn any<T: Record>(rules: &Rules, rng: &mut fastrand::Rng) -> Id<T> {
    rng.choice(rules.declared().map(|(id, _)| id).collect::<Vec<_>>()).unwrap()
}

/// Any command, sensible or not.
fn wild_command(it: &Aftermath, rng: &mut fastrand::Rng) -> Command {
    let rules = it.rules();
    let [who, other] =
        [(); 2].map(|()| it.people().nth(rng.usize(..it.people().len())).unwrap().id());
    let place = it.places().nth(rng.usize(..3)).unwrap().id();
    let number = rng.choice([0.0, 0.1, 0.3, 0.6, 1.0, -0.5, 7.0, f32::NAN]).unwrap();
    let (item, food) = (any(rules, rng), rules.id("village:stew").unwrap());
    let with = rules.id("village:nightshade").unwrap();
    let mut harm = Deed::harm(number, item);
    if let Deed::Harm { via, .. } = &mut harm {
        *via = Via::Stealth;
    }
    let mut poison = Deed::poison(with, rng.bool().then_some(food), rng.u16(..5));
    if let Deed::Poison { anybody, carried, .. } = &mut poison {
        (*anybody, *carried) = (rng.bool(), rng.bool());
    }
    let deeds = [
        harm,
        poison,
        Deed::afflict(any(rules, rng), number),
        Deed::buy(food, rng.u16(..4)),
        Deed::Set(any(rules, rng)),
        Deed::Eat(food),
        Deed::Fight,
        Deed::Quarrel,
        Deed::Talk,
        Deed::Tend,
        Deed::Disarm,
        Deed::Report,
    ];
    match rng.u8(..24) {
        0..4 => Command::Advance(rng.u32(..600)),
        4..8 => Command::Move { who, to: (rng.u8(..9) > 0).then_some(place) },
        8 | 9 => Act::new(who, number)
            .by(other)
            .of_kind(any(rules, rng))
            .of_kind(rules.id("core:damage.cut").unwrap())
            .into(),
        10 => Command::SetDial {
            of: None,
            dial: rng.choice([Dial::Lethality, Dial::Violence, Dial::Healing]).unwrap(),
            value: number,
        },
        11 => Command::SetGoods { who, item, count: rng.u16(..3) },
        12 => Command::AddGrudge { who, against: other, amount: number },
        13 => Command::SetLiking { who, other, liking: number },
        14 => Command::Cure { who, course: None },
        15 => Command::AddPerson(
            NewPerson::new(format!("Player {}", rng.u8(..2))).living_at(place).as_player(),
        ),
        16 if let Some((trap, _)) = it.hazards().last() => Command::Spring { trap, victim: who },
        _ => Doing::new(who, rng.choice(deeds).unwrap()).to(rng.bool().then_some(other)).into(),
    }
}

#[test]
fn loading_a_save_at_any_point_equals_never_having_stopped_and_a_refusal_changes_nothing() {
    let (rules, mut totals) = (load([village_pack()]).unwrap(), Vec::new());
    for seed in 0..12 {
        let (mut steady, mut rng) = (thornby(&rules, seed), fastrand::Rng::with_seed(seed));
        let mut stopping = steady.clone();
        for _ in 0..300 {
            let (command, before) = (wild_command(&steady, &mut rng), steady.hash());
            let outcome = steady.run(command.clone());
            assert_eq!(stopping.run(command.clone()), outcome, "{command:?} on seed {seed}");
            let happened = events(&mut steady);
            assert_eq!(events(&mut stopping), happened);
            assert!(
                outcome.is_ok() || (steady.hash() == before && happened.is_empty()),
                "{command:?}"
            );
            assert!(steady.people().all(|it| it.hurt().is_finite() && it.heat().is_finite()));
            if rng.u8(..10) == 0 {
                stopping = Aftermath::load(&rules, &stopping.save()).unwrap();
                assert_eq!(stopping.hash(), steady.hash());
            }
        }
        totals.extend(steady.totals().iter().filter(|&(_, count)| count > 0).map(|(name, _)| name));
    }
    for reached in ["deaths", "fights", "doses", "traps_sprung", "wrong_suspicions", "reports"] {
        assert!(totals.contains(&reached), "no seed had any {reached}");
    }
}

#[test]
fn however_time_is_cut_up_a_village_runs_the_same() {
    let rules = load([village_pack()]).unwrap();
    let play = |seed, step: &mut dyn FnMut() -> u32| {
        let mut it = thornby(&rules, seed);
        it.run(Command::SetDial { of: None, dial: Dial::Violence, value: 20.0 }).unwrap();
        while it.now().0 < 40 * DAY {
            it.advance(step().min(40 * DAY - it.now().0)).unwrap();
        }
        (events(&mut it), it.hash())
    };
    let mut rng = fastrand::Rng::with_seed(1);
    assert!(play(1, &mut || u32::MAX) == play(1, &mut || rng.u32(..9)));
    assert!(play(1, &mut || u32::MAX).0 != play(2, &mut || u32::MAX).0);
}

#[test]
fn somebody_unrelated_moves_no_draw() {
    let rules = rules(&[]);
    let hurts = |has_bystander| {
        let mut town = Town::new(&rules, 5);
        if has_bystander {
            let [other] = town.cast(["Other"]);
            town.go(other, town.lane);
            town.run(Act::new(other, 0.9));
        }
        let [ada, bert] = town.cast(["Ada", "Bert"]);
        town.run(Doing::new(ada, Deed::Fight).to(bert));
        town.wait(30);
        [ada, bert].map(|who| town.of(who).hurt())
    };
    assert_eq!(hurts(false), hurts(true));
}

#[test]
fn state_stops_growing_however_long_a_violent_village_runs() {
    let mut it = thornby(&load([village_pack()]).unwrap(), 1);
    it.run(Command::SetDial { of: None, dial: Dial::Violence, value: 10.0 }).unwrap();
    let sizes = [(); 4].map(|()| {
        it.advance(365 * DAY).unwrap();
        it.save().len()
    });
    assert!(it.totals().get("incidents") > Some(300));
    assert!(sizes.iter().all(|&size| size < 2 * sizes[0]), "{sizes:?}");
}

#[test]
fn with_no_harm_declared_it_changes_no_hash() {
    let duel = || [Pack::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../packs/duel")).unwrap()];
    let hashes = |rules: Rules| {
        let mut world = World::new(&rules, 7);
        let boar = world.spawn(rules.id("duel:boar").unwrap(), &()).unwrap();
        world.hit(Hit::new(boar, rules.id("duel:cut").unwrap(), 9.0), &()).unwrap();
        (rules.hash(), world.hash(), world.save())
    };
    assert_eq!(
        hashes(load(duel()).unwrap()),
        hashes(Rules::from_packs_with(duel(), &Extensions::new()).unwrap())
    );
}

#[test]
fn a_save_follows_its_phases_by_name_and_says_what_is_missing() {
    let mut town = Town::new(&rules(&[]), 1);
    let [ada] = town.cast(["Ada"]);
    town.run(Act::new(ada, 0.5));
    let patched = |phases: &str| {
        let patch = format!(r#"(id: "t:bruised", phases: Replace([{phases}]))"#);
        Aftermath::load(&rules(&[("courses.update", &patch)]), &town.it.save())
    };
    let moved = patched(r#"("numb", 5), ("sore", 5)"#).unwrap();
    assert_eq!(moved.person(ada).unwrap().afflictions().next().unwrap().phase, "sore");
    let missing = vec![Missing::new("phase", "t:bruised#sore")];
    assert_eq!(patched(r#"("numb", 5)"#).err(), Some(LoadError::Missing(missing)));
    assert!(matches!(
        Aftermath::load(&load([]).unwrap(), &town.it.save()),
        Err(LoadError::Missing(_))
    ));
}

/// A save with a change to its body, and a checksum that fits.
fn edited(save: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let (mark_and_version, rest) = save.split_at("AFTERMATH".len() + 2);
    let mut body = rest[8..].to_vec();
    change(&mut body);
    [mark_and_version, &xxhash_rust::xxh3::xxh3_64(&body).to_le_bytes(), &body].concat()
}

#[test]
fn a_save_is_salvaged_without_any_one_record_and_plays_on() {
    let rules = load([village_pack()]).unwrap();
    let mut nouns = BTreeSet::new();
    for seed in 0..3 {
        let (mut it, mut rng) = (thornby(&rules, seed), fastrand::Rng::with_seed(seed));
        (0..400).for_each(|_| _ = it.run(wild_command(&it, &mut rng)));
        let save = it.save();
        let keys =
            rules.fingerprints().flat_map(|(_, key, _)| [key.into(), format!("{key}#means")]);
        for key in keys {
            let gone = key.replace("village:", "removed:");
            let [old, new] = [&key, &gone].map(|key| postcard::to_allocvec(key).unwrap());
            let without = edited(&save, |body| {
                let mut from = 0;
                while let Some(at) = body[from..].windows(old.len()).position(|it| it == old) {
                    from += at + old.len();
                    body[from - old.len()..from].copy_from_slice(&new);
                }
            });
            if without == save {
                continue;
            }
            let (mut rest, missing) = Aftermath::salvage(&rules, &without).unwrap();
            assert!(missing.iter().all(|it| it.key == gone), "{missing:?}");
            nouns.extend(missing.iter().map(|it| it.noun));
            assert_eq!(Aftermath::load(&rules, &without).err(), Some(LoadError::Missing(missing)));

            assert_eq!(rest.people().count(), it.people().count());
            assert_eq!(Aftermath::load(&rules, &rest.save()).unwrap().hash(), rest.hash(), "{key}");
            (0..20).for_each(|_| _ = rest.run(wild_command(&rest, &mut rng)));
        }
    }
    let all =
        ["course", "crime", "item kind", "means", "pursuit", "routine", "tag", "trap", "wound"];
    assert_eq!(nouns, all.into());
}

#[test]
fn salvage_ends_a_course_whose_phase_is_gone() {
    let mut town = Town::new(&rules(&[]), 1);
    let [ada] = town.cast(["Ada"]);
    town.run(Act::new(ada, 0.5));
    let patch = r#"(id: "t:bruised", phases: Replace([("numb", 5)]))"#;
    let salvaged = Aftermath::salvage(&rules(&[("courses.update", patch)]), &town.it.save());
    let (salvaged, missing) = salvaged.unwrap();
    assert_eq!(missing, [Missing::new("phase", "t:bruised#sore")]);
    assert_eq!(salvaged.person(ada).unwrap().afflictions().count(), 0);
}

#[test]
fn a_save_with_a_number_that_is_not_finite_is_refused() {
    let rules = load([village_pack()]).unwrap();
    let mut it = thornby(&rules, 1);
    let (who, level) = (it.people().next().unwrap().id(), 0.123_456_f32);
    it.run(Command::SetTrait { who, which: Trait::Might, level }).unwrap();
    let with = |number: f32| {
        let change = |body: &mut Vec<u8>| {
            let at = body.windows(4).position(|bytes| bytes == level.to_le_bytes()).unwrap();
            body[at..at + 4].copy_from_slice(&number.to_le_bytes());
        };
        Aftermath::load(&rules, &edited(&it.save(), change)).err()
    };
    assert_eq!(with(0.5), None);
    assert_eq!([with(f32::NAN), with(f32::INFINITY)], [const { Some(LoadError::Damaged) }; 2]);
}

#[test]
fn a_save_with_something_overdue_is_refused() {
    let rules = load([village_pack()]).unwrap();
    let it = thornby(&rules, 1);
    let at = |minute: u32| {
        // The body starts with the seed and the time.
        let spelt = |minute| postcard::to_allocvec(&(1u64, minute)).unwrap();
        let change = |body: &mut Vec<u8>| _ = body.splice(..spelt(it.now().0).len(), spelt(minute));
        Aftermath::load(&rules, &edited(&it.save(), change)).err()
    };
    assert_eq!(at(it.now().0), None);
    assert_eq!([at(10_000), at(u32::MAX)], [const { Some(LoadError::Damaged) }; 2]);
}

#[test]
fn no_save_panics_even_with_a_checksum_that_fits() {
    let rules = load([village_pack()]).unwrap();
    let (mut it, mut rng) = (thornby(&rules, 1), fastrand::Rng::with_seed(1));
    (0..200).for_each(|_| _ = it.run(wild_command(&it, &mut rng)));
    let save = it.save();
    assert_eq!(Aftermath::load(&rules, &save[..save.len() - 1]).err(), Some(LoadError::Damaged));
    assert_eq!(Aftermath::load(&rules, b"hello").err(), Some(LoadError::NotASave));
    let loaded = (0..400).filter(|_| {
        let save = edited(&save, |body| {
            let (byte, at) = (rng.u8(..), rng.usize(..body.len()));
            body[at] = byte;
        });
        let Ok(mut it) = Aftermath::load(&rules, &save) else { return false };
        (0..20).for_each(|_| _ = it.run(wild_command(&it, &mut rng)));
        true
    });
    assert!((100..390).contains(&loaded.count()));
}

#[test]
fn ids_from_elsewhere_are_refused() {
    let (village, mut town) =
        (thornby(&load([village_pack()]).unwrap(), 1), Town::new(&rules(&[]), 1));
    let ([ada], stranger) = (town.cast(["Ada"]), village.person_called("Reeve").unwrap());
    assert_eq!(town.it.run(Act::new(ada, 0.1).by(stranger)), Err(Refusal::Unknown));
    let foreign = Deed::Set(village.rules().id("village:snare").unwrap());
    assert_eq!(town.it.run(Doing::new(ada, foreign)), Err(Refusal::ForeignId));
    let formula = Formula::compile(village.rules(), "q.under('this', 'village:cut')").unwrap();
    assert_eq!(town.it.evaluate(&formula, Some(ada), None), Err(Refusal::ForeignId));
    assert_eq!(town.it.advance(u32::MAX), Err(Refusal::BadNumber));
    assert_eq!(town.it.add_person(NewPerson::new("Ada")), Err(Refusal::Taken));
}

#[test]
fn taking_events_replaces_what_the_list_held_as_it_does_for_a_world() {
    let mut town = crate::town::Town::new(&crate::town::rules(&[]), 1);
    let [doer, victim] = town.cast(["A", "B"]);
    town.strike(doer, victim, 0.2);
    let mut events = town.events();
    assert!(!events.is_empty());
    town.it.take_events(&mut events);
    assert_eq!(events, []);
}
