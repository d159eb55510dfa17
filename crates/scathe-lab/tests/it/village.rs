//! Village scenarios, and what the example village does over many seeds.

use scathe_aftermath::{Dial, EventKind, Intent, Minute, Via};
use scathe_core::data::Source;
use scathe_core::{Diagnostics, Extensions, Pack, Rules};
use scathe_lab::village::{Detail, VillageOptions, VillageRun, VillageScenario};

macro_rules! shipped {
    ($path:literal) => {
        include_str!(concat!("../../../../packs/village/scenarios/", $path))
    };
}

fn read(text: &str) -> Result<VillageScenario, Diagnostics> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../packs/village");
    let packs = [Pack::read(folder).unwrap()];
    let rules = Rules::from_packs_with(packs, &scathe_aftermath::extend(Extensions::new()));
    VillageScenario::read(&rules.unwrap(), &Source::new("tale.ron", text))
}

fn thornby(script: &str) -> Result<VillageScenario, Diagnostics> {
    read(&format!(
        r#"VillageScenario(village: "village:thornby", start: "12:00", script: [{script}])"#
    ))
}

fn on_200_seeds(scenario: &VillageScenario, options: VillageOptions) -> Vec<VillageRun> {
    let runs: Vec<_> = (0..200).map(|seed| scenario.run_with(options.clone().seed(seed))).collect();
    runs.iter().for_each(|run| assert!(run.passed(), "{}", run.diagnostics()));
    runs
}

fn total(runs: &[VillageRun], name: &str) -> u64 {
    runs.iter().map(|run| run.totals().get(name).unwrap()).sum()
}

/// Three people with every reason and means to hurt two others, left alone for two days.
fn powder_keg() -> VillageScenario {
    let script = r#"
        Move(["Bram", "Hob", "Sib", "Wat", "Tam"], "the green"),
        Do("Bram", Harm(0.45, ["core:damage.cut"]), "Sib"), Do("Hob", Harm(0.45, ["core:damage.cut"]), "Wat"),
        Do("Bram", Harm(0.45, ["core:damage.cut"]), "Tam"), Cure("Sib"), Cure("Wat"), Cure("Tam"),
        SetGoods("Sib", "village:nightshade", 2), SetGoods("Wat", "village:snare", 2),
        Do("Odo", Harm(1, ["core:damage.impact"])), Wait("2d")"#;
    thornby(script).unwrap()
}

#[test]
fn nobody_dies_at_lethality_0_however_violent_things_get() {
    let options = || VillageOptions::new().dial(Dial::Violence, 50.0);
    let scenario = powder_keg();
    let safe = on_200_seeds(&scenario, options());
    assert!(
        total(&safe, "downs") >= 200 && total(&safe, "doses") > 10 && total(&safe, "fights") > 50
    );
    assert_eq!(total(&safe, "deaths"), 0);
    let deadly =
        (0..20).map(|seed| scenario.run_with(options().dial(Dial::Lethality, 1.0).seed(seed)));
    assert!(total(&deadly.collect::<Vec<_>>(), "deaths") > 0);
}

#[test]
fn nobody_chooses_harm_at_violence_0_however_much_they_want_revenge() {
    let options = VillageOptions::new().dial(Dial::Violence, 0.0).dial(Dial::Vengeance, 50.0);
    let runs = on_200_seeds(&powder_keg(), options);
    assert_eq!(["fights", "traps_set", "poisonings"].map(|name| total(&runs, name)), [0; 3]);
    for event in runs.iter().flat_map(VillageRun::events).filter(|event| event.at > Minute(12 * 60))
    {
        if let EventKind::Harmed(harm) = &event.kind {
            assert!(matches!(harm.intent, Intent::Careless | Intent::Accident), "{harm:?}");
        }
    }
}

#[test]
fn a_grudge_follows_each_meant_blow_and_none_follows_defence() {
    let options = VillageOptions::new().until(Minute(19 * 60 + 30));
    let (mut struck, mut defended) = (0, 0);
    for run in on_200_seeds(&read(shipped!("brawl.ron")).unwrap(), options) {
        for event in run.events() {
            let EventKind::Harmed(harm) = &event.kind else { continue };
            let Some(by) = harm.by.filter(|_| harm.via == Via::Blow) else { continue };
            let regard = run.aftermath().person(harm.victim).unwrap().regard(by);
            let (is_meant, is_defence) =
                (harm.intent == Intent::Meant, harm.intent == Intent::Defence);
            assert!(!is_meant || regard.grudge > 0.0, "{harm:?}");
            assert!(!is_defence || regard.over != Some(harm.incident), "{harm:?}");
            (struck, defended) = (struck + u32::from(is_meant), defended + u32::from(is_defence));
        }
    }
    assert!(struck > 200 && defended > 200);
}

#[test]
fn the_poisoner_is_suspected_sometimes_and_not_always_and_sometimes_an_innocent_is() {
    let options = VillageOptions::new().until(Minute(21 * 60));
    let runs = on_200_seeds(&read(shipped!("stew.ron")).unwrap(), options);
    let victim_blames = |is_right| {
        let does = |run: &&VillageRun| {
            let poisoning =
                |it: &scathe_lab::village::Suspicion| it.of.starts_with("poisoned Bram");
            run.suspicions()
                .iter()
                .any(|it| it.who == "Bram" && poisoning(it) && it.is_right == is_right)
        };
        runs.iter().filter(does).count()
    };
    let (rightly, wrongly) = (victim_blames(true), victim_blames(false));
    assert!((20..180).contains(&rightly) && (20..180).contains(&wrongly), "{rightly} {wrongly}");
}

