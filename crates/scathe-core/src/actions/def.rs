//! Actions as content writes them.

use scathe_data::{Decoder, Inline, Map, Node, Part, Record, Schema, Shape};

use super::Selector;
use crate::chance::Site;
use crate::damage::{DamageSpec, HealSpec};
use crate::extensions::Native;
use crate::formulas::{Assignments, Condition, Number};
use crate::stats::{PlainStat, Resource};
use crate::{
    AbilityId, Affinity, ArchetypeId, ClockId, CueId, Duration, EffectDef, EffectId, ExplosionId,
    FactionId, GameEventId, InputId, ItemResourceId, LootTableId, NativeAction, Relation,
    RequestId, ScoreId, SlotId, StatId, Subject, TagQuery, ZoneDef,
};

/// A list of actions, as other records hold it.
pub(crate) type Actions = Part<ActionList>;

/// Actions that run in order. Each sees what those before it did.
#[derive(Debug)]
pub(crate) struct ActionList {
    pub actions: Vec<Action>,
}

impl Record for ActionList {
    const REGISTRY: &'static str = "actions";
    const NOUN: &'static str = "list of actions";
    const IN_FILES: bool = false;
}

impl Schema for ActionList {
    fn shape() -> Shape {
        Vec::<Action>::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        Some(Self { actions: Vec::decode(node, cx)? })
    }
}

impl ActionList {
    /// The widest affinity of its actions.
    pub(crate) fn affinity(&self, rules: &crate::Rules) -> Affinity {
        self.actions.iter().map(|action| action.affinity(rules)).max().unwrap_or_default()
    }

    /// Whether any of it starts from the occasion's own point.
    pub(crate) fn reads_point(&self) -> bool {
        self.actions.iter().any(|action| {
            let is_at_point = matches!(
                action.kind,
                ActionKind::PlaceZone { at_point: true, .. }
                    | ActionKind::Explode { at_point: true, .. }
                    | ActionKind::Request { .. }
                    | ActionKind::Native(_)
            );
            is_at_point
                || matches!(&action.kind, ActionKind::Spawn(spec) if spec.at_point)
                || matches!(action.to, Selector::Many(_))
        })
    }

    /// Those before the first wait.
    pub(crate) fn immediate(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter().take_while(|action| !matches!(action.kind, ActionKind::Wait { .. }))
    }
}

/// Something that content causes.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub(crate) struct Action {
    /// Whom it is done to.
    #[schema(default = "Target")]
    pub to: Selector,
    /// It is done only to those for whom this holds, each as `target`.
    pub when: Option<Condition>,
    #[schema(flatten)]
    pub kind: ActionKind,
    #[schema(skip)]
    pub site: Site,
}

