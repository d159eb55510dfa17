//! The operators and `math.*` functions, and what each computes.

use crate::math::{self, finite};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unary {
    Negate,
    Not,
    Truth,
    Abs,
    Acos,
    Asin,
    Atan,
    Ceil,
    Cos,
    Exp,
    Floor,
    HermiteBlend,
    Ln,
    MinAngle,
    Round,
    Sign,
    Sin,
    Sqrt,
    Trunc,
}

impl Unary {
    pub(crate) fn apply(self, x: f32) -> f32 {
        finite(match self {
            Self::Negate => -x,
            Self::Not => f32::from(x == 0.0),
            Self::Truth => f32::from(x != 0.0),
            Self::Abs => x.abs(),
            Self::Acos => math::acos(x),
            Self::Asin => math::asin(x),
            Self::Atan => math::atan2(x, 1.0),
            Self::Ceil => x.ceil(),
            Self::Cos => math::cos(x),
            Self::Exp => libm::expf(x),
            Self::Floor => x.floor(),
            Self::HermiteBlend => 3.0 * x * x - 2.0 * x * x * x,
            Self::Ln => libm::logf(x),
            Self::MinAngle => math::min_angle(x),
            Self::Round => x.round(),
            Self::Sign => f32::from(x > 0.0) - f32::from(x < 0.0),
            Self::Sin => math::sin(x),
            Self::Sqrt => x.sqrt(),
            Self::Trunc => x.trunc(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Atan2,
    CopySign,
    Max,
    Min,
    Mod,
    Pow,
}

impl Binary {
    pub(crate) fn compares(self) -> bool {
        use Binary::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        matches!(self, Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual)
    }

    #[inline]
    pub(crate) fn apply(self, a: f32, b: f32) -> f32 {
        finite(match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Less => f32::from(a < b),
            Self::LessOrEqual => f32::from(a <= b),
            Self::Greater => f32::from(a > b),
            Self::GreaterOrEqual => f32::from(a >= b),
            Self::Equal => f32::from(a == b),
            Self::NotEqual => f32::from(a != b),
            Self::Atan2 => math::atan2(a, b),
            Self::CopySign => a.copysign(b + 0.0),
            Self::Max => math::max(a, b),
            Self::Min => math::min(a, b),
            Self::Mod => libm::fmodf(a, b),
            Self::Pow => math::pow(a, b),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ternary {
    Clamp,
    Lerp,
    LerpRotate,
}

impl Ternary {
    pub(crate) fn apply(self, a: f32, b: f32, c: f32) -> f32 {
        finite(match self {
            Self::Clamp => math::clamp(a, b, c),
            Self::Lerp => a + (b - a) * c,
            Self::LerpRotate => a + math::min_angle(b - a) * c,
        })
    }
}

/// The faces of a die.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Die {
    /// Any number from the low bound up to the high one.
    Real,
    /// The whole numbers between the bounds, both included.
    Whole,
}

/// The most dice that one roll throws.
const MAX_DICE: u32 = 1024;

impl Die {
    /// The sum of `count` dice. `draw` is given the number of each, from 0.
    pub(crate) fn roll(self, count: f32, low: f32, high: f32, draw: impl Fn(u32) -> f32) -> f32 {
        let (low, high) = (math::min(low, high), math::max(low, high));
        let throw = |die| match self {
            Self::Real => low + (high - low) * draw(die),
            Self::Whole => {
                let (low, high) = (low.round(), high.round());
                math::min(low + ((high - low + 1.0) * draw(die)).floor(), high)
            }
        };
        finite((0..(count as u32).min(MAX_DICE)).map(throw).fold(0.0, |sum, face| sum + face))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Function {
    Pi,
    Unary(Unary),
    Binary(Binary),
    Ternary(Ternary),
    /// One die, given its bounds.
    Random(Die),
    /// Several dice, given their count and bounds.
    Dice(Die),
}

impl Function {
    pub(crate) fn arity(self) -> usize {
        match self {
            Self::Pi => 0,
            Self::Unary(_) => 1,
            Self::Binary(_) | Self::Random(_) => 2,
            Self::Ternary(_) | Self::Dice(_) => 3,
        }
    }
}

/// What may follow `math.`.
pub(crate) const FUNCTIONS: &[(&str, Function)] = &[
    ("abs", Function::Unary(Unary::Abs)),
    ("acos", Function::Unary(Unary::Acos)),
    ("asin", Function::Unary(Unary::Asin)),
    ("atan", Function::Unary(Unary::Atan)),
    ("atan2", Function::Binary(Binary::Atan2)),
    ("ceil", Function::Unary(Unary::Ceil)),
    ("clamp", Function::Ternary(Ternary::Clamp)),
    ("copy_sign", Function::Binary(Binary::CopySign)),
    ("cos", Function::Unary(Unary::Cos)),
    ("die_roll", Function::Dice(Die::Real)),
    ("die_roll_integer", Function::Dice(Die::Whole)),
    ("exp", Function::Unary(Unary::Exp)),
    ("floor", Function::Unary(Unary::Floor)),
    ("hermite_blend", Function::Unary(Unary::HermiteBlend)),
    ("lerp", Function::Ternary(Ternary::Lerp)),
    ("lerprotate", Function::Ternary(Ternary::LerpRotate)),
    ("ln", Function::Unary(Unary::Ln)),
    ("max", Function::Binary(Binary::Max)),
    ("min", Function::Binary(Binary::Min)),
    ("min_angle", Function::Unary(Unary::MinAngle)),
    ("mod", Function::Binary(Binary::Mod)),
    ("pi", Function::Pi),
    ("pow", Function::Binary(Binary::Pow)),
    ("random", Function::Random(Die::Real)),
    ("random_integer", Function::Random(Die::Whole)),
    ("round", Function::Unary(Unary::Round)),
    ("sign", Function::Unary(Unary::Sign)),
    ("sin", Function::Unary(Unary::Sin)),
    ("sqrt", Function::Unary(Unary::Sqrt)),
    ("trunc", Function::Unary(Unary::Trunc)),
];
