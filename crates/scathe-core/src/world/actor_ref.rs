//! Reading one actor.

use super::{ActorRecord, View};
use crate::grants::GrantId;
use crate::*;

/// One actor of a world, to read.
#[derive(Clone, Copy)]
pub struct ActorRef<'a> {
    view: View<'a>,
    id: ActorId,
    archetype: ArchetypeId,
}

impl<'a> ActorRef<'a> {
    #[inline]
    pub(crate) fn new(view: View<'a>, id: ActorId) -> Option<Self> {
        Some(Self { view, id, archetype: view.state.roster.get(id)?.archetype })
    }

    /// Its id.
    pub fn id(&self) -> ActorId {
        self.id
    }

    /// What it was spawned as.
    pub fn archetype(&self) -> ArchetypeId {
        self.archetype
    }

    /// Whether it is alive.
    pub fn is_alive(&self) -> bool {
        self.view.is_alive(self.id)
    }

    /// Its owner, unless it has none or that is gone.
    pub fn owner(&self) -> Option<ActorId> {
        self.view.owner(self.id)
    }

    /// Who answers for it.
    pub fn credit(&self) -> Credit {
        self.view.credit(self.id)
    }

    /// The player whose own actor it is.
    pub fn player(&self) -> Option<PlayerId> {
        self.view.state.players.get(self.id).filter(|_| self.view.is_player(self.id))
    }

    /// Its owners' faction, or else its own.
    pub fn faction(&self) -> Option<FactionId> {
        self.view.faction(self.id)
    }

    /// Where it is. Outside an extension, that is known only for a projectile, a zone or a drop.
    pub fn pose(&self) -> Option<Pose> {
        self.view.pose(self.id)
    }

    /// Whether the world moves it, as it does a projectile, a zone or a drop, so that it needs no body.
    pub fn is_placed(&self) -> bool {
        self.view.is_placed(self.id)
    }

    /// A stat's value, or what a resource holds.
    ///
    /// # Errors
    /// If the stat is from other rules.
    #[inline]
    pub fn stat(&self, stat: StatId) -> Result<f32, Refusal> {
        self.view.rules.check(stat).map(|_| self.view.stat(self.id, stat))
    }

    /// The most that a resource can hold.
    ///
    /// # Errors
    /// If the stat is from other rules, or is no resource.
    pub fn maximum(&self, resource: StatId) -> Result<f32, Refusal> {
        self.view.rules.check_resource(resource).map(|()| self.view.maximum(self.id, resource))
    }

    /// The resource that it dies without.
    pub fn health_stat(&self) -> Option<StatId> {
        self.view.health_of(self.id)
    }

    /// Why a stat is what it is. For a resource, it explains the maximum.
    ///
    /// # Errors
    /// If the stat is from other rules.
    pub fn breakdown(&self, stat: StatId) -> Result<Breakdown, Refusal> {
        self.view.rules.check(stat).map(|_| self.view.breakdown(self.id, stat))
    }

    /// Whether it has a tag, or one below it.
    ///
    /// # Errors
    /// If the tag is from other rules.
    pub fn has_tag(&self, tag: TagId) -> Result<bool, Refusal> {
        self.view.rules.check(tag).map(|_| self.view.has_tag(self.id, tag))
    }

    /// Whether its tags match a query from the same rules.
    pub fn matches(&self, query: &TagQuery) -> bool {
        self.view.matches(self.id, query)
    }

