//! The door: a hit goes in, is worked out, and is committed whole or not at all.

use scathe_expr::math;
use serde::{Deserialize, Serialize};

use super::hooks::HookStage;
use super::stages::{Landing, Wound};
use super::strike::{Change, Portion, Strike};
use super::{Absorbed, Delivery, Hit, HitReport, HitTrace, Pool, Verdict, death, heal, ledger};
use crate::actions::{Intent, Signal, SignalKind, Work};
use crate::actors::Interest;
use crate::effects::{self, EffectEnd};
use crate::formulas::Cast;
use crate::stats::{self, Setback, Shift};
use crate::world::{Sim, View};
use crate::{ActorId, EventKind, PipelineId, Refusal, Rules, Tick};

/// A hit that has been reflected this often runs no hook after it lands.
pub(super) const MOST_ECHOES: u8 = 2;

/// The biggest recent hit on an actor, which later ones must exceed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct HurtWindow {
    pub amount: f32,
    pub until: Tick,
}

/// A hit that has been through its pipeline.
struct Resolved<'h> {
    strike: Strike<'h>,
    wound: Wound,
    pipeline: PipelineId,
}

/// Lands a hit. One that its victim refuses is an answer, where one that is malformed is an error.
#[inline]
pub(crate) fn land(sim: &mut Sim<'_>, hit: &Hit) -> Result<HitReport, Refusal> {
    let rules = sim.rules;
    let (mark, is_traced) = (sim.work.mark(), sim.work.reports.traces.is_some());
    let (view, work) = sim.split();
    let Resolved { mut strike, wound, pipeline } = resolve(view, hit, is_traced, work)?;
    let report = report(view, hit, &strike, wound);
    if let Some(steps) = strike.steps.take() {
        let trace = HitTrace {
            tick: view.state.tick,
            pipeline,
            base: strike.base,
            steps,
            report: report.clone(),
        };
        work.reports.traces.get_or_insert_default().push(trace);
    }
    if let Verdict::Refused(refusal) = report.verdict {
        sim.work.discard_since(mark);
        // Its rolls stand, or every later hit in this tick would be dodged alike.
        sim.note(hit.target, hit.attempt().1, Some(refusal.into()));
        sim.raise(hit.target, SignalKind::Avoided, |kind| {
            strike.signal(rules, kind, hit.target, strike.base)
        });
    } else {
        commit(sim, hit, &mut strike, wound, &report);
    }
    Ok(report)
}

/// What a hit would do now.
pub(crate) fn preview(view: View<'_>, hit: &Hit) -> Result<HitTrace, Refusal> {
    let Resolved { mut strike, wound, pipeline } = resolve(view, hit, true, &mut Work::default())?;
    let (steps, report) =
        (strike.steps.take().unwrap_or_default(), report(view, hit, &strike, wound));
    Ok(HitTrace { tick: view.state.tick, pipeline, base: strike.base, steps, report })
}

#[inline]
fn resolve<'h>(
    view: View<'_>,
    hit: &'h Hit,
    is_traced: bool,
    work: &mut Work,
) -> Result<Resolved<'h>, Refusal> {
    hit.check(view)?;
    let body = &view.archetype(hit.target).ok_or(Refusal::UnknownActor)?.body;
    let region = hit.touched().and_then(|region| body.regions.get(&region));
    let (pipeline, strike) = (hit.pipeline.unwrap_or(body.pipeline), hit.strike(view, is_traced));
    work.firings.clear();
    let mut landing =
        Landing { view, hit, body, region, strike, has_changed: false, wound: Wound::default() };
    for stage in &view.rules[pipeline].stages {
        landing.pass(stage, work);
        if landing.strike.end.is_some() {
            break;
        }
    }
    Ok(Resolved { strike: landing.strike, wound: landing.wound, pipeline })
}

impl Hit {
    /// Whether it is the bite of a hazard, which is announced only now and then.
    #[inline]
    fn is_steady(&self) -> bool {
        self.delivery == Delivery::Environment && !self.always_announced
    }

