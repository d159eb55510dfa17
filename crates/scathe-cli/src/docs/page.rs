//! The reference, as Markdown.

use scathe::data::{Body, FieldShape, RegistryShape, Shape, VariantShape};

use super::types::{self, Type};

const INTRODUCTION: &str = "# Reference

Every record that a pack can hold, with each field's type and default. `scathe docs` writes this page from the schemas that check packs.
A field with no default may be left out, unless it is marked as required.
";

pub(super) struct Page {
    /// Those that files declare, in order of name.
    registries: Vec<RegistryShape>,
    types: Vec<Type>,
}

impl Page {
    pub(super) fn new(all: &[RegistryShape]) -> Self {
        let mut registries: Vec<_> = all.iter().filter(|it| it.in_files).copied().collect();
        registries.sort_by_key(|it| it.name);
        Self { registries, types: types::reachable(all) }
    }

    pub(super) fn whole(&self) -> String {
        let folders = self
            .registries
            .iter()
            .map(|it| row(&[&format!("`data/{}/`", it.name), &self.written((it.shape)())]));
        let index = format!("| Folder | Holds |\n|---|---|\n{}", folders.collect::<String>());
        let sections = self.types.iter().map(|it| self.section(it));
        [INTRODUCTION.to_owned(), index].into_iter().chain(sections).collect::<Vec<_>>().join("\n")
    }

    /// The sections on the types that have this name or this folder.
    pub(super) fn about(&self, name: &str) -> Option<String> {
        let named = self.types.iter().filter(|it| {
            it.name.eq_ignore_ascii_case(name) || self.homes(it).any(|home| home.name == name)
        });
        named.map(|it| self.section(it)).reduce(|all, next| format!("{all}\n{next}"))
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.registries.iter().map(|it| it.name).chain(self.types.iter().map(|it| it.name))
    }

    /// The registries whose records are of this type.
    fn homes<'a>(&'a self, own: &'a Type) -> impl Iterator<Item = &'a RegistryShape> {
        self.registries.iter().filter(move |it| Type::of((it.shape)()).is_some_and(|it| it.is(own)))
    }

    /// Its name, with a number if an earlier type has that too.
    fn heading(&self, own: &Type) -> String {
        let namesakes = self.types.iter().filter(|it| it.name == own.name);
        match namesakes.take_while(|it| !it.is(own)).count() {
            0 => own.name.to_owned(),
            earlier => format!("{} {}", own.name, earlier + 1),
        }
    }

    fn link(&self, words: &str, to: Shape) -> String {
        match Type::of(to) {
            Some(it) => {
                format!("[{words}](#{})", self.heading(&it).to_lowercase().replace(' ', "-"))
            }
            None => words.to_owned(),
        }
    }

    fn section(&self, own: &Type) -> String {
        let mut text = format!("## {}\n\n{}", self.heading(own), on_one_line(own.doc));
        for home in self.homes(own) {
            let extends = if home.extends { ", and may say `extends`" } else { "" };
            text += &format!(" In `data/{}/` it has an `id`{extends}.", home.name);
        }
        if let Some(rest) = own.rest {
            text += &format!(" It is written as {}, with these fields too.", self.written(rest()));
        }
        let fields = own.fields.iter().map(|field| self.field("", field));
        let rows: String = fields.chain(own.variants.iter().map(|it| self.variant(it))).collect();
        if rows.is_empty() {
            return text + "\n";
        }
        let first = if own.variants.is_empty() { "Field" } else { "Variant" };
        format!("{text}\n\n| {first} | Type | Default | Meaning |\n|---|---|---|---|\n{rows}")
    }

    fn variant(&self, variant: &VariantShape) -> String {
        let (inner, fields) = match &variant.body {
            Body::Record(record) => (record.rest, record.fields),
            Body::Wraps(inner) => (Some(*inner), &[][..]),
            _ => (None, &[][..]),
        };
        let inner = inner.map(|inner| self.written(inner())).unwrap_or_default();
        let head = row(&[&format!("`{}`", variant.name), &inner, "", variant.doc]);
        let prefix = format!("{}.", variant.name);
        fields.iter().fold(head, |rows, field| rows + &self.field(&prefix, field))
    }

    fn field(&self, prefix: &str, field: &FieldShape) -> String {
        let mut written = self.written((field.shape)());
        let bounds = &field.bounds;
        let worded = [("at least", bounds.min), ("above", bounds.above), ("at most", bounds.max)];
        written.extend(worded.iter().filter_map(|&(words, n)| Some(format!(", {words} {}", n?))));
        let default = match field.default {
            Some(default) => format!("`{default}`"),
            None if field.required => "required".to_owned(),
            None => String::new(),
        };
        row(&[&format!("`{prefix}{}`", field.name), &written, &default, field.doc])
    }

    /// What may be written, with links to the types in it.
    fn written(&self, shape: Shape) -> String {
        let each = |shapes: &[fn() -> Shape]| {
            shapes.iter().map(|it| self.written(it())).collect::<Vec<_>>()
        };
        match shape {
            Shape::Key { registry, noun, .. } => {
                let home = self.registries.iter().find(|it| it.name == registry);
                let noun = home.map_or(noun.to_owned(), |it| self.link(noun, (it.shape)()));
                format!("{noun} key")
            }
            Shape::Optional(inner) => self.written(inner()),
            Shape::List(item) => format!("\\[{}, ..\\]", self.written(item())),
            Shape::Map(key, value) => format!("{{{}}}", each(&[key, value]).join(": ")),
            Shape::Tuple(items) => format!("({})", each(items).join(", ")),
            Shape::Either(shapes) => each(shapes).join(" or "),
            _ => Type::of(shape).map_or_else(|| shape.describe(), |it| self.link(it.name, shape)),
        }
    }
}

/// A doc comment's links into Rust lead nowhere from here, so only their words are kept.
fn on_one_line(text: &str) -> String {
    let mut line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    while let Some((before, after)) = line.split_once("](crate::")
        && let Some(((start, words), (_, end))) = before.rsplit_once('[').zip(after.split_once(')'))
    {
        line = format!("{start}{words}{end}");
    }
    line
}

fn row(cells: &[&str]) -> String {
    let cells: Vec<_> = cells.iter().map(|it| on_one_line(it).replace('|', "\\|")).collect();
    format!("| {} |\n", cells.join(" | "))
}
