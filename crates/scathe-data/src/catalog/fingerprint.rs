//! The content hash: what the records say, and nothing of how they are laid out.

use xxhash_rust::xxh3::Xxh3;

use super::shelf::Nodes;
use crate::keys::Redirects;
use crate::syntax::whole_number;
use crate::{Node, Registries, Value};

const EXACT_BELOW: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub(super) fn content_hash(
    registries: &Registries,
    records: &[Nodes],
    redirects: &Redirects,
) -> u64 {
    let mut entries = Vec::new();
    for (registry, nodes) in registries.iter().zip(records) {
        for (key, node) in nodes {
            entries.push(digest(
                b'e',
                [text(registry.name), text(key), node.as_ref().map_or(0, of_node)],
            ));
        }
    }
    entries.extend(redirects.0.iter().map(|(old, new)| digest(b'>', [text(old), text(new)])));
    unordered(b'c', entries)
}

pub(super) fn of_node(node: &Node) -> u64 {
    let name = node.name().map_or(0, |name| text(&name.text));
    match &node.value {
        Value::Bool(value) => digest(b'b', [u64::from(*value)]),
        // Whole numbers this large share a float, and are decoded from their digits.
        Value::Number(value) if value.abs() >= EXACT_BELOW => {
            digest(b'n', [value.to_bits(), whole_number(node.span.text()).unwrap_or(0) as u64])
        }
        Value::Number(value) => digest(b'n', [value.to_bits()]),
        Value::Text(value) => text(value.as_str()),
        Value::List(items) => digest(b'l', items.iter().map(of_node)),
        Value::Tuple(_, items) => digest(b't', [name].into_iter().chain(items.iter().map(of_node))),
        // A map is decoded in the order written, so that order can change how a game plays.
        Value::Map(entries) => {
            digest(b'm', entries.iter().flat_map(|(key, value)| [of_node(key), of_node(value)]))
        }
        Value::Record(_, fields) => {
            let fields =
                fields.iter().map(|f| digest(b':', [text(&f.name.text), of_node(&f.value)]));
            unordered(b'r', fields.chain([name]).collect())
        }
    }
}

fn text(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

fn unordered(kind: u8, mut parts: Vec<u64>) -> u64 {
    parts.sort_unstable();
    digest(kind, parts)
}

fn digest(kind: u8, parts: impl IntoIterator<Item = u64>) -> u64 {
    let mut hasher = Xxh3::new();
    hasher.update(&[kind]);
    parts.into_iter().for_each(|part| hasher.update(&part.to_le_bytes()));
    hasher.digest()
}
