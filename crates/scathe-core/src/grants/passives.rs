//! What a grant can give beside tags, modifiers and abilities. Every kind of grant has these fields.

use scathe_data::{Inline, Schema};

use crate::abilities::AbilityModifier;
use crate::actors::Interest;
use crate::damage::{Conversion, HookSet, Resistance};
use crate::{ProcDef, Rules, TagQuery, ZoneDef};

/// Rules that hold for an actor while it has something.
#[derive(Debug, Default, Schema)]
pub(crate) struct Passives {
    /// Hooks into its hits and heals, each written in place or as the key of a set.
    pub damage_hooks: Vec<HookSet>,
    /// Procs, each written in place or by key.
    pub procs: Vec<Inline<ProcDef>>,
    /// What it refuses outright.
    pub immunities: Vec<Immunity>,
    /// What it takes less from.
    pub resistances: Vec<Resistance>,
    /// What it takes more from.
    pub vulnerabilities: Vec<Resistance>,
    /// How the damage it deals changes element.
    pub conversions: Vec<Conversion>,
    /// Changes to the numbers of its abilities.
    pub ability_modifiers: Vec<AbilityModifier>,
    /// Its procs whose groups match one of these do not fire.
    pub suppresses: Vec<TagQuery>,
    /// Zones that go where it goes.
    pub auras: Vec<Inline<ZoneDef>>,
}

/// Something that an actor refuses outright.
#[derive(Debug, Schema)]
pub(crate) enum Immunity {
    /// Damage whose tags match.
    Damage(TagQuery),
    /// Effects whose asset tags match. Those it has already are left alone.
    Effects(TagQuery),
}

pub(super) const NONE: &Passives = &Passives {
    damage_hooks: Vec::new(),
    procs: Vec::new(),
    immunities: Vec::new(),
    resistances: Vec::new(),
    vulnerabilities: Vec::new(),
    conversions: Vec::new(),
    ability_modifiers: Vec::new(),
    suppresses: Vec::new(),
    auras: Vec::new(),
};

impl Passives {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.damage_hooks.is_empty()
            && self.procs.is_empty()
            && self.plain_interest() == Interest::NONE
    }

    #[inline]
    pub(super) fn interest(&self, rules: &Rules) -> Interest {
        let hooks = self.damage_hooks.iter().flat_map(|set| set.hooks(rules));
        let procs = self.procs.iter().map(|proc| rules[proc.0].interest());
        let hooks = hooks.map(|hook| Interest::hooks(hook.stage));
        hooks.chain(procs).collect::<Interest>() | self.plain_interest()
    }

    #[inline]
    fn plain_interest(&self) -> Interest {
        let resists = !(self.resistances.is_empty() && self.vulnerabilities.is_empty());
        Interest::IMMUNITIES.only_if(!self.immunities.is_empty())
            | Interest::RESISTANCES.only_if(resists)
            | Interest::CONVERSIONS.only_if(!self.conversions.is_empty())
            | Interest::ABILITY_MODIFIERS.only_if(!self.ability_modifiers.is_empty())
            | Interest::SUPPRESSIONS.only_if(!self.suppresses.is_empty())
            | Interest::AURAS.only_if(!self.auras.is_empty())
    }
}
