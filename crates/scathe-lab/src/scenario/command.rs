//! Steps that are commands to the world.

use scathe_core::*;
use scathe_data::{Decoder, Node};

use super::operands::{HitDef, Inputs, ItemUseDef, PressDef, StackDef, ValuesDef};
use super::{Actor, ActorDef, Label, Place, Ticks};

/// A command, with actors by name.
#[derive(Debug, Schema)]
pub(crate) enum CommandDef {
    /// Spawns an actor and gives it a body.
    Spawn(ActorDef),
    /// Takes an actor out of the world, with no death.
    Despawn { actor: Actor },
    /// Takes an actor's record, despawns it and spawns it from the record.
    Transfer { actor: Actor },
    /// Gives an actor an owner, or none.
    SetOwner { actor: Actor, owner: Option<Actor> },
    /// Makes an actor a player's own, or nobody's.
    SetPlayer { actor: Actor, player: Option<u64> },
    /// Puts an actor in a faction, or in none.
    SetFaction { actor: Actor, faction: Option<FactionId> },
    /// Sets how an actor regards another, for a time or for good.
    SetRelation { actor: Actor, towards: Actor, relation: Option<Relation>, ticks: Option<Ticks> },
    /// Gives an actor one more count of a tag.
    GrantTag { actor: Actor, tag: TagId },
    /// Takes back one count.
    RevokeTag { actor: Actor, tag: TagId },
    /// Sets a stat's base, or goes back to the usual one.
    SetBase { actor: Actor, stat: StatId, value: Option<f32> },
    /// Sets the base of an actor's `core:level`.
    SetLevel { actor: Actor, level: f32 },
    /// Adds to a stat's base.
    ChangeBase { actor: Actor, stat: StatId, change: f32 },
    /// Adds a modifier.
    AddModifier { actor: Actor, stat: StatId, op: ModOp, value: f32, label: Option<Label> },
    /// Gives an actor an ability.
    GrantAbility {
        actor: Actor,
        ability: AbilityId,
        #[schema(default = "1")]
        level: f32,
        label: Option<Label>,
    },
    /// Takes back the modifier or ability that was last given this label.
    Revoke { label: Label },
    /// Takes back an ability that the game or an action gave.
    RevokeAbility { actor: Actor, ability: AbilityId },
    /// Has an input start an ability, or with none those that declare it.
    Bind { actor: Actor, input: InputId, ability: Option<AbilityId> },
    /// Adds to the score that an actor keeps of another.
    ChangeScore { actor: Actor, score: ScoreId, towards: Actor, change: f32 },
    /// Sets that score.
    SetScore { actor: Actor, score: ScoreId, towards: Actor, value: f32 },
    /// Has each change to a stat reported.
    Watch { actor: Actor, stat: StatId },
    /// Stops that.
    Unwatch { actor: Actor, stat: StatId },
    /// Works out what a command would do to an actor's stats, and changes nothing.
    #[schema(check = Self::check_preview)]
    PreviewStats { actor: Actor, command: Box<CommandDef> },
    /// Sets a resource.
    SetResource { actor: Actor, stat: StatId, value: f32, by: Option<Actor> },
    /// Adds to a resource or spends from it.
    ChangeResource { actor: Actor, stat: StatId, change: f32, by: Option<Actor> },
    /// Applies an effect.
    ApplyEffect {
        to: Actor,
        effect: EffectId,
        by: Option<Actor>,
        #[schema(default = "1")]
        level: f32,
        #[schema(default = "1")]
        stacks: u16,
        ticks: Option<Ticks>,
        values: ValuesDef,
    },
    /// Removes some stacks of effects, or all. Write `effect` or `tag`.
    #[schema(check = Self::check_effects)]
    RemoveEffect {
        from: Actor,
        effect: Option<EffectId>,
        stacks: Option<u16>,
        by: Option<Actor>,
        tag: Option<TagId>,
    },
    /// Brings the end of effects nearer. Write `effect` or `tag`.
    #[schema(check = Self::check_effects)]
    Shorten {
        actor: Actor,
        ticks: Ticks,
        effect: Option<EffectId>,
        by: Option<Actor>,
        tag: Option<TagId>,
    },
    /// Puts off the end of effects. Write `effect` or `tag`.
    #[schema(check = Self::check_effects)]
    Lengthen {
        actor: Actor,
        ticks: Ticks,
        effect: Option<EffectId>,
        by: Option<Actor>,
        tag: Option<TagId>,
    },
    /// Moves one of an actor's clocks on by a step.
    AdvanceClock { actor: Actor, clock: ClockId },
    /// Lands a hit.
    Hit(HitDef),
    /// Works out what a hit would do, and changes nothing.
    Preview(HitDef),
    /// Heals.
    Heal { to: Actor, amount: f32, by: Option<Actor>, resource: Option<StatId>, tags: Vec<TagId> },
    /// Kills, whatever protects the victim.
    Kill { actor: Actor, by: Option<Actor> },
    /// Brings the dead back with a share of their health.
    Revive {
        actor: Actor,
        #[schema(default = "1")]
        fraction: f32,
    },
    /// Starts the dead afresh, where they lie or near a place.
    Respawn { actor: Actor, at: Option<Place> },
    /// Reports an impact.
    Impact {
        actor: Actor,
        kind: ImpactKind,
        speed: f32,
        energy: Option<f32>,
        by: Option<Actor>,
        from_blast: bool,
    },
    /// Sets off an explosion.
    Explode {
        explosion: ExplosionId,
        at: Place,
        by: Option<Actor>,
        credit: Option<u64>,
        spares: Option<Actor>,
        #[schema(default = "1")]
        level: f32,
    },
    /// Puts a stack in a slot.
    Equip { actor: Actor, slot: SlotId, item: StackDef },
    /// Empties a slot.
    Unequip { actor: Actor, slot: SlotId },
    /// Adds to a resource of the item in a slot, or spends from it.
    ChangeItemResource { actor: Actor, slot: SlotId, resource: ItemResourceId, change: f32 },
    /// Uses an item as a coat, a dose or a trap.
    UseItem { actor: Actor, item: ItemId, on: ItemUseDef },
    /// Starts an ability.
    #[schema(check = Self::check_hold)]
    Activate {
        by: Actor,
        ability: AbilityId,
        target: Option<Actor>,
        point: Option<Place>,
        held: bool,
        hold: Option<Ticks>,
        rewind: Option<Ticks>,
        values: ValuesDef,
    },
    /// Sends an input frame, and holds its inputs until `Lift`.
    Press(PressDef),
    /// Sends an input frame without these inputs.
    Lift { actor: Actor, input: Inputs },
    /// Presses, and lifts at once.
    Tap(PressDef),
    /// Lets go of an ability that was started held.
    Release { actor: Actor, ability: AbilityId },
    /// Cancels a running ability.
    Cancel { actor: Actor, ability: AbilityId },
    /// Interrupts a running ability.
    Interrupt { actor: Actor, ability: AbilityId },
    /// Takes time off an ability's cooldown.
    RefundCooldown { actor: Actor, ability: AbilityId, ticks: Ticks },
    /// Gives back every charge of an ability.
    ResetCooldown { actor: Actor, ability: AbilityId },
    /// Says that a wall has stopped an actor's dash.
    ReportWall { actor: Actor },
    /// Says that a payload has touched a body.
    Deliver {
        payload: Actor,
        to: Actor,
        #[schema(default = "0")]
        distance: f32,
        at: Option<Place>,
        region: Option<TagId>,
        critical: bool,
    },
    /// Says that a payload has come to rest.
    StopPayload { payload: Actor, at: Place },
    /// Places a zone.
    PlaceZone {
        zone: ZoneId,
        at: Place,
        by: Option<Actor>,
        facing: Option<Vec3>,
        #[schema(default = "1")]
        level: f32,
        values: ValuesDef,
    },
    /// Tells an actor's procs of one of the game's own events.
    Raise { actor: Actor, event: GameEventId, by: Option<Actor>, values: ValuesDef },
    /// Plays a cue.
    Cue {
        cue: CueId,
        by: Option<Actor>,
        on: Option<Actor>,
        at: Option<Place>,
        range: Option<f32>,
        values: ValuesDef,
    },
    /// Makes a noise.
    Noise { loudness: f32, by: Option<Actor>, at: Option<Place> },
    /// Sets a presentation field, or resets it.
    SetField { actor: Actor, field: FieldId, value: Option<f32> },
    /// Adds one to a presentation counter.
    BumpCounter { actor: Actor, field: FieldId },
    /// Rolls a loot table and drops what it gives.
    DropLoot { table: LootTableId, from: Actor, by: Option<Actor> },
    /// Drops a stack for anybody.
    DropStack { item: ItemStack, at: Place, ticks: Option<Ticks> },
    /// Makes a drop one player's alone, or anybody's.
    SetVisibleTo { drop: Actor, player: Option<u64> },
    /// Takes a drop.
    PickUp { actor: Actor, drop: Actor },
    /// Opens a container.
    Open { actor: Actor, container: Actor },
}

impl CommandDef {
    fn check_preview(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        use CommandDef::*;
        if let PreviewStats { command, .. } = self
            && let Spawn(_)
            | Transfer { .. }
            | Preview(_)
            | PreviewStats { .. }
            | Watch { .. }
            | Unwatch { .. }
            | Press(_)
            | Lift { .. }
            | Tap(_) = **command
        {
            let help = "preview a single command on an actor, such as `Equip` or `ApplyEffect`";
            cx.invalid(node, "this step cannot be previewed", help);
        }
    }

    fn check_effects(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if let Self::RemoveEffect { effect, by, tag, .. }
        | Self::Shorten { effect, by, tag, .. }
        | Self::Lengthen { effect, by, tag, .. } = self
            && !matches!((effect, by, tag), (Some(_), _, None) | (None, None, Some(_)))
        {
            let help = "write `effect`, with `by` if you like, or else `tag`";
            cx.invalid(node, "it is unclear which effects are meant", help);
        }
    }

    fn check_hold(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        if let Self::Activate { held: true, hold: Some(_), .. } = self {
            let help = "write `held` to hold it until `Release`, or `hold` for a time";
            cx.invalid(node.at("hold"), "this is held in two ways", help);
        }
    }
}
