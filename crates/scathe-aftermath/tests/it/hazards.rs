//! Traps and poison.

use scathe_aftermath::*;

use crate::town::*;

fn set_in_lane(town: &mut Town, by: PersonId, shape: impl FnOnce(Doing) -> Doing) -> HazardId {
    town.go(by, town.lane);
    match town.run(shape(Doing::new(by, Deed::Set(town.id("t:snare"))))) {
        Outcome::Hazard(trap) => trap,
        other => panic!("{other:?}"),
    }
}

fn is_caught(town: &mut Town, who: PersonId) -> bool {
    town.go(who, town.lane);
    town.of(who).hurt() > 0.0
}

#[test]
fn a_trap_catches_one_who_comes_and_is_linked_to_the_act_that_set_it() {
    let mut town = Town::new(&rules(&[]), 1);
    let [setter, first, second] = town.cast(["S", "1", "2"]);
    let trap = set_in_lane(&mut town, setter, |it| it);
    assert_eq!([setter, first, second].map(|who| is_caught(&mut town, who)), [false, true, false]);
    let harm = town.events().into_iter().find_map(|event| match event.kind {
        EventKind::Harmed(harm) => Some(harm),
        _ => None,
    });
    let harm = harm.unwrap();
    assert_eq!(
        (harm.by, harm.via, harm.cause, harm.severity),
        (Some(setter), Via::Trap, Cause::Hazard(trap), 0.3)
    );
}

