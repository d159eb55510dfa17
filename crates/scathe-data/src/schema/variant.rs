//! Matches a written name against the variants of a choice.

use super::outer::Outer;
use crate::{
    Body, Bounds, ChoiceShape, Code, Decoder, Diagnostic, Node, RecordShape, Schema, Shape, Value,
    VariantShape, closest, hint,
};

/// The variant that a node names. Derived decoders read its body.
pub struct Variant {
    shape: &'static VariantShape,
    index: usize,
}

impl Variant {
    /// Finds the variant that `node` names, or reports that there is none.
    pub fn open(choice: &'static ChoiceShape, node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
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
        let shape = &choice.variants[index];
        cx.outer.variant = cx.outer.outermost().map(|_| shape.name);
        Some(Self { shape, index })
    }

    /// Which variant it is.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Checks that nothing follows the name.
    pub fn unit(&self, node: &Node, cx: &mut Decoder<'_>) -> Option<()> {
        let name = self.shape.name;
        match &node.value {
            Value::Record(_, fields) => {
                for field in fields {
                    let message =
                        cx.outer.message(name, &format!("has no field `{}`", field.name.text));
                    let help = match cx.outer.outermost() {
                        None => format!("write just `{name}`"),
                        Some(_) => hint(&field.name.text, cx.outer.field_names()),
                    };
                    let fault = Diagnostic::error(Code::UnknownField, &field.name.span, message);
                    cx.report(fault.help(help));
                }
                Some(())
            }
            _ if node.is_bare(name) => Some(()),
            _ => {
                let message = format!("`{name}` takes no values");
                cx.fail(Code::WrongType, node.item(0), message, format!("write just `{name}`"))
            }
        }
    }

    /// The fields of a variant that has them.
    pub fn record(&self) -> Option<&'static RecordShape> {
        match &self.shape.body {
            Body::Record(shape) => Some(shape),
            _ => None,
        }
    }

    /// Decodes the value that the variant wraps, whose own brackets may be left out.
    pub fn wrapped<T: Schema>(
        &self,
        node: &Node,
        bounds: Bounds,
        cx: &mut Decoder<'_>,
    ) -> Option<T> {
        let (name, shape) = (self.shape.name, T::shape());
        let Value::Tuple(_, items) = &node.value else { return T::decode(&node.unnamed(), cx) };
        match (&items[..], shape) {
            ([inner], Shape::Record(record)) if !is_whole(record, inner) => {
                T::decode(&node.unnamed(), cx)
            }
            ([inner], _) => {
                bounds.admit(name, inner, cx)?;
                if inner.name().is_some() {
                    cx.outer = Outer::default();
                }
                T::decode(inner, cx)
            }
            ([], Shape::Record(_)) | ([_, _, ..], _) => T::decode(&node.unnamed(), cx),
            ([], _) => {
                let message = format!("`{name}` needs {}", shape.describe());
                cx.fail(Code::MissingField, node, message, format!("write `{name}(..)`"))
            }
        }
    }
}

/// Whether `inner`, in `Variant(inner)`, stands for the whole `record` and not its first field.
fn is_whole(record: &RecordShape, inner: &Node) -> bool {
    record.rest.is_some()
        || inner.is_named(record.name)
        || record.is_bracketed_again(inner)
        || record.is_sole_value(inner)
}
