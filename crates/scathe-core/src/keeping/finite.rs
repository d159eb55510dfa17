//! Finding a NaN or an infinity in any row, by way of how it is saved, so that no new field is missed.

use std::fmt::Display;

use serde::ser::{self, Serialize};

/// Whether every number that would be saved of `value` is finite.
pub(crate) fn is_finite(value: &(impl Serialize + ?Sized)) -> bool {
    !matches!(value.serialize(Inspector), Err(Stop::NotFinite))
}

#[derive(Clone, Copy)]
struct Inspector;

#[derive(Debug, thiserror::Error)]
enum Stop {
    #[error("a number is not finite")]
    NotFinite,
    #[error("a value cannot be saved")]
    Other,
}

impl ser::Error for Stop {
    fn custom<T: Display>(_: T) -> Self {
        Self::Other
    }
}

type Verdict<T = ()> = Result<T, Stop>;
type Name = &'static str;

/// Methods that pass over a value, that start on its parts, and that look inside it.
macro_rules! methods {
    (pass $($name:ident($($argument:ty),*))*) => {$(
        fn $name(self, $(_: $argument),*) -> Verdict {
            Ok(())
        }
    )*};
    (open $($name:ident($($argument:ty),*))*) => {$(
        fn $name(self, $(_: $argument),*) -> Verdict<Self> {
            Ok(self)
        }
    )*};
    (enter $receiver:ty: $($name:ident($($argument:ty),*))*) => {$(
        fn $name<T: Serialize + ?Sized>(self: $receiver, $(_: $argument,)* value: &T) -> Verdict {
            value.serialize(Inspector)
        }
    )*};
}

impl ser::Serializer for Inspector {
    type Ok = ();
    type Error = Stop;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_f32(self, number: f32) -> Verdict {
        self.serialize_f64(number.into())
    }

    fn serialize_f64(self, number: f64) -> Verdict {
        number.is_finite().then_some(()).ok_or(Stop::NotFinite)
    }

    methods!(pass
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_none() serialize_unit() serialize_unit_struct(Name) serialize_unit_variant(Name, u32, Name)
    );
    methods!(open
        serialize_seq(Option<usize>) serialize_map(Option<usize>) serialize_tuple(usize)
        serialize_tuple_struct(Name, usize) serialize_tuple_variant(Name, u32, Name, usize)
        serialize_struct(Name, usize) serialize_struct_variant(Name, u32, Name, usize)
    );
    methods!(enter Self:
        serialize_some() serialize_newtype_struct(Name) serialize_newtype_variant(Name, u32, Name)
    );
}

macro_rules! compounds {
    ($($compound:ident { $($methods:tt)* })*) => {$(
        impl ser::$compound for Inspector {
            type Ok = ();
            type Error = Stop;

            methods!(enter &mut Self: $($methods)*);
            methods!(pass end());
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(Name) }
    SerializeStructVariant { serialize_field(Name) }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::is_finite;

    #[derive(serde::Serialize)]
    enum Part {
        Wrapped(f32),
        Pair(u8, f32),
        Named { number: Option<f64> },
    }

    #[test]
    fn it_looks_into_every_kind_of_value() {
        for (number, expected) in [(f32::MAX, true), (f32::NEG_INFINITY, false), (f32::NAN, false)]
        {
            let named = Part::Named { number: Some(number.into()) };
            for part in [Part::Wrapped(number), Part::Pair(1, number), named] {
                assert_eq!(is_finite(&("a", BTreeMap::from([(1, vec![part])]))), expected);
            }
        }
    }
}
