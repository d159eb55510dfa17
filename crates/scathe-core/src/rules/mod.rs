//! The loaded content: immutable, shared, and indexed by dense ids.

mod built_in;
mod load;
mod records;
mod settings;

use std::ops::Index;
use std::sync::Arc;

use scathe_data::{
    Catalog, Diagnostics, Id, Keys, Missing, Node, Pack, Record, RegistryShape, Schema, Source,
    Value,
};

pub(crate) use built_in::CoreIds;
use records::{BuiltIn, Records};
pub(crate) use settings::{Settings, TickRate};

use crate::cues::Messages;
use crate::formulas::SubjectNames;
use crate::{
    AbilityId, ArchetypeId, EffectId, EnchantmentId, Extensions, Formula, ItemId, Refusal, StatId,
    Ui,
};

/// Checked content, ready to run. A clone shares it.
///
/// `rules[id]` gives a record and trusts the id, as a slice trusts an index. [`Rules::get`] checks it.
#[derive(Clone)]
pub struct Rules(Arc<Loaded>);

struct Loaded {
    records: Records,
    core: CoreIds,
    settings: Settings,
    stat_order: Vec<StatId>,
    keys: Keys,
    catalog: Catalog,
    messages: Arc<Messages>,
    extensions: Arc<Extensions>,
    warnings: Diagnostics,
    /// Those that were given, for a replay to hold.
    packs: Vec<Pack>,
}

/// A key that the rules do not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no {noun} is called `{key}`{}", meant.as_ref().map(|it| format!("; did you mean `{it}`?")).unwrap_or_default())]
pub struct UnknownKey {
    noun: &'static str,
    key: String,
    meant: Option<String>,
}

impl Rules {
    /// The id of the record called `key`. Look ids up once, and keep them.
    ///
    /// # Errors
    /// If no record of that kind has the key.
    pub fn id<T: Record>(&self, key: &str) -> Result<Id<T>, UnknownKey> {
        self.0.keys.id(key).ok_or_else(|| {
            let meant = scathe_data::closest(key, self.declared::<T>().map(|(_, key)| key));
            UnknownKey { noun: T::NOUN, key: key.to_owned(), meant: meant.map(str::to_owned) }
        })
    }

    /// The key of `id`, unless it is from other rules.
    ///
    /// A record that is written inside another has that one's key and a path, such as `duel:slash#cooldown`.
    pub fn key<T: Record>(&self, id: Id<T>) -> Option<&str> {
        self.0.keys.key(id)
    }

    /// The record of `id`, unless it is from other rules.
    pub fn get<T: Record>(&self, id: Id<T>) -> Option<&T> {
        self.0.records.any::<T>()?.get(id)
    }

    /// Every record of one kind that has a key of its own, in order of key.
    pub fn declared<T: Record>(&self) -> impl Iterator<Item = (Id<T>, &str)> {
        self.0.keys.declared()
    }

    /// A hash of the content, which comments, layout and the order of files do not move.
    #[inline]
    pub fn hash(&self) -> u64 {
        self.0.catalog.hash()
    }

    /// The ticks in a second.
    #[inline]
    pub fn tick_rate(&self) -> u16 {
        self.0.settings.tick_rate
    }

    /// How many ticks back a [`Host`](crate::Host) can be asked about bodies.
    pub fn longest_rewind(&self) -> u32 {
        self.0.settings.max_rewind().max(self.0.settings.telegraph_grace())
    }

    /// How many ticks late an input frame can be, and how far back its traces can meet bodies.
    pub fn max_rewind(&self) -> u32 {
        self.0.settings.max_rewind()
    }

    /// The registry, key and hash of each record that a file declares, to tell how two contents differ.
    pub fn fingerprints(&self) -> impl Iterator<Item = (&'static str, &str, u64)> {
        self.0.catalog.fingerprints()
    }

    /// What loaded but looks like a mistake.
    pub fn warnings(&self) -> &Diagnostics {
        &self.0.warnings
    }

    /// The description of each kind of record, for tools that document or complete content.
    pub fn registries(&self) -> &[RegistryShape] {
        self.0.catalog.registries()
    }

    /// Runs `work` with every content id serialised as its key, and read back from one.
    ///
    /// Outside it an id is two numbers, which only these very rules understand.
    pub fn by_name<R>(&self, work: impl FnOnce() -> R) -> R {
        self.0.keys.by_name(work)
    }

    /// Runs `work` with every content id serialised as one small number, which reading checks. It suits packets.
    pub fn by_index<R>(&self, work: impl FnOnce() -> R) -> R {
        self.0.keys.by_index(work)
    }

    pub(crate) fn salvaging<R>(&self, work: impl FnOnce() -> R) -> (R, Vec<Missing>) {
        self.0.keys.salvaging(work)
    }

    pub(crate) fn packs(&self) -> &[Pack] {
        &self.0.packs
    }

