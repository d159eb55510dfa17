//! One registry's records while they are declared, patched and extended.

use std::collections::BTreeMap;

use crate::keys::{MAX_KEY_BYTES, Redirects, key_fault};
use crate::pack::{Lists, Patcher};
use crate::suggest::{KeyAdvisor, Missing};
use crate::{
    Code, Diagnostic, Field, Node, RegistryShape, Shape, Span, Value, closest, dependency_order,
};

/// Records by key. `None` is one that is declared but could not be read.
pub(super) type Nodes = BTreeMap<String, Option<Node>>;

#[derive(Default)]
struct Entry {
    /// `None` if it could not be read.
    own: Option<Node>,
    /// Where its key is written, unless it is implied or could not be read.
    declared_at: Option<Span>,
    /// They wait until it has inherited, so that they can edit what it inherits.
    patches: Vec<Node>,
}

impl Entry {
    /// Takes out the `extends` that has the last word.
    fn take_parent(&mut self) -> Option<Node> {
        let layers = self.own.iter_mut().chain(&mut self.patches);
        let written = layers.fold(None, |last, layer| layer.take_field("extends").or(last));
        written.filter(|parent| !parent.is_bare("None") && !parent.is_bare("Unset"))
    }
}

pub(super) struct Shelf<'a> {
    registry: &'a RegistryShape,
    redirects: &'a Redirects,
    entries: BTreeMap<String, Entry>,
    deleted: BTreeMap<String, Span>,
    advisor: KeyAdvisor,
}

impl<'a> Shelf<'a> {
    pub(super) fn new(registry: &'a RegistryShape, redirects: &'a Redirects) -> Self {
        let (entries, deleted, advisor) = Default::default();
        Self { registry, redirects, entries, deleted, advisor }
    }

    pub(super) fn declare_broken(&mut self, keys: &[String]) {
        for key in keys {
            let key = self.redirects.namespace(key);
            self.imply_ancestors(&key, None);
            self.entries.entry(key.into_owned()).or_default();
        }
    }

    pub(super) fn declare(&mut self, mut node: Node, faults: &mut Vec<Diagnostic>) {
        let Some((key, span)) = self.take_key(&mut node, faults) else { return };
        let key = self.redirects.namespace(&key).into_owned();
        if let Some(help) = key_fault(&key, self.registry.hierarchical) {
            let message = format!("`{key}` is not a key");
            faults.push(Diagnostic::error(Code::BadKey, &span, message).help(help));
        }
        if let Some(first) = self.entries.get(&key).and_then(|entry| entry.declared_at.as_ref()) {
            let message = format!("the {} `{key}` is declared twice", self.registry.noun);
            let fault = Diagnostic::error(Code::Duplicate, &span, message)
                .help("rename one, or change the first from an `.update.ron` file");
            faults.push(fault.related(first, "first declared here"));
            return;
        }
        self.imply_ancestors(&key, Some(&span));
        self.entries
            .insert(key, Entry { own: Some(node), declared_at: Some(span), patches: vec![] });
    }

    fn imply_ancestors(&mut self, key: &str, span: Option<&Span>) {
        let name_start = key.find(':').unwrap_or_default();
        let dots = key.match_indices('.').filter(|&(dot, _)| dot > name_start);
        for (dot, _) in
            dots.take_while(|&(dot, _)| self.registry.hierarchical && dot <= MAX_KEY_BYTES)
        {
            let own = span.map(|span| Node::new(span, Value::Record(None, Vec::new())));
            self.entries.entry(key[..dot].to_owned()).or_insert(Entry { own, ..Entry::default() });
        }
    }

    pub(super) fn patch(&mut self, mut patch: Node, faults: &mut Vec<Diagnostic>) {
        if let Some(key) = patch.unwrap_named("Delete") {
            if let Some(found) = self.find_named(key, faults) {
                self.delete(found, &patch.span);
            }
        } else if let Some((key, span)) = self.take_key(&mut patch, faults)
            && let Some(key) = self.find(&key, &span, faults)
        {
            self.entries.entry(key).or_default().patches.push(patch);
        }
    }

    /// Descendants go too, since they would declare it again.
    fn delete(&mut self, key: String, patch: &Span) {
        let mut doomed = Vec::new();
        if self.registry.hierarchical {
            let below = self.entries.range(format!("{key}.")..format!("{key}/"));
            doomed.extend(below.map(|(key, _)| key.clone()));
        }
        for key in doomed.into_iter().chain([key]) {
            self.entries.remove(&key);
            self.deleted.insert(key, patch.clone());
        }
    }

