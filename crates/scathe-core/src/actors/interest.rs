//! One word per actor that says what could concern it, so that the rest is skipped unread.

use std::ops::{BitOr, BitOrAssign};

use crate::actions::SignalKind;
use crate::damage::HookStage;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interest(u64);

impl Interest {
    pub(crate) const NONE: Self = Self(0);
    /// Something of its own is reviewed whenever it changes.
    pub(crate) const WATCHES: Self = Self(1);
    /// That something reads the host or the time, so it is reviewed on every tick.
    pub(crate) const POLLS: Self = Self(1 << 1);
    /// Other actors are reviewed whenever it changes.
    pub(crate) const FOLLOWED: Self = Self(1 << 2);
    pub(crate) const SCOPED_MODIFIERS: Self = Self(1 << 3);
    pub(crate) const IMMUNITIES: Self = Self(1 << 4);
    pub(crate) const RESISTANCES: Self = Self(1 << 5);
    pub(crate) const CONVERSIONS: Self = Self(1 << 6);
    pub(crate) const WARDS: Self = Self(1 << 7);
    pub(crate) const INLINE_PROCS: Self = Self(1 << 8);
    pub(crate) const ABILITY_MODIFIERS: Self = Self(1 << 9);
    pub(crate) const SUPPRESSIONS: Self = Self(1 << 10);
    pub(crate) const AURAS: Self = Self(1 << 11);
    pub(crate) const TACTICS: Self = Self(1 << 12);
    pub(crate) const AUTOMATIC: Self = Self(1 << 13);

    // What a hit itself brings, by which the stages that it has no use for are skipped.
    pub(crate) const ANY_HIT: Self = Self(1 << 24);
    pub(crate) const REGION: Self = Self(1 << 25);
    pub(crate) const METERS: Self = Self(1 << 26);
    pub(crate) const KNOCKBACK: Self = Self(1 << 27);
    pub(crate) const VICTIM_TAGS: Self = Self(1 << 28);

    pub(crate) const SIGNALS: Self = Self(u64::MAX << 32);

    pub(crate) const fn hooks(stage: HookStage) -> Self {
        Self(1 << (16 + stage as u32))
    }

    pub(crate) const fn signals(kind: SignalKind) -> Self {
        Self(1 << (32 + kind as u32))
    }

    /// Whether it shares anything with `other`.
    #[inline]
    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn only(self, kept: Self) -> Self {
        Self(self.0 & kept.0)
    }

    #[inline]
    pub(crate) fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for Interest {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Interest {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl FromIterator<Self> for Interest {
    fn from_iter<I: IntoIterator<Item = Self>>(interests: I) -> Self {
        interests.into_iter().fold(Self::NONE, Self::bitor)
    }
}
