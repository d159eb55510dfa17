//! The tree that every notation lowers to. Its constructors fold constants as it is built.

use crate::CurveDef;
use crate::operators::{Binary, Die, Ternary, Unary};

#[derive(Clone, Debug)]
pub(crate) enum Tree<Q> {
    Constant(f32),
    Query(Q),
    /// A query, and the value to use when it has no answer.
    QueryOr(Q, Box<Self>),
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
    Ternary(Ternary, Box<[Self; 3]>),
    /// A condition, and the values for when it holds and when it does not. One of them runs.
    If(Box<[Self; 3]>),
    /// The site of its draws, and the count and bounds of its dice.
    Roll(Die, u64, Box<[Self; 3]>),
    Curve(CurveDef, Box<Self>),
}

impl<Q> Tree<Q> {
    pub(crate) const FALSE: Self = Self::Constant(0.0);
    pub(crate) const TRUE: Self = Self::Constant(1.0);

    pub(crate) fn unary(op: Unary, x: Self) -> Self {
        match x {
            Self::Constant(x) => Self::Constant(op.apply(x)),
            x => Self::Unary(op, Box::new(x)),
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
            condition => Self::If(Box::new([condition, then, otherwise])),
        }
    }

    pub(crate) fn and(a: Self, b: Self) -> Self {
        Self::choose(a, Self::unary(Unary::Truth, b), Self::FALSE)
    }

    pub(crate) fn or(a: Self, b: Self) -> Self {
        Self::choose(a, Self::TRUE, Self::unary(Unary::Truth, b))
    }

    /// `a ?? b`. Only a query can lack an answer, so anything else is itself.
    pub(crate) fn coalesce(a: Self, b: Self) -> Self {
        match a {
            Self::Query(query) => Self::QueryOr(query, Box::new(b)),
            Self::QueryOr(query, next) => Self::QueryOr(query, Box::new(Self::coalesce(*next, b))),
            a => a,
        }
    }

    pub(crate) fn curve(curve: CurveDef, at: Self) -> Self {
        match at {
            Self::Constant(at) => Self::Constant(curve.at(at)),
            at => Self::Curve(curve, Box::new(at)),
        }
    }
}