/// What an action does.
#[derive(Debug, Schema)]
#[schema(name = "Action")]
pub(crate) enum ActionKind {
    /// Deals damage.
    Damage(Box<DamageSpec>),
    /// Heals.
    Heal(HealSpec),
    /// Changes the hit that set off a proc. All such changes add up, and are made once.
    ChangeDamage {
        /// Damage to add.
        #[schema(default = "0")]
        flat: Number,
        /// A share of the damage to add: 0.25 is a quarter more.
        #[schema(default = "0")]
        share: Number,
    },
    /// Applies an effect.
    ApplyEffect {
        /// Its key, or the effect itself.
        effect: Inline<EffectDef>,
        /// Its level. Left out, it is `v.level`.
        level: Option<Number>,
        /// How many stacks.
        #[schema(default = "1", min = 1)]
        stacks: Number,
        /// Values that the effect declares.
        values: Assignments,
    },
    /// Removes an effect.
    RemoveEffect {
        /// The effect.
        effect: EffectId,
        /// How many stacks. Left out, all.
        #[schema(min = 1)]
        stacks: Option<Number>,
        /// Whether only what the doer applied is removed.
        own: bool,
    },
    /// Removes the effects whose asset tags match, oldest first.
    Cleanse {
        /// Which effects.
        tags: TagQuery,
        /// How many at most. Left out, all.
        #[schema(min = 1)]
        count: Option<Number>,
    },
    /// Brings the end of an effect nearer. What is left over comes off its next stack.
    Shorten {
        /// The effect.
        effect: EffectId,
        /// By how long.
        by: Duration,
    },
    /// Puts off the end of an effect.
    Lengthen {
        /// The effect.
        effect: EffectId,
        /// By how long.
        by: Duration,
    },
    /// Adds to a resource or takes from it, with no hit and no heal.
    ChangeResource(ResourceChange),
    /// Sets a resource.
    SetResource {
        /// The resource.
        stat: Resource,
        /// Its new value.
        value: Number,
    },
    /// Changes a stat's base for good.
    ChangeBase {
        /// The stat.
        stat: PlainStat,
        /// What to add.
        change: Number,
    },
    /// Kills, whatever protects the victim.
    Kill,
    /// Brings the dead back.
    Revive {
        /// With what share of their health.
        #[schema(default = "1", above = 0, max = 1)]
        fraction: Number,
    },
    /// Starts the dead afresh, with their bases, equipment and abilities.
    Respawn {
        /// Beside whom. Left out, where they lie.
        near: Option<Subject>,
    },
    /// Gives the target an ability for good, or raises its level.
    GrantAbility {
        /// The ability.
        ability: AbilityId,
        /// Its level.
        #[schema(default = "1")]
        level: Number,
    },
    /// Takes back an ability that the game or an action gave.
    RevokeAbility {
        /// The ability.
        ability: AbilityId,
    },
    /// Has one of the target's inputs start an ability.
    Bind {
        /// The input.
        input: InputId,
        /// The ability. Left out, those that declare the input.
        ability: Option<AbilityId>,
    },
    /// Moves one of the target's clocks on by a step.
    AdvanceClock {
        /// The clock.
        clock: ClockId,
    },
    /// Adds to a resource of one of the target's items, or takes from it.
    ChangeItemResource {
        /// The resource.
        resource: ItemResourceId,
        /// What to add. It stops at empty and at full.
        change: Number,
        /// The item's slot. Left out, the item that this is done with, or else the first that has the resource.
        slot: Option<SlotId>,
    },
    /// Adds to a score that the target keeps.
    ChangeScore {
        /// The score.
        score: ScoreId,
        /// What to add.
        change: Number,
        /// Of whom. Left out, of the doer.
        towards: Option<Subject>,
    },
    /// Sets a score that the target keeps.
    SetScore {
        /// The score.
        score: ScoreId,
        /// Its new value.
        value: Number,
        /// Of whom. Left out, of the doer.
        towards: Option<Subject>,
    },
    /// Takes an actor out of the world.
    Despawn,
    /// Spawns actors where the target is, if the host has room.
    Spawn(Box<SpawnSpec>),
    /// Places a zone where the target is.
    PlaceZone {
        /// Its key, or the zone itself.
        zone: Inline<ZoneDef>,
        /// Whether it goes to the occasion's own point instead, such as where a projectile struck.
        at_point: bool,
        /// Values that the zone declares.
        values: Assignments,
    },
    /// Sets off an explosion where the target is.
    Explode {
        /// The explosion.
        explosion: ExplosionId,
        /// Whether it goes off at the occasion's own point instead.
        at_point: bool,
        /// Whether it spares the target, as when that was struck directly.
        spares_target: bool,
    },
    /// Pushes the target away from the doer. A negative speed pulls.
    Knockback {
        /// The level speed in m/s, for a body of weight 1.
        speed: Number,
        /// The upward speed.
        #[schema(default = "0")]
        lift: Number,
    },
    /// Has the doer use an ability that it has, on the target.
    Activate {
        /// The ability.
        ability: AbilityId,
    },
    /// Interrupts the running abilities whose tags match.
    Interrupt {
        /// Which abilities. Left out, all.
        #[schema(default)]
        tags: TagQuery,
    },
    /// Takes time off an ability's cooldown. What is left over comes off its next charge.
    RefundCooldown {
        /// The ability.
        ability: AbilityId,
        /// How long.
        by: Duration,
    },
    /// Gives back every charge of an ability.
    ResetCooldown {
        /// The ability.
        ability: AbilityId,
    },
    /// Makes the target regard the doer in a way.
    SetRelation {
        /// The way.
        relation: Relation,
        /// For how long. Left out, for good.
        lasts: Option<Duration>,
    },
    /// Rolls a loot table, and drops what it gives where the target is.
    DropLoot {
        /// The table.
        table: LootTableId,
    },
    /// Plays a cue at the target.
    Cue {
        /// The cue.
        cue: CueId,
        /// Values that the cue declares.
        values: Assignments,
        /// How far it carries, in place of its own range.
        range: Option<Number>,
    },
    /// Makes a noise at the target.
    Noise {
        /// How many metres it carries.
        #[schema(min = 0)]
        loudness: Number,
    },
    /// Tells the target's procs and waiting abilities of one of the game's events.
    Raise {
        /// The event.
        event: GameEventId,
        /// Values that the event declares.
        values: Assignments,
    },
    /// Asks the game for something that it declared.
    Request {
        /// The request.
        request: RequestId,
        /// Values that the request declares.
        values: Assignments,
    },
    /// Puts off the rest of the list, which then skips whoever has died, unless it needs only their place.
    Wait {
        /// How long.
        ticks: Duration,
    },
    /// An action that another crate adds.
    Native(Native<dyn NativeAction>),
}

