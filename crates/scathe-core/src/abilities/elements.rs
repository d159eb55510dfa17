//! The leaves of an ability's tree: how each begins, goes on and is abandoned.

use super::OutcomeBit;
use super::activate::commit;
use super::flow::{Pass, Progress, Status};
use super::node::{CueAt, NodeKind, Step};
use super::run::Shown;
use crate::formulas::Assignments;
use crate::space::extent;
use crate::world::Attempt;
use crate::{
    Affinity, Application, Command, Cue, CueId, ElementStatus, NativeElement, PlayId, RequestKind,
    Sink, Tick, cues,
};

impl Pass<'_, '_> {
    pub(super) fn begin(&mut self, step: &Step, row: &mut Progress) -> Status {
        let (actor, now) = (self.caster, self.now);
        match &step.kind {
            NodeKind::Next(ability) => self.run.next = Some(*ability),
            NodeKind::Commit => {
                if let Err(denial) = commit(self.sim, actor, &mut self.run) {
                    self.sim.note(actor, Attempt::Ability(self.run.ability), Some(denial));
                    return Status::Failed;
                }
            }
            NodeKind::Wait { ticks } => row.until = now.after(self.time(ticks)),
            NodeKind::WaitTags { timeout, .. } => {
                row.until =
                    timeout.as_ref().map_or(Tick::NEVER, |timeout| now.after(self.ticks(timeout)));
            }
            NodeKind::WaitWindow { timeout, .. } => row.until = now.after(self.ticks(timeout)),
            NodeKind::WaitPress { patience, .. }
            | NodeKind::WaitRelease(patience)
            | NodeKind::WaitEvent { patience, .. } => self.begin_wait(patience, row),
            NodeKind::SetValues(values) => {
                let values = self.read(|scope| values.evaluate(scope));
                self.sim.state.hold_values(actor, self.run.grant, &values);
            }
            NodeKind::HandPayload(def) => return self.hand_payload(def, step),
            NodeKind::OneShot(play) => {
                let beat = self.beat(step.index);
                let rate = extent(self.number(&self.sim.rules[play.0].rate));
                self.request(RequestKind::Play { actor, play: play.0, rate, beat });
            }
            NodeKind::BumpCounter(field) => cues::bump(self.sim, actor, *field),
            NodeKind::SetPresentation { field, value } => {
                let (grant, value) = (self.run.grant, self.number(value));
                self.sim
                    .state
                    .shown
                    .take(actor, |known| (known.grant, known.field) == (grant, *field));
                self.sim.state.shown.push(actor, Shown { grant, field: *field, value });
                cues::set_field(self.sim, actor, *field, value);
            }
            NodeKind::Face { to, turn_rate_deg_per_s } => {
                return self.face(*to, self.number(turn_rate_deg_per_s));
            }
            NodeKind::Telegraph(def) => return self.show_telegraph(def, row),
            NodeKind::AreaHit { shape, anchor, hit } => {
                return self.hit_area(shape, *anchor, hit.0);
            }
            NodeKind::SweepVolume(def) => self.begin_sweep(def, row),
            NodeKind::Trace(def) => self.trace(def, step.site),
            NodeKind::SpawnProjectile(def) => return self.launch(def, step),
            NodeKind::Dash(def) | NodeKind::Leap(def) => return self.begin_dash(def, row),
            NodeKind::ApplyEffect { to, effect, level, values } => {
                let application = self.read(|scope| {
                    let application = Application::from_scope(scope.who(*to)?, effect.0, scope);
                    let level = level.as_ref().map_or(scope.level(), |level| level.value(scope));
                    Some(application.at_level(level).with_values(values.evaluate(scope)))
                });
                return Status::of(application.map(|it| self.sim.work.react(it.into())).is_some());
            }
            NodeKind::EmitCue { cue, anchor, values } => self.emit_cue(step, *cue, *anchor, values),
            NodeKind::Noise { loudness } => {
                let (at, loudness) =
                    (self.sim.view().position(Some(actor)), extent(self.number(loudness)));
                self.sim.work.react(Command::Noise { by: Some(actor), at, loudness });
            }
            NodeKind::SetOutcome(OutcomeBit::HitAny) => {
                self.run.outcome &= !OutcomeBit::HitNone.mask();
                self.run.outcome |= OutcomeBit::HitAny.mask();
            }
            NodeKind::SetOutcome(bit) => self.run.outcome |= bit.mask(),
            NodeKind::Do(actions) => {
                let moment = self.read(|scope| scope.moment());
                self.sim.work.act(*actions, moment);
            }
            _ => {}
        }
        self.go_on(step, row)
    }

