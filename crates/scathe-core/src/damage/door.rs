//! The door: a hit goes in, is worked out, and is committed whole or not at all.

use scathe_expr::math;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::hooks::HookStage;
use super::stages::{Landing, Wound};
use super::strike::{Change, Portion, Strike};
use super::{Absorbed, Delivery, Hit, HitReport, HitTrace, Pool, Verdict, death, heal, ledger};
use crate::actions::{Intent, Signal, SignalKind, Work};
use crate::actors::{Interest, Life};
use crate::effects::{self, EffectEnd};
use crate::formulas::Cast;
use crate::stats::{self, Setback, Shift};
use crate::world::{Sim, View};
use crate::{ActorId, DamageTypeDef, Event, EventKind, PipelineId, Refusal, Rules, Tick};

/// A hit that has been reflected this often runs no hook after it lands.
pub(super) const MOST_ECHOES: u8 = 2;

/// The biggest recent hit on an actor, which later ones must exceed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct HurtWindow {
    pub amount: f32,
    pub until: Tick,
}

/// Lands a hit. One that its victim refuses is an answer, where one that is malformed is an error.
#[inline]
pub(crate) fn land(sim: &mut Sim<'_>, hit: &Hit) -> Result<HitReport, Refusal> {
    let (mut refused, at) = (None, sim.work.reports.events.len());
    pass_through(sim, hit, &mut |report| refused = Some(report))?;
    match (refused, sim.work.reports.events.get(at)) {
        (Some(report), _) => Ok(report),
        (None, Some(Event { kind: EventKind::Hit(report), .. })) => Ok(report.clone()),
        (None, _) => unreachable!("a hit that happens is the first event that it causes"),
    }
}

/// The same for a caller that only asks what became of it.
#[inline]
pub(crate) fn deal(sim: &mut Sim<'_>, hit: &Hit) -> Result<Verdict, Refusal> {
    pass_through(sim, hit, &mut drop)
}

/// A hit that happens is reported in an event. Any other is reported to `refused`.
fn pass_through(
    sim: &mut Sim<'_>,
    hit: &Hit,
    refused: &mut dyn FnMut(HitReport),
) -> Result<Verdict, Refusal> {
    let (rules, mark, is_traced) = (sim.rules, sim.work.mark(), sim.work.reports.traces.is_some());
    let (view, work) = sim.split();
    let mut strike = hit.blank_strike();
    let (wound, pipeline) = resolve(view, hit, &mut strike, is_traced, work)?;
    let verdict = strike.end.unwrap_or(Verdict::Landed);
    if is_traced {
        let trace = trace(view, hit, &mut strike, wound, pipeline);
        work.reports.traces.get_or_insert_default().push(trace);
    }
    if let Verdict::Refused(refusal) = verdict {
        refused(report(view, hit, &strike, wound));
        sim.work.discard_since(mark);
        // Its rolls stand, or every later hit in this tick would be dodged alike.
        sim.note(hit.target, hit.attempt().1, Some(refusal.into()));
        sim.raise(hit.target, SignalKind::Avoided, |kind| {
            strike.signal(rules, kind, hit.target, strike.base)
        });
    } else {
        commit(sim, hit, &mut strike, wound);
    }
    Ok(verdict)
}

/// What a hit would do now.
pub(crate) fn preview(view: View<'_>, hit: &Hit) -> Result<HitTrace, Refusal> {
    let mut strike = hit.blank_strike();
    let (wound, pipeline) = resolve(view, hit, &mut strike, true, &mut Work::default())?;
    Ok(trace(view, hit, &mut strike, wound, pipeline))
}

#[cold]
fn trace(
    view: View<'_>,
    hit: &Hit,
    strike: &mut Strike<'_>,
    wound: Wound,
    pipeline: PipelineId,
) -> HitTrace {
    let (steps, report) =
        (strike.steps.take().unwrap_or_default(), report(view, hit, strike, wound));
    HitTrace { tick: view.state.tick, pipeline, base: strike.base, steps, report }
}

/// Takes a hit through its pipeline, in `strike`.
fn resolve<'h>(
    view: View<'_>,
    hit: &'h Hit,
    strike: &mut Strike<'h>,
    is_traced: bool,
    work: &mut Work,
) -> Result<(Wound, PipelineId), Refusal> {
    hit.check(view)?;
    let victim = view.state.roster.get(hit.target).ok_or(Refusal::UnknownActor)?;
    let (body, kind) = (&view.rules[victim.archetype].body, &view.rules[hit.damage_type]);
    let region = hit.touched().and_then(|region| body.regions.get(&region));
    hit.fill(strike, view, kind);
    strike.steps = is_traced.then(Vec::new);
    let concerns = strike.interest
        | Interest::ANY_HIT
        | Interest::CONVERSIONS.only_if(!kind.conversions.is_empty())
        | Interest::IMMUNITIES.only_if(victim.life != Life::Alive)
        | Interest::REGION.only_if(region.is_some())
        | Interest::METERS.only_if(!hit.meters.is_empty())
        | Interest::KNOCKBACK.only_if(hit.knockback.unwrap_or(kind.knockback) != 0.0)
        | Interest::VICTIM_TAGS
            .only_if(body.invulnerable || !view.state.tags.rows(hit.target).is_empty());

    work.firings.clear();
    let (pipeline, formula) =
        (hit.pipeline.unwrap_or(body.pipeline), &view.rules[kind.formula].kind);
    let mut landing = Landing {
        view,
        hit,
        body,
        region,
        formula,
        strike,
        has_changed: false,
        wound: Wound::default(),
    };
    for stage in
        view.rules[pipeline].stages.iter().filter(|it| it.concerns.has(concerns) || is_traced)
    {
        if stage.is_bare && !is_traced {
            landing.run(stage, work)
        } else {
            landing.pass(stage, work)
        }
        if landing.strike.end.is_some() {
            break;
        }
    }
    Ok((landing.wound, pipeline))
}

