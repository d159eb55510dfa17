//! Saves of a whole world, and swapping the rules under one.

use scathe_data::{Diagnostics, Known, Missing, Pack};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::image::Image;
use super::{LoadError, SaveFormat, refit, soundness};
use crate::{Host, Rules, World, grants};

/// The version of the formats of saves and replays that this build writes.
pub const SAVE_FORMAT: u16 = 1;

const WORLD: SaveFormat = SaveFormat::new("SCATHE", SAVE_FORMAT);

impl Rules {
    /// Loads the same packs and extensions again with one more pack, such as a patch for [`World::reload`].
    ///
    /// # Errors
    /// Every fault that they then have.
    pub fn with_pack(&self, pack: Pack) -> Result<Self, Diagnostics> {
        Self::from_packs_with(self.packs().iter().cloned().chain([pack]), self.extensions())
    }
}

impl World {
    /// All its state as bytes. Actors' ids are the same in the world that loads them.
    pub fn save(&self) -> Vec<u8> {
        WORLD.save_plain(&Image::of(&self.state, &self.rules))
    }

    /// The world that a save holds. If the content has changed, it is fitted to that as by [`World::reload`].
    ///
    /// # Errors
    /// If the bytes are not a whole save, or name something that the rules lack.
    pub fn load(rules: &Rules, bytes: &[u8]) -> Result<Self, LoadError> {
        LoadError::unless_whole(Self::salvage(rules, bytes)?)
    }

    /// The same without whatever the rules lack, and a list of that.
    ///
    /// # Errors
    /// If the bytes are not a whole save.
    pub fn salvage(rules: &Rules, bytes: &[u8]) -> Result<(Self, Vec<Missing>), LoadError> {
        let mut world = Self::new(rules, 0);
        let missing = world.become_image(&WORLD.unwrap(bytes)?, rules, &())?;
        Ok((world, missing))
    }

    /// Swaps the rules between two ticks, and gives what the state named that the new ones lack.
    ///
    /// That is dropped; all else is carried over by key. Actors keep their ids, and content ids must be
    /// looked up again. Effects keep their time, stacks and stored values, and give what they now give.
    /// An ability goes on with its new numbers, unless its nodes have changed, which cancels it.
    ///
    /// # Errors
    /// If an extension's state cannot be read back. The world is then as it was.
    pub fn reload(&mut self, rules: &Rules, host: &dyn Host) -> Result<Vec<Missing>, LoadError> {
        let image = Image::of(&self.state, &self.rules);
        let tape = self.tape(rules, host);
        let missing = self.become_image(&image, rules, tape.as_deref().map_or(host, |it| it))?;
        tape.inspect(|tape| self.record_reload(tape));
        Ok(missing)
    }

    pub(super) fn become_image(
        &mut self,
        image: &Image,
        rules: &Rules,
        host: &dyn Host,
    ) -> Result<Vec<Missing>, LoadError> {
        let (state, missing) = image.state(rules)?;
        soundness::is_sound(&state, rules).then_some(()).ok_or(LoadError::Damaged)?;
        let fits =
            image.rules == rules.hash() && missing.is_empty() && soundness::fits(&state, rules);
        self.adopt(rules);
        self.state = state;
        let sim = &mut self.sim(host);
        if fits {
            let actors: Vec<_> = sim.state.roster.ids().collect();
            actors.into_iter().for_each(|actor| grants::restore_interest(sim, actor));
        } else {
            refit::refit(sim, &image.known_stats(rules));
        }
        Ok(missing)
    }

    /// Takes up other rules, and carries over by key what waits to be taken. The caller sees to the state.
    pub(super) fn adopt(&mut self, rules: &Rules) {
        let old = std::mem::replace(&mut self.rules, rules.clone());
        if old.hash() != rules.hash() {
            let reports = &mut self.work.reports;
            carry_over(&mut reports.events, &old, rules);
            carry_over(&mut reports.requests, &old, rules);
            carry_over(&mut reports.watched, &old, rules);
            reports.forget_reasons();
        }
    }
}

fn carry_over<T: Serialize + DeserializeOwned>(items: &mut Vec<T>, old: &Rules, new: &Rules) {
    let bytes = old.by_name(|| postcard::to_allocvec(items)).unwrap_or_default();
    let (known, _) = new.salvaging(|| postcard::from_bytes::<Vec<Known<T>>>(&bytes));
    *items = known.into_iter().flatten().filter_map(|item| item.0).collect();
}
