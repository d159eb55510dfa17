//! The one way into a world, and its answers.

use serde::{Deserialize, Serialize};

use super::View;
use crate::*;

/// A change to a world. Content and extensions make theirs through the same commands.
///
/// A variant never gains a field: what needs more comes as a new variant.
// A replay knows a variant by its place, so a new one goes last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum Command {
    /// Spawns an actor. Gives [`Outcome::Actor`].
    Spawn(Spawn),
    /// Takes an actor out of the world, with no death.
    Despawn { actor: ActorId },
    /// Gives an actor an owner, or none.
    SetOwner { actor: ActorId, owner: Option<ActorId> },
    /// Makes an actor a player's own, or nobody's.
    SetPlayer { actor: ActorId, player: Option<PlayerId> },
    /// Puts an actor in a faction, or in none.
    SetFaction { actor: ActorId, faction: Option<FactionId> },
    /// Sets how an actor regards another and all that one's owners own, for some ticks or for good.
    SetRelation { actor: ActorId, towards: ActorId, relation: Option<Relation>, ticks: Option<u32> },
    /// Gives an actor one more count of a tag.
    GrantTag { actor: ActorId, tag: TagId },
    /// Takes back one count that the game gave.
    RevokeTag { actor: ActorId, tag: TagId },
    /// Sets a stat's base for one actor, or with `None` goes back to the usual one.
    SetBase { actor: ActorId, stat: StatId, value: Option<f32> },
    /// Sets the base of an actor's `core:level`.
    SetLevel { actor: ActorId, level: f32 },
    /// Adds to a stat's base for one actor.
    ChangeBase { actor: ActorId, stat: StatId, change: f32 },
    /// Adds a modifier. Gives [`Outcome::Grant`].
    AddModifier { actor: ActorId, stat: StatId, op: ModOp, value: f32 },
    /// Gives an actor an ability at a level. Gives [`Outcome::Grant`].
    GrantAbility { actor: ActorId, ability: AbilityId, level: f32 },
    /// Takes back an ability, at every level at which the game or an action gave it.
    RevokeAbility { actor: ActorId, ability: AbilityId },
    /// Has an input start an ability for one actor, or with `None` those that declare it.
    Bind { actor: ActorId, input: InputId, ability: Option<AbilityId> },
    /// Adds to the score that an actor keeps of another.
    ChangeScore { actor: ActorId, score: ScoreId, towards: ActorId, change: f32 },
    /// Sets that score.
    SetScore { actor: ActorId, score: ScoreId, towards: ActorId, value: f32 },
    /// Takes back a modifier or an ability that the game gave.
    Revoke { actor: ActorId, grant: GrantId },
    /// Sets a resource, within its range.
    SetResource { actor: ActorId, stat: StatId, value: f32, by: Option<ActorId> },
    /// Adds to a resource or spends from it, within its range.
    ChangeResource { actor: ActorId, stat: StatId, change: f32, by: Option<ActorId> },
    /// Applies an effect. Gives [`Outcome::Applied`].
    Apply(Application),
    /// Removes some stacks of effects, or all. Gives how many as [`Outcome::Count`].
    RemoveEffect { actor: ActorId, which: EffectFilter, stacks: Option<u16> },
    /// Brings the end of effects nearer. What is left over comes off their next stacks.
    Shorten { actor: ActorId, which: EffectFilter, ticks: u32 },
    /// Puts off the end of effects.
    Lengthen { actor: ActorId, which: EffectFilter, ticks: u32 },
    /// Moves one of an actor's clocks on by a step, and runs what is then due on it.
    AdvanceClock { actor: ActorId, clock: ClockId },
    /// Lands a hit. Gives [`Outcome::Hit`].
    Hit(Hit),
    /// Heals. Gives [`Outcome::Healed`].
    Heal(Heal),
    /// Kills, whatever protects the victim.
    Kill { actor: ActorId, by: Option<ActorId> },
    /// Brings the dead back with a share of their health.
    Revive { actor: ActorId, fraction: f32 },
    /// Starts the dead afresh, where they lie or near a point. They keep their id, bases, equipment and abilities.
    Respawn { actor: ActorId, at: Option<Vec3> },
    /// Reports an impact. Gives [`Outcome::Hit`] if a rule makes a hit of it.
    Impact(Impact),
    /// Sets off an explosion. Gives how many bodies it reaches as [`Outcome::Count`].
    Explode(Explosion),
    /// Puts a stack in a slot. Gives what was there as [`Outcome::Items`].
    Equip { actor: ActorId, slot: SlotId, stack: ItemStack },
    /// Empties a slot. Gives what was there as [`Outcome::Items`].
    Unequip { actor: ActorId, slot: SlotId },
    /// Adds to a resource of the item in a slot or spends from it, within its range.
    ChangeItemResource { actor: ActorId, slot: SlotId, resource: ItemResourceId, change: f32 },
    /// Uses an item from the game's inventory as a coat, a dose or a trap. The game takes it away.
    UseItem { actor: ActorId, item: ItemId, on: ItemUse },
    /// Starts an ability. Gives [`Outcome::Activated`].
    Activate(Activation),
    /// Takes a player's input. Gives [`Outcome::Pressed`].
    Input(InputFrame),
    /// Lets go of an ability that was started held.
    Release { actor: ActorId, ability: AbilityId },
    /// Cancels a running ability.
    Cancel { actor: ActorId, ability: AbilityId },
    /// Interrupts a running ability.
    Interrupt { actor: ActorId, ability: AbilityId },
    /// Takes time off an ability's cooldown. What is left over comes off its next charge.
    RefundCooldown { actor: ActorId, ability: AbilityId, ticks: u32 },
    /// Gives back every charge of an ability.
    ResetCooldown { actor: ActorId, ability: AbilityId },
    /// Says that a wall has stopped an actor's dash.
    ReportWall { actor: ActorId },
    /// Says that a payload which the host was handed has touched a body.
    Deliver { payload: ActorId, contact: Contact },
    /// Says that such a payload has come to rest, as at a wall.
    StopPayload { payload: ActorId, at: Vec3 },
    /// Places a zone. Gives [`Outcome::Actor`].
    PlaceZone(Placing),
    /// Tells an actor's procs and waiting abilities of one of the game's own events.
    Raise { actor: ActorId, event: GameEventId, by: Option<ActorId>, values: Values },
    /// Plays a cue.
    Cue(Cue),
    /// Makes a noise.
    Noise { by: Option<ActorId>, at: Option<Vec3>, loudness: f32 },
    /// Sets a presentation field that is not a counter, or with `None` resets it.
    SetField { actor: ActorId, field: FieldId, value: Option<f32> },
    /// Adds one to a presentation counter.
    BumpCounter { actor: ActorId, field: FieldId },
    /// Rolls a loot table and drops what it gives where `from` is, as if `by` had killed that.
    DropLoot { table: LootTableId, from: ActorId, by: Option<ActorId> },
    /// Drops a stack for anybody, for some ticks or for good. Gives [`Outcome::Actor`].
    DropStack { stack: ItemStack, at: Vec3, ticks: Option<u32> },
    /// Makes a drop one player's alone, or with `None` anybody's.
    SetVisibleTo { drop: ActorId, player: Option<PlayerId> },
    /// Takes a drop out of the world. Gives its stack as [`Outcome::Items`].
    PickUp { actor: ActorId, drop: ActorId },
    /// Opens a container. Gives [`Outcome::Items`].
    Open { actor: ActorId, container: ActorId },
}

