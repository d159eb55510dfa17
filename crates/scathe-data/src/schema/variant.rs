//! Matches a written name against the variants of a choice.

use crate::{
    Body, ChoiceShape, Code, Decoder, Diagnostic, Node, RecordShape, Schema, Shape, Value,
    VariantShape, closest, hint,
};

/// The variant that a node names. Derived decoders read its body.
pub struct Variant<'n> {
    shape: &'static VariantShape,
    index: usize,
    node: &'n Node,
}

impl<'n> Variant<'n> {
    /// Finds the variant that `node` names, or reports that there is none.
    pub fn open(
        choice: &'static ChoiceShape,
        node: &'n Node,
        cx: &mut Decoder<'_>,
    ) -> Option<Self> {
        let Some(name) = node.name() else {
            return match node.as_str().and_then(|text| closest(text, choice.names())) {
                Some(meant) => {
                    let message = format!("expected a variant of `{}`, found text", choice.name);
                    cx.fail(
                        Code::WrongType,
                        node,
                        message,
                        format!("write `{meant}` without quotes"),
                    )
                }
                None => cx.wrong_type(node, &Shape::Choice(choice)),
            };
        };
        let Some(index) = choice.names().position(|known| known == name.text) else {
            let message = format!("`{}` has no variant `{}`", choice.name, name.text);
            let fault = Diagnostic::error(Code::UnknownVariant, &name.span, message);
            cx.report(fault.help(hint(&name.text, choice.names())));
            return None;
        };
        Some(Self { shape: &choice.variants[index], index, node })
    }

    /// Which variant it is.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Checks that nothing follows the name.
    pub fn unit(&self, cx: &mut Decoder<'_>) -> Option<()> {
        let name = self.shape.name;
        match &self.node.value {
            Value::Record(_, fields) => {
                for field in fields {
                    let message = format!("`{name}` has no field `{}`", field.name.text);
                    let fault = Diagnostic::error(Code::UnknownField, &field.name.span, message);
                    cx.report(fault.help(hint(&field.name.text, cx.outer_fields.iter().copied())));
                }
                Some(())
            }
            _ if self.node.is_bare(name) => Some(()),
            _ => {
                let message = format!("`{name}` takes no values");
                cx.fail(Code::WrongType, self.node.item(0), message, format!("write just `{name}`"))
            }
        }
    }

    /// The fields of a variant that has them, and the node to read them from.
    pub fn record(&self) -> Option<(&'static RecordShape, &'n Node)> {
        match &self.shape.body {
            Body::Record(shape) => Some((shape, self.node)),
            _ => None,
        }
    }

    /// Decodes the value that the variant wraps, whose own brackets may be left out.
    pub fn wrapped<T: Schema>(&self, cx: &mut Decoder<'_>) -> Option<T> {
        let name = self.shape.name;
        match (&self.node.value, T::shape()) {
            // `Name(x)` is a record's first field when `x` is neither that record nor a plain value.
            (Value::Tuple(_, items), Shape::Record(record))
                if record.rest.is_none()
                    && matches!(&items[..], [x] if x.name().is_some_and(|n| n.text != record.name)) =>
            {
                T::decode(&self.node.unnamed(), cx)
            }
            (Value::Tuple(_, items), _) if items.len() == 1 => T::decode(&items[0], cx),
            (Value::Tuple(_, items), shape)
                if items.is_empty() && !matches!(shape, Shape::Record(_)) =>
            {
                let message = format!("`{name}` needs {}", shape.describe());
                cx.fail(Code::MissingField, self.node, message, format!("write `{name}(..)`"))
            }
            _ => T::decode(&self.node.unnamed(), cx),
        }
    }
}
