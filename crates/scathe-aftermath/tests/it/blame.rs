//! Witnesses, the law, suspicion and gossip.

use scathe_aftermath::*;

use crate::town::*;

#[test]
fn an_attack_a_blow_back_and_a_guards_blow_are_one_crime_and_nobody_turns_on_the_defenders() {
    let mut town = Town::new(&rules(&[]), 1);
    let [a, b] = town.cast(["A", "B"]);
    let guard = town.admit(NewPerson::new("Guard").of_the_watch());
    let witnesses = town.cast(["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"]);
    town.like(witnesses[0], a, 0.9);

    let intents = [(a, b), (b, a), (guard, a), (a, b)].map(|(by, victim)| {
        town.wait(1);
        town.strike(by, victim, 0.2).harm.intent
    });
    assert_eq!(intents, [Intent::Meant, Intent::Defence, Intent::Defence, Intent::Meant]);
    let crimes = town.events().into_iter().filter_map(|event| match event.kind {
        EventKind::Crime { by, .. } => Some(by),
        _ => None,
    });
    assert_eq!(crimes.collect::<Vec<_>>(), [a]);
    assert_eq!(town.total("reports"), 1);
    assert!(witnesses.iter().all(|&who| town.blames(who) == Some((a, vec![Evidence::Saw]))));
    for defender in [b, guard] {
        assert_eq!((town.of(defender).heat(), town.of(defender).infamy()), (0.0, 0.0));
        for person in town.it.people() {
            let Regard { liking, grudge, hurt_by, fear, .. } = person.regard(defender);
            assert_eq!([liking, grudge, hurt_by, fear], [0.0; 4]);
            assert!(person.beliefs().all(|belief| belief.suspect != defender));
        }
    }
    assert_near(town.of(a).heat(), 0.4);
    assert!(town.of(a).infamy() > 0.0);
}

#[test]
fn a_blow_long_after_an_attack_is_revenge_and_no_defence() {
    let mut town = Town::new(&rules(&[]), 1);
    let [ada, bert] = town.cast(["Ada", "Bert"]);
    town.strike(ada, bert, 0.2);
    town.wait(15);
    assert_eq!(town.strike(bert, ada, 0.2).harm.intent, Intent::Meant);
    assert_eq!(town.total("crimes"), 2);
}

#[test]
fn only_those_who_are_there_or_are_said_to_have_seen_it_are_witnesses() {
    let mut town = Town::new(&rules(&[]), 1);
    let [ada, bert, near, far] = town.cast(["Ada", "Bert", "Near", "Far"]);
    town.go(far, town.lane);
    town.strike(ada, bert, 0.2);
    assert_eq!([near, far].map(|who| town.of(who).beliefs().count()), [1, 0]);
    assert!(town.of(near).regard(ada).liking < 0.0 && town.of(near).regard(ada).grudge == 0.0);
    town.wait(HOUR);
    town.run(Act::new(bert, 0.2).by(ada).seen_by([far]));
    assert_eq!([near, far].map(|who| town.of(who).beliefs().count()), [1, 1]);
}

#[test]
fn a_player_gathers_heat_once_a_witness_calls_the_watch_and_a_friend_never_does() {
    let mut town = Town::new(&tuned("law: (report: 0)"), 1);
    let (you, [bert, friend]) =
        (town.admit(NewPerson::new("You").as_player()), town.cast(["Bert", "Friend"]));
    town.like(friend, you, 1.0);
    town.strike(you, bert, 0.3);
    assert_eq!(town.it.run(Doing::new(friend, Deed::Report)), Err(Refusal::NothingToDo));
    assert_eq!(town.of(you).heat(), 0.0);
    town.run(Doing::new(bert, Deed::Report));
    assert_near(town.of(you).heat(), 0.3);
    town.wait(3 * DAY);
    assert_eq!(town.of(you).heat(), 0.0);
}

