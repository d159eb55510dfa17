//! Replays, and playing one with no host.

use std::fmt;

use scathe_data::{Diagnostics, Pack};
use serde::{Deserialize, Serialize};

use super::difference::{self, Side};
use super::image::{Cells, Image};
use super::tape::{Answers, Tape};
use super::{Difference, LoadError, SAVE_FORMAT, SaveFormat};
use crate::{Command, Event, Extensions, Rules, Tick, World};

const REPLAY: SaveFormat = SaveFormat::new("SCREPLAY", SAVE_FORMAT);

/// All that was done to a world, with the packs that it ran. [`World::start_recording`] begins one.
#[derive(Clone, Debug)]
pub struct Replay {
    pub(super) entries: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Entry {
    /// The content of the starts and reloads that follow.
    Rules(Vec<PackFiles>),
    /// The state as recording began, or as a snapshot was restored.
    Start(Image),
    /// With the state that it left.
    Reload(Answers, Image),
    Command(Vec<u8>, Answers),
    Step(Answers),
    Check {
        hash: u64,
        changes: Option<Cells>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PackFiles(String, Vec<(String, Vec<u8>)>);

impl PackFiles {
    /// Under its folder's name alone, so that a replay says nothing of the machine that made it.
    pub(super) fn of(pack: &Pack) -> Self {
        let name = pack
            .root()
            .trim_end_matches(['/', '\\'])
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or_default();
        // Whatever else lies in the folder, such as art or another replay, is no part of the rules.
        let is_content = |path: &str| {
            path.eq_ignore_ascii_case("pack.ron")
                || path.starts_with("data/")
                || path.starts_with("locales/")
        };
        let content = pack.visible_files().filter(|(path, _)| is_content(path));
        Self(
            name.to_owned(),
            content.map(|(path, bytes)| (path.to_owned(), bytes.to_vec())).collect(),
        )
    }

    fn pack(&self) -> Pack {
        self.1.iter().fold(Pack::new(&self.0), |pack, (path, bytes)| pack.with(path, bytes.clone()))
    }
}

/// Why a replay could not be played to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// It is damaged, or names something that the rules lack.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// Its packs do not load, as when they need extensions that are not given.
    #[error("its packs do not load:\n{0}")]
    Rules(Diagnostics),
    /// The world did not do what it did when it was recorded.
    #[error("{0}")]
    Diverged(Box<Divergence>),
}

/// The first moment at which a replay went another way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Divergence {
    /// The first tick whose state is not as it was recorded.
    pub tick: Tick,
    /// How, if the recording has the state. `ours` is as played, and `theirs` as recorded.
    pub difference: Option<Difference>,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.difference {
            Some(difference) => write!(f, "at tick {}, {difference}", self.tick),
            None => write!(f, "at tick {}, the hash is not the one that was recorded", self.tick),
        }
    }
}

impl Replay {
    /// It as bytes.
    pub fn save(&self) -> Vec<u8> {
        REPLAY.save_plain(&self.entries)
    }

    /// The replay that bytes hold.
    ///
    /// # Errors
    /// If they are not a whole replay.
    pub fn load(bytes: &[u8]) -> Result<Self, LoadError> {
        Ok(Self { entries: REPLAY.unwrap(bytes)? })
    }

    /// Starts to play it under its own packs, with the extensions that those need.
    ///
    /// # Errors
    /// If its packs do not load, or it is damaged.
    pub fn play(&self, extensions: &Extensions) -> Result<Playback<'_>, ReplayError> {
        let Some((Entry::Rules(packs), rest)) = self.entries.split_first() else {
            return Err(LoadError::Damaged.into());
        };
        Playback::start(rest, load(packs, extensions)?, Some(extensions.clone()))
    }

    /// Starts to play it under other rules throughout, to find the first thing that those change.
    ///
    /// # Errors
    /// If it names something that they lack, or is damaged.
    pub fn play_under(&self, rules: &Rules) -> Result<Playback<'_>, ReplayError> {
        Playback::start(self.entries.get(1..).unwrap_or_default(), rules.clone(), None)
    }
}

