//! Costs and cooldowns: the effects that abilities and procs are paid with.

use scathe_data::{Decoder, Field, Inline, Name, Node, Part, Schema, Shape, Text, Value};
use smallvec::SmallVec;

use super::{Application, EffectDef, EffectId, Lifetime, Manner, Stacking, apply, bite};
use crate::formulas::{Cast, Frame, Scope};
use crate::stats::{self, Fold, Resource, Setback, Shift};
use crate::world::{Denial, Sim, View};
use crate::{ActorId, Duration, Refusal, StatId, Tick};
use serde::{Deserialize, Serialize};

/// An instant effect that only changes resources.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost(pub EffectId);

/// A cost written in place.
#[derive(Schema)]
#[schema(name = "Cost")]
struct ShortCost {
    /// The resource.
    stat: Node,
    /// How much it takes.
    amount: Node,
}

/// An effect that blocks a use while it lasts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cooldown(pub EffectId);

/// A cooldown written in place, on one of its holder's clocks.
#[derive(Schema)]
#[schema(name = "Cooldown")]
struct ClockedCooldown {
    /// The clock.
    clock: Node,
    /// How many steps of it.
    steps: Node,
}

/// Builds the long form of a short one, with every new node pointing at what was written.
struct Spelling<'n>(&'n Node);

impl Spelling<'_> {
    fn node(&self, value: Value) -> Node {
        Node::new(&self.0.span, value)
    }

    fn name(&self, text: &str) -> Name {
        Name::new(text, &self.0.span)
    }

    fn record<const N: usize>(&self, name: Option<&str>, fields: [(&str, Node); N]) -> Node {
        let fields = fields.map(|(name, value)| Field::new(self.name(name), value));
        self.node(Value::Record(name.map(|name| self.name(name)), fields.into()))
    }

    fn call<const N: usize>(&self, name: &str, items: [Node; N]) -> Node {
        self.node(Value::Tuple(Some(self.name(name)), items.into()))
    }

    fn list<const N: usize>(&self, items: [Node; N]) -> Node {
        self.node(Value::List(items.into()))
    }
}

impl Schema for Cost {
    fn shape() -> Shape {
        Shape::Either(&[EffectId::shape, ShortCost::shape])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        if node.as_str().is_some() {
            let effect = EffectId::decode(node, cx)?;
            let is_plain = |field: &Field| {
                ["id", "duration", "resources", "values", "asset_tags"].contains(&&*field.name.text)
            };
            if let Some(record @ Node { value: Value::Record(_, fields), .. }) =
                cx.catalog().node(effect)
                && !(fields.iter().all(is_plain)
                    && record.field("duration").is_none_or(|it| it.is_bare("Instant")))
            {
                let help = "a cost is an instant effect with `resources` and nothing else";
                cx.invalid(node, format!("`{}` cannot be a cost", cx.key(effect)), help);
            }
            return Some(Self(effect));
        }
        let (ShortCost { stat, amount }, long) = (ShortCost::decode(node, cx)?, Spelling(node));
        let change = long.call("Product", [long.list([long.node(Value::Number(-1.0)), amount])]);
        let resources = long.list([long.record(None, [("stat", stat), ("change", change)])]);
        let effect = long.record(None, [("resources", resources)]);
        cx.in_context("cost", |cx| Part::<EffectDef>::decode(&effect, cx)).map(|part| Self(part.0))
    }
}

impl Schema for Cooldown {
    fn shape() -> Shape {
        Shape::Either(&[EffectId::shape, Duration::shape, ClockedCooldown::shape, EffectDef::shape])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let long = Spelling(node);
        let is_key =
            node.as_str().is_some_and(|text| text.contains(':') && !text.contains(['(', ' ']));
        if is_key || node.field("duration").is_some() {
            return Inline::<EffectDef>::decode(node, cx).map(|effect| Self(effect.0));
        }
        let rate = Text::new("q.stat('this', 'core:cooldown_rate')", node.span.clone());
        let (length, pace) = if node.field("clock").or(node.field("steps")).is_some() {
            let ClockedCooldown { clock, steps } = ClockedCooldown::decode(node, cx)?;
            (long.record(None, [("ticks", steps)]), ("clock", clock))
        } else {
            (node.clone(), ("rate", long.node(Value::Text(rate))))
        };
        let limit = ("limit", long.node(Value::Number(u16::MAX.into())));
        let stacking = long.record(Some("Aggregate"), [limit, ("expire", long.call("One", []))]);
        let survives = ("survives_death", long.node(Value::Bool(true)));
        let effect = long.record(
            None,
            [("duration", long.call("For", [length])), ("stacking", stacking), survives, pace],
        );
        Part::<EffectDef>::decode(&effect, cx).map(|part| Self(part.0))
    }
}

