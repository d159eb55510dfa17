//! What a world says has happened.

use serde::{Deserialize, Serialize};

use crate::*;

/// Something that happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// When.
    pub tick: Tick,
    /// What led to it, most directly.
    pub cause: Cause,
    /// What.
    pub kind: EventKind,
}

/// What led to an event or a request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// A command of the game's.
    #[default]
    Command,
    /// Time passing.
    Time,
    /// An effect.
    Effect(EffectId),
    /// An ability, or a projectile that it launched.
    Ability(AbilityId),
    /// A proc.
    Proc(ProcId),
    /// A hook that this gives.
    Hook(Origin),
    /// A zone.
    Zone(ZoneId),
    /// An explosion.
    Explosion(ExplosionId),
    /// The use of an item.
    Item(ItemId),
    /// This actor's death.
    Death(ActorId),
    /// The game's watching a stat, whatever changed that.
    Watch,
}

/// What an [`Event`] is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum EventKind {
    /// An actor came into the world. Projectiles, zones and drops are actors too.
    #[non_exhaustive]
    Spawned { actor: ActorId, archetype: ArchetypeId, owner: Option<ActorId> },
    /// An actor left it.
    #[non_exhaustive]
    Despawned { actor: ActorId },
    /// A hit landed or was cancelled. One that was refused did not happen, and has no event.
    Hit(HitReport),
    /// A heal landed or was cancelled.
    Healed(Healed),
    /// An actor died, by the hand of one and to the credit of that one's owners.
    #[non_exhaustive]
    Died { actor: ActorId, by: Option<ActorId>, credit: Option<Credit> },
    /// A dead actor came back.
    #[non_exhaustive]
    Revived { actor: ActorId },
    /// A cost, an effect or a command moved a resource by `change`, to `value`. Drifting has no event.
    #[non_exhaustive]
    ResourceChanged { actor: ActorId, stat: StatId, change: f32, value: f32 },
    /// A stat that the game [watches](World::watch) is not what it was when events were last taken.
    StatChanged(StatChange),
    /// One of an actor's clocks advanced to `now`.
    #[non_exhaustive]
    ClockAdvanced { actor: ActorId, clock: ClockId, now: Tick },
    /// An effect was applied.
    #[non_exhaustive]
    EffectApplied { actor: ActorId, by: Option<ActorId>, effect: EffectId, applied: Applied },
    /// An effect started or stopped working.
    #[non_exhaustive]
    EffectChanged { actor: ActorId, effect: EffectId, status: EffectStatus },
    /// An effect lost stacks, and has these left.
    #[non_exhaustive]
    EffectShed { actor: ActorId, effect: EffectId, stacks: u16 },
    /// An effect ended.
    #[non_exhaustive]
    EffectEnded { actor: ActorId, effect: EffectId, why: EffectEnd },
    /// An ability started. One that a player pressed has the press's key.
    #[non_exhaustive]
    AbilityStarted {
        actor: ActorId,
        ability: AbilityId,
        target: Option<ActorId>,
        key: Option<ActivationKey>,
    },
    /// A move came to a phase.
    #[non_exhaustive]
    MoveTurned { actor: ActorId, ability: AbilityId, phase: MovePhase },
    /// An ability showed a telegraph.
    #[non_exhaustive]
    Telegraphed { actor: ActorId, telegraph: Telegraph },
    /// An ability traced a line, which is where a tracer goes.
    #[non_exhaustive]
    Traced { actor: ActorId, from: Vec3, to: Vec3 },
    /// An ability ended.
    #[non_exhaustive]
    AbilityEnded { actor: ActorId, ability: AbilityId, why: AbilityEnd },
    /// A proc passed its gates.
    #[non_exhaustive]
    ProcFired { actor: ActorId, proc: ProcId },
    /// The zone that `actor` is came to a phase.
    #[non_exhaustive]
    ZoneTurned { actor: ActorId, zone: ZoneId, phase: ZonePhase },
    /// An item was put in a slot.
    #[non_exhaustive]
    Equipped { actor: ActorId, slot: SlotId, item: ItemId },
    /// An item left a slot.
    #[non_exhaustive]
    Unequipped { actor: ActorId, slot: SlotId, item: ItemId },
    /// A resource of the item in a slot moved by `change`, to `value`.
    #[non_exhaustive]
    ItemResourceChanged {
        actor: ActorId,
        slot: SlotId,
        resource: ItemResourceId,
        change: f32,
        value: f32,
    },
    /// The item in a slot ran out of a resource, and is destroyed.
    #[non_exhaustive]
    ItemBroke { actor: ActorId, slot: SlotId, item: ItemId },
    /// An item was used as a coat, a dose or a trap.
    #[non_exhaustive]
    ItemUsed { actor: ActorId, item: ItemId, on: ItemUse },
    /// The drop that `actor` is fell, from another actor or from the game.
    #[non_exhaustive]
    Dropped {
        actor: ActorId,
        from: Option<ActorId>,
        item: ItemId,
        count: u32,
        reserved_for: Option<PlayerId>,
    },
    /// An actor took a drop.
    #[non_exhaustive]
    PickedUp { actor: ActorId, drop: ActorId, item: ItemId, count: u32 },
    /// The container that `actor` is was opened.
    #[non_exhaustive]
    Opened { actor: ActorId, by: ActorId },
    /// A cue is to be played. [`World::reaches`] says to whom.
    #[non_exhaustive]
    Cue { cue: Cue, phase: CuePhase },
    /// A presentation field changed.
    #[non_exhaustive]
    FieldChanged { actor: ActorId, field: FieldId, value: f32 },
    /// A noise was made, which carries `loudness` metres.
    #[non_exhaustive]
    Noise { by: Option<ActorId>, at: Option<Vec3>, loudness: f32 },
    /// One of the game's own events was raised on an actor.
    #[non_exhaustive]
    Raised { actor: ActorId, event: GameEventId, by: Option<ActorId>, values: Values },
    /// Content fed on itself until a budget cut it short. This is a fault in the content.
    Cut,
}
