//! Grants: whatever an actor has because of something else, and loses with it.
//!
//! An archetype, an effect, an item, an enchantment and a set bonus all give through here, so the
//! rest of the rules walk one list per actor and never ask where a hook or a proc came from.

mod follow;
mod passives;

use scathe_data::{Part, Schema};
use serde::{Deserialize, Serialize};

pub(crate) use follow::{Follower, Watch, follow, unfollow};
pub(crate) use passives::{Immunity, Passives};

use crate::actions::{Intent, SignalKind};
use crate::actors::Interest;
use crate::formulas::{Cast, Frame};
use crate::stats::{self, ModifierDef};
use crate::world::{Sim, View};
use crate::{
    AbilityId, ActorId, ArchetypeId, EffectId, EnchantmentId, ItemId, Rules, SetId, SlotId, TagId,
    tags,
};

/// One grant on one actor, such as one instance of an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GrantId(u32);

impl GrantId {
    /// The owner of the tags that the game grants.
    pub(crate) const GAME: Self = Self(0);
    /// The owner of what an actor is born with.
    pub(crate) const BIRTH: Self = Self(1);
    const RESERVED: u32 = 2;
}

/// What gives a grant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Origin {
    /// The actor's archetype.
    Archetype(ArchetypeId),
    /// An effect on it.
    Effect(EffectId),
    /// An item in a slot.
    Item(ItemId, SlotId),
    /// An enchantment on the item in a slot.
    Enchantment(EnchantmentId, SlotId),
    /// The bonus at this place in a set's list.
    SetBonus(SetId, u8),
    /// The passive of an ability that it has.
    Passive(AbilityId),
    /// An ability that the game granted.
    Learned(AbilityId),
    /// A living pet of this archetype.
    Pet(ArchetypeId),
    /// The game.
    Game,
}

/// What something gives to whoever has it.
#[derive(Debug, Default, Schema)]
pub(crate) struct GrantsDef {
    /// Tags.
    pub tags: Vec<TagId>,
    /// Modifiers. A value that reads anything is kept up to date.
    pub stat_modifiers: Vec<Part<ModifierDef>>,
    /// Abilities.
    pub abilities: Vec<AbilityId>,
    #[schema(flatten)]
    pub passives: Passives,
}

/// What an [`Origin`] gives, whichever record holds it.
#[derive(Clone, Copy)]
pub(crate) struct Grants<'a> {
    pub tags: &'a [TagId],
    pub modifiers: &'a [Part<ModifierDef>],
    pub abilities: &'a [AbilityId],
    pub passives: &'a Passives,
}

impl Grants<'_> {
    pub(crate) const NOTHING: Self =
        Self { tags: &[], modifiers: &[], abilities: &[], passives: passives::NONE };

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.tags.is_empty()
            && self.modifiers.is_empty()
            && self.abilities.is_empty()
            && self.passives.is_empty()
    }

    fn interest(&self, rules: &Rules) -> Interest {
        let modifiers = self.modifiers.iter().map(|modifier| rules[modifier.0].interest());
        let is_automatic = self.abilities.iter().any(|&it| rules[it].auto.is_some());
        modifiers.collect::<Interest>()
            | self.passives.interest(rules)
            | Interest::AUTOMATIC.only_if(is_automatic)
    }
}

impl GrantsDef {
    pub(crate) fn grants(&self) -> Grants<'_> {
        let Self { tags, stat_modifiers, abilities, passives } = self;
        Grants { tags, modifiers: stat_modifiers, abilities, passives }
    }
}

