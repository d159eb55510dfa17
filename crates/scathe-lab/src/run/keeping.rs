//! Saving, reloading and recording in the middle of a run, and the check that nothing is lost by those.

use std::collections::BTreeSet;

use scathe_arena::Arena;
use scathe_core::{ActorId, Detail, Event, Replay, ReplayError, Rules, StatId, World};
use scathe_data::Code;

use super::{Run, Stop};
use crate::journal::Entry;
use crate::scenario::{Gait, ReloadDef};

/// What a run does about its state beside playing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Keeping {
    #[default]
    Nothing,
    Replay,
    Sync,
}

/// A world with its arena.
pub(super) struct Stage(World, Arena);

impl Stage {
    fn step(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.1.step(&mut self.0);
        self.0.take_events(&mut events);
        events
    }

    /// The first way in which it is not as these are.
    fn difference(&self, world: &World, arena: &Arena) -> Option<String> {
        let named = (self.0.hash() != world.hash()).then(|| self.0.difference(world)).flatten();
        let unnamed = (self.0.hash(), self.1.hash()) != (world.hash(), arena.hash());
        named.map(|it| it.to_string()).or(unnamed.then(|| "the hash is not the same".to_owned()))
    }
}

impl<'s> Run<'s> {
    /// The rules that it now runs under.
    pub(super) fn rules(&self) -> &'s Rules {
        self.rules_after(self.reloads.len())
    }

    fn rules_after(&self, reloads: usize) -> &'s Rules {
        let scenario = self.scenario;
        reloads.checked_sub(1).map_or(&scenario.rules, |at| &scenario.sequels[at].rules)
    }

    /// The journal, each entry with the rules whose ids it holds.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&Entry, &Rules)> {
        let rules =
            |at: usize| self.rules_after(self.reloads.partition_point(|&start| start <= at));
        self.journal.iter().enumerate().map(move |(at, entry)| (entry, rules(at)))
    }

    /// Ends the recording that [`Options::record`](super::Options::record) asked for, and gives it.
    pub fn take_replay(&mut self) -> Option<Replay> {
        self.world.take_replay()
    }

    pub(super) fn start_keeping(&mut self) {
        if self.keeping != Keeping::Nothing {
            self.world.start_recording(Detail::State);
        }
    }

    fn loaded(&self) -> Result<Stage, Stop> {
        let world = World::load(self.rules(), &self.world.save());
        let stage = world
            .and_then(|world| Ok(Stage(world, Arena::load(self.rules(), &self.arena.save())?)));
        stage.map_err(|error| self.cannot(error))
    }

    pub(super) fn save_and_load(&mut self) -> Result<(), Stop> {
        self.check_commands()?;
        let (before, Stage(world, arena)) = (self.hash(), self.loaded()?);
        if self.keeping == Keeping::Nothing {
            (self.world, self.arena) = (world, arena);
            self.start_recording();
            self.watch_stats_again();
        } else {
            // The recording belongs to the world that is there.
            self.world.restore(&world.snapshot()).map_err(|error| self.cannot(error))?;
            self.arena.restore(&arena.snapshot());
        }
        if self.hash() == before { Ok(()) } else { Err(self.cannot("saving changed the state")) }
    }

    /// Swaps in the next rules, and runs the steps that were read under them.
    pub(super) fn reload(&mut self, def: &ReloadDef) -> Result<(), Stop> {
        if self.watcher.is_some() {
            return Err(self.cannot("a scenario that reloads cannot be measured"));
        }
        self.check_commands()?;
        let (old, scenario) = (self.rules(), self.scenario);
        let sequel = &scenario.sequels[self.reloads.len()];
        let speeds: Vec<_> =
            self.gaits.values().map(|gait| Some(self.value((*gait)?.speed?))).collect();
        let mut missing = self.arena.reload(&sequel.rules);
        missing.extend(
            self.world.reload(&sequel.rules, &self.arena).map_err(|error| self.cannot(error))?,
        );

        for (gait, speed) in
            self.gaits.values_mut().zip(speeds).filter(|(_, speed)| speed.is_some())
        {
            *gait = gait.map(|gait| Gait { speed: None, last_speed: speed, ..gait });
        }
        for hand in self.hands.values_mut() {
            hand.held =
                hand.held.iter().filter_map(|&it| sequel.rules.id(old.key(it)?).ok()).collect();
        }
        let watched = |&(actor, stat): &(ActorId, StatId)| {
            Some((actor, sequel.rules.id(old.key(stat)?).ok()?))
        };
        self.watched_stats = self.watched_stats.iter().filter_map(watched).collect();
        self.attempts.clear();
        self.traces.clear();
        self.latest_attempts.clear();
        self.received.clear();
        self.mark();
        self.reloads.push(self.journal.len());
        if self.keeping == Keeping::Sync {
            self.start_keeping();
        }
        self.settle();

        // A record that is written inside another goes by that one's key.
        let dropped: BTreeSet<_> =
            missing.iter().filter_map(|it| it.key.split('#').next()).collect();
        if dropped != def.drops.iter().map(String::as_str).collect::<BTreeSet<_>>() {
            let message = format!("the reload drops {:?}", Vec::from_iter(dropped));
            self.faults.push(
                self.fault(Code::Expectation, message)
                    .help("add redirects, or list those in `drops`"),
            );
        }
        self.perform(&sequel.script)
    }

    /// Steps the arena and the world. To check sync, it also steps one copy that was saved and one that was rewound.
    pub(super) fn step_stage(&mut self) -> Result<(), Stop> {
        if self.keeping != Keeping::Sync {
            self.arena.step(&mut self.world);
            self.record();
            return Ok(());
        }
        self.check_commands()?;
        let mut loaded = self.loaded()?;
        let mut rewound = self
            .spare
            .take()
            .unwrap_or_else(|| Box::new(Stage(self.world.clone(), self.arena.clone())));
        rewound.0.restore(&self.world.snapshot()).map_err(|error| self.cannot(error))?;
        rewound.1.restore(&self.arena.snapshot());

        self.world.take_replay();
        self.arena.step(&mut self.world);
        self.record();
        let events_differ =
            (rewound.step() != loaded.step()).then(|| "the events are not the same".to_owned());
        if let Some(how) = rewound.difference(&self.world, &self.arena) {
            return Err(self.desync("after a rewind", how));
        }
        if let Some(how) = loaded.difference(&self.world, &self.arena).or(events_differ) {
            return Err(self.desync("after a save and a load", how));
        }
        self.spare = Some(rewound);
        self.start_keeping();
        Ok(())
    }

    /// To check sync, plays the commands since the last step again, from a save.
    pub(super) fn check_commands(&mut self) -> Result<(), Stop> {
        let replay = if self.keeping == Keeping::Sync { self.world.take_replay() } else { None };
        let Some(replay) = replay else { return Ok(()) };
        let played = replay.play_under(self.rules()).and_then(|mut playback| {
            while playback.step()? {}
            Ok(())
        });
        self.start_keeping();
        played.map_err(|error| {
            let how = match error {
                ReplayError::Diverged(it) => {
                    it.difference.as_ref().map_or(it.to_string(), |it| it.to_string())
                }
                error => error.to_string(),
            };
            self.desync("when the commands are replayed", how)
        })
    }

    /// Ends the run, since all that follows would differ too.
    fn desync(&mut self, when: &str, how: String) -> Stop {
        let help = "an extension must depend only on its arguments and its scope; with none, this is a fault in Scathe";
        self.faults.push(self.fault(Code::Expectation, format!("{when}, {how}")).help(help));
        self.keeping = Keeping::Nothing;
        Stop::End
    }
}
