//! A player's input, tick by tick. The server plays it with this code, and so does the client.
//!
//! Input ticks are the server's ticks: a client runs far enough ahead for each frame to arrive in
//! time for its tick. No frame is played early, and one that comes late is judged as of its own
//! tick, so there is no clock for a client to lie about.

use std::collections::VecDeque;

use scathe_core::{ActorId, Command, InputFrame, InputId, Press, Rules, Tick, Vec3, World};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::Stage;

/// The most inputs that a frame holds.
pub(crate) const MOST_HELD: usize = 16;

/// The most of them that it aims, which is the world's limit.
pub(crate) const MOST_AIMED: usize = 4;

/// How far ahead of the server a client can be, in ticks.
pub(crate) fn horizon(rules: &Rules) -> u32 {
    2 * u32::from(rules.tick_rate())
}

/// What a player does in one tick. The fields that change most come first, which shortens patches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Frame<T> {
    pub tick: Tick,
    pub steer: T,
    /// How many ticks before `tick` the player saw others.
    pub behind: u16,
    pub held: SmallVec<[InputId; 4]>,
    pub aims: SmallVec<[Aim; 1]>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Aim {
    pub input: InputId,
    pub target: Option<ActorId>,
    pub point: Option<Vec3>,
}

impl<T> Frame<T> {
    pub(crate) fn is_within_limits(&self) -> bool {
        self.held.len() <= MOST_HELD && self.aims.len() <= MOST_AIMED
    }

    fn input(&self, actor: ActorId, late: u32) -> InputFrame {
        let input = InputFrame::new(actor, self.tick).rewound(u32::from(self.behind) + late);
        let input = self.held.iter().copied().fold(input.late_by(late), InputFrame::holding);
        self.aims.iter().fold(input, |input, aim| input.aiming(aim.input, aim.target, aim.point))
    }
}

/// The frames that wait for their ticks, and what the last one left in force.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timeline<T> {
    frames: VecDeque<Frame<T>>,
    steer: T,
    /// The tick after that of the last frame that was played, or 0.
    played: Tick,
    /// The same for the last that was added.
    received: Tick,
}

impl<T: Default> Timeline<T> {
    pub(crate) fn played(&self) -> Tick {
        self.played
    }

    pub(crate) fn received(&self) -> Tick {
        self.received
    }

    pub(crate) fn frames(&self) -> impl DoubleEndedIterator<Item = &Frame<T>> {
        self.frames.iter()
    }

    /// Adds a frame, unless it is no later than the last, as a repeat is.
    pub(crate) fn add(&mut self, frame: Frame<T>) {
        if frame.tick >= self.received {
            self.received = frame.tick.after(1);
            self.frames.push_back(frame);
        }
    }

    /// Drops all input, but still counts the silence, so that a player who does not come back is let go.
    pub(crate) fn restart(&mut self, now: Tick) {
        *self = Self { played: self.played.min(now), ..Self::default() };
    }

    /// Drops the frames that the server has played, and those that it is too late for it to play.
    pub(crate) fn catch_up(&mut self, played: Tick, earliest: Tick) {
        self.played = played;
        while let Some(frame) = self.frames.pop_front_if(|it| it.tick < played.max(earliest)) {
            if frame.tick < played {
                self.steer = frame.steer;
            }
        }
    }

    /// Plays the frames that are due, and adds what their presses did to `presses`.
    ///
    /// A tick with no frame repeats the last steering and presses nothing, so a stall neither
    /// repeats a press nor loses one whose frame comes within the rules' `max_rewind`.
    pub(crate) fn play<S: Stage<Steer = T>>(
        &mut self,
        world: &mut World,
        stage: &mut S,
        actor: Option<ActorId>,
        presses: &mut Vec<Press>,
    ) {
        let (now, max_rewind) = (world.tick(), world.rules().max_rewind());
        while let Some(frame) = self.frames.pop_front_if(|frame| frame.tick <= now) {
            let late = now.since(frame.tick);
            if late > max_rewind {
                continue;
            }
            if let Some(actor) = actor {
                stage.steer(world, actor, &frame.steer);
                // A frame that the world refuses presses nothing, and its presses are lost.
                presses.extend(
                    world.input(frame.input(actor, late), stage.host()).unwrap_or_default(),
                );
            }
            (self.played, self.steer) = (frame.tick.after(1), frame.steer);
        }

        let Some(actor) = actor.filter(|_| self.played > Tick(0) && self.played <= now) else {
            return;
        };
        let patience = max_rewind.max(u32::from(world.rules().tick_rate()) / 2);
        match now.since(self.played).cmp(&patience) {
            std::cmp::Ordering::Less => stage.steer(world, actor, &self.steer),
            std::cmp::Ordering::Equal => let_go(world, stage, actor),
            std::cmp::Ordering::Greater => {}
        }
    }
}

/// Stops an actor whose player has fallen silent or left it. Its inputs stay held, so coming back presses nothing.
pub(crate) fn let_go<S: Stage>(world: &mut World, stage: &mut S, actor: ActorId) {
    stage.steer(world, actor, &S::Steer::default());
    let running: Vec<_> = world.actor(actor).into_iter().flat_map(|it| it.running()).collect();
    for run in running {
        // Releasing one may have ended another.
        let _ = world.run(Command::Release { actor, ability: run.ability }, stage.host());
    }
}