    /// Its tags, each as often as it is granted.
    pub fn tags(&self) -> impl Iterator<Item = TagId> + use<'a> {
        self.view.state.tags.rows(self.id).iter().map(|held| held.tag)
    }

    /// Its effects, oldest first.
    pub fn effects(&self) -> impl Iterator<Item = EffectInstance> + use<'a> {
        let Self { view, id, .. } = *self;
        view.state.effects.rows(id).iter().map(move |instance| view.describe(id, instance))
    }

    /// Those of its effects whose timers `viewer` is to see.
    pub fn timers(&self, viewer: Credit) -> impl Iterator<Item = EffectInstance> + use<'a> {
        let Self { view, id, .. } = *self;
        let shown =
            view.state.effects.rows(id).iter().filter(move |it| view.shows_timer(id, it, viewer));
        shown.map(move |instance| view.describe(id, instance))
    }

    /// How many stacks of an effect it has, over all instances.
    ///
    /// # Errors
    /// If the effect is from other rules.
    pub fn stacks(&self, effect: EffectId) -> Result<u32, Refusal> {
        self.view.rules.check(effect).map(|_| self.view.stacks(self.id, effect))
    }

    /// Its abilities, each as often as it is granted.
    pub fn abilities(&self) -> impl Iterator<Item = AbilityId> + use<'a> {
        let rules = self.view.rules;
        self.view
            .state
            .held
            .rows(self.id)
            .iter()
            .flat_map(|held| held.origin.grants(rules).abilities)
            .copied()
    }

    /// The abilities that it is running, oldest first.
    pub fn running(&self) -> impl Iterator<Item = RunningAbility> + use<'a> {
        let Self { view, id, .. } = *self;
        view.state.runs.rows(id).iter().map(move |run| view.describe_run(id, run))
    }

    /// How many uses of an ability its own cooldown allows now.
    ///
    /// # Errors
    /// If the ability is from other rules.
    pub fn charges(&self, ability: AbilityId) -> Result<u32, Refusal> {
        self.view.rules.check(ability).map(|_| self.view.charges(self.id, ability))
    }

    /// The ticks until no cooldown blocks an ability.
    ///
    /// # Errors
    /// If the ability is from other rules.
    pub fn cooldown(&self, ability: AbilityId) -> Result<u32, Refusal> {
        self.view
            .rules
            .check(ability)
            .map(|_| self.view.cooldown_left(self.id, ability).unwrap_or(0))
    }

    /// Where an ability's charges and cooldowns stand.
    ///
    /// # Errors
    /// If the ability is from other rules.
    pub fn readiness(&self, ability: AbilityId) -> Result<Readiness, Refusal> {
        self.view.rules.check(ability).map(|_| self.view.readiness(self.id, ability))
    }

    /// The level at which it would use an ability, unless nothing grants it that.
    ///
    /// # Errors
    /// If the ability is from other rules.
    pub fn ability_level(&self, ability: AbilityId) -> Result<Option<f32>, Refusal> {
        self.view.rules.check(ability).map(|_| self.view.level_of(self.id, ability))
    }

    /// The ability that a press of an input starts.
    ///
    /// # Errors
    /// If the input is from other rules.
    pub fn bound(&self, input: InputId) -> Result<Option<AbilityId>, Refusal> {
        self.view.rules.check(input).map(|_| self.view.bound(self.id, input))
    }

    /// Those of whom it keeps any of a score, each with how much, highest first.
    ///
    /// # Errors
    /// If the score is from other rules.
    pub fn scores(&self, score: ScoreId) -> Result<Vec<(ActorId, f32)>, Refusal> {
        self.view.rules.check(score).map(|_| self.view.ranking(self.id, score).to_vec())
    }

    /// What the item in a slot holds of a resource and the most that it can, if it has that resource.
    ///
    /// # Errors
    /// If either id is from other rules.
    pub fn item_resource(
        &self,
        slot: SlotId,
        resource: ItemResourceId,
    ) -> Result<Option<(f32, f32)>, Refusal> {
        self.view.rules.check(slot)?;
        self.view.rules.check(resource).map(|_| self.view.item_resource(self.id, slot, resource))
    }

    /// The telegraphs that it is showing.
    pub fn telegraphs(&self) -> impl Iterator<Item = Telegraph> + use<'a> {
        self.view
            .state
            .tells
            .rows(self.id)
            .iter()
            .filter(|tell| tell.is_showing)
            .map(|tell| tell.telegraph)
    }

    /// The kind of item in each of its slots that has one, in order of slot.
    pub fn equipment(&self) -> impl Iterator<Item = (SlotId, ItemId)> + use<'a> {
        self.view.state.worn.rows(self.id).iter().map(|worn| (worn.slot, worn.item))
    }

    /// The stack in a slot.
    ///
    /// # Errors
    /// If the slot is from other rules.
    pub fn equipped(&self, slot: SlotId) -> Result<Option<ItemStack>, Refusal> {
        self.view.rules.check(slot)?;
        Ok(self.view.worn(self.id, slot).map(|worn| self.view.worn_stack(self.id, worn)))
    }

    /// A presentation field.
    ///
    /// # Errors
    /// If the field is from other rules.
    pub fn field(&self, field: FieldId) -> Result<f32, Refusal> {
        self.view.rules.check(field).map(|_| self.view.field(self.id, field))
    }

    /// Where one of its clocks stands.
    ///
    /// # Errors
    /// If the clock is from other rules.
    pub fn clock(&self, clock: ClockId) -> Result<Tick, Refusal> {
        self.view.rules.check(clock).map(|_| self.view.now_on(self.id, Some(clock)))
    }

    /// Who has fought it in this life, if its archetype keeps a ledger.
    pub fn contributors(&self) -> &'a [Contribution] {
        self.view.state.ledgers.rows(self.id)
    }

    /// Its velocity, if it is a projectile.
    pub fn projectile_velocity(&self) -> Option<Vec3> {
        self.view.state.projectiles.get(self.id).map(|projectile| projectile.velocity)
    }

    /// What it is as a zone, if it is one.
    pub fn as_zone(&self) -> Option<ZoneInstance> {
        self.view.zone(self.id)
    }

    /// What it is as a drop, if it is one.
    pub fn as_drop(&self) -> Option<ItemDrop<'a>> {
        self.view.dropped(self.id)
    }

    /// Its own value of a type of state that an extension added.
    pub fn state<T: Copy + 'static>(&self) -> Option<T> {
        self.view.state.extensions.get(self.id, GrantId::GAME)
    }

    /// The value of that type that one of its effect instances has.
    pub fn state_of<T: Copy + 'static>(&self, instance: GrantId) -> Option<T> {
        self.view.state.extensions.get(self.id, instance)
    }

    /// What a game keeps of it between worlds.
    pub fn record(&self) -> ActorRecord {
        self.view.record(self.id, self.archetype)
    }
}

impl std::fmt::Debug for ActorRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.view.rules.key(self.archetype).unwrap_or_default(), self.id)
    }
}
