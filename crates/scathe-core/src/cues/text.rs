//! Players' text: message keys in content, and the Fluent catalogues that give their words.

use std::collections::BTreeMap;
use std::sync::Arc;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::resolver::errors::{ReferenceKind, ResolverError};
use fluent_bundle::{FluentArgs, FluentError, FluentResource};
use scathe_data::{Code, Decoder, Diagnostic, Node, Pack, Schema, Shape, Source, Span, hint};

/// How many messages one load compares in search of likely fixes. Each search reads them all, so
/// with no bound a pack full of wrong keys would take quadratic time to refuse.
const MAX_COMPARISONS: usize = 200_000;

/// How many it has compared so far.
#[derive(Default)]
struct Comparisons(usize);

/// What players are shown of a record.
#[derive(Debug, Default, Schema)]
pub struct Ui {
    /// The message key of its name.
    pub(crate) name: Option<MessageKey>,
    /// The message key of its description.
    pub(crate) description: Option<MessageKey>,
    /// The game's name for its icon.
    icon: Option<String>,
}

impl Ui {
    /// The message key of its name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_ref().map(|key| key.0.as_str())
    }

    /// The message key of its description.
    pub fn description(&self) -> Option<&str> {
        self.description.as_ref().map(|key| key.0.as_str())
    }

    /// The game's name for its icon.
    pub fn icon(&self) -> Option<&str> {
        self.icon.as_deref()
    }
}

/// The key of a message, written `"a.b.name"` or `Key("a.b.name")`.
#[derive(Debug)]
pub(crate) struct MessageKey(pub String);

impl Schema for MessageKey {
    fn shape() -> Shape {
        Shape::Form { name: "a message key", written: "a key such as \"duel.item.sword.name\"" }
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let node = node.unwrap_named("Key").unwrap_or(node);
        let key = String::decode(node, cx)?;
        let messages = Arc::clone(cx.shared::<Arc<Messages>>());
        // A game that keeps its text elsewhere has no catalogue here to check against.
        let mut names = crate::formulas::names_in_scope(cx);
        names.extend(["level", "stacks"].map(str::to_owned));
        let values: Vec<_> = names.iter().map(|name| (name.clone(), 1.0)).collect();
        let mut is_found = messages.languages.is_empty();
        for language in messages.languages.keys() {
            let mut faults = Vec::new();
            is_found |= messages.format(language, &key, &values, &mut faults).is_some();
            for fault in faults {
                let (message, help) = match fault {
                    FluentError::ResolverError(ResolverError::Reference(
                        ReferenceKind::Variable { id },
                    )) => (
                        format!("reads `${id}`, which this record does not declare in `values`"),
                        hint(&id, names.iter().map(String::as_str)),
                    ),
                    fault => (
                        format!("cannot be put into words: {fault}"),
                        "correct the catalogue".to_owned(),
                    ),
                };
                cx.fail::<()>(
                    Code::UnknownName,
                    node,
                    format!("in `{language}`, `{}` {message}", fluent_id(&key)),
                    help,
                );
            }
        }
        if is_found {
            return Some(Self(key));
        }
        let Comparisons(made) = cx.shared::<Comparisons>();
        let help = if *made < MAX_COMPARISONS {
            *made += messages.ids.len();
            hint(&fluent_id(&key), messages.ids.iter().map(String::as_str))
        } else {
            "check its spelling, or write it in a catalogue".to_owned()
        };
        cx.fail(
            Code::UnknownKey,
            node,
            format!("no catalogue has the message `{}`", fluent_id(&key)),
            help,
        )
    }
}

/// Fluent's identifiers hold no dot or slash, so a key's are written as dashes there.
fn fluent_id(key: &str) -> String {
    key.replace(['.', '/'], "-")
}

/// One spelling for `pt-BR`, `pt_BR` and `PT-br`, which all name one language.
fn language_tag(language: &str) -> String {
    language.to_ascii_lowercase().replace('_', "-")
}

/// Where one pack has written each message, by language and id.
type Written = BTreeMap<(String, String), Span>;

/// The messages of every pack, by language.
#[derive(Default)]
pub(crate) struct Messages {
    languages: BTreeMap<String, FluentBundle<FluentResource>>,
    ids: Vec<String>,
}

