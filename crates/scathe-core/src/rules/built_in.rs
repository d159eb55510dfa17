//! The `core` pack, and the records in it that the rules themselves name.

use scathe_data::{Code, Decoder, Diagnostic, Id, Pack, Record, Span};

use super::{Settings, settings};
use crate::{ArchetypeId, Delivery, ElementId, FieldId, StatId, TagId};

pub(super) fn pack() -> Pack {
    macro_rules! files {
        ($($path:literal),*) => {
            Pack::new("core")$(.with($path, include_str!(concat!("../../pack/", $path))))*
        };
    }
    files!(
        "pack.ron",
        "data/archetypes/core.ron",
        "data/damage_formulas/core.ron",
        "data/effects/core.ron",
        "data/elements/core.ron",
        "data/pipelines/core.ron",
        "data/presentation_fields/core.ron",
        "data/settings/core.ron",
        "data/stats/core.ron",
        "data/tags/core.ron"
    )
}

fn require<T: Record>(key: &str, cx: &mut Decoder<'_>) -> Option<Id<T>> {
    let id = cx.catalog().keys().id(key);
    // If the packs could not be put in order, no record was read, and that has been reported.
    if id.is_none() && !cx.catalog().order().is_empty() {
        let fault = Diagnostic::error(
            Code::UnknownKey,
            &Span::of_file("core"),
            format!("the {} `{key}` is missing", T::NOUN),
        );
        cx.report(fault.help("the rules need it: patch it, but do not delete it"));
    }
    id
}

macro_rules! core_ids {
    ($($field:ident: $type:ty = $key:literal,)*) => {
        pub(crate) struct CoreIds {
            $(pub $field: $type,)*
        }

        impl CoreIds {
            pub(super) fn resolve(cx: &mut Decoder<'_>) -> Option<Self> {
                $(let $field = require($key, cx);)*
                require::<Settings>(settings::KEY, cx)?;
                Some(Self { $($field: $field?,)* })
            }
        }
    };
}

core_ids! {
    direct: TagId = "core:delivery.direct",
    splash: TagId = "core:delivery.splash",
    periodic: TagId = "core:delivery.periodic",
    environment: TagId = "core:delivery.environment",
    bypass_armour: TagId = "core:damage.bypass_armour",
    no_hooks: TagId = "core:damage.no_hooks",
    ambush: TagId = "core:hit.ambush",
    blocked: TagId = "core:hit.blocked",
    critical: TagId = "core:hit.critical",
    parried: TagId = "core:hit.parried",
    reflected: TagId = "core:hit.reflected",
    self_inflicted: TagId = "core:hit.self",
    resisted: TagId = "core:hit.resisted",
    vulnerable: TagId = "core:hit.vulnerable",
    weak_spot: TagId = "core:hit.weak_spot",
    leech: TagId = "core:heal.leech",
    dead: TagId = "core:state.dead",
    in_liquid: TagId = "core:state.in_liquid",
    invulnerable: TagId = "core:state.invulnerable",
    passive: TagId = "core:state.passive",
    pvp: TagId = "core:state.pvp",
    steady: TagId = "core:state.steady",
    unaware: TagId = "core:state.unaware",
    incoming_healing: StatId = "core:incoming_healing",
    outgoing_healing: StatId = "core:outgoing_healing",
    level: StatId = "core:level",
    weight: StatId = "core:weight",
    physical: ElementId = "core:physical",
    dead_field: FieldId = "core:dead",
    item_drop: ArchetypeId = "core:item_drop",
}

impl CoreIds {
    #[inline]
    pub(crate) fn delivery(&self, delivery: Delivery) -> TagId {
        match delivery {
            Delivery::Direct => self.direct,
            Delivery::Splash => self.splash,
            Delivery::Periodic => self.periodic,
            Delivery::Environment => self.environment,
        }
    }
}