/// What a command that was not refused gives back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// Nothing.
    Done,
    /// The actor that it made.
    Actor(ActorId),
    /// The grant that it made, by which to revoke it.
    Grant(GrantId),
    /// How many things it did.
    Count(u32),
    /// What applying an effect did.
    Applied(Applied),
    /// What a hit did, which may be that its victim refused it.
    Hit(HitReport),
    /// What a heal did.
    Healed(Healed),
    /// What became of a request for an ability.
    Activated(Activated),
    /// What each press in a frame did.
    Pressed(Vec<Press>),
    /// Stacks for the game's inventory.
    Items(Vec<ItemStack>),
}

macro_rules! commands_from {
    ($($type:ty => $variant:ident,)*) => {$(
        impl From<$type> for Command {
            #[inline]
            fn from(command: $type) -> Self {
                Self::$variant(command)
            }
        }
    )*};
}

commands_from! {
    Spawn => Spawn,
    Application => Apply,
    Hit => Hit,
    Heal => Heal,
    Impact => Impact,
    Explosion => Explode,
    Activation => Activate,
    InputFrame => Input,
    Placing => PlaceZone,
    Cue => Cue,
}

impl Command {
    /// The actor that it is on, which must exist, and what the log of refusals calls it.
    #[inline]
    pub(super) fn attempt(&self) -> Option<(ActorId, Attempt)> {
        use Command::*;
        Some(match *self {
            Hit(ref hit) => hit.attempt(),
            Heal(ref heal) => (heal.target, Attempt::Heal),
            Apply(ref application) => (application.target, Attempt::Effect(application.effect)),
            Activate(ref activation) => (activation.actor, Attempt::Ability(activation.ability)),
            Input(ref frame) => (frame.actor, Attempt::Other),
            Impact(ref impact) => (impact.actor(), Attempt::Other),
            Spawn(_) | Explode(_) | PlaceZone(_) | Cue(_) | Noise { .. } | DropStack { .. } => {
                return None;
            }
            Despawn { actor }
            | SetOwner { actor, .. }
            | SetPlayer { actor, .. }
            | SetFaction { actor, .. }
            | SetRelation { actor, .. }
            | GrantTag { actor, .. }
            | RevokeTag { actor, .. }
            | SetBase { actor, .. }
            | SetLevel { actor, .. }
            | RevokeAbility { actor, .. }
            | Bind { actor, .. }
            | ChangeScore { actor, .. }
            | SetScore { actor, .. }
            | Respawn { actor, .. }
            | ChangeItemResource { actor, .. }
            | Deliver { payload: actor, .. }
            | StopPayload { payload: actor, .. }
            | ChangeBase { actor, .. }
            | AddModifier { actor, .. }
            | GrantAbility { actor, .. }
            | Revoke { actor, .. }
            | SetResource { actor, .. }
            | ChangeResource { actor, .. }
            | RemoveEffect { actor, .. }
            | Shorten { actor, .. }
            | Lengthen { actor, .. }
            | AdvanceClock { actor, .. }
            | Kill { actor, .. }
            | Revive { actor, .. }
            | Equip { actor, .. }
            | Unequip { actor, .. }
            | UseItem { actor, .. }
            | Release { actor, .. }
            | Cancel { actor, .. }
            | Interrupt { actor, .. }
            | RefundCooldown { actor, .. }
            | ResetCooldown { actor, .. }
            | ReportWall { actor }
            | Raise { actor, .. }
            | SetField { actor, .. }
            | BumpCounter { actor, .. }
            | DropLoot { from: actor, .. }
            | SetVisibleTo { drop: actor, .. }
            | PickUp { actor, .. }
            | Open { actor, .. } => (actor, Attempt::Other),
        })
    }

    /// What content asked for is still done if its doer has gone while it waited.
    #[inline]
    pub(super) fn forget_absent(&mut self, view: View<'_>) {
        let doer = match self {
            Self::Hit(hit) => {
                hit.direct = view.present(hit.direct);
                &mut hit.by
            }
            // It is refused, since nothing would end it.
            Self::Spawn(it)
                if view.rules.has(it.archetype) && view.ends_with_owner(it.archetype) =>
            {
                return;
            }
            Self::Spawn(it) => {
                // It takes its owner's side, as it would have kept that had it come first.
                let gone = it.owner.filter(|&owner| !view.exists(owner));
                it.faction = gone.and_then(|gone| view.side(Credit::Actor(gone))).or(it.faction);
                &mut it.owner
            }
            Self::Heal(Heal { by, .. })
            | Self::Apply(Application { by, .. })
            | Self::Explode(Explosion { by, .. })
            | Self::PlaceZone(Placing { by, .. })
            | Self::ChangeResource { by, .. }
            | Self::SetResource { by, .. }
            | Self::Kill { by, .. }
            | Self::Raise { by, .. }
            | Self::DropLoot { by, .. } => by,
            _ => return,
        };
        *doer = view.present(*doer);
    }
}
