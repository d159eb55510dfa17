//! Elements that reach bodies at once: telegraphs, areas, sweeps and traces.

use scathe_data::Id;
use scathe_expr::math;
use serde::{Deserialize, Serialize};

use super::flow::{Pass, Progress, Status};
use super::modifiers::Aspect;
use super::reach_def::{
    Anchor, HitArea, Lock, SweepDef, SweepTime, TelegraphDef, TraceDef, TraceOrigin, TraceShape,
};
use super::{Blow, HitDef, OutcomeBit, Struck};
use crate::chance::Site;
use crate::formulas::Number;
use crate::grants::GrantId;
use crate::space::{Found, Shape, extent};
use crate::{
    AbilityId, Area, Contact, Cue, CueId, CuePhase, EventKind, Figure, Ray, Tick, Vec3, cues,
};

/// The most pellets or projectiles that one node sends.
const MOST_AT_ONCE: usize = 256;

/// A warning on the ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Telegraph {
    /// The ability that shows it.
    pub ability: AbilityId,
    /// What it covers.
    pub area: Area,
    /// When it was first shown.
    pub starts: Tick,
    /// When it resolves.
    pub resolves: Tick,
}

/// A run's telegraph, which is kept after it resolves for an `AreaHit` to use.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Tell {
    pub grant: GrantId,
    ordinal: u8,
    pub is_showing: bool,
    pub cue: Option<CueId>,
    pub telegraph: Telegraph,
}

/// How far behind its anchor a figure's origin is.
fn behind(figure: Figure, anchor: Anchor) -> f32 {
    match figure {
        _ if anchor == Anchor::CasterFacing => 0.0,
        Figure::Rect { length, .. } => length / 2.0,
        Figure::Box { half } => half.z,
        _ => 0.0,
    }
}

impl Pass<'_, '_> {
    fn area(&self, shape: &Shape, anchor: Anchor) -> Option<Area> {
        let (view, facing) = (self.sim.view(), self.facing());
        let figure =
            self.read(|scope| shape.resized(scope, |length| self.adjust(Aspect::Size, length)));
        let origin = match anchor {
            Anchor::CasterFacing | Anchor::Caster => view.position(Some(self.caster)),
            Anchor::Target => view.position(self.run.target),
            Anchor::Point => self.run.point,
        };
        Some(Area::new(figure, origin? - facing * behind(figure, anchor), facing))
    }

    fn tell(&mut self, ordinal: u8) -> Option<&mut Tell> {
        let place = (self.run.grant, ordinal);
        self.sim.state.tells.find_mut(self.caster, |tell| (tell.grant, tell.ordinal) == place)
    }

    pub(super) fn show_telegraph(&mut self, def: &TelegraphDef, row: &mut Progress) -> Status {
        let Some(area) = self.area(&def.shape, def.anchor) else { return Status::Failed };
        row.until = self.now.after(self.time(&def.ticks));
        let (actor, grant, ordinal) = (self.caster, self.run.grant, def.ordinal);
        let telegraph =
            Telegraph { ability: self.run.ability, area, starts: self.now, resolves: row.until };
        self.sim.state.tells.retain(actor, |tell| (tell.grant, tell.ordinal) != (grant, ordinal));
        self.sim
            .state
            .tells
            .push(actor, Tell { grant, ordinal, is_showing: true, cue: def.cue, telegraph });
        self.sim.emit(EventKind::Telegraphed { actor, telegraph });
        self.play_telegraph(def.cue, area.origin, CuePhase::Start);
        self.keep_telegraph(def, row)
    }

    pub(super) fn keep_telegraph(&mut self, def: &TelegraphDef, row: &Progress) -> Status {
        if def.lock == Lock::Follow
            && let Some(area) = self.area(&def.shape, def.anchor)
        {
            self.tell(def.ordinal).into_iter().for_each(|tell| tell.telegraph.area = area);
        }
        let next_look = if def.lock == Lock::Follow { self.now.after(1) } else { Tick::NEVER };
        let status = self.wait_for(row.until <= self.now, row.until, next_look);
        if status != Status::Running {
            self.hide_telegraph(def);
        }
        status
    }

    pub(super) fn hide_telegraph(&mut self, def: &TelegraphDef) {
        let Some(tell) = self.tell(def.ordinal) else { return };
        tell.is_showing = false;
        let origin = tell.telegraph.area.origin;
        self.play_telegraph(def.cue, origin, CuePhase::Stop);
    }

