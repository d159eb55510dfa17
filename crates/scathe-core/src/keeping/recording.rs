//! Recording all that is done to a world.

use super::image::Image;
use super::replay::{Entry, PackFiles, Replay};
use super::tape::{Answers, Tape};
use crate::{Command, Host, Rules, World};

/// What a recording keeps of each tick, by which playing it is checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Its hash. A mismatch then names only the tick.
    Hashes,
    /// Also the state that changed in it, so that a mismatch names the actor and the field.
    #[default]
    State,
}

#[derive(Debug)]
pub(crate) struct Recorder {
    detail: Detail,
    entries: Vec<Entry>,
    /// The state at the last check, and the rules that were last noted.
    image: Image,
    rules: Option<u64>,
}

impl Recorder {
    fn note_rules(&mut self, rules: &Rules) {
        if self.rules.replace(rules.hash()) != Some(rules.hash()) {
            self.entries.push(Entry::Rules(rules.packs().iter().map(PackFiles::of).collect()));
        }
    }
}

impl World {
    /// Starts noting every command, step, reload and restore, with the host's answers, from the state as it is.
    ///
    /// It drops any recording that is under way. Each step then also costs a pass over all the state.
    pub fn start_recording(&mut self, detail: Detail) {
        self.recorder = Some(Box::new(Recorder {
            detail,
            entries: Vec::new(),
            image: Image::default(),
            rules: None,
        }));
        self.record_start();
    }

    /// Ends the recording that is under way, and gives it.
    pub fn take_replay(&mut self) -> Option<Replay> {
        self.record_check();
        self.recorder.take().map(|recorder| Replay { entries: recorder.entries })
    }

    /// What stands in for `host` while there is a recording.
    #[inline]
    pub(crate) fn tape<'h>(&self, rules: &Rules, host: &'h dyn Host) -> Option<Box<Tape<'h>>> {
        self.recorder.as_ref().map(|_| Box::new(Tape::new(rules, host, Answers::new())))
    }

    pub(super) fn record_start(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            recorder.note_rules(&self.rules);
            recorder.image = Image::of(&self.state, &self.rules);
            recorder.entries.push(Entry::Start(recorder.image.clone()));
        }
    }

    #[cold]
    pub(crate) fn record_command(&mut self, command: &Command, tape: &Tape<'_>) {
        // One that names another content's record has no keys to be written with, and was refused.
        let encoded = self.rules.by_name(|| postcard::to_allocvec(command));
        if let Some((recorder, command)) = self.recorder.as_mut().zip(encoded.ok()) {
            recorder.entries.push(Entry::Command(command, tape.take_answers()));
        }
    }

    #[cold]
    pub(crate) fn record_step(&mut self, tape: &Tape<'_>) {
        self.recorder.iter_mut().for_each(|it| it.entries.push(Entry::Step(tape.take_answers())));
        self.record_check();
    }

    pub(super) fn record_reload(&mut self, tape: &Tape<'_>) {
        if let Some(recorder) = &mut self.recorder {
            recorder.note_rules(&self.rules);
            recorder.image = Image::of(&self.state, &self.rules);
            recorder.entries.push(Entry::Reload(tape.take_answers(), recorder.image.clone()));
        }
        self.record_check();
    }

    fn record_check(&mut self) {
        let Some(hash) = self.recorder.is_some().then(|| self.hash()) else { return };
        if let Some(recorder) = &mut self.recorder {
            let changes = (recorder.detail == Detail::State).then(|| {
                let earlier =
                    std::mem::replace(&mut recorder.image, Image::of(&self.state, &self.rules));
                earlier.changes(&recorder.image)
            });
            recorder.entries.push(Entry::Check { hash, changes });
        }
    }
}
