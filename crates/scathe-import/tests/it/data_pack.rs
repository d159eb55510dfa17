//! Data packs to import, and rolls of what they become.

use std::fs;

use scathe_core::{ItemStack, LootRoll, PlayerId, Rules, Spawn, World};
use scathe_data::{Diagnostics, Pack};
use scathe_import::Import;
use tempfile::TempDir;

const ROLLS: u64 = 4000;

/// The file of `cave:main`, which is the table that tests roll.
pub(crate) const MAIN: &str = "cave/loot_table/main.json";

pub(crate) fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

pub(crate) fn import(files: &[(&str, &str)]) -> Result<Import, Diagnostics> {
    scathe_import::minecraft(folder(files).path())
}

/// A table of one pool that is rolled once.
pub(crate) fn pool(entries: &str) -> String {
    format!(r#"{{"pools": [{{"rolls": 1, "entries": [{entries}]}}]}}"#)
}

/// A table that gives `cave:gem`, with more fields on that entry.
pub(crate) fn gem(fields: &str) -> String {
    pool(&format!(r#"{{"type": "item", "name": "cave:gem", {fields}}}"#))
}

/// Each fault's file, line and message.
pub(crate) fn listed(faults: &Diagnostics) -> Vec<String> {
    let line = |fault: &scathe_data::Diagnostic| {
        let file = fault.span().source().name().rsplit(['/', '\\']).next().unwrap();
        format!("{file}:{}: {}", fault.span().line(), fault.message())
    };
    faults.iter().map(line).collect()
}

pub(crate) struct Imported {
    pub rules: Rules,
    pub warnings: Vec<String>,
}

impl Imported {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let import = import(files).unwrap();
        let game = Pack::new("game")
            .with("pack.ron", r#"(id: "game", version: "1.0.0", format: 1)"#)
            .with("data/archetypes/a.ron", r#"(id: "game:miner")"#);
        let rules = Rules::from_packs([import.pack(), game]).unwrap();
        assert_eq!(rules.warnings().len(), 0, "{}", rules.warnings());
        Self { rules, warnings: listed(import.warnings()) }
    }

    /// One table, which must import with no warning.
    pub(crate) fn table(json: &str) -> Self {
        let imported = Self::new(&[(MAIN, json)]);
        assert_eq!(imported.warnings, [""; 0]);
        imported
    }

    /// Rolls in a context of words: `name=value`, `player`, or the name of a context tag.
    pub(crate) fn rolls(&self, context: &str) -> impl Iterator<Item = Vec<ItemStack>> {
        let mut world = World::new(&self.rules, 1);
        let miner = Spawn::new(self.rules.id("game:miner").unwrap()).played_by(PlayerId(1));
        let miner = world.spawn_with(miner, &()).unwrap();
        let roll = LootRoll::new(self.rules.id("cave:main").unwrap(), 0);
        let roll = context.split_whitespace().fold(roll, |roll, word| match word.split_once('=') {
            Some(("luck", luck)) => roll.with_luck(luck.parse().unwrap()),
            Some((name, value)) => roll.with(name, value.parse().unwrap()),
            None if word == "player" => roll.killed_by(miner),
            None => roll.tagged(self.rules.id(&format!("minecraft:{word}")).unwrap()),
        });
        (0..ROLLS).map(move |seed| world.roll(&roll.clone().with_seed(seed), &()).unwrap())
    }

    pub(crate) fn counts(&self, context: &str, item: &str) -> impl Iterator<Item = u32> {
        let item = self.rules.id(item).unwrap();
        let count = move |stack: &ItemStack| if stack.item() == item { stack.count() } else { 0 };
        self.rolls(context).map(move |stacks| stacks.iter().map(count).sum())
    }

    /// Holds to four standard errors, and so exactly where the count does not vary.
    #[track_caller]
    pub(crate) fn expect_mean(&self, context: &str, item: &str, expected: f64) {
        let counts: Vec<_> = self.counts(context, item).map(f64::from).collect();
        let rolls = ROLLS as f64;
        let mean = counts.iter().sum::<f64>() / rolls;
        let error = counts.iter().map(|it| (it - mean) * (it - mean)).sum::<f64>().sqrt() / rolls;
        assert!((mean - expected).abs() <= 4.0 * error, "{item}: {mean}, not {expected}");
    }

    /// The name and text of each note on the first stack of a roll.
    pub(crate) fn notes(&self) -> Vec<(&str, &str)> {
        let stacks = self.rolls("").next().unwrap();
        let notes = stacks[0].notes().map(|note| self.rules.get(note).unwrap());
        notes.map(|note| (note.name(), note.text())).collect()
    }
}
