//! One table of state, seen without its type.

use std::collections::VecDeque;

use scathe_data::Known;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::actors::PerActor;
use crate::{LoadError, Tick};

/// A table with a cell of bytes at each actor's index, or for what the whole world shares, at 0.
///
/// Content ids are written in whichever way the caller has chosen.
pub(crate) trait Column {
    /// Adds the bytes of a cell to `out`. An empty cell has none.
    fn write(&self, index: usize, out: &mut Vec<u8>);

    /// Calls `each` with every one of `cells` that is not empty, and its bytes.
    fn each_cell(&self, cells: &[usize], bytes: &mut Vec<u8>, each: &mut dyn FnMut(usize, &[u8])) {
        for &index in cells {
            bytes.clear();
            self.write(index, bytes);
            if !bytes.is_empty() {
                each(index, bytes);
            }
        }
    }

    /// Replaces a cell, leaving out the rows that name a record which is gone.
    fn read(&mut self, index: usize, bytes: &[u8]) -> Result<(), LoadError>;

    /// A cell with the names of its fields.
    fn describe(&self, index: usize) -> Value;
}

pub(crate) fn append<T: Serialize>(value: &T, out: &mut Vec<u8>) {
    postcard::to_io(value, out)
        .expect("state holds only ids of its own rules, and an extension's must serialise");
}

pub(crate) fn describe(value: &impl Serialize) -> Value {
    // By way of text, an `f32` keeps its shortest digits.
    serde_json::to_string(value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

fn read_rows<T: DeserializeOwned>(
    mut bytes: &[u8],
    mut add: impl FnMut(T),
) -> Result<(), LoadError> {
    while !bytes.is_empty() {
        let (Known(row), rest) =
            postcard::take_from_bytes(bytes).map_err(|_| LoadError::Damaged)?;
        if rest.len() == bytes.len() {
            return Err(LoadError::Damaged);
        }
        row.into_iter().for_each(&mut add);
        bytes = rest;
    }
    Ok(())
}

impl<T: Copy + Serialize + DeserializeOwned> Column for PerActor<T> {
    #[inline]
    fn write(&self, index: usize, out: &mut Vec<u8>) {
        self.rows_at(index).iter().for_each(|row| append(row, out));
    }

    fn read(&mut self, index: usize, bytes: &[u8]) -> Result<(), LoadError> {
        self.retain_at(index, |_| false);
        read_rows(bytes, |row| self.push_at(index, row))
    }

    fn describe(&self, index: usize) -> Value {
        describe(&self.rows_at(index))
    }
}

macro_rules! lists {
    ($($list:ident),*) => {$(
        impl<T: Serialize + DeserializeOwned> Column for $list<T> {
            fn write(&self, _: usize, out: &mut Vec<u8>) {
                self.iter().for_each(|row| append(row, out));
            }

            fn read(&mut self, _: usize, bytes: &[u8]) -> Result<(), LoadError> {
                self.clear();
                read_rows(bytes, |row| self.extend([row]))
            }

            fn describe(&self, _: usize) -> Value {
                describe(self)
            }
        }
    )*};
}

lists!(Vec, VecDeque);

macro_rules! scalars {
    ($($scalar:ty),*) => {$(
        impl Column for $scalar {
            fn write(&self, _: usize, out: &mut Vec<u8>) {
                append(self, out);
            }

            fn read(&mut self, _: usize, bytes: &[u8]) -> Result<(), LoadError> {
                *self = postcard::from_bytes(bytes).map_err(|_| LoadError::Damaged)?;
                Ok(())
            }

            fn describe(&self, _: usize) -> Value {
                describe(self)
            }
        }
    )*};
}

scalars!(Tick, u64, bool);
