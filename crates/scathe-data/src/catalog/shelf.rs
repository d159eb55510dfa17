//! One registry's records while they are declared, patched and extended.

use std::collections::BTreeMap;

use crate::keys::{Redirects, key_fault};
use crate::pack::{Lists, Patcher};
use crate::{
    Code, Diagnostic, Node, RegistryShape, Shape, Span, Value, closest, dependency_order, hint,
};

/// Records by key. `None` is one that is declared but could not be read.
pub(super) type Nodes = BTreeMap<String, Option<Node>>;

pub(super) struct Shelf<'a> {
    registry: &'a RegistryShape,
    redirects: &'a Redirects,
    nodes: Nodes,
    declared_at: BTreeMap<String, Span>,
}

impl<'a> Shelf<'a> {
    pub(super) fn new(registry: &'a RegistryShape, redirects: &'a Redirects) -> Self {
        Self { registry, redirects, nodes: Nodes::new(), declared_at: BTreeMap::new() }
    }

    pub(super) fn declare_broken(&mut self, keys: Vec<String>) {
        for key in keys {
            self.nodes.entry(self.redirects.namespace(&key).into_owned()).or_insert(None);
        }
    }

    pub(super) fn declare(&mut self, mut node: Node, faults: &mut Vec<Diagnostic>) {
        let Some((key, span)) = self.take_key(&mut node, faults) else { return };
        let mut key = self.redirects.namespace(&key).into_owned();
        if let Some(help) = key_fault(&key, self.registry.hierarchical) {
            faults.push(
                Diagnostic::error(Code::BadKey, &span, format!("`{key}` is not a key")).help(help),
            );
            // Others most likely name it as it should have been written.
            self.declare_broken(vec![key.clone()]);
            key = key.to_lowercase();
        }
        if let Some(first) = self.declared_at.get(&key) {
            let message = format!("the {} `{key}` is declared twice", self.registry.noun);
            let fault = Diagnostic::error(Code::Duplicate, &span, message)
                .help("rename one, or change the first from an `.update.ron` file");
            faults.push(fault.related(first, "first declared here"));
            return;
        }
        self.declared_at.insert(key.clone(), span);
        self.nodes.insert(key, Some(node));
    }

    pub(super) fn patch(&mut self, mut patch: Node, faults: &mut Vec<Diagnostic>) {
        if let Some(key) = patch.unwrap_named("Delete").filter(|key| key.as_str().is_some()) {
            if let Some(key) = self.find(key.as_str().unwrap_or_default(), &key.span, faults) {
                self.nodes.remove(&key);
            }
            return;
        }
        let Some((key, span)) = self.take_key(&mut patch, faults) else { return };
        let Some(key) = self.find(&key, &span, faults) else { return };
        if let Some(Some(record)) = self.nodes.get_mut(&key) {
            let mut patcher = Patcher { lists: Lists::Replace, redirects: self.redirects, faults };
            patcher.edit_record(record, patch);
        }
    }

    pub(super) fn finish(mut self, faults: &mut Vec<Diagnostic>) -> Nodes {
        if self.registry.extends {
            self.inherit(faults);
        }
        if self.registry.hierarchical {
            self.declare_ancestors();
        }
        self.nodes
    }

    /// Takes the `id` out of a record, and the record's name if it is the right one.
    fn take_key(&self, node: &mut Node, faults: &mut Vec<Diagnostic>) -> Option<(String, Span)> {
        let noun = self.registry.noun;
        let Value::Record(name, fields) = &mut node.value else {
            let message = format!("expected the {noun}'s record, found {}", node.describe());
            let fault = Diagnostic::error(Code::WrongType, &node.span, message);
            faults.push(fault.help("write `(id: \"namespace:name\", ..)`, or a list of those"));
            return None;
        };
        if let (Some(name), Shape::Record(shape)) = (name.take(), (self.registry.shape)())
            && name.text != shape.name
        {
            let message = format!("`data/{}` holds no `{}`", self.registry.name, name.text);
            let help = format!("write `{}`, or move this to its own folder", shape.name);
            faults.push(Diagnostic::error(Code::WrongType, &name.span, message).help(help));
            closest(&name.text, [shape.name])?;
        }
        let slip = closest("id", fields.iter().map(|field| field.name.text.as_str()));
        let written = slip.unwrap_or("id").to_owned();
        let id = node.take_field(&written);
        if id.is_none() || written != "id" {
            let fault = Diagnostic::error(
                Code::MissingField,
                &node.span,
                format!("this {noun} has no `id`"),
            );
            faults.push(fault.help("add `id: \"namespace:name\"`"));
        }
        let id = id?;
        if id.as_str().is_none() {
            let message = format!("expected a key, found {}", id.describe());
            let fault = Diagnostic::error(Code::WrongType, &id.span, message);
            faults.push(fault.help("write it in quotes, as \"namespace:name\""));
        }
        Some((id.as_str()?.to_owned(), id.span))
    }

    fn find(&self, key: &str, span: &Span, faults: &mut Vec<Diagnostic>) -> Option<String> {
        let found =
            self.redirects.find(key, |key| self.nodes.contains_key(key).then(|| key.to_owned()));
        if found.is_none() {
            let message = format!("no {} is called `{key}`", self.registry.noun);
            let help = hint(key, self.nodes.keys().map(String::as_str));
            faults.push(Diagnostic::error(Code::UnknownKey, span, message).help(help));
        }
        found
    }

    /// Rewrites each record that says `extends` as its parent edited by its own fields.
    fn inherit(&mut self, faults: &mut Vec<Diagnostic>) {
        let keys: Vec<String> = self.nodes.keys().cloned().collect();
        let mut parents = BTreeMap::new();
        let mut needs = Vec::new();
        for (child, key) in keys.iter().enumerate() {
            let node = self.nodes.get_mut(key).and_then(Option::as_mut);
            let Some(extends) = node.and_then(|node| node.take_field("extends")) else { continue };
            let parent = match extends.as_str() {
                Some(parent) => self.find(parent, &extends.span, faults),
                None if extends.is_bare("None") => continue,
                None => {
                    let message = format!("expected a key, found {}", extends.describe());
                    faults.push(Diagnostic::error(Code::WrongType, &extends.span, message));
                    None
                }
            };
            let parent = parent.and_then(|parent| keys.binary_search(&parent).ok());
            needs.extend(parent.map(|parent| (child, parent, extends.span)));
            parents.insert(child, parent);
        }

        let (order, loops) = dependency_order(keys.len(), &needs);
        for found in loops {
            faults.push(found.diagnostic("records extend each other", |index| &keys[index]));
            parents.extend(found.members().map(|member| (member, None)));
        }
        for child in order {
            let Some(&parent) = parents.get(&child) else { continue };
            let inherited = parent.and_then(|parent| self.nodes[&keys[parent]].clone());
            let Some(slot) = self.nodes.get_mut(&keys[child]) else { continue };
            *slot = inherited.zip(slot.take()).map(|(mut record, own)| {
                record.span = own.span.clone();
                let mut patcher = Patcher { lists: Lists::Join, redirects: self.redirects, faults };
                patcher.edit_record(&mut record, own);
                record
            });
        }
    }

    fn declare_ancestors(&mut self) {
        for key in self.nodes.keys().cloned().collect::<Vec<_>>() {
            let empty =
                self.declared_at.get(&key).map(|at| Node::new(at, Value::Record(None, vec![])));
            for (dot, _) in key.match_indices('.') {
                self.nodes.entry(key[..dot].to_owned()).or_insert_with(|| empty.clone());
            }
        }
    }
}
