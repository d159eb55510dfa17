//! Walking an ability's tree: the structure nodes, and when the walk stops and goes on.
//!
//! A node has a row while it runs, so a walk always starts at the root and finds its way back.
//! No node starts while something that the walk has asked for is still undone: the walk stops,
//! and resumes in the same tick once that has been done.

use serde::{Deserialize, Serialize};

use super::activate::Chain;
use super::modifiers::Aspect;
use super::node::{NodeKind, Step, Until};
use super::run::{self, AbilityEnd, MovePhase, Run};
use super::{Activation, activate};
use crate::actions::Intent;
use crate::formulas::{Number, Scope, ValueKey};
use crate::grants::GrantId;
use crate::world::{Attempt, Sim, View};
use crate::{ActorId, Cause, Duration, EventKind, Refusal, Tick, Values};

/// A node that has started and not finished.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub grant: GrantId,
    pub(super) node: u16,
    pub(super) started: Tick,
    pub(super) until: Tick,
    /// Two numbers that each kind of node uses in its own way.
    pub(super) count: u32,
    pub(super) mark: u32,
}

impl Progress {
    /// Whether the child at this place, in a node of this kind, is running or may yet start.
    fn has_left(&self, kind: &NodeKind, at: u32) -> bool {
        match kind {
            NodeKind::Select(_) => at == self.count,
            NodeKind::Parallel { .. } => (self.count | self.mark) >> at & 1 == 0,
            NodeKind::Move { tell: Some(_), .. } if at == 0 => {
                self.count == MovePhase::WindUp as u32 && self.mark == 0
            }
            NodeKind::Move { .. } => self.count != MovePhase::Recovery as u32,
            _ => at >= self.count,
        }
    }
}

impl View<'_> {
    /// Whether a run has a node that is `wanted`, and that is running or may yet start.
    pub(super) fn lies_ahead(
        &self,
        actor: ActorId,
        run: &Run,
        wanted: &impl Fn(&NodeKind) -> bool,
    ) -> bool {
        run.result.is_none()
            && self.lies_under(actor, run.grant, &self.rules[run.ability].root, wanted)
    }

    fn lies_under(
        &self,
        actor: ActorId,
        grant: GrantId,
        step: &Step,
        wanted: &impl Fn(&NodeKind) -> bool,
    ) -> bool {
        let row =
            self.state.progress.find(actor, |row| (row.grant, row.node) == (grant, step.index));
        // A `Repeat` may start the whole of its body again.
        let Some(row) = row.filter(|_| !matches!(step.kind, NodeKind::Repeat { .. })) else {
            return step.any(wanted);
        };
        wanted(&step.kind)
            || step.children().zip(0_u32..).any(|(child, at)| {
                row.has_left(&step.kind, at) && self.lies_under(actor, grant, child, wanted)
            })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Running,
    Succeeded,
    Failed,
}

impl Status {
    pub(super) fn of(succeeded: bool) -> Self {
        if succeeded { Self::Succeeded } else { Self::Failed }
    }
}

/// One walk over one run's tree.
pub(super) struct Pass<'s, 'a> {
    pub sim: &'s mut Sim<'a>,
    pub caster: ActorId,
    pub run: Run,
    pub now: Tick,
    /// How much had been asked for when it began.
    asked: usize,
}

/// Goes on with each run of `actor` that is due.
pub(crate) fn resume_due(sim: &mut Sim<'_>, actor: ActorId) {
    let now = sim.state.tick;
    for run in sim.state.runs.rows(actor).iter().filter(|run| run.due <= now) {
        sim.work.finally(Intent::Resume(actor, run.grant));
    }
}

pub(crate) fn resume(sim: &mut Sim<'_>, caster: ActorId, grant: GrantId) {
    let Some(&run) = sim.state.runs.find(caster, |run| run.grant == grant) else { return };
    let def = &sim.rules[run.ability];
    let root = &def.root;
    (sim.work.lineage.cause, sim.work.lineage.procs) = (Cause::Ability(run.ability), run.procs);
    if def.reads_held {
        let seconds = run.held_ticks(sim.state.tick) as f32 / f32::from(sim.rules.tick_rate());
        sim.state.hold_values(caster, grant, &Values::from_iter([(ValueKey::HELD, seconds)]));
    }
    let mut pass = Pass::new(sim, caster, Run { due: Tick::NEVER, watches_tags: false, ..run });
    if run.result.is_none() && pass.sim.view().runs_nodes_of(run.ability) {
        pass.run.result = match pass.poll(root) {
            Status::Running => pass.run.result,
            Status::Succeeded => Some(AbilityEnd::Completed),
            Status::Failed => Some(AbilityEnd::Failed),
        };
    }
    let (run, has_asked) = (pass.run, pass.has_asked());
    sim.state
        .runs
        .find_mut(caster, |run| run.grant == grant)
        .into_iter()
        .for_each(|row| *row = run);
    match run.result {
        _ if has_asked => sim.work.once_done(Intent::Resume(caster, grant)),
        Some(why) => finish(sim, caster, run, why),
        None => sim.wake(caster, run.due),
    }
}