/// The poisoner doses the victim's stew unseen, and it tells when the victim is alone.
fn poison(town: &mut Town, by: PersonId, victim: PersonId) {
    town.run(Doing::new(by, town.bane(1)).to(victim).seen_by([]));
    town.eat(victim).unwrap();
    town.go(victim, town.lane);
    town.wait(30);
}

#[test]
fn suspicion_follows_the_evidence_and_shows_it() {
    let rules = tuned("blame: (suspect: 1)");
    let verdict = |seed| {
        let mut town = Town::new(&rules, seed);
        let [poisoner, victim, keeper, enemy, stranger] = town.cast(["P", "V", "K", "E", "S"]);
        town.run(Command::SetKeeper { place: town.inn, keeper: Some(keeper) });
        town.run(Command::AddGrudge { who: enemy, against: victim, amount: 1.0 });
        [enemy, stranger].into_iter().for_each(|who| town.go(who, town.of(who).home().unwrap()));
        town.wait(3 * HOUR);
        poison(&mut town, poisoner, victim);
        let (suspect, evidence) = town.blames(victim).unwrap();
        (town.of(suspect).name().to_owned(), evidence)
    };
    let verdicts: Vec<_> = (0..200).map(verdict).collect();
    let count = |name: &str, evidence: &[Evidence]| {
        verdicts.iter().filter(|it| it.0 == name && it.1 == evidence).count()
    };
    let poisoner = count("P", &[Evidence::AboutWhenDone]);
    let keeper = count("K", &[Evidence::Served, Evidence::AboutWhenDone]);
    let enemy = count("E", &[Evidence::Grudge]);
    assert_eq!(poisoner + keeper + enemy, 200);
    assert!(
        poisoner > 0 && keeper > 2 * poisoner && enemy > 2 * poisoner,
        "{poisoner} {keeper} {enemy}"
    );
}

#[test]
fn dislike_draws_suspicion_and_liking_turns_it_away() {
    let rules = tuned("blame: (suspect: 1)");
    let blamed = |liking| {
        of_200(&rules, |town| {
            let [poisoner, victim, other] = town.cast(["P", "V", "O"]);
            town.like(victim, other, liking);
            poison(town, poisoner, victim);
            town.blames(victim).unwrap().0 == other
        })
    };
    assert_eq!(blamed(1.0), 0);
    assert!((80..120).contains(&blamed(0.0)) && blamed(-1.0) > 140);
}

#[test]
fn at_a_suspicion_of_0_only_those_who_saw_the_act_know() {
    let mut town = Town::new(&rules(&[]), 1);
    let [poisoner, victim, witness] = town.cast(["P", "V", "W"]);
    town.dial(Dial::Suspicion, 0.0);
    town.run(Doing::new(poisoner, town.bane(1)).to(victim).seen_by([witness]));
    town.eat(victim).unwrap();
    assert_eq!(town.blames(witness), None);
    town.wait(30);
    assert_eq!(
        (town.blames(witness), town.blames(victim)),
        (Some((poisoner, vec![Evidence::SawTheAct])), None)
    );
}

#[test]
fn a_scapegoat_is_hated_feared_and_gossiped_about_until_a_witness_speaks() {
    let mut town = Town::new(&tuned("blame: (suspect: 1)"), 1);
    let [poisoner, victim, goat, witness, gossip] = town.cast(["P", "V", "Goat", "W", "G"]);
    [poisoner, witness, gossip].into_iter().for_each(|who| town.like(victim, who, 1.0));
    town.run(Doing::new(poisoner, town.bane(1)).to(victim).seen_by([witness]));
    town.eat(victim).unwrap();
    town.go(victim, town.lane);
    town.wait(30);
    let belief = town.of(victim).beliefs().next().unwrap();
    assert_eq!((belief.suspect, belief.is_right), (goat, false));
    assert!(town.of(victim).regard(goat).grudge > 0.0 && town.of(victim).regard(goat).fear > 0.0);

    town.go(victim, town.inn);
    for hearer in [gossip, poisoner, goat] {
        town.run(Doing::new(victim, Deed::Talk).to(hearer));
    }
    assert_eq!(town.blames(gossip), Some((goat, vec![Evidence::Told(victim)])));
    assert_eq!((town.blames(poisoner), town.blames(goat)), (None, None));
    town.run(Doing::new(witness, Deed::Talk).to(gossip));
    assert_eq!(town.blames(gossip), Some((poisoner, vec![Evidence::Told(witness)])));
    assert_eq!(town.blames(witness), Some((poisoner, vec![Evidence::SawTheAct])));
}