impl Hit {
    #[inline]
    fn blank_strike(&self) -> Strike<'_> {
        let Self { target, by, direct, credit, level, point, .. } = *self;
        let cast = Cast { direct, credit, level, point, ..Cast::done_to(target, by) };
        Strike::new(target, cast, Some(self.damage_type), &self.values)
    }

    #[inline]
    fn fill(&self, strike: &mut Strike<'_>, view: View<'_>, kind: &DamageTypeDef) {
        strike.portions.push(Portion::new(self.element.unwrap_or(kind.element), self.amount));
        if !self.elements.is_empty() {
            strike.portions.retain(|portion| portion.amount > 0.0);
            strike.portions.extend(
                self.elements.iter().map(|&(element, amount)| Portion::new(element, amount)),
            );
            strike.sort(view);
        }
        let core = view.rules.core();
        strike.tags.push(core.delivery(self.delivery));
        kind.tags.iter().for_each(|&tag| strike.tags.push(tag));
        self.tags.iter().for_each(|&tag| strike.tags.push(tag));
        self.touched().inspect(|&region| strike.tags.push(region));
        if self.by == Some(self.target) {
            strike.tags.push(core.self_inflicted);
        }
        self.means.inspect(|&means| strike.tags.extend_from_slice(view.rules[means].kinds()));
        (strike.base, strike.first_mark) = (strike.total(), strike.tags.len());
        strike.gather_interest(view);
    }

    /// Its attacker, and what carries it if that is another.
    #[inline]
    pub(super) fn dealers(&self) -> [Option<ActorId>; 2] {
        [self.by, self.direct.filter(|&carrier| Some(carrier) != self.by)]
    }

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
}

#[inline(always)]
fn report(view: View<'_>, hit: &Hit, strike: &Strike<'_>, wound: Wound) -> HitReport {
    let (verdict, target) = (strike.end.unwrap_or(Verdict::Landed), hit.target);
    let happened = !matches!(verdict, Verdict::Refused(_));
    let is_quiet = hit.is_steady()
        && !wound.kills
        && view.state.quiet.get(target).is_some_and(|until| until > view.state.tick);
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
        announced: happened && !is_quiet,
        region: hit.touched(),
        point: hit.point,
        means: hit.means,
        delivery: hit.delivery,
        through: hit.direct,
        absorbed: SmallVec::new(),
        marks: SmallVec::new(),
        elements: SmallVec::new(),
    };
    if happened {
        report.amount = strike.total();
        for taken in strike.changes.iter().filter_map(|change| absorbed(view, target, *change)) {
            report.amount += taken.amount;
            report.absorbed.push(taken);
        }
        strike.tags[strike.first_mark..].iter().for_each(|&tag| report.marks.push(tag));
        strike.by_element(|element| report.elements.push(element));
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
fn commit(sim: &mut Sim<'_>, hit: &Hit, strike: &mut Strike<'_>, wound: Wound) {
    let (rules, victim) = (sim.rules, strike.victim);
    let was_alive = sim.view().is_alive(victim);
    let report = report(sim.view(), hit, strike, wound);
    let (taken, announced, verdict) = (report.taken(), report.announced, report.verdict);
    sim.emit(EventKind::Hit(report));
    if announced && hit.is_steady() {
        let until = sim.state.tick.after(sim.rules.settings().hazard_announcements());
        sim.state.quiet.set(victim, until);
    }
    strike.commit_changes(sim);
    if !was_alive || verdict == Verdict::Cancelled {
        return;
    }
    // Each is paid for before anything else can spend what it was judged to have.
    while let Some(firing) = sim.work.firings.pop() {
        sim.work.first(Intent::Fire(firing));
    }
    let why = Shift::of(&strike.cast, (wound.lost > 0.0).then_some(Setback::Damage));
    ledger::note_damage(sim, strike, taken);
    crate::abilities::note_damage(sim, victim, wound.lost);
    for dealer in hit.dealers().into_iter().flatten() {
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
#[inline(never)]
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
    #[inline(never)]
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
        let (victim, why) = (self.victim, Shift::of(&self.cast, Some(Setback::Damage)));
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
