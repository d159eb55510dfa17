//! `scathe loot`: the odds of a table, from rolling it many times.

mod odds;

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;

use scathe::data::{Record, hint};
use scathe::{Extensions, Id, LootRoll, LootTableId, PlayerId, Rules, Spawn, World};
use serde::Serialize;

use self::odds::{Estimate, Odds};
use crate::console::{Console, Failure, Outcome, Status, counted};
use crate::load;

/// A killer for whom no archetype is given: it has no tags, and every stat at its base.
const ANYBODY: &str = "core:prop";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The pack's folder
    pack: PathBuf,
    /// The loot table's key
    table: String,
    /// How many times to roll the whole table
    #[arg(long, value_name = "N", default_value = "100000")]
    rolls: NonZeroU32,
    /// The luck of the rolls [default: the killer's, or else that of `this`]
    #[arg(long, value_name = "L", allow_negative_numbers = true, value_parser = finite)]
    luck: Option<f32>,
    /// Set a value that the table declares
    #[arg(long = "value", value_name = "NAME=NUMBER", value_parser = setting)]
    values: Vec<(String, f32)>,
    /// Add a context tag
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Who `this` is: the dead, or the opener
    #[arg(long, value_name = "ARCHETYPE")]
    this: Option<String>,
    /// Who the killer is
    #[arg(long, value_name = "ARCHETYPE")]
    killer: Option<String>,
    /// Make the killer a player
    #[arg(long)]
    killed_by_player: bool,
    /// Where the chance comes from
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn finite(text: &str) -> Result<f32, String> {
    text.parse().ok().filter(|it: &f32| it.is_finite()).ok_or("expected a finite number".into())
}

fn setting(text: &str) -> Result<(String, f32), String> {
    let (name, number) = text.split_once('=').ok_or("expected a name, `=` and a number")?;
    Ok((name.to_owned(), finite(number)?))
}

/// Each map is by item, and each error is one standard error.
#[derive(Serialize)]
struct Report<'a> {
    rolls: NonZeroU32,
    mean: BTreeMap<&'a str, f64>,
    mean_error: BTreeMap<&'a str, f64>,
    chance: BTreeMap<&'a str, f64>,
    chance_error: BTreeMap<&'a str, f64>,
}

pub(crate) fn run(
    arguments: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    let rules = load::rules(&arguments.pack, extensions, console)?;
    let mut world = World::new(&rules, arguments.seed);
    let roll = arguments.roll(&mut world)?;
    let odds = odds::measure(&world, &roll, arguments.rolls)
        .map_err(|refusal| Failure::Misuse(format!("the table cannot be rolled: {refusal}")))?;

    let column =
        |pick: fn(&Odds) -> f64| odds.iter().map(|(&item, odds)| (item, pick(odds))).collect();
    console.json(&Report {
        rolls: arguments.rolls,
        mean: column(|odds| odds.mean.value),
        mean_error: column(|odds| odds.mean.error),
        chance: column(|odds| odds.chance.value),
        chance_error: column(|odds| odds.chance.error),
    });
    print(arguments, &odds, console);
    Ok(Status::Success)
}

impl Arguments {
    /// The roll that they describe, with its actors spawned in `world`.
    fn roll(&self, world: &mut World) -> Result<LootRoll, Failure> {
        let rules = world.rules().clone();
        let table: LootTableId = id(&rules, &self.table)?;
        let mut roll = self.luck.into_iter().fold(LootRoll::new(table, 0), LootRoll::with_luck);
        for tag in &self.tags {
            roll = roll.tagged(id(&rules, tag)?);
        }
        let declared = rules[table].value_names(&rules);
        for (name, value) in &self.values {
            if !declared.contains(&name.as_str()) {
                let help = match declared[..] {
                    [] => "it declares none".to_owned(),
                    _ => hint(name, declared),
                };
                return Err(Failure::Misuse(format!(
                    "`{}` takes no value `{name}`; {help}",
                    self.table
                )));
            }
            roll = roll.with(name, *value);
        }

        let mut spawn = |archetype: &str, player: Option<PlayerId>| {
            let spawn =
                player.into_iter().fold(Spawn::new(id(&rules, archetype)?), Spawn::played_by);
            let refused =
                |refusal| Failure::Misuse(format!("cannot spawn `{archetype}`: {refusal}"));
            world.spawn_with(spawn, &()).map_err(refused)
        };
        if let Some(this) = &self.this {
            roll = roll.about(spawn(this, None)?);
        }
        if self.killer.is_some() || self.killed_by_player {
            if !rules[table].is_for_a_death() {
                let message =
                    format!("`{}` has no killer, as it is not a `LootEntity` table", self.table);
                return Err(Failure::Misuse(message));
            }
            let player = self.killed_by_player.then_some(PlayerId(1));
            roll = roll.killed_by(spawn(self.killer.as_deref().unwrap_or(ANYBODY), player)?);
        }
        Ok(roll)
    }
}

fn id<T: Record>(rules: &Rules, key: &str) -> Result<Id<T>, Failure> {
    rules.id(key).map_err(|unknown| Failure::Misuse(unknown.to_string()))
}

fn print(arguments: &Arguments, odds: &BTreeMap<&str, Odds>, console: &mut Console<'_>) {
    let (table, rolls) = (&arguments.table, counted(arguments.rolls.get() as usize, "roll"));
    if odds.is_empty() {
        return console.line(format_args!("{rolls} of {table} gave nothing"));
    }
    let mut rows: Vec<_> = odds.iter().collect();
    rows.sort_by(|(_, a), (_, b)| b.chance.value.total_cmp(&a.chance.value));
    let width = odds.keys().map(|item| item.len()).fold("item".len(), usize::max);
    console.line(format_args!("{:width$}  {:>16}  {:>20}", "item", "chance, %", "mean count"));
    for (item, Odds { chance, mean }) in rows {
        let (chance, mean) = (with_bars(chance, 100.0, 3), with_bars(mean, 1.0, 5));
        console.line(format_args!("{item:width$}  {chance:>16}  {mean:>20}"));
    }
    console.line(format_args!("from {rolls} of {table}; ± is two standard errors"));
}

fn with_bars(estimate: &Estimate, scale: f64, digits: usize) -> String {
    format!("{:.digits$} ± {:.digits$}", estimate.value * scale, 2.0 * estimate.error * scale)
}
