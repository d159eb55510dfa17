//! The commands on village scenarios.

use crate::shell::{Desk, repository, scathe};

const STEW: &str = "packs/village/scenarios/stew.ron";

#[test]
fn a_poisoning_has_a_chronicle_that_reads_as_a_story() {
    let output = scathe(repository(), &["run", STEW]);
    assert_eq!((output.code, output.err.as_str()), (0, ""));
    // The hash moves with any record of the pack, and the story only with those that it uses.
    insta::assert_snapshot!(output.out.split("hash ").next().unwrap());
}

#[test]
fn why_shows_the_evidence_behind_a_suspicion() {
    insta::assert_snapshot!(scathe(repository(), &["why", STEW, "Bram"]).out);
}

#[test]
fn json_has_the_chronicle_the_totals_and_the_suspicions_of_the_seed_and_minute_asked_for() {
    let run = |seed| {
        scathe(repository(), &["run", STEW, "--seed", seed, "--tick", "1300", "--format", "json"])
            .json()
    };
    let report = run("5");
    assert_eq!((&report["ticks"], &report["totals"]["doses"]), (&1300.into(), &1.into()));
    assert_eq!(report["events"][1]["place"], "the Plough");
    assert_eq!(report["suspicions"][0]["culprit"], "Sib");
    assert!(report == run("5") && report["hash"] != run("6")["hash"]);
}

#[test]
fn a_wrong_name_a_minute_past_the_end_and_what_is_for_the_other_kind_of_scenario_are_misuse() {
    let cases: [(&[&str], &str); 7] = [
        (&["eval", "1", "--scenario", STEW], "is a village"),
        (&["weights", STEW], "no stats to weigh"),
        (&["why", STEW, "Bram", "--last", "3"], "this is a village"),
        (&["explain", STEW, "Bram"], "is a village"),
        (&["why", STEW, "Bram", "Sibb"], "did you mean `Sib`?"),
        (&["why", STEW, "Bram", "--tick", "99999"], "before minute 99999"),
        (&["why", "packs/duel/scenarios/fight.ron", "knight", "boar"], "only for a village"),
    ];
    for (arguments, message) in cases {
        let output = scathe(repository(), arguments);
        assert!(output.code == 2 && output.err.contains(message), "{}", output.err);
    }
}

#[test]
fn check_reports_a_village_scenarios_faults_even_if_its_pack_does_not_load() {
    let desk = Desk::new();
    desk.write("game/data/wounds/cut.ron", r#"(id: "game:cut", course: "game:none")"#);
    desk.write(
        "game/scenarios/tale.ron",
        r#"VillageScenario(village: (people: ["Ada"]), script: [Kill("Eve")])"#,
    );
    let report = desk.scathe(&["check", "game", "--format", "json"]).json();
    let codes: Vec<_> =
        report["diagnostics"].as_array().unwrap().iter().map(|it| &it["code"]).collect();
    assert_eq!(codes, ["unknown-key", "unknown-name"]);
}

#[test]
fn one_run_and_a_study_are_each_written_as_a_page() {
    let (desk, stew) = (Desk::new(), repository().join(STEW));
    let stew = stew.to_str().unwrap();
    assert_eq!(desk.scathe(&["run", stew, "--tick", "1200", "--html", "run.html"]).code, 0);
    let page = desk.read("run.html");
    for part in [
        "until day 1, 20:00",
        "Sib slipped nightshade",
        "Sib poisoned Bram",
        "doses</td><td class=\"\">1<",
    ] {
        assert!(page.contains(part), "no {part} in {page}");
    }
    assert_eq!(desk.scathe(&["sim", stew, "--runs", "3", "--html", "sim.html"]).code, 0);
    assert!(desk.read("sim.html").contains("harms taken"));
}

#[test]
fn json_gives_a_number_no_more_digits_than_it_has() {
    let json = |arguments: &[&str]| {
        scathe(repository(), &[arguments, &["--format", "json"]].concat()).json()
    };
    let (run, why) = (json(&["run", STEW]), json(&["why", STEW, "Bram"]));
    let strengths = run["suspicions"].as_array().unwrap().iter().map(|it| &it["strength"]);
    for number in strengths.chain([&why["reasons"][0]["liking"], &why["reasons"][0]["grudge"]]) {
        let number = number.as_f64().unwrap();
        assert_eq!(number.to_string(), (number as f32).to_string());
    }
}
