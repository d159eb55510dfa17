//! Every record and choice that content can write, found by following the registries' schemas.

use scathe::data::{Body, FieldShape, RecordShape, RegistryShape, Shape, VariantShape};

/// A record or a choice.
#[derive(Clone, Copy)]
pub(super) struct Type {
    pub name: &'static str,
    pub doc: &'static str,
    pub fields: &'static [FieldShape],
    pub variants: &'static [VariantShape],
    /// What takes a record's name and its other fields.
    pub rest: Option<fn() -> Shape>,
}

impl Type {
    pub(super) fn of(shape: Shape) -> Option<Self> {
        match shape {
            Shape::Record(&RecordShape { name, doc, fields, rest, .. }) => {
                Some(Self { name, doc, fields, variants: &[], rest })
            }
            Shape::Choice(choice) => {
                let (name, doc, variants) = (choice.name, choice.doc, choice.variants);
                Some(Self { name, doc, fields: &[], variants, rest: None })
            }
            _ => None,
        }
    }

    /// Two types may share a name, and one type's shape may have several addresses.
    pub(super) fn is(&self, other: &Self) -> bool {
        (self.name, self.doc) == (other.name, other.doc)
    }

    /// Its fields, and those of its variants.
    fn all_fields(&self) -> impl Iterator<Item = &'static FieldShape> + use<> {
        let inner = self.variants.iter().flat_map(|variant| match &variant.body {
            Body::Record(record) => record.fields,
            _ => &[],
        });
        self.fields.iter().chain(inner)
    }

    fn parts(&self) -> Vec<fn() -> Shape> {
        let inner = self.variants.iter().filter_map(|variant| match &variant.body {
            Body::Record(record) => record.rest,
            Body::Wraps(inner) => Some(*inner),
            _ => None,
        });
        self.all_fields().map(|field| field.shape).chain(self.rest).chain(inner).collect()
    }
}

/// The types that files can hold, each once, in order of name.
pub(super) fn reachable(registries: &[RegistryShape]) -> Vec<Type> {
    let mut found: Vec<Type> = Vec::new();
    let mut waiting: Vec<_> =
        registries.iter().rev().filter(|it| it.in_files).map(|it| it.shape).collect();
    while let Some(shape) = waiting.pop() {
        match shape() {
            Shape::Optional(inner) | Shape::List(inner) => waiting.push(inner),
            Shape::Map(key, value) => waiting.extend([key, value]),
            Shape::Tuple(inner) | Shape::Either(inner) => waiting.extend(inner),
            shape => {
                if let Some(new) = Type::of(shape).filter(|it| !found.iter().any(|old| old.is(it)))
                {
                    waiting.extend(new.parts());
                    found.push(new);
                }
            }
        }
    }
    found.sort_by_key(|it| (it.name, it.doc));
    found
}

/// The names of the fields that hold the game's own text wherever they appear, such as `model`.
pub(crate) fn text_fields(registries: &[RegistryShape]) -> Vec<&'static str> {
    fn is_text(shape: Shape) -> bool {
        match shape {
            Shape::Optional(inner) | Shape::List(inner) => is_text(inner()),
            shape => matches!(shape, Shape::Text),
        }
    }
    let types = reachable(registries);
    let fields = types.iter().flat_map(Type::all_fields);
    let (text, others): (Vec<_>, Vec<_>) = fields.partition(|field| is_text((field.shape)()));
    let names = text.iter().map(|field| field.name);
    names.filter(|name| others.iter().all(|other| other.name != *name)).collect()
}