impl Origin {
    #[inline]
    pub(crate) fn grants(self, rules: &Rules) -> Grants<'_> {
        match self {
            Self::Archetype(archetype) => rules[archetype].grants(),
            Self::Effect(effect) => rules[effect].grants(),
            Self::Item(item, _) => rules[item].grants.grants(),
            Self::Enchantment(enchantment, _) => rules[enchantment].grants.grants(),
            Self::SetBonus(set, at) => rules[set]
                .bonuses
                .get(usize::from(at))
                .map_or(Grants::NOTHING, |b| b.grants.grants()),
            Self::Passive(ability) => {
                Grants { modifiers: &rules[ability].passive, ..Grants::NOTHING }
            }
            Self::Learned(ability) => {
                Grants { abilities: rules[ability].itself(), ..Grants::NOTHING }
            }
            Self::Pet(archetype) => rules[archetype].owner_grants.grants(),
            Self::Game => Grants::NOTHING,
        }
    }

    fn interest(self, rules: &Rules) -> Interest {
        let has_tactics = matches!(self, Self::Archetype(it) if rules[it].has_tactics());
        self.grants(rules).interest(rules) | Interest::TACTICS.only_if(has_tactics)
    }

    pub(crate) fn slot(self) -> Option<SlotId> {
        match self {
            Self::Item(_, slot) | Self::Enchantment(_, slot) => Some(slot),
            _ => None,
        }
    }

    /// Where it comes in the order of hooks: archetype, then effects, then equipment by slot.
    pub(crate) fn rank(self) -> usize {
        match self {
            Self::Archetype(_) => 0,
            Self::Effect(_) => 1,
            _ => self.slot().map_or(usize::MAX, |slot| 2 + slot.index()),
        }
    }
}

/// A grant that is in force.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Held {
    pub grant: GrantId,
    pub origin: Origin,
    pub source: Option<ActorId>,
    pub level: f32,
    pub stacks: u16,
    /// Follows from the origin, so a load works it out again.
    #[serde(skip)]
    pub interest: Interest,
}

impl Held {
    pub(crate) fn new(grant: GrantId, origin: Origin, source: Option<ActorId>, level: f32) -> Self {
        Self { grant, origin, source, level, stacks: 1, interest: Interest::NONE }
    }

    /// The frame of its own modifiers.
    #[inline]
    pub(crate) fn frame(&self, holder: ActorId) -> Frame<'static> {
        self.within(holder, &Frame::of(Cast::done_to(holder, self.source)))
    }

    /// `frame`, as one of its hooks or procs sees it.
    #[inline]
    pub(crate) fn within<'a>(&self, holder: ActorId, frame: &Frame<'a>) -> Frame<'a> {
        let (level, stacks) = (self.level, f32::from(self.stacks));
        let (holding, credit) = (Some(holder), None);
        let slot = self.origin.slot();
        let cast = Cast {
            holder: holding,
            agent: holding,
            credit,
            means: None,
            slot,
            level,
            stacks,
            ..frame.cast
        };
        Frame { cast, ..*frame }.holding(holder, self.grant)
    }
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn held(&self, actor: ActorId, grant: GrantId) -> Option<&'a Held> {
        self.state.held.find(actor, |held| held.grant == grant)
    }

    /// The grants of `actor` that have anything of this interest, in order of rank.
    #[inline]
    pub(crate) fn passives(
        &self,
        actor: ActorId,
        interest: Interest,
    ) -> impl Iterator<Item = (&'a Held, &'a Passives)> + use<'a> {
        let rules = self.rules;
        let rows =
            if self.interest(actor).has(interest) { self.state.held.rows(actor) } else { &[] };
        let concerned = rows.iter().filter(move |held| held.interest.has(interest));
        concerned.map(move |held| (held, held.origin.grants(rules).passives))
    }

    /// The highest level at which anything grants `ability` to `actor`.
    pub(crate) fn ability_level(&self, actor: ActorId, ability: AbilityId) -> Option<f32> {
        let rows = self.state.held.rows(actor).iter();
        let granting =
            rows.filter(|held| held.origin.grants(self.rules).abilities.contains(&ability));
        granting.map(|held| held.level).reduce(scathe_expr::math::max)
    }
}

/// A new id for something that `actor` is about to get.
#[inline]
pub(crate) fn issue(sim: &mut Sim<'_>, actor: ActorId) -> GrantId {
    let Some(actor) = sim.state.roster.get_mut(actor) else { return GrantId::GAME };
    actor.grants = actor.grants.wrapping_add(1).max(GrantId::RESERVED);
    GrantId(actor.grants)
}

