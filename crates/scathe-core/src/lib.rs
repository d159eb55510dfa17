//! The combat rules of a game, and the world that runs them.
//!
//! [`Rules`] are loaded from packs of RON. A [`World`] holds all state. The game changes it with
//! [`Command`]s, answers its questions about space as a [`Host`], steps it once a tick, and takes
//! the [`Event`]s and [`Request`]s that come out.
//!
//! ```
//! use scathe_core::{Hit, Pack, Rules, World};
//!
//! let pack = Pack::new("duel")
//!     .with("pack.ron", r#"(id: "duel", version: "0.1.0", format: 1)"#)
//!     .with("data/damage_types/cut.ron", r#"(id: "duel:cut")"#)
//!     .with("data/archetypes/boar.ron", r#"(id: "duel:boar", stats: {"core:armour": 25})"#);
//! let rules = Rules::from_packs([pack])?;
//!
//! let mut world = World::new(&rules, 7);
//! let boar = world.spawn(rules.id("duel:boar")?, &())?;
//! let report = world.hit(Hit::new(boar, rules.id("duel:cut")?, 10.0), &())?;
//! assert_eq!(report.health_lost, 8.0);
//! assert_eq!(world.actor(boar)?.stat(rules.id("core:health")?)?, 92.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod abilities;
mod actions;
mod actors;
mod archetypes;
mod chance;
mod cues;
mod damage;
mod effects;
mod extensions;
mod factions;
mod formulas;
mod grants;
mod items;
mod keeping;
mod loot;
mod procs;
mod rules;
mod scores;
mod space;
mod stats;
mod tags;
mod time;
mod world;
mod zones;

/// The content layer, for crates that declare records or read files of their own.
pub use scathe_data as data;
pub use scathe_data::{Diagnostic, Diagnostics, Id, Missing, Pack, Schema};
/// Arithmetic that gives the same bits on every machine, for hosts and extensions.
pub use scathe_expr::math;

pub use abilities::{
    AbilityDef, AbilityEnd, AbilityId, Activated, Activation, ActivationKey, Beat, InputDef,
    InputFrame, InputId, MovePhase, PlayDef, PlayId, Predict, Press, Readiness, RunningAbility,
    Telegraph,
};
pub use actions::{GameEventDef, GameEventId, SignalKind};
pub use actors::{ActorId, Credit, MAX_ACTORS, PlayerId};
pub use archetypes::{ArchetypeDef, ArchetypeId};
pub use cues::{Cue, CueDef, CueId, CuePhase, FieldDef, FieldId, FieldKind, Ui};
pub use damage::{
    Absorbed, Contribution, DamageTypeDef, DamageTypeId, Delivery, ElementDef, ElementId,
    Explosion, ExplosionDef, ExplosionId, Heal, Healed, Hit, HitReport, HitTrace, Impact,
    ImpactKind, PipelineDef, PipelineId, Pool, StepResult, TraceStep, Verdict,
};
pub use effects::{
    Application, Applied, AppliedAs, EffectDef, EffectEnd, EffectFilter, EffectId, EffectInstance,
    EffectStatus,
};
pub use extensions::{
    ElementStatus, Extensions, NativeAction, NativeElement, NativePart, NativeQuery,
    NativeSelector, NativeStage, NativeTrigger, Passage, Sink,
};
pub use factions::{FactionDef, FactionId, Relation};
pub use formulas::{Condition, Formula, Number, Scope, Subject, Values};
pub use grants::{GrantId, Origin};
pub use items::{
    EnchantmentDef, EnchantmentId, ItemDef, ItemId, ItemResourceDef, ItemResourceId, ItemStack,
    ItemUse, MeansDef, MeansId, MeansUse, NoteDef, NoteId, SetDef, SetId, SlotDef, SlotId,
};
pub use keeping::{
    ActorView, Detail, Difference, Divergence, LoadError, Playback, Replay, ReplayError,
    SAVE_FORMAT, SaveFormat, Sight, Snapshot,
};
pub use loot::{DropLook, ItemDrop, LootRoll, LootTableDef, LootTableId};
pub use procs::{ProcDef, ProcId};
pub use rules::{Rules, UnknownKey};
pub use scores::{ScoreDef, ScoreId};
pub use space::{
    Affinity, Area, Contact, FactDef, FactId, Figure, GROUND_REACH, Host, Permit, Pose, Ray,
    Request, RequestDef, RequestId, RequestKind, Vec3,
};
pub use stats::{BaseOrigin, Breakdown, BreakdownLine, ModOp, Standing, StatDef, StatId};
pub use tags::{TagDef, TagId, TagQuery};
pub use time::{ClockDef, ClockId, Duration, Tick, Timer};
pub use world::{
    ActorRecord, ActorRef, Attempt, Cause, Command, Described, Event, EventKind, Outcome, Refusal,
    Spawn, StatChange, Tooltip, Why, World,
};
pub use zones::{Placing, ZoneDef, ZoneId, ZoneInstance, ZonePhase};