    /// The region that it touches. Only contact finds one.
    #[inline]
    fn touched(&self) -> Option<crate::TagId> {
        self.region.filter(|_| self.delivery == Delivery::Direct)
    }

    #[inline]
    fn strike(&self, view: View<'_>, is_traced: bool) -> Strike<'_> {
        let Self { target, by, direct, credit, level, point, .. } = *self;
        let cast = Cast { direct, credit, level, point, ..Cast::done_to(target, by) };
        let (kind, core) = (&view.rules[self.damage_type], view.rules.core());
        let mut strike = Strike::new(target, cast, Some(self.damage_type), &self.values);
        strike.portions.push(Portion::new(self.element.unwrap_or(kind.element), self.amount));
        if !self.elements.is_empty() {
            strike.portions.retain(|portion| portion.amount > 0.0);
            strike.portions.extend(
                self.elements.iter().map(|&(element, amount)| Portion::new(element, amount)),
            );
            strike.sort(view);
        }
        strike.tags.push(core.delivery(self.delivery));
        let own =
            self.touched().into_iter().chain((by == Some(target)).then_some(core.self_inflicted));
        kind.tags
            .iter()
            .chain(&self.tags)
            .copied()
            .chain(own)
            .for_each(|tag| strike.tags.push(tag));
        self.means.inspect(|&means| strike.tags.extend_from_slice(view.rules[means].kinds()));
        (strike.base, strike.first_mark) = (strike.total(), strike.tags.len());
        strike.steps = is_traced.then(Vec::new);
        strike.gather_interest(view);
        strike
    }
}

#[inline]
fn report(view: View<'_>, hit: &Hit, strike: &Strike<'_>, wound: Wound) -> HitReport {
    let (verdict, target) = (strike.end.unwrap_or(Verdict::Landed), hit.target);
    let happened = !matches!(verdict, Verdict::Refused(_));
    let is_steady = hit.is_steady() && !wound.kills;
    let is_quiet =
        || view.state.roster.get(target).is_some_and(|actor| actor.quiet_until > view.state.tick);
    let mut report = HitReport {
        target,
        by: hit.by,
        damage_type: hit.damage_type,
        verdict,
        amount: 0.0,
        health_lost: wound.lost,
        overkill: wound.overkill,
        critical: happened && strike.tags.contains(&view.rules.core().critical),
        killed: wound.kills,
        revived: strike.revived.is_some() && !wound.kills,
        announced: happened && !(is_steady && is_quiet()),
        region: hit.touched(),
        point: hit.point,
        means: hit.means,
        delivery: hit.delivery,
        through: hit.direct,
        absorbed: Default::default(),
        marks: Default::default(),
        elements: Default::default(),
    };
    if happened {
        strike
            .changes
            .iter()
            .filter_map(|change| absorbed(view, target, *change))
            .for_each(|it| report.absorbed.push(it));
        strike.tags[strike.first_mark..].iter().for_each(|&tag| report.marks.push(tag));
        report.amount = report.absorbed.iter().fold(strike.total(), |sum, it| sum + it.amount);
        report.elements = strike.by_element();
    }
    report
}

fn absorbed(view: View<'_>, victim: ActorId, change: Change) -> Option<Absorbed> {
    let (pool, amount) = match change {
        Change::Pool { stat, points } => (Pool::Resource(stat), points),
        Change::Ward { grant, points } => {
            (Pool::Ward(view.instance(victim, grant)?.effect), points)
        }
        _ => return None,
    };
    (amount > 0.0).then_some(Absorbed { pool, amount })
}

#[inline]
fn commit(sim: &mut Sim<'_>, hit: &Hit, strike: &mut Strike<'_>, wound: Wound, report: &HitReport) {
    let (rules, victim, attacker) = (sim.rules, strike.victim, strike.cast.source);
    let was_alive = sim.view().is_alive(victim);
    sim.emit(EventKind::Hit(report.clone()));
    if report.announced && hit.is_steady() {
        let until = sim.state.tick.after(sim.rules.settings().hazard_announcements());
        sim.state.roster.get_mut(victim).into_iter().for_each(|actor| actor.quiet_until = until);
    }
    strike.commit_changes(sim);
    if !was_alive || report.verdict == Verdict::Cancelled {
        return;
    }
    // Each is paid for before anything else can spend what it was judged to have.
    while let Some(firing) = sim.work.firings.pop() {
        sim.work.first(Intent::Fire(firing));
    }
    let (taken, why) = (report.taken(), Shift { by: attacker, setback: Some(Setback::Damage) });
    ledger::note_damage(sim, strike, taken);
    crate::abilities::note_damage(sim, victim, wound.lost);
    for dealer in attacker.into_iter().chain(hit.direct.filter(|&it| Some(it) != attacker)) {
        sim.raise(dealer, SignalKind::HitDealt, |kind| strike.signal(rules, kind, dealer, taken));
    }
    sim.raise(victim, SignalKind::HitTaken, |kind| strike.signal(rules, kind, victim, taken));
    if wound.kills {
        death::die(sim, victim, strike.signal(rules, SignalKind::Death, victim, taken).moment);
    }
    if let Some((health, value)) = wound.leaves {
        let before = sim.view().stat(victim, health);
        stats::set_resource(sim, victim, health, value, why);
        if wound.healing > 0.0 {
            heal::announce_in_time(sim, victim, health, wound.healing, value + wound.lost - before);
        }
    }
    if strike
        .interest
        .has(Interest::hooks(HookStage::PostHit) | Interest::hooks(HookStage::PostKill))
    {
        answer(sim, strike, wound);
    }
}

/// Runs the hooks that follow a hit.
fn answer(sim: &mut Sim<'_>, strike: &mut Strike<'_>, wound: Wound) {
    if sim.work.lineage.echoes >= MOST_ECHOES {
        return;
    }
    (strike.end, strike.revived) = (None, None);
    strike.set_total(wound.lost);
    let (view, work) = sim.split();
    strike.hooks(view, HookStage::PostHit, work);
    if wound.kills {
        strike.hooks(view, HookStage::PostKill, work);
    }
    strike.commit_changes(sim);
}

impl Strike<'_> {
    pub(super) fn signal(
        &self,
        rules: &Rules,
        kind: SignalKind,
        to: ActorId,
        amount: f32,
    ) -> Signal {
        let signal = Signal::new(kind, to, Cast { amount, ..self.cast }).with(self.values.clone());
        let elements = self.portions.iter().filter(|_| self.damage_type.is_some());
        elements
            .fold(signal.tagged(&self.tags), |signal, it| signal.tagged(&rules[it.element].tags))
    }

