//! Keys, their dense ids, and the redirects that keep old keys working.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::num::NonZeroU32;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Id, Record};

/// Every key of one loaded content, by registry.
#[derive(Clone, Debug, Default)]
pub struct Keys {
    pub(crate) tables: Vec<KeyTable>,
    pub(crate) redirects: Redirects,
}

#[derive(Clone, Debug)]
pub(crate) struct KeyTable {
    pub registry: &'static str,
    pub stamp: NonZeroU32,
    pub keys: Vec<String>,
    indices: BTreeMap<String, usize>,
}

impl KeyTable {
    pub(crate) fn new(registry: &'static str, content_hash: u64) -> Self {
        let stamp = NonZeroU32::MIN | xxh3_64_with_seed(registry.as_bytes(), content_hash) as u32;
        Self { registry, stamp, keys: Vec::new(), indices: BTreeMap::new() }
    }

    pub(crate) fn push(&mut self, key: String) {
        self.indices.insert(key.clone(), self.keys.len());
        self.keys.push(key);
    }
}

impl Keys {
    /// The id of the record called `key`, or of the one that `key` redirects to.
    pub fn id<T: Record>(&self, key: &str) -> Option<Id<T>> {
        let table = self.table::<T>()?;
        let index = self.redirects.find(key, |key| table.indices.get(key).copied())?;
        Some(Id::new(index, table.stamp))
    }

    /// The key of `id`, unless it is from other content.
    pub fn key<T: Record>(&self, id: Id<T>) -> Option<&str> {
        let table = self.table::<T>().filter(|table| table.stamp == id.stamp)?;
        table.keys.get(id.index()).map(String::as_str)
    }

    /// Every record of type `T` that a file declares, in order of key.
    pub fn declared<T: Record>(&self) -> impl Iterator<Item = (Id<T>, &str)> {
        self.table::<T>().into_iter().flat_map(|table| {
            let keys = table.keys.iter().take_while(|key| !key.contains('#')).enumerate();
            keys.map(|(index, key)| (Id::new(index, table.stamp), key.as_str()))
        })
    }

    /// `key` with its namespace replaced, if that namespace is redirected.
    pub fn canonical<'a>(&self, key: &'a str) -> Cow<'a, str> {
        self.redirects.namespace(key)
    }

    pub(crate) fn position<T: Record>(&self) -> Option<usize> {
        self.tables.iter().position(|table| table.registry == T::REGISTRY)
    }

    pub(crate) fn table<T: Record>(&self) -> Option<&KeyTable> {
        self.position::<T>().map(|position| &self.tables[position])
    }
}

/// Old keys and namespaces, with what they are called now. It holds no loop.
#[derive(Clone, Debug, Default)]
pub(crate) struct Redirects(pub BTreeMap<String, String>);

impl Redirects {
    /// `key` under its namespace's current name.
    pub(crate) fn namespace<'a>(&self, key: &'a str) -> Cow<'a, str> {
        let Some(colon) = key.find(':') else { return Cow::Borrowed(key) };
        let (namespace, name) = key.split_at(colon + 1);
        let renames = std::iter::successors(self.0.get(namespace), |old| self.0.get(*old));
        renames.last().map_or(Cow::Borrowed(key), |new| Cow::Owned(format!("{new}{name}")))
    }

    /// Tries `key` and then each key it redirects to. A part's key follows its owner's.
    pub(crate) fn find<R>(&self, key: &str, look_up: impl Fn(&str) -> Option<R>) -> Option<R> {
        let mut key = self.namespace(key);
        // A namespace redirect can lead back to a redirected key, which no one table of links shows.
        for _ in 0..=self.0.len() {
            if let Some(found) = look_up(&key) {
                return Some(found);
            }
            let (owner, path) = key.split_at(key.find('#').unwrap_or(key.len()));
            key = Cow::Owned(format!("{}{path}", self.namespace(self.0.get(owner)?)));
        }
        None
    }

    /// The key that `key`'s redirects end at.
    pub(crate) fn last(&self, key: &str) -> String {
        let end = self.find(key, |key| (!self.0.contains_key(key)).then(|| key.to_owned()));
        end.unwrap_or_else(|| key.to_owned())
    }

    /// Whether two texts are equal, or are names for one record.
    pub(crate) fn same(&self, a: &str, b: &str) -> bool {
        let leads_to = |from, to| {
            let to = self.namespace(to);
            self.find(from, |key| (key == to).then_some(())).is_some()
        };
        a == b || leads_to(a, b) || leads_to(b, a)
    }
}

/// The longest key, in bytes.
pub(crate) const MAX_KEY_BYTES: usize = 256;

/// Why `key` cannot be declared, if it cannot.
pub(crate) fn key_fault(key: &str, hierarchical: bool) -> Option<&'static str> {
    let Some((namespace, name)) = key.split_once(':') else {
        return Some("write it as `namespace:name`");
    };
    if key.len() > MAX_KEY_BYTES {
        Some("a key has 256 characters at most")
    } else if !is_namespace(namespace) {
        Some("a namespace holds lower-case letters, digits, `_` and `-`")
    } else if hierarchical {
        // No `-`, which sorts before `.`: this keeps the descendants of a key next to it.
        let well_formed = name.split('.').all(|segment| is_made_of(segment, "_/"));
        (!well_formed).then_some("write words of lower-case letters, digits and `_`, joined by `.`")
    } else {
        (!is_made_of(name, "_-./"))
            .then_some("a name holds lower-case letters, digits, `_`, `-`, `.` and `/`")
    }
}

pub(crate) fn is_namespace(text: &str) -> bool {
    is_made_of(text, "_-")
}

fn is_made_of(text: &str, marks: &str) -> bool {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || marks.contains(c);
    !text.is_empty() && text.chars().all(allowed)
}