#[test]
fn a_wrong_name_is_reported_wherever_a_script_uses_it() {
    let faults = thornby(
        r#"Move(["Tma"], "the Plow"), Expect("q.at('Brma', 'the Plough')"), Expect("q.hurt('this')")"#,
    );
    let faults = faults.unwrap_err();
    let found: Vec<_> = faults.iter().map(|it| it.message()).collect();
    let wanted = [
        "no person is called `Tma`",
        "no place is called `the Plow`",
        "no person is called `Brma`",
    ];
    assert_eq!(found, [&wanted[..], &["a formula in a scenario cannot read this"]].concat());
    assert_eq!(thornby(r#"Wait("7301d")"#).unwrap_err()[0].code().name(), "limit");
}

#[test]
fn each_kind_of_expectation_can_fail_and_a_refusal_is_only_told() {
    let script = r#"
        Expect("q.trait('Bram', 'might') < 0.5"), WaitUntil("q.down('Tam')", 3),
        ExpectRefused(Kill("Odo")), ExpectRefused(Kill("Odo"), Apart), ExpectRefused(Kill("Odo"), Dead),
        Do("Odo", Tend)"#;
    let run = thornby(script).unwrap().run();
    let faults = run.diagnostics();
    let wanted = [
        "on day 1, 12:00, 0.8 < 0.5 does not hold",
        "on day 1, 12:03, this does not hold",
        "on day 1, 12:03, this was not refused",
        "on day 1, 12:03, this was refused with `Dead`",
    ];
    assert_eq!(faults.iter().map(|it| it.message()).collect::<Vec<_>>(), wanted);
    assert_eq!(
        run.chronicle(Detail::Story).pop().unwrap().text,
        "(Line 4 was refused: somebody is dead.)"
    );
}

/// The whole chronicle of a script for Ada, Bert and the watch, under a few named things.
fn told_at_the_inn(script: &str) -> String {
    let items = r#"[
        (id: "t:club", means: (use: Strike)), (id: "t:stone", means: (use: Throw)),
        (id: "t:sling", means: (use: Shoot)), (id: "t:wand", means: (use: Cast)),
        (id: "t:wire", means: (use: Set((shape: Circle(1), bites: OnEnter(once: true), hit: ())))),
    ]"#;
    let pack = Pack::new("t")
        .with("pack.ron", r#"(id: "t", version: "0.1.0", format: 1)"#)
        .with("data/items/all.ron", items)
        .with("data/traps/all.ron", r#"[(id: "t:a", item: "t:wire", name: "springe"), (id: "t:trip_wire", item: "t:wire")]"#)
        .with("data/crimes/all.ron", r#"(id: "t:b", name: "a breach of the peace", from: (intents: [Meant]))"#);
    let rules = Rules::from_packs_with([pack], &scathe_aftermath::extend(Extensions::new()));
    let text = format!(
        r#"(village: (places: ["the inn"], people: [(name: "Ada", home: "the inn"),
            (name: "Bert", home: "the inn"), (name: "Cole", home: "the inn", watch: true)]), script: [{script}])"#
    );
    let run = VillageScenario::read(&rules.unwrap(), &Source::new("inn.ron", &text)).unwrap().run();
    assert!(run.passed(), "{}", run.diagnostics());
    run.chronicle(Detail::All).into_iter().map(|passage| passage.text + " ").collect()
}

#[test]
fn a_chronicle_calls_crimes_and_traps_by_their_names_or_else_their_keys() {
    let told = told_at_the_inn(
        r#"SetGoods("Ada", "t:wire", 2), Do("Ada", Harm(0.3), "Bert"),
        Do("Ada", Set("t:a")), Do("Ada", Set("t:trip_wire"))"#,
    );
    for words in ["a breach of the peace", "set a springe", "set a trip wire"] {
        assert!(told.contains(words), "{words}: {told}");
    }
}

#[test]
fn a_chronicle_tells_how_a_means_was_used() {
    for (item, words) in [
        ("club", "Ada struck Bert"),
        ("stone", "Ada pelted Bert with a stone."),
        ("sling", "Ada shot Bert with a sling."),
        ("wand", "Ada cast a spell on Bert with a wand."),
    ] {
        let told = told_at_the_inn(&format!(
            r#"SetGoods("Ada", "t:{item}", 1), Do("Ada", Harm(severity: 0.3, with: "t:{item}"), "Bert")"#
        ));
        assert!(told.contains(words), "{told}");
    }
}

#[test]
fn a_village_stays_in_sync_and_the_check_changes_nothing() {
    let scenario = powder_keg();
    let (plain, checked) = (scenario.run(), scenario.run_with(VillageOptions::new().sync()));
    assert!(checked.passed(), "{}", checked.diagnostics());
    assert_eq!(checked.hash(), plain.hash());
    assert_eq!(checked.chronicle(Detail::All), plain.chronicle(Detail::All));
}
