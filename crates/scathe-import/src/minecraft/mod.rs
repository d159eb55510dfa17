//! The loot tables of a Minecraft data pack, in the format of Java Edition 1.21.

mod condition;
mod data_pack;
mod function;
mod key;
mod layout;
mod number;
mod predicate;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use scathe_data::{Code, Diagnostic, Diagnostics, Span};

use self::data_pack::DataPack;
use self::key::Key;
use crate::json::{Json, Object};
use crate::{Import, Read};

/// Converts the loot tables under `folder`, which is a data pack or its `data` folder.
///
/// Tables and items keep their keys. What a table asks about Minecraft's world becomes a value or
/// a context tag that whoever rolls it supplies.
///
/// # Errors
/// If there is no table, a file is malformed, or tables roll each other in a loop.
/// The first fault of each file is given, with the warnings.
pub fn minecraft(folder: impl AsRef<Path>) -> Result<Import, Diagnostics> {
    let mut findings = Findings::default();
    let data = DataPack::find(folder.as_ref(), &mut findings.faults)
        // The files that were left out may be why there is none.
        .map_err(|fault| findings.faults.drain(..).chain([fault]).collect::<Diagnostics>())?;
    let mut tables = BTreeMap::new();
    for (key, file) in &data.tables {
        let reader = Reader { data: &data, findings: &mut findings, needs: Needs::default() };
        match data_pack::read(file).and_then(|json| reader.declared_table(&json)) {
            Ok(table) => drop(tables.insert(key.clone(), table)),
            Err(fault) => findings.faults.push(fault),
        }
    }
    let files = layout::files(&tables, &mut findings);
    let faults: Diagnostics = findings.faults.into_iter().collect();
    if faults.has_errors() { Err(faults) } else { Import::checked(files, tables.len(), faults) }
}

/// What the tables between them need the pack to declare, and what is amiss in them.
#[derive(Default)]
struct Findings {
    /// Each item kind, with its tags.
    items: BTreeMap<Key, BTreeSet<String>>,
    /// What each item tag is called in the pack.
    item_tags: BTreeMap<Key, String>,
    context_tags: BTreeSet<String>,
    /// The most times that a pool can be rolled, which is infinite if the caller decides.
    most_rolls: f32,
    faults: Vec<Diagnostic>,
}

/// What one table reads and rolls, the tables written inside it included.
#[derive(Default)]
struct Needs {
    values: BTreeSet<String>,
    killer: bool,
    tables: Vec<(Key, Span)>,
}

/// Converts one table. Each part of the format adds its methods in a file of its own.
struct Reader<'a> {
    data: &'a DataPack,
    findings: &'a mut Findings,
    needs: Needs,
}

impl Reader<'_> {
    /// Says what cannot be carried over, and what stands in its place.
    fn warn(&mut self, code: Code, span: &Span, message: String, instead: impl Into<String>) {
        let mut help = instead.into();
        let is_unknown = matches!(code, Code::UnknownField | Code::UnknownVariant);
        let quoted = message.split('`').nth(1).unwrap_or_default();
        if is_unknown && quoted.contains(char::is_uppercase) {
            help += "; Minecraft's names are in lower case";
        }
        self.findings.faults.push(Diagnostic::warning(code, span, message).help(help));
    }

    /// Runs `read` on an object, and warns of each field that it leaves.
    fn object<T>(
        &mut self,
        json: &Json,
        read: impl FnOnce(&mut Self, &mut Object) -> Read<T>,
    ) -> Read<T> {
        let mut object = json.object()?;
        for (name, first) in &object.repeated {
            let message = format!("`{}` is given again below", name.escape_debug());
            self.warn(Code::Duplicate, first.span(), message, "this one is left out");
        }
        let value = read(self, &mut object)?;
        for (name, field) in object.rest() {
            let message = format!("`{}` has no meaning here", name.escape_debug());
            self.warn(Code::UnknownField, field.span(), message, "it is left out");
        }
        Ok(value)
    }

    fn key(&mut self, json: &Json) -> Read<Key> {
        Key::parse(&json.text()?, json.span(), &mut self.findings.faults)
    }

    /// Declares a value, and gives the shorthand that reads it.
    fn value(&mut self, name: &str) -> String {
        let name = key::value_name(name);
        let shorthand = format!("v.{name}");
        self.needs.values.insert(name);
        shorthand
    }

    /// The shorthand for the level of the enchantment that `object` names.
    fn level(&mut self, object: &mut Object) -> Read<String> {
        let enchantment = self.key(&object.require("enchantment")?)?;
        Ok(self.value(&enchantment.word()))
    }
}

/// The kind of a condition, an entry or the like, without Minecraft's own namespace.
fn kind(json: &Json) -> Read<String> {
    let kind = json.text()?;
    Ok(kind.strip_prefix("minecraft:").unwrap_or(&kind).to_owned())
}
