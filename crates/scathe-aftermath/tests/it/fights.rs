//! Fights by numbers, and answers to a player.

use scathe_aftermath::*;

use crate::town::*;

fn fight(town: &mut Town, starter: PersonId, other: PersonId) -> (Ending, Vec<Event>) {
    town.run(Doing::new(starter, Deed::Fight).to(other));
    town.wait(30);
    let events = town.events();
    let mut endings = events.iter().filter_map(|event| match event.kind {
        EventKind::FightEnded { ending, .. } => Some(ending),
        _ => None,
    });
    let ending = endings.next().unwrap();
    assert_eq!((endings.count(), town.it.fights().count()), (0, 0));
    (ending, events)
}

#[test]
fn a_fight_ends_in_each_of_four_ways() {
    let (rules, mut seen) = (rules(&[]), [0; 4]);
    for seed in 0..200 {
        let mut town = Town::new(&rules, seed);
        let ada = town.admit(NewPerson::new("Ada").carrying(town.id("t:club"), 1));
        let [bert, cole] = town.cast(["Bert", "Cole"]);
        let (ending, _) = fight(&mut town, ada, bert);
        seen[match ending {
            Ending::Parted(who) if who == cole => 0,
            Ending::WalkedOff(who) if town.of(who).is_fleeing() => 1,
            Ending::Yielded(who) if town.of(who).hurt() >= 0.6 => 2,
            Ending::Down(who) if town.of(who).hurt() >= 0.8 => 3,
            other => panic!("{other:?} on seed {seed}"),
        }] += 1;
    }
    assert!(seen.iter().all(|&count| count >= 10), "{seen:?}");
}

#[test]
fn each_beat_is_a_harm_that_is_meant_by_the_starter_and_defence_by_the_other() {
    let mut town = Town::new(&tuned("fights: (walk_off: 0)"), 3);
    let [ada, bert] = town.cast(["Ada", "Bert"]);
    let (_, events) = fight(&mut town, ada, bert);
    let mut strikers = Vec::new();
    for pair in events.windows(2) {
        let EventKind::Beat { fight, swings, at, lands, severity, .. } = pair[0].kind else {
            continue;
        };
        let EventKind::Harmed(harm) = &pair[1].kind else { panic!("{pair:?}") };
        let striker = if lands { swings } else { at };
        assert_eq!(
            (harm.by, harm.severity, harm.cause),
            (Some(striker), severity, Cause::Fight(fight))
        );
        assert_eq!(harm.intent, if striker == ada { Intent::Meant } else { Intent::Defence });
        assert!((0.06..=0.14).contains(&severity));
        strikers.push(striker);
    }
    assert!(strikers.contains(&ada) && strikers.contains(&bert));
    assert_eq!(town.ask("q.grudge('Bert', 'Ada') > 0 && q.grudge('Ada', 'Bert') == 0"), 1.0);
    assert_eq!(town.total("crimes"), 1);
}

#[test]
fn might_a_weapon_and_hurt_each_move_the_odds_which_decide_the_winner() {
    let rules = tuned("fights: (walk_off: 0)");
    let mut town = Town::new(&rules, 1);
    let [_, hurt] = town.cast(["Even", "Hurt"]);
    town.admit(NewPerson::new("Armed").carrying(town.id("t:club"), 1));
    town.run(Act::new(hurt, 0.5));
    assert_eq!(
        town.ask(
            "q.odds('Armed', 'Even') > 0.55 && q.odds('Hurt', 'Even') < 0.45 && q.armed('Armed')"
        ),
        1.0
    );
    let wins = of_200(&rules, |town| {
        let [strong, weak] = [("S", 1.0), ("W", 0.0)]
            .map(|(it, might)| town.admit(NewPerson::new(it).with_trait(Trait::Might, might)));
        fight(town, weak, strong).0 == Ending::Yielded(weak)
    });
    assert!(wins > 190, "{wins}");
}

