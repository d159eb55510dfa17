//! The wound table, falling, dying, and what the victim takes from it.

use scathe_aftermath::*;

use crate::town::*;

#[test]
fn a_harm_leaves_the_first_wound_that_it_fits() {
    let table = r#"[
        (id: "t:a_light_cut", course: "t:bruised", from: (kinds: "core:damage.cut", below: 0.3)),
        (id: "t:b_any_cut", course: "t:bruised", from: (kinds: "core:damage.cut")),
        (id: "t:c_clubbed", course: "t:bruised", from: (items: ["t:club"], priority: 1)),
        (id: "t:d_waylaid", course: "t:bruised", from: (via: [Stealth], at_least: 0.1)),
    ]"#;
    let rules = rules(&[("wounds", table)]);
    let (cut, club) = (
        rules.id("core:damage.cut").unwrap(),
        rules[rules.id::<scathe_core::ItemDef>("t:club").unwrap()].means(),
    );
    let wound = |severity, shape: &dyn Fn(Act) -> Act| {
        let mut town = Town::new(&rules, 1);
        let [ada] = town.cast(["Ada"]);
        rules
            .key(town.it.harm(shape(Act::new(ada, severity))).unwrap().harm.wound.unwrap())
            .unwrap()
    };
    assert_eq!(wound(0.29, &|act| act.of_kind(cut)), "t:a_light_cut");
    assert_eq!(wound(0.3, &|act| act.of_kind(cut)), "t:b_any_cut");
    assert_eq!(wound(0.1, &|act| act.of_kind(cut).by_means(club)), "t:c_clubbed");
    assert_eq!(wound(0.1, &|act| act.via(Via::Stealth)), "t:d_waylaid");
    assert_eq!(wound(0.09, &|act| act.via(Via::Stealth)), "t:any");
}

#[test]
fn hurt_adds_up_and_eases_as_wounds_heal() {
    let mut town = Town::new(&rules(&[]), 1);
    let [ada, bert] = town.cast(["Ada", "Bert"]);
    town.strike(ada, bert, 0.25);
    let cut = town.id("core:damage.cut");
    assert_eq!(town.it.harm(Act::new(bert, 0.25).of_kind(cut)).unwrap().hurt, 0.5);
    assert_eq!(
        town.ask("q.wounded('Bert', 'core:damage.cut') - q.wounded('Bert', 'core:damage.fire')"),
        0.5
    );
    town.wait(60);
    assert_eq!(town.of(bert).hurt(), 0.25);
    town.wait(600);
    assert_eq!(town.of(bert).hurt(), 0.0);
}

#[test]
fn somebody_who_is_down_does_nothing_until_they_come_round_or_are_helped_up() {
    let mut town = Town::new(&tuned("body: (down_for: 30)"), 1);
    let [ada, bert, cole] = town.cast(["Ada", "Bert", "Cole"]);
    town.run(Act::new(ada, 0.79));
    assert!(!town.of(ada).is_down());
    [ada, bert].into_iter().for_each(|who| drop(town.run(Act::new(who, 0.8))));
    assert_eq!(town.eat(ada), Err(Refusal::Down));
    town.run(Doing::new(cole, Deed::Tend).to(bert));
    town.wait(29);
    assert_eq!([ada, bert].map(|who| town.of(who).is_down()), [true, false]);
    town.wait(1);
    assert!(town.eat(ada).is_ok());
}

#[test]
fn harm_kills_as_often_as_lethality_says_and_by_default_never() {
    let rules = rules(&[]);
    let dead = |lethality: Option<f32>, new: NewPerson| {
        of_200(&rules, |town| {
            lethality.into_iter().for_each(|it| town.dial(Dial::Lethality, it));
            let who = town.admit(new.clone());
            town.run(Act::new(who, 1.0));
            assert_eq!(town.of(who).is_down(), town.of(who).is_alive());
            !town.of(who).is_alive()
        })
    };
    let ada = || NewPerson::new("Ada");
    assert_eq!(dead(None, ada()), 0);
    assert!((80..120).contains(&dead(Some(1.0), ada())));
    assert_eq!(dead(Some(2.0), ada()), 200);
    assert_eq!(dead(Some(2.0), ada().with_dial(Dial::Lethality, 0.0)), 0);
    assert_eq!(dead(Some(2.0), ada().as_player()), 0);
}

#[test]
fn a_player_runs_the_same_courses_has_no_mind_and_dies_only_if_allowed() {
    let mut town = Town::new(&tuned("dials: {Lethality: 2}, body: (players_die: true)"), 1);
    let (you, [ada]) = (town.admit(NewPerson::new("You").as_player()), town.cast(["Ada"]));
    town.strike(ada, you, 0.5);
    assert_eq!(town.phase(you), Some(("sore", 60)));
    assert_eq!((town.blames(you), town.of(you).regards().count()), (None, 0));
    town.strike(ada, you, 0.5);
    assert!(!town.of(you).is_alive());
}

