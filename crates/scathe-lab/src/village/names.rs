//! The names that a village gives to its people and places, as a script uses them.

use std::collections::BTreeSet;

use scathe_aftermath::{VillageDef, VillageId};
use scathe_data::{Code, Decoder, Node, Schema, Shape};

use crate::hints::Hints;

/// The names of the village being read. There are none if it is broken, and then any name passes.
#[derive(Default)]
pub(super) struct Cast(Option<[BTreeSet<String>; 2]>);

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Person,
    Place,
}

impl Cast {
    /// Reads ahead. A fault in the village is left for its own turn to report.
    pub(super) fn of(village: &Node, cx: &Decoder<'_>) -> Self {
        let catalog = cx.catalog();
        let declared = |key| catalog.node(catalog.keys().id::<VillageDef>(key)?);
        let node = village.as_str().map_or(Some(village), declared);
        let village = node.and_then(|node| VillageDef::decode(node, &mut Decoder::new(catalog)));
        Self(village.map(|it| {
            [it.people().map(str::to_owned).collect(), it.places().map(str::to_owned).collect()]
        }))
    }

    pub(super) fn people(&self) -> Vec<String> {
        self.0.iter().flat_map(|names| &names[Kind::Person as usize]).cloned().collect()
    }

    pub(super) fn require(kind: Kind, name: &str, node: &Node, cx: &mut Decoder<'_>) -> Option<()> {
        if cx.shared::<Self>().0.as_ref().is_none_or(|names| names[kind as usize].contains(name)) {
            return Some(());
        }
        let hints = cx.shared::<Hints>().spend();
        let known = cx.shared::<Self>().0.iter().flat_map(|names| &names[kind as usize]);
        let help = hints.word(name, known);
        let noun = ["person", "place"][kind as usize];
        cx.fail(Code::UnknownName, node, format!("no {noun} is called `{name}`"), help)
    }
}

macro_rules! named {
    ($($type:ident: $shape:literal;)*) => {$(
        #[derive(Clone, Debug)]
        pub(super) struct $type(pub String);

        impl Schema for $type {
            fn shape() -> Shape {
                Shape::Form { name: $shape, written: "its name in double quotes" }
            }

            fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
                let Some(name) = node.as_str() else { return cx.wrong_type(node, &Self::shape()) };
                Cast::require(Kind::$type, name, node, cx).map(|()| Self(name.to_owned()))
            }
        }
    )*};
}

named! {
    Person: "a person's name";
    Place: "a place's name";
}

/// A village's key, or one that is written in the scenario.
#[derive(Debug)]
pub(super) enum Village {
    Declared(VillageId),
    Written(VillageDef),
}

impl Schema for Village {
    fn shape() -> Shape {
        Shape::Either(&[VillageId::shape, VillageDef::shape])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match node.as_str() {
            Some(_) => VillageId::decode(node, cx).map(Self::Declared),
            None => VillageDef::decode(node, cx).map(Self::Written),
        }
    }
}