impl Messages {
    /// Reads `locales/<language>/*.ftl`. A later pack's message replaces an earlier one's.
    pub(crate) fn read<'p>(packs: impl Iterator<Item = &'p Pack>, cx: &mut Decoder<'_>) -> Self {
        let mut messages = Self::default();
        for pack in packs {
            let mut written = Written::new();
            for (path, source) in pack.sources("locales", "ftl") {
                match (source, path.split_once('/')) {
                    (Err(fault), _) => cx.report(fault),
                    (Ok(source), Some((language, _))) => {
                        messages.add(&language_tag(language), &source, &mut written, cx)
                    }
                    (Ok(source), None) => {
                        let fault = Diagnostic::error(
                            Code::UnknownFolder,
                            &source.span(0..0),
                            "this catalogue has no language",
                        );
                        cx.report(fault.help("move it into a folder such as `locales/en/`"));
                    }
                }
            }
        }
        messages
    }

    fn add(
        &mut self,
        language: &str,
        source: &Source,
        written: &mut Written,
        cx: &mut Decoder<'_>,
    ) {
        // Fluent takes a tab for text, even where it indents or aligns.
        let resource = FluentResource::try_new(source.text().replace('\t', " ")).unwrap_or_else(
            |(resource, faults)| {
                for fault in faults {
                    let start = source.text().floor_char_boundary(fault.pos.start);
                    let fault = Diagnostic::error(
                        Code::Syntax,
                        &source.span(start..start),
                        fault.kind.to_string(),
                    );
                    cx.report(fault.help(
                        "a message is `name = text`, with dashes in its name in place of dots",
                    ));
                }
                resource
            },
        );
        for entry in resource.entries() {
            let fluent_syntax::ast::Entry::Message(message) = entry else { continue };
            let id: &str = message.id.name;
            let start = id.as_ptr().addr() - resource.source().as_ptr().addr();
            let span = source.span(start..start + id.len());
            if let Some(other) = written.insert((language.to_owned(), id.to_owned()), span.clone())
            {
                let message = format!("the message `{id}` is written twice");
                let fault = Diagnostic::error(Code::Duplicate, &span, message);
                cx.report(fault.help("remove one of them").related(&other, "the other"));
            }
            self.ids.push(id.to_owned());
        }
        let bundle = self.languages.entry(language.to_owned()).or_insert_with(|| {
            let mut bundle =
                FluentBundle::new_concurrent(vec![language.parse().unwrap_or_default()]);
            bundle.set_use_isolating(false);
            bundle
        });
        bundle.add_resource_overriding(resource);
    }

    /// The words of a message in `language`, or else in that language without its region.
    pub(crate) fn text(
        &self,
        language: &str,
        key: &str,
        values: &[(String, f32)],
    ) -> Option<String> {
        self.format(language, key, values, &mut Vec::new())
    }

    fn format(
        &self,
        language: &str,
        key: &str,
        values: &[(String, f32)],
        faults: &mut Vec<FluentError>,
    ) -> Option<String> {
        // To hundredths, since a tenth as an `f32` has many more digits as an `f64`.
        let values: FluentArgs<'_> = values
            .iter()
            .map(|(name, value)| (name.as_str(), (f64::from(*value) * 100.0).round() / 100.0 + 0.0))
            .collect();
        let language = language_tag(language);
        [Some(language.as_str()), language.split('-').next()].into_iter().flatten().find_map(
            |language| {
                let bundle = self.languages.get(language)?;
                let pattern = bundle.get_message(&fluent_id(key))?.value()?;
                Some(bundle.format_pattern(pattern, Some(&values), faults).into_owned())
            },
        )
    }

    /// The name of the record `key`: its own message, or `<namespace>.<kind>.<name>.name`, or its key in words.
    pub(crate) fn name(
        &self,
        language: &str,
        kind: &str,
        key: &str,
        written: Option<&str>,
    ) -> String {
        let (namespace, name) = key.split_once(':').unwrap_or(("", key));
        let usual = format!("{namespace}.{kind}.{name}.name");
        self.text(language, written.unwrap_or(&usual), &[]).unwrap_or_else(|| {
            let mut words = name.rsplit('/').next().unwrap_or(name).replace(['_', '-', '.'], " ");
            words.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            words
        })
    }
}
