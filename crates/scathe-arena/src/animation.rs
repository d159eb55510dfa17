//! The plays that a body is in the middle of.
//!
//! Each tick covers a stretch of a play, from its time to its time plus its rate. The stretches
//! join up, so no rate can skip a window or a part of a swing.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::rigs::{BladeDef, RigDef, Span, TimelineDef};
use crate::snapshot::clone_in_place;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Animation(Vec<Playing>);

clone_in_place!(Animation { 0 });

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Playing {
    /// A hash of its name, which still finds it after the rig has been edited.
    name: u64,
    time: f64,
    end: f64,
    rate: f64,
}

/// The stretch of a play that this tick covers.
pub(crate) struct Stretch {
    pub from: f64,
    pub to: f64,
}

impl Stretch {
    fn overlaps(&self, span: &Span) -> bool {
        self.from < span.to.0 && span.from.0 < self.to
    }
}

impl Animation {
    /// Starts a play or a section of it, in place of one of the same name, if `rig` has it.
    pub(crate) fn start(
        &mut self,
        rig: &RigDef,
        name: &str,
        section: Option<&str>,
        rate: f32,
    ) -> Option<()> {
        let timeline = named(&rig.plays, name)?;
        let (time, end) = match section {
            Some(section) => named(&timeline.sections, section).map(|it| (it.from.0, it.to.0))?,
            None => (0.0, timeline.length.0),
        };
        self.stop(name);
        self.0.push(Playing { name: hashed(name), time, end, rate: f64::from(rate) });
        Some(())
    }

    pub(crate) fn stop(&mut self, name: &str) {
        self.0.retain(|playing| playing.name != hashed(name));
    }

    pub(crate) fn advance(&mut self) {
        self.0.retain_mut(|playing| {
            playing.time += playing.rate;
            playing.time < playing.end
        });
    }

    pub(crate) fn is_playing(&self, name: &str) -> bool {
        self.0.iter().any(|playing| playing.name == hashed(name))
    }

    pub(crate) fn is_open(&self, rig: &RigDef, window: &str) -> bool {
        self.stretches(rig).any(|(timeline, stretch)| {
            named(&timeline.windows, window).is_some_and(|span| stretch.overlaps(span))
        })
    }

    pub(crate) fn blades<'a>(
        &self,
        rig: &'a RigDef,
    ) -> impl Iterator<Item = (&'a BladeDef, Stretch)> {
        self.stretches(rig).filter_map(|(timeline, it)| Some((timeline.blade.as_ref()?, it)))
    }

    fn stretches<'a>(&self, rig: &'a RigDef) -> impl Iterator<Item = (&'a TimelineDef, Stretch)> {
        self.0.iter().filter_map(|&Playing { name, time, end, rate }| {
            let (_, timeline) = rig.plays.iter().find(|(own, _)| hashed(own) == name)?;
            let to = if time + rate < end { time + rate } else { end };
            Some((timeline, Stretch { from: time, to }))
        })
    }
}

fn hashed(name: &str) -> u64 {
    xxh3_64(name.as_bytes())
}

fn named<'a, T>(entries: &'a [(String, T)], name: &str) -> Option<&'a T> {
    entries.iter().find(|(own, _)| own == name).map(|(_, value)| value)
}
