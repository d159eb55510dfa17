//! A game imports both preludes whole, so a name that is in both could not be used.

#[allow(unused_imports)]
mod both {
    pub(crate) use bevy::prelude::*;
    pub(crate) use bevy_asset::prelude::*;
    pub(crate) use bevy_reflect::prelude::*;
    pub(crate) use bevy_scathe::prelude::*;
    pub(crate) use bevy_tasks::prelude::*;
    pub(crate) use bevy_time::prelude::*;
}

/// Does not compile if one of the names is ambiguous.
macro_rules! unambiguous {
    ($($name:ident)*) => {{
        #[allow(unused_imports)]
        use both::{$($name),*};
        [$(stringify!($name)),*]
    }};
}

#[test]
fn no_name_in_the_prelude_is_in_bevys() {
    let checked = unambiguous! {
        PlayerId AbilityEnded AbilityStarted ActorDespawned ActorDied ActorRevived ActorSpawned
        BodyAction BodyRequest CuePlayed EffectApplied EffectEnded GameRequest HealLanded HitLanded
        LineTraced PayloadRequest PressRefused RawEvent RulesLoaded RulesRejected SpawnRefused
        Cooldowns Effects Health Loot Projectile Stats Tags Telegraphs Zone Actor ActorMap Aim
        Combat CombatClock CombatError CombatReads CombatSpace CombatView Controls ScathePlugin
        ScatheSystems Steering Wall rules_loaded
    };
    let (_, prelude) = include_str!("../../src/lib.rs").split_once("pub mod prelude").unwrap();
    let last_words = prelude.split([',', ';', '}']).filter_map(|it| it.rsplit([':', '{']).next());
    let exported: Vec<_> = last_words.map(str::trim).filter(|it| !it.is_empty()).collect();
    assert_eq!(exported, checked, "check each name of the prelude here");
}
