//! TypeScript for what serde makes of the project's types, read from their source.
//!
//! The usual crates for this need a derive on each type, which the core should not carry.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use syn::{Attribute, Fields, GenericArgument, Item, PathArguments, Type, Variant};
use walkdir::WalkDir;

use crate::Result;

/// The crates whose types can be named. Of two types with one name, the later is called after its
/// crate, as `NetTimer` is.
const CRATES: [&str; 7] = ["wasm", "core", "arena", "lab", "net", "aftermath", "data"];

/// The enums that `js/convert.js` turns into `{type, ..}`.
const FLATTENED: [&str; 4] = ["Command", "EventKind", "Outcome", "RequestKind"];

/// `written`, and after it a declaration of each Rust type that it names and lacks.
pub(super) fn completed(written: &str, crates: &Path) -> Result<String> {
    let mut items = Items::new();
    for (rank, name) in CRATES.into_iter().enumerate() {
        let files = WalkDir::new(crates.join(format!("scathe-{name}/src"))).sort_by_file_name();
        for file in files.into_iter().flatten() {
            if file.path().extension().is_some_and(|it| it == "rs") {
                gather(&std::fs::read_to_string(file.path())?, rank, &mut items)?;
            }
        }
    }
    Ok(complete(written, &items))
}

/// By name, each with the place of its crate in [`CRATES`].
type Items = BTreeMap<String, Vec<(usize, Item)>>;

fn gather(source: &str, rank: usize, items: &mut Items) -> Result<()> {
    for item in syn::parse_file(source)?.items {
        let is_serde = |attrs| derives(attrs, "Serialize") || derives(attrs, "Deserialize");
        let name = match &item {
            Item::Struct(it) if is_serde(&it.attrs) => &it.ident,
            Item::Enum(it) if is_serde(&it.attrs) => &it.ident,
            Item::Type(it) if it.generics.params.is_empty() => &it.ident,
            _ => continue,
        };
        items.entry(name.to_string()).or_default().push((rank, item));
    }
    Ok(())
}

fn complete(written: &str, items: &Items) -> String {
    let is_code = |line: &&str| !line.trim_start().starts_with(['*', '/']);
    let lines = written.lines().filter(is_code);
    let words: Vec<_> = lines.flat_map(|it| it.split(|c: char| !c.is_alphanumeric())).collect();
    let is_declaration = |it: &&[&str]| matches!(it, ["export", "type" | "interface" | "class", _]);
    let by_hand = words.windows(3).filter(is_declaration).map(|it| it[2]).collect();

    let mut writer = Writer { items, by_hand, met: BTreeSet::new(), done: BTreeMap::new() };
    for word in words {
        writer.name(word, 0);
    }
    writer.done.values().fold(written.to_owned(), |text, it| text + "\n" + it)
}

struct Writer<'a> {
    items: &'a Items,
    by_hand: BTreeSet<&'a str>,
    met: BTreeSet<String>,
    done: BTreeMap<String, String>,
}

/// Where a type stands.
#[derive(Clone, Copy)]
struct Place {
    rank: usize,
    /// Whether JavaScript writes it, and so may leave out what has a default.
    is_input: bool,
}

