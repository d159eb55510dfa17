//! Which keys in a file are old, and what they are now.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use scathe::data::{Code, Node, Source, Span, Value, parse};
use scathe::{Diagnostic, Pack, Rules};

/// The kinds of record whose name is a message that is called after their key.
const NAMED_KINDS: [&str; 4] = ["ability", "archetype", "effect", "item"];

/// A key as it is written, and what to write there.
pub(super) struct Rename {
    pub span: Span,
    pub new: String,
}

#[derive(Default)]
pub(super) struct Found {
    /// In the order in which they are written.
    pub renames: Vec<Rename>,
    /// Old keys that are left, because they may mean a record that still has them, and old messages.
    pub doubts: Vec<Diagnostic>,
}

pub(super) struct Renamer<'a> {
    redirects: BTreeMap<String, String>,
    /// The old keys, by the id of the message that would name each as a record of some kind.
    old_names: BTreeMap<String, String>,
    declared: BTreeSet<&'a str>,
    text_fields: Vec<&'static str>,
}

impl<'a> Renamer<'a> {
    /// `rules` are those of `packs`.
    pub(super) fn new(packs: &[Pack], rules: &'a Rules) -> Self {
        let redirects: BTreeMap<_, _> = packs.iter().filter_map(redirects_of).flatten().collect();
        let named = |old: &String| NAMED_KINDS.map(|kind| (usual_name(old, kind), old.clone()));
        Self {
            // In reverse, so that the first of two keys with one name is kept.
            old_names: redirects.keys().rev().flat_map(named).collect(),
            redirects,
            declared: rules.fingerprints().map(|(_, key, _)| key).collect(),
            text_fields: crate::docs::text_fields(rules.registries()),
        }
    }

    pub(super) fn search(&self, node: &Node, found: &mut Found) {
        match &node.value {
            Value::Text(text) => keys_in(text.as_str())
                .for_each(|at| self.judge(&text.as_str()[at.clone()], text.span(at), found)),
            Value::List(items) | Value::Tuple(_, items) => {
                items.iter().for_each(|item| self.search(item, found));
            }
            Value::Map(entries) => {
                entries.iter().flat_map(|(a, b)| [a, b]).for_each(|it| self.search(it, found));
            }
            Value::Record(_, fields) => {
                for field in fields {
                    let (name, doubts) = (field.name.text.as_str(), found.doubts.len());
                    if name == "id" {
                        // Declaring the record that keeps an old key is no cause for doubt.
                        self.search(&field.value, found);
                        found.doubts.truncate(doubts);
                    } else if !self.text_fields.contains(&name) {
                        self.search(&field.value, found);
                    }
                }
            }
            _ => {}
        }
    }

    /// Warns of each message in a catalogue that names a record by a key that it no longer has.
    pub(super) fn search_catalogue(&self, source: &Source, found: &mut Found) {
        let mut start = 0;
        for line in source.text().split_inclusive('\n') {
            let id = line.split('=').next().unwrap_or_default().trim_end();
            let span = source.span(start..start + id.len());
            start += line.len();
            if let Some(new) =
                NAMED_KINDS.iter().find_map(|kind| self.renamed_message(id, kind, &span))
            {
                let message = format!("`{id}` no longer names its record");
                let help = format!("call it `{new}`, or write it as the record's `name`");
                found.doubts.push(Diagnostic::warning(Code::UnknownKey, &span, message).help(help));
            }
        }
    }

    /// What the message `id` is to be called, if it is the usual name of a renamed record of `kind`.
    fn renamed_message(&self, id: &str, kind: &str, span: &Span) -> Option<String> {
        let (namespace, name) = id.strip_suffix("-name")?.split_once(&format!("-{kind}-"))?;
        let listed = self.old_names.get(id).filter(|old| usual_name(old, kind) == id).cloned();
        let mut found = Found::default();
        self.judge(&listed.unwrap_or(format!("{namespace}:{name}")), span.clone(), &mut found);
        found.renames.pop().map(|it| usual_name(&it.new, kind))
    }

    fn judge(&self, old: &str, span: Span, found: &mut Found) {
        let next = |key: &String| self.redirects.get(key).map(|new| self.moved(new));
        let chain =
            std::iter::successors(Some(self.moved(old)), next).take(self.redirects.len() + 1);
        let mut meanings = chain.filter(|key| self.declared.contains(key.as_str()));
        let Some(new) = meanings.next() else { return };
        if let Some(other) = meanings.next() {
            let message = format!("`{old}` is left, because a record is still called `{new}`");
            let help = format!("if this is another kind of record, write `{other}`");
            found.doubts.push(Diagnostic::warning(Code::Duplicate, &span, message).help(help));
        } else if new != old {
            found.renames.push(Rename { span, new });
        }
    }

    /// `key` in what its namespace is called now.
    fn moved(&self, key: &str) -> String {
        let (namespace, name) = key.split_at(key.find(':').map_or(0, |colon| colon + 1));
        let names =
            std::iter::successors(self.redirects.get(namespace), |it| self.redirects.get(*it));
        format!("{}{name}", names.last().map_or(namespace, String::as_str))
    }
}

/// The id of the message that names a record which gives no `name`.
fn usual_name(key: &str, kind: &str) -> String {
    key.replacen(':', &format!("-{kind}-"), 1).replace(['.', '/'], "-") + "-name"
}

fn redirects_of(pack: &Pack) -> Option<Vec<(String, String)>> {
    let (path, bytes) = pack.visible_files().find(|it| it.0.eq_ignore_ascii_case("pack.ron"))?;
    let manifest = parse(&Source::decode(path, bytes).ok()?).ok()??;
    let Value::Map(entries) = &manifest.field("redirects")?.value else { return None };
    let texts = entries.iter().filter_map(|(old, new)| old.as_str().zip(new.as_str()));
    Some(texts.map(|(old, new)| (old.to_owned(), new.to_owned())).collect())
}

/// Whatever looks like a key in a string, which may be one key, a formula or the name of a measure.
fn keys_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let in_namespace = |c: char| c.is_alphanumeric() || "_-".contains(c);
    text.match_indices(':').map(move |(colon, _)| {
        let before = text[..colon].trim_end_matches(in_namespace);
        let after = text[colon + 1..].trim_start_matches(|c| in_namespace(c) || "./".contains(c));
        before.len()..text.len() - after.len()
    })
}
