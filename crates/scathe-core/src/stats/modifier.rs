//! Modifiers: as content writes them, as an actor holds them, and the fold that combines them.

use std::cmp::Ordering;

use scathe_data::{Decoder, Id, Node, Record, Schema};
use scathe_expr::math::finite;
use serde::{Deserialize, Serialize};

use super::{PlainStat, StatId, graph, refold};
use crate::ActorId;
use crate::actors::Interest;
use crate::formulas::{Condition, Number, Scope};
use crate::grants::{GrantId, Held, Watch};
use crate::time::Fine;
use crate::world::Sim;

/// How a modifier combines with the others of its stat.
///
/// A stat is (base + Σ `Flat`) × (1 + Σ `Increased`) × Π (1 + `More`) + Σ `Final`, then the last
/// `Override`, then its bounds and rounding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ModOp {
    /// Added to the base.
    Flat,
    /// Summed with the others of its kind, and then multiplies.
    Increased,
    /// Multiplies by itself: 0.5 is half as much again, and -0.5 is half.
    More,
    /// Added after the multipliers.
    Final,
    /// Replaces the value. The last one applied wins.
    Override,
}

impl ModOp {
    /// By operation and then by value, so that a sum does not depend on when each was applied.
    #[inline]
    pub(crate) fn order(a: (Self, f32), b: (Self, f32)) -> Ordering {
        a.0.cmp(&b.0)
            .then_with(|| if a.0 == Self::Override { Ordering::Equal } else { a.1.total_cmp(&b.1) })
    }

    /// The amount of a modifier. Stacks do not multiply an override.
    #[inline]
    pub(crate) fn for_all_stacks(self, value: &Number, scope: &Scope<'_>) -> f32 {
        if self == Self::Override { value.value(scope) } else { value.for_all_stacks(scope) }
    }
}

/// A change to a stat that lasts as long as whatever gives it.
#[derive(Debug, Schema)]
#[schema(name = "GrantedModifier", check = Self::check)]
pub(crate) struct ModifierDef {
    /// The stat. For a resource, name its maximum.
    pub stat: PlainStat,
    /// How it combines.
    pub op: ModOp,
    /// The amount for each stack. An effect works it out on application, unless it is `Live(..)`.
    #[schema(context = "modifier")]
    pub value: Number,
    /// It counts only when the stat is read for a hit or a heal that meets this condition.
    #[schema(context = "damage")]
    pub scope: Option<Condition>,
    /// It counts only while this holds.
    #[schema(context = "watched")]
    pub when: Option<Condition>,
    #[schema(skip)]
    watch: Watch,
}

impl Record for ModifierDef {
    const REGISTRY: &'static str = "modifiers";
    const NOUN: &'static str = "modifier";
    const IN_FILES: bool = false;
}

impl ModifierDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        self.watch = self.watched().map(Watch::of).collect();
        graph::note_modifier(self.stat.0, &self.value, &node.at("value").span, cx);
        if let Some(when) = &self.when {
            graph::note_modifier(self.stat.0, when.number(), &node.at("when").span, cx);
        }
    }

    pub(super) fn watched(&self) -> impl Iterator<Item = &Number> {
        self.when.iter().map(Condition::number).chain([&self.value])
    }

    pub(crate) fn watch(&self) -> Watch {
        self.watch
    }

    #[inline]
    pub(crate) fn interest(&self) -> Interest {
        self.watch.interest() | Interest::SCOPED_MODIFIERS.only_if(self.scope.is_some())
    }

    /// Its value and standing now.
    #[inline]
    fn assess(&self, scope: &Scope<'_>) -> (f32, Standing) {
        let value = self.op.for_all_stacks(&self.value, scope);
        match (scope.allows(&self.when), &self.scope) {
            (false, _) => (value, Standing::Unmet),
            (true, Some(_)) => (value, Standing::Scoped),
            (true, None) => (value, Standing::Counts),
        }
    }
}

/// Whether a modifier is part of its stat's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Standing {
    /// It is.
    Counts,
    /// Its condition does not hold now.
    Unmet,
    /// Only for the hits that its scope accepts.
    Scoped,
}

/// A modifier on an actor. Rows are kept in the order in which they fold.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Modifier {
    pub stat: StatId,
    pub op: ModOp,
    pub standing: Standing,
    pub value: f32,
    pub grant: GrantId,
    pub def: Option<Id<ModifierDef>>,
}

