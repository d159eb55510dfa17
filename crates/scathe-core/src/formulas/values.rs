//! Named numbers that travel with an effect, a hit or an event, and that formulas read as `v.name`.

use scathe_data::{
    Code, Decoder, Diagnostic, Id, Map, Node, Record, Schema, Shape, Span, Value, hint,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Number, Query, Scope, Variable};
use crate::grants::GrantId;
use crate::world::{State, View};
use crate::{ActorId, Refusal};

/// A hash of a value's name, so that no string is compared in a fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct ValueKey(u32);

impl ValueKey {
    pub(crate) const DISTANCE: Self = Self::of("distance");
    pub(crate) const IMPACT_SPEED: Self = Self::of("impact_speed");
    pub(crate) const IMPACT_ENERGY: Self = Self::of("impact_energy");
    pub(crate) const HELD: Self = Self::of("held");
    pub(crate) const INDEX: Self = Self::of("index");
    pub(crate) const LUCK: Self = Self::of("luck");

    pub(crate) const fn of(name: &str) -> Self {
        Self(xxhash_rust::const_xxh32::xxh32(name.as_bytes(), 0))
    }
}

/// Numbers by name. Up to eight take no allocation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Values(SmallVec<[(ValueKey, f32); 8]>);

impl Values {
    /// No values.
    pub fn new() -> Self {
        Self::default()
    }

    /// These values with `name` set to `value`.
    #[must_use]
    pub fn with(mut self, name: &str, value: f32) -> Self {
        self.set(ValueKey::of(name), value);
        self
    }

    /// The value called `name`.
    pub fn get(&self, name: &str) -> Option<f32> {
        self.at(ValueKey::of(name))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn at(&self, key: ValueKey) -> Option<f32> {
        self.0.iter().find(|(own, _)| *own == key).map(|&(_, value)| value)
    }

    pub(crate) fn set(&mut self, key: ValueKey, value: f32) {
        match self.0.iter_mut().find(|(own, _)| *own == key) {
            Some(entry) => entry.1 = value,
            None => self.0.push((key, value)),
        }
    }

    #[inline]
    pub(crate) fn set_all(&mut self, others: &Self) {
        others.0.iter().for_each(|&(key, value)| self.set(key, value));
    }

    #[inline]
    pub(crate) fn entries(&self) -> &[(ValueKey, f32)] {
        &self.0
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Refusal> {
        self.0.iter().try_for_each(|&(_, value)| Refusal::unless_finite(value))
    }
}

impl FromIterator<(ValueKey, f32)> for Values {
    fn from_iter<I: IntoIterator<Item = (ValueKey, f32)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

/// A value that lasts as long as a grant.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct HeldValue {
    pub grant: GrantId,
    pub key: ValueKey,
    pub value: f32,
}

impl<'a> View<'a> {
    pub(crate) fn held_values(
        &self,
        actor: ActorId,
        grant: GrantId,
    ) -> impl Iterator<Item = (ValueKey, f32)> + use<'a> {
        let rows = self.state.values.rows(actor).iter();
        rows.filter(move |row| row.grant == grant).map(|row| (row.key, row.value))
    }
}

impl State {
    #[inline]
    pub(crate) fn hold_values(&mut self, actor: ActorId, grant: GrantId, values: &Values) {
        for &(key, value) in values.entries() {
            let row = HeldValue { grant, key, value };
            *self.values.find_or_push(actor, |held| (held.grant, held.key) == (grant, key), row) =
                row;
        }
    }

