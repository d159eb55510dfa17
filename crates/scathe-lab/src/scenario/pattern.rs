//! Patterns: a kind of happening, and what is asked of some of its fields.

use scathe_core::{AbilityDef, EffectDef, ExplosionDef, ItemDef, ProcDef, StatDef, ZoneDef};
use scathe_data::{Code, Decoder, Diagnostic, Field, Map, Node, Schema, Shape, Value, hint};

use super::{Actor, Amount};
use crate::hints::Hints;
use crate::journal::{Holds, KINDS, Kind, Registry};

/// What is asked of a happening.
#[derive(Debug)]
pub(crate) struct Pattern {
    pub kind: &'static Kind,
    pub wants: Vec<(&'static str, Want)>,
}

/// What is asked of one field.
#[derive(Debug)]
pub(crate) enum Want {
    /// That it has no value.
    Nothing,
    Actor(Actor),
    Number(Amount),
    Player(u64),
    Players(Vec<u64>),
    Flag(bool),
    /// A key, a variant's name or other text.
    Text(String),
    Keys(Vec<String>),
    /// These entries, among any others.
    Amounts(Vec<(String, Amount)>),
}

impl Pattern {
    /// Reads the fields of `node`, whatever it is called, as a pattern of `kind`.
    pub(crate) fn of_kind(kind: &'static Kind, node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let fields: &[Field] = match &node.value {
            Value::Record(_, fields) => fields,
            Value::Tuple(_, items) => match &items[..] {
                [] => &[],
                [inner @ Node { value: Value::Record(None, _), .. }] => {
                    return Self::of_kind(kind, inner, cx);
                }
                [first, ..] => {
                    let names: Vec<_> = kind.fields().map(|(name, _)| name).collect();
                    let help = format!("name it: {}", names.join(", "));
                    return cx.fail(Code::WrongType, first, "a pattern's fields have names", help);
                }
            },
            _ => return cx.wrong_type(node, &Self::shape()),
        };
        // Collected first, so that one run reports every field's fault.
        let wants: Vec<_> = (0..fields.len()).map(|at| read_field(kind, fields, at, cx)).collect();
        Some(Self { kind, wants: wants.into_iter().collect::<Option<_>>()? })
    }

    pub(crate) fn asks(&self, field: &str) -> bool {
        self.wants.iter().any(|(name, _)| *name == field)
    }
}

fn read_field(
    kind: &'static Kind,
    fields: &[Field],
    at: usize,
    cx: &mut Decoder<'_>,
) -> Option<(&'static str, Want)> {
    let Field { name, value, .. } = &fields[at];
    let fault = match kind.fields().find(|(own, _)| *own == name.text) {
        _ if fields[..at].iter().any(|earlier| earlier.name.text == name.text) => {
            let message = format!("the field `{}` is given twice", name.text);
            Diagnostic::error(Code::Duplicate, &name.span, message).help("remove one of them")
        }
        Some((name, holds)) => return Some((name, read_want(holds, value, cx)?)),
        None => {
            let message = format!("`{}` has no field `{}`", kind.name, name.text);
            Diagnostic::error(Code::UnknownField, &name.span, message)
                .help(hint(&name.text, kind.fields().map(|(name, _)| name)))
        }
    };
    cx.report(fault);
    None
}

fn read_want(holds: Holds, node: &Node, cx: &mut Decoder<'_>) -> Option<Want> {
    if node.is_bare("None") {
        return Some(Want::Nothing);
    }
    Some(match holds {
        Holds::Actor => Want::Actor(Actor::decode(node, cx)?),
        Holds::Number => Want::Number(Amount::decode(node, cx)?),
        Holds::Player => Want::Player(u64::decode(node, cx)?),
        Holds::Players => Want::Players(Vec::decode(node, cx)?),
        Holds::Flag => Want::Flag(bool::decode(node, cx)?),
        Holds::Text => Want::Text(String::decode(node, cx)?),
        Holds::Key(registry) => Want::Text(registry(node, cx)?),
        Holds::Word(words) => Want::Text(read_word(&words(), node, cx)?),
        Holds::Keys(registry) => {
            let keys: Vec<_> =
                Vec::<Node>::decode(node, cx)?.iter().map(|key| registry(key, cx)).collect();
            Want::Keys(keys.into_iter().collect::<Option<_>>()?)
        }
        Holds::Amounts(registry) => Want::Amounts(read_amounts(registry, node, cx)?),
        Holds::Values => Want::Amounts(Map::decode(node, cx)?.0),
        Holds::Pools => Want::Amounts(read_amounts(read_pool, node, cx)?),
        Holds::Cause => Want::Text(read_cause(node, cx)?),
    })
}

fn read_word(words: &[&str], node: &Node, cx: &mut Decoder<'_>) -> Option<String> {
    let found = words.iter().find(|word| node.is_bare(word));
    found.map(|&word| word.to_owned()).or_else(|| {
        let written = node.as_str().unwrap_or(node.span.text());
        let message = format!("`{}` is not one of this field's choices", node.span.text());
        cx.fail(Code::UnknownVariant, node, message, hint(written, words.iter().copied()))
    })
}

fn read_amounts(
    registry: Registry,
    node: &Node,
    cx: &mut Decoder<'_>,
) -> Option<Vec<(String, Amount)>> {
    let Value::Map(entries) = &node.value else {
        return cx.wrong_type(node, &Map::<String, Amount>::shape());
    };
    let read = |(key, amount): &(Node, Node)| registry(key, cx).zip(Amount::decode(amount, cx));
    entries.iter().map(read).collect::<Vec<_>>().into_iter().collect()
}

/// The key that is written at `node`, after redirects, if any of the registries has it.
macro_rules! key_among {
    ($node:expr, $cx:expr, $nouns:literal: $($record:ty),*) => {{
        let (written, keys) = (String::decode($node, $cx)?, $cx.catalog().keys());
        let found = None$(.or_else(|| keys.key(keys.id::<$record>(&written)?)))*;
        found.map(str::to_owned).or_else(|| {
            let known = std::iter::empty()$(.chain(keys.declared::<$record>().map(|it| it.1)))*;
            let message = format!("no {} is called `{written}`", $nouns);
            let help = $cx.shared::<Hints>().spend().word(&written, known);
            $cx.fail(Code::UnknownKey, $node, message, help)
        })
    }};
}

fn read_pool(node: &Node, cx: &mut Decoder<'_>) -> Option<String> {
    key_among!(node, cx, "resource or effect": StatDef, EffectDef)
}

fn read_cause(node: &Node, cx: &mut Decoder<'_>) -> Option<String> {
    key_among!(
        node, cx, "ability, effect, proc, zone, explosion or item":
        AbilityDef, EffectDef, ProcDef, ZoneDef, ExplosionDef, ItemDef
    )
}

impl Schema for Pattern {
    fn shape() -> Shape {
        Shape::Form { name: "a pattern", written: "a happening such as `Died(actor: \"boar\")`" }
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let Some(name) = node.name() else { return cx.wrong_type(node, &Self::shape()) };
        let Some(kind) = KINDS.iter().find(|kind| kind.name == name.text) else {
            let message = format!("no kind of happening is called `{}`", name.text);
            let help = hint(&name.text, KINDS.iter().map(|kind| kind.name));
            cx.report(Diagnostic::error(Code::UnknownVariant, &name.span, message).help(help));
            return None;
        };
        Self::of_kind(kind, node, cx)
    }
}
