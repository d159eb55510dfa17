//! The schema of content as plain data, and the keys that it declares.

use std::collections::BTreeMap;

use scathe_core::Rules;
use scathe_core::data::{self, Body, RecordShape};
use scathe_lab::Scenario;
use scathe_lab::village::VillageScenario;
use serde::Serialize;

/// What may be written in a pack. Records and choices are listed once, since they can hold themselves.
#[derive(Serialize)]
pub(crate) struct Schema {
    /// By the name of their folder under `data/`.
    registries: BTreeMap<&'static str, RegistrySchema>,
    /// What a file under `scenarios/` holds.
    scenario: Shape,
    records: Vec<RecordSchema>,
    choices: Vec<ChoiceSchema>,
    /// The place of each record or choice that has been met, by its address.
    #[serde(skip)]
    met: BTreeMap<(bool, usize), usize>,
}

/// One kind of record. Each is written with an `id`, beside the fields of its shape.
#[derive(Serialize)]
struct RegistrySchema {
    /// What messages call one, such as "damage type".
    noun: &'static str,
    /// Whether one may say `extends`.
    extends: bool,
    shape: Shape,
}

/// What may be written for a value.
#[derive(Serialize)]
#[serde(tag = "type")]
enum Shape {
    /// A number, a word or a small notation, as `name` says.
    Plain { name: String },
    /// `true` or `false`.
    Bool,
    /// The key of a record.
    Key { registry: &'static str },
    /// `[a, b]`.
    List { item: Box<Shape> },
    /// `{key: value}`.
    Map { key: Box<Shape>, value: Box<Shape> },
    /// `(a, b)`.
    Tuple { items: Vec<Shape> },
    /// Any one of these.
    Either { shapes: Vec<Shape> },
    /// The record at this place in `records`.
    Record { at: usize },
    /// The choice at this place in `choices`.
    Choice { at: usize },
}

/// Named fields.
#[derive(Default, Serialize)]
struct RecordSchema {
    /// The name that may stand before its brackets.
    name: &'static str,
    doc: &'static str,
    /// In the order that values without names fill them.
    fields: Vec<FieldSchema>,
    /// What takes its name and any other fields.
    rest: Option<Shape>,
}

/// One field of a record.
#[derive(Serialize)]
struct FieldSchema {
    name: &'static str,
    doc: &'static str,
    shape: Shape,
    required: bool,
    /// The RON that it reads as when left out.
    default: Option<&'static str>,
}

/// One of several variants.
#[derive(Default, Serialize)]
struct ChoiceSchema {
    name: &'static str,
    doc: &'static str,
    variants: Vec<VariantSchema>,
}

/// One variant of a choice.
#[derive(Serialize)]
struct VariantSchema {
    name: &'static str,
    doc: &'static str,
    /// What stands in its brackets, if it has any.
    body: Option<Shape>,
}

impl Schema {
    pub(crate) fn of(rules: &Rules) -> Self {
        let (registries, records, choices, met) = Default::default();
        let mut schema = Self { registries, scenario: Shape::Bool, records, choices, met };
        let shapes = schema.shapes(&[Scenario::shape, VillageScenario::shape]);
        schema.scenario = Shape::Either { shapes };
        for registry in rules.registries().iter().filter(|registry| registry.in_files) {
            let (noun, extends) = (registry.noun, registry.extends);
            let shape = schema.shape(registry.shape);
            schema.registries.insert(registry.name, RegistrySchema { noun, extends, shape });
        }
        schema
    }

    fn shape(&mut self, shape: fn() -> data::Shape) -> Shape {
        match shape() {
            data::Shape::Bool => Shape::Bool,
            data::Shape::Key { registry, .. } => Shape::Key { registry },
            data::Shape::Optional(inner) => self.shape(inner),
            data::Shape::List(item) => Shape::List { item: self.shape(item).into() },
            data::Shape::Map(key, value) => {
                Shape::Map { key: self.shape(key).into(), value: self.shape(value).into() }
            }
            data::Shape::Tuple(items) => Shape::Tuple { items: self.shapes(items) },
            data::Shape::Either(shapes) => Shape::Either { shapes: self.shapes(shapes) },
            data::Shape::Record(record) => self.record(record),
            data::Shape::Choice(choice) => self.choice(choice),
            plain => Shape::Plain { name: plain.describe() },
        }
    }

    fn shapes(&mut self, shapes: &[fn() -> data::Shape]) -> Vec<Shape> {
        shapes.iter().map(|&shape| self.shape(shape)).collect()
    }

    fn record(&mut self, record: &'static RecordShape) -> Shape {
        let next = self.records.len();
        let at = *self.met.entry((true, std::ptr::from_ref(record).addr())).or_insert(next);
        if at == next {
            self.records.push(RecordSchema::default());
            let fields = record.required_first().map(|n| &record.fields[n]);
            let fields = fields.map(|field| FieldSchema {
                name: field.name,
                doc: field.doc,
                shape: self.shape(field.shape),
                required: field.required,
                default: field.default,
            });
            let (fields, rest) = (fields.collect(), record.rest.map(|rest| self.shape(rest)));
            self.records[at] = RecordSchema { name: record.name, doc: record.doc, fields, rest };
        }
        Shape::Record { at }
    }

    fn choice(&mut self, choice: &'static data::ChoiceShape) -> Shape {
        let next = self.choices.len();
        let at = *self.met.entry((false, std::ptr::from_ref(choice).addr())).or_insert(next);
        if at == next {
            self.choices.push(ChoiceSchema::default());
            let variants = choice.variants.iter().map(|variant| {
                let body = match &variant.body {
                    Body::Record(record) => Some(self.record(record)),
                    Body::Wraps(inner) => Some(self.shape(*inner)),
                    _ => None,
                };
                VariantSchema { name: variant.name, doc: variant.doc, body }
            });
            let variants = variants.collect();
            self.choices[at] = ChoiceSchema { name: choice.name, doc: choice.doc, variants };
        }
        Shape::Choice { at }
    }
}

pub(crate) fn keys(rules: &Rules) -> BTreeMap<&'static str, Vec<&str>> {
    let mut keys = BTreeMap::<_, Vec<_>>::new();
    rules.fingerprints().for_each(|(registry, key, _)| keys.entry(registry).or_default().push(key));
    keys
}
