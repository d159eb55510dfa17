//! Trying another value in content without saving it.
//!
//! A patch cannot reach into a list, and most of an ability's numbers are in one. So this changes
//! the text where the value is written, as a designer would, and the loader then checks it.

use std::ops::Range;

use scathe_core::Pack;
use scathe_data::{Node, Source, Value, hint, parse};

use super::StudyError;

/// Packs and a scenario as text, to be changed in memory before they are loaded.
#[derive(Clone, Debug)]
pub struct Draft {
    packs: Vec<Pack>,
    scenario: Source,
}

/// A declaration or a patch of a record, the scenario, or one of its actors.
struct Owner {
    key: String,
    /// The registry's folder, or `actors`.
    registry: String,
    /// The pack's place and the path in it. The scenario has none.
    file: Option<(usize, String)>,
    node: Node,
}

impl Draft {
    /// As they are written.
    pub fn new(packs: Vec<Pack>, scenario: Source) -> Self {
        Self { packs, scenario }
    }

    /// The packs as they now stand.
    pub fn packs(&self) -> &[Pack] {
        &self.packs
    }

    /// The scenario as it now stands.
    pub fn scenario(&self) -> &Source {
        &self.scenario
    }

    /// Writes `value` at a path such as `duel:boar#stats.core:max_health`.
    ///
    /// Before the `#` is a record's key, an actor's name or `scenario`. After it are fields, map
    /// keys and places in lists, of which the last few are enough if only one value ends so. What
    /// is not written yet is added. `value` is RON, but text needs no quotes.
    ///
    /// # Errors
    /// If the path is malformed, or names no record or several values.
    pub fn set(&mut self, path: &str, value: &str) -> Result<(), StudyError> {
        let (owner, inside) =
            path.split_once('#').filter(|it| !it.1.is_empty()).ok_or_else(|| {
                let example = "`game:boar#stats.core:max_health`";
                StudyError::new(format!("`{path}` is not a path; write one such as {example}"))
            })?;
        let owners = self.owners_called(owner)?;
        let written = written_at(&owners, inside)?;
        if written.is_empty() {
            let owner = only_registry(&owners, inside)?;
            let (at, text) = addition(&owner.node, inside, &as_ron(value, None))?;
            self.rewrite(owner, at..at, &text);
        }
        // A patch may set what a declaration does. Later text goes first, so earlier stays put.
        for (owner, old) in written.into_iter().rev() {
            self.rewrite(owner, old.span.bytes(), &as_ron(value, Some(old)));
        }
        Ok(())
    }

    fn owners_called(&self, name: &str) -> Result<Vec<Owner>, StudyError> {
        let is_meant = |it: &Owner| it.key == name || format!("{}/{}", it.registry, it.key) == name;
        let (meant, others): (Vec<_>, Vec<_>) = self.owners().into_iter().partition(is_meant);
        if meant.is_empty() {
            let help = hint(name, others.iter().map(|owner| owner.key.as_str()));
            return Err(StudyError::new(format!("no record or actor is called `{name}`; {help}")));
        }
        Ok(meant)
    }

    /// All that can be parsed. Loading reports the rest.
    fn owners(&self) -> Vec<Owner> {
        let mut owners = Vec::new();
        let mut add = |root: &Node, field, registry: &str, file: Option<(usize, String)>| {
            let nodes = match &root.value {
                Value::List(items) => items,
                _ => std::slice::from_ref(root),
            };
            owners.extend(nodes.iter().filter_map(|node| {
                let key = node.field(field)?.as_str()?.to_owned();
                Some(Owner {
                    key,
                    registry: registry.into(),
                    file: file.clone(),
                    node: node.clone(),
                })
            }));
        };
        for (at, pack) in self.packs.iter().enumerate() {
            for (below, source) in pack.sources("data", "ron") {
                if let Ok(Some(root)) = source.and_then(|source| parse(&source)) {
                    let registry = below.split('/').next().unwrap_or_default();
                    add(&root, "id", registry, Some((at, format!("data/{below}"))));
                }
            }
        }
        if let Ok(Some(node)) = parse(&self.scenario) {
            node.field("actors").inspect(|actors| add(actors, "name", "actors", None));
            owners.push(Owner {
                key: "scenario".into(),
                registry: "scenarios".into(),
                file: None,
                node,
            });
        }
        owners
    }

    fn rewrite(&mut self, owner: &Owner, bytes: Range<usize>, new: &str) {
        let spliced = |source: &Source| {
            [&source.text()[..bytes.start], new, &source.text()[bytes.end..]].concat()
        };
        let Some((at, path)) = &owner.file else {
            self.scenario = Source::new(self.scenario.name(), &spliced(&self.scenario));
            return;
        };
        let pack = self.packs.remove(*at);
        let is_file = |below: &str| path.strip_prefix("data/") == Some(below);
        let source = pack.sources("data", "ron").find(|(below, _)| is_file(below));
        let source = source.and_then(|(_, source)| source.ok()).expect("it was just parsed");
        self.packs.insert(*at, pack.with(path, spliced(&source)));
    }
}

