//! Archetypes: what an actor is born with.

use scathe_data::{Decoder, Id, Inline, Map, Node, Part, Record, Schema};

use crate::abilities::Tactic;
use crate::actions::Actions;
use crate::damage::{BodyDef, DeathDef};
use crate::formulas::Condition;
use crate::grants::{Grants, GrantsDef, Passives};
use crate::items::StackDef;
use crate::loot::ContainerDef;
use crate::stats::ModifierDef;
use crate::world::{Sim, SummonDef, View};
use crate::{AbilityId, ActorId, EffectDef, FactionId, InputId, SlotId, StatId, TagId, Ui};

/// A kind of actor.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub struct ArchetypeDef {
    /// Its tags.
    pub(crate) tags: Vec<TagId>,
    /// Its stats' bases, and what its resources start at.
    pub(crate) stats: Map<StatId, f32>,
    /// Its modifiers. A value that reads anything, such as its owner's stats, is kept up to date.
    pub(crate) modifiers: Vec<Part<ModifierDef>>,
    /// Its abilities.
    pub(crate) abilities: Vec<AbilityId>,
    /// The ability that each of these inputs starts, until the game or an action binds another.
    pub(crate) hotbar: Map<InputId, AbilityId>,
    /// What it has equipped, by slot.
    pub(crate) loadout: Map<SlotId, StackDef>,
    /// Effects that it applies to itself when it is spawned.
    pub(crate) effects: Vec<Inline<EffectDef>>,
    /// Its side.
    pub(crate) faction: Option<FactionId>,
    /// How it takes hits.
    #[schema(default = "()")]
    pub(crate) body: BodyDef,
    /// What follows its death.
    #[schema(default = "()")]
    pub(crate) death: DeathDef,
    /// What happens when it is spawned. `source` is its owner.
    #[schema(context = "reaction")]
    pub(crate) on_spawn: Option<Actions>,
    /// What its owner has while it lives.
    #[schema(default)]
    pub(crate) owner_grants: GrantsDef,
    /// Its cap and its end, when it has an owner.
    pub(crate) summon: Option<SummonDef>,
    /// What it does by itself: the first of these that it can, unless it has `core:state.passive`.
    pub(crate) tactics: Vec<Tactic>,
    /// How many ticks apart it weighs its tactics and its automatic abilities.
    #[schema(default = "1", min = 1)]
    pub(crate) thinks_every: u16,
    /// The first of these whose condition holds is spawned in its place.
    pub(crate) variants: Vec<Variant>,
    /// The loot that it holds for whoever opens it.
    pub(crate) container: Option<ContainerDef>,
    /// As a projectile or a zone, it can be hit within this many metres. Left out, it cannot.
    #[schema(above = 0)]
    pub(crate) hit_radius: Option<f32>,
    /// The game's name for what it looks like.
    pub(crate) model: Option<String>,
    /// What players are shown of it.
    #[schema(default)]
    pub(crate) ui: Ui,
    #[schema(flatten)]
    pub(crate) passives: Passives,
}

/// An archetype's id.
pub type ArchetypeId = Id<ArchetypeDef>;

impl Record for ArchetypeDef {
    const REGISTRY: &'static str = "archetypes";
    const NOUN: &'static str = "archetype";
    const EXTENDS: bool = true;
}

/// Another archetype that may be spawned in one's place. Its own variants are not tried.
#[derive(Debug, Schema)]
pub(crate) struct Variant {
    /// The archetype.
    pub archetype: ArchetypeId,
    /// When. `ContextTags` reads the tags that the game gave the spawn.
    #[schema(context = "spawn")]
    pub when: Condition,
}

impl ArchetypeDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        for &(input, ability) in self.hotbar.iter() {
            if cx
                .record(input)
                .zip(cx.record(ability))
                .is_some_and(|(input, ability)| !input.can_start(Some(ability)))
            {
                let message = format!("`{}` cannot start `{}`", cx.key(input), cx.key(ability));
                cx.invalid(
                    node.at("hotbar"),
                    message,
                    "it must be a `Button`, with a `command` for what the ability aims at",
                );
            }
        }
        if self.body.invulnerable && cx.record(self.body.pipeline).is_some_and(|it| !it.has_gate())
        {
            cx.invalid(
                node.at("body"),
                "its pipeline does not ask whether it is invulnerable",
                "give that the stage `Gate`",
            );
        }
        for (slot, stack) in self.loadout.iter() {
            stack.check_fits(*slot, node.at("loadout"), cx);
        }
    }

    pub(crate) fn grants(&self) -> Grants<'_> {
        Grants {
            tags: &self.tags,
            modifiers: &self.modifiers,
            abilities: &self.abilities,
            passives: &self.passives,
        }
    }

    /// The game's name for what it looks like.
    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    /// What players are shown of it.
    pub fn ui(&self) -> &Ui {
        &self.ui
    }

    /// Whether it fights by itself.
    pub fn has_tactics(&self) -> bool {
        !self.tactics.is_empty()
    }
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn archetype(&self, actor: ActorId) -> Option<&'a ArchetypeDef> {
        Some(&self.rules[self.state.roster.get(actor)?.archetype])
    }
}

impl<'a> Sim<'a> {
    /// The same, for as long as the rules last.
    pub(crate) fn archetype(&self, actor: ActorId) -> Option<&'a ArchetypeDef> {
        Some(&self.rules[self.state.roster.get(actor)?.archetype])
    }
}
