//! The aftermath's records, and how they are added to the rules.

mod saying;
mod tuning;
mod village;

use std::ops::Index;

use scathe_core::{Extensions, ItemDef, ItemId, MeansId, MeansUse, Rules};
use scathe_data::{Code, Decoder, Id, Node, Record, Schema, Shape, Source};

pub(crate) use saying::Saying;
pub(crate) use tuning::Tuning;
pub use village::{VillageDef, VillageId};

use crate::{CourseDef, CourseId, CrimeDef, PursuitDef, RoutineDef, TrapDef, WoundDef};

/// Adds the aftermath's kinds of record. It adds no record, so it moves no hash by itself.
#[must_use]
pub fn extend(extensions: Extensions) -> Extensions {
    extensions
        .registry::<Tuning>()
        .registry::<CourseDef>()
        .registry::<WoundDef>()
        .registry::<CrimeDef>()
        .registry::<TrapDef>()
        .registry::<RoutineDef>()
        .registry::<PursuitDef>()
        .registry::<VillageDef>()
}

/// The records of one kind, copied out of the rules so that reading one is only an index.
pub(crate) struct Shelf<T>(Vec<(Id<T>, T)>);

impl<T: Record + Clone> Shelf<T> {
    fn of(rules: &Rules) -> Self {
        Self(
            rules
                .declared::<T>()
                .filter_map(|(id, _)| Some((id, rules.get(id)?.clone())))
                .collect(),
        )
    }

    /// In order of key.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (Id<T>, &T)> {
        self.0.iter().map(|(id, record)| (*id, record))
    }
}

impl<T> Index<Id<T>> for Shelf<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &self.0[id.index()].1
    }
}

/// All that the aftermath reads of the rules.
pub(crate) struct Lore {
    pub rules: Rules,
    pub tuning: Tuning,
    pub courses: Shelf<CourseDef>,
    pub wounds: Shelf<WoundDef>,
    pub crimes: Shelf<CrimeDef>,
    pub traps: Shelf<TrapDef>,
    pub routines: Shelf<RoutineDef>,
    pub pursuits: Shelf<PursuitDef>,
}

impl Lore {
    pub(crate) fn new(rules: &Rules) -> Self {
        let written = rules.declared().find_map(|(id, _)| rules.get::<Tuning>(id)).cloned();
        Self {
            rules: rules.clone(),
            tuning: written.unwrap_or_else(|| blank(rules)),
            courses: Shelf::of(rules),
            wounds: Shelf::of(rules),
            crimes: Shelf::of(rules),
            traps: Shelf::of(rules),
            routines: Shelf::of(rules),
            pursuits: Shelf::of(rules),
        }
    }

    pub(crate) fn means_of(&self, item: ItemId) -> Option<MeansId> {
        self.rules.get(item)?.means()
    }

    pub(crate) fn item_of(&self, means: MeansId) -> Option<ItemId> {
        let mut items = self.rules.declared::<ItemDef>().map(|(item, _)| item);
        items.find(|&item| self.means_of(item) == Some(means))
    }

    pub(crate) fn course_of(&self, means: MeansId) -> Option<CourseId> {
        self.rules.id(self.rules[means].course()?).ok()
    }

    /// How grave a blow from `item` is, if one can fight with it.
    pub(crate) fn as_weapon(&self, item: ItemId) -> Option<f32> {
        use MeansUse::{Cast, Shoot, Strike, Throw};
        let means = &self.rules[self.rules[item].means()?];
        matches!(means.usage(), Strike | Throw | Shoot | Cast).then(|| means.severity())
    }
}

/// A record with nothing written, so that the schema is the one place that holds its defaults.
fn blank<T: Schema>(rules: &Rules) -> T {
    let node = scathe_data::parse(&Source::new("defaults", "()")).ok().flatten();
    node.and_then(|it| rules.decode(&it, &[]).ok()).expect("every field has a default")
}

/// What a record is called in a sentence: what content says, or else its key in words.
pub(crate) fn name_or_key(name: &mut String, cx: &Decoder<'_>) {
    if name.is_empty() {
        let key = cx.record_key();
        *name = key.split_once(':').map_or(key, |(_, own)| own).replace(['_', '-'], " ");
    }
}

/// Reports at `node` if `item` is not a means that is used this way.
pub(crate) fn require_use(item: ItemId, wanted: MeansUse, node: &Node, cx: &mut Decoder<'_>) {
    let Some(means) = cx.record(item).map(ItemDef::means) else { return };
    if means.and_then(|means| cx.record(means)).is_none_or(|means| means.usage() != wanted) {
        let message = format!("`{}` is not a means whose use is `{wanted:?}`", cx.key(item));
        cx.invalid(node, message, format!("give that item `means: (use: {wanted:?}(..))`"));
    }
}

/// A number from 0 to `MAX`, for where a schema's bounds do not reach, such as a map's values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UpTo<const MAX: u16>(pub f32);

impl<const MAX: u16> Schema for UpTo<MAX> {
    fn shape() -> Shape {
        Shape::Number
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let value = f32::decode(node, cx)?;
        if (0.0..=f32::from(MAX)).contains(&value) {
            return Some(Self(value));
        }
        let help = format!("it must be from 0 to {MAX}");
        cx.fail(Code::OutOfRange, node, format!("{value} is out of range"), help)
    }
}
