//! The one language for conditions and numbers. This crate knows no gameplay.
//!
//! A formula is written as a literal (`2.5`), as Molang shorthand (`"5 + q.speed / 2"`) or as a
//! typed record (`Sum([5, Speed])`). All three lower to one tree, whose constants are folded and
//! which compiles to a [`Program`] that runs with no allocation and no name lookup.
//!
//! What a formula can ask about the game is an enum of queries, its [`Vocabulary`]. The enum's
//! derived schema serves both notations: the variant `HasTag { of, tag }` is the typed record
//! `HasTag(of: .., tag: ..)` and the shorthand `q.has_tag(.., ..)`.
//!
//! Arithmetic is `f32` with the same bits on every machine. A step that is not finite gives 0.

mod curve;
mod lexer;
mod lower;
pub mod math;
mod named;
mod operators;
mod program;
mod shorthand;
mod tree;
mod typed;
mod vocabulary;

pub use curve::CurveDef;
pub use lower::Limits;
pub use named::{FormulaDef, check_named_formulas};
pub use program::{Environment, Program};
pub use shorthand::comparison;
pub use typed::notation;
pub use vocabulary::{CHANCE, Context, Vocabulary};