impl Writer<'_> {
    /// What the type that the crate of `rank` calls `name` is called, once it is declared.
    fn name(&mut self, name: &str, rank: usize) -> Option<String> {
        let found = self.items.get(name).map_or(&[][..], Vec::as_slice);
        let outside = || found.iter().find(|(own, _)| *own != 0);
        let meant = found.iter().find(|(own, _)| *own == rank).or_else(outside);
        let is_first = meant.is_none_or(|(rank, _)| *rank == found[0].0);
        if is_first && self.by_hand.contains(name) {
            return Some(name.to_owned());
        }
        let (rank, item) = meant?;
        if let Item::Type(alias) = item {
            return Some(self.of(&alias.ty, *rank));
        }
        let prefix = if is_first { "" } else { CRATES[*rank] };
        let own = format!("{}{name}", heck::AsPascalCase(prefix));
        if self.met.insert(own.clone()) {
            let (attrs, body) = self.body(item, &own, *rank);
            let declaration = format!("{}export type {own} = {body};\n", doc(attrs, ""));
            self.done.insert(own.clone(), declaration);
        }
        Some(own)
    }

    fn body<'i>(&mut self, item: &'i Item, name: &str, rank: usize) -> (&'i [Attribute], String) {
        let place = |attrs| Place { rank, is_input: !derives(attrs, "Serialize") };
        match item {
            Item::Struct(it) => (&it.attrs, self.fields(&it.fields, place(&it.attrs), "")),
            Item::Enum(it) if name == "Command" => (&it.attrs, self.commands()),
            Item::Enum(it) => {
                let is_flat = FLATTENED.contains(&name);
                let tag = serde(&it.attrs, "tag").or(is_flat.then(|| "type".to_owned()));
                let variants = it.variants.iter().map(|variant| {
                    let name = renamed(&variant.ident.to_string(), &variant.attrs, &it.attrs);
                    self.variant(variant, &name, tag.as_deref(), place(&it.attrs))
                });
                (&it.attrs, variants.collect())
            }
            _ => (&[], "unknown".to_owned()),
        }
    }

    /// The package's own commands, and then those of the core that it has no other form for.
    fn commands(&mut self) -> String {
        let (mut met, mut text) = (BTreeSet::new(), String::new());
        for (rank, item) in self.items["Command"].iter().take(2) {
            let Item::Enum(commands) = item else { continue };
            for variant in commands.variants.iter().filter(|it| met.insert(it.ident.to_string())) {
                let place = Place { rank: *rank, is_input: true };
                text += &self.variant(variant, &variant.ident.to_string(), Some("type"), place);
            }
        }
        text
    }

    fn variant(&mut self, it: &Variant, name: &str, tag: Option<&str>, place: Place) -> String {
        let held = self.fields(&it.fields, place, "    ");
        let written = match (tag, &it.fields) {
            (None, Fields::Unit) => format!("{name:?}"),
            (None, _) => format!("{{ {name}: {held} }}"),
            (Some(tag), Fields::Unit) => format!("{{ {tag}: {name:?} }}"),
            (Some(tag), Fields::Named(_)) => format!("{{\n      {tag}: {name:?};{}", &held[1..]),
            (Some("type"), _) => format!("Tagged<{name:?}, {held}>"),
            (Some(tag), _) => format!("({{ {tag}: {name:?} }} & {held})"),
        };
        format!("\n{}  | {written}", doc(&it.attrs, "  "))
    }

    fn fields(&mut self, fields: &Fields, place: Place, indent: &str) -> String {
        let Fields::Named(_) = fields else {
            let types: Vec<_> = fields.iter().map(|it| self.of(&it.ty, place.rank)).collect();
            return if let [sole] = &types[..] { sole.clone() } else { tuple(&types) };
        };
        let (mut text, mut flattened, inner) =
            ("{\n".to_owned(), String::new(), format!("{indent}  "));
        for field in fields.iter().filter(|field| serde(&field.attrs, "skip").is_none()) {
            let (has, of) =
                (|it| serde(&field.attrs, it).is_some(), self.of(&field.ty, place.rank));
            if has("flatten") {
                let _ = write!(flattened, " & {of}");
                continue;
            }
            let name = field.ident.as_ref().map(ToString::to_string).unwrap_or_default();
            let name = renamed(name.trim_start_matches("r#"), &field.attrs, &[]);
            let has_default = has("default") || of.ends_with("| null");
            let may_lack = has("skip_serializing_if") || (place.is_input && has_default);
            let (doc, mark) = (doc(&field.attrs, &inner), if may_lack { "?" } else { "" });
            let _ = writeln!(text, "{doc}{inner}{name}{mark}: {of};");
        }
        format!("{text}{indent}}}{flattened}")
    }

    fn of(&mut self, rust: &Type, rank: usize) -> String {
        let path = match rust {
            Type::Reference(it) => return self.of(&it.elem, rank),
            Type::Slice(it) => return format!("Array<{}>", self.of(&it.elem, rank)),
            Type::Array(it) => return format!("Array<{}>", self.of(&it.elem, rank)),
            Type::Tuple(it) => {
                return tuple(&it.elems.iter().map(|it| self.of(it, rank)).collect::<Vec<_>>());
            }
            Type::Path(it) => &it.path.segments,
            _ => return "unknown".to_owned(),
        };
        let last = &path[path.len() - 1];
        let home = CRATES.iter().position(|it| path[0].ident == format!("scathe_{it}"));
        let name = last.ident.to_string();
        if name == "Id" {
            return "Key".to_owned();
        }
        let mut inner = Vec::new();
        if let PathArguments::AngleBracketed(arguments) = &last.arguments {
            for argument in &arguments.args {
                if let GenericArgument::Type(it) = argument {
                    inner.push(self.of(it, rank));
                }
            }
        }
        match (name.as_str(), &inner[..]) {
            ("bool", _) => "boolean".to_owned(),
            ("String" | "str" | "char", _) => "string".to_owned(),
            ("f32" | "f64" | "i8" | "i16" | "i32" | "i64" | "NonZeroU32", _) => "number".to_owned(),
            ("u8" | "u16" | "u32" | "u64" | "usize", _) => "number".to_owned(),
            ("Option", [it]) => format!("{it} | null"),
            ("Box" | "Arc" | "Cow" | "SmallVec", [it]) => it.clone(),
            ("Vec" | "VecDeque" | "BTreeSet", [it]) => format!("Array<{it}>"),
            ("BTreeMap", [_, value]) => format!("Record<string, {value}>"),
            ("Result", [ok, error]) => format!("{{ Ok: {ok} }} | {{ Err: {error} }}"),
            ("Value", _) => "unknown".to_owned(),
            _ => self.name(&name, home.unwrap_or(rank)).unwrap_or_else(|| "unknown".to_owned()),
        }
    }
}

