//! How courses run.

use scathe_aftermath::*;

use crate::town::*;

fn with_course(fields: &str) -> (Town, PersonId, PersonId) {
    let course = format!(r#"(id: "t:ill", {fields})"#);
    let mut town = Town::new(&rules(&[("courses", &course), ("tags", r#"(id: "t:toil")"#)]), 1);
    let [ada, bert] = town.cast(["Ada", "Bert"]);
    (town, ada, bert)
}

#[test]
fn one_step_of_480_minutes_equals_480_of_one() {
    let play = |steps: u32| {
        let mut town = Town::new(&rules(&[]), 1);
        let [ada] = town.cast(["Ada"]);
        town.run(Act::new(ada, 0.5));
        (0..steps).for_each(|_| town.wait(480 / steps));
        assert_eq!(town.phase(ada), Some(("stiff", 180)));
        (town.events(), town.it.hash())
    };
    assert_eq!(play(1), play(480));
}

#[test]
fn a_phase_lasts_twice_as_long_at_full_severity_and_half_at_none() {
    for (severity, minutes) in [(0.0, 50), (0.5, 100), (0.75, 141), (1.0, 200)] {
        let (mut town, ada, _) = with_course(r#"phases: [("ill", 100)]"#);
        town.afflict(ada, "t:ill", severity);
        assert_eq!(town.phase(ada), Some(("ill", minutes)));
    }
}

#[test]
fn a_factor_is_twice_as_deep_at_full_severity_and_nothing_at_none() {
    for (severity, factor) in [(0.0, 1.0), (0.5, 0.5), (1.0, 0.25)] {
        let (mut town, ada, _) =
            with_course(r#"phases: [(name: "ill", lasts: 9, factors: {"t:toil": 0.5})]"#);
        town.afflict(ada, "t:ill", severity);
        assert_near(town.of(ada).factor(town.id("t:toil")), factor);
    }
}

#[test]
fn a_course_can_say_its_own_scaling() {
    let (mut town, ada, _) =
        with_course(r#"severity: (at: 0.25, stretch: 3), phases: [("ill", 100)]"#);
    town.afflict(ada, "t:ill", 0.75);
    assert_eq!(town.phase(ada), Some(("ill", 300)));
}

#[test]
fn a_second_helping_is_ignored_extends_restarts_or_worsens() {
    let cases = [
        ("Ignore", ("late", 70), 0.5),
        ("Extend", ("late", 170), 0.5),
        ("Restart", ("early", 10), 0.5),
        ("Worsen", ("late", 170), 1.0),
    ];
    for (again, phase, severity) in cases {
        let (mut town, ada, _) =
            with_course(&format!(r#"again: {again}, phases: [("early", 10), ("late", 100)]"#));
        town.afflict(ada, "t:ill", 0.5);
        town.wait(40);
        town.afflict(ada, "t:ill", 0.5);
        assert_eq!((town.phase(ada), town.of(ada).hurt()), (Some(phase), severity), "{again}");
    }
}

#[test]
fn a_length_is_drawn_from_all_of_its_range() {
    let rules = rules(&[("courses", r#"(id: "t:ill", phases: [("ill", (3, 6))])"#)]);
    let length = |seed| {
        let mut town = Town::new(&rules, seed);
        let [ada] = town.cast(["Ada"]);
        town.afflict(ada, "t:ill", 0.5);
        town.phase(ada).unwrap().1
    };
    assert_eq!((0..60).map(length).collect::<std::collections::BTreeSet<_>>(), [3, 4, 5, 6].into());
}

#[test]
fn a_tended_cut_heals_sooner_and_an_untended_one_festers() {
    let cut = r#"phases: [(name: "open", lasts: 100, next: [To("closing", "v.tended > 0")]),
        (name: "festering", lasts: 500, next: [End()]), ("closing", 500)]"#;
    let (mut town, ada, bert) = with_course(cut);
    let [cole] = town.cast(["Cole"]);
    [ada, bert].into_iter().for_each(|who| town.afflict(who, "t:ill", 0.5));
    town.run(Doing::new(cole, Deed::Tend).to(ada));
    // Middling skill tends at 0.7, which saves 0.7 of three tenths.
    assert_eq!(town.phase(ada), Some(("open", 79)));
    assert_eq!(town.it.can(&Doing::new(cole, Deed::Tend).to(ada)), Err(Refusal::NothingToDo));
    town.wait(100);
    assert_eq!(
        [town.phase(ada), town.phase(bert)],
        [Some(("closing", 479)), Some(("festering", 500))]
    );
    town.wait(500);
    assert_eq!(town.phase(bert), None);
}

#[test]
fn a_course_starts_in_the_band_that_its_severity_says() {
    let bands = r#"severity: (stretch: 1), phases: [(name: "drunk", lasts: 9, when: "v.severity > 0.6"), ("merry", 9)]"#;
    let (mut town, ada, bert) = with_course(bands);
    town.afflict(ada, "t:ill", 0.7);
    town.afflict(bert, "t:ill", 0.3);
    assert_eq!([town.phase(ada), town.phase(bert)], [Some(("drunk", 9)), Some(("merry", 9))]);
}

#[test]
fn a_quiet_phase_is_not_felt_but_its_factors_work() {
    let (mut town, ada, _) = with_course(
        r#"phases: [(name: "brewing", lasts: 30, quiet: true, factors: {"t:toil": 0.5}), ("ill", 9)]"#,
    );
    town.afflict(ada, "t:ill", 0.5);
    assert_eq!(town.ask("q.under('Ada', 't:ill') + q.hurt('Ada') + q.feels('Ada', 'pain')"), 0.0);
    assert_eq!(town.of(ada).factor(town.id("t:toil")), 0.5);
    town.wait(30);
    assert_eq!(town.ask("q.under('Ada', 't:ill') + q.feels('Ada', 'pain')"), 1.5);
}

#[test]
fn a_dose_shows_in_the_phase_that_tells_and_not_when_it_is_first_felt() {
    let patch = r#"(id: "t:poisoned", phases: Add([(name: "telltale", lasts: 9, tells: true)]))"#;
    let mut town = Town::new(&rules(&[("courses.update", patch)]), 1);
    let [ada, bert] = town.cast(["Ada", "Bert"]);
    town.run(Doing::new(ada, town.bane(1)).to(bert).seen_by([]));
    town.eat(bert).unwrap();
    town.wait(329);
    assert_eq!((town.of(bert).hurt(), town.of(bert).memories().count()), (0.5, 0));
    town.wait(1);
    assert_eq!(town.of(bert).memories().count(), 1);
}

#[test]
fn a_fatal_phase_kills_the_ill_and_the_wounded_only_as_lethality_says() {
    let fatal =
        r#"(id: "t:rot", phases: [(name: "fever", lasts: 10, dies: true), ("spared", 900)])"#;
    let rules = rules(&[("courses", fatal), ("wounds", r#"(id: "t:rot", course: "t:rot")"#)]);
    let dead = |lethality, is_harm| {
        of_200(&rules, |town| {
            let [ada] = town.cast(["Ada"]);
            town.dial(Dial::Lethality, lethality);
            if is_harm {
                drop(town.run(Act::new(ada, 0.5)))
            } else {
                town.afflict(ada, "t:rot", 0.5)
            }
            town.wait(10);
            assert_eq!(town.of(ada).is_alive(), town.phase(ada) == Some(("spared", 900)));
            !town.of(ada).is_alive()
        })
    };
    assert_eq!([dead(0.0, false), dead(0.0, true), dead(1.0, true)], [200, 0, 200]);
    assert!((30..70).contains(&dead(0.25, true)));
}

#[test]
fn the_healing_dials_of_the_world_and_the_person_multiply() {
    let mut town = Town::new(&rules(&[]), 1);
    let ada = town.admit(NewPerson::new("Ada").with_dial(Dial::Healing, 3.0));
    town.dial(Dial::Healing, 2.0);
    town.run(Act::new(ada, 0.5));
    assert_eq!(town.phase(ada), Some(("sore", 10)));
    town.run(Command::Cure { who: ada, course: None });
    assert_eq!(town.phase(ada), None);
}

/// A town in which `t:poisoned` has these fields, and somebody who has just had a dose of it.
fn dosed(fields: &str, severity: f32) -> (Town, [PersonId; 2]) {
    let patch = format!(r#"(id: "t:poisoned", {fields})"#);
    let mut town = Town::new(&rules(&[("courses.update", &patch)]), 1);
    let pair = town.cast(["Ada", "Bert"]);
    dose(&mut town, pair, severity);
    (town, pair)
}

fn dose(town: &mut Town, [by, victim]: [PersonId; 2], severity: f32) -> HarmReport {
    let Outcome::Harm(report) = town.run(Doing::new(by, unseen_bane(town, severity)).to(victim))
    else {
        panic!("a harm is reported");
    };
    report
}

fn unseen_bane(town: &Town, severity: f32) -> Deed {
    let mut deed = Deed::harm(severity, Some(town.id("t:bane")));
    if let Deed::Harm { via, .. } = &mut deed {
        *via = Via::Dose;
    }
    deed
}

#[test]
fn a_harm_shows_even_if_the_phase_that_tells_is_passed_over() {
    let phases = r#"[(name: "hidden", lasts: 30, quiet: true),
        (name: "fits", lasts: 30, tells: true, when: "v.severity > 0.9"), ("sick", 300)]"#;
    let (mut town, _) = dosed(&format!("phases: Replace({phases})"), 0.5);
    assert_eq!(town.total("crimes"), 0);
    town.wait(30);
    assert_eq!(town.total("crimes"), 1);
}

#[test]
fn hurt_puts_somebody_down_before_its_cause_has_shown() {
    let phases = r#"phases: Replace([("ill", 60), (name: "plain", lasts: 60, tells: true)])"#;
    let (town, _) = dosed(phases, 0.9);
    assert_eq!((town.total("downs"), town.total("crimes")), (1, 0));
}

#[test]
fn a_course_that_restarts_is_quiet_again() {
    let (mut town, pair) = dosed("again: Restart", 0.3);
    town.wait(60);
    assert!(!dose(&mut town, pair, 0.3).has_shown);
}

#[test]
fn a_death_is_put_down_to_the_gravest_harm_of_its_course_and_the_dead_suspect_nobody() {
    let phases =
        r#"phases: Replace([(name: "hidden", lasts: 60, quiet: true, dies: true), ("sick", 9)])"#;
    let (mut town, [ada, bert]) = dosed(phases, 0.6);
    let [cal] = town.cast(["Cal"]);
    town.dial(Dial::Lethality, 1.0);
    town.dial(Dial::Suspicion, 10.0);
    dose(&mut town, [cal, bert], 0.01);
    town.wait(DAY);
    let events = town.events();
    let fatal = events.iter().find_map(|event| match event.kind {
        EventKind::Died { incident, .. } => town.it.incident(incident?),
        _ => None,
    });
    assert_eq!(fatal.unwrap().first.by, Some(ada));
    assert!(
        !events.iter().any(|it| matches!(it.kind, EventKind::Believed { who, .. } if who == bert))
    );
}

#[test]
fn a_course_that_adds_no_hurt_puts_nobody_down_again() {
    let (mut town, ada, bert) = with_course(r#"phases: [(name: "merry", lasts: 9, hurts: 0)]"#);
    town.run(Act::new(ada, 0.9));
    town.run(Doing::new(bert, Deed::Tend).to(ada));
    town.afflict(ada, "t:ill", 0.5);
    assert_eq!((town.of(ada).is_down(), town.total("downs")), (false, 1));
}

#[test]
fn a_second_helping_never_eases_a_course_that_worsens() {
    let (mut town, ada, _) = with_course(
        r#"again: Worsen,
        phases: [(name: "sore", lasts: 60, hurts: 0.5), (name: "stiff", lasts: 900, hurts: 0.25)]"#,
    );
    town.afflict(ada, "t:ill", 0.5);
    town.wait(60);
    assert_near(town.of(ada).hurt(), 0.125);
    town.afflict(ada, "t:ill", 0.1);
    assert_near(town.of(ada).hurt(), 0.125 + 0.1 * 0.5);
}

#[test]
fn a_quiet_phase_has_its_tags() {
    let (mut town, ada, _) =
        with_course(r#"phases: [(name: "brewing", lasts: 30, quiet: true, tags: ["t:toil"])]"#);
    town.afflict(ada, "t:ill", 0.5);
    assert_eq!(town.ask("q.has_tag('Ada', 't:toil')"), 1.0);
}

#[test]
fn a_factor_holds_for_the_descendants_of_its_tag() {
    let course = r#"(id: "t:ill", phases: [(name: "ill", lasts: 9, factors: {"t:toil": 0.5})])"#;
    let tags = r#"[(id: "t:toil.digging"), (id: "t:rest")]"#;
    let mut town = Town::new(&rules(&[("courses", course), ("tags", tags)]), 1);
    let [ada] = town.cast(["Ada"]);
    town.afflict(ada, "t:ill", 0.5);
    let factors = ["t:toil.digging", "t:rest"].map(|tag| town.of(ada).factor(town.id(tag)));
    assert_eq!(factors, [0.5, 1.0]);
}

#[test]
fn a_second_helping_never_eases_a_course_that_began_in_a_mild_band() {
    let (mut town, ada, _) = with_course(
        r#"again: Worsen,
        phases: [(name: "grave", lasts: 60, when: "v.severity > 0.6"), (name: "mild", lasts: 900, hurts: 0.5)]"#,
    );
    town.afflict(ada, "t:ill", 0.4);
    assert_near(town.of(ada).hurt(), 0.2);
    town.afflict(ada, "t:ill", 0.1);
    assert_near(town.of(ada).hurt(), 0.25);
}

#[test]
fn a_second_helping_neither_ends_a_course_nor_moves_it_to_a_milder_band() {
    for rest in ["", r#"(name: "mild", lasts: 900, hurts: 0.2)"#] {
        let (mut town, ada, _) = with_course(&format!(
            r#"again: Worsen, phases: [
                (name: "grave", lasts: 60, when: "v.severity > 0.6"),
                (name: "middling", lasts: 900, hurts: 0.5, when: "v.severity > 0.3"),
                {rest}
            ]"#
        ));
        town.afflict(ada, "t:ill", 0.4);
        town.afflict(ada, "t:ill", 0.05);
        assert_near(town.of(ada).hurt(), 0.225);
    }
}

#[test]
fn a_second_helping_adds_to_a_course_that_has_gone_quiet() {
    let (mut town, ada, _) = with_course(
        r#"again: Worsen, severity: (stretch: 1), phases: [("cramps", 10),
            (name: "lull", lasts: 60, quiet: true), (name: "failure", lasts: 9, when: "v.severity > 0.5")]"#,
    );
    town.afflict(ada, "t:ill", 0.6);
    town.wait(20);
    town.afflict(ada, "t:ill", 0.05);
    assert_eq!(town.phase(ada), Some(("lull", 50)));
    town.wait(50);
    assert_near(town.of(ada).hurt(), 0.65);
}

const BANDS: &str = r#"again: Worsen, severity: (stretch: 1), phases: [
    (name: "grave", lasts: 60, when: "v.severity > 0.6"), (name: "mild", lasts: 900, hurts: 0.25)]"#;

#[test]
fn helpings_that_add_up_to_a_graver_band_move_a_course_into_it() {
    for (more, phase, hurt) in [(0.05, "mild", 0.1375), (0.2, "grave", 0.7), (0.5, "grave", 1.0)] {
        let (mut town, ada, _) = with_course(BANDS);
        town.afflict(ada, "t:ill", 0.5);
        town.afflict(ada, "t:ill", more);
        assert_eq!(town.phase(ada).unwrap().0, phase);
        assert_near(town.of(ada).hurt(), hurt);
    }
}

#[test]
fn a_larger_second_helping_never_hurts_less_than_a_smaller_one() {
    for (first, minutes) in [(0.3, 0), (0.5, 100), (0.7, 0), (0.7, 100), (1.0, 100)] {
        let hurts = (0..=20_u8).map(|twentieths| {
            let (mut town, ada, _) = with_course(BANDS);
            town.afflict(ada, "t:ill", first);
            town.wait(minutes);
            if twentieths > 0 {
                town.afflict(ada, "t:ill", f32::from(twentieths) / 20.0);
            }
            town.of(ada).hurt()
        });
        let hurts: Vec<_> = hurts.collect();
        assert!(hurts.is_sorted() && hurts[0] < hurts[20], "{first}, {minutes}: {hurts:?}");
    }
}

#[test]
fn a_painless_dose_puts_nobody_down_again() {
    let (mut town, [ada, bert]) =
        dosed(r#"phases: Replace([(name: "dizzy", lasts: 9, hurts: 0)])"#, 0.1);
    town.run(Act::new(bert, 1.0));
    town.run(Doing::new(ada, Deed::Tend).to(bert));
    town.dial(Dial::Lethality, 2.0);
    assert!(dose(&mut town, [ada, bert], 0.1).has_shown);
    assert!(town.of(bert).is_alive() && !town.of(bert).is_down());
    town.run(Act::new(bert, 0.1));
    assert!(!town.of(bert).is_alive(), "a blow is felt though the bruise can get no worse");
}

#[test]
fn somebody_who_dies_as_a_poison_shows_suspects_nobody() {
    let suspicions = |lethality| {
        let (mut town, [_, bert]) = dosed("again: Ignore", 1.0);
        town.dial(Dial::Lethality, lethality);
        town.dial(Dial::Suspicion, 10.0);
        town.wait(HOUR);
        let is_his =
            |it: &&Event| matches!(it.kind, EventKind::Believed { who, .. } if who == bert);
        (town.of(bert).is_alive(), town.events().iter().filter(is_his).count())
    };
    assert_eq!([suspicions(0.0), suspicions(2.0)], [(true, 1), (false, 0)]);
}
