//! Matches what is written for a record against the fields it has.

use crate::{
    Code, Decoder, Diagnostic, Field, FieldShape, Node, RecordShape, Schema, Shape, Source, Value,
    closest, hint,
};

/// A record's fields, matched by name or position. Derived decoders read them one by one.
pub struct Fields<'n> {
    shape: &'static RecordShape,
    node: &'n Node,
    given: Vec<Option<&'n Node>>,
    /// Fields that a misspelt name probably meant, which are not also reported missing.
    misspelt: Vec<&'static str>,
    others: Vec<&'n Field>,
}

impl<'n> Fields<'n> {
    /// Matches `node` against `shape`, reporting unknown and doubled fields.
    pub fn open(shape: &'static RecordShape, node: &'n Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let given = vec![None; shape.fields.len()];
        let mut fields = Self { shape, node, given, misspelt: Vec::new(), others: Vec::new() };
        let outer = std::mem::take(&mut cx.outer_fields);
        let own_name = node.name().is_none_or(|name| name.text == shape.name);
        match &node.value {
            Value::Record(_, written) if own_name || shape.rest.is_some() => {
                written.iter().for_each(|field| fields.take_named(field, &outer, cx));
            }
            _ if shape.rest.is_some() => {}
            Value::Tuple(_, items) if own_name => match &items[..] {
                [inner] if fields.is_own_record(inner) => return Self::open(shape, inner, cx),
                _ if items.len() <= shape.fields.len() => fields.take_in_order(items),
                _ => {
                    let message =
                        format!("`{}` takes {} values at most", shape.name, shape.fields.len());
                    let help = format!("write {}", Shape::Record(shape).example());
                    return cx.fail(Code::WrongType, node.item(shape.fields.len()), message, help);
                }
            },
            Value::Text(_) | Value::Number(_) | Value::List(_) if shape.required() == 1 => {
                fields.take_in_order(std::slice::from_ref(node));
            }
            _ => return cx.wrong_type(node, &Shape::Record(shape)),
        }
        Some(fields)
    }

    /// Whether `inner`, in `Name(inner)`, is the record again and not its first field.
    fn is_own_record(&self, inner: &Node) -> bool {
        let Value::Record(None, written) = &inner.value else { return false };
        self.shape.required() != 1
            || written.iter().any(|field| self.shape.position(&field.name.text).is_some())
    }

    fn take_in_order(&mut self, items: &'n [Node]) {
        for (index, item) in self.shape.required_first().zip(items) {
            self.given[index] = Some(item);
        }
    }

    fn take_named(&mut self, field: &'n Field, outer: &[&'static str], cx: &mut Decoder<'_>) {
        let name = &field.name;
        let fault = match self.shape.position(&name.text) {
            Some(index) if self.given[index].is_none() => {
                self.given[index] = Some(&field.value);
                return;
            }
            Some(_) => {
                let message = format!("the field `{}` is given twice", name.text);
                Diagnostic::error(Code::Duplicate, &name.span, message).help("remove one of them")
            }
            None if self.shape.rest.is_some() => return self.others.push(field),
            None => {
                let known =
                    || self.shape.fields.iter().map(|f| f.name).chain(outer.iter().copied());
                self.misspelt.extend(closest(&name.text, known()));
                let message = format!("`{}` has no field `{}`", self.shape.name, name.text);
                Diagnostic::error(Code::UnknownField, &name.span, message)
                    .help(hint(&name.text, known()))
            }
        };
        cx.report(fault);
    }

    /// Decodes the field at `index`, or what it reads as when left out.
    pub fn read<T: Schema>(&self, index: usize, cx: &mut Decoder<'_>) -> Option<T> {
        let field = &self.shape.fields[index];
        match (self.given[index], field.default) {
            (Some(node), _) => read_field(field, node, cx),
            (None, Some(text)) => {
                let source =
                    Source::new(format!("default of {}.{}", self.shape.name, field.name), text);
                let node = crate::parse(&source).map_err(|fault| cx.report(fault)).ok()??;
                let mark = cx.mark();
                let value = read_field(field, &node, cx);
                cx.note_since(mark, &self.node.span, "left out here");
                value
            }
            (None, None) if !field.required => T::absent(),
            (None, None) if self.misspelt.contains(&field.name) => None,
            (None, None) => {
                let message = format!("`{}` needs the field `{}`", self.shape.name, field.name);
                let help = format!("add `{}:` with {}", field.name, (field.shape)().describe());
                cx.fail(Code::MissingField, self.node, message, help)
            }
        }
    }

    /// Decodes the field at `index`, which is `T::default()` when left out.
    pub fn read_or_default<T: Schema + Default>(
        &self,
        index: usize,
        cx: &mut Decoder<'_>,
    ) -> Option<T> {
        if self.given[index].is_some() { self.read(index, cx) } else { Some(T::default()) }
    }

    /// Decodes the flattened value from the name and the fields that were not taken.
    pub fn rest<T: Schema>(&self, cx: &mut Decoder<'_>) -> Option<T> {
        let Value::Record(name, _) = &self.node.value else { return T::decode(self.node, cx) };
        let name = name.clone().filter(|name| name.text != self.shape.name);
        let others = self.others.iter().copied().cloned().collect();
        cx.outer_fields = self.shape.fields.iter().map(|field| field.name).collect();
        let value = T::decode(&Node::new(&self.node.span, Value::Record(name, others)), cx);
        cx.outer_fields.clear();
        value
    }
}

fn read_field<T: Schema>(field: &FieldShape, node: &Node, cx: &mut Decoder<'_>) -> Option<T> {
    if let Value::Number(value) = node.value
        && let Some(bound) = field.bounds.broken_by(value)
    {
        let message = format!("`{}` cannot be {value}", field.name);
        return cx.fail(Code::OutOfRange, node, message, format!("it must be {bound}"));
    }
    let context = field.context.unwrap_or(cx.context());
    cx.descend(field.name, |cx| cx.in_context(context, |cx| T::decode(node, cx)))
}
