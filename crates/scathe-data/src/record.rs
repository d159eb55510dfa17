//! Kinds of record, and the list of those that a game's packs may hold.

use std::any::Any;

use crate::{Decoder, Node, Schema, Shape};

/// A type whose values have keys and [`Id`](crate::Id)s.
///
/// Content writes the key as the field `id`. The loader takes that field, so the type has none.
pub trait Record: Schema + Send + Sync + 'static {
    /// The registry's name, which is its folder under `data/`.
    const REGISTRY: &'static str;
    /// What messages call one, such as "damage type".
    const NOUN: &'static str;
    /// Whether files declare them. If not, they exist only as [`Part`](crate::Part)s.
    const IN_FILES: bool = true;
    /// Whether one may say `extends: "key"` to start from another's fields.
    const EXTENDS: bool = false;
    /// Whether keys are dotted paths, where declaring one declares its ancestors.
    const HIERARCHICAL: bool = false;
}

pub(crate) type AnyRecord = Box<dyn Any + Send + Sync>;

/// The description of one registry, taken from its [`Record`] type.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RegistryShape {
    /// See [`Record::REGISTRY`].
    pub name: &'static str,
    /// See [`Record::NOUN`].
    pub noun: &'static str,
    /// See [`Record::IN_FILES`].
    pub in_files: bool,
    /// See [`Record::EXTENDS`].
    pub extends: bool,
    /// See [`Record::HIERARCHICAL`].
    pub hierarchical: bool,
    /// The description of its records.
    pub shape: fn() -> Shape,
    pub(crate) decode: fn(&Node, &mut Decoder<'_>) -> Option<AnyRecord>,
}

impl RegistryShape {
    pub(crate) fn of<T: Record>() -> Self {
        Self {
            name: T::REGISTRY,
            noun: T::NOUN,
            in_files: T::IN_FILES,
            extends: T::EXTENDS,
            hierarchical: T::HIERARCHICAL,
            shape: T::shape,
            decode: |node, cx| Some(Box::new(T::decode(node, cx)?)),
        }
    }
}

/// The registries that packs may fill, in the order they are decoded.
///
/// A record's checks can see the decoded records of the registries before its own.
#[derive(Clone, Debug, Default)]
pub struct Registries(Vec<RegistryShape>);

impl Registries {
    /// No registries.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the registry of `T`. Loading reports a name that is added twice.
    #[must_use]
    pub fn with<T: Record>(mut self) -> Self {
        self.0.push(RegistryShape::of::<T>());
        self
    }

    /// Adds the registries of `others` after these.
    #[must_use]
    pub fn and(mut self, others: &Self) -> Self {
        self.0.extend(&others.0);
        self
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.iter().position(|registry| registry.name == name)
    }
}

impl std::ops::Deref for Registries {
    type Target = [RegistryShape];

    fn deref(&self) -> &[RegistryShape] {
        &self.0
    }
}
