//! The wrapping that every kind of save has.

use scathe_data::Missing;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Refusal, Rules};

/// Why bytes could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// They are something else, or another kind of save.
    #[error("this is not a Scathe save of the kind that was asked for")]
    NotASave,
    /// A later version of Scathe wrote them, in this format.
    #[error("this save is in format {0}, which is newer than this build reads; update Scathe")]
    TooNew(u16),
    /// They were cut short or changed.
    #[error("this save is damaged")]
    Damaged,
    /// They name these, which the rules do not have.
    #[error("this save does not fit these rules: {}; add what is missing or a redirect, or salvage it", listed(.0))]
    Missing(Vec<Missing>),
}

fn listed(missing: &[Missing]) -> String {
    let mut named: Vec<_> = missing.iter().take(5).map(Missing::to_string).collect();
    named.extend((missing.len() > 5).then(|| format!("and {} more", missing.len() - 5)));
    named.join(", ")
}

impl LoadError {
    /// What was salvaged, if nothing was missing from it.
    pub(crate) fn unless_whole<T>((value, missing): (T, Vec<Missing>)) -> Result<T, Self> {
        if missing.is_empty() { Ok(value) } else { Err(Self::Missing(missing)) }
    }
}

/// One kind of save, for a host or an extension that keeps state of its own.
///
/// A save is its kind's mark, its version as two bytes, a checksum of the rest as eight, and then a
/// value in postcard's encoding, with every content id written as its key.
#[derive(Clone, Copy, Debug)]
pub struct SaveFormat {
    mark: &'static [u8],
    version: u16,
}

impl SaveFormat {
    /// The kind whose saves start with `mark`, at the latest version that this build writes and reads.
    pub const fn new(mark: &'static str, version: u16) -> Self {
        Self { mark: mark.as_bytes(), version }
    }

    /// `value` as a save.
    ///
    /// # Errors
    /// If it holds an id from other rules.
    pub fn save(&self, rules: &Rules, value: &impl Serialize) -> Result<Vec<u8>, Refusal> {
        let body =
            rules.by_name(|| postcard::to_allocvec(value)).map_err(|_| Refusal::ForeignId)?;
        Ok(self.wrap(&body))
    }

    /// The value that a save holds.
    ///
    /// # Errors
    /// If the bytes are not a whole save of this kind, or name something that the rules lack.
    pub fn load<T: DeserializeOwned>(&self, rules: &Rules, bytes: &[u8]) -> Result<T, LoadError> {
        LoadError::unless_whole(self.salvage(rules, bytes)?)
    }

    /// The same, with each key that is gone listed, and read as [`Id::NONE`](crate::Id::NONE).
    ///
    /// # Errors
    /// If the bytes are not a whole save of this kind.
    pub fn salvage<T: DeserializeOwned>(
        &self,
        rules: &Rules,
        bytes: &[u8],
    ) -> Result<(T, Vec<Missing>), LoadError> {
        let (value, missing) = rules.salvaging(|| self.unwrap(bytes));
        Ok((value?, missing))
    }

    /// Whether `value` holds no NaN and no infinity. A checksum does not show that, since it can be mended.
    pub fn is_finite(value: &impl Serialize) -> bool {
        super::is_finite(value)
    }

    /// A value that holds no content id, as a save.
    pub(super) fn save_plain(&self, value: &impl Serialize) -> Vec<u8> {
        let mut body = Vec::new();
        super::append(value, &mut body);
        self.wrap(&body)
    }

    fn wrap(&self, body: &[u8]) -> Vec<u8> {
        [self.mark, &self.version.to_le_bytes(), &xxh3_64(body).to_le_bytes(), body].concat()
    }

    pub(super) fn unwrap<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, LoadError> {
        let is_cut = !bytes.is_empty() && self.mark.starts_with(bytes);
        let rest = bytes.strip_prefix(self.mark).ok_or(if is_cut {
            LoadError::Damaged
        } else {
            LoadError::NotASave
        })?;
        let (version, rest) = rest.split_first_chunk().ok_or(LoadError::Damaged)?;
        let (checksum, body) = rest.split_first_chunk().ok_or(LoadError::Damaged)?;
        match u16::from_le_bytes(*version) {
            version if version > self.version => Err(LoadError::TooNew(version)),
            version if version == 0 || u64::from_le_bytes(*checksum) != xxh3_64(body) => {
                Err(LoadError::Damaged)
            }
            _ => postcard::from_bytes(body).map_err(|_| LoadError::Damaged),
        }
    }
}