    /// Reads a value from outside the packs, such as a scenario, that names their keys.
    ///
    /// Its formulas call actors by `names`, and are later given the actors in the same order.
    ///
    /// # Errors
    /// Every fault in it.
    pub fn decode<T: Schema>(&self, node: &Node, names: &[&str]) -> Result<T, Diagnostics> {
        let mut cx = scathe_data::Decoder::new(&self.0.catalog);
        load::prepare(&mut cx, &self.0.extensions, &self.0.messages);
        *cx.shared() = SubjectNames::of(names);
        let value = T::decode(node, &mut cx);
        cx.finish(value)
    }

    /// Compiles shorthand such as `q.stat('knight', 'core:health') / 2`, which calls actors by `names`.
    ///
    /// # Errors
    /// Every fault in it.
    pub fn formula(&self, shorthand: &str, names: &[&str]) -> Result<Formula, Diagnostics> {
        let source = Source::new("formula", shorthand);
        let span = source.span(0..source.text().len());
        self.decode(
            &Node::new(&span, Value::Text(scathe_data::Text::new(source.text(), span.clone()))),
            names,
        )
    }

    /// The words of a message in a language such as `en-GB`, or else in `en`.
    pub fn message(&self, language: &str, key: &str) -> Option<String> {
        self.message_with(language, key, &[])
    }

    pub(crate) fn message_with(
        &self,
        language: &str,
        key: &str,
        values: &[(String, f32)],
    ) -> Option<String> {
        self.0.messages.text(language, key, values)
    }

    /// What players call a kind of item: its message, or else its key in words.
    pub fn item_name(&self, language: &str, item: ItemId) -> Option<String> {
        self.name(language, "item", item, self.get(item)?.name.as_ref().map(|key| key.0.as_str()))
    }

    /// The same for an ability.
    pub fn ability_name(&self, language: &str, ability: AbilityId) -> Option<String> {
        self.name(language, "ability", ability, self.get(ability)?.ui().and_then(Ui::name))
    }

    /// The same for an effect.
    pub fn effect_name(&self, language: &str, effect: EffectId) -> Option<String> {
        self.name(language, "effect", effect, self.get(effect)?.ui().and_then(Ui::name))
    }

    /// The same for an enchantment.
    pub fn enchantment_name(&self, language: &str, enchantment: EnchantmentId) -> Option<String> {
        self.name(language, "enchantment", enchantment, self.get(enchantment)?.ui().name())
    }

    /// The same for an archetype.
    pub fn archetype_name(&self, language: &str, archetype: ArchetypeId) -> Option<String> {
        self.name(language, "archetype", archetype, self.get(archetype)?.ui().name())
    }

    fn name<T: Record>(
        &self,
        language: &str,
        kind: &str,
        id: Id<T>,
        written: Option<&str>,
    ) -> Option<String> {
        Some(self.0.messages.name(language, kind, self.key(id)?, written))
    }

    #[inline]
    pub(crate) fn all<T: BuiltIn>(&self) -> &scathe_data::Registry<T> {
        T::registry(&self.0.records)
    }

    /// The record of an id that came from outside.
    #[inline]
    pub(crate) fn check<T: BuiltIn>(&self, id: Id<T>) -> Result<&T, Refusal> {
        self.all().get(id).ok_or(Refusal::ForeignId)
    }

    #[inline]
    pub(crate) fn has<T: BuiltIn>(&self, id: Id<T>) -> bool {
        self.check(id).is_ok()
    }

    #[inline]
    pub(crate) fn check_all<T: BuiltIn>(
        &self,
        ids: impl IntoIterator<Item = Id<T>>,
    ) -> Result<(), Refusal> {
        Refusal::ForeignId.unless(ids.into_iter().all(|id| self.has(id)))
    }

    pub(crate) fn check_resource(&self, stat: StatId) -> Result<(), Refusal> {
        Refusal::WrongKind.unless(self.check(stat)?.resource.is_some())
    }

    #[inline]
    pub(crate) fn check_plain_stat(&self, stat: StatId) -> Result<(), Refusal> {
        Refusal::WrongKind.unless(self.check(stat)?.resource.is_none())
    }

    #[inline]
    pub(crate) fn core(&self) -> &CoreIds {
        &self.0.core
    }

    #[inline]
    pub(crate) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// The stats, each after all that it reads.
    pub(crate) fn stat_order(&self) -> &[StatId] {
        &self.0.stat_order
    }

    pub(crate) fn extensions(&self) -> &Extensions {
        &self.0.extensions
    }
}

impl<T: BuiltIn> Index<Id<T>> for Rules {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        debug_assert!(self.has(id), "this {} is from other rules", T::NOUN);
        &self.all()[id]
    }
}

impl std::fmt::Debug for Rules {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Rules({:016x})", self.hash())
    }
}