    pub(super) fn hide_telegraphs(&mut self) {
        let (caster, grant) = (self.caster, self.run.grant);
        while let Some(tell) =
            self.sim.state.tells.take(caster, |tell| tell.grant == grant && tell.is_showing)
        {
            self.play_telegraph(tell.cue, tell.telegraph.area.origin, CuePhase::Stop);
        }
    }

    /// A replica leaves this to the server, whose cue everybody gets alike.
    fn play_telegraph(&mut self, cue: Option<CueId>, at: Vec3, phase: CuePhase) {
        if let Some(cue) = cue.filter(|_| !self.sim.state.is_replica) {
            cues::play(self.sim, Cue::new(cue).by(self.caster).at(at), phase);
        }
    }

    pub(super) fn hit_area(&mut self, shape: &HitArea, anchor: Anchor, hit: Id<HitDef>) -> Status {
        let area = match shape {
            HitArea::Shape(shape) => self.area(shape, anchor),
            HitArea::Telegraph(ordinal) => self.tell(*ordinal).map(|tell| tell.telegraph.area),
        };
        let (view, mut found) = (self.sim.view(), Found::new());
        area.inspect(|area| view.overlap(area, 0, &mut found));
        if let (Some(area), HitArea::Telegraph(_), false) =
            (area, shape, view.is_player(self.caster))
        {
            // A player who stepped in at the last moment may not have been inside on their own screen.
            let mut earlier = Found::new();
            view.overlap(&area, view.rules.settings().telegraph_grace(), &mut earlier);
            found.retain(|it| {
                !view.is_player(it.actor) || earlier.iter().any(|then| then.actor == it.actor)
            });
        }
        let most = self.most(hit, f32::MAX);
        let from = area.map(|area| area.origin + area.facing * behind(area.figure, anchor));
        self.strike(hit, from, &mut found, 0, most);
        self.note_miss();
        Status::Succeeded
    }

    /// `mark` is set once its window has opened. From then `started` is the tick of its last
    /// pass, and `count` is how many it has reached.
    pub(super) fn begin_sweep(&mut self, def: &SweepDef, row: &mut Progress) {
        row.until = self.now.after(match &def.ticks {
            SweepTime::For(ticks) => self.ticks(ticks).max(1),
            SweepTime::Window(_) => self.ticks(&def.timeout),
        });
    }

    pub(super) fn sweep(&mut self, def: &SweepDef, list: u16, row: &mut Progress) -> Status {
        let (view, caster, grant) = (self.sim.view(), self.caster, self.run.grant);
        let is_open = match &def.ticks {
            SweepTime::For(_) => self.now < row.until,
            SweepTime::Window(window) => view.host.window_open(caster, window),
        };
        if !is_open && row.mark == 0 {
            return self.wait_for(false, row.until, self.now.after(1));
        }
        if !is_open {
            self.close_sweep(list);
            return Status::Succeeded;
        }
        // The walk comes back once its blows are done, and one that was cut must not be asked for again.
        if row.mark != 0 && row.started == self.now {
            return self.wait_a_tick();
        }
        (row.mark, row.started) = (1, self.now);
        let mut found = Found::new();
        match &def.shape {
            Some(shape) => drop(
                self.area(shape, Anchor::CasterFacing)
                    .inspect(|it| view.overlap(it, self.run.rewind, &mut found)),
            ),
            None => view.sweep_blade(caster, self.run.rewind, &mut found),
        }
        let struck =
            view.state.struck.rows(caster).iter().filter(|it| (it.grant, it.list) == (grant, list));
        found.retain(|contact| struck.clone().all(|it| it.actor != contact.actor));
        let most = self.most(def.hit.0, f32::MAX);
        self.strike(def.hit.0, None, &mut found, row.count as usize, most);
        row.count = row.count.saturating_add(found.len() as u32);
        for contact in found.iter().filter(|_| self.sim.rules[def.hit.0].is_once()) {
            self.sim.state.struck.push(caster, Struck { grant, list, actor: contact.actor });
        }
        self.wait_a_tick()
    }

    pub(super) fn close_sweep(&mut self, list: u16) {
        let place = (self.run.grant, list);
        self.sim.state.struck.retain(self.caster, |it| (it.grant, it.list) != place);
        self.note_miss();
    }

