//! Procs that time sets off.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{ProcId, fire, gates};
use crate::ActorId;
use crate::actions::{SignalKind, Topic, Trigger};
use crate::actors::Interest;
use crate::formulas::{Cast, Frame};
use crate::grants::{GrantId, Held};
use crate::time::Fine;
use crate::world::{Sim, View};

/// When one grant's interval proc is next tried.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Interval {
    grant: GrantId,
    proc: ProcId,
    pub due: Fine,
}

fn frame(holder: ActorId, held: &Held) -> Frame<'static> {
    held.within(holder, &Frame::of(Cast::alone(holder)))
}

impl View<'_> {
    /// The time until the next try, which is at least a tick.
    fn interval(&self, holder: ActorId, held: &Held, proc: ProcId) -> Fine {
        match &self.rules[proc].on {
            Trigger::Interval(period) => {
                period.length(&self.scope(&frame(holder, held))).max(Fine::whole(1))
            }
            _ => Fine::NEVER,
        }
    }
}

/// Starts the timers of the interval procs that `holder` has gained, and drops those it has lost.
pub(crate) fn match_intervals(sim: &mut Sim<'_>, holder: ActorId) {
    let (view, now) = (sim.view(), Fine::from(sim.state.tick));
    let timer = |(held, proc): (&Held, ProcId)| {
        let running = view
            .state
            .intervals
            .find(holder, |it| (it.grant, it.proc) == (held.grant, proc))
            .copied();
        running.unwrap_or_else(|| Interval {
            grant: held.grant,
            proc,
            due: now.plus(view.interval(holder, held, proc)),
        })
    };
    let timers: SmallVec<[_; 4]> =
        view.procs(holder, Interest::signals(SignalKind::Interval)).map(timer).collect();
    sim.state.intervals.clear(holder);
    for timer in timers {
        sim.state.intervals.push(holder, timer);
        sim.wake(holder, timer.due.due());
    }
}

/// Tries the first interval proc of `holder` that is due, and says whether there was one.
pub(crate) fn fire_next_interval(sim: &mut Sim<'_>, holder: ActorId) -> bool {
    let now = Fine::from(sim.state.tick);
    let Some(at) = sim.state.intervals.rows(holder).iter().position(|timer| timer.due <= now)
    else {
        return false;
    };
    let (view, timer) = (sim.view(), sim.state.intervals.rows(holder)[at]);
    let held = view.held(holder, timer.grant);
    let due =
        held.map_or(Fine::NEVER, |held| timer.due.plus(view.interval(holder, held, timer.proc)));
    let firing = held.and_then(|held| {
        let signal = (SignalKind::Interval, Topic::Nothing);
        gates::judge(
            &view.scope(&frame(holder, held)),
            held,
            timer.proc,
            signal,
            sim.work.lineage,
            &[],
        )
    });
    sim.state.intervals.rows_mut(holder)[at].due = due;
    firing.into_iter().for_each(|firing| fire(sim, firing));
    true
}
