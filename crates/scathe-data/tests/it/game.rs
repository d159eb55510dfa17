//! The made-up game's records, and ways to load them.
#![expect(dead_code, reason = "most fields are read only through `Debug`")]

use std::fmt::Debug;

use scathe_data::{
    Catalog, Content, Decoder, Diagnostics, Id, Inline, Map, Node, Pack, Record, Registries,
    Schema, Source,
};

/// A label.
#[derive(Debug, Schema)]
pub(crate) struct TagDef {
    hidden: bool,
}

impl Record for TagDef {
    const REGISTRY: &'static str = "tags";
    const NOUN: &'static str = "tag";
    const HIERARCHICAL: bool = true;
}

/// Something to cast.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub(crate) struct SpellDef {
    /// How hard it hits.
    #[schema(min = 0, max = 100)]
    pub power: f32,
    pub title: Option<String>,
    pub tags: Vec<Id<TagDef>>,
    #[schema(default = "Instant")]
    pub lasts: Lasts,
    pub pulse: Option<Pulse>,
    pub steps: Vec<Step>,
    #[schema(default = r#"["day", "night"]"#)]
    pub hours: Vec<String>,
    pub then: Option<Inline<SpellDef>>,
}

impl SpellDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if self.pulse.is_some() && self.lasts == Lasts::Instant {
            cx.invalid(node.at("pulse"), "an instant spell cannot pulse", "set `lasts`");
        }
    }
}

impl Record for SpellDef {
    const REGISTRY: &'static str = "spells";
    const NOUN: &'static str = "spell";
}

#[derive(Debug, PartialEq, Schema)]
pub(crate) enum Lasts {
    Instant,
    For(#[schema(above = 0)] f32),
    Until { tag: String, at_most: Option<u32> },
    Unset,
}

#[derive(Debug, PartialEq, Schema)]
pub(crate) struct Pulse {
    #[schema(default = "1")]
    pub times: u8,
    pub every: f32,
}

#[derive(Debug, PartialEq, Schema)]
pub(crate) struct Filter {
    pub any: Vec<String>,
    pub none: Vec<String>,
}

#[derive(Debug, PartialEq, Schema)]
pub(crate) struct Spot {
    pub at: (f32, f32),
}

#[derive(Debug, PartialEq, Schema)]
pub(crate) enum Step {
    Shout,
    Wait { ticks: u32 },
    Hit { amount: f32, kind: String, critical: bool },
    Only(Filter),
    Throb(Pulse),
    Go(Spot),
    Turn(f32, f32),
    Repeat { body: Box<Self> },
    Serial(Vec<Self>),
}

#[derive(Debug, PartialEq, Schema)]
pub(crate) struct Weighted {
    pub weight: u32,
    #[schema(flatten)]
    pub step: Step,
}

/// Something to fight.
#[derive(Debug, Schema)]
pub(crate) struct MonsterDef {
    pub size: f32,
    pub words: Vec<String>,
    pub stats: Map<String, f32>,
    pub spells: Vec<Id<SpellDef>>,
    pub fears: Option<Filter>,
    pub moves: Vec<Weighted>,
}

impl Record for MonsterDef {
    const REGISTRY: &'static str = "monsters";
    const NOUN: &'static str = "monster";
    const EXTENDS: bool = true;
}

pub(crate) const SPELLS: &str = "data/spells/all.ron";
pub(crate) const MONSTERS: &str = "data/monsters/all.ron";

/// A pack with nothing in it. `more` is further fields of its manifest.
pub(crate) fn pack_with(id: &str, more: &str) -> Pack {
    Pack::new(id)
        .with("pack.ron", format!(r#"Pack(id: "{id}", version: "1.2.0", format: 1, {more})"#))
}

pub(crate) fn pack(files: &[(&str, &str)]) -> Pack {
    files.iter().fold(pack_with("game", ""), |pack, (path, text)| pack.with(path, *text))
}

pub(crate) fn gather(packs: &[Pack]) -> Catalog {
    let registries = Registries::new().with::<TagDef>().with::<SpellDef>().with::<MonsterDef>();
    Catalog::gather(packs, registries)
}

pub(crate) fn load(packs: &[Pack]) -> Result<Content, Diagnostics> {
    Decoder::loading(&gather(packs)).finish_loading()
}

/// The errors of packs that must not load.
#[track_caller]
pub(crate) fn faults(packs: &[Pack]) -> Diagnostics {
    load(packs).err().expect("the packs should be refused")
}

/// The errors of one pack that must not load, as they are printed.
#[track_caller]
pub(crate) fn report(files: &[(&str, &str)]) -> String {
    faults(&[pack(files)]).to_string()
}

/// Each fault as `code file:line:column`.
pub(crate) fn places(faults: &Diagnostics) -> Vec<String> {
    faults.iter().map(|fault| format!("{} {}", fault.code().name(), fault.span())).collect()
}

/// Gives `read` one record of packs that must load.
#[track_caller]
pub(crate) fn with_record<T: Record, R>(packs: &[Pack], key: &str, read: impl Fn(&T) -> R) -> R {
    let mut content = load(packs).unwrap();
    let id = content.keys().id::<T>(key).expect("the key should be declared");
    read(&content.take::<T>()[id])
}

/// A record in full, for comparing two ways of writing it.
#[track_caller]
pub(crate) fn shown<T: Record + Debug>(packs: &[Pack], key: &str) -> String {
    with_record(packs, key, |record: &T| format!("{record:?}"))
}

/// Decodes one value that names no key.
pub(crate) fn decode<T: Schema>(text: &str) -> Result<T, Diagnostics> {
    let node = scathe_data::parse(&Source::new("value", text))?.expect("there should be a value");
    let catalog = Catalog::default();
    let mut cx = Decoder::new(&catalog);
    let value = T::decode(&node, &mut cx);
    cx.finish(value)
}
