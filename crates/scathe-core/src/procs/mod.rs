//! Procs: actions that a trigger sets off, if they pass every gate.
//!
//! A proc is judged with no change to the world, which lets a hit ask its procs while it is still
//! scratch. The [`Firing`] that comes of it is then paid for and run.

mod chance;
mod def;
mod gates;
mod interval;
mod odds;

use smallvec::SmallVec;

pub(crate) use chance::{Luck, is_in_chance};
pub(crate) use def::{Joining, is_in_proc};
pub use def::{ProcDef, ProcId};
pub(crate) use gates::Firing;
pub(crate) use interval::{Interval, fire_next_interval, match_intervals};

use crate::actions::{Act, ActionKind, Intent, Lineage, Signal, SignalKind, Topic, Work};
use crate::actors::Interest;
use crate::formulas::Scope;
use crate::grants::{Held, Origin};
use crate::stats::Fold;
use crate::world::{Attempt, Sim, View};
use crate::{ActorId, Cause, EventKind, effects};

impl<'a> View<'a> {
    /// The procs of `holder` that have this interest, in the order of their grants.
    fn procs(
        &self,
        holder: ActorId,
        interest: Interest,
    ) -> impl Iterator<Item = (&'a Held, ProcId)> + use<'a> {
        let rules = self.rules;
        let all = self
            .passives(holder, interest)
            .flat_map(|(held, it)| it.procs.iter().map(move |proc| (held, proc.0)));
        all.filter(move |(_, proc)| rules[*proc].interest().has(interest))
    }
}

/// Lets the procs of an actor answer a signal.
pub(crate) fn hear(sim: &mut Sim<'_>, signal: &Signal) {
    let listening = sim.view().procs(signal.to, Interest::signals(signal.kind));
    let listening: SmallVec<[_; 8]> = listening.map(|(held, proc)| (held.grant, proc)).collect();
    for (grant, proc) in listening {
        let (view, work) = sim.split();
        let Some(held) = view.held(signal.to, grant) else { continue };
        let frame = held.within(signal.to, &signal.moment.frame());
        let firing = gates::judge(
            &view.scope(&frame),
            held,
            proc,
            (signal.kind, signal.topic),
            work.lineage,
            &[],
        );
        firing.into_iter().for_each(|firing| fire(sim, firing));
    }
}

/// What the procs that run inside one hit do to it, all told.
#[derive(Default)]
pub(crate) struct Joined {
    pub flat: f32,
    pub share: f32,
    pub healing: f32,
    /// What gave the first of them.
    pub origin: Option<Origin>,
}

impl Joined {
    /// Judges those of `holder`'s procs that run inside the hit of `scope`.
    pub(crate) fn gather(
        &mut self,
        scope: &Scope<'_>,
        holder: ActorId,
        kind: SignalKind,
        which: Joining,
        work: &mut Work,
    ) {
        let (view, is_victim) = (scope.view, kind == SignalKind::HitTaken);
        for (held, proc) in view.procs(holder, Interest::INLINE_PROCS).filter(|it| {
            view.rules[it.1].on.kind() == kind && view.rules[it.1].joins == Some(which)
        }) {
            let mut frame = held.within(holder, scope.frame);
            frame.cast.this = Some(holder);
            let scope = view.scope(&frame);
            let Some(mut firing) = gates::judge(
                &scope,
                held,
                proc,
                (kind, Topic::Nothing),
                work.lineage,
                &work.firings,
            ) else {
                continue;
            };
            if let Ok((_, act)) = &mut firing.verdict {
                act.joined = Some(is_victim);
                self.origin.get_or_insert(held.origin);
                let joining =
                    view.rules[act.list].immediate().filter(|action| action.joins_hit(is_victim));
                joining
                    .filter(|action| scope.allows(&action.when))
                    .for_each(|action| self.add(&action.kind, &scope));
            }
            work.firings.push(firing);
        }
    }

    fn add(&mut self, action: &ActionKind, scope: &Scope<'_>) {
        match action {
            ActionKind::ChangeDamage { flat, share } => {
                self.flat += flat.value(scope);
                self.share += share.value(scope);
            }
            ActionKind::Heal(heal) => {
                self.healing += scathe_expr::math::max(heal.amount.value(scope), 0.0)
            }
            _ => {}
        }
    }
}

/// Carries out a judgement: notes it, and if the proc passed, pays, arms its cooldown and runs it.
pub(crate) fn fire(sim: &mut Sim<'_>, firing: Firing) {
    let Firing { holder, proc, rolled, verdict } = firing;
    if !sim.view().exists(holder) {
        return;
    }
    let (def, outer) = (&sim.rules[proc], sim.work.lineage);
    rolled.inspect(|&won| chance::note_roll(sim, holder, proc, won));
    sim.note(holder, Attempt::Proc(proc), verdict.as_ref().err().copied());
    let Ok((bill, act)): Result<(_, Act), _> = verdict else { return };
    let (procs, affinity) =
        (outer.procs.saturating_add(1), sim.rules[act.list].affinity(sim.rules));
    sim.work.lineage = Lineage { cause: Cause::Proc(proc), procs, affinity, ..outer };
    sim.emit(EventKind::ProcFired { actor: holder, proc });
    effects::pay(sim, holder, &bill);
    if let Some(cooldown) = def.cooldown {
        let application = cooldown.on(holder, &sim.view().scope(&act.moment.frame()));
        effects::arm(sim, &application, Fold::EMPTY, 0);
    }
    sim.work.then(Intent::Act(act));
    sim.work.lineage = outer;
}
