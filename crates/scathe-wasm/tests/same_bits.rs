//! Every scenario has the same state on every tick, natively and in wasm.
//!
//! `cargo xtask wasm && cargo test -p scathe-wasm --test same_bits`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use scathe_core::data::Source;
use scathe_core::{Extensions, Pack, Rules};
use scathe_lab::village::{VillageOptions, VillageScenario};
use scathe_lab::{Options, Scenario};

/// By scenario, the hash of each tick, or of each hour in a village.
type Hashes = BTreeMap<String, Vec<String>>;

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

fn with_dependencies(folder: &PathBuf) -> Vec<Pack> {
    Pack::read_with_dependencies([folder]).unwrap()
}

fn play(rules: &Rules, source: &Source) -> Vec<u64> {
    if VillageScenario::is_in(source) {
        let scenario = VillageScenario::read(rules, source).unwrap();
        let run = scenario.run_with(VillageOptions::new().hashes(true));
        return run.hourly_hashes().collect();
    }
    let scenario = Scenario::read(rules, source).unwrap();
    let run = scenario.run_with(Options::new().hashes(true));
    assert_eq!(run.tick_hashes().count() as u64, run.world().tick().0 + 1, "{}", source.name());
    run.tick_hashes().collect()
}

fn natively(folders: &[PathBuf]) -> Hashes {
    let mut hashes = Hashes::new();
    for packs in folders.iter().map(with_dependencies) {
        let extensions = scathe_aftermath::extend(scathe_arena::extend(Extensions::new()));
        let rules = Rules::from_packs_with(packs.clone(), &extensions).unwrap();
        for source in Scenario::sources(&packs[0]).map(Result::unwrap) {
            let ticks = play(&rules, &source).iter().map(|hash| format!("{hash:016x}")).collect();
            hashes.insert(source.name().to_owned(), ticks);
        }
    }
    hashes
}

fn in_wasm(folders: &[PathBuf]) -> Hashes {
    let package = project().join("target/js/scathe");
    assert!(package.exists(), "build the package first, with `cargo xtask wasm`");
    let mut node = Command::new("node")
        .args([project().join("crates/scathe-wasm/js/hashes.js"), package])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("this test needs node");
    let roots = |packs: Vec<Pack>| packs.iter().map(|it| it.root().to_owned()).collect::<Vec<_>>();
    let lists: Vec<_> = folders.iter().map(with_dependencies).map(roots).collect();
    serde_json::to_writer(node.stdin.take().unwrap(), &lists).unwrap();
    let output = node.wait_with_output().unwrap();
    assert!(output.status.success(), "node failed");
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Each scenario that differs, with the first tick at which it does.
fn differences(native: &Hashes, wasm: &Hashes) -> Vec<(String, usize)> {
    assert!(native.keys().eq(wasm.keys()), "the two sides found different scenarios");
    let first = |a: &[String], b: &[String]| {
        (0..a.len().max(b.len())).find(|&tick| a.get(tick) != b.get(tick))
    };
    let differing =
        |(file, own): (&String, &Vec<_>)| Some((file.clone(), first(own, &wasm[file])?));
    native.iter().filter_map(differing).collect()
}

#[test]
fn every_scenario_has_the_same_hash_on_every_tick() {
    let parents = ["packs", "tests/packs"].map(|it| project().join(it).read_dir().unwrap());
    let folders: Vec<_> = parents.into_iter().flatten().map(|it| it.unwrap().path()).collect();
    let folders: Vec<_> = folders.into_iter().filter(|it| it.is_dir()).collect();
    let native = natively(&folders);
    assert!(native.len() >= folders.len() && native.values().all(|it| !it.is_empty()));
    assert_eq!(differences(&native, &in_wasm(&folders)), []);
    let ticks: usize = native.values().map(Vec::len).sum();
    println!("{ticks} hashes agree, in {} scenarios of {} packs", native.len(), folders.len());
}

#[test]
fn one_bit_that_differs_for_two_ticks_is_found_though_the_ends_agree() {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    };
    let scenario = |armour: f32| {
        let script = format!(
            r#"Wait(3), SetBase(actor: "a", stat: "core:armour", value: {armour}),
               Wait(2), SetBase(actor: "a", stat: "core:armour", value: 5), Wait(3)"#
        );
        format!(r#"Scenario(actors: [(name: "a", archetype: "t:a")], script: [{script}])"#)
    };
    write("pack.ron", r#"(id: "t", version: "0.1.0", format: 1)"#);
    write("data/archetypes/a.ron", r#"(id: "t:a")"#);
    write("scenarios/drift.ron", &scenario(1.0));
    let folders = [folder.path().to_owned()];
    let native = natively(&folders);
    assert_eq!(differences(&native, &in_wasm(&folders)), []);

    write("scenarios/drift.ron", &scenario(1.0_f32.next_up()));
    let wasm = in_wasm(&folders);
    let (file, ticks) = native.first_key_value().unwrap();
    assert_eq!(ticks.last(), wasm[file].last());
    assert_eq!(differences(&native, &wasm), [(file.clone(), 3)]);
}