/// Puts a grant in force.
pub(crate) fn give(sim: &mut Sim<'_>, actor: ActorId, mut held: Held) {
    let grants = held.origin.grants(sim.rules);
    held.interest = held.origin.interest(sim.rules);
    // Nobody looks for an effect that gives only tags and fixed modifiers, and its instance says the rest.
    if !matches!(held.origin, Origin::Effect(_))
        || held.interest != Interest::NONE
        || !grants.abilities.is_empty()
    {
        let place = |held: &Held| (held.origin.rank(), held.grant);
        let at = sim.state.held.rows(actor).partition_point(|other| place(other) <= place(&held));
        sim.state.held.insert(actor, at, held);
        sim.take_interest(actor, held.interest);
    }
    grants.tags.iter().for_each(|&tag| tags::grant(sim, actor, tag, held.grant));
    grants.modifiers.iter().for_each(|modifier| stats::attach(sim, actor, &held, modifier.0));
    if held.interest.has(Interest::WATCHES) {
        let rules = sim.rules;
        let watches = grants.modifiers.iter().map(|modifier| rules[modifier.0].watch());
        follow(sim, actor, held.grant, held.source, watches.collect());
    }
    finish(sim, actor, &held, grants);
}

/// Takes back what an instance of an effect gives while it is active.
#[inline]
pub(crate) fn revoke_effect(sim: &mut Sim<'_>, actor: ActorId, grant: GrantId, effect: EffectId) {
    let def = &sim.rules[effect];
    if def.gives && !revoke(sim, actor, grant) {
        if !def.granted_tags.is_empty() {
            sim.state.tags.retain(actor, |tag| tag.grant != grant);
        }
        stats::detach(sim, actor, grant);
        sim.touch(actor);
    }
}

/// Takes back everything that `grant` gave, and says whether it had a row.
pub(crate) fn revoke(sim: &mut Sim<'_>, actor: ActorId, grant: GrantId) -> bool {
    let Some(held) = sim.state.held.take(actor, |held| held.grant == grant) else { return false };
    let grants = held.origin.grants(sim.rules);
    if !grants.tags.is_empty() {
        sim.state.tags.retain(actor, |tag| tag.grant != grant);
    }
    stats::detach(sim, actor, grant);
    if held.interest.has(Interest::WATCHES) {
        let rules = sim.rules;
        let watches = grants.modifiers.iter().map(|modifier| rules[modifier.0].watch());
        unfollow(sim, actor, grant, held.source, watches.collect());
    }
    finish(sim, actor, &held, grants);
    if held.interest != Interest::NONE {
        sim.recount_interest(actor);
    }
    true
}

/// What follows a grant's coming and its going alike.
#[inline]
fn finish(sim: &mut Sim<'_>, actor: ActorId, held: &Held, grants: Grants<'_>) {
    grants.abilities.iter().for_each(|&ability| match_passive(sim, actor, ability));
    if held.interest.has(Interest::AURAS | Interest::signals(SignalKind::Interval)) {
        sim.work.then(Intent::Regrant(actor));
    }
    sim.touch(actor);
}

/// Revokes each grant whose origin is `unwanted`.
pub(crate) fn revoke_all(sim: &mut Sim<'_>, actor: ActorId, unwanted: impl Fn(&Held) -> bool) {
    while let Some(held) = sim.state.held.find(actor, &unwanted) {
        revoke(sim, actor, held.grant);
    }
}

/// Gives `actor` one grant of an ability's passive while anything grants the ability.
fn match_passive(sim: &mut Sim<'_>, actor: ActorId, ability: AbilityId) {
    if sim.rules[ability].passive.is_empty() {
        return;
    }
    let origin = Origin::Passive(ability);
    let old = sim.state.held.find(actor, |held| held.origin == origin).map(|held| held.grant);
    revoke_all(sim, actor, |held| held.origin == origin);
    if let Some(level) = sim.view().ability_level(actor, ability) {
        // Under its old id, it keeps its place among overrides.
        let grant = old.unwrap_or_else(|| issue(sim, actor));
        give(sim, actor, Held::new(grant, origin, Some(actor), level));
    }
}

/// Works out again what follows from the rules alone, after a load.
pub(crate) fn restore_interest(sim: &mut Sim<'_>, actor: ActorId) {
    for held in sim.state.held.rows_mut(actor) {
        held.interest = held.origin.interest(sim.rules);
    }
    sim.recount_interest(actor);
}
