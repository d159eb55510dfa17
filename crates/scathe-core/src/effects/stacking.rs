//! What happens when effects meet: stacking, groups and diminishing returns.

use scathe_data::{Id, Record, Schema};
use serde::{Deserialize, Serialize};

use crate::formulas::{Cast, Frame, Number, Scope};
use crate::time::Fine;
use crate::world::{Sim, View};
use crate::{ActorId, Duration, Refusal, Tick};

/// What happens when an effect is applied to one who has it.
#[derive(Debug, Schema)]
pub(crate) enum Stacking {
    /// Each application is an instance of its own.
    Independent {
        /// The most instances. One more replaces the oldest.
        #[schema(min = 1)]
        limit: Option<Number>,
    },
    /// There is one instance for each source.
    PerSource(Stacks),
    /// There is one instance, whoever applies it.
    Aggregate(Stacks),
}

/// How one instance takes another application.
#[derive(Debug, Schema)]
pub(crate) struct Stacks {
    /// The most stacks.
    #[schema(default = "1", min = 1)]
    pub limit: Number,
    /// What happens to its time. Left out, it is `Refresh`, or `Keep` if stacks expire one by one.
    reapply: Option<Reapply>,
    /// How many stacks go when its time runs out.
    #[schema(default = "All")]
    pub expire: Expire,
    /// What happens to the time until its next bite.
    #[schema(default = "Keep")]
    pub phase: Phase,
}

/// What another application does to an instance's time.
#[derive(Clone, Copy, Debug, PartialEq, Schema)]
pub(crate) enum Reapply {
    /// Nothing. Its level, source and snapshot stay too.
    Keep,
    /// It starts again.
    Refresh,
    /// The new duration is added.
    Extend,
    /// It starts again if that makes it last longer.
    Longer,
    /// It starts again if the new application is at least as potent.
    Stronger,
    /// It starts again, and keeps what was left up to a share of the new duration.
    Pandemic {
        /// The share.
        #[schema(default = "0.3", min = 0)]
        share: f64,
    },
}

/// How many stacks go when an instance's time runs out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(crate) enum Expire {
    /// All of them.
    All,
    /// One, and the time starts again for the next.
    One,
}

/// What another application does to the time until the next bite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(crate) enum Phase {
    /// Nothing.
    Keep,
    /// It starts again.
    Reset,
}

impl Stacking {
    #[inline]
    pub(crate) fn stacks(&self) -> Option<&Stacks> {
        match self {
            Self::Independent { .. } => None,
            Self::PerSource(stacks) | Self::Aggregate(stacks) => Some(stacks),
        }
    }

    #[inline]
    pub(crate) fn sheds_one_by_one(&self) -> bool {
        self.stacks().is_some_and(|stacks| stacks.expire == Expire::One)
    }
}

impl Stacks {
    pub(super) fn limit(&self, scope: &Scope<'_>) -> u16 {
        (self.limit.value(scope) as u16).max(1)
    }

    /// The time that an instance has left after an application, unless it keeps what it has.
    pub(super) fn renewed(&self, left: Fine, length: Fine, is_as_potent: bool) -> Option<Fine> {
        let usual = if self.expire == Expire::One { Reapply::Keep } else { Reapply::Refresh };
        match self.reapply.unwrap_or(usual) {
            Reapply::Keep => None,
            Reapply::Refresh => Some(length),
            Reapply::Extend => Some(left.plus(length)),
            Reapply::Longer => (length >= left).then_some(length),
            Reapply::Stronger => is_as_potent.then_some(length),
            Reapply::Pandemic { share } => {
                Some(left.max(length.plus(left.min(length.times(share)))))
            }
        }
    }
}

/// Effects of which only the most potent works on one actor.
#[derive(Debug, Schema)]
pub(crate) struct EffectGroupDef {
    /// What becomes of the others.
    #[schema(default = "Dormant")]
    pub(super) weaker: Weaker,
}

pub(crate) type EffectGroupId = Id<EffectGroupDef>;

impl Record for EffectGroupDef {
    const REGISTRY: &'static str = "effect_groups";
    const NOUN: &'static str = "effect group";
}

/// What becomes of the weaker effects of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(super) enum Weaker {
    /// They wait, with their time running, until they are the most potent. Of equals, the oldest works.
    Dormant,
    /// A weaker one is refused, and any other replaces those that are there.
    Refused,
}

/// A category of effects that last less each time they are applied to one actor.
#[derive(Debug, Schema)]
pub(crate) struct DiminishingDef {
    /// The share of its duration that each application in a row gets. After the last, they are refused.
    #[schema(default = "[1, 0.5, 0.25]", above = 0)]
    steps: Vec<f64>,
    /// Whether the last share goes on applying instead.
    holds_last: bool,
    /// How long after the last of them ends they are back to full.
    #[schema(context = "actor")]
    reset: Duration,
}

pub(crate) type DiminishingId = Id<DiminishingDef>;

impl Record for DiminishingDef {
    const REGISTRY: &'static str = "diminishing";
    const NOUN: &'static str = "category of diminishing returns";
}

/// How often an actor has lately had effects of a category.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Diminished {
    category: DiminishingId,
    count: u16,
    /// Never, while one of them lasts.
    resets: Tick,
}

impl View<'_> {
    fn times_diminished(&self, actor: ActorId, category: DiminishingId) -> u16 {
        let is_current =
            |row: &Diminished| row.category == category && row.resets > self.state.tick;
        self.state.diminished.find(actor, is_current).map_or(0, |row| row.count)
    }

    /// The share of its duration that the next effect of `category` gets.
    pub(super) fn diminished(
        &self,
        actor: ActorId,
        category: DiminishingId,
    ) -> Result<f64, Refusal> {
        let def = &self.rules[category];
        let step = def.steps.get(usize::from(self.times_diminished(actor, category)));
        step.or(def.steps.last().filter(|_| def.holds_last)).copied().ok_or(Refusal::Diminished)
    }
}

pub(super) fn diminish(sim: &mut Sim<'_>, actor: ActorId, category: DiminishingId) {
    let count = sim.view().times_diminished(actor, category).saturating_add(1);
    let row = Diminished { category, count, resets: Tick::NEVER };
    *sim.state.diminished.find_or_push(actor, |row| row.category == category, row) = row;
}

/// Starts the wait for a category to reset, unless another of its effects lasts.
pub(super) fn start_reset(sim: &mut Sim<'_>, actor: ActorId, category: DiminishingId) {
    let view = sim.view();
    let mut lasting = view.state.effects.rows(actor).iter();
    if lasting.any(|instance| view.rules[instance.effect].diminishing == Some(category)) {
        return;
    }
    let wait = view.rules[category].reset.ticks(&view.scope(&Frame::of(Cast::alone(actor))));
    let resets = view.state.tick.after(wait);
    if let Some(row) = sim.state.diminished.find_mut(actor, |row| row.category == category) {
        row.resets = resets;
    }
}

/// Starts the wait of each category whose lasting effects other rules have taken away.
pub(super) fn refit(sim: &mut Sim<'_>, actor: ActorId) {
    for row in sim.state.diminished.rows(actor).to_vec() {
        if row.resets == Tick::NEVER {
            start_reset(sim, actor, row.category);
        }
    }
}
