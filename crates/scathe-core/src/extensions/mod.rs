//! What other crates add to the rules: records, behaviour and state.

mod native;
mod sink;
mod tables;

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::Arc;

use scathe_data::{Content, Decoder, Node, Pack, Record, Registries, Schema, Shape};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use native::Native;
pub use native::{
    ElementStatus, NativeAction, NativeElement, NativePart, NativeQuery, NativeSelector,
    NativeStage, NativeTrigger, Passage,
};
pub use sink::Sink;
pub(crate) use tables::{Staged, Staging, TableKind, Tables};

type AnyBox = Box<dyn Any + Send + Sync>;
type Reader<T> = fn(&Node, &mut Decoder<'_>) -> Option<Arc<T>>;

/// Everything that other crates add, for [`Rules::load_with`](crate::Rules::load_with).
///
/// Behaviour is added under a key such as `game:taunt`, as a type whose [`Schema`] describes its
/// arguments. Content writes `Native("game:taunt", (seconds: 3))`. A later one replaces an earlier
/// one of the same kind and key.
#[derive(Clone, Default)]
pub struct Extensions {
    pub(crate) registries: Registries,
    pub(crate) takers: Vec<fn(&mut Content) -> AnyBox>,
    pub(crate) packs: Vec<Pack>,
    pub(crate) tables: Vec<TableKind>,
    behaviours: BTreeMap<(TypeId, String), Behaviour>,
}

#[derive(Clone)]
struct Behaviour {
    kind: &'static str,
    shape: fn() -> Shape,
    /// A [`Reader`] of the kind's trait.
    reader: Arc<dyn Any + Send + Sync>,
}

macro_rules! adders {
    ($($(#[$doc:meta])* $name:ident: $kind:ident,)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name<T: $kind + Schema>(mut self, key: &str) -> Self {
            let reader: Reader<dyn $kind> = |node, cx| Some(Arc::new(T::decode(node, cx)?));
            let behaviour = Behaviour { kind: stringify!($name), shape: T::shape, reader: Arc::new(reader) };
            self.behaviours.insert((TypeId::of::<dyn $kind>(), key.to_owned()), behaviour);
            self
        }
    )*};
}

impl Extensions {
    /// None.
    pub fn new() -> Self {
        Self::default()
    }

    adders! {
        /// Adds an action.
        action: NativeAction,
        /// Adds a query. Shorthand asks `game:heat` as `q.game.heat(..)`.
        query: NativeQuery,
        /// Adds a part for effects.
        part: NativePart,
        /// Adds an element for abilities.
        element: NativeElement,
        /// Adds a stage for pipelines.
        stage: NativeStage,
        /// Adds a trigger.
        trigger: NativeTrigger,
        /// Adds a selector.
        selector: NativeSelector,
    }

    /// Adds a kind of record, which packs declare in `data/<registry>/` and [`Rules::get`](crate::Rules::get) gives.
    #[must_use]
    pub fn registry<T: Record>(mut self) -> Self {
        self.registries = self.registries.with::<T>();
        self.takers.push(|content| Box::new(content.take::<T>()));
        self
    }

    /// Adds a pack that is always loaded, as `core` is.
    #[must_use]
    pub fn pack(mut self, pack: Pack) -> Self {
        self.packs.push(pack);
        self
    }

    /// Adds a type of state that the world keeps, copies, hashes and saves under `key`.
    ///
    /// An actor can have one value of it, and so can each effect instance and running ability.
    #[must_use]
    pub fn state<T: Copy + Send + Sync + Serialize + DeserializeOwned + 'static>(
        mut self,
        key: &str,
    ) -> Self {
        let kind = TableKind::of::<T>(key);
        self.tables.retain(|known| known.key != kind.key && known.row != kind.row);
        self.tables.push(kind);
        self.tables.sort_by(|a, b| a.key.cmp(&b.key));
        self
    }

    /// The kind, key and arguments of each behaviour, for tools that document or complete them.
    pub fn behaviours(&self) -> impl Iterator<Item = (&'static str, &str, Shape)> {
        self.behaviours
            .iter()
            .map(|((_, key), behaviour)| (behaviour.kind, key.as_str(), (behaviour.shape)()))
    }
}