    /// Takes the `id` out of a record, and the record's name.
    fn take_key(&self, node: &mut Node, faults: &mut Vec<Diagnostic>) -> Option<(String, Span)> {
        let noun = self.registry.noun;
        let Value::Record(name, fields) = &mut node.value else {
            let message = format!("expected the {noun}'s record, found {}", node.describe());
            let help = if node.is_named("Delete") {
                "write `Delete(\"namespace:name\")` in a file whose name ends in `.update.ron`"
            } else {
                "write `(id: \"namespace:name\", ..)`, or a list of those"
            };
            faults.push(Diagnostic::error(Code::WrongType, &node.span, message).help(help));
            return None;
        };
        if let (Some(name), Shape::Record(shape)) = (name.take(), (self.registry.shape)())
            && name.text != shape.name
        {
            let message = format!("`data/{}` holds no `{}`", self.registry.name, name.text);
            let help = format!("write `{}`, or leave the name out", shape.name);
            faults.push(Diagnostic::error(Code::WrongType, &name.span, message).help(help));
        }
        if self.registry.extends {
            self.respell_extends(fields, faults);
        }
        let meant = closest("id", fields.iter().map(|field| field.name.text.as_str()));
        let Some(index) = fields.iter().position(|field| Some(&*field.name.text) == meant) else {
            let message = format!("this {noun} has no `id`");
            let fault = Diagnostic::error(Code::MissingField, &node.span, message);
            faults.push(fault.help("add `id: \"namespace:name\"`"));
            return None;
        };
        let id = fields.remove(index);
        if id.name.text != "id" {
            let message = format!("this {noun} has no `id`");
            let fault = Diagnostic::error(Code::MissingField, &id.name.span, message);
            faults.push(fault.help("did you mean `id`?"));
        }
        for again in fields.extract_if(.., |field| field.name.text == "id") {
            let message = "the field `id` is given twice";
            let fault = Diagnostic::error(Code::Duplicate, &again.name.span, message);
            faults.push(fault.help("remove one of them"));
        }
        Some((key_text(&id.value, faults)?.to_owned(), id.value.span))
    }

    /// Reports a misspelt `extends` and still follows it, so that what it brings is not missed too.
    fn respell_extends(&self, fields: &mut [Field], faults: &mut Vec<Diagnostic>) {
        let shape = (self.registry.shape)();
        let names = fields.iter().map(|field| field.name.text.as_str());
        let meant = closest("extends", names.filter(|name| shape.field(None, name).is_none()));
        let index = fields.iter().position(|field| Some(&*field.name.text) == meant);
        let Some(Field { name, .. }) = index.map(|index| &mut fields[index]) else { return };
        if name.text != "extends" {
            let message = format!("this {} has no field `{}`", self.registry.noun, name.text);
            let fault = Diagnostic::error(Code::UnknownField, &name.span, message);
            faults.push(fault.help("did you mean `extends`?"));
            name.text = "extends".to_owned();
        }
    }

    fn find_named(&mut self, key: &Node, faults: &mut Vec<Diagnostic>) -> Option<String> {
        self.find(key_text(key, faults)?, &key.span, faults)
    }

    fn find(&mut self, key: &str, span: &Span, faults: &mut Vec<Diagnostic>) -> Option<String> {
        let found =
            self.redirects.find(key, |key| self.entries.contains_key(key).then(|| key.to_owned()));
        if found.is_none() {
            let meant = &self.redirects.last(key);
            let missing = Missing { key, meant, span, deleted: self.deleted.get(meant) };
            let declared = self.entries.keys().map(String::as_str);
            faults.extend(self.advisor.explain(missing, self.registry, declared));
        }
        found
    }

    /// Builds each record from its parent, its own fields and its patches, in that order. Also
    /// gives where each deleted one was deleted.
    pub(super) fn finish(
        mut self,
        faults: &mut Vec<Diagnostic>,
    ) -> (Nodes, BTreeMap<String, Span>) {
        let keys: Vec<String> = self.entries.keys().cloned().collect();
        let (order, parents) = self.lineage(&keys, faults);
        let shape = (self.registry.shape)();
        let mut entries: Vec<Entry> = self.entries.into_values().collect();
        let mut built: Vec<Option<Node>> = vec![None; keys.len()];
        for index in order {
            let Entry { own: Some(mut record), patches, .. } = std::mem::take(&mut entries[index])
            else {
                continue;
            };
            let mut patcher = Patcher { lists: Lists::Join, redirects: self.redirects, faults };
            if let Some(parent) = parents.get(&index) {
                let Some(inherited) = parent.and_then(|at| built[at].clone()) else { continue };
                let inherited = Node::new(&record.span, inherited.value);
                let own = std::mem::replace(&mut record, inherited);
                patcher.apply(&mut record, own, shape);
            }
            patcher.lists = Lists::Replace;
            patches.into_iter().for_each(|patch| patcher.apply(&mut record, patch, shape));
            built[index] = Some(record);
        }
        (keys.into_iter().zip(built).collect(), self.deleted)
    }

    /// An order with parents first, and the parent of each record that extends one. That is `None`
    /// if it is unknown or closes a loop.
    fn lineage(
        &mut self,
        keys: &[String],
        faults: &mut Vec<Diagnostic>,
    ) -> (Vec<usize>, BTreeMap<usize, Option<usize>>) {
        let mut parents = BTreeMap::new();
        if !self.registry.extends {
            return ((0..keys.len()).collect(), parents);
        }
        let written: Vec<_> = self.entries.values_mut().map(Entry::take_parent).collect();
        let mut needs = Vec::new();
        for (child, extends) in written.into_iter().enumerate() {
            let Some(extends) = extends else { continue };
            let parent =
                self.find_named(&extends, faults).and_then(|key| keys.binary_search(&key).ok());
            needs.extend(parent.map(|parent| (child, parent, extends.span)));
            parents.insert(child, parent);
        }
        let (order, loops) = dependency_order(keys.len(), &needs);
        for found in loops {
            faults.push(found.diagnostic("records extend each other", |index| &keys[index]));
            parents.extend(found.members().map(|member| (member, None)));
        }
        (order, parents)
    }
}

fn key_text<'n>(node: &'n Node, faults: &mut Vec<Diagnostic>) -> Option<&'n str> {
    if node.as_str().is_none() {
        let message = format!("expected a key, found {}", node.describe());
        let fault = Diagnostic::error(Code::WrongType, &node.span, message);
        faults.push(fault.help("write it in double quotes, as \"namespace:name\""));
    }
    node.as_str()
}
