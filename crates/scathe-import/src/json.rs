//! JSON that knows where it was written, and which of its fields nobody has read.

use std::collections::BTreeMap;

use scathe_data::{Code, Diagnostic, Source, Span};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Read;

/// Whole numbers are exact in a formula up to this.
const LARGEST: f64 = 16_777_216.0;

/// A well-formed value.
#[derive(Clone)]
pub(crate) struct Json(Span);

impl Json {
    pub(crate) fn parse(source: &Source) -> Read<Self> {
        let source = &without_comments(source).unwrap_or_else(|| source.clone());
        let text = source.text();
        // Parsing it whole also bounds its depth, and so that of every walk over it.
        serde_json::from_str::<Value>(text).map_err(|error| malformed(source, &error))?;
        let start = text.len() - text.trim_start().len();
        Ok(Self(source.span(start..text.trim_end().len())))
    }

    pub(crate) fn span(&self) -> &Span {
        &self.0
    }

    fn inner(&self, part: &RawValue) -> Self {
        let source = self.0.source();
        let start = part.get().as_ptr().addr() - source.text().as_ptr().addr();
        Self(source.span(start..start + part.get().len()))
    }

    fn is_not(&self, expected: &str) -> Diagnostic {
        Diagnostic::error(Code::WrongType, &self.0, format!("expected {expected}"))
    }

    pub(crate) fn object(&self) -> Read<Object> {
        let mut parser = serde_json::Deserializer::from_str(self.0.text());
        let fields = parser.deserialize_map(InOrder).map_err(|_| self.is_not("an object"))?;
        let (mut unread, mut repeated) = (BTreeMap::new(), Vec::new());
        for (name, value) in fields {
            repeated.extend(unread.insert(name.clone(), self.inner(value)).map(|old| (name, old)));
        }
        Ok(Object { span: self.0.clone(), unread, repeated })
    }

    pub(crate) fn list(&self) -> Read<Vec<Self>> {
        let items: Vec<&RawValue> =
            serde_json::from_str(self.0.text()).map_err(|_| self.is_not("a list"))?;
        Ok(items.into_iter().map(|item| self.inner(item)).collect())
    }

    /// Its items if it is a list, or else itself.
    pub(crate) fn one_or_more(&self) -> Vec<Self> {
        self.list().unwrap_or_else(|_| vec![self.clone()])
    }

    pub(crate) fn text(&self) -> Read<String> {
        serde_json::from_str(self.0.text()).map_err(|_| self.is_not("text"))
    }

    pub(crate) fn flag(&self) -> Read<bool> {
        serde_json::from_str(self.0.text()).map_err(|_| self.is_not("`true` or `false`"))
    }

    pub(crate) fn number(&self) -> Read<f32> {
        let number: f64 =
            serde_json::from_str(self.0.text()).map_err(|_| self.is_not("a number"))?;
        if number.abs() > LARGEST {
            let message = format!("numbers can be at most {LARGEST} in size");
            return Err(Diagnostic::error(Code::OutOfRange, &self.0, message));
        }
        Ok(number as f32)
    }

    /// It on one line, with its fields in order of name.
    pub(crate) fn compact(&self) -> String {
        self.0.text().parse::<Value>().unwrap_or_default().to_string()
    }
}

/// `source` with spaces for its comments and trailing commas, so that all else keeps its place.
fn without_comments(source: &Source) -> Option<Source> {
    let mut bytes = source.text().as_bytes().to_vec();
    json_strip_comments::strip_slice(&mut bytes).ok()?;
    source.text().match_indices('\n').for_each(|(at, _)| bytes[at] = b'\n');
    Some(Source::new(source.name(), &String::from_utf8(bytes).ok()?))
}

/// The usual causes of a syntax error at `span`, which the parser only sees the effects of.
fn likely_fix(span: &Span) -> &'static str {
    let (before, after) = span.source().text().split_at(span.bytes().start);
    let is_digit = |c: char| c.is_ascii_digit();
    let line = after.lines().next().unwrap_or_default();
    if before.trim().is_empty() && after.trim().is_empty() {
        "this file is empty; delete it, or write `{}`"
    } else if line.contains(['“', '”', '„', '‘', '’']) {
        "write straight double quotes, not curly ones"
    } else if after.starts_with(is_digit)
        && before.strip_suffix(',').is_some_and(|it| it.ends_with(is_digit))
    {
        "if this is a decimal comma, write a point, as in 1.5"
    } else {
        "check the brackets, commas and double quotes up to here"
    }
}

fn malformed(source: &Source, error: &serde_json::Error) -> Diagnostic {
    let lines_before = source.text().split_inclusive('\n').take(error.line().saturating_sub(1));
    let at = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let message = error.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    let span = source.span(at..at + 1);
    if message == "recursion limit exceeded" {
        return Diagnostic::error(Code::Limit, &span, "brackets nest more than 127 deep")
            .help("close some of them, or move a part into a table of its own");
    }
    Diagnostic::error(Code::Syntax, &span, format!("bad JSON: {message}")).help(likely_fix(&span))
}

/// An object, which gives up each field as it is read.
pub(crate) struct Object {
    span: Span,
    unread: BTreeMap<String, Json>,
    /// The values that a later one of the same name has replaced.
    pub repeated: Vec<(String, Json)>,
}

impl Object {
    pub(crate) fn span(&self) -> &Span {
        &self.span
    }

    pub(crate) fn take(&mut self, name: &str) -> Option<Json> {
        self.unread.remove(name)
    }

    pub(crate) fn require(&mut self, name: &str) -> Read<Json> {
        self.take(name).ok_or_else(|| {
            let fault =
                Diagnostic::error(Code::MissingField, &self.span, format!("this needs `{name}`"));
            match self.names().find(|written| written.eq_ignore_ascii_case(name)) {
                Some(written) => fault.help(format!("write `{written}` in lower case")),
                None => fault,
            }
        })
    }

    /// Reads a field with `read`, if it is there.
    pub(crate) fn maybe<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&Json) -> Read<T>,
    ) -> Read<Option<T>> {
        self.take(name).as_ref().map(read).transpose()
    }

    /// The items of a list that may be left out.
    pub(crate) fn items(&mut self, name: &str) -> Read<Vec<Json>> {
        Ok(self.maybe(name, Json::list)?.unwrap_or_default())
    }

    /// A flag that is off unless it is given.
    pub(crate) fn is(&mut self, name: &str) -> Read<bool> {
        Ok(self.maybe(name, Json::flag)? == Some(true))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.unread.keys().map(String::as_str)
    }

    /// Takes every field that is left.
    pub(crate) fn rest(&mut self) -> BTreeMap<String, Json> {
        std::mem::take(&mut self.unread)
    }

    /// Takes every field that is left, as one line of JSON.
    pub(crate) fn rest_compact(&mut self) -> String {
        let field =
            |(name, value): (_, Json)| format!("{}:{}", Value::String(name), value.compact());
        format!("{{{}}}", self.rest().into_iter().map(field).collect::<Vec<_>>().join(","))
    }
}

/// Reads an object's fields as they are written, where a map would lose one that is written twice.
struct InOrder;

impl<'de> Visitor<'de> for InOrder {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| fields.next_entry().transpose()).collect()
    }
}
