//! Procs as content writes them.

use scathe_data::{Decoder, Id, Node, Record, Schema};

use super::chance::Chance;
use crate::actions::{ActionKind, Actions, SignalKind, Trigger};
use crate::actors::Interest;
use crate::chance::Site;
use crate::effects::{Cooldown, Cost, Decode};
use crate::formulas::{Condition, Defaults, Number, declaring};
use crate::{SlotId, TagId};

/// Actions that a trigger sets off. `this` is its holder; `source` and `target` are those of what happened.
#[derive(Debug, Schema)]
#[schema(context = "reaction", around = Self::around, check = Self::check)]
pub struct ProcDef {
    /// Its trigger.
    pub(super) on: Trigger,
    /// It works only from an item in one of these slots. Left out, from anything.
    pub(super) slots: Vec<SlotId>,
    /// Whether what another proc did can set it off. Left out, as in the settings.
    pub(super) chains: Option<bool>,
    /// It works only if what gives it has at least this level.
    pub(super) min_level: Option<f32>,
    /// Tags by which it can be suppressed. They never share a cooldown.
    pub(super) groups: Vec<TagId>,
    /// Its cooldown on one holder, however many things give it.
    #[schema(context = "effect_apply")]
    pub(super) cooldown: Option<Cooldown>,
    /// It fires only if this holds.
    pub(super) when: Option<Condition>,
    /// Its chance: a number from 0 to 1, `PerMinute(rate)` or `Pseudo(chance)`.
    #[schema(default = "1")]
    pub(super) chance: Chance,
    /// Changes to that chance, each under a condition.
    pub(super) chance_rules: Vec<ChanceRule>,
    /// What it pays.
    pub(super) costs: Vec<Cost>,
    /// The values that it reads from hits, each with its default.
    values: Defaults,
    /// What it does.
    pub(super) actions: Actions,
    #[schema(skip)]
    pub(super) site: Site,
    /// Set if it is judged inside the hit that sets it off.
    #[schema(skip)]
    pub(super) joins: Option<Joining>,
}

/// What a proc does inside a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Joining {
    Changes,
    /// It is judged last, by what is about to reach health.
    Heals,
}

/// A proc's id.
pub type ProcId = Id<ProcDef>;

impl Record for ProcDef {
    const REGISTRY: &'static str = "procs";
    const NOUN: &'static str = "proc";
    const EXTENDS: bool = true;
}

/// A change to a proc's chance.
#[derive(Debug, Schema)]
pub(super) struct ChanceRule {
    /// When it applies.
    pub when: Condition,
    /// What it does.
    pub then: ChanceChange,
}

/// What a rule does to a proc's chance.
#[derive(Debug, Schema)]
pub(super) enum ChanceChange {
    /// Adds to it.
    Add(Number),
    /// Skips the roll.
    Allow,
    /// Skips the roll, and the proc's own `when` too.
    Force,
}

#[derive(Default)]
struct InProc(bool);

pub(crate) fn is_in_proc(cx: &mut Decoder<'_>) -> bool {
    cx.context() == "reaction" && cx.shared::<InProc>().0
}

impl ProcDef {
    fn around(node: &Node, cx: &mut Decoder<'_>, decode: Decode<Self>) -> Option<Self> {
        let outer = std::mem::replace(cx.shared(), InProc(true));
        let event = node.field("on").and_then(|on| Trigger::event_record(on, cx));
        let def = declaring(event.unwrap_or(node), cx, |_, cx| declaring(node, cx, decode));
        *cx.shared() = outer;
        def
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        self.site = Site::here(cx);
        self.cooldown.inspect(|cooldown| cooldown.check(1, node.at("cooldown"), cx));
        let Some(list) = cx.record(self.actions.0) else { return };
        let kind = self.on.kind();
        let is_on_hit = matches!(kind, SignalKind::HitDealt | SignalKind::HitTaken);
        let joins =
            |as_victim| is_on_hit && list.immediate().any(|action| action.joins_hit(as_victim));
        self.joins = joins(false)
            .then_some(Joining::Changes)
            .or(joins(kind == SignalKind::HitTaken).then_some(Joining::Heals));
        let in_time = if is_on_hit { list.immediate().count() } else { 0 };
        let mut late = list.actions.iter().enumerate().skip(in_time);
        if let Some((at, _)) =
            late.find(|(_, action)| matches!(action.kind, ActionKind::ChangeDamage { .. }))
        {
            let help = "put it before any `Wait`, in a proc on a hit dealt or taken";
            cx.invalid(node.at("actions").item(at), "there is no hit here to change", help);
        }
    }

    #[inline]
    pub(crate) fn interest(&self) -> Interest {
        if self.joins.is_some() {
            Interest::INLINE_PROCS
        } else {
            Interest::signals(self.on.kind())
        }
    }

    /// The names of the values that it reads from hits.
    pub fn value_names(&self) -> impl Iterator<Item = &str> {
        self.values.names()
    }
}