    pub(super) fn trace(&mut self, def: &TraceDef, site: Site) {
        let Some(pose) = self.sim.view().pose(self.caster) else { return self.note_miss() };
        let origin = match def.origin {
            TraceOrigin::Eyes => pose.eye,
            TraceOrigin::Camera => pose.camera,
        };
        let radius = match &def.shape {
            TraceShape::Ray => 0.0,
            TraceShape::Sphere { radius } => extent(self.adjust(Aspect::Size, self.number(radius))),
        };
        let (aim, range) = (
            self.aim_from(origin, pose.aim),
            extent(self.adjust(Aspect::Range, self.number(&def.range))),
        );
        let (spread, most, mut found) =
            (self.number(&def.spread_deg), self.most(def.hit.0, 1.0), Found::new());
        for _ in 0..self.how_many(&def.pellets) {
            let ray = Ray::new(origin, self.stray(aim, spread, site), range, radius);
            let wall = self.sim.view().trace(&ray, self.run.rewind, &mut found);
            self.strike(def.hit.0, None, &mut found, 0, most);
            let stop = found.last().map(|last| last.distance).filter(|_| found.len() >= most);
            if stop.is_none() && wall.is_some() {
                self.run.outcome |= OutcomeBit::HitWall.mask();
            }
            let to = ray.at(stop.or(wall).unwrap_or(range));
            self.sim.emit(EventKind::Traced { actor: self.caster, from: origin, to });
        }
        self.note_miss();
    }

    /// Toward a target other than the caster, or else the point, or else where the caster looks.
    pub(super) fn aim_from(&self, origin: Vec3, own: Vec3) -> Vec3 {
        let target = self.run.target.filter(|&target| target != self.caster);
        target
            .and_then(|target| self.sim.view().past_pose(target, self.run.rewind))
            .map(|pose| pose.centre())
            .or(self.run.point)
            .and_then(|goal| (goal - origin).normalized())
            .unwrap_or(own)
    }

    pub(super) fn how_many(&self, count: &Number) -> usize {
        (self.adjust(Aspect::Count, self.number(count)) as usize).min(MOST_AT_ONCE)
    }

    /// A direction at random within a cone of `degrees` around `aim`, even over the disc that it cuts.
    pub(super) fn stray(&self, aim: Vec3, degrees: f32, site: Site) -> Vec3 {
        if degrees <= 0.0 {
            return aim;
        }
        let draw = || self.sim.view().draw(Some(self.caster), site);
        let (off, round) = (draw().sqrt() * degrees / 2.0, draw() * 360.0);
        let side = aim.cross(Vec3::UP).normalized().unwrap_or(Vec3::FORWARD);
        aim * math::cos(off)
            + (side * math::cos(round) + side.cross(aim) * math::sin(round)) * math::sin(off)
    }

    /// How many bodies a hit can reach.
    pub(super) fn most(&self, hit: Id<HitDef>, usual: f32) -> usize {
        self.adjust(
            Aspect::Targets,
            self.read(|scope| self.sim.rules[hit].most(scope)).unwrap_or(usual),
        ) as usize
    }

    /// Asks for a blow on each that the hit can reach, after `done` others, and leaves those in `found`.
    fn strike(
        &mut self,
        hit: Id<HitDef>,
        from: Option<Vec3>,
        found: &mut Vec<Contact>,
        done: usize,
        most: usize,
    ) {
        let ((view, work), frame) = (self.sim.split(), self.run.frame(self.caster));
        let scope = view.scope(&frame);
        found.retain(|contact| view.rules[hit].can_reach_from(from, hit, &scope, contact.actor));
        found.truncate(most.saturating_sub(done));
        for (index, &contact) in found.iter().enumerate() {
            let mut blow = Blow::new(hit, &scope, contact, done + index);
            blow.damage = view.adjustment(self.caster, self.run.ability, Aspect::Damage);

            work.strike(blow);
            self.run.hits = self.run.hits.wrapping_add(1);
            self.run.outcome =
                self.run.outcome & !OutcomeBit::HitNone.mask() | OutcomeBit::HitAny.mask();
        }
    }

    fn note_miss(&mut self) {
        if self.run.outcome & OutcomeBit::HitAny.mask() == 0 {
            self.run.outcome |= OutcomeBit::HitNone.mask();
        }
    }
}