fn tuple(types: &[String]) -> String {
    if types.is_empty() { "null".to_owned() } else { format!("[{}]", types.join(", ")) }
}

fn renamed(name: &str, own: &[Attribute], outer: &[Attribute]) -> String {
    serde(own, "rename").unwrap_or_else(|| match serde(outer, "rename_all").as_deref() {
        Some("lowercase") => name.to_lowercase(),
        Some("snake_case") => heck::AsSnakeCase(name).to_string(),
        _ => name.to_owned(),
    })
}

/// The parts of attributes such as `#[name(a, b = "c")]`, each with any value.
fn parts(attrs: &[Attribute], name: &str) -> Vec<(String, String)> {
    let lists = attrs.iter().filter(|it| it.path().is_ident(name));
    let lists = lists.filter_map(|it| Some(it.meta.require_list().ok()?.tokens.to_string()));
    let split = |part: &str| {
        let (key, value) = part.split_once('=').unwrap_or((part, ""));
        (key.trim().to_owned(), value.trim().trim_matches('"').to_owned())
    };
    lists.flat_map(|list| list.split(',').map(split).collect::<Vec<_>>()).collect()
}

fn derives(attrs: &[Attribute], name: &str) -> bool {
    parts(attrs, "derive").iter().any(|(path, _)| path.rsplit(' ').next() == Some(name))
}

fn serde(attrs: &[Attribute], key: &str) -> Option<String> {
    parts(attrs, "serde").into_iter().find(|(own, _)| own == key).map(|(_, value)| value)
}

/// The first paragraph of a doc comment, with Rust's links as plain code.
fn doc(attrs: &[Attribute], indent: &str) -> String {
    let line = |attr: &Attribute| match &attr.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    };
    let lines = attrs.iter().filter(|it| it.path().is_ident("doc")).filter_map(line);
    let text: String = lines.take_while(|line| !line.is_empty()).collect();
    let text = text.replace("[`", "`").replace("`]", "`").replace("*/", "* /");
    if text.is_empty() { text } else { format!("{indent}/**{text} */\n") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declarations_follow_what_serde_writes_and_only_named_types_are_declared() {
        let source = r#"
            /// A blow.
            #[derive(Serialize)]
            struct Blow { by: Option<Who>, kind: KindId, #[serde(skip)] scratch: u8, end: End }
            #[derive(Serialize)]
            enum End { Missed, Hit(f32, bool) }
            #[derive(Deserialize)]
            struct Wish { level: Option<f32>, #[serde(default)] tags: Vec<String> }
            #[derive(Serialize)]
            struct Unnamed(u8);
            type KindId = Id<Kind>;
        "#;
        let mut items = Items::new();
        gather(source, 0, &mut items).unwrap();
        let written = "export type Who = string; export function f(it: Wish): Blow; ";
        let derived = complete(written, &items).replace(written, "");
        assert_eq!(
            derived.split_whitespace().collect::<Vec<_>>().join(" "),
            "/** A blow. */ export type Blow = { by: Who | null; kind: Key; end: End; }; \
             export type End = | \"Missed\" | { Hit: [number, boolean] }; \
             export type Wish = { level?: number | null; tags?: Array<string>; };"
        );
    }
}
