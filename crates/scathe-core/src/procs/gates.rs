//! The gates that a proc must pass, in the one order that they are ever walked.

use super::def::ChanceChange;
use super::{ProcDef, ProcId};
use crate::actions::{Act, Lineage, SignalKind, Topic};
use crate::actors::Interest;
use crate::effects::Bill;
use crate::formulas::Scope;
use crate::grants::Held;
use crate::world::Denial;
use crate::{ActorId, Permit, Refusal, Subject};

/// A proc that has been judged, and not yet paid for.
#[derive(Debug)]
pub(crate) struct Firing {
    pub(super) holder: ActorId,
    pub(super) proc: ProcId,
    /// Whether it won its roll, if it came to one.
    pub(super) rolled: Option<bool>,
    pub(super) verdict: Result<(Bill, Act), Denial>,
}

struct Trial<'a> {
    scope: &'a Scope<'a>,
    holder: ActorId,
    held: &'a Held,
    proc: ProcId,
    def: &'a ProcDef,
    /// The procs of the same hit that have passed and not yet paid.
    unpaid: &'a [Firing],
}

/// Walks the gates. A proc whose giver is too new, or whose holder has died, is not even tried.
pub(super) fn judge(
    scope: &Scope<'_>,
    held: &Held,
    proc: ProcId,
    signal: (SignalKind, Topic),
    lineage: Lineage,
    unpaid: &[Firing],
) -> Option<Firing> {
    let (view, holder) = (scope.view, scope.frame.cast.holder?);
    let is_last_word = matches!(signal.0, SignalKind::Death | SignalKind::HitTaken);
    if view.is_fresh(holder, held.grant) || !(view.is_alive(holder) || is_last_word) {
        return None;
    }
    let (trial, mut rolled) =
        (Trial { scope, holder, held, proc, def: &view.rules[proc], unpaid }, None);
    let verdict = trial.walk(signal, lineage, &mut rolled).map(|bill| (bill, trial.act()));
    Some(Firing { holder, proc, rolled, verdict })
}

impl Trial<'_> {
    fn walk(
        &self,
        signal: (SignalKind, Topic),
        lineage: Lineage,
        rolled: &mut Option<bool>,
    ) -> Result<Bill, Denial> {
        let (host, actor) = (self.scope.view.host, self.holder);
        Refusal::Place.unless(host.permits(Permit::Place { actor }))?;
        let other = self.scope.who(Subject::Other).filter(|&other| other != actor);
        Refusal::Protection
            .unless(other.is_none_or(|other| host.permits(Permit::Protection { actor, other })))?;
        self.check_trigger(signal, lineage)?;
        self.check_level()?;
        self.check_suppression()?;
        self.check_cooldown()?;
        if let Some(chance) = self.check_condition()? {
            self.roll(chance, rolled)?;
        }
        Refusal::Guard.unless(host.permits(Permit::Guard { actor, proc: self.proc }))?;
        self.check_costs()
    }

    fn check_trigger(
        &self,
        (kind, topic): (SignalKind, Topic),
        lineage: Lineage,
    ) -> Result<(), Refusal> {
        let (def, slot) = (self.def, self.held.origin.slot());
        Refusal::Trigger.unless(def.on.answers(kind, topic, self.scope))?;
        let is_own_item =
            !matches!(topic, Topic::Slot(equipped) if slot.is_some_and(|slot| slot != equipped));
        Refusal::Slot.unless(
            is_own_item
                && (def.slots.is_empty() || slot.is_some_and(|slot| def.slots.contains(&slot))),
        )?;
        // These are facts whoever brought them about, and cannot feed themselves as hits and heals can.
        let is_fact = matches!(
            kind,
            SignalKind::Kill
                | SignalKind::Death
                | SignalKind::ResourceMoved
                | SignalKind::Event
                | SignalKind::Clock
        );
        let chains = def.chains.unwrap_or(is_fact || self.scope.view.rules.settings().procs_chain);
        Refusal::Chained.unless(lineage.procs == 0 || chains)
    }

    fn check_level(&self) -> Result<(), Denial> {
        let least = self.def.min_level.filter(|&least| self.held.level < least);
        least.map_or(Ok(()), |least| Err(Refusal::Level.with(self.held.level, least)))
    }

    fn check_suppression(&self) -> Result<(), Refusal> {
        let suppressing = self.scope.view.passives(self.holder, Interest::SUPPRESSIONS);
        Refusal::Suppressed.unless(
            !suppressing.flat_map(|(_, it)| &it.suppresses).any(|it| it.accepts(&self.def.groups)),
        )
    }

    fn passed(&self) -> impl Iterator<Item = (ProcId, &Bill)> {
        let own = self.unpaid.iter().filter(|firing| firing.holder == self.holder);
        own.filter_map(|firing| Some((firing.proc, &firing.verdict.as_ref().ok()?.0)))
    }

    fn check_cooldown(&self) -> Result<(), Denial> {
        let (view, Some(cooldown)) = (self.scope.view, self.def.cooldown) else { return Ok(()) };
        if let Some(left) = view.ticks_left(self.holder, cooldown.0) {
            return Err(Refusal::OnCooldown.with(left as f32, 0.0));
        }
        let is_armed =
            |(proc, _): (ProcId, _)| view.rules[proc].cooldown.is_some_and(|it| it.0 == cooldown.0);
        Ok(Refusal::OnCooldown.unless(!self.passed().any(is_armed))?)
    }

    /// The chance to roll against, unless a rule skips the roll.
    fn check_condition(&self) -> Result<Option<f32>, Refusal> {
        let (mut change, mut is_allowed) = (0.0, false);
        for rule in self.def.chance_rules.iter().filter(|rule| rule.when.holds(self.scope)) {
            match &rule.then {
                ChanceChange::Force => return Ok(None),
                ChanceChange::Allow => is_allowed = true,
                ChanceChange::Add(more) => change += more.value(self.scope),
            }
        }
        Refusal::Condition.unless(self.scope.allows(&self.def.when))?;
        Ok((!is_allowed).then(|| self.def.chance.now(self.scope, self.holder, self.proc) + change))
    }

    fn roll(&self, chance: f32, rolled: &mut Option<bool>) -> Result<(), Denial> {
        let draw = if chance >= 1.0 {
            0.0
        } else {
            self.scope.view.draw(Some(self.holder), self.def.site)
        };
        *rolled = Some(draw < chance);
        if draw < chance { Ok(()) } else { Err(Refusal::Roll.with(draw, chance)) }
    }

    fn check_costs(&self) -> Result<Bill, Denial> {
        let bill = self.scope.view.bill(self.holder, &self.def.costs, self.scope, |cost| cost)?;
        let owed = |stat| {
            self.passed()
                .flat_map(|(_, bill)| bill)
                .filter(|it| it.0 == stat)
                .fold(0.0, |sum, it| sum + it.1)
        };
        self.scope.view.check_funds(self.holder, &bill, owed)?;
        Ok(bill)
    }

    /// Its actions, with the place that they start from fixed now.
    fn act(&self) -> Act {
        let (view, mut moment) = (self.scope.view, self.scope.moment());
        let reads_point = view.rules[self.def.actions.0].reads_point();
        let centre = reads_point.then(|| view.position(Some(self.holder))).flatten();
        moment.cast.point = moment.cast.point.or(centre).filter(|_| reads_point);
        let mut act = Act::new(self.def.actions, moment);
        act.centre = centre;
        act
    }
}
