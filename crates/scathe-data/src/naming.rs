//! How ids are serialised: as two numbers, as a checked index, or as their keys.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{Id, Keys, Record};

scoped_tls::scoped_thread_local! {
    /// Serde has no way to pass context to a value, so the keys travel beside the call.
    static KEYS: Keys
}

scoped_tls::scoped_thread_local!(static NAMING: Naming);

enum Naming {
    Index,
    Key,
    Salvage {
        missing: RefCell<Vec<Missing>>,
        /// Whether the innermost [`Known`] has met a key that is gone.
        is_tainted: Cell<bool>,
    },
}

/// Something that stored data names, and that the content no longer has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Missing {
    /// What it was, such as "effect".
    pub noun: &'static str,
    /// Its key.
    pub key: String,
}

impl Missing {
    /// A missing thing of any kind.
    pub fn new(noun: &'static str, key: impl Into<String>) -> Self {
        Self { noun, key: key.into() }
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no {} is called `{}`", self.noun, self.key)
    }
}

impl Keys {
    /// Runs `work` with every [`Id`] serialised as its key, and read back from one.
    pub fn by_name<R>(&self, work: impl FnOnce() -> R) -> R {
        self.naming(&Naming::Key, work)
    }

    /// Runs `work` with every [`Id`] serialised as its index, which reading checks against this content.
    pub fn by_index<R>(&self, work: impl FnOnce() -> R) -> R {
        self.naming(&Naming::Index, work)
    }

    /// As [`Keys::by_name`], but a key that is gone reads as [`Id::NONE`] and is listed, in order of kind and key.
    pub fn salvaging<R>(&self, work: impl FnOnce() -> R) -> (R, Vec<Missing>) {
        let naming = Naming::Salvage { missing: RefCell::default(), is_tainted: Cell::new(false) };
        let result = self.naming(&naming, work);
        let mut missing =
            if let Naming::Salvage { missing, .. } = naming { missing.take() } else { Vec::new() };
        missing.sort_unstable();
        missing.dedup();
        (result, missing)
    }

    fn naming<R>(&self, naming: &Naming, work: impl FnOnce() -> R) -> R {
        KEYS.set(self, || NAMING.set(naming, work))
    }
}

/// A value that is `None` if [`Keys::salvaging`] found that it names a key that is gone.
#[derive(Debug)]
pub struct Known<T>(pub Option<T>);

impl<T> Known<T> {
    /// Reads a list without the items that name a key that is gone. It suits `#[serde(deserialize_with)]`.
    ///
    /// # Errors
    /// As for any list.
    pub fn items<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error>
    where
        T: Deserialize<'de>,
    {
        Ok(Vec::<Self>::deserialize(deserializer)?.into_iter().filter_map(|it| it.0).collect())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Known<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let swap = |taint| {
            NAMING.is_set() && NAMING.with(|naming| matches!(naming, Naming::Salvage { is_tainted, .. } if is_tainted.replace(taint)))
        };
        let outer = swap(false);
        let value = T::deserialize(deserializer)?;
        Ok(Self((!swap(outer)).then_some(value)))
    }
}

fn is_by_index() -> bool {
    NAMING.with(|naming| matches!(naming, Naming::Index))
}

impl<T: Record> Serialize for Id<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !NAMING.is_set() {
            return (self.index, self.stamp).serialize(serializer);
        }
        if is_by_index() {
            return serializer.serialize_u32(self.index);
        }
        KEYS.with(|keys| match keys.key(*self) {
            Some(key) => serializer.serialize_str(key),
            None => Err(ser::Error::custom(format!("this {} is from other content", T::NOUN))),
        })
    }
}

impl<'de, T: Record> Deserialize<'de> for Id<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !NAMING.is_set() {
            let (index, stamp): (u32, NonZeroU32) = Deserialize::deserialize(deserializer)?;
            return Ok(Self::new(index as usize, stamp));
        }
        if is_by_index() {
            let index = u32::deserialize(deserializer)? as usize;
            let stamp = KEYS.with(|keys| {
                keys.table::<T>().filter(|it| index < it.keys.len()).map(|it| it.stamp)
            });
            let unknown = || de::Error::custom(format!("there is no {} number {index}", T::NOUN));
            return stamp.map(|stamp| Self::new(index, stamp)).ok_or_else(unknown);
        }
        let key = String::deserialize(deserializer)?;
        KEYS.with(|keys| keys.id(&key)).map_or_else(|| note(Missing::new(T::NOUN, key)), Ok)
    }
}

fn note<T, E: de::Error>(gone: Missing) -> Result<Id<T>, E> {
    NAMING.with(|naming| match naming {
        Naming::Salvage { missing, is_tainted } => {
            missing.borrow_mut().push(gone);
            is_tainted.set(true);
            Ok(Id::NONE)
        }
        _ => Err(E::custom(gone)),
    })
}
