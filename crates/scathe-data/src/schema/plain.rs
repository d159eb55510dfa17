//! Schemas of numbers, text and containers.

use std::collections::BTreeSet;

use crate::syntax::whole_number;
use crate::{Code, Decoder, Node, Schema, Shape, Value};

impl Schema for bool {
    const OPTIONAL: bool = true;

    fn shape() -> Shape {
        Shape::Bool
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match node.value {
            Value::Bool(value) => Some(value),
            _ => cx.wrong_type(node, &Shape::Bool),
        }
    }

    fn absent() -> Option<Self> {
        Some(false)
    }
}

impl Schema for f64 {
    fn shape() -> Shape {
        Shape::Number
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match node.value {
            Value::Number(value) => Some(value),
            _ => cx.wrong_type(node, &Shape::Number),
        }
    }
}

impl Schema for f32 {
    fn shape() -> Shape {
        Shape::Number
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let written = f64::decode(node, cx)?;
        let (message, help) = match written as f32 {
            // It would pass a bound of "above 0", and then be 0.
            0.0 if written != 0.0 => ("this number is too small", "the limit is about 1e-45"),
            value if value.is_finite() => return Some(value),
            _ => ("this number is too large", "the limit is about 3e38"),
        };
        cx.fail(Code::OutOfRange, node, message, help)
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Schema for $type {
            fn shape() -> Shape {
                Shape::Integer
            }

            fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
                let value = match node.value {
                    // The digits as written are exact where a float is not.
                    Value::Number(value) if value.fract() == 0.0 => {
                        whole_number(node.span.text()).unwrap_or(value as i128)
                    }
                    _ => return cx.wrong_type(node, &Shape::Integer),
                };
                Self::try_from(value).ok().or_else(|| {
                    let help = format!("it must be from {} to {}", Self::MIN, Self::MAX);
                    cx.fail(Code::OutOfRange, node, format!("{} is out of range", node.span.text()), help)
                })
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, i8, i16, i32, i64);

impl Schema for String {
    fn shape() -> Shape {
        Shape::Text
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        node.as_str().map(str::to_owned).or_else(|| cx.wrong_type(node, &Shape::Text))
    }
}

/// A node as it is written, to be decoded later.
impl Schema for Node {
    fn shape() -> Shape {
        Shape::Form { name: "a value", written: "any value" }
    }

    fn decode(node: &Node, _: &mut Decoder<'_>) -> Option<Self> {
        Some(node.clone())
    }
}

impl<T: Schema> Schema for Option<T> {
    const OPTIONAL: bool = true;

    fn shape() -> Shape {
        Shape::Optional(T::shape)
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        if node.is_bare("None") { Some(None) } else { T::decode(node, cx).map(Some) }
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Schema> Schema for Box<T> {
    const OPTIONAL: bool = T::OPTIONAL;

    fn shape() -> Shape {
        T::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        T::decode(node, cx).map(Box::new)
    }

    fn absent() -> Option<Self> {
        T::absent().map(Box::new)
    }
}

impl<T: Schema> Schema for Vec<T> {
    const OPTIONAL: bool = true;

    fn shape() -> Shape {
        Shape::List(T::shape)
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let Value::List(items) = &node.value else { return cx.wrong_type(node, &Self::shape()) };
        let read = |(index, item)| cx.descend(index, |cx| T::decode(item, cx));
        let all: Vec<_> = items.iter().enumerate().map(read).collect();
        all.into_iter().collect()
    }

    fn absent() -> Option<Self> {
        Some(Vec::new())
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),*)),*) => {$(
        impl<$($type: Schema),*> Schema for ($($type,)*) {
            fn shape() -> Shape {
                Shape::Tuple(&[$($type::shape),*])
            }

            fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
                match &node.value {
                    Value::Tuple(None, items) if items.len() == [$($index),*].len() => {
                        let all = ($(cx.descend($index, |cx| $type::decode(&items[$index], cx)),)*);
                        Some(($(all.$index?,)*))
                    }
                    _ => cx.wrong_type(node, &Self::shape()),
                }
            }
        }
    )*};
}

tuples!((A 0, B 1), (A 0, B 1, C 2));

/// `{key: value}`, in the order written, with no key twice.
#[derive(Clone, Debug)]
pub struct Map<K, V>(pub Vec<(K, V)>);

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K, V> std::ops::Deref for Map<K, V> {
    type Target = [(K, V)];

    fn deref(&self) -> &[(K, V)] {
        &self.0
    }
}

impl<K: PartialEq, V> Map<K, V> {
    /// The value for `key`.
    pub fn get(&self, key: &K) -> Option<&V> {
        self.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }
}

impl<K: Schema + Ord + Clone, V: Schema> Schema for Map<K, V> {
    const OPTIONAL: bool = true;

    fn shape() -> Shape {
        Shape::Map(K::shape, V::shape)
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let Value::Map(entries) = &node.value else { return cx.wrong_type(node, &Self::shape()) };
        let mut seen = BTreeSet::new();
        let mut all = Vec::new();
        for (written, value) in entries {
            let key = K::decode(written, cx);
            if key.clone().is_some_and(|key| !seen.insert(key)) {
                let message = format!("{} is given twice", written.span.text());
                cx.fail::<()>(Code::Duplicate, written, message, "remove one of them");
            }
            let step = written.as_str().unwrap_or(written.span.text());
            all.push(key.zip(cx.descend(step, |cx| V::decode(value, cx))));
        }
        all.into_iter().collect::<Option<_>>().map(Self)
    }

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}
