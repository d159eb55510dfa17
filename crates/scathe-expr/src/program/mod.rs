//! A compiled formula, and the machine that runs it.

mod compile;
mod fuse;

use std::sync::Arc;

use scathe_data::{Decoder, Node, Schema, Shape};

use crate::lower::Lowering;
use crate::math::finite;
use crate::operators::{Binary, Die, Ternary, Unary};
use crate::{CurveDef, Vocabulary};

/// The most values that wait for their operator at once. A power of two, so that indexing wraps.
const STACK: usize = 32;

pub(crate) const FORMULA: Shape = Shape::Form {
    name: "a formula",
    written: "a number, shorthand such as \"2 * v.level\", or a typed record",
};

/// What answers a running formula.
pub trait Environment<Q> {
    /// The answer to `query`, or `None` if there is none, as for a subject that is absent.
    ///
    /// A formula reads `None` as 0, unless it gives another value with `??`.
    fn answer(&self, query: &Q) -> Option<f32>;

    /// A random number from 0 up to but not including 1, for the die at `site`.
    ///
    /// Every die of every roll in the content has a site of its own.
    fn draw(&self, site: u64) -> f32;
}

/// A checked and compiled formula. As a condition, any value but 0 is true.
#[derive(Clone, Debug, PartialEq)]
pub struct Program<Q> {
    form: Form,
    /// The result, if there are no operations or its lone query has no answer.
    constant: f32,
    predictable: bool,
    ops: Box<[Op]>,
    queries: Box<[Q]>,
    tables: Option<Box<Tables>>,
}

/// Most numbers in content are one of the first two, which need no machine.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Constant,
    Query,
    Steps,
}

/// What few programs have.
#[derive(Clone, Debug, Default, PartialEq)]
struct Tables {
    curves: Vec<Arc<CurveDef>>,
    sites: Vec<u64>,
}

/// One step. The top of the stack lives in a register, and "it" below means that value.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Op {
    Push(f32),
    Ask(u32),
    /// Pushes the answer. If there is none, drops all but `depth` values and jumps.
    AskOr {
        query: u16,
        depth: u8,
        fallback: u32,
    },
    // The commonest operators have steps of their own, which saves a second dispatch.
    Add,
    Multiply,
    AddConstant(f32),
    MultiplyConstant(f32),
    DivideConstant(f32),
    /// Pushes the answer plus a constant.
    AskPlus(u16, f32),
    /// Pushes `base` + the answer / `scale`, as a percentage is applied.
    AskShare {
        query: u16,
        scale: f32,
        base: f32,
    },
    /// Asks, and jumps unless the answer is above the constant.
    JumpUnlessAbove {
        query: u16,
        mark: f32,
        target: u32,
    },
    /// Asks, and jumps if the answer is 0.
    JumpUnlessAsk {
        query: u16,
        target: u32,
    },
    Unary(Unary),
    Binary(Binary),
    /// It, then the constant.
    BinaryConstant(Binary, f32),
    Ternary(Ternary),
    /// Pops it, and jumps if it was 0.
    JumpUnless(u32),
    Jump(u32),
    Roll(Die, u32),
    Curve(u32),
}

impl<Q> Program<Q> {
    /// A program that always gives `value`.
    pub fn constant(value: f32) -> Self {
        let (ops, queries) = (Box::default(), Box::default());
        Self {
            form: Form::Constant,
            constant: finite(value) + 0.0,
            predictable: true,
            ops,
            queries,
            tables: None,
        }
    }

    /// Its value, if it asks and draws nothing.
    #[inline]
    pub fn as_constant(&self) -> Option<f32> {
        (self.form == Form::Constant).then_some(self.constant)
    }

    /// Whether it draws no random number, so that equal answers give an equal result.
    pub fn is_pure(&self) -> bool {
        self.tables.as_ref().is_none_or(|tables| tables.sites.is_empty())
    }

    /// Whether it is pure and asks only what a client can answer.
    pub fn is_predictable(&self) -> bool {
        self.predictable
    }

    /// Everything it may ask, each once, in the order written.
    pub fn queries(&self) -> &[Q] {
        &self.queries
    }