/// Every value inside `node`, with its path, outer ones first.
fn descendants<'n>(node: &'n Node, path: &str) -> Vec<(String, &'n Node)> {
    let children: Vec<(String, &Node)> = match &node.value {
        Value::Record(_, fields) => {
            fields.iter().map(|field| (field.name.text.clone(), &field.value)).collect()
        }
        Value::Map(entries) => {
            let word = |key: &Node| key.as_str().unwrap_or(key.span.text()).to_owned();
            entries.iter().map(|(key, value)| (word(key), value)).collect()
        }
        Value::List(items) | Value::Tuple(_, items) => {
            items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect()
        }
        _ => Vec::new(),
    };
    let with_own = |(step, child): (String, &'n Node)| {
        let path = if path.is_empty() { step } else { format!("{path}.{step}") };
        let below = descendants(child, &path);
        [(path, child)].into_iter().chain(below)
    };
    children.into_iter().flat_map(with_own).collect()
}

/// The places where the one value that `inside` names is written.
fn written_at<'o>(
    owners: &'o [Owner],
    inside: &str,
) -> Result<Vec<(&'o Owner, &'o Node)>, StudyError> {
    let ending = format!(".{inside}");
    let all = owners.iter().flat_map(|owner| {
        descendants(&owner.node, "").into_iter().map(move |(path, node)| (owner, path, node))
    });
    let (whole, ends): (Vec<_>, Vec<_>) = all
        .filter(|(_, path, _)| path == inside || path.ends_with(&ending))
        .partition(|(_, path, _)| path == inside);
    let found = if whole.is_empty() { ends } else { whole };
    let is_one =
        found.windows(2).all(|it| (&it[0].0.registry, &it[0].1) == (&it[1].0.registry, &it[1].1));
    if is_one {
        return Ok(found.into_iter().map(|(owner, _, node)| (owner, node)).collect());
    }
    let line = |(owner, path, node): &(&Owner, String, &Node)| {
        format!("\n  {}/{}#{path} at {}", owner.registry, owner.key, node.span)
    };
    let lines: String = found.iter().map(line).collect();
    Err(StudyError::new(format!(
        "`{inside}` could be any of these; write more of its path:{lines}"
    )))
}

/// The last word on a record, unless records in several registries share its key.
fn only_registry<'o>(owners: &'o [Owner], inside: &str) -> Result<&'o Owner, StudyError> {
    let last = owners.last().expect("a name with no owner is refused");
    match owners.iter().find(|owner| owner.registry != last.registry) {
        None => Ok(last),
        Some(other) => {
            let [a, b] = [other, last].map(|it| format!("`{}/{}#{inside}`", it.registry, it.key));
            Err(StudyError::new(format!("two records are called `{}`; write {a} or {b}", last.key)))
        }
    }
}

/// Where in the text of `record` to insert what, for it to have `value` at the path `inside`.
fn addition(record: &Node, inside: &str, value: &str) -> Result<(usize, String), StudyError> {
    let beyond =
        |(path, node): (String, _)| Some((inside.strip_prefix(&path)?.strip_prefix('.')?, node));
    let deepest = descendants(record, "").into_iter().filter_map(beyond).next_back();
    let (rest, parent) = deepest.unwrap_or((inside, record));
    let opening = match (&parent.value, starts_with_key(rest)) {
        (Value::Map(_), true) => parent.span.text().find('{'),
        (Value::Record(..), false) => parent.span.text().find('('),
        (Value::Tuple(None, items), false) if items.is_empty() => parent.span.text().find('('),
        _ => None,
    };
    let opening = opening.ok_or_else(|| {
        let paths: Vec<_> = descendants(record, "").into_iter().map(|(path, _)| path).collect();
        let help = hint(inside, paths.iter().map(String::as_str));
        StudyError::new(format!("nothing is at `{inside}`, and it cannot be added; {help}"))
    })?;
    Ok((parent.span.bytes().start + opening + 1, format!("{}, ", entry(rest, value))))
}

/// Whether a path starts with a map's key, which unlike a field has a namespace or a capital.
fn starts_with_key(path: &str) -> bool {
    is_variant(path) || path.split('.').next().is_some_and(|step| step.contains(':'))
}

fn is_variant(path: &str) -> bool {
    path.starts_with(char::is_uppercase)
}

/// `value` inside the fields of `path`. A key may hold dots, so it takes the rest of the path.
fn entry(path: &str, value: &str) -> String {
    match path.split_once('.') {
        _ if starts_with_key(path) && !is_variant(path) => format!("{path:?}: {value}"),
        Some((field, rest)) if starts_with_key(rest) => {
            format!("{field}: {{{}}}", entry(rest, value))
        }
        Some((field, rest)) => format!("{field}: ({})", entry(rest, value)),
        None => format!("{path}: {value}"),
    }
}

/// `value`, in quotes if it can only be text or is a bare word in the place of `old` text.
fn as_ron(value: &str, old: Option<&Node>) -> String {
    let was_text = old.is_some_and(|old| old.as_str().is_some());
    match parse(&Source::new("value", value)) {
        Ok(Some(node)) if !(was_text && node.is_bare(value)) => node.span.text().to_owned(),
        _ => format!("{value:?}"),
    }
}
