//! The whole state as bytes that outlast the rules: what saves and replays hold.

use std::collections::{BTreeMap, BTreeSet};

use scathe_data::{Missing, Record};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::LoadError;
use crate::abilities::HitDef;
use crate::scores::Score;
use crate::stats::ModifierDef;
use crate::world::{State, View};
use crate::{Credit, FactionId, Rules, StatDef, StatId};

/// Cells by the name of their table and the index of their actor. A table that is left out is empty.
pub(super) type Cells = BTreeMap<String, BTreeMap<u32, Vec<u8>>>;

/// A world's state, with every content id written as its key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Image {
    /// The hash of the rules that it ran under.
    pub rules: u64,
    /// The key of each stat, in the order of an actor's row.
    stats: Vec<String>,
    cells: Cells,
}

impl Image {
    pub(super) fn of(state: &State, rules: &Rules) -> Self {
        let (mut cells, mut cell) = (Cells::new(), Vec::new());
        let actors: Vec<_> = state.roster.ids().map(|it| it.index()).collect();
        rules.by_name(|| {
            for (name, column, indices) in state.tables(&actors) {
                let mut table = BTreeMap::new();
                column.each_cell(indices, &mut cell, &mut |index, bytes| {
                    table.insert(index as u32, bytes.to_vec());
                });
                if !table.is_empty() {
                    cells.insert(name.to_owned(), table);
                }
            }
        });
        let stats = rules.declared::<StatDef>().map(|(_, key)| key.to_owned()).collect();
        Self { rules: rules.hash(), stats, cells }
    }

    /// The cells of `later` that are not as they are here. One that has been emptied has no bytes.
    pub(super) fn changes(&self, later: &Self) -> Cells {
        let mut changes = Cells::new();
        for (name, cells) in self.cells.iter().chain(&later.cells) {
            for &index in cells.keys().filter(|&&it| self.cell(name, it) != later.cell(name, it)) {
                changes
                    .entry(name.clone())
                    .or_default()
                    .insert(index, later.cell(name, index).to_vec());
            }
        }
        changes
    }

    pub(super) fn apply(&mut self, changes: &Cells) {
        for (name, changed) in changes {
            let cells = self.cells.entry(name.clone()).or_default();
            cells.extend(changed.clone());
            cells.retain(|_, bytes| !bytes.is_empty());
        }
    }

    fn cell(&self, name: &str, index: u32) -> &[u8] {
        self.cells.get(name).and_then(|cells| cells.get(&index)).map_or(&[], Vec::as_slice)
    }

    /// The state under `rules`, without the rows that name what those lack, and what that is.
    ///
    /// An actor whose archetype is gone is still in its roster.
    pub(super) fn state(&self, rules: &Rules) -> Result<(State, Vec<Missing>), LoadError> {
        let mut state = State::new(rules, 0);
        let stats: Vec<_> = self.stats.iter().map(|key| rules.id(key).ok()).collect();
        let fit = |row: &[u8]| rearranged(row, &stats, rules.all::<StatDef>().len());
        let mut unread = Vec::new();
        let mut fill = |wanted: fn(&str) -> bool| {
            rules.salvaging(|| self.fill(&mut state, wanted, fit, &mut unread))
        };
        let (read, mut missing) = fill(|name| !READ_APART.contains(&name));
        read?;
        fill(|name| READ_APART.contains(&name)).0?;
        missing.extend(self.missing_in_use(&state, rules));
        missing.sort_unstable();
        missing.dedup();
        // These are worked out afresh from what gives them, so nothing is lost with them.
        missing.retain(|it| ![ModifierDef::NOUN, HitDef::NOUN].contains(&it.noun));
        missing.extend(unread.into_iter().map(|key| Missing::new("extension's state", key)));

        let gone = self.stats.iter().zip(&stats).filter(|(_, stat)| stat.is_none());
        missing.extend(gone.map(|(key, _)| Missing::new(StatDef::NOUN, key)));
        let is_whole =
            state.roster.ids().all(|actor| !self.cell("stats", actor.index() as u32).is_empty());
        (is_whole && (state.is_replica || state.roster.finish_reading()))
            .then_some((state, missing))
            .ok_or(LoadError::Damaged)
    }

