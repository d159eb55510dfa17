//! The commands that play many runs, on a pack whose numbers can be worked out by hand.

use serde_json::Value;

use crate::shell::{Desk, Output, repository, scathe};

/// Ten strikes of 10 in five seconds, a quarter of them doubled: 25 damage a second on average.
const DRILL: &str = "game/scenarios/drill.ron";

/// Two such strikers, until one falls.
const DUEL: &str = "game/scenarios/duel.ron";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write(
        "game/data/abilities/jab.ron",
        r#"[
            (id: "game:jab", targeting: Target(range: 9), cooldown: 10, root: Serial([
                Wait(1),
                Do([Damage(to: Target, damage_type: "game:cut", base: 10)]),
            ])),
            (id: "game:bow", cooldown: 10, root: Wait(1)),
        ]"#,
    );
    desk.write(
        "game/data/factions/all.ron",
        r#"[(id: "game:red", default: Hostile), (id: "game:blue", default: Hostile)]"#,
    );
    desk.write(
        "game/data/archetypes/boxers.ron",
        r#"[
            (id: "game:boxer", faction: "game:red", stats: {"core:crit_chance": 0.25},
                abilities: ["game:jab", "game:bow"], tactics: [(ability: "game:jab")]),
            (id: "game:sack", faction: "game:blue", stats: {"core:max_health": 100000}),
        ]"#,
    );
    let scenario = |other: &str, step: &str| {
        format!(
            r#"(actors: [(name: "ann", archetype: "game:boxer"), (name: "bob", at: (0, 0, 1), {other})], script: [{step}])"#
        )
    };
    desk.write(DRILL, scenario(r#"archetype: "game:sack""#, r#"Wait("5s")"#));
    let until = r#"WaitUntil("!q.is_alive('ann') || !q.is_alive('bob')", "20s")"#;
    desk.write(DUEL, scenario(r#"archetype: "game:boxer", faction: "game:blue""#, until));
    desk
}

impl Desk {
    /// Runs a command whose arguments have no spaces.
    fn line(&self, line: &str) -> Output {
        self.scathe(&line.split(' ').collect::<Vec<_>>())
    }

    #[track_caller]
    fn report(&self, line: &str) -> Value {
        let output = self.line(&format!("{line} --format json"));
        assert_eq!(output.code, 0, "{}", output.err);
        output.json()
    }

    #[track_caller]
    fn refuses(&self, line: &str, message: &str) {
        let Output { code, out, err } = self.line(line);
        assert!(code == 2 && out.is_empty() && err.contains(message), "{line}: {code}, {out}{err}");
    }
}

fn measure<'a>(report: &'a Value, variant: usize, name: &str) -> &'a Value {
    &report["variants"][variant]["measures"][name]
}

#[track_caller]
fn covers(estimate: &Value, truth: f64) {
    let [low, high] = ["low", "high"].map(|bound| estimate[bound].as_f64().unwrap());
    assert!((low..=high).contains(&truth), "{truth} is outside {estimate}");
}

#[test]
fn a_report_reads_as_tables() {
    insta::assert_snapshot!(desk().line(&format!("sim {DUEL} --runs 100")).out);
}

#[test]
fn threads_and_shards_change_no_byte_of_any_report() {
    let desk = desk();
    let jobs = [
        format!("sim {DUEL}"),
        format!("compare {DUEL} --with ann#stats.core:armour=20"),
        format!("weights {DUEL} ann --stat core:crit_chance --stat core:armour=5"),
        format!("sweep {DUEL} game:jab#base 9 10.5"),
    ];
    for job in jobs {
        let forms = |line: &str| {
            let json = desk.line(&format!("{line} --format json --html out.html --csv out.csv"));
            assert_eq!(json.code, 0, "{}", json.err);
            [json.out, desk.read("out.html"), desk.read("out.csv"), desk.line(line).out]
        };
        let job = format!("{job} --runs 23 --seed 5");
        let alone = forms(&format!("{job} --threads 1"));
        assert!(forms(&format!("{job} --threads 3")) == alone, "{job} on threads");
        for shard in 1..=3 {
            desk.write(&shard.to_string(), desk.line(&format!("{job} --shard {shard}/3")).out);
        }
        assert!(forms("merge 3 1 2") == alone, "{job} in shards");
    }
}

#[test]
fn more_shards_than_runs_leave_some_empty() {
    let (desk, job) = (desk(), format!("sim {DUEL} --runs 2"));
    for shard in 1..=4 {
        desk.write(&shard.to_string(), desk.line(&format!("{job} --shard {shard}/4")).out);
    }
    assert_eq!(desk.line("merge 1 2 3 4").out, desk.line(&job).out);
}

#[test]
fn merge_refuses_shards_that_are_missing_repeated_mismatched_or_damaged() {
    let desk = desk();
    let shard = |file, job: &str| desk.write(file, desk.line(job).out);
    shard("first", &format!("sim {DUEL} --runs 4 --shard 1/2"));
    shard("second", &format!("sim {DUEL} --runs 4 --shard 2/2"));
    desk.refuses("merge second", "shard 1/2 is missing");
    desk.refuses("merge first second first", "shard 1/2 is given twice");
    desk.refuses("merge first nowhere", "cannot merge `nowhere`");

    let others = [
        (format!("sim {DUEL} --runs 4 --shard 2/3"), "the number of shards"),
        (format!("sim {DUEL} --runs 6 --shard 2/2"), "the number of runs"),
        (format!("sim {DUEL} --runs 4 --shard 2/2 --seed 1"), "the first seed"),
        (format!("weights {DUEL} --runs 4 --shard 2/2"), "the command"),
        (format!("sim {DRILL} --runs 4 --shard 2/2"), "the scenario or its content"),
        (format!("sim {DUEL} --runs 4 --shard 2/2 --set game:jab#base=9"), "its content"),
        (format!("sim {DUEL} --runs 4 --shard 2/2 --measure draw"), "the measures"),
    ];
    for (job, difference) in others {
        shard("other", &job);
        desk.refuses("merge first other", difference);
    }

    shard("other", &format!("weights {DUEL} --runs 4 --shard 1/2 --stat core:luck=1"));
    shard("another", &format!("weights {DUEL} --runs 4 --shard 2/2 --stat core:armour=1"));
    desk.refuses("merge other another", "the stats or values");

    let whole = desk.read("second");
    desk.write("second", &whole[..whole.len() / 2]);
    desk.refuses("merge first second", "not a whole shard");
    desk.write("second", whole.replacen("\"value\":0.0", "\"value\":1.0", 1));
    desk.refuses("merge first second", "changed after it was written");
    desk.write("second", whole.replacen(env!("CARGO_PKG_VERSION"), "0.0.0", 1));
    desk.refuses("merge first second", "from Scathe 0.0.0");
}

#[test]
fn an_extreme_runs_seed_plays_it_again() {
    let (desk, edit) = (desk(), "--set game:jab#base=7");
    let report = desk.report(&format!("sim {DUEL} --runs 40 --seed 100 {edit}"));
    let seconds = measure(&report, 0, "seconds");
    assert_ne!(seconds["min"], seconds["max"]);
    for end in ["min", "max"] {
        let run =
            desk.report(&format!("run {DUEL} --seed {} {edit}", seconds[format!("{end}_seed")]));
        assert_eq!(run["ticks"].as_f64().unwrap() / 20.0, seconds[end]);
    }
}

#[test]
fn it_stops_once_the_error_is_met_on_any_number_of_threads() {
    let (desk, job) = (desk(), format!("sim {DRILL} --measure ann.dps --error 1.2%"));
    let report = desk.report(&format!("{job} --threads 1"));
    // A run's deviation is 2.74, so 1.2% of 25 takes 320 runs, and the next look is at 390.
    assert!((250..=390).contains(&report["runs"].as_u64().unwrap()), "{}", report["runs"]);
    let [mean, high] =
        ["mean", "high"].map(|it| measure(&report, 0, "ann.dps")[it].as_f64().unwrap());
    assert!(high - mean <= 0.012 * mean);
    assert_eq!(desk.report(&format!("{job} --threads 2")), report);

    let capped = desk.line(&format!("{job} --runs 30"));
    assert_eq!((capped.code, &*capped.err), (0, "warning: the error is not met after 30 runs\n"));
}

#[test]
fn a_comparison_tells_a_real_difference_from_none() {
    let desk = desk();
    let change = |with: &str| {
        let report = desk.report(&format!("compare {DRILL} {with} --runs 60"));
        measure(&report, 1, "ann.dps")["change"].clone()
    };
    let stronger = change("--with game:jab#base=11");
    assert_eq!(stronger["verdict"], "real");
    covers(&stronger, 2.5);
    assert_eq!(change("--with game:boxer#stats.core:luck=3")["verdict"], "same");

    // Another durable id draws other rolls from the same odds.
    assert_eq!(change("--with ann#durable_id=77")["verdict"], "unclear");

    desk.write(
        "mod/pack.ron",
        r#"(id: "mod", version: "1.0.0", format: 1, dependencies: ["game"])"#,
    );
    desk.write(
        "mod/data/archetypes/a.update.ron",
        r#"(id: "game:sack", stats: {"core:armour": 100})"#,
    );
    covers(&change("--pack mod"), -12.5);
}

#[test]
fn a_stats_weight_is_the_slope_of_the_measure() {
    let stats = "--stat core:crit_chance=0.25 --stat core:outgoing_damage --stat core:armour=5";
    let report = desk().report(&format!("weights {DRILL} ann {stats} --runs 100"));
    covers(&measure(&report, 1, "ann.dps")["per_point"], 20.0);
    covers(&measure(&report, 2, "ann.dps")["per_point"], 25.0);
    assert_eq!(report["variants"][2]["step"], 0.1);
    assert_eq!(measure(&report, 3, "ann.dps")["change"]["verdict"], "same");
}

#[test]
fn a_bonus_to_a_maximum_fills_the_resource() {
    let report = desk().report(&format!("weights {DRILL} ann --stat core:max_health --runs 1"));
    assert_eq!(measure(&report, 1, "ann.health_left")["mean"], 1.0);
}

#[test]
fn a_sweep_reaches_values_in_lists_and_values_that_are_not_written() {
    let desk = desk();
    let sweep = |what: &str| {
        let sure = "--set game:boxer#stats.core:crit_chance=0 --runs 1";
        let report = desk.report(&format!("sweep {DRILL} {what} {sure}"));
        let point = |it: &Value| {
            format!("{}:{}", it["label"].as_str().unwrap(), it["measures"]["ann.dps"]["mean"])
        };
        report["variants"].as_array().unwrap().iter().map(point).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(sweep("game:jab#base 10..20 --step 5"), "10:20.0 15:30.0 20:40.0");
    assert_eq!(sweep("game:jab#base 1..3"), "1:2.0 2:4.0 3:6.0");
    assert_eq!(sweep("game:jab#base 1..12"), "1:2.0 3:6.0 5:10.0 7:14.0 9:18.0 11:22.0 12:24.0");
    assert_eq!(sweep("game:jab#cooldown 0.5s..1s --step 0.5s"), "0.5s:20.0 1s:10.0");
    assert_eq!(sweep("game:sack#stats.core:armour -50 100"), "-50:40.0 100:10.0");
    assert_eq!(sweep("scenario#script.0.0 5 20"), "5:40.0 20:20.0");
    assert_eq!(sweep("bob#stats.core:armour 0 300"), "0:20.0 300:5.0");
    assert_eq!(sweep("ann#archetype game:boxer game:sack"), "game:boxer:20.0 game:sack:0.0");
}

#[test]
fn what_cannot_be_studied_is_refused_with_a_likely_fix() {
    let desk = desk();
    let cases = [
        ("sim", "--runs 0", "0 is not in"),
        ("sim", "--error 0.01", "such as 0.5%"),
        ("sim", "--shard 0/2", "count from 1"),
        ("sim", "--shard 1/2 --error 1%", "cannot be used with"),
        ("sim", "--measure ann.dsp", "did you mean `ann.dps`?"),
        ("sim", "--html no/where.html", "cannot write `no/where.html`"),
        ("sim", "--set game:jab=1", "is not a path"),
        ("sim", "--set game:jabb#base=1", "did you mean `game:jab`?"),
        ("sim", "--set game:jab#root.0.7=1", "cannot be added"),
        (
            "sim",
            "--set game:jab#0.0=1",
            "abilities/game:jab#root.0.0.0 at game/data/abilities/jab.ron:3:",
        ),
        ("compare", "--runs 1", "required"),
        ("weights", "anne", "did you mean `ann`?"),
        ("weights", "ann --stat core:health", "is a resource"),
        ("weights", "ann --stat core:armour", "needs a step"),
        ("weights", "ann --stat core:armour=nan", "finite"),
        ("sweep", "game:jab#base 3", "2 to 256 values"),
        ("sweep", "game:jab#base 3..1", "must go up"),
        ("sweep", "game:jab#base 0..1e300 --step 1", "at most 256"),
        ("sweep", "game:jab#base 1 2 --step 1", "needs a range"),
    ];
    for (command, rest, message) in cases {
        desk.refuses(&format!("{command} {DUEL} {rest}"), message);
    }
    let misspelt = desk.line(&format!("sim {DUEL} --set game:jab#cooldwn=1"));
    assert!(
        misspelt.code == 1 && misspelt.err.contains("did you mean `cooldown`?"),
        "{}",
        misspelt.err
    );
}

#[test]
fn thresholds_make_test_a_guard_on_balance() {
    let desk = desk();
    let balance = r#"balance: (runs: 100, expect: {
        "ann.dps": (min: 24, max: 26),
        "ann.uses.game:bow": (max: 0),
    }), script:"#;
    desk.edit(DRILL, "script:", balance);
    assert_eq!(desk.line("test game").code, 0);

    desk.edit("game/data/abilities/jab.ron", "base: 10", "base: 11");
    desk.edit(DRILL, "game:bow", "game:bov");
    let output = desk.line("test game");
    assert!(output.code == 1 && output.out.contains(&format!("FAIL {DRILL}")));
    insta::assert_snapshot!(output.err);
}