#[test]
fn a_story_weakens_with_each_telling_until_nobody_believes_it() {
    let mut town = Town::new(&rules(&[]), 1);
    let [ada, bert] = town.cast(["Ada", "Bert"]);
    town.strike(ada, bert, 0.2);
    let chain = town.cast(["1", "2", "3", "4", "5", "6"]);
    for (teller, hearer) in [bert].into_iter().chain(chain).zip(chain) {
        town.run(Doing::new(teller, Deed::Talk).to(hearer));
    }
    for (n, expected) in (1..).zip([0.7, 0.49, 0.343, 0.24, 0.168, 0.0]) {
        assert_near(town.ask(&format!("q.suspects('{n}', 'Ada')")), expected);
    }
}

#[test]
fn old_news_is_not_passed_on_and_in_the_end_all_is_forgotten() {
    let mut town = Town::new(&rules(&[]), 1);
    let [ada, bert] = town.cast(["Ada", "Bert"]);
    let incident = town.strike(ada, bert, 0.7).harm.incident;
    town.wait(7 * DAY);
    let [cole] = town.cast(["Cole"]);
    town.run(Doing::new(bert, Deed::Talk).to(cole));
    assert!(town.blames(cole).is_none() && town.blames(bert).is_some());
    town.wait(180 * DAY);
    let bert = town.of(bert);
    assert_eq!(bert.beliefs().count() + bert.memories().count() + bert.regards().count(), 0);
    assert!(town.it.incident(incident).is_none());
}

#[test]
fn a_full_mind_drops_its_faintest_memory() {
    let mut town = Town::new(&tuned("mind: (capacity: 2)"), 1);
    let [victim, a, b, c] = town.cast(["V", "A", "B", "C"]);
    let kept = [(a, 0.2), (b, 0.05), (c, 0.1)]
        .map(|(by, severity)| town.strike(by, victim, severity).harm.incident);
    assert_eq!(
        town.of(victim).memories().map(|it| it.incident).collect::<Vec<_>>(),
        [kept[0], kept[2]]
    );
    assert_eq!(town.of(victim).regards().map(|it| it.other).collect::<Vec<_>>(), [a, c]);
    assert_eq!(town.of(victim).beliefs().count(), 2);
}

#[test]
fn the_watch_reports_an_incident_as_it_grows_into_a_crime_and_infamy_grows_with_it() {
    let patch = r#"(id: "t:assault", from: (at_least: 0.2))"#;
    let settings = r#"(id: "t:settings", law: (report: 0))"#;
    let mut town = Town::new(&rules(&[("crimes.update", patch), ("aftermath", settings)]), 1);
    let [ada, bert] = town.cast(["Ada", "Bert"]);
    town.admit(NewPerson::new("Guard").of_the_watch());
    // Two believers, each for a tenth of the severity.
    for (reports, infamy) in [(0, 0.0), (1, 0.06), (1, 0.09)] {
        town.strike(ada, bert, 0.15);
        assert_eq!(town.total("reports"), reports);
        assert_near(town.of(ada).infamy(), infamy);
    }
}

#[test]
fn the_watch_reports_a_rumour_once_it_is_sure() {
    let mut town = Town::new(&tuned("law: (report: 0)"), 1);
    let [ada, bert, witness, gossip] = town.cast(["Ada", "Bert", "Witness", "Gossip"]);
    let guard = town.admit(NewPerson::new("Guard").of_the_watch());
    town.run(Act::new(bert, 0.5).by(ada).seen_by([witness]));
    for (teller, hearer, reports) in [(witness, gossip, 0), (gossip, guard, 0), (witness, guard, 1)]
    {
        town.run(Doing::new(teller, Deed::Talk).to(hearer));
        assert_eq!(town.total("reports"), reports);
    }
}