    /// The stats of `rules` that it has values for.
    pub(super) fn known_stats(&self, rules: &Rules) -> Vec<StatId> {
        self.stats.iter().filter_map(|key| rules.id(key).ok()).collect()
    }

    /// What `rules` lack of the scores that still stand, and of the sides that something still goes by.
    fn missing_in_use(&self, state: &State, rules: &Rules) -> Vec<Missing> {
        let view = View { rules, state, host: &(), draws: None };
        let scores = self.rows_that_lack::<Score>("scores", rules);
        let sides = self.rows_that_lack::<(Credit, FactionId)>("departed", rules);
        let mut named = BTreeSet::new();
        if !sides.is_empty() {
            view.each_answerable(|credit| named.extend([credit]));
        }
        let scores = scores.into_iter().filter(|(row, _)| view.worth(row) > 0.0);
        let sides = sides.into_iter().filter(|((credit, _), _)| named.contains(credit));
        scores.map(|it| it.1).chain(sides.map(|it| it.1)).collect()
    }

    /// The rows of a table that name something which `rules` lack, each with that.
    fn rows_that_lack<T: DeserializeOwned>(&self, table: &str, rules: &Rules) -> Vec<(T, Missing)> {
        let mut rows = Vec::new();
        for cell in self.cells.get(table).into_iter().flat_map(BTreeMap::values) {
            let mut bytes = cell.as_slice();
            while let (Ok((row, rest)), mut missing) =
                rules.salvaging(move || postcard::take_from_bytes::<T>(bytes))
            {
                rows.extend(missing.pop().map(|gone| (row, gone)));
                bytes = rest;
            }
        }
        rows
    }

    fn fill(
        &self,
        state: &mut State,
        wanted: fn(&str) -> bool,
        fit_stats: impl Fn(&[u8]) -> Result<Vec<u8>, LoadError>,
        unread: &mut Vec<String>,
    ) -> Result<(), LoadError> {
        // Each slot takes some bytes, so a forged index cannot ask for more memory than they would.
        let slots = self.cells.get("actor").map_or(0, BTreeMap::len) + self.cell("vacant", 0).len();
        let is_shared = |name: &str| State::SHARED.contains(&name);
        for (name, cells) in self.cells.iter().filter(|(name, _)| wanted(name)) {
            let Some(column) = state.column_mut(name) else {
                unread.push(name.clone());
                continue;
            };
            for (&index, bytes) in cells {
                let has_actor = (index as usize) < slots && !self.cell("actor", index).is_empty();
                (has_actor || is_shared(name)).then_some(()).ok_or(LoadError::Damaged)?;
                let fitted = (name == "stats").then(|| fit_stats(bytes)).transpose()?;
                column.read(index as usize, fitted.as_ref().unwrap_or(bytes))?;
            }
        }
        Ok(())
    }
}

/// An actor's row of stats as one of `width`, given the stat that each of its values is for, if any.
fn rearranged(row: &[u8], stats: &[Option<StatId>], width: usize) -> Result<Vec<u8>, LoadError> {
    (row.len() == stats.len() * 4).then_some(()).ok_or(LoadError::Damaged)?;
    let mut values = vec![[0; 4]; width];
    for (stat, &value) in stats.iter().zip(row.as_chunks().0) {
        stat.iter().for_each(|stat| values[stat.index()] = value);
    }
    Ok(values.into_flattened())
}

/// These keep rows that are of no more use, such as the count of an archetype that is gone, so reading
/// them reports nothing.
const READ_APART: [&str; 3] = ["spawned", "scores", "departed"];
