//! The list of built-in kinds of record.

use std::any::Any;

use scathe_data::{Content, Record, Registries, Registry};
use scathe_expr::{CurveDef, FormulaDef};

use super::Settings;
use crate::abilities::HitDef;
use crate::actions::ActionList;
use crate::damage::{DamageFormulaDef, HookSetDef, ImpactDef};
use crate::effects::{DiminishingDef, EffectGroupDef};
use crate::loot::AffixPoolDef;
use crate::stats::ModifierDef;
use crate::*;

/// A kind of record that the rules themselves read.
#[allow(unreachable_pub, reason = "it seals the public `Index`")]
pub trait BuiltIn: Record {
    fn registry(records: &Records) -> &Registry<Self>;
}

macro_rules! records {
    ($($field:ident: $type:ty,)*) => {
        #[allow(unreachable_pub, reason = "the sealed trait names it")]
        pub struct Records {
            $(pub(super) $field: Registry<$type>,)*
            added: Vec<Box<dyn Any + Send + Sync>>,
        }

        $(impl BuiltIn for $type {
            #[inline]
            fn registry(records: &Records) -> &Registry<Self> {
                &records.$field
            }
        })*

        impl Records {
            /// The built-in registries, in the order in which they are decoded.
            pub(super) fn registries() -> Registries {
                Registries::new().with::<FormulaDef>().with::<CurveDef>()$(.with::<$type>())*.with::<Settings>()
            }

            pub(super) fn take(content: &mut Content, extensions: &Extensions) -> Self {
                let added = extensions.takers.iter().map(|take| take(content)).collect();
                Self { $($field: content.take(),)* added }
            }

            /// The registry of any kind of record, built in or added.
            pub(super) fn any<T: Record>(&self) -> Option<&Registry<T>> {
                let added = self.added.iter().map(|registry| &**registry as &dyn Any);
                [$(&self.$field as &dyn Any),*].into_iter().chain(added).find_map(<dyn Any>::downcast_ref)
            }
        }
    };
}

// A record's checks can see the records above it.
records! {
    tags: TagDef,
    clocks: ClockDef,
    facts: FactDef,
    requests: RequestDef,
    events: GameEventDef,
    inputs: InputDef,
    cues: CueDef,
    fields: FieldDef,
    factions: FactionDef,
    scores: ScoreDef,
    item_resources: ItemResourceDef,
    elements: ElementDef,
    stats: StatDef,
    effect_groups: EffectGroupDef,
    diminishing: DiminishingDef,
    effects: EffectDef,
    damage_formulas: DamageFormulaDef,
    damage_types: DamageTypeDef,
    damage_hooks: HookSetDef,
    pipelines: PipelineDef,
    impacts: ImpactDef,
    explosions: ExplosionDef,
    procs: ProcDef,
    zones: ZoneDef,
    abilities: AbilityDef,
    slots: SlotDef,
    enchantments: EnchantmentDef,
    items: ItemDef,
    sets: SetDef,
    affix_pools: AffixPoolDef,
    loot_tables: LootTableDef,
    archetypes: ArchetypeDef,
    modifiers: ModifierDef,
    actions: ActionList,
    hits: HitDef,
    plays: PlayDef,
    means: MeansDef,
    notes: NoteDef,
}
