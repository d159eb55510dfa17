//! What a game lets its formulas ask, and where.

use scathe_data::{Decoder, Schema, Span};

/// The need of a formula that draws a random number.
pub const CHANCE: &str = "chance";

/// A kind of place where formulas are used, and what is known there.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Context {
    /// The name that schemas give in `#[schema(context = "..")]`.
    pub name: &'static str,
    /// How messages say where the formula is, such as "in a derived stat".
    pub place: &'static str,
    /// The subjects, variables and other [needs](Vocabulary::needs) that are met there.
    pub provides: &'static [&'static str],
}

impl Context {
    /// A context from its fields, in order.
    pub const fn new(
        name: &'static str,
        place: &'static str,
        provides: &'static [&'static str],
    ) -> Self {
        Self { name, place, provides }
    }
}

/// The questions that formulas can ask. Each value is one question with its arguments resolved.
pub trait Vocabulary: Schema + Clone + PartialEq {
    /// The contexts. Under any other name, a formula may ask anything.
    const CONTEXTS: &'static [Context];

    /// The query for `v.name`, whose name is written at `span`. Reports an unknown name.
    fn variable(name: &str, span: &Span, cx: &mut Decoder<'_>) -> Option<Self>;

    /// Names each thing that a context must provide for this query to have an answer.
    fn needs(&self, need: &mut dyn FnMut(&'static str));

    /// Whether a client can work out the answer without the server.
    fn is_predictable(&self, cx: &Decoder<'_>) -> bool;

    /// Called for each query that a formula uses, with where it is written.
    fn used(&self, _span: &Span, _cx: &mut Decoder<'_>) {}
}