    #[inline]
    pub(crate) fn drop_values(&mut self, actor: ActorId, grant: GrantId) {
        self.values.retain(actor, |row| row.grant != grant);
    }
}

/// The values that a record takes, each with the number that it has unless the caller sets one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declarations(Vec<(String, ValueKey, Number)>);

/// Values to set on something else.
pub(crate) type Assignments = Declarations;

impl Declarations {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, ..)| name.as_str())
    }

    #[inline]
    pub(crate) fn evaluate(&self, scope: &Scope<'_>) -> Values {
        self.complete(&Values::new(), scope)
    }

    #[inline]
    pub(crate) fn assign(&self, scope: &Scope<'_>, values: &mut Values) {
        self.0.iter().for_each(|(_, key, number)| values.set(*key, number.value(scope)));
    }

    /// Every declared value: as `given`, or else by its own number.
    #[inline]
    pub(crate) fn complete(&self, given: &Values, scope: &Scope<'_>) -> Values {
        let mut values = Values::new();
        for (_, key, number) in &self.0 {
            values.0.push((*key, given.at(*key).unwrap_or_else(|| number.value(scope))));
        }
        values
    }

    /// Works out again those of `values` that were neither `given` nor rolled.
    pub(crate) fn refresh(&self, given: &Values, scope: &Scope<'_>, values: &mut Values) {
        let derived =
            self.0.iter().filter(|(_, key, number)| given.at(*key).is_none() && number.is_pure());
        derived.for_each(|(_, key, number)| values.set(*key, number.value(scope)));
    }

    /// Refuses a value that is not declared here, which nothing would read.
    #[inline]
    pub(crate) fn admit(&self, given: &Values) -> Result<(), Refusal> {
        let is_declared = |key| self.0.iter().any(|(_, own, _)| *own == key);
        Refusal::UnknownValue.unless(given.0.iter().all(|&(key, _)| is_declared(key)))?;
        given.check()
    }

    /// Reports each value set in `node` that `receiver`, named or written in `field`, does not declare.
    pub(crate) fn check_given_to<T: Record>(
        node: &Node,
        field: &str,
        receiver: Id<T>,
        cx: &mut Decoder<'_>,
    ) {
        let in_place = node.field(field).filter(|written| written.as_str().is_none());
        if let Some(record) = in_place.or_else(|| cx.catalog().node(receiver)) {
            Self::check_among(node, written_in(record), &format!("this {}", T::NOUN), cx);
        }
    }

    /// Reports each value set in the map `node` that no record around it declares.
    pub(crate) fn check_in_scope(&self, node: &Node, cx: &mut Decoder<'_>) {
        let declared = names_in_scope(cx);
        for name in self.names().filter(|name| !declared.iter().any(|own| own == name)) {
            let help = format!("declare it in this record, as `values: {{\"{name}\": 0}}`");
            cx.fail::<()>(Code::UnknownName, node, format!("no value is called `{name}`"), help);
        }
    }

    pub(crate) fn check_among<'n>(
        node: &Node,
        declared: impl Iterator<Item = (&'n str, &'n Node, &'n Node)>,
        whom: &str,
        cx: &mut Decoder<'_>,
    ) {
        let declared: Vec<_> = declared.map(|(name, ..)| name).collect();
        for (name, key, _) in written_in(node).filter(|(name, ..)| !declared.contains(name)) {
            let help = match declared[..] {
                [] => "declare it in `values` there".to_owned(),
                _ => hint(name, declared.iter().copied()),
            };
            cx.fail::<()>(Code::UnknownName, key, format!("{whom} takes no value `{name}`"), help);
        }
    }

    /// Each name in the field `values` of `record`, with its node and its number's.
    pub(crate) fn written_in(record: &Node) -> impl Iterator<Item = (&str, &Node, &Node)> {
        written_in(record)
    }
}

fn written_in(record: &Node) -> impl Iterator<Item = (&str, &Node, &Node)> {
    let entries = match record.field("values").map(|values| &values.value) {
        Some(Value::Map(entries)) => &entries[..],
        _ => &[],
    };
    entries.iter().filter_map(|(key, value)| Some((key.as_str()?, key, value)))
}

impl Schema for Declarations {
    const OPTIONAL: bool = true;

    fn shape() -> Shape {
        Map::<String, Number>::shape()
    }

