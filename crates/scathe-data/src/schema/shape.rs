//! The description of a type, as content sees it.

use crate::{Code, Decoder, Node, Value};

/// What may be written for a type. Inner shapes are functions, so that types can be recursive.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// A string.
    Text,
    /// The key of a record.
    #[non_exhaustive]
    Key {
        /// The registry that holds it.
        registry: &'static str,
        /// What messages call such a record.
        noun: &'static str,
    },
    /// A value or `None`.
    Optional(fn() -> Shape),
    /// `[a, b]`.
    List(fn() -> Shape),
    /// `{key: value}`.
    Map(fn() -> Shape, fn() -> Shape),
    /// `(a, b)`.
    Tuple(&'static [fn() -> Shape]),
    /// Any one of several shapes.
    Either(&'static [fn() -> Shape]),
    /// Named fields.
    Record(&'static RecordShape),
    /// One of several variants.
    Choice(&'static ChoiceShape),
    /// A value with a small notation of its own, such as a duration.
    Form {
        /// What messages call it, such as "a duration".
        name: &'static str,
        /// How it is written.
        written: &'static str,
    },
}

impl Shape {
    /// What a message says was expected.
    pub fn describe(&self) -> String {
        match self {
            Self::Bool => "`true` or `false`".to_owned(),
            Self::Integer => "a whole number".to_owned(),
            Self::Number => "a number".to_owned(),
            Self::Text => "text".to_owned(),
            Self::Key { noun, .. } => format!("the {noun}'s key"),
            Self::Optional(inner) => inner().describe(),
            Self::List(_) => "a list".to_owned(),
            Self::Map(..) => "a map".to_owned(),
            Self::Tuple(items) => format!("{} values in brackets", items.len()),
            Self::Either(shapes) => {
                shapes.iter().map(|shape| shape().describe()).collect::<Vec<_>>().join(" or ")
            }
            Self::Record(record) => format!("the record `{}`", record.name),
            Self::Choice(choice) => format!("a variant of `{}`", choice.name),
            Self::Form { name, .. } => (*name).to_owned(),
        }
    }

    /// The shapes that a value may have, with `Optional` and `Either` looked through.
    pub(crate) fn alternatives(self) -> Vec<Self> {
        match self {
            Self::Optional(inner) => inner().alternatives(),
            Self::Either(shapes) => {
                shapes.iter().flat_map(|shape| shape().alternatives()).collect()
            }
            shape => vec![shape],
        }
    }

    /// The field `field` of a value that is written with `name` before its brackets.
    pub(crate) fn field(self, name: Option<&str>, field: &str) -> Option<&'static FieldShape> {
        let of_record = |record: &'static RecordShape, name| {
            let own = record.position(field).map(|index| &record.fields[index]);
            own.or_else(|| record.rest?().field(name, field))
        };
        self.alternatives().into_iter().find_map(|shape| match shape {
            Self::Record(record) => of_record(record, name),
            Self::Choice(choice) => match &choice.variant(name?)?.body {
                Body::Record(record) => of_record(record, None),
                Body::Wraps(inner) => inner().field(None, field),
                Body::Unit => None,
            },
            _ => None,
        })
    }

    /// A sketch of how it is written, for the likely fix.
    pub(crate) fn example(&self) -> String {
        match self {
            Self::Bool => "`true` or `false`, without quotes".to_owned(),
            Self::Integer => "one like `3`, without quotes".to_owned(),
            Self::Number => "one like `2.5`, without quotes".to_owned(),
            Self::Text => "it in double quotes".to_owned(),
            Self::Key { .. } => "it in double quotes, as \"namespace:name\"".to_owned(),
            Self::Optional(inner) => inner().example(),
            Self::List(_) => "it in square brackets, as `[a, b]`".to_owned(),
            Self::Map(..) => "it in braces, as `{\"key\": value}`".to_owned(),
            Self::Tuple(items) => format!("`({})`", vec![".."; items.len()].join(", ")),
            Self::Either(shapes) => {
                shapes.first().map(|shape| shape().example()).unwrap_or_default()
            }
            Self::Record(record) => {
                let shown = record.required_first().take(record.required().max(2));
                let fields: Vec<_> =
                    shown.map(|n| format!("{}: ..", record.fields[n].name)).collect();
                format!("`({})`", fields.join(", "))
            }
            Self::Choice(choice) => {
                let names: Vec<_> =
                    choice.names().take(8).map(|name| format!("`{name}`")).collect();
                format!("one such as {}", names.join(", "))
            }
            Self::Form { written, .. } => (*written).to_owned(),
        }
    }
}

/// A struct, or a variant with named fields.
#[derive(Debug)]
#[non_exhaustive]
pub struct RecordShape {
    /// The name that may stand before its brackets.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Its fields.
    pub fields: &'static [FieldShape],
    /// The flattened type that takes the name and any other fields.
    pub rest: Option<fn() -> Shape>,
}

impl RecordShape {
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    pub(crate) fn required(&self) -> usize {
        self.fields.iter().filter(|field| field.required).count()
    }

    /// Whether `inner`, in `Name(inner)`, is this record in a second pair of brackets, and not the
    /// value of its first field.
    pub(crate) fn is_bracketed_again(&self, inner: &Node) -> bool {
        let first_takes_brackets = || {
            let first = self.required_first().next().filter(|_| self.required() <= 1);
            let shapes = first.into_iter().flat_map(|n| (self.fields[n].shape)().alternatives());
            { shapes }.any(|s| matches!(s, Shape::Record(_) | Shape::Tuple(_) | Shape::Form { .. }))
        };
        match &inner.value {
            Value::Record(None, written) => {
                self.required() != 1
                    || written.iter().any(|field| self.position(&field.name.text).is_some())
                    || !first_takes_brackets()
            }
            Value::Tuple(None, _) => !first_takes_brackets(),
            _ => false,
        }
    }

    /// Whether `node` is the value of its one required field, written with no brackets.
    pub(crate) fn is_sole_value(&self, node: &Node) -> bool {
        !matches!(node.value, Value::Record(..) | Value::Tuple(..)) && self.required() == 1
    }

    /// Field indices in the order that values without names fill them.
    pub fn required_first(&self) -> impl Iterator<Item = usize> {
        let with =
            |required| (0..self.fields.len()).filter(move |&n| self.fields[n].required == required);
        with(true).chain(with(false))
    }
}

/// One field of a record.
#[derive(Debug)]
#[non_exhaustive]
pub struct FieldShape {
    /// Its name.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Its type.
    pub shape: fn() -> Shape,
    /// Whether it must be written.
    pub required: bool,
    /// The RON that it reads as when left out.
    pub default: Option<&'static str>,
    /// The context that formulas inside it are checked against.
    pub context: Option<&'static str>,
    /// The range of a number written for it.
    pub bounds: Bounds,
}

/// The range of a number.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bounds {
    /// It is at least this.
    pub min: Option<f64>,
    /// It is more than this.
    pub above: Option<f64>,
    /// It is at most this.
    pub max: Option<f64>,
}

