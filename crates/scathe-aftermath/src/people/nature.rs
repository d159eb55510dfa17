//! Traits, dials and feelings: the few numbers that everybody has.

use std::ops::{Index, IndexMut};

use scathe_data::{Decoder, Map, Node, Schema, Shape};
use serde::{Deserialize, Serialize};

use crate::content::UpTo;

/// A side of somebody's character, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Trait {
    /// How readily they rage, come to blows and want revenge.
    Temper,
    /// How little they fear, how late they yield, and how readily they step in.
    Nerve,
    /// How well they fight.
    Might,
    /// How soon their grudges fade.
    Forgiveness,
    /// How well they keep out of traps.
    Wariness,
    /// How well they tend the hurt.
    Skill,
}

/// A headline setting, from 0 to 100. The world has one of each, and each person's multiplies it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Dial {
    /// How much harm is chosen. At 0, none is.
    Violence,
    /// How strongly revenge is wanted.
    Vengeance,
    /// How much a place that is feared is shunned.
    Caution,
    /// How readily an unseen harm is pinned on somebody.
    Suspicion,
    /// How fast wounds heal.
    Healing,
    /// How often harm kills. At 0, it never does.
    Lethality,
}

/// Something that is felt for a while, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Feeling {
    /// At a harm, for those with more temper than fear.
    Fury,
    /// At a harm, for the others.
    Fright,
    /// After a bad harm.
    Shock,
    /// For somebody dear who has died.
    Grief,
    /// For as long as they are hurt.
    Pain,
}

/// The most that a dial can be turned to.
pub(crate) const MAX_DIAL: u16 = 100;

/// Where some dials are to stand, which content writes as `{Violence: 2, Lethality: 0.5}`.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct DialSettings(Map<Dial, UpTo<MAX_DIAL>>);

impl DialSettings {
    /// Each dial that it names, with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Dial, f32)> {
        self.0.iter().map(|&(dial, value)| (dial, value.0))
    }
}

impl Schema for DialSettings {
    const OPTIONAL: bool = true;

    fn shape() -> Shape {
        Map::<Dial, f32>::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        Map::decode(node, cx).map(Self)
    }

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}

macro_rules! levels {
    ($($name:ident by $key:ty = $start:expr;)*) => {$(
        #[derive(Clone, Copy, Debug, Serialize, Deserialize)]
        pub(crate) struct $name([f32; 6]);

        impl Default for $name {
            fn default() -> Self {
                Self([$start; 6])
            }
        }

        impl $name {
            pub(crate) fn with(mut self, set: impl IntoIterator<Item = ($key, f32)>) -> Self {
                set.into_iter().for_each(|(key, value)| self[key] = value);
                self
            }
        }

        impl Index<$key> for $name {
            type Output = f32;

            #[inline]
            fn index(&self, key: $key) -> &f32 {
                &self.0[key as usize]
            }
        }

        impl IndexMut<$key> for $name {
            fn index_mut(&mut self, key: $key) -> &mut f32 {
                &mut self.0[key as usize]
            }
        }
    )*};
}

levels! {
    Traits by Trait = 0.5;
    Dials by Dial = 1.0;
}