    /// Its queries, to be replaced by others that stand for them.
    pub fn queries_mut(&mut self) -> &mut [Q] {
        &mut self.queries
    }

    /// Its value, which is always finite and never negative zero.
    #[inline]
    pub fn evaluate(&self, environment: &impl Environment<Q>) -> f32 {
        let lone = || environment.answer(&self.queries[0]).map(|answer| finite(answer) + 0.0);
        match self.form {
            Form::Constant => self.constant,
            Form::Query => lone().unwrap_or(self.constant),
            Form::Steps => self.run(environment),
        }
    }

    fn run(&self, environment: &impl Environment<Q>) -> f32 {
        let mut stack = Stack { values: [0.0; STACK], depth: 0 };
        let (mut top, mut next) = (0.0, 0);
        let ask = |query: usize| environment.answer(&self.queries[query]).map_or(0.0, finite);
        while let Some(op) = self.ops.get(next) {
            next += 1;
            top = match *op {
                Op::Push(value) => stack.push(top, value),
                Op::Ask(query) => stack.push(top, ask(query as usize)),
                Op::AskPlus(query, value) => stack.push(top, finite(ask(query.into()) + value)),
                Op::AskShare { query, scale, base } => {
                    stack.push(top, finite(finite(ask(query.into()) / scale) + base))
                }
                Op::JumpUnlessAbove { query, mark, target } => {
                    if ask(query.into()) <= mark {
                        next = target as usize;
                    }
                    top
                }
                Op::JumpUnlessAsk { query, target } => {
                    if ask(query.into()) == 0.0 {
                        next = target as usize;
                    }
                    top
                }
                Op::AskOr { query, depth, fallback } => {
                    match environment.answer(&self.queries[usize::from(query)]) {
                        Some(answer) => stack.push(top, finite(answer)),
                        None => {
                            next = fallback as usize;
                            (usize::from(depth)..stack.depth).fold(top, |_, _| stack.pop())
                        }
                    }
                }
                Op::Add => finite(stack.pop() + top),
                Op::Multiply => finite(stack.pop() * top),
                Op::AddConstant(value) => finite(top + value),
                Op::MultiplyConstant(value) => finite(top * value),
                Op::DivideConstant(value) => finite(top / value),
                Op::Unary(op) => op.apply(top),
                Op::Binary(op) => op.apply(stack.pop(), top),
                Op::BinaryConstant(op, value) => op.apply(top, value),
                Op::Ternary(op) => {
                    let second = stack.pop();
                    op.apply(stack.pop(), second, top)
                }
                Op::JumpUnless(target) => {
                    if top == 0.0 {
                        next = target as usize;
                    }
                    stack.pop()
                }
                Op::Jump(target) => {
                    next = target as usize;
                    top
                }
                Op::Roll(die, site) => {
                    let site = self.tables.as_ref().map_or(0, |tables| tables.sites[site as usize]);
                    let low = stack.pop();
                    let draw = |die| environment.draw(site.wrapping_add(u64::from(die)));
                    die.roll(stack.pop(), low, top, draw)
                }
                Op::Curve(curve) => {
                    self.tables.as_ref().map_or(0.0, |tables| tables.curves[curve as usize].at(top))
                }
            };
        }
        top + 0.0
    }
}

struct Stack {
    values: [f32; STACK],
    depth: usize,
}

impl Stack {
    /// Sets `top` aside, and hands back the value that takes its place.
    #[inline]
    fn push(&mut self, top: f32, new_top: f32) -> f32 {
        self.values[self.depth % STACK] = top;
        self.depth += 1;
        new_top
    }

    #[inline]
    fn pop(&mut self) -> f32 {
        self.depth -= 1;
        self.values[self.depth % STACK]
    }
}

impl<Q> Default for Program<Q> {
    fn default() -> Self {
        Self::constant(0.0)
    }
}

impl<Q: Vocabulary> Schema for Program<Q> {
    fn shape() -> Shape {
        FORMULA
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        Lowering::new(cx).program(node)
    }
}