#[test]
fn two_stories_do_not_drive_each_other_out_of_a_full_mind() {
    let mut town = Town::new(&tuned("mind: (capacity: 2)"), 1);
    let [ada, bert, cal, teller, hearer] = town.cast(["Ada", "Bert", "Cal", "Teller", "Hearer"]);
    for (by, witness) in [(cal, hearer), (ada, teller), (ada, teller)] {
        town.run(Act::new(bert, 0.2).by(by).seen_by([witness]));
        town.wait(16);
    }
    let infamy = [1, 20].map(|talks| {
        for _ in 0..talks {
            town.run(Doing::new(teller, Deed::Talk).to(hearer));
            town.wait(1);
        }
        town.of(ada).infamy()
    });
    assert_near(infamy[1], infamy[0]);
}

#[test]
fn a_deed_that_has_no_witnesses_of_its_own_takes_none() {
    let mut town = Town::new(&rules(&[]), 1);
    let [ada, bert] = town.cast(["Ada", "Bert"]);
    let unseen = Doing::new(ada, Deed::Fight).to(bert).seen_by([]);
    assert_eq!(town.it.run(unseen), Err(Refusal::TakesNoWitnesses));
}

#[test]
fn somebody_who_is_killed_outright_reports_nobody() {
    let mut town = Town::new(&tuned("dials: {Lethality: 2}"), 1);
    let [killer] = town.cast(["Killer"]);
    let guard = town.admit(NewPerson::new("Guard").of_the_watch());
    town.strike(killer, guard, 1.0);
    let totals = ["deaths", "crimes", "reports", "grudges"].map(|name| town.total(name));
    assert_eq!(totals, [1, 1, 0, 0]);
    assert_eq!((town.of(killer).heat(), town.of(killer).infamy()), (0.0, 0.0));
}

#[test]
fn a_grudge_against_a_suspect_grows_with_each_unseen_blow() {
    let mut town = Town::new(&tuned("blame: (suspect: 1)"), 1);
    let [ada, bert] = town.cast(["Ada", "Bert"]);
    for severity in [0.01, 0.39] {
        town.run(Act::new(bert, severity).by(ada).via(Via::Stealth));
    }
    // The weight of having been about, the two severities, and the depth.
    assert_near(town.of(bert).regard(ada).grudge, 0.25 * 0.4 * 1.5);
}

#[test]
fn having_been_about_is_judged_when_a_dose_is_given_and_not_when_it_tells() {
    let mut town = Town::new(&tuned("blame: (suspect: 1, about_for: 5)"), 1);
    let [poisoner, victim] = town.cast(["P", "V"]);
    let bane = town.it.rules()[town.id::<scathe_core::ItemDef>("t:bane")].means();
    town.run(Act::new(victim, 0.5).by(poisoner).by_means(bane).via(Via::Dose));
    town.go(poisoner, town.of(poisoner).home().unwrap());
    town.go(victim, town.lane);
    town.wait(20);
    town.cast(["Latecomer"]);
    town.wait(10);
    assert_eq!(town.blames(victim), Some((poisoner, vec![Evidence::AboutWhenDone])));
}

#[test]
fn somebody_who_is_killed_by_a_second_blow_reports_nobody() {
    let mut town = Town::new(&tuned("dials: {Lethality: 2}"), 1);
    let [killer] = town.cast(["Killer"]);
    let guard = town.admit(NewPerson::new("Guard").of_the_watch());
    // The first is no crime, so the guard has not reported it.
    for severity in [0.3, 0.8] {
        town.run(Act::new(guard, severity).by(killer).with_intent(Intent::Careless));
    }
    assert_eq!(["deaths", "reports"].map(|name| town.total(name)), [1, 0]);
    assert_eq!((town.of(killer).heat(), town.of(killer).infamy()), (0.0, 0.0));
}
