//! Taking a hit through a pipeline's stages. Nothing here changes the world.

use scathe_expr::math;

use super::body::Region;
use super::hooks::HookStage;
use super::kinds::{Armour, FormulaKind};
use super::pipeline::{Bonus, BonusFold, PoolClass, Reaction, Stage, StageKind};
use super::strike::{Change, Strike, sane, sum};
use super::{BodyDef, Hit, StepResult, Verdict};
use crate::actions::{Intent, SignalKind, Work};
use crate::actors::Interest;
use crate::formulas::{Cast, Frame, Number};
use crate::grants::Origin;
use crate::procs::Joining;
use crate::space::extent;
use crate::stats::Rounding;
use crate::world::View;
use crate::{ActorId, Application, Passage, Refusal, RequestKind, Sink, StatId, Vec3, procs};

/// A hit on its way through a pipeline.
pub(super) struct Landing<'a, 'h> {
    pub view: View<'a>,
    pub hit: &'h Hit,
    pub body: &'a BodyDef,
    pub region: Option<&'a Region>,
    pub formula: &'a FormulaKind,
    pub strike: &'a mut Strike<'h>,
    /// Whether the procs that change it have been judged.
    pub has_changed: bool,
    pub wound: Wound,
}

/// What a hit does to health.
#[derive(Clone, Copy, Default)]
pub(super) struct Wound {
    /// The resource, and what it is left with.
    pub leaves: Option<(StatId, f32)>,
    pub lost: f32,
    pub overkill: f32,
    pub kills: bool,
    /// What procs heal the victim by as it lands.
    pub healing: f32,
}

impl Landing<'_, '_> {
    /// Runs a stage with all that any stage can have, and notes it in the trace.
    #[inline(never)]
    pub(super) fn pass(&mut self, stage: &Stage, work: &mut Work) {
        let (view, before) = (self.view, self.strike.total());
        let around = self.strike.set_aside(view, stage.unless.as_ref());
        let result = if self.strike.portions.is_empty() {
            StepResult::Bypassed
        } else if self.strike.read(view, |scope| scope.allows(&stage.when)) {
            self.run(stage, work);
            self.finish(stage);
            StepResult::Ran
        } else {
            StepResult::Unmet
        };
        self.strike.take_back(view, &around);
        self.strike.note(&stage.name, None, result, before);
    }

    /// What any stage can do after its own work.
    fn finish(&mut self, stage: &Stage) {
        let (view, strike) = (self.view, &mut self.strike);
        stage.marks.iter().for_each(|&tag| strike.mark(tag));
        if let Some(round) = stage.round {
            strike.each_element(|_, portions| round.apply(sum(portions)));
        }
        if let Some(least) = stage.at_least.as_ref().filter(|_| strike.end.is_none()) {
            strike.set_total(math::max(strike.total(), strike.value(view, least)));
        }
        if let Some(most) = &stage.at_most {
            strike.set_total(math::min(strike.total(), strike.value(view, most)));
        }
    }