impl Bounds {
    /// Reports `node` if it is a number out of range for what content calls `name`.
    pub(crate) fn admit(&self, name: &str, node: &Node, cx: &mut Decoder<'_>) -> Option<()> {
        let Value::Number(value) = node.value else { return Some(()) };
        let Some(bound) = self.broken_by(value) else { return Some(()) };
        let message = format!("`{name}` cannot be {}", node.span.text());
        cx.fail(Code::OutOfRange, node, message, format!("it must be {bound}"))
    }

    /// The bound that `value` breaks, in words.
    fn broken_by(&self, value: f64) -> Option<String> {
        let min = self.min.filter(|&min| value < min).map(|min| format!("at least {min}"));
        let above = self.above.filter(|&low| value <= low).map(|low| format!("above {low}"));
        min.or(above).or(self.max.filter(|&max| value > max).map(|max| format!("at most {max}")))
    }
}

/// An enum.
#[derive(Debug)]
#[non_exhaustive]
pub struct ChoiceShape {
    /// Its name.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Its variants.
    pub variants: &'static [VariantShape],
}

impl ChoiceShape {
    pub(crate) fn variant(&self, name: &str) -> Option<&'static VariantShape> {
        self.variants.iter().find(|variant| variant.name == name)
    }

    /// The names of its variants.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.variants.iter().map(|variant| variant.name)
    }
}

/// One variant of a choice.
#[derive(Debug)]
#[non_exhaustive]
pub struct VariantShape {
    /// Its name.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// What follows the name.
    pub body: Body,
}

/// What follows a variant's name.
#[derive(Debug)]
#[non_exhaustive]
pub enum Body {
    /// Nothing.
    Unit,
    /// Named fields.
    Record(RecordShape),
    /// Another type. If that is a record, its own brackets may be left out.
    Wraps(fn() -> Shape),
}
