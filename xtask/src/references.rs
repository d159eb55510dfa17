//! `cargo xtask references`: checks the real `scathe` command against files kept outside the
//! project, in `../shared`. `SCATHE` names the command, if one is built already.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

use serde_json::Value;

use crate::{MISUSE, Result, minecraft, workspace};

/// Takes the command and the shared folder, and says what held.
type Check = fn(&Path, &Path) -> Result<String>;

const CHECKS: &[(&str, Check)] = &[
    ("starter", starter_passes),
    ("molang", molang_agrees),
    ("minecraft", minecraft::loot_agrees),
];

pub(crate) fn run(arguments: &[OsString]) -> Result<ExitCode> {
    if !arguments.is_empty() {
        eprintln!("error: `references` takes no arguments");
        return Ok(ExitCode::from(MISUSE));
    }
    let shared = workspace::root().join("../shared");
    if !shared.try_exists()? {
        println!("references: skipped, because ../shared is absent");
        return Ok(ExitCode::SUCCESS);
    }

    let scathe = match std::env::var_os("SCATHE") {
        Some(built) => built.into(),
        None => workspace::build_scathe()?,
    };
    let mut failed = 0;
    for (name, check) in CHECKS {
        match check(&scathe, &shared) {
            Ok(summary) => println!("{name}: ok, {summary}"),
            Err(fault) => {
                println!("{name}: FAILED, {fault}");
                failed += 1;
            }
        }
    }
    println!("references: {} passed, {failed} failed", CHECKS.len() - failed);
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn starter_passes(scathe: &Path, shared: &Path) -> Result<String> {
    let status = Command::new(scathe).arg("test").arg(shared.join("starter")).status()?;
    if !status.success() {
        return Err(format!("`scathe test` ended with {status}").into());
    }
    Ok("every scenario passes".to_owned())
}

fn molang_agrees(scathe: &Path, shared: &Path) -> Result<String> {
    let path = shared.join("reference/molang.tsv");
    let table = std::fs::read_to_string(&path)
        .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let rows = check_formulas(&table, |formula| evaluate(scathe, formula))?;
    Ok(format!("{rows} formulas agree"))
}

fn evaluate(scathe: &Path, formula: &str) -> Result<f64> {
    let output = Command::new(scathe).args(["eval", "--format", "json", formula]).output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{}\n{printed}{complaint}", output.status).into());
    }
    let value = printed.parse::<Value>().ok().and_then(|json| json["value"].as_f64());
    Ok(value.ok_or_else(|| format!("no JSON `value` in {printed:?}"))?)
}

/// Counts the rows of `table`, each a formula, a tab and its value, or lists all that are wrong.
fn check_formulas(table: &str, evaluate: impl Fn(&str) -> Result<f64>) -> Result<usize> {
    let check = |row: &str| -> Result<()> {
        let (formula, expected) = row.rsplit_once('\t').ok_or("it has no tab")?;
        let (expected, found): (f64, _) = (expected.parse()?, evaluate(formula)?);
        let agrees = (found - expected).abs() <= 1e-5 * expected.abs().max(1.0);
        if agrees { Ok(()) } else { Err(format!("it gave {found}").into()) }
    };
    let fault =
        |(row, line)| check(row).err().map(|why| format!("\n  line {line}, {row:?}: {why}"));
    let faults: Vec<_> = table.lines().zip(1..).filter_map(fault).collect();
    match (table.lines().count(), faults.len()) {
        (0, _) => Err("the table is empty".into()),
        (rows, 0) => Ok(rows),
        (rows, wrong) => {
            Err(format!("{wrong} of {rows} rows are wrong:{}", faults.concat()).into())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_literals(table: &str) -> std::result::Result<usize, String> {
        check_formulas(table, |formula| Ok(formula.parse()?)).map_err(|error| error.to_string())
    }

    #[test]
    fn the_tolerance_is_relative_above_one_and_absolute_below() {
        assert_eq!(check_literals("1000.009\t1000\n0.000009\t0\n"), Ok(2));
        assert!(check_literals("1000.011\t1000").is_err());
        assert!(check_literals("0.000011\t0").is_err());
    }

    #[test]
    fn every_wrong_row_is_listed() {
        let expected = r#"4 of 5 rows are wrong:
  line 2, "2\t3": it gave 2
  line 3, "NaN\t0": it gave NaN
  line 4, "?\t1": invalid float literal
  line 5, "7": it has no tab"#;
        assert_eq!(check_literals("1\t1\n2\t3\nNaN\t0\n?\t1\n7"), Err(expected.to_owned()));
    }

    #[test]
    fn an_empty_table_fails() {
        assert_eq!(check_literals(""), Err("the table is empty".to_owned()));
    }
}
