//! The tree that patches edit and decoders read.

use std::ops::Range;

use super::Span;

/// A value, and where it was written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// Where it was written.
    pub span: Span,
    /// What was written. `Some(x)` is stored as `x`.
    pub value: Value,
}

/// The forms of the RON dialect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A finite number, whole or not.
    Number(f64),
    /// A string.
    Text(Text),
    /// `[a, b]`.
    List(Vec<Node>),
    /// `{key: value}`.
    Map(Vec<(Node, Node)>),
    /// `Name(field: value)`, with or without the name.
    Record(Option<Name>, Vec<Field>),
    /// `Name(a, b)`, `(a, b)`, `()` or a bare `Name`, `None` included.
    Tuple(Option<Name>, Vec<Node>),
}

/// An identifier.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Name {
    /// Its letters.
    pub text: String,
    /// Where it was written.
    pub span: Span,
}

impl Name {
    /// An identifier that was written at `span`, or that stands for what was.
    pub fn new(text: impl Into<String>, span: &Span) -> Self {
        Self { text: text.into(), span: span.clone() }
    }
}

/// One `name: value` of a record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// The field's name.
    pub name: Name,
    /// Its value.
    pub value: Node,
}

impl Field {
    /// `name: value`.
    pub fn new(name: Name, value: Node) -> Self {
        Self { name, value }
    }
}

/// A string that can say where each of its characters was written.
#[derive(Clone, Debug)]
pub struct Text {
    value: String,
    /// The part between the quotes, escapes as written.
    written: Span,
}

impl Text {
    /// A string whose characters were written at `written`.
    pub fn new(value: impl Into<String>, written: Span) -> Self {
        Self { value: value.into(), written }
    }

    /// The string, with escapes resolved.
    pub fn as_str(&self) -> &str {
        &self.value
    }

    /// Where these bytes of the string were written.
    pub fn span(&self, bytes: Range<usize>) -> Span {
        self.written.source().span(self.written_at(bytes.start)..self.written_at(bytes.end))
    }

    fn written_at(&self, offset: usize) -> usize {
        let mut rest = self.written.text();
        if rest.len() == self.value.len() {
            return self.written.bytes().start + offset;
        }
        for (_, character) in self.value.char_indices().take_while(|&(at, _)| at < offset) {
            let width = match rest.as_bytes() {
                [b'\\', b'u', ..] => rest.find('}').map_or(2, |brace| brace + 1),
                [b'\\', b'x', ..] => 4,
                [b'\\', ..] => 2,
                _ => character.len_utf8(),
            };
            rest = rest.get(width..).unwrap_or_default();
        }
        self.written.bytes().end - rest.len()
    }
}

impl Node {
    /// A node that stands for something written at `span`.
    pub fn new(span: &Span, value: Value) -> Self {
        Self { span: span.clone(), value }
    }

    /// The name before its brackets, or the bare name that it is.
    pub fn name(&self) -> Option<&Name> {
        match &self.value {
            Value::Record(name, _) | Value::Tuple(name, _) => name.as_ref(),
            _ => None,
        }
    }

    /// Whether it is written `name` or `name(..)`.
    pub fn is_named(&self, name: &str) -> bool {
        self.name().is_some_and(|own| own.text == name)
    }

    /// Whether it is just `name`.
    pub fn is_bare(&self, name: &str) -> bool {
        self.is_named(name) && matches!(&self.value, Value::Tuple(_, items) if items.is_empty())
    }

    /// The `x` of `name(x)`.
    pub fn unwrap_named(&self, name: &str) -> Option<&Node> {
        match &self.value {
            Value::Tuple(_, items) if self.is_named(name) && items.len() == 1 => items.first(),
            _ => None,
        }
    }

    /// Its string, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text.as_str()),
            _ => None,
        }
    }

    /// The value of its field `name`, if it is a record that has one.
    pub fn field(&self, name: &str) -> Option<&Node> {
        match &self.value {
            Value::Record(_, fields) => {
                fields.iter().find(|field| field.name.text == name).map(|field| &field.value)
            }
            _ => None,
        }
    }

    /// Its field `name`, or else itself: the best place to report a fault in that field.
    pub fn at(&self, name: &str) -> &Node {
        self.field(name).unwrap_or(self)
    }

    /// Its `index`th item or map key, or else itself: the best place to report a fault there.
    pub fn item(&self, index: usize) -> &Node {
        match &self.value {
            Value::List(items) | Value::Tuple(_, items) => items.get(index).unwrap_or(self),
            Value::Map(entries) => entries.get(index).map_or(self, |(key, _)| key),
            _ => self,
        }
    }

    /// The same node without the name before its brackets.
    pub fn unnamed(&self) -> Node {
        let mut node = self.clone();
        if let Value::Record(name, _) | Value::Tuple(name, _) = &mut node.value {
            *name = None;
        }
        node
    }

    pub(crate) fn take_field(&mut self, name: &str) -> Option<Node> {
        let Value::Record(_, fields) = &mut self.value else { return None };
        let index = fields.iter().position(|field| field.name.text == name)?;
        Some(fields.remove(index).value)
    }

    /// What it is, for "expected …, found …".
    pub(crate) fn describe(&self) -> String {
        match (&self.value, self.name()) {
            (_, Some(name)) => format!("`{}`", name.text),
            (Value::Bool(value), _) => format!("`{value}`"),
            (Value::Number(_), _) => format!("the number {}", self.span.text()),
            (Value::Text(_), _) => "text".to_owned(),
            (Value::List(_), _) => "a list".to_owned(),
            (Value::Map(_), _) => "a map".to_owned(),
            (Value::Record(..), _) => "a record".to_owned(),
            (Value::Tuple(_, items), _) => format!("{} values in brackets", items.len()),
        }
    }
}
