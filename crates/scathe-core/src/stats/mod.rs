//! Stats: numbers that are folded from a base and modifiers, and resources that are spent.
//!
//! Every actor has a row of current values. A change refolds its stat from the base, so nothing
//! accumulates, and then the stats derived from it.

mod breakdown;
mod def;
mod graph;
mod modifier;
mod resource;
mod sheet;

use scathe_expr::Environment;
use serde::{Deserialize, Serialize};

pub use breakdown::{BaseOrigin, Breakdown, BreakdownLine};
pub(crate) use def::{PlainStat, Resource, Rounding, Setback};
pub use def::{StatDef, StatId};
pub(crate) use graph::StatGraph;
pub(crate) use modifier::{Fold, Modifier, ModifierDef, add, attach, detach, review};
pub use modifier::{ModOp, Standing};
pub(crate) use resource::{
    Drifting, Resized, Shift, drift, fill, move_openly, resume_drift, set_resource, settle_resized,
};

pub(crate) use sheet::Sheet;

use crate::ActorId;
use crate::actors::Interest;
use crate::formulas::{Cast, Frame, Query, Scope, StatPart};
use crate::world::{Sim, View};

/// A base that the game or an action has set for one actor.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Base {
    pub stat: StatId,
    pub value: f32,
}

impl<'a> View<'a> {
    /// A stat's value, or what a resource holds. `actor` must exist.
    #[inline]
    pub(crate) fn stat(&self, actor: ActorId, stat: StatId) -> f32 {
        self.state.sheet.get(actor, stat)
    }

    #[inline(always)]
    pub(crate) fn base(&self, actor: ActorId, stat: StatId) -> (f32, BaseOrigin) {
        if let Some(base) = self.state.bases.find(actor, |base| base.stat == stat) {
            return (base.value, BaseOrigin::Set);
        }
        let def = &self.rules[stat];
        match (self.archetype(actor).and_then(|archetype| archetype.stats.get(&stat)), &def.derived)
        {
            (Some(&value), _) => (value, BaseOrigin::Archetype),
            (None, None) => (def.base, BaseOrigin::Default),
            (None, Some(derived)) => {
                (derived.value_in(&OwnStats(self, actor)), BaseOrigin::Derived)
            }
        }
    }

    #[inline]
    fn modifiers_of(
        &self,
        actor: ActorId,
        stat: StatId,
    ) -> impl Iterator<Item = &'a Modifier> + use<'a> {
        self.state.modifiers.rows(actor).iter().filter(move |row| row.stat.index() == stat.index())
    }

    /// Folds the modifiers that count, and the scoped ones that `in_scope` accepts.
    #[inline]
    fn fold(&self, actor: ActorId, stat: StatId, in_scope: impl Fn(&Modifier) -> bool) -> Fold {
        let mut fold = Fold::EMPTY;
        for row in self.modifiers_of(actor, stat) {
            if row.standing == Standing::Counts
                || (row.standing == Standing::Scoped && in_scope(row))
            {
                fold = fold.with(row.op, row.value);
            }
        }
        fold
    }
}

/// What a stat's formula reads, with no frame made for the plain values that most of it is.
struct OwnStats<'a>(&'a View<'a>, ActorId);

impl Environment<Query> for OwnStats<'_> {
    #[inline]
    fn answer(&self, query: &Query) -> Option<f32> {
        let Self(view, actor) = *self;
        match *query {
            Query::Stat { stat, part: StatPart::Value, .. } => Some(view.stat(actor, stat)),
            _ => view.answer_alone(actor, query),
        }
    }

    fn draw(&self, _: u64) -> f32 {
        unreachable!("loading refuses chance in a stat")
    }
}

impl View<'_> {
    #[inline(never)]
    fn answer_alone(&self, actor: ActorId, query: &Query) -> Option<f32> {
        self.scope(&Frame::of(Cast::alone(actor))).answer(query)
    }
}