#[test]
fn a_killing_is_mourned_remembered_and_a_murder_and_the_goods_pass_on() {
    let mut town = Town::new(&tuned("dials: {Lethality: 2}"), 1);
    let (coin, [ada, friend]) = (town.id("t:coin"), town.cast(["Ada", "Friend"]));
    let bert = town.admit(NewPerson::new("Bert").carrying(coin, 3));
    let home = town.of(bert).home().unwrap();
    let [lodger, wife] = ["Lodger", "Wife"]
        .map(|it| town.it.add_person(NewPerson::new(it).living_at(home)).unwrap());
    [(bert, wife), (wife, bert), (friend, bert)]
        .into_iter()
        .for_each(|(a, b)| town.like(a, b, 0.8));

    let incident = town.strike(ada, bert, 1.0).harm.incident;
    assert_eq!(town.it.incident(incident).unwrap().crime, Some(town.id("t:murder")));
    assert_eq!(town.total("crimes"), 1);
    assert_eq!([wife, lodger].map(|who| town.of(who).feeling(Feeling::Grief)), [0.8, 0.0]);
    assert_eq!(town.of(wife).goods().collect::<Vec<_>>(), [(coin, 3)]);
    assert_eq!(town.of(wife).memories().next().unwrap().part, Part::Mourned);
    // The wife was at home, and blames nobody until she is told.
    assert_eq!([friend, wife].map(|who| town.of(who).regard(ada).grudge > 0.0), [true, false]);
    town.go(friend, home);
    town.run(Doing::new(friend, Deed::Talk).to(wife));
    assert!(town.of(wife).regard(ada).hurt_by > 0.0);
    assert_eq!(
        (town.of(bert).place(), town.it.harm(Act::new(bert, 0.1))),
        (None, Err(Refusal::Dead))
    );
}

#[test]
fn a_grudge_goes_by_severity_and_intent() {
    for (intent, share) in [
        (Intent::Meant, 1.0),
        (Intent::Careless, 0.4),
        (Intent::Accident, 0.1),
        (Intent::Defence, 0.0),
    ] {
        let mut town = Town::new(&rules(&[]), 1);
        let [ada, bert] = town.cast(["Ada", "Bert"]);
        town.run(Act::new(bert, 0.4).by(ada).with_intent(intent));
        let regard = town.of(bert).regard(ada);
        [regard.grudge, regard.hurt_by, -regard.liking]
            .into_iter()
            .for_each(|it| assert_near(it, 0.6 * share));
    }
}

#[test]
fn the_timid_fear_more_and_the_forgiving_forget_sooner() {
    let mut town = Town::new(&rules(&[]), 1);
    let [ada] = town.cast(["Ada"]);
    let meek = town.admit(
        NewPerson::new("Meek").with_trait(Trait::Nerve, 0.1).with_trait(Trait::Forgiveness, 1.0),
    );
    let bold = town.admit(
        NewPerson::new("Bold").with_trait(Trait::Nerve, 0.9).with_trait(Trait::Forgiveness, 0.0),
    );
    [meek, bold].into_iter().for_each(|who| drop(town.strike(ada, who, 0.5)));
    assert!(town.of(meek).regard(ada).fear > 5.0 * town.of(bold).regard(ada).fear);
    assert_eq!(
        town.ask(
            "q.feels('Meek', 'fright') && q.feels('Bold', 'fury') && q.feels('Bold', 'shock')"
        ),
        1.0
    );
    assert_eq!(town.ask("q.feels('Meek', 'fury') + q.feels('Bold', 'fright')"), 0.0);
    assert_eq!(
        town.ask("q.danger('Meek', 'inn') > q.danger('Bold', 'inn') && !q.danger('Meek', 'lane')"),
        1.0
    );
    town.wait(40 * DAY);
    assert_eq!([meek, bold].map(|who| town.of(who).regard(ada).grudge > 0.0), [false, true]);
}

#[test]
fn revenge_is_wanted_past_a_threshold_and_sated_by_harm_dealt_back() {
    let mut town = Town::new(&rules(&[]), 1);
    let [ada, bert] = town.cast(["Ada", "Bert"]);
    town.strike(ada, bert, 0.1);
    assert_eq!(town.ask("q.vengeance('Bert', 'Ada')"), 0.0);
    town.dial(Dial::Vengeance, 2.0);
    assert_near(town.ask("q.vengeance('Bert', 'Ada')"), 0.3);
    town.strike(bert, ada, 0.2);
    assert_eq!(town.ask("q.hurt_by('Bert', 'Ada') == 0 && q.grudge('Bert', 'Ada') > 0"), 1.0);
}

#[test]
fn households_feud_only_where_content_allows_it() {
    for (settings, feuds) in [("", false), ("mind: (feud_at: 0.5)", true)] {
        let mut town = Town::new(&tuned(settings), 1);
        let [ada, bert] = town.cast(["Ada", "Bert"]);
        let home = town.of(bert).home().unwrap();
        let kin = town.it.add_person(NewPerson::new("Kin").living_at(home)).unwrap();
        town.strike(ada, bert, 0.5);
        assert_eq!(town.ask("q.feuding('Ada', 'Kin')") > 0.0, feuds);
        assert_eq!(town.of(kin).regard(ada).grudge > 0.0, feuds);
    }
}
