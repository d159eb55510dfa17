//! What edits start from: every pack of the repository, and a fight in each.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use fastrand::Rng;
use scathe_arena::Arena;
use scathe_core::{Detail, Extensions, Pack, Rules, World};

use crate::fight::Fight;

pub(crate) static EXTENSIONS: LazyLock<Extensions> =
    LazyLock::new(|| scathe_aftermath::extend(scathe_arena::extend(Extensions::new())));

const FIXTURES: &str = "tests/fixtures/format-1";

static FOLDERS: LazyLock<Vec<(PathBuf, OnceLock<Seed>)>> = LazyLock::new(|| {
    let shelves = ["packs", "tests/packs"].map(|shelf| root().join(shelf).read_dir().unwrap());
    let mut folders: Vec<_> = shelves.into_iter().flatten().map(|it| it.unwrap().path()).collect();
    folders.retain(|folder| folder.join("pack.ron").exists());
    folders.sort();
    folders.insert(0, root().join(FIXTURES).join("pack"));
    folders.into_iter().map(|folder| (folder, OnceLock::new())).collect()
});

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub(crate) struct Seed {
    /// The pack, with those that it depends on.
    pub packs: Vec<Pack>,
    pub rules: Rules,
    fight: OnceLock<(Vec<u8>, Vec<u8>, Vec<u8>)>,
}

impl Seed {
    /// The fixtures have a row in every table, so they get all the numbers that are left over.
    pub(crate) fn numbered(number: usize) -> &'static Self {
        let (folder, seed) = FOLDERS.get(number % 64).unwrap_or(&FOLDERS[0]);
        seed.get_or_init(|| Self::read(folder))
    }

    pub(crate) fn called(name: &str) -> &'static Self {
        Self::numbered(FOLDERS.iter().position(|it| it.0.ends_with(name)).unwrap())
    }

    fn read(folder: &Path) -> Self {
        let packs = Pack::read_with_dependencies([folder]).unwrap();
        let rules = Rules::from_packs_with(packs.clone(), &EXTENSIONS).unwrap();
        let seed = Self { packs, rules, fight: OnceLock::new() };
        if folder.ends_with("pack") {
            let read = |name| std::fs::read(root().join(FIXTURES).join(name)).unwrap();
            seed.fight
                .get_or_init(|| (read("world.save"), read("arena.save"), read("replay.save")));
        }
        seed
    }

    /// The saves of a world and an arena in mid-fight, and a replay of its last moments.
    fn saves(&self) -> &(Vec<u8>, Vec<u8>, Vec<u8>) {
        self.fight.get_or_init(|| {
            let mut fight = Fight::new(&self.rules, Rng::with_seed(1));
            fight.play_on(60);
            fight.world.start_recording(Detail::State);
            fight.play_on(40);
            (fight.world.save(), fight.arena.save(), fight.world.take_replay().unwrap().save())
        })
    }

    pub(crate) fn world(&self) -> &[u8] {
        &self.saves().0
    }

    pub(crate) fn arena(&self) -> &[u8] {
        &self.saves().1
    }

    pub(crate) fn replay(&self) -> &[u8] {
        &self.saves().2
    }

    /// The fight that the saves hold.
    pub(crate) fn fight(&self, chance: Rng) -> Fight {
        let world = World::load(&self.rules, self.world()).unwrap();
        Fight { world, arena: Arena::load(&self.rules, self.arena()).unwrap(), chance }
    }
}