impl Scope<'_> {
    /// A stat as this occasion sees it: in a hit, with the scoped modifiers that accept the hit.
    #[inline]
    pub(crate) fn stat(&self, actor: ActorId, stat: StatId) -> f32 {
        self.read_stat(actor, stat, StatPart::Value)
    }

    #[inline]
    pub(crate) fn read_stat(&self, actor: ActorId, stat: StatId, part: StatPart) -> f32 {
        let is_scoped = self.frame.hit.is_some_and(|hit| hit.scopes)
            && self.view.interest(actor).has(Interest::SCOPED_MODIFIERS);
        if part == StatPart::Value && !is_scoped {
            return self.view.stat(actor, stat);
        }
        self.work_out(actor, stat, part, is_scoped)
    }

    fn work_out(&self, actor: ActorId, stat: StatId, part: StatPart, is_scoped: bool) -> f32 {
        let (view, def) = (self.view, &self.view.rules[stat]);
        let fold = || view.fold(actor, stat, |row| is_scoped && self.accepts(actor, row));
        let value = || match def.resource {
            Some(_) => view.stat(actor, stat),
            None => def.limit(fold().over(view.base(actor, stat).0)),
        };
        match part {
            StatPart::Value | StatPart::Final => value(),
            StatPart::Base => view.base(actor, stat).0,
            StatPart::Bonus => value() - view.base(actor, stat).0,
            StatPart::Flat => fold().flat,
            StatPart::Increased => fold().increased,
            StatPart::More => fold().more,
            StatPart::Max => view.maximum(actor, stat),
            StatPart::Fraction => view.fraction(actor, stat),
            StatPart::Missing => view.maximum(actor, stat) - value(),
        }
    }

    fn accepts(&self, holder: ActorId, row: &Modifier) -> bool {
        let Some((def, held)) = row.def.zip(self.view.held(holder, row.grant)) else {
            return false;
        };
        let mut frame = held.within(holder, self.frame);
        // A scope reads plain stats, or two scopes could ask each other for ever.
        frame.hit.iter_mut().for_each(|hit| hit.scopes = false);
        self.view.scope(&frame).allows(&self.view.rules[def].scope)
    }
}

/// Works out a stat that is not a resource, and what is derived from it.
#[inline]
pub(crate) fn refold(sim: &mut Sim<'_>, actor: ActorId, stat: StatId) {
    // Even if its value stands, a formula may read one of its parts.
    refold_one(sim, actor, stat);
    refold_dependants(sim, actor, stat);
}

#[inline]
fn refold_dependants(sim: &mut Sim<'_>, actor: ActorId, stat: StatId) {
    sim.rules[stat].links.dependants.iter().for_each(|&stat| refold_one(sim, actor, stat));
}

#[inline]
fn refold_one(sim: &mut Sim<'_>, actor: ActorId, stat: StatId) {
    let (view, def) = (sim.view(), &sim.rules[stat]);
    let value = def.limit(view.fold(actor, stat, |_| false).over(view.base(actor, stat).0));
    if value.to_bits() == view.stat(actor, stat).to_bits() {
        return;
    }
    def.links.maximum_of.iter().for_each(|&resource| resource::note_resized(sim, actor, resource));
    sim.state.sheet.set(actor, stat, value);
    sim.touch(actor);
}

/// Works out every stat of `actor`, and leaves its resources as they are.
pub(crate) fn refold_all(sim: &mut Sim<'_>, actor: ActorId) {
    for &stat in sim.rules.stat_order() {
        let (view, def) = (sim.view(), &sim.rules[stat]);
        if def.resource.is_none() {
            let value = def.limit(view.fold(actor, stat, |_| false).over(view.base(actor, stat).0));
            sim.state.sheet.set(actor, stat, value);
        }
    }
}

/// Sets a base for one actor, or with `None` goes back to the usual one.
pub(crate) fn set_base(sim: &mut Sim<'_>, actor: ActorId, stat: StatId, value: Option<f32>) {
    sim.state.bases.take(actor, |base| base.stat == stat);
    if let Some(value) = value {
        sim.state.bases.push(actor, Base { stat, value });
    }
    refold(sim, actor, stat);
}