    fn absent() -> Option<Self> {
        Some(Self::default())
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let mut declared: Vec<(String, ValueKey, Number)> = Vec::new();
        for (name, number) in Map::<String, Number>::decode(node, cx)?.0 {
            let key = ValueKey::of(&name);
            let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
            if !name.chars().all(is_plain) || !name.starts_with(|c: char| c.is_ascii_lowercase()) {
                let help = "use lower-case letters, digits and `_`, and start with a letter";
                cx.invalid(node, format!("`{name}` cannot name a value"), help);
            } else if Variable::named(&name).is_some() {
                cx.invalid(node, format!("`v.{name}` is built in"), "choose another name");
            } else if let Some((other, ..)) = declared.iter().find(|(_, own, _)| *own == key) {
                cx.invalid(
                    node,
                    format!("`{name}` and `{other}` hash alike"),
                    "rename one of them",
                );
            }
            declared.push((name, key, number));
        }
        Some(Self(declared))
    }
}

/// The values that a record reads from whatever passes through it, each with a plain number.
///
/// [`declaring`] compiles those numbers into the formulas that read them.
#[derive(Debug, Default)]
pub(crate) struct Defaults(Declarations);

impl Defaults {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.names()
    }
}

impl Schema for Defaults {
    const OPTIONAL: bool = true;

    fn shape() -> Shape {
        Map::<String, f32>::shape()
    }

    fn absent() -> Option<Self> {
        Some(Self::default())
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        Map::<String, f32>::decode(node, cx)?;
        Declarations::decode(node, cx).map(Self)
    }
}

/// The names that formulas can read where the decoder is, each with its literal default.
#[derive(Default)]
struct InScope(Vec<(String, f32)>);

/// Runs `read` with the `values` that `record` declares in scope.
pub(crate) fn declaring<T>(
    record: &Node,
    cx: &mut Decoder<'_>,
    read: impl FnOnce(&Node, &mut Decoder<'_>) -> Option<T>,
) -> Option<T> {
    let in_scope = &mut cx.shared::<InScope>().0;
    let outer = in_scope.len();
    in_scope.extend(written_in(record).map(|(name, _, default)| match default.value {
        Value::Number(default) => (name.to_owned(), default as f32),
        _ => (name.to_owned(), 0.0),
    }));
    let value = read(record, cx);
    cx.shared::<InScope>().0.truncate(outer);
    value
}

/// The names of the values that formulas can read where the decoder is.
pub(crate) fn names_in_scope(cx: &mut Decoder<'_>) -> Vec<String> {
    cx.shared::<InScope>().0.iter().map(|(name, _)| name.clone()).collect()
}

/// The values of the records around one that is written in place, which go with it when it is used.
#[derive(Clone, Debug, Default)]
pub(crate) struct Borrowed(Vec<ValueKey>);

impl Borrowed {
    /// Those in scope that `record` does not declare itself.
    pub(crate) fn by(record: &Node, cx: &mut Decoder<'_>) -> Self {
        let is_own = |name: &String| written_in(record).any(|(own, ..)| own == name);
        Self(
            names_in_scope(cx)
                .iter()
                .filter(|name| !is_own(name))
                .map(|name| ValueKey::of(name))
                .collect(),
        )
    }

    #[inline]
    pub(crate) fn take(&self, scope: &Scope<'_>) -> Values {
        self.0.iter().filter_map(|&key| Some((key, scope.value_at(key)?))).collect()
    }
}

/// The query for `v.name`, where that is not built in.
pub(super) fn named(name: &str, span: &Span, cx: &mut Decoder<'_>) -> Option<Query> {
    let key = ValueKey::of(name);
    // A named formula is checked again wherever it is used.
    let is_free = cx.context().is_empty();
    let in_scope = &cx.shared::<InScope>().0;
    let declared = in_scope.iter().rev().find(|(own, _)| own == name).map(|&(_, default)| default);
    if let Some(default) = declared.or(is_free.then_some(0.0)) {
        return Some(Query::Value { key, default });
    }
    let known = in_scope.iter().map(|(name, _)| name.as_str()).chain(Variable::names());
    let help = match scathe_data::closest(name, known) {
        Some(meant) => format!("did you mean `v.{meant}`?"),
        None => format!("declare it in this record, as `values: {{\"{name}\": 0}}`"),
    };
    let message = format!("no value is called `v.{name}`");
    cx.report(Diagnostic::error(Code::UnknownName, span, message).help(help));
    None
}
