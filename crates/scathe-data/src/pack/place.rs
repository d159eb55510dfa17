//! Follows a patch through the schema, so that it means the same however a record is spelt.

use crate::{Body, Field, Name, Node, RecordShape, Shape, Source, Value};

/// What the schema says of the place being edited. It says nothing of an unknown field.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    shape: Option<Shape>,
    default: Option<&'static str>,
}

impl Place {
    pub(super) fn of(shape: Shape) -> Self {
        Self { shape: Some(shape), default: None }
    }

    fn shapes(self) -> impl Iterator<Item = Shape> {
        self.shape.into_iter().flat_map(Shape::alternatives)
    }

    pub(super) fn field(self, record: &Node, field: &str) -> Self {
        let name = record.name().map(|name| name.text.as_str());
        let field = self.shape.and_then(|shape| shape.field(name, field));
        Self { shape: field.map(|field| (field.shape)()), default: field.and_then(|f| f.default) }
    }

    /// The place of a list's items or a map's values.
    pub(super) fn inside(self) -> Self {
        let inside = |shape| match shape {
            Shape::List(item) | Shape::Map(_, item) => Some(item()),
            _ => None,
        };
        Self { shape: self.shapes().find_map(inside), default: None }
    }

    /// What a field that is left out reads as.
    pub(super) fn left_out(self) -> Option<Node> {
        crate::parse(&Source::new("default", self.default?)).ok()?
    }

    /// The record whose fields `node` writes.
    fn record(self, node: &Node) -> Option<&'static RecordShape> {
        self.shapes().find_map(|shape| match shape {
            Shape::Record(record) => Some(record),
            Shape::Choice(choice) => match &choice.variant(&node.name()?.text)?.body {
                Body::Record(record) => Some(record),
                Body::Wraps(inner) => Self::of(inner()).record(&node.unnamed()),
                Body::Unit => None,
            },
            _ => None,
        })
    }

    /// `node` in one pair of brackets with each value under its field's name, if it is a record.
    pub(super) fn by_name(self, node: &Node) -> Option<Node> {
        if let Value::Record(..) = node.value {
            return Some(node.clone());
        }
        let record = self.record(node).filter(|_| !node.is_bare("None"))?;
        let mut values = match &node.value {
            Value::Tuple(_, items) => items,
            _ if record.is_sole_value(node) => std::slice::from_ref(node),
            _ => return None,
        };
        let named =
            |fields| Some(Node::new(&node.span, Value::Record(node.name().cloned(), fields)));
        if let [inner] = values
            && (record.is_bracketed_again(inner) || inner.is_named(record.name))
        {
            match &inner.value {
                Value::Record(_, fields) => return named(fields.clone()),
                Value::Tuple(_, items) => values = items,
                _ => {}
            }
        }
        if values.len() > record.fields.len() || record.rest.is_some() && !values.is_empty() {
            return None;
        }
        let field = |(index, value): (usize, &Node)| {
            let name =
                Name { text: record.fields[index].name.to_owned(), span: value.span.clone() };
            Field { name, value: value.clone() }
        };
        named(record.required_first().zip(values).map(field).collect())
    }

    /// Whether `node` names one of the place's own variants, which then is no word of patching.
    pub(super) fn has_variant(self, node: &Node) -> bool {
        let names =
            |shape| matches!(shape, Shape::Choice(c) if c.names().any(|n| node.is_named(n)));
        self.shapes().any(names)
    }

    /// Whether `node` lists fields to change, under no name or the record's optional one.
    /// The name of a variant starts a new value.
    pub(super) fn is_edited_by(self, node: &Node) -> bool {
        let names = |shape| matches!(shape, Shape::Record(record) if node.is_named(record.name));
        matches!(node.value, Value::Record(..))
            && (node.name().is_none() || self.shapes().any(names))
    }
}