fn finish(sim: &mut Sim<'_>, actor: ActorId, run: Run, why: AbilityEnd) {
    run::end(sim, actor, run.grant, why);
    let (Some(ability), now) = (run.next, sim.state.tick) else { return };
    let hops = if run.started == now { run.hops.saturating_add(1) } else { 1 };
    let hold = if run.releases == Tick::NEVER { u32::MAX } else { run.releases.since(now) };
    let follows = Some(Chain { granted_as: run.granted_as, hops, link: run.link.wrapping_add(1) });
    let (Run { point, key, input, rewind, late, .. }, target) =
        (run, sim.view().present(run.target));
    let request = Activation {
        target,
        point,
        key,
        input,
        rewind,
        late,
        hold,
        follows,
        ..Activation::new(actor, ability)
    };
    let started = match hops > sim.rules.settings().next_hops {
        true => Err(Refusal::TooFast.with(hops.into(), sim.rules.settings().next_hops.into())),
        false => activate(sim, &request),
    };
    started.err().inspect(|&denial| sim.note(actor, Attempt::Ability(ability), Some(denial)));
}

impl<'s, 'a> Pass<'s, 'a> {
    pub(super) fn new(sim: &'s mut Sim<'a>, caster: ActorId, run: Run) -> Self {
        Self { now: sim.state.tick, asked: sim.work.mark(), sim, caster, run }
    }

    fn has_asked(&self) -> bool {
        self.sim.work.mark() > self.asked
    }

    fn poll(&mut self, step: &Step) -> Status {
        let (caster, grant) = (self.caster, self.run.grant);
        let known = self
            .sim
            .state
            .progress
            .take(caster, |row| (row.grant, row.node) == (grant, step.index));
        let is_structure = step.children().next().is_some();
        if known.is_none() {
            if self.has_asked() || self.run.result.is_some() || !(is_structure || self.take_start())
            {
                return Status::Running;
            }
            if let Some(status) = self.leave_to_server(step) {
                return status;
            }
        }
        let fresh = Progress {
            grant,
            node: step.index,
            started: self.now,
            until: Tick::NEVER,
            count: 0,
            mark: 0,
        };
        let (mut row, is_new) = (known.unwrap_or(fresh), known.is_none());
        let status = match &step.kind {
            NodeKind::Serial(children) => self.serial(children, &mut row),
            NodeKind::Parallel { until, children } => self.parallel(*until, children, &mut row),
            NodeKind::Select(branches) => {
                if is_new {
                    let chosen =
                        self.read(|scope| branches.iter().position(|(when, _)| when.holds(scope)));
                    row.count = chosen.map_or(u32::MAX, |at| at as u32);
                }
                branches
                    .get(row.count as usize)
                    .map_or(Status::Succeeded, |(_, branch)| self.poll(branch))
            }
            NodeKind::Repeat { count, until, body } => {
                if is_new {
                    row.mark = count.as_ref().map_or(u32::MAX, |count| self.number(count) as u32);
                }
                self.repeat(until.unwrap_or(Until::All), body, &mut row)
            }
            NodeKind::Move { wind_up, tell, strike, recovery } => {
                if is_new {
                    self.enter(MovePhase::WindUp, self.time(wind_up), &mut row);
                }
                self.make_move(tell.as_deref(), strike, recovery, &mut row)
            }
            _ if is_new => self.begin(step, &mut row),
            _ => self.go_on(step, &mut row),
        };
        if status == Status::Running {
            self.sim.state.progress.push(caster, row);
        }
        status
    }

    /// Counts one more start in this tick, unless it must wait for the next.
    fn take_start(&mut self) -> bool {
        let (tick, count) = self.run.starts;
        let count = if tick == self.now { count } else { 0 };
        let has_room = count < self.sim.rules.settings().starts_per_tick;
        self.run.starts = (self.now, count + u16::from(has_room));
        if !has_room {
            self.wait_until(self.now.after(1));
        }
        has_room
    }

    fn serial(&mut self, children: &[Step], row: &mut Progress) -> Status {
        while let Some(child) = children.get(row.count as usize) {
            match self.poll(child) {
                Status::Succeeded => row.count += 1,
                status => return status,
            }
        }
        Status::Succeeded
    }