    pub(super) fn go_on(&mut self, step: &Step, row: &mut Progress) -> Status {
        let (actor, view) = (self.caster, self.sim.view());
        match &step.kind {
            NodeKind::Wait { .. } => self.wait_until(row.until),
            NodeKind::WaitTags { query, .. } => {
                let is_met = view.matches(actor, query);
                self.run.watches_tags |= !is_met;
                self.wait_for(is_met, row.until, Tick::NEVER)
            }
            NodeKind::WaitWindow { window, .. } => {
                self.wait_for(view.host.window_open(actor, window), row.until, self.now.after(1))
            }
            NodeKind::WaitPress { patience, .. } | NodeKind::WaitEvent { patience, .. } => {
                self.be_patient(row.mark != 0, patience, row, Tick::NEVER)
            }
            NodeKind::WaitRelease(patience) => {
                self.be_patient(self.run.releases <= self.now, patience, row, self.run.releases)
            }
            NodeKind::HandPayload(_) => Status::Running,
            NodeKind::OneShot(play) if self.is_playing(play.0, row) => self.wait_a_tick(),
            NodeKind::Telegraph(def) => self.keep_telegraph(def, row),
            NodeKind::SweepVolume(def) => self.sweep(def, step.index, row),
            NodeKind::Dash(def) | NodeKind::Leap(def) => self.dash(def, row),
            NodeKind::Native(native) => self.poll_native(&**native, row),
            _ => Status::Succeeded,
        }
    }

    /// Undoes what a node that is stopped early has under way.
    pub(super) fn abandon(&mut self, step: &Step, row: &Progress) {
        let actor = self.caster;
        match &step.kind {
            NodeKind::Move { .. } => self.run.phase = None,
            NodeKind::OneShot(play) => self.request(RequestKind::StopPlay { actor, play: play.0 }),
            NodeKind::Telegraph(def) => self.hide_telegraph(def),
            NodeKind::SweepVolume(_) if row.mark != 0 => self.close_sweep(step.index),
            NodeKind::HandPayload(_) => self.take_back_payload(row),
            NodeKind::Dash(_) | NodeKind::Leap(_) if self.now < row.until => self.stop_dash(),
            NodeKind::Native(native) => self.send(|scope, sink| native.stop(scope, sink)),
            _ => {}
        }
    }

    /// Succeeds once something `is_met` and fails at `deadline`, looking again by `next_look`.
    pub(super) fn wait_for(&mut self, is_met: bool, deadline: Tick, next_look: Tick) -> Status {
        match is_met || deadline <= self.now {
            true => Status::of(is_met),
            false => self.wait_until(deadline.min(next_look)),
        }
    }

    pub(super) fn request(&mut self, kind: RequestKind) {
        self.sim.work.request(Affinity::Local, kind);
    }

    /// Whether a node still waits for its play. The host has until the next tick to start it.
    fn is_playing(&self, play: PlayId, row: &Progress) -> bool {
        let def = &self.sim.rules[play];
        def.stop_on_end
            && (row.started == self.now || self.sim.host.is_playing(self.caster, def.name()))
    }

    fn emit_cue(&mut self, step: &Step, cue: CueId, anchor: CueAt, values: &Assignments) {
        let mut cue =
            Cue::new(cue).by(self.caster).with_values(self.read(|scope| values.evaluate(scope)));
        match anchor {
            CueAt::Caster => cue.on = Some(self.caster),
            CueAt::Target => cue.on = self.sim.view().present(self.run.target),
            CueAt::Point => cue.point = self.run.point,
        }
        cue.beat = self.beat(step.index);
        self.sim.work.react(cue.into());
    }

    /// An element from another crate is polled once a tick. `until` is when it next is.
    fn poll_native(&mut self, native: &dyn NativeElement, row: &mut Progress) -> Status {
        if row.until != Tick::NEVER && self.wait_until(row.until) == Status::Running {
            return Status::Running;
        }
        let elapsed = self.now.since(row.started);
        row.until = self.now.after(1);
        match self.send(|scope, sink| native.poll(scope, elapsed, sink)) {
            ElementStatus::Running => self.wait_a_tick(),
            status => Status::of(status == ElementStatus::Succeeded),
        }
    }

    fn send<T>(&mut self, ask: impl FnOnce(&crate::Scope<'_>, &mut Sink<'_>) -> T) -> T {
        let ((view, work), frame) = (self.sim.split(), self.run.frame(self.caster));
        let scope = view.scope(&frame);
        ask(&scope, &mut Sink::new(&scope, work))
    }
}
