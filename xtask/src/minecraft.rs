//! The reference check that imports Minecraft's own loot tables and compares their mean drops.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::Result;

const TABLES: u64 = 42;
const ROLLS: u32 = 200_000;

/// How many standard errors a mean may be off by.
///
/// Right odds put one of 375 rows past this in about one seed of 400. It comes to 1% of the mean
/// of an item that drops half the time, 3% at one roll in ten, and 10% at one in a hundred.
const BOUND: f64 = 4.5;

/// The table that has a weight changed, to show that the check can fail.
const CONTROL: &str = "chests/igloo_chest";

/// The mean count of each item.
type Means = BTreeMap<String, f64>;

/// The means of each table in each context.
type Cases = BTreeMap<(String, String), Means>;

pub(crate) fn loot_agrees(scathe: &Path, shared: &Path) -> Result<String> {
    let (reference, pack) = (shared.join("reference/minecraft"), TempDir::new()?);
    let (data, pack) = (reference.join("data"), pack.path());
    let import =
        json(Command::new(scathe).args(["import", "minecraft"]).arg(data).arg("--out").arg(pack))?;
    if import["tables"] != TABLES {
        return Err(format!("{} tables were imported, not {TABLES}", import["tables"]).into());
    }
    json(Command::new(scathe).arg("check").arg(pack))?;

    let cases = cases(&fs::read_to_string(reference.join("expected.tsv"))?)?;
    let mut all = Vec::new();
    for ((table, context), expected) in &cases {
        let found = gaps(expected, &roll(scathe, pack, table, context)?);
        all.extend(
            found.into_iter().map(|(item, gap)| (format!("{table}, {context}, {item}"), gap)),
        );
    }
    let worst = worst_within_bound(&all)?;

    let table = format!("minecraft:{CONTROL}");
    let ((_, context), expected) =
        cases.iter().find(|((own, _), _)| *own == table).ok_or("the control has no rows")?;
    let file = pack.join(format!("data/loot_tables/minecraft/{CONTROL}.ron"));
    fs::write(&file, with_a_weight_raised(&fs::read_to_string(&file)?)?)?;
    if worst_within_bound(&gaps(expected, &roll(scathe, pack, &table, context)?)).is_ok() {
        return Err(format!("a wrong weight in {table} went unnoticed").into());
    }
    Ok(format!(
        "{TABLES} tables import; over {ROLLS} rolls, {} means are within {worst:.1} standard errors \
         of {BOUND} allowed; a weight that is one too high is caught",
        all.len()
    ))
}

fn json(command: &mut Command) -> Result<Value> {
    let output = command.args(["--format", "json"]).output()?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        return Err(format!("{command:?} ended with {}\n{said}", output.status).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn cases(tsv: &str) -> Result<Cases> {
    let mut cases = Cases::new();
    for row in tsv.lines().skip(1) {
        let [table, context, item, _exact, mean] = row.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("{row:?} does not have five columns").into());
        };
        cases.entry((table.into(), context.into())).or_default().insert(item.into(), mean.parse()?);
    }
    Ok(cases)
}

fn roll(scathe: &Path, pack: &Path, table: &str, context: &str) -> Result<Value> {
    let mut command = Command::new(scathe);
    command.arg("loot").arg(pack).args([table, "--rolls", &ROLLS.to_string()]);
    for setting in context.split(',') {
        match setting.split_once('=').ok_or("a setting needs a value")? {
            // These are left out, so the check also proves that everything is off by default.
            (_, "0") => &mut command,
            ("luck", luck) => command.args(["--luck", luck]),
            ("player_kill", _) => command.arg("--killed-by-player"),
            ("open_water", _) => {
                command.args(["--tag", "minecraft:this.fishing_hook.in_open_water"])
            }
            ("jungle", _) => command.args(["--tag", "minecraft:location.biomes.jungle"]),
            ("skeleton_kill", _) => {
                command.args(["--tag", "minecraft:attacker.type.any_skeletons"])
            }
            _ => command.args(["--value", setting]),
        };
    }
    json(&mut command)
}

/// By how many standard errors each item is off. One that is only on one side is off without end.
fn gaps(expected: &Means, report: &Value) -> Vec<(String, f64)> {
    let found = report["mean"].as_object().into_iter().flat_map(|means| means.keys());
    let gap = |item: &String| {
        let off = (report["mean"][item].as_f64()? - expected.get(item)?).abs();
        Some(if off == 0.0 { 0.0 } else { off / report["mean_error"][item].as_f64()? })
    };
    let items: BTreeSet<_> = expected.keys().chain(found).collect();
    items.into_iter().map(|item| (item.clone(), gap(item).unwrap_or(f64::INFINITY))).collect()
}

fn worst_within_bound(gaps: &[(String, f64)]) -> Result<f64> {
    let describe = |(row, gap): &(String, f64)| format!("\n  {row}: {gap:.1} standard errors");
    let wrong: Vec<_> = gaps.iter().filter(|(_, gap)| *gap > BOUND).map(describe).collect();
    if !wrong.is_empty() {
        return Err(
            format!("{} of {} means are off:{}", wrong.len(), gaps.len(), wrong.concat()).into()
        );
    }
    Ok(gaps.iter().map(|(_, gap)| *gap).reduce(f64::max).ok_or("there is nothing to compare")?)
}

fn with_a_weight_raised(table: &str) -> Result<String> {
    let (before, rest) = table.split_once("weight: ").ok_or("the control has no weight")?;
    let (weight, after) = rest.split_at(rest.find([',', ')']).unwrap_or(0));
    Ok(format!("{before}weight: {}{after}", weight.parse::<u32>()? + 1))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn agrees(means: Value, error: f64) -> bool {
        let report = json!({"mean": means, "mean_error": {"gem": error, "ore": error}});
        worst_within_bound(&gaps(&Means::from([("gem".into(), 2.0)]), &report)).is_ok()
    }

    #[test]
    fn a_mean_may_be_off_by_the_bound_and_no_more() {
        assert!(agrees(json!({"gem": 2.044}), 0.01));
        assert!(!agrees(json!({"gem": 2.046}), 0.01));
        assert!(!agrees(json!({"gem": 1.954}), 0.01));
    }

    #[test]
    fn a_count_that_never_varies_must_be_exact() {
        assert!(agrees(json!({"gem": 2.0}), 0.0));
        assert!(!agrees(json!({"gem": 2.001}), 0.0));
    }

    #[test]
    fn a_missing_item_fails_and_so_does_an_extra_one() {
        assert!(!agrees(json!({}), 1.0));
        assert!(!agrees(json!({"gem": 2.0, "ore": 0.001}), 1.0));
    }

    #[test]
    fn no_rows_is_a_failure() {
        assert!(worst_within_bound(&[]).is_err());
    }
}