fn load(packs: &[PackFiles], extensions: &Extensions) -> Result<Rules, ReplayError> {
    Rules::from_packs_with(packs.iter().map(PackFiles::pack), extensions)
        .map_err(ReplayError::Rules)
}

/// A replay that is being played.
pub struct Playback<'r> {
    entries: std::slice::Iter<'r, Entry>,
    /// With these, it loads the packs that the replay holds.
    extensions: Option<Extensions>,
    rules: Rules,
    world: World,
    /// The state as it was recorded at the last check.
    recorded: Image,
}

impl<'r> Playback<'r> {
    fn start(
        entries: &'r [Entry],
        rules: Rules,
        extensions: Option<Extensions>,
    ) -> Result<Self, ReplayError> {
        let Some((first @ Entry::Start(_), rest)) = entries.split_first() else {
            return Err(LoadError::Damaged.into());
        };
        let world = World::new(&rules, 0);
        let mut playback =
            Self { entries: rest.iter(), extensions, rules, world, recorded: Image::default() };
        playback.perform(first).map(|()| playback)
    }

    /// Plays on to the end of the next tick, and says whether there was more to play.
    ///
    /// # Errors
    /// If the state is then not as it was recorded, or the replay is damaged.
    pub fn step(&mut self) -> Result<bool, ReplayError> {
        while let Some(entry) = self.entries.next() {
            self.perform(entry)?;
            if matches!(entry, Entry::Check { .. }) {
                // There is no host to take them.
                self.world.work.reports.requests.clear();
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The world as it stands.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// As [`World::take_events`].
    pub fn take_events(&mut self, events: &mut Vec<Event>) {
        self.world.take_events(events);
    }

    fn perform(&mut self, entry: &Entry) -> Result<(), ReplayError> {
        let (world, rules) = (&mut self.world, &self.rules);
        let tape = |answers: &Answers| Tape::new(rules, &(), answers.clone());
        match entry {
            Entry::Rules(packs) => {
                if let Some(extensions) = &self.extensions {
                    self.rules = load(packs, extensions)?;
                }
            }
            Entry::Start(image) => {
                LoadError::unless_whole(((), world.become_image(image, rules, &())?))?;
                self.recorded = image.clone();
            }
            Entry::Reload(answers, image) => {
                world.reload(rules, &tape(answers))?;
                self.recorded = image.clone();
            }
            Entry::Command(bytes, answers) => {
                let (command, missing) = rules.salvaging(|| postcard::from_bytes::<Command>(bytes));
                let command =
                    LoadError::unless_whole((command.map_err(|_| LoadError::Damaged)?, missing))?;
                // Whether it is refused, as it may have been then, shows in the state.
                let _ = world.run(command, &tape(answers));
            }
            Entry::Step(answers) => world.step(&tape(answers)),
            Entry::Check { hash, changes } => self.check(*hash, changes.as_ref())?,
        }
        Ok(())
    }

    fn check(&mut self, hash: u64, changes: Option<&Cells>) -> Result<(), ReplayError> {
        changes.inspect(|changes| self.recorded.apply(changes));
        if self.world.hash() == hash {
            return Ok(());
        }
        let (World { state, rules, .. }, tick) = (&self.world, self.world.tick());
        let recorded = changes.map(|_| self.recorded.state(rules)).transpose()?;
        let known = self.recorded.known_stats(rules);
        let difference = recorded.map(|(mut recorded, _)| {
            recorded.sheet.borrow_new_stats(&state.sheet, &known);
            difference::between(Side(state, rules), Side(&recorded, rules))
        });
        match difference {
            // Under other content, ids and so hashes can differ where nothing else does.
            Some(None) if self.recorded.rules != rules.hash() => Ok(()),
            difference => Err(ReplayError::Diverged(Box::new(Divergence {
                tick,
                difference: difference.flatten(),
            }))),
        }
    }
}

impl fmt::Debug for Playback<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Playback(at tick {})", self.world.tick())
    }
}
