//! Questions about a set of tags.

use std::collections::BTreeMap;

use scathe_data::{Decoder, Node, Schema, Shape, Value};

use super::{TagDef, TagId};

/// A tag with its descendants. Ids follow the sorted keys, so that is one range of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TagMatch {
    first: u32,
    count: u32,
}

/// How many tags each tag's family has, by index.
#[derive(Default)]
struct FamilySizes(Vec<u32>);

impl TagMatch {
    pub(super) fn family(tag: TagId, cx: &mut Decoder<'_>) -> Self {
        let keys = cx.catalog().keys();
        let sizes = &mut cx.shared::<FamilySizes>().0;
        if sizes.is_empty() {
            let indices: BTreeMap<_, _> =
                keys.declared::<TagDef>().map(|(id, key)| (key, id.index())).collect();
            sizes.resize(indices.len(), 1);
            for key in indices.keys() {
                let ancestors =
                    key.match_indices('.').filter_map(|(dot, _)| indices.get(&key[..dot]));
                ancestors.for_each(|&ancestor| sizes[ancestor] += 1);
            }
        }
        Self { first: tag.index() as u32, count: sizes[tag.index()] }
    }

    #[inline]
    pub(crate) fn covers(self, tag: TagId) -> bool {
        (tag.index() as u32).wrapping_sub(self.first) < self.count
    }

    #[inline]
    pub(crate) fn is_in(self, tags: &[TagId]) -> bool {
        tags.iter().any(|&tag| self.covers(tag))
    }
}

impl Schema for TagMatch {
    fn shape() -> Shape {
        let written = "a tag's key, which its descendants match too, or `Exact(\"key\")`";
        Shape::Form { name: "a tag", written }
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match &node.value {
            Value::Tuple(_, items) if node.is_named("Exact") && items.len() == 1 => {
                Some(Self { first: TagId::decode(&items[0], cx)?.index() as u32, count: 1 })
            }
            _ => Some(Self::family(TagId::decode(node, cx)?, cx)),
        }
    }
}

/// Which sets of tags match. Each part that is written must hold, so `()` matches any set.
///
/// A single key stands for `(any: [key])`, and a list of keys for `(any: list)`.
#[derive(Clone, Debug, Default, PartialEq, Schema)]
#[schema(around = Self::or_keys)]
pub struct TagQuery {
    /// Each of these is present.
    all: Vec<TagMatch>,
    /// One of these is present.
    any: Vec<TagMatch>,
    /// None of these is present.
    none: Vec<TagMatch>,
    /// One of these queries matches.
    or: Vec<TagQuery>,
    /// This query does not match.
    not: Option<Box<TagQuery>>,
}

impl TagQuery {
    fn or_keys(
        node: &Node,
        cx: &mut Decoder<'_>,
        decode: fn(&Node, &mut Decoder<'_>) -> Option<Self>,
    ) -> Option<Self> {
        let any = match &node.value {
            // This is how `ContextTags("key")` arrives.
            Value::Tuple(None, items) if items.len() == 1 => return Self::decode(&items[0], cx),
            _ if node.is_named("Exact") => vec![TagMatch::decode(node, cx)?],
            Value::Text(_) => vec![TagMatch::decode(node, cx)?],
            Value::List(_) => Vec::decode(node, cx)?,
            _ => return decode(node, cx),
        };
        Some(Self { any, ..Self::default() })
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether the set for which `has` answers matches.
    #[inline]
    pub(crate) fn test(&self, has: &impl Fn(TagMatch) -> bool) -> bool {
        self.all.iter().all(|&tag| has(tag))
            && (self.any.is_empty() || self.any.iter().any(|&tag| has(tag)))
            && !self.none.iter().any(|&tag| has(tag))
            && ((self.or.is_empty() && self.not.is_none()) || self.test_inner(has))
    }

    #[inline(never)]
    fn test_inner(&self, has: &impl Fn(TagMatch) -> bool) -> bool {
        (self.or.is_empty() || self.or.iter().any(|query| query.test(has)))
            && self.not.as_ref().is_none_or(|query| !query.test(has))
    }

    /// Whether `tags` match.
    #[inline]
    pub fn accepts(&self, tags: &[TagId]) -> bool {
        self.test(&|wanted| wanted.is_in(tags))
    }
}
