//! The tree that every notation lowers to. Its constructors fold constants as it is built.

use std::sync::Arc;

use crate::CurveDef;
use crate::operators::{Binary, Die, Ternary, Unary};

#[derive(Clone, Debug)]
pub(crate) enum Tree<Q> {
    Constant(f32),
    Query(Q),
    /// A value, and the one to use if a query in it has no answer.
    Fallback(Box<[Self; 2]>),
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
    Ternary(Ternary, Box<[Self; 3]>),
    /// A condition, and the values for when it holds and when it does not. One of them runs.
    If(Box<[Self; 3]>),
    /// The site of its draws, and the count and bounds of its dice.
    Roll(Die, u64, Box<[Self; 3]>),
    Curve(Arc<CurveDef>, Box<Self>),
}

impl<Q> Tree<Q> {
    pub(crate) const FALSE: Self = Self::Constant(0.0);
    pub(crate) const TRUE: Self = Self::Constant(1.0);

    pub(crate) fn unary(op: Unary, x: Self) -> Self {
        match (op, x) {
            (_, Self::Constant(x)) => Self::Constant(op.apply(x)),
            (Unary::Truth, x) if x.is_logical() => x,
            (Unary::Not, Self::Unary(Unary::Truth, x)) => Self::Unary(op, x),
            (_, x) => Self::Unary(op, Box::new(x)),
        }
    }

    /// Whether it can only be 0 or 1.
    fn is_logical(&self) -> bool {
        match self {
            Self::Constant(value) => *value == 0.0 || *value == 1.0,
            Self::Unary(op, _) => matches!(op, Unary::Not | Unary::Truth),
            Self::Binary(op, _) => op.compares(),
            Self::If(parts) => parts[1..].iter().all(Self::is_logical),
            _ => false,
        }
    }

    pub(crate) fn binary(op: Binary, a: Self, b: Self) -> Self {
        match [a, b] {
            [Self::Constant(a), Self::Constant(b)] => Self::Constant(op.apply(a, b)),
            operands => Self::Binary(op, Box::new(operands)),
        }
    }

    pub(crate) fn ternary(op: Ternary, operands: [Self; 3]) -> Self {
        match operands {
            [Self::Constant(a), Self::Constant(b), Self::Constant(c)] => {
                Self::Constant(op.apply(a, b, c))
            }
            operands => Self::Ternary(op, Box::new(operands)),
        }
    }

    pub(crate) fn choose(condition: Self, then: Self, otherwise: Self) -> Self {
        match condition {
            Self::Constant(0.0) => otherwise,
            Self::Constant(_) => then,
            Self::Unary(Unary::Truth, condition) => Self::choose(*condition, then, otherwise),
            condition => Self::If(Box::new([condition, then, otherwise])),
        }
    }

    pub(crate) fn and(a: Self, b: Self) -> Self {
        Self::choose(a, Self::unary(Unary::Truth, b), Self::FALSE)
    }

    pub(crate) fn or(a: Self, b: Self) -> Self {
        Self::choose(a, Self::TRUE, Self::unary(Unary::Truth, b))
    }

    /// `a ?? b`.
    pub(crate) fn coalesce(a: Self, b: Self) -> Self {
        match a {
            Self::Constant(_) => a,
            a => Self::Fallback(Box::new([a, b])),
        }
    }

    pub(crate) fn curve(curve: Arc<CurveDef>, at: Self) -> Self {
        match at {
            Self::Constant(at) => Self::Constant(curve.at(at)),
            at => Self::Curve(curve, Box::new(at)),
        }
    }
}
