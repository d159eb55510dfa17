//! The one module that knows the RON parser. Its tree is lowered at once to [`Node`]s.

use std::ops::Range;

use ron2::ast::{Expr, Ident, StringKind, StructBody, StructField, TupleElement};
use ron2::error::ErrorKind;

use super::number::finite_number;
use super::outline::{MAX_DEPTH, Outline, outline, without_signed_points};
use super::slips::{explain, past_the_end};
use super::{Field, Name, Node, Source, Span, Text, Value};
use crate::keys::key_fault;
use crate::{Code, Diagnostic};

/// Parses a file that holds one value. A file of only space and comments holds none.
///
/// # Errors
/// The first syntax error.
pub fn parse(source: &Source) -> Result<Option<Node>, Diagnostic> {
    parse_whole(source, &outline(source.text()))
}

/// What could be read of a file that holds one record or a list of them.
#[derive(Default)]
pub(crate) struct Records {
    pub nodes: Vec<Node>,
    /// The keys that the unreadable parts seem to declare.
    pub broken_keys: Vec<String>,
    pub faults: Vec<Diagnostic>,
}

pub(crate) fn parse_records(source: &Source) -> Records {
    let outline = outline(source.text());
    let fault = match parse_whole(source, &outline) {
        Ok(Some(Node { value: Value::List(nodes), .. })) => {
            return Records { nodes, ..Records::default() };
        }
        Ok(node) => return Records { nodes: node.into_iter().collect(), ..Records::default() },
        Err(fault) => fault,
    };

    let mut records = Records::default();
    for item in outline.items {
        match (Lowering { source, bytes: item.clone(), unclosed: None }).parse() {
            Ok(node) => records.nodes.extend(node),
            Err(fault) => {
                records.faults.push(fault);
                records.broken_keys.extend(apparent_keys(&source.text()[item]));
            }
        }
    }
    if records.faults.is_empty() {
        let broken_keys = apparent_keys(source.text()).collect();
        return Records { nodes: Vec::new(), broken_keys, faults: vec![fault] };
    }
    records
}

/// The word after each `id`, however it is quoted.
pub(crate) fn apparent_keys(text: &str) -> impl Iterator<Item = String> {
    let in_key = |c: char| c.is_ascii_alphanumeric() || "_-./:".contains(c);
    text.match_indices("id").filter_map(move |(at, _)| {
        let (before, after) = (&text[..at], &text[at + 2..]);
        if before.ends_with(in_key) || after.starts_with(|c| in_key(c) && c != ':') {
            return None;
        }
        let value = after.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
        let key = value.split(|c| !in_key(c)).next()?;
        key_fault(key, false).is_none().then(|| key.to_owned())
    })
}

fn parse_whole(source: &Source, outline: &Outline) -> Result<Option<Node>, Diagnostic> {
    if let Some(at) = outline.too_deep {
        let message = format!("brackets nest more than {MAX_DEPTH} deep");
        return Err(Diagnostic::error(Code::Limit, &source.span(at..at + 1), message)
            .help("close some of them, or move a part into a record of its own"));
    }
    Lowering { source, bytes: 0..source.text().len(), unclosed: outline.unclosed }.parse()
}

/// One stretch of a file, being parsed and lowered.
struct Lowering<'a> {
    source: &'a Source,
    bytes: Range<usize>,
    unclosed: Option<usize>,
}

