//! Why a stat is what it is.

use serde::Serialize;

use super::{ModOp, Standing, StatId};
use crate::ActorId;
use crate::grants::Origin;
use crate::world::View;

/// A stat's base and modifiers, in the order in which they fold.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// The stat. For a resource, this is the stat that is its maximum, if it has one.
    pub stat: StatId,
    /// What it is before modifiers.
    pub base: f32,
    /// Where that comes from.
    pub base_origin: BaseOrigin,
    /// The modifiers that count.
    pub modifiers: Vec<BreakdownLine>,
    /// The modifiers that count only for some hits, or whose condition does not hold now.
    pub conditional: Vec<BreakdownLine>,
    /// What they come to, before the stat's bounds and rounding.
    pub folded: f32,
    /// What it comes to.
    pub value: f32,
}

/// Where a stat's base comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum BaseOrigin {
    /// The stat's own record.
    Default,
    /// The stat's formula.
    Derived,
    /// The actor's archetype.
    Archetype,
    /// The game or an action set it.
    Set,
}

/// One modifier in a [`Breakdown`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BreakdownLine {
    /// What gives it.
    pub origin: Origin,
    /// Who gave that.
    pub source: Option<ActorId>,
    /// How it combines.
    pub op: ModOp,
    /// Its amount, for all stacks.
    pub value: f32,
    /// Whether it counts.
    pub standing: Standing,
}

impl View<'_> {
    pub(crate) fn breakdown(&self, actor: ActorId, stat: StatId) -> Breakdown {
        let max = self.rules[stat].resource.as_ref().map(|resource| resource.max);
        let ceiling = max.map(|_| self.maximum(actor, stat));
        let (stat, fixed) = match max {
            Some(super::def::Maximum::Stat(max)) => (max, None),
            Some(super::def::Maximum::Fixed(max)) => (stat, Some((max, BaseOrigin::Default))),
            None => (stat, None),
        };
        let lines = self.modifiers_of(actor, stat).map(|row| {
            let held = self
                .held(actor, row.grant)
                .copied()
                .or_else(|| Some(self.instance(actor, row.grant)?.held()));
            BreakdownLine {
                origin: held.map_or(Origin::Game, |held| held.origin),
                source: held.and_then(|held| held.source),
                op: row.op,
                value: row.value,
                standing: row.standing,
            }
        });
        let (modifiers, conditional) = lines.partition(|line| line.standing == Standing::Counts);
        let (base, base_origin) = fixed.unwrap_or_else(|| self.base(actor, stat));
        let folded = self.fold(actor, stat, |_| false).over(base);
        let value = ceiling.unwrap_or_else(|| self.rules[stat].limit(folded));
        Breakdown { stat, base, base_origin, modifiers, conditional, folded, value }
    }
}
