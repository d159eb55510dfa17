//! The built-in chooser.

use scathe_aftermath::*;
use scathe_core::Rules;

use crate::town::*;

fn with_pursuits(pursuits: &str) -> Rules {
    let day = r#"(id: "t:day", stagger: 0, stops: [("08:00", "t:work"), (from: "18:00")])"#;
    let toil = r#"(id: "t:bruised", phases: Replace([(name: "sore", lasts: "30d", factors: {"t:work": 0})]))"#;
    rules(&[
        ("tags", r#"(id: "t:work")"#),
        ("routines", day),
        ("pursuits", pursuits),
        ("courses.update", toil),
    ])
}

/// Two who work at one mill, and the mill.
fn millers(town: &mut Town) -> ([PersonId; 2], PlaceId) {
    let mill = town.it.add_place(NewPlace::new("mill").tagged(town.id("t:work"))).unwrap();
    let hire = |name| town.admit(NewPerson::new(name).following(town.id("t:day"), [mill]));
    (["Ada", "Bert"].map(hire), mill)
}

#[test]
fn a_routine_takes_people_to_their_haunts_and_home_again() {
    let mut town = Town::new(&with_pursuits("[]"), 1);
    let ([ada, _], mill) = millers(&mut town);
    let places = [8 * HOUR - 1, 1, 10 * HOUR - 1, 1].map(|minutes| {
        town.wait(minutes);
        town.of(ada).place()
    });
    assert_eq!(places, [Some(town.inn), Some(mill), Some(mill), town.of(ada).home()]);
}

#[test]
fn pursuits_are_chosen_by_weight_beside_doing_nothing_and_wounds_change_the_weights() {
    let rules = with_pursuits(r#"(id: "t:grind", weight: 3, at: "t:work", tags: ["t:work"])"#);
    let grinding = |severity: Option<f32>| {
        of_200(&rules, |town| {
            let ([ada, _], _) = millers(town);
            severity.into_iter().for_each(|it| drop(town.run(Act::new(ada, it))));
            town.wait(8 * HOUR - 1);
            assert_eq!(town.of(ada).pursuit(), None);
            town.wait(1);
            town.of(ada).pursuit().is_some()
        })
    };
    assert!((130..170).contains(&grinding(None)) && grinding(Some(0.5)) == 0);
}

#[test]
fn whatever_does_harm_weighs_by_violence_with_no_tag_to_forget() {
    for deed in ["Harm(0.01)", "Fight", r#"Set("t:snare")"#, r#"Poison("t:bane")"#] {
        let rules = with_pursuits(&format!(
            r#"(id: "t:spite", weight: 50, aim: Companion, deeds: [{deed}])"#
        ));
        let deeds = |violence| {
            let mut town = Town::new(&rules, 1);
            town.dial(Dial::Violence, violence);
            millers(&mut town);
            town.wait(3 * DAY);
            town.total("harms") + town.total("traps_set") + town.total("poisonings")
        };
        assert!(deeds(0.0) == 0 && deeds(1.0) > 0, "{deed}");
    }
}

#[test]
fn revenge_gets_its_means_seeks_its_target_out_and_stops_once_it_is_sated() {
    let rules = with_pursuits(
        r#"[(id: "t:arm", aim: Foe, when: "!q.has('this', 't:coin')", weight: "99 * q.vengeance('this', 'target')",
             deeds: [Gain("t:coin")], lasts: 10),
            (id: "t:avenge", aim: Foe, go: Target, spends: ["t:coin"], weight: "99 * q.vengeance('this', 'target')",
             deeds: [Harm(0.5)], lasts: 10)]"#,
    );
    let mut town = Town::new(&rules, 1);
    let (([ada, _], _), [bully]) = (millers(&mut town), town.cast(["Bully"]));
    town.strike(bully, ada, 0.4);
    town.go(bully, town.lane);
    town.wait(2 * DAY);
    assert_eq!(town.of(bully).hurt(), 0.5);
    assert_eq!(town.ask("q.vengeance('Ada', 'Bully') + q.has('Ada', 't:coin')"), 0.0);
}

#[test]
fn a_friend_tends_the_hurt() {
    let rules = with_pursuits(
        r#"(id: "t:tend", aim: Patient, weight: "99 * q.likes('this', 'target')", deeds: [Tend])"#,
    );
    let tendings = |liking| {
        let mut town = Town::new(&rules, 1);
        let ([ada, bert], _) = millers(&mut town);
        town.like(ada, bert, liking);
        town.run(Act::new(bert, 0.3));
        town.wait(2 * DAY);
        town.total("tendings")
    };
    assert_eq!([tendings(1.0), tendings(0.0)], [1, 0]);
}

#[test]
fn a_place_that_is_known_to_be_dangerous_is_shunned_by_caution() {
    let rules = with_pursuits("[]");
    let at_work = |caution| {
        of_200(&rules, |town| {
            let (([ada, _], mill), [setter]) = (millers(town), town.cast(["S"]));
            town.dial(Dial::Caution, caution);
            town.go(setter, mill);
            town.run(Doing::new(setter, Deed::Set(town.id("t:snare"))).seen_by([ada]).to(ada));
            town.wait(9 * HOUR);
            town.of(ada).place() == Some(mill)
        })
    };
    assert!(at_work(0.0) == 200 && (45..90).contains(&at_work(1.0)));
}