    #[inline(always)]
    pub(super) fn run(&mut self, stage: &Stage, work: &mut Work) {
        let (view, strike, victim) = (&self.view, &mut *self.strike, self.hit.target);
        match &stage.kind {
            StageKind::Gate => {
                if self.body.invulnerable || view.has_tag(victim, view.rules.core().invulnerable) {
                    strike.end = Some(Verdict::Refused(Refusal::Invulnerable));
                }
            }
            StageKind::Immunity => strike.immunity(*view),
            StageKind::Convert => strike.convert(*view),
            StageKind::Crit { chance, multiplier } => self.crit(chance, multiplier, stage),
            StageKind::Gather => {
                if let FormulaKind::Expression { gather: Some(gather), .. } = self.formula {
                    strike.set_total(strike.value(*view, gather));
                }
            }
            StageKind::Mitigate => self.mitigate(),
            StageKind::Hooks(hooks) => strike.hooks(*view, *hooks, work),
            StageKind::Bonuses { fold, ambush, others } => self.bonuses(*fold, ambush, others),
            StageKind::Scale { by } => strike.scale_each(view, by),
            StageKind::Formula { amount, per_element: true } => {
                strike.each_element(|strike, portions| strike.value_for(view, amount, portions))
            }
            StageKind::Formula { amount, .. } => strike.set_total(strike.value(*view, amount)),
            StageKind::Armour(armour) => self.armour(armour),
            StageKind::Resist { fold } => strike.resist(*view, *fold),
            StageKind::Wards => strike.wards(*view),
            StageKind::Procs => self.procs(false, work),
            StageKind::Apply => self.apply(work),
            StageKind::Meters => {
                self.hit.meters.iter().for_each(|&(stat, change)| {
                    strike.changes.push(Change::Shift { stat, change })
                });
            }
            StageKind::Knockback { speed, lift } => self.knockback(speed, lift, work),
            StageKind::Stagger { heavy, .. }
                if view.state.runs.rows(victim).is_empty() && !strike.matches(*view, heavy) => {}
            _ => self.run_rare(stage, work),
        }
    }