#[test]
fn a_trap_catches_as_many_as_it_has_uses_until_it_lapses() {
    let mut town =
        Town::new(&rules(&[("traps.update", r#"(id: "t:snare", uses: 3, lasts: "1d")"#)]), 1);
    let [setter, a, b, c] = town.cast(["S", "A", "B", "C"]);
    set_in_lane(&mut town, setter, |it| it);
    assert!(is_caught(&mut town, a) && is_caught(&mut town, b));
    town.wait(DAY);
    assert!(!is_caught(&mut town, c));
}

#[test]
fn the_wary_are_caught_less_and_so_is_anybody_by_a_trap_in_plain_sight() {
    let caught = |hidden, wariness| {
        let patch = format!(r#"(id: "t:snare", catch: 0.5, hidden: {hidden})"#);
        of_200(&rules(&[("traps.update", &patch)]), |town| {
            let [setter] = town.cast(["S"]);
            let walker = town.admit(NewPerson::new("W").with_trait(Trait::Wariness, wariness));
            set_in_lane(town, setter, |it| it);
            is_caught(town, walker)
        })
    };
    assert!((130..170).contains(&caught(true, 0.0)));
    assert!((30..70).contains(&caught(true, 1.0)));
    assert!((20..55).contains(&caught(false, 0.0)));
}

#[test]
fn a_trap_that_is_aimed_catches_nobody_else() {
    let mut town = Town::new(&rules(&[]), 1);
    let [setter, target, other] = town.cast(["S", "T", "O"]);
    set_in_lane(&mut town, setter, |it| it.to(target));
    assert_eq!([other, target].map(|who| is_caught(&mut town, who)), [false, true]);
}

#[test]
fn a_witness_warns_a_friend_and_keeps_quiet_about_an_enemy() {
    for (liking, is_warned) in [(0.5, true), (-0.5, false)] {
        let mut town = Town::new(&rules(&[]), 1);
        let [setter, target, witness] = town.cast(["S", "T", "W"]);
        town.like(witness, target, liking);
        town.go(witness, town.lane);
        set_in_lane(&mut town, setter, |it| it.to(target));
        town.go(witness, town.inn);
        assert_eq!(town.ask("q.danger('T', 'lane')") == 1.0, is_warned);
        town.run(Doing::new(witness, Deed::Talk).to(target));
        assert_eq!(is_caught(&mut town, target), !is_warned);
    }
}

#[test]
fn gossip_carries_a_trap_and_whoever_knows_of_it_can_disarm_it() {
    let mut town = Town::new(&rules(&[]), 1);
    let [setter, witness, hearer, walker] = town.cast(["S", "W", "H", "X"]);
    set_in_lane(&mut town, setter, |it| it.seen_by([witness]));
    town.run(Doing::new(witness, Deed::Talk).to(hearer));
    assert_eq!(town.it.run(Doing::new(hearer, Deed::Disarm)), Err(Refusal::NothingToDo));
    assert!(!is_caught(&mut town, hearer));
    town.run(Doing::new(hearer, Deed::Disarm));
    assert!(!is_caught(&mut town, walker));
}

#[test]
fn having_been_told_who_set_a_trap_is_evidence() {
    let mut town =
        Town::new(&tuned("blame: (suspect: 1, about_when_done: 0, about_when_struck: 0)"), 1);
    let [setter, witness, hearer] = town.cast(["S", "W", "H"]);
    let trap = set_in_lane(&mut town, setter, |it| it.seen_by([witness]));
    town.run(Doing::new(witness, Deed::Talk).to(hearer));
    town.run(Command::Spring { trap, victim: hearer });
    assert_eq!(town.blames(hearer), Some((setter, vec![Evidence::ToldOfTheAct(witness)])));
}

#[test]
fn a_trap_near_a_player_is_left_to_the_game_and_springs_once() {
    let mut town = Town::new(&rules(&[]), 1);
    let [setter, victim] = town.cast(["S", "V"]);
    let trap = set_in_lane(&mut town, setter, |it| it);
    town.run(Command::SetNear(vec![town.lane]));
    assert!(!is_caught(&mut town, victim));
    town.run(Command::Spring { trap, victim });
    assert_eq!(town.it.run(Command::Spring { trap, victim }), Err(Refusal::Unknown));
    town.run(Command::SetNear(Vec::new()));
    town.go(victim, town.lane);
    assert_eq!(town.total("harms"), 1);
}

#[test]
fn each_serving_is_poisoned_by_the_chance_of_what_is_left() {
    let first = of_200(&rules(&[]), |town| {
        let [poisoner, eater] = town.cast(["P", "E"]);
        town.run(Doing::new(poisoner, town.bane(3)).seen_by([]));
        town.eat(eater).unwrap();
        let is_poisoned = town.total("doses") == 1;
        (0..9).for_each(|_| drop(town.eat(eater).unwrap()));
        assert_eq!((town.total("doses"), town.eat(eater)), (3, Err(Refusal::Lacks)));
        is_poisoned
    });
    assert!((40..80).contains(&first), "{first}");
}

#[test]
fn a_serving_that_is_kept_for_somebody_goes_to_nobody_else() {
    let mut town = Town::new(&rules(&[]), 1);
    let [poisoner, target, glutton] = town.cast(["P", "T", "G"]);
    town.run(Doing::new(poisoner, town.bane(1)).to(target).seen_by([]));
    assert_eq!((0..10).filter(|_| town.eat(glutton).is_ok()).count(), 9);
    assert_eq!(town.total("doses"), 0);
    town.eat(target).unwrap();
    assert_eq!(town.phase(target), Some(("hidden", 30)));
}

#[test]
fn poisoned_goods_go_home_with_the_buyer_and_sicken_the_household() {
    let mut town = Town::new(&rules(&[]), 1);
    let [poisoner, buyer] = town.cast(["P", "B"]);
    let child =
        town.it.add_person(NewPerson::new("C").living_at(town.of(buyer).home().unwrap())).unwrap();
    town.run(Doing::new(poisoner, town.bane(10)).seen_by([]));
    town.run(Doing::new(buyer, Deed::buy(town.id("t:stew"), 2)));
    town.eat(child).unwrap();
    assert_eq!(town.phase(child), Some(("hidden", 30)));
    // The other serving has lost its strength by the time that it is eaten.
    town.wait(3 * DAY);
    town.eat(child).unwrap();
    assert_eq!(town.total("doses"), 1);
}

#[test]
fn poison_goes_in_a_pot_or_in_what_somebody_carries() {
    let mut town = Town::new(&rules(&[]), 1);
    let (with, stew) = (town.id("t:bane"), town.id("t:stew"));
    let [poisoner, first, second] = town.cast(["P", "1", "2"]);
    let pedlar = town.admit(NewPerson::new("Pedlar").carrying(stew, 1));
    let poison = |food: Option<_>| {
        let mut deed = Deed::poison(with, food, 1);
        if let Deed::Poison { anybody, carried, .. } = &mut deed {
            (*anybody, *carried) = (true, food.is_some());
        }
        deed
    };
    town.run(Doing::new(poisoner, poison(None)).seen_by([]));
    town.run(Doing::new(poisoner, poison(Some(stew))).to(pedlar).seen_by([]));
    town.go(pedlar, town.lane);
    [first, second, pedlar].into_iter().for_each(|who| drop(town.eat(who).unwrap()));
    assert_eq!([first, second, pedlar].map(|who| town.phase(who).is_some()), [true, false, true]);
}

#[test]
fn nobody_eats_what_they_saw_dosed() {
    let mut town = Town::new(&rules(&[]), 1);
    let [poisoner, witness] = town.cast(["P", "W"]);
    town.run(Doing::new(poisoner, town.bane(1)));
    assert_eq!(
        [poisoner, witness].map(|who| town.eat(who)),
        [const { Err(Refusal::KnowsBetter) }; 2]
    );
}

#[test]
fn servings_kept_for_somebody_are_freed_by_their_death_and_as_the_poison_lapses() {
    for is_inherited in [true, false] {
        let mut town = Town::new(&tuned("hazards: (taint_keeps: 60)"), 1);
        let [poisoner, target, heir] = town.cast(["Poisoner", "Target", "Heir"]);
        let (item, mut deed) = (town.id("t:stew"), town.bane(1));
        if let Deed::Poison { carried, .. } = &mut deed {
            *carried = true;
        }
        town.run(Command::SetGoods { who: target, item, count: 1 });
        town.run(Doing::new(poisoner, deed).to(target).seen_by([]));
        town.like(target, heir, 1.0);
        town.wait(if is_inherited { 59 } else { 60 });
        town.run(Command::Kill { who: target });
        town.go(heir, town.lane);
        town.eat(heir).unwrap();
        assert_eq!(town.phase(heir).is_some(), is_inherited);
    }
}

#[test]
fn an_arrival_brings_warnings_only_to_and_from_the_one_who_arrives() {
    let mut town = Town::new(&rules(&[]), 1);
    let [setter, witness, friend] = town.cast(["S", "W", "F"]);
    set_in_lane(&mut town, setter, |it| it.seen_by([witness]));
    town.like(witness, friend, 1.0);
    town.go(setter, town.inn);
    assert_eq!(town.ask("q.danger('F', 'lane')"), 0.0);
    town.go(friend, town.of(friend).home().unwrap());
    town.go(friend, town.inn);
    assert_eq!(town.ask("q.danger('F', 'lane')"), 1.0);
}

#[test]
fn a_serving_that_was_bought_or_inherited_is_plain_food_once_the_poison_lapses() {
    for is_inherited in [true, false] {
        let mut town = Town::new(&tuned("hazards: (taint_keeps: 60)"), 1);
        let [poisoner, buyer, heir] = town.cast(["Poisoner", "Buyer", "Heir"]);
        let (item, mut deed) = (town.id("t:stew"), town.bane(10));
        if let Deed::Poison { carried, .. } = &mut deed {
            *carried = is_inherited;
        }
        town.run(Command::SetGoods { who: buyer, item, count: is_inherited.into() });
        town.run(Doing::new(poisoner, deed).to(buyer).seen_by([]));
        town.like(buyer, heir, 1.0);
        if is_inherited {
            town.run(Command::Kill { who: buyer });
        } else {
            town.run(Doing::new(buyer, Deed::buy(item, 1)));
            let pantry = town.of(buyer).home().unwrap();
            [poisoner, heir].into_iter().for_each(|who| town.go(who, pantry));
        }
        // Only a clean serving can be poisoned.
        let mut again = town.bane(1);
        if let Deed::Poison { carried, .. } = &mut again {
            *carried = is_inherited;
        }
        let again = Doing::new(poisoner, again).to(heir);
        let is_clean = [59, 1].map(|minutes| {
            town.wait(minutes);
            town.it.can(&again).is_ok()
        });
        assert_eq!(is_clean, [false, true]);
    }
}