    /// `count` has a bit for each child that has succeeded, and `mark` one for each that has failed.
    fn parallel(&mut self, until: Until, children: &[Step], row: &mut Progress) -> Status {
        for (bit, child) in (0..u32::BITS).map(|at| 1 << at).zip(children) {
            if (row.count | row.mark) & bit == 0 {
                match self.poll(child) {
                    Status::Running => {}
                    Status::Succeeded => row.count |= bit,
                    Status::Failed => row.mark |= bit,
                }
            }
        }
        let all = |bits: u32| bits.count_ones() as usize == children.len();
        let status = match until {
            // Every child gets to start, however soon another ends.
            _ if self.has_asked() => Status::Running,
            Until::All | Until::Released if row.mark != 0 => Status::Failed,
            Until::All if all(row.count) => Status::Succeeded,
            Until::Any if row.count != 0 || all(row.mark) => Status::of(row.count != 0),
            Until::First(at) if (row.count | row.mark) >> at & 1 != 0 => {
                Status::of(row.count >> at & 1 != 0)
            }
            Until::Released => self.wait_until(self.run.releases),
            _ => Status::Running,
        };
        if status != Status::Running {
            children.iter().for_each(|child| self.halt(child));
        }
        status
    }

    /// `count` is the turns that are done, and `mark` the most that there can be.
    fn repeat(&mut self, until: Until, body: &Step, row: &mut Progress) -> Status {
        while row.count < row.mark {
            let starts = self.run.starts;
            match (self.poll(body), until) {
                (Status::Running, _) => return Status::Running,
                (Status::Succeeded, Until::Any) => return Status::Succeeded,
                (Status::Succeeded, Until::Released) if self.run.releases <= self.now => {
                    return Status::Succeeded;
                }
                (Status::Succeeded, _) | (Status::Failed, Until::Any) => row.count += 1,
                (Status::Failed, _) => return Status::Failed,
            }
            // A turn that started nothing counts as a start, or it could go round for ever.
            if self.run.starts == starts && !self.take_start() {
                return Status::Running;
            }
        }
        Status::of(until != Until::Any)
    }

    /// `count` is the phase, and `mark` is set once the tell has finished.
    fn make_move(
        &mut self,
        tell: Option<&Step>,
        strike: &Step,
        recovery: &Duration,
        row: &mut Progress,
    ) -> Status {
        if row.count == MovePhase::WindUp as u32 {
            if let Some(tell) = tell.filter(|_| row.mark == 0) {
                match self.poll(tell) {
                    Status::Running if self.has_asked() => return Status::Running,
                    Status::Running => {}
                    Status::Succeeded => row.mark = 1,
                    Status::Failed => {
                        self.run.phase = None;
                        return Status::Failed;
                    }
                }
            }
            if self.wait_until(row.until) == Status::Running {
                return Status::Running;
            }
            tell.inspect(|tell| self.halt(tell));
            self.enter(MovePhase::Strike, 0, row);
        }
        let mut status = Status::Succeeded;
        if row.count == MovePhase::Strike as u32 {
            status = self.poll(strike);
            if status == Status::Succeeded {
                self.enter(MovePhase::Recovery, self.time(recovery), row);
            }
        }
        if status == Status::Succeeded {
            status = self.wait_until(row.until);
        }
        self.run.phase = self.run.phase.filter(|_| status == Status::Running);
        status
    }

    fn enter(&mut self, phase: MovePhase, ticks: u32, row: &mut Progress) {
        row.started = self.now;
        (row.count, row.until, self.run.phase) = (phase as u32, self.now.after(ticks), Some(phase));
        self.sim.emit(EventKind::MoveTurned {
            actor: self.caster,
            ability: self.run.ability,
            phase,
        });
    }

    /// Stops a node and all under it, if they are running.
    pub(super) fn halt(&mut self, step: &Step) {
        let place = (self.run.grant, step.index);
        if let Some(row) =
            self.sim.state.progress.take(self.caster, |row| (row.grant, row.node) == place)
        {
            step.children().for_each(|child| self.halt(child));
            self.abandon(step, &row);
        }
    }

    /// Succeeds once `tick` has come, and until then sees that the run wakes for it.
    pub(super) fn wait_until(&mut self, tick: Tick) -> Status {
        if tick <= self.now {
            return Status::Succeeded;
        }
        self.run.due = self.run.due.min(tick);
        Status::Running
    }

    pub(super) fn wait_a_tick(&mut self) -> Status {
        self.wait_until(self.now.after(1))
    }

    pub(super) fn read<T>(&self, read: impl FnOnce(&Scope<'_>) -> T) -> T {
        read(&self.sim.view().scope(&self.run.frame(self.caster)))
    }

    pub(super) fn number(&self, number: &Number) -> f32 {
        self.read(|scope| number.value(scope))
    }

    pub(super) fn adjust(&self, aspect: Aspect, base: f32) -> f32 {
        self.sim.view().adjusted(self.caster, self.run.ability, aspect, base)
    }

    pub(super) fn ticks(&self, length: &Duration) -> u32 {
        self.read(|scope| length.ticks(scope))
    }

    /// A length that ability modifiers can change.
    pub(super) fn time(&self, length: &Duration) -> u32 {
        self.sim
            .view()
            .adjustment(self.caster, self.run.ability, Aspect::Time)
            .over_ticks(self.ticks(length))
    }
}