impl Modifier {
    #[inline]
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        let within_stat = || match (self.op, other.op) {
            (ModOp::Override, ModOp::Override) => self.grant.cmp(&other.grant),
            _ => ModOp::order((self.op, self.value), (other.op, other.value)),
        };
        self.stat.index().cmp(&other.stat.index()).then_with(within_stat)
    }
}

/// The running totals of a stat's modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fold {
    pub flat: f32,
    pub increased: f32,
    pub more: f32,
    pub last: f32,
    pub replaced: Option<f32>,
}

impl Fold {
    pub(crate) const EMPTY: Self =
        Self { flat: 0.0, increased: 0.0, more: 1.0, last: 0.0, replaced: None };

    #[inline]
    pub(crate) fn with(mut self, op: ModOp, value: f32) -> Self {
        match op {
            ModOp::Flat => self.flat += value,
            ModOp::Increased => self.increased += value,
            ModOp::More => self.more *= 1.0 + value,
            ModOp::Final => self.last += value,
            ModOp::Override => self.replaced = Some(value),
        }
        self
    }

    /// A length of time, as it folds to the nearest tick.
    pub(crate) fn over_ticks(self, ticks: u32) -> u32 {
        if self == Self::EMPTY {
            ticks
        } else {
            Fine::of_ticks(self.over(ticks as f32).into()).rounded()
        }
    }

    #[inline]
    pub(crate) fn over(self, base: f32) -> f32 {
        let folded = (base + self.flat) * (1.0 + self.increased) * self.more + self.last;
        // A stat that overflows stays huge, where a formula would give 0.
        let bounded =
            || if folded.is_finite() { folded } else { finite(folded.clamp(f32::MIN, f32::MAX)) };
        self.replaced.unwrap_or_else(bounded)
    }
}

#[inline]
pub(crate) fn add(sim: &mut Sim<'_>, actor: ActorId, row: Modifier) {
    let rows = sim.state.modifiers.rows(actor);
    let at = rows.iter().position(|other| other.order(&row).is_gt()).unwrap_or(rows.len());
    sim.state.modifiers.insert(actor, at, row);
    refold(sim, actor, row.stat);
}

/// Adds one of the modifiers that `held` gives.
#[inline]
pub(crate) fn attach(sim: &mut Sim<'_>, actor: ActorId, held: &Held, id: Id<ModifierDef>) {
    let def = &sim.rules[id];
    let (value, standing) = match def
        .value
        .as_constant()
        .filter(|_| held.stacks == 1 && def.when.is_none() && def.scope.is_none())
    {
        Some(value) => (value, Standing::Counts),
        None => def.assess(&sim.view().scope(&held.frame(actor))),
    };
    let (stat, op) = (def.stat.0, def.op);
    add(sim, actor, Modifier { stat, op, standing, value, grant: held.grant, def: Some(id) });
}

/// Removes every modifier of `grant`.
#[inline]
pub(crate) fn detach(sim: &mut Sim<'_>, actor: ActorId, grant: GrantId) {
    while let Some(row) = sim.state.modifiers.take(actor, |row| row.grant == grant) {
        refold(sim, actor, row.stat);
    }
}

/// Brings the live and conditional modifiers of `actor` up to date.
pub(crate) fn review(sim: &mut Sim<'_>, actor: ActorId) {
    // A row that moves may be skipped, but it has touched the actor, so there is another review.
    for at in 0..sim.state.modifiers.rows(actor).len() {
        let (view, row) = (sim.view(), sim.state.modifiers.rows(actor)[at]);
        let Some(def) = row.def.map(|def| &sim.rules[def]).filter(|def| {
            def.watch.holder && !(sim.state.is_replica && (def.watch.source || def.watch.restless))
        }) else {
            continue;
        };
        let Some(held) = view.held(actor, row.grant) else { continue };
        let (value, standing) = def.assess(&view.scope(&held.frame(actor)));
        if (value, standing) == (row.value, row.standing) {
            continue;
        }
        let rows = sim.state.modifiers.rows_mut(actor);
        rows[at] = Modifier { value, standing, ..row };
        rows.sort_by(Modifier::order);
        refold(sim, actor, row.stat);
        sim.touch(actor);
    }
}
