//! Dense ids, and the three ways content refers to a record: by key, in place, or either.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use std::num::NonZeroU32;

use crate::{Decoder, Node, Record, Schema, Shape, Value};

/// A record of type `T` in one loaded content. Content writes it as the record's key.
///
/// An id carries a stamp of its content, so that one from other content can be told apart.
/// It serialises as two numbers, or as its key inside [`Keys::by_name`](crate::Keys::by_name).
pub struct Id<T> {
    pub(crate) index: u32,
    pub(crate) stamp: NonZeroU32,
    kind: PhantomData<fn() -> T>,
}

impl<T> Id<T> {
    /// An id that names no record of any content.
    pub const NONE: Self = Self { index: u32::MAX, stamp: NonZeroU32::MAX, kind: PhantomData };

    pub(crate) fn new(index: usize, stamp: NonZeroU32) -> Self {
        Self { index: index as u32, stamp, kind: PhantomData }
    }

    /// Its place in its registry. Declared records come first, in the order of their keys.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.index, self.stamp) == (other.index, other.stamp)
    }
}

impl<T> Eq for Id<T> {}

impl<T> Ord for Id<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (self.index, self.stamp).cmp(&(other.index, other.stamp))
    }
}

impl<T> PartialOrd for Id<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.index, self.stamp).hash(state);
    }
}

impl<T: Record> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", T::REGISTRY, self.index)
    }
}

impl<T: Record> Schema for Id<T> {
    fn shape() -> Shape {
        Shape::Key { registry: T::REGISTRY, noun: T::NOUN }
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match node.as_str() {
            Some(key) => cx.resolve(key, &node.span),
            None => cx.wrong_type(node, &Self::shape()),
        }
    }
}

/// A record written in place, which gets an id of its own so that state can refer to it.
///
/// Its key is its owner's key and its path there, such as `duel:slash#cooldown`.
pub struct Part<T>(pub Id<T>);

impl<T: Record> Schema for Part<T> {
    fn shape() -> Shape {
        T::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let record = T::decode(node, cx)?;
        cx.add_part(record, &node.span).map(Self)
    }
}

/// A record's key, or the record itself written in place as a [`Part`].
pub struct Inline<T>(pub Id<T>);

impl<T: Record> Schema for Inline<T> {
    fn shape() -> Shape {
        Shape::Either(&[Id::<T>::shape, T::shape])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match node.value {
            Value::Text(_) => Id::decode(node, cx).map(Self),
            _ => Part::decode(node, cx).map(|part| Self(part.0)),
        }
    }
}

macro_rules! behaves_as_id {
    ($($wrapper:ident),*) => {$(
        impl<T> Clone for $wrapper<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $wrapper<T> {}

        impl<T: Record> fmt::Debug for $wrapper<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

behaves_as_id!(Part, Inline);
