//! Edits one record with another, for patches and for `extends`.
//!
//! Nodes keep their spans as they move, so a fault in a patched value points at the patch.

use std::collections::BTreeSet;

use super::index::Index;
use super::place::Place;
use crate::keys::Redirects;
use crate::{Code, Diagnostic, Field, Node, Shape, Span, Value, hint};

/// What a plain list does to the list it lands on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lists {
    /// A patch sets the field.
    Replace,
    /// A child adds to what it inherits.
    Join,
}

pub(crate) struct Patcher<'a> {
    pub lists: Lists,
    pub redirects: &'a Redirects,
    pub faults: &'a mut Vec<Diagnostic>,
}

/// `Add([..])`, `Remove([..])`, or `Edit(..)` with any of `add`, `remove` and `before`.
#[derive(Default)]
struct ListEdit {
    add: Vec<Node>,
    remove: Vec<Node>,
    before: Option<Node>,
}

impl Patcher<'_> {
    /// Edits the fields of `record`, which has this `shape`, with those of `patch`.
    pub(crate) fn apply(&mut self, record: &mut Node, patch: Node, shape: Shape) {
        self.edit_record(record, patch, Place::of(shape));
    }

    fn edit_record(&mut self, record: &mut Node, patch: Node, place: Place) {
        let Value::Record(_, edits) = patch.value else { return };
        let mut edited = BTreeSet::new();
        for Field { name, value } in edits {
            if !edited.insert(name.text.clone()) {
                self.given_twice(&name.span, &format!("the field `{}`", name.text));
            }
            let place = place.field(record, &name.text);
            let new = self.edit(record.take_field(&name.text), value, place);
            if let (Value::Record(_, fields), Some(value)) = (&mut record.value, new) {
                fields.push(Field { name, value });
            }
        }
    }

    fn edit_map(
        &mut self,
        entries: &mut Vec<(Node, Node)>,
        edits: Vec<(Node, Node)>,
        place: Place,
    ) {
        let keys: Vec<Node> = edits.iter().map(|(key, _)| key.clone()).collect();
        let edited = Index::new(self.redirects, keys.iter());
        let mut index = Index::new(self.redirects, entries.iter().map(|(key, _)| key));
        let mut slots: Vec<Option<(Node, Node)>> = entries.drain(..).map(Some).collect();
        for (n, (key, value)) in edits.into_iter().enumerate() {
            if edited.near(&key).into_iter().any(|at| at < n && self.same_key(&keys[at], &key)) {
                self.given_twice(&key.span, key.span.text());
            }
            let holds =
                |&at: &usize| slots[at].as_ref().is_some_and(|(own, _)| self.same_key(own, &key));
            let found = index.near(&key).into_iter().filter(holds).min();
            let at = found.unwrap_or(slots.len());
            if found.is_none() {
                index.push(&key);
                slots.push(None);
            }
            let old = slots[at].take().map(|(_, old)| old);
            slots[at] = self.edit(old, value, place.inside()).map(|new| (key, new));
        }
        entries.extend(slots.into_iter().flatten());
    }

    /// What `old` becomes under `new`. `None` is a field that is left out.
    fn edit(&mut self, old: Option<Node>, new: Node, place: Place) -> Option<Node> {
        if place.has_variant(&new) {
            return Some(new);
        }
        if new.is_bare("Unset") {
            if old.is_none() {
                self.mismatch(&new, "there is nothing here to unset", "check the name before it");
            }
            return None;
        }
        if let Some(replacement) = new.unwrap_named("Replace") {
            return Some(replacement.clone());
        }
        if let Some(edit) = self.list_edit(&new) {
            let empty = || Node::new(&new.span, Value::List(Vec::new()));
            let mut list = old.or_else(|| place.left_out()).unwrap_or_else(empty);
            // The list inside `Serial([..])` and the like is edited as if it stood alone.
            let value = match &mut list.value {
                Value::Tuple(Some(_), items) if items.len() == 1 => &mut items[0].value,
                value => value,
            };
            match value {
                Value::List(items) => self.edit_list(items, edit, place.inside()),
                _ => self.mismatch(
                    &new,
                    "this edits a list, but the field is not one",
                    "write its new value",
                ),
            }
            return Some(list);
        }
        if place.is_edited_by(&new) {
            let empty = || Node::new(&new.span, Value::Record(None, Vec::new()));
            let old = old.or_else(|| place.left_out()).and_then(|old| place.by_name(&old));
            let mut record = old.unwrap_or_else(empty);
            self.edit_record(&mut record, new, place);
            return Some(record);
        }
        Some(match (old.map(|old| old.value), new.value) {
            (old, Value::Map(edits)) => {
                let mut entries =
                    if let Some(Value::Map(entries)) = old { entries } else { vec![] };
                self.edit_map(&mut entries, edits, place);
                Node::new(&new.span, Value::Map(entries))
            }
            (Some(Value::List(mut items)), Value::List(mut more)) if self.lists == Lists::Join => {
                let index = Index::new(self.redirects, items.iter());
                more.retain(|new| {
                    new.as_str().is_none()
                        || !index.near(new).into_iter().any(|at| self.same_key(&items[at], new))
                });
                items.extend(more);
                Node::new(&new.span, Value::List(items))
            }
            (_, value) => Node::new(&new.span, value),
        })
    }

    fn list_edit(&mut self, node: &Node) -> Option<ListEdit> {
        let items = |node: &Node| match &node.value {
            Value::List(items) => Some(items.clone()),
            _ => None,
        };
        if let Some(add) = node.unwrap_named("Add").and_then(items) {
            return Some(ListEdit { add, ..ListEdit::default() });
        }
        if let Some(remove) = node.unwrap_named("Remove").and_then(items) {
            return Some(ListEdit { remove, ..ListEdit::default() });
        }
        let Value::Record(_, fields) = &node.value else { return None };
        if !node.is_named("Edit") {
            return None;
        }
        let mut edit = ListEdit::default();
        for Field { name, value } in fields {
            match (name.text.as_str(), items(value)) {
                ("add", Some(add)) => edit.add.extend(add),
                ("remove", Some(remove)) => edit.remove.extend(remove),
                ("add" | "remove", None) => {
                    self.mismatch(value, "expected a list", "put it in [ ]");
                }
                ("before", _) => edit.before = Some(value.clone()),
                (other, _) => {
                    let message = format!("`Edit` has no field `{other}`");
                    let fault = Diagnostic::error(Code::UnknownField, &name.span, message);
                    self.faults.push(fault.help(hint(other, ["add", "remove", "before"])));
                }
            }
        }
        Some(edit)
    }

    fn list_lacks(&mut self, items: &[Node], pattern: &Node) {
        let name = |node: &'_ Node| -> Option<String> {
            node.as_str().or(node.name().map(|name| name.text.as_str())).map(str::to_owned)
        };
        let names: Vec<String> = items.iter().filter_map(name).collect();
        let help = match name(pattern) {
            Some(written) if !names.is_empty() => hint(&written, names.iter().map(String::as_str)),
            _ => "another patch may have removed it".to_owned(),
        };
        self.mismatch(pattern, "the list holds nothing like this", &help);
    }

    fn edit_list(&mut self, items: &mut Vec<Node>, edit: ListEdit, place: Place) {
        let mut stays = vec![true; items.len()];
        if !edit.remove.is_empty() {
            let index = Index::new(self.redirects, items.iter());
            for pattern in &edit.remove {
                let mut found = index.near(pattern);
                found.retain(|&at| self.matches(&items[at], pattern, place));
                if found.is_empty() {
                    self.list_lacks(items, pattern);
                }
                found.into_iter().for_each(|at| stays[at] = false);
            }
        }
        let mut before = items.len();
        if let Some(pattern) = &edit.before {
            match items.iter().position(|item| self.matches(item, pattern, place)) {
                Some(at) => before = at,
                None => self.list_lacks(items, pattern),
            }
        }
        let (mut tail, mut stays) = (items.split_off(before), stays.into_iter());
        for part in [&mut *items, &mut tail] {
            part.retain(|_| stays.next() == Some(true));
        }
        items.extend(edit.add.into_iter().chain(tail));
    }

    fn same_key(&self, a: &Node, b: &Node) -> bool {
        self.matches(a, b, Place::default())
    }

    /// Whether `node` has everything that `pattern` spells out.
    fn matches(&self, node: &Node, pattern: &Node, place: Place) -> bool {
        if pattern.name().zip(node.name()).is_some_and(|(a, b)| a.text != b.text) {
            return false;
        }
        if let Some(record) = place.by_name(node)
            && let Some(Node { value: Value::Record(_, fields), .. }) = place.by_name(pattern)
        {
            return fields.iter().all(|Field { name, value }| {
                let place = place.field(&record, &name.text);
                record.field(&name.text).is_some_and(|own| self.matches(own, value, place))
            });
        }
        let inside = |own, pattern| self.matches(own, pattern, place.inside());
        match (&node.value, &pattern.value) {
            (_, Value::Tuple(Some(name), items)) if items.is_empty() => node.is_named(&name.text),
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Number(a), Value::Number(b)) => a == b,
            (Value::Text(a), Value::Text(b)) => self.redirects.same(a.as_str(), b.as_str()),
            (Value::List(a), Value::List(b)) | (Value::Tuple(_, a), Value::Tuple(_, b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(own, pattern)| inside(own, pattern))
            }
            (Value::Map(entries), Value::Map(patterns)) => patterns.iter().all(|(key, value)| {
                entries.iter().any(|(k, v)| self.same_key(k, key) && inside(v, value))
            }),
            _ => false,
        }
    }

    fn given_twice(&mut self, span: &Span, what: &str) {
        let fault = Diagnostic::error(Code::Duplicate, span, format!("{what} is given twice"));
        self.faults.push(fault.help("remove one of them"));
    }

    fn mismatch(&mut self, node: &Node, message: &str, help: &str) {
        self.faults.push(Diagnostic::error(Code::Patch, &node.span, message).help(help));
    }
}
