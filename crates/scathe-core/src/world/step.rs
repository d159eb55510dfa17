//! One tick, in phases. Only the actors that have something due are looked at.

use super::{Sim, View, World, despawn};
use crate::actions::{Intent, Signal, SignalKind, Topic};
use crate::actors::Interest;
use crate::formulas::Cast;
use crate::time::Fine;
use crate::{ActorId, ClockId, Host, Tick, abilities, effects, factions, procs, stats, zones};

#[derive(Debug, Default)]
pub(super) struct Woken {
    indices: Vec<u32>,
    actors: Vec<ActorId>,
    /// Those of them that have more than effects due.
    busy: Vec<ActorId>,
}

impl World {
    /// Goes on to the next tick, and runs what is due on it.
    ///
    /// Each phase goes through the actors in order of [`ActorId::index`]: drifting resources and
    /// bites, then expiries, waiting actions, abilities, projectiles, zones, and last interval
    /// procs, fighters and despawns.
    pub fn step(&mut self, host: &dyn Host) {
        let tape = self.tape(&self.rules, host);
        self.run_phases(tape.as_deref().map_or(host, |it| it));
        tape.inspect(|tape| self.record_step(tape));
    }

    fn run_phases(&mut self, host: &dyn Host) {
        let Woken { indices, actors, busy } = &mut self.woken;
        let sim = &mut Sim::new(&self.rules, &mut self.state, host, &mut self.work);
        let now = sim.state.tick.after(1);
        sim.state.tick = now;
        sim.state.tallies.clear();
        factions::forget_departed(sim);
        sim.state.wheel.ring(now, indices);
        actors.clear();
        actors.extend(indices.iter().filter_map(|&index| sim.state.roster.at(index)));
        busy.clear();
        busy.extend(actors.iter().filter(|&&actor| sim.view().next_business(actor, now) <= now));

        each(sim, busy, |sim, actor| {
            stats::drift(sim, actor);
            if sim.view().interest(actor).has(Interest::POLLS) {
                sim.touch(actor);
            }
        });
        if !sim.state.is_replica {
            each_until_done(sim, actors, effects::bite_next);
        }
        each_until_done(sim, actors, effects::expire_next);
        while sim.timer(resume_delayed) {}
        each(sim, busy, abilities::resume_due);
        each(sim, busy, abilities::retry_buffered);
        if sim.state.is_replica {
            busy.clear();
        }
        each(sim, busy, abilities::fly);
        each(sim, busy, zones::look);
        each_until_done(sim, busy, procs::fire_next_interval);
        each(sim, busy, abilities::think);
        for &actor in &*busy {
            for ability in abilities::automatic(sim.view(), actor) {
                sim.timer(|sim| abilities::fire_automatic(sim, actor, ability));
            }
        }
        each(sim, busy, |sim, actor| {
            if sim.state.departures.find(actor, |it| it.when <= now).is_some() {
                despawn(sim, actor);
            }
        });
        actors.iter().for_each(|&actor| set_alarm(sim, actor));
    }
}

#[inline]
fn each(sim: &mut Sim<'_>, actors: &[ActorId], phase: impl Fn(&mut Sim<'_>, ActorId)) {
    for &actor in actors {
        sim.timer(|sim| sim.view().exists(actor).then(|| phase(sim, actor)).is_some());
    }
}

/// Runs a phase that does one thing at a time, so that each has settled before the next.
#[inline]
fn each_until_done(
    sim: &mut Sim<'_>,
    actors: &[ActorId],
    phase: impl Fn(&mut Sim<'_>, ActorId) -> bool,
) {
    for &actor in actors {
        while sim.view().exists(actor) && sim.timer(|sim| phase(sim, actor)) {}
    }
}

fn resume_delayed(sim: &mut Sim<'_>) -> bool {
    let now = sim.state.tick;
    let Some(delayed) = sim.state.delayed.pop_front_if(|delayed| delayed.due <= now) else {
        return false;
    };
    sim.work.descended(delayed.lineage(), |work| work.then(Intent::Act(delayed.act)));
    true
}

/// Runs what is due on the clocks of `actor`, one thing at a time, and then tells its triggers.
pub(super) fn catch_up(sim: &mut Sim<'_>, actor: ActorId, clock: ClockId) {
    if !sim.view().exists(actor) {
        return;
    }
    let procs = sim.work.lineage.procs;
    if effects::bite_next(sim, actor) || effects::expire_next(sim, actor) {
        // The procs that led to one bite did not lead to what is due after it.
        sim.work.lineage.procs = procs;
        return sim.work.finally(Intent::CatchUp(actor, clock));
    }
    let cast =
        Cast { amount: sim.view().now_on(actor, Some(clock)).0 as f32, ..Cast::alone(actor) };
    sim.raise(actor, SignalKind::Clock, |kind| {
        Signal::new(kind, actor, cast).about(Topic::Clock(clock))
    });
}

#[inline]
pub(crate) fn set_alarm(sim: &mut Sim<'_>, actor: ActorId) {
    let view = sim.view();
    if view.exists(actor) {
        let ticking = view.state.effects.rows(actor).iter().filter(|it| it.clock.is_none());
        let due = ticking.map(|instance| instance.due()).fold(Fine::NEVER, Fine::min).due();
        let due = due.min(view.next_business(actor, view.state.tick.after(1)));
        sim.wake(actor, due);
    }
}

impl View<'_> {
    /// When something of an actor's, other than an effect, is next due. What recurs counts from `earliest`.
    #[inline]
    fn next_business(&self, actor: ActorId, earliest: Tick) -> Tick {
        let state = self.state;
        let recurs =
            self.interest(actor).has(Interest::POLLS) || state.buffered.get(actor).is_some();
        let mut due = if recurs { earliest } else { self.next_thought(actor, earliest) };
        let mut by = |tick: Tick| due = due.min(tick);
        state.drifting.rows(actor).iter().for_each(|it| by(it.moves));
        state.runs.rows(actor).iter().for_each(|it| by(it.due));
        state.intervals.rows(actor).iter().for_each(|it| by(it.due.due()));
        state.projectiles.rows(actor).iter().for_each(|it| by(it.flies));
        state.zones.rows(actor).iter().for_each(|it| by(it.looks));
        state.departures.rows(actor).iter().for_each(|it| by(it.when));
        due
    }
}