impl Lowering<'_> {
    fn parse(&self) -> Result<Option<Node>, Diagnostic> {
        let text = without_signed_points(&self.source.text()[self.bytes.clone()]);
        let document =
            ron2::ast::parse_document(&text).map_err(|error| self.syntax_error(&error))?;
        document.value.as_ref().map(|expr| self.node(expr)).transpose()
    }

    fn span(&self, span: &ron2::error::Span) -> Span {
        self.source.span(self.bytes.start + span.start_offset..self.bytes.start + span.end_offset)
    }

    fn node(&self, expr: &Expr<'_>) -> Result<Node, Diagnostic> {
        let span = self.span(expr.span());
        let value = match expr {
            Expr::Unit(_) => Value::Tuple(None, Vec::new()),
            Expr::Bool(bool) => Value::Bool(bool.value),
            Expr::Number(_) => Value::Number(number_value(&span)?),
            Expr::String(string) => {
                let (open, close) = match string.kind {
                    StringKind::Regular => (1, 1),
                    StringKind::Raw { hash_count } => {
                        (2 + usize::from(hash_count), 1 + usize::from(hash_count))
                    }
                };
                let inside = span.bytes().start + open..span.bytes().end.saturating_sub(close);
                Value::Text(Text::new(&string.value, self.source.span(inside)))
            }
            Expr::Option(option) => match &option.value {
                Some(some) => return self.node(&some.expr),
                None => {
                    Value::Tuple(Some(Name { text: "None".into(), span: span.clone() }), vec![])
                }
            },
            Expr::Seq(list) => Value::List(
                list.items.iter().map(|item| self.node(&item.expr)).collect::<Result<_, _>>()?,
            ),
            Expr::Map(map) => {
                let entries = map.entries.iter();
                let pairs = entries.map(|e| Ok((self.node(&e.key)?, self.node(&e.value)?)));
                Value::Map(pairs.collect::<Result<_, Diagnostic>>()?)
            }
            Expr::Tuple(tuple) => Value::Tuple(None, self.items(&tuple.elements)?),
            Expr::AnonStruct(record) => Value::Record(None, self.fields(&record.fields)?),
            Expr::Struct(named) => {
                let name = Some(self.name(&named.name));
                match &named.body {
                    None => Value::Tuple(name, Vec::new()),
                    Some(StructBody::Tuple(body)) => {
                        Value::Tuple(name, self.items(&body.elements)?)
                    }
                    Some(StructBody::Fields(body)) => {
                        Value::Record(name, self.fields(&body.fields)?)
                    }
                }
            }
            Expr::Char(_) | Expr::Byte(_) | Expr::Bytes(_) => {
                return Err(Diagnostic::error(
                    Code::Syntax,
                    &span,
                    "this kind of quote is not used",
                )
                .help("text goes in double quotes"));
            }
            Expr::Error(error) => return Err(self.syntax_error(&error.error)),
        };
        Ok(Node { span, value })
    }

    fn name(&self, ident: &Ident<'_>) -> Name {
        Name { text: ident.name.to_string(), span: self.span(&ident.span) }
    }

    fn items(&self, elements: &[TupleElement<'_>]) -> Result<Vec<Node>, Diagnostic> {
        elements.iter().map(|element| self.node(&element.expr)).collect()
    }

    fn fields(&self, fields: &[StructField<'_>]) -> Result<Vec<Field>, Diagnostic> {
        let field =
            |f: &StructField| Ok(Field { name: self.name(&f.name), value: self.node(&f.value)? });
        fields.iter().map(field).collect()
    }

    fn syntax_error(&self, error: &ron2::Error) -> Diagnostic {
        let span = self.span(error.span());
        // After an item of a list, which never starts a file, it is a comma that is missing.
        if self.bytes.start == 0
            && matches!(error.kind(), ErrorKind::TrailingCharacters)
            && let Some(fault) = past_the_end(&span)
        {
            return fault;
        }
        let mut complaint = error.kind().to_string();
        if let Some(first) = complaint.get_mut(..1) {
            first.make_ascii_lowercase();
        }
        explain(&span, &complaint, self.unclosed)
    }
}

fn number_value(span: &Span) -> Result<f64, Diagnostic> {
    let raw = span.text();
    finite_number(raw).ok_or_else(|| {
        Diagnostic::error(Code::OutOfRange, span, format!("`{raw}` is not a finite number"))
            .help("write a large number, or leave the field out")
    })
}
