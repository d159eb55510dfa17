//! Modifiers aimed at abilities' numbers, such as "fire spells cost 20% less".

use scathe_data::Schema;
use smallvec::SmallVec;

use crate::actors::Interest;
use crate::formulas::{Condition, Number};
use crate::stats::Fold;
use crate::world::View;
use crate::{AbilityId, ActorId, ModOp, TagQuery};

/// A change to one kind of number in its holder's abilities. They fold as a stat's modifiers do.
#[derive(Debug, Schema)]
#[schema(context = "watched")]
pub(crate) struct AbilityModifier {
    /// The ability's tags must match. Left out, any ability.
    #[schema(default)]
    abilities: TagQuery,
    /// Which numbers.
    number: Aspect,
    /// How it combines.
    op: ModOp,
    /// The amount for each stack.
    value: Number,
    /// It counts only while this holds.
    when: Option<Condition>,
}

/// A kind of number in an ability.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(super) enum Aspect {
    /// Each of its costs.
    Cost,
    /// Its own cooldown, in ticks.
    Cooldown,
    /// Its charges.
    Charges,
    /// Its level.
    Level,
    /// Its hits' damage. What is added or overridden is their `base`.
    Damage,
    /// The range of its targeting and its traces.
    Range,
    /// The lengths of its shapes.
    Size,
    /// The speed of its projectiles and dashes.
    Speed,
    /// Its waits, wind-ups, recoveries and telegraphs, in ticks.
    Time,
    /// How many pellets or projectiles it sends at once.
    Count,
    /// How many bodies a hit of it can reach.
    Targets,
}

impl View<'_> {
    #[inline]
    pub(super) fn adjustment(&self, actor: ActorId, ability: AbilityId, aspect: Aspect) -> Fold {
        let mut found = SmallVec::<[(ModOp, f32); 4]>::new();
        for (held, passives) in self.passives(actor, Interest::ABILITY_MODIFIERS) {
            let frame = held.frame(actor);
            let scope = self.scope(&frame);
            let aimed = passives.ability_modifiers.iter().filter(|it| it.number == aspect);
            let counted = aimed.filter(|it| {
                it.abilities.accepts(&self.rules[ability].tags) && scope.allows(&it.when)
            });
            found.extend(counted.map(|it| (it.op, it.op.for_all_stacks(&it.value, &scope))));
        }
        found.sort_by(|&a, &b| ModOp::order(a, b));
        found.into_iter().fold(Fold::EMPTY, |fold, (op, value)| fold.with(op, value))
    }

    /// One of an ability's numbers for this actor. None is negative.
    #[inline]
    pub(super) fn adjusted(
        &self,
        actor: ActorId,
        ability: AbilityId,
        aspect: Aspect,
        base: f32,
    ) -> f32 {
        scathe_expr::math::max(self.adjustment(actor, ability, aspect).over(base), 0.0)
    }
}