impl Cooldown {
    /// Reports a cooldown that would never block `charges` uses. Effects must be decoded already.
    pub(crate) fn check(self, charges: u16, node: &Node, cx: &mut Decoder<'_>) {
        let Some(def) = cx.record(self.0) else { return };
        let counts = match &def.stacking {
            Stacking::Aggregate(stacks) => {
                def.stacking.sheds_one_by_one()
                    && stacks.limit.as_constant().is_none_or(|most| most >= charges.into())
            }
            _ => false,
        };
        if matches!(def.duration, Lifetime::Instant) {
            cx.invalid(node, "an instant effect cannot be a cooldown", "give it a duration");
        } else if charges > 1 && !counts {
            let help = format!("give it `stacking: Aggregate(limit: {charges}, expire: One)`");
            cx.invalid(node, "this cooldown cannot count charges", help);
        }
    }
}

/// What some costs come to for each resource.
pub(crate) type Bill = SmallVec<[(StatId, f32); 4]>;

impl View<'_> {
    /// What `costs` would change, each passed through `adjust`, if `actor` can bear it.
    ///
    /// `payer` is the occasion that they are paid for, whose actors and numbers they read.
    pub(crate) fn bill(
        &self,
        actor: ActorId,
        costs: &[Cost],
        payer: &Scope<'_>,
        adjust: impl Fn(f32) -> f32,
    ) -> Result<Bill, Denial> {
        let Cast { level, amount, source, target, .. } = payer.frame.cast;
        let (mut bill, frame) =
            (Bill::new(), Frame::of(Cast { level, amount, source, target, ..Cast::alone(actor) }));
        for def in costs.iter().map(|cost| &self.rules[cost.0]) {
            let mut values = def.values.evaluate(&self.scope(&frame));
            values.set_all(&def.borrowed.take(payer));
            for resource in &def.resources {
                let change = resource.change.value(&self.scope(&frame.with(&values)));
                let (change, Resource(stat)) =
                    (if change < 0.0 { -adjust(-change) } else { change }, resource.stat);
                match bill.iter_mut().find(|(own, _)| *own == stat) {
                    Some((_, total)) => *total += change,
                    None => bill.push((stat, change)),
                }
            }
        }
        self.check_funds(actor, &bill, |_| 0.0)?;
        Ok(bill)
    }

    /// Whether `actor` can pay `bill` once the changes that are `pending` are made.
    pub(crate) fn check_funds(
        &self,
        actor: ActorId,
        bill: &Bill,
        pending: impl Fn(StatId) -> f32,
    ) -> Result<(), Denial> {
        for &(stat, change) in bill {
            let (has, floor) = (self.stat(actor, stat) + pending(stat), self.rules[stat].floor());
            // Nobody pays with the last of their health.
            let kills =
                change < 0.0 && has + change <= floor && self.health_of(actor) == Some(stat);
            if has + change < floor || kills {
                return Err(Refusal::CannotAfford.with(has, -change));
            }
        }
        Ok(())
    }
}

pub(crate) fn pay(sim: &mut Sim<'_>, actor: ActorId, bill: &Bill) {
    for &(stat, change) in bill {
        let why = Shift::by(Some(actor), Some(Setback::Spending));
        stats::move_openly(sim, actor, stat, sim.view().stat(actor, stat) + change, why);
    }
}

impl Cooldown {
    /// Its application to `actor`, for the occasion `payer`.
    pub(crate) fn on(self, actor: ActorId, payer: &Scope<'_>) -> Application {
        Application { credit: None, ..Application::from_scope(actor, self.0, payer).by(actor) }
    }
}

/// When one of a player's cooldowns last gave a use back, by which a press that comes late is judged.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Recovery {
    pub cooldown: EffectId,
    pub at: Tick,
}

/// Starts a cooldown as of `late` ticks ago, with `modifiers` to its length.
pub(crate) fn arm(sim: &mut Sim<'_>, application: &Application, modifiers: Fold, late: u32) {
    let Application { target: actor, effect: cooldown, .. } = *application;
    // Only a cooldown of no length is refused, and that needs no instance.
    let Ok(applied) = apply(sim, application, Manner::Cooldown(modifiers)) else { return };
    if sim.rules[cooldown].clock.is_some() || sim.state.inputs.rows(actor).is_empty() {
        return;
    }
    let unused = Recovery { cooldown, at: Tick(0) };
    let back = sim.state.recoveries.find_or_push(actor, |row| row.cooldown == cooldown, unused).at;
    // A charge that was spent while another was coming back starts its wait once that one is back.
    let late = late.min(sim.state.tick.since(back));
    // A further charge waits for those before it, whenever it was spent.
    if let Some(grant) = applied.instance.filter(|_| late > 0 && applied.stacks == 1) {
        bite::backdate(sim, actor, grant, late);
    }
}