/// Actors to spawn.
#[derive(Debug, Schema)]
#[schema(name = "Spawn")]
pub(crate) struct SpawnSpec {
    /// What to spawn.
    pub archetype: ArchetypeId,
    /// How many, up to 1,024. The numbers below read each one's place, from 0, as `v.index`.
    #[schema(default = "1", min = 0)]
    pub count: Number,
    /// Whether the doer owns them.
    #[schema(default = "true")]
    pub owned: bool,
    /// How long they stay. Left out, for good.
    pub lasts: Option<Duration>,
    /// Whether they go to the occasion's own point instead, such as where an ability was aimed.
    pub at_point: bool,
    /// How many metres from there they stand, evenly all round.
    #[schema(default = "0", min = 0)]
    pub distance: Number,
    /// How far round from the way that the target faces the first stands.
    #[schema(default = "0")]
    pub angle_deg: Number,
    /// Their `core:level`.
    pub level: Option<Number>,
    /// Their side, in place of their archetype's.
    pub faction: Option<FactionId>,
    /// Their stats' bases, and what their resources start at.
    pub stats: Map<StatId, Number>,
}

/// A change to a resource.
#[derive(Debug, Schema)]
pub(crate) struct ResourceChange {
    /// The resource.
    pub stat: Resource,
    /// What to add. A negative change spends.
    pub change: Number,
}

impl Action {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        self.site = Site::here(cx);
        match self.kind {
            ActionKind::ApplyEffect { effect, .. } => {
                Assignments::check_given_to(node, "effect", effect.0, cx)
            }
            ActionKind::PlaceZone { zone, .. } => {
                Assignments::check_given_to(node, "zone", zone.0, cx)
            }
            ActionKind::Cue { cue, .. } => Assignments::check_given_to(node, "cue", cue, cx),
            ActionKind::Raise { event, .. } => {
                Assignments::check_given_to(node, "event", event, cx)
            }
            ActionKind::Request { request, .. } => {
                Assignments::check_given_to(node, "request", request, cx)
            }
            ActionKind::ChangeBase { stat, .. }
                if cx.catalog().node(stat.0).is_some_and(|it| it.field("derived").is_some()) =>
            {
                cx.invalid(
                    node,
                    "this stat's base is a formula",
                    "change a stat that it reads, or use a modifier",
                );
            }
            ActionKind::ChangeDamage { .. } if !crate::procs::is_in_proc(cx) => {
                cx.invalid(node, "only a proc can change damage", "use a damage hook here");
            }
            ActionKind::Wait { .. } | ActionKind::ChangeDamage { .. }
                if node.field("to").is_some() =>
            {
                cx.invalid(node.at("to"), "this action has no target", "drop `to`");
            }
            _ => {}
        }
    }

    fn affinity(&self, rules: &crate::Rules) -> Affinity {
        match &self.kind {
            ActionKind::ChangeDamage { .. } => Affinity::Inline,
            ActionKind::Request { request, .. } => rules[*request].affinity,
            ActionKind::Native(native) => native.affinity(),
            _ => Affinity::Local,
        }
    }

    /// Whether a proc that answers a hit on its holder folds this into that hit.
    pub(crate) fn joins_hit(&self, holder_is_victim: bool) -> bool {
        match (&self.kind, &self.to) {
            (ActionKind::ChangeDamage { .. }, _) => true,
            (
                ActionKind::Heal(heal),
                Selector::One(Subject::This | Subject::Holder | Subject::Target),
            ) => holder_is_victim && heal.is_plain(),
            _ => false,
        }
    }
}