#[test]
fn names_stay_text_in_pages_spreadsheets_and_terminals() {
    let desk = desk();
    desk.edit(DRILL, r#""ann""#, r#""=<script>\"a,b\"\u{1b}</script>""#);
    let jobs = ["sim", "weights", "compare --with bob#durable_id=7"];
    for job in jobs {
        let output = desk.line(&format!("{job} {DRILL} --runs 5 --html out.html --csv out.csv"));
        assert!(output.out.contains(r#"=<script>"a,b"\u{1b}"#), "{}{}", output.out, output.err);
        let (html, csv) = (desk.read("out.html"), desk.read("out.csv"));
        assert!(html.contains("=&lt;script&gt;&quot;a,b&quot;") && !html.contains("<script"));
        assert!(csv.contains(",\"'=<script>\"\"a,b\"\"\u{1b}</script>\",\"dps\","));
    }
    assert_eq!(desk.line(&format!("run {DRILL} --html out.html")).code, 0);
    let html = desk.read("out.html");
    assert!(html.contains("&lt;/script&gt; hits bob") && !html.contains("<script"));
}

#[test]
fn one_fights_page_shows_it_as_far_as_it_was_played() {
    let desk = desk();
    desk.line("run game/scenarios/strike.ron --tick 25 --html out.html");
    let html = desk.read("out.html");
    for shown in ["1.25s long", "game:strike at 0s", "game:bleeding from 0.25s to 1.25s"] {
        assert!(html.contains(shown), "no {shown}");
    }
}

#[test]
fn a_village_is_studied_and_guarded_as_a_fight_is() {
    let (desk, inn) = (desk(), "game/scenarios/inn.ron");
    desk.write(
        inn,
        r#"VillageScenario(
            village: (places: ["inn"], people: [(name: "Ada", home: "inn"), (name: "Bert", home: "inn"), (name: "Cole", home: "inn")]),
            script: [Do(who: "Ada", deed: Harm(0.3), to: "Bert"), Kill("Cole")],
            measures: {"grudge": "q.grudge('Bert', 'Ada')"},
            balance: (runs: 5, expect: {"harms": (max: 1), "Bert.harms_taken": (min: 1)}),
        )"#,
    );
    let report = desk.report(&format!("sim {inn}"));
    let names =
        ["harms", "Ada.harms_done", "Bert.harms_done", "Cole.death", "Ada.blamed", "Ada.wronged"];
    assert_eq!(
        names.map(|it| measure(&report, 0, it)["mean"].as_f64().unwrap()),
        [1.0, 1.0, 0.0, 1.0, 1.0, 0.0]
    );
    assert_eq!(report["runs"], 5);

    let worse = desk.report(&format!("compare {inn} --with scenario#deed.0=0.6"));
    assert!(measure(&worse, 1, "grudge")["change"]["mean"].as_f64().unwrap() > 0.0, "{worse}");
    desk.report(&format!("sweep {inn} scenario#dials.Violence 0 1"));
    desk.refuses(&format!("weights {inn}"), "is a village");

    assert_eq!(desk.line("test game").code, 0);
    desk.edit(inn, "(max: 1)", "(max: 0.5)");
    assert!(desk.line("test game").err.contains("`harms` is 1.00, not at most 0.5"));
}

#[test]
fn a_shard_is_read_as_a_shell_on_windows_saves_it() {
    let (desk, job) = (desk(), format!("sim {DUEL} --runs 4"));
    let marked = |shard| format!("\u{feff}{}", desk.line(&format!("{job} --shard {shard}/2")).out);
    desk.write("1", marked(1));
    desk.write("2", marked(2).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(desk.line("merge 1 2").out, desk.line(&job).out);
}

#[test]
fn an_error_is_not_met_by_a_measure_that_no_run_has_given() {
    let output =
        desk().line(&format!("sim {DRILL} --error 50% --runs 210 --measure ann.time_to_kill"));
    assert!(output.err.contains("the error is not met after 210 runs"), "{}", output.err);
}

/// On this seed a ghoul is killed, and is gone, in the tick in which another is spawned.
#[test]
fn a_horde_takes_all_the_damage_that_is_done_to_it() {
    let night = "packs/survivors/scenarios/a_night.ron";
    let arguments = ["sim", night, "--runs", "1", "--seed", "2", "--format", "json"];
    let measures = scathe(repository(), &arguments).json()["variants"][0]["measures"].take();
    assert!(measures["hero.dps"]["mean"].as_f64().unwrap() > 0.0);
    assert_eq!(measures["survivors:ghoul.dtps"]["mean"], measures["hero.dps"]["mean"]);
}
