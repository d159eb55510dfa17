//! Edits one record with another, for patches and for `extends`.
//!
//! Nodes keep their spans as they move, so a fault in a patched value points at the patch.

use crate::keys::Redirects;
use crate::{Code, Diagnostic, Field, Node, Value, hint};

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
    /// Edits the fields of `record` with those of `patch`.
    pub(crate) fn edit_record(&mut self, record: &mut Node, patch: Node) {
        let (Value::Record(_, fields), Value::Record(_, edits)) = (&mut record.value, patch.value)
        else {
            return;
        };
        let mut edited: Vec<String> = Vec::new();
        for Field { name, value } in edits {
            if edited.contains(&name.text) {
                let message = format!("the field `{}` is given twice", name.text);
                let fault = Diagnostic::error(Code::Duplicate, &name.span, message);
                self.faults.push(fault.help("remove one of them"));
            }
            edited.push(name.text.clone());
            let index = fields.iter().position(|field| field.name.text == name.text);
            let old = index.map(|index| fields.remove(index).value);
            fields.extend(self.edit(old, value).map(|value| Field { name, value }));
        }
    }

    /// What `old` becomes under `new`. `None` is a field that is left out.
    fn edit(&mut self, old: Option<Node>, new: Node) -> Option<Node> {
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
            let mut list = old.unwrap_or_else(|| Node::new(&new.span, Value::List(Vec::new())));
            match &mut list.value {
                Value::List(items) => self.edit_list(items, edit),
                _ => self.mismatch(&new, "this edits a list, but the field is not one", "set it"),
            }
            return Some(list);
        }
        let Some(mut old) = old else { return Some(self.edit_nothing(new)) };
        match (&mut old.value, new.value) {
            (Value::Record(..), value @ Value::Record(None, _)) => {
                self.edit_record(&mut old, Node { span: new.span, value });
            }
            (Value::Map(entries), Value::Map(edits)) => {
                for (key, value) in edits {
                    let index = entries.iter().position(|(own, _)| self.matches(own, &key));
                    let old = index.map(|index| entries.remove(index).1);
                    entries.extend(self.edit(old, value).map(|value| (key, value)));
                }
            }
            (Value::List(items), Value::List(more)) if self.lists == Lists::Join => {
                let inherited = |key: &Node| items.iter().any(|item| self.matches(item, key));
                let more: Vec<_> = more
                    .into_iter()
                    .filter(|new| new.as_str().is_none() || !inherited(new))
                    .collect();
                items.extend(more);
            }
            (_, value) => return Some(self.edit_nothing(Node { span: new.span, value })),
        }
        Some(old)
    }

    /// A new value may hold edits of its own, as in `grants: (abilities: Add([..]))`.
    fn edit_nothing(&mut self, new: Node) -> Node {
        if !matches!(new.value, Value::Record(None, _)) {
            return new;
        }
        let mut record = Node::new(&new.span, Value::Record(None, Vec::new()));
        self.edit_record(&mut record, new);
        record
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

    fn edit_list(&mut self, items: &mut Vec<Node>, edit: ListEdit) {
        for pattern in edit.remove.iter().chain(&edit.before) {
            if !items.iter().any(|item| self.matches(item, pattern)) {
                self.list_lacks(items, pattern);
            }
        }
        let before = |pattern| items.iter().position(|item| self.matches(item, pattern));
        let mut tail =
            items.split_off(edit.before.as_ref().and_then(before).unwrap_or(items.len()));
        for part in [&mut *items, &mut tail] {
            part.retain(|item| !edit.remove.iter().any(|pattern| self.matches(item, pattern)));
        }
        items.extend(edit.add.into_iter().chain(tail));
    }

    /// Whether `node` has everything that `pattern` spells out.
    fn matches(&self, node: &Node, pattern: &Node) -> bool {
        let all = |items: &[Node], patterns: &[Node]| {
            items.len() == patterns.len()
                && items.iter().zip(patterns).all(|(item, pattern)| self.matches(item, pattern))
        };
        if pattern.name().zip(node.name()).is_some_and(|(a, b)| a.text != b.text) {
            return false;
        }
        match (&node.value, &pattern.value) {
            (_, Value::Tuple(Some(name), items)) if items.is_empty() => node.is_named(&name.text),
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Number(a), Value::Number(b)) => a == b,
            (Value::Text(a), Value::Text(b)) => self.redirects.same(a.as_str(), b.as_str()),
            (Value::List(a), Value::List(b)) | (Value::Tuple(_, a), Value::Tuple(_, b)) => {
                all(a, b)
            }
            (Value::Record(..), Value::Record(_, fields)) => fields.iter().all(|field| {
                node.field(&field.name.text).is_some_and(|own| self.matches(own, &field.value))
            }),
            (Value::Map(entries), Value::Map(patterns)) => patterns.iter().all(|(key, value)| {
                entries.iter().any(|(k, v)| self.matches(k, key) && self.matches(v, value))
            }),
            _ => false,
        }
    }

    fn mismatch(&mut self, node: &Node, message: &str, help: &str) {
        self.faults.push(Diagnostic::error(Code::Patch, &node.span, message).help(help));
    }
}
