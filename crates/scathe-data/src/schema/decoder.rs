//! What a decoder can see and report while it reads one value.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use super::fields::decimal_comma;
use super::outer::Outer;
use crate::record::AnyRecord;
use crate::suggest::{KeyAdvisor, Missing};
use crate::{
    Catalog, Code, Content, Diagnostic, Diagnostics, Id, Node, Record, RegistryShape, Severity,
    Shape, Span, Value, closest,
};

/// The state of one decoding run: the keys, the faults so far, and the place being read.
pub struct Decoder<'a> {
    catalog: &'a Catalog,
    /// The records decoded so far, by registry. Empty unless a whole catalog is being loaded.
    drafts: Vec<Draft>,
    faults: Vec<Diagnostic>,
    path: String,
    context: &'static str,
    /// What the value being read is flattened into.
    pub(super) outer: Outer,
    /// How many fields the value being read lies inside.
    pub(super) depth: usize,
    advisor: KeyAdvisor,
    shared: BTreeMap<TypeId, Box<dyn Any>>,
}

struct Draft {
    records: Vec<Option<AnyRecord>>,
    part_keys: Vec<String>,
    decoded: bool,
}

impl<'a> Decoder<'a> {
    /// A decoder for values outside any registry, such as a scenario, that name `catalog`'s keys.
    pub fn new(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            drafts: Vec::new(),
            faults: Vec::new(),
            path: String::new(),
            context: "",
            outer: Outer::default(),
            depth: 0,
            advisor: KeyAdvisor::default(),
            shared: BTreeMap::new(),
        }
    }

    /// A decoder for the records of `catalog`. End it with [`Decoder::finish_loading`].
    pub fn loading(catalog: &'a Catalog) -> Self {
        let draft = |nodes: &Vec<_>| Draft {
            records: nodes.iter().map(|_| None).collect(),
            part_keys: Vec::new(),
            decoded: false,
        };
        let drafts = catalog.nodes.iter().map(draft).collect();
        Self { drafts, faults: catalog.faults.clone(), ..Self::new(catalog) }
    }

    /// Decodes the records of `T` now, ahead of their turn, even from inside another record.
    pub fn decode_registry<T: Record>(&mut self) {
        self.catalog.keys.position::<T>().into_iter().for_each(|at| self.decode_at(at));
    }

    /// Decodes every registry that has not been decoded yet, in order.
    pub fn decode_registries(&mut self) {
        (0..self.drafts.len()).for_each(|at| self.decode_at(at));
    }

    fn decode_at(&mut self, registry: usize) {
        let catalog = self.catalog;
        let Some(draft) = self.drafts.get_mut(registry).filter(|draft| !draft.decoded) else {
            return;
        };
        draft.decoded = true;
        let path = std::mem::take(&mut self.path);
        let context = std::mem::take(&mut self.context);
        let outer = std::mem::take(&mut self.outer);
        for (index, node) in catalog.nodes[registry].iter().enumerate() {
            let Some(node) = node else { continue };
            self.path = format!("{}#", catalog.keys.tables[registry].keys[index]);
            self.drafts[registry].records[index] =
                (catalog.registries[registry].decode)(node, self);
        }
        (self.path, self.context, self.outer) = (path, context, outer);
    }

    /// Decodes what is left, and gives up the records if nothing was wrong.
    ///
    /// # Errors
    /// Every fault, warnings included, if any is an error.
    pub fn finish_loading(mut self) -> Result<Content, Diagnostics> {
        self.decode_registries();
        let mut keys = self.catalog.keys.clone();
        let mut records = Vec::new();
        for (table, draft) in keys.tables.iter_mut().zip(std::mem::take(&mut self.drafts)) {
            draft.part_keys.into_iter().for_each(|key| table.push(key));
            records.push(draft.records.into_iter().collect::<Option<Vec<_>>>());
        }
        let warnings = self.faults.iter().cloned().collect();
        Ok(Content { keys, records: self.finish(records.into_iter().collect())?, warnings })
    }

    /// Gives up a decoded value if nothing was wrong.
    ///
    /// # Errors
    /// Every fault, if any is an error.
    pub fn finish<T>(mut self, value: Option<T>) -> Result<T, Diagnostics> {
        match (value, self.has_errors_since(0)) {
            (Some(value), false) => return Ok(value),
            (None, false) => self.report(Diagnostic::error(
                Code::Invalid,
                &Span::of_file("extensions"),
                "a decoder refused a value without saying why",
            )),
            _ => {}
        }
        Err(self.faults.into_iter().collect())
    }

    pub(super) fn has_errors_since(&self, mark: usize) -> bool {
        self.faults[mark..].iter().any(|fault| fault.severity() == Severity::Error)
    }

    /// What the packs declare.
    pub fn catalog(&self) -> &'a Catalog {
        self.catalog
    }

    /// Records a fault. Decoding goes on.
    pub fn report(&mut self, fault: Diagnostic) {
        self.faults.push(fault);
    }

    /// Records a fault at `node`, and returns `None` for the value that it spoils.
    pub fn fail<T>(
        &mut self,
        code: Code,
        node: &Node,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.report(Diagnostic::error(code, &node.span, message).help(help));
        None
    }

    /// Records that values which are each valid do not make sense together.
    pub fn invalid(&mut self, node: &Node, message: impl Into<String>, help: impl Into<String>) {
        self.fail::<()>(Code::Invalid, node, message, help);
    }

    /// Records that `node` is not written as `expected`, and returns `None`.
    pub fn wrong_type<T>(&mut self, node: &Node, expected: &Shape) -> Option<T> {
        let message = format!("expected {}, found {}", expected.describe(), node.describe());
        self.fail(Code::WrongType, node, message, wrong_type_fix(node, expected))
    }

    /// How many faults there are so far, for [`Decoder::note_since`].
    pub fn mark(&self) -> usize {
        self.faults.len()
    }

    /// Notes on each fault found since `mark` that `span` led there.
    pub fn note_since(&mut self, mark: usize, span: &Span, label: &str) {
        let found = self.faults.split_off(mark.min(self.faults.len()));
        self.faults.extend(found.into_iter().map(|fault| fault.related(span, label)));
    }

    /// The id of `key`. If there is none, reports it at `span` with the likely fix.
    pub fn resolve<T: Record>(&mut self, key: &str, span: &Span) -> Option<Id<T>> {
        let keys = &self.catalog.keys;
        keys.id(key).or_else(|| {
            let (shape, declared) = (RegistryShape::of::<T>(), keys.declared::<T>());
            let meant = &keys.redirects.last(key);
            let missing =
                Missing { key, meant, span, deleted: self.catalog.deleted_at(T::REGISTRY, meant) };
            self.faults.extend(self.advisor.explain(missing, &shape, declared.map(|(_, key)| key)));
            None
        })
    }

    /// The key of a declared record or of a part.
    pub fn key<T: Record>(&self, id: Id<T>) -> &str {
        let part = || {
            let at = self.catalog.keys.position::<T>()?;
            self.drafts
                .get(at)?
                .part_keys
                .get(id.index().checked_sub(self.catalog.nodes[at].len())?)
        };
        self.catalog.keys.key(id).or_else(|| part().map(String::as_str)).unwrap_or_default()
    }

    /// A record that is already decoded, unless it had faults of its own.
    pub fn record<T: Record>(&self, id: Id<T>) -> Option<&T> {
        let draft = self.drafts.get(self.catalog.keys.position::<T>()?)?;
        draft.records.get(id.index())?.as_ref()?.downcast_ref()
    }

    pub(crate) fn add_part<T: Record>(&mut self, record: T, span: &Span) -> Option<Id<T>> {
        let at = self.catalog.keys.position::<T>().filter(|&at| at < self.drafts.len());
        let Some(at) = at else {
            let message = format!("the {} cannot be written in place here", T::NOUN);
            self.report(
                Diagnostic::error(Code::Invalid, span, message).help("declare it in a pack"),
            );
            return None;
        };
        let draft = &mut self.drafts[at];
        draft.part_keys.push(self.path.clone());
        draft.records.push(Some(Box::new(record)));
        Some(Id::new(draft.records.len() - 1, self.catalog.keys.tables[at].stamp))
    }

    /// The record being read and the place in it, such as `duel:bite#hit.effects.0`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The key of the record being read.
    pub fn record_key(&self) -> &str {
        self.path.split('#').next().unwrap_or_default()
    }

    /// Runs `read` one step further down the [path](Decoder::path).
    pub fn descend<R>(&mut self, step: impl Display, read: impl FnOnce(&mut Self) -> R) -> R {
        let length = self.path.len();
        let separator = if self.path.ends_with('#') { "" } else { "." };
        write!(self.path, "{separator}{step}").expect("writing to a string cannot fail");
        let outer = std::mem::take(&mut self.outer);
        let result = read(self);
        self.outer = outer;
        self.path.truncate(length);
        result
    }

    /// The name of the context that formulas here are checked against.
    pub fn context(&self) -> &'static str {
        self.context
    }

    /// Runs `read` with formulas checked against the context called `name`.
    pub fn in_context<R>(&mut self, name: &'static str, read: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.context, name);
        let result = read(self);
        self.context = outer;
        result
    }

    /// The one value of type `S` that decoders share during this run.
    pub fn shared<S: Any + Default>(&mut self) -> &mut S {
        let value = self.shared.entry(TypeId::of::<S>()).or_insert_with(|| Box::new(S::default()));
        value.downcast_mut().expect("values are stored under their own type")
    }
}

fn wrong_type_fix(node: &Node, expected: &Shape) -> String {
    let name = node.name().map_or("", |name| &name.text);
    let particular = match (&node.value, expected) {
        (_, Shape::List(_)) if ["Add", "Remove"].contains(&name) => {
            Some(format!("a patch writes `{name}([..])`; elsewhere write a plain list"))
        }
        (_, Shape::Record(record)) if closest(name, [record.name]).is_some() => {
            Some(format!("did you mean `{}`?", record.name))
        }
        (Value::Tuple(_, items), Shape::Tuple(wanted)) if items.len() <= wanted.len() => None,
        (Value::Tuple(_, items), _) => decimal_comma(items),
        _ => None,
    };
    particular.unwrap_or_else(|| format!("write {}", expected.example()))
}
