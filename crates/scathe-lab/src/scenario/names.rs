//! The names that a scenario gives to actors, walls and grants.

use std::collections::BTreeMap;

use scathe_core::Vec3;
use scathe_data::{Code, Decoder, Node, Schema, Shape, Value, closest};

use super::MAX_NAMES;
use crate::hints::Hints;

/// Every name in a scenario. They are gathered before it is decoded, so that a step may use one
/// that is given further down, and a broken actor does not spoil the steps that name it.
#[derive(Debug, Default)]
pub(crate) struct Names {
    pub actors: NameList,
    pub walls: NameList,
    pub labels: NameList,
}

/// The names of one kind, each once, in the order in which they are first written.
#[derive(Debug, Default)]
pub(crate) struct NameList {
    names: Vec<String>,
    places: BTreeMap<String, usize>,
}

impl NameList {
    pub(crate) fn place(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    fn add(&mut self, node: Option<&Node>) {
        let is_new = |name: &&str| self.len() <= MAX_NAMES && self.place(name).is_none();
        if let Some(name) = node.and_then(Node::as_str).filter(is_new) {
            self.places.insert(name.to_owned(), self.names.len());
            self.names.push(name.to_owned());
        }
    }
}

impl std::ops::Deref for NameList {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.names
    }
}

impl Names {
    pub(crate) fn declared_in(scenario: &Node) -> Self {
        let mut names = Self::default();
        for actor in items(scenario, "actors", 2) {
            names.actors.add(written(actor, "name", 0));
        }
        for wall in items(scenario, "walls", 3) {
            names.walls.add(written(wall, "name", 2));
        }
        names.add_steps(items(scenario, "script", 0));
        names
    }

    fn add_steps(&mut self, steps: &[Node]) {
        for step in steps {
            match step.name().map_or("", |name| &name.text) {
                "Spawn" | "Name" => self.actors.add(written(step, "name", 0)),
                "AddWall" => self.walls.add(written(step, "name", 2)),
                "AddModifier" => self.labels.add(written(step, "label", 4)),
                "GrantAbility" => self.labels.add(written(step, "label", 3)),
                "Repeat" => self.add_steps(items(step, "steps", 1)),
                "ExpectRefused" => {
                    self.add_steps(written(step, "command", 0).map_or(&[], std::slice::from_ref));
                }
                _ => {}
            }
        }
    }

    pub(super) fn are_too_many(&self) -> bool {
        [&self.actors, &self.walls, &self.labels].iter().any(|names| names.len() > MAX_NAMES)
    }

    /// The actors' names, as formulas take them.
    pub(crate) fn subjects(&self) -> Vec<&str> {
        self.actors.iter().map(String::as_str).collect()
    }
}

/// The value of a field, however it is written: by name, misspelt, or at its `position`.
fn written<'n>(record: &'n Node, field: &str, position: usize) -> Option<&'n Node> {
    match &record.value {
        Value::Record(_, fields) => record.field(field).or_else(|| {
            let meant = fields.iter().find(|it| closest(&it.name.text, [field]).is_some());
            meant.map(|it| &it.value)
        }),
        Value::Tuple(_, items) => match &items[..] {
            [inner] if inner.name().is_none() && inner.as_str().is_none() => {
                written(inner, field, position).or(items.get(position))
            }
            _ => items.get(position),
        },
        _ => None,
    }
}

fn items<'n>(record: &'n Node, field: &str, position: usize) -> &'n [Node] {
    match written(record, field, position).map(|list| &list.value) {
        Some(Value::List(items)) => items,
        _ => &[],
    }
}

macro_rules! named {
    ($($(#[$doc:meta])* $type:ident: $list:ident, $noun:literal, $shape:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) struct $type(pub usize);

        impl Schema for $type {
            fn shape() -> Shape {
                Shape::Form { name: $shape, written: "its name in double quotes" }
            }

            fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
                let Some(name) = node.as_str() else { return cx.wrong_type(node, &Self::shape()) };
                if let Some(at) = cx.shared::<Names>().$list.place(name) {
                    return Some(Self(at));
                }
                let hints = cx.shared::<Hints>().spend();
                let help = hints.word(name, cx.shared::<Names>().$list.iter());
                cx.fail(Code::UnknownName, node, format!("no {} is called `{name}`", $noun), help)
            }
        }
    )*};
}

named! {
    /// An actor, by its place in [`Names::actors`].
    Actor: actors, "actor", "an actor's name";
    /// A wall, by its place in [`Names::walls`].
    Wall: walls, "wall", "a wall's name";
    /// A grant, by its place in [`Names::labels`].
    Label: labels, "grant", "a label";
}

/// A point, or wherever an actor is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Point(Vec3),
    Of(Actor),
}

impl Schema for Place {
    fn shape() -> Shape {
        Shape::Form { name: "a place", written: "a point such as `(0, 0, 2)`, or an actor's name" }
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match node.value {
            Value::Text(_) => Actor::decode(node, cx).map(Self::Of),
            Value::Tuple(None, _) => Vec3::decode(node, cx).map(Self::Point),
            _ => cx.wrong_type(node, &Self::shape()),
        }
    }
}
