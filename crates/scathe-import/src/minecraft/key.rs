//! Minecraft's keys, and the names of tags and values that are made from them.

use std::fmt;

use scathe_data::{Code, Diagnostic, Span};

use crate::Read;

pub(super) const MINECRAFT: &str = "minecraft";

/// Longer words are cut, so that a path of them still fits in a key.
const LONGEST_WORD: usize = 48;

/// What formulas already read as `v.name`.
const BUILT_IN: [&str; 11] = [
    "amount",
    "base_amount",
    "critical",
    "damage_amount",
    "distance",
    "impact_energy",
    "impact_speed",
    "index",
    "level",
    "luck",
    "stacks",
];

/// A key that is well formed both in Minecraft and in a pack.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub namespace: String,
    pub name: String,
}

impl Key {
    pub(super) fn parse(text: &str, span: &Span, warnings: &mut Vec<Diagnostic>) -> Read<Self> {
        let (namespace, name) = text.split_once(':').unwrap_or(("", text));
        let holds_only = |part: &str, marks: &str| {
            part.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || marks.contains(c))
        };
        if name.is_empty() || !holds_only(namespace, "_-.") || !holds_only(name, "_-./") {
            let message = format!("`{}` is not a key", text.escape_debug());
            let help = "a key is `namespace:name`, in lower-case letters, digits and `_-./`";
            return Err(Diagnostic::error(Code::BadKey, span, message).help(help));
        }
        let own = if namespace.is_empty() { MINECRAFT } else { namespace };
        let key = Self { namespace: own.replace('.', "_"), name: name.to_owned() };
        if namespace.contains('.') {
            let warning = Diagnostic::warning(Code::BadKey, span, "a namespace cannot hold `.`");
            warnings.push(warning.help(format!("it becomes `{key}`")));
        }
        Ok(key)
    }

    /// It as one step of a tag's path.
    pub(super) fn word(&self) -> String {
        word(&self.to_string())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.namespace, self.name)
    }
}

/// Any text as one step of a tag's path. Minecraft's `#tag` is `any_tag`.
pub(super) fn word(text: &str) -> String {
    let (prefix, key) = text.strip_prefix('#').map_or(("", text), |tag| ("any_", tag));
    let name = key.strip_prefix("minecraft:").unwrap_or(key);
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' };
    let word: String = prefix.chars().chain(name.chars().map(plain)).collect();
    match word.len() {
        0 => "_".to_owned(),
        1..=LONGEST_WORD => word,
        _ => format!("{}_{}", &word[..LONGEST_WORD], digest(text)),
    }
}

/// A word, or a path of words, as a name that a table can declare.
pub(super) fn value_name(path: &str) -> String {
    let name = path.replace('.', "_");
    let is_free = name.starts_with(|c: char| c.is_ascii_lowercase()) && !BUILT_IN.contains(&&*name);
    if is_free { name } else { format!("{MINECRAFT}_{name}") }
}

/// A word for something that cannot be spelled out, which is the same wherever it is written alike.
pub(super) fn fingerprint(kind: &str, details: &str) -> String {
    format!("{}_{}", word(kind), digest(details))
}

fn digest(text: &str) -> String {
    format!("{:08x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as u32)
}
