//! The command that applies an effect, and its answer.

use scathe_data::Schema;
use serde::{Deserialize, Serialize};

use crate::formulas::{Cast, Scope};
use crate::grants::GrantId;
use crate::{ActorId, Credit, EffectId, Values};

/// An effect to apply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Application {
    pub(crate) target: ActorId,
    pub(crate) effect: EffectId,
    pub(crate) by: Option<ActorId>,
    pub(crate) credit: Option<Credit>,
    pub(crate) level: f32,
    pub(crate) stacks: u16,
    pub(crate) ticks: Option<u32>,
    pub(crate) values: Values,
    /// What it borrows from the record around it, or all that the instance which it spreads from has stored.
    #[serde(skip)]
    pub(super) inherited: Values,
}

impl Application {
    /// One stack of `effect` at level 1, from nobody.
    pub fn new(target: ActorId, effect: EffectId) -> Self {
        let (values, inherited) = (Values::new(), Values::new());
        Self {
            target,
            effect,
            by: None,
            credit: None,
            level: 1.0,
            stacks: 1,
            ticks: None,
            values,
            inherited,
        }
    }

    /// From the doer of `scope`, at its level.
    pub(crate) fn from_scope(target: ActorId, effect: EffectId, scope: &Scope<'_>) -> Self {
        Self {
            credit: scope.credit(),
            inherited: scope.rules()[effect].borrowed.take(scope),
            ..Self::new(target, effect).by(scope.agent()).at_level(scope.level())
        }
    }

    /// What a hit or a change in a resource sets off, from whoever is behind that.
    pub(crate) fn set_off(target: ActorId, effect: EffectId, cast: &Cast) -> Self {
        Self { credit: cast.credit, ..Self::new(target, effect).by(cast.source) }
    }

    /// Says who applies it.
    #[must_use]
    pub fn by(self, source: impl Into<Option<ActorId>>) -> Self {
        Self { by: source.into(), ..self }
    }

    /// Sets what its formulas read as `v.level`.
    #[must_use]
    pub fn at_level(self, level: f32) -> Self {
        Self { level, ..self }
    }

    /// Applies this many stacks at once, and at least one.
    #[must_use]
    pub fn stacks(self, stacks: u16) -> Self {
        Self { stacks, ..self }
    }

    /// Makes it last this many ticks, in place of its own duration.
    #[must_use]
    pub fn lasting(self, ticks: u32) -> Self {
        Self { ticks: Some(ticks), ..self }
    }

    /// Sets one of the values that the effect declares.
    #[must_use]
    pub fn with(self, name: &str, value: f32) -> Self {
        Self { values: self.values.with(name, value), ..self }
    }

    /// Sets values that the effect declares.
    #[must_use]
    pub fn with_values(self, values: Values) -> Self {
        Self { values, ..self }
    }
}

/// What applying an effect did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Applied {
    /// What happened.
    pub how: AppliedAs,
    /// The instance, unless the effect is instant.
    pub instance: Option<GrantId>,
    /// The stacks that it has now.
    pub stacks: u16,
    /// The ticks, or steps of its clock, that it has left. An instant or endless effect has none.
    pub left: Option<u32>,
}

/// What happened to an application.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AppliedAs {
    /// It bit once and is gone.
    Instant,
    /// It is a new instance.
    New,
    /// It is a new instance that is paused or dormant.
    Waiting,
    /// It added stacks to an instance.
    Stacked,
    /// It renewed an instance that had all its stacks.
    Renewed,
    /// The instance that was there stands as it was.
    Kept,
}