#[test]
fn fighters_are_held_until_it_ends_and_one_that_can_do_no_harm_still_ends() {
    let mut town = Town::new(&rules(&[("wounds.update", r#"Delete("t:any")"#)]), 1);
    let [ada, bert] = town.cast(["Ada", "Bert"]);
    town.run(Doing::new(ada, Deed::Fight).to(bert));
    town.wait(29);
    assert_eq!(town.eat(bert), Err(Refusal::Fighting));
    town.wait(1);
    assert!(town.eat(bert).is_ok());
}

#[test]
fn about_one_quarrel_in_eleven_comes_to_blows_and_none_at_violence_0() {
    let rules = rules(&[]);
    let fights = |violence| {
        of_200(&rules, |town| {
            let [ada, bert] = town.cast(["Ada", "Bert"]);
            town.dial(Dial::Violence, violence);
            town.run(Doing::new(ada, Deed::Quarrel).to(bert));
            town.total("fights") == 1
        })
    };
    assert!((8..30).contains(&fights(1.0)) && fights(0.0) == 0);
}

fn answers(who: &NewPerson, severity: f32, prepare: impl Fn(&mut Town, PersonId)) -> [usize; 4] {
    let (rules, mut counts) = (rules(&[]), [0; 4]);
    for seed in 0..200 {
        let mut town = Town::new(&rules, seed);
        let (you, them) = (town.admit(NewPerson::new("You").as_player()), town.admit(who.clone()));
        prepare(&mut town, them);
        town.strike(you, them, severity);
        let answer = town.events().into_iter().find_map(|event| match event.kind {
            EventKind::Answered { who, answer, .. } if who == them => Some(answer),
            _ => None,
        });
        let order = [Answer::Fight, Answer::Flee, Answer::Yield];
        counts[order.iter().position(|it| *it == answer.unwrap()).unwrap_or(3)] += 1;
        assert_eq!(town.of(them).is_fleeing(), answer == Some(Answer::Flee));
    }
    counts
}

#[test]
fn the_bold_fight_a_player_the_timid_flee_the_beaten_yield_and_the_befriended_call_out() {
    let with = |level| {
        NewPerson::new("X").with_trait(Trait::Nerve, level).with_trait(Trait::Temper, level)
    };
    let alone = |_: &mut Town, _| {};
    assert!(matches!(answers(&with(1.0), 0.1, alone), [180..=200, _, _, 0]));
    assert!(matches!(answers(&with(0.0), 0.1, alone), [0..30, 140..=200, _, 0]));
    assert!(matches!(answers(&with(0.5), 0.75, alone), [_, _, 100..=200, 0]));
    assert!(matches!(answers(&with(1.0), 0.1, |town, _| town.dial(Dial::Violence, 0.0)), [0, ..]));
    let befriended = answers(&with(0.2), 0.1, |town, them| {
        let [friend] = town.cast(["Friend"]);
        town.like(friend, them, 1.0);
    });
    assert!(matches!(befriended, [.., 50..=200]), "{befriended:?}");
}

#[test]
fn a_fight_with_a_player_is_not_by_numbers_and_asking_the_answer_changes_nothing() {
    for seed in 0..20 {
        let mut town = Town::new(&rules(&[]), seed);
        let (you, [ada]) = (town.admit(NewPerson::new("You").as_player()), town.cast(["Ada"]));
        let (hash, asked) = (town.it.hash(), town.of(ada).answer(you).unwrap());
        assert_eq!(town.it.hash(), hash);
        assert_eq!(town.run(Doing::new(you, Deed::Fight).to(ada)), Outcome::Done);
        assert!(
            matches!(town.events()[..], [Event { kind: EventKind::Answered { answer, .. }, .. }] if answer == asked)
        );
    }
}

#[test]
fn whoever_starts_a_fight_is_the_aggressor_before_any_blow_lands() {
    let mut town = Town::new(&rules(&[]), 1);
    let (you, [ada]) = (town.admit(NewPerson::new("You").as_player()), town.cast(["Ada"]));
    town.run(Doing::new(you, Deed::Fight).to(ada));
    assert_eq!(town.strike(ada, you, 0.1).harm.intent, Intent::Defence);
    assert_eq!(town.strike(you, ada, 0.1).harm.intent, Intent::Meant);
}

#[test]
fn a_guard_who_sets_on_an_attacker_fights_in_defence_and_the_attacker_does_not() {
    let mut town = Town::new(&tuned("fights: (walk_off: 0, step_in: 0)"), 3);
    let [thug, victim, guard] = town.cast(["Thug", "Victim", "Guard"]);
    town.strike(thug, victim, 0.1);
    let (_, events) = fight(&mut town, guard, thug);
    let blows = events.iter().filter_map(|event| match &event.kind {
        EventKind::Harmed(harm) if harm.victim != victim => Some((harm.by?, harm.intent)),
        _ => None,
    });
    let blows: Vec<_> = blows.collect();
    let allowed = [(guard, Intent::Defence), (thug, Intent::Meant)];
    assert!(
        blows.iter().all(|it| allowed.contains(it)) && allowed.iter().all(|it| blows.contains(it))
    );
}

#[test]
fn striking_somebody_who_has_given_way_to_a_player_is_no_defence() {
    let rules = rules(&[]);
    let held = of_200(&rules, |town| {
        let ([them], player) = (town.cast(["X"]), town.admit(NewPerson::new("Player").as_player()));
        town.strike(them, player, 0.1);
        let gave_way = town.events().iter().any(|it| {
            matches!(it.kind, EventKind::Answered { answer: Answer::Flee | Answer::Yield, .. })
        });
        let intent = town.strike(player, them, 0.1).harm.intent;
        assert_eq!(intent, if gave_way { Intent::Meant } else { Intent::Defence });
        gave_way
    });
    assert!((20..180).contains(&held), "{held}");
}