    #[inline]
    pub(super) fn commit_changes(&mut self, sim: &mut Sim<'_>) {
        for at in 0..self.changes.len() {
            self.make(sim, self.changes[at]);
        }
        self.changes.clear();
    }

    fn make(&self, sim: &mut Sim<'_>, change: Change) {
        let (victim, why) =
            (self.victim, Shift { by: self.cast.source, setback: Some(Setback::Damage) });
        let rules = sim.rules;
        let shift = |sim: &mut Sim<'_>, stat, change: f32| {
            stats::set_resource(
                sim,
                victim,
                stat,
                math::finite(sim.view().stat(victim, stat) + change),
                why,
            );
        };
        match change {
            Change::Pool { stat, points } => shift(sim, stat, -points),
            Change::Shift { stat, change } => shift(sim, stat, change),
            Change::Ward { grant, points } => effects::soak(sim, victim, grant, points),
            Change::SpendCharge { holder, grant } => effects::spend_charge(sim, holder, grant),
            Change::Consume { grant } => effects::end(sim, victim, grant, EffectEnd::Spent),
            Change::Window { amount, until } => {
                sim.state.hurt_windows.set(victim, HurtWindow { amount, until })
            }
            Change::Thwarted { .. } if self.damage_type.is_none() => {}
            Change::Thwarted { holder, credit, amount, is_block } => {
                self.cast
                    .source
                    .inspect(|&attacker| ledger::note_block(sim, attacker, credit, amount));
                if is_block {
                    sim.raise(holder, SignalKind::Blocked, |kind| {
                        self.signal(rules, kind, holder, amount)
                    });
                }
            }
        }
    }
}
