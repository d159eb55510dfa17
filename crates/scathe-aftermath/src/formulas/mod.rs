//! Formulas about people: the same language as the rest of Scathe, with the aftermath's queries.

mod query;
mod scope;

use scathe_core::Rules;
use scathe_data::{Decoder, Diagnostics, Node, Schema, Shape, Source, Text, Value};
use scathe_expr::Program;

use query::{Query, Where, Who};
pub(crate) use scope::Scope;

/// A checked and compiled formula about people. As a condition, any value but 0 is true.
#[derive(Clone, Debug)]
pub struct Formula {
    program: Program<Query>,
    /// The hash of the rules that it was read under.
    pub(crate) rules: u64,
}

impl Formula {
    /// Compiles shorthand such as `q.vengeance('this', 'target') * q.odds('this', 'target')`.
    ///
    /// # Errors
    /// Every fault in it.
    pub fn compile(rules: &Rules, shorthand: &str) -> Result<Self, Diagnostics> {
        let source = Source::new("formula", shorthand);
        let span = source.span(0..source.text().len());
        rules.decode(&Node::new(&span, Value::Text(Text::new(source.text(), span.clone()))), &[])
    }

    /// The people that it calls by name. Whoever reads it checks that they exist.
    #[doc(hidden)]
    pub fn people(&self) -> impl Iterator<Item = &str> {
        self.program.queries().iter().flat_map(Query::people).filter_map(|who| match who {
            Who::Named(name) => Some(name.as_str()),
            Who::This | Who::Target => None,
        })
    }

    /// The places that it calls by name.
    #[doc(hidden)]
    pub fn places(&self) -> impl Iterator<Item = &str> {
        self.program.queries().iter().filter_map(|query| match query.place()? {
            Where::Named(name) => Some(name.as_str()),
            Where::Here | Where::Home => None,
        })
    }

    pub(crate) fn reads_target(&self) -> bool {
        self.program.queries().iter().flat_map(Query::people).any(|who| *who == Who::Target)
    }
}

impl Schema for Formula {
    fn shape() -> Shape {
        Program::<Query>::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        Some(Self { program: Program::decode(node, cx)?, rules: cx.catalog().hash() })
    }
}
