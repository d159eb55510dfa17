//! Matches what is written for a record against the fields it has.

use super::outer::Outer;
use crate::{
    Code, Decoder, Diagnostic, Field, FieldShape, Node, RecordShape, Schema, Shape, Source, Value,
    closest, hint,
};

/// How deep records may lie inside each other. Brackets do not bound this, since a record may be
/// written as the bare value of a field whose type is that record again.
const MAX_DEPTH: usize = 128;

/// A record's fields, matched by name or position. Derived decoders read them one by one.
pub struct Fields<'n> {
    shape: &'static RecordShape,
    node: &'n Node,
    given: Vec<Option<&'n Node>>,
    /// Fields that a misspelt name probably meant. They are neither reported missing nor given a
    /// default, which the record's checks might then object to.
    misspelt: Vec<&'static str>,
    /// The fields left for the flattened value, if fields are written by name.
    others: Option<Vec<&'n Field>>,
    outer: Outer,
}

impl<'n> Fields<'n> {
    /// Matches `node` against `shape`, reporting unknown and doubled fields.
    pub fn open(shape: &'static RecordShape, node: &'n Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let (given, outer) = (vec![None; shape.fields.len()], std::mem::take(&mut cx.outer));
        let mut fields = Self { shape, node, given, misspelt: Vec::new(), others: None, outer };
        let own_name = node.name().is_none_or(|name| name.text == shape.name);
        match &fields.inside_brackets(own_name).value {
            Value::Record(_, written) if own_name || shape.rest.is_some() => {
                fields.others = Some(Vec::new());
                written.iter().for_each(|field| fields.take_named(field, cx));
            }
            _ if shape.rest.is_some() => {}
            Value::Tuple(_, items) if own_name => {
                if let Some(extra) = items.get(shape.fields.len()) {
                    let message = format!("`{}` is given too many values", shape.name);
                    let help = decimal_comma(items)
                        .unwrap_or_else(|| format!("write {}", Shape::Record(shape).example()));
                    return cx.fail(Code::WrongType, extra, message, help);
                }
                fields.take_in_order(items);
            }
            _ if shape.is_sole_value(node) => fields.take_in_order(std::slice::from_ref(node)),
            _ => {
                let outer = fields.outer.outermost().filter(|_| fields.outer.variant.is_none());
                return cx.wrong_type(node, &Shape::Record(outer.unwrap_or(shape)));
            }
        }
        Some(fields)
    }

    /// The node that holds the fields, which is the inner one if there are two pairs of brackets.
    fn inside_brackets(&self, own_name: bool) -> &'n Node {
        let Value::Tuple(_, items) = &self.node.value else { return self.node };
        let holds_fields = |inner: &Node| match self.shape.rest {
            Some(_) => {
                inner.name().is_none()
                    && self.shape.fields.iter().any(|field| inner.field(field.name).is_some())
            }
            None => own_name && self.shape.is_bracketed_again(inner),
        };
        match &items[..] {
            [inner] if holds_fields(inner) => inner,
            _ => self.node,
        }
    }

    fn known(&self) -> impl Iterator<Item = &'static str> {
        self.shape.fields.iter().map(|field| field.name).chain(self.outer.field_names())
    }

    fn take_in_order(&mut self, items: &'n [Node]) {
        for (index, item) in self.shape.required_first().zip(items) {
            self.given[index] = Some(item);
        }
    }

    fn take_named(&mut self, field: &'n Field, cx: &mut Decoder<'_>) {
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
            None if self.shape.rest.is_some() => {
                return self.others.get_or_insert_default().push(field);
            }
            None => {
                self.misspelt.extend(closest(&name.text, self.known()));
                let message =
                    self.outer.message(self.shape.name, &format!("has no field `{}`", name.text));
                Diagnostic::error(Code::UnknownField, &name.span, message)
                    .help(hint(&name.text, self.known()))
            }
        };
        cx.report(fault);
    }

    /// Decodes the field at `index`, or what it reads as when left out.
    pub fn read<T: Schema>(&self, index: usize, cx: &mut Decoder<'_>) -> Option<T> {
        let field = &self.shape.fields[index];
        match (self.given[index], field.default) {
            (Some(node), _) => read_field(field, node, cx),
            (None, _) if self.misspelt.contains(&field.name) => None,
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
            (None, None) => {
                let message = self
                    .outer
                    .message(self.shape.name, &format!("needs the field `{}`", field.name));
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
        let meant = self.misspelt.contains(&self.shape.fields[index].name);
        if meant || self.given[index].is_some() { self.read(index, cx) } else { Some(T::default()) }
    }

    /// Decodes the flattened value from the name and the fields that were not taken.
    pub fn rest<T: Schema>(&mut self, cx: &mut Decoder<'_>) -> Option<T> {
        let name = self.node.name().filter(|name| name.text != self.shape.name).cloned();
        let value = match (&self.others, &self.node.value) {
            (Some(others), _) => Value::Record(name, others.iter().copied().cloned().collect()),
            (None, Value::Tuple(_, items)) => Value::Tuple(name, items.clone()),
            (None, value) => value.clone(),
        };
        let mark = cx.mark();
        cx.outer = self.outer.and(self.shape);
        let rest = T::decode(&Node::new(&self.node.span, value), cx);
        cx.outer = Outer::default();
        if cx.has_errors_since(mark) {
            let others = self.others.iter().flatten();
            self.misspelt = others.filter_map(|f| closest(&f.name.text, self.known())).collect();
        }
        rest
    }
}

/// The likely fix for too many values, if two numbers among them are joined as in `1,5`.
pub(super) fn decimal_comma(items: &[Node]) -> Option<String> {
    items.windows(2).find_map(|pair| {
        let (whole, part) = (pair[0].span.text(), pair[1].span.text());
        let digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        let joined = pair[0].span.bytes().end + 1 == pair[1].span.bytes().start;
        (joined && digits(whole.trim_start_matches('-')) && digits(part))
            .then(|| format!("if {whole},{part} has a decimal comma, write {whole}.{part}"))
    })
}

fn read_field<T: Schema>(field: &FieldShape, node: &Node, cx: &mut Decoder<'_>) -> Option<T> {
    field.bounds.admit(field.name, node, cx)?;
    if cx.depth >= MAX_DEPTH {
        let message = format!("records nest more than {MAX_DEPTH} deep");
        return cx.fail(Code::Limit, node, message, "write each record out in its brackets");
    }
    let context = field.context.unwrap_or(cx.context());
    cx.depth += 1;
    let value = cx.descend(field.name, |cx| cx.in_context(context, |cx| T::decode(node, cx)));
    cx.depth -= 1;
    value
}
