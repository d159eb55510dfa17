//! Formulas written as RON records.

use scathe_data::{ChoiceShape, Code, Decoder, Node, Schema, Shape, hint};

use crate::Vocabulary;
use crate::lower::Lowering;
use crate::operators::{Binary, Die, Ternary, Unary};
use crate::program::FORMULA;
use crate::tree::Tree;

/// A formula inside a record, kept as written until its context is known.
#[derive(Debug)]
pub(crate) struct Operand(pub Node);

impl Schema for Operand {
    fn shape() -> Shape {
        FORMULA
    }

    fn decode(node: &Node, _: &mut Decoder<'_>) -> Option<Self> {
        Some(Self(node.clone()))
    }
}

/// The typed records that every game has, beside its own queries.
#[derive(Schema)]
#[schema(name = "Formula")]
enum Typed {
    /// True.
    Always,
    /// False.
    Never,
    /// A number.
    Const(f32),
    /// Its values added together.
    Sum(Vec<Operand>),
    /// Its values multiplied together.
    Product(Vec<Operand>),
    /// The least of its values, or 0 of none.
    Min(Vec<Operand>),
    /// The greatest of its values, or 0 of none.
    Max(Vec<Operand>),
    /// A value moved between two bounds.
    Clamp {
        /// The value.
        value: Operand,
        /// The lower bound.
        min: Operand,
        /// The upper bound.
        max: Operand,
    },
    /// Whether all of its conditions hold. It stops at the first that does not.
    All(Vec<Operand>),
    /// Whether any of its conditions holds. It stops at the first that does.
    Any(Vec<Operand>),
    /// Whether its condition fails.
    Not(Operand),
    /// Whether two values compare this way.
    Compare {
        /// The first value.
        left: Operand,
        /// The comparison.
        op: Comparison,
        /// The second value.
        right: Operand,
    },
    /// One of two values, by a condition.
    If {
        /// The condition.
        when: Operand,
        /// The value if it holds.
        then: Operand,
        /// The value if it does not.
        #[schema(default = "0")]
        otherwise: Operand,
    },
    /// True with this probability, from 0 to 1.
    Chance(Operand),
    /// A random number between two bounds.
    Uniform {
        /// The lower bound.
        min: Operand,
        /// The upper bound.
        max: Operand,
        /// Whether it is a whole number, with both bounds included.
        whole: bool,
    },
    /// The named formula with this key.
    Ref(Node),
    /// A curve's value.
    Curve {
        /// The curve's key.
        curve: Node,
        /// The input to read it at.
        at: Operand,
    },
    /// The value that shorthand reads as `v.name`, such as one that the caller sets.
    SetByCaller(String),
}

/// How two values compare.
#[derive(Schema)]
enum Comparison {
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `>=`
    GreaterOrEqual,
    /// `>`
    Greater,
}

/// The description of the typed records that every vocabulary has.
pub fn notation() -> Shape {
    Typed::shape()
}

pub(crate) fn variant_names(shape: Shape) -> impl Iterator<Item = &'static str> {
    let choice = if let Shape::Choice(choice) = shape { Some(choice) } else { None };
    choice.into_iter().flat_map(ChoiceShape::names)
}

impl<Q: Vocabulary> Lowering<'_, '_, Q> {
    pub(crate) fn typed(&mut self, node: &Node) -> Option<Tree<Q>> {
        let names_one_of = |shape| variant_names(shape).any(|name| node.is_named(name));
        let typed = match node.name() {
            Some(_) if names_one_of(Typed::shape()) => Typed::decode(node, self.cx),
            Some(_) if names_one_of(Q::shape()) => {
                let query = Q::decode(node, self.cx);
                return Some(self.query(query, &node.span));
            }
            Some(name) => {
                let message = format!("formulas have no record `{}`", name.text);
                let help = hint(
                    &name.text,
                    variant_names(Typed::shape()).chain(variant_names(Q::shape())),
                );
                self.fail(Code::UnknownVariant, &name.span, message, &help)
            }
            None => self.cx.wrong_type(node, &FORMULA),
        };
        self.record(typed?, node)
    }

    fn record(&mut self, typed: Typed, node: &Node) -> Option<Tree<Q>> {
        let arithmetic = |op| move |a, b| Tree::binary(op, a, b);
        Some(match typed {
            Typed::Always => Tree::TRUE,
            Typed::Never => Tree::FALSE,
            Typed::Const(value) => Tree::Constant(value),
            Typed::Sum(terms) => {
                self.each(terms)?.reduce(arithmetic(Binary::Add)).unwrap_or(Tree::FALSE)
            }
            Typed::Product(terms) => {
                self.each(terms)?.reduce(arithmetic(Binary::Multiply)).unwrap_or(Tree::TRUE)
            }
            Typed::Min(terms) => {
                self.each(terms)?.reduce(arithmetic(Binary::Min)).unwrap_or(Tree::FALSE)
            }
            Typed::Max(terms) => {
                self.each(terms)?.reduce(arithmetic(Binary::Max)).unwrap_or(Tree::FALSE)
            }
            Typed::Clamp { value, min, max } => Tree::ternary(
                Ternary::Clamp,
                [self.node(&value.0)?, self.node(&min.0)?, self.node(&max.0)?],
            ),
            Typed::All(terms) => self.each(terms)?.fold(Tree::TRUE, Tree::and),
            Typed::Any(terms) => self.each(terms)?.fold(Tree::FALSE, Tree::or),
            Typed::Not(term) => Tree::unary(Unary::Not, self.node(&term.0)?),
            Typed::Compare { left, op, right } => {
                Tree::binary(op.into(), self.node(&left.0)?, self.node(&right.0)?)
            }
            Typed::If { when, then, otherwise } => {
                Tree::choose(self.node(&when.0)?, self.node(&then.0)?, self.node(&otherwise.0)?)
            }
            Typed::Chance(probability) => {
                let probability = self.node(&probability.0)?;
                self.chance(probability, &node.span)
            }
            Typed::Uniform { min, max, whole } => {
                let dice = [Tree::TRUE, self.node(&min.0)?, self.node(&max.0)?];
                self.roll(if whole { Die::Whole } else { Die::Real }, dice, &node.span)
            }
            Typed::Ref(key) => self.reference(&key)?,
            Typed::Curve { curve, at } => {
                let at = self.node(&at.0)?;
                self.curve(&curve, at)
            }
            Typed::SetByCaller(name) => {
                let query = Q::variable(&name, &node.item(0).span, self.cx);
                self.query(query, &node.span)
            }
        })
    }

    fn each(&mut self, terms: Vec<Operand>) -> Option<std::vec::IntoIter<Tree<Q>>> {
        let trees: Option<Vec<_>> = terms.iter().map(|term| self.node(&term.0)).collect();
        trees.map(Vec::into_iter)
    }
}

impl From<Comparison> for Binary {
    fn from(comparison: Comparison) -> Self {
        match comparison {
            Comparison::Less => Self::Less,
            Comparison::LessOrEqual => Self::LessOrEqual,
            Comparison::Equal => Self::Equal,
            Comparison::NotEqual => Self::NotEqual,
            Comparison::GreaterOrEqual => Self::GreaterOrEqual,
            Comparison::Greater => Self::Greater,
        }
    }
}