    #[inline(never)]
    fn run_rare(&mut self, stage: &Stage, work: &mut Work) {
        let (view, strike, Hit { target: actor, by, damage_type, .. }) =
            (self.view, &mut self.strike, self.hit);
        let (actor, by) = (*actor, *by);
        match &stage.kind {
            // Health is `Apply`'s to take, or it would be taken and then put back.
            StageKind::Pool { resource, .. } if self.body.health == Some(*resource) => {}
            StageKind::Pool { resource, share, classes, round_taken } => {
                self.pool(resource.0, share, classes, *round_taken)
            }
            StageKind::HurtWindow { lasts } => {
                self.hurt_window(self.strike.read(view, |scope| lasts.ticks(scope)))
            }
            StageKind::React { reactions } => self.react(reactions, work),
            StageKind::Stagger { solid, heavy, effect }
                if !view.has_tag(actor, view.rules.core().steady) =>
            {
                let (is_busy, is_heavy) =
                    (!view.state.runs.rows(actor).is_empty(), strike.matches(view, heavy));
                if is_busy && (is_heavy || strike.read(view, |scope| solid.holds(scope))) {
                    work.then(Intent::BreakWindUp(actor));
                }
                if is_heavy && view.is_alive(actor) && !self.wound.kills {
                    work.react(Application::set_off(actor, *effect, &strike.cast).into());
                }
            }
            StageKind::HitStop { victim, attacker } => {
                let holds = strike.read(view, |scope| {
                    [(Some(actor), victim.ticks(scope)), (by, attacker.ticks(scope))]
                });
                for (actor, ticks) in
                    holds.into_iter().filter_map(|(actor, ticks)| Some((actor?, ticks)))
                {
                    if ticks > 0 {
                        work.then(Intent::Request(RequestKind::HitStop { actor, ticks }));
                    }
                }
            }
            StageKind::Liquid if view.has_tag(actor, view.rules.core().in_liquid) => {
                let (damage_type, amount) = (*damage_type, strike.total());
                work.then(Intent::Request(RequestKind::OfferToLiquid {
                    actor,
                    by,
                    damage_type,
                    amount,
                }));
            }
            StageKind::Do { actions } => {
                work.act(*actions, strike.read(view, |scope| scope.moment()))
            }
            StageKind::Stop => strike.end = Some(Verdict::Landed),
            StageKind::Cancel => strike.cancel(),
            StageKind::Refuse => strike.end = Some(Verdict::Refused(Refusal::Gated)),
            StageKind::Native(native) => {
                match strike.read(view, |scope| native.land(scope, &mut Sink::new(scope, work))) {
                    Passage::Amount(amount) => strike.set_total(amount),
                    Passage::Mark(tag) if view.rules.has(tag) => strike.mark(tag),
                    Passage::Stop => strike.end = Some(Verdict::Landed),
                    Passage::Cancel => strike.cancel(),
                    Passage::Refuse => strike.end = Some(Verdict::Refused(Refusal::Gated)),
                    Passage::Pass | Passage::Mark(_) => {}
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn crit(&mut self, chance: &Number, multiplier: &Number, stage: &Stage) {
        let (view, hit) = (self.view, self.hit);
        if hit.can_crit
            && (hit.critical || view.rolls(self.strike.value(view, chance), hit.by, stage.site))
        {
            self.strike.mark(view.rules.core().critical);
            if matches!(self.formula, FormulaKind::Basic(_)) {
                self.strike.scale(self.strike.value(view, multiplier));
            }
        }
    }

    #[inline]
    fn mitigate(&mut self) {
        let (view, victim) = (self.view, self.hit.target);
        match self.formula {
            FormulaKind::Expression { mitigate: Some(mitigate), .. } => self
                .strike
                .each_element(|strike, portions| strike.value_for(&view, mitigate, portions)),
            FormulaKind::Expression { .. } => {}
            FormulaKind::Basic(armour) => {
                self.armour(armour);
                let mut is_immune = true;
                for at in 0..self.strike.portions.len() {
                    let portion = self.strike.portions[at];
                    let share = view.rules[portion.element]
                        .resist_stat
                        .map_or(0.0, |stat| self.strike.stat(view, victim, stat.0, at..at + 1));
                    self.strike.portions[at].amount = sane(portion.amount * (1.0 - share));
                    is_immune &= share >= 1.0;
                }
                if is_immune {
                    self.strike.end = Some(Verdict::Refused(Refusal::Immune));
                }
            }
        }
    }

    #[inline]
    fn armour(&mut self, Armour { stat, k }: &Armour) {
        let (view, strike) = (self.view, &mut self.strike);
        if strike.has(view, view.rules.core().bypass_armour) {
            return;
        }
        let (bypass, mut halving) = (view.rules[view.rules.core().bypass_armour].family(), None);
        for at in 0..strike.portions.len() {
            let rating = strike.stat(view, self.hit.target, stat.0, at..at + 1)
                + self.region.map_or(0.0, |region| region.armour);
            if rating != 0.0 && !bypass.is_in(&view.rules[strike.portions[at].element].tags) {
                let k = *halving.get_or_insert_with(|| strike.value(view, k));
                // However far armour is shredded, a hit is at most a hundred times itself.
                strike.portions[at].amount =
                    sane(strike.portions[at].amount * k / math::max(k + rating, k / 100.0));
            }
        }
    }

    #[inline(never)]
    fn bonuses(&mut self, fold: BonusFold, ambush: &Option<Number>, others: &[Bonus]) {
        if self.region.is_none() && ambush.is_none() && others.is_empty() {
            return;
        }
        let (view, core, strike) = (self.view, self.view.rules.core(), &mut self.strike);
        let spot = self.region.map(|region| region.multiplier);
        let spot = spot.map(|spot| if spot > 1.0 { spot + self.hit.weak_spot_bonus } else { spot });
        let is_ambush =
            strike.has(view, core.ambush) || view.has_tag(self.hit.target, core.unaware);
        let ambush = ambush.as_ref().filter(|_| is_ambush).map(|ambush| strike.value(view, ambush));
        spot.filter(|spot| *spot > 1.0).inspect(|_| strike.mark(core.weak_spot));
        ambush.inspect(|_| strike.mark(core.ambush));
        let factor = strike.read(view, |scope| {
            let others = others
                .iter()
                .filter(|it| it.when.holds(scope))
                .map(|it| it.multiplier.value(scope));
            // What is below 1 is no bonus, and always multiplies.
            let (mut bonus, mut malus) = (None, 1.0);
            for multiplier in spot.into_iter().chain(ambush).chain(others) {
                match bonus {
                    _ if multiplier <= 1.0 => malus *= multiplier,
                    None => bonus = Some(multiplier),
                    Some(so_far) => bonus = Some(fold.combine(so_far, multiplier)),
                }
            }
            bonus.unwrap_or(1.0) * malus
        });
        strike.scale(factor);
    }

    fn pool(
        &mut self,
        stat: StatId,
        share: &Option<Number>,
        classes: &[PoolClass],
        round: Option<Rounding>,
    ) {
        let (view, strike) = (self.view, &mut self.strike);
        let share = strike.read(view, |scope| {
            let class =
                classes.iter().find(|class| class.when.holds(scope)).map(|class| &class.share);
            class
                .or(share.as_ref())
                .map_or(f32::from(classes.is_empty()), |share| share.value(scope))
        });
        let (amount, wanted) = (strike.total(), strike.total() * math::clamp(share, 0.0, 1.0));
        let wanted = math::min(round.map_or(wanted, |round| round.apply(wanted)), amount);
        let points = math::min(
            wanted,
            view.stat(strike.victim, stat) - view.rules[stat].floor() - strike.drawn_from(stat),
        );
        strike.set_total(amount - points);
        if wanted > 0.0 {
            strike.changes.push(Change::Pool { stat, points });
        }
    }

    fn hurt_window(&mut self, ticks: u32) {
        let (now, strike) = (self.view.state.tick, &mut self.strike);
        let amount = strike.total();
        match self.view.state.hurt_windows.get(strike.victim).filter(|window| window.until > now) {
            None => strike.changes.push(Change::Window { amount, until: now.after(ticks) }),
            Some(window) if amount <= window.amount => {
                strike.end = Some(Verdict::Refused(Refusal::HurtWindow))
            }
            Some(window) => {
                strike.changes.push(Change::Window { amount, until: window.until });
                strike.set_total(amount - window.amount);
            }
        }
    }

    fn react(&mut self, reactions: &[Reaction], work: &mut Work) {
        let (view, strike) = (self.view, &mut self.strike);
        let meeting = |reaction: &'_ Reaction| {
            let grant = view.cleansed(strike.victim, &reaction.effect).next()?;
            view.instance(strike.victim, grant)
                .filter(|_| strike.read(view, |it| it.context_matches(&reaction.hit)))
        };
        let Some((reaction, instance)) = reactions.iter().find_map(|it| Some((it, meeting(it)?)))
        else {
            return;
        };
        let (before, frame) = (strike.total(), strike.frame());
        let frame = Frame { cast: Cast { stacks: instance.stacks.into(), ..frame.cast }, ..frame };
        let factor = reaction.multiplier.value(&view.scope(&frame));
        reaction.actions.inspect(|&actions| work.act(actions, view.scope(&frame).moment()));
        strike.scale(factor);
        reaction.marks.iter().for_each(|&tag| strike.mark(tag));
        if reaction.consumes {
            strike.changes.push(Change::Consume { grant: instance.grant });
        }
        strike.note("reaction", Some(Origin::Effect(instance.effect)), StepResult::Ran, before);
    }

    /// Judges the procs that change the hit unless that has been done, and if it `is_last`, those that only heal.
    #[inline]
    fn procs(&mut self, is_last: bool, work: &mut Work) {
        if self.strike.interest.has(Interest::INLINE_PROCS)
            && self.view.is_alive(self.strike.victim)
        {
            if !std::mem::replace(&mut self.has_changed, true) {
                self.join(Joining::Changes, work);
            }
            if is_last {
                self.join(Joining::Heals, work);
            }
        }
    }

    #[inline(never)]
    fn join(&mut self, which: Joining, work: &mut Work) {
        let (view, strike) = (self.view, &mut self.strike);
        let (mut joined, before) = (procs::Joined::default(), strike.total());
        let dealers = self.hit.dealers().map(|dealer| (dealer, SignalKind::HitDealt));
        for (holder, kind) in
            dealers.into_iter().chain([(Some(strike.victim), SignalKind::HitTaken)])
        {
            holder.inspect(|&holder| {
                strike.read(view, |scope| joined.gather(scope, holder, kind, which, work))
            });
        }
        strike.set_total(before * (1.0 + joined.share) + joined.flat);
        if joined.healing > 0.0 {
            self.wound.healing += strike.heal_in_time(view, joined.healing, work);
        }
        joined
            .origin
            .inspect(|&origin| strike.note("procs", Some(origin), StepResult::Ran, before));
    }

    #[inline]
    fn apply(&mut self, work: &mut Work) {
        self.procs(true, work);
        let (view, strike, victim) = (self.view, &mut self.strike, self.hit.target);
        let amount = strike.total();
        if !view.is_alive(victim) {
            if let Some(stat) =
                view.archetype(victim).and_then(|def| def.death.corpse_pool).map(|pool| pool.0)
            {
                let points = math::min(amount, view.stat(victim, stat) - view.rules[stat].floor());
                strike.changes.push(Change::Pool { stat, points });
                strike.set_total(amount - points);
            }
            return;
        }
        if let Some(limb) = self.region.and_then(|region| region.resource) {
            strike.changes.push(Change::Shift { stat: limb.0, change: -amount });
        }
        let Some(stat) = self.body.health.map(|health| health.0) else { return };
        let (floor, has) = (view.rules[stat].floor(), view.stat(victim, stat) + self.wound.healing);
        let left = view.would_hold(victim, stat, has - amount);
        // A difference of two large numbers would lose the low bits of a small hit.
        let lost = if view.rules[stat].round.is_some() {
            math::max(has - left, 0.0)
        } else {
            math::min(amount, has - floor)
        };
        let mut wound = Wound {
            leaves: Some((stat, left)),
            lost,
            overkill: 0.0,
            kills: left <= floor && amount > 0.0,
            ..self.wound
        };
        if wound.kills {
            wound.overkill = math::max(amount - lost, 0.0);
            strike.hooks(view, HookStage::PreDeath, work);
        }
        if let Some(health) = strike
            .revived
            .map(|health| view.would_hold(victim, stat, health))
            .filter(|it| *it > floor)
        {
            (wound.leaves, wound.kills) = (Some((stat, health)), false);
        }
        self.wound = wound;
    }

    #[inline(never)]
    fn knockback(&mut self, speed: &Option<Number>, lift: &Number, work: &mut Work) {
        let (view, hit) = (self.view, self.hit);
        let own = || hit.knockback.unwrap_or(view.rules[hit.damage_type].knockback);
        let speed = speed.as_ref().map_or_else(own, |speed| self.strike.value(view, speed));
        if speed == 0.0 || hit.knockback == Some(0.0) {
            return;
        }
        let blast = hit.delivery == crate::Delivery::Splash;
        let from = hit
            .point
            .filter(|_| blast)
            .or_else(|| view.position(hit.direct.or(hit.by)))
            .or(hit.point);
        if let Some(velocity) =
            view.push(hit.target, from, speed, speed * self.strike.value(view, lift))
        {
            work.then(Intent::Request(RequestKind::Knockback {
                actor: hit.target,
                velocity,
                by: hit.by,
                blast,
            }));
        }
    }
}

impl View<'_> {
    /// The velocity that pushes `actor` away from a point, for its weight. One of no weight stays.
    pub(crate) fn push(
        &self,
        actor: ActorId,
        from: Option<Vec3>,
        speed: f32,
        lift: f32,
    ) -> Option<Vec3> {
        let (pose, weight) = (self.pose(actor)?, self.stat(actor, self.rules.core().weight));
        let away = from
            .and_then(|from| (pose.position - from).flat().normalized())
            .unwrap_or(pose.facing() * -1.0);
        let slowed = |speed: f32| extent(math::finite(speed / weight).abs()).copysign(speed);
        (weight > 0.0).then(|| away * slowed(speed) + Vec3::UP * slowed(lift))
    }
}