#[test]
fn somebody_flees_home_from_one_whom_they_fear_unless_the_odds_are_theirs() {
    let rules = with_pursuits("[]");
    let fled = |might| {
        of_200(&rules, |town| {
            let (([ada, _], mill), [bully]) = (millers(town), town.cast(["Bully"]));
            town.dial(Dial::Caution, 0.0);
            town.run(Command::SetTrait { who: ada, which: Trait::Nerve, level: 0.0 });
            town.run(Command::SetTrait { who: bully, which: Trait::Might, level: might });
            town.strike(bully, ada, 0.5);
            town.wait(9 * HOUR);
            town.go(bully, mill);
            town.wait(1);
            town.of(ada).place() == town.of(ada).home()
        })
    };
    assert!(fled(1.0) > 120 && fled(0.0) == 0);
}

#[test]
fn a_sleeper_sees_nothing() {
    let mut town = Town::new(&with_pursuits(r#"(id: "t:sleep", weight: 9999, asleep: true)"#), 1);
    let (([ada, _], _), [cole, dot]) = (millers(&mut town), town.cast(["Cole", "Dot"]));
    town.wait(1);
    town.strike(cole, dot, 0.3);
    assert_eq!((town.of(ada).place(), town.blames(ada)), (Some(town.inn), None));
}

#[test]
fn a_games_own_ai_reads_the_terms_for_any_two_people() {
    let mut town = Town::new(&rules(&[]), 1);
    let [ada, bert] = town.cast(["Ada", "Bert"]);
    let urge = Formula::compile(
        town.it.rules(),
        "q.vengeance('this', 'target') * q.dial('this', 'violence')",
    )
    .unwrap();
    town.strike(ada, bert, 0.4);
    assert_near(town.it.evaluate(&urge, Some(bert), Some(ada)).unwrap(), 0.6);
    assert_eq!(town.it.evaluate(&urge, Some(ada), Some(bert)), Ok(0.0));
}

#[test]
fn somebody_who_keeps_away_goes_back_to_their_routine_when_that_is_over() {
    let mut town = Town::new(&with_pursuits("[]"), 1);
    let ([ada, bert], mill) = millers(&mut town);
    town.wait(9 * HOUR);
    town.run(Doing::new(ada, Deed::Fight).to(bert));
    town.go(ada, town.lane);
    let places = [2 * HOUR - 1, 1].map(|minutes| {
        town.wait(minutes);
        town.of(ada).place()
    });
    assert_eq!(places, [town.of(ada).home(), Some(mill)]);
}

#[test]
fn a_pursuit_needs_as_many_of_an_item_as_it_spends() {
    let rules = with_pursuits(r#"(id: "t:feast", weight: 1e6, spends: ["t:stew", "t:stew"])"#);
    let mut town = Town::new(&rules, 1);
    let (millers, _) = millers(&mut town);
    for (who, count) in millers.into_iter().zip([1, 2]) {
        town.run(Command::SetGoods { who, item: town.id("t:stew"), count });
    }
    town.wait(1);
    assert_eq!(millers.map(|who| town.of(who).pursuit().is_some()), [false, true]);
}

#[test]
fn a_sleeper_is_woken_by_talk() {
    let mut town = Town::new(&with_pursuits(r#"(id: "t:nap", weight: 1e6, asleep: true)"#), 1);
    let ([ada, bert], _) = millers(&mut town);
    town.wait(9 * HOUR);
    assert!(town.of(bert).is_asleep());
    town.run(Doing::new(ada, Deed::Talk).to(bert));
    assert!(!town.of(bert).is_asleep());
}

#[test]
fn a_routine_waits_for_a_fight_with_a_player_to_end() {
    let mut town = Town::new(&with_pursuits("[]"), 1);
    let ([ada, _], mill) = millers(&mut town);
    let you = town.admit(NewPerson::new("You").as_player());
    town.wait(18 * HOUR - 2);
    town.go(you, mill);
    town.run(Doing::new(ada, Deed::Fight).to(you));
    let places = [14, 1].map(|minutes| {
        town.wait(minutes);
        town.of(ada).place()
    });
    assert_eq!(places, [Some(mill), town.of(ada).home()]);
}

#[test]
fn whoever_has_had_enough_is_gone_before_the_other_can_start_again() {
    let rules = with_pursuits(
        r#"(id: "t:bully", at: "t:work", aim: Companion, weight: 1e6, deeds: [Fight], lasts: 1)"#,
    );
    let mut retreats = 0;
    for seed in 0..40 {
        let mut town = Town::new(&rules, seed);
        millers(&mut town);
        town.wait(9 * HOUR);
        let mut is_over = false;
        for event in town.events() {
            match event.kind {
                EventKind::FightBegan { .. } => assert!(!is_over, "seed {seed}"),
                EventKind::FightEnded {
                    ending: Ending::Yielded(_) | Ending::WalkedOff(_), ..
                } => {
                    (is_over, retreats) = (true, retreats + 1);
                }
                _ => {}
            }
        }
    }
    assert!(retreats > 20, "{retreats}");
}

#[test]
fn a_routine_waits_for_a_fight_with_a_player_that_has_moved_to_another_place() {
    let mut town = Town::new(&with_pursuits("[]"), 1);
    let (([ada, _], mill), lane) = (millers(&mut town), town.lane);
    let you = town.admit(NewPerson::new("You").as_player());
    town.wait(18 * HOUR - 2);
    town.go(you, mill);
    town.run(Doing::new(ada, Deed::Fight).to(you));
    [you, ada].into_iter().for_each(|who| town.go(who, lane));
    let places = [14, 1].map(|minutes| {
        town.wait(minutes);
        town.of(ada).place()
    });
    assert_eq!(places, [Some(lane), town.of(ada).home()]);
}
