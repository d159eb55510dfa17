//! What formulas can ask about a fight, and who is who while they run.

mod answer;
mod capture;
mod contexts;
mod named;
mod query;
mod scope;
mod values;

use scathe_data::{Decoder, Node, Schema, Shape};
use scathe_expr::Program;

pub(crate) use capture::{Captures, Capturing};
pub use named::Formula;
pub(crate) use query::{Query, ReadsHeld, StatPart, Variable};
pub(crate) use scope::SubjectNames;
pub(crate) use scope::{Cast, Frame, InFormula, Moment};
pub use scope::{Scope, Subject};
pub use values::Values;
pub(crate) use values::{
    Assignments, Borrowed, Declarations, Defaults, HeldValue, ValueKey, declaring, names_in_scope,
};

/// A number as content writes it: a literal, shorthand or a typed record.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Number {
    program: Program<Query>,
}

/// A [`Number`] that is asked whether it holds. Anything but 0 does.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition(Number);

impl Number {
    /// Its value, which is always finite.
    #[inline]
    pub fn value(&self, scope: &Scope<'_>) -> f32 {
        self.program.evaluate(scope)
    }

    #[inline]
    pub(crate) fn value_in(&self, environment: &impl scathe_expr::Environment<Query>) -> f32 {
        self.program.evaluate(environment)
    }

    /// Its value, if it reads and draws nothing.
    #[inline]
    pub fn as_constant(&self) -> Option<f32> {
        self.program.as_constant()
    }

    /// Its value for all stacks together. One that reads `v.stacks` has counted them itself.
    #[inline]
    pub(crate) fn for_all_stacks(&self, scope: &Scope<'_>) -> f32 {
        let (value, stacks) = (self.value(scope), scope.frame.cast.stacks);
        if stacks == 1.0 || self.reads(Variable::Stacks) {
            return value;
        }
        scathe_expr::math::finite(value * stacks)
    }

    pub(crate) fn is_pure(&self) -> bool {
        self.program.is_pure()
    }

    /// Whether a client can work it out without the server.
    pub fn is_predictable(&self) -> bool {
        self.program.is_predictable()
    }

    pub(crate) fn reads(&self, variable: Variable) -> bool {
        self.program.queries().contains(&Query::Variable(variable))
    }

    /// The queries whose answers may change after it is first worked out.
    pub(crate) fn live_queries(&self) -> impl Iterator<Item = &Query> {
        self.program.queries().iter().filter_map(|query| match query {
            Query::Captured { query, live, .. } => live.then_some(&**query),
            Query::Variable(_) | Query::Value { .. } => None,
            query => Some(query),
        })
    }
}

impl Condition {
    /// Whether it holds.
    #[inline]
    pub fn holds(&self, scope: &Scope<'_>) -> bool {
        self.0.value(scope) != 0.0
    }

    pub(crate) fn number(&self) -> &Number {
        &self.0
    }
}

impl Scope<'_> {
    /// Whether a condition holds. One that is left out does.
    #[inline]
    pub(crate) fn allows(&self, condition: &Option<Condition>) -> bool {
        condition.as_ref().is_none_or(|condition| condition.holds(self))
    }
}

impl Schema for Number {
    fn shape() -> Shape {
        Program::<Query>::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let (live, snapshot) = (node.unwrap_named("Live"), node.unwrap_named("Snapshot"));
        let mut program = InFormula::during(true, cx, |cx| {
            Program::decode(live.or(snapshot).unwrap_or(node), cx)
        })?;
        let mode = match (live, snapshot) {
            (Some(_), _) => Capturing::Live,
            (_, Some(_)) => Capturing::Everything,
            _ => Capturing::AsUsual,
        };
        capture::rewrite(&mut program, mode, node, cx);
        Some(Self { program })
    }
}

impl Schema for Condition {
    fn shape() -> Shape {
        let written = "`Always`, `Never`, shorthand such as \"v.level > 2\", or a typed record";
        Shape::Form { name: "a condition", written }
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        Number::decode(node, cx).map(Self)
    }
}
